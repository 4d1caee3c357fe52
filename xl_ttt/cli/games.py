"""The commands that take one game: analyse, move, review and export."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from xl_ttt.cli.printing import progress_bar, show_json, show_outcome, show_review, with_rule
from xl_ttt.cli.sources import SOURCE_HELP, AsJson, GameNumber, Rule, Sheet, Size, WinLength, read_source
from xl_ttt.game.review_text import review as review_game
from xl_ttt.game.settings import SIMULATIONS
from xl_ttt.game.wording import advice, count_of, sentence, work_done
from xl_ttt.rules import Position
from xl_ttt.search import DEFAULT_ENGINE, DEFAULT_SIMULATIONS, ENGINES, search
from xl_ttt.search.analysis import Analysis
from xl_ttt.sheet.outcome import Outcome


def analyse(
    board: Annotated[str, Argument(help=SOURCE_HELP)],
    sims: Annotated[str, Option(metavar="N", help="Simulations to run.")] = f"{DEFAULT_SIMULATIONS:,}",
    engine: Annotated[
        str, Option(help=f"One of {', '.join(ENGINES)}, or an engine that you have registered.")
    ] = DEFAULT_ENGINE,
    exploration: Annotated[
        float | None, Option(help="The constant C with which uct and mcts select.", show_default="1.41")
    ] = None,
    player: Annotated[str | None, Option(help="X or O: who moves on equal marks.", show_default="X")] = None,
    seed: Annotated[int, Option(help="The same seed gives the same figures.")] = 0,
    size: Size = None,
    win_length: WinLength = None,
    rule: Rule = None,
    number: GameNumber = None,
    sheet: Sheet = None,
    seconds: Annotated[float | None, Option(help="Stop after this long.", show_default="no limit")] = None,
    as_json: AsJson = False,
) -> None:
    """Print a board and the figures for each move."""
    game, ending, _ = read_source(board, size, win_length, rule, number, sheet, as_shown=True)
    position = Position.read(game.position, player)
    simulations = int(SIMULATIONS.read(sims, "The number of simulations (--sims)"))
    with progress_bar() as report:
        analysis = search(
            position,
            simulations,
            engine=engine,
            seed=seed,
            seconds=seconds,
            exploration=exploration,
            progress=lambda done: report(done, simulations),
        )
    summary = _summary(position, analysis)
    status = f"{summary} {ending}"
    if ending and not position.finished:
        status = f"{ending} After move {len(game.log)}, {summary}"
    _show(Outcome(status.strip(), position=position, analysis=analysis, move=analysis.move), as_json)


def _show(outcome: Outcome, as_json: bool) -> None:
    if as_json:  # where no move was sought, the key "rule" is enough, and the status stays "X wins."
        show_json(with_rule(outcome) if outcome.move else outcome)
    else:
        show_outcome(with_rule(outcome))


def _summary(position: Position, analysis: Analysis) -> str:
    if position.finished:
        return sentence(position.state)
    note = ""
    if analysis.timed_out:
        note = f"time ran out after {work_done(analysis)}"
    elif analysis.nodes and not analysis.simulations:
        note = f"the search visited {work_done(analysis)}"
    return sentence(f"{position.state}: {advice(position, analysis)}", note)


def move(
    book: Annotated[Path, Argument(help="A workbook with a range named Grid, or a .psq or .sgf game.")],
    square: Annotated[
        str | None,
        Option(metavar="N", help="Play this square for yourself first: 5 or h8, or a column under gravity."),
    ] = None,
    player: Annotated[
        str | None, Option(help="The computer's side, X or O.", show_default="the setting Computer")
    ] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write here, and leave BOOK as it is.")
    ] = None,
    force: Annotated[bool, Option("--force", help="Overwrite the output if it exists.")] = False,
    rule: Rule = None,
    number: GameNumber = None,
    sheet: Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Make the computer's move in a file, with no spreadsheet program."""
    from xl_ttt.hosts.file import play_in_file

    with progress_bar() as report:
        outcome = play_in_file(
            book,
            square=square,
            player=player,
            sheet=sheet,
            rule=rule,
            number=number,
            output=output,
            overwrite=force,
            progress=report,
        )
    _show(outcome, as_json)


def review(
    source: Annotated[str, Argument(metavar="GAME", help=SOURCE_HELP)],
    size: Size = None,
    win_length: WinLength = None,
    rule: Rule = None,
    number: GameNumber = None,
    sheet: Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Name a game's worst mistakes, each with a better move."""
    game, ending, lost_order = read_source(source, size, win_length, rule, number, sheet)
    with progress_bar("Reviewing") as report:
        found = review_game(game, report)
    skipped = len(game.start.log) if game.start != game else 0
    late_start = f"The review starts after {count_of(skipped, 'set-up mark')}." if skipped else ""
    found = found._replace(text=" ".join(filter(None, (late_start, found.text, lost_order, ending))))
    if as_json:
        mistakes = [mistake._asdict() for mistake in found.mistakes]
        print(json.dumps(found._asdict() | {"mistakes": mistakes, "rule": game.position.rule}))
    else:
        state = "" if ending and not game.position.finished else sentence(game.position.state)
        show_outcome(Outcome(state, position=game.position))
        show_review(found, game.position.shape)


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
    from xl_ttt.hosts.file import save_new
    from xl_ttt.hosts.file.records import new_record

    game, ending, lost_order = read_source(source, size, win_length, rule, number, sheet)
    save_new(file, new_record(game, file), overwrite=force)
    set_up = len(game.start.log)
    order = "in a made-up order" if file.suffix.lower() == ".psq" else "in no order"
    marks = f"{count_of(set_up, 'set-up mark')}, {order}, and " if set_up else ""
    wrote = f"Wrote {file}, with {marks}{count_of(len(game.log) - set_up, 'move')}."
    echo(" ".join(filter(None, (wrote, lost_order, ending and f"{ending} The new file does not say so."))))
