"""The options that commands share, and reading a game from text, a game record or a workbook."""

import re
from os.path import isfile
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Option

from xl_ttt.game.log import Game
from xl_ttt.game.wording import count_of
from xl_ttt.rules import RULES, Position, Refusal, Shape, shape_of
from xl_ttt.rules.notation import MOST_CHARACTERS, read_board, read_game_text

SOURCE_HELP = "A board such as XO./.X./..., moves such as h8i9j10, a .psq or .sgf game, or a workbook."

_FILE_SUFFIX = re.compile(r"\.(?![ox])[a-z]{3}", re.IGNORECASE)  # a board may end in .XOX
_PLAYOK_GAME = re.compile(r'\n(?=\[Event ")')

Size = Annotated[str | None, Option(help="The board for a list of moves, as 9 or 6x7.", show_default="15")]
WinLength = Annotated[int | None, Option(help="Marks in a line to win.", show_default="by size")]
Sheet = Annotated[str | None, Option(help="The sheet to use, where several have a Grid.")]
Rule = Annotated[
    str | None, Option(help=f"One of {', '.join(RULES)}.", show_default="the file's own, or freestyle")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
GameNumber = Annotated[
    int | None, Option("--game", metavar="N", help="The game to use, where a file has several.")
]


class GameSource(NamedTuple):
    game: Game
    ending: str = ""
    """A sentence on a resignation or the like, or on an illegal last move, before which `game` stops."""
    lost_order: str = ""
    """A sentence that says so if the game has more moves than its workbook's log holds."""


def read_source(
    source: str,
    size: str | None,
    win_length: int | None,
    rule: str | None,
    game: int | None,
    sheet: str | None,
    as_shown: bool = False,
) -> GameSource:
    """Read the game. `game` picks one in a file. `as_shown` leaves out the moves that Back has taken off."""
    from xl_ttt.hosts.file.records import GameRecord, is_record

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
        record = GameRecord.read(path, win_length, rule, game)
        found = GameSource(record.game, record.ending)
    elif is_file:
        found = _in_text_file(path, shape, win_length, rule, game)
    else:
        found = _in_text(source, shape, win_length, rule)
    rows, columns, _ = found.game.position.shape
    if shape and shape[:2] != (rows, columns):
        raise Refusal(f"This board is {rows}x{columns}, so leave out --size.")
    return found


def _in_text(text: str, size: Shape | None, win_length: int | None, rule: str | None) -> GameSource:
    from xl_ttt.hosts.file.records import replay

    if listed := read_game_text(text, size, rule):
        return GameSource(*replay(Position.empty(shape_of(listed[0], win_length)), listed[1], is_typed=True))
    return GameSource(Game.set_up(Position.read(text, win_length=win_length, rule=rule)))


def _in_text_file(
    path: Path, size: Shape | None, win_length: int | None, rule: str | None, game: int | None
) -> GameSource:
    from xl_ttt.hosts.file.records import KINDS_OF_FILE, chosen_game, reading_game_file

    with reading_game_file(path) as data:
        games = _PLAYOK_GAME.split(data.decode("utf-8-sig", "replace").strip("\r\n"))
        text = chosen_game(games, game)
        is_text = "\0" not in text
        if is_text and len(text) > MOST_CHARACTERS:
            raise Refusal(f"It is too long to be {KINDS_OF_FILE}.")
        if not (is_text and (read_game_text(text, size, rule) or _is_board(text))):
            raise Refusal(f"It is not {KINDS_OF_FILE}.")
        return _in_text(text, size, win_length, rule)


def _is_board(text: str) -> bool:
    try:
        return bool(read_board(text))
    except Refusal:  # about rows and squares, which a file of another kind does not have
        return False


def _in_workbook(
    path: Path, sheet: str | None, win_length: int | None, rule: str | None, as_shown: bool
) -> GameSource:
    from xl_ttt.hosts.file import read_saved_game

    saved = read_saved_game(path, sheet)
    game = saved.game if as_shown else saved.whole
    game = game._replace(position=Position.read(game.position, win_length=win_length, rule=rule))
    if saved.log and len(game.start.log) > saved.log.rows:
        room = count_of(saved.log.rows, "move")
        return GameSource(game, "", f"The move log has room for only {room}, so the later order was lost.")
    return GameSource(game)
