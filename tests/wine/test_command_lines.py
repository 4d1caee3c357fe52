"""RunPython's and the bridge's command lines start Python from a path with a space and accents."""

import re

from tests.hosts.books import write_book
from tests.hosts.interpreted import InterpretedExcel
from tests.wine.windows import PYTHON, VENV, as_excel, on_windows, run_python
from xl_ttt.builder.vba.project import modules
from xl_ttt.hosts.bridge.wire import escaped
from xl_ttt.hosts.file import read_saved_game

PACKAGED_ADDIN = rf"{VENV}\Lib\site-packages\xlwings\addin\xlwings.xlam"


def over_the_bridge(folder, *fields):
    """What TttSystem.ExchangeFiles does."""
    request, reply = folder / "rad1.tmp.request", folder / "rad1.tmp.request.reply"
    request.write_text("xl_ttt\t1\n{}\nend\n".format("\t".join(fields)))
    reply.touch()
    [arguments] = re.findall('BRIDGE_ARGUMENTS As String = "(.*)"', modules()["TttSystem"])
    assert as_excel({"shell": f'"{PYTHON}" {arguments} "{on_windows(request)}" "{on_windows(reply)}"'}) == 0
    return reply.read_bytes().decode("ascii").split("\r\n")  # Line Input ends a line only there


def xlwings_may_serve(folder, workbook):
    reply = over_the_bridge(folder, "check", *map(escaped, (PYTHON, PACKAGED_ADDIN, workbook, "Game")))
    return next(line for line in reply if line.startswith("xlwings")).split()[1:]


def add_settings(workbook, _):
    workbook.add_worksheet("xlwings.conf").write_row(0, 0, ["INTERPRETER_WIN", PYTHON])


def test_run_python_makes_a_move_with_the_command_that_our_vba_builds(folder):
    book = write_book(
        folder / "Ma partie d’été.xlsx", "XX./OO./...", change=add_settings, sheet='Zoë\'s "100%" & co'
    )
    vba = InterpretedExcel(book, xlwings="macros")
    vba.run("MakeMove")
    code = run_python(vba.commands[0], book, folder / "xlwings.log")
    assert (code, (folder / "xlwings.log").read_text("cp1252")) == (0, "")
    assert read_saved_game(book).position.text == "XXX/OO./..."


def test_the_bridge_answers_a_formula(folder):
    assert "value\t1\t1\tn3" in over_the_bridge(folder, "call", "BESTMOVE", "1", "1", "sXX./OO./...")


def test_a_matching_add_in_and_dll_let_xlwings_serve_buttons_and_formulas(folder):
    assert xlwings_may_serve(folder, r"C:\Mes données\game.xlsm") == ["macros", "functions"]


def test_a_path_outside_the_code_page_keeps_xlwings_out(folder):
    assert xlwings_may_serve(folder, r"C:\Игры\game.xlsm") == []
