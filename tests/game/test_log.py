import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.game.games import played
from xl_ttt.game.log import AUTHORS, Game, LoggedMove
from xl_ttt.rules import Position, Refusal, opponent


def resumed(board, log, first="X"):
    return Game.resume(Position.read(board), log, first)


def test_on_equal_marks_the_opener_moves_where_the_log_fits():
    assert resumed("O../.X./...", played(1, 5, opener="O").log).position.player == "O"


@pytest.mark.parametrize("first", ["X", "O"])
@pytest.mark.parametrize("log", [(), played(9, 3, opener="O").log, played(1, 3, opener="O").log])
def test_on_equal_marks_the_named_side_moves_where_no_log_fits(log, first):
    assert resumed("O../.X./...", log, first).position.player == first


def test_one_typed_mark_joins_the_log_as_yours():
    assert resumed("O../.X./...", played(5).log).log == played(5, 1).log


def test_several_typed_marks_are_logged_as_set_up():
    assert [move.by for move in resumed("OO./.X./..X", played(5).log).log] == ["computer", *["set up"] * 3]


def test_deleting_the_last_two_marks_is_like_undo():
    game = played(1, 5, 2, 3, opener="O")
    assert resumed("O../.X./...", game.log) == game.undo()


moves = st.builds(LoggedMove, st.sampled_from("XO"), st.integers(-1, 11), st.sampled_from(AUTHORS))


@given(
    st.permutations(range(1, 10)),
    st.integers(0, 4),
    st.sampled_from("XO"),
    st.lists(moves),
    st.integers(0, 4),
)
def test_whatever_the_old_log_held_the_new_one_replays_to_the_board(squares, count, opener, junk, keep):
    real = played(*squares[:count], opener=opener)
    game = Game.resume(real.position, [*real.log[:keep], *junk], "X")
    replay = Position.empty(player=game.log[0].player if game.log else "X")
    for move in game.log:
        assert move.player == replay.player
        replay = replay.play(move.square)
    assert replay == game.position
    assert replay.marks == real.position.marks


@pytest.mark.parametrize(
    ("game", "left"),
    [
        (played(5, 1, 9), 1),
        (played(1, 4, 2, 5, 9, 6), 5),
        (played(5, 1, 9, computer="Both"), 2),
        (played(5), 0),
    ],
)
def test_undo_goes_back_to_before_your_last_move(game, left):
    assert game.undo().log == game.log[:left]
    assert game.undo().position.player == game.log[left].player


@pytest.mark.parametrize("board", [".../.../...", "O../.X./..."])
def test_undo_never_removes_marks_whose_order_is_unknown(board):
    with pytest.raises(Refusal, match="no move to take back"):
        resumed(board, ()).undo()


@pytest.mark.parametrize(("board", "opener"), [("XO./.X./...", "X"), ("OX./.O./...", "O")])
def test_a_log_begun_by_the_side_that_cannot_have_opened_is_dropped(board, opener):
    log = resumed(board, [LoggedMove(opponent(opener), 2, "you")]).log
    assert log == ((opener, 1, "set up"), (opponent(opener), 2, "set up"), (opener, 5, "set up"))


def test_typed_marks_are_logged_on_their_own_squares_and_only_once():
    log = resumed("..X/.XO/O..", played(3).log).log
    assert [(move.player, move.square) for move in log] == [("X", 3), ("O", 6), ("X", 5), ("O", 7)]


def test_a_game_can_be_seen_after_any_move_but_not_inside_its_set_up():
    assert played(5, 1, 9, 3).at(2) == played(5, 1)
    assert played(5, 1).at(9) == played(5, 1)
    begun = Game.set_up(Position.read("XO./.../..."))
    assert begun.play(5, "you").at(1) == begun
