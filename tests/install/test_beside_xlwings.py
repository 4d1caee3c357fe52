"""The user's own xlwings code, beside a workbook that we have written."""

import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from xlwings.utils import prepare_sys_path

from tests.hosts.books import THIRD_RELEASE, write_book
from xl_ttt.builder.editing.add import add_engine
from xl_ttt.builder.editing.config_sheet import read_settings
from xl_ttt.builder.vba.saved import default_python, read_modules


@pytest.mark.parametrize("command", [["new", "out.xlsm"], ["add", "mine.xlsx"], ["add", THIRD_RELEASE]])
def test_xlwings_finds_a_module_beside_the_workbook_and_on_the_users_own_path(xl_ttt, monkeypatch, command):
    write_book(Path("mine.xlsx"))
    xl_ttt(*command, *["-o", "out.xlsm"] * (command[0] == "add"))
    Path("beside.py").touch()
    # As the add-in's RunPython does it: the sheet overrules the user's settings and the defaults.
    settings = {"ADD_WORKBOOK_TO_PYTHONPATH": "true", "PYTHONPATH": "/theirs"} | read_settings(
        Path("out.xlsm")
    )
    monkeypatch.setattr(sys, "path", [])
    book = Path("out.xlsm").absolute()
    prepare_sys_path(f"{settings['ADD_WORKBOOK_TO_PYTHONPATH']};{book};;;;;{settings['PYTHONPATH']}")
    assert (find_spec("beside") is not None, "/theirs" in sys.path) == (True, True)


@pytest.mark.parametrize("beside", ["mine.py", "xlwings.conf"])
def test_a_workbook_with_no_macros_keeps_the_settings_that_its_python_runs_under(xl_ttt, beside):
    Path(beside).touch()
    xl_ttt("add", write_book(Path("mine.xlsx")))
    xl_ttt("play", book := Path("mine.xlsm"))
    assert (read_settings(book), default_python(read_modules(book))) == (None, sys.executable)


def test_play_leaves_the_python_that_a_module_beside_the_workbook_runs_in(xl_ttt):
    def change(workbook, _):
        workbook.add_worksheet("xlwings.conf").write_row("A1", ["INTERPRETER_MAC", "/theirs/python"])

    Path("mine.py").touch()
    assert "still starts /theirs/python" in xl_ttt("play", write_book(Path("mine.xlsx"), change=change)).text


def test_a_copy_whose_name_parts_it_from_its_module_says_so(pretend):
    Path("mine.py").touch()
    assert (
        "only beside a workbook named mine.xlsm"
        in add_engine(write_book(Path("mine.xlsx")), Path("b.xlsm"))[-1]
    )
