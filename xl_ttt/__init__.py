"""Tic-tac-toe, four in a row and five in a row, played by Monte Carlo Tree Search."""

from typing import TYPE_CHECKING

from xl_ttt.rules import Board, Position, Refusal
from xl_ttt.search import DEFAULT_ENGINE, DEFAULT_SIMULATIONS
from xl_ttt.search import search as _search  # the plain name belongs to the subpackage
from xl_ttt.search.analysis import Analysis, MoveAnalysis
from xl_ttt.search.arguments import OwnEngine, Playout

if TYPE_CHECKING:
    from xl_ttt.tournament import match, round_robin
    from xl_ttt.tournament.program import Program

__all__ = [
    "Analysis",
    "MoveAnalysis",
    "Position",
    "Program",
    "Refusal",
    "analyse",
    "best_move",
    "make_move",
    "match",
    "round_robin",
]

# Python starts anew on each click, which needs none of these.
_IMPORTED_ON_USE = {
    "match": "xl_ttt.tournament",
    "round_robin": "xl_ttt.tournament",
    "Program": "xl_ttt.tournament.program",
}


def __getattr__(name: str) -> object:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module 'xl_ttt' has no attribute {name!r}")
    return getattr(__import__(_IMPORTED_ON_USE[name], fromlist=[name]), name)


def make_move(
    book: object = None,
    *,
    sheet: str | None = None,
    square: int | str | None = None,
    player: str | None = None,
) -> Analysis | None:
    """Press Make Move: read Grid and NumSim, search, write each move's win rate, and place the move.

    Args:
        book: An openpyxl Workbook, which is changed in memory; an xlwings Book; or the path of a workbook
            or a game file, which is saved in place. If not given, the workbook that called RunPython.
        sheet: The sheet to play on, where several have a Grid.
        square: The human's move, to play first: a number, or a name such as "h8".
        player: The side that the computer plays, in place of the setting Computer.

    Returns:
        The search behind the computer's move, or None if the game is over and it made none. Whatever had
        to be left undone, such as writing over someone's own cells, is reported as a warning.

    Raises:
        Refusal: A ValueError that names the cell or the argument that is wrong. Nothing has changed.
    """
    from xl_ttt.hosts.any_book import make_move_in  # most programs never need the workbook's layers

    return make_move_in(book, sheet, square, player)


def analyse(
    board: Board | Position,
    iterations: int = DEFAULT_SIMULATIONS,
    *,
    player: str | None = None,
    engine: str | OwnEngine = DEFAULT_ENGINE,
    seed: int | None = 0,
    win_length: int | None = None,
    seconds: float | None = None,
    exploration: float | None = None,
    playout: Playout | None = None,
    rule: str | None = None,
) -> Analysis:
    """Search a board, and return the move to play with the figures for every legal square.

    Args:
        board: Rows of "X", "O" and " ", text such as "XO./.X./...", openpyxl's cells, an xlwings Range,
            or a Position.
        iterations: How many simulations to run.
        player: The side to move when the marks are equal; X if not given.
        engine: "mcts", "uct", "flat", "alphabeta", a name that has been registered, or a function of
            (position, simulations, rng) that returns a square or an Analysis.
        seed: The same seed gives the same result. None draws a fresh one.
        win_length: The line that wins; if not given, the shorter side, and at most 5.
        seconds: A time limit, which may end the search before its simulations are spent.
        exploration: The constant C with which "uct" and "mcts" select.
        playout: For "uct", a function of (position, rng) that returns a simulated game's next square.
        rule: "freestyle", "standard", "renju" or "gravity". A Position has its own.

    Raises:
        Refusal: A ValueError that says what is wrong with an argument.
    """
    position = Position.read(board, player, win_length, rule=rule)
    return _search(
        position,
        iterations,
        engine=engine,
        seed=seed,
        seconds=seconds,
        exploration=exploration,
        playout=playout,
    )


def best_move(
    board: Board | Position,
    iterations: int = DEFAULT_SIMULATIONS,
    *,
    player: str | None = None,
    engine: str | OwnEngine = DEFAULT_ENGINE,
    seed: int | None = 0,
    win_length: int | None = None,
    seconds: float | None = None,
    exploration: float | None = None,
    playout: Playout | None = None,
    rule: str | None = None,
) -> tuple[int, int] | None:
    """The row and column to play, counting from 0, or None if the game is over. See `analyse`."""
    position = Position.read(board, player, win_length, rule=rule)
    found = _search(
        position,
        iterations,
        engine=engine,
        seed=seed,
        seconds=seconds,
        exploration=exploration,
        playout=playout,
        move_only=True,
    )
    return None if found.move is None else position.shape.row_and_column(found.move)
