"""The named cells of a workbook file."""

import openpyxl

from tests.hosts.file.books import write_cells
from xl_ttt.hosts.file import open_workbook
from xl_ttt.sheet.cells import Write
from xl_ttt.sheet.scope import Scope


def set_up(path, board=None, sheet="Game", **settings):
    values = {name: [[value]] for name, value in ({"Seed": 1} | settings).items()}
    if board:
        values["Grid"] = [[None if mark == "." else mark for mark in row] for row in board.split("/")]
    with open_workbook(path) as host:
        writes = [Write(Scope(host, sheet).area(name), rows) for name, rows in values.items()]
    write_cells(path, writes)
    return path


def read(path, name, sheet="Game"):
    """The values of a name or an address, row by row."""
    workbook = openpyxl.load_workbook(path, read_only=True, data_only=True)
    defined = workbook[sheet].defined_names.get(name) or workbook.defined_names.get(name)
    address = next(defined.destinations)[1].replace("$", "") if defined else name
    cells = workbook[sheet][address]
    values = [cell.value for row in cells for cell in row] if ":" in address else [cells.value]
    workbook.close()
    return values
