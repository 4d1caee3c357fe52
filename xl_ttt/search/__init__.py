"""The table of engines, and `search`, which runs any of them."""

import gc
from random import Random

from xl_ttt.rules import Position, Refusal, joined, quoted
from xl_ttt.search.analysis import Analysis
from xl_ttt.search.arguments import (
    DEFAULT_EXPLORATION,
    DEFAULT_SIMULATIONS,
    MAX_EXPLORATION,
    MAX_SIMULATIONS,
    TREE_BYTES,
    Budget,
    Engine,
    OwnEngine,
    Playout,
    Progress,
    checked_count,
    checked_exploration,
    checked_seconds,
    checked_seed,
    name_of,
)

__all__ = [
    "DEFAULT_ENGINE", "DEFAULT_EXPLORATION", "DEFAULT_SIMULATIONS", "ENGINES", "MAX_EXPLORATION",
    "MAX_SIMULATIONS", "Progress", "engine_names", "find_engine", "search",
]  # fmt: skip

# Each is the function `search` in the module of that name.
ENGINES = {
    "mcts": "Monte Carlo Tree Search that also proves wins, draws and losses. The one to play against.",
    "uct": "The textbook Monte Carlo Tree Search. It proves nothing, so it gives no verdicts.",
    "flat": "Random games from each move, and no tree. It can be sure and wrong.",
    "alphabeta": "An exact search for small boards. It simulates nothing, so it gives no win rates.",
}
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
    budget = Budget(simulations, seconds, progress, move_only, memory)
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


def engine_names() -> tuple[str, ...]:
    """The built-in engines, and then those that the user has registered on this computer."""
    from xl_ttt.search.own.registry import registered

    return tuple(ENGINES | registered())


def find_engine(engine: str | OwnEngine, playout: Playout | None = None) -> Engine:
    """The engine that a name or a function stands for. Only that one is imported, to keep a click quick."""
    name = engine.strip().lower() if isinstance(engine, str) else ""
    if name in ENGINES and playout is None:
        built_in: Engine = __import__(f"xl_ttt.search.{name}", fromlist=["search"]).search
        return built_in

    from xl_ttt.search.own import registry, running

    if playout is not None:
        if name != "uct":
            raise Refusal('Only uct takes a playout: add engine="uct".')
        return running.from_playout(playout, name_of(playout))
    if callable(engine):
        return running.from_function(engine, name_of(engine))
    if path := registry.registered().get(name):
        return running.EngineFile(path, name)
    raise Refusal(f"The engine must be {joined(engine_names(), 'or')}, not {quoted(engine)}.")
