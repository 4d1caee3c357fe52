"""Which game someone's board is for: keeping what `add` is told, and saying what it has set up."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from xl_ttt.builder.editing.draft import Draft, unused
from xl_ttt.game.settings import RULE, SETTINGS, WIN_LENGTH
from xl_ttt.game.values import describe
from xl_ttt.rules import EMPTY, Position, Refusal, joined, quoted
from xl_ttt.sheet import inputs, marks, memory, names
from xl_ttt.sheet.batch import Batch
from xl_ttt.sheet.cells import Area, Plain, Write, format_reference
from xl_ttt.sheet.ownership import LOG_SHEET, is_built
from xl_ttt.sheet.scope import Scope, game_sheets

_COMPUTER = SETTINGS["side"].name
# A row each, beside the log.
_KEPT = (names.MARKS, names.MARKS_SEEN, _COMPUTER, WIN_LENGTH.name, RULE.name, names.CLEARED)
_ONE_GAME_ONLY = ((3, 3), (15, 15), (19, 19))


class Choices(NamedTuple):
    """The options of `add` that describe the game. One that is None leaves the workbook's own."""

    rule: str | None = None
    win_length: int | None = None
    computer: str | None = None
    marks: str | None = None


NO_CHOICES = Choices()


def hidden_sheet(draft: Draft, board: Area) -> str:
    """The title of the sheet on which a game's log and choices are kept. It is added if there is none."""
    scope = Scope(draft.host, board.sheet)
    for area in filter(None, map(scope.usable_area, (names.MOVE_LOG, *_KEPT))):
        if area.sheet.startswith(LOG_SHEET) and area.sheet in draft.hidden_sheets:
            return area.sheet
    title = unused(LOG_SHEET + "{}", [tab.casefold() for tab in draft.host.tabs])
    draft.add_hidden_sheet(title)
    return title


def keep_choices(draft: Draft, board: Area, choices: Choices) -> None:
    scope = Scope(draft.host, board.sheet)
    if choices.marks is not None and is_built(scope, board):
        raise Refusal(f"The sheet {quoted(board.sheet)} draws its own marks, so leave out --marks.")
    if choices.marks is not None:
        _keep(draft, board, names.MARKS, *marks.parse_spelling(choices.marks).values())
        scope = Scope(draft.host, board.sheet)
        _keep(draft, board, names.MARKS, *marks.spelling_of(scope, board).values())  # with its empty square
    elif not (scope.defines(names.MARKS) or scope.defines(names.MARKS_SEEN) or is_built(scope, board)):
        _keep(draft, board, names.MARKS_SEEN, *marks.spelling_of(scope, board).values())
    if not (scope.defines(names.CLEARED) or is_built(scope, board)):
        _keep(draft, board, names.CLEARED, None)  # so that Undo can take back New Game
    if choices.computer is not None:
        side = choices.computer and inputs.read_side(scope, choices.computer, "--computer")
        is_swapped = side and marks.find_mark(side, marks.given_spelling(scope)) not in (None, side)
        _keep(draft, board, _COMPUTER, choices.computer if is_swapped else side or None)
    if choices.rule is not None:
        _keep(draft, board, RULE.name, RULE.kind.read(choices.rule, "--rule"))
    if choices.win_length is not None:
        kind = WIN_LENGTH.at_most(max(board.rows, board.columns)).kind
        _keep(draft, board, WIN_LENGTH.name, kind.read(choices.win_length, "--win-length"))
    if choices.rule or choices.win_length:
        inputs.read_shape(Scope(draft.host, board.sheet), board)  # refuses a game that cannot be played


def _keep(draft: Draft, board: Area, name: str, *values: Plain) -> None:
    """Write in the name's cells, or in new ones. Not as a constant, which Lite may not see."""
    scope = Scope(draft.host, board.sheet)
    area = scope.usable_area(name)
    if area is None or area.columns < len(values) or _is_borrowed(scope, board, name):
        label = Area(hidden_sheet(draft, board), _KEPT.index(name) + 1, 5)
        area = label.cell(0, 1)._replace(columns=len(values))
        draft.write([Write(label, [[name]])])
        called = names.PREFIX + name if scope.defines(names.PREFIX + name) else name
        draft.host.define(called, format_reference(area), board.sheet)
    draft.write([Write(area.clipped(1, len(values)), [values])])


def _is_borrowed(scope: Scope, board: Area, name: str) -> bool:
    """Whether the name's cells are off this board's sheet, and another game follows them."""
    area = scope.usable_area(name) or board
    return area.sheet != board.sheet and any(
        other.usable_area(name) == area and other.usable_area(names.GRID) != board
        for other in (Scope(scope.host, home) for home in game_sheets(scope.host))
    )


def log_marks(draft: Draft, scope: Scope, *, x_opens: bool) -> None:
    """Log a game that is under way, so that the next mark is known to be new and the opener is not forgotten.

    Equal marks do not show who opened. Unless `x_opens` and no side is set, whoever acts first moves.
    """
    with suppress(Refusal):  # `describe_game` reports it
        batch, (_, turn) = Batch(scope, ()), inputs.read_game(scope)
        if len(turn.game.log) % 2 or (x_opens and inputs.side_is_open(scope)):
            memory.write_log(batch, turn.game)
            draft.write(batch.writes)


def require_known_game(scope: Scope, board: Area) -> None:
    """Refuse to guess the game from a size on which people play several."""
    size = board.rows, board.columns
    own = [setting for setting in (RULE, WIN_LENGTH) if not _is_borrowed(scope, board, setting.name)]
    if size in _ONE_GAME_ONLY or any(inputs.read_setting(scope, setting) for setting in own):
        return
    held = inputs.read_marks(scope, board)
    floats = any(mark != EMPTY == below for mark, below in zip(held, held[board.columns :], strict=False))
    likely = f"--win-length {min(*size, 4 if max(size) < 8 else 5)}"
    if 4 <= board.rows < board.columns <= 10 and not floats:
        likely = "--rule gravity, for Four in a row"
    elif size == (5, 5) and not (held[1::2] + held[5:10] + held[15:20]).strip(EMPTY):
        likely += ", unless it is 3x3 with gaps: then delete the rows and columns between its squares"
    raise Refusal(
        f"Say with --rule or --win-length which game {board.address} is for. "
        f"On this {board.rows}x{board.columns} board that is probably {likely}."
    )


def describe_game(scope: Scope, board: Area) -> Iterator[str]:
    """The rule, the sides and the board as it was read, and anything that stands in the way of a move."""
    try:
        shape, side = inputs.read_shape(scope, board), inputs.read_side(scope)
        plays = {None: "takes the side that is to move", "Both": "plays both sides"}.get(
            side, f"plays {side}"
        )
        size = f"{shape.rows}x{shape.columns} {shape.rule}"
        yield f"The game on {quoted(board.sheet)} is {size}, and {shape.win_length} in a line wins."
        yield marks.in_own_marks(scope, f"The computer {plays}.")
        spelt = zip(
            ("X", "O", "a dot"), marks.spelling_of(scope, board).values(), marks.USUAL.values(), strict=True
        )
        key = joined(f"{mark} for {describe(value)}" for mark, value, usual in spelt if value != usual)
        yield f"This is how it reads {board.address}{key and f', with {key}'}:"
        for row in Position(shape, inputs.read_marks(scope, board), "X").rows:
            yield f"  {' '.join(row)}"
        inputs.read_game(scope)
    except Refusal as refusal:
        yield f"No move can be made yet. {refusal}"
