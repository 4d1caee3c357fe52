"""One press of a button in xlwings Lite."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from xl_ttt.cells.areas import Area
from xl_ttt.cells.snapshot import Unfetched
from xl_ttt.hosts.lite.pace import MOST_SECONDS, Pace, Pause
from xl_ttt.hosts.lite.workbook import LiteHost, UnfetchedMerges
from xl_ttt.hosts.open_book import CHANGED, next_step
from xl_ttt.rules import Refusal
from xl_ttt.sheet.actions import perform, refuse, scope_for
from xl_ttt.sheet.outcome import Outcome, Press
from xl_ttt.sheet.ownership import original_cells
from xl_ttt.sheet.reach import areas_for, board_for

if TYPE_CHECKING:
    import xlwings as xw

_NOT_ACCEPTED = "Excel did not accept that: finish editing any cell, unprotect the sheet, and try again."
_SECONDS_OF_PATIENCE = 60

_busy = asyncio.Lock()  # a second script can start whenever the first awaits Excel


async def press(book: "xw.Book", action: str, sheet: str | None = None) -> None:
    """Act on that sheet's game, or on the active sheet's. While one press runs, another does nothing."""
    request = Press(
        action,
        sheet or book.sheets.active.name,
        preview=True,
        defers_review=True,
        most_seconds=MOST_SECONDS,
        reviewing=Pace(),
    )
    try:
        await _leave_the_button(book, request)
        if _busy.locked():
            return
        async with _busy:
            while await _step(book, request):
                request = next_step(request)
    except Exception as fault:  # Lite may show nothing when the script behind a button fails
        await _explain(book, request, _sentence_for(fault))


async def _step(book: "xw.Book", request: Press) -> bool:
    """Take one step of the action and show it. Say whether there is more to do."""
    host = LiteHost(book)
    await host.fetch(areas_for(request, host))
    if board := board_for(request, host):
        # These are asked about only after the search, which would then have to run again.
        await host.fetch_merges(original_cells(scope_for(request, host), board).values())
    try:
        outcome = await _fetching(host, lambda: perform(request, host))
    except Pause as pause:
        progress = str(pause)
        await _show(host, await _fetching(host, lambda: refuse(progress, request, host)))
        return True
    if outcome.analysis and await _has_changed(book, host):
        raise Refusal(CHANGED)
    await _show(host, outcome)
    return outcome.unfinished


async def _fetching(host: LiteHost, act: Callable[[], Outcome]) -> Outcome:
    """Act again, for as long as the action asks for something that was not foreseen."""
    while True:
        try:
            return act()
        except UnfetchedMerges as missing:
            await host.fetch_merges(missing.areas)
        except Unfetched as missing:
            await host.fetch(missing.areas)


async def _has_changed(book: "xw.Book", before: LiteHost) -> bool:
    """Excel stays open to typing while Python searches."""
    now = LiteHost(book)
    await now.fetch(before.fetched)
    return any(now.read(area) != before.read(area) for area in before.fetched)


async def _show(host: LiteHost, outcome: Outcome) -> None:
    await host.enter(outcome)
    if not outcome.status_is_on_sheet:
        print(outcome.status)  # Lite has no message box, so this goes to its pane


async def _explain(book: "xw.Book", request: Press, reason: str) -> None:
    """Excel answers nothing while a cell is being edited, so wait, or the status would stay at "thinking"."""
    host = LiteHost(book)
    for _ in range(_SECONDS_OF_PATIENCE):
        try:
            outcome = await _fetching(host, lambda: refuse(reason, request, host))
        except Exception:
            await asyncio.sleep(1)
            continue
        with suppress(Exception):  # the status may be a locked cell
            await _show(host, outcome)
            return
        break
    print(reason)


def _sentence_for(fault: Exception) -> str:
    kind = type(fault).__name__
    if kind == "JsException":  # from Office.js; the class can be imported only under Pyodide
        return _NOT_ACCEPTED
    if isinstance(fault, Refusal):
        return str(fault)
    return f"xl_ttt failed ({kind}: {str(fault)[:120]}): restart xlwings Lite from its menu, and try again."


async def _leave_the_button(book: "xw.Book", request: Press) -> None:
    """A button works by selecting a hidden cell of column A, where the arrow keys would reach the others."""
    selection = await book.get_selection()
    if selection is not None and selection.column == 1:
        host, sheet = LiteHost(book), selection.sheet.name
        board = board_for(request, host)
        on_show = board and board.sheet == sheet
        middle = board.cell(board.rows // 2, board.columns // 2) if board and on_show else Area(sheet, 1, 2)
        host.range(middle).select()
        await book.flush()
