"""The engines, and the one door through which they are called."""

import gc
from collections.abc import Callable
from random import Random
from time import perf_counter

from xl_ttt.rules import Position
from xl_ttt.search.analysis import Analysis
from xl_ttt.search.arguments import (
    DEFAULT_EXPLORATION,
    DEFAULT_SIMULATIONS,
    MAX_EXPLORATION,
    MAX_SIMULATIONS,
    checked_count,
    checked_exploration,
    checked_seconds,
    checked_seed,
)
from xl_ttt.search.budget import TREE_BYTES, Budget, Progress
from xl_ttt.search.engines import ENGINES, find_engine
from xl_ttt.search.signatures import OwnEngine, Playout

__all__ = [
    "DEFAULT_ENGINE", "DEFAULT_EXPLORATION", "DEFAULT_SIMULATIONS", "ENGINES", "MAX_EXPLORATION",
    "MAX_SIMULATIONS", "Progress", "search",
]  # fmt: skip

DEFAULT_ENGINE = "mcts"


def search(
    position: Position,
    simulations: int = DEFAULT_SIMULATIONS,
    *,
    engine: str | OwnEngine = DEFAULT_ENGINE,
    seed: int | None = 0,
    seconds: float | None = None,
    exploration: float | None = None,
    playout: Playout | None = None,
    progress: Progress | None = None,
    move_only: bool = False,
    clock: Callable[[], float] = perf_counter,
    memory: int = TREE_BYTES,
) -> Analysis:
    """Analyse a position. The same arguments give the same result, unless `seconds` cuts it short.

    With `move_only`, an engine may stop as soon as its move is settled. `memory` is the bytes that its
    tree may take.
    """
    run = find_engine(engine, playout)
    simulations, seconds = checked_count(simulations, "simulations"), checked_seconds(seconds)
    rng, exploration = Random(checked_seed(seed)), checked_exploration(exploration)
    if position.finished:
        return Analysis(position.player, position=position)
    budget = Budget(simulations, seconds, progress, clock, move_only, memory)
    # Our trees have no cycles to collect, and looking for them would only slow the search. A user's code may.
    pauses_collector = engine in ("mcts", "uct") and playout is None and gc.isenabled()
    try:
        if pauses_collector:
            gc.disable()
        analysis = run(position, budget, rng, exploration)
    finally:
        if pauses_collector:
            gc.enable()
    if progress:
        progress(budget.spent)
    return analysis._replace(position=position)
