from collections import Counter
from math import sqrt
from random import Random

import pytest

from tests import minimax
from tests.search.positions import random_position
from xl_ttt.rules import Position, Shape
from xl_ttt.search.analysis import MoveAnalysis
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits.board import PackedBoard
from xl_ttt.search.bits.playouts import DRAW, LOSS, WIN, random_playout, share_evenly


def tally(position, square, count, rng):
    return share_evenly(position, [MoveAnalysis(square)], Budget(count), rng)[0]


@pytest.mark.parametrize(
    ("shape", "count"),
    [(Shape(3, 3, 3), 50_000), (Shape(4, 5, 4), 50_000), (Shape(7, 7, 5), 50_000), (Shape(8, 8, 6), 2000)],
    ids=["3x3", "4x5", "7x7", "8x8, one game at a time"],
)
def test_tallies_agree_with_the_exact_values_of_random_play(shape, count):
    rng = Random(0)
    for _ in range(4):
        position = random_position(shape, 7, rng)
        for square, exact in minimax.random_play_rates(position.marks, position.player, shape).items():
            move = tally(position, square, count, rng)
            assert move.simulations == count
            assert move.win_rate == pytest.approx(float(exact), abs=2 / sqrt(count))


def test_games_played_in_lockstep_vary_as_independent_games_do():
    rng, games, chance = Random(0), 100, 97 / 140  # X's chance of winning after taking the centre
    wins = [tally(Position.empty(), 5, games, rng).wins for _ in range(1000)]
    variance = sum((count - games * chance) ** 2 for count in wins) / len(wins)
    assert variance == pytest.approx(games * chance * (1 - chance), rel=0.15)


def test_single_playouts_give_the_published_results_of_random_play():
    rng, board, games = Random(0), PackedBoard.of(Position.empty()), 30_000
    results = Counter(random_playout(board, rng) for _ in range(games))
    shares = [results[result] / games for result in (LOSS, WIN, DRAW)]  # as O, who moved last, sees them
    assert shares == pytest.approx([737 / 1260, 121 / 420, 8 / 63], abs=0.01)
