import re
from itertools import pairwise, permutations
from random import Random

import pytest

import xl_ttt
from benchmarks.levels import child, line_player, match, perfect_player, random_player
from xl_ttt import analyse
from xl_ttt.game.computer import LEVEL_WORDS, LEVELS, Computer, level_for, level_name, level_names
from xl_ttt.game.entrants import read_entrant
from xl_ttt.game.log import Game
from xl_ttt.game.settings import SETTINGS
from xl_ttt.game.turn import Turn
from xl_ttt.rules import Position, Shape
from xl_ttt.search.analysis import Analysis, MoveAnalysis


def choices(board, level):
    analysis, rng = analyse(board, 300), Random(0)
    return {choose(analysis, level, rng) for _ in range(300)}


def choose(analysis, level, rng):
    return level_for(level, analysis.position).choose(analysis.position, analysis, rng)


def moves_at(level, position, tries, **settings):
    return [Computer(level=level, seed=seed, **settings).move(position)[0] for seed in range(tries)]


@pytest.mark.parametrize("rival", [random_player, perfect_player])
def test_each_level_scores_more_than_the_one_below(rival):
    results = [match(level, rival, games=80, simulations=50) for level in LEVELS]
    margins = [result["won"] - result["lost"] for result in results]
    assert all(lower < higher for lower, higher in pairwise(margins))
    assert results[-1]["lost"] == 0


def test_a_child_beats_easy_more_often_than_not():
    assert match("Easy", child, games=60, simulations=100)["lost"] > 30


def test_only_easy_can_miss_a_win_on_3x3():
    assert choices("XX./OO./...", "Medium") == choices("XX./OO./...", "Hard") == {3}
    assert choices("XX./OO./...", "Easy") == {3, 6, 7, 8, 9}


def boaster(position, simulations, rng):
    """An engine that calls the last square a win in one."""
    square = position.legal_squares[-1]
    return Analysis(position.player, (MoveAnalysis(square, verdict="win", distance=1),), (square,))


@pytest.mark.parametrize("engine", ["mcts", "uct", "flat", "alphabeta", boaster])
@pytest.mark.parametrize(
    ("level", "board", "squares"),
    [
        ("Medium", "XX./OO./...", {3}),
        ("Hard", "XX./OO./...", {3}),
        ("Hard", "OO./.X./...", {3}),
    ],
)
def test_on_3x3_a_level_keeps_its_promise_under_every_engine(level, board, squares, engine):
    assert set(moves_at(level, Position.read(board), 25, engine=engine, simulations=2)) <= squares


@pytest.mark.parametrize("engine", ["mcts", "uct", "flat", "alphabeta"])
def test_perfect_does_not_lose_under_any_of_our_engines(engine):
    moves = moves_at("Perfect", Position.read("O../.X./..O"), 25, engine=engine, simulations=2)
    assert set(moves) <= {2, 4, 6, 8}


@pytest.mark.parametrize("engine", ["uct", boaster])
@pytest.mark.parametrize("level", ["Medium", "Hard"])
def test_beyond_3x3_a_level_sees_a_short_forced_win_under_every_engine(level, engine):
    position = Position.read("9x9 c5 b5 d5 a9 e5 i9 f4 i1 f3 a1")  # f5 makes a four and an open three
    assert set(moves_at(level, position, 3, engine=engine)) == {position.shape.read_square("f5")}


def test_the_top_level_plays_the_choice_of_a_users_own_engine_however_bad():
    assert moves_at("Perfect", Position.read("OO./.X./..."), 1, engine=boaster) == [9]
    assert moves_at("Expert", Position.empty(9), 1, engine=boaster) == [81]


def test_perfect_says_so_where_it_overrules_the_engine():
    trap = Game(Position.read("O../.X./..O"))
    said = {name: Turn(trap, Computer(engine=name, seed=0)).reply().slip_text for name in ("flat", "mcts")}
    assert re.fullmatch(
        "The Perfect level played square [2468], since the engine's choice, square [37], is proven worse.",
        said["flat"],
    )
    assert not said["mcts"]


