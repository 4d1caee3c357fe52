"""A workbook on disk, with no spreadsheet program.

Loading and saving with openpyxl would lose cached values, shapes, sparklines and more. So this host
reads only the cells that an action asks for, rewrites only the rows that change, and copies the rest.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xl_ttt.cells.areas import Write
from xl_ttt.hosts.file.disk import replacing
from xl_ttt.hosts.file.downloads import passing_mark_on
from xl_ttt.hosts.file.workbook import FileHost, open_workbook
from xl_ttt.rules import Refusal
from xl_ttt.sheet.actions import perform
from xl_ttt.sheet.outcome import Outcome, Press
from xl_ttt.sheet.scope import require_game

__all__ = ["FileHost", "open_workbook", "play_in_file", "save_new", "write_cells"]

_EXTENSIONS = (".xlsx", ".xlsm", ".xltx", ".xltm")


def play_in_file(
    path: str | Path,
    *,
    action: str = "make_move",
    square: int | str | None = None,
    preview: bool = False,
    sheet: str | None = None,
    player: str | None = None,
    output: str | Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Outcome:
    """Press a button, and save in place or as `output`. After a Refusal, no file has changed."""
    with _editing(path, output) as (workbook, draft):
        if sheet is not None:
            require_game(workbook, workbook.sheet_named(sheet))
        outcome = perform(Press(action, sheet, square, progress, preview, player=player), workbook)
        if outcome.refused:
            raise Refusal(outcome.status)
        if outcome.writes or output:
            workbook.apply(outcome.writes)
            if record := outcome.record:
                workbook.define(record.name, record.refers_to, record.scope)
            workbook.save(draft())
    return outcome


def write_cells(path: str | Path, writes: Iterable[Write], output: str | Path | None = None) -> None:
    """Change these cells and nothing else, in place or as `output`. A formula is never overwritten."""
    with _editing(path, output) as (workbook, draft):
        workbook.apply(writes)
        workbook.save(draft())


def save_new(path: str | Path, data: bytes, *, overwrite: bool) -> None:
    """Write a whole file, or nothing."""
    with replacing(Path(path), overwrite=overwrite) as draft:
        draft().write(data)


@contextmanager
def _editing(
    path: str | Path, output: str | Path | None
) -> Iterator[tuple[FileHost, Callable[[], BinaryIO]]]:
    source, destination = Path(path), Path(output or path)
    # Excel will not open a file whose extension disagrees with its contents.
    if source.suffix.lower() in _EXTENSIONS and destination.suffix.lower() != source.suffix.lower():
        raise Refusal(
            f"{destination.name} would be a copy of {source.name}, so it must end in {source.suffix}."
        )
    with (
        passing_mark_on(source, destination),
        replacing(destination) as draft,
        open_workbook(source) as workbook,
    ):
        yield workbook, draft
