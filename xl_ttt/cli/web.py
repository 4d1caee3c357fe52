"""xl-ttt web: the game in a browser."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from xl_ttt.rules import Refusal

_WEB_EXTRA = ("starlette", "uvicorn")
_CHECKSUMS = "xl_ttt.sha256"


def web(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65_535, metavar="N", help="The port to serve on; 0 takes any free one."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")] = False,
    export: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a static site here instead of serving.")
    ] = None,
    pyodide: Annotated[
        str | None, typer.Option(metavar="URL", help="Where the exported site loads Pyodide from.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Overwrite files in DIR that no export wrote.")
    ] = False,
) -> None:
    """Play in a browser, or export the page for a blog or static host."""
    if export is None:
        if pyodide is not None:
            raise Refusal("--pyodide applies only to an exported site: add --export DIR.")
        _serve(port, open_browser=not no_browser)
    elif port is not None:
        raise Refusal("--export writes files and serves nothing, so leave out --port.")
    else:
        _export(export, pyodide, force)


def _serve(port: int | None, *, open_browser: bool) -> None:
    if not all(find_spec(name) for name in _WEB_EXTRA):
        pip = "pip" if find_spec("pip") else "uv pip"
        raise Refusal(
            f"Serving the page needs the web extra: run `{pip} install {' '.join(_WEB_EXTRA)}`, "
            f'or `{pip} install ".[web]"` in the project\'s folder.'
        )
    import webbrowser
    from threading import Thread

    from xl_ttt.hosts.web.server import serve

    def announce(address: str) -> None:
        typer.echo(f"The game is at {address} (press Ctrl+C to stop).")
        if open_browser:
            # Some browsers return only when they are closed, and would wait for a server not yet running.
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    serve(port, announce)


def _export(folder: Path, pyodide: str | None, force: bool) -> None:
    """Write the site, with checksums by which the next export can tell whether a file was edited."""
    from hashlib import sha256

    from xl_ttt.hosts.file import save_new
    from xl_ttt.hosts.file.disk import make_folder
    from xl_ttt.hosts.web.site import PYODIDE_ADDRESS, site_files

    def listing(name: str, data: bytes) -> bytes:
        return f"{sha256(data).hexdigest()}  {name}\n".encode()

    files = site_files(PYODIDE_ADDRESS if pyodide is None else pyodide)
    checksums = b"".join(listing(*file) for file in files.items())
    try:
        found = {
            path.name: path.read_bytes()
            for path in map(folder.joinpath, [*files, _CHECKSUMS])
            if path.exists()
        }
    except OSError as error:
        raise Refusal(f"The site cannot be written over {error.filename}: {error.strerror}.") from None
    ours = checksums + found.pop(_CHECKSUMS, b"")
    if not force and (theirs := [name for name in found if listing(name, found[name]) not in ours]):
        raise Refusal(
            f"{folder / theirs[0]} is not from an earlier export, or was edited: "
            "choose a new folder, or add --force to replace it."
        )
    make_folder(folder)
    for name, data in (files | {_CHECKSUMS: checksums}).items():
        save_new(folder / name, data, overwrite=True)
    typer.echo(f"Wrote the site to {folder}: upload that folder to any static host.")
