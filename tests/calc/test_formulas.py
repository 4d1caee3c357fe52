"""Formulas on a game's Grid, which must keep up with it in LibreOffice Calc."""

import pytest

from tests.calc.starts import CountedPython
from tests.calc.test_game import play, press
from tests.hosts.books import write_book
from xl_ttt.builder.editing.add import add_engine
from xl_ttt.builder.vba.project import vba_project
from xl_ttt.builder.workbook import build
from xl_ttt.sheet.functions import answer

COUNTS = [10, 100, 1000, 10_000, *range(20, 36)]


def rounded(rows):
    return [[value if isinstance(value, str) else round(value, 9) for value in row] for row in rows]


def shows(calc, place, expected):
    calc.settle()
    assert rounded(calc.values(place)) == rounded(expected)


def test_filled_down_formulas_follow_a_turn_the_settings_and_undo(calc, tmp_path):
    def check(player, simulations, seed):
        def ask(name, count):
            return answer(name, calc.board(), count, player, None, None, seed)

        table, rates = ask("MOVETABLE", simulations), ask("WINRATES", simulations)
        alike = [ask("BESTMOVE", simulations)[0][0], table[0][2], rates[0][1], f"{player} to move"]
        shows(calc, "C41:G60", [[ask("BESTMOVE", count)[0][0], *alike] for count in COUNTS])
        shows(calc, "B62:E63", table[:2])

    (tmp_path / "game.xlsm").write_bytes(build())
    calc.open(tmp_path / "game.xlsm")
    calc.enter("Seed", 1)
    for down, count in enumerate(COUNTS):
        calc.enter(f"B{41 + down}", count)
    formulas = ["BESTMOVE(Grid;B41)", "BESTMOVE($B$3:$D$5)", "INDEX(MOVETABLE(Grid);1;3)"]
    for column, formula in zip(
        "CDEFG", [*formulas, "INDEX(WINRATEMAP(Grid);1;2)", "GAMESTATUS(Grid)"], strict=True
    ):
        calc.enter(f"{column}41", f"={formula}")
    calc.select("C41")
    calc.key(*["shift+Right"] * 4, *["shift+Down"] * 19, "ctrl+d")
    calc.wait_for(lambda: calc.text("G60"))
    calc.enter_array("B62:E63", "=MOVETABLE(Grid)")
    calc.select("A1")
    calc.enter("NumSim", 3000)
    check("X", 3000, 1)

    play(calc, 5)
    check("O", 3000, 1)
    calc.enter("Seed", 2)
    check("O", 3000, 2)
    calc.select("NumSim")
    calc.type("500\n")
    calc.wait_for(lambda: calc.value("NumSim") == 500)
    check("O", 500, 2)
    calc.key("ctrl+z")
    calc.wait_for(lambda: calc.value("NumSim") == 3000)
    check("O", 3000, 2)
    press(calc, "Undo")
    check("X", 3000, 2)


def test_after_add_formulas_follow_the_prefixed_names_from_the_moment_of_opening(calc, tmp_path):
    def change(_, sheet):
        sheet.write_column("F2", [2000, 7, "=Seed"])  # so Seed is the user's own
        for cell in ("A21", "A22", "A23"):
            sheet.write_formula(cell, "=INDEX(MOVETABLE(Grid),1,2)", None, "saved")

    names = {"Grid": "B2:D4", "ttt_NumSim": "F2", "Seed": "F3"}
    add_engine(write_book(tmp_path / "own.xlsx", names=names, change=change), tmp_path / "added.xlsm")
    calc.open(tmp_path / "added.xlsm")
    shows(calc, "A21:A23", [[answer("MOVETABLE", ".../.../...", 2000)[0][1]]] * 3)
    calc.enter("F2", 3000)
    shows(calc, "A21:A23", [[answer("MOVETABLE", ".../.../...", 3000)[0][1]]] * 3)


@pytest.mark.parametrize("board", ["XX./OO./...", "XOX/XOO/OX."], ids=["five moves", "one move"])
def test_a_table_of_moves_fills_an_array(calc, tmp_path, board):
    calc.open(write_book(tmp_path / "mine.xlsm", board, vba=vba_project))
    rows = answer("MOVETABLE", board)
    calc.enter_array(f"A11:D{10 + len(rows)}", "=MOVETABLE(Grid)")
    shows(calc, f"A11:D{10 + len(rows)}", rows)
    calc.enter("A20", '=MOVETABLE(Grid;1000;"flat")')
    assert "flat" in calc.text("A20")


def test_typing_straight_on_after_a_setting_loses_nothing(calc, tmp_path):
    calc.open(write_book(tmp_path / "mine.xlsm", vba=vba_project))
    calc.enter("A8", "=BESTMOVE(Grid;NumSim)")  # so that the keys have to wait
    calc.select("NumSim")
    calc.key(*"500", "Down", *"123456", "Down", "7", "Down")
    calc.wait_for(lambda: calc.value("F4"))
    assert calc.values("F2:F4") == [[500], [123456], [7]]


def test_a_seed_of_zero_overrules_the_games(calc, tmp_path):
    calc.open(write_book(tmp_path / "mine.xlsm", names={"Grid": "B2:D4", "Seed": "F2"}, vba=vba_project))
    calc.enter("Seed", 7)
    for arguments, seed in [("0", 0), ('"0";1.4', 0), (";1.4", 7)]:
        calc.enter("A8", f'=INDEX(MOVETABLE(Grid;900;;;"uct";{arguments});1;2)')
        constant = 1.4 if ";" in arguments else None
        shows(
            calc, "A8", [answer("MOVETABLE", ".../.../...", 900, None, None, "uct", seed, constant)[0][1:2]]
        )


def test_a_random_seed_does_not_keep_calc_calculating(calc, tmp_path):
    python = CountedPython(tmp_path)
    (tmp_path / "game.xlsm").write_bytes(build(interpreter=str(python.path)))
    calc.open(tmp_path / "game.xlsm")
    calc.enter("Seed", "=RANDBETWEEN(1;1000000)")
    assert "X played" in play(calc, 1)
    starts = python.starts
    calc.screenshot(tmp_path / "screen.png")
    assert python.starts == starts
    shows(calc, "C6", answer("BESTMOVE", calc.board(), None, "O", None, None, calc.value("Seed")))


def test_a_missing_python_is_tried_again_only_by_a_button_which_also_mends_the_formulas(calc, tmp_path):
    python = CountedPython(tmp_path)
    working = python.path.read_text()
    python.path.write_text(working.replace("exec", "exit #"))
    (tmp_path / "game.xlsm").write_bytes(build(interpreter=str(python.path)))
    calc.open(tmp_path / "game.xlsm")
    calc.enter("NumSim", 50)
    calc.enter("A40", '=BESTMOVE("XX./OO./...")')
    assert ("Python is missing" in calc.text("A40"), python.starts) == (True, 1)
    python.path.write_text(working)
    press(calc, "Hint")
    assert calc.value("A40") == 3
