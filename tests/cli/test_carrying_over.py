"""`xl-ttt new --from`, for a workbook that has several games or a file that has a rule."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.cli.running import refusal, xl_ttt
from tests.hosts.file.books import write_cells
from xl_ttt.hosts.file import open_workbook, play_in_file, read_saved_game
from xl_ttt.rules import shape_of
from xl_ttt.sheet.carry_over import carry_over
from xl_ttt.sheet.cells import Write
from xl_ttt.sheet.scope import Scope, game_sheets

RELEASED = Path(__file__).parents[1] / "hosts" / "saved" / "second_release.xlsm"
FIVE = "Five in a row"


def games_in(path):
    with open_workbook(path) as host:
        return {title: carry_over(host, title) for title in game_sheets(host)}


def put(path, sheet, **values):
    with open_workbook(path) as host:
        scope = Scope(host, sheet)
        writes = [Write(scope.area(name).cell(0, 0), [[value]]) for name, value in values.items()]
    write_cells(path, writes)


@pytest.fixture
def old(tmp_path):
    return Path(shutil.copy(RELEASED, tmp_path / "old.xlsm"))


def test_every_game_comes_along_with_its_score_and_settings(old, tmp_path):
    put(old, FIVE, ttt_Score=7, NumSim=20, Level="Hard")
    play_in_file(old, action="new_game", sheet=FIVE)
    play_in_file(old, square="h8", sheet=FIVE)
    said = xl_ttt("new", tmp_path / "new.xlsm", "--from", old).stdout
    games = games_in(tmp_path / "new.xlsm")
    assert games.pop("Four in a row")[0] == shape_of(rule="gravity")
    assert games == games_in(old)
    assert (games[FIVE][1]["ttt_Score"][0][0], len(games[FIVE][1]["ttt_MoveLog"])) == (7, 2)
    assert 'the games on "Game" and "Five in a row"' in said
    assert "stay behind in old.xlsm: the Lab's board and settings" in said


def test_a_game_with_a_fault_stays_behind_and_is_named(old, tmp_path):
    put(old, FIVE, NumSim="lots")
    said = xl_ttt("new", tmp_path / "new.xlsm", "--from", old).stdout
    assert 'The game on "Five in a row" was not carried over. NumSim' in said


def test_a_users_games_get_sheets_whatever_they_are_called(tmp_path):
    book, titles = openpyxl.Workbook(), {"Mine": "$B$2:$E$5", "Game": "$B$2:$D$4", "Bob's go!": "$A$1:$E$5"}
    book.active.title = "Budget"
    for title, cells in titles.items():
        sheet = book.create_sheet(title)
        sheet["B2"] = "x"
        board = f"{openpyxl.utils.quote_sheetname(title)}!{cells}"
        sheet.defined_names["Grid"] = openpyxl.workbook.defined_name.DefinedName("Grid", attr_text=board)
    book.save(tmp_path / "old.xlsx")
    said = xl_ttt("new", tmp_path / "new.xlsm", "--from", tmp_path / "old.xlsx").stdout
    sides = {title: shape.rows for title, (shape, _) in games_in(tmp_path / "new.xlsm").items()}
    assert sides == {"Game": 4, "Game (2)": 3, "Bob’s go_": 5}
    assert 'the sheet "Budget"' in said


def test_a_game_file_keeps_its_rule(tmp_path):
    (tmp_path / "game.sgf").write_text("(;FF[4]GM[4]SZ[9]RU[Renju];B[ee];W[ef])")
    assert "renju" in xl_ttt("new", tmp_path / "new.xlsm", "--from", tmp_path / "game.sgf").stdout
    assert read_saved_game(tmp_path / "new.xlsm").position.shape == shape_of(9, rule="renju")


@pytest.mark.parametrize(("option", "value"), [("--rule", "renju"), ("--game", 2)])
def test_options_that_do_not_fit_a_workbook_are_refused(old, tmp_path, option, value):
    assert option in refusal("new", tmp_path / "new.xlsm", "--from", old, option, value)
