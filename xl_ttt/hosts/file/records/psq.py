"""Piskvork's format, in which Gomocup publishes its games.

Piskvorky 15x15, 0:0, 0     columns x rows; each player's level, or 0 for a human; which player opens
8,8,250                     a move: its column and row, from 1 at the top left, and its milliseconds
-1                          then perhaps the players' names, and an error code: 15 is time, -1 is unknown
2,Renju                     Gomocup adds the result, and the tournament, which is named for its rule
"""

import re
from codecs import BOM_UTF8
from collections.abc import Sequence

from xl_ttt.game.log import Game, LoggedMove
from xl_ttt.rules import PLAYERS, Position, Refusal, Shape, quoted, shape_of
from xl_ttt.rules.rule_names import RULE_NUMBERS, rule_mentioned

_HEADER = re.compile(rb"\W*Piskvorky +(\d{1,4}) *x *(\d{1,4})(?:.*:.*, *(1)\s*$)?", re.IGNORECASE)
_BLANKS = b" \t" + BOM_UTF8
_MOVE = re.compile(rb"\s*(\d{1,4}) *, *(\d{1,4})(?: *, *-?\d*)?\s*")
_DAMAGED_MOVE = re.compile(rb"\W*\d+(?: *[,;\t] *-?\d|,\s*$| +\d[\d\s]*$)")  # "1.2 beta" is a player's name
_TOURNAMENT = re.compile(rb"\s*-?\d+ *, *([A-Za-z].*)")
_RESULT = re.compile(rb"[\r\n] *(\d+ *, *[A-Za-z][^\r\n]*|[1-9]\d*(?=\s*\Z))")
_MOST_BYTES = 100_000


def games(data: bytes) -> list[bytes]:
    if len(data) > _MOST_BYTES:
        raise Refusal(f"At over {_MOST_BYTES // 1000} kB it is too large to be a .psq game.")
    return [data]


def rule_of(data: bytes) -> str:
    """A tournament such as Fastgame, whose name has no rule in it, is freestyle."""
    names = [found[1].decode("latin-1") for found in map(_TOURNAMENT.match, data.splitlines()) if found]
    return rule_mentioned("".join(names[-1:])) or Shape.rule


def read(data: bytes, rule: str) -> tuple[Position, list[int], str]:
    """The start of the game, the squares played from it, and a sentence on any recorded result."""
    lines = [(number, line) for number, line in enumerate(data.splitlines(), 1) if line.strip(_BLANKS)]
    header = _HEADER.match(lines.pop(0)[1]) if lines else None
    if not header:
        raise Refusal('It does not begin as a .psq game does, with a line such as "Piskvorky 15x15, 0:0, 0".')
    shape = shape_of(f"{int(header[2])}x{int(header[1])}", rule=rule)
    squares = []
    end = _end_of_moves(data)
    for number, line in lines:
        if move := _MOVE.fullmatch(line):
            column, row = int(move[1]) - 1, int(move[2]) - 1
            if not (0 <= column < shape.columns and 0 <= row < shape.rows):
                raise Refusal(f"The move in line {number} is off the board.")
            squares.append(shape.square_at(row, column))
        elif number < end or _DAMAGED_MOVE.match(line):
            raise Refusal(f"Line {number} is not a move such as 8,8,0.")
    result = _RESULT.search(data)
    ending = f"The game ended with the result {quoted(result[1].decode('latin-1'))}." if result else ""
    # Renju restricts whichever player opens.
    return Position.empty(shape, "O" if header[3] and not shape.forbids_for else "X"), squares, ending


def begin(start: Position) -> bytes:
    """A new file that holds a starting position."""
    shape = start.shape
    _check_shape(shape)
    moves = Game.set_up(start).log  # the format has only moves, so marks that were set up are given an order
    empty = Position.empty(shape, moves[0].player if moves else start.player)
    if shape.forbids_for and empty.player == "O":
        raise _cannot("say that O opens a game of renju")
    try:
        is_playable = not empty.play_all(move.square for move in moves).winner
    except Refusal:
        is_playable = False
    if not is_playable:
        raise _cannot("hold these marks, since their order is not known")
    header = f"Piskvorky {shape.columns}x{shape.rows}, 0:0, {PLAYERS.index(empty.player)}\r\n-1\r\n"
    return extend(header.encode(), shape, moves)


def extend(data: bytes, shape: Shape, moves: Sequence[LoggedMove], number: int = 1) -> bytes:
    """Add moves to the file, and the rule if that differs. Every other byte stays."""
    _check_shape(shape)
    if rule_of(data) != shape.rule:  # -1 is Piskvork's code for what is not known
        data = _inserted(data, len(data.splitlines()), [f"-1,{shape.rule.title()}"])
    places = (shape.row_and_column(move.square) for move in moves)
    return _inserted(data, _end_of_moves(data), [f"{column + 1},{row + 1},0" for row, column in places])


def _inserted(data: bytes, after_line: int, lines: list[str]) -> bytes:
    newline = found[0] if (found := re.search(rb"\r\n?|\n", data)) else b"\r\n"
    place = len(b"".join(data.splitlines(keepends=True)[:after_line]).rstrip(b"\r\n"))
    return data[:place] + b"".join(newline + line.encode() for line in lines) + data[place:]


def _check_shape(shape: Shape) -> None:
    if shape.rule not in RULE_NUMBERS:
        raise _cannot(f"hold a game with {shape.rule}")
    if shape != shape.of(shape.rows, shape.columns):
        raise _cannot(f"say that {shape.win_length} in a line win")


def _cannot(what: str) -> Refusal:
    return Refusal(f"A .psq file cannot {what}, so write a .sgf file.")


def _end_of_moves(data: bytes) -> int:
    """The number of the last line that is a move or the header."""
    lines = enumerate(data.splitlines(), 1)
    return max(number for number, line in lines if _MOVE.fullmatch(line) or _HEADER.match(line))
