"""The Lab sheet's own formulas, which only a spreadsheet can work out, and its results on the screen."""

import sys

import pytest

from xl_ttt import analyse
from xl_ttt.builder.lab.sheet import OPENING
from xl_ttt.builder.workbook import build
from xl_ttt.search.uct import trace


@pytest.fixture(autouse=True)
def new_lab(calc, tmp_path):
    path = tmp_path / "game.xlsm"
    path.write_bytes(build(interpreter=sys.executable))
    calc.open(path)
    calc.show("Lab")


def test_the_formulas_predict_the_next_iteration_and_sweep(calc):
    def highest():
        return {row[0]: row[2] for row in calc.values("F42:K50") if "highest" in row[5]}

    moves = [row for row in calc.values("LabRoot") if row[0]]
    assert highest() == {}
    calc.enter("LabTrialC", "1.414")
    steps, _ = trace(OPENING, 21, seed=1, exploration=1.414)
    assert steps[20].path[0] in highest()
    calc.enter("LabTrialC", "0")
    assert set(highest().values()) == {max(mean for _, _, mean in moves)}

    calc.enter("N66", "7")
    calc.enter("B66", "OO./X../X..")
    calc.settle()
    assert calc.value("F66") == 3
    for seed, simulations, constant, move in calc.values("N66:Q70"):
        settings = {"engine": "uct", "seed": int(seed), "exploration": constant}
        assert move == analyse(OPENING, int(simulations), **settings).move


def test_the_screen_shows_each_run_and_not_the_one_before(calc):
    def run_lab():
        before = calc.text("LabStatus")
        calc.click("Run Lab")
        calc.wait_for(lambda: calc.text("LabStatus") != before)
        calc.settle()

    for name, value in {"LabMaxSeconds": 3_600, "LabRepeats": 2, "LabMatchGames": 2}.items():
        calc.enter(name, value)
    left, top = calc.cell_point("LabFlat", 0, 1)
    beside_the_figure = (left - 20, top - 15)
    blank = calc.colour_at(beside_the_figure)
    run_lab()
    calc.wait_for(lambda: calc.colour_at(beside_the_figure) != blank)
    assert calc.values("LabRightBySims")[2] == [1, 1, 1, 1]
    assert sum(calc.values("LabMatchResult")[0][:3]) == 2

    calc.enter("LabGrid", "X", 0, 1)  # which leaves formulas out of view to be calculated
    run_lab()
    calc.wait_for(lambda: calc.colour_at(beside_the_figure) == blank)
