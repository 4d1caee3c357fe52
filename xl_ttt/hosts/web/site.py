"""The page's files, and the static site made of them."""

import json
import zipfile
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

from xl_ttt.rules import Refusal, quoted

PYODIDE_VERSION = "314.0.8"
PYODIDE_ADDRESS = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full/"

_PAGE = Path(__file__).with_name("page")
_PACKAGE = Path(__file__).parents[2]


def page_files(pyodide: str | None = None) -> dict[str, bytes]:
    """The page by file name. Only backend.json tells the exported form from the served one."""
    files = {path.name: path.read_bytes() for path in sorted(_PAGE.glob("[!.]*"))}
    needed = [name for name in files if name.endswith((".js", ".css"))]
    return files | {"backend.json": json.dumps({"pyodide": pyodide, "files": needed}).encode()}


def site_files(pyodide: str = PYODIDE_ADDRESS) -> dict[str, bytes]:
    """A site that needs no server of ours, by file name."""
    return {"xl_ttt.zip": _package_archive()} | page_files(_checked_address(pyodide))


def _checked_address(address: str) -> str:
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("", "http", "https") and not (parts.query or parts.fragment)
    except ValueError:
        usable = False
    if not (usable and address.strip()):
        raise Refusal(
            "The Pyodide address must be a folder's http or https address, or its path from the page, "
            f"not {quoted(address)}."
        )
    return address.strip().removesuffix("/") + "/"


def _package_archive() -> bytes:
    """Every module and data file, so that no list of them can fall out of date."""
    archive = BytesIO()
    with zipfile.ZipFile(archive, "w") as contents:
        for path in sorted(_PACKAGE.rglob("[!.]*")):
            if path.is_dir() or path.parent == _PAGE or path.suffix == ".pyc":
                continue
            # A ZipInfo has a fixed date, so exporting the same code again changes no file.
            entry = zipfile.ZipInfo(path.relative_to(_PACKAGE.parent).as_posix())
            contents.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return archive.getvalue()
