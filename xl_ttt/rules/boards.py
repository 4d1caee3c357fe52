"""A board as it is given, in text, lists or an array, read into a shape and its marks."""

from collections.abc import Iterable, Sequence
from math import isnan
from typing import Any, Protocol

from xl_ttt.rules.marks import EMPTY, read_mark, visible
from xl_ttt.rules.moves import check_not_moves
from xl_ttt.rules.numbers import is_number
from xl_ttt.rules.refusal import Refusal, quoted
from xl_ttt.rules.shape import MIN_SIDE, Shape


class Array(Protocol):
    def __array__(self) -> Any: ...


class Range(Protocol):
    raw_value: Any


Board = str | Sequence[Sequence[object]] | Array | Range

_CODES = ({0: EMPTY, 1: "X", -1: "O"}, {0: EMPTY, 1: "X", 2: "O"})
"""How a board that is all numbers is read."""


def read_board(board: Board) -> tuple[Shape, str]:
    rows = [[getattr(cell, "value", cell) for cell in row] for row in _rows_of(_plain(board))]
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


def _plain(board: Any) -> Any:
    """Arrays, ranges and workbooks are known by their attributes, so that no library is imported."""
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

        check_not_moves(board)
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
    """Rather than squares. " X " could be either, so it is a row where all are as wide as it."""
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
