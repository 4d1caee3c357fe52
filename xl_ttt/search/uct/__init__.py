"""Textbook Monte Carlo Tree Search, which is in textbook.py, and a trace of it for a student to follow."""

from random import Random
from typing import TYPE_CHECKING

from xl_ttt.rules import Board, Position
from xl_ttt.search.analysis import Analysis
from xl_ttt.search.arguments import (
    DEFAULT_EXPLORATION,
    Budget,
    Playout,
    checked_count,
    checked_exploration,
    checked_seed,
    name_of,
)
from xl_ttt.search.uct.tally import Iteration
from xl_ttt.search.uct.textbook import search

if TYPE_CHECKING:
    from xl_ttt.pictures.tree import TreePicture

__all__ = ["Iteration", "Trace", "search", "trace"]


class Trace(tuple[list[Iteration], Analysis]):
    """A pair: every iteration, and the analysis. A notebook displays it as the tree."""

    exploration: float

    @property
    def steps(self) -> int:
        """One for each phase of each iteration."""
        return 4 * len(self[0])

    def picture(self, step: int | None = None) -> "TreePicture":
        """The tree at a step from 0 to `steps`, or else at the last."""
        from xl_ttt.pictures.tree import tree_picture

        return tree_picture(self, step)

    def _repr_svg_(self) -> str:
        return self.picture().svg


def trace(
    position: Position | Board,
    iterations: int,
    seed: int | None = 0,
    exploration: float = DEFAULT_EXPLORATION,
    playout: Playout | None = None,
) -> Trace:
    """Search with `uct`, and keep every iteration."""
    position, budget = Position.read(position), Budget(checked_count(iterations, "iterations", fewest=0))
    rng, exploration = Random(checked_seed(seed)), checked_exploration(exploration)
    if playout is not None:
        from xl_ttt.search.answers import checked_playout  # slow to import

        playout = checked_playout(playout, name_of(playout))
    kept: list[Iteration] = []
    analysis = Analysis(position.player, position=position)
    if not position.finished:
        analysis = search(position, budget, rng, exploration, playout, kept)
    traced = Trace((kept, analysis))
    traced.exploration = exploration
    return traced
