"""`xl-ttt play` at a real terminal, on a machine with no screen."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from io import StringIO
from select import select

import pytest

from tests.hosts.books import write_book
from xl_ttt.builder.workbook import build
from xl_ttt.cli.prompt import play_at_prompt
from xl_ttt.game.review_text import review
from xl_ttt.hosts.file import read_saved_game
from xl_ttt.install.interpreter import interpreter
from xl_ttt.rules import Position, Shape, shape_of

if sys.platform != "linux":
    pytest.skip("Only on Linux can a test take the screen away", allow_module_level=True)

# A test run that was started in the background ignores Ctrl-C, and would pass that on.
XL_TTT = """
import signal, xl_ttt.cli.main
signal.signal(signal.SIGINT, signal.default_int_handler)
xl_ttt.cli.main.main()
"""
LONGEST_WAIT = 120


class Terminal:
    def __init__(self, descriptor, process):
        self.descriptor, self.process = descriptor, process

    def until(self, text="quit): "):
        shown = b""
        while text.encode() not in shown:
            assert select([self.descriptor], [], [], LONGEST_WAIT)[0], shown
            shown += os.read(self.descriptor, 65536)
        return shown.decode(errors="replace")

    def type(self, keys, until="quit): "):
        os.write(self.descriptor, keys.encode())
        return self.until(until)


@contextmanager
def sitting(book):
    ours, theirs = os.openpty()
    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    environment |= {"HOME": str(book.parent), "TERM": "xterm", "NO_COLOR": "1"}
    command = [sys.executable, "-c", XL_TTT, "play", book]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        try:
            yield Terminal(ours, process)
            assert process.wait(LONGEST_WAIT) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def fresh(folder, size=3, **settings):
    book = folder / "game.xlsm"
    carried = {name: [[value]] for name, value in settings.items()}
    book.write_bytes(build(Shape.of(size, size), interpreter(), carried))
    return book


def test_a_whole_game_is_played_and_each_turn_is_saved(tmp_path):
    book = fresh(tmp_path)
    with sitting(book) as terminal:
        assert "press Enter to go second" in terminal.until()
        assert "You played square 1 and X played square 5" in terminal.type("1\n")
        assert "already taken by X" in terminal.type("5\n")
        assert '"pass" is not a square' in terminal.type("pass\n")
        assert "Hint for O" in terminal.type("hint\n")
        assert read_saved_game(book).position.text == "O../.X./..."
        terminal.type("undo\n")
        assert read_saved_game(book).position.text == ".../.../..."

        shown = terminal.type("\n")
        while not (position := read_saved_game(book).position).finished:
            shown = terminal.type(f"{position.empty_squares[0]}\n", until="or quit")
        assert "Type new, undo or quit" in shown
        assert review(read_saved_game(book).game).text.split(". ")[0] in shown
        terminal.type("NEW\n")
        assert read_saved_game(book).position.text == ".../.../..."
        terminal.type("quit\n", until="The game is saved")


def test_the_computer_takes_its_turn_and_the_end_of_input_keeps_the_game(tmp_path, monkeypatch, capsys):
    book = write_book(tmp_path / "own.xlsx", "O../.../...")
    monkeypatch.setattr(sys, "stdin", StringIO())
    play_at_prompt(book)
    assert "X played square 5" in capsys.readouterr().out
    assert read_saved_game(book).position.text == "O../.X./..."


def test_under_gravity_a_column_is_played_by_its_number(tmp_path, monkeypatch, capsys):
    book = tmp_path / "game.xlsm"
    settings = {"Computer": [["O"]], "NumSim": [[10]]}
    book.write_bytes(build(shape_of(rule="gravity"), interpreter(), settings))
    monkeypatch.setattr(sys, "stdin", StringIO("8\nColumn 2\nhint\n"))
    play_at_prompt(book)
    shown = capsys.readouterr().out
    for words in ("Your column", 'no column "8"', "Column   Win rate", "Hint for X: play column"):
        assert words in shown
    assert [move.square for move in read_saved_game(book).game.log if move.by == "you"] == [37]


def test_ctrl_c_while_the_computer_thinks_keeps_the_players_move(tmp_path):
    book = fresh(tmp_path, 15, Computer="O", Engine="uct", NumSim=10_000_000, MaxSeconds=3600)
    with sitting(book) as terminal:
        terminal.until()
        terminal.type("h8\n", until="Searching")
        terminal.process.send_signal(signal.SIGINT)
        terminal.until("The game is saved")
    assert read_saved_game(book).position == Position.read("h8")
