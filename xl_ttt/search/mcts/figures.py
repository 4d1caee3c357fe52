"""Each first move's wins, draws and losses, as the search estimates them."""

from random import Random

from xl_ttt.rules import Position
from xl_ttt.search.analysis import MoveAnalysis
from xl_ttt.search.bits.playouts import WIN
from xl_ttt.search.budget import Budget
from xl_ttt.search.mcts.choice import is_settled
from xl_ttt.search.mcts.phases import Path
from xl_ttt.search.mcts.tree import Tree

PARTS = 2**16
"""A simulation is shared out in so many parts: a power of two, so that the shares add up exactly."""


def dealt(simulations: int, squares: list[int]) -> dict[int, int]:
    """Equal shares, with any odd ones going to the first squares."""
    return {square: len(range(index, simulations, len(squares))) for index, square in enumerate(squares)}


def shared_out(square: int, simulations: int, rate: float, draw_rate: float) -> MoveAnalysis:
    """Figures that give this win rate, whatever the number of simulations."""
    draws = 2 * round(draw_rate / 2 * PARTS)
    wins, part = max(round(rate * PARTS) - draws // 2, 0), simulations / PARTS
    return MoveAnalysis(square, wins * part, draws * part, (PARTS - wins - draws) * part)


class Estimates:
    """Once every move is proven, each further simulation would end at a proof, so it is simply counted."""

    def __init__(self, tree: Tree, position: Position, rng: Random) -> None:
        self._tree, self._rng = tree, rng

    def count(self, path: Path, result: float) -> None:
        """The tree holds all that is needed."""

    def are_enough(self, budget: Budget) -> bool:
        """Whether to stop when only the move is wanted."""
        return is_settled(self._tree, budget)

    def finish(self, budget: Budget, exploration: float) -> list[MoveAnalysis]:
        """The figures of each square, in the order that settles a tie."""
        tree, moves = self._tree, {}
        spare = 0 if budget.move_only or budget.timed_out else sum(budget.batches(budget.simulations))
        extra = dealt(spare, [*tree.first_moves])
        for edge, twins in tree.twins.items():
            child = edge.child
            rate = edge.value if child.proven is None else WIN - child.value
            is_estimate = child.proven is None and edge.visits
            drawishness = child.evaluator.drawishness(child.board, self._rng) if is_estimate else 1.0
            draw_rate = 2 * min(rate, WIN - rate) * drawishness
            for square, visits in dealt(edge.visits, twins).items():
                moves[square] = shared_out(square, visits + extra[square], rate, draw_rate)
        return [moves[square] for square in tree.first_moves]
