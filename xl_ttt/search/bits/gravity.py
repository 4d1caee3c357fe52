"""The packed board under gravity, where a line that lacks one mark may have to wait for its square."""

from functools import lru_cache, reduce
from operator import or_

from xl_ttt.rules import Position, Shape, opponent
from xl_ttt.search.bits.board import Lines, PackedBoard

PATTERNS_REMEMBERED = 4000
"""The size of each square's cache."""


class Completions(dict[int, int]):
    """Given a side's marks on the lines through one square, the squares that would complete those lines."""

    def __init__(self, lines: list[int]) -> None:
        self.lines = lines

    def __missing__(self, marks: int) -> int:
        if len(self) >= PATTERNS_REMEMBERED:
            self.clear()
        squares = 0
        for line in self.lines:
            lacking = line & ~marks
            if not lacking & (lacking - 1):
                squares |= lacking
        self[marks] = squares
        return squares


class GravityLines(Lines):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.width = shape.columns
        """Shifting a set of squares left by this moves it down a row."""
        through = [
            [line for line in self.squares.values() if line >> square & 1] for square in range(shape.size + 1)
        ]
        self.made = {
            1 << square: (reduce(or_, lines, 0), Completions(lines)) for square, lines in enumerate(through)
        }
        """By a square's bit: the squares that share a line with it, and the cache of their completions."""


gravity_lines_of = lru_cache(maxsize=8)(GravityLines)


class GravityBoard(PackedBoard):
    """Each side also has the set of its marks, and that of its *goals*: the squares that would win for it.

    A goal stays in its set when it is taken, so only the empty ones count.
    """

    __slots__ = ("other_goals", "other_marks", "own_goals", "own_marks")

    is_freestyle = False
    lines: GravityLines
    own_marks: int
    other_marks: int
    own_goals: int
    other_goals: int

    @classmethod
    def of(cls, position: Position) -> "GravityBoard":
        plain, lines = PackedBoard.of(position), gravity_lines_of(position.shape)
        board = cls(lines, plain.empty, plain.own, plain.other, plain.own_open, plain.other_open)
        board.own_marks, board.other_marks = (
            sum(1 << square for square, mark in enumerate(position.marks, 1) if mark == side)
            for side in (position.player, opponent(position.player))
        )
        board.own_goals, board.other_goals = plain.wins(), plain.threats()
        return board

    def play(self, square: int) -> "GravityBoard":
        lines, bit = self.lines, 1 << square
        own, other_open = self.own + lines.step[square], self.other_open & lines.avoiding[square]
        board = GravityBoard(lines, self.empty ^ bit, self.other, own, other_open, self.own_open)
        near, completions = lines.made[bit]
        board.own_marks, board.other_marks = self.other_marks, self.own_marks | bit
        board.own_goals = self.other_goals
        board.other_goals = self.own_goals | completions[board.other_marks & near]
        return board

    def null_move(self) -> "GravityBoard":
        board = GravityBoard(self.lines, self.empty, self.other, self.own, self.other_open, self.own_open)
        board.own_marks, board.other_marks = self.other_marks, self.own_marks
        board.own_goals, board.other_goals = self.other_goals, self.own_goals
        return board

    def legal(self) -> int:
        return self.empty & ~(self.empty >> self.lines.width)

    def allows(self, square: int) -> bool:
        return not self.empty >> (square + self.lines.width) & 1

    def wins(self) -> int:
        return self.own_goals and self.own_goals & self.legal()

    def threats(self) -> int:
        return self.other_goals and self.other_goals & self.legal()

    def safe(self) -> int:
        """The moves after which the other side cannot win at once."""
        threats = self.threats()
        squares = 0 if threats & (threats - 1) else threats or self.legal()
        return self.wins() | squares & ~((self.other_goals & self.empty) << self.lines.width)
