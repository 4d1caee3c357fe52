"""The Game sheet for 3x3. It fits a 1366x768 screen and keeps the original's K6 and K8:K16."""

from xl_ttt.builder import boards, parts, styles
from xl_ttt.builder.page import Box, Page
from xl_ttt.builder.rate_chart import add_rate_chart
from xl_ttt.builder.styles import CENTRED, COLUMN_HEAD, LEFT, NOTE, ROW, WRAPPED
from xl_ttt.cells.values import OneOf
from xl_ttt.game.settings import Setting
from xl_ttt.rules import TIC_TAC_TOE, Shape
from xl_ttt.sheet import names
from xl_ttt.sheet.functions import answer
from xl_ttt.sheet.scope import Scope

_SQUARE = 70
# Columns A to U. Calc draws them a tenth wider than Excel does, and they must fit there too.
_WIDTHS = [12, *[_SQUARE] * 3, 16, 68, 68, 68, 16, 52, *[_SQUARE] * 3, 58, 58, 58, 16, 48, 52, 52, 68]
_HEIGHTS = [40, 26, *[_SQUARE] * 3, 30, 20, *[18] * 9, 22]

_NOTES = (
    "Win rate: the mean score of the simulated games that began on that square (1 for a win, ½ for a draw).",
    "Verdict: what is proven if both sides play their best. A win rate also averages over bad replies.",
)
_SHOW_BEST = Setting(names.SHOW_BEST, OneOf(("Yes", "No")), "No hides the best move, above")
# No format can make a blank cell show anything, so each square's number floats over its corner.
_SQUARE_NUMBER = {
    "width": 24,
    "height": 22,
    "x_offset": 1,
    "y_offset": 1,
    "font": {"name": "Calibri", "size": 8, "color": styles.MUTED},
    "fill": {"none": True},
    "line": {"none": True},
}


def lay_out(page: Page, shape: Shape) -> None:
    page.size(_WIDTHS, _HEIGHTS)
    page.put("B1", "Tic-tac-toe", styles.TITLE)
    page.name_cell(names.STATUS, "F1:U1", styles.STATUS)
    page.notice("B2:H2")
    _board_and_buttons(page)
    _live_formula(page)
    _settings(page, shape)
    _heat_map(page)
    _table(page)
    _score_and_log(page)


def _board_and_buttons(page: Page) -> None:
    board = page.area("B3:D5")
    highlights = parts.add_hidden_columns(page, len(_WIDTHS) + 2, board)
    boards.add_game_board(page, board, _SQUARE, highlights)
    add_rate_chart(page, "N3", width=180, height=204)
    page.button("F3", "make_move", Box(left=0, top=0, width=204, height=72))
    for down, pair in enumerate((("undo", "hint"), ("back", "forward"), ("new_game", "mistake"))):
        for across, action in enumerate(pair):
            page.button("F3", action, Box(left=105 * across, top=78 + 46 * down, width=99, height=40))
    for square, cell in enumerate(board.cells(), 1):
        page.worksheet.insert_textbox(
            cell.address, str(square), _SQUARE_NUMBER | {"description": f"Square {square}"}
        )


def _live_formula(page: Page) -> None:
    def best_move() -> str | float:
        return answer("BESTMOVE", Scope(page.host, page.title))[0][0]

    page.put("B6", "A best move from here")
    page.formula("D6", "=BESTMOVE(Grid)", best_move, styles.RESULT | {"shrink": True})
    # With macros off the function is unknown, and #NAME? would look like a fault.
    page.highlight("D6", 'OR($D$16="No",ISERROR($D$6))', {"font_color": "#FFFFFF", "num_format": ";;;"})
    page.put("F6:H6", "=BESTMOVE(Grid)", styles.CODE | {"shrink": True})


def _settings(page: Page, shape: Shape) -> None:
    page.put_across("B7", ["Settings", *[None] * 6], COLUMN_HEAD | LEFT)
    for row, (setting, value) in enumerate(parts.game_settings(shape).items(), 8):
        page.put(f"B{row}", setting.name)
        parts.add_setting(page, f"D{row}", setting, value)
        page.put(f"F{row}", setting.meaning, NOTE)
    page.put("B16", "Show a best move")
    parts.add_setting(page, "D16", _SHOW_BEST, "Yes")
    page.put("F16", _SHOW_BEST.meaning, NOTE)


def _heat_map(page: Page) -> None:
    page.name_cell(names.FIGURES_FOR, "J2:P2", NOTE | styles.BOLD)
    page.put_down("J3", ["1 to 3", "4 to 6", "7 to 9"], NOTE | CENTRED)
    parts.colour_heat_map(page, page.name(names.HEAT_MAP, "K3:M5", styles.HEAT))


def _table(page: Page) -> None:
    page.put("J6", "Played", CENTRED)
    page.name_cell(names.CHOSEN_MOVE, "K6", styles.RESULT)
    page.put_across(
        "J7", ["Square", "Win rate", "Verdict", "Simulations", "Won", "Drawn", "Lost"], COLUMN_HEAD
    )
    page.put_down("J8", TIC_TAC_TOE.squares, ROW | NOTE)
    page.name(names.WIN_RATES, "K8:K16", ROW | styles.PERCENT)
    page.name(names.MOVE_DETAILS, "L8:P16", ROW)
    page.style("M8:M16", styles.THOUSANDS)
    page.style("N8:P16", styles.WHOLE_PERCENT)
    page.highlight("J8:P16", 'AND($J8=$K$6,$M8<>"")', {"bg_color": styles.PANEL, "bold": True})
    page.put_down("J17", _NOTES, NOTE)


def _score_and_log(page: Page) -> None:
    page.put_across("R2", [None, "X wins", "O wins", "Draws"], COLUMN_HEAD)
    page.put("R3", "Score", CENTRED)
    page.put_across("S3", [0, 0, 0], CENTRED | {"font_size": 22})
    page.name(names.SCORE, "S3:U3")
    page.name_cell(names.REVIEW, "R4:U6", WRAPPED | LEFT | {"valign": "top"})
    parts.add_move_log(page, "R7", TIC_TAC_TOE)
