"""Starts the runner for LibreOffice: a Basic macro in a throwaway profile."""

from importlib.resources import files
from pathlib import Path

from xl_ttt.install.calc_profile import RUN_MACRO, libreoffice_with, write_profile
from xl_ttt.install.machine import Machine


def runner_command(machine: Machine, folder: Path) -> list[str]:
    macro = files(__package__).joinpath("calc_runner.bas").read_text(encoding="ascii")
    write_profile(folder / "profile", f'Const FOLDER_URL = "{folder.as_uri()}"\n{macro}')
    return [*libreoffice_with(machine, folder / "profile"), "--headless", "--norestore", RUN_MACRO]
