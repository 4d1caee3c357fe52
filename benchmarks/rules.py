"""Five in a row under each rule: the time of a move, and matches. Takes about three hours.

GOMOCUP_PROGRAM is the path of a Gomocup program that obeys `INFO max_node`, such as Rapfi.
"""

import os
from collections.abc import Iterator
from random import Random
from statistics import mean
from time import process_time

import xl_ttt
from benchmarks.five_in_a_row import POSITIONS
from benchmarks.timing import RESULTS, print_table, results
from xl_ttt.game.match import Match
from xl_ttt.rules import Position, Refusal
from xl_ttt.search import search
from xl_ttt.search.analysis import MoveAnalysis

NODES = {"freestyle": (30_000, 300_000), "standard": (10_000, 30_000), "renju": (10_000, 30_000)}
"""How much the program may search for a move, in each match under each rule."""


class RecordedEngine:
    """The engine at its default, with the CPU time of each move and its analysis of that move."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.analyses: dict[Position, MoveAnalysis] = {}

    def move(self, position: Position, simulations: int, rng: Random) -> int:
        started = process_time()
        analysis = search(position, simulations, seed=rng.getrandbits(32), move_only=True)
        self.times.append(process_time() - started)
        self.analyses[position] = analysis.of(analysis.move)
        return analysis.move

    def play(self, rival: object, rule: str) -> Match:
        return xl_ttt.match(
            self.move, rival, 2 * len(POSITIONS[rule]), 15, rule=rule, openings=POSITIONS[rule]
        )

    def outcomes(self, match: Match) -> Iterator[tuple[MoveAnalysis, float]]:
        """The analysis of each of its moves, and its score in that game."""
        for game in match.games:
            start = Position.empty(game.position.shape)
            for length in range(1 - game.number % 2, len(game.moves), 2):
                if move := self.analyses.get(start.play_all(game.moves[:length])):
                    yield move, game.score

    def wins_not_won(self, match: Match) -> str:
        scores = [score for move, score in self.outcomes(match) if move.verdict == "win"]
        return f"{len(scores) - scores.count(1)} of {len(scores)}"


def time_moves() -> None:
    """The rules take turns, on positions that are legal under all of them."""
    totals, count = dict.fromkeys(NODES, 0.0), 0
    for quiet in POSITIONS["quiet"][::5]:
        try:
            positions = [Position.empty(15, rule=rule).play_all(quiet["moves"]) for rule in NODES]
        except Refusal:
            continue
        count += 1
        for position in positions:
            started = process_time()
            search(position, move_only=True)
            totals[position.rule] += process_time() - started
    rows = [
        [rule, f"{totals[rule] / count:.2f} s", f"{totals[rule] / totals['freestyle']:.2f}"] for rule in NODES
    ]
    print_table(["Rule", f"CPU time of a move, over {count}", "Against freestyle"], rows)


def play_program(path: str, rule: str, nodes: int) -> None:
    """The match, and then how the games ended in which the engine had given each win rate."""
    match = (ours := RecordedEngine()).play(xl_ttt.Program(path, info={"max_node": nodes}, seconds=60), rule)
    headings = ["Rule", "Its nodes", *RESULTS, "CPU time a move", "Announced wins not won"]
    row = [rule, f"{nodes:,}", *results(match), f"{mean(ours.times):.2f} s", ours.wins_not_won(match)]
    print_table(headings, [row])
    fifths: list[list[tuple[float, float]]] = [[] for _ in range(5)]
    for move, score in ours.outcomes(match):
        if not move.verdict and not move.is_rough:
            fifths[min(int(5 * move.win_rate), 4)].append((move.win_rate, score))
    print_table(
        ["Unproven moves", "Their mean win rate", "The mean result of their games"],
        (
            [len(moves), *(f"{mean(column):.0%}" for column in zip(*moves, strict=True))]
            for moves in fifths
            if moves
        ),
    )


def run() -> None:
    time_moves()
    if path := os.environ.get("GOMOCUP_PROGRAM"):
        for rule, limits in NODES.items():
            for nodes in limits:
                play_program(path, rule, nodes)
    else:
        print("Skipped the matches: set GOMOCUP_PROGRAM to the path of a Gomocup program.\n")
