"""Five in a row under each rule: the time of a move, and matches. Takes about three hours.

GOMOCUP_PROGRAM is the path of a Gomocup program that obeys `INFO max_node`, such as Rapfi.
"""

import os
from statistics import mean
from time import process_time

import xl_ttt
from benchmarks.five_in_a_row import POSITIONS, Watched
from benchmarks.timing import RESULTS, print_table, results
from xl_ttt.rules import Position, Refusal
from xl_ttt.search import search

NODES = {"freestyle": (30_000, 300_000), "standard": (10_000, 30_000), "renju": (10_000, 30_000)}
"""How much the program may search for a move, in each match under each rule."""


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
    match = (ours := Watched()).play(xl_ttt.Program(path, info={"max_node": nodes}, seconds=60), rule)
    print_table(
        ["Rule", "Its nodes", *RESULTS, "CPU time a move", "Announced wins not won"],
        [[rule, f"{nodes:,}", *results(match), f"{mean(ours.times):.2f} s", ours.broken_promises(match)]],
    )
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
