"""The table of engines."""

from xl_ttt.rules import Refusal, joined, quoted
from xl_ttt.search.signatures import Engine, OwnEngine, Playout, name_of

# Each is the function `search` in the module of that name.
ENGINES = {
    "mcts": "Monte Carlo Tree Search that also proves wins, draws and losses. The one to play against.",
    "uct": "The textbook Monte Carlo Tree Search. It proves nothing, so it gives no verdicts.",
    "flat": "Random games from each move, and no tree. It can be sure and wrong.",
    "alphabeta": "An exact search for small boards. It simulates nothing, so it gives no win rates.",
}


def engine_names() -> tuple[str, ...]:
    """The built-in engines, and then those that the user has registered on this computer."""
    from xl_ttt.search.own.registry import registered

    return tuple(ENGINES | registered())


def find_engine(engine: str | OwnEngine, playout: Playout | None = None) -> Engine:
    """Python starts anew on each click, so only what the chosen engine needs is imported."""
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
