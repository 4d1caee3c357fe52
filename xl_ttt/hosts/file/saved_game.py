"""The state of the game in a workbook on disk, read without making a move."""

from pathlib import Path
from typing import NamedTuple

from xl_ttt.cells.areas import Area
from xl_ttt.game.log import Game
from xl_ttt.hosts.file.workbook import open_workbook
from xl_ttt.rules import Position
from xl_ttt.sheet import inputs, names
from xl_ttt.sheet.scope import Scope, require_game
from xl_ttt.sheet.stepping import whole_game


class SavedGame(NamedTuple):
    board: Area
    game: Game
    humans_turn: bool
    status: Area | None
    whole: Game
    """With the moves after the one shown, where the sheet has been stepped back."""
    log: Area | None

    @property
    def position(self) -> Position:
        return self.game.position


def read_game(path: Path, sheet: str | None = None) -> SavedGame:
    """Refuses whatever Make Move would refuse in the names, the settings or the board."""
    with open_workbook(path) as host:
        if sheet is not None:
            require_game(host, host.sheet_named(sheet))
        book = Scope(host, sheet)
        board, turn = inputs.read_game(book)
        whole = whole_game(book, turn.game) or turn.game
        status, log = book.usable_area(names.STATUS), book.usable_area(names.MOVE_LOG)
        return SavedGame(board, turn.game, turn.whose == "you", status, whole, log)
