"""Reading a board, from text, lists or an array, and reading a list of moves."""

from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any, Protocol

from xl_ttt.rules.marks import EMPTY, is_number, read_mark, visible
from xl_ttt.rules.refusal import Refusal, quoted
from xl_ttt.rules.shape import MIN_SIDE, Shape
from xl_ttt.rules.variants import read_rule, shape_of

MOST_CHARACTERS = 20_000  # a ruled table of 20x20 has about 4,000

_SEPARATORS = ",;/|-–、_"
_NO_MOVES = ("white", "black", "1-0", "0-1", "1/2-1/2", "*")  # PlayOK's choice of colour, and its results
_PLAYOK_GOMOKU = '[GameType "61,'  # the board's side follows


class Array(Protocol):
    def __array__(self) -> Any: ...


class Range(Protocol):
    raw_value: Any


Board = str | Sequence[Sequence[object]] | Array | Range

_CODES = ({0: EMPTY, 1: "X", -1: "O"}, {0: EMPTY, 1: "X", 2: "O"})
"""How a board that is all numbers is read."""


def read_board(board: Board) -> tuple[Shape, str]:
    rows = [[getattr(cell, "value", cell) for cell in row] for row in _rows_of(_as_lists(board))]
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise Refusal(
                f"The rows differ in length: row 1 has {len(rows[0])}, row {number} has {len(row)}."
            )
    shape = Shape.of(len(rows), len(rows[0]))
    contents = [content for row in rows for content in row]
    if all(map(is_number, contents)):
        for code in _CODES:
            if all(content in list(code) for content in contents):
                return shape, "".join(code[int(content)] for content in contents)
    return shape, "".join(
        _mark_of(content, shape.label(square)) for square, content in enumerate(contents, 1)
    )


def _as_lists(board: Any) -> Any:
    """Turn an array or an xlwings range into lists. They are known by attributes, to import no library."""
    if any(hasattr(type(board), name) for name in ("worksheets", "iter_rows", "sheets", "used_range")):
        raise Refusal(
            'A workbook or a sheet is no board: give its cells, as in sheet["B3:D5"], or call make_move.'
        )
    if hasattr(type(board), "raw_value"):
        Shape.of(*board.shape)  # refuses whole columns before their cells are read
        # xlwings would give #N/A as None, like an empty square, and on a Mac it can say so only by the row.
        return [row.options(ndim=1, err_to_str=True).value for row in board.rows]
    return board.__array__().tolist() if hasattr(board, "__array__") else board


def _rows_of(board: Any) -> list[list[Any]]:
    if isinstance(board, str):
        from xl_ttt.rules.board_text import split_board  # only here, since a click reads cells

        _check_not_moves(board)
        return split_board(board)
    items = list(board) if isinstance(board, Iterable) else []
    if _are_rows(items):
        rows = [list(item) for item in items]
    else:
        from xl_ttt.rules.board_text import folded

        rows = folded(items)
    if len(rows) < 2:
        raise Refusal(f'A board is a list of rows or text such as "XO./.X./...", not {quoted(board)}.')
    return rows


def _are_rows(items: list[Any]) -> bool:
    """Whether the items are rows, not squares. " X " counts as a row if all the items are as wide."""
    texts = [item for item in items if isinstance(item, str)]
    are_alike = all(len(text) == len(texts[0]) >= MIN_SIDE for text in texts)
    return all(isinstance(item, Iterable) for item in items) and (are_alike or not any(map(read_mark, texts)))


def _mark_of(content: object, label: str) -> str:
    if content is None or (isinstance(content, float) and isnan(content)):  # pandas' blank is NaN
        return EMPTY
    if isinstance(content, str) and (mark := read_mark(content)):
        return mark
    if visible(str(content)) == "0":
        raise Refusal(f"Square {label} holds the digit 0: type the letter O if you meant that.")
    raise Refusal(f"Square {label} holds {quoted(content)}, which is not X, O or empty.")


