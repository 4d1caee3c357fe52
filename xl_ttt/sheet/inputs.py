"""The board, the settings and the log, read from their cells and checked."""

from functools import partial
from typing import Any

from xl_ttt.game.computer import Computer
from xl_ttt.game.log import Game, LoggedMove
from xl_ttt.game.settings import RULE, SETTINGS, WIN_LENGTH, Setting, computer_from
from xl_ttt.game.turn import X_OPENS, Turn
from xl_ttt.game.values import Value, is_blank, refusal_of
from xl_ttt.rules import (
    EMPTY,
    MAX_SIDE,
    MIN_SIDE,
    ImpossibleBoard,
    Position,
    Refusal,
    Shape,
    read_rule,
)
from xl_ttt.rules.marks import read_mark, visible
from xl_ttt.rules.notation import read_move
from xl_ttt.sheet import names
from xl_ttt.sheet.cells import Area
from xl_ttt.sheet.memory import read_log
from xl_ttt.sheet.outcome import Press
from xl_ttt.sheet.scope import Scope


def read_game(scope: Scope, press: Press | None = None, **options: Any) -> tuple[Area, Turn]:
    """Where the board is, and the game on it. The options are those of `read_turn`."""
    board = find_board(scope)
    return board, read_turn(scope, board, read_computer(scope, press), **options)


def read_turn(
    scope: Scope,
    board: Area,
    computer: Computer,
    *,
    human_acts: bool = False,
    win_length: int | None = None,
    rule: str | None = None,
    drops: bool = False,
) -> Turn:
    """The game on a board. A win length or a rule that is given is not read from the sheet.

    Where the log leaves the turn open, it is the turn of whoever acts. With `drops`, a mark that has just
    been typed is read where the rule would land it.
    """
    shape, marks, log = (
        _read_shape(scope, board, win_length, rule),
        _read_marks(scope, board),
        read_log(scope),
    )
    if drops:
        marks = _dropped(shape, marks, log)
    position = _position(shape, marks, board, names.GRID)
    first = computer.human_mark if human_acts else computer.own_mark
    game = Game.resume(position, log, "X" if shape.forbids_for else first)
    _check_typed_move(game, log, board)
    turn = Turn(game, computer)
    if not shape.numbers_its_squares and not scope.defines(names.MOVE_LABELS):
        turn = turn._replace(name=partial(_name_with_cell, board))
    return turn


def with_square(turn: Turn, board: Area, square: int | str | Area | None) -> Turn:
    """The turn once the human has played this square, if there is one and the game goes on."""
    if square is None or turn.whose == "nobody":
        return turn
    return turn.play(square_number(square, board, turn.game.position.shape))


def square_number(square: int | str | Area, board: Area, shape: Shape) -> int:
    if isinstance(square, int):
        return square
    if isinstance(square, str):
        return read_move(square, shape)
    if shape.move_noun == "column" and square.cell(1, 0).overlaps(board._replace(rows=1)):
        square = square.cell(1, 0)  # the column's number stands over it
    if not square.overlaps(board):
        raise Refusal(f"{square.address} is not on the board, which is {board.address}.")
    return shape.square_at(square.row - board.row, square.column - board.column)


def _read_shape(scope: Scope, board: Area, win_length: int | None, rule: str | None) -> Shape:
    win_length = win_length or read_setting(scope, WIN_LENGTH.at_most(max(board.rows, board.columns)))
    if rule:
        return read_rule(rule).of(board.rows, board.columns, win_length)
    kind = read_rule(read_setting(scope, RULE))
    try:
        return kind.of(board.rows, board.columns, win_length)
    except Refusal as refusal:
        raise Refusal(f"{str(refusal).removesuffix('.')}: change {RULE.name} or {WIN_LENGTH.name}.") from None


def _dropped(shape: Shape, marks: str, log: list[LoggedMove]) -> str:
    """Only the one mark that the log does not know may fall. Any other that floats is a fault to name."""
    logged = {(move.square, move.player) for move in log}
    typed = [each for each in enumerate(marks, 1) if each[1] != EMPTY and each not in logged]
    if len(typed) != 1:
        return marks
    ((square, mark),) = typed
    without = marks[: square - 1] + EMPTY + marks[square:]
    landing = shape.landing(without, square)
    return without[: landing - 1] + mark + without[landing:]


def _check_typed_move(game: Game, log: list[LoggedMove], board: Area) -> None:
    if not game.log or (last := game.log[-1]) in log or last.by == "set up":
        return
    shape, marks, player = game.before_last_move().position
    opens_as_o = shape.forbids_for and len(game.log) == 1 and player == "O"
    if objection := X_OPENS if opens_as_o else shape.objection(marks, player, last.square):
        raise Refusal(f"{objection.removesuffix('.')}: clear cell {_address(board, last.square, shape)}.")


