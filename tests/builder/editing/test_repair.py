"""Which module goes to which sheet, once the code names are gone. tests/calc tries Calc's own files."""

import re
import sys
from pathlib import Path

import openpyxl
import pytest

from tests.builder.editing.own_books import project_of, write_original
from tests.hosts.books import FIRST_RELEASE, write_book
from tests.hosts.file.books import pack, unpack
from tests.validators.package_checks import code_names
from xl_ttt.builder.editing.add import add_engine
from xl_ttt.builder.editing.draft import Draft
from xl_ttt.builder.editing.repair import repair
from xl_ttt.builder.editing.space import Space
from xl_ttt.builder.vba.project import modules, sheet_events
from xl_ttt.builder.vba.saved import read_modules
from xl_ttt.hosts.file import open_workbook
from xl_ttt.sheet.cells import Area, area_of

MINE = "Private Sub Worksheet_Activate()\r\n    Cells.Clear\r\nEnd Sub\r\n"
PLAYING = ["MakeMove", "UndoMove", "ShowHint", "NewGame"]
EDITED = modules()["TttMacros"] + "Public Sub Mine()\r\nEnd Sub\r\n"


def saved_by_calc(other_sheets):
    """Sheet1 held the game, and Sheet2 code of the user's own."""
    code = {f"Sheet{number}": "" for number in range(1, other_sheets + 2)}
    code |= {"Sheet1": sheet_events(), "Sheet2": MINE}
    project = project_of(code, modules() | {"TttMacros": EDITED})

    def add_sheets(workbook, _):
        for number in range(other_sheets):
            workbook.add_worksheet(f"Data {number}").set_vba_name(f"Sheet{number + 2}")

    return as_calc_saves(write_book(Path("own.xlsm"), change=add_sheets, vba=lambda _: project))


def as_calc_saves(book, lost=rb'codeName="[^"]*"'):
    parts = unpack(book)
    for name in filter(re.compile(r"xl/work.*\.xml$").match, parts):
        parts[name] = re.sub(lost, b"", parts[name].replace(b'appName="xl"', b'appName="Calc"'))
    return pack(Path("saved.xlsm"), parts)


@pytest.mark.parametrize(("others", "tied"), [(1, ["Sheet1", "Sheet2"]), (2, ["Sheet1", None, None])])
def test_the_users_code_is_kept_and_tied_to_a_sheet_only_beyond_doubt(xl_ttt, others, tied):
    book = saved_by_calc(others)
    assert re.search("note  Macros' version.*FAIL  Last save", xl_ttt("doctor", book).text, re.DOTALL)
    assert ('"Sheet2"' in xl_ttt("play", book).text) == (None in tied)
    assert [sheet.sheet_properties.codeName for sheet in openpyxl.load_workbook(book)] == tied
    assert (MINE in read_modules(book)["Sheet2"], read_modules(book)["TttMacros"]) == (True, EDITED)
    assert "Last save" not in xl_ttt("doctor", book).text


def test_a_workbook_that_is_still_open_is_left_as_it_is(xl_ttt):
    book = saved_by_calc(1)
    before = book.read_bytes()
    Path(f".~lock.{book}#").touch()
    assert "close it first" in xl_ttt("play", book).refusal
    assert book.read_bytes() == before


def test_an_earlier_layout_gets_its_lost_buttons_on_empty_space(pretend):
    second_release = FIRST_RELEASE.with_name("second_release.xlsm")
    book = as_calc_saves(second_release, rb'codeName="[^"]*"|<legacyDrawing [^>]*>')
    assert "any of your own are lost" in repair(book)[0]
    with open_workbook(book) as host:
        named = [area_of(name.refers_to) for name in host.names()]
        for sheet, macros in {"Game": PLAYING, "Five in a row": PLAYING, "Lab": ["RunLab"]}.items():
            drawn = [shape for shape in Space(Draft(host), Area(sheet, 1, 1)).drawn if shape.macro]
            assert [shape.macro for shape in drawn] == macros
            assert not any(shape.cells.overlaps(area) for shape in drawn for area in named)


CODE_NAMES_AND_BUTTONS = rb'codeName="[^"]*"|<legacyDrawing [^>]*>'


@pytest.fixture
def opened(xl_ttt, pretend, program):
    """A workbook with buttons and code of the user's own on two sheets, which `play` has sent to Calc."""

    def change(workbook, _):
        workbook.add_worksheet("Spare")
        workbook.add_worksheet("Data").insert_button("B2", {"macro": "Tidy"})

    add_engine(write_original(Path("own.xlsm"), macro="Report", change=change), book := Path("saved.xlsm"),
               interpreter=sys.executable)  # fmt: skip
    pretend(variables={"DISPLAY": ":none"}, libreoffice=program("soffice"))
    assert "a copy of saved.xlsm is kept" in xl_ttt("play", book).text
    return book


def buttons_of(book):
    with open_workbook(book) as host:
        return {title: Space(Draft(host), Area(title, 1, 1)).drawn for title in host.sheet_names}


@pytest.mark.parametrize("lost", [CODE_NAMES_AND_BUTTONS, rb'codeName="[^"]*"'])
def test_every_button_and_module_gets_its_place_back_from_the_kept_copy(xl_ttt, opened, lost):
    before, buttons = opened.read_bytes(), buttons_of(opened)
    text = xl_ttt("play", as_calc_saves(opened, lost)).text
    assert buttons_of(opened) == buttons
    assert ("are back" in text) == (lost == CODE_NAMES_AND_BUTTONS)
    assert openpyxl.load_workbook(opened)["Data"].sheet_properties.codeName == "Sheet3"
    assert Path(re.search("earlier copy (.*)\\.", text)[1]).read_bytes() == before


def test_buttons_that_are_still_there_are_not_doubled(xl_ttt, opened):
    parts, drawing = unpack(opened), "xl/drawings/vmlDrawing1.vml"
    pack(opened, parts | {drawing: parts[drawing].replace(b"MakeMove", b"Go")})
    xl_ttt("play", as_calc_saves(opened))
    assert sorted(shape.macro for shape in buttons_of(opened)["Sheet1"]) == sorted([*PLAYING, "Go", "Report"])


def test_buttons_whose_sheet_cannot_be_told_are_said_to_be_lost(xl_ttt, opened):
    parts, book = unpack(opened), "xl/workbook.xml"
    pack(opened, parts | {book: parts[book].replace(b'"Data"', b'"A"').replace(b'"Spare"', b'"B"')})
    assert 'Those on "Data" are lost' in xl_ttt("play", as_calc_saves(opened, CODE_NAMES_AND_BUTTONS)).text


def test_add_mends_a_workbook_that_calc_saved(pretend):
    add_engine(as_calc_saves(FIRST_RELEASE), Path("added.xlsm"))
    assert list(code_names("added.xlsm")) == []
    assert read_modules(Path("added.xlsm")).keys() == read_modules(FIRST_RELEASE).keys()


def test_our_own_sheets_shapes_get_their_macros_back_and_no_second_set_of_buttons(pretend, portable_bytes):
    (book := Path("ours.xlsm")).write_bytes(portable_bytes)
    before = buttons_of(book)
    parts = unpack(as_calc_saves(book))
    book = pack(book, {name: re.sub(rb' macro="\[0\]!\w+"', b"", part) for name, part in parts.items()})
    assert buttons_of(book) != before
    assert repair(book) == []
    assert buttons_of(book) == before
