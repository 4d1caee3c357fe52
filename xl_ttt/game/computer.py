"""The computer's side of a game."""

from math import inf
from random import Random
from typing import Literal, NamedTuple

from xl_ttt.game.levels import DEFAULT_LEVEL, level_for
from xl_ttt.rules import Player, Position, opponent
from xl_ttt.search import DEFAULT_ENGINE, DEFAULT_SIMULATIONS, Progress, search
from xl_ttt.search.analysis import Analysis

Side = Literal["X", "O", "Both"]
SIDES: tuple[Side, ...] = ("X", "O", "Both")
DEFAULT_SECONDS = 10


class Computer(NamedTuple):
    """The opponent, as the settings describe it."""

    side: Side = "X"
    simulations: int = DEFAULT_SIMULATIONS
    engine: str = DEFAULT_ENGINE
    level: str = DEFAULT_LEVEL
    seed: int | None = None
    seconds: float = DEFAULT_SECONDS

    @property
    def own_mark(self) -> Player:
        """The mark with which it would open."""
        return "X" if self.side == "Both" else self.side

    @property
    def human_mark(self) -> Player:
        """The mark with which the human would open."""
        return "X" if self.side == "Both" else opponent(self.side)

    def plays(self, player: Player) -> bool:
        return self.side in (player, "Both")

    def analyse(
        self, position: Position, progress: Progress | None = None, *, to_move: bool = False
    ) -> Analysis:
        """A search `to_move` is only as long as the level allows, and ends once the move is settled."""
        most = level_for(self.level, position).simulations if to_move else self.simulations
        return search(
            position,
            min(self.simulations, most),
            engine=self.engine,
            seed=self.seed,
            seconds=self.seconds,
            progress=progress,
            move_only=to_move,
        )

    def choose(self, position: Position, analysis: Analysis) -> int:
        """The square that it takes at its level."""
        # The board joins the seed, or a seeded game would be careless on every move or on none.
        rng = Random(None if self.seed is None else f"{self.seed} {position.marks}")
        return level_for(self.level, position).choose(position, analysis, rng)

    def move(self, position: Position) -> tuple[int, Analysis]:
        analysis = self.analyse(position, to_move=True)
        return self.choose(position, analysis), analysis


def move_at_level(level: str, position: Position, rng: Random, seconds: float | None = None) -> int:
    """The square that the computer takes at one of `LEVELS`, with its other settings as usual."""
    return Computer(level=level, seed=rng.getrandbits(32), seconds=seconds or inf).move(position)[0]
