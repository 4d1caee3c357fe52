import subprocess
import sys
from random import Random

import pytest

from tests.search.positions import random_position
from xl_ttt import best_move
from xl_ttt.hosts.web.site import site_files
from xl_ttt.rules import Position, Shape, shape_of
from xl_ttt.search.bits import packed
from xl_ttt.search.mcts.network import Network
from xl_ttt.search.mcts.patterns import ROWS, ray, row

FIVE = Shape(15, 15, 5)
STANDARD, RENJU = (shape_of(FIVE, rule=rule) for rule in ("standard", "renju"))
SHAPES = [FIVE, STANDARD, Shape(20, 20, 5), Shape(6, 7, 4), Shape(3, 12, 3), Shape(9, 4, 7)]


def judged(network, position, threatened=False, most=400):
    board = packed(position)
    return (
        network.value(board, Random(0)),
        network.draw_share(board, Random(0)),
        network.priors(board, board.empty, threatened, most),
    )


@pytest.mark.parametrize(
    ("squares", "player", "shape", "expected"),
    [
        (".X.XX", "X", FIVE, ".+.+"),
        (".XO.X", "X", FIVE, ".+"),
        (".XO.X", "O", FIVE, "."),
        (".X..X", "X", STANDARD, ".+."),
        (".X.XX", "X", RENJU, ".+"),
        (".O.OO", "O", RENJU, ".+.+"),
    ],
)
def test_a_ray_ends_at_the_other_sides_mark_or_short_of_an_overline(squares, player, shape, expected):
    assert ray(squares, player, shape) == expected


@pytest.mark.parametrize("win_length", [4, 5, 6])
def test_a_pattern_is_the_same_either_way_round_and_blank_with_no_mark_or_no_room(win_length):
    room = "." * (win_length - 1)
    assert 0 < row("+.", room, win_length) == row(room, "+.", win_length) < ROWS
    assert row("++", room, win_length) != row("+.", room, win_length)
    assert row(room, room, win_length) == row("+", "+", win_length) == 0


@pytest.mark.parametrize("shape", [*SHAPES, RENJU], ids=str)
def test_a_network_updated_move_by_move_is_the_same_as_one_made_afresh(shape):
    rng, position = Random(0), Position.empty(shape)
    network = Network.of(position)
    for _ in range(60):
        if not position.finished:
            square = rng.choice(position.legal_squares)
            position, network = position.play(square), network.play(square)
            assert judged(network, position) == judged(Network.of(position), position)


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_swapping_the_marks_and_turning_the_board_changes_nothing(shape):
    position = random_position(shape, shape.size - 12, Random(1))
    swap = str.maketrans("XO", "OX")
    turned = Position(shape, position.marks[::-1].translate(swap), position.player.translate(swap))
    *values, priors = judged(Network.of(position), position)
    *turned_values, turned_priors = judged(Network.of(turned), turned)
    assert values == turned_values
    assert [*priors] == position.empty_squares
    assert [*priors.values()] == pytest.approx([*turned_priors.values()][::-1], rel=0.02)


def test_under_renju_two_open_twos_that_cross_are_worth_less_to_x_than_to_o():
    moves = [111, 1, 112, 15, 83, 211, 98, 225]
    crosses = Position.empty(RENJU).play_all(moves)
    noughts = Position(RENJU, crosses.marks.translate(str.maketrans("XO", "OX")), "O")
    assert judged(Network.of(crosses), crosses)[0] < judged(Network.of(noughts), noughts)[0]


def test_the_shortlist_holds_the_squares_with_the_highest_priors():
    position = Position.empty(15).play_all([113, 114, 99, 85, 98])
    every, few = (judged(Network.of(position), position, most=most)[2] for most in (400, 24))
    assert len(few) == 24
    assert few.items() <= every.items()
    assert set(sorted(every, key=every.get)[-5:]) <= set(few)


def test_the_priors_depend_on_whether_there_is_a_threat():
    position = Position.empty(15).play_all([113, 114, 99, 85, 98])
    assert judged(Network.of(position), position, True) != judged(Network.of(position), position, False)


def test_an_empty_board_looks_more_drawn_where_it_is_cramped():
    """Neither has a pattern yet, so only the biases can tell them apart."""
    cramped, roomy = (Position.empty(Shape(side, side, 4)) for side in (4, 7))
    first, second = (judged(Network.of(position), position)[1] for position in (cramped, roomy))
    assert first > second + 0.05


@pytest.mark.parametrize("win_length", [3, 5, 20])
def test_a_large_board_full_of_threats_overflows_nothing(win_length):
    marks = ("XXXX." * 4 + "." * 20 + ".OOOO" * 4 + "." * 20) * 5
    position = Position(Shape(20, 20, win_length), marks, "X")
    value, draw_share, priors = judged(Network.of(position), position)
    assert 0 < value < 1
    assert 0 < draw_share < 1
    assert min(priors.values()) > 0


def test_the_weights_load_from_a_zip(tmp_path):
    (archive := tmp_path / "xl_ttt.zip").write_bytes(site_files()["xl_ttt.zip"])
    board = "...../.XO../..X../...../....O"
    program = f"import sys; sys.path[0] = sys.argv[1]; import xl_ttt; print(xl_ttt.best_move({board!r}, 20))"
    printed = subprocess.check_output([sys.executable, "-S", "-c", program, archive], text=True)
    assert printed.strip() == str(best_move(board, 20))
