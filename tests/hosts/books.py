"""Our own workbook, and small ones such as people make for themselves."""

import re
from functools import cache
from io import BytesIO
from pathlib import Path

import openpyxl
import xlsxwriter

from xl_ttt.builder.workbook import build

SAVED = Path(__file__).parent / "saved"
FIRST_RELEASE = SAVED / "first_release.xlsm"
"""Made by `new --portable` and `move --square 1` at commit 02a5866, so O is to move on O../.X./..."""
SECOND_RELEASE, SECOND_LITE = SAVED / "second_release.xlsm", SAVED / "second_release_lite.xlsx"
"""Fresh, as commit 8d4c2ba shipped them."""
THIRD_RELEASE, THIRD_LITE = SAVED / "third_release.xlsm", SAVED / "third_release_lite.xlsx"
"""Fresh, as commit 6a3ef0d shipped them."""
THIRD_ADDED = SAVED / "third_release_added.xlsm"
"""A workbook like the VBA original, after `add --portable` and one `move` at commit 6a3ef0d."""
THIRD_PLAYED = SAVED / "third_release_played.xlsx"
"""A workbook with only Grid, NumSim and Status, after `move --square 1` at commit 6a3ef0d."""
PLAIN_NAMES = {"Grid": "B2:D4", "Status": "F1", "NumSim": "F2"}
PYTHON = r"C:\Zoë\python.exe"
X_TO_WIN = "XX./OO./..."

# Changes to a book that holds X_TO_WIN, by what the status must then say.
FAULTS = {
    "D3 holds the error #N/A": lambda _, sheet: sheet.write_formula("D3", "=NA()", None, "#N/A"),
    "D2 holds the error #DIV/0!": lambda _, sheet: sheet.write_formula("D2", "=1/0", None, "#DIV/0!"),
    "D2 holds a formula": lambda _, sheet: sheet.write_formula("D2", '="."', None, "."),
    'D2 holds "=x"': lambda _, sheet: sheet.write_string("D2", "=x"),
    'B4 holds "é"': lambda _, sheet: sheet.write("B4", "é"),
    "D2 holds TRUE": lambda _, sheet: sheet.write("D2", True),
    "has merged cells": lambda _, sheet: sheet.merge_range("B4:C4", ""),
    "(F2) holds a date": lambda book, sheet: sheet.write("F2", 44_000, book.add_format({"num_format": 14})),
}

# Where Status points, and a change that makes those cells the user's own. F1 then holds "Open".
USERS_STATUSES = {
    "list": ("F1:F3", lambda _, sheet: sheet.write_column("F1", ["Open", "Paid", "Late"])),
    "header": ("F1", lambda _, sheet: sheet.add_table("F1:F4", {"columns": [{"header": "Open"}]})),
}


@cache
def fresh_workbook():
    return build(interpreter=PYTHON)


def write_our_book(path, *sheets):
    """With `sheets`, only those and the hidden ones that xlwings needs, which is far quicker to load."""
    path.write_bytes(_only(*sheets) if sheets else fresh_workbook())
    return path


@cache
def _only(*sheets):
    workbook, file = openpyxl.load_workbook(BytesIO(fresh_workbook())), BytesIO()
    for title in {*workbook.sheetnames} - {*sheets, "xlwings.conf"}:
        del workbook[title]
    for name, defined in list(workbook.defined_names.items()):
        if not all(title in sheets for title, _ in defined.destinations):
            del workbook.defined_names[name]
    workbook.save(file)
    return file.getvalue()


def write_book(path, board=".../.../...", names=PLAIN_NAMES, sheet="Game", change=None, vba=None):
    """The board starts at B2. `change(workbook, worksheet)` may add anything else."""
    with xlsxwriter.Workbook(path) as workbook:
        worksheet = workbook.add_worksheet(sheet)
        for name, address in names.items():
            workbook.define_name(name, reference(sheet, address))
        put_board(worksheet, board)
        if change:
            change(workbook, worksheet)
        if vba:
            workbook.set_vba_name("ThisWorkbook")
            for number, each in enumerate(workbook.worksheets(), 1):
                each.set_vba_name(f"Sheet{number}")
            code_names = [each.vba_codename for each in workbook.worksheets()]
            workbook.add_vba_project(BytesIO(vba(code_names)), is_stream=True)
    return path


def put_board(worksheet, board):
    for down, row in enumerate(board.split("/"), 1):
        worksheet.write_row(down, 1, [None if mark == "." else mark for mark in row])


def reference(sheet, address):
    absolute = re.sub("([A-Z]+|[0-9]+)", r"$\1", address)
    return f"={quoted(sheet)}!{absolute}"


def quoted(sheet):
    return "'{}'".format(sheet.replace("'", "''"))


def add_second_game(workbook, board, sheet="Game (2)"):
    """What Excel makes of a copied sheet: the same names again, scoped to the copy."""
    put_board(workbook.add_worksheet(sheet), board)
    for name, address in PLAIN_NAMES.items():
        workbook.define_name(f"{quoted(sheet)}!{name}", reference(sheet, address))
