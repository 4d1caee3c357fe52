import pytest
from hypothesis import given
from hypothesis import strategies as st

from xl_ttt.rules import Refusal
from xl_ttt.sheet.cells import (
    LAST_COLUMN,
    LAST_ROW,
    Area,
    area_of,
    constant_of,
    format_reference,
    parse_reference,
)


@pytest.mark.parametrize(
    "text",
    [
        "Game!$B$3:$D$6", "=Game!B3:D6", " = 'Game'!$b$3:$d$6 ", "Game!$D$6:$B$3", "Game!$B$6:$D$3",
        "Game!$B$3:Game!$D$6", "'Game'!B3:'Game'!D6", "=(Game!$B$3:$D$6)",
    ],
)  # fmt: skip
def test_reads_a_block_however_it_is_written(text):
    assert parse_reference("Grid", text) == Area("Game", 3, 2, 4, 3)


def test_reads_whole_columns_and_whole_rows():
    assert area_of("Game!$B:$D") == Area("Game", 1, 2, LAST_ROW, 3)
    assert area_of("Game!$3:$5") == Area("Game", 3, 1, 3, LAST_COLUMN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("#REF!", "no longer exist"),
        ("#REF!$B$3:$D$5", "no longer exist"),
        ("'Bob''s game'!#REF!", "no longer exist"),
        ("Game!$B$3,Game!$D$5", "several areas"),
        ("('a,b'!$B$3;'a,b'!$D$5)", "several areas"),
        ("Game!$B$3~Game!$D$5", "several areas"),
        ("[1]Game!$B$3", "another workbook"),
        (r"'C:\Games\[Old.xlsx]Game'!$B$3", "another workbook"),
        ("Jan:Mar!$B$3", "several sheets"),
        ("OFFSET(Game!$B$3,0,0,3,3)", "must be one block"),
        ("Game!$B$3:Other!$D$5", "must be one block"),
        ("Game!$B$3:$D$5 Game!$C$1:$C$9", "must be one block"),
        ("Game!$B$3#", "must be one block"),
        ("Game!Board", "must be one block"),
        ("Game!B", "must be one block"),
        ("Game!B3:D", "must be one block"),
        ("Game!:", "must be one block"),
        ("Game!A0", "must be one block"),
        ("Game!XFE1", "must be one block"),
        ("Game!A1048577", "must be one block"),
        ("Game!A" + "9" * 5000, "must be one block"),
        ("Game!É1", "must be one block"),
        ("''!A1", "must be one block"),
        ("$B$3:$D$5", "must be one block"),
        ("5000", "must be one block"),
        ("", "must be one block"),
    ],
    ids=lambda text: text[:30],
)
def test_says_why_a_name_is_not_one_block(text, cause):
    with pytest.raises(Refusal, match=f"^Grid .*{cause}"):
        parse_reference("Grid", text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("=5000", 5000), ("1E+4", 10_000), ("-0.5", -0.5), ('="Both"', "Both"), ('"a ""b"""', 'a "b"'),
        ("TRUE", True), ("Game!$A$1", None), ('"a"&"b"', None), ("1+1", None), ("E1", None), ("inf", None),
        ("", None),
    ],
)  # fmt: skip
def test_reads_a_constant_and_nothing_else_as_one(text, value):
    assert constant_of(text) == value


sheets = st.text(st.sampled_from("'!#, ()=\"") | st.characters(exclude_characters="[]:"), min_size=1)


@given(
    sheets,
    st.integers(1, LAST_ROW - 20),
    st.integers(1, LAST_COLUMN - 20),
    st.integers(1, 20),
    st.integers(1, 20),
)
def test_any_area_reads_back_from_its_reference(sheet, row, column, rows, columns):
    area = Area(sheet, row, column, rows, columns)
    assert area_of(format_reference(area)) == area


@given(st.lists(st.sampled_from(["Game!", "'", "!", "$", "B", "XFD", "3", "0", ":", ",", "(", ")", "#REF!"])))
def test_any_reference_is_refused_or_lies_on_a_sheet(pieces):
    if area := area_of("".join(pieces)):
        assert 1 <= area.row <= area.last_row <= LAST_ROW
        assert 1 <= area.column <= area.last_column <= LAST_COLUMN
        assert area_of(format_reference(area)) == area
