"""Makes five_in_a_row.json: `python -m benchmarks.judging RAPFI SEED`, where RAPFI is that program's path.

Rapfi judges the openings and positions on which the engine is measured. Nothing is trained on them.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from math import exp
from random import Random

from xl_ttt.rules import Position

SIDE = 15
RULES = {"freestyle": 0, "standard": 1, "renju": 4}
"""Each rule's number in Gomocup's protocol."""
NODES = 150_000
OPENINGS, POSITIONS = 50, 100
LEVEL = 60
"""The largest evaluation of a level opening: a score of 57%."""


class Judge:
    def __init__(self, process: subprocess.Popen, rng: Random) -> None:
        self.process, self.rng = process, rng

    def ask(self, moves: list[int], nodes: int, rule: str = "freestyle") -> tuple[int, str]:
        """Its move and its evaluation, which is a number, or +M9 for a win within 9 marks."""
        marks = (
            f"{(square - 1) % SIDE},{(square - 1) // SIDE},{1 + (len(moves) - number) % 2}"
            for number, square in enumerate(moves)
        )
        info = f"INFO rule {RULES[rule]}", f"INFO max_node {nodes}", "INFO timeout_turn 60000"
        print(f"START {SIDE}", *info, "BOARD", *marks, "DONE", sep="\n", file=self.process.stdin, flush=True)
        said = ""
        while not (move := re.fullmatch(r"(\d+),(\d+)\n", line := self.process.stdout.readline())):
            said += line
        return int(move[1]) + SIDE * int(move[2]) + 1, ["M", *re.findall(r"Eval (\S+)", said)][-1]

    def start(self) -> list[int]:
        """Three to five marks within three squares of a point."""
        row, column = (self.rng.randrange(3, SIDE - 3) for _ in range(2))
        near = [(row + down) * SIDE + column + across + 1 for down in range(-3, 4) for across in range(-3, 4)]
        return self.rng.sample(near, self.rng.randint(3, 5))

    def level_openings(self, rule: str) -> Iterator[list[int]]:
        while True:
            moves = self.start()
            for nodes, limit in ((NODES // 30, 2 * LEVEL), (NODES, LEVEL)):
                evaluation = self.ask(moves, nodes, rule)[1]
                if "M" in evaluation or abs(int(evaluation)) > limit:
                    break
            else:
                yield moves

    def games(self) -> Iterator[list[int]]:
        """The starts of its own games, at a strength that changes from move to move."""
        while True:
            moves = self.start()
            while len(moves) < 60 and not Position.empty(SIDE).play_all(moves).finished:
                moves.append(self.ask(moves, self.rng.choice([1000, 3000, 10_000]))[0])
            yield moves

    def wins(self) -> Iterator[dict]:
        for game in self.games():
            moves = game[: -self.rng.randrange(9, 22, 2)]
            won = len(game) < 60 and len(moves) > 5 and re.match(r"\+M(\d+)", self.ask(moves, NODES)[1])
            if won and 5 <= (wins_in := (int(won[1]) + 1) // 2) <= 11:
                yield {"wins_in": wins_in, "moves": moves}

    def quiet(self) -> Iterator[dict]:
        for game in self.games():
            moves = game[: self.rng.randint(6, 36)]
            if moves != game and "M" not in (evaluation := self.ask(moves, NODES)[1]):
                yield {"score": round(1 / (1 + exp(-int(evaluation) / 200)), 3), "moves": moves}


if __name__ == "__main__":
    with subprocess.Popen([sys.argv[1]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as rapfi:
        judge = Judge(rapfi, Random(sys.argv[2]))
        made = {rule: [*islice(judge.level_openings(rule), OPENINGS)] for rule in RULES}
        made |= {"wins": [*islice(judge.wins(), POSITIONS)], "quiet": [*islice(judge.quiet(), POSITIONS)]}
        print("END", file=rapfi.stdin, flush=True)
    print(json.dumps(made, separators=(",", ":")))
