import pytest

from xl_ttt.game.values import DATE
from xl_ttt.rules import TIC_TAC_TOE, Refusal
from xl_ttt.sheet import names
from xl_ttt.sheet.carry_over import carry_over
from xl_ttt.sheet.cells import Area
from xl_ttt.sheet.host import Snapshot

BOARD = [["x ", "-", None], [None, "○", None], [None, None, None]]


def host_with(contents):
    host = Snapshot()
    for index, (name, rows) in enumerate({names.GRID: BOARD, **contents}.items()):
        area = Area("Game", 1 + 10 * index, 1, len(rows), len(rows[0]))
        host.define(name, area)
        host.fill(area, rows)
    return host


def test_marks_and_settings_are_carried_in_their_plain_spelling():
    shape, carried = carry_over(host_with({"NumSim": [["1e3"]], "Level": [["EASY"]]}))
    assert shape == TIC_TAC_TOE
    assert carried[names.GRID] == [["X", None, None], [None, "O", None], [None, None, None]]
    assert (carried["NumSim"], carried["Level"]) == ([[1000]], [["Easy"]])
    assert set(carried) == {names.GRID, *names.SETTINGS}


def test_the_log_and_the_score_are_carried_as_far_as_they_make_sense():
    log = [["O", 5.0, "you"], ["X", 1.0, "computer"], ["scribble", None, None]]
    _, carried = carry_over(
        host_with({names.MOVE_LOG: log, names.SCORE: [[2.0, DATE, "many"]], names.SCORED_AS: [["Draw"]]})
    )
    assert carried[names.MOVE_LOG] == log[:2]
    assert (carried[names.SCORE], carried[names.SCORED_AS]) == ([[2, 0, 0]], [["Draw"]])


def test_a_bad_setting_is_refused_rather_than_dropped():
    with pytest.raises(Refusal, match=r"NumSim \(A11\)"):
        carry_over(host_with({"NumSim": [["lots"]]}))


def test_a_chosen_sheet_must_have_a_game():
    with pytest.raises(Refusal, match='"Notes" has no Grid: choose "Game"'):
        carry_over(host_with({}), "Notes")
