"""Whether the figures of `mcts` agree with its move, over every unfinished 3x3 position."""

from benchmarks.timing import print_table
from tests.minimax import unfinished_positions
from xl_ttt.rules import TIC_TAC_TOE, Position
from xl_ttt.search import search
from xl_ttt.search.analysis import by_win_rate

BUDGETS = (10, 100, 1000, 10_000)
SEEDS = range(5)
FAULTS = "Is unproven", "Shows a higher win rate than the one chosen", "Shows more simulations than it"


def faults(position: Position, simulations: int, seed: int) -> tuple[bool, bool, bool]:
    analysis = search(position, simulations, seed=seed)
    chosen = analysis.of(analysis.move)
    return (
        any(move.verdict is None for move in analysis.moves),
        any(by_win_rate(move) > by_win_rate(chosen) for move in analysis.moves),
        any(move.simulations > chosen.simulations for move in analysis.moves),
    )


def mean_counts(simulations: int) -> list[str]:
    found = [
        faults(Position(TIC_TAC_TOE, marks, player), simulations, index * len(SEEDS) + seed)
        for index, (marks, player) in enumerate(unfinished_positions())
        for seed in SEEDS
    ]
    return [f"{sum(column) / len(SEEDS):,.1f}" for column in zip(*found, strict=True)]


def run() -> None:
    print_table(
        ["Positions in which some move", *(f"{budget:,}" for budget in BUDGETS)],
        zip(FAULTS, *map(mean_counts, BUDGETS), strict=True),
    )
