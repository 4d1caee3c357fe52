"""The file of weights, which is rows of whole numbers. Its lines that start with # say how it was made."""

from pathlib import Path

import numpy as np

from training.compiled import INPUTS, Weights, split
from training.fitting import first_guess
from xl_ttt.search.mcts.network import HEADS, HIDDEN


def read(file: Path) -> tuple[Weights, list[str]]:
    """The weights, and a sentence for each generation that led to them."""
    if not file.exists():
        return first_guess(), []
    lines = file.read_text("ascii").splitlines()
    numbers = " ".join(line for line in lines if not line.startswith("#")).split()
    return np.array(numbers, "i2"), [line[2:] for line in lines if line.startswith("# Generation ")]


def _rows(*tables: np.ndarray) -> list[str]:
    return [" ".join(map(str, row)) for table in tables for row in table.tolist()]


def write(file: Path, weights: Weights, history: list[str]) -> None:
    patterns, heads = split(weights)
    lines = [
        "# The weights that network.py reads. Do not edit them.",
        f"# `python -m training new.txt {len(history)}` makes this file again from nothing.",
        *(f"# {sentence}" for sentence in history),
        "# The thresholds, and then a row for each pattern:",
        *_rows(patterns),
    ]
    for name, head in zip(HEADS, heads, strict=True):
        hidden, outputs = np.split(head, [INPUTS * HIDDEN])
        lines += [
            f"# The head for {name}:",
            *_rows(hidden.reshape(INPUTS, -1), outputs.reshape(HIDDEN + 2, -1)),
        ]
    unfinished = file.with_suffix(".part")
    unfinished.write_text("\n".join(lines) + "\n", encoding="ascii", newline="\n")
    unfinished.replace(file)
