import pytest

from tests.sheet.table import Table


def lost_game():
    table = Table.ours()
    for square in (1, 2, 4):
        table.press(square=square)
    assert table["ttt_Score"] == [1, 0, 0]
    return table


def test_pressing_again_does_not_count_a_game_twice():
    table = lost_game()
    table.press()
    table.press(square=9)
    assert table["ttt_Score"] == [1, 0, 0]


def test_undo_withdraws_the_result_and_the_new_ending_counts():
    table = lost_game()
    table.press("undo")
    assert table["ttt_Score"] == [0, 0, 0]
    table.press(square=9)
    assert table["ttt_Score"] == [1, 0, 0]


def test_a_game_reopened_by_hand_still_counts_once():
    table = lost_game()
    table["Grid"] = "OOX/.X./..."
    table.press(square=7)
    table["Grid"] = "OOX/XXO/OXO"
    table.press()
    assert table["ttt_Score"] == [0, 0, 1]


def test_a_board_wiped_by_hand_starts_a_new_game():
    table = lost_game()
    table["Grid"] = ".../.../..."
    for square in (1, 2, 4):
        table.press(square=square)
    assert table["ttt_Score"] == [2, 0, 0]


def test_another_game_typed_over_a_finished_one_counts_as_well():
    table = lost_game()
    table["Grid"] = "XX./OO./..."
    table.press(square=6)
    assert table["ttt_Score"] == [1, 1, 0]


def test_two_set_up_games_that_share_some_marks_count_as_two():
    table = Table.ours()
    for board in ("XX./OO./...", "X.X/O.O/..."):
        table["Grid"] = board
        table.press()
    assert table["ttt_Score"] == [2, 0, 0]


def test_a_scribbled_log_and_score_do_not_stop_the_game():
    table = Table.ours(Grid="XX./OO./...", ttt_MoveLog="oops", ttt_Score="many")
    assert table.press().move == 3
    assert table["ttt_Score"] == [1, 0, 0]
    assert table.rows("ttt_MoveLog")[4] == ["X", 3, "computer"]


@pytest.mark.parametrize("before", [[], ["back", "back"], ["new_game"]])
def test_undo_brings_back_the_whole_game_that_new_game_cleared_and_it_counts_once(before):
    table = lost_game()
    whole = [table[name] for name in ("Grid", "ttt_MoveLog", "ttt_Score", "ttt_ScoredAs")]
    for action in (*before, "new_game"):
        table.press(action)
    assert table.press("undo").status == "Took back New Game; X wins."
    table.press()
    assert [table[name] for name in ("Grid", "ttt_MoveLog", "ttt_Score", "ttt_ScoredAs")] == whole
    table.press("undo")
    assert table["ttt_Score"] == [0, 0, 0]


@pytest.mark.parametrize(("typed", "back"), [("XO./.X./..O", "XO./.X./..O"), ("OOX/OX./X.?", "OOX/OX./X..")])
def test_undo_brings_back_marks_that_were_only_typed_and_the_log_of_a_bad_board(typed, back):
    table = lost_game()
    table["Grid"] = typed
    table.press("new_game")
    table.press("undo")
    assert table["Grid"] == back


def test_you_and_the_computer_keep_your_wins_when_you_change_sides():
    table = lost_game()
    table["Computer"] = "O"
    table.press()
    assert (table["ttt_Score"], table["ttt_ScoredFor"]) == ([1, 0, 0], "X")
    table.press("new_game")
    table.press()
    assert (table["ttt_Score"], table["ttt_ScoredFor"]) == ([0, 1, 0], "O")
