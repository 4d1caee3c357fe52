"""The cells that an action will read, so that a host can fetch them together."""

from contextlib import suppress

from xl_ttt.cells.areas import Area
from xl_ttt.cells.host import MOST_COLUMNS, MOST_ROWS, Host
from xl_ttt.rules import Refusal
from xl_ttt.sheet import names
from xl_ttt.sheet.actions import action_for, scope_for
from xl_ttt.sheet.outcome import Press
from xl_ttt.sheet.ownership import original_cells


def areas_for(press: Press, host: Host) -> list[Area]:
    """A forecast only: a host must still answer for any other area."""
    try:
        scope = scope_for(press, host)
    except Refusal:
        return []
    areas = {name: area for name in action_for(press).panel.names if (area := scope.usable_area(name))}
    found = [area.clipped(MOST_ROWS, MOST_COLUMNS) for area in areas.values()]
    if board := areas.get(names.GRID):
        found += original_cells(scope, board).values()
    return found


def board_for(press: Press, host: Host) -> Area | None:
    with suppress(Refusal):
        return scope_for(press, host).usable_area(action_for(press).panel.board)
    return None
