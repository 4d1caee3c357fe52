"""A game's two charts. They float, so they suit rows of any height, and neither shows while it is empty."""

from xlsxwriter.chart import Chart

from xl_ttt.builder import styles
from xl_ttt.builder.page import Box, Page
from xl_ttt.sheet import names
from xl_ttt.sheet.cells import Area, format_reference
from xl_ttt.sheet.scope import Scope

_FONT = {"name": "Calibri", "size": 10, "color": styles.INK, "bold": False}
_NONE = {"none": True}


def add_win_rates(page: Page, corner: Area, box: Box) -> None:
    """A bar for each of the best moves. The computer's move, or the advised one, is drawn again, darker."""
    chart = page.workbook.add_chart({"type": "bar"})
    labels = {"value": True, "num_format": "0%", "font": _FONT}
    for column, look in ((1, {"fill": {"color": styles.HINT}, "data_labels": labels}), (2, {})):
        bars = {"fill": {"color": styles.BLUE}, "gap": 45, "overlap": 100}
        chart.add_series(_series(page, names.BARS, column) | bars | look)
    chart.set_y_axis({"reverse": True, "line": _NONE, "num_font": _FONT, "major_tick_mark": "none"})
    chart.set_x_axis({"visible": False, "min": 0, "max": 1.2, "major_gridlines": {"visible": False}})
    _place(page, chart, corner, box, "The win rates of the best moves")


def add_review(page: Page, area: Area, side: str) -> None:
    """No formula can hide an axis. So this is drawn in white, over cells that turn dark for a review."""
    white, font = {"color": "#FFFFFF"}, _FONT | {"color": "#FFFFFF", "size": 9}
    page.highlight(area, f"COUNT({names.RATES_BY_MOVE})>0", {"bg_color": styles.SLATE})
    chart = page.workbook.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
    marker = {"type": "circle", "size": 3, "border": white, "fill": white}
    chart.add_series(
        _series(page, names.RATES_BY_MOVE, 1) | {"line": white | {"width": 1.5}, "marker": marker}
    )
    faint = white | {"transparency": 70}
    axis = {"num_font": font, "line": faint, "min": 0}
    title, gridlines = f"{side}'s chances after each move", {"visible": True, "line": faint}
    chart.set_x_axis(axis | {"num_format": "0", "name": title, "name_font": font})
    chart.set_y_axis(axis | {"max": 1, "major_unit": 0.5, "num_format": "0%", "major_gridlines": gridlines})
    _place(page, chart, area, Box(0, 2, page.width(area), page.height(area) - 2), title)


def _series(page: Page, name: str, column: int) -> dict[str, object]:
    """One column of a named range, against its first."""
    table = Scope(page.host, page.title).area(name)
    assert table
    categories, values = (table.cell(0, across)._replace(rows=table.rows) for across in (0, column))
    return {
        "categories": f"={format_reference(categories)}",
        "values": f"={format_reference(values)}",
        # Left to copy the cells itself, XlsxWriter would turn their blanks into zeros.
        "categories_data": [None] * table.rows,
        "values_data": [None] * table.rows,
    }


def _place(page: Page, chart: Chart, corner: Area, box: Box, description: str) -> None:
    chart.set_legend(_NONE)
    chart.set_title(_NONE)
    chart.set_chartarea({"border": _NONE, "fill": _NONE})
    chart.set_plotarea({"fill": _NONE})
    chart.set_size(box.options())
    chart.show_hidden_data()
    page.chart(corner.cell(0, 0).address, lambda: chart, description)
