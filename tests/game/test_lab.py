from random import Random

import pytest

from tests import minimax
from xl_ttt.game import lab
from xl_ttt.game.entrants import Searcher
from xl_ttt.rules import Position, Refusal
from xl_ttt.search.analysis import MoveAnalysis
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits.playouts import share_evenly

TRAP = Position.read("O../.X./..O")


def test_only_flat_monte_carlo_falls_into_the_trap():
    trials = lab.compare_engines(TRAP, 10_000, seed=1, exploration=1.4)
    assert {trial.engine: trial.right for trial in trials} == {
        "mcts": True, "uct": True, "flat": False, "alphabeta": True,
    }  # fmt: skip


def test_exact_win_rates_match_an_independent_count():
    expected = {square: float(rate) for square, rate in minimax.random_play_rates("." * 9, "X").items()}
    assert lab.exact_win_rates(Position.empty()) == pytest.approx(expected)


@pytest.mark.parametrize("playouts", [10, 50, 1_000])
@pytest.mark.parametrize(("board", "square"), [("O../.X./..O", 2), (".../.../...", 5), ("XO./.X./..O", 7)])
def test_the_95_percent_interval_covers_the_exact_value_about_that_often(board, square, playouts):
    position = Position.read(board)
    exact = lab.exact_win_rates(position)[square]
    moves = [
        share_evenly(position, [MoveAnalysis(square)], Budget(playouts), Random(seed))[0]
        for seed in range(1_000)
    ]
    covered = sum(estimate.low <= exact <= estimate.high for estimate in map(lab.estimate, moves))
    assert 930 <= covered <= 990


def test_each_curve_narrows_on_its_exact_value():
    for curve in lab.converge(TRAP, seed=1):
        first, last = curve.estimates[0], curve.estimates[-1]
        assert [estimate.playouts for estimate in curve.estimates] == list(lab.PLAYOUT_COUNTS)
        assert last.high - last.low < (first.high - first.low) / 20
        assert last.win_rate == pytest.approx(curve.exact, abs=0.02)


def test_a_large_board_converges_without_an_exact_value():
    (curve,) = lab.converge(Position.read("..../..../..../...."), seed=1, squares=[6], counts=[10])
    assert (curve.square, curve.exact) == (6, None)


def test_curves_that_run_out_of_time_end_together_and_the_limit_says_so():
    short, ample = lab.TimeLimit(0), lab.TimeLimit(3_600)
    cut, whole = (lab.converge(TRAP, seed=1, limit=limit) for limit in (short, ample))
    assert [curve.estimates for curve in cut] == [curve.estimates[:1] for curve in whole]
    assert (short.cut_short, ample.cut_short) == (True, False)


def test_a_finished_game_is_refused():
    with pytest.raises(Refusal, match="game is over"):
        lab.converge(Position.read("XXX/OO./..."), seed=1)


def test_even_the_empty_board_has_its_exact_values():
    (curve,) = lab.converge(Position.empty(), seed=1, squares=[5], counts=[10])
    assert curve.exact == pytest.approx(0.75)


def test_exact_win_rates_are_those_of_the_side_to_move():
    expected = minimax.random_play_rates("X...O...X", "O")
    assert lab.exact_win_rates(Position.read("X../.O./..X")) == pytest.approx(expected)


def test_a_time_limit_counts_down_from_when_it_was_set(monkeypatch):
    monkeypatch.setattr(lab, "perf_counter", iter([1, 4, 10, 12, 12]).__next__)
    limit = lab.TimeLimit(10)
    assert (limit.seconds_left(), limit.is_up(), limit.is_up()) == (7, False, True)
    assert 0 < limit.seconds_left() < 0.001


def test_an_engine_that_only_draws_a_won_game_is_not_counted_right(register):
    register("timid", "def engine(position, simulations, rng): return 6")
    timid, exact = Searcher("timid", 1), Searcher("alphabeta", 1)
    counted = lab.count_right(Position.read("XX./OO./..."), [timid, exact], 3, 0, lab.TimeLimit())
    assert counted == (3, {exact: 3})


def test_a_match_has_every_game_asked_for_and_its_seed_replays_it():
    player = Searcher("flat", 1)
    first, again, other = (lab.play_match(player, player, 4, seed, lab.TimeLimit()) for seed in (1, 1, 2))
    assert [game.number for game in first.games] == [1, 2, 3, 4]
    assert first == again != other


def test_engines_that_are_compared_spend_all_their_simulations():
    answers = lab.compare_engines(Position.read("XX./OO./..."), 50, seed=1, exploration=1.4)
    assert [answer.analysis.simulations for answer in answers] == [0, 50, 50, 50]


def test_under_gravity_only_legal_moves_are_played_out_and_they_reach_their_exact_values():
    curves = lab.converge(Position.read(".../.../.X.", rule="gravity"), seed=1, counts=[1_000])
    assert [curve.square for curve in curves] == [5, 7, 9]
    for curve in curves:
        assert curve.estimates[0].win_rate == pytest.approx(curve.exact, abs=0.05)
