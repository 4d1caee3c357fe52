"""A whole sitting, as a new user has it: the README's command on an empty home, a mouse and a keyboard."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests import minimax
from tests.builder.editing.own_books import write_original
from tests.calc.driver import PATIENCE, find_soffice, join_calc, start_screen
from tests.hosts.books import SECOND_RELEASE
from xl_ttt.install.calc import is_trusted
from xl_ttt.install.machine import this_machine
from xl_ttt.sheet.functions import win_rates

BOOK = "tic_tac_toe.xlsm"
QUESTION = "[y/n]"


class User:
    def __init__(self, home, soffice, environment):
        self.home, self._soffice, self._environment = home, soffice, environment

    def run(self, *arguments, typing=""):
        """A command in a terminal."""
        keyboard, terminal = os.openpty()
        with open(keyboard, "w") as keys, open(terminal) as stdin:
            print(typing, end="", file=keys, flush=True)
            command = [shutil.which("xl-ttt", path=self._environment["PATH"]), *arguments]
            options = {"cwd": self.home, "env": self._environment, "timeout": 3 * PATIENCE}
            return subprocess.run(command, stdin=stdin, capture_output=True, text=True, **options)

    @contextmanager
    def playing(self, *book, typing=""):
        """What `xl-ttt play` printed, and the Calc that it opened, which is quit afterwards."""
        result = self.run("play", *book, typing=typing)
        assert result.returncode == 0, result.stderr
        [profile] = (self.home / ".xl-ttt" / "trusted").iterdir()
        soffice = [self._soffice, f"-env:UserInstallation={profile.as_uri()}"]
        with join_calc(book[0] if book else BOOK, soffice, self._environment, self.home) as calc:
            yield result.stdout, calc


@pytest.fixture
def user(tmp_path, calc_version):
    soffice = find_soffice(calc_version)
    path = os.pathsep.join(map(os.path.dirname, [soffice, sys.executable])) + os.pathsep + os.environ["PATH"]
    with start_screen(tmp_path, path) as environment:
        yield User(tmp_path, soffice, environment)


def marks(calc):
    return calc.board().replace("/", "")


def wait_for_marks(calc, count):
    calc.wait_for(lambda: 9 - marks(calc).count(".") == count)
    calc.settle()


def test_open_play_ask_the_formula_save_come_back_and_finish(user):
    with user.playing(typing="y\n") as (printed, calc):
        assert printed.count(QUESTION) == 1
        assert not calc.has_dialog()
        calc.double_click("Grid", 0, 0)
        wait_for_marks(calc, 2)
        assert calc.board() == "O../.X./..."

        calc.click_at(calc.cell_point("B2"))
        calc.type("=BESTMOVE(Grid)\n")
        assert calc.wait_for(lambda: calc.value("B2")) in minimax.sound_moves(marks(calc), "O")
        calc.click_at(calc.cell_point("C2"))
        calc.type("=GAMESTATUS(Grid)\n")
        assert calc.wait_for(lambda: calc.value("C2")).startswith("O to move")
        calc.save()

    assert user.run("doctor", BOOK).stderr == "Failed: Last save.\n"

    with user.playing() as (printed, calc):
        assert ("Repaired" in printed, QUESTION in printed, calc.has_dialog()) == (True, False, False)
        assert calc.board() == "O../.X./..."
        for count in (4, 6, 8, 9):  # the formula plays O perfectly, so the game lasts
            square = divmod(int(calc.value("B2")) - 1, 3)
            if count == 4:
                calc.click_at(calc.cell_point("Grid", *square))
                calc.type("o\n")
                calc.click("Make Move")
            else:
                calc.double_click("Grid", *square)
            wait_for_marks(calc, count)
        assert "draw" in calc.text("Status").lower()

    assert user.run("doctor", BOOK).returncode == 0
    [settings] = user.home.glob(".*/**/registrymodifications.xcu")  # so the user's own are untouched
    assert ".xl-ttt" in settings.parts
    assert "Security/Scripting" not in settings.read_text()


def test_a_game_saved_as_ods_goes_on_by_double_click_and_by_button(calc, user):
    user.run("new", BOOK)
    calc.open(user.home / BOOK)
    calc.double_click("Grid", 0, 0)
    wait_for_marks(calc, 2)
    calc.save_as(user.home / "saved.ods")
    shutil.copy(user.home / "saved.ods", user.home / "game.ods")  # the first is still open

    with user.playing("game.ods", typing="y\n") as (_, reopened):
        reopened.double_click("Grid", 0, 1)
        wait_for_marks(reopened, 4)
        reopened.click("Undo")
        wait_for_marks(reopened, 2)
        reopened.save()
    assert is_trusted(this_machine()._replace(home=user.home), user.home / "game.ods")


def test_a_button_of_the_users_own_outlasts_two_saves_and_so_does_their_yes(calc, user):
    report = {"Module1": 'Sub Report()\n    Range("A1").Value = "reported"\nEnd Sub\n'}
    mine = {"macro": "Report", "caption": "Mine"}
    write_original(user.home / "own.xlsm", report, change=lambda _, sheet: sheet.insert_button("A9", mine))
    user.run("add", "own.xlsm", "-o", BOOK)
    with user.playing(typing="y\n") as (_, first):
        first.add_sheet("Notes", 1)
        first.save()
    for _ in range(2):  # the second time, the buttons come from a copy that Calc has saved
        for _ in range(2):
            calc.open(user.home / BOOK, macros=False)
            calc.save()
        with user.playing() as (printed, reopened):
            assert (QUESTION in printed, "are back" in printed) == (False, calc.version < (7, 5))
            reopened.click("Mine")
            reopened.wait_for(lambda: reopened.value("A1") == "reported")
            reopened.click("New Game")
            wait_for_marks(reopened, 0)


def test_a_move_on_a_large_board_is_drawn_although_a_formula_watches_another_sheet(calc, user):
    user.run("new", BOOK)
    calc.open(user.home / BOOK)
    calc.enter("B21", "=BESTMOVE(Grid)")
    calc.wait_for(lambda: calc.value("B21"))
    calc.show("Five in a row")
    calc.enter("NumSim", 50)
    left, top = calc.cell_point("Grid", 7, 7)
    beside_the_mark = left + 8, top + 8
    plain = calc.colour_at(beside_the_mark)
    calc.double_click("Grid", 7, 7)
    calc.wait_for(lambda: "X" in calc.board())
    left, top = calc.cell_point("Grid", *divmod(marks(calc).index("X"), 15))
    calc.wait_for(lambda: calc.colour_at((left + 8, top + 8)) != plain)  # the last move is shaded


def test_formulas_follow_the_rule_of_their_sheet_or_the_one_after_their_gaps(calc, user):
    user.run("new", BOOK)
    calc.open(user.home / BOOK)
    calc.show("Four in a row")
    for down, across, mark in ((5, 3, "X"), (4, 3, "X"), (3, 3, "X"), (5, 0, "O"), (4, 0, "O")):
        calc.enter("Grid", mark, down, across)
    formulas = {
        "=BESTMOVE(Grid;50)": 18,
        '=BESTMOVE(454545;;;;;;;"gravity")': 18,
        '=GAMESTATUS("4545454";;;"gravity")': "X wins",
        '=INDEX(WINRATEMAP("O../.X./...";300;"O";3;"uct";1;0);1;2)': win_rates(
            "O../.X./...", 300, "O", 3, "uct", 1, 0
        )[0][1],
    }
    for down, formula in enumerate(formulas):
        calc.enter("C30:C33", formula, down)
    assert [value for (value,) in calc.values("C30:C33")] == list(formulas.values())


def test_the_second_releases_workbook_plays_both_games_with_its_own_vba(calc, tmp_path):
    calc.open(shutil.copy(SECOND_RELEASE, tmp_path))
    calc.double_click("Grid", 0, 0)
    wait_for_marks(calc, 2)
    assert (calc.board(), calc.value("D6") in minimax.sound_moves(marks(calc), "O")) == ("O../.X./...", True)
    calc.show("Five in a row")
    calc.enter("NumSim", 50)
    calc.double_click("Grid", 7, 7)
    calc.wait_for(lambda: "your turn" in calc.text("Status"))
    assert sorted(marks(calc).replace(".", "")) == ["O", "X"]
