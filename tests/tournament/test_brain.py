import re
import sys
from pathlib import Path
from subprocess import PIPE, Popen

import pytest

from xl_ttt.game.entrants import Searcher
from xl_ttt.search.flat import search as flat_search
from xl_ttt.tournament.brain import Brain

FOUR_DOWN = ["2,3,{}", "2,4,{}", "2,5,{}", "2,6,{}"]


def answers(*commands, engine="mcts"):
    return list(Brain(Searcher(engine, 30), 0).answers(f"{command}\r\n" for command in commands))


def first_empty(position, simulations, rng):
    return position.empty_squares[0]


def test_it_completes_its_own_line_and_blocks_the_other():
    own, other = ([line.format(owner) for line in FOUR_DOWN] for owner in (1, 2))
    assert answers("START 20", "BOARD", *own, "2,2,2", "DONE") == ["OK", "2,7"]
    assert answers("start 20", "board", *other, "2,7,1", "", "done") == ["OK", "2,2"]


def board(own, other):
    return [
        "BOARD",
        *(f"{point},1" for point in own.split()),
        *(f"{point},2" for point in other.split()),
        "DONE",
    ]


@pytest.mark.parametrize(
    ("rule", "other_opened", "move"),
    [
        (0, False, "3,0"),
        (1, False, "4,9"),
        (1, True, "4,9"),
        (4, False, "4,9"),
        (5, False, "4,9"),
        (4, True, "3,0"),
    ],
)
def test_it_blocks_where_the_rule_makes_its_own_six_no_win(rule, other_opened, move):
    marks = board("0,0 1,0 2,0 4,0 5,0", "0,9 1,9 2,9 3,9 14,14" + " 14,7" * other_opened)
    assert answers(f"INFO rule {rule}", "START 15", *marks) == ["OK", move]


@pytest.mark.parametrize("start", ["start 15 15", "START 15,15", "RECTSTART 15, 15", "RECTSTART 15 9"])
def test_two_sides_may_be_parted_by_a_space(start):
    assert answers(start, "TURN 14,8", engine=first_empty) == ["OK", "0,0"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_pbrain_stays_within_max_memory():
    marks = "\n".join(board("7,7 5,9", "8,6 10,10"))
    program = "from xl_ttt.cli.main import pbrain; pbrain()"
    with Popen([sys.executable, "-c", program, "mcts:15000"], stdin=PIPE, stdout=PIPE, text=True) as brain:
        print(f"INFO max_memory 70000000\nSTART 20\n{marks}", file=brain.stdin, flush=True)
        assert re.fullmatch(r"OK\n\d+,\d+\n", brain.stdout.readline() + brain.stdout.readline())
        peak = re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{brain.pid}/status").read_text())
    assert int(peak[1]) * 1024 < 70_000_000


def test_it_keeps_the_game_through_turns_takebacks_and_restarts():
    commands = ["RECTSTART 6,5", "BEGIN", "TURN 1,0", "TAKEBACK 2,0", "TURN 5,4", "RESTART", "TURN 5,4"]
    assert answers(*commands, engine=first_empty) == ["OK", "0,0", "2,0", "OK", "2,0", "OK", "0,0"]


def test_info_gets_no_answer_and_nothing_follows_end():
    (about,) = answers("INFO folder C:\\My games", "INFO evaluate 1,1", "INFO", "ABOUT", "END", "START 15")
    assert about.startswith('name="xl_ttt", version="')
    assert answers("START 15", "BOARD", "1,1,1", "END") == ["OK"]


@pytest.mark.parametrize(
    ("commands", "answer"),
    [
        (["BEGIN"], "ERROR There is no board yet"),
        (["START 50"], "ERROR A board needs"),
        (["START"], "ERROR A size is"),
        (["SWAP2BOARD"], "UNKNOWN"),
        (["START 15", "SWAP2BOARD", "7,7", "8,7", "9,9", "DONE"], "UNKNOWN"),
        (["START 5", "TURN 5,0"], 'ERROR "5,0" is not a point from 0,0 to 4,4.'),
        (["START 5", "BEGIN", "TURN 0,0"], "ERROR 0,0 is already taken."),
        (["START 5", "TAKEBACK 0,0"], "ERROR There is no mark"),
        (["START 5", "BOARD", "0,0,3", "1,1,1", "DONE"], "ERROR A mark belongs"),
        (["START 3", "BOARD", "0,0,2", "1,1,2", "2,2,2", "DONE"], "ERROR The game is over."),
        (["START 15", "INFO rule 9", "BEGIN"], "ERROR The rule is Caro"),
        (["START 15", "INFO rule 2", "BEGIN"], "ERROR The rule is the continuous game"),
        (["START 4", "INFO rule 4", "BEGIN"], "ERROR Renju is five in a row"),
        (["START 15", "INFO max_memory 1000", "BEGIN"], "ERROR It needs"),
    ],
)
def test_what_it_cannot_do_gets_one_answer_and_it_goes_on(commands, answer):
    *earlier, failed, last = answers(*commands, "START 9", engine=first_empty)
    assert (failed[: len(answer)], last) == (answer, "OK")
    assert not any(line.startswith(("ERROR", "UNKNOWN")) for line in earlier)


@pytest.mark.parametrize(
    ("info", "limits"),
    [
        ([], (30, None)),
        (["timeout_turn 5000", "time_left 2147483647"], (30, 4)),
        (["timeout_turn 5000", "time_left 10000"], (30, 0.5)),
        (["timeout_turn 5000", "timeout_match 0", "time_left 0"], (30, 4)),
        (["timeout_turn 0", "max_node 77"], (77, 0.001)),
        (["time_left -5"], (30, 0.001)),
    ],
)
def test_it_searches_within_the_managers_limits(monkeypatch, info, limits):
    budgets = []

    def search(position, budget, rng, exploration):
        budgets.append((budget.simulations, budget.seconds))
        return flat_search(position, budget, rng, exploration)

    monkeypatch.setattr("xl_ttt.search.flat.search", search)
    answers("START 5", *(f"INFO {line}" for line in info), "BEGIN", engine="flat")
    assert budgets == [limits]
