"""What each side sees along a line from an empty square. It only guides the search: no proof rests on it.

A *ray* is the squares on one side of the empty square that could be part of a winning line with it, the
nearest first, written with "+" for the side's own marks. Two rays make a pattern, and each pattern has a
row of the network's weights. Row 0, which is blank, is for a pattern with no mark or no room.
"""

from functools import lru_cache
from itertools import combinations_with_replacement, product

from xl_ttt.rules import EMPTY, Player, Shape, opponent

OWN = "+"

_RAYS = ["".join(ray) for length in range(5) for ray in product(sorted(EMPTY + OWN), repeat=length)]
_PAIRS = (sorted(pair) for pair in combinations_with_replacement(_RAYS, 2))
_LIVE = ((left, right) for left, right in _PAIRS if len(left + right) >= 4 and OWN in left + right)
FIVES = {pair: row for row, pair in enumerate(_LIVE, 16)}
"""Five in a row has a row for every pattern. Other win lengths share the first rows."""
ROWS = 16 + len(FIVES)


def ray(squares: str, player: Player, shape: Shape) -> str:
    """The ray at the start of some marks. Where a line can be too long, it stops short of making one."""
    seen = squares.partition(opponent(player))[0].replace(player, OWN)
    length = shape.win_length - 1
    while length and player in shape.exact_for and seen[length : length + 1] == OWN:
        length -= 1
    return seen[:length]


def row(left: str, right: str, win_length: int) -> int:
    if win_length == 5:
        return FIVES.get((left, right) if left < right else (right, left), 0)
    return likeness(left, right, win_length)


def likeness(left: str, right: str, win_length: int) -> int:
    """Under 16: how many marks the fullest lines of a pattern lack, and how many such lines there are."""
    line = left[::-1] + EMPTY + right
    gaps = [line.count(EMPTY, start, start + win_length) for start in range(len(line) - win_length + 1)]
    fewest = min(gaps, default=win_length)
    return 3 * (min(fewest, 5) - 1) + min(gaps.count(fewest), 3) if fewest < win_length else 0


@lru_cache(maxsize=8)
def lines_through(shape: Shape) -> list[list[tuple[slice, int, int]]]:
    """For each square, its row, column and diagonals: a slice of the marks, its index there, and the step."""
    found: list[list[tuple[slice, int, int]]] = [[] for _ in range(shape.size + 1)]
    rows, columns = range(shape.rows), range(shape.columns)
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        step = down * shape.columns + across
        for first in shape.squares:
            row, column = shape.row_and_column(first)
            if row - down not in rows or column - across not in columns:
                length = 1
                while row + down * length in rows and column + across * length in columns:
                    length += 1
                line = slice(first - 1, first + step * (length - 1), step)
                for index in range(length):
                    found[first + step * index].append((line, index, step))
    return found
