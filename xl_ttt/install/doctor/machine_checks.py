"""The doctor's checks of Python and the spreadsheet program."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

import xl_ttt
from xl_ttt.install.doctor.findings import Finding, fail, note, ok
from xl_ttt.install.machine import Machine
from xl_ttt.search.own.processes import run_process

_SECONDS_TO_IMPORT = 60
_GUARDED_ON_A_MAC = ("Downloads", "Documents", "Desktop")


def check_machine(machine: Machine) -> Iterator[Finding]:
    yield _python(machine)
    yield _package(machine)
    yield from check_folders(machine)
    yield from _programs(machine)


def check_folders(machine: Machine) -> Iterator[Finding]:
    """Terminal may read these folders though Excel may not, so trying it from here would prove nothing."""
    if machine.system != "Mac" or not machine.spreadsheet_program:
        return
    # Only the folder is resolved: a virtual environment's Python is a link to one that is elsewhere.
    installed = [machine.python.parent.resolve(), Path(xl_ttt.__file__).resolve()]
    for name in _GUARDED_ON_A_MAC:
        if any(path.is_relative_to((machine.home / name).resolve()) for path in installed):
            yield note(
                "Python's folder",
                f"xl_ttt is installed under {name}, which macOS may close to {machine.spreadsheet_program}.",
                'If a button fails with "Operation not permitted", install xl_ttt in a virtual environment '
                "elsewhere, such as ~/xl-ttt, and run `xl-ttt play` from there.",
            )


def import_error(python: Path, machine: Machine) -> str | None:
    """Import as a workbook does, with no help from the current folder or PYTHONPATH."""
    command = [str(python), "-E", "-P", "-c", "import xl_ttt.hosts.bridge"]
    try:
        code, messages = run_process(command, machine.environment, _SECONDS_TO_IMPORT)
    except OSError as error:
        return f"{error.strerror}."
    if code is None:
        return f"it did not answer in {_SECONDS_TO_IMPORT} seconds."
    if code == 0:
        return None
    return (messages.strip() or f"it ended with code {code}").splitlines()[-1].rstrip(".") + "."


def _python(machine: Machine) -> Finding:
    text = f"Python {platform.python_version()} with xl_ttt {version('xl-ttt')}"
    if machine.from_store:
        return note(
            "Python",
            f"{text} is from the Microsoft Store, whose builds are reported to break xlwings' UDF server.",
            "If formulas hang or fail, install Python from python.org and xl_ttt into it.",
        )
    if "archive-v0" in machine.python.parts:
        return note(
            "Python",
            f"{text} is in uv's cache, so a workbook that uses it stops working when that is cleaned.",
            "Install xl_ttt for good with `uv tool install`, then run `xl-ttt play` again.",
        )
    return ok("Python", f"{text}.")


def _package(machine: Machine) -> Finding:
    if error := import_error(machine.python, machine):
        return fail(
            "Package",
            f"Started by a workbook, {machine.python} cannot import xl_ttt: {error}",
            "Install xl_ttt into that Python, as the README shows.",
        )
    return ok("Package", f"{machine.python} imports xl_ttt.")


def _programs(machine: Machine) -> Iterator[Finding]:
    if machine.excel:
        yield ok("Excel", str(machine.excel))
    if machine.libreoffice and "snap" in machine.libreoffice.parts:
        yield note(
            "LibreOffice",
            f"{machine.libreoffice} is a snap, whose sandbox may keep it from starting this Python.",
            "If the button does nothing, install your distribution's own LibreOffice package.",
        )
    elif machine.libreoffice:
        yield ok("LibreOffice", str(machine.libreoffice))
    if machine.spreadsheet_program is None:
        yield note(
            "Spreadsheet",
            "Neither Excel nor LibreOffice Calc was found.",
            "Install one, or play without: `xl-ttt move` and `xl-ttt web` need neither.",
        )
