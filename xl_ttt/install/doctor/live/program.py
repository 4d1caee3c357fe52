"""A spreadsheet program, worked from outside.

A dialog can block a program's caller for ever, so the calls are made by a runner in another process:
excel.py or calc_runner.bas. Request N is the file N.ask, a verb and its arguments. Its answer is the file
N.answer, the text of an error or "", and then the results. Both hold one value on each line.
"""

import os
import signal
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL

from xl_ttt.install.machine import Machine
from xl_ttt.search.own.processes import Process

SECONDS_BETWEEN_LOOKS = 0.02

Value = str | float


class Failed(Exception):
    """A step went wrong, and the next may still be tried."""


class Stopped(Exception):
    """No further step can be tried."""


def write_values(file: Path, values: Iterable[Value]) -> None:
    """Text follows an apostrophe, as in a cell. The file appears whole, since its reader is waiting."""
    lines = ("'" + " ".join(value.splitlines()) if isinstance(value, str) else value for value in values)
    draft = file.with_suffix(".draft")
    draft.write_bytes("".join(f"{line}\n" for line in lines).encode())
    draft.rename(file)


def read_values(file: Path) -> list[Value]:
    """Nothing until the file is there, and Windows has finished renaming it."""
    try:
        lines = file.read_text(encoding="utf-8").split("\n")[:-1]
    except (FileNotFoundError, PermissionError):
        return []
    return [line[1:] if line.startswith("'") else float(line) for line in lines]


class Runner:
    def __init__(self, runner: Process, folder: Path, seconds: float) -> None:
        self._runner, self._folder, self._seconds = runner, folder, seconds
        self._asked = 0
        self.is_busy = False

    def ask(self, verb: str, *arguments: Value) -> list[Value]:
        self._asked += 1
        self.is_busy = True
        request, deadline = self._folder / f"{self._asked}.ask", time.monotonic() + self._seconds
        write_values(request, [verb, *arguments])
        while not (answer := read_values(request.with_suffix(".answer"))):
            if self._runner.poll() is not None:
                raise Stopped(f"it ended with code {self._runner.returncode}.")
            if time.monotonic() > deadline:
                raise Stopped(f"there was no answer within {self._seconds:g} s.")
            time.sleep(SECONDS_BETWEEN_LOOKS)
        self.is_busy = False
        error, *results = answer
        if error:
            raise Failed(error)
        return results


@contextmanager
def started(command: Sequence[str], machine: Machine, folder: Path, seconds: float) -> Iterator[Runner]:
    """Run a runner that watches `folder`. Each answer is awaited for so many seconds."""
    runner = Process(command, env=machine.environment, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
    program, apart = Runner(runner, folder, seconds), []
    try:
        # The system starts Excel for the runner, so ending the runner would leave it running.
        apart = program.ask("start")
        yield program
    finally:
        if not program.is_busy:
            with suppress(Failed, Stopped):
                program.ask("quit")
                apart = []
        runner.end()
        for process_id in apart:
            with suppress(OSError):
                os.kill(int(process_id), signal.SIGTERM)
