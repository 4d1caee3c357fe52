"""The one call. tests/hosts/test_every_host.py holds what it shares with the buttons."""

import shutil
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy
import openpyxl
import pytest
import xlwings as xw
from openpyxl.worksheet.formula import ArrayFormula

from tests.hosts.books import FAULTS, X_TO_WIN, add_second_game, write_book, write_our_book
from tests.hosts.headless import HeadlessExcel
from xl_ttt import Refusal, analyse, best_move, make_move


class InMemory:
    def __init__(self, path):
        self.book = self.workbook = openpyxl.load_workbook(path)


class InExcel:
    def __init__(self, path):
        excel = HeadlessExcel(path)
        self.book, self.workbook = xw.Book(impl=excel), excel.workbook


class OnDisk:
    def __init__(self, path):
        self.book = path

    @property
    def workbook(self):
        return openpyxl.load_workbook(self.book)


@pytest.fixture(params=[InMemory, InExcel, OnDisk])
def opened(request, tmp_path):
    return lambda *board, **options: request.param(write_book(tmp_path / "mine.xlsx", *board, **options))


def board(game, sheet="Game"):
    return "/".join("".join(cell.value or "." for cell in row) for row in game.workbook[sheet]["B2:D4"])


def contents(game):
    cells = [(cell.coordinate, cell.value) for row in game.workbook["Game"] for cell in row if cell.value]
    return cells, list(game.workbook["Game"].defined_names)


def test_it_reads_grid_and_numsim_writes_the_win_rates_and_returns_the_search(opened):
    game = opened("O../.../...", change=lambda _, sheet: sheet.write("F2", 321))
    analysis = make_move(game.book)
    assert (analysis.move, analysis.simulations, board(game)) == (5, 321, "O../.X./...")
    rates = [cell.value for (cell,) in game.workbook["Game"]["K8:K16"]]
    assert rates == pytest.approx([None, *(move.win_rate for move in analysis.moves)])


@pytest.mark.parametrize("square", [1, 1.0, numpy.int64(1), "1"])
def test_a_square_is_played_first(opened, square):
    game = opened()
    make_move(game.book, square=square)
    assert board(game) == "O../.X./..."


def test_the_player_is_the_computers_side(opened):
    game = opened(X_TO_WIN)
    assert make_move(game.book, player="o").player == "O"
    assert board(game) == "XX./OOO/..."


def test_a_sheet_is_played_by_its_name(opened):
    game = opened(change=lambda workbook, _: add_second_game(workbook, X_TO_WIN, "Two"))
    make_move(game.book, sheet="two")
    assert (board(game), board(game, "Two")) == (".../.../...", "XXX/OO./...")


@pytest.mark.parametrize(("start", "square"), [("XXX/OO./...", None), ("OO./XX./...", 3)])
def test_a_finished_game_gives_none(opened, start, square):
    assert make_move(opened(start).book, square=square) is None


@pytest.mark.parametrize(
    ("start", "arguments", "cause"),
    [
        ("X../.?./...", {}, "C3"),
        ("X../.../...", {}, "your turn"),
        ("X../.../...", {"square": 1}, "taken"),
        (X_TO_WIN, {"square": 2.5}, "square must be"),
        (X_TO_WIN, {"square": True}, "square must be"),
        (X_TO_WIN, {"player": "Z"}, "player"),
        (X_TO_WIN, {"sheet": "Gone"}, "Gone"),
        (X_TO_WIN, {"sheet": 0}, "by its name"),
    ],
)
def test_bad_input_is_a_refusal_and_changes_nothing(opened, start, arguments, cause):
    game = opened(start)
    before = contents(game)
    with pytest.raises(Refusal, match=cause):
        make_move(game.book, **arguments)
    assert contents(game) == before


def test_cells_that_were_left_alone_are_a_warning(opened):
    game = opened(change=lambda _, sheet: sheet.write("K8", 0.2))
    with pytest.warns(UserWarning, match="K8 is in use") as caught:
        make_move(game.book)
    assert (game.workbook["Game"]["K8"].value, caught[0].filename) == (0.2, __file__)


@pytest.mark.parametrize("complaint", FAULTS)
def test_openpyxl_names_the_cell_of_a_fault(tmp_path, complaint):
    game = InMemory(write_book(tmp_path / "mine.xlsx", X_TO_WIN, change=FAULTS[complaint]))
    with pytest.raises(Refusal, match=complaint.partition(" ")[0]):
        make_move(game.book)


