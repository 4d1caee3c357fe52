"""Repairing what Calc has saved."""

import sys
from zipfile import ZipFile

import pytest
from pyopenvba import ExcelFile

from tests.validators.package_checks import code_names
from xl_ttt.builder.editing.repair import needs_repair, repair
from xl_ttt.builder.vba.project import modules
from xl_ttt.builder.vba.saved import read_modules
from xl_ttt.builder.workbook import build

MINE = 'Public Function Greeting() As String\r\n    Greeting = "Olá"\r\nEnd Function\r\n'


@pytest.fixture
def book(tmp_path):
    """A workbook to which the user has added a macro."""
    path = tmp_path / "game.xlsm"
    path.write_bytes(build(interpreter=sys.executable))
    with ExcelFile(path) as file:
        file.vba_project().add_module("Mine", MINE)
        file.save()
    return path


def make_it_mine(calc):
    calc.enter("Grid", "O")
    calc.enter("Grid", "X", 1, 1)
    calc.show("Five in a row")
    calc.enter("NumSim", 50)
    calc.add_sheet("Notes", 0)
    calc.show("Notes")
    calc.enter("A1", "mine")
    calc.rename_sheet("Game", "Bob's game")


def save(calc, book, saves):
    calc.save()
    if saves == 2:
        calc.open(book, macros=False)
        calc.add_comment("Grid", "my comment")
        calc.save()
    assert needs_repair(book)


def assert_works_fully(calc, book):
    calc.open(book)
    calc.show("Notes")
    assert calc.value("A1") == "mine"
    for sheet, before in (("Bob's game", 2), ("Five in a row", 0)):

        def marks():
            return sum(map(calc.board().count, "XO"))

        calc.show(sheet)
        assert marks() == before
        calc.double_click("Grid", 2, 2)
        calc.wait_for(lambda: marks() == before + 2)  # noqa: B023
        calc.click("New Game" if before else "Undo")
        calc.wait_for(lambda: marks() == 0)
    calc.show("Lab")
    assert calc.button_point("Run Lab")


@pytest.mark.parametrize("saves", [1, 2])  # the second save by 7.4 leaves the buttons out altogether
def test_a_saved_workbook_works_fully_again_with_all_that_is_the_users(calc, book, saves):
    calc.open(book)
    make_it_mine(calc)
    save(calc, book, saves)
    with ZipFile(book) as saved:
        strings = saved.read("xl/sharedStrings.xml")

    assert not any("forgot" in note for note in repair(book))
    assert not needs_repair(book)
    assert list(code_names(book)) == []
    assert_works_fully(calc, book)
    assert calc.run("Mine.Greeting") == "Olá"
    assert read_modules(book).items() >= modules().items()
    with ZipFile(book) as repaired:
        assert repaired.read("xl/sharedStrings.xml") == strings
        assert any(b"my comment" in repaired.read(name) for name in repaired.namelist()) == (saves == 2)
