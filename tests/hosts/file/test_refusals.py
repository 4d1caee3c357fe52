"""Each refusal names its cause in one sentence, and `refusal_of` checks that no file changed."""

import contextlib
import os
import struct
import tracemalloc
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.hosts.file import books
from tests.hosts.file.books import BOOK, GRID, SHEET, STRINGS, X_WINS_AT_3, pack, parts, refusal_of, row, text
from xl_ttt.hosts.file import markup, open_workbook, play_in_file
from xl_ttt.rules import Refusal
from xl_ttt.sheet.carry_over import carry_over


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ('<c r="C4" t="e"><f>1/0</f><v>#DIV/0!</v></c>', "Cell C4 holds the error #DIV/0!"),
        ('<c r="C4"><f>Z1</f></c>', "Cell C4 holds a formula with no saved result"),
        ('<c r="C4"><f>Z1</f><v>0</v></c>', "Cell C4 holds the digit 0"),
        ('<c r="C4"><v>7</v></c>', "Cell C4 holds 7"),
        (text("C4", "two\nlines"), 'Cell C4 holds "two lines"'),
        (text("B4", "X") + text("C4", "X"), "Grid (B2:D4) is an impossible board"),
    ],
)
def test_refuses_a_bad_square(book, cell, cause):
    assert cause in refusal_of(book(X_WINS_AT_3 + row(4, cell)))


@pytest.mark.parametrize(
    "rows",
    [
        X_WINS_AT_3.replace("</row>", '<c r="D2" t="str"><f>""</f><v/></c></row>', 1),
        row(1, '<c r="D1" t="str"><f t="array" ref="D1:D2">Z1:Z2</f><v/></c>')
        + X_WINS_AT_3.replace("</row>", '<c r="D2" t="str"><v/></c></row>', 1),
    ],
    ids=["formula", "spill"],
)
def test_a_move_never_overwrites_a_formula(book, rows):
    assert "Cell D2 holds a formula" in refusal_of(book(rows))


def test_refuses_a_merge_that_reaches_into_the_board(book):
    assert "merged cells" in refusal_of(book(after='<mergeCells><mergeCell ref="D4:E5"/></mergeCells>'))


def test_refuses_a_protected_sheet(book):
    assert '"Game" is protected, so D2 cannot' in refusal_of(book(after='<sheetProtection sheet="1"/>'))


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ({"Board": GRID}, "no range named Grid"),
        ({"Grid": "Game!#REF!"}, "#REF!"),
        ({"Grid": "Gone!$B$2:$D$4"}, "a sheet or cells that no longer exist"),
        ({"Grid": "Game!$B$2:$D$3,Game!$B$4:$D$4"}, "several areas"),
        ({"Grid": "Game!$B:$D"}, "is 1,048,576x3"),
        ({"Grid": "Game!$B$2:$C$3"}, "is 2x2"),
        ({"Grid": "[1]Game!$B$2:$D$4"}, "another workbook"),
    ],
)
def test_refuses_a_grid_that_is_not_a_board(book, names, cause):
    assert cause in refusal_of(book(names=names))


def test_refuses_a_date_as_numsim(book):
    rows = row(1, f'<c r="A1" s="{books.DATED}"><v>10000</v></c>')
    assert "NumSim (A1) holds a date" in refusal_of(book(rows, names={"Grid": GRID, "NumSim": "Game!$A$1"}))


def _compound_file(stream_name, directory_sector=0):
    header = bytes.fromhex("d0cf11e0a1b11ae1").ljust(48, b"\0") + struct.pack("<I", directory_sector)
    return header.ljust(512 * (directory_sector + 1), b"\0") + stream_name.encode("utf-16-le")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"X,O,X\n", "is not an Excel workbook"),
        (_compound_file("Workbook"), "old .xls format"),
        (_compound_file("EncryptedPackage"), "is encrypted"),
        (_compound_file("EncryptedPackage", directory_sector=5000), "is encrypted"),
    ],
    ids=["empty", "text", "xls", "encrypted", "large and encrypted"],
)
def test_says_what_a_file_is_when_it_is_not_a_zip(path, content, cause):
    path.write_bytes(content)
    assert cause in refusal_of(path)


def _main_part(name):
    return {"_rels/.rels": parts()["_rels/.rels"].replace(BOOK.encode(), name.encode())}


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({**_main_part("xl/workbook.bin"), "xl/workbook.bin": b"\x83\x01"}, ".xlsb"),
        ({"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "content.xml": "<a/>"}, ".ods"),
        ({**_main_part("word/document.xml"), "word/document.xml": "<document/>"}, "not an Excel workbook"),
        ({"photo.jpg": b"\xff\xd8"}, "not an Excel workbook"),
        ({name: content for name, content in parts().items() if name != SHEET}, 'sheet1.xml" is missing'),
        (_main_part("two&#10;lines"), '"two lines" is missing'),
        ({**parts(), SHEET: parts()[SHEET][:-40]}, "is damaged"),
        ({**parts(), BOOK: b""}, "is damaged"),
        (parts(row(2, '<c r="B2" t="s"><v>5</v></c>')), "text is missing"),
        (parts(row(2, '<c r="B2" t="s"><v>-1</v></c>'), strings="<si><t>X</t></si>"), "text is missing"),
        (parts(row(2, '<c r="B2"><v>many</v></c>')), "is damaged"),
        (parts(row(3) + row(2)), "out of order"),
        (parts(row(2, text("B2", "X"), text("B2", "O"))), "out of order"),
        (parts(f'<y:row xmlns:y="{books.MAIN}" r="2"/>'), "something other than rows"),
        ({**parts(), "_xmlsignatures/sig1.xml": "<Signature/>"}, "digitally signed"),
        (
            {**parts(), BOOK: parts()[BOOK].replace(b"<sheets>", b'<fileSharing hashValue="AA=="/><sheets>')},
            "password to modify",
        ),
    ],
)
def test_says_what_is_wrong_with_a_zip(path, members, cause):
    assert cause in refusal_of(pack(path, members))