def _name_with_cell(board: Area, square: int, shape: Shape) -> str:
    """On a board that is not labelled as players do it, h8 alone would be taken for the cell H8."""
    return f"{shape.name_move(square)} (cell {_address(board, square, shape)})"


def _address(board: Area, square: int, shape: Shape) -> str:
    return board.cell(*shape.row_and_column(square)).address


def read_setting(scope: Scope, setting: Setting, default: object = None) -> Any:
    """A one-cell input or a named constant, or the default where the name is absent or the cell is blank."""
    where = name = setting.name
    value = scope.constant(name)
    if value is None and (area := scope.area(name)):
        cell = area.cell(0, 0)
        if area != cell and not scope.host.is_merged(cell):
            raise Refusal(f"{name} must be one cell, but it is {area.address}.")
        value, where = scope.cells(cell)[0].value, f"{name} ({cell.address})"
    return default if is_blank(value) else setting.kind.read(value, where)


def read_computer(scope: Scope, press: Press | None = None, **given: Any) -> Computer:
    """The settings, within the limits of the press. One that is `given` is not read from the sheet."""
    if press and press.player:
        given["side"] = press.player
    known = [SETTINGS[field] for field in given]
    computer = computer_from(
        lambda each: None if each in known else read_setting(scope, each), Computer(**given)
    )
    return computer._replace(
        seconds=min(computer.seconds, (press and press.most_seconds) or computer.seconds)
    )


def find_board(scope: Scope, name: str = names.GRID) -> Area:
    """Where the board is. Its size is checked before any cell is read."""
    area = scope.area(name)
    if area is None and name.casefold() in (table.name.casefold() for table in scope.tables):
        raise Refusal(f"{name} is a table: convert it to a range, select the board and give it that name.")
    if area is None:
        raise Refusal(f"This workbook has no range named {name}: select the board and give it that name.")
    if not (MIN_SIDE <= area.rows <= MAX_SIDE and MIN_SIDE <= area.columns <= MAX_SIDE):
        raise Refusal(
            f"{name} ({area.address}) is {area.rows:,}x{area.columns:,}, "
            f"but a board needs {MIN_SIDE} to {MAX_SIDE} rows and columns."
        )
    if scope.host.is_merged(area):
        raise Refusal(
            f"{name} ({area.address}) has merged cells: unmerge them, so that a square is one cell."
        )
    return area


def read_position(scope: Scope, board: Area, win_length: int | None, name: str = names.GRID) -> Position:
    """A freestyle board that has no log, such as the Lab's."""
    return _position(Shape.of(board.rows, board.columns, win_length), _read_marks(scope, board), board, name)


def _read_marks(scope: Scope, board: Area) -> str:
    cells = zip(scope.cells(board), name_cells(scope, board).values(), strict=True)
    return "".join(as_mark(cell.value, where) for cell, where in cells)


def name_cells(scope: Scope, board: Area) -> dict[Area, str]:
    """For a refusal. Our game sheets hide their headings, so there the square is named too."""
    rule = read_rule("gravity" if scope.defines(names.COLUMN_NUMBERS) else None)
    shape = rule.of(board.rows, board.columns)
    form = "Cell {} ({})" if scope.defines(names.SIDE_NAMES) else "Cell {}"
    return {cell: form.format(cell.address, shape.name_move(at)) for at, cell in enumerate(board.cells(), 1)}


def _position(shape: Shape, marks: str, board: Area, name: str) -> Position:
    rows = [list(row) for row in Position(shape, marks, "X").rows]
    try:
        return Position.read(rows, win_length=shape.win_length, rule=shape.rule)
    except ImpossibleBoard as fault:
        cells = {
            shape.label(at): f"{shape.label(at)} (cell {_address(board, at, shape)})" for at in shape.squares
        }
        reason = " ".join(
            word if word.isdecimal() else cells.get(word, word) for word in fault.reason.split()
        )
        raise Refusal(f"{name} ({board.address}) is an impossible board: {reason}.") from None


# A workbook that an earlier release saved while stepping has marks such as X₁₃ and ◉₁₄.
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"


def as_mark(value: Value, where: str) -> str:
    """`where` names the value in a refusal, as in "Cell B3"."""
    if value is None:
        return EMPTY
    if isinstance(value, str):
        text = value.rstrip(_SUBSCRIPTS) or value
        if mark := "O" if text == "◉" else read_mark(text):
            return mark
    if value is not False and (visible(value) == "0" if isinstance(value, str) else value == 0):
        raise Refusal(
            f"{where} holds the digit 0: type the letter O if you meant that, "
            'or link a board with =Grid&"" to keep its blanks.'
        )
    raise refusal_of(value, where, "a square must be X, O or empty")


def is_numbered(value: Value) -> bool:
    return isinstance(value, str) and value.endswith(tuple(_SUBSCRIPTS))
