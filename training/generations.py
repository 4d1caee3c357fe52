"""Generation after generation of games. Each is kept only if it wins a match against the last."""

import sys
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from training import saving
from training.compiled import CompiledEngine, Examples, Weights, joined
from training.fitting import Fitter
from training.self_play import match, play_games


class Plan(NamedTuple):
    """One generation. A round is so many games, and a spell of fitting to the latest rounds."""

    rounds: int
    games: int
    simulations: int
    rate: float
    rounds_remembered: int = 10
    match_games: int = 400


PLANS = [
    Plan(30, 200, 100, 0.006),
    Plan(30, 400, 120, 0.003),
    Plan(30, 500, 160, 0.002),
    Plan(60, 500, 130, 0.0006, rounds_remembered=30, match_games=800),
    Plan(60, 500, 130, 0.0003, rounds_remembered=40, match_games=800),
]
"""Generations beyond these follow the last."""
MATCH_SIMULATIONS = 200


def successor(weights: Weights, plan: Plan, seed: str) -> Weights:
    """Games are played while the last are fitted, on a timetable that does not depend on which is quicker."""
    fitter, recent = Fitter(weights, seed), deque[Examples](maxlen=plan.rounds_remembered)
    with ThreadPoolExecutor(2) as pool:
        for number in range(plan.rounds + 1):
            weights = fitter.weights()
            if recent:
                rate = plan.rate * min(1, 2 * (plan.rounds + 0.5 - number) / plan.rounds)
                fitted = pool.submit(fitter.fit, joined(recent), len(recent[-1]), rate)
            if number < plan.rounds:
                seeds = [f"{seed} {number} {game}" for game in range(plan.games)]
                recent.append(play_games(pool, CompiledEngine.of(weights, plan.simulations), seeds))
            if number:
                fitted.result()
    return fitter.weights()


def train(file: Path, last: int, plans: list[Plan] = PLANS) -> None:
    """Go on from the weights in a file, if there is one. It is all that a generation needs of the others."""
    weights, history = saving.read(file)
    for number in range(len(history) + 1, last + 1):
        plan = plans[min(number, len(plans)) - 1]
        challenger = successor(weights, plan, str(number))
        players = (CompiledEngine.of(each, MATCH_SIMULATIONS) for each in (challenger, weights))
        score = match(*players, plan.match_games, str(number))
        if kept := score > 0.5:
            weights = challenger
        history.append(
            f"Generation {number} played {plan.rounds * plan.games:,} games, scored {score:.1%} in "
            f"{plan.match_games} against the last, and was {'kept' if kept else 'dropped'}."
        )
        saving.write(file, weights, history)
        print(history[-1], file=sys.stderr)
