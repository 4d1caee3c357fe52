"""Puts together the edition for xlwings Lite: the same sheets, with Python stored in place of the VBA."""

import re
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Literal

from xl_ttt.builder import help_sheet
from xl_ttt.builder.book import Book
from xl_ttt.builder.lite.addin import read_settings, with_addin
from xl_ttt.builder.lite.main import OFFERED, PROBE, engine_checksums, main_py, split
from xl_ttt.builder.lite.page import FULL_CALL, HOW_TO_START, TURN, LitePage
from xl_ttt.builder.workbook import Carried, Others, lay_out_games, start_games
from xl_ttt.game.settings import SETTINGS
from xl_ttt.rules import EMPTY, TIC_TAC_TOE, Shape
from xl_ttt.sheet import inputs, names
from xl_ttt.sheet.host import Snapshot
from xl_ttt.sheet.scope import Scope

__all__ = ["HOW_TO_START", "build_lite", "lite_code", "stored_code"]

_SIMULATIONS_ON_A_LARGE_BOARD = 2_000  # Pyodide is slower, and a search there may take only seconds

_STARTING = {
    "The first time": HOW_TO_START.removeprefix("To play:").strip().replace("\n", "  "),
    "Each time": "The add-in does not open with the workbook. Click xlwings Lite on the Home tab, wait while "
    "it loads Python, and select a square before you press a button.",
    "Its pane": "The button at the top of the pane also runs Make Move and the others.",
    "Not in the pane?": "Paste the text of main.py.txt, from xl_ttt's workbook folder, into the pane.",
}
_PLAYING = {
    "Your move": "Type your mark in a square, press Enter, and press Make Move. In Four in a row, any "
    "square of a column will do. A search stops after 3 seconds, since Office restarts a silent add-in.",
    "Going back": re.sub(r": double-click[^.]*", "", help_sheet.SECTIONS["Playing"]["Going back"]),
    "Formulas": f"={FULL_CALL} gives a best square. With the same arguments, WINRATEMAP gives every win "
    "rate, and MOVETABLE the moves, best first. =GAMESTATUS(Grid,WinLength,Turn,GameRule) gives the state.",
    "Their arguments": "Here a formula sees only what it is given. Without Turn, equal marks mean that "
    "X is to move, and without GameRule the rule is freestyle.",
}
_HELP = help_sheet.SECTIONS | {
    "If the buttons do nothing": _STARTING,
    "Playing": help_sheet.SECTIONS["Playing"] | _PLAYING,
}

# On equal marks the turn is the opener's while the log's first square is filled, and else Computer's.
_FIRST = f"INDEX({names.MOVE_LOG},1,2)"
_FIRST_MARK = f"INDEX(Grid,ROUNDUP({_FIRST}/COLUMNS(Grid),0),MOD({_FIRST}-1,COLUMNS(Grid))+1)"
_OPENER = f'IF({_FIRST}="",Computer,IF({_FIRST_MARK}="",Computer,INDEX({names.MOVE_LOG},1,1)))'
_MARKS = 'SUMPRODUCT(--ISERROR(FIND("|"&TRIM(Grid)&"|","||.|-|_|")))'
_TURN = f'=IFERROR(IF(MOD({_MARKS},2)=1,"",IF({_OPENER}="O","O","X")),"")'


def build_lite(
    shape: Shape = TIC_TAC_TOE, carried: Carried | None = None, others: Others | None = None
) -> bytes:
    """The bytes of a fresh .xlsx. `carried` holds values to start with, by defined name."""
    file = BytesIO()
    workbook, host = Book(file), Snapshot()
    pages = _lay_out(workbook, host, shape, others)
    start_games(host, shape, carried, others)
    for page in pages:
        page.finish()
    workbook.close()
    return with_addin(file.getvalue(), _code(pages), sorted([*OFFERED, PROBE]))


def lite_code(shape: Shape = TIC_TAC_TOE) -> str:
    """The main.py that `build_lite` stores."""
    return _code(_lay_out(Book(BytesIO()), Snapshot(), shape))


def stored_code(path: Path) -> Literal["current", "outdated", "without rules", "absent"] | None:
    """Whether a workbook carries this very engine. None if it has nothing to do with Lite.

    An engine "without rules" is older than GameRule, and plays freestyle whatever that says.
    """
    settings = read_settings(path)
    if settings is None:
        return None
    _, packed = split(str(settings.get("main.py")))
    if packed and "xl_ttt/rules/variants.py" not in packed:
        return "without rules"
    return "current" if packed == engine_checksums() else "outdated" if packed else "absent"


def _lay_out(workbook: Book, host: Snapshot, shape: Shape, others: Others | None = None) -> list[LitePage]:
    new_page = partial(LitePage, workbook, host)
    pages = lay_out_games(new_page, shape, others)
    for page in pages:
        game = Scope(host, page.title)
        board, simulations = game.area(names.GRID), game.area(SETTINGS["simulations"].name)
        if board and simulations and board.sheet == page.title:
            page.formula(page.name(TURN, "A2"), _TURN, partial(_turn, page))
            if not Shape.of(board.rows, board.columns).is_tiny:
                host.fill(simulations, [[_SIMULATIONS_ON_A_LARGE_BOARD]])
    pages.append(new_page("Help", "HelpSheet"))
    help_sheet.lay_out(pages[-1], _HELP)
    return pages


def _turn(page: LitePage) -> str:
    """The value to save for the formula _TURN. It is blank on unequal marks, where the count decides."""
    position = inputs.read_game(Scope(page.host, page.title))[1].game.position
    return "" if (position.shape.size - position.marks.count(EMPTY)) % 2 else position.player


def _code(pages: list[LitePage]) -> str:
    return main_py([button for page in pages for button in page.buttons])
