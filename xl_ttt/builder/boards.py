"""How a board and its heat map look. The cells hold plain X and O, and conditional formats draw them."""

from functools import partial
from typing import NamedTuple

from xl_ttt.builder import parts, styles
from xl_ttt.builder.page import Page
from xl_ttt.builder.styles import CENTRED, NOTE, WRAPPED, Style
from xl_ttt.game.settings import RULE, WIN_LENGTH
from xl_ttt.pictures.labels import BRIEF_KEY, column_names, is_wordy
from xl_ttt.rules import RULES, Shape
from xl_ttt.sheet import names
from xl_ttt.sheet.cells import Area, around


class Look(NamedTuple):
    sides: dict[str, str]
    """What the sheet calls X and O."""
    colours: dict[str, str]
    square: Style
    last: str
    line: str
    """The fills of the last move and of a winning line."""
    has_discs: bool = True

    def name_with_mark(self, mark: str) -> str:
        return f"{self.sides[mark]} ({mark})" if self.has_discs else mark


_LETTERS = Look(
    {"X": "X", "O": "O"},
    styles.MARK_COLOURS,
    {"bg_color": "#F3F6FB", "border": 5, "border_color": styles.SLATE, "bold": True},
    last="#FDF3D0",
    line="#B7E8C6",
    has_discs=False,
)
_STONES = Look(
    {"X": "black", "O": "white"},
    {"X": "#111827", "O": "#FFFFFF"},
    {"bg_color": "#D9B06B", "border": 1, "border_color": "#A67F3D"},
    last="#B07A2A",
    line="#3FA564",
)
_COUNTERS = Look(
    {"X": "red", "O": "yellow"},
    {"X": "#D92626", "O": "#F5B800"},
    {"bg_color": "#FFFFFF", "border": 5, "border_color": styles.FRAME},
    last="#DCE3EE",
    line="#8FDCA8",
)

_TAKEN = {"X": "#C9CFD8", "O": "#E3E7EC"}  # greys, so that on the heat map only the figures have colour
# By the flag that the game writes for a square.
_EMPTY_SQUARES = {"hint": "#7FAAF5", "mistake": "#F08A82", "forbidden": "#8A94A3"}
# No format can make a blank cell show anything, so each square's number floats over its corner.
_SQUARE_NUMBER = {
    "width": 28, "height": 26, "x_offset": 2, "y_offset": 2, "fill": {"none": True}, "line": {"none": True},
    "font": {"name": "Calibri", "size": 10, "color": styles.MUTED},
}  # fmt: skip


def look_of(shape: Shape) -> Look:
    return _COUNTERS if shape.move_noun == "column" else _LETTERS if is_wordy(shape) else _STONES


