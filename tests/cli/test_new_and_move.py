import json
import sys

import openpyxl
import pytest

from tests.cli.running import refusal, xl_ttt
from tests.hosts.books import write_book
from xl_ttt.builder.lite.addin import read_settings
from xl_ttt.hosts.file import read_saved_game
from xl_ttt.rules import Shape


def test_a_game_is_played_in_a_new_workbook(tmp_path):
    book = tmp_path / "game.xlsm"
    xl_ttt("new", book)
    assert sys.executable in [cell.value for cell in openpyxl.load_workbook(book)["xlwings.conf"]["B"]]
    printed = json.loads(xl_ttt("move", book, "--square", 1, "--json").stdout)
    assert (printed["player"], printed["move"], printed["board"]) == ("X", 5, "O../.X./...")

    saved = book.read_bytes()
    assert refusal("move", book).startswith("It is your turn")
    assert "--force" in refusal("new", book)
    assert "│ O │ O │ X │" in xl_ttt("move", book, "--square", 2, "-o", tmp_path / "copy.xlsm").stdout
    assert book.read_bytes() == saved

    xl_ttt("new", book, "--force", "--size", "6x7", "--win-length", 4)
    assert read_saved_game(book).position.shape == Shape.of(6, 7, 4)


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_a_workbook_is_never_replaced_by_its_own_game(tmp_path, force):
    book = write_book(tmp_path / "mine.xlsm")
    before = book.read_bytes()
    (tmp_path / "link.xlsm").symlink_to(book)
    line = refusal("new", book, "--from", tmp_path / "link.xlsm", *force)
    assert ("would be lost" in line, "--force" in line, book.read_bytes()) == (True, False, before)


def test_the_lite_edition_is_a_workbook_that_takes_over_a_game_or_its_code_alone(tmp_path):
    old, book = write_book(tmp_path / "old.xlsx", "XO./.../..."), tmp_path / "game.xlsx"
    assert "search for xlwings" in xl_ttt("new", book, "--lite", "--from", old).stdout
    assert json.loads(xl_ttt("move", book, "--json").stdout)["board"].startswith("XO")
    xl_ttt("new", tmp_path / "main.py", "--lite")
    assert (tmp_path / "main.py").read_text(encoding="utf-8") == read_settings(book)["main.py"]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("game.xlsx", [], "add --lite"),
        ("game.xlsm", ["--lite"], "must end in .xlsx"),
        ("main.py", ["--lite", "--from", "old.xlsm"], "leave out --from"),
        ("game.xlsm", ["--size", "21"], "3 to 20"),
        ("game.xlsm", ["--size", "4", "--win-length", "5"], "from 3 to 4"),
        ("game.xlsm", ["--size", "4", "--from", "old.xlsm"], "leave out --size"),
        ("game.xlsm", ["--sheet", "Game"], "needs --from"),
    ],
)
def test_a_refused_new_writes_nothing(tmp_path, name, options, cause):
    assert cause in refusal("new", tmp_path / name, *options)
    assert list(tmp_path.iterdir()) == []
