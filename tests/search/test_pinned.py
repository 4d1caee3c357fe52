"""Seeded analyses, so that a change which should alter no result is seen not to.

New weights change those of mcts beyond 3x3, and the failure shows the summary to put in its place. Those of
the other engines are as commit 8d4c2ba gave them.
"""

import json
from pathlib import Path
from zlib import crc32

import pytest

from xl_ttt.rules import Position, Shape
from xl_ttt.search import search

PINNED = json.loads(Path(__file__).with_name("pinned.json").read_text())


def summary(engine, size, moves):
    analysis = search(Position.empty(Shape(*size)).play_all(moves), 200, engine=engine, seed=1)
    figures = [tuple(move)[:6] for move in analysis.moves], analysis.ranking, analysis.line
    return f"move {analysis.move}, {analysis.nodes} nodes, figures {crc32(repr(figures).encode()):08x}"


@pytest.mark.parametrize(("engine", "size", "moves", "expected"), PINNED, ids=range(len(PINNED)))
def test_a_seeded_analysis_is_as_it_was(engine, size, moves, expected):
    assert summary(engine, size, moves) == expected
