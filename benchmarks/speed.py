"""Each engine's time on the empty 3x3 board, beside its peers."""

from functools import partial
from statistics import median

from benchmarks import peers
from benchmarks.timing import median_ratio, milliseconds, print_table, take_turns
from xl_ttt.rules import Position
from xl_ttt.search import search

SIMULATIONS = 10_000
ROUNDS = 41
EMPTY = Position.empty()


def proven_mcts() -> None:
    if not all(move.verdict for move in search(EMPTY, SIMULATIONS).moves):
        raise AssertionError("mcts left a move unproven")


ENGINES = {
    "mcts": proven_mcts,
    **{name: partial(search, EMPTY, SIMULATIONS, engine=name) for name in ("flat", "uct", "alphabeta")},
}
# A peer's solver is on only where our engine has one too.
PEERS = {
    "OpenSpiel C++ MCTS, solver on": partial(peers.openspiel_cpp, EMPTY, SIMULATIONS, 0),
    "OpenSpiel C++ MCTS": partial(peers.openspiel_cpp, EMPTY, SIMULATIONS, 0, solve=False),
    "OpenSpiel Python MCTS": partial(peers.openspiel_python, EMPTY, SIMULATIONS, 0, solve=False),
    "multimcts": partial(peers.multimcts_move, EMPTY, SIMULATIONS, 0),
    "OpenSpiel Python alpha-beta": peers.openspiel_alphabeta,
}
PAIRS = [
    ("mcts", "OpenSpiel C++ MCTS, solver on"),
    ("flat", "OpenSpiel C++ MCTS"),
    ("uct", "OpenSpiel Python MCTS"),
    ("uct", "multimcts"),
    ("alphabeta", "OpenSpiel Python alpha-beta"),
]


def compare(engine: str, peer: str) -> list[str]:
    ours, theirs = take_turns({engine: ENGINES[engine], peer: PEERS[peer]}, ROUNDS).values()
    ratio = f"{median_ratio(theirs, ours):.2f}"
    return [f"`{engine}`", milliseconds(median(ours)), peer, milliseconds(median(theirs)), ratio]


def run() -> None:
    print_table(
        ["Engine", "Time", "Peer", "Peer's time", "Times as fast"], (compare(*pair) for pair in PAIRS)
    )
