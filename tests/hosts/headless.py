"""An xlwings back end on openpyxl, so that the real macro runs through xlwings' own Book, Names and Range.

It hands values over as pywin32 does, or as appscript does with `mac=True`, parses what is entered as
Excel would, and logs each call that would cross into Excel's process.
"""

import re
from contextlib import contextmanager, suppress
from datetime import date, time
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import openpyxl
import xlwings as xw
from openpyxl.utils import range_boundaries
from openpyxl.workbook.defined_name import DefinedName
from xlwings import base_classes

from tests.hosts.books import quoted, reference
from xl_ttt.hosts.bridge.wire import escaped
from xl_ttt.sheet.cells import Area

COM_ERRORS = {
    "#NULL!": 2000, "#DIV/0!": 2007, "#VALUE!": 2015, "#REF!": 2023, "#NAME?": 2029, "#NUM!": 2036,
    "#N/A": 2042, "#SPILL!": 2045,
}  # fmt: skip
MISSING_VALUE = object()  # AppleScript's "missing value"


def com_error(code):
    return 0x800A0000 + code - 2**32


def _cleaned(rows, _dates, empty, _numbers, err_to_str):
    errors = {com_error(code): text if err_to_str else empty for text, code in COM_ERRORS.items()}
    return [[errors.get(value, value) for value in row] for row in rows]


# What xlwings' `Range.value` asks of a back end. Text, numbers and blanks need no converting.
CONVERTERS = SimpleNamespace(
    type="desktop", clean_value_data=_cleaned, prepare_xl_data_element=lambda value, _: value
)


class HeadlessExcel(base_classes.Book):
    def __init__(self, path, mac=False):
        self.path, self.mac = Path(path), mac
        self.calls = []
        self.messages = []
        self.refuses_writes = False
        self.revision_lines = ["revision\t2"]  # the VBA of the first two releases sends none
        self.application = SimpleNamespace(
            pid=0,
            calculation="automatic",
            engine=CONVERTERS,
            alert=lambda text, *_: self.messages.append(text),
            run=self._run_macro,
        )
        self.spilled = set()  # cells filled by a neighbour's formula, so with none of their own
        self.workbook = openpyxl.load_workbook(path)
        self.saved_results = openpyxl.load_workbook(path, data_only=True)

    @contextmanager
    def as_caller(self):
        """Make this the workbook that `xlwings.Book.caller()` finds."""
        xw.Book(impl=self).set_mock_caller()
        try:
            with mock.patch("xl_ttt.hosts.xlwings_book._on_mac", return_value=self.mac):
                yield self
        finally:
            del xw.Book._mock_caller

    def call(self, name, result=None):
        self.calls.append(name)
        return result

    def native(self, **properties):
        """The `api` of an object: COM's properties, or their AppleScript twins."""
        return Native(self, properties)

    @property
    def app(self):
        return self.call("Application", self.application)

    @property
    def name(self):
        return self.call("Workbook.Name", self.path.name)

    def _run_macro(self, name, arguments):
        if name != f"'{self.path.name}'!TttNameList" or self.path.suffix != ".xlsm":
            raise OSError(f"Cannot run the macro {name}.")
        lines = [
            "\t".join(map(escaped, ["name", name, scope, f"={defined.attr_text}"]))
            for scope, owner in [*((sheet.title, sheet) for sheet in self.workbook), ("", self.workbook)]
            for name, defined in owner.defined_names.items()
        ]
        lines += [
            "\t".join(map(escaped, ["table", name, "", reference(sheet.title, address)]))
            for sheet in self.workbook
            for name, address in sheet.tables.items()
        ]
        return self.call("Run", "\n".join([*self.revision_lines, *lines, "end"]))

    @property
    def names(self):
        return self.call("Names", Names(self))

    @property
    def sheets(self):
        return self.call("Worksheets", Sheets(self))


class Native:
    def __init__(self, excel, properties):
        self.excel, self.properties = excel, properties

    def __getattr__(self, name):
        if not self.excel.mac:
            return self.excel.call(name, self.properties[name])
        spelt = {re.sub("(?<=.)(?=[A-Z])", "_", key).lower(): value for key, value in self.properties.items()}
        return SimpleNamespace(get=lambda: self.excel.call(name, spelt[name]))


class Names(base_classes.Names):
    def __init__(self, excel, worksheet=None):
        self.excel, self.worksheet = excel, worksheet
        self.defined = [] if worksheet else list(excel.workbook.defined_names.items())
        for sheet in [worksheet] if worksheet else excel.workbook:
            prefix = sheet.title if sheet.title.isalnum() else quoted(sheet.title)
            self.defined += [(f"{prefix}!{name}", defined) for name, defined in sheet.defined_names.items()]

    def __len__(self):
        return self.excel.call("Names.Count", len(self.defined))

    def __call__(self, number):
        return self.excel.call("Names.Item", Name(self.excel, *self.defined[number - 1], self.worksheet))

    def add(self, name, refers_to):
        self.excel.call("Names.Add")
        self.worksheet.defined_names.add(DefinedName(name, attr_text=refers_to.removeprefix("=")))


class Name(base_classes.Name):
    def __init__(self, excel, spelling, defined, worksheet):
        self.excel, self.spelling, self.defined, self.worksheet = excel, spelling, defined, worksheet

    def delete(self):
        del self.worksheet.defined_names[self.excel.call("Name.Delete", self.defined.name)]

    @property
    def name(self):
        return self.excel.call("Name.Name", self.spelling)

    @property
    def refers_to(self):
        return self.excel.call("Name.RefersTo", f"={self.defined.attr_text}")