def test_the_top_level_is_called_perfect_only_on_3x3_and_either_word_is_read():
    tiny, larger = Shape.of(3, 3), Shape.of(4, 4)
    assert level_names(tiny) == ("Easy", "Medium", "Hard", "Perfect")
    assert level_names(larger) == ("Easy", "Medium", "Hard", "Expert")
    assert (level_name("Expert", tiny), level_name("Perfect", larger)) == ("Perfect", "Expert")
    assert [read_entrant(word.lower(), 1).name for word in LEVEL_WORDS] == list(LEVEL_WORDS)
    assert SETTINGS["level"].kind.read(" expert", "Level") == "Perfect"


def test_hard_always_blocks_but_can_be_forked():
    assert choices("OO./.X./...", "Hard") == {3}
    assert choices("O../.X./..O", "Hard") & {3, 7}


def test_a_seeded_game_slips_on_some_boards_and_not_on_others():
    computer = Computer(level="Medium", seed=3, simulations=200)
    positions = [Position.empty().play(first).play(second) for first, second in permutations(range(1, 6), 2)]
    slipped = [Turn(Game(position), computer).reply().decision.slipped for position in positions]
    assert 1 < sum(slipped) < len(slipped) - 5


def test_a_slip_may_land_on_any_square():
    assert choices(".../.../...", "Easy") == set(range(1, 10))


@pytest.mark.parametrize(
    ("level", "slips"), [("Easy", 0.8), ("Medium", 0.45), ("Hard", 0.25), ("Perfect", 0)]
)
def test_each_level_slips_as_often_as_the_manual_says(level, slips):
    analysis, rng = analyse(".../.../...", 300), Random(0)
    others = sum(choose(analysis, level, rng) != analysis.move for _ in range(2_000))
    assert others / 2_000 == pytest.approx(slips * 8 / 9, abs=0.03)  # one slip in nine is the best move


def test_medium_can_miss_a_block():
    assert choices("OO./.X./...", "Medium") == {3, 4, 6, 7, 8, 9}


def test_a_seed_replays_the_slips_and_a_blank_one_varies_them():
    for seed, varies in [(3, False), (None, True)]:
        computer = Computer(level="Easy", seed=seed, engine="flat", simulations=9)
        assert (len({computer.move(Position.empty())[0] for _ in range(30)}) > 1) == varies


@pytest.mark.parametrize("engine", ["mcts", "alphabeta"])
@pytest.mark.parametrize("level", ["Hard", "Perfect"])
def test_a_lost_game_is_still_blocked(engine, level):
    analysis, rng = analyse("..X/OXO/.X.", engine=engine), Random(0)
    assert {choose(analysis, level, rng) for _ in range(50)} <= {2, 7}


LOWER_LEVELS = ["Easy", "Medium", "Hard"]


@pytest.mark.parametrize("engine", ["mcts", "flat"])
@pytest.mark.parametrize("level", LOWER_LEVELS)
@pytest.mark.parametrize(
    ("moves", "rule", "label"),
    [
        ("h8 g8 i8 a1 j8 a3 k8", "freestyle", "l8"),
        ("h8 a1 i8 a2 j8 a3 k8 g8 o15 a4", "freestyle", "l8"),
        ("c8 b8 d8 a1 e8 a3 f8 a5 h8 o1 m2 o2 m4 o3 m6 o4", "standard", "o5"),  # g8 would make six
        ("112233", "gravity", "d1"),
        ("41414", "gravity", "d4"),
    ],
)
def test_beyond_3x3_every_level_takes_a_win_or_else_blocks_one(moves, rule, label, level, engine):
    position = Position.read(moves, rule=rule)
    assert set(moves_at(level, position, 4, engine=engine, simulations=5)) == {
        position.shape.read_square(label)
    }


@pytest.mark.parametrize("level", LOWER_LEVELS)
def test_no_level_blocks_on_a_square_that_renju_forbids(level):
    position = Position.read("f8 d4 g8 e5 h9 f6 h10 g7 c3 a15", rule="renju")
    assert position.forbidden_squares == [position.shape.read_square("h8")]
    assert set(moves_at(level, position, 4, simulations=5)) <= set(position.legal_squares)


