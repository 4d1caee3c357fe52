"""Windows Python under Wine, as .ci/install-wine leaves it, and the commands with which Excel starts it."""

import json
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from tests.wheel import ROOT, build_wheel

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "xl-ttt", "wine")
VENV = r"C:\Mes données\Zoë"
PYTHON = rf"{VENV}\Scripts\python.exe"
XL_TTT = rf"{VENV}\Scripts\xl-ttt.exe"
ADDIN = r"C:\Users\Zoë\AppData\Roaming\Microsoft\Excel\XLSTART\xlwings.xlam"
INSIDE = Path(__file__).parent / "inside"

_ENVIRONMENT = {
    "WINEPREFIX": str(CACHE / "prefix"),
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    "LC_ALL": "C.UTF-8",
}
_KEEPER = """
import ctypes, sys, time
ctypes.windll.user32.GetDesktopWindow()
open(sys.argv[1], "w").close()
time.sleep(3600)
"""


def is_prepared():
    return (CACHE / "ready").exists()


@contextmanager
def installed_windows():
    """Install today's wheel, and end everything in our Wine prefix afterwards."""
    with FileLock(CACHE / "in-use"), tempfile.TemporaryDirectory() as folder:
        # Wine's services and desktop keep the pipes of whichever program first needs them, and stop
        # when none does. So one with no pipes starts them, and stays.
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        started = Path(folder, "started")
        keeper = subprocess.Popen(
            ["wine", PYTHON, "-c", _KEEPER, on_windows(started)], env=_environment(), **quiet
        )
        try:
            wheel = on_windows(build_wheel(folder))
            deadline = time.monotonic() + 120
            while not started.exists():
                assert keeper.poll() is None, "Wine did not start"
                assert time.monotonic() < deadline, "Wine did not start in time"
                time.sleep(0.1)
            output_of(
                PYTHON, "-m", "pip", "install", "--isolated", "--no-index", "--no-deps", "--force", wheel
            )
            yield
        finally:
            subprocess.run(["wineserver", "--kill"], env=_environment(), check=False)
            keeper.wait()


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


def run(*command, folder=None, text="", **variables):
    """Output comes back in the ANSI code page, as it does when redirected on Windows."""
    return subprocess.run(
        ["wine", *command],
        cwd=folder or CACHE,
        env=_environment() | variables,
        input=text,
        capture_output=True,
        encoding="cp1252",
        timeout=120,
    )


def output_of(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def as_excel(job, **variables):
    """Have inside/stand_in.py do what VBA would, and return its answer."""
    return json.loads(
        output_of(PYTHON, on_windows(INSIDE / "stand_in.py"), text=json.dumps(job), **variables)
    )


def call_udfs(calls, module="xl_ttt.hosts.excel", **variables):
    """Start the UDF server through the DLL, and make each call, a function's name and its arguments."""
    path = _search_path(r"C:\Mes données\Ma partie.xlsm")
    # The command that XLPyCommand builds, in the add-in's Main.bas.
    command = (
        f'cmd.exe  /K ""{PYTHON}" -B -c "import sys, os;import xlwings.utils;'
        f'xlwings.utils.prepare_sys_path(\\"{path}\\");import xlwings; xlwings.serve(\'$(CLSID)\')""'
    )
    return as_excel({"serve": command, "module": module, "calls": calls}, **variables)


def run_python(command, book, log):
    """RunPython, with the headless back end for Excel. Return the exit code."""
    folder = PYTHON.rpartition("\\")[0]
    # The command that ExecuteWindows builds, in the add-in's Main.bas.
    line = (
        f'cmd.exe /C C: & cd "{folder}" & "{PYTHON}" -B -c "import xlwings.utils;'
        f'xlwings.utils.prepare_sys_path(\\"{_search_path(on_windows(book))}\\"); {command}" '
        f' --wb="{book.name}" --from_xl=1 --app="C:\\Program Files\\Microsoft Office\\Microsoft Excel"'
        f' --hwnd="1" 2> "{on_windows(log)}" '
    )
    return as_excel({"shell": line}, PYTHONPATH=on_windows(INSIDE), **_caller(book))


def _caller(book):
    return {"XL_TTT_BOOKS": on_windows(book.parent), "XL_TTT_TESTS": on_windows(ROOT)}


def _search_path(book):
    return f"true;{book};{ADDIN};;;;".replace("\\", "\\\\")


def _environment():
    return {name: os.environ[name] for name in ("PATH", "HOME", "USER") if name in os.environ} | _ENVIRONMENT
