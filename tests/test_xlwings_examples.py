"""The example of docs/porting.md, run through xlwings' own Book, Sheet and Range."""

import inspect
from pathlib import Path

import pytest

from examples import plain_xlwings
from tests.hosts.books import write_book
from tests.hosts.headless import HeadlessExcel
from xl_ttt import Position


def after_make_move(path, board):
    excel = HeadlessExcel(write_book(path, board, change=lambda _, sheet: sheet.write("F2", 3000)))
    with excel.as_caller():
        plain_xlwings.make_move()
    sheet = excel.workbook.active
    position = Position.read([[cell.value for cell in row] for row in sheet["B2:D4"]])
    return position.text, sheet["K6"].value, [cell.value for (cell,) in sheet["K8:K16"]]


def test_the_macro_plays_and_fills_the_originals_cells(tmp_path):
    board, square, rates = after_make_move(tmp_path / "book.xlsx", "XX./OO./...")
    assert (board, square, rates[2]) == ("XXX/OO./...", 3, 1)
    assert [number for number, rate in enumerate(rates, 1) if rate is None] == [1, 2, 4, 5]


def test_the_macro_leaves_a_finished_game_alone(tmp_path):
    assert after_make_move(tmp_path / "book.xlsx", "OOO/XX./...") == ("OOO/XX./...", None, [None] * 9)


@pytest.mark.parametrize(
    ("board", "arguments", "square"),
    [
        (".XO/.X./XOO", {}, 6),
        ("XOX/XOO/OX.", {}, 9),
        ("xx./oo./...", {"player": "o"}, 6),
        ("XXX/OO./...", {}, ""),
    ],
)
def test_the_formula_blocks_draws_wins_and_stops(board, arguments, square):
    rows = [[None if mark == "." else mark for mark in row] for row in board.split("/")]
    assert plain_xlwings.BESTMOVE(board=rows, simulations=3000, **arguments) == square


def test_the_manual_quotes_the_code_as_it_is():
    manual = Path(__file__).parents[1] / "docs" / "porting.md"
    assert inspect.getsource(plain_xlwings.make_move) in manual.read_text("utf-8")
