"""The xlwings macro and the UDFs. Saved workbooks call `run` and the UDFs by name, so those never change.

Make Move reads the named ranges Grid and NumSim, searches, writes each move's win rate and places the
move. `xl_ttt.sheet.make_move` has those four steps. This file connects them, and the formulas, to Excel.
"""

import sys
from collections.abc import Callable
from contextlib import redirect_stderr
from inspect import signature
from io import StringIO
from typing import Any

import xlwings as xw

from xl_ttt.game.values import joined_pairs
from xl_ttt.hosts.bridge.wire import as_board, with_note_on_rule
from xl_ttt.hosts.open_book import CHANGED, next_step
from xl_ttt.hosts.xlwings_book import ExcelHost, as_value
from xl_ttt.rules import Refusal
from xl_ttt.sheet import functions
from xl_ttt.sheet.actions import areas_for, board_for, perform, refuse
from xl_ttt.sheet.cells import Area
from xl_ttt.sheet.outcome import Outcome, Press, sentence_for
from xl_ttt.sheet.scope import require_game

if sys.platform == "win32":
    # As Python exits, and in App.quit, xlwings kills each Excel in which it finds no workbook window.
    # One that shows a file in Protected View looks like that.
    xw._xlwindows.Apps.cleanup = staticmethod(lambda: None)


def run(action: str = "make_move", sheet: str | None = None, row: int = 0, column: int = 0) -> None:
    """The macro behind every button. A row and column other than 0 are a double-clicked cell."""
    book = None
    try:
        book = xw.Book.caller()
        sheet = joined_pairs(sheet or book.sheets.active.name)
        square = Area(sheet, row, column) if row else None
        with redirect_stderr(StringIO()):  # on a Mac, the add-in would show an engine's prints as an error
            outcome = press(book, Press(action, sheet, square, preview=True, defers_review=True))
        if not outcome.status_is_on_sheet:
            book.app.alert(outcome.status, "xl_ttt")
    except Exception as fault:  # xlwings would show the player a traceback
        if book is None:
            sys.exit(sentence_for(fault))  # the add-in shows this, and the bridge takes over
        book.app.alert(sentence_for(fault), "xl_ttt")


def press(book: xw.Book, request: Press, *, shows_refusal: bool = True) -> Outcome:
    """Read the cells, work out the action, and write the result. A slow turn is shown in steps."""
    # Formulas should see the finished turn, not start a search after each cell that is written.
    # This is not left to the VBA, since an error inside the add-in may skip its way back.
    with book.app.properties(calculation="manual"):
        while True:
            host = ExcelHost(book)
            host.plan(areas_for(request, host))
            outcome = perform(with_note_on_rule(request, host) if host.has_earlier_vba else request, host)
            # On a Mac, RunPython returns at once, and the player can type while the search runs.
            if not outcome.refused and host.has_changed():
                outcome = refuse(CHANGED, request, host)
            if shows_refusal or not outcome.refused:
                host.apply(outcome, board_for(request, host))
            if not outcome.unfinished:
                return outcome
            request = next_step(request)


def press_from_python(book: xw.Book | None, request: Press) -> Outcome:
    """For `xl_ttt.make_move`, which raises a refusal itself. Only under RunPython is a message shown."""
    target = xw.Book.caller() if book is None else book
    if request.sheet is not None:
        require_game(ExcelHost(target), request.sheet)
    outcome = press(
        target, request._replace(sheet=request.sheet or target.sheets.active.name), shows_refusal=False
    )
    if book is not None or outcome.refused:
        return outcome
    if not outcome.status_is_on_sheet:
        target.app.alert(outcome.status, "xl_ttt")
    return outcome._replace(notes=())


def _udf(function: Callable[..., object]) -> Any:
    """@xw.func with the converters off. They would pass #N/A on as None, just like an empty square."""
    for name in signature(function).parameters:
        xw.arg(name, "raw")(function)
    return xw.func(xw.ret("raw")(function))


def _searching_udf(name: str) -> Any:
    def udf(
        board: object,
        simulations: object = None,
        player: object = None,
        win_length: object = None,
        engine: object = None,
        seed: object = None,
        exploration: object = None,
        rule: object = None,
    ) -> object:
        return _answer(name, board, simulations, player, win_length, engine, seed, exploration, rule)

    udf.__name__ = name
    return _udf(udf)


# Given a game's Grid, these follow its NumSim and Seed unless they are told otherwise.
BESTMOVE = _searching_udf("BESTMOVE")
WINRATES = _searching_udf("WINRATES")
MOVETABLE = _searching_udf("MOVETABLE")


@_udf
def GAMESTATUS(  # noqa: N802
    board: object, win_length: object = None, player: object = None, rule: object = None
) -> object:
    return _answer("GAMESTATUS", board, win_length, player, rule)


def _answer(name: str, board: object, *options: object) -> object:
    """Rows of values, which the server unwraps if there is only one. VBA makes #VALUE! of False."""
    try:
        return functions.answer(name, as_board(_as_argument(board)), *map(_as_argument, options))
    except Refusal:
        return [[False]]
    except Exception as fault:
        return [[sentence_for(fault)]]


def _as_argument(raw: object) -> functions.Argument:
    if not isinstance(raw, list | tuple):
        return as_value(raw)
    rows = raw if raw and isinstance(raw[0], list | tuple) else [raw]
    return [[as_value(value) for value in row] for row in rows]
