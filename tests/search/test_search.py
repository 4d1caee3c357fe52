"""What holds for every engine."""

import os
import subprocess
import sys
from itertools import count
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.search.positions import random_position
from xl_ttt.rules import Position, Shape
from xl_ttt.search import ENGINES, MAX_SIMULATIONS, search
from xl_ttt.search.analysis import MoveAnalysis
from xl_ttt.search.arguments import Budget

SAMPLING_ENGINES = ["mcts", "uct", "flat"]
GOMOKU = Position.empty(Shape.of(15, 15))


@st.composite
def positions(draw):
    rows, columns = draw(st.integers(3, 19)), draw(st.integers(3, 19))
    shape = Shape.of(rows, columns, draw(st.integers(3, max(rows, columns))))
    marks = draw(st.integers(0, min(shape.size // 2, 30)))
    return random_position(shape, shape.size - marks, Random(draw(st.integers(0, 99))))


@given(positions(), st.sampled_from(SAMPLING_ENGINES), st.integers(1, 25))
def test_on_any_board_every_empty_square_is_ranked_and_the_simulations_add_up(position, engine, simulations):
    analysis = search(position, simulations, engine=engine)
    assert [move.square for move in analysis.moves] == sorted(analysis.ranking) == position.empty_squares
    assert analysis.simulations == simulations
    assert (analysis.player, analysis.timed_out) == (position.player, False)


@pytest.mark.parametrize("engine", SAMPLING_ENGINES)
@pytest.mark.parametrize("simulations", [1, 2, 9, 300, 8193, 32_768])
def test_the_simulations_add_up_on_either_side_of_a_proof_and_of_a_batch(engine, simulations):
    assert search(Position.read("X../.O./..."), simulations, engine=engine).simulations == simulations


@pytest.mark.parametrize("engine", SAMPLING_ENGINES)
def test_a_move_that_can_only_draw_scores_a_half_and_a_certain_win_scores_one(engine):
    assert search(Position.read("XOX/XOO/OX."), 7, engine=engine).of(9).win_rate == 0.5
    assert search(Position.read("XX./OO./..."), 100, engine=engine).of(3).win_rate == 1


@pytest.mark.parametrize("engine", ENGINES)
def test_blocks_where_the_original_did_not(engine):
    assert search(Position.read(".XO/.X./XOO"), 1000, engine=engine).move == 6


@pytest.mark.parametrize("engine", SAMPLING_ENGINES)
def test_the_seed_alone_decides_the_figures(engine):
    position = GOMOKU.play(113).play(99)
    first = search(position, 60, engine=engine, seed=1)
    assert search(position, 60, engine=engine, seed=2) != first
    assert search(position, 60, engine=engine, seed=1) == first


def test_a_new_process_with_another_hash_seed_gives_the_same_figures():
    boards = ["X../.../...", "X....../.O...../......./......./......./......./......./......."]
    program = f"import xl_ttt; print([xl_ttt.analyse(board, 250) for board in {boards}])"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=environment, text=True)
    assert printed.strip() == str([search(Position.read(board), 250) for board in boards])


@pytest.mark.parametrize("engine", SAMPLING_ENGINES)
@pytest.mark.parametrize("position", [Position.empty(), GOMOKU])
def test_a_search_that_is_out_of_time_says_so_and_still_moves(engine, position):
    reports = []
    analysis = search(position, MAX_SIMULATIONS, engine=engine, seconds=1e-9, progress=reports.append)
    assert analysis.timed_out
    assert 1 <= analysis.simulations < 10_000
    assert analysis.move in position.empty_squares
    assert reports[-1] == analysis.simulations


def test_a_budget_stops_at_its_time_and_reports_what_has_been_run(monkeypatch):
    reports = []
    monkeypatch.setattr("xl_ttt.search.arguments.perf_counter", count().__next__)
    budget = Budget(100, seconds=3, progress=reports.append)
    assert list(budget.batches(10)) == [10, 10, 10]
    assert (reports, budget.timed_out) == ([10, 20, 30], True)


def test_a_budget_spent_in_full_has_not_timed_out(monkeypatch):
    monkeypatch.setattr("xl_ttt.search.arguments.perf_counter", count().__next__)
    budget = Budget(25, seconds=3)
    assert (list(budget.batches(10)), budget.timed_out) == ([10, 10, 5], False)


@pytest.mark.parametrize("engine", ["mcts", "uct"])
def test_a_full_tree_stops_growing_and_the_search_goes_on(engine, monkeypatch):
    shape = Shape.of(6, 6)
    monkeypatch.setattr("xl_ttt.search.mcts.tree.tree_capacity", lambda *_: 60)
    monkeypatch.setattr("xl_ttt.search.uct.tally.tree_capacity", lambda *_: 60)
    analysis = search(Position.empty(shape), 400, engine=engine)
    assert analysis.simulations == 400
    assert analysis.nodes in (60, 61)


def test_a_win_rate_is_rough_only_with_few_simulations_and_no_proof():
    moves = [MoveAnalysis(1, 9), MoveAnalysis(1, 10), MoveAnalysis(1, 11), MoveAnalysis(1, 1, verdict="win")]
    assert [move.is_rough for move in moves] == [True, False, False, False]
