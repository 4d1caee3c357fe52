"""`xl-ttt add` beside the user's own VBA."""

import re
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from pyopenvba import ExcelFile, vba
from pyopenvba.cfb import CFB

from tests.builder.editing.own_books import OLD_ENGINE, crlf, write_original
from tests.hosts.file.books import LINKS, PACKAGE, pack, unpack
from tests.validators import vba_checks
from xl_ttt.builder.editing.add import add_engine
from xl_ttt.builder.editing.config_sheet import read_settings
from xl_ttt.builder.vba.project import modules
from xl_ttt.builder.vba.saved import read_modules
from xl_ttt.hosts.file import play_in_file
from xl_ttt.install.game_file import ready_workbook
from xl_ttt.install.machine import this_machine
from xl_ttt.rules import Refusal

pytestmark = pytest.mark.usefixtures("pretend")

MINE, OUT = Path("mine.xlsm"), Path("out.xlsm")
PROJECT, BUTTONS = "xl/vbaProject.bin", "xl/drawings/vmlDrawing1.vml"


def add(book=MINE, **options):
    return " ".join(add_engine(book, OUT, **options))


def macros_of_buttons():
    return re.findall(r"FmlaMacro>\[0\]!([\w.]+)", unpack(OUT)[BUTTONS].decode())


def sub(name, *lines):
    return "".join(f"{line}\n" for line in (f"Sub {name}()", *lines, "End Sub"))


def test_events_forms_and_references_survive():
    event = 'Private Sub Worksheet_Change(ByVal Target As Range)\n    Debug.Print "Olá"\nEnd Sub\n'
    with ExcelFile(write_original(MINE, behind=event)) as book:
        book.add_form("Dialog")
        book.save()
    add()
    behind = read_modules(OUT)["Sheet1"]
    assert behind.startswith(read_modules(MINE)["Sheet1"])
    assert "TttMacros.PlaySquare Target, Cancel" in behind
    with ExcelFile(MINE) as old, ExcelFile(OUT) as new:
        assert [form.name for form in new.forms()] == ["Dialog"]
        assert new.references() == old.references()
        assert new.validate() == []


def test_their_own_double_click_is_left_and_named():
    handler = "Private Sub Worksheet_BeforeDoubleClick(ByVal Target As Range, Cancel As Boolean)\nEnd Sub\n"
    assert "add this line to it: TttMacros.PlaySquare Target, Cancel" in add(
        write_original(MINE, behind=handler)
    )
    assert read_modules(OUT)["Sheet1"] == read_modules(MINE)["Sheet1"]


@pytest.mark.parametrize("home", ["Module1", "Sheet1"])
def test_whatever_ran_their_make_move_by_its_full_name_runs_ours(home):
    code = {"Module1": "", "Sheet1": "", "Module2": sub("Go", f"Call {home}.MakeMove", "MakeMove")}
    code[home] = sub("MakeMove", 'Attribute MakeMove.VB_Description = "Mine"') + sub("OldMakeMove")
    behind = code.pop("Sheet1")
    assert "kept as OldMakeMove2" in add(write_original(MINE, code, behind, macro=f"{home}.MakeMove"))
    assert macros_of_buttons() == ["MakeMove", "UndoMove", "ShowHint", "NewGame"]
    held = read_modules(OUT)
    assert "Sub OldMakeMove2()\r\nAttribute OldMakeMove2.VB_Description" in held[home]
    assert "Call TttMacros.MakeMove\r\nMakeMove\r\n" in held["Module2"]
    assert held.items() >= modules().items()


@pytest.mark.parametrize(
    ("code", "renamed"),
    [
        (sub("NewGame"), ["NewGame"]),
        ("Public score, bestMove As Long\n", ["BESTMOVE"]),
        (sub("Show", "gameStatus = 1"), ["GAMESTATUS"]),
        ("Sub MakeMove(row, column)\nEnd Sub\n", ["MakeMove"]),
        (sub("Show", "Dim bestMove As Long", "bestMove = 1"), []),
        ("Private " + sub("NewGame"), []),
        (sub("Show", "' NewGame", 'MsgBox "NewGame"', "thing.NewGame"), []),
    ],
)
def test_a_macro_of_ours_gives_way_only_to_a_name_that_it_would_spoil(code, renamed):
    said = add(write_original(MINE, {"Module1": code}))
    assert re.findall(r"ours is called Ttt(\w+)", said) == renamed
    assert read_modules(OUT)["Module1"] == read_modules(MINE)["Module1"]