@pytest.mark.parametrize(
    ("cell", "value", "cause"),
    [
        ("D2", "#N/A", "error #N/A"),
        ("D2", date.today(), "date"),
        ("A2", ArrayFormula("A2:B2", "=1"), "formula"),
    ],
)
def test_openpyxl_never_takes_an_error_a_date_or_a_spill_for_a_square(tmp_path, cell, value, cause):
    game = InMemory(write_book(tmp_path / "mine.xlsx"))
    game.book["Game"][cell] = value
    with pytest.raises(Refusal, match=cause):
        make_move(game.book)


def test_reading_adds_no_cells_that_would_move_openpyxls_next_row(tmp_path):
    game = InMemory(write_book(tmp_path / "mine.xlsx", "X../.../..."))
    with pytest.raises(Refusal):
        make_move(game.book)
    assert game.book["Game"].dimensions == "B2:B2"


def test_openpyxl_respects_protection_and_a_read_only_workbook(tmp_path):
    path = write_book(tmp_path / "mine.xlsx", change=lambda _, sheet: sheet.protect())
    for options, cause in (({}, "protected"), ({"read_only": True}, "read_only")):
        with pytest.raises(Refusal, match=cause):
            make_move(openpyxl.load_workbook(path, **options))


def test_with_no_book_it_plays_in_the_one_that_called_runpython_and_tells_the_player(tmp_path):
    with HeadlessExcel(write_book(tmp_path / "mine.xlsx", X_TO_WIN, {"Grid": "B2:D4"})).as_caller() as excel:
        exec("import xl_ttt; xl_ttt.make_move()")
    assert (board(excel), excel.messages) == ("XXX/OO./...", ["X played square 3; X wins."])


def test_a_large_board_is_played_in_one_call(tmp_path):
    game = InMemory(write_our_book(tmp_path / "game.xlsm", "Four in a row"))
    assert make_move(game.book, sheet="Four in a row", square="4").position.marks.index("O") == 38


def test_a_game_file_is_played_too(tmp_path):
    (path := tmp_path / "game.sgf").write_text("(;GM[4]SZ[3];B[aa];W[ab];B[ba];W[bb])")
    assert make_move(str(path)).move == 3
    assert "B[ca]" in path.read_text()


@pytest.mark.parametrize("book", [5, [["X"]], openpyxl.Workbook().active])
def test_anything_else_is_no_book(book):
    with pytest.raises(Refusal, match="openpyxl Workbook, an xlwings Book or a path"):
        make_move(book)


@pytest.mark.parametrize("mac", [False, True])
def test_a_board_may_be_openpyxls_cells_or_an_xlwings_range(tmp_path, mac):
    excel = HeadlessExcel(write_book(tmp_path / "mine.xlsx", X_TO_WIN), mac)
    for cells in (excel.workbook["Game"]["B2:D4"], xw.Book(impl=excel).sheets["Game"]["B2:D4"]):
        assert (analyse(cells, 50), best_move(cells, 50)) == (analyse(X_TO_WIN, 50), (0, 2))


def test_an_error_in_those_cells_is_no_empty_square(tmp_path):
    excel = HeadlessExcel(write_book(tmp_path / "mine.xlsx", X_TO_WIN))
    excel.workbook["Game"]["D2"] = "#N/A"
    for cells in (excel.workbook["Game"]["B2:D4"], xw.Book(impl=excel).sheets["Game"]["B2:D4"]):
        with pytest.raises(Refusal, match='Square 3 holds "#N/A"'):
            analyse(cells)


def test_a_whole_workbook_or_sheet_is_no_board_and_the_sentence_names_the_remedy(tmp_path):
    game = InExcel(write_book(tmp_path / "mine.xlsx"))
    for whole in (game.book, game.book.sheets["Game"], game.workbook, game.workbook["Game"]):
        with pytest.raises(Refusal, match=r"give its cells.*make_move"):
            best_move(whole)


def test_importing_the_package_loads_only_the_standard_library():
    program = "import sys; known = set(sys.modules); import xl_ttt; print(*set(sys.modules) - known)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert {name.partition(".")[0] for name in loaded.stdout.split()} - sys.stdlib_module_names == {"xl_ttt"}


def test_the_readmes_test_passes(tmp_path, monkeypatch):
    root = Path(__file__).parents[1]
    shutil.copytree(root / "workbook", tmp_path / "workbook")
    monkeypatch.chdir(tmp_path)
    code = (root / "README.md").read_text("utf-8").partition("```python\n")[2].partition("```")[0]
    exec(code, defined := {})
    (test,) = (value for name, value in defined.items() if name.startswith("test_"))
    test()
