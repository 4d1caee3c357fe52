from statistics import pvariance

import pytest

from xl_ttt.game.interval import interval
from xl_ttt.game.match import Conditions, Match, PlayedGame, Standing
from xl_ttt.rules import Position, Shape, shape_of


def test_the_first_entrant_is_credited_as_x_in_odd_games_and_as_o_in_even_ones():
    winners = ["X", "O", "X", "O", None, None, "O", "X", None]
    games = [
        PlayedGame(number, "", "", winner, (), Position.empty(), {})
        for number, winner in enumerate(winners, 1)
    ]
    assert [game.score for game in games] == [1, 1, 1, 1, 0.5, 0.5, 0, 0, 0.5]
    result = Match.of("first", "second", reversed(games))
    assert result == ("first", "second", 4, 3, 2, 5.5 / 9, interval(4, 3, 2), tuple(games))


def test_with_no_games_the_score_is_a_half():
    assert Standing.of("first", []).score == 0.5


def test_without_draws_the_interval_is_agresti_and_coulls():
    assert interval(15, 0, 5) == pytest.approx((0.5275, 0.8919), abs=1e-4)


def test_draws_narrow_the_interval_as_they_narrow_the_spread_of_the_scores():
    scores = [1] * (30 + 2) + [0.5] * 51 + [0] * (15 + 2)  # with about two imagined wins and losses
    low, high = interval(30, 51, 15)
    assert (low + high) / 2 == pytest.approx(sum(scores) / 100, abs=3e-4)
    assert (high - low) / 2 == pytest.approx(1.96 * (pvariance(scores) / 100) ** 0.5, abs=1e-4)


def test_an_interval_stays_between_0_and_1():
    assert (interval(0, 0, 9)[0], interval(9, 0, 0)[1]) == (0, 1)


@pytest.mark.parametrize(
    ("shape", "marks", "rows", "columns"),
    [
        (Shape(15, 9, 5), 3, range(5, 10), range(2, 7)),
        (Shape(9, 9, 6), 3, range(2, 7), range(2, 7)),
        (Shape(3, 4, 4), 2, range(3), range(4)),
        (shape_of(9, 4, "standard"), 2, range(2, 7), range(2, 7)),
    ],
    ids=str,
)
def test_random_openings_are_central_and_shorter_where_a_short_line_wins(shape, marks, rows, columns):
    openings = [Conditions(shape).opening(number) for number in range(1, 300, 2)]
    assert {len(set(opening)) for opening in openings} == {marks}
    middle = {shape.square_at(row, column) for row in rows for column in columns}
    used = {image[at - 1] + 1 for opening in openings for at in opening for image in shape.symmetries}
    assert used == middle


@pytest.mark.parametrize("rule", ["freestyle", "standard", "renju", "gravity"])
def test_no_opening_is_illegal_or_the_image_of_another(rule):
    shape = shape_of("6x7" if rule == "gravity" else 15, rule=rule)
    openings = [Conditions(shape).opening(number) for number in range(1, 200, 2)]
    boards = [Position.empty(shape).play_all(opening).marks for opening in openings]
    assert (
        len({min("".join(marks[at] for at in image) for image in shape.symmetries) for marks in boards})
        == 100
    )
    assert openings[:3] != [Conditions(shape, seed=1).opening(number) for number in (1, 3, 5)]
