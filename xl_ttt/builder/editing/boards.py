"""Finding the boards in someone's workbook, and giving each what it lacks for a whole game.

The new names belong to the board's sheet, so that no two games share one.
"""

import re
from collections.abc import Iterator
from functools import cache

from xl_ttt.builder.editing import buttons, game, macros
from xl_ttt.builder.editing.draft import Draft
from xl_ttt.builder.editing.space import Space
from xl_ttt.game.values import describe
from xl_ttt.hosts.file import FileHost
from xl_ttt.rules import Refusal, listed, quoted
from xl_ttt.sheet import inputs, names, ownership
from xl_ttt.sheet.actions import ACTIONS
from xl_ttt.sheet.cells import Area, Write, area_of, format_reference
from xl_ttt.sheet.host import DefinedName
from xl_ttt.sheet.marks import Spelling, parse_spelling
from xl_ttt.sheet.names import PREFIX, STATUS
from xl_ttt.sheet.scope import Scope, require_game

_FORMULAS_ALONE = 'it has only the formulas, such as =BESTMOVE("XO./.X./...")'
_LONG_MESSAGE = (560, 16)  # in pixels
_LOG_HEADINGS = ("Mark", "Square", "By")


def grid_names(host: FileHost) -> list[DefinedName]:
    return [name for name in host.names() if name.name.casefold() == names.GRID.casefold()]


def find_boards(
    draft: Draft, grid: str | None, sheet: str | None, choices: game.Choices
) -> tuple[list[Area], list[str]]:
    """The boards, and a sentence on each Grid that is not one. A range in `grid` gets the name Grid."""
    host, given = draft.host, {} if choices.marks is None else parse_spelling(choices.marks)
    sheet = None if sheet is None else host.sheet_named(sheet)
    if grid is not None:
        return [_name_board(draft, _read_range(draft, grid, sheet), given)], []
    require_game(host, sheet)
    grids = grid_names(host)
    if not grids:
        return [], [f"No range is named {names.GRID}, so {_FORMULAS_ALONE}. For a game, add --grid B2:D4."]
    boards, skipped = [], []
    for name in grids:
        if area := area_of(name.refers_to):
            host.worksheet(area.sheet)  # a damaged sheet must stop `add`, so read it outside the `try`
        try:
            board = _board_on(draft, name.scope or (area and area.sheet) or host.tabs[0], given)
        except Refusal as refusal:
            skipped.append(f"One {names.GRID} is not a board, and was left alone. {refusal}")
        else:
            boards.append(board)
    return [board for board in dict.fromkeys(boards) if sheet in (None, board.sheet)], skipped


def _board_on(draft: Draft, sheet: str, given: Spelling) -> Area:
    """The sheet's board. Cells that hold anything but marks are refused, since New Game would wipe them."""
    scope = Scope(draft.host, sheet)
    board = inputs.find_board(scope)
    inputs.read_marks(scope, board, given)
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


def _name_board(draft: Draft, board: Area, given: Spelling) -> Area:
    grids = grid_names(draft.host)
    if not grids:
        draft.host.define(names.GRID, format_reference(board))
    elif not any(
        name.scope == board.sheet or (area_of(name.refers_to) or board).sheet == board.sheet for name in grids
    ):
        _board_on(draft, grids[0].scope or board.sheet, {})  # refuses if the other Grid is no board
        draft.host.define(names.GRID, format_reference(board), board.sheet)
    if (named := _board_on(draft, board.sheet, given)) != board:
        raise Refusal(
            f"{names.GRID} is {named.address} already: leave out --grid, or delete that name first."
        )
    return board


