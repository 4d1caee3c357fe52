"""A workbook behind Office.js. Each read must be awaited and an action cannot wait, so cells come first."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from xl_ttt.cells.areas import Area
from xl_ttt.cells.snapshot import Snapshot, Unfetched
from xl_ttt.hosts.lite.values import as_value
from xl_ttt.hosts.open_book import blocks_for, define, entries, is_formula, names_in
from xl_ttt.sheet.outcome import Outcome

if TYPE_CHECKING:
    import xlwings as xw


class UnfetchedMerges(Unfetched):
    """An action asks whether these cells are merged, which takes a call of its own."""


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
            await self._fetch_block(block)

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

    async def _fetch_block(self, block: Area) -> None:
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
