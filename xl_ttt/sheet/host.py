"""What an action asks of whichever program holds the workbook, and a copy in memory that can answer."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple, Protocol

from xl_ttt.game.values import Value
from xl_ttt.sheet.cells import Area, Cell, Write, format_reference

MOST_ROWS, MOST_COLUMNS = 400, 40  # no action reads more of a name


class DefinedName(NamedTuple):
    name: str
    """Without any sheet prefix."""
    refers_to: str
    """As Excel shows it, such as `='Bob''s game'!$B$3:$D$5`. The equals sign is optional."""
    scope: str | None = None
    """The sheet that the name belongs to, or None for the whole workbook."""
    is_table: bool = False
    """A table is listed as a name that refers to all of it, header included."""


class Host(Protocol):
    """A workbook to read. An action returns its writes, and the host then applies them."""

    def names(self) -> Iterable[DefinedName]:
        """Its defined names and tables, the user's own included, so that their cells can be left alone."""

    def read(self, area: Area) -> list[list[Cell]]:
        """The cells of part of a named range, or of K6 or K8:K16."""

    def is_merged(self, area: Area) -> bool:
        """Whether any of these cells is part of a merged cell."""

    def is_locked(self, area: Area) -> bool:
        """Whether the sheet is protected and any of these cells is locked."""


class Unfetched(Exception):
    """An action needs cells that a partial snapshot does not hold."""

    def __init__(self, areas: list[Area]) -> None:
        self.areas = areas


class Snapshot:
    """A host with no program behind it: the bridge fills one from a request, the builder from a layout."""

    def __init__(self, *, partial: bool = False) -> None:
        """In a partial snapshot, a cell that was never filled is unknown rather than blank."""
        self.defined_names: list[DefinedName] = []
        self.formulas: list[Area] = []
        self.merged: list[Area] = []
        self.locked: list[Area] = []
        self._partial = partial
        self._values: dict[tuple[str, int, int], Value] = {}

    def define(self, name: str, area: Area, scope: str | None = None) -> None:
        self.defined_names.append(DefinedName(name, format_reference(area), scope))

    def fill(self, area: Area, values: Sequence[Sequence[Value]]) -> None:
        sheet = area.sheet.casefold()
        for row, contents in enumerate(values, area.row):
            for column, value in enumerate(contents, area.column):
                self._values[sheet, row, column] = value

    def apply(self, writes: Iterable[Write]) -> None:
        for write in writes:
            self.fill(write.area, write.values)

    def require(self, *areas: Area) -> None:
        def holds(area: Area) -> bool:
            return all(map(self._values.__contains__, chain(*_keys(area))))

        if missing := [area for area in areas if self._partial and not holds(area)]:
            raise Unfetched(missing)

    def names(self) -> list[DefinedName]:
        return self.defined_names

    def read(self, area: Area) -> list[list[Cell]]:
        self.require(area)
        formulas = [flagged for flagged in self.formulas if flagged.overlaps(area)]
        return [
            [
                Cell(self._values.get(key), bool(formulas) and any(map(Area(*key).overlaps, formulas)))
                for key in row
            ]
            for row in _keys(area)
        ]

    def is_merged(self, area: Area) -> bool:
        self.require(area)
        return any(map(area.overlaps, self.merged))

    def is_locked(self, area: Area) -> bool:
        self.require(area)
        return any(map(area.overlaps, self.locked))


def _keys(area: Area) -> list[list[tuple[str, int, int]]]:
    sheet, columns = area.sheet.casefold(), range(area.column, area.last_column + 1)
    return [[(sheet, row, column) for column in columns] for row in range(area.row, area.last_row + 1)]
