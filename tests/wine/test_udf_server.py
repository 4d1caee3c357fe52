"""The real xlwings DLL starts the real COM server, from a path with a space and accents."""

import pytest

from tests.wine.windows import call_udfs
from xl_ttt.sheet.functions import best_move, move_table, win_rates

NOT_AVAILABLE, DIVISION_BY_ZERO, SPILL = ({"error": code} for code in (2042, 2007, 2045))
LEFT_OUT = {}
REFUSED = False  # VBA shows it as #VALUE!

EMPTY = [[None] * 3] * 3
RACE = [["X", "X", None], ["O", "O", ""], [None, " ", None]]  # X wins at 3, and O at 6
WON = [["X", "X", "X"], ["O", "O", None], [None] * 3]
GAME_THAT_O_OPENS = (
    "game\tGame\nname\tGrid\t\t=Game!$B$2:$D$4\nname\tComputer\t\t=Game!$A$1\ncells\tGame\t1\t1\t1\t1\tsO\n"
)


def with_corner(value):
    return [*RACE[:2], [None, None, value]]


def mentions(words):
    return lambda answer: words in answer


def rates_with_a_win_at(row, column):
    def check(rows):
        kinds = [[type(rate) for rate in rates] for rates in rows]
        return kinds == [[str, str, float], [str, str, float], [float] * 3] and rows[row][column] == 1

    return check


CASES = {
    "a range with blanks": (["BESTMOVE", RACE], 3),
    "an empty range": (["BESTMOVE", EMPTY, 500.0], lambda answer: answer == best_move(".../.../...", 500)),
    "board text": (["BESTMOVE", "XX./OO./..."], 3),
    "floats for numbers": (["BESTMOVE", RACE, 200.0, "o", 3.0], 6),
    "blank arguments": (["BESTMOVE", RACE, None, None, None], 3),
    "empty text for arguments": (["BESTMOVE", RACE, "", "O", ""], 6),
    "arguments left out": (["BESTMOVE", RACE, LEFT_OUT, "O", LEFT_OUT], 6),
    "marks outside the code page": (["BESTMOVE", [["✕", "Х", None], ["○", "О", None], [None] * 3]], 3),
    "a finished game": (["BESTMOVE", WON], ""),
    "no board": (["BESTMOVE", LEFT_OUT], REFUSED),
    "#N/A in the board": (["BESTMOVE", with_corner(NOT_AVAILABLE)], REFUSED),
    "#SPILL! in the board": (["BESTMOVE", with_corner(SPILL)], REFUSED),
    "a number in the board": (["BESTMOVE", with_corner(1.5)], REFUSED),
    "#N/A for the simulations": (["BESTMOVE", RACE, NOT_AVAILABLE], REFUSED),
    "a fraction for the simulations": (["BESTMOVE", RACE, 0.5], REFUSED),
    "rates of a range": (["WINRATES", RACE], rates_with_a_win_at(0, 2)),
    "rates for O": (["WINRATES", RACE, LEFT_OUT, "O", None], rates_with_a_win_at(1, 2)),
    "rates of an oblong board": (
        ["WINRATES", [["X", None, None, None], *[[None] * 4] * 2], 300.0],
        lambda answer: answer == win_rates("X.../..../....", 300),
    ),
    "rates with #N/A": (["WINRATES", with_corner(NOT_AVAILABLE)], REFUSED),
    "rates with #DIV/0! for the player": (["WINRATES", RACE, None, DIVISION_BY_ZERO], REFUSED),
    "a table of moves": (["MOVETABLE", RACE, 300.0], lambda answer: answer == move_table("XX./OO./...", 300)),
    "a table of one move, which the server flattens": (
        ["MOVETABLE", "XOX/XOO/OX."],
        lambda answer: [answer] == move_table("XOX/XOO/OX."),
    ),
    "a table with a bad argument": (["MOVETABLE", RACE, 1000.0, "flat"], mentions("flat")),
    "an engine, a seed and C": (["BESTMOVE", RACE, 300.0, LEFT_OUT, "", "uct", 7.0, 0.5], 3),
    "a rule": (["BESTMOVE", 454545.0, 50.0, *[LEFT_OUT] * 5, "gravity"], 18),
    "a column of boards": (["BESTMOVE", [["XX./OO./..."], [None], ["XOX/XOO/OX."]]], [[3], [""], [9]]),
    "a game's own Grid": (["GAMESTATUS", GAME_THAT_O_OPENS, "", ""], "O to move"),
    "status of a won game": (["GAMESTATUS", WON, LEFT_OUT], mentions("X wins")),
    "status with blanks and a float": (["GAMESTATUS", EMPTY, 3.0], mentions("X to move")),
    "status with #N/A": (["GAMESTATUS", with_corner(NOT_AVAILABLE), None], mentions("#N/A")),
    "status with #DIV/0! for a board": (["GAMESTATUS", DIVISION_BY_ZERO], mentions("#DIV/0!")),
}


@pytest.fixture(scope="module")
def answers():
    return dict(zip(CASES, call_udfs([call for call, _ in CASES.values()])["answers"], strict=True))


@pytest.mark.parametrize("case", CASES)
def test_the_server_answers_correctly(answers, case):
    answer, expected = answers[case], CASES[case][1]
    if callable(expected):
        assert expected(answer), answer
    else:
        assert (answer, type(answer)) == (expected, type(expected))
