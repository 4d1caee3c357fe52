"""A board with the side to move, and what may be played on it."""

from collections.abc import Callable, Iterable
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from xl_ttt.rules.marks import EMPTY, PLAYERS, Player, is_whole_number, read_mark
from xl_ttt.rules.notation import Board, read_board, read_game_text
from xl_ttt.rules.refusal import ImpossibleBoard, Refusal, quoted
from xl_ttt.rules.shape import Shape
from xl_ttt.rules.variants import shape_of


def opponent(player: Player) -> Player:
    return "O" if player == "X" else "X"


class Position(NamedTuple):
    """A board and the side to move. It never changes, so it can be kept, compared and used as a key.

    Make one with `read` or `empty`, which check it. Squares are numbered from 1, row by row.

    >>> position = Position.read("XX./OO./...")
    >>> position.player, position.legal_squares
    ('X', [3, 6, 7, 8, 9])
    >>> position.play(3).winner
    'X'
    """

    shape: Shape
    """The board's `rows`, `columns`, `win_length` and `rule`, its `lines`, and each square's `label`."""
    marks: str
    """X, O or a dot for each square, row by row."""
    player: Player
    """The side to move."""

    @classmethod
    def empty(
        cls, shape: Shape | int | str | None = None, player: Player = "X", rule: str | None = None
    ) -> "Position":
        """The start of a game, on a board such as 15 or "6x7", or else on the rule's usual board."""
        shape = shape_of(shape, rule=rule)
        return cls(shape, EMPTY * shape.size, player)

    @classmethod
    def read(
        cls,
        board: "Board | Position",
        player: str | None = None,
        win_length: int | None = None,
        size: Shape | None = None,
        rule: str | None = None,
    ) -> "Position":
        """Read a board, or raise a Refusal that says what is wrong with it.

        Args:
            board: Text such as "XO./.X./...", moves such as "h8i9j10", a Position, or a list or array of
                rows. In an array of numbers 0 is empty, 1 is X, and -1 or 2 is O.
            player: The side to move when the marks are equal; X if not given. Otherwise the side with
                fewer marks is to move.
            win_length: The line that wins; if not given, the shorter side, and at most 5.
            size: The board on which a list of moves is played; 15x15 if not given, or 6x7 under gravity.
            rule: "freestyle", "standard", "renju" or "gravity". If it is not given, a Position keeps its
                own, and anything else is freestyle.
        """
        if isinstance(board, Position):
            shape, marks, player = (
                shape_of(board.shape, win_length, rule),
                board.marks,
                player or board.player,
            )
        elif isinstance(board, str) and (game := read_game_text(board, size, rule)):
            shape, marks, _ = cls.empty(shape_of(game[0], win_length, rule)).play_all(game[1])
        else:
            shape, marks = read_board(board)
            shape = shape_of(shape, win_length, rule)
        shape.check(marks)
        position = cls(shape, marks, _side_to_move(marks, player))
        if all(position._completed_squares(side) for side in PLAYERS):
            raise ImpossibleBoard("both X and O have a line")
        return position

    @property
    def rule(self) -> str:
        """One of "freestyle", "standard", "renju" and "gravity"."""
        return self.shape.rule

    @property
    def rows(self) -> list[str]:
        """The marks of each row, from the top."""
        width = self.shape.columns
        return [self.marks[start : start + width] for start in range(0, self.shape.size, width)]

    @property
    def text(self) -> str:
        """The board as `read` takes it: "XO./.X./..."."""
        return "/".join(self.rows)

    @property
    def state(self) -> str:
        """One of "X to move", "O to move", "X wins", "O wins" and "Draw"."""
        if not self.finished:
            return f"{self.player} to move"
        return f"{self.winner} wins" if self.winner else "Draw"

    @property
    def empty_squares(self) -> list[int]:
        """The squares that hold no mark, in order. The rule may not allow them all."""
        return [square for square, mark in enumerate(self.marks, 1) if mark == EMPTY]

    @property
    def legal_squares(self) -> list[int]:
        """The squares that the side to move may take, in order. A finished game has none."""
        return [] if self.finished else self.shape.legal_squares(self.marks, self.player)

    @property
    def forbidden_squares(self) -> list[int]:
        """The empty squares that renju forbids to the side to move. `shape.objection` says why."""
        shape, marks, player = self
        if player not in shape.forbids_for:
            return []
        return [square for square in self.empty_squares if not shape.allows(marks, player, square)]

    @property
    def winner(self) -> Player | None:
        """The side that has a line, or that has left the other only forbidden squares."""
        shape, marks, player = self
        lines = " ".join(_whole_lines(shape)(marks))
        for side in PLAYERS:
            if side * shape.win_length in lines and _has_line(shape, lines, side):
                return side
        return opponent(player) if player in shape.forbids_for and self._is_stuck() else None

    @property
    def winning_squares(self) -> list[int]:
        """The squares of every completed line."""
        return sorted(self._completed_squares("X") or self._completed_squares("O"))

    @property
    def finished(self) -> bool:
        """Whether a side has won or the board is full."""
        return EMPTY not in self.marks or self.winner is not None

    def mark_at(self, square: int) -> str:
        """X, O or a dot."""
        if not 0 < square <= len(self.marks):
            raise Refusal(f"There is no square {square}: they run from 1 to {self.shape.size}.")
        return self.marks[square - 1]

    def play(self, square: int) -> "Position":
        """The position after the side to move takes a square. An illegal move raises a Refusal."""
        if self.finished:
            raise Refusal("The game is over, so no square can be played.")
        if type(square) is not int:
            if not is_whole_number(square):
                raise Refusal(f"A square is a whole number, not {quoted(square)}.")
            square = int(square)
        if self.mark_at(square) != EMPTY:
            raise Refusal(f"Square {self.shape.label(square)} is already taken by {self.mark_at(square)}.")
        if objection := self.shape.objection(self.marks, self.player, square):
            raise Refusal(objection)
        return self.after(square)

    def after(self, square: int) -> "Position":
        """`play` without its checks, for a search that knows the move to be legal."""
        shape, marks, player = self
        return Position(shape, marks[: square - 1] + player + marks[square:], opponent(player))

    def advance(self, square: int) -> tuple["Position", Player | None]:
        """`after`, and the winner if the move decides the game. It reads only this square's lines."""
        shape, marks, player = self.shape, self.marks, self.player  # quicker than unpacking
        marks, other = f"{marks[: square - 1]}{player}{marks[square:]}", "O" if player == "X" else "X"
        after = tuple.__new__(Position, (shape, marks, other))  # twice as quick as Position(...)
        full = player * shape.win_length
        for line in _lines_through(shape)[square]:
            if full in marks[line] and _has_line(shape, marks[line], player):
                return after, player
        return after, player if shape.forbids_for and after._is_stuck() else None

    def play_all(self, squares: Iterable[int]) -> "Position":
        """The position after these moves, which the sides make in turn."""
        position = self
        for number, square in enumerate(squares, 1):
            try:
                position = position.play(square)
            except Refusal as refusal:
                raise Refusal(f"At move {number}, {refusal.clause}") from None
        return position

    def _repr_svg_(self) -> str:
        """What a notebook displays."""
        from xl_ttt.pictures.board import board_picture

        return board_picture(self)

    def _is_stuck(self) -> bool:
        shape, marks, player = self
        empty = (square for square, mark in enumerate(marks, 1) if mark == EMPTY)
        return EMPTY in marks and not any(shape.allows(marks, player, square) for square in empty)

    def _completed_squares(self, side: Player) -> set[int]:
        found, shape = set[int](), self.shape
        for line in _line_slices(shape):
            start = 0
            for run in self.marks[line].replace(opponent(side), EMPTY).split(EMPTY):
                if _has_line(shape, run, side):
                    found.update(shape.squares[line][start : start + len(run)])
                start += len(run) + 1
        return found


