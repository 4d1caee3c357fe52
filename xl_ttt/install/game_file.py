"""The workbook that `xl-ttt play` opens: writing it, bringing it up to date, and keeping copies of it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from xl_ttt.builder.config import ON_PATH
from xl_ttt.builder.editing import config_sheet, macros
from xl_ttt.builder.editing.draft import editing
from xl_ttt.builder.editing.repair import EARLIER, LAST_OPENED, is_by_calc, needs_repair, repair
from xl_ttt.builder.lite import stored_code
from xl_ttt.builder.vba.project import MODULES, modules
from xl_ttt.builder.vba.saved import default_python, is_as_released, is_current, read_modules
from xl_ttt.builder.workbook import build
from xl_ttt.hosts.file import open_workbook, save_new
from xl_ttt.hosts.file.disk import passing_mark_on
from xl_ttt.install.calc import keeping_trust
from xl_ttt.install.interpreter import (
    interpreter_key,
    interpreter_path,
    is_this_python,
    without_home,
    write_launcher,
)
from xl_ttt.install.machine import Machine, command_line
from xl_ttt.rules import TIC_TAC_TOE, Refusal, Shape
from xl_ttt.sheet.names import GRID
from xl_ttt.sheet.scope import Scope, game_sheets

Say = Callable[[str], None]


def is_lite(book: Path) -> bool:
    """Whether it is a workbook for xlwings Lite, which carries its own Python and needs no set-up."""
    return stored_code(book) not in (None, "absent")


def is_ods(book: Path) -> bool:
    """Whether it is in Calc's own format. The game works in such a file, but only Calc can read it."""
    return book.suffix.casefold() == ".ods" and os.path.isfile(book)


def sheets_to_play(book: Path, sheet: str | None) -> list[str | None]:
    """The named sheet, or else every sheet that has a board, in the order of the tabs.

    With no board it is [None], so that the caller goes on to read the game, and is told what is wrong.
    """
    with open_workbook(book) as host:
        homes = [home for home in game_sheets(host) if Scope(host, home).usable_area(GRID)]
        found: list[str | None] = [title for title in host.sheet_names if title in homes]
    return found if found and sheet is None else [sheet]


def ready_workbook(book: Path, machine: Machine, say: Say, shape: Shape = TIC_TAC_TOE) -> Path:
    """Return the workbook to play in, set to start this Python, and say each thing that was changed.

    `shape` is the board of a workbook that has to be written.
    """
    if not os.path.exists(book) and book.suffix.casefold() != ".xlsm":
        raise Refusal(f"There is no file {book}, and the name of a new workbook must end in .xlsm.")
    if launcher := write_launcher(machine):
        say(f"Wrote {launcher}, which starts this Python: xlwings cannot use a path like {machine.python}.")
    if not os.path.exists(book):
        python = without_home(str(interpreter_path(machine)), machine)
        save_new(book, build(shape, python), overwrite=False)
        say(f"Wrote {book}, which starts {python}.")
        return book
    book = _leave_portable_alone(book, say)
    _mention_newer_ods(book, say)
    with keeping_trust(machine, book):
        if needs_repair(book):
            notes = repair(book, kept_folder(machine, book))
            say(f"Repaired {book}: Calc's saving had cut its sheets and buttons off from their macros.")
            for note in notes:
                say(note)
        _use_this_python(book, machine, say, is_up_to_date=_upgrade(book, machine, say))
    return book


def _upgrade(book: Path, machine: Machine, say: Say) -> bool:
    """Replace an earlier release's modules if nobody has edited them. Return whether they are current."""
    held = {name: text for name, text in read_modules(book).items() if name in MODULES}
    if all(is_current(name, text) for name, text in held.items()):
        return True
    if not all(is_as_released(name, text) for name, text in held.items()):
        return False
    try:
        with editing(book, book, overwrite=True) as draft:
            macros.install(draft.project, modules(without_home(default_python(held), machine)))
            config_sheet.drop_outdated_rows(draft)
    except Refusal as refusal:
        say(f"Its xl_ttt modules are an earlier version's, and were not upgraded: {refusal}")
        return False
    say(f"Upgraded the xl_ttt modules in {book}. Your cells and your own code are unchanged.")
    return True


def _use_this_python(book: Path, machine: Machine, say: Say, *, is_up_to_date: bool) -> None:
    """Make the workbook start this Python, or else say why it starts another."""
    key, interpreter = interpreter_key(machine), str(interpreter_path(machine))
    if is_up_to_date:  # the VBA of earlier releases expands no variable
        interpreter = without_home(interpreter, machine)
    settings, sources = config_sheet.read_settings(book), read_modules(book)
    before = (settings or {}).get(key, "")
    is_right = is_this_python(before or default_python(sources), machine)
    if is_right and (not is_up_to_date or before == without_home(before, machine)):
        return
    may_change = settings is not None and not config_sheet.serves_own_code(book, settings, sources)
    if may_change and config_sheet.set_interpreter(book, key, interpreter):
        instead = "" if before in ("", ON_PATH) else f" in place of {before}"
        say(f"{book} now starts {interpreter}{instead}.")
    elif not before:
        add = command_line("xl-ttt", "add", book)
        say(f"{book} does not name this Python. For a copy that does, run: {add}")
    elif not is_right:
        say(f"{book} still starts {before}, since its xlwings settings are your own: install xl_ttt there.")


def _mention_newer_ods(book: Path, say: Say) -> None:
    other = book.parent / f"{book.stem}.ods"
    if os.path.exists(other) and other.stat().st_mtime > book.stat().st_mtime:
        say(f"{other} is newer than {book}. To go on with that game: {command_line('xl-ttt', 'play', other)}")


def _leave_portable_alone(book: Path, say: Say) -> Path:
    """The workbook to play in. For a portable one that is a copy, so that it stays fit to share."""
    settings = config_sheet.read_settings(book)
    if settings is None or not config_sheet.is_portable(settings):
        return book
    copy = book.with_stem(f"{book.stem}-mine")
    if os.path.exists(copy):
        say(f"{book} is portable, so the game goes on in your copy, {copy}.")
    else:
        with passing_mark_on(book, copy):
            save_new(copy, book.read_bytes(), overwrite=False)
        say(f"{book} is portable and stays as it is. Copied it to {copy}.")
    return copy


def kept_folder(machine: Machine, book: Path) -> Path:
    return machine.folder_for("kept", book)


def keep_copy(machine: Machine, book: Path) -> Iterator[str]:
    """Keep two copies for `repair`: the workbook as it is, and its last version before Calc saved it."""
    folder = kept_folder(machine, book)
    is_new = not os.path.exists(folder / EARLIER)
    try:
        with open_workbook(book) as host:
            names = [LAST_OPENED] if is_by_calc(host) and not is_new else [LAST_OPENED, EARLIER]
        folder.mkdir(0o700, parents=True, exist_ok=True)
        for name in names:
            with passing_mark_on(book, folder / name):
                save_new(folder / name, book.read_bytes(), overwrite=True)
    except OSError as error:
        raise Refusal(f"Cannot keep a copy of {book} in {folder}: {error.strerror}.") from None
    if is_new:
        yield f"Calc's saving can lose buttons and more, so a copy of {book} is kept in {folder}."
