"""Every engine obeys every rule, and mcts proves what is special to each."""

import json
from pathlib import Path
from random import Random

import pytest

from tests import exhaustive
from tests.rules.test_variants import LABELLED, drawn
from tests.search.positions import tense_position
from xl_ttt.rules import Position, shape_of
from xl_ttt.search import search
from xl_ttt.search.bits import packed
from xl_ttt.search.bits.board import squares_in

SHAPES = [
    shape_of("5x6", 4), shape_of("5x8", 4, "standard"), shape_of(7, 5, "standard"), shape_of(7, 5, "renju"),
    shape_of("6x7", 4, "gravity"), shape_of("5x4", 3, "gravity"), shape_of("6x6", 5, "gravity"),
]  # fmt: skip
FOUR_IN_A_ROW = json.loads((Path(__file__).parents[2] / "benchmarks/four_in_a_row.json").read_text())


@pytest.mark.parametrize("shape", SHAPES, ids=repr)
def test_a_packed_board_agrees_with_the_rules_after_every_move(shape):
    rng = Random(0)
    for _ in range(4):
        position = Position.empty(shape, rng.choice("XO"))
        board = packed(position)
        while not position.finished:
            legal = position.legal_squares
            wins = [square for square in legal if position.after(square).winning_squares]
            for each in (board, packed(position)):
                assert ([*squares_in(each.legal())], [*squares_in(each.wins())]) == (legal, wins)
                assert [*filter(each.allows, position.empty_squares)] == legal
            square = rng.choice([square for square in legal if square not in wins] or wins)
            position, board = position.play(square), board.play(square)
            assert board.is_lost() == bool(position.winner)


def test_the_packed_board_finds_the_forbidden_squares_of_the_labelled_positions():
    for labelled in LABELLED:
        board = packed(Position.empty(rule="renju").play_all(labelled["moves"]))
        assert [*squares_in(board.empty ^ board.legal())] == sorted(labelled["forbidden"])


@pytest.mark.parametrize("shape", SHAPES, ids=repr)
def test_late_positions_get_the_verdicts_of_an_exhaustive_search_and_legal_lines(shape):
    rng = Random(0)
    for _ in range(4):
        position = tense_position(shape, 11 if shape.has_gravity else 7, rng)
        truth = exhaustive.results(position)
        exact = search(position, engine="alphabeta")
        assert {move.square: (move.verdict, move.distance) for move in exact.moves} == truth
        for simulations in (1, 20, 3000):
            analysis = search(position, simulations)
            assert exhaustive.wrong_verdicts(analysis, truth) == []
            position.play_all(analysis.line)
        assert all(move.verdict for move in analysis.moves)


@pytest.mark.parametrize("engine", ["mcts", "uct", "flat"])
def test_no_engine_considers_a_forbidden_or_floating_square(engine):
    renju, _ = drawn("renju", ".", ".XX*", "...X", "...X")
    for position in (renju, Position.read("4453", rule="gravity")):
        analysis = search(position, 20, engine=engine)
        assert sorted(analysis.ranking) == position.legal_squares != position.empty_squares
        assert analysis.simulations == 20


@pytest.mark.parametrize("engine", ["uct", "flat"])
def test_playouts_fall_too(engine):
    """The one column that is left fills from the bottom, which leaves a playout no choice."""
    position = Position.read("XO./XO./OX./OX.", rule="gravity", win_length=3)
    (move,), end = search(position, 50, engine=engine).moves, position
    while not end.finished:
        end = end.play(*end.legal_squares)
    assert move.win_rate == (end.winner == "X")


def test_o_wins_by_making_x_block_on_a_forbidden_square():
    rows = "..X", ".XX*", "...XO", "...X.O", "......O", ".", "........X"
    position, forbidden = drawn("renju", *rows, player="O")
    analysis = search(position, 1)
    assert analysis.of(analysis.move).verdict_text == "wins in 2"
    assert position.play_all(analysis.line).winner == "O"
    assert analysis.line[-1] == forbidden
    freestyle = search(drawn("freestyle", *rows, player="O")[0], 1)
    assert freestyle.of(freestyle.move).verdict != "win"


@pytest.mark.parametrize("rule", ["standard", "renju"])
def test_six_in_a_row_is_not_taken_for_a_win(rule):
    position, _ = drawn(rule, "OXXX*XXO")
    assert {move.verdict for move in search(position, 30).moves} == {None}


def test_under_standard_rules_six_in_a_row_need_not_be_blocked():
    position, _ = drawn("standard", "XOOO*OOX")
    assert {move.verdict for move in search(position, 30).moves} == {None}


def test_four_in_a_row_opens_in_the_middle_column():
    assert {search(Position.empty(rule="gravity"), 300, seed=seed).move for seed in range(5)} == {39}


def test_four_in_a_row_proves_the_results_of_an_exact_solver_and_shows_the_win():
    verdicts = set()
    for labelled in [each for each in FOUR_IN_A_ROW["positions"] if len(each["columns"]) > 22][:12]:
        position = Position.read(labelled["columns"], rule="gravity")
        analysis = search(position, 2000)
        for move in analysis.moves:
            assert move.verdict[0].upper() == labelled["results"][(move.square - 1) % 7]
            verdicts.add(move.verdict)
        if (first := analysis.of(analysis.move)).verdict == "win":
            assert position.play_all(analysis.line).winner == position.player
            assert len(analysis.line) < 2 * first.distance
    assert verdicts == {"win", "draw", "loss"}


def test_the_winning_line_is_that_of_the_quickest_win_found():
    analysis = search(Position.read("3174433434414113231666777661", rule="gravity"))
    assert len(analysis.line) < 2 * analysis.of(analysis.move).distance
