"""What is shared by the two hosts that reach an open workbook: xlwings in Excel, and xlwings Lite."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from xl_ttt.sheet.cells import Area, Plain, around, format_reference
from xl_ttt.sheet.host import DefinedName
from xl_ttt.sheet.outcome import Press

if TYPE_CHECKING:
    import xlwings as xw

CHANGED = "The sheet changed while Python was thinking, so nothing was played: press the button again."

_MOST_CELLS_IN_A_BLOCK = 20_000


def next_step(press: Press) -> Press:
    """The press that carries on. A slow click shows the player's mark, then the reply, then any review."""
    return press._replace(square=None, preview=False, defers_review=press.preview)


def names_in(book: "xw.Book") -> list[DefinedName]:
    found = []
    for defined in book.names:
        scope, _, name = defined.name.rpartition("!")
        scope = scope[1:-1].replace("''", "'") if scope.startswith("'") else scope
        found.append(DefinedName(name, defined.refers_to or "", scope or None))
    for sheet in book.sheets:
        for table in sheet.tables:
            cells = table.range
            area = Area(sheet.name, cells.row, cells.column, *cells.shape)
            found.append(DefinedName(table.name, format_reference(area), is_table=True))
    return found


def define(book: "xw.Book", record: DefinedName) -> None:
    """Office.js cannot add a name twice, so any old one goes first."""
    names = book.sheets[str(record.scope)].names
    for old in [defined for defined in names if defined.name.rpartition("!")[2] == record.name]:
        old.delete()
    names.add(record.name, record.refers_to)


def blocks_for(areas: Sequence[Area]) -> list[Area]:
    """Each call to Excel is slow, so a sheet's areas are fetched as one block unless they lie far apart."""
    blocks = []
    for sheet in dict.fromkeys(area.sheet for area in areas):
        wanted = [area for area in areas if area.sheet == sheet]
        block = around(wanted)
        blocks += [block] if block.rows * block.columns <= _MOST_CELLS_IN_A_BLOCK else wanted
    return blocks


def is_formula(formula: object, value: object) -> bool:
    """Asked for a cell's formula, Excel gives text such as =x back as it is, and then it equals the value."""
    return isinstance(formula, str) and formula.startswith("=") and formula != value


def entries(rows: Sequence[Sequence[Plain]]) -> list[list[str | float]]:
    """What to enter in cells. An apostrophe keeps text such as 75% or =x from being parsed."""
    return [[_entry(value) for value in row] for row in rows]


def _entry(value: Plain) -> str | float:
    if isinstance(value, str):
        return value if value in ("", "X", "O") else f"'{value}"
    return "" if value is None else float(value)