def test_names_that_gave_way_compile_run_from_their_buttons_and_stay_so():
    code = OLD_ENGINE + sub("NewGame") + sub("PlaySquare") + sub("Seconds")
    add(write_original(MINE, {"Module1": code, "Module2": sub("Quiz", "Answer = 1", "RunPython 2")}))
    ours = "".join(text for name, text in read_modules(OUT).items() if name in modules())
    assert not re.search(r"Public \w+ (NewGame|PlaySquare|Seconds|Answer|RunPython)\b", ours)
    assert "TttMacros.TttPlaySquare" in read_modules(OUT)["Sheet1"]
    assert macros_of_buttons()[-1] == "TttNewGame"
    assert [fault for fault in vba_checks.static_analysis(OUT, "Win64") if fault.startswith("Ttt")] == []
    add_engine(OUT, Path("again.xlsm"))
    assert unpack("again.xlsm") == unpack(OUT)


def test_their_own_xlwings_code_keeps_its_settings_and_its_run_python():
    add(
        write_original(MINE, {"Module1": sub("Report", 'RunPython "import report"')}),
        interpreter="/opt/python",
    )
    assert read_settings(OUT) is None
    assert '"/opt/python"' in read_modules(OUT)["TttRoutes"]
    assert "Function RunPython" not in read_modules(OUT)["TttSystem"]
    assert '"!RunPython"' in read_modules(OUT)["TttSystem"]


def settings_sheet(cells):
    def change(workbook, _):
        sheet = workbook.add_worksheet("xlwings.conf")
        for address, value in cells.items():
            sheet.write(address, value)

    return change


def settings_cells():
    rows = openpyxl.load_workbook(OUT)["xlwings.conf"]
    return {cell.coordinate: cell.value for row in rows for cell in row if cell.value}


def said_by_play():
    said = []
    ready_workbook(OUT, this_machine(), said.append)
    return " ".join(said)


@pytest.mark.parametrize(
    ("code", "cells", "gained", "said"),
    [
        (
            'RunPython "x"',
            {"A1": "Interpreter_Mac", "B1": "/opt/theirs/python"},
            {},
            "still starts /opt/theirs/python",
        ),
        ('RunPython "x"', {"A1": "Interpreter", "B1": "/opt/theirs/python"}, {}, "xl-ttt add"),
        ("", {"A1": "Interpreter_Mac", "B1": "/old", "A3": "Ask Jo"}, {"B1": sys.executable}, "now starts"),
        (
            "",
            {"A1": "Show Console", "A4": "Jo"},
            {"A2": "INTERPRETER_MAC", "B2": sys.executable},
            "now starts",
        ),
        ("", {"A1": "Show Console", "B2": "Ask Jo"}, {}, "xl-ttt add"),
        ("", {"A2": "PYTHONPATH", "B2": "/parked"}, {}, "xl-ttt add"),
    ],
)
def test_their_own_settings_gain_the_python_at_most(code, cells, gained, said):
    write_original(MINE, {"Module1": sub("Report", code)}, change=settings_sheet(cells))
    add(interpreter="/elsewhere/python")
    assert settings_cells() == cells
    assert said in said_by_play()
    assert settings_cells() == cells | gained


@pytest.mark.parametrize("change", [None, settings_sheet({"A2": "My note"})])
def test_play_is_content_with_the_python_that_the_modules_name(change):
    write_original(MINE, {"Module1": sub("Report", 'RunPython "x"')}, change=change)
    add(interpreter=sys.executable)
    assert said_by_play() == ""


def test_vbas_own_functions_are_named_in_full_where_theirs_would_hide_them():
    hidden = ["Timer", "Replace", "Split", "Trim", "Val"]
    code = "".join(sub(name.lower()) for name in hidden)
    warned = re.findall(r"ours say VBA\.(\w+)", add(write_original(MINE, {"Module1": code})))
    assert warned == hidden[1:]  # Calc never comes to the line with Timer
    ours = "".join(text for name, text in read_modules(OUT).items() if name in modules())
    assert set(re.findall(r"\bVBA\.(\w+)", ours)) == set(hidden)
    assert [fault for fault in vba_checks.static_analysis(OUT, "Win64") if fault.startswith("Ttt")] == []
    add_engine(OUT, Path("again.xlsm"))  # they are not taken for edits
    assert unpack("again.xlsm") == unpack(OUT)


