"""The engines that the user has registered on this computer: a text file with a NAME=PATH on each line.

Only the command line adds to it. A workbook, formula or link gives a name and never a path, so it cannot
run code that the user has not chosen.
"""

import os


def registry_file() -> str:
    return os.environ.get("XL_TTT_ENGINES") or os.path.join(os.path.expanduser("~"), ".xl-ttt", "engines.txt")


def registered() -> dict[str, str]:
    """Each engine's file, by name."""
    return {name: path for name, _, path in (line.partition("=") for line in _lines()) if path}


def edited(name: str, path: str | None) -> bytes:
    """The file with this name set, or with None removed, and its other lines as they are."""
    lines = [line for line in _lines() if not line.startswith(f"{name}=")] + [f"{name}={path}"] * bool(path)
    return "".join(line + os.linesep for line in lines).encode("utf-8", "surrogateescape")


def _lines() -> list[str]:
    try:
        with open(registry_file(), encoding="utf-8-sig", errors="surrogateescape") as file:
            return [line.rstrip("\n") for line in file]
    except OSError:
        return []