def test_easy_usually_answers_an_open_three_and_medium_always_does():
    analysis, rng = analyse("h8 g9 i9 h10 j10", 100), Random(0)
    answers = set(map(analysis.position.shape.read_square, ["g7", "k11"]))
    easy, medium = (
        sum(choose(analysis, level, rng) in answers for _ in range(40)) for level in LOWER_LEVELS[:2]
    )
    assert 24 < easy < medium == 40


@pytest.mark.parametrize(("distance", "fooled"), [(3, ["Easy"]), (4, ["Easy", "Medium"])])
def test_a_lower_level_sees_a_loss_coming_from_less_far(distance, fooled):
    analysis, rng = analyse("9x9 e5 f6 f5", 30), Random(0)
    doomed = [
        move if move.square == analysis.move else move._replace(verdict="loss", distance=distance)
        for move in analysis.moves
    ]
    analysis = analysis._replace(moves=tuple(doomed))
    played = {level: {choose(analysis, level, rng) for _ in range(15)} for level in LOWER_LEVELS}
    assert [level for level in LOWER_LEVELS if played[level] != {analysis.move}] == fooled


@pytest.mark.parametrize(("distance", "seeing"), [(3, ["Medium", "Hard"]), (4, ["Hard"])])
def test_a_level_always_takes_a_forced_win_that_is_within_its_sight(distance, seeing):
    analysis, rng = analyse("9x9 e5 f6 f5", 30), Random(0)
    corner = 1  # which never looks good, so only the proof can recommend it
    moves = [move._replace(verdict=None, distance=None) for move in analysis.moves]
    moves[0] = moves[0]._replace(verdict="win", distance=distance)
    analysis = analysis._replace(moves=tuple(moves), ranking=tuple(move.square for move in moves))
    played = {level: {choose(analysis, level, rng) for _ in range(30)} for level in LOWER_LEVELS}
    assert [level for level in LOWER_LEVELS if played[level] == {corner}] == seeing


@pytest.mark.parametrize("level", LOWER_LEVELS)
def test_a_lower_level_searches_less_and_its_figures_say_so(level):
    position = Position.read("h8 i9")
    assert Computer(level=level, seed=0).move(position)[1].simulations <= 100
    assert Computer(level=level, seed=0, simulations=7).move(position)[1].simulations == 7


def test_hard_beats_easy():
    assert xl_ttt.match("Hard", "Easy", games=4, size=15, workers=1).score >= 0.75


def test_the_line_player_extends_its_longest_row_or_blocks_a_longer_one():
    def labels(moves):
        return {Position.read(moves).shape.label(square) for square in line_player(Position.read(moves))}

    assert labels("h8 a1 i8 a2") == {"g8", "j8"}
    assert labels("h8 a1 i8 a2 o15 a3") == {"a4"}


def test_on_6x7_easy_only_wins_and_blocks_and_the_levels_above_it_do_not_know_the_opening():
    def columns(level, game):
        position = Position.read(game, rule="gravity")
        return {(square - 1) % 7 + 1 for square in moves_at(level, position, 40, simulations=10)}

    assert (columns("Easy", "121212"), columns("Easy", "12121")) == ({1}, {1})
    assert columns("Easy", "45") == {1, 2, 3, 4, 5, 6, 7}
    assert all(columns(level, "45") - {1, 2} for level in ("Medium", "Hard"))  # only these two win


@pytest.mark.parametrize("level", ["Medium", "Hard"])
def test_on_6x7_a_careful_level_allows_no_fork_that_its_search_has_overlooked(level):
    moves = moves_at(level, Position.read("777335", rule="gravity"), 40, simulations=10)
    assert {(square - 1) % 7 + 1 for square in moves} <= {2, 4, 6}


@pytest.mark.parametrize("level", ["Medium", "Hard"])
def test_under_gravity_a_careful_level_does_not_make_two_threats_under_the_other_sides_winning_square(level):
    position = Position.read("6667533525774646", rule="gravity")
    for seed in range(4):
        square, analysis = Computer(level=level, seed=seed).move(position)
        assert analysis.of(square).verdict_text != "loses in 1"
