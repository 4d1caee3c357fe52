"""The path by which a workbook starts this Python."""

import hashlib
import os
import re
import shlex
from pathlib import Path

from xl_ttt.builder.config import POSIX_KEY, WINDOWS_KEY
from xl_ttt.hosts.file import save_new
from xl_ttt.install.machine import Machine, this_machine
from xl_ttt.rules import Refusal


def interpreter() -> str:
    """This Python's path, as a workbook should hold it. A launcher is written first if one is needed."""
    machine = this_machine()
    write_launcher(machine)
    return without_home(str(interpreter_path(machine)), machine)


def without_home(python: str, machine: Machine) -> str:
    """The path with the home folder as the variable that xlwings expands, so that it names no user."""
    if not Path(python).is_relative_to(machine.home):
        return python
    variable, separator = ("%USERPROFILE%", "\\") if machine.system == "Windows" else ("$HOME", "/")
    return separator.join([variable, *Path(python).relative_to(machine.home).parts])


def expanded(named: str, machine: Machine) -> str:
    """Undo `without_home`."""
    if found := re.match(r"(?i:%USERPROFILE%)(\\)|\$HOME(/)", named):
        return str(machine.home.joinpath(*named[found.end() :].split(found[1] or found[2])))
    return named


def interpreter_path(machine: Machine) -> Path:
    """This Python or, on a Mac where its path needs quotes, a launcher: a script that starts it."""
    if machine.system != "Mac" or not _needs_quotes(machine.python):
        return machine.python
    # Each Python gets its own, so that setting up one workbook never redirects another.
    name = f"python-{hashlib.sha256(bytes(machine.python)).hexdigest()[:8]}"
    launcher = machine.own_folder / name
    return machine.python if _needs_quotes(launcher) else launcher


def is_this_python(named: str, machine: Machine) -> bool:
    """Whether `named` is this Python. The folder must match too, as environments link to one file."""
    path, ours = Path(expanded(named, machine)), interpreter_path(machine)
    return (
        path.parent == ours.parent and os.path.exists(path) and os.path.exists(ours) and path.samefile(ours)
    )


def write_launcher(machine: Machine) -> Path | None:
    """Write the launcher if one is needed and missing, and return it.

    A symbolic link would not do: through one, Python loses sight of its virtual environment.
    """
    launcher = interpreter_path(machine)
    if os.access(launcher, os.X_OK) or launcher == machine.python:
        return None
    try:
        launcher.parent.mkdir(exist_ok=True)
        script = f'#!/bin/sh\nexec {shlex.quote(str(machine.python))} "$@"\n'
        save_new(launcher, script.encode(), overwrite=True)
        launcher.chmod(0o755)
    except OSError as error:
        raise Refusal(f"Cannot write {launcher}, which starts Python for Excel: {error.strerror}.") from None
    return launcher


def _needs_quotes(path: Path) -> bool:
    """Whether a shell would misread the path, which xlwings' AppleScript passes on unquoted."""
    return any(character in " '\"$`\\;|&()<>*?[]#!" for character in str(path))


def interpreter_key(machine: Machine) -> str:
    return WINDOWS_KEY if machine.system == "Windows" else POSIX_KEY
