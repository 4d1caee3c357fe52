"""The doctor's checks of this computer: Python, the spreadsheet program and xlwings."""

import platform
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import xl_ttt
from xl_ttt.builder.editing import config_sheet
from xl_ttt.hosts.bridge.check import NEEDS, XlwingsSetup
from xl_ttt.hosts.file import open_workbook
from xl_ttt.install import addin
from xl_ttt.install.doctor.findings import Finding, fail, note, ok
from xl_ttt.install.interpreter import expanded, interpreter_key
from xl_ttt.install.machine import Machine
from xl_ttt.rules import Refusal
from xl_ttt.search.own.processes import run_process

_SECONDS_TO_IMPORT = 60
_GUARDED_ON_A_MAC = ("Downloads", "Documents", "Desktop")


def check_machine(machine: Machine) -> Iterator[Finding]:
    yield _python(machine)
    yield _package(machine)
    yield from check_folders(machine)
    yield from _programs(machine)


def check_folders(machine: Machine) -> Iterator[Finding]:
    """Warn of a folder that macOS may close to Excel. A test from Terminal would prove nothing."""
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
    """Why this Python cannot import xl_ttt, or None. The current folder and PYTHONPATH are ignored."""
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


def check_xlwings(machine: Machine, book: Path | None) -> Iterator[Finding]:
    """Check what the workbook checks before it uses xlwings, and add a remedy for each failure."""
    if machine.system == "Mac":  # a Mac runs Python through our own AppleScript
        stale = ", ".join(map(str, addin.stale_scripts(machine)))
        missing = fail(
            "Mac scripts", f"Missing or out of date: {stale}.", "Run `xl-ttt play` to install them."
        )
        yield missing if stale else ok("Mac scripts", "Both are installed.")
        return
    given, remedies = _xlwings_setup(machine, book), _remedies(machine)
    for need, fault_in in NEEDS.items():
        if fault := fault_in(given):
            yield fail(need, fault, f"{remedies[need]} Until then the game goes without xlwings.")
        else:
            yield ok(need, "As xlwings needs it.")


def _xlwings_setup(machine: Machine, book: Path | None) -> XlwingsSetup:
    named, path, sheets = "", "", []
    if book:
        with suppress(Refusal), open_workbook(book) as host:  # check_book reports a refusal
            named = (config_sheet.read_settings(book) or {}).get(interpreter_key(machine), "")
            path, sheets = str(book.absolute()), host.sheet_names
    interpreter, add_in = expanded(named.strip(), machine) or machine.python, addin.find_addin(machine) or ""
    return XlwingsSetup(str(machine.python), str(interpreter), str(add_in), path, tuple(sheets))


def _remedies(machine: Machine) -> dict[str, str]:
    reinstall = addin.how_to_reinstall(machine)
    plain = "so that the path has only plain letters and digits."
    return {
        "Add-in": _add_in_remedy(machine),
        "Add-in's path": f"Move the add-in, {plain} Then tick it in Excel's Add-ins dialog.",
        "Sheet names": "Rename that sheet.",
        "Workbook's path": f"Rename or move the workbook, {plain}",
        "Python's path": f"Run `xl-ttt play BOOK`. If that is not enough, install xl_ttt elsewhere, {plain}",
        "xlwings": f"Run `{addin.how_to_reinstall(machine, 'pywin32')}`.",
        "DLL": f"Run `xl-ttt play BOOK`. If that is not enough, run `{reinstall}` in a virtual environment.",
    }


def _add_in_remedy(machine: Machine) -> str:
    if obstacle := addin.why_not_installable(machine):
        return obstacle
    if found := addin.find_addin(machine):
        held = addin.addin_version(found)
        return f"{found} is version {held}: quit Excel, and run `xl-ttt play --replace-addin`."
    install = "`xl-ttt play`, which offers to install it, and restart Excel."
    if gone := addin.gone_warning(machine):
        return f"{gone} If you deleted it, run {install}"
    return f"Run {install}"
