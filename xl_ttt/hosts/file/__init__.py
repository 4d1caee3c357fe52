"""A workbook or a game record on disk, with no spreadsheet program.

Loading and saving with openpyxl would lose cached values, shapes, sparklines and more. So this host
reads only the cells that an action asks for, rewrites only the rows that change, and copies the rest.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from xl_ttt.cells.areas import Write
from xl_ttt.hosts.file.disk import replacing
from xl_ttt.hosts.file.downloads import passing_mark_on
from xl_ttt.hosts.file.records import Record, is_record
from xl_ttt.hosts.file.saved_game import read_game
from xl_ttt.hosts.file.workbook import FileHost, open_workbook
from xl_ttt.rules import Refusal, read_rule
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
    player: str | None = None,
    preview: bool = False,
    sheet: str | None = None,
    rule: str | None = None,
    number: int | None = None,
    output: str | Path | None = None,
    overwrite: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Outcome:
    """Press a button in a workbook, or make a move in a .psq or .sgf game, and save in place or as `output`.

    `player` is the side that the computer plays, and `number` picks one of several games in a record.
    After a Refusal, no file has changed.
    """
    source, destination = Path(path), Path(output or path)
    if is_record(source):
        if sheet is not None or action != "make_move":
            raise Refusal(f"{source.name} is not a workbook, so it has no sheets or buttons.")
        with _saving(source, destination, overwrite) as draft:
            record = Record.read(source, rule=rule, number=number)
            game, outcome = record.play(square, player, progress)
            if game != record.game or output:
                draft().write(record.continued(game, destination))
        return outcome

    if number is not None:
        raise Refusal(f"--game picks one of the games in an SGF file, and {source.name} is not one.")
    # A rule that held for this move alone would be dropped by the next click.
    if rule is not None and (own := read_game(source, sheet).position.rule) != read_rule(rule).rule:
        raise Refusal(f"{source.name} plays {own}, so type the rule in a cell named GameRule.")
    with _saving(source, destination, overwrite) as draft, open_workbook(source) as workbook:
        if sheet is not None:
            require_game(workbook, workbook.sheet_named(sheet))
        outcome = perform(Press(action, sheet, square, progress, preview, player=player), workbook)
        if outcome.refused:
            raise Refusal(outcome.status)
        if outcome.writes or output:
            workbook.apply(outcome.writes)
            if written := outcome.record:
                workbook.define(written.name, written.refers_to, written.scope)
            workbook.save(draft())
    return outcome


def write_cells(path: str | Path, writes: Iterable[Write], output: str | Path | None = None) -> None:
    """Change these cells and nothing else, in place or as `output`. A formula is never overwritten."""
    with _saving(Path(path), Path(output or path), True) as draft, open_workbook(Path(path)) as workbook:
        workbook.apply(writes)
        workbook.save(draft())


def save_new(path: str | Path, data: bytes, *, overwrite: bool) -> None:
    """Write a whole file, or nothing."""
    with replacing(Path(path), overwrite=overwrite) as draft:
        draft().write(data)


@contextmanager
def _saving(source: Path, destination: Path, overwrite: bool) -> Iterator[Callable[[], BinaryIO]]:
    # Excel will not open a file whose extension disagrees with its contents.
    if source.suffix.lower() in _EXTENSIONS and destination.suffix.lower() != source.suffix.lower():
        raise Refusal(
            f"{destination.name} would be a copy of {source.name}, so it must end in {source.suffix}."
        )
    overwrite = overwrite or os.path.realpath(source) == os.path.realpath(destination)
    with passing_mark_on(source, destination), replacing(destination, overwrite=overwrite) as draft:
        yield draft
