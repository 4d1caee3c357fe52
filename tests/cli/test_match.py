import csv
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.cli.running import refusal, xl_ttt
from tests.strays import eventually, family_of, has_ended
from tests.tournament.test_folder import hand_in
from xl_ttt import match


def test_every_core_gives_the_games_of_one(tmp_path):
    file = tmp_path / "games.csv"
    result = xl_ttt(
        "match", "uct:20", "flat:20", "--games", 12, "--seed", 3, "--workers", 2, "--json", "--csv", file
    )
    printed, expected = json.loads(result.stdout), match("uct:20", "flat:20", 12, seed=3)
    assert [printed[key] for key in ("wins", "draws", "losses")] == list(expected[2:5])
    assert [tuple(game["moves"]) for game in printed["games"]] == [game.moves for game in expected.games]
    rows = list(csv.DictReader(file.read_text().splitlines()))
    assert [(row["x"], row["winner"], row["moves"].split()) for row in rows] == [
        (game.x, game.winner or "", list(map(str, game.moves))) for game in expected.games
    ]


def test_a_folder_is_a_round_robin_with_forfeits_and_logs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    source = "def engine(_, simulations, rng):\n  print('oops', simulations); 1 / 0"
    hand_in(Path("week 3"), {"=1+1.py": source})
    command = "match", "week 3", "mcts:200", "alphabeta", "--games", 4, "--sims", 20, "--workers", 1
    result = xl_ttt(*command, "--csv", "games.csv")
    lines = result.stdout.splitlines()
    assert [line.split()[:6] for line in lines[2:5:2]] == [
        ["1", "mcts:200", "4", "4", "0", "75.0%"],
        ["3", "=1+1", "0", "0", "8", "0.0%"],
    ]
    assert lines[-1] == (
        '=1+1 forfeited 8 games. The engine "=1+1" raised ZeroDivisionError on line 2: division by zero.'
    )
    assert result.stderr == 'What the players printed is in match-logs: "=1+1.log".\n'
    assert Path("match-logs/=1+1.log").read_text() == "oops 20\n" * 8
    assert Path("games.csv").read_text().splitlines()[1].startswith("1,'=1+1,mcts:200,O,")
    assert [row["forfeits"] for row in json.loads(xl_ttt(*command, "--json").stdout)["standings"]] == [
        0,
        0,
        8,
    ]


def test_a_csv_file_is_replaced_only_with_force_and_a_log_never(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hand_in(tmp_path, {"ada.py": "print('new')", "games.csv": "mine"})
    command = "match", "ada.py", "uct:1", "--games", 1, "--workers", 1, "--csv", "games.csv", "--logs", "."
    assert "--force" in refusal(*command)
    assert (Path("games.csv").read_text(), sorted(os.listdir())) == ("mine", ["ada.py", "games.csv"])
    Path("ada.log").write_text("old")
    assert '"ada (2).log"' in xl_ttt(*command, "--force").stderr
    assert [Path(name).read_text() for name in ("ada.log", "ada (2).log")] == ["old", "new\n"]
    assert Path("games.csv").read_text().startswith("number,x,o")


def test_a_command_line_is_a_gomocup_program():
    brain = f'"{sys.executable}" -m xl_ttt brain mcts:200'
    printed = json.loads(
        xl_ttt("match", brain, "alphabeta", "--games", 2, "--seconds", 60, "--json", "--workers", 1).stdout
    )
    assert printed["draws"] == 2


STALLS = """
import itertools, os
games = itertools.count()
def engine(position, simulations, rng):
    if position.marks.count(".") > 7 and next(games) == 3:
        os.system("sleep 600")
    return position.empty_squares[0]
"""
PROGRAM = "sh -c 'read start; echo OK; while read -r line; do case $line in BEGIN*) sleep 600;; esac; done'"


@pytest.mark.skipif(os.name == "nt", reason="the signals are sent as a POSIX terminal sends them")
@pytest.mark.parametrize(("name", "workers"), [("SIGINT", 1), ("SIGTERM", 1), ("SIGHUP", 2)])
def test_a_signal_keeps_the_games_so_far_and_leaves_no_process(tmp_path, name, workers):
    hand_in(tmp_path, {"queue.py": STALLS})  # no process may take it for the standard library's
    with start(
        "queue.py", "uct:5", "--workers", workers, "--json", "--csv", "games.csv", cwd=tmp_path
    ) as process:
        family = family_of(process, sleepers=workers)
        os.killpg(process.pid, signal.Signals[name])
        printed, said = process.communicate(timeout=120)
    games = json.loads(printed)["games"]
    assert (process.returncode, said) == (
        128 + signal.Signals[name],
        f"Stopped after {len(games)} of 100 games.\n",
    )
    assert len(games) == len((tmp_path / "games.csv").read_text().splitlines()) - 1 >= 3
    eventually(lambda: all(map(has_ended, family)))


@pytest.mark.skipif(os.name == "nt", reason="the program is a shell script")
def test_a_match_that_is_killed_leaves_no_worker_or_program(tmp_path):
    with start(PROGRAM, "uct:5", "--workers", 2, "--games", 1, cwd=tmp_path) as process:
        family = family_of(process, sleepers=1)
        process.kill()
        eventually(lambda: all(map(has_ended, family)))


@contextmanager
def start(*arguments, cwd):
    def heed_signals():  # a CI job may ignore them
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    command = [sys.executable, "-P", "-m", "xl_ttt", "match", "--seconds", "600", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        command, cwd=cwd, start_new_session=True, preexec_fn=heed_signals, **pipes
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["mcts"], "two players"),
        (["mcts", "sh"], "The engine must be"),
        (["mcts", "./absent"], "no program"),
        (["mcts", "uct", "--sims", "0"], "simulations"),
        (["mcts", sys.executable, "--rule", "gravity"], "cannot play under gravity"),
        (["mcts", "uct", "--info", "fast"], "max_node=30000"),
        (["mcts", "uct", "--csv", "absent/games.csv"], "There is no folder"),
        (["mcts", "uct", "--csv", "absent/game.xlsm"], "ends in .csv"),
    ],
)
def test_bad_arguments_get_a_sentence_before_any_game(arguments, cause):
    assert cause in refusal("match", *arguments)