def equip(
    draft: Draft, board: Area, choices: game.Choices, *, is_new: bool, had_make_move: bool, had_modules: bool
) -> Iterator[str]:
    """Add the double-click, buttons, move log and status cell, and yield what the user must be told.

    A workbook that had a Make Move, its own or ours, goes on getting figures in K6 and K8:K16.
    A board that `is_new` has only now been named, so nothing need say yet which game it is for.
    """
    scope, space = Scope(draft.host, board.sheet), Space(draft, board)
    on_sheet = f"on the sheet {quoted(board.sheet)}"
    if line := macros.add_double_click(draft.project, draft.module_behind(board.sheet)):
        yield f"Your own code handles a double-click {on_sheet}. To play by one, add this line to it: {line}"
    for handler in macros.own_handlers(draft.project, draft.module_behind(board.sheet)):
        event = "click" if "selection" in handler.lower() else "change"
        yield (
            f"Your {handler} already acts on a {event} {on_sheet}. To have our engine reply, put this line "
            "after it has taken your move, in place of any reply of its own: "
            f"{macros.OFFERED_IN}.{macros.called(draft.project, macros.ANSWER_MOVE)} Target"
        )

    added, place = buttons.add_buttons(draft, space, board, buttons.PLAYING)
    captions = listed(action.caption for action in added)
    if place:
        yield f"Added {captions} at {place.cell(0, 0).address} {on_sheet}."
    elif added:
        yield f"There is no room near the board {on_sheet}, so {captions} got no button."

    owned = ownership.owned(scope)
    theirs = list(_their_names(draft, scope, board, is_upgrade=had_modules))
    for name in theirs:
        yield f"Your name {name} is left alone: the game goes by {PREFIX}{name}."
        if name != STATUS:
            draft.host.define(PREFIX + name, "FALSE", board.sheet)
    followed = list(filter(Scope(draft.host, board.sheet).defines, names.SETTINGS))
    had_log = scope.defines(names.MOVE_LOG)
    if not had_log:
        _add_log(draft, board)
        has_figures = names.CHOSEN_MOVE in owned and _is_filled(scope, names.CHOSEN_MOVE)
        if not (had_make_move or has_figures) and (not had_modules or ACTIONS["make_move"] in added):
            draft.host.define(names.NO_FIGURES, "TRUE", board.sheet)
    game.keep_choices(draft, board, choices)
    if STATUS in theirs or not (scope.defines(STATUS) or scope.defines(PREFIX + STATUS)):
        yield from _add_status(draft, space, board, PREFIX + STATUS if STATUS in theirs else STATUS)
        owned.append(STATUS)

    scope = Scope(draft.host, board.sheet)
    if record := ownership.record_of(scope, owned):
        draft.host.define(record.name, record.refers_to, record.scope)
    if not had_log:
        if is_new:
            game.require_known_game(scope, board)
        # In the VBA original, the human opens with O.
        game.log_marks(draft, scope, x_opens=not (had_make_move or had_modules))
        for name in followed:
            yield f"The game follows your {name}, which holds {describe(inputs.held_by(scope, name)[0])}."
    if any(cell.has_formula for cell in scope.cells(board)):
        yield f"The game never overwrites a formula, so it cannot play where {board.address} has one."
    if scope.host.is_locked(board):
        yield f"No move can be made yet. Unlock {board.address}, or unprotect its sheet."
    yield from game.describe_game(scope, board)


def _their_names(draft: Draft, scope: Scope, board: Area, *, is_upgrade: bool) -> Iterator[str]:
    """Those of the game's names, such as Status, that the user has defined to mean something else."""

    @cache
    def uses() -> str:
        formulas = [formula for sheet in draft.host.sheet_names for formula in draft.formulas(sheet)]
        return re.sub(r'"[^"]*"', "", " ".join([*formulas, *(each.refers_to for each in draft.host.names())]))

    def serves_them(name: str) -> bool:
        try:
            inputs.read_setting(scope, names.SETTINGS[name]) if name in names.SETTINGS else scope.area(name)
        except Refusal:
            return True
        if name == "NumSim":  # the original's own name, wherever it is kept
            return False
        is_elsewhere = (scope.usable_area(name) or board).sheet != board.sheet
        return is_elsewhere or bool(re.search(rf"(?i)(?<![\w.]){name}(?![\w.(]|'?!)", uses()))

    for name in names.PLAIN:
        if scope.defines(name) and not scope.defines(PREFIX + name):
            is_claimed = name not in names.SETTINGS and ownership.left_alone(scope, name)
            if is_claimed or (
                not is_upgrade and name not in (names.CHOSEN_MOVE, names.WIN_RATES) and serves_them(name)
            ):
                yield name


def _is_filled(scope: Scope, name: str) -> bool:
    return scope.cells(ownership.result_areas(scope)[name])[0].value is not None


def _add_log(draft: Draft, board: Area) -> None:
    """Add the move log on a hidden sheet. It tells whose turn it is, and what Undo takes back."""
    title = game.hidden_sheet(draft, board)
    draft.write([Write(Area(title, 1, 1, columns=len(_LOG_HEADINGS)), [_LOG_HEADINGS])])
    log = Area(title, 2, 1, board.rows * board.columns, len(_LOG_HEADINGS))
    draft.host.define(names.MOVE_LOG, format_reference(log), board.sheet)


def _add_status(draft: Draft, space: Space, board: Area, name: str) -> Iterator[str]:
    wishes = [board.cell(board.rows + 1, 0), board.cell(-2, 0)]
    is_protected = draft.host.worksheet(board.sheet).is_protected
    if not is_protected and (place := space.take(*_LONG_MESSAGE, wishes)):
        status = place.cell(0, 0)
        draft.host.define(name, format_reference(status), board.sheet)
        draft.write([Write(status, [["The game's messages appear here, once macros are allowed."]])])
        yield f"The game's messages appear in {status.address}."
        return
    if name != STATUS:
        draft.host.define(name, "FALSE", board.sheet)
    if is_protected:
        yield f"Each message will be a message box, since {quoted(board.sheet)} is protected."
    else:
        yield f"Each message will be a message box until you name an empty cell {name}."
