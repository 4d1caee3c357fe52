"""The Lab's two charts of converging win rates, and the hidden sheet that holds their numbers."""

from collections.abc import Sequence

from xlsxwriter.chart import Chart

from xl_ttt.builder import styles
from xl_ttt.builder.page import Page
from xl_ttt.game.lab import PLAYOUT_COUNTS
from xl_ttt.rules import TIC_TAC_TOE
from xl_ttt.sheet import names
from xl_ttt.sheet.cells import Area, format_reference
from xl_ttt.sheet.lab_figures import (
    CLOSE_UP_COUNTS,
    CLOSE_UP_SIZE,
    CONVERGENCE_ROWS,
    CONVERGENCE_SIZE,
    TWO_MOVES_SIZE,
)

HEIGHT = 420
LINE = 21  # a row of 20 is saved with no height, and Calc then picks its own

_FONT = {"name": "Calibri", "size": 9, "color": styles.MUTED, "bold": False}
_AXIS = {"name_font": _FONT, "num_font": _FONT, "line": {"color": styles.RULE}}
_X_AXIS = _AXIS | {"name": "Playouts of each move", "num_format": "#,##0"}
_Y_AXIS = _AXIS | {"major_gridlines": {"visible": True, "line": {"color": styles.PANEL}}}
_FIGURE = styles.PERCENT | styles.CENTRED
_HEAD = styles.COLUMN_HEAD | styles.THOUSANDS
_WHISKER = "#6D95E0"
_EACH = len(CONVERGENCE_ROWS)
_NUDGE = 1.07
"""Sets the second move's points a little to the right, so that no whisker hides another."""


def add_charts(page: Page, data: Page, whole_at: str, close_up_at: str) -> None:
    data.size([16, 96, 160], [40, 24, *[LINE] * 70])
    data.worksheet.hide()
    data.put("B1", "Lab data", styles.TITLE)
    data.put("B2", "The numbers behind the charts on the Lab sheet. Run Lab rewrites them.", styles.NOTE)
    table = _add_curves(data, names.LAB_CONVERGENCE, Area(data.title, 3, 2, *CONVERGENCE_SIZE))
    data.style(table._replace(rows=1), _HEAD)
    close_up = _add_close_up(data, table.cell(table.rows + 1, 0))
    two = _add_curves(data, names.LAB_TWO_MOVES, Area(data.title, close_up.last_row + 3, 2, *TWO_MOVES_SIZE))
    nudged = two.cell(two.rows, 0)
    across = [round(count * _NUDGE, 1) for count in PLAYOUT_COUNTS]
    data.put_across(nudged, [None, "Its places on the chart", *across], styles.NOTE)
    places = [_last(len(PLAYOUT_COUNTS), *row) for row in ((table, 0), (two, two.rows))]

    numbers = "The numbers are on the hidden sheet Lab data."
    page.chart(whole_at, lambda: _draw_two(page, two, places), f"Two win rates as playouts grow. {numbers}")
    page.chart(
        close_up_at, lambda: _draw_close_up(page, table, close_up), f"Every move's win rate. {numbers}"
    )


def _add_curves(data: Page, name: str, table: Area) -> Area:
    data.name(name, table, _FIGURE)
    for row in range(table.last_row, table.row, -_EACH):
        data.style(table._replace(row=row, rows=1), styles.ROW)
    data.style(table._replace(columns=2), styles.LEFT)
    return table


def _add_close_up(data: Page, corner: Area) -> Area:
    """The close-up's table. Beside each row of figures are its x positions on the chart."""
    data.put_across(corner, ["Close-up", "Win rate less the average"], _HEAD | styles.LEFT)
    data.put_across(corner.cell(0, 2), [*CLOSE_UP_COUNTS, "Places"], _HEAD)
    offsets = {f"Square {square}": square - 5 for square in TIC_TAC_TOE.squares} | {"Lowest": 0, "Highest": 0}
    for down, (label, offset) in enumerate(offsets.items(), 1):
        data.put(corner.cell(down, 0), label, styles.LEFT)
        places = [12 * group + 6 + offset for group in range(len(CLOSE_UP_COUNTS))]
        data.put_across(corner.cell(down, 2 + len(places)), places, styles.NOTE | styles.CENTRED)
    close_up = Area(data.title, corner.row + 1, corner.column + 2, *CLOSE_UP_SIZE)
    return data.name(names.LAB_CLOSE_UP, close_up, _FIGURE)


