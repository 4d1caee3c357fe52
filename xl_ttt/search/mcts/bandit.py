"""The figures on 3x3. The tree soon proves every move, and random games then tell the draws apart."""

from math import inf, log, sqrt
from random import Random

from xl_ttt.rules import Position
from xl_ttt.search.analysis import MoveAnalysis
from xl_ttt.search.bits.playouts import DRAW, GAMES_IN_LOCKSTEP, LOSS, WIN, counted, play_in_lockstep
from xl_ttt.search.bits.scores import DRAWN
from xl_ttt.search.budget import Budget
from xl_ttt.search.mcts.choice import ranking
from xl_ttt.search.mcts.figures import dealt, shared_out
from xl_ttt.search.mcts.phases import Path
from xl_ttt.search.mcts.tree import Edge, Tree

BATCHES, SMALLEST_BATCH = 32, 8


class Bandit:
    """Its arms are the root's edges, so squares that mirror each other share their games and their rate."""

    def __init__(self, tree: Tree, position: Position, rng: Random) -> None:
        self._tree, self._position, self._rng = tree, position, rng
        self._totals = {edge: [MoveAnalysis(edge.square)] for edge in tree.twins}
        """Each arm's games in the tree, and then its running total after each batch."""

    def count(self, path: Path, result: float) -> None:
        _, first = path[0]
        totals, mine = self._totals[first], WIN - result if len(path) % 2 else result
        totals[0] = counted(totals[0], mine == WIN, mine == DRAW, mine == LOSS)

    def are_enough(self, budget: Budget) -> bool:
        """The sheet shows these figures beside every move, so none is ever left out."""
        return False

    def finish(self, budget: Budget, exploration: float) -> list[MoveAnalysis]:
        tree, moves = self._tree, []
        for edge, twins in tree.twins.items():
            self._rng.shuffle(twins)  # or every game would be the same
            if edge.score and edge.visits < len(twins):  # with no simulation, a square shows no rate
                self._play(edge, next(budget.batches(len(twins) - edge.visits), 0))
        order = ranking(tree, [MoveAnalysis(square) for twins in tree.twins.values() for square in twins])
        arms = [edge for edge in tree.twins if edge.score == DRAWN or edge is tree.first_moves[order[0]]]
        self._spend(arms, budget, exploration)
        for edge, twins in tree.twins.items():
            games = self._totals[edge][-1]
            draw_rate = 0 if edge.score else games.draws / (games.simulations or 1)
            for square, visits in dealt(games.simulations, sorted(twins, key=order.index)).items():
                moves.append(shared_out(square, visits, self._rate(edge), draw_rate))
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
        self._totals[arm].append(counted(self._totals[arm][-1], wins, games - wins - losses, losses))

    def _rate(self, arm: Edge) -> float:
        return WIN - arm.child.value if arm.score else self._totals[arm][-1].win_rate or 0

    def _visits(self, arm: Edge) -> float:
        """For each of its squares, as they are shown."""
        return self._totals[arm][-1].simulations / len(self._tree.twins[arm])
