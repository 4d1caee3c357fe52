"""How well the computer plays.

3x3 is too small to get lost on, so there a lower level now and then picks a square at random. On any
other board it plays as a weaker person does: it searches less, sees less far, and goes by the look of things.
"""

from math import inf
from random import Random
from typing import NamedTuple

from xl_ttt.rules import Position
from xl_ttt.search import MAX_SIMULATIONS
from xl_ttt.search.analysis import Analysis, MoveAnalysis


class Careless(NamedTuple):
    """A level on 3x3. With no whims, it is Perfect on any board."""

    whims: float = 0
    """How often it picks a move at random instead of the engine's first choice."""
    sees_wins: bool = True
    """Whether it always takes a win in one."""
    sees_threats: bool = True
    """Whether a whim avoids the moves that lose at once."""
    simulations: int = MAX_SIMULATIONS

    def choose(self, position: Position, analysis: Analysis, rng: Random) -> int:
        best = analysis.of(analysis.ranking[0])
        if rng.random() >= self.whims or (self.sees_wins and _is_within(best, "win", 1)):
            return best.square
        moves = [analysis.of(square) for square in analysis.ranking]
        if self.sees_threats:
            moves = [move for move in moves if not _is_within(move, "loss", 1)] or [best]
        return rng.choice(moves).square


class ShortSighted(NamedTuple):
    """A level below Perfect on any other board. It always takes a win in one, and blocks one."""

    sight: float
    """The longest forced win or loss that it notices, in the winner's moves."""
    judgement: float
    """How often it plays the search's first choice, rather than the square that looks best."""
    care: float
    """How often it looks for open threes, its own and the other side's."""
    simulations: int = 100
    """The most that it searches."""

    def choose(self, position: Position, analysis: Analysis, rng: Random) -> int:
        from xl_ttt.game import glance  # only here, since most clicks are at Perfect or on 3x3

        if urgent := glance.wins(position) or glance.blocks(position):
            return rng.choice(urgent)
        best = analysis.of(analysis.ranking[0])
        if _is_within(best, "win", self.sight) or rng.random() < self.judgement:
            return best.square
        promise = glance.promise(position)
        squares = [move.square for move in analysis.moves if not _is_within(move, "loss", self.sight)]
        squares.sort(key=lambda square: promise[square] * rng.uniform(1, _MISJUDGING), reverse=True)
        squares = squares[:_SQUARES_CONSIDERED] or [best.square]
        if rng.random() >= self.care:
            return squares[0]
        safe = (square for square in squares if glance.is_safe(position, square))
        # Under gravity, the square that makes two threats may also open the other side's winning one.
        fours = [square for square in glance.open_fours(position) if not glance.wins(position.after(square))]
        return next(iter(fours or safe), squares[0])


_MISJUDGING = 8
"""A square may look up to so many times as promising as it is."""
_SQUARES_CONSIDERED = 8

Level = Careless | ShortSighted

LEVELS: dict[str, tuple[Level, Level]] = {
    "Easy": (Careless(0.8, sees_wins=False, sees_threats=False), ShortSighted(1, judgement=0, care=0.7)),
    "Medium": (Careless(0.45, sees_threats=False), ShortSighted(3, judgement=0.3, care=1)),
    "Hard": (Careless(0.25), ShortSighted(inf, judgement=0.8, care=1)),
    "Perfect": (Careless(0), Careless(0)),
}
"""Each level on 3x3, and on any other board."""
DEFAULT_LEVEL = "Perfect"


def level_for(name: str, position: Position) -> Level:
    small, other = LEVELS[name]
    return small if position.shape.is_tiny else other


def _is_within(move: MoveAnalysis, verdict: str, moves: float) -> bool:
    return move.verdict == verdict and move.distance is not None and move.distance <= moves
