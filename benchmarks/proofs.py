"""The time to a proven best move on 3x3: `mcts` beside OpenSpiel's C++ MCTS with its solver on."""

from itertools import count

from benchmarks import peers
from benchmarks.timing import median_ratio, print_table, take_turns
from tests.minimax import unfinished_positions
from xl_ttt.rules import TIC_TAC_TOE, Position
from xl_ttt.search import search

PEER_LIMIT = 10_000
ROUNDS = 11


def peer_proof(position: Position, seed: int) -> int | None:
    """The simulations that it took, if it found a proof. It stops by itself when it has one."""
    root = peers.openspiel_bot(peers.GAME, PEER_LIMIT, seed).mcts_search(peers.openspiel_state(position))
    return root.explore_count if root.outcome else None


def our_proof(position: Position, seed: int) -> int:
    """The fewest simulations that prove a win, or else every move, which is the peer's own test."""
    for simulations in count(1):
        verdicts = {move.verdict for move in search(position, simulations, seed=seed).moves}
        if "win" in verdicts or None not in verdicts:
            break
    return simulations


def run() -> None:
    cases = [(Position(TIC_TAC_TOE, *each), seed) for seed, each in enumerate(unfinished_positions())]
    cases = [case for case in cases if len(case[0].legal_squares) > 1]  # the peer does not prove an only move
    ours, theirs = ({case: proof(*case) for case in cases} for proof in (our_proof, peer_proof))
    shared = [case for case in cases if theirs[case]]
    jobs = {
        "`mcts`": lambda: [search(position, ours[position, seed], seed=seed) for position, seed in shared],
        "OpenSpiel C++ MCTS": lambda: [peer_proof(*case) for case in shared],
    }
    times = take_turns(jobs, ROUNDS)
    print_table(
        ["Engine", f"Proven, of {len(cases):,}", "Mean simulations", "Time against the peer's"],
        (
            [
                name,
                f"{sum(map(bool, needed.values())):,}",
                f"{sum(needed[case] for case in shared) / len(shared):.1f}",
                f"{median_ratio(times[name], times['OpenSpiel C++ MCTS']):.2f}",
            ]
            for name, needed in zip(jobs, (ours, theirs), strict=True)
        ),
    )
