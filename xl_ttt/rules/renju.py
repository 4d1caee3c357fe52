"""The moves that renju forbids to X, as section 9 of the Renju International Federation's rules has them."""

from functools import cache, lru_cache

from xl_ttt.rules.marks import EMPTY

FIVE = 5


def fault(rows: int, columns: int, marks: str, square: int) -> str:
    """Why X may not take an empty square: "an overline", "a double four", "a double three" or nothing."""
    fours, too_long, threes = 0, False, 0
    for line, index, _ in _star(rows, columns, square):
        run, more_fours, ends = _made(marks[line], index)
        if run == FIVE:
            return ""
        fours, too_long, threes = fours + more_fours, too_long or run > FIVE, threes + bool(ends)
    if too_long:
        return "an overline"
    if fours > 1:
        return "a double four"
    if threes < 2:
        return ""
    # A three counts only if the move that makes it a straight four would be legal, and would not be a five.
    after = _with_x(marks, square - 1)
    real = sum(
        any(not (_makes_five(rows, columns, after, end) or fault(rows, columns, after, end)) for end in ends)
        for ends in three_ends(rows, columns, marks, square)
    )
    return "a double three" if real > 1 else ""


def three_ends(rows: int, columns: int, marks: str, square: int) -> list[list[int]]:
    """For each seeming three that an X would make, the squares that would turn it into a straight four."""
    return [
        [square + along * step for along in ends]
        for line, index, step in _star(rows, columns, square)
        if (ends := _made(marks[line], index)[2])
    ]


def _makes_five(rows: int, columns: int, marks: str, square: int) -> bool:
    return any(_made(marks[line], index)[0] == FIVE for line, index, _ in _star(rows, columns, square))


@cache
def _star(rows: int, columns: int, square: int) -> list[tuple[slice, int, int]]:
    """The four lines through a square, to five squares away, as (slice, the square's index in it, step)."""
    row, column = divmod(square - 1, columns)
    found = []
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        reach = [
            along
            for along in range(-FIVE, FIVE + 1)
            if 0 <= row + down * along < rows and 0 <= column + across * along < columns
        ]
        step = down * columns + across
        found.append((slice(square - 1 + reach[0] * step, square + reach[-1] * step, step), -reach[0], step))
    return found


@lru_cache(maxsize=30_000)
def _made(line: str, index: int) -> tuple[int, int, tuple[int, ...]]:
    """What an X at `index` makes in one line: the length of its run, its number of fours, and the offsets
    of the squares that would then give a straight four, which is one that wins at either end.
    """
    line = _with_x(line, index)
    fours = _fours(line, index)
    ends = () if fours else [gap for gap in _gaps(line) if 2 in _fours(_with_x(line, gap), index).values()]
    return len(_run(line, index)), len(fours), tuple(gap - index for gap in ends)


def _fours(line: str, index: int) -> dict[frozenset[int], int]:
    """The marks of each four that includes this one, and in how many ways it can become exactly five."""
    ways: dict[frozenset[int], int] = {}
    for gap in _gaps(line):
        run = _run(_with_x(line, gap), index)
        if len(run) == FIVE and gap in run:
            four = frozenset(run) - {gap}
            ways[four] = ways.get(four, 0) + 1
    return ways


def _run(line: str, index: int) -> range:
    return range(len(line[:index].rstrip("X")), len(line) - len(line[index:].lstrip("X")))


def _gaps(line: str) -> list[int]:
    return [index for index, mark in enumerate(line) if mark == EMPTY] if line.count("X") > 2 else []


def _with_x(line: str, index: int) -> str:
    return f"{line[:index]}X{line[index + 1 :]}"
