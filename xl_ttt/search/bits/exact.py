"""The packed board under standard rules and renju, where a line that is too long may not win."""

from functools import lru_cache

from xl_ttt.rules import Position, Shape, opponent
from xl_ttt.rules.renju import fault, three_ends
from xl_ttt.search.bits.board import Attack, Lines, PackedBoard, more_than_one, one_of, squares_in


class ExactLines(Lines):
    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.directions = [0, 0, 0, 0]
        """The set of lines across, that of lines down, and those of the two diagonals."""
        lines = dict(zip(shape.lines, self.squares, strict=True))
        unflanked, steps = [self.all] * (shape.size + 1), list[int]()
        for line, length in lines.items():
            step, top = line[1] - line[0], 1 << (length - 1)
            if step not in steps:
                steps.append(step)
            self.directions[steps.index(step)] |= top
            if following := lines.get((*line[1:], line[-1] + step)):
                unflanked[line[-1] + step] ^= top
                unflanked[line[0]] ^= 1 << (following - 1)
        every = [self.all] * (shape.size + 1)
        self.kept = {side: unflanked if side in shape.exact_for else every for side in "XO"}
        """For each side and square, the lines that stay open to that side when it puts a mark there."""


exact_lines_of = lru_cache(maxsize=8)(ExactLines)


class ExactBoard(PackedBoard):
    """A mark just beyond the end of a line would make it too long, so it closes that line to its own side."""

    __slots__ = ("marks", "player")

    is_freestyle = False
    lines: ExactLines
    marks: str
    player: str

    @classmethod
    def of(cls, position: Position) -> "ExactBoard":
        plain, lines = PackedBoard.of(position), exact_lines_of(position.shape)
        board = cls(lines, plain.empty, plain.own, plain.other, plain.own_open, plain.other_open)
        _, board.marks, board.player = position
        for square, mark in enumerate(position.marks, 1):
            if mark == position.player:
                board.own_open &= lines.kept[mark][square]
            elif mark == opponent(position.player):
                board.other_open &= lines.kept[mark][square]
        return board

    def play(self, square: int) -> "ExactBoard":
        lines, marks, player = self.lines, self.marks, self.player
        board = type(self)(
            lines,
            self.empty ^ (1 << square),
            self.other,
            self.own + lines.step[square],
            self.other_open & lines.avoiding[square],
            self.own_open & lines.kept[player][square],
        )
        board.marks, board.player = f"{marks[: square - 1]}{player}{marks[square:]}", _NEXT[player]
        return board

    def null_move(self) -> "ExactBoard":
        board = type(self)(self.lines, self.empty, self.other, self.own, self.other_open, self.own_open)
        board.marks, board.player = self.marks, _NEXT[self.player]
        return board


_NEXT = {"X": "O", "O": "X"}


class RenjuBoard(ExactBoard):
    """The counts show where a square might be forbidden, and rules/renju.py decides."""

    __slots__ = ()

    forbids = True

    def allows(self, square: int) -> bool:
        shape = self.lines.shape
        return not (self._is_suspect(square) and fault(shape.rows, shape.columns, self.marks, square))

    def always_allows(self, square: int) -> bool:
        """A mark of O's can make a false three a real one, by making the square that completes it legal."""
        shape = self.lines.shape
        return not self._is_suspect(square) or (
            self.allows(square) and len(three_ends(shape.rows, shape.columns, self.marks, square)) < 2
        )

    def legal(self) -> int:
        squares = self.empty
        if self.player == "X":
            once, suspects = 0, self.crossings(self.own_lines(2)) | self.gaps(self._nearly_full())
            twos = self.own_lines(3)
            for direction in self.lines.directions:
                gaps = self.gaps(twos & direction)
                suspects |= once & gaps
                once |= gaps
            for square in squares_in(suspects):
                if not self.allows(square):
                    squares ^= 1 << square
        return squares

    def is_lost(self) -> bool:
        if self.other & self.other_open:
            return True
        return (
            self.player == "X"
            and self.empty != 0
            and not self.allows(one_of(self.empty))
            and not self.legal()
        )

    def is_drawn(self) -> bool:
        """While a line holds no O, X might yet be left with only forbidden squares."""
        if self.own_open or self.other_open:
            return False
        noughts, lines = self.other if self.player == "X" else self.own, self.lines
        return not self.empty or (noughts + lines.head_start[4]) & lines.all == lines.all

    def may_win(self) -> bool:
        return self.own_open != 0 or self.player == "O"

    def is_fragile(self, attack: Attack) -> bool:
        board: PackedBoard = self
        for number, square in enumerate(attack[:-1]):
            if number % 2 == 0 and not board.always_allows(square):
                return True
            if number == len(attack) - 2:
                return not more_than_one(board.threats())  # the one block is forbidden
            board = board.play(square)
        return False

    def _nearly_full(self) -> int:
        """The lines that lack at most one X, those that would be too long included."""
        return (self.own + self.lines.head_start[1]) & self.lines.all

    def _is_suspect(self, square: int) -> bool:
        if self.player == "O":
            return False
        through = self.lines.through[square]
        if twos := self.own_lines(3) & through:
            across, down, falling, rising = self.lines.directions
            if twos & across != twos != twos & down and twos & falling != twos != twos & rising:
                return True
            if more_than_one(self.own_lines(2) & through):
                return True
        return self._nearly_full() & through != 0
