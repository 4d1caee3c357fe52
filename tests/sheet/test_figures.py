import pytest

from tests.sheet.table import Table
from xl_ttt import analyse
from xl_ttt.rules import Shape, shape_of
from xl_ttt.sheet.cells import Area, Cell

K6, K8_K16 = Area("Game", 6, 11), Area("Game", 8, 11, 9)
TRAP = "O../.X./..O"


def test_the_sheet_shows_the_engines_own_figures():
    table = Table.ours(Grid=TRAP)
    table.press()
    analysis = analyse(TRAP, seed=1)
    rates, corner = {move.square: move.win_rate for move in analysis.moves}, analysis.of(3)
    assert table[K6] == analysis.move
    assert table[K8_K16] == [rates.get(square) for square in range(1, 10)]
    assert table.rows("ttt_HeatMap")[0][::2] == ["O", f"{corner.win_rate:.0%}\nloses in 2"]
    shares = [count / corner.simulations for count in (corner.wins, corner.draws, corner.losses)]
    assert table.rows("ttt_MoveDetails")[2] == ["loses in 2", corner.simulations, *shares]


def test_alphabeta_gives_verdicts_and_no_false_win_rates():
    table = Table.ours(Grid=TRAP, Engine="alphabeta")
    table.press()
    assert table["WinRates"] == [None] * 9
    assert table.rows("ttt_HeatMap")[0] == ["O", "draws", "loses in 2"]


def test_a_large_heat_map_leaves_out_the_rates_that_are_mostly_luck():
    table = Table.ours(Shape.of(9, 9), NumSim=600)
    simulations = [move.simulations for move in table.press().analysis.moves]
    squares = list(zip(simulations, table["WinRates"], table["ttt_HeatMap"], strict=True))
    assert {shown for count, _, shown in squares if 0 < count < 10} == {None}
    assert {shown == round(rate * 100) for count, rate, shown in squares if count >= 10} == {True}


def test_an_enlarged_grid_plays_and_says_why_it_has_no_rates():
    table = Table.original(4, 4, NumSim=100)
    assert (
        "no win rates were written, because this board needs a range named WinRates" in table.press().status
    )
    table.host.define("WinRates", K8_K16)
    assert "WinRates has 9 rows and the board has 16 squares" in table.press(square=1).status
    assert table["Grid"].count("X") == 2


def test_a_formula_among_the_win_rates_is_kept():
    table = Table.ours()
    table.put_cell(K8_K16.cell(0, 0), Cell(1.0, has_formula=True))
    assert "K8 holds a formula" in table.press().status
    assert table[K8_K16] == [1.0, *[None] * 8]


def test_only_a_hints_figures_touch_the_board_and_the_computers_say_whose_they_are():
    table = Table.ours(shape_of(rule="gravity"), NumSim=300, Level="Easy")
    table.press("hint")
    assert any(table["ttt_ColumnFigures"])
    assert table["ttt_FiguresFor"].startswith("Win rates for yellow, at move 1")
    for preview in (True, False):
        table.press(square="4" if preview else None, preview=preview)
        assert not any(table["ttt_ColumnFigures"])
    assert table["ttt_FiguresFor"].startswith("The computer's win rates, before it played move 2 as red")


def test_a_lower_levels_move_is_among_the_best_moves_and_no_line_begins_with_another():
    table, others = Table.ours(Shape.of(15, 15), Level="Easy"), 0
    for seed in range(6):
        table.press("new_game")
        table["Seed"] = seed
        outcome = table.press(square="h8")
        label, listed = outcome.position.shape.label(outcome.move), table.rows("ttt_BestMoves")
        assert outcome.move in [row[0] for row in listed]
        assert any(str(bar).startswith(f"played {label}") for bar in table["ttt_Bars"])
        assert all(row[5] or row[4] for row in listed if row[0] not in (None, outcome.move))
        if outcome.move != outcome.analysis.move:
            others += 1
            assert table["ttt_Line"] is None
    assert others


def test_the_chosen_bar_is_first_and_the_others_are_in_the_order_of_their_length():
    table = Table.ours(Shape.of(9, 9), NumSim=600)
    move = table.press(square="e5").move
    first, *others = (row for row in table.rows("ttt_Bars") if row[0])
    assert first == [f"played {Shape.of(9, 9).label(move)}", *[table["WinRates"][move - 1]] * 2]
    rates = [rate for _, rate, _ in others]
    assert rates == sorted(rates, reverse=True) != [row[3] for row in table.rows("ttt_BestMoves")[1:]]


def test_the_end_of_a_game_has_no_chart_of_one_bar():
    table = Table.ours(Grid="XOX/XOO/OX.")
    table.press()
    assert (any(table["ttt_Bars"]), table["ttt_FiguresFor"]) == (
        False,
        "The last move left nothing to compare.",
    )
    assert (table[K6], table[K8_K16][8]) == (9, 0.5)


@pytest.mark.parametrize("computer", ["X", "O"])
def test_a_mistake_shows_the_reviews_figure_everywhere_and_the_better_move_is_dark(computer):
    table = Table.ours(shape_of(rule="gravity"), NumSim=50, Computer=computer)
    table.press(square="1")
    played, better = 36, 39  # columns 1 and 4, as a review would have kept them
    table.host.fill(table.area("ttt_Mistakes"), [[1, played, better]])
    table.host.fill(table.area("ttt_RatesByMove"), [[1, 0.92]])
    table.press("mistake", most_seconds=0.2)
    rate = pytest.approx(0.92 if computer == "O" else 0.08)
    bars = table.rows("ttt_Bars")
    assert ["played column 1, as reviewed", rate, None] in bars
    assert [label for label, _, dark in bars if dark] == [bars[0][0]] == ["column 4"]
    assert [row[3:6] for row in table.rows("ttt_BestMoves") if row[0] == played] == [
        [rate, "as reviewed", None]
    ]
    assert table["ttt_ColumnFigures"][0] == ("92%" if computer == "O" else "8%")
