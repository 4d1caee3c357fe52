import pytest

from xl_ttt.rules import TIC_TAC_TOE, Position, Refusal, Shape, read_moves, shape_of

FIFTEEN = Shape.of(15, 15)


def test_a_label_counts_rows_from_the_bottom_and_has_a_column_i():
    assert [FIFTEEN.label(square) for square in (1, 113, 99, 211, 225)] == ["a15", "h8", "i9", "a1", "o1"]
    assert TIC_TAC_TOE.label(7) == "7"


@pytest.mark.parametrize("shape", [Shape.of(6, 7), Shape.of(20, 20), Shape.of(20, 3)])
def test_labels_agree_with_the_headings_and_are_read_back(shape):
    labels = [column + row for row in shape.row_labels for column in shape.column_labels]
    assert labels == [shape.label(square) for square in shape.squares]
    assert [shape.read_square(label) for label in labels] == list(shape.squares)


@pytest.mark.parametrize("text", ["h8", "H8", " h 8 ", "ｈ８", "113"])
def test_a_square_is_read_by_label_or_number(text):
    assert FIFTEEN.read_square(text) == 113


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("p1", "no square p1: they run from a1 to o15"),
        ("a0", "no square a0"),
        ("a16", "no square a16"),
        ("226", "from 1 to 225"),
        ("0", "no square 0"),
        ("8h", 'not "8h"'),
        ("", 'not ""'),
    ],
)
def test_a_bad_square_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        FIFTEEN.read_square(text)


@pytest.mark.parametrize(
    "text",
    [
        "h8i9j10", "H8 I9 J10", "h8, i9, j10,", "h8-i9-j10", "1. h8 i9\n2. j10", "1.h8 2.i9 3.j10",
        "h8_i9_j10", "1) h8 i9 2) j10", "1. 113 99 2. 85", "https://www.gomocalc.com/#/h8i9j10",
        "1. h8 i9 2. white -- 3. j10 0-1", "1. h8 i9 2. j10 black 1/2-1/2", "113,99,85",
    ],
)  # fmt: skip
def test_a_list_of_moves_is_read_however_it_is_spaced(text):
    assert read_moves(text, FIFTEEN) == [113, 99, 85]


def test_a_list_of_moves_is_board_text_for_15x15():
    position = Position.read("h8i9j10")
    assert (position.shape, position.player) == (FIFTEEN, "O")
    assert [position.mark_at(square) for square in (113, 99, 85)] == ["X", "O", "X"]


@pytest.mark.parametrize(
    ("text", "size"),
    [("3x4 a1 d3", None), ("3×4: 9,4", None), ("a1d3", Shape.of(3, 4)), ("9 4", Shape.of(3, 4))],
)
def test_moves_are_played_on_another_board_when_told(text, size):
    assert Position.read(text, size=size).text == "...O/..../X..."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("h8i9h8", "At move 3, square h8 is already taken by X"),
        ("h8 pass i9", 'not "pass"'),
        ("ddec", "columns only under the rule gravity"),
        ("h8q9", "no square q9"),
        ("h8i", 'not "i"'),
        ("5,1", "Numbers are moves only after a size"),
        ("4453", "under the rule gravity"),
        ("https://www.playok.com/p/?g=gm123.txt", "paste the game's text"),
    ],
)
def test_moves_that_cannot_be_played_are_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        Position.read(text)


def test_a_list_of_moves_may_open_on_any_square():
    shape = Shape.of(20, 20)
    for square in shape.squares:
        assert Position.read(shape.label(square), size=shape).mark_at(square) == "X"


def test_move_numbers_are_skipped_and_square_numbers_are_not():
    assert read_moves("9. h8 99 10. j10", FIFTEEN) == [113, 99, 85]


@pytest.mark.parametrize("line_end", ["\r\n", " ", ""])
def test_playoks_tags_give_the_board_and_the_rule(line_end):
    tags = ['[Event "?"]', '[Black "a1"]', '[Result "0-1"]', '[GameType "61,15"]', ""]
    text = line_end.join([*tags, "1. h8 i9 2. j8 white 3. -- h7 0-1"])
    assert Position.read(text) == Position.read("h8i9j8h7", rule="standard")
    assert Position.read(text, rule="freestyle") == Position.read("h8i9j8h7")


@pytest.mark.parametrize(
    "text",
    [
        "4453",
        "4,4,5,3",
        "44 53",
        "1. 4 4 2. 5 3",
        "d1d2e1c1",
        "6x7: 4453",
        "d1 4 5 3",
        "ddec",
        "D, D, E, C",
        "1. d d 2. e c",
    ],
)
def test_under_gravity_numbers_are_columns(text):
    assert Position.read(text, rule="Gravity").rows[-3:] == [".......", "...O...", "..OXX.."]


def test_columns_fall_on_the_marks_that_are_there_and_may_have_two_digits():
    start = Position.read("4453", rule="gravity")
    assert [start.shape.label(square) for square in read_moves("41", start.shape, start.marks)] == [
        "d3",
        "a1",
    ]
    assert read_moves("12 1 12", shape_of("3x12", rule="gravity")) == [36, 25, 24]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("4444444", "At move 7, column 4 is full"),
        ("448", 'no column "8": they run from 1 to 7'),
        ("304", "0 is no move: add 1 to each"),
        ("0,0,1,2,0,1,1,2,0", "/ between a board's rows"),
        ("4 10 12", "are 1 to 7.*begin with a size"),
        ("44 12", '"12" may be more columns or a solver'),
        ("4444 3 5555", '"3 5555" may be more columns or a solver'),
        ("d 1 d 2", 'not "d"'),
        ("ddh", 'no column "h": they run from a to g'),
        ("d1d3", "At move 2, square d3 is in mid-air"),
    ],
)
def test_columns_that_cannot_be_played_are_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        Position.read(text, rule="gravity")


def test_text_past_the_limit_is_refused_unread():
    with pytest.raises(Refusal, match="3,000,000 characters long: the limit is 20,000"):
        Position.read("XO." * 1_000_000)
