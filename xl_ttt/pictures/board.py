"""A board drawn with its marks: a position, a game with its moves numbered, or the ground of a heat map."""

from collections.abc import Sequence
from typing import NamedTuple

from xl_ttt.pictures import svg
from xl_ttt.pictures.labels import column_names, is_wordy
from xl_ttt.pictures.svg import INK, MIDDLING, MUTED, PAPER, RULE, box, text
from xl_ttt.rules import EMPTY, TIC_TAC_TOE, Position, Shape

MARGIN, LEAST_WIDTH, RULER_HEIGHT = 26, 320, 18


class Layout(NamedTuple):
    """Where the squares of a board are, in a picture that has it in the middle."""

    shape: Shape
    top: float

    @property
    def side(self) -> int:
        if is_wordy(self.shape):
            return 76
        return 44 if max(self.shape.rows, self.shape.columns) < 10 else 30

    @property
    def width(self) -> float:
        return max(LEAST_WIDTH, self.side * self.shape.columns + 2 * MARGIN)

    @property
    def bottom(self) -> float:
        """Below the names of the columns."""
        return self.top + self.side * self.shape.rows + RULER_HEIGHT

    def corner(self, square: int) -> tuple[float, float]:
        row, column = self.shape.row_and_column(square)
        return self.width / 2 + (column - self.shape.columns / 2) * self.side, self.top + row * self.side


def board_picture(position: Position, moves: Sequence[int] = (), heading: str = "") -> str:
    """`moves` are the squares that led to the position, which are numbered from 1."""
    layout, heading = Layout(position.shape, 40), heading or position.state
    parts = [
        text(heading, layout.width / 2, 20, min(14, 1.7 * layout.width / len(heading)), font_weight=600),
        *squares(layout, position, moves),
        *names(layout),
    ]
    return svg.picture(parts, layout.width, layout.bottom + 6, f"{heading}: {position.text}")


def squares(layout: Layout, position: Position, moves: Sequence[int] = ()) -> list[str]:
    """The squares and their marks, with the winning line and the forbidden squares."""
    shape, side = position.shape, layout.side
    numbers = {square: number for number, square in enumerate(moves, 1)}
    winning, parts = position.winning_squares, []
    for square, content in enumerate(position.marks, 1):
        x, y = layout.corner(square)
        number = numbers.get(square)
        if shape.has_gravity:
            parts.append(svg.slot(content, x, y, side, number, ringed=square in winning))
            continue
        parts.append(box(x, y, side, side, MIDDLING if square in winning else PAPER, stroke=RULE))
        if number and not is_wordy(shape):
            parts.append(svg.stone(content, number, x, y, side))
        elif content != EMPTY:
            parts.append(svg.mark(content, x, y, side))
            if number:
                parts.append(svg.stone(content, number, x + side - 23, y + side - 23, 22))
    return parts + [svg.no_entry(*layout.corner(square), side) for square in position.forbidden_squares]


def names(layout: Layout) -> list[str]:
    """What the squares are called: along the edges or, on 3x3, in their corners."""
    shape, half = layout.shape, layout.side / 2
    if shape == TIC_TAC_TOE:
        corners = map(layout.corner, shape.squares)
        return [text(str(square), x + 9, y + 10, 10, MUTED) for square, (x, y) in enumerate(corners, 1)]
    left = layout.corner(1)[0]
    parts = [
        text(
            name,
            left + index * layout.side + half,
            layout.bottom - 8,
            11,
            INK if shape.has_gravity else MUTED,
        )
        for index, name in enumerate(column_names(shape))
    ]
    if not shape.has_gravity:
        for index, name in enumerate(shape.row_labels):
            parts.append(text(name, left - 12, layout.top + index * layout.side + half, 11, MUTED))
    return parts
