"""The formula of examples/, through xlwings' real server. Only on Windows do its decorators convert."""

from tests.wheel import ROOT
from tests.wine.windows import call_udfs, on_windows

BLOCK = [["x", "x", None], ["o", None, None], [None] * 3]
WON = [["X", "X", "X"], ["O", "O", None], [None] * 3]


def test_the_formula_answers_for_a_range():
    calls = [["BESTMOVE", BLOCK, 500.0, "x"], ["BESTMOVE", WON, {}, {}]]
    assert call_udfs(calls, "plain_xlwings", PYTHONPATH=on_windows(ROOT / "examples"))["answers"] == [3, ""]
