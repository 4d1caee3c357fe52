"""The random moves from which the games of a match start, so that they differ."""

from functools import lru_cache
from random import Random

from xl_ttt.rules import Position, Shape

REACH = 2
"""How far from the centre the marks may be."""
MARKS = 3


def random_opening(shape: Shape, seed: int, number: int) -> tuple[int, ...]:
    """One of a seed's openings, which are numbered from 0."""
    if shape.is_tiny:
        return ()
    if shape.rule == "freestyle":
        # These may repeat, and stay so in order that a seed replays the games of earlier releases.
        # Where a short line wins, a second mark for X would often decide the game.
        count = MARKS if shape.win_length >= 5 else MARKS - 1
        return tuple(Random(f"{seed} {number}").sample(_central(shape), count))
    openings = _distinct(shape, seed)
    return openings[number % len(openings)]


@lru_cache(1)
def _distinct(shape: Shape, seed: int) -> list[tuple[int, ...]]:
    """Every opening that is not another turned, mirrored or played in a different order, shuffled."""
    start, symmetries = Position.empty(shape), shape.symmetries
    aims = min(start.legal_squares, _central(shape), key=len)

    def identity(moves: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
        marks = list(enumerate(moves))
        return min(tuple(sorted((turn % 2, image[at - 1]) for turn, at in marks)) for image in symmetries)

    openings: list[tuple[int, ...]] = [()]
    for _ in range(MARKS):  # too few for any rule to forbid a square
        longer = []
        for moves in openings:
            marks = start.play_all(moves).marks
            longer += [(*moves, at) for aim in aims if (at := shape.landing(marks, aim)) not in moves]
        openings = list({identity(moves): moves for moves in longer}.values())
    Random(seed).shuffle(openings)
    return openings


def _central(shape: Shape) -> list[int]:
    return [shape.square_at(row, column) for row in _middle(shape.rows) for column in _middle(shape.columns)]


def _middle(length: int) -> range:
    return range(max(0, length // 2 - REACH), min(length, length // 2 + REACH + 1))
