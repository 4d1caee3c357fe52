"""What a workbook tells of the Python that it starts, and so of its user."""

import re
from pathlib import Path

import openpyxl
import pytest

from tests.builder.editing.changes import enter, set_interpreter
from tests.builder.editing.own_books import write_original
from tests.hosts.books import write_book
from tests.hosts.file.books import unpack
from xl_ttt.builder.editing.add import add_engine
from xl_ttt.builder.editing.config_sheet import read_settings
from xl_ttt.builder.vba.project import modules
from xl_ttt.builder.vba.saved import default_python, read_modules

pytestmark = pytest.mark.usefixtures("pretend")

USER, OUT = "Qzjxw", Path("out.xlsm")  # too odd to be compressed, so a search of the VBA's bytes finds it
PYTHON = f"/home/{USER}/venv/bin/python"
CALLS_XLWINGS = {"Module1": 'Sub Report()\nRunPython "x"\nEnd Sub\n'}


def parts_with(text, book):
    parts = unpack(book) | {name: code.encode() for name, code in read_modules(book).items()}
    return [name for name, data in parts.items() if text.encode() in data]


@pytest.mark.parametrize("own_code", [None, CALLS_XLWINGS])
def test_a_portable_copy_names_no_python_on_its_sheet_or_in_its_modules(own_code):
    add_engine(write_original(Path("mine.xlsm"), own_code), book := Path("once.xlsm"), interpreter=PYTHON)
    assert parts_with(USER, book)
    add_engine(book, OUT)
    assert parts_with(USER, OUT) == []


def test_a_portable_copy_names_no_earlier_python_and_none_that_a_message_gave(xl_ttt, pretend):
    pretend(python=PYTHON)
    xl_ttt("new", book := Path("game.xlsm"), "--size", 4)
    assert '(it tried " & python & ")."' in modules()["TttBridge"]
    enter(book, "Status", [[f"Python is missing (it tried {PYTHON})."]])
    enter(book, "NumSim", [[10]])
    set_interpreter(book, rf"C:\Users\{USER}\python.exe", "INTERPRETER_WIN")
    xl_ttt("add", book, "--portable", "-o", OUT)
    assert parts_with(USER, OUT) == []


def test_a_path_in_a_cell_of_the_users_own_is_kept():
    def change(workbook, sheet):
        sheet.write_column("H1", ["First", PYTHON, "Last"])
        workbook.add_worksheet("xlwings.conf").write_row("A1", ["INTERPRETER_MAC", PYTHON])

    set_interpreter(book := write_book(Path("mine.xlsx"), change=change), "/new/python")
    assert [cell.value for (cell,) in openpyxl.load_workbook(book)["Game"]["H1:H3"]] == [
        "First",
        PYTHON,
        "Last",
    ]


@pytest.mark.parametrize(
    ("system", "key", "stored"),
    [
        ("Linux", "INTERPRETER_MAC", "$HOME/v/python"),
        ("Windows", "INTERPRETER_WIN", r"%USERPROFILE%\v\python"),
    ],
)
def test_every_command_stores_a_python_under_the_home_folder_by_its_variable(
    xl_ttt, pretend, program, system, key, stored
):
    pretend(system, python := program("../home/v/python").resolve())
    xl_ttt("new", "new.xlsm", "--size", 4)
    xl_ttt("add", write_book(Path("added.xlsx")))
    xl_ttt("add", write_original(Path("own.xlsm"), CALLS_XLWINGS), "-o", OUT)
    xl_ttt("vba", "vba")
    add_engine(Path("added.xlsx"), Path("full.xlsm"), interpreter="/elsewhere/python")
    set_interpreter(Path("full.xlsm"), python, key)
    xl_ttt("play", "full.xlsm")
    for book in map(Path, ("new.xlsm", "added.xlsm", "full.xlsm")):
        assert (read_settings(book)[key], parts_with(str(python), book)) == (stored, [])
    assert default_python(read_modules(OUT)) == stored
    assert default_python({"": Path("vba/TttRoutes.bas").read_text()}) == stored
    assert not re.search("starts|does not name", xl_ttt("play", OUT).text + xl_ttt("play", "added.xlsm").text)
