"""Reading and changing which Python a workbook starts, and removing stray copies of that path."""

import os
import re
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import cast

from xl_ttt.builder.config import ON_PATH, POSIX_KEY, SHEET, WINDOWS_KEY, config_rows
from xl_ttt.builder.editing.draft import Draft, editing
from xl_ttt.builder.editing.macros import calls_xlwings
from xl_ttt.hosts.file import FileHost, open_workbook
from xl_ttt.sheet.cells import Area, Cell, Plain, Write

_MOST_SETTINGS = 100
# Earlier releases wrote these rows, which keep xlwings from the modules beside the workbook.
_OUTDATED = {"ADD_WORKBOOK_TO_PYTHONPATH": "false", "PYTHONPATH": ""}

Settings = dict[str, str]
"""The sheet's keys, in capitals and in order, with their values."""
_IN_A_MESSAGE = re.compile(rb"(\(it tried |xlwings cannot put )[^<]+?(\)\.| on a command line)")
_PYTHON = re.compile(rb"(?i)[\\/]python[\w.-]*(?=</)")
_BEFORE_A_STRING = re.compile(rb"(?=<(?:\w+:)?si[\s/>])")
_SHOWN = re.compile(rb"""t\s*=\s*["']s["'][^<]*(?:</?(?:\w+:)?f\b[^<]*)*<(?:\w+:)?v>\s*(\d+)""")


def read_settings(book: Path) -> Settings | None:
    with open_workbook(book) as host:
        return settings_in(host)


def settings_in(host: FileHost) -> Settings | None:
    """The settings as xlwings reads them, from A1 down to the first gap. None if there is no such sheet."""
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
    """Whether the user's own Python uses the settings: through their VBA, or a file beside the book."""
    beside = (book.with_suffix(".py"), book.with_name(SHEET))
    return calls_xlwings(sources) or (not is_ours(settings) and any(map(os.path.isfile, beside)))


def drop_outdated_rows(draft: Draft) -> None:
    """Remove the _OUTDATED rows, if the sheet is ours and nobody has changed them."""
    settings = settings_in(draft.host) or {}
    if not (is_ours(settings) and settings.items() >= _OUTDATED.items()):
        return
    rows = _rows_in_use(draft.host)
    kept = [[cell.value for cell in row] for row in rows if row[0].value not in _OUTDATED]
    if len(kept) < len(rows) and not any(cell.has_formula for row in rows for cell in row):
        blank = [[None, None]] * (len(rows) - len(kept))
        draft.write([Write(Area(SHEET, 1, 1, len(rows), 2), cast(list[list[Plain]], kept + blank))])


def changes(host: FileHost, keys: list[str], python: str) -> list[Write]:
    """The writes that set these keys to `python`, or [] if that would disturb the user's own cells."""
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
    """Set one key in the file, and return whether that could be done."""
    with open_workbook(book) as host:
        writes = changes(host, [key], interpreter)
    if writes:
        with editing(book, book, overwrite=True) as draft:
            draft.write(writes)
            forget_old_pythons(draft)
    return bool(writes)


def forget_paths_in_messages(draft: Draft) -> None:
    """Take Python's path, which may name its user, out of saved errors. Call before reading any sheet."""
    package = draft.package
    for part in draft.linked(draft.host.part, "sharedStrings", "worksheet"):
        if any(map(_IN_A_MESSAGE.search, package.scan(part))):
            package.write(part, _IN_A_MESSAGE.sub(rb"\1Python\2", package.read(part)))


def forget_old_pythons(draft: Draft) -> None:
    """Blank each Python path that no cell shows. Old text lingers in the table of shared strings."""
    for part in draft.linked(draft.host.part, "sharedStrings"):
        if not any(map(_PYTHON.search, draft.package.scan(part))):
            continue
        head, *strings = _BEFORE_A_STRING.split(draft.package.read(part))
        unused = {index for index, string in enumerate(strings) if _PYTHON.search(string)}
        for sheet in draft.host.sheet_names:
            for piece in draft.scan(sheet):
                unused.difference_update(map(int, _SHOWN.findall(piece)))
        for index in unused:
            strings[index] = re.sub(rb">[^<]+", b">", strings[index])
        if unused:
            draft.package.write(part, head, b"".join(strings))