def read_moves(text: str, shape: Shape, marks: str | None = None) -> list[int]:
    """The squares of `h8i9j10`, `H8 I9 J10`, `1. h8 i9 2. j10` or `113,99,85`, in that order.

    Under gravity numbers are columns, as in `4453`, and the moves fall on `marks` or on an empty board.
    """
    names = _names(text)
    if shape.move_noun != "column":
        return [shape.read_square(name) for name in names]

    if shape.columns < 10:
        names = [each for name in names for each in (name if name.isdecimal() else [name])]
    columns = [str(column) for column in range(1, shape.columns + 1)]
    marks, squares = marks or EMPTY * shape.size, []
    for number, name in enumerate(names, 1):
        if name.isdecimal() and name not in columns:
            raise Refusal(f"There is no column {quoted(name)}: they run from 1 to {shape.columns}.")
        square = shape.read_square(name)
        try:
            square = shape.landing(marks, square) if name in columns else square
        except Refusal as refusal:
            raise Refusal(f"At move {number}, {refusal.clause}") from None
        marks = f"{marks[: square - 1]}X{marks[square:]}"
        squares.append(square)
    return squares


def read_move(text: str, shape: Shape) -> int:
    """One square. For a column under gravity it is the lowest, from which `landing` finds the empty one."""
    first, *others = read_moves(text, shape) if text.strip().isdecimal() else [shape.read_square(text)]
    if others:
        raise Refusal(f"Play one move at a time, not {quoted(text)}.")
    return first


def read_game_text(
    text: str, size: Shape | None = None, rule: str | None = None
) -> tuple[Shape, list[int]] | None:
    """The board and the moves, or None if the text is no list of moves. It may begin with a size: `9x9 e5`.

    Without a size the board is 15x15, and bare numbers are no moves: they may be a board of digits. Under
    gravity it is 6x7, and they are columns.
    """
    opening = "".join(_names(text)[:1]).lower()
    first, _, rest = " ".join(text.replace(":", " ").split()).partition(" ")
    rows, _, columns = visible(first).lower().replace("×", "x").partition("x")
    if rows.isdecimal() and columns.isdecimal():
        shape, text = shape_of(first, rule=rule or (size and size.rule)), rest
    elif side := text.partition(_PLAYOK_GOMOKU)[2].partition('"')[0]:
        shape = shape_of(side.partition(",")[0], rule=rule or "standard")
    else:
        size = size or (shape_of(rule=rule) if read_rule(rule).move_noun == "column" else None)
        is_label = "a" <= opening[:1] < "x" and "1" <= opening[1:2] <= "9"
        if not (is_label or (size and opening.isdecimal())):
            return None
        shape = shape_of(size or 15, rule=rule)
    return shape, read_moves(text, shape)


def _check_not_moves(text: str) -> None:
    """Refuse a link or bare numbers with a message about moves, rather than one about a board's rows."""
    if "://" in text:
        raise Refusal("A link is read only if it ends in its moves, as in #/h8i9, so paste the game's text.")
    if (names := _names(text)) and all(name.isdecimal() and name[0] != "0" for name in names):
        raise Refusal('Numbers are moves only after a size, as in "3x3 5,1,9", or under the rule gravity.')


def _names(text: str) -> list[str]:
    """Split a list of moves into names such as "h8" or "4", without move numbers, tags or results."""
    if len(text) > MOST_CHARACTERS:
        raise Refusal(f"No board or game is {len(text):,} characters long: the limit is {MOST_CHARACTERS:,}.")
    if (games := text.count(_PLAYOK_GOMOKU)) > 1:
        raise Refusal(f"The text holds {games} games, so give one of them.")
    moves = text.rpartition('"]')[2].rpartition("#/")[2]  # after PlayOK's tags, or Gomocalc's address
    words = (word for word in map(visible, moves.split()) if word.lower() not in _NO_MOVES)
    names = "".join(
        " " if character in _SEPARATORS else f" {character}" if character.isalpha() else character
        for character in " ".join(words)
    ).split()
    unnumbered = [name for name in names if not (name[-1] in ".)" and name.rstrip(".)").isdecimal())]
    is_numbered = any(name[0].isalpha() for name in names) or names[:1] in (["1."], ["1)"])
    return unnumbered if is_numbered else names
