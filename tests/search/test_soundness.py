"""What must hold of mcts on a large board, whatever weights it has learned."""

from random import Random

import pytest

from tests.search.positions import random_position
from xl_ttt.rules import Position, Shape, opponent, shape_of
from xl_ttt.search import search
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits import packed
from xl_ttt.search.bits.board import PackedBoard, squares_in
from xl_ttt.search.mcts.network import Network
from xl_ttt.search.mcts.tree import EFFORT
from xl_ttt.search.mcts.vcf import defences, win_by_fours
from xl_ttt.search.mcts.vct import ThreatSearch

SHAPE = Shape.of(8, 8)


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju"])
def test_a_move_that_is_ruled_out_as_a_defence_loses_to_fours(rule):
    rng, lengths = Random(0), set()
    for _ in range(200):
        position = random_position(shape_of(SHAPE, rule=rule), rng.randint(34, 46), rng)
        board = packed(position)
        if attack := win_by_fours(board.null_move(), 100, thorough=True):
            lengths.add(len(attack))
            assert position._replace(player=opponent(position.player)).play_all(attack).winner
            for square in squares_in(board.legal() & ~defences(board, attack)):
                found = win_by_fours(board.play(square), 5_000, thorough=True)
                assert 0 < len(found) <= len(attack), (position, square)
    assert lengths >= {1, 3, 5, 7}


def test_a_board_and_its_mirror_image_have_the_same_value():
    rng = Random(0)
    for _ in range(5):
        position = random_position(SHAPE, 54, rng)
        mirrored = Position(SHAPE, "".join(row[::-1] for row in position.rows), position.player)
        first, second = (Network.of(each).value(PackedBoard.of(each), rng) for each in (position, mirrored))
        assert first == second


@pytest.mark.parametrize("rule", ["freestyle", "standard"])
def test_a_win_by_threats_is_a_real_one_whatever_has_won_before(rule):
    """One search serves every position, so the moves that it remembers come from other games."""
    rng, threats, proven, refused = Random(0), ThreatSearch(Budget(1)), 0, 0
    for _ in range(200):
        position = random_position(shape_of(Shape(5, 5, 4), rule=rule), 18, rng)
        board = packed(position)
        if not win_by_fours(board, EFFORT):
            threats.remember(1, 2, rng.choice(position.empty_squares))
            if attack := threats.attack(board, 200, last=1, reply=2):
                exact = search(position.play(attack[0]), engine="alphabeta")
                defence = exact.of(exact.move)
                assert defence.verdict == "loss", position
                assert 2 * defence.distance + 1 <= len(attack), position
                assert position.play_all(attack).winner == position.player, position
            proven, refused = proven + bool(attack), refused + (not attack)
    assert min(proven, refused) > 2
