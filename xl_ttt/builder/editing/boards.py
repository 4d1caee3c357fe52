"""Which cells of someone's workbook are to be played on."""

from xl_ttt.builder.editing.draft import Draft
from xl_ttt.hosts.file import FileHost
from xl_ttt.rules import Refusal, listed, quoted
from xl_ttt.sheet import inputs, names
from xl_ttt.sheet.cells import Area, area_of, format_reference
from xl_ttt.sheet.host import DefinedName
from xl_ttt.sheet.inputs import as_mark
from xl_ttt.sheet.scope import Scope, require_game

_FORMULAS_ALONE = 'it has only the formulas, such as =BESTMOVE("XO./.X./...")'


def grid_names(host: FileHost) -> list[DefinedName]:
    return [name for name in host.names() if name.name.casefold() == names.GRID.casefold()]


def find_boards(draft: Draft, grid: str | None, sheet: str | None) -> tuple[list[Area], list[str]]:
    """The boards to equip, and a sentence for each that is passed over. `grid` is given the name Grid."""
    host = draft.host
    sheet = None if sheet is None else host.sheet_named(sheet)
    if grid is not None:
        return [_name_board(draft, _read_range(draft, grid, sheet))], []
    if sheet is not None:
        require_game(host, sheet)
    grids = grid_names(host)
    if not grids:
        return [], [f"No range is named {names.GRID}, so {_FORMULAS_ALONE}. For a game, add --grid B2:D4."]
    boards, doubts = [], []
    for name in grids:
        if area := area_of(name.refers_to):
            host.worksheet(area.sheet)  # damage is a reason to stop, and no mere doubt
        try:
            board = _board_on(draft, name.scope or (area and area.sheet) or host.tabs[0])
        except Refusal as refusal:
            doubts.append(f"One {names.GRID} is not a board, and was left alone. {refusal}")
        else:
            boards.append(board)
    return [board for board in dict.fromkeys(boards) if sheet in (None, board.sheet)], doubts


def _board_on(draft: Draft, sheet: str) -> Area:
    """New Game wipes a board, so cells that hold anything but marks are not taken for one."""
    scope = Scope(draft.host, sheet)
    board = inputs.find_board(scope)
    for place, cell in zip(board.cells(), scope.cells(board), strict=True):
        as_mark(cell.value, f"Cell {place.address}")
    return board._replace(sheet=draft.host.sheet_named(board.sheet))


def _read_range(draft: Draft, grid: str, sheet: str | None) -> Area:
    text = grid.strip().removeprefix("=")
    title, _, address = text.rpartition("!")
    area = area_of(text) or area_of(f"Sheet!{address}")  # a shell drops the quotes around a sheet's name
    if area is None:
        raise Refusal(f"--grid must be a range of cells such as B2:D4, not {quoted(grid)}.")
    if title:
        named = draft.host.sheet_named(area.sheet if area_of(text) else title)
        if sheet not in (None, named):
            raise Refusal(f"--grid is on the sheet {quoted(named)}, so leave out --sheet.")
        return area._replace(sheet=named)
    hidden = draft.hidden_sheets
    choices = [sheet] if sheet else [name for name in draft.host.sheet_names if name not in hidden]
    if len(choices) != 1:
        raise Refusal(f"Say with --sheet where {area.address} is: {listed(draft.host.sheet_names, 'or')}.")
    return area._replace(sheet=choices[0])


def _name_board(draft: Draft, board: Area) -> Area:
    grids = grid_names(draft.host)
    if not grids:
        draft.host.define(names.GRID, format_reference(board))
    elif not any(
        name.scope == board.sheet or (area_of(name.refers_to) or board).sheet == board.sheet for name in grids
    ):
        _board_on(draft, grids[0].scope or board.sheet)  # or the new name would hide one of the user's own
        draft.host.define(names.GRID, format_reference(board), board.sheet)
    if (named := _board_on(draft, board.sheet)) != board:
        raise Refusal(
            f"{names.GRID} is {named.address} already: leave out --grid, or delete that name first."
        )
    return board
