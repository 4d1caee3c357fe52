"""Checks on what a user's function answers. Whatever is wrong becomes a sentence that names the function."""

from collections.abc import Callable
from math import dist
from operator import index
from random import Random
from traceback import walk_tb

from xl_ttt.rules import EMPTY, Position, Refusal, is_whole_number, quoted
from xl_ttt.search.analysis import Analysis, MoveAnalysis
from xl_ttt.search.arguments import Budget, Engine, OwnEngine, Playout


def checked_engine(function: OwnEngine, name: str) -> Engine:
    who = f"The engine {quoted(name)}"

    def search(position: Position, budget: Budget, rng: Random, exploration: float) -> Analysis:
        answer = _called(who, function, position, budget.simulations, rng)
        if not isinstance(answer, Analysis):
            answer = Analysis(position.player, ranking=(checked_square(who, position, answer),))
        try:
            return _completed(who, position, answer)
        except Refusal:
            raise
        except (TypeError, AttributeError, ValueError, OverflowError) as error:
            raise Refusal(f"{who} gave an Analysis that is not made of MoveAnalysis and squares.") from error

    return search


def checked_playout(playout: Playout, name: str) -> Playout:
    who = f"The playout {quoted(name)}"
    if not callable(playout):
        raise Refusal(f"A playout must be a function of (position, rng), not {quoted(playout)}.")
    return lambda position, rng: checked_square(who, position, _called(who, playout, position, rng))


def checked_square(who: str, position: Position, answer: object) -> int:
    square = int(answer) if is_whole_number(answer) else 0  # type: ignore[call-overload]
    if square not in position.shape.squares:
        raise Refusal(f"{who} gave {quoted(repr(answer))}, not a square from 1 to {position.shape.size}.")
    if position.mark_at(square) != EMPTY:
        raise Refusal(f"{who} played square {position.shape.label(square)}, which is already taken.")
    if objection := position.shape.objection(position.marks, position.player, square):
        raise Refusal(f"{who} played outside the legal squares. {objection}")
    return square


def _called(who: str, function: Callable[..., object], *arguments: object) -> object:
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        if isinstance(error, TypeError) and len(list(walk_tb(error.__traceback__))) == 1:  # a bad call
            raise Refusal(
                f"{who} takes the wrong arguments: an engine takes (position, simulations, rng), "
                "and a playout takes (position, rng)."
            ) from error
        raise Refusal(f"{who} raised {described(error)}.") from error


def _completed(who: str, position: Position, analysis: Analysis) -> Analysis:
    """Add figures and a rank for each legal square left out, the nearest to the chosen move first.

    The result holds none of the user's own types, which another process could not rebuild.
    """
    ranked = [checked_square(who, position, square) for square in analysis.ranking or [None]]
    given = {move.square: _checked_figures(move) for move in analysis.moves}
    place, legal = position.shape.row_and_column, position.legal_squares
    rest = sorted(legal, key=lambda square: dist(place(square), place(ranked[0])))
    return Analysis(
        position.player,
        tuple(given.get(square, MoveAnalysis(square)) for square in legal),
        tuple(dict.fromkeys(ranked + rest)),
        int(analysis.nodes),
        bool(analysis.timed_out),
        tuple(map(index, analysis.line)),
    )


def _checked_figures(move: MoveAnalysis) -> MoveAnalysis:
    if move.verdict not in ("win", "draw", "loss", None):
        raise ValueError(move.verdict)
    counts = move.wins, move.draws, move.losses
    wins, draws, losses = (round(count) if count == round(count) else float(count) for count in counts)
    distance = None if move.distance is None else int(move.distance)
    return MoveAnalysis(int(move.square), wins, draws, losses, move.verdict, distance)


def described(error: BaseException) -> str:
    """Such as "ZeroDivisionError on line 7: division by zero", for the last line run in the user's file."""
    _, *theirs = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    lines = [line for file, line in theirs if file == theirs[0][0]]
    detail = str(error)
    if isinstance(error, SyntaxError) and not lines:
        lines, detail = [error.lineno or 1], error.msg
    detail = " ".join(detail.split())[:120].rstrip(".")
    return type(error).__name__ + (f" on line {lines[-1]}" if lines else "") + (detail and f": {detail}")
