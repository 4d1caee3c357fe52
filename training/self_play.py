"""Seeded games of the engine against itself: those that it learns from, and those that judge a generation."""

from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial
from random import Random

import numpy as np

from training.compiled import SQUARES, VACANT, CompiledEngine, Examples, joined
from xl_ttt.rules import Shape
from xl_ttt.rules.variants import Renju, Standard

SHAPES = {
    Shape(15, 15, 5): 48,
    Standard(15, 15, 5): 13,
    Renju(15, 15, 5): 22,
    Shape(12, 12, 5): 3,
    Shape(9, 9, 5): 4,
    Shape(7, 7, 5): 1,
    Shape(7, 7, 4): 3,
    Shape(5, 6, 4): 2,
    Shape(5, 5, 4): 1,
    Shape(4, 12, 4): 1,
    Shape(13, 13, 6): 2,
}
"""The games played, and how often."""
SHORT_GAME, LONG_GAME = 36, 110
"""Most games are cut short, since the late moves of a draw teach little."""
OPENINGS_TRIED = 6
RANDOM_MOVE_RATE = 0.15
"""How often a move is drawn by its share of the search, rather than being the best."""
TD_LAMBDA = 0.8
"""The λ of TD(λ): how much of a value's target comes from later searches, rather than from its own."""
SIDE_LINES = 2
"""So many other nodes of each tree are examples too, since the network must judge what good play avoids."""


def opening(player: CompiledEngine, tries: int, rng: Random) -> tuple[Shape, np.ndarray, int]:
    """A few marks near each other, and the side to move: the most level of several such starts."""
    shape = rng.choices(list(SHAPES), list(SHAPES.values()))[0]
    starts, count = [], rng.randint(1, 6 if shape.win_length > 4 else 3)
    for _ in range(tries):
        row, column = (round(rng.triangular(0, length - 1)) for length in (shape.rows, shape.columns))
        reach, marks = rng.randint(2, 5), np.full(SQUARES, VACANT, "u1")
        near = [
            shape.square_at(down, across)
            for down in range(max(row - reach, 0), min(row + reach + 1, shape.rows))
            for across in range(max(column - reach, 0), min(column + reach + 1, shape.columns))
        ]
        marks[rng.sample(near, count)] = np.arange(count) % 2
        starts.append((shape, marks, count % 2))
    quick = player._replace(simulations=12)
    return min(starts, key=lambda start: abs(quick.search_position(*start)[0]["value"] - 0.5))


def play_game(player: CompiledEngine, seed: str) -> Examples:
    """It ends at the first proof. The nodes of that proof are among its examples."""
    rng = Random(seed)
    shape, marks, side = opening(player, rng.randint(1, OPENINGS_TRIED), rng)
    played_out = rng.random() < 0.08 or shape.size <= 81
    moves, side_lines, were_best = [], [], []
    for _ in range(LONG_GAME if played_out else SHORT_GAME):
        found = player.search_position(shape, marks, side, noise=rng.randbytes(SQUARES))
        moves.append(found[:1])
        side_lines.append(found.take(rng.sample(range(1, len(found)), min(SIDE_LINES, len(found) - 1))))
        if found[0]["proven"]:
            break
        square = best = found[0]["move"]
        if rng.random() < RANDOM_MOVE_RATE and (shares := np.maximum(found[0]["shares"], 1) - 1).any():
            square = rng.choices(range(SQUARES), shares.tolist())[0]
        were_best.append(square == best)
        marks[square], side = side, 1 - side
    game, others = joined(moves), joined(side_lines)
    values = game["value"]
    if played_out:
        game["drawn"] = 0 < values[-1] < 1
    for number in reversed(range(len(game) - 1)):
        values[number] += were_best[number] * TD_LAMBDA * (1 - values[number + 1] - values[number])
    others["importance"] = 0.5
    has_choice = np.count_nonzero(game["shares"], 1) > 1  # a forced move teaches nothing
    return joined([game.compress(has_choice), others])


def play_games(pool: Executor, player: CompiledEngine, seeds: list[str]) -> Examples:
    return joined([*pool.map(partial(play_game, player), seeds)])


def match(challenger: CompiledEngine, champion: CompiledEngine, games: int, seed: str) -> float:
    """The challenger's score. Each opening is played from both sides, to a proof or else a draw."""

    def score(game: int) -> float:
        shape, marks, side = opening(champion, OPENINGS_TRIED, Random(f"match {seed} {game // 2}"))
        for _ in range(2 * SHORT_GAME):
            found = (challenger if side == game % 2 else champion).search_position(shape, marks, side)[0]
            if found["proven"]:
                return float(found["value"] if side == game % 2 else 1 - found["value"])
            marks[found["move"]], side = side, 1 - side
        return 0.5

    with ThreadPoolExecutor(2) as pool:
        return sum(pool.map(score, range(games))) / games
