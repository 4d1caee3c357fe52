"""Five in a row on 15x15, with each pattern tried in every direction, in the middle and at the edges."""

import pytest

from tests.search.positions import placed
from xl_ttt.rules import Position, Shape
from xl_ttt.search import search
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits.board import PackedBoard
from xl_ttt.search.mcts.vcf import win_by_fours
from xl_ttt.search.mcts.vct import quickest

SHAPE = Shape.of(15, 15)
LAST = SHAPE.rows - 1


def placements(picture):
    """The pattern turned every way, a single line onto the diagonals too, in each corner and the middle.

    Yields a position with X to move, and the squares marked with a star.
    """
    cells = {(row, column): mark for row, text in enumerate(picture) for column, mark in enumerate(text)}
    views = [lambda r, c: (r, c), lambda r, c: (c, r), lambda r, c: (-r, -c), lambda r, c: (c, -r)]
    if len(picture) == 1:
        views += [lambda _, c: (c, c), lambda _, c: (c, -c), lambda _, c: (-c, c), lambda _, c: (-c, -c)]
    for view in views:
        turned = {view(*cell): mark for cell, mark in cells.items()}
        rows, columns = zip(*turned, strict=True)
        shifts = [(-min(side), LAST - max(side)) for side in (rows, columns)]
        corners = [(down, across) for down in shifts[0] for across in shifts[1]]
        for down, across in [*corners, (sum(shifts[0]) // 2, sum(shifts[1]) // 2)]:
            crosses, noughts, stars = (
                [(row + down, column + across) for (row, column), mark in turned.items() if mark == wanted]
                for wanted in "XO*"
            )
            yield placed(SHAPE, crosses, noughts), {SHAPE.square_at(*cell) for cell in stars}


@pytest.mark.parametrize("line", ["OXXXX*", "*XXXXO", "XX*XX", "X*XXX", "XXX*XX"])
def test_takes_a_win(line):
    for position, answers in placements([line]):
        analysis = search(position, 1)
        assert analysis.move in answers
        assert analysis.of(analysis.move).verdict_text == "wins in 1"


@pytest.mark.parametrize("line", ["XOOOO*", "OO*OO", "O*OOO"])
def test_blocks_a_four_and_knows_that_every_other_move_loses(line):
    for position, answers in placements([line]):
        analysis = search(position, 1)
        assert {analysis.move} == answers
        assert {move.verdict_text for move in analysis.moves if move.square not in answers} == {"loses in 1"}


@pytest.mark.parametrize("line", [".*OOO*.", "*OO*O*", "X*OOO**"])
def test_answers_an_open_three(line):
    for position, answers in placements([line]):
        assert search(position, 10).move in answers


def test_a_four_that_starts_at_the_edge_is_completed_or_blocked_and_does_not_wrap_round():
    for down, across, row, column in [
        (0, 1, 5, 0),
        (0, -1, 5, LAST),
        (1, 0, 0, 0),
        (1, 1, 3, 0),
        (1, -1, 0, LAST),
    ]:
        *four, fifth = [(row + down * step, column + across * step) for step in range(5)]
        for position in (placed(SHAPE, four, []), placed(SHAPE, [], four)):
            assert search(position, 1).move == SHAPE.square_at(*fifth)
    wrapping = placed(SHAPE, [(4, LAST - 1), (4, LAST), (5, 0), (5, 1)], [])
    assert {move.verdict for move in search(wrapping, 5).moves} == {None}


def test_wins_rather_than_blocking():
    for position, answers in placements(["OXXXX*", "......", ".OOOO."]):
        assert search(position, 1).move in answers


# Each of X's moves makes a four, and the last makes two. O's open three forbids any quiet move.
FOUR_FORCING_MOVES = [
    "....O.......",
    "OXXX*...X...",
    "....X...X...",
    "....XO......",
    "...O..XX....",
    "............",
    "............",
    "........OOO.",
    "............",
]


def test_finds_a_win_by_four_forcing_moves():
    for position, answers in placements(FOUR_FORCING_MOVES):
        analysis = search(position, 1)
        assert analysis.move in answers
        assert analysis.of(analysis.move).verdict_text == "wins in 5"


def test_a_forced_win_can_be_played_out_with_every_reply_forced():
    position, _ = next(placements(FOUR_FORCING_MOVES))
    attack = win_by_fours(PackedBoard.of(position), 100, thorough=True)
    for square in attack:
        if position.player == "O":
            assert position._replace(player="X").play(square).winner == "X"
        position = position.play(square)
    assert position.winner == "X"


@pytest.mark.parametrize(
    "picture", [[".OOOO."], ["........", "..OOO...", *["........"] * 3, "..OOO...", "........"]]
)
def test_a_threat_that_cannot_be_stopped_is_proven_in_a_few_simulations(picture):
    position, _ = next(placements(picture))
    assert {move.verdict for move in search(position, 20).moves} == {"loss"}


# X's twos cross at the star, which makes two open threes. X has no four to make.
TWO_THREES = ["......", "...X..", "...X..", ".XX*..", "......", "......"]


def test_finds_a_win_by_threes_with_one_simulation_and_shows_it():
    for position, _ in placements(TWO_THREES):
        analysis = search(position, 1)
        assert analysis.of(analysis.move).verdict_text == "wins in 3"
        assert (analysis.line[0], len(analysis.line)) == (analysis.move, 5)
        assert position.play_all(analysis.line).winner == "X"


def test_threes_are_too_slow_against_an_open_three():
    position, _ = next(placements([*TWO_THREES, *["." * 12] * 3, ".......OOO..", "." * 12]))
    assert quickest(PackedBoard.of(position), 10_000, Budget(1)) == ()


def test_a_defenders_four_makes_a_win_by_threes_longer():
    position, _ = next(placements([*TWO_THREES, *["." * 12] * 3, "......XOOO.."]))
    attack = quickest(PackedBoard.of(position), 10_000, Budget(1))
    assert len(attack) == 7
    assert position.play_all(attack).winner == "X"


@pytest.mark.parametrize("line", ["XXXX*", "OOOO*"])
def test_a_win_or_a_forced_block_is_played_at_once_unless_the_figures_are_wanted(line):
    position, answers = next(placements([line]))
    hurried = search(position, 300, move_only=True)
    assert ({hurried.move}, hurried.simulations) == (answers, 1)
    assert search(position, 300).simulations == 300


@pytest.mark.parametrize("move_only", [False, True])
def test_blocks_an_open_four_though_it_is_lost(move_only):
    for position, answers in placements(["*OOOO*"]):
        assert search(position, 50, move_only=move_only).move in answers


@pytest.mark.parametrize("simulations", [200, 2000])
def test_when_lost_it_resists_rather_than_play_a_far_square_that_it_hardly_searched(simulations):
    position = Position.empty(SHAPE).play_all([83, 1, 98, 15, 111, 211, 112])
    reply = search(position.play(search(position, simulations).move), 500, move_only=True)
    assert reply.of(reply.move).verdict_text not in ("wins in 3", "wins in 4")


def test_the_first_choice_is_checked_for_a_win_by_threes_against_it():
    """X cannot stop both of O's forks. One simulation is too few for the tree to see that."""
    forks = [row.replace("X", "O").replace("*", ".") for row in TWO_THREES]
    position, _ = next(placements([*forks, "......", "......", *forks]))
    assert "loses in 3" in {move.verdict_text for move in search(position, 1).moves}