def add_board(page: Page, board: Area, highlights: Area, shape: Shape) -> None:
    """`highlights` is a hidden range of the same shape, in which the game flags squares."""
    look, pixels = look_of(shape), page.height(board.cell(0, 0))
    disc: Style = {"font_name": "Segoe UI Symbol", "font_size": round(pixels * 0.8), "valign": "bottom"}
    font = disc if look.has_discs else {"font_size": round(pixels * 0.6)}
    page.name(names.GRID, board, CENTRED | look.square | font | {"shrink": True})
    page.worksheet.set_selection(board.cell(board.rows // 2, board.columns // 2).address)
    cell, flag = board.cell(0, 0).address, highlights.cell(0, 0).address
    for kind, fill in _EMPTY_SQUARES.items():
        page.highlight(board, f'AND({flag}="{kind}",{cell}="")', {"bg_color": fill})
    # Calc applies only the first rule that holds, so each rule carries all that its squares need.
    for mark in look.sides:
        symbol = "●" if look.has_discs else mark
        drawn: Style = {"num_format": f';;;"{symbol}"', "font_color": look.colours[mark]}
        for kind, fill in (("line", look.line), ("last", look.last)):
            page.highlight(board, f'AND({flag}="{kind}",{cell}="{mark}")', drawn | {"bg_color": fill})
        page.highlight(board, f'{cell}="{mark}"', drawn | {"bg_color": look.square["bg_color"]})

    if shape.numbers_its_squares:
        for square, place in enumerate(board.cells(), 1):
            options = _SQUARE_NUMBER | {"description": f"Square {square}"}
            page.worksheet.insert_textbox(place.address, str(square), options)
    else:
        _add_labels(page, board, shape)
    if shape.move_noun == "column":
        frame = around([board.cell(-1, -1), board.cell(board.rows, board.columns)])
        for place in set(frame.cells()) - set(board.cells()):
            page.style(place, {"bg_color": styles.FRAME, "font_color": "#FFFFFF", "font_size": 12})
        page.name(names.COLUMN_NUMBERS, board._replace(row=board.row - 1, rows=1))
        figures = board._replace(row=board.last_row + 1, rows=1)
        tile: Style = CENTRED | WRAPPED | {"font_color": styles.INK, "font_size": 10}
        parts.colour_heat_map(page, page.name(names.COLUMN_FIGURES, figures, tile | _fitted(pixels)))


def add_heat_map(page: Page, area: Area, board: Area, shape: Shape) -> None:
    """It is white until there are figures, or the moves' numbers, to show."""
    cell, pixels = area.cell(0, 0).address, page.height(area.cell(0, 0))
    page.name(names.HEAT_MAP, area, styles.HEAT | _fitted(pixels) | {"bg_color": "#FFFFFF"})
    for mark, side in look_of(shape).sides.items():
        fill: Style = {"bg_color": _TAKEN[mark]}
        page.highlight(area, f'AND(LEFT({cell},1)="#",{board.cell(0, 0).address}="{mark}")', fill)
        word = side if pixels > 50 else " "
        page.highlight(area, f'{cell}="{mark}"', fill | {"num_format": f';;;"{word}"'})
    parts.colour_heat_map(page, area)

    is_blank, caption = f"COUNTA({names.HEAT_MAP})=0", f"{names.FIGURES_FOR}&CHAR(10)"
    first_line = f"LEFT({caption},FIND(CHAR(10),{caption})-1)"
    page.formula(area.cell(-2, 0), f'=IF({is_blank},"",{first_line})', str, {"font_size": 11})
    page.highlight(area, f"NOT({is_blank})", {"bg_color": styles.PANEL})
    keys = {} if is_wordy(shape) else {BRIEF_KEY: is_blank}
    keys["#3 is the third move, and so on."] = f'SUMPRODUCT(--(LEFT({names.HEAT_MAP},1)="#"))=0'
    for down, (key, is_needless) in enumerate(keys.items(), area.rows):
        page.hide(page.put(area.cell(down, 0), key, NOTE), is_needless)
    if not shape.numbers_its_squares:
        _add_labels(page, area, shape)
        page.hide(area._replace(row=2, rows=1), is_blank)
        page.hide(area._replace(column=area.column - 1, columns=1), is_blank)


def _fitted(pixels: int) -> Style:
    """How figures are set in a square of this size."""
    return {"font_size": 12} if pixels > 80 else {} if pixels > 50 else {"text_wrap": False, "shrink": True}


def _add_labels(page: Page, area: Area, shape: Shape) -> None:
    """They follow the rule: under gravity a move is only a column, and goes by its number."""
    falls, style = f'{RULE.name}="gravity"', styles.LABEL | CENTRED
    for across, (letter, shown) in enumerate(zip(shape.column_labels, column_names(shape), strict=True)):
        page.formula(
            area.cell(-1, across), f'=IF({falls},{across + 1},"{letter}")', partial(str, shown), style
        )
    for down, row in enumerate(shape.row_labels):
        shown = "" if shape.move_noun == "column" else row
        page.formula(area.cell(down, -1), f'=IF({falls},"",{row})', partial(str, shown), style)


def add_rule(page: Page, place: Area, shape: Shape) -> None:
    """A sentence that follows GameRule and WinLength."""

    def worded(rule: str) -> str:
        usual = min(shape.rows, shape.columns, RULES[rule].usual_win_length)
        length = f'IF({WIN_LENGTH.name}="",{usual},{WIN_LENGTH.name})'
        return f'"{texts[rule]}"'.format(length=f'"&{length}&"')

    first = look_of(shape).sides["X"].capitalize()
    texts = {rule: kind.summary.replace("X", first) for rule, kind in RULES.items()}
    plain, *others = RULES
    formula = worded(plain)
    for rule in others:
        formula = f'IF({RULE.name}="{rule}",{worded(rule)},{formula})'
    cell = page.put(place, None, NOTE | WRAPPED)
    page.formula(cell, f"={formula}", lambda: texts[shape.rule].format(length=shape.win_length))
