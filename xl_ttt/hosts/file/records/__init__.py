"""Games in the files that five-in-a-row programs exchange: Piskvork's .psq, and SGF."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from xl_ttt.game.computer import Computer
from xl_ttt.game.log import Game, Move
from xl_ttt.game.settings import SETTINGS
from xl_ttt.game.turn import Turn
from xl_ttt.game.wording import count_of, sentence
from xl_ttt.hosts.file.records import psq, sgf
from xl_ttt.rules import EMPTY, RULES, Position, Refusal, Shape, opponent, quoted, read_player, read_rule
from xl_ttt.rules.moves import read_move
from xl_ttt.sheet import names
from xl_ttt.sheet.board import board_rows
from xl_ttt.sheet.carry_over import Carried
from xl_ttt.sheet.outcome import Outcome

FORMATS = "a .psq or .sgf game, a workbook, or text with a board or a list of moves"

_MOST_BYTES = 5_000_000

T = TypeVar("T")


class Format(NamedTuple):
    games: Callable[[bytes], Sequence[Any]]
    rule_of: Callable[[Any], str]
    read: Callable[[Any, str], tuple[Position, list[int], str]]
    """Under a rule: the start of a game, the squares played from it, and a sentence on any result."""
    begin: Callable[[Position], bytes]
    extend: Callable[[bytes, Shape, Sequence[Move], int], bytes]
    """Adds moves to the game of this number, and their rule unless the file has it. Other bytes stay."""


_FORMATS = {
    ".psq": Format(psq.games, psq.rule_of, psq.read, psq.begin, psq.extend),
    ".sgf": Format(sgf.games, sgf.rule_of, sgf.read, sgf.begin, sgf.extend),
}


class Record(NamedTuple):
    """A game, and the file that it came from, whose names, comments and variations are worth keeping."""

    game: Game
    ending: str
    """A sentence on how the game ended, where its board does not show that."""
    suffix: str
    data: bytes
    number: int

    @classmethod
    def read(
        cls, path: Path, win_length: int | None = None, rule: str | None = None, number: int | None = None
    ) -> "Record":
        read_rule(rule)  # so that the file is not blamed for a misspelt rule
        suffix = path.suffix.lower()
        with reading(path) as data:
            chosen = chosen_game(_FORMATS[suffix].games(data), number)
            own = _FORMATS[suffix].rule_of(chosen)
            if rule is None and own not in RULES:
                raise Refusal(f"Its rule is {quoted(own)}, which is not played here: --rule picks another.")
            start, squares, result = _FORMATS[suffix].read(chosen, rule or own)
            game, ending = replayed(Position.read(start, win_length=win_length), squares)
        return cls(game, ending or ("" if game.position.finished else result), suffix, data, number or 1)

    @property
    def carried(self) -> tuple[Shape, Carried]:
        """What a fresh workbook needs to go on with the game, with the human to move."""
        position = self.game.position
        return position.shape, {
            names.GRID: board_rows(position),
            names.MOVE_LOG: [list(move) for move in self.game.log],
            SETTINGS["side"].name: [[opponent(position.player)]],
        }

    def play(
        self, square: int | str | None, player: str | None, progress: Callable[[int, int], None] | None
    ) -> tuple[Game, Outcome]:
        """A record has no settings, so the usual computer plays whichever side is to move after `square`."""
        game, side = self.game, None if player is None else read_player(player)
        if self.ending or game.position.finished:
            return game, Outcome(self.ending or sentence(game.position.state), position=game.position)
        shape, _, to_move = game.position
        first = side if side is None or square is None else opponent(side)
        if first and first != to_move:
            if game.log or shape.forbids_for or self.suffix == ".psq":  # whose header says who opens
                raise Refusal(f"It is {to_move}'s turn in this game, not {first}'s.")
            game = Game(Position.empty(shape, first))
        turn = Turn(game, Computer(side="Both"))
        if square is not None:
            turn = turn.play(read_move(str(square), shape))
        if turn.whose != "nobody":
            turn = turn.reply(progress and (lambda done: progress(done, turn.computer.simulations)))
        position, thought = turn.game.position, turn.thought
        return turn.game, Outcome(
            sentence(turn.news, position.state),
            position=position,
            analysis=thought and thought.analysis,
            move=thought and thought.square,
        )

    def continued(self, game: Game, path: Path) -> bytes:
        """The file to save as `path`, once this game has gone on to become `game`."""
        if path.suffix.lower() != self.suffix:
            return written(game, path)
        moves = game.log[len(self.game.log) :]
        return _FORMATS[self.suffix].extend(self.data, game.position.shape, moves, self.number)


def is_record(path: Path) -> bool:
    return path.suffix.lower() in _FORMATS


def chosen_game(games: Sequence[T], number: int | None) -> T:
    if number is None and len(games) > 1:
        raise Refusal(f"It holds {len(games):,} games, so pick one, as with --game 1.")
    if number is not None and not 1 <= number <= len(games):
        raise Refusal(f"It holds {count_of(len(games), 'game')}, so there is no game {number}.")
    return games[(number or 1) - 1]


@contextmanager
def reading(path: Path) -> Iterator[bytes]:
    """Gives a file's bytes, and names the file in any refusal of them."""
    try:
        with path.open("rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    try:
        if len(data) > _MOST_BYTES:
            raise Refusal(f"At over {_MOST_BYTES // 10**6} MB it is too large to be {FORMATS}.")
        if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
            raise Refusal(f"It is UTF-16, so if it is {FORMATS}, save it as UTF-8.")
        yield data
    except Refusal as refusal:
        raise Refusal(f"Cannot read {path.name}: {refusal.clause}") from None


def game_of(start: Position, squares: Sequence[int]) -> Game:
    """The side to move in the end is the human's, as it is in a link."""
    human = start.play_all(squares).player
    game = Game.set_up(start)
    for square in squares:
        game = game.play(square, "you" if game.position.player == human else "computer")
    return game


def replayed(start: Position, squares: Sequence[int], *, is_typed: bool = False) -> tuple[Game, str]:
    """The legal moves, and a sentence on the last move if it lost the game by breaking the rule.

    In a list that was typed, a square that is taken twice is more likely a slip of the pen, and is refused.
    """
    try:
        before = start.play_all(squares[:-1])
        ending = "" if not squares or before.finished else _how_lost(before, squares[-1], is_typed)
        game = game_of(start, squares[:-1] if ending else squares)
    except Refusal as refusal:
        if start.shape.move_noun == "column" or len(set(squares)) < len(squares):
            raise
        raise Refusal(
            f"{str(refusal)[:-1]}: it was read as {start.rule}, and --rule picks another."
        ) from None
    return game, ending and f"{before.player} lost at move {len(squares)} {ending}"


def _how_lost(position: Position, square: int, is_typed: bool) -> str:
    shape, marks, player = position
    if square in position.forbidden_squares:
        return f"by a forbidden move. {shape.objection(marks, player, square)}"
    is_taken = position.mark_at(square) != EMPTY
    return f"by playing {shape.label(square)}, which was already taken." if is_taken and not is_typed else ""


def written(game: Game, path: Path) -> bytes:
    """A new file, in the format that `path` names."""
    if not is_record(path):
        raise Refusal(f"A game is written as .psq or .sgf, and {path.name} is neither.")
    start, kind = game.start, _FORMATS[path.suffix.lower()]
    return kind.extend(kind.begin(start.position), game.position.shape, game.log[len(start.log) :], 1)
