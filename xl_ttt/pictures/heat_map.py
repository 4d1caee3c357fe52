"""An analysis drawn on its board."""

from xl_ttt.pictures import board
from xl_ttt.pictures.labels import BRIEF_KEY, heat_labels, is_wordy
from xl_ttt.pictures.svg import INK, MUTED, PAPER, RULE, box, picture, text
from xl_ttt.rules import Position
from xl_ttt.search.analysis import Analysis, MoveAnalysis

HEADING_HEIGHT, OVER_COLUMNS_HEIGHT, KEY_LINE = 56, 34, 15
SCALE = (240, 150, 142), (251, 240, 201), (120, 200, 146)
"""The colours of a win rate of 0, a half and 1."""


def heat_map(position: Position, analysis: Analysis) -> str:
    shape = position.shape
    layout = board.Layout(shape, HEADING_HEIGHT + OVER_COLUMNS_HEIGHT * shape.has_gravity)
    middle = layout.width / 2

    def place(square: int) -> tuple[float, float, float, float]:
        x, y = layout.corner(square)
        if shape.has_gravity:
            return x, HEADING_HEIGHT - 4, layout.side, OVER_COLUMNS_HEIGHT
        return x, y, layout.side, layout.side

    heading, work = _headings(position, analysis)
    parts = [text(heading, middle, 20, 14, font_weight=600), text(work, middle, 39, 11, MUTED)]
    parts += board.squares(layout, position)
    labels = heat_labels(shape, analysis)
    for square, label in labels.items():
        parts += _figure(str(label), _colour(analysis.of(square)), *place(square))
    if analysis.move:
        parts.append(box(*place(analysis.move), "none", stroke=INK, stroke_width=2.5))
    parts += board.names(layout)
    key = _key(position, analysis) if labels else []
    parts += [text(line, middle, layout.bottom + KEY_LINE * n, 10, MUTED) for n, line in enumerate(key, 1)]
    return picture(parts, layout.width, layout.bottom + KEY_LINE * (len(key) + 1), heading)


def _headings(position: Position, analysis: Analysis) -> tuple[str, str]:
    if analysis.move is None:
        return position.state, "The game is over"
    verdict = analysis.of(analysis.move).verdict_text
    name = position.shape.name_move(analysis.move).removeprefix("square ")
    counts = {"Simulations": analysis.simulations, "Nodes": analysis.nodes}
    return (
        f"{analysis.player} plays {name}" + (verdict and f", which {verdict}"),
        " · ".join(f"{noun} {count:,}" for noun, count in counts.items() if count),
    )


def _key(position: Position, analysis: Analysis) -> list[str]:
    whose = (
        f"Win rates for {analysis.player}; a draw counts a half" if analysis.simulations else "With best play"
    )
    return [whose] if is_wordy(position.shape) else [whose, *BRIEF_KEY.rstrip(".").split(". ")]


def _figure(label: str, colour: str, x: float, y: float, width: float, height: float) -> list[str]:
    lines = label.splitlines()
    first = y + height / 2 - 8 * (len(lines) - 1)
    return [
        box(x, y, width, height, colour, stroke=RULE),
        *(
            text(line, x + width / 2, first + 16 * index, min(17, height / 2.6) if "%" in line else 12)
            for index, line in enumerate(lines)
        ),
    ]


def _colour(move: MoveAnalysis) -> str:
    """A proof outweighs the win rate, and a rate that is mostly luck gets no colour."""
    if move.is_rough:
        return PAPER
    rate = {"win": 1.0, "draw": 0.5, "loss": 0.0}[move.verdict] if move.verdict else move.win_rate or 0.0
    end, share = SCALE[2 if rate > 0.5 else 0], min(1.0, abs(2 * rate - 1))
    return "#" + "".join(
        f"{round(mid + (far - mid) * share):02x}" for mid, far in zip(SCALE[1], end, strict=True)
    )
