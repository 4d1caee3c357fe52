"""Flat Monte Carlo, the VBA original's method: random games from each move, and the best mean wins.

It assumes that the opponent plays at random too, so no number of playouts saves it from a trap such
as `O../.X./..O`.
"""

from random import Random

from xl_ttt.rules import Position
from xl_ttt.search.analysis import Analysis, MoveAnalysis, by_win_rate
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits.playouts import share_evenly


def search(position: Position, budget: Budget, rng: Random, exploration: float) -> Analysis:
    untried = [MoveAnalysis(square) for square in position.legal_squares]
    rng.shuffle(untried)  # so that a budget too small for every move favours no part of the board
    moves = sorted(share_evenly(position, untried, budget, rng))
    ranking = tuple(move.square for move in sorted(moves, key=by_win_rate, reverse=True))
    return Analysis(position.player, tuple(moves), ranking, timed_out=budget.timed_out)