def test_make_move_that_runs_by_a_wrapper_or_a_key_keeps_its_figures_and_its_key():
    key = 'Attribute MakeMove.VB_ProcData.VB_Invoke_Func = "m\\n14"'
    add(write_original(MINE, {"Module1": sub("MakeMove", key) + sub("Go", "MakeMove")}, macro="Go"))
    assert "VB_Invoke_Func" not in read_modules(OUT)["Module1"]
    assert f"Sub MakeMove()\r\n{key}\r\n" in read_modules(OUT)["TttMacros"]
    add_engine(OUT, Path("again.xlsm"))
    assert unpack("again.xlsm") == unpack(OUT)
    assert play_in_file(OUT).move == openpyxl.load_workbook(OUT)["Sheet1"]["K6"].value


def test_an_edited_module_of_ours_is_replaced_only_by_force():
    write_original(MINE, modules() | {"TttText": modules()["TttText"] + crlf(sub("Mine"))})
    with pytest.raises(Refusal, match='"TttText" has been edited'):
        add()
    assert '"TttText" was replaced' in add(force=True)


def with_stream_changed(book, name, old, new):
    parts = unpack(book)
    storage = CFB.from_bytes(parts[PROJECT])
    text = bytes(vba.decompress(storage.get_stream_in_storage("VBA", name)))
    assert old in text
    storage.write_stream_in_storage("VBA", name, vba.compress(text.replace(old, new)))
    return pack(book, parts | {PROJECT: storage.to_bytes()})


def test_a_project_whose_code_page_is_0_keeps_its_text_and_raises_no_warning():
    code_page = b"\x03\x00\x02\x00\x00\x00"
    write_original(MINE, behind="' Olá\n")
    with_stream_changed(MINE, "dir", code_page + (1252).to_bytes(2, "little"), code_page + bytes(2))
    script = f"from xl_ttt.builder.editing.add import *; add_engine(Path('{MINE}'), Path('{OUT}'))"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True)  # pytest has its own filters
    assert (result.returncode, result.stderr) == (0, b"")
    with pytest.warns(UserWarning, match="code page 0"):
        assert "' Olá" in read_modules(OUT)["Sheet1"]


def test_modules_that_a_mac_saved_keep_their_line_ends():
    key = 'Attribute MakeMove.VB_ProcData.VB_Invoke_Func = "m\\n14"'
    write_original(MINE, {"Module1": sub("MakeMove", key)})
    for name in ("Sheet1", "Module1"):
        with_stream_changed(MINE, name, b"\r\n", b"\n")
    add()
    held = read_modules(OUT)
    assert ("PlaySquare" in held["Sheet1"], "\r" in held["Sheet1"] + held["Module1"]) == (True, False)
    assert f"{key}\r\n" in held["TttMacros"]


def locked(parts):
    storage = CFB.from_bytes(parts[PROJECT])
    storage.write_stream(
        "PROJECT", re.sub(rb'DPB="\w+', b'DPB="' + b"A1" * 38, storage.get_stream("PROJECT"))
    )
    return {PROJECT: storage.to_bytes()}


def signed(_):
    link = f'<Relationship Id="a" Type="{LINKS}/vbaProjectSignature" Target="vbaProjectSignature.bin"/>'
    listing = f'<Relationships xmlns="{PACKAGE}/relationships">{link}</Relationships>'
    return {"xl/_rels/vbaProject.bin.rels": listing, "xl/vbaProjectSignature.bin": b"signed"}


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (locked, "locked with a password"),
        (signed, "signed macros"),
        (lambda _: {PROJECT: b"?"}, "cannot be read"),
    ],
)
def test_a_project_that_cannot_be_changed_safely_is_refused(spoil, said):
    parts = unpack(write_original(MINE))
    with pytest.raises(Refusal, match=said):
        add(pack(MINE, parts | spoil(parts)), force=True)
    assert not OUT.exists()
