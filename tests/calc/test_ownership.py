"""What the user types stays, in LibreOffice Calc: while Python thinks, and in the cells of a result."""

import sys

import pytest

from tests.builder.editing.own_books import write_original
from tests.calc.test_game import act, marks
from tests.hosts.books import X_TO_WIN, write_book
from xl_ttt.builder.editing.add import add_engine
from xl_ttt.builder.vba.project import vba_project


def play_while_typing(calc, folder, keys):
    """This Python presses real keys before its first search. O plays D4, and X would then win on D2."""

    def change(workbook, _):
        workbook.add_worksheet("xlwings.conf").write_row(0, 0, ["INTERPRETER_MAC", str(python)])

    python = folder / "python"
    python.write_text(
        f"""#!/bin/sh
        mkdir "$0.typed" && xdotool key {keys}
        exec {sys.executable} "$@"
        """
    )
    python.chmod(0o755)
    names = {"Grid": "B2:D4", "Status": "F1", "ChosenMove": "K6", "WinRates": "K8:K16"}
    calc.open(write_book(folder / "mine.xlsm", X_TO_WIN, names, change=change, vba=vba_project))
    return act(calc, calc.double_click, "Grid", 2, 2)


@pytest.mark.parametrize("keys", ["Up Up O Return", "Up Up O"], ids=["entered", "still being edited"])
def test_a_mark_that_is_typed_while_python_thinks_stays_and_nothing_is_played(calc, tmp_path, keys):
    assert play_while_typing(calc, tmp_path, keys).startswith("The sheet changed")
    assert calc.board() == "XXO/OO./..."


def test_a_note_that_is_half_typed_meanwhile_can_be_finished(calc, tmp_path):
    assert "X wins" in play_while_typing(calc, tmp_path, "Down Down 1 2")
    calc.type("34\n")
    assert calc.wait_for(lambda: calc.value("D6")) == 1234


@pytest.mark.parametrize("is_protected", [False, True], ids=["open", "protected"])
def test_an_added_workbook_gets_its_figures_until_the_user_types_there(calc, tmp_path, is_protected):
    def change(workbook, sheet):
        workbook.define_name("Status", "=Sheet1!$C$9")
        if is_protected:
            free = workbook.add_format({"locked": False})
            for row in range(3, 6):
                sheet.write_row(row, 2, [None] * 3, free)
            sheet.write_column("K6", [None] * 11, free)
            sheet.write_blank("C9", None, free)
            sheet.protect()

    def open_a_game():
        calc.run("TttMacros.NewGame")
        calc.run("TttMacros.MakeMove")
        assert calc.text("Status").startswith("X played")

    own = write_original(tmp_path / "own.xlsm", change=change)
    add_engine(own, tmp_path / "added.xlsm", interpreter=sys.executable)
    calc.open(tmp_path / "added.xlsm")
    for saved in ("saved.xlsm", "saved.ods", None):
        open_a_game()
        assert marks(calc).index("X") + 1 == calc.value("K6")
        assert all(0 < rate < 1 for (rate,) in calc.values("K8:K16"))
        calc.run("TttMacros.ShowHint")
        assert "left alone" not in calc.text("Status")
        if saved:
            calc.save_as(tmp_path / saved)
            calc.open(tmp_path / saved)
    calc.enter("K8", 0.2)
    open_a_game()
    assert (calc.value("K8"), "left alone" in calc.text("Status")) == (0.2, True)


def test_the_record_is_begun_where_there_is_none(calc, tmp_path):
    calc.open(write_book(tmp_path / "mine.xlsm", vba=vba_project))
    calc.run("TttMacros.MakeMove")
    assert 'name\tttt_Written\tGame\t="' in calc.run("TttBridge.TttNameList")
