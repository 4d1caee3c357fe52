"""xl-ttt add"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo


def add(
    book: Annotated[Path, Argument(help="Your .xlsx or .xlsm file. It is never changed.")],
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="The workbook to write.", show_default="BOOK.xlsm, or BOOK-ttt.xlsm"),
    ] = None,
    grid: Annotated[str | None, Option(help="The board's cells, as in B2:D4.", show_default="Grid")] = None,
    sheet: Annotated[str | None, Option(help="The sheet that the board is on.")] = None,
    portable: Annotated[bool, Option("--portable", help="Use the Python on PATH, not this one.")] = False,
    force: Annotated[
        bool, Option("--force", help="Replace the output, and modules of ours that were edited.")
    ] = False,
) -> None:
    """Put the engine in a copy of your own workbook, or upgrade the one that it has."""
    # These are slow to import, so only the command that needs them does.
    from xl_ttt.setup.add import add_engine
    from xl_ttt.setup.calc.repair import keep_copy, kept_folder
    from xl_ttt.setup.interpreter import interpreter
    from xl_ttt.setup.machine import command_line, this_machine

    if output is None:
        output = book.parent / f"{book.stem}{'-ttt' if book.suffix.lower() == '.xlsm' else ''}.xlsm"
    python, machine = None if portable else interpreter(), this_machine()
    kept = kept_folder(machine, book)
    said = add_engine(book, output, grid=grid, sheet=sheet, interpreter=python, force=force, kept=kept)
    echo("\n".join(said))
    for sentence in keep_copy(machine, output) if machine.plays_in_calc else ():
        echo(sentence)
    echo(f"To open it: {command_line('xl-ttt', 'play', output)}")
