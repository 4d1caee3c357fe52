"""The engine's search, compiled from C++ for its games against itself.

In searches as short as these it grows the tree that `mcts` grows with `VcfProver`, to the last digit.
tests/test_training.py holds it to that, so a change to either must be made in both.
"""

import ctypes
import subprocess
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import NamedTuple

import numpy as np

from xl_ttt.rules import EMPTY, PLAYERS, Shape, opponent
from xl_ttt.search import mcts
from xl_ttt.search.bits.exact import ExactLines
from xl_ttt.search.mcts import network, tree
from xl_ttt.search.mcts.network import FILL_LEVELS, HEADS, HIDDEN, ODDS, STEERING, UNITS, head_number
from xl_ttt.search.mcts.patterns import ROWS, lines_through, ray, row

Weights = Examples = np.ndarray
"""Weights are one flat array, in the order of their file."""

INPUTS = UNITS + FILL_LEVELS
SIZE = (1 + ROWS) * UNITS + len(HEADS) * (INPUTS * HIDDEN + (HIDDEN + 2) * (2 + STEERING))
SQUARES, LINES, LONGEST = 226, 576, 6
"""Enough for 15x15. The network sees only what is near a square, so it carries over to larger boards."""
VACANT = 2
"""In an example's marks, where X is 0 and O is 1."""
MOST_EXAMPLES = 64

