"""A registered file runs in a process of its own."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.strays import eventually, family_of, has_ended
from xl_ttt import Position, Refusal, analyse
from xl_ttt.search import search
from xl_ttt.search.own import running

BOARD = "X../.O./..."
COUNTS = """\
import os
print(os.getpid())
squares = iter([2, 3, 4])
def engine(*_):
    return next(squares)
"""
STARTS_A_PROGRAM = """\
import os, subprocess, sys, time
program = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(600)"])
print(os.getpid(), program.pid)
def {function}(*_):
    {body}
"""
SWALLOWS = """while True:
        try: time.sleep(600)
        except BaseException: pass"""


@pytest.fixture(autouse=True)
def _leave_no_process():
    yield
    running.end_processes()


@pytest.mark.parametrize(
    ("function", "body", "sentence"),
    [
        ("engine", "time.sleep(600)", "was stopped( on line 5)?, since it ran past the time limit of 0.05 s"),
        ("playout", "program.wait()", "was stopped( on line 5)?, since"),
        ("engine", SWALLOWS, "was stopped( on line 6)?, since"),
        ("engine", "10**10**10", "was stopped, since"),  # which lets no other thread run
        ("engine", "os._exit(3)", "ended before it answered, with exit code 3"),
    ],
)
def test_it_is_named_and_ended_with_all_that_it_started(
    register, monkeypatch, capsys, function, body, sentence
):
    file = register("ada", STARTS_A_PROGRAM.format(function=function, body=body))
    running.EngineFile(str(file), "ada").load(60)
    monkeypatch.setattr("xl_ttt.search.own.running.GRACE_SECONDS", 0.2)
    with pytest.raises(Refusal, match=f'^The {function} "ada" {sentence}'):
        analyse(BOARD, engine="ada", seconds=None if "exit" in body else 0.05)
    engine, program = map(int, capsys.readouterr().err.split())
    assert has_ended(engine)
    eventually(lambda: has_ended(program))


def test_loading_counts_against_the_limit_and_the_line_is_named(register):
    register("ada", "import time\n\ntime.sleep(600)")
    with pytest.raises(Refusal, match='"ada" was stopped on line 3, since it ran past the time limit'):
        analyse(BOARD, engine="ada", seconds=0.01)


def test_it_is_kept_from_move_to_move_and_after_a_fault_until_its_file_is_edited(register, capsys):
    file = register("ada", COUNTS)
    assert analyse(BOARD, engine="ada").move == 2
    with pytest.raises(Refusal, match="already taken"):
        analyse("..X/.O./...", engine="ada")
    assert analyse(BOARD, engine="ada").move == 4
    file.write_text(COUNTS + "\n")
    assert analyse(BOARD, engine="ada").move == 2
    first, second = map(int, capsys.readouterr().err.split())
    assert (has_ended(first), has_ended(second), os.getpid() in (first, second)) == (True, False, False)


def test_only_so_many_are_kept(register, monkeypatch, capsys):
    monkeypatch.setattr(running, "MOST_KEPT", 1)
    for name in ("ada", "bob"):
        register(name, COUNTS)
        analyse(BOARD, engine=name)
    assert [has_ended(int(each)) for each in capsys.readouterr().err.split()] == [True, False]


def test_two_threads_never_share_one(register):
    register("ada", "import time\ndef engine(position, square, rng):\n  time.sleep(0.02); return square")
    with ThreadPoolExecutor(2) as pool:
        moves = pool.map(lambda square: analyse(BOARD, square, engine="ada").move, [2, 3, 4, 6, 7, 8])
    assert list(moves) == [2, 3, 4, 6, 7, 8]


def test_a_playout_reports_progress_and_may_be_given_up(register, capsys):
    register("ada", "import os\nprint(os.getpid())\ndef playout(p, rng):\n  return p.legal_squares[0]")

    def give_up(spent):
        if spent:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        search(Position.empty(), 10_000_000, engine="ada", progress=give_up)
    assert has_ended(int(capsys.readouterr().err))
    assert analyse(BOARD, 10_000_000, engine="ada", seconds=0.05).timed_out


def test_a_file_that_plays_itself_as_it_loads_is_stopped(register, monkeypatch):
    monkeypatch.setenv("XL_TTT_ENGINE_DEPTH", "+++")
    register("ada", "import xl_ttt\nxl_ttt.analyse('.../.../...', engine='ada')")
    with pytest.raises(Refusal, match='on line 2: The engine "ada" keeps starting itself'):
        analyse(BOARD, engine="ada")


@pytest.mark.skipif(os.name == "nt", reason="tests/wine has this for Windows")
def test_it_does_not_outlive_a_parent_that_is_killed(register):
    register("ada", "import subprocess\ndef engine(*_):\n  subprocess.Popen(['sleep', '600']); 10**10**10")
    with subprocess.Popen(
        [sys.executable, "-c", "import xl_ttt; xl_ttt.analyse('X../.../...', engine='ada')"]
    ) as parent:
        try:
            family = family_of(parent, sleepers=1)
        finally:
            parent.kill()
    eventually(lambda: all(map(has_ended, family)))
