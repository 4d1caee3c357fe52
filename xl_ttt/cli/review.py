"""xl-ttt review"""

import json
from typing import Annotated

from typer import Argument, Option

from xl_ttt.cli.printing import progress_bar, show_outcome, show_review
from xl_ttt.cli.sources import SOURCE_HELP, GameNumber, Rule, Sheet, Size, WinLength, read_source
from xl_ttt.game import review as reviewing
from xl_ttt.game.wording import count_of, sentence
from xl_ttt.sheet.outcome import Outcome


def review(
    source: Annotated[str, Argument(metavar="GAME", help=SOURCE_HELP)],
    size: Size = None,
    win_length: WinLength = None,
    rule: Rule = None,
    number: GameNumber = None,
    sheet: Sheet = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Name a game's worst mistakes, each with a better move."""
    game, ending, lost_order = read_source(
        source, size=size, win_length=win_length, sheet=sheet, rule=rule, game=number
    )
    with progress_bar("Reviewing") as report:
        found = reviewing.review(game, report)
    skipped = len(game.start.log) if game.start != game else 0
    late_start = f"The review starts after {count_of(skipped, 'set-up mark')}." if skipped else ""
    found = found._replace(text=" ".join(filter(None, (late_start, found.text, lost_order, ending))))
    if as_json:
        print(json.dumps(found._asdict() | {"mistakes": [mistake._asdict() for mistake in found.mistakes]}))
    else:
        show_outcome(Outcome("" if ending else sentence(game.position.state), position=game.position))
        show_review(found)
