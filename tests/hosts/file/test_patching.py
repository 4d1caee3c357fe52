"""A move changes its own cells, and nothing else."""

import io
import re
import zipfile

import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import etree
from openxml_audit import OpenXmlValidator

from tests.hosts.file import books
from tests.hosts.file.books import (
    BOOK,
    GRID,
    SHEET,
    X_WINS_AT_3,
    area,
    as_openpyxl_sees,
    pack,
    parts,
    read_cell,
    row,
    text,
    unpack,
    write_cells,
)
from xl_ttt.hosts.file import open_workbook, play_in_file
from xl_ttt.rules import Refusal
from xl_ttt.sheet.cells import Area, Write

# openpyxl is only a second reader here, and it warns of all that it would drop in a save.
pytestmark = pytest.mark.filterwarnings("ignore:.*extension is not supported")


def changed_parts(before, after):
    assert list(after) == list(before)
    return {name for name in before if after[name] != before[name]}


def faults(path):
    return [str(error) for error in OpenXmlValidator().validate(path).errors]


def cells_of(sheet_xml):
    cells = etree.fromstring(sheet_xml).iter("{*}c")
    return {cell.get("r"): etree.tostring(cell, method="c14n") for cell in cells}


def around_the_rows(sheet_xml):
    return re.sub(rb"<sheetData>.*</sheetData>|<dimension [^>]*>", b"", sheet_xml, flags=re.DOTALL)


@pytest.fixture
def own_work(path):
    """A game among the things that a load and save with openpyxl would lose."""
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet("Game")
        sheet.write_row("B2", ["X", "X", None], workbook.add_format({"bold": True}))
        sheet.write_row("B3", ["O", "O"])
        sheet.write_formula("F2", "=COUNTA(Grid)", None, 4)
        sheet.write_dynamic_array_formula("M6:M8", "=SEQUENCE(3)", None, 1)
        sheet.write_comment("A1", "Mine")
        sheet.add_sparkline("N6", {"range": "M6:M8"})
        sheet.conditional_format("M6:M8", {"type": "data_bar", "data_bar_2010": True})
        sheet.data_validation("B2:D4", {"validate": "list", "source": ["X", "O"]})
        sheet.insert_textbox("P2", "A shape")
        workbook.add_worksheet("Data").write_column("A1", ["alpha", "beta"])
        workbook.define_name("Grid", f"={GRID}")
    return path


def test_someones_own_work_survives_a_move(own_work):
    before = unpack(own_work)
    play_in_file(own_work)
    after = unpack(own_work)

    assert changed_parts(before, after) == {SHEET, "xl/workbook.xml"}  # which gains the name ttt_Written
    assert around_the_rows(after[SHEET]) == around_the_rows(before[SHEET])
    old, new = cells_of(before[SHEET]), cells_of(after[SHEET])
    assert {address for address in new if new[address] != old.get(address)} == {
        "D2", "K6", "K10", "K13", "K14", "K15", "K16",
    }  # fmt: skip
    assert old.keys() <= new.keys()
    sheet = as_openpyxl_sees(own_work)
    assert (sheet["D2"].value, sheet["D2"].font.b, sheet["F2"].value) == ("X", True, 4)
    assert faults(own_work) == []


def test_our_workbook_keeps_its_vba_and_stays_valid_through_a_game(tmp_path, portable_bytes):
    path = tmp_path / "ours.xlsm"
    path.write_bytes(portable_bytes)
    before = unpack(path)
    position = play_in_file(path).position
    while not position.finished:
        position = play_in_file(path, square=position.empty_squares[0]).position
    assert "xl/vbaProject.bin" in before
    assert changed_parts(before, unpack(path)) == {SHEET}
    assert faults(path) == []


def test_the_validator_would_notice_a_misplaced_element(path):
    members = parts()
    usual = faults(pack(path, members))
    members[BOOK] = members[BOOK].replace(b"<sheets>", b"<calcPr/><sheets>")
    assert len(faults(pack(path, members))) > len(usual)


def test_other_members_are_copied_without_being_unpacked(path):
    pack(path, {**parts(), "xl/worksheets/sheet2.xml": "<not xml" * 1000})
    with zipfile.ZipFile(path) as archive:
        data = archive.getinfo("xl/worksheets/sheet2.xml")
    content = bytearray(path.read_bytes())
    start = data.header_offset + 30 + len(data.filename)
    cannot_be_inflated = b"\xff" * data.compress_size
    content[start : start + data.compress_size] = cannot_be_inflated
    path.write_bytes(content)
    assert play_in_file(path).move == 3
    assert cannot_be_inflated in path.read_bytes()


def test_copies_members_whose_sizes_follow_their_data(path):
    """Programs that write a zip as a stream, LibreOffice among them, do that."""

    class Pipe(io.BytesIO):
        def seek(self, *_):
            raise OSError

    members = {**parts(), "media/été.bin": bytes(range(256))}
    path.write_bytes(pack(Pipe(), members).getvalue())
    play_in_file(path)
    assert changed_parts(members, unpack(path)) == {SHEET, BOOK}


