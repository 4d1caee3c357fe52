"""The learned evaluator: how a position stands, and which squares deserve attention.

Each empty square has *units*: the sum of the rows of its eight patterns, with what is negative cut off.
Their total over the board feeds a small head, one for each rule. The head gives the value, and says how
much each of the first units is to count in a square's prior. A move changes few squares, so the total is
updated rather than recomputed, as in an NNUE. A square's units lie in one integer, X's and O's in turn.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import compress, count
from random import Random

from xl_ttt.rules import EMPTY, MAX_SIDE, PLAYERS, Player, Position, Shape, opponent
from xl_ttt.search.bits.board import PackedBoard, squares_in
from xl_ttt.search.mcts import weights
from xl_ttt.search.mcts.evaluators import Priors
from xl_ttt.search.mcts.head import (
    ODDS,
    STEERING,
    STEERING_SIGNS,
    UNITS,
    Head,
    chance,
    head_number,
    head_of,
    in_order,
    numbers_in,
    side_by_side,
)
from xl_ttt.search.mcts.patterns import lines_through, ray, row

GLANCE_FLOOR = 2**13 - 2**15
"""The threshold of the first two units. They never come on, and their sums say which squares to look at."""
LINES_REMEMBERED = 30_000

# A square's sums are kept 32,768 too high, so the top bit of each is on unless it is negative.
_SIGNS = side_by_side([2**15] * UNITS, 16)
_THRESHOLDS, *_ROWS = weights.PATTERNS.strip().splitlines()
_BLANK = _SIGNS + side_by_side(numbers_in(_THRESHOLDS), 16)


@cache
def _row(number: int, player: Player) -> int:
    return side_by_side(in_order(player, numbers_in(_ROWS[number])), 16)


def _seen(line: str, index: int, shape: Shape) -> int:
    """What one line adds to the sums of one of its squares."""
    reach = shape.win_length - (not shape.exact_for)
    return _between(line[max(index - reach, 0) : index], line[index + 1 : index + 1 + reach], shape)


@lru_cache(maxsize=LINES_REMEMBERED)
def _between(left: str, right: str, shape: Shape) -> int:
    return sum(
        _row(row(ray(left[::-1], player, shape), ray(right, player, shape), shape.win_length), player)
        for player in PLAYERS
    )


@lru_cache(maxsize=LINES_REMEMBERED)
def _changes(line: str, index: int, shape: Shape) -> tuple[tuple[int, int], ...]:
    """The other squares whose sums the new mark at this index changed: how far along, and by how much."""
    before, reach = line[:index] + EMPTY + line[index + 1 :], shape.win_length - (not shape.exact_for)
    return tuple(
        _shared(near - index, change)
        for near in range(max(index - reach, 0), min(index + reach + 1, len(line)))
        if line[near] == EMPTY and (change := _seen(line, near, shape) - _seen(before, near, shape))
    )


@lru_cache(maxsize=LINES_REMEMBERED)
def _shared(distance: int, change: int) -> tuple[int, int]:
    """Many lines have the same change, and one copy of it is likelier to be in the processor's cache."""
    return distance, change


def _units(sums: int) -> int:
    signs = sums & _SIGNS
    return sums & signs - (signs >> 15)


class Network:
    """A position as the network sees it. It is never changed: `play` makes a new one."""

    __slots__ = ("_known", "head", "marks", "next_head", "shape", "sums", "total")

    say, footprint = 3, 3000

    def __init__(
        self, shape: Shape, marks: str, head: Head, next_head: Head, sums: list[int], total: int
    ) -> None:
        self.shape = shape
        self.marks = marks
        self.head, self.next_head = head, next_head
        self.sums = sums
        """For each square, or 0 if it is taken."""
        self.total = total
        self._known = 0

    @classmethod
    def of(cls, position: Position) -> "Network":
        shape, marks, player = position
        sums = [0] * (shape.size + 1)
        for square in position.empty_squares:
            lines = lines_through(shape)[square]
            sums[square] = _BLANK + sum(_seen(marks[line], index, shape) for line, index, _ in lines)
        head, next_head = (head_of(head_number(shape, side), side) for side in (player, opponent(player)))
        return cls(shape, marks, head, next_head, sums, sum(map(_units, sums)))

    def play(self, square: int) -> "Network":
        shape, sums, signs = self.shape, self.sums[:], _SIGNS
        marks = f"{self.marks[: square - 1]}{self.head.player}{self.marks[square:]}"
        total = self.total - _units(sums[square])
        sums[square] = 0
        for line, index, step in lines_through(shape)[square]:
            for distance, change in _changes(marks[line], index, shape):
                old = sums[near := square + distance * step]
                sums[near] = new = old + change
                was, now = old & signs, new & signs  # _units, written out for speed
                total += (new & now - (now >> 15)) - (old & was - (was >> 15))
        return Network(shape, marks, self.next_head, self.head, sums, total)

    def value(self, board: PackedBoard, rng: Random) -> float:
        """The score that the side to move can expect."""
        return chance(self._outputs(board))

    def drawishness(self, board: PackedBoard, rng: Random) -> float:
        """How much of the doubt about the result is the chance of a draw."""
        return chance(self._outputs(board) >> 32)

    def interest(self, board: PackedBoard) -> float:
        """Where a draw is all but certain the moves are equal, so none would ever get a lead."""
        return min(1.6 - 1.5 * chance(self._outputs(board) >> 32), 1)

    def priors(self, board: PackedBoard, squares: int, threatened: bool, most: int) -> Priors:
        """A square's prior grows with its units times the head's outputs, summed by one multiplication."""
        sums = self.sums
        chosen: Iterable[int] = compress(count(), sums) if squares == board.empty else squares_in(squares)
        if squares.bit_count() > most:
            glances = [*map((0x3FFF if self.head.player == "X" else 0x3FFF0000).__and__, sums)]
            chosen = sorted(chosen, key=glances.__getitem__)[-most:]
        steering, signs = self.head.steering(self._outputs(board), threatened), STEERING_SIGNS
        shift, half, priors = 16 * STEERING - 12, 1 << 16 * STEERING - 17, {}
        for square in chosen:
            on = sums[square] & signs
            priors[square] = ODDS[(sums[square] & on - (on >> 15)) * steering + half >> shift & 4095]
        return priors

    def varied(self, position: Position, squares: list[int], priors: Priors, rng: Random) -> Priors:
        shape = position.shape
        shaken = {square: priors[square] * (200 + int(100 * rng.random())) for square in squares}
        # With no patterns to tell the squares apart, start in the middle.
        if position.marks.count(EMPTY) == shape.size:
            for square in shaken:
                row, column = shape.row_and_column(square)
                ring = max(abs(2 * row + 1 - shape.rows), abs(2 * column + 1 - shape.columns)) // 2
                shaken[square] <<= 6 * (MAX_SIDE // 2 - ring)
        return shaken

    def _outputs(self, board: PackedBoard) -> int:
        self._known = self._known or self.head.outputs(self.total, board.empty.bit_count())
        return self._known
