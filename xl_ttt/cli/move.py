"""xl-ttt move"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from xl_ttt.cli.printing import progress_bar, show_json, show_outcome
from xl_ttt.cli.sources import GameNumber, Rule, Sheet


def move(
    book: Annotated[Path, Argument(help="A workbook with a range named Grid, or a .psq or .sgf game.")],
    square: Annotated[
        str | None,
        Option(metavar="N", help="Play this square for yourself first: 5 or h8, or a column under gravity."),
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write here, and leave BOOK as it is.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Overwrite the output if it exists.")] = False,
    rule: Rule = None,
    number: GameNumber = None,
    sheet: Sheet = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Make the computer's move in a file, with no spreadsheet program."""
    from xl_ttt.hosts.file import play_in_file  # slow to import, so only the command that needs it does

    with progress_bar() as report:
        outcome = play_in_file(
            book,
            square=square,
            sheet=sheet,
            rule=rule,
            number=number,
            output=output,
            overwrite=force,
            progress=report,
        )
    (show_json if as_json else show_outcome)(outcome)
