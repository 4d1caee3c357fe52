"""Puts the sheets and the VBA together."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from io import BytesIO
from itertools import chain, count
from typing import TypeVar

from xlsxwriter import Workbook

from xl_ttt.builder import game_sheet, help_sheet
from xl_ttt.builder.book import Book
from xl_ttt.builder.config import config_rows
from xl_ttt.builder.lab import sheet as lab_sheet
from xl_ttt.builder.page import Page
from xl_ttt.builder.vba.project import vba_project
from xl_ttt.rules import GAMES, TIC_TAC_TOE, Shape
from xl_ttt.sheet.actions import perform
from xl_ttt.sheet.carry_over import Carried as Carried
from xl_ttt.sheet.carry_over import take_over
from xl_ttt.sheet.host import Snapshot
from xl_ttt.sheet.outcome import Press

Others = Mapping[str, tuple[Shape, Carried]]
"""More games to start with, by the titles of their sheets."""
Edition = TypeVar("Edition", bound=Page)

MAIN_SHEET, FOUR_IN_A_ROW, FIVE_IN_A_ROW = "Game", "Four in a row", "Five in a row"
OTHER_SHEETS = ("Lab", "Lab data", "Help", "xlwings.conf")

_LARGER_GAMES: Others = {title: (GAMES[title], {}) for title in (FIVE_IN_A_ROW, FOUR_IN_A_ROW)}
_CODE_NAMES = {MAIN_SHEET: "GameSheet", FOUR_IN_A_ROW: "FourSheet", FIVE_IN_A_ROW: "FiveSheet"}


def build(
    shape: Shape = TIC_TAC_TOE,
    interpreter: str | None = None,
    carried: Carried | None = None,
    others: Others | None = None,
) -> bytes:
    """The bytes of a fresh .xlsm.

    With no `interpreter` it is portable, and uses the Python on PATH. `carried` holds values to
    start with, by defined name.
    """
    file = BytesIO()
    workbook, host = Book(file), Snapshot()
    pages = lay_out(workbook, host, shape, interpreter, others)
    start_games(host, shape, carried, others)
    workbook.set_vba_name("ThisWorkbook")
    for page in pages:
        page.worksheet.set_vba_name(page.code_name)
        page.finish()
    workbook.add_vba_project(BytesIO(vba_project([page.code_name for page in pages])), is_stream=True)
    workbook.close()
    return file.getvalue()


def start_games(host: Snapshot, shape: Shape, carried: Carried | None, others: Others | None = None) -> None:
    for title, (_, values) in _games(shape, carried, others).items():
        outcome = perform(Press("new_game", title), host)
        if outcome.refused:
            raise RuntimeError(f"The layout of {title} does not suit New Game: {outcome.status}")
        host.apply(outcome.writes)
        take_over(host, title, values)


def lay_out(
    workbook: Workbook, host: Snapshot, shape: Shape, interpreter: str | None, others: Others | None = None
) -> list[Page]:
    new_page = partial(Page, workbook, host)
    pages = lay_out_games(new_page, shape, others)
    help_page, config = new_page("Help", "HelpSheet"), new_page("xlwings.conf", "ConfigSheet")
    help_sheet.lay_out(help_page)
    config.size([260, 520], [])
    for row, pair in enumerate(config_rows(interpreter), 1):
        config.put_across(f"A{row}", pair, {})
    config.worksheet.hide()
    return [*pages, help_page, config]


def lay_out_games(
    new_page: Callable[..., Edition], shape: Shape, others: Others | None = None
) -> list[Edition]:
    pages = []
    for number, (title, (each, _)) in enumerate(_games(shape, None, others).items(), 1):
        code_name = _CODE_NAMES.get(title, f"Game{number}Sheet")
        pages.append(new_page(title, code_name, local=title != MAIN_SHEET))
        game_sheet.lay_out(pages[-1], each)
    if shape == TIC_TAC_TOE:
        lab, data = new_page("Lab", "LabSheet"), new_page("Lab data", "LabDataSheet")
        lab_sheet.lay_out(lab, data)
        pages += [lab, data]
    return pages


def free_title(wanted: str, taken: Iterable[str]) -> str:
    """A title for one more game's sheet. XlsxWriter can define no name on one whose title has a ! or a '."""
    wanted = wanted.replace("'", "’").replace("!", "_")
    for stock in _LARGER_GAMES:  # a carried game takes the place of the fresh one
        wanted = stock if wanted.casefold() == stock.casefold() else wanted
    used = {title.casefold() for title in (MAIN_SHEET, *OTHER_SHEETS, *taken)}
    titles = chain([wanted], (f"{wanted[:26]} ({number})" for number in count(2)))
    return next(title for title in titles if title.casefold() not in used)


def _games(shape: Shape, carried: Carried | None, others: Others | None) -> Others:
    """Every game by its sheet's title. A workbook for tic-tac-toe has the larger games too."""
    larger = _LARGER_GAMES if shape == TIC_TAC_TOE else {}
    return {MAIN_SHEET: (shape, carried or {}), **larger, **(others or {})}