def _draw_two(page: Page, two: Area, places: Sequence[Area]) -> Chart:
    """The chart of the best and the worst move. More curves than two would be a tangle."""
    chart = page.workbook.add_chart({"type": "scatter", "subtype": "straight_with_markers"})
    looks = (styles.ORANGE, "square"), (styles.BLUE, "circle")
    for start, across, (colour, marker) in zip((0, _EACH), places, looks, strict=True):
        rates, exact = (_last(across.columns, two, start + down) for down in (0, 3))
        chart.add_series({
            "name": _link(two.cell(start, 0)),
            **_points(page, across, rates),
            "line": {"color": colour, "width": 1.5},
            "marker": {"type": marker, "size": 5, "border": {"color": colour}, "fill": {"color": colour}},
            "y_error_bars": _whiskers(page, rates, colour),
        })  # fmt: skip
        chart.add_series({
            "name": "Its exact value",
            **_points(page, across, exact),
            "line": {"color": colour, "width": 1, "dash_type": "dash"},
            "marker": {"type": "none"},
        })  # fmt: skip
    chart.set_x_axis(_X_AXIS | {"log_base": 10, "min": PLAYOUT_COUNTS[0], "max": 1.5 * PLAYOUT_COUNTS[-1]})
    chart.set_y_axis(_Y_AXIS | {"name": "Win rate", "min": 0, "max": 1, "num_format": "0%"})
    chart.set_legend({"font": _FONT, "position": "bottom"})
    return _finished(chart, "The best and worst moves in random play, with 95% whiskers", 546)


def _draw_close_up(page: Page, table: Area, close_up: Area) -> Chart:
    """The chart of every move. Dots bear their squares' numbers, as a legend would list taken ones too."""
    width = close_up.columns

    def points(down: int) -> dict[str, object]:
        figures = _last(width, close_up, down)
        return _points(page, figures._replace(column=figures.column + width), figures)

    chart = page.workbook.add_chart({"type": "scatter"})
    dot = {"type": "circle", "size": 10, "border": {"none": True}, "fill": {"color": styles.HINT}}
    for down, square in enumerate(TIC_TAC_TOE.squares):
        chart.add_series({
            "name": str(square),
            **points(down),
            "marker": dot,
            "data_labels": {"series_name": True, "position": "center", "font": _FONT | {"color": styles.INK}},
            "y_error_bars": _whiskers(page, _last(width, table, 1 + down * _EACH), _WHISKER),
        })  # fmt: skip
    # An automatic axis may cut whiskers off, so two unseen series hold it open. One also names the groups.
    names = [{"value": f"{count:,} playouts"} for count in CLOSE_UP_COUNTS]
    labels = {"value": True, "custom": names, "position": "above", "font": _FONT | {"bold": True}}
    chart.add_series(points(close_up.rows - 2) | {"marker": {"type": "none"}})
    chart.add_series(points(close_up.rows - 1) | {"marker": {"type": "none"}, "data_labels": labels})
    groups = {"min": 0, "max": 12 * width, "major_unit": 12, "label_position": "none"}
    dividers = {
        "major_gridlines": {"visible": True, "line": {"color": styles.RULE}},
        "major_tick_mark": "none",
    }
    chart.set_x_axis(_AXIS | groups | dividers)
    chart.set_y_axis(
        _Y_AXIS | {"name": "Win rate, less the average of all the moves", "num_format": "+0.0%;-0.0%;0%"}
    )
    chart.set_legend({"none": True})
    return _finished(chart, "Close up: every move, by its square's number", 548)


def _finished(chart: Chart, title: str, width: int) -> Chart:
    chart.set_title({"name": title, "name_font": _FONT | {"size": 11, "bold": True, "color": styles.INK}})
    chart.set_chartarea({"border": {"color": styles.RULE}})
    chart.set_size({"width": width, "height": HEIGHT})
    return chart


def _last(columns: int, table: Area, down: int) -> Area:
    """The last `columns` cells of a table's row."""
    return table.cell(down, table.columns - columns)._replace(columns=columns)


def _points(page: Page, across: Area, up: Area) -> dict[str, object]:
    # Left to copy the cells itself, XlsxWriter would turn a taken square's blanks into zeros.
    return {"categories": _link(across), "values": _link(up), "values_data": page.values(up)[0]}


def _whiskers(page: Page, rates: Area, colour: str) -> dict[str, object]:
    minus, plus = (rates._replace(row=rates.row + down) for down in (1, 2))
    return {
        "type": "custom",
        "minus_values": _link(minus),
        "plus_values": _link(plus),
        "minus_data": page.values(minus)[0],
        "plus_data": page.values(plus)[0],
        "line": {"color": colour, "width": 1},
    }


def _link(area: Area) -> str:
    return f"={format_reference(area)}"
