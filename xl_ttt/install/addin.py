"""The xlwings add-in, its DLLs and the Mac scripts: where Excel looks for them, and putting them there.

`xlwings addin install` is not used: it starts Excel, overwrites any version, and succeeds on failure.
"""

import os
import re
from collections.abc import Callable, Iterator
from importlib.metadata import distribution
from pathlib import Path

from xl_ttt.builder.editing.draft import unused
from xl_ttt.builder.vba.project import MAC_SCRIPT, mac_script
from xl_ttt.builder.vba.saved import read_modules
from xl_ttt.hosts.bridge.check import add_in_fault
from xl_ttt.hosts.file import save_new
from xl_ttt.hosts.file.disk import bytes_in, make_folder
from xl_ttt.install.machine import Machine, command_line
from xl_ttt.rules import Refusal

ADDIN = "xlwings.xlam"
_HAD_ADDIN = "excel-had-the-add-in"  # an empty file, so that a later run can tell if the add-in has gone
_RESTART = "If Excel is running, it loads the add-in when it next starts."
QUARANTINE = "If an antivirus program took it, restore it from that program's quarantine and allow it."

Consent = Callable[[str], bool]
"""Answers a question with yes or no."""


def package_version() -> str:
    return distribution("xlwings").version


def packaged(name: str) -> Path:
    """A file of the xlwings package, found without importing it, which is slow and may be what is broken."""
    return Path(str(distribution("xlwings").locate_file(f"xlwings/{name}")))


def startup_folder(machine: Machine) -> Path:
    """Excel opens every file in this folder when it starts."""
    if machine.system == "Windows":
        return machine.app_data / "Microsoft" / "Excel" / "XLSTART"
    office = machine.home / "Library" / "Group Containers" / "UBF8T346G9.Office"
    usual = office / "User Content.localized" / "Startup.localized" / "Excel"
    older = office / "User Content" / "Startup" / "Excel"
    return older if os.path.isdir(older) and not os.path.isdir(usual) else usual


def find_addin(machine: Machine) -> Path | None:
    """The add-in that Excel loads, from any of its places, since a second copy would clash with it."""
    places = [startup_folder(machine) / ADDIN]
    if machine.system == "Windows" and machine.excel:
        places.append(machine.excel.parent / "XLSTART" / ADDIN)
        places += [machine.app_data / "Microsoft" / "AddIns" / entry for entry in machine.enabled_addins]
    return next((place for place in places if place.name.casefold() == ADDIN and _excel_sees(place)), None)


def _excel_sees(path: Path) -> bool:
    """Whether the file exists for Excel. The Store's Python also sees private copies, in LocalCache."""
    return os.path.isfile(path) and "LocalCache" not in Path(os.path.realpath(path)).parts


def how_to_reinstall(machine: Machine, *others: str) -> str:
    """The command that restores the xlwings package."""
    python = str(machine.python)
    pip, uv = [python, "-m", "pip", "install"], ["uv", "pip", "install", "--python", python]
    install = pip if machine.has_pip else uv
    return command_line(*install, "--force-reinstall", f"xlwings=={package_version()}", *others)


def why_not_installable(machine: Machine) -> str | None:
    """Why `xl-ttt play` cannot install the add-in, and what to do."""
    if not (source := packaged(f"addin/{ADDIN}")).is_file():
        return f"{source} is missing. {QUARANTINE} If you cannot, run `{how_to_reinstall(machine)}`."
    if machine.from_store and find_addin(machine) is None:
        return (
            "The Microsoft Store's Python cannot put the add-in where Excel looks. "
            f"In Explorer, copy {os.path.realpath(source)} into {startup_folder(machine)}."
        )
    return None


def addin_version(addin: Path) -> str:
    """Read the add-in's version from a constant in its VBA, which is the only place that has it."""
    source = "\n".join(read_modules(addin).values())
    found = re.search(r'Const XLWINGS_VERSION As String = "([\w.+-]+)"', source)
    return found[1] if found else "unknown"


def stale_scripts(machine: Machine) -> dict[Path, bytes]:
    """The Mac scripts that are missing or differ, with what each should hold."""
    folder = machine.home / "Library" / "Application Scripts" / "com.microsoft.Excel"
    theirs = packaged(f"xlwings-{package_version()}.applescript")
    wanted = {folder / theirs.name: theirs.read_bytes(), folder / MAC_SCRIPT: mac_script().encode()}
    return {path: text for path, text in wanted.items() if bytes_in(path) != text}


def prepare_excel(machine: Machine, consent: Consent) -> Iterator[str]:
    """Install what is missing, and say what was done. One file's failure does not stop the next."""
    if reason := why_not_installable(machine):
        yield f"{reason} The game works without it."
    else:
        try:
            yield from _keep_addin_installed(machine, consent)
        except (OSError, Refusal) as error:
            yield _could_not_install("the xlwings add-in", error)
    for path, text in stale_scripts(machine).items() if machine.system == "Mac" else ():
        try:
            _put(path, text)
            yield f"Installed the script {path}."
        except Refusal as error:
            yield _could_not_install("a Mac script", error)


def _could_not_install(subject: str, error: Exception) -> str:
    reason = str(error).rstrip(".")
    return f"Could not install {subject} ({reason}). Quit Excel, check that you may write there, and retry."


def _keep_addin_installed(machine: Machine, consent: Consent) -> Iterator[str]:
    found, note = find_addin(machine), machine.own_folder / _HAD_ADDIN
    if found is None and note.exists():
        yield f"Excel's xlwings add-in has gone. {QUARANTINE} Otherwise a new copy may be removed too."
    if found is None or add_in_fault(str(found)):
        yield _install_addin(machine, consent, found)
    if find_addin(machine) and not note.exists():
        _put(note, b"")


def _install_addin(machine: Machine, consent: Consent, old: Path | None) -> str:
    """Install it if the user agrees. One that it replaces is kept."""
    addin, wanted, kept = old or startup_folder(machine) / ADDIN, package_version(), ""
    question = f"Install the xlwings add-in {wanted} as {addin}? Excel then loads it whenever it starts."
    if old:
        question += f" It replaces version {addin_version(old)}, which your other workbooks may need."
    if not consent(question):
        return "This xlwings add-in is not installed. The game works without it; --replace-addin installs it."
    if old:
        taken = [path.name.casefold() for path in machine.own_folder.glob("*.xlam")]
        backup = machine.own_folder / unused(f"xlwings{{}}-{addin_version(old)}.xlam", taken)
        _put(backup, old.read_bytes())
        kept = f" The old one is now {backup}."
    _put(addin, packaged(f"addin/{ADDIN}").read_bytes())
    return f"Installed the xlwings add-in {wanted} as {addin}.{kept} {_RESTART}"


def _put(path: Path, data: bytes) -> None:
    make_folder(path.parent)
    save_new(path, data, overwrite=True)
