"""Five in a row on judged positions, and against an earlier release. Takes an hour and a half.

EARLIER_RELEASE is a folder that holds an earlier xl_ttt. judging.py made five_in_a_row.json from the seed
"unwatched". To tune the engine, make other positions from another seed.
"""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import correlation, mean
from time import process_time

import xl_ttt
from benchmarks.timing import RESULTS, print_table, results
from xl_ttt.game.entrants import Mover, Searcher
from xl_ttt.game.match import Match
from xl_ttt.rules import Position, Shape
from xl_ttt.search import DEFAULT_SIMULATIONS, MAX_SIMULATIONS, search
from xl_ttt.search.analysis import MoveAnalysis

POSITIONS = json.loads(Path(__file__).with_suffix(".json").read_text(encoding="utf-8"))
START = Position.empty(Shape.of(15, 15))
EQUAL_SECONDS = 0.05
OTHER_BOARDS = [(19, 5), (12, 5), (9, 5), (7, 4), (5, 4), (10, 6)]
"""The board's side, and the win length."""

# Run in the earlier release's folder, where `xl_ttt` is that release.
_EARLIER = """
import json, sys
from random import Random
from time import process_time
from xl_ttt.rules import Position, Shape
from xl_ttt.search import DEFAULT_EXPLORATION, mcts
from xl_ttt.search.budget import Budget

for line in sys.stdin:
    (shape, marks, player), simulations, seconds, seed = json.loads(line)
    started, budget = process_time(), Budget(simulations, seconds, clock=process_time, move_only=True)
    analysis = mcts.search(Position(Shape(*shape), marks, player), budget, Random(seed), DEFAULT_EXPLORATION)
    print(json.dumps([analysis.move, process_time() - started]), flush=True)
"""


class EarlierRelease:
    name = "the earlier release"

    def __init__(self, process: subprocess.Popen) -> None:
        self.process = process
        self.times: list[float] = []

    @contextmanager
    def seated(self, shape: Shape, seconds: float | None) -> Iterator[Mover]:
        def mover(position: Position, rng: Random) -> int:
            asked = [
                position,
                MAX_SIMULATIONS if seconds else DEFAULT_SIMULATIONS,
                seconds,
                rng.getrandbits(32),
            ]
            print(json.dumps(asked), file=self.process.stdin, flush=True)
            move, taken = json.loads(self.process.stdout.readline())
            self.times.append(taken)
            return move

        yield mover


@contextmanager
def earlier_release(folder: str) -> Iterator[EarlierRelease]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-B", "-c", _EARLIER], cwd=folder, **pipes) as process:
        yield EarlierRelease(process)


class Watched:
    """The engine at its default, with the CPU time of each move and what it said of that move."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.said: dict[Position, MoveAnalysis] = {}

    def move(self, position: Position, simulations: int, rng: Random) -> int:
        started = process_time()
        analysis = search(position, simulations, seed=rng.getrandbits(32), move_only=True)
        self.times.append(process_time() - started)
        self.said[position] = analysis.of(analysis.move)
        return analysis.move

    def play(self, rival: object, rule: str = "freestyle") -> Match:
        return xl_ttt.match(
            self.move, rival, 2 * len(POSITIONS[rule]), 15, rule=rule, openings=POSITIONS[rule]
        )

    def outcomes(self, match: Match) -> Iterator[tuple[MoveAnalysis, float]]:
        """What it said of each of its moves, and its score in that game."""
        for game in match.games:
            start = Position.empty(game.position.shape)
            for length in range(1 - game.number % 2, len(game.moves), 2):
                if move := self.said.get(start.play_all(game.moves[:length])):
                    yield move, game.score

    def broken_promises(self, match: Match) -> str:
        scores = [score for move, score in self.outcomes(match) if move.verdict == "win"]
        return f"{len(scores) - scores.count(1)} of {len(scores)}"


def judge_positions() -> None:
    wins = [search(START.play_all(won["moves"])) for won in POSITIONS["wins"]]
    verdicts = [analysis.of(analysis.move).verdict for analysis in wins]
    quiet = (search(START.play_all(scored["moves"])) for scored in POSITIONS["quiet"])
    rates = [analysis.of(analysis.move).win_rate for analysis in quiet]
    agreement = correlation(rates, [scored["score"] for scored in POSITIONS["quiet"]])
    wrong = verdicts.count("loss") + verdicts.count("draw")
    print_table(
        ["Forced wins proven", "Denied", "Correlation of the move's win rate with Rapfi's score"],
        [[f"{verdicts.count('win')} of {len(wins)}", wrong, f"{agreement:.3f} over {len(rates)} positions"]],
    )


def play_at_the_default(folder: str) -> None:
    with earlier_release(folder) as earlier:
        match = (ours := Watched()).play(earlier)
    taken = f"{mean(ours.times):.2f} s", f"{mean(ours.times) / mean(earlier.times):.2f}"
    print_table(
        [*RESULTS, "CPU time a move", "Against the earlier release's", "Announced wins not won"],
        [[*results(match), *taken, ours.broken_promises(match)]],
    )


def play_other_board(folder: str, side: int, win_length: int) -> list[object]:
    ours = Searcher("mcts", MAX_SIMULATIONS, clock=process_time)
    with earlier_release(folder) as earlier:
        match = xl_ttt.match(ours, earlier, 40, side, win_length=win_length, seconds=EQUAL_SECONDS)
    return [f"{side}×{side}, {win_length} in a row", *results(match)]


def run() -> None:
    judge_positions()
    if folder := os.environ.get("EARLIER_RELEASE"):
        play_at_the_default(folder)
        rows = (play_other_board(folder, *board) for board in OTHER_BOARDS)
        print_table([f"At {EQUAL_SECONDS} s each", *RESULTS], rows)
    else:
        print("Skipped the matches: set EARLIER_RELEASE to the folder of an earlier release.\n")
