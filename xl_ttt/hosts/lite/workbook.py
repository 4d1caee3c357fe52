"""A workbook in xlwings Lite, read through Office.js.

Each read must be awaited, which an action cannot do, so its cells are fetched before it runs.
"""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from xl_ttt.game.values import DATE, Value, error_value
from xl_ttt.hosts.open_book import blocks_for, define, entries, is_formula, names_in
from xl_ttt.sheet.cells import Area
from xl_ttt.sheet.functions import Argument
from xl_ttt.sheet.host import Snapshot, Unfetched
from xl_ttt.sheet.outcome import Outcome

if TYPE_CHECKING:
    import xlwings as xw

# Office.js gives errors and dates as text.
_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]")
_DATE = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


class UnfetchedMerges(Unfetched):
    """Raised when an action asks whether cells are merged, and that has not been fetched."""


class LiteHost(Snapshot):
    """Lite cannot see protection, so no cell seems locked, and a write to one fails instead."""

    def __init__(self, book: "xw.Book") -> None:
        super().__init__(partial=True)
        self.defined_names = names_in(book)
        self.fetched: list[Area] = []
        self._book = book
        self._merges: dict[Area, bool] = {}

    def is_merged(self, area: Area) -> bool:
        if area not in self._merges:
            raise UnfetchedMerges([area])
        return self._merges[area]

    async def fetch(self, areas: list[Area]) -> None:
        self.fetched += areas
        for block in blocks_for(areas):
            # xlwings' converter would make None of #N/A, and raises on some text that looks like a date.
            cells = self.range(block).options("raw", ndim=2)
            values, formulas = await cells.get_value(), await cells.get_formula()
            self.fill(block, [[as_value(raw) for raw in row] for row in values])
            self.formulas += [
                block.cell(down, across)
                for down, row in enumerate(formulas)
                for across, formula in enumerate(row)
                if is_formula(formula, values[down][across])
            ]

    async def fetch_merges(self, areas: Iterable[Area]) -> None:
        for area in areas:
            self._merges[area] = await self.range(area).get_merge_cells() is not False  # None if only some

    async def enter(self, outcome: Outcome) -> None:
        for area, values in outcome.writes:
            self.range(area).value = entries(values)
        if outcome.record:
            define(self._book, outcome.record)
        await self._book.flush()

    def range(self, area: Area) -> "xw.Range":
        return self._book.sheets[area.sheet].range(area.address)


def as_value(raw: object) -> Value:
    if isinstance(raw, str):
        return error_value(raw) if _ERROR.fullmatch(raw) else DATE if _DATE.fullmatch(raw) else raw or None
    return raw if isinstance(raw, bool | int | float) else None


def as_argument(rows: list[list[object]] | None) -> Argument:
    return None if rows is None else [[as_value(raw) for raw in row] for row in rows]
