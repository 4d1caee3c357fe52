"""Fixtures that run the commands on a pretended computer."""

import os
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from xl_ttt.builder.workbook import build
from xl_ttt.cli.main import main
from xl_ttt.install.machine import Machine
from xl_ttt.rules import TIC_TAC_TOE

built_once = cache(build)  # the same arguments give the same bytes


@pytest.fixture
def pretend(tmp_path, monkeypatch):
    """Make the commands see another computer, whose home and current folder are empty."""
    home, folder = tmp_path / "home", tmp_path / "games"
    home.mkdir()
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setattr("xl_ttt.install.game_file.build", built_once)

    def pretend(system="Linux", python=sys.executable, variables=(), **programs):
        environment = {"PATH": os.defpath, "HOME": str(home), **dict(variables)}
        machine = Machine(system, home, Path(python), environment, **programs)
        for module in ("machine", "interpreter"):
            monkeypatch.setattr(f"xl_ttt.install.{module}.this_machine", lambda: machine)
        return machine

    pretend()
    return pretend


@pytest.fixture
def xl_ttt(pretend, monkeypatch, capsys):
    """Run a command. `refusal` is its line for standard error, or None if it exits with 0."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["xl-ttt", *map(str, arguments)])
        with pytest.raises(SystemExit) as ending:
            main()
        return SimpleNamespace(text=capsys.readouterr().out, refusal=ending.value.code or None)

    return run


@pytest.fixture
def program(tmp_path):
    """Write a shell script to stand in for a program. By default it notes its arguments in NAME.log."""

    def write(name, script='printf "%s\\n" "$@" > "$0.log"'):
        if sys.platform == "win32":
            pytest.skip("the stand-in programs are shell scripts")
        path = tmp_path / "programs" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    return write


@pytest.fixture(scope="session")
def portable_bytes():
    return build()


@pytest.fixture(scope="session")
def own_bytes():
    return built_once(TIC_TAC_TOE, sys.executable)


@pytest.fixture
def portable(pretend, portable_bytes):
    path = Path("shared.xlsm")
    path.write_bytes(portable_bytes)
    return path


@pytest.fixture
def book(pretend, own_bytes):
    path = Path("tic_tac_toe.xlsm")
    path.write_bytes(own_bytes)
    return path
