"""The file of weights, which is a Python module that says how it was made."""

from pathlib import Path
from runpy import run_path

import numpy as np

from training.compiled import INPUTS, Weights, split
from training.fitting import first_guess
from xl_ttt.search.mcts.head import HIDDEN


def read(file: Path) -> tuple[Weights, list[str]]:
    """The weights, and a sentence for each generation that led to them."""
    if not file.exists():
        return first_guess(), []
    module = run_path(str(file))
    numbers = " ".join([module["PATTERNS"], *module["HEADS"]]).split()
    history = [line for line in module["__doc__"].splitlines() if line.startswith("Generation ")]
    return np.array(numbers, "i2"), history


def _text(*tables: np.ndarray) -> str:
    return "\n".join(['"""', *(" ".join(map(str, row)) for table in tables for row in table.tolist()), '"""'])


def _head_text(head: np.ndarray) -> str:
    hidden, outputs = np.split(head, [INPUTS * HIDDEN])
    return _text(hidden.reshape(INPUTS, -1), outputs.reshape(HIDDEN + 2, -1))


def write(file: Path, weights: Weights, history: list[str]) -> None:
    patterns, heads = split(weights)
    lines = [
        '"""The weights that network.py reads. Do not edit them.\n',
        f"`python -m training new.py {len(history)}` makes this file again from nothing.\n",
        *history,
        '"""\n\n# ruff: noqa: E501\n',
        f"PATTERNS = {_text(patterns)}\n\nHEADS = [",
        *(f"    {_head_text(head)}," for head in heads),
        "]\n",
    ]
    unfinished = file.with_suffix(".part")
    unfinished.write_text("\n".join(lines), encoding="ascii", newline="\n")
    unfinished.replace(file)
