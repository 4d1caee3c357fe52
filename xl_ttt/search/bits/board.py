"""A position packed into a few integers, for the engines' inner loops.

Python spends about as long on a thousand-bit addition as on a small one, so the way to be quick is
to make one operation serve every line of the board.

A *set of squares* is an integer with bit `square` set for each member.

A side's *counts* hold a small counter for each line, side by side in one integer, so one addition
records a mark in every line through its square. A counter starts just low enough that its top bit
comes on when the line is complete. A *set of lines* is an integer made of such top bits.

A *score* is a proven result. A draw is 0, a win is 1 more than the squares still empty when the line is
completed, and a loss is the negative of that. So `max` prefers the quickest win and the slowest loss, and a
score does not depend on where the search began.
"""

from functools import lru_cache
from typing import ClassVar

from xl_ttt.rules import Position, Shape, opponent
from xl_ttt.search.analysis import MoveAnalysis

Attack = tuple[int, ...]
"""The squares that both sides take in turn, from the winner's first to the one that completes its line."""

DRAWN = 0
MOST_LACKING = 4


@lru_cache(maxsize=1024)  # enough for every set of squares of the 3x3 board
def squares_in(squares: int) -> tuple[int, ...]:
    """The members of a set of squares, in order."""
    members = []
    while squares:
        highest = squares.bit_length() - 1
        members.append(highest)
        squares ^= 1 << highest
    return tuple(reversed(members))


def one_of(squares: int) -> int:
    """A member of a set of squares that is not empty."""
    return squares.bit_length() - 1


def more_than_one(squares: int) -> bool:
    return squares & (squares - 1) != 0


class Lines:
    """The tables that depend only on a board's shape."""

    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        width = (shape.win_length - 1).bit_length() + 1
        top = 1 << (width - 1)
        self.step = [0] * (shape.size + 1)
        """For each square, what a mark on it adds to a side's counts."""
        self.squares: dict[int, int] = {}
        """The squares of each line, found by the bit length of the line's top bit."""
        ones = 0
        for index, line in enumerate(shape.lines):
            one = 1 << (index * width)
            ones |= one
            self.squares[(index + 1) * width] = sum(1 << square for square in line)
            for square in line:
                self.step[square] |= one
        self.all = ones * top
        self.through = [step * top for step in self.step]
        self.avoiding = [self.all ^ through for through in self.through]
        self.no_marks = ones * (top - shape.win_length)
        self.head_start = [ones * min(marks, shape.win_length) for marks in range(MOST_LACKING + 1)]
        """Added to the counts, these bring on the top bit of each line that lacks so many marks."""


lines_of = lru_cache(maxsize=8)(Lines)