class Sheets(base_classes.Sheets):
    def __init__(self, excel):
        self.excel = excel

    def __iter__(self):
        return (self(sheet.title) for sheet in self.excel.workbook)

    def __call__(self, name):
        found = next(sheet for sheet in self.excel.workbook if sheet.title.casefold() == name.casefold())
        return self.excel.call("Worksheets.Item", Sheet(self.excel, found))

    @property
    def active(self):
        return self(self.excel.workbook.active.title)


class Sheet(base_classes.Sheet):
    def __init__(self, excel, worksheet):
        self.excel, self.worksheet = excel, worksheet

    @property
    def api(self):
        return self.excel.native(ProtectContents=bool(self.worksheet.protection.sheet))

    @property
    def name(self):
        return self.excel.call("Worksheet.Name", self.worksheet.title)

    @property
    def names(self):
        return self.excel.call("Names", Names(self.excel, self.worksheet))

    @property
    def tables(self):
        return [
            SimpleNamespace(name=name, range=self.range(address))
            for name, address in self.worksheet.tables.items()
        ]

    def range(self, arg1, arg2=None):
        if isinstance(arg1, tuple):
            arg1 = Area("", *arg1).address
        elif arg2 is not None:
            arg1 = f"{arg1.grid[0][0].coordinate}:{arg2.grid[-1][-1].coordinate}"
        elif defined := self.excel.workbook.defined_names.get(arg1):
            ((_, arg1),) = defined.destinations
        return self.excel.call("Range", Range(self, arg1))

    @property
    def book(self):
        return self.excel


class Range(base_classes.Range):
    def __init__(self, sheet, address):
        self.excel, self.parent = sheet.excel, sheet
        self._address = address
        left, top, right, bottom = range_boundaries(address)
        self.grid = list(sheet.worksheet.iter_rows(top, bottom, left, right))

    def __len__(self):
        return len(self.grid) * len(self.grid[0])

    def __call__(self, row, column=None):
        """One cell, by its row and column or by its number, counting from 1."""
        down, across = divmod(row - 1, self.shape[1]) if column is None else (row - 1, column - 1)
        return Range(self.parent, self.grid[0][0].offset(down, across).coordinate)

    @property
    def sheet(self):
        return self.parent

    @property
    def address(self):
        return self._address

    @property
    def row(self):
        return self.grid[0][0].row

    @property
    def column(self):
        return self.grid[0][0].column

    @property
    def shape(self):
        return len(self.grid), len(self.grid[0])

    @property
    def api(self):
        return self.excel.native(
            Locked=self._of_all(lambda cell: cell.protection.locked),
            StringValue=str(self._result(self.grid[0][0]).value or ""),
        )

    @property
    def merge_cells(self):
        merged = self.parent.worksheet.merged_cells
        return self.excel.call("MergeCells", self._of_all(lambda cell: cell.coordinate in merged))

    @property
    def formula(self):
        return self.excel.call("Formula", self._block(self._formula))

    @property
    def raw_value(self):
        return self.excel.call("Value", self._block(self._value))

    @raw_value.setter
    def raw_value(self, entries):
        self.excel.call("Value=")
        locked = self.parent.worksheet.protection.sheet and any(
            c.protection.locked for row in self.grid for c in row
        )
        if locked or self.excel.refuses_writes:
            if self.excel.mac:
                return
            raise OSError("The cell or chart you're trying to change is on a protected sheet.")
        for cells, row in zip(self.grid, entries if isinstance(entries, list) else [[entries]], strict=True):
            for cell, entry in zip(cells, row, strict=True):
                if not isinstance(cell, openpyxl.cell.MergedCell):
                    _enter(cell, entry)

    def _of_all(self, question):
        answers = {bool(question(cell)) for row in self.grid for cell in row}
        return answers.pop() if len(answers) == 1 else None

    def _block(self, read):
        rows = [[read(cell) for cell in row] for row in self.grid]
        if self.shape == (1, 1):
            return rows[0][0]
        if self.excel.mac:
            rows = [[value for value in row if value is not MISSING_VALUE] for row in rows]  # as reported
            return rows[0] if len(rows) == 1 else rows
        return tuple(map(tuple, rows))

    def _formula(self, cell):
        return "" if cell.value is None or cell.coordinate in self.excel.spilled else str(cell.value)

    def _result(self, cell):
        return self.excel.saved_results[cell.parent.title][cell.coordinate] if cell.data_type == "f" else cell

    def _value(self, cell):
        cell = self._result(cell)
        if cell.data_type == "e":
            return MISSING_VALUE if self.excel.mac else com_error(COM_ERRORS[cell.value])
        if cell.value is None:
            return "" if self.excel.mac else None
        return cell.value if isinstance(cell.value, str | bool | date | time) else float(cell.value)


def _enter(cell, entry):
    if not isinstance(entry, str):
        cell.value = entry
    elif entry.startswith("'"):
        cell.value, cell.data_type = entry[1:], "s"
    else:
        cell.value = entry or None  # openpyxl, like Excel, takes =x for a formula
        with suppress(ValueError):
            cell.value = float(entry.removesuffix("%")) / (100 if entry.endswith("%") else 1)
