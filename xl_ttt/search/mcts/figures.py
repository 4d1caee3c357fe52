"""The wins, draws and losses that `mcts` reports for each first move."""

from math import inf, log, sqrt
from random import Random

from xl_ttt.rules import Position
from xl_ttt.search.analysis import MoveAnalysis
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits.board import DRAWN
from xl_ttt.search.bits.playouts import DRAW, GAMES_IN_LOCKSTEP, LOSS, WIN, play_in_lockstep, with_games
from xl_ttt.search.mcts.choice import is_decided, ranking
from xl_ttt.search.mcts.tree import Edge, Path, Tree

BATCHES, SMALLEST_BATCH = 32, 8
PARTS = 2**16
"""A simulation is shared out in so many parts: a power of two, so that the shares add up exactly."""


def split_evenly(simulations: int, squares: list[int]) -> dict[int, int]:
    """Equal shares, with any odd ones going to the first squares."""
    return {square: len(range(index, simulations, len(squares))) for index, square in enumerate(squares)}


def move_figures(square: int, simulations: int, rate: float, draw_rate: float) -> MoveAnalysis:
    """Split a move's simulations into wins, draws and losses that give these rates."""
    draws = 2 * round(draw_rate / 2 * PARTS)
    wins, part = max(round(rate * PARTS) - draws // 2, 0), simulations / PARTS
    return MoveAnalysis(square, wins * part, draws * part, (PARTS - wins - draws) * part)


class Estimates:
    """Figures from the tree's values. Simulations left over once every move is proven are shared evenly."""

    def __init__(self, tree: Tree, position: Position, rng: Random) -> None:
        self._tree, self._rng = tree, rng

    def count(self, path: Path, result: float) -> None:
        """The tree holds all that is needed."""

    def can_stop(self, budget: Budget) -> bool:
        """Whether to stop when only the move is wanted."""
        return is_decided(self._tree, budget)

    def finish(self, budget: Budget, exploration: float) -> list[MoveAnalysis]:
        """The figures of each square, in the order that settles a tie."""
        tree, moves = self._tree, {}
        spare = 0 if budget.move_only or budget.timed_out else sum(budget.batches(budget.simulations))
        extra = split_evenly(spare, [*tree.first_moves])
        for edge, squares in tree.squares_of.items():
            child = edge.child
            rate = edge.value if child.proven is None else WIN - child.value
            is_estimate = child.proven is None and edge.visits
            draw_share = child.evaluator.draw_share(child.board, self._rng) if is_estimate else 1.0
            draw_rate = 2 * min(rate, WIN - rate) * draw_share
            for square, visits in split_evenly(edge.visits, squares).items():
                moves[square] = move_figures(square, visits + extra[square], rate, draw_rate)
        return [moves[square] for square in tree.first_moves]


class Bandit:
    """Figures for 3x3, where the tree soon proves every move and random games then tell the draws apart.

    The bandit's arms are the root's edges, so squares that mirror each other share their games and rate.
    """

    def __init__(self, tree: Tree, position: Position, rng: Random) -> None:
        self._tree, self._position, self._rng = tree, position, rng
        self._totals = {edge: [MoveAnalysis(edge.square)] for edge in tree.squares_of}
        """Each arm's games in the tree, and then its running total after each batch."""

    def count(self, path: Path, result: float) -> None:
        _, first = path[0]
        totals, mine = self._totals[first], WIN - result if len(path) % 2 else result
        totals[0] = with_games(totals[0], mine == WIN, mine == DRAW, mine == LOSS)

    def can_stop(self, budget: Budget) -> bool:
        """Never: the sheet shows these figures even when only the move is wanted."""
        return False

    def finish(self, budget: Budget, exploration: float) -> list[MoveAnalysis]:
        tree, moves = self._tree, []
        for edge, squares in tree.squares_of.items():
            self._rng.shuffle(squares)  # or every game would be the same
            if edge.score and edge.visits < len(squares):  # with no simulation, a square shows no rate
                self._play(edge, next(budget.batches(len(squares) - edge.visits), 0))
        order = ranking(
            tree, [MoveAnalysis(square) for squares in tree.squares_of.values() for square in squares]
        )
        arms = [edge for edge in tree.squares_of if edge.score == DRAWN or edge is tree.first_moves[order[0]]]
        self._spend(arms, budget, exploration)
        for edge, squares in tree.squares_of.items():
            games = self._totals[edge][-1]
            draw_rate = 0 if edge.score else games.draws / (games.simulations or 1)
            for square, visits in split_evenly(games.simulations, sorted(squares, key=order.index)).items():
                moves.append(move_figures(square, visits, self._rate(edge), draw_rate))
        return sorted(moves, key=lambda move: -move.simulations)

    def _spend(self, arms: list[Edge], budget: Budget, exploration: float) -> None:
        """Give each batch to the arm with the highest UCB1 value, and leave the best arm the most visited."""

        def ucb1(arm: Edge) -> float:
            is_new = len(self._totals[arm]) == 1
            return (
                inf if is_new else self._rate(arm) + exploration * sqrt(log(budget.spent) / self._visits(arm))
            )

        size = min(max((budget.simulations - budget.spent) // BATCHES, SMALLEST_BATCH), GAMES_IN_LOCKSTEP)
        for games in budget.batches(size):
            self._play(max(arms, key=ucb1), games)

        # The last games may leave the highest rate and the most visits on different arms. The usual remedy is
        # to search on until they agree. Our total is fixed, so new games replace the rival's latest.
        while not budget.timed_out:
            best = max(arms, key=lambda arm: (arm.score or DRAWN, self._rate(arm), self._visits(arm)))
            totals = self._totals[rival := max(arms, key=self._visits)]
            if self._visits(best) == self._visits(rival) or len(totals) <= 2:  # an arm keeps its first batch
                return
            self._play(best, totals.pop().simulations - totals[-1].simulations)

    def _play(self, arm: Edge, games: int) -> None:
        """A simulation of a proven win or loss ends at the proof, so only a draw's games are played out."""
        wins = losses = 0
        if arm.score == DRAWN:
            [(wins, losses)] = play_in_lockstep(self._position, {arm.square: games}, self._rng)
        self._totals[arm].append(with_games(self._totals[arm][-1], wins, games - wins - losses, losses))

    def _rate(self, arm: Edge) -> float:
        return WIN - arm.child.value if arm.score else self._totals[arm][-1].win_rate or 0

    def _visits(self, arm: Edge) -> float:
        """The simulations that each of an arm's squares will show."""
        return self._totals[arm][-1].simulations / len(self._tree.squares_of[arm])