@pytest.mark.parametrize("share", [0.01, 0.5, 0.99])
def test_refuses_a_file_that_was_cut_short(book, share):
    path = book()
    os.truncate(path, int(path.stat().st_size * share))
    assert "cut short" in refusal_of(path)


def test_an_old_format_is_named_even_when_the_output_is_in_a_new_one(tmp_path):
    (tmp_path / "old.xls").write_bytes(_compound_file("Workbook"))
    assert "old .xls format" in refusal_of(tmp_path / "old.xls", output=tmp_path / "new.xlsx")


def test_refuses_a_zip_whose_directory_points_outside_it(book):
    path = book()
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, len(content) - 6, 2**30)
    path.write_bytes(content)
    assert "lie outside the file" in refusal_of(path)


def test_refuses_what_is_not_a_file(path):
    assert refusal_of(path) == f"There is no file {path}."
    path.mkdir()
    assert "is a folder" in refusal_of(path)
    with pytest.raises(Refusal, match="is a folder"), open_workbook(path):
        pass


@pytest.mark.parametrize("part", [BOOK, SHEET, STRINGS, books.STYLES, "_rels/.rels"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_refuses_entities_in_any_part_that_it_parses(path, part, encoding):
    members = parts(row(2, '<c r="B2" t="s"><v>0</v></c>'), strings="<si><t>X</t></si>")
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))
    doctype = f'<!DOCTYPE x [<!ENTITY e0 "ha">{entities}]>'
    members[part] = members[part].decode().replace(books.DECLARATION, doctype).encode(encoding)
    assert "XML entities" in refusal_of(pack(path, members))


def _declare_size(path, part, size):
    """Change the size that the zip's directory gives for a part."""
    content = bytearray(path.read_bytes())
    struct.pack_into("<I", content, content.rindex(part.encode()) - 22, size)
    path.write_bytes(content)


def test_refuses_a_part_past_the_limit_without_unpacking_it(book):
    path = book()
    _declare_size(path, SHEET, 256 * 2**20 + 1)
    assert "unpacks to 257 MB, and the limit is 256 MB" in refusal_of(path)


def test_a_part_that_understates_its_size_is_not_unpacked_either(book):
    path = book(after=" " * 30_000_000)
    _declare_size(path, SHEET, 1000)
    tracemalloc.start()
    try:
        assert "is damaged" in refusal_of(path)
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("place", ["before", "after", "rows", "book_end"])
def test_refuses_a_small_part_that_would_make_a_huge_tree(book, place):
    flood = "<a/>" * markup.MAX_NODES
    assert "is too large" in refusal_of(book(**{place: row(2, flood) if place == "rows" else flood}))


def test_refuses_more_rows_than_a_sheet_can_have(book):
    assert "over 1,048,576 rows" in refusal_of(book(row(1_048_576) + "<row/>"))


def test_refuses_compression_that_cannot_be_unpacked_a_block_at_a_time(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("_rels/.rels", "<Relationships/>")
    assert "compressed in a way" in refusal_of(path)


def _survives(path):
    """The only exception that a spoilt file may cause is a Refusal."""
    with contextlib.suppress(Refusal), open_workbook(path) as workbook:
        carry_over(workbook)
    before = books.folder_contents(path.parent)
    try:
        outcome = play_in_file(path)
    except Refusal:
        assert books.folder_contents(path.parent) == before
    else:
        with open_workbook(path) as workbook:
            carried = carry_over(workbook)[1]["Grid"]
        assert "".join(mark or "." for line in carried for mark in line) == outcome.position.marks


SPOILABLE = parts(
    row(1, f'<c r="A1" s="{books.UNITS}"><v>20</v></c><c r="B1"><f t="array" ref="B1:C1">1</f><v>1</v></c>')
    + row(2, '<c r="B2" t="s"><v>0</v></c>', text("C2", "O")),
    names={"Grid": GRID, "NumSim": "Game!$A$1"},
    strings="<si><t>X</t></si>",
    before='<dimension ref="A1:C2"/><cols><col min="1" max="12" style="2"/></cols>',
    after='<mergeCells><mergeCell ref="F1:G1"/></mergeCells>',
)
in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@in_one_folder
@given(
    st.sampled_from(sorted(SPOILABLE)),
    st.floats(0, 1),
    st.integers(0, 6),
    st.text('<>/"=:&!1-A ', max_size=3),
)
def test_spoilt_xml_is_played_or_refused(path, part, place, length, insertion):
    content = SPOILABLE[part]
    start = int(place * len(content))
    _survives(
        pack(path, {**SPOILABLE, part: content[:start] + insertion.encode() + content[start + length :]})
    )


@in_one_folder
@given(st.floats(0, 1, exclude_max=True), st.integers(0, 255))
def test_a_spoilt_zip_is_played_or_refused(path, place, byte):
    content = bytearray(pack(path, SPOILABLE).read_bytes())
    content[int(place * len(content))] = byte
    path.write_bytes(content)
    _survives(path)
