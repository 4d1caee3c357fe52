"""Which Python a workbook starts: a cell of its sheet xlwings.conf."""

import os
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import cast

from xl_ttt.builder.config import ON_PATH, POSIX_KEY, SHEET, WINDOWS_KEY, config_rows
from xl_ttt.builder.editing.draft import Draft, editing
from xl_ttt.builder.editing.macros import calls_xlwings
from xl_ttt.builder.editing.privacy import forget_old_pythons
from xl_ttt.hosts.file import FileHost, open_workbook
from xl_ttt.sheet.cells import Area, Cell, Plain, Write

_MOST_SETTINGS = 100
# Earlier releases wrote these rows, which keep xlwings from the modules beside the workbook.
_OUTDATED = {"ADD_WORKBOOK_TO_PYTHONPATH": "false", "PYTHONPATH": ""}

Settings = dict[str, str]
"""The sheet's keys, in capitals and in order, with their values."""


def read_settings(book: Path) -> Settings | None:
    with open_workbook(book) as host:
        return settings_in(host)


def settings_in(host: FileHost) -> Settings | None:
    """What xlwings would read, which is from A1 down to the first gap, or None with no such sheet."""
    if SHEET not in map(str.casefold, host.sheet_names):
        return None
    rows = _rows_in_use(host)
    return {str(key.value).upper(): "" if value.value is None else str(value.value) for key, value in rows}


def _rows_in_use(host: FileHost) -> list[list[Cell]]:
    rows = host.read(Area(SHEET, 1, 1, _MOST_SETTINGS, 2))
    return list(takewhile(lambda row: row[0].value is not None, rows))


def is_portable(settings: Settings) -> bool:
    """Whether it names only the Python on PATH, as a workbook meant for sharing does."""
    return settings.get(WINDOWS_KEY) == settings.get(POSIX_KEY) == ON_PATH


def is_ours(settings: Settings | None) -> bool:
    return (settings or {}).keys() >= dict(config_rows(None)).keys()


def serves_own_code(book: Path, settings: Settings | None, sources: Mapping[str, str]) -> bool:
    """Whether the user's own Python depends on the settings. Run main and Import Functions need no macro."""
    beside = (book.with_suffix(".py"), book.with_name(SHEET))
    return calls_xlwings(sources) or (not is_ours(settings) and any(map(os.path.isfile, beside)))


def drop_outdated_rows(draft: Draft) -> None:
    """Only from our own sheet, and only while they hold what we put there."""
    settings = settings_in(draft.host) or {}
    if not (is_ours(settings) and settings.items() >= _OUTDATED.items()):
        return
    rows = _rows_in_use(draft.host)
    kept = [[cell.value for cell in row] for row in rows if row[0].value not in _OUTDATED]
    if len(kept) < len(rows) and not any(cell.has_formula for row in rows for cell in row):
        blank = [[None, None]] * (len(rows) - len(kept))
        draft.write([Write(Area(SHEET, 1, 1, len(rows), 2), cast(list[list[Plain]], kept + blank))])


def own_copy(portable: Path) -> Path:
    """Where a user's game is kept, so that a portable workbook stays fit to share."""
    return portable.with_stem(f"{portable.stem}-mine")


def changes(host: FileHost, keys: list[str], python: str) -> list[Write]:
    """What sets these keys and no others, or nothing if that would disturb someone's own cells."""
    rows = _rows_in_use(host)
    held = [str(key.value).upper() for key, _ in rows]
    new = [key for key in keys if key not in held]
    # One more row must stay blank, or xlwings would take what lies below it for settings.
    below = host.read(Area(SHEET, len(rows) + 1, 1, len(new) + 1, 2)) if new else []
    if any(cell.value is not None for row in below for cell in row):
        return []
    if any(value.has_formula for key, (_, value) in zip(held, rows, strict=True) if key in keys):
        return []
    return [
        *(Write(Area(SHEET, row, 2), [[python]]) for row, key in enumerate(held, 1) if key in keys),
        *(Write(Area(SHEET, row, 1, 1, 2), [[key, python]]) for row, key in enumerate(new, len(held) + 1)),
    ]


def set_interpreter(book: Path, key: str, interpreter: str) -> bool:
    """Say whether it could be done."""
    with open_workbook(book) as host:
        writes = changes(host, [key], interpreter)
    if writes:
        with editing(book, book, overwrite=True) as draft:
            draft.write(writes)
            forget_old_pythons(draft)
    return bool(writes)
