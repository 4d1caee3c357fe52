"""xl-ttt analyse"""

from typing import Annotated

from typer import Argument, Option

from xl_ttt.cli.printing import progress_bar, show_json, show_outcome
from xl_ttt.cli.sources import SOURCE_HELP, GameNumber, Rule, Sheet, Size, WinLength, read_source
from xl_ttt.game.settings import SIMULATIONS
from xl_ttt.game.wording import advice, sentence, work_done
from xl_ttt.rules import Position, Shape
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
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Print a board and the figures for each move."""
    game, ending, _ = read_source(
        board, size=size, win_length=win_length, sheet=sheet, rule=rule, game=number, as_shown=True
    )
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
    status = (
        f"{ending} Before that, {_summary(position, analysis)}" if ending else _summary(position, analysis)
    )
    if rule is None and position.rule != Shape.rule:
        status += f" The rule is {position.rule}."
    outcome = Outcome(status, position=position, analysis=analysis, move=analysis.move)
    (show_json if as_json else show_outcome)(outcome)


def _summary(position: Position, analysis: Analysis) -> str:
    if position.finished:
        return sentence(position.state)
    note = ""
    if analysis.timed_out:
        note = f"time ran out after {work_done(analysis)}"
    elif analysis.nodes and not analysis.simulations:
        note = f"the search visited {work_done(analysis)}"
    return sentence(f"{position.state}: {advice(position, analysis)}", note)
