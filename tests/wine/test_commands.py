"""The xl-ttt command on Windows Python, with the real registry."""

import json

import pytest

from tests.wine.windows import PYTHON, XL_TTT, on_windows, output_of, run
from xl_ttt.builder.editing.config_sheet import read_settings
from xl_ttt.hosts.file import read_saved_game
from xl_ttt.install.addin import addin_version

EXCEL_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\App Paths\excel.exe"


@pytest.fixture
def excel(folder):
    """A batch file that Windows knows as Excel, and that notes what it was asked to open."""
    program = folder.parent / "excel.bat"
    program.write_bytes(b'@echo %1> "%~dp0opened.txt"\r\n')
    output_of("reg", "add", EXCEL_KEY, "/ve", "/d", on_windows(program), "/f")
    yield program
    output_of("reg", "delete", EXCEL_KEY, "/f")


def xl_ttt(folder, *arguments):
    """Wine sets APPDATA itself, so it is moved from inside."""
    script = "import os; os.environ['APPDATA'] = os.path.abspath('Roaming'); import xl_ttt.__main__"
    return run(PYTHON, "-c", script, *arguments, folder=folder)


def test_with_no_spreadsheet_program_the_game_is_played_in_the_file(folder):
    assert "played in the file" in output_of(XL_TTT, "play", folder=folder)
    book = folder / "tic_tac_toe.xlsm"
    assert read_settings(book)["INTERPRETER_WIN"] == PYTHON

    free = read_saved_game(book).position.marks.index(".") + 1
    answer = json.loads(output_of(XL_TTT, "move", book.name, "--square", str(free), "--json", folder=folder))
    assert answer["board"] == read_saved_game(book).position.text
    assert sorted(answer["board"].replace(".", "").replace("/", "")) == ["O", "X", "X"]


@pytest.mark.usefixtures("excel")
def test_play_mends_what_the_doctor_finds_missing(folder):
    before = xl_ttt(folder, "doctor")
    assert (before.returncode, before.stderr) == (1, "Failed: Add-in.\n"), before.stdout

    played = xl_ttt(folder, "play", "--replace-addin")
    assert "Installed the xlwings add-in" in played.stdout, played.stderr
    assert addin_version(folder / "Roaming/Microsoft/Excel/XLSTART/xlwings.xlam") in played.stdout
    assert b"tic_tac_toe.xlsm" in (folder.parent / "opened.txt").read_bytes()

    after = xl_ttt(folder, "doctor", "tic_tac_toe.xlsm")
    assert after.returncode == 0, after.stdout
    assert "ok    DLL" in after.stdout


def test_an_add_in_ticked_in_excels_dialog_is_found_in_the_registry():
    key = r"HKCU\Software\Microsoft\Office\16.0\Excel\Options"
    output_of("reg", "add", key, "/v", "OPEN1", "/d", r'/R "D:\My add-ins\xlwings.xlam"', "/f")
    script = "from xl_ttt.install.machine import this_machine; print(*this_machine().enabled_addins)"
    try:
        assert output_of(PYTHON, "-c", script).strip() == r"D:\My add-ins\xlwings.xlam"
    finally:
        output_of("reg", "delete", key, "/f")


@pytest.mark.usefixtures("excel")
def test_the_live_check_reports_an_excel_that_com_cannot_start(folder):
    result = xl_ttt(folder, "doctor", "--live")
    assert "FAIL  Live: The trial in Excel stopped: com_error" in result.stdout, result.stdout + result.stderr
