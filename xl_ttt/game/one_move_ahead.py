"""What can be seen without a search: moves that win, that block, and that threaten twice."""

from collections import defaultdict
from collections.abc import Iterator

from xl_ttt.rules import EMPTY, Position, opponent

_EMPTY_LINE_DISCOUNT = 0.9
"""Leaves a line with no marks just enough worth to draw the first move to the middle."""


def null_move(position: Position) -> Position:
    """The same marks with the other side to move, which shows what that side threatens."""
    return position._replace(player=opponent(position.player))


def winning_moves(position: Position) -> list[int]:
    return [square for square in _gaps(position, 1) if position.advance(square)[1]]


def blocking_moves(position: Position) -> list[int]:
    """The squares on which the other side threatens to win at once, where the rule allows a block."""
    return [square for square in winning_moves(null_move(position)) if _is_allowed(position, square)]


def forks(position: Position) -> list[int]:
    """The moves that would threaten to win in two places, such as one that makes an open four."""
    return [each for each in _gaps(position, 2) if len(winning_moves(null_move(position.after(each)))) > 1]


def is_safe(position: Position, square: int) -> bool:
    """Whether a move leaves the other side neither a win nor a fork."""
    after = position.after(square)
    return not (winning_moves(after) or forks(after))


def square_values(position: Position) -> dict[int, float]:
    """A square is worth the sum of both sides' open lines through it. Each mark doubles a line's worth."""
    values = defaultdict[int, float](float)
    for view in (position, null_move(position)):
        for line, missing in _open_lines(view):
            for square in line:
                values[square] += 2 ** (len(line) - missing) - _EMPTY_LINE_DISCOUNT
    return values


def _open_lines(position: Position) -> Iterator[tuple[tuple[int, ...], int]]:
    """The lines that the side to move could still complete, and how many marks each lacks."""
    other = opponent(position.player)
    for line in position.shape.lines:
        marks = position.marks[line[0] - 1 : line[-1] : line[1] - line[0]]
        if other not in marks:
            yield line, marks.count(EMPTY)


def _gaps(position: Position, missing: int) -> list[int]:
    """The squares that the side to move may take in its lines that lack so many marks."""
    squares = {square for line, lacks in _open_lines(position) if lacks == missing for square in line}
    return [square for square in sorted(squares) if _is_allowed(position, square)]


def _is_allowed(position: Position, square: int) -> bool:
    shape, marks, player = position
    return marks[square - 1] == EMPTY and not shape.objection(marks, player, square)
