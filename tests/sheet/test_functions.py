from functools import partial

import pytest

from tests.sheet.table import Table
from xl_ttt import analyse
from xl_ttt.game.values import error_value
from xl_ttt.rules import Refusal
from xl_ttt.search import search
from xl_ttt.sheet import functions
from xl_ttt.sheet.functions import answer, best_move, game_status, move_table, rows_of, win_rates
from xl_ttt.sheet.scope import Scope

RANGE = [["X", "x", None], ["O", " o ", ""], [None, None, None]]


@pytest.mark.parametrize("board", [RANGE, "XX./OO./...", [["XX./OO./..."]]])
def test_a_board_is_a_range_or_text_or_a_cell_that_holds_text(board):
    assert (best_move(board), best_move(board, [[500.0]], "o")) == (3, 6)


def test_a_finished_game_gives_empty_text():
    assert best_move("XXX/OO./...") == ""
    assert win_rates("XXX/OO./...") == [[""] * 3] * 3


def test_win_rates_have_the_boards_shape_and_never_change():
    board = "X.../.O../...."
    expected = [move.win_rate for move in analyse(board, 500).moves]
    rates = win_rates(board, 500)
    assert [len(row) for row in rates] == [4, 4, 4]
    assert (rates[0][0], rates[1][1]) == ("", "")
    assert [rate for row in rates for rate in row if rate != ""] == [
        rate for rate in expected if rate is not None
    ]


def test_on_a_games_grid_a_formula_follows_numsim_and_seed_unless_it_is_told_otherwise():
    game = Scope(Table.ours(Grid="X../.../...", NumSim=50, Seed=7).host, "Game")
    assert move_table(game) == move_table("X../.../...", 50, None, None, None, 7)
    assert move_table(game, 60, None, None, None, 0) == move_table("X../.../...", 60)


def test_numsim_is_capped_in_a_formula_and_blank_settings_are_its_defaults(monkeypatch):
    monkeypatch.setattr(functions, "BUDGETS", ((9, 10, 300),))
    for setting, count in ((5_000, 300), (None, 10)):
        game = Scope(Table.ours(NumSim=setting, Seed=None).host, "Game")
        assert move_table(game) == move_table(".../.../...", count)


def test_movetable_has_a_row_for_each_legal_move_best_first():
    analysis = analyse("XX./OO./...", 200)
    table = move_table("XX./OO./...", 200)
    assert table[0] == [3, 1, analysis.of(3).simulations, "wins in 1"]
    assert [row[0] for row in table] == list(analysis.ranking)
    assert move_table("XOX/XOO/OX.", None, None, None, "alphabeta") == [[9, "", 0, "draws"]]
    assert answer("MOVETABLE", "XXX/OO./...") == [[""]]


def test_movetable_says_which_argument_is_wrong():
    assert answer("MOVETABLE", RANGE, 1000.0, "flat") == [['player holds "flat", but it must be X or O.']]
    assert "NumSim (M1)" in move_table(Scope(Table.ours(NumSim="lots").host, "Game"))


def test_a_count_is_cut_to_a_whole_number():
    assert sum(row[2] for row in move_table(".../.../...", 10**2.5)) == 316


def test_a_linked_board_gets_its_remedy():
    assert '=Grid&""' in game_status([["X", 0.0, 0.0], [0.0] * 3, [0.0] * 3])


def test_the_win_length_can_be_given():
    board = "XXX./OO../..../...."
    assert (game_status(board), game_status(board, 3.0)) == ("O to move", "X wins")
    assert (best_move(board, 200), best_move(board, 200, None, 3)) == (4, "")


def test_too_many_simulations_are_capped_by_the_boards_size(monkeypatch):
    monkeypatch.setattr(functions, "BUDGETS", ((9, 10, 300),))
    assert win_rates(".../.../...", 10_000_000) == win_rates(".../.../...", 300) != win_rates(".../.../...")


@pytest.mark.parametrize(
    ("board", "words"),
    [
        ("XOX/XOO/OXX", "Draw"),
        ("XX./.../...", "X has 2 and O has 0"),
        (
            [[None, error_value("#N/A"), None], [None] * 3, [None] * 3],
            "Row 1, column 2 of the board holds the error",
        ),
        (None, "holds nothing"),
        (5.0, "holds 5"),
    ],
)
def test_gamestatus_gives_the_state_or_the_fault_in_words(board, words):
    assert words in game_status(board)


