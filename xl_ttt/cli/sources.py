"""The game that an argument names: board text, a list of moves, a game record or a workbook."""

import re
from os.path import isfile
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Option

from xl_ttt.game.log import Game
from xl_ttt.game.wording import count_of
from xl_ttt.rules import RULES, Position, Refusal, Shape, shape_of
from xl_ttt.rules.boards import read_board
from xl_ttt.rules.moves import MOST_CHARACTERS, read_game_text

SOURCE_HELP = "A board such as XO./.X./..., moves such as h8i9j10, a .psq or .sgf game, or a workbook."

_FILE_SUFFIX = re.compile(r"\.(?![ox])[a-z]{3}", re.IGNORECASE)  # a board may end in .XOX
_PLAYOK_GAME = re.compile(r'\n(?=\[Event ")')

Size = Annotated[str | None, Option(help="The board for a list of moves, as 9 or 6x7.", show_default="15")]
WinLength = Annotated[int | None, Option(help="Marks in a line to win.", show_default="by size")]
Sheet = Annotated[str | None, Option(help="The sheet to use, where several have a Grid.")]
Rule = Annotated[
    str | None, Option(help=f"One of {', '.join(RULES)}.", show_default="the file's own, or freestyle")
]
GameNumber = Annotated[
    int | None, Option("--game", metavar="N", help="The game to use, where a file has several.")
]


class Source(NamedTuple):
    game: Game
    ending: str = ""
    """A sentence on a resignation or the like, or on an illegal last move, before which `game` stops."""
    lost_order: str = ""
    """A sentence on a workbook's log that the game has outgrown."""


def read_source(
    source: str,
    *,
    size: str | None,
    win_length: int | None,
    sheet: str | None,
    rule: str | None = None,
    game: int | None = None,
    as_shown: bool = False,
) -> Source:
    """`game` picks one of several in a file. `as_shown` stops where a sheet has stepped back to."""
    from xl_ttt.hosts.file.records import Record, is_record  # slow to import, so only its commands do

    shape = None if size is None else shape_of(size, win_length, rule)
    path = Path(source)
    is_workbook = path.suffix.lower().startswith((".xl", ".ods"))
    is_file = (
        is_record(path) or isfile(source) or (_FILE_SUFFIX.fullmatch(path.suffix) and "://" not in source)
    )
    if sheet is not None and not is_workbook:
        raise Refusal("--sheet picks a sheet of a workbook, and this game is not in one.")
    if game is not None and (is_workbook or not is_file):
        raise Refusal("--game picks one of the games in an SGF or text file, and this game is not in one.")
    if is_workbook:
        found = _in_workbook(path, sheet, win_length, rule, as_shown)
    elif is_record(path):
        record = Record.read(path, win_length, rule, game)
        found = Source(record.game, record.ending)
    elif is_file:
        found = _in_text_file(path, shape, win_length, rule, game)
    else:
        found = _in_text(source, shape, win_length, rule)
    rows, columns, _ = found.game.position.shape
    if shape and shape[:2] != (rows, columns):
        raise Refusal(f"This board is {rows}x{columns}, so leave out --size.")
    return found


def _in_text(text: str, size: Shape | None, win_length: int | None, rule: str | None) -> Source:
    from xl_ttt.hosts.file.records import replayed

    if listed := read_game_text(text, size, rule):
        return Source(*replayed(Position.empty(shape_of(listed[0], win_length)), listed[1], is_typed=True))
    return Source(Game.set_up(Position.read(text, win_length=win_length, rule=rule)))


def _in_text_file(
    path: Path, size: Shape | None, win_length: int | None, rule: str | None, game: int | None
) -> Source:
    from xl_ttt.hosts.file.records import FORMATS, chosen_game, reading

    with reading(path) as data:
        games = _PLAYOK_GAME.split(data.decode("utf-8-sig", "replace").strip("\r\n"))
        text = chosen_game(games, game)
        is_text = "\0" not in text
        if is_text and len(text) > MOST_CHARACTERS:
            raise Refusal(f"It is too long to be {FORMATS}.")
        if not (is_text and (read_game_text(text, size, rule) or _is_board(text))):
            raise Refusal(f"It is not {FORMATS}.")
        return _in_text(text, size, win_length, rule)


def _is_board(text: str) -> bool:
    try:
        return bool(read_board(text))
    except Refusal:  # about rows and squares, which a file of another kind does not have
        return False


def _in_workbook(
    path: Path, sheet: str | None, win_length: int | None, rule: str | None, as_shown: bool
) -> Source:
    from xl_ttt.hosts.file.saved_game import read_game

    saved = read_game(path, sheet)
    game = saved.game if as_shown else saved.whole
    game = game._replace(position=Position.read(game.position, win_length=win_length, rule=rule))
    if saved.log and len(game.start.log) > saved.log.rows:
        room = count_of(saved.log.rows, "move")
        return Source(game, lost_order=f"The move log has room for only {room}, so the later order was lost.")
    return Source(game)
