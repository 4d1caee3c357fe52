"""The built workbook's layout held in memory, for pressing buttons without a file."""

from copy import copy
from functools import cache
from io import BytesIO

from xlsxwriter import Workbook

from xl_ttt.builder.workbook import lay_out
from xl_ttt.rules import TIC_TAC_TOE
from xl_ttt.sheet.actions import perform
from xl_ttt.sheet.cells import Area
from xl_ttt.sheet.host import Snapshot
from xl_ttt.sheet.outcome import Press
from xl_ttt.sheet.scope import Scope


@cache
def _laid_out(shape):
    host = Snapshot()
    lay_out(Workbook(BytesIO()), host, shape, None)
    return host


class Table:
    def __init__(self, host, values, sheet="Game"):
        self.host, self.sheet = host, sheet
        for name, value in values.items():
            self[name] = value

    @classmethod
    def ours(cls, shape=TIC_TAC_TOE, **values):
        host = copy(_laid_out(shape))
        vars(host).update({name: copy(value) for name, value in vars(host).items()})
        return cls(host, {"Seed": 1} | values)

    @classmethod
    def original(cls, rows=3, columns=3, **values):
        """Only Grid and NumSim, as in the VBA original."""
        host = Snapshot()
        host.define("Grid", Area("Game", 2, 2, rows, columns))
        host.define("NumSim", Area("Game", 1, 1))
        return cls(host, values)

    def press(self, action="make_move", square=None, **options):
        outcome = perform(Press(action, self.sheet, square, **options), self.host)
        self.host.apply(outcome.writes)
        if outcome.record:
            kept = [name for name in self.host.defined_names if name[::2] != outcome.record[::2]]
            self.host.defined_names = [*kept, outcome.record]
        return outcome

    def area(self, name):
        return name if isinstance(name, Area) else Scope(self.host, self.sheet).area(name)

    def rows(self, name):
        return [[cell.value for cell in row] for row in self.host.read(self.area(name))]

    def put_cell(self, area, cell):
        self.host.fill(area, [[cell.value]])
        self.host.formulas += [area] * cell.has_formula

    def __getitem__(self, name):
        """Board text for a board, one value for a cell, and otherwise the values row by row."""
        if name in ("Grid", "LabGrid"):
            return "/".join("".join(mark or "." for mark in row) for row in self.rows(name))
        values = [value for row in self.rows(name) for value in row]
        return values if len(values) > 1 else values[0]

    def __setitem__(self, name, value):
        rows = [[value]]
        if name in ("Grid", "LabGrid"):
            rows = [[None if mark == "." else mark for mark in row] for row in value.split("/")]
        self.host.fill(self.area(name), rows)
