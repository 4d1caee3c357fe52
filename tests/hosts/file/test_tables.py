import openpyxl
import pytest

from tests.hosts.books import X_TO_WIN, write_book
from xl_ttt.hosts.file import play_in_file
from xl_ttt.rules import Refusal


def with_table(address, name):
    return lambda _, sheet: sheet.add_table(address, {"name": name, "header_row": name != "Grid"})


def test_a_status_that_is_a_tables_header_is_kept(tmp_path):
    names = {"Grid": "B2:D4", "Status": "G1"}
    path = write_book(tmp_path / "a.xlsx", X_TO_WIN, names, "Bob's", with_table("G1:H5", "Jobs"))
    assert "was left alone, because G1 belongs to the table Jobs" in play_in_file(path).status
    sheet = openpyxl.load_workbook(path).active
    assert (sheet["G1"].value, sheet["D2"].value) == ("Column1", "X")


def test_a_table_named_grid_is_called_a_table(tmp_path):
    path = write_book(tmp_path / "a.xlsx", X_TO_WIN, {}, change=with_table("B2:D4", "Grid"))
    with pytest.raises(Refusal, match="Grid is a table: convert it to a range"):
        play_in_file(path)
