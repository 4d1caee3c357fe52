"""A workbook that openpyxl holds in memory, for playing and testing with no spreadsheet program."""

from datetime import date, time, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import Cell as OpenpyxlCell
from openpyxl.styles.protection import Protection
from openpyxl.workbook.defined_name import DefinedName as OpenpyxlName
from openpyxl.worksheet.cell_range import CellRange

from xl_ttt.game.values import DATE, UNCALCULATED, error_value
from xl_ttt.rules import Refusal, quoted
from xl_ttt.sheet.cells import Area, Cell, format_reference
from xl_ttt.sheet.host import DefinedName
from xl_ttt.sheet.outcome import Outcome


class OpenpyxlHost:
    """openpyxl adds any cell that is looked up, and `append` would then skip rows, so this reads `_cells`."""

    def __init__(self, workbook: Workbook) -> None:
        if workbook.read_only or workbook.write_only:
            raise Refusal(
                "A move reads and writes cells, so load the workbook without read_only or write_only."
            )
        self._workbook = workbook

    def names(self) -> list[DefinedName]:
        found = [DefinedName(name, each.attr_text) for name, each in self._workbook.defined_names.items()]
        for sheet in self._workbook.worksheets:
            found += [
                DefinedName(name, each.attr_text, sheet.title) for name, each in sheet.defined_names.items()
            ]
            found += [
                DefinedName(table.name, format_reference(_area(sheet.title, table.ref)), is_table=True)
                for table in sheet.tables.values()
            ]
        return found

    def read(self, area: Area) -> list[list[Cell]]:
        arrays = [_area(area.sheet, cells) for cells in self._sheet(area.sheet).array_formulae.values()]
        cells = [_cell(self._found(place), any(map(place.overlaps, arrays))) for place in area.cells()]
        return [cells[start : start + area.columns] for start in range(0, len(cells), area.columns)]

    def is_merged(self, area: Area) -> bool:
        return any(
            area.overlaps(_area(area.sheet, each.coord)) for each in self._sheet(area.sheet).merged_cells
        )

    def is_locked(self, area: Area) -> bool:
        styles = (getattr(self._found(place), "protection", Protection()) for place in area.cells())
        return bool(self._sheet(area.sheet).protection.sheet) and any(style.locked for style in styles)

    def apply(self, outcome: Outcome) -> None:
        for area, rows in outcome.writes:
            for place, value in zip(area.cells(), (value for row in rows for value in row), strict=True):
                cell = self._sheet(area.sheet).cell(place.row, place.column)
                if isinstance(cell, OpenpyxlCell):  # rather than a hidden part of a merged one
                    cell.value = value
                    cell.data_type = "s" if isinstance(value, str) else "n"  # or =x would be a formula
        if record := outcome.record:
            defined = OpenpyxlName(record.name, attr_text=record.refers_to.removeprefix("="))
            self._sheet(str(record.scope)).defined_names.add(defined)

    def _sheet(self, title: str) -> Any:
        for sheet in self._workbook.worksheets:
            if sheet.title.casefold() == title.casefold():
                return sheet
        raise Refusal(f"A name refers to the sheet {quoted(title)}, which this workbook does not have.")

    def _found(self, place: Area) -> Any:
        return self._sheet(place.sheet)._cells.get((place.row, place.column))


def _area(sheet: str, address: str) -> Area:
    cells = CellRange(address)
    return Area(sheet, cells.min_row, cells.min_col, cells.size["rows"], cells.size["columns"])


def _cell(cell: Any, in_array: bool) -> Cell:
    value = getattr(cell, "value", None)
    if in_array or (value is not None and cell.data_type == "f"):
        return Cell(UNCALCULATED, has_formula=True)  # openpyxl keeps a formula or its result, never both
    if value is None or isinstance(value, bool):
        return Cell(value)
    if isinstance(value, date | time | timedelta):
        return Cell(DATE)
    if isinstance(value, Real | Decimal):
        return Cell(float(value))
    return Cell(error_value(value) if cell.data_type == "e" else str(value))
