"""Opening a workbook on the user's screen."""

import subprocess
import tempfile
import time
from pathlib import Path
from typing import IO

from xl_ttt.hosts.file.disk import refuse_if_open
from xl_ttt.install.calc import RUN_MACRO, libreoffice_with, own_profile
from xl_ttt.install.machine import Machine
from xl_ttt.search.own.processes import Process

_SECONDS_TO_FAIL = 3  # a program that cannot start says so sooner than this


def open_on_screen(machine: Machine, book: Path, *, trusted: bool) -> str | None:
    """Start the spreadsheet program and leave it running. Return why not, if it could not be done.

    LibreOffice opens a `trusted` workbook in that workbook's own profile.
    """
    program = machine.spreadsheet_program
    if program is None:
        return "Neither Excel nor LibreOffice Calc was found"
    if not machine.has_screen:
        return f"There is no screen for {program}"
    command = _opening_command(machine, book, trusted)
    try:
        with tempfile.TemporaryFile() as messages:
            streams = {"stdin": subprocess.DEVNULL, "stdout": messages, "stderr": messages}
            process = Process(command, lasting=True, env=machine.environment, **streams)
            if _finds_no_display(process, messages):
                # LibreOffice would run on unseen, and hold the workbook's lock for ever.
                process.end()
                return f"There is no screen for {program}"
    except OSError as error:
        return f"{program} did not start ({error.strerror})"
    # On Windows, a program that passes the file to a running copy of itself may exit with any code.
    return f"{program} did not start" if process.returncode and machine.system != "Windows" else None


def _finds_no_display(process: Process, messages: IO[bytes]) -> bool:
    """Whether the program says, in its first seconds, that it cannot open the display."""
    deadline = time.monotonic() + _SECONDS_TO_FAIL
    while process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.05)
        messages.seek(0)
        if b"open display" in messages.read():
            return True
    return False


def _opening_command(machine: Machine, book: Path, trusted: bool) -> list[str]:
    """Excel is started as a user starts it: started through COM, it would skip the add-in."""
    if machine.excel and machine.system == "Mac":
        return ["open", "-a", str(machine.excel), str(book.absolute())]
    if trusted:
        profile = own_profile(machine, book)
        if not _is_open_with(profile, book):
            refuse_if_open(book)  # two LibreOffices cannot share it
        return [*libreoffice_with(machine, profile), RUN_MACRO]
    return [str(machine.excel or machine.libreoffice), str(book.absolute())]


def _is_open_with(profile: Path, book: Path) -> bool:
    """Whether this profile holds the workbook's lock. Started again, it shows the window or unlocks."""
    try:
        return (
            profile.name.encode() in book.resolve().with_name(f".~lock.{book.resolve().name}#").read_bytes()
        )
    except OSError:
        return False