class PackedBoard:
    """A position as the side to move sees it. It is never changed: `play` makes a new one.

    A line is open to a side while it holds none of the other side's marks. This class plays
    freestyle, and the other rules are its subclasses.
    """

    __slots__ = ("empty", "lines", "other", "other_open", "own", "own_open")

    is_freestyle: ClassVar[bool] = True
    forbids: ClassVar[bool] = False
    """Whether a move can be illegal because of the lines that it would make."""

    def __init__(
        self, lines: Lines, empty: int, own: int, other: int, own_open: int, other_open: int
    ) -> None:
        self.lines = lines
        self.empty = empty
        self.own = own
        self.other = other
        self.own_open = own_open
        self.other_open = other_open

    @classmethod
    def of(cls, position: Position) -> "PackedBoard":
        lines = lines_of(position.shape)
        board = cls(lines, 0, lines.no_marks, lines.no_marks, lines.all, lines.all)
        for square, mark in enumerate(position.marks, 1):
            if mark == position.player:
                board.own += lines.step[square]
                board.other_open &= lines.avoiding[square]
            elif mark == opponent(position.player):
                board.other += lines.step[square]
                board.own_open &= lines.avoiding[square]
            else:
                board.empty |= 1 << square
        return board

    def play(self, square: int) -> "PackedBoard":
        lines = self.lines
        return PackedBoard(
            lines,
            self.empty ^ (1 << square),
            self.other,
            self.own + lines.step[square],
            self.other_open & lines.avoiding[square],
            self.own_open,
        )

    def null_move(self) -> "PackedBoard":
        """The same marks with the other side to move."""
        return PackedBoard(self.lines, self.empty, self.other, self.own, self.other_open, self.own_open)

    def legal(self) -> int:
        """The squares that the side to move may take."""
        return self.empty

    def allows(self, square: int) -> bool:
        """Whether the side to move may take an empty square."""
        return True

    def always_allows(self, square: int) -> bool:
        """Whether the square would stay legal after any further mark of the other side's."""
        return True

    def is_fragile(self, attack: Attack) -> bool:
        """Whether a mark anywhere might spoil the mover's attack, by changing what is forbidden."""
        return False

    def may_win(self) -> bool:
        """Whether any line is still open to the side to move."""
        return self.own_open != 0

    def is_lost(self) -> bool:
        """Whether the side that has just moved has won."""
        return self.other & self.other_open != 0

    def is_drawn(self) -> bool:
        """Whether every line is blocked, as it is on a full board that nobody has won."""
        return not (self.own_open or self.other_open)

    def own_lines(self, lacking: int) -> int:
        """The lines that the side to move could complete with at most so many marks."""
        return (self.own + self.lines.head_start[lacking]) & self.own_open

    def other_lines(self, lacking: int) -> int:
        return (self.other + self.lines.head_start[lacking]) & self.other_open

    def gaps(self, lines: int) -> int:
        """The empty squares of a set of lines."""
        squares_of, squares = self.lines.squares, 0
        while lines:
            length = lines.bit_length()
            squares |= squares_of[length]
            lines ^= 1 << (length - 1)
        return squares & self.empty

    def crossings(self, lines: int) -> int:
        """The empty squares that lie on two or more of a set of lines."""
        squares_of, once, twice = self.lines.squares, 0, 0
        while lines:
            length = lines.bit_length()
            squares = squares_of[length]
            twice |= once & squares
            once |= squares
            lines ^= 1 << (length - 1)
        return twice & self.empty

    def gap_pairs(self, lines: int) -> list[tuple[int, int]]:
        """The two empty squares of each of a set of lines that lack two marks, both ways round."""
        squares_of = self.lines.squares
        pairs: list[tuple[int, int]] = []
        while lines:
            length = lines.bit_length()
            gaps = squares_of[length] & self.empty
            high = gaps.bit_length() - 1
            low = (gaps ^ 1 << high).bit_length() - 1
            pairs += (high, low), (low, high)
            lines ^= 1 << (length - 1)
        return pairs

    def wins(self) -> int:
        """The squares on which the side to move would complete a line."""
        lines = (self.own + self.lines.head_start[1]) & self.own_open
        return lines and self.gaps(lines)

    def forced_loss(self) -> tuple[int, ...]:
        """The game's last two moves, if the other side threatens a win that cannot be blocked."""
        threats = self.threats()
        if not threats or (not more_than_one(threats) and self.allows(one_of(threats))):
            return ()
        reply = squares_in(threats & self.legal() or self.legal())[:1]
        return reply and reply + squares_in(threats & ~(1 << reply[0]))[:1]

    def threats(self) -> int:
        """The squares on which the other side would complete a line."""
        lines = (self.other + self.lines.head_start[1]) & self.other_open
        return lines and self.gaps(lines)


def win_after(board: PackedBoard, marks: int) -> int:
    """The score of a win that comes when so many more marks, of both sides, are on the board."""
    return board.empty.bit_count() - marks + 1


def with_verdict(move: MoveAnalysis, score: int | None, board: PackedBoard) -> MoveAnalysis:
    """A move's figures, with the verdict and distance that a score stands for."""
    if score is None:
        return move
    if score == DRAWN:
        return move._replace(verdict="draw")
    marks = win_after(board, 0) - abs(score)
    return move._replace(verdict="win" if score > DRAWN else "loss", distance=(marks + 1) // 2)
