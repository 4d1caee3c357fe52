"""The UDFs, given what COM gives them."""

from datetime import datetime
from decimal import Decimal

import pytest

from tests.hosts.headless import com_error
from xl_ttt.hosts.excel import BESTMOVE, GAMESTATUS, WINRATES
from xl_ttt.sheet.functions import FUNCTIONS, Function

MISSING = -2147352572


def grid(corner=None):
    return (("X", "X", None), ("O", "O", ""), (None, None, corner))


def test_blanks_floats_and_missing_arguments_are_understood():
    assert BESTMOVE(grid(), MISSING, None, "") == [[3]]
    assert BESTMOVE(grid(), 500.0, (("o",),), Decimal(3)) == [[6]]


def test_the_arguments_have_the_names_that_the_manual_gives():
    assert BESTMOVE(grid(), player="O", engine="uct", seed=1.0, exploration=1.0) == [[6]]
    assert GAMESTATUS(grid(), player="O") == [["O to move"]]


def test_win_rates_come_in_the_shape_of_the_board():
    assert WINRATES("XOX/XOO/OX.") == [["", "", ""], ["", "", ""], ["", "", 0.5]]


@pytest.mark.parametrize(
    ("corner", "described"),
    [(com_error(2042), "#N/A"), (com_error(2045), "#SPILL!"), (datetime(2020, 1, 1), "a date"), (0.0, "0")],
)
def test_a_bad_square_is_never_taken_for_an_empty_one(corner, described):
    assert BESTMOVE(grid(corner)) == WINRATES(grid(corner)) == [[False]]
    assert described in GAMESTATUS(grid(corner))[0][0]


def test_a_flat_array_is_one_row():
    assert "1x3" in GAMESTATUS(("X", "O", None))[0][0]


def test_a_fault_of_our_own_is_a_sentence_and_not_a_traceback(monkeypatch):
    monkeypatch.setitem(FUNCTIONS, "BESTMOVE", Function(lambda *_, **__: 1 / 0))
    assert BESTMOVE(grid())[0][0].startswith("xl_ttt failed (ZeroDivisionError")
