"""Each fault of the VBA original, tried on its own method and its own layout."""

import pytest

from tests import minimax
from tests.sheet.table import Table
from xl_ttt import analyse
from xl_ttt.sheet.cells import Area


def pressed(board, simulations=10_000):
    table = Table.original(Grid=board, NumSim=simulations)
    table.host.define("Engine", Area("Game", 1, 2))
    table["Engine"] = "flat"
    return table, table.press()


@pytest.mark.parametrize(
    ("board", "simulations", "squares"),
    [
        pytest.param(".../.O./...", 100_000, {1, 3, 7, 9}, id="the human opens"),
        pytest.param("XOX/XOO/OX.", 10_000, {9}, id="the only move draws"),
        pytest.param(".../.../...", 1, set(range(1, 10)), id="one simulation"),
        pytest.param(".XO/.X./XOO", 10_000, {6}, id="a block"),
        pytest.param("XOX/OXO/OX.", 32_768, {9}, id="a total above 32,767"),
        pytest.param("xx /oo /   ", None, {3}, id="lower case, spaces and a blank NumSim"),
    ],
)
def test_it_moves_where_the_original_crashed_or_erred(board, simulations, squares):
    assert pressed(board, simulations)[1].move in squares


def test_a_certain_win_shows_as_1_and_is_announced():
    table, outcome = pressed("XX./OO./...")
    assert table[Area("Game", 10, 11)] == 1
    assert outcome.status.endswith("X wins.")


def test_the_default_engine_is_right_in_the_70_positions_where_the_method_is_wrong():
    misled = []
    for marks, player in minimax.unfinished_positions():
        rates, sound = minimax.random_play_rates(marks, player), minimax.sound_moves(marks, player)
        if not any(rates[square] == max(rates.values()) for square in sound):
            misled.append(([marks[:3], marks[3:6], marks[6:]], sound))
    assert len(misled) == 70
    assert all(analyse(rows, 300).move in sound for rows, sound in misled)
