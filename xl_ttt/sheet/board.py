"""A game as the board shows it: the marks, and the flags by which the sheet colours its squares."""

from collections.abc import Mapping

from xl_ttt.game.log import Game
from xl_ttt.rules import EMPTY, Position, Refusal
from xl_ttt.sheet import figures, memory, names
from xl_ttt.sheet.batch import Batch, Rows
from xl_ttt.sheet.cells import Area, Plain
from xl_ttt.sheet.inputs import as_mark, find_board, is_numbered, name_cells


def place_marks(batch: Batch, board: Area, before: Game, after: Game) -> None:
    """Bring the board, the log and the score up to date."""
    draw(batch, board, after)
    memory.remember(batch, before, after)
    figures.write_columns(batch, None)


def draw(batch: Batch, board: Area, game: Game, flags: Mapping[int, str] | None = None) -> None:
    """Write the marks and the highlights. `flags` adds highlights by square, such as {5: "hint"}."""
    position = game.position
    for place, cell, mark in zip(board.cells(), batch.scope.cells(board), position.marks, strict=True):
        if as_mark(cell.value, "") != mark or is_numbered(cell.value):  # a typed x or ✗ may stay
            write_squares(batch, place, [[None if mark == EMPTY else mark]])

    flagged = {move.square: "last" for move in game.log[-1:] if move.by != "set up"}
    flagged |= dict.fromkeys(position.winning_squares, "line")
    flagged |= dict.fromkeys([] if position.finished else position.forbidden_squares, "forbidden")
    flagged |= flags or {}
    figures.put_board_shaped(batch, names.HIGHLIGHTS, board, list(map(flagged.get, position.shape.squares)))


def write_squares(batch: Batch, area: Area, marks: Rows) -> None:
    for place, cell in zip(area.cells(), batch.scope.cells(area), strict=True):
        if cell.has_formula:
            where = name_cells(batch.scope, find_board(batch.scope))[place]
            raise Refusal(f"{where} holds a formula, which the game will not overwrite: clear it.")
    batch.write(area, marks)


def board_rows(position: Position) -> list[list[Plain]]:
    return [[None if mark == EMPTY else mark for mark in row] for row in position.rows]