def _has_line(shape: Shape, marks: str, side: Player) -> bool:
    """Whether marks that lie in a straight line hold a win."""
    full = side * shape.win_length
    if side in shape.exact_for:
        return full in marks.replace(opponent(side), " ").replace(EMPTY, " ").split()
    return full in marks


@cache
def _line_slices(shape: Shape) -> list[slice]:
    """Each row, column and diagonal from edge to edge. Its squares are evenly spaced, so a slice reads it."""
    stops: dict[tuple[int, int], int] = {}
    for first, second, *_, last in reversed(shape.lines):
        step = second - first
        stops[first - 1, step] = stops.pop((second - 1, step), last)
    return [slice(start, stop, step) for (start, step), stop in stops.items()]


@cache
def _whole_lines(shape: Shape) -> Callable[[str], tuple[str, ...]]:
    return itemgetter(*_line_slices(shape))


@cache
def _lines_through(shape: Shape) -> list[list[slice]]:
    found: list[list[slice]] = [[] for _ in range(shape.size + 1)]
    for line in _line_slices(shape):
        for square in shape.squares[line]:
            found[square].append(line)
    return found


def read_player(text: object) -> Player:
    mark = read_mark(text) if isinstance(text, str) else None
    for side in PLAYERS:
        if mark == side:
            return side
    raise Refusal(f"The player must be X or O, not {quoted(text)}.")


def _side_to_move(marks: str, player: str | None) -> Player:
    named = None if player is None else read_player(player)
    crosses, noughts = marks.count("X"), marks.count("O")
    if abs(crosses - noughts) > 1:
        raise ImpossibleBoard(f"the sides take turns, yet X has {crosses} and O has {noughts}")
    if crosses == noughts:
        return named or "X"
    behind: Player = "X" if crosses < noughts else "O"
    if named not in (None, behind):
        raise Refusal(f"{named} has more marks than {behind}, so it is {behind}'s turn.")
    return behind
