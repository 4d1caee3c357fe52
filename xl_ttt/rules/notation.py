"""Reading a board, from text, lists or an array, and reading a list of moves."""

import re
from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any, NamedTuple, Protocol

from xl_ttt.rules.marks import EMPTY, is_number, read_mark, visible
from xl_ttt.rules.refusal import Refusal, quoted
from xl_ttt.rules.shape import MIN_SIDE, Shape

_SEPARATORS = "[],;:/|-–、_"
_NO_MOVES = ("white", "black", "1-0", "0-1", "1/2-1/2", "*")  # PlayOK's choice of colour, and its results
_LAST_WORDS = (
    r"(?i)(?<![a-z])[({]?((black|white|red|yellow|x|o) +)?"
    r"(resign|pass|draw|time|forfeit|abandon|win|won|los[est]|[bw]\+)"
    r"(\D|1-0|0-1|1/2|(?<=in )\d\d?|(?<=\+)[\d.]{1,5}){0,60}\Z"
)
# A solver follows the columns with their score, and perhaps with more figures. No column has a sign.
_SIGNED_SCORE = r"(?<=\d)[\s,;:]{1,20}([-+−–]\d[-+−–\d\s,;.]{0,200})\Z"
_SCORE = r"\s*(?P<columns>\d\d+(?=[\s,;:])|\d([,-]\d)+(?=\s)|\d(?=\s+(0|\d\d)))[\s,;:]+(?P<score>\d\d?)\b"


class Record(NamedTuple):
    """A game as a text or a file gives it, before its moves are checked."""

    shape: Shape
    squares: list[int]
    marks: str = ""
    """The board before the first move, unless that is empty."""
    player: str | None = None
    """The side that moves first, where the record says."""
    result: str = ""
    """A sentence on any result that is recorded."""
    left_out: str = ""
    """A sentence on whatever follows the game's moves."""
    shown: int | None = None
    """How many of the moves a link shows, unless it shows them all."""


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

    Under gravity numbers and letters are columns, as in `4453`, and the moves fall on `marks` or on an
    empty board.
    """
    return read_list(text, shape, marks).squares


def read_list(text: str, shape: Shape, marks: str | None = None) -> Record:
    """`read_moves`, with a sentence on any last words or solver's score, which are no moves."""
    end = words.start() if (words := re.search(_LAST_WORDS, text)) and words.start() else len(text)
    if shape.move_noun == "column":
        end = _end_of_columns(text[:end], shape)
    names, rest = move_names(text[:end]), text[end:].strip()
    squares = _dropped(names, shape, marks) if shape.move_noun == "column" else map(shape.read_square, names)
    return Record(shape, list(squares), left_out=rest and f"{quoted(rest)} is no move, so it was left out.")


def _end_of_columns(text: str, shape: Shape) -> int:
    """Where a solver's score begins, or else where the text ends."""
    if shape.columns < 10 and (found := re.match(_SCORE, text)):
        highest = (shape.size + 1) // 2 - shape.win_length + 1  # for a win with the fewest counters
        more = text[found.end() :].strip()
        is_in_pairs = more and len(found["columns"]) < 4  # as in 44 12 53
        if int(found["score"]) <= highest and not (is_in_pairs or any(map(str.isalpha, more))):
            rest = text[found.start("score") :].strip()
            is_grouped = more or len(found["columns"]) == len(rest)  # as in 4444 3 5555, or 44 12
            if is_grouped and re.fullmatch(rf"[1-{shape.columns}\s,;]+", rest):
                raise Refusal(
                    f"{quoted(rest)} may be more columns or a solver's score: "
                    "write the columns all together, and nothing after them."
                )
            return found.start("score")
    return signed.start(1) if (signed := re.search(_SIGNED_SCORE, text)) else len(text)


def _dropped(names: list[str], shape: Shape, marks: str | None) -> list[int]:
    """The squares on which moves land, where a move may be a column."""
    is_lettered = all(map(str.isalpha, names))  # among numbers, a lone letter is half a square's name
    if is_lettered or shape.columns < 10:
        names = [
            each for name in names for each in (name.lower() if is_lettered or name.isdecimal() else [name])
        ]
    if "0" in names and len(names) > 1:
        raise Refusal(
            f"The columns here are 1 to {shape.columns}, so 0 is no move: add 1 to each if yours count "
            "from 0, begin with a size such as 6x12 for more columns, or put / between a board's rows."
        )
    columns = shape.column_labels if is_lettered else [str(top) for top in range(1, shape.columns + 1)]
    marks = marks or EMPTY * shape.size
    squares: list[int] = []
    for number, name in enumerate(names, 1):
        if (is_lettered or name.isdecimal()) and name not in columns:
            raise Refusal(f"There is no column {quoted(name)}: they run from {columns[0]} to {columns[-1]}.")
        square = columns.index(name) + 1 if name in columns else shape.read_square(name)
        try:
            square = shape.landing(marks, square) if name in columns else square
        except Refusal as refusal:
            if any(set(squares[side::2]).issuperset(line) for side in (0, 1) for line in shape.lines):
                return [*squares, square]  # the game is over, so the caller leaves this move out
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


def move_names(text: str) -> list[str]:
    """Split a list of moves into names such as "h8" or "4", without move numbers, tags or results."""
    moves = text.rpartition('"]')[2].rpartition("#/")[2]  # after PlayOK's tags, or Gomocalc's address
    words = " ".join(word for word in map(visible, moves.split()) if word.lower() not in _NO_MOVES)
    names = re.sub(rf"[{re.escape(_SEPARATORS)}]|(?<![A-Za-z])(?=[A-Za-z])", " ", words).split()
    unnumbered = [name for name in names if not (name[-1] in ".)" and name.rstrip(".)").isdecimal())]
    is_numbered = any(name[0].isalpha() for name in names) or names[:1] in (["1."], ["1)"])
    return unnumbered if is_numbered else names
