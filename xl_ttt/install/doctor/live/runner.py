"""Driving Excel or Calc through a runner: another process, which carries out our requests.

A dialog can block whoever calls the program for ever, so only the runner calls it. Excel's is excel.py, and
Calc's is calc_runner.bas. Request N is the file N.ask, with a command and its arguments. The file N.answer
has the text of an error or "", and then the results. Both hold one value on each line.
"""

import os
import signal
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path
from subprocess import DEVNULL

from xl_ttt.install.calc import RUN_MACRO, libreoffice_with, write_profile
from xl_ttt.install.machine import Machine
from xl_ttt.search.own.processes import Process

POLL_SECONDS = 0.02

Value = str | float


class Failed(Exception):
    """A step went wrong, and the next may still be tried."""


class Stopped(Exception):
    """No further step can be tried."""


def write_values(file: Path, values: Iterable[Value]) -> None:
    """Write one value a line, text after an apostrophe. The rename keeps a reader from seeing half."""
    lines = ("'" + " ".join(value.splitlines()) if isinstance(value, str) else value for value in values)
    draft = file.with_suffix(".draft")
    draft.write_bytes("".join(f"{line}\n" for line in lines).encode())
    draft.rename(file)


def read_values(file: Path) -> list[Value]:
    """The file's values, or [] until it is there and Windows has finished renaming it."""
    try:
        lines = file.read_text(encoding="utf-8").split("\n")[:-1]
    except (FileNotFoundError, PermissionError):
        return []
    return [line[1:] if line.startswith("'") else float(line) for line in lines]


class Runner:
    """Sends requests to a runner's process, and waits for each answer."""

    def __init__(self, process: Process, folder: Path, seconds: float) -> None:
        self._process, self._folder, self._seconds = process, folder, seconds
        self._asked = 0
        self.is_busy = False

    def ask(self, command: str, *arguments: Value) -> list[Value]:
        self._asked += 1
        self.is_busy = True
        request, deadline = self._folder / f"{self._asked}.ask", time.monotonic() + self._seconds
        write_values(request, [command, *arguments])
        while not (answer := read_values(request.with_suffix(".answer"))):
            if self._process.poll() is not None:
                raise Stopped(f"it ended with code {self._process.returncode}.")
            if time.monotonic() > deadline:
                raise Stopped(f"there was no answer within {self._seconds:g} s.")
            time.sleep(POLL_SECONDS)
        self.is_busy = False
        error, *results = answer
        if error:
            raise Failed(error)
        return results


@contextmanager
def started(command: Sequence[str], machine: Machine, folder: Path, seconds: float) -> Iterator[Runner]:
    """Start a runner that watches `folder`, and end it afterwards. `seconds` limits each answer."""
    process = Process(command, env=machine.environment, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
    runner, excel_ids = Runner(process, folder, seconds), []
    try:
        # Excel is not the runner's child process, so it must be ended separately, by its id.
        excel_ids = runner.ask("start")
        yield runner
    finally:
        if not runner.is_busy:
            with suppress(Failed, Stopped):
                runner.ask("quit")
                excel_ids = []
        process.end()
        for process_id in excel_ids:
            with suppress(OSError):
                os.kill(int(process_id), signal.SIGTERM)


def calc_command(machine: Machine, folder: Path) -> list[str]:
    """The command that starts Calc's runner, which is a Basic macro in a throwaway profile."""
    macro = files(__package__).joinpath("calc_runner.bas").read_text(encoding="ascii")
    write_profile(folder / "profile", f'Const FOLDER_URL = "{folder.as_uri()}"\n{macro}')
    return [*libreoffice_with(machine, folder / "profile"), "--headless", "--norestore", RUN_MACRO]
