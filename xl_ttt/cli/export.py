"""xl-ttt export"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from xl_ttt.cli.sources import SOURCE_HELP, GameNumber, Rule, Sheet, Size, WinLength, read_source
from xl_ttt.game.wording import count_of


def export(
    source: Annotated[str, Argument(metavar="GAME", help=SOURCE_HELP)],
    file: Annotated[Path, Argument(help="The .psq or .sgf file to write.")],
    size: Size = None,
    win_length: WinLength = None,
    rule: Rule = None,
    number: GameNumber = None,
    sheet: Sheet = None,
    force: Annotated[bool, Option("--force", help="Overwrite FILE if it exists.")] = False,
) -> None:
    """Write a game as .psq or SGF, for other five-in-a-row programs."""
    # These are slow to import, so only the command that needs them does.
    from xl_ttt.hosts.file import save_new
    from xl_ttt.hosts.file.records import written

    game, ending, lost_order = read_source(
        source, size=size, win_length=win_length, sheet=sheet, rule=rule, game=number
    )
    save_new(file, written(game, file), overwrite=force)
    set_up = len(game.start.log)
    order = "in a made-up order" if file.suffix.lower() == ".psq" else "in no order"
    marks = f"{count_of(set_up, 'set-up mark')}, {order}, and " if set_up else ""
    wrote = f"Wrote {file}, with {marks}{count_of(len(game.log) - set_up, 'move')}."
    echo(" ".join(filter(None, (wrote, lost_order, ending and f"{ending} The new file does not say so."))))
