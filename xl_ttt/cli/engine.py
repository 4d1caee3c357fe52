"""xl-ttt engine"""

import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Typer

from xl_ttt.rules import Refusal, quoted
from xl_ttt.search import ENGINES
from xl_ttt.search.own import registry

_SECONDS_TO_LOAD = 60

engine = Typer(help="Register engines of your own, list them and remove them.")


@engine.callback(invoke_without_command=True)
def _list_by_default(context: Context) -> None:
    if not context.invoked_subcommand:
        list_engines()


@engine.command()
def add(
    name: Annotated[str, Argument(help="What to call it in the Engine cell, formulas and matches.")],
    file: Annotated[Path, Argument(help="A Python file that defines engine(...) or playout(...).")],
) -> None:
    """Register a file under a name. Later edits to the file take effect at once."""
    from xl_ttt.search.own.running import EngineFile

    name, path = name.strip().lower(), str(file.expanduser().resolve())
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,29}", name):
        raise Refusal(
            f"A name is a letter and up to 29 more letters, digits, - or _, not {quoted(name)}: "
            "try xl-ttt engine add mine my_engine.py"
        )
    files = registry.registered()
    for taken in (*ENGINES, *(files.keys() - {name})):
        if re.sub("[_-]", "", taken) == re.sub("[_-]", "", name):  # a cell ignores those two
            kind = "built-in" if taken in ENGINES else "registered"
            raise Refusal(
                f"A cell could not tell {quoted(name)} from the {kind} engine {taken}: choose another name."
            )
    EngineFile(path, name).load(_SECONDS_TO_LOAD)  # a fault is better heard of now than in a game
    _register(name, path)
    replaced = f", in place of {files[name]}" if files.get(name, path) != path else ""
    print(f"{name} is now {path}{replaced}. Try: xl-ttt match {name}:200 uct:200")


@engine.command("list")
def list_engines() -> None:
    """List the built-in engines and your own."""
    own = {
        name: path + " (missing)" * (not Path(path).exists()) for name, path in registry.registered().items()
    }
    width = max(map(len, ENGINES | own))
    for name, description in (ENGINES | own).items():
        print(f"{name:{width}}  {description}")


@engine.command()
def remove(name: Annotated[str, Argument(help="A name that was registered.")]) -> None:
    """Forget a name. Its file is left as it is."""
    path = registry.registered().get(name.strip().lower())
    if path is None:
        raise Refusal(f"No engine of your own is called {quoted(name)}: see xl-ttt engine list.")
    _register(name.strip().lower(), None)
    print(f"{name} is no longer registered. Its file is still {path}.")


def _register(name: str, path: str | None) -> None:
    from xl_ttt.hosts.file.disk import make_folder, replacing

    file = Path(registry.registry_file())
    make_folder(file.parent)
    with replacing(file) as draft:
        draft().write(registry.edited(name, path))