@pytest.mark.parametrize(
    "arguments", [("XX./.../...",), (RANGE, 0), (RANGE, "many"), (RANGE, None, "Z"), (RANGE, RANGE)]
)
def test_a_bad_argument_is_refused(arguments):
    with pytest.raises(Refusal):
        best_move(*arguments)


def test_gamestatus_takes_the_player_last():
    assert game_status("XX./OO./...", None, "o") == "O to move"


@pytest.mark.parametrize(
    ("engine", "seed", "exploration"), [("uct", 3, 0.0), ("UCT", 4, 5.0), ("flat", 3, None)]
)
def test_the_engine_the_seed_and_c_reach_the_search(engine, seed, exploration):
    expected = analyse(".../.../...", 300, engine=engine, seed=seed, exploration=exploration)
    rates = win_rates(".../.../...", 300.0, None, None, engine, float(seed), exploration)
    assert [rate for row in rates for rate in row] == [move.win_rate for move in expected.moves]


def test_a_column_of_boards_gives_a_column_of_answers_and_a_bad_row_spoils_no_other():
    boards = [["XX./OO./..."], [None], ["XX./.../..."], ["OO./XX./X.."]]
    first, blank, (bad,), last = answer("BESTMOVE", boards)
    assert (first, blank, last) == ([3], [""], [3])
    assert "X has 2 and O has 0" in bad


def test_any_argument_may_be_a_column_and_win_rates_then_come_a_board_to_a_row():
    assert answer("BESTMOVE", RANGE, None, [["X"], ["O"]]) == [[3], [6]]
    assert answer("WINRATES", [["XOX/XOO/OX."], [""]]) == [[""] * 8 + [0.5], [""] * 9]
    with pytest.raises(Refusal, match="same number of rows"):
        answer("BESTMOVE", [["XX./OO./..."]] * 3, None, [["X"], ["O"]])


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def engine(position, simulations, rng): return 1 / 0", '"mine" raised ZeroDivisionError'),
        ("def engine(position, simulations, rng):\n    while True: pass", '"mine"'),
        ("def playout(position, rng): return rng.choice(position.empty_squares)", '"mine" needs over'),
    ],
)
def test_a_formula_says_why_a_registered_engine_gave_no_answer(register, monkeypatch, source, words):
    register("mine", source)
    monkeypatch.setattr("xl_ttt.sheet.functions.SECONDS_FOR_OWN_ENGINE", 0.01)
    assert words in answer("BESTMOVE", ".../.../...", 1_000_000, None, None, "mine")[0][0]


def test_a_formula_plays_a_registered_engine(register):
    register("last", "def engine(position, simulations, rng): return position.empty_squares[-1]")
    assert answer("BESTMOVE", "XX./OO./...", None, None, None, "Last") == [[9]]


def test_bestmove_stops_once_its_move_is_settled(monkeypatch):
    spent = []
    monkeypatch.setattr(functions, "search", partial(search, progress=spent.append))
    assert best_move("h8a1i8a3j8a5") in (112, 116)
    assert spent[-1] < 100


@pytest.mark.parametrize("game", ["454545", 454545.0, [[454545]]])
def test_the_last_argument_is_the_rule_and_a_game_of_columns_may_arrive_as_a_number(game):
    assert best_move(game, 20, None, None, None, None, None, "Gravity") == 18
    assert game_status(game, None, None, "gravity") == "X to move"


def test_an_overline_wins_by_the_rule():
    board = [list(row) for row in ("XXXXXX.", "OOO.OO.", ".......", ".......", ".......")]
    states = [game_status(board, None, None, rule) for rule in (None, "standard", "renju")]
    assert states == ["X wins", "O to move", "O to move"]
    assert "freestyle, standard, renju or gravity" in game_status(board, None, None, "caro")


def test_a_search_that_outlasts_the_host_says_so_and_gives_no_move():
    ((answered,),) = rows_of("BESTMOVE", ".../.../...", 1_000_000, None, None, "uct", most_seconds=0.01)
    assert "fewer simulations" in answered