@pytest.mark.parametrize(
    ("book_end", "expected"),
    [
        ("", '<calcPr fullCalcOnLoad="1"/>'),
        ("<fileRecoveryPr/>", '<calcPr fullCalcOnLoad="1"/><fileRecoveryPr/>'),
        ('<calcPr calcMode="manual"/>', '<calcPr calcMode="manual" fullCalcOnLoad="1"/>'),
        ('<calcPr fullCalcOnLoad="false"/>', '<calcPr fullCalcOnLoad="1"/>'),
    ],
)
def test_marks_the_file_for_recalculation(book, book_end, expected):
    path = book(book_end=book_end)
    play_in_file(path)
    assert unpack(path)[BOOK].decode().endswith(f"</definedNames>{expected}</workbook>")


def test_a_new_cell_looks_like_its_row_or_else_its_column(book):
    rows = '<row r="1" s="2" customFormat="1"/><row r="2" s="2"/>'
    path = book(rows, before='<cols><col min="2" max="3" style="4"/></cols>')
    write_cells(path, [Write(area("A1:B3"), [[1, 2], [3, 4], [5, 6]])])
    styles = {cell.get("r"): cell.get("s") for cell in etree.fromstring(unpack(path)[SHEET]).iter("{*}c")}
    assert styles == {"A1": "2", "B1": "2", "A2": None, "B2": "4", "A3": None, "B3": "4"}


def test_the_declared_extent_grows_to_hold_new_cells(book):
    path = book(
        X_WINS_AT_3.replace('<row r="2"', '<row r="2" spans="2:3"'), before='<dimension ref="B2:C3"/>'
    )
    play_in_file(path)
    assert b'<dimension ref="B2:K16"/>' in unpack(path)[SHEET]
    assert b"spans" not in unpack(path)[SHEET]


@pytest.mark.parametrize("content", ["=1+1", "007", " <&> ", "_x0041_", "_x0041\r", "\x00\x1b\r\n", "#N/A"])
def test_text_stays_text(book, content):
    path = book()
    write_cells(path, [Write(area("B2"), [[content]])])
    assert read_cell(path, "B2") == (content, False)
    assert as_openpyxl_sees(path)["B2"].data_type == "s"


def test_writing_cells_never_replaces_a_formula(book):
    path = book(row(1, '<c r="B1"><f>1+1</f><v>2</v></c>'))
    before = path.read_bytes()
    with pytest.raises(Refusal, match="B1 holds a formula"):
        write_cells(path, [Write(area("A1:B1"), [[1, 2]])])
    assert path.read_bytes() == before


def test_writes_to_several_sheets_at_once(own_work):
    write_cells(own_work, [Write(area("A2", "data"), [["gamma"]]), Write(area("B2"), [[None]])])
    assert as_openpyxl_sees(own_work, "Data")["A2"].value == "gamma"
    assert as_openpyxl_sees(own_work)["B2"].value is None


SIDE = 6
places = st.tuples(st.integers(1, SIDE), st.integers(1, SIDE))
words = st.text(st.characters(categories=["L", "N", "P", "S", "Zs"], exclude_characters="_"), min_size=1)
contents = st.dictionaries(places, st.none() | words | st.floats(allow_nan=False, allow_infinity=False))


def _rows(cells, addressed):
    """Rows of XML. If not `addressed`, a row or a cell that follows its neighbour has no `r`."""
    xml, numbers = "", sorted({down for down, _ in cells})
    for down in numbers:
        line = ""
        for across in sorted(across for number, across in cells if number == down):
            value, address = cells[down, across], Area("", down, across).address
            number = "" if value is None else f"<v>{value!r}</v>"
            cell = text(address, value) if isinstance(value, str) else f'<c r="{address}">{number}</c>'
            implied = not addressed and (across == 1 or (down, across - 1) in cells)
            line += cell.replace(f' r="{address}"', "", 1) if implied else cell
        xml += f"<row>{line}</row>" if not addressed and down - 1 in [0, *numbers] else row(down, line)
    return xml


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(contents, contents, st.booleans())
def test_any_patch_reads_back_here_and_in_openpyxl(path, old, new, addressed):
    before = parts(_rows(old, addressed))
    pack(path, before)

    write_cells(path, [Write(Area("Game", *place), [[value]]) for place, value in new.items()])

    numbers = range(1, SIDE + 1)
    expected = [[(old | new).get((down, across)) for across in numbers] for down in numbers]
    with open_workbook(path) as workbook:
        cells = workbook.read(Area("Game", 1, 1, SIDE, SIDE))
    assert [[cell.value for cell in line] for line in cells] == expected
    sheet = as_openpyxl_sees(path)
    assert [[_as_float(sheet.cell(down, across).value) for across in numbers] for down in numbers] == expected
    assert changed_parts(before, unpack(path)) <= {SHEET, BOOK}


def _as_float(value):
    return float(value) if isinstance(value, int) else value


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.sampled_from("_x0A5F\r\x01") | st.characters(exclude_categories=["Cs"])))
def test_any_text_reads_back(path, content):
    pack(path, books.parts())
    write_cells(path, [Write(area("A1"), [[content]])])
    assert read_cell(path, "A1").value == content