# These lay out memory as the structs of the same names do.
SHAPE = np.dtype(
    [
        ("all", "u1", LINES // 8), ("through", "u1", (SQUARES, LINES // 8)),
        ("kept", "u1", (2, SQUARES, LINES // 8)), ("directions", "u1", (4, LINES // 8)),
        ("squares", "u1", (LINES, 32)), ("size", "i2"), ("win_length", "i2"), ("renju", "i2"),
        ("heads", "i2", 2), ("steps", "i2", 4), ("images", "i2", (8, SQUARES)), ("line", "i2", (SQUARES, 4)),
        ("index", "i2", (SQUARES, 4)), ("rays", "u1", (2, 2, 4**LONGEST)), ("rows", "i2", (2**LONGEST,) * 2),
    ]
)  # fmt: skip
EXAMPLE = np.dtype(
    [
        ("shape", "u8"), ("value", "f4"), ("drawn", "f4"), ("importance", "f4"), ("move", "u1"),
        ("side", "u1"), ("threatened", "u1"), ("proven", "u1"),
        ("marks", "u1", SQUARES), ("shares", "u1", SQUARES),
    ],
    align=True,
)  # fmt: skip

_CONSTANTS = {
    network: "UNITS STEERING HIDDEN FILL_LEVELS",
    mcts: "FIRST_PLAY_REDUCTION LEAST_VARIANCE",
    tree: "EFFORT EFFORT_AT_THE_ROOT EFFORT_AFTER_A_FIRST_MOVE SHORTLIST",
}
# Sums are neither reordered nor fused, so the processor's kind of vectors changes no result.
_FLAGS = (
    "-std=c++20 -shared -fPIC -O3 -march=native -mprefer-vector-width=512 -ffp-contract=off "
    "-fno-trapping-math -fno-math-errno -fno-loop-unroll-and-jam"
)


@cache
def _library() -> ctypes.CDLL:
    constants = {
        name: getattr(module, name) for module, names in _CONSTANTS.items() for name in names.split()
    }
    defined = (
        f"-D{name}={value}" for name, value in {**constants, "ROWS": ROWS, "HEADS": len(HEADS)}.items()
    )
    with TemporaryDirectory() as folder:
        source, built = Path(__file__).with_name("search.cpp"), f"{folder}/search.so"
        subprocess.run(["c++", *_FLAGS.split(), *defined, source, "-o", built], check=True)
        return ctypes.CDLL(built)


def split(weights: Weights) -> tuple[np.ndarray, np.ndarray]:
    """Views of the thresholds and the patterns' rows, and of the heads."""
    patterns, heads = np.split(weights, [(1 + ROWS) * UNITS])
    return patterns.reshape(-1, UNITS), heads.reshape(len(HEADS), -1)


def joined(parts: Iterable[Examples]) -> Examples:
    return np.frombuffer(bytearray().join(parts), EXAMPLE)  # np.concatenate is slow with records


def _aligned(*parts: np.ndarray) -> np.ndarray:
    """The bytes of some arrays, starting where a vector can be read in one go."""
    memory = np.empty(sum(part.nbytes for part in parts) + 64, "u1")
    return np.concatenate(
        [part.ravel().view("u1") for part in parts],
        out=memory[-memory.ctypes.data % 64 :][: len(memory) - 64],
    )


def _for_both_sides(weights: Weights) -> list[np.ndarray]:
    patterns, heads = split(weights)
    return [patterns, patterns[1:, np.arange(UNITS) ^ 1], heads]


def gradient(weights: Weights, examples: Examples) -> Weights:
    given = _aligned(*_for_both_sides(weights))
    found = _aligned(np.zeros_like(given)).view("f")
    _library().add_gradient(given.ctypes, examples.ctypes, len(examples), found.ctypes)
    patterns, swapped, heads = np.split(found, [(1 + ROWS) * UNITS, (1 + 2 * ROWS) * UNITS])
    patterns[UNITS::2] += swapped[1::2]
    patterns[UNITS + 1 :: 2] += swapped[::2]
    return np.concatenate([patterns, heads])


class CompiledEngine(NamedTuple):
    library: ctypes.CDLL
    network: np.ndarray
    simulations: int
    exploration: float
    """Times PUCT_SCALE."""

    # The defaults are the training's own, so that tuning the engine does not change the weights.
    @classmethod
    def of(
        cls,
        weights: Weights,
        simulations: int,
        exploration: float = 1.3,
        sharpness: int = 12,
        estimate_weight: int = 1,
    ) -> "CompiledEngine":
        return cls(
            _library(),
            _aligned(*_for_both_sides(weights), np.array([*ODDS, sharpness, estimate_weight], "i8")),
            simulations,
            exploration,
        )

    def search_position(
        self, shape: Shape, marks: np.ndarray, side: int, noise: bytes | None = None
    ) -> Examples:
        """What a search found out about a position, and then about others in its tree."""
        examples = np.zeros(MOST_EXAMPLES, EXAMPLE)
        first = examples[0]
        first["shape"], first["marks"], first["side"] = _address(shape), marks, side
        exploration = ctypes.c_double(self.exploration)
        return examples[
            : self.library.search_position(
                self.network.ctypes, self.simulations, exploration, noise, examples.ctypes, MOST_EXAMPLES
            )
        ]


_describing = Lock()


@cache
def _address(shape: Shape) -> int:
    with _describing:  # or a second thread's copy would replace one that is in use
        return _described(shape).ctypes.data


def _bits(members: list[bool], size: int) -> np.ndarray:
    return np.packbits(members + [False] * (size - len(members)), bitorder="little")


@cache
def _described(shape: Shape) -> np.ndarray:
    """A shape's tables, taken from the engine's."""
    made, lines, reach = np.zeros((), SHAPE), ExactLines(shape), shape.win_length

    def line_set(packed: int) -> np.ndarray:
        return _bits([bool(packed >> length - 1 & 1) for length in lines.squares], LINES)

    made["all"], made["directions"] = line_set(lines.all), [*map(line_set, lines.directions)]
    made["size"], made["win_length"], made["renju"] = shape.size, reach, bool(shape.forbids_for)
    for number, squares in enumerate(shape.lines):
        made["squares"][number] = _bits([square in squares for square in range(SQUARES)], 256)
    made["images"][:, 1 : shape.size + 1] = (shape.symmetries * 2)[:8]
    numbers: dict[tuple[int, int], int] = {}
    for square in shape.squares:
        made["through"][square] = line_set(lines.through[square])
        made["kept"][:, square] = [line_set(lines.kept[player][square]) for player in PLAYERS]
        for direction, (line, index, step) in enumerate(lines_through(shape)[square]):
            made["line"][square, direction] = numbers.setdefault((line.start, step), len(numbers))
            made["index"][square, direction], made["steps"][direction] = index, step
    rays: dict[str, int] = {}
    for side, player in enumerate(PLAYERS):
        made["heads"][side] = head_number(shape, player)
        for key in range(4**reach):
            marks = "".join(
                opponent(player) if key >> n & 1 else player if key >> reach + n & 1 else EMPTY
                for n in range(reach)
            )
            for way, outwards in enumerate((marks[::-1], marks)):
                made["rays"][side, way, key] = rays.setdefault(ray(outwards, player, shape), len(rays))
    made["rows"][: len(rays), : len(rays)] = [[row(left, right, reach) for right in rays] for left in rays]
    return made
