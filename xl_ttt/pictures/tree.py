"""The `uct` tree drawn as it grows, one phase at a time."""

from itertools import accumulate
from textwrap import wrap
from typing import NamedTuple

from xl_ttt.pictures import svg
from xl_ttt.pictures.replay import (
    BACKPROPAGATE,
    PHASES,
    SELECT,
    SIMULATE,
    Moment,
    caption,
    move_name,
    replay,
    ucb1_of,
    ucb1_text,
)  # fmt: skip
from xl_ttt.pictures.svg import EDGE, GOOD, INK, MARK_COLOURS, MIDDLING, MUTED, PANEL, PAPER, RULE, box, text
from xl_ttt.rules import EMPTY, Position, Refusal, is_whole_number, quoted
from xl_ttt.search.uct import Trace
from xl_ttt.search.uct.textbook import Node

FEWEST_IN_A_ROW, MOST_IN_A_ROW = 4, 12
CARD_WIDTH, CARD_HEIGHT, BOARD_SIDE, WIDEST_BOARD = 66, 108, 42, 49
COLUMN, ROW, MARGIN = 72, 142, 12
WIDTH = COLUMN * MOST_IN_A_ROW + 2 * MARGIN
PLAYOUT_HEIGHT = 84
LARGEST_RULED_SIDE = 7


class TreePicture(NamedTuple):
    svg: str
    caption: str

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return self.caption


def tree_picture(
    trace: Trace, step: int | None = None, captioned: bool = True, room: int = WIDTH
) -> TreePicture:
    """The tree at a step from 0 to `trace.steps`, or else at the last. Each iteration is four steps.

    With less `room`, in pixels, a row holds fewer nodes.
    """
    step = trace.steps if step is None else step
    if not (is_whole_number(step) and 0 <= step <= trace.steps):
        raise Refusal(f"The step must be a whole number from 0 to {trace.steps:,}, not {quoted(step)}.")
    iterations, analysis = trace
    assert analysis.position
    moment = replay(analysis.position, iterations, int(step))
    in_a_row = min(max((room - 2 * MARGIN) // COLUMN, FEWEST_IN_A_ROW), MOST_IN_A_ROW)
    width = COLUMN * in_a_row + 2 * MARGIN
    words = caption(moment, trace.exploration)
    parts, top = _heading(moment, len(iterations), trace.exploration, width)
    for line in wrap(words, width // 8) if captioned else ():
        parts.append(text(line, width / 2, top + 6, 14))
        top += 22
    rows = _rows(moment, trace.exploration, in_a_row, width)
    places = {node: (x, top + depth * ROW) for depth, row in enumerate(rows) for node, x in row.items()}
    bottom = top + len(rows) * ROW
    parts += _playout(moment, *places[moment.path[-1]], bottom, width)
    parents = {child: node for node in places for child in node.children}
    for node, (x, y) in places.items():
        parts += _branches(node, places, moment)
        parts += _card(node, parents.get(node), x, y, moment, trace.exploration)
    return TreePicture(svg.picture(parts, width, bottom + PLAYOUT_HEIGHT, words), words)


def _heading(moment: Moment, iterations: int, exploration: float, width: int) -> tuple[list[str], int]:
    """And its height. In a narrow picture the phases have a line of their own."""
    count, right = f"Iteration {moment.number:,} of {iterations:,}", width - MARGIN
    top, pitch, size = (11, 108, 11) if width == WIDTH else (44, min(108, (width - MARGIN) // 4), 9)
    parts = [
        text(count, MARGIN, 24, size + 2, text_anchor="start", font_weight=600),
        text(f"UCB1 = mean + {exploration:.3g} √(ln N / visits)", right, 17, size, MUTED, text_anchor="end"),
        text("where N is the parent's visits", right, 31, size, MUTED, text_anchor="end"),
    ]
    for index, phase in enumerate(PHASES):
        x = width / 2 + (index - 2) * pitch
        fill, ink = (INK, PAPER) if phase == moment.phase else (PANEL, MUTED)
        parts += [
            box(x + 1, top, pitch - 2, 26, fill, rx=13),
            text(phase, x + pitch / 2, top + 13, pitch // 8 - (pitch > 100), ink),
        ]
    return parts, top + 37


def _rows(moment: Moment, exploration: float, in_a_row: int, width: int) -> list[dict[Node, float]]:
    """Each depth's nodes, and their centres. A crowded row keeps only the best choices that the path had."""
    rows = [{moment.path[0]: width / 2}]
    while True:
        parents = {child: node for node in rows[-1] for child in node.children}
        kept = list(parents)
        if len(kept) > in_a_row:
            merits = {
                child: ucb1_of(child, parents[child], exploration) if moment.phase == SELECT else child.visits
                for child in kept
                if parents[child] in moment.path
            }
            kept = sorted(merits, key=lambda child: (child not in moment.path, -merits[child]))[:in_a_row]
        if not kept:
            return rows
        wanted = {child: rows[-1][parents[child]] for child in kept}
        kept.sort(key=lambda child: (wanted[child], _place_in_row(child)))
        rows.append(dict(zip(kept, _spread([wanted[child] for child in kept], width), strict=True)))


def _place_in_row(node: Node) -> int:
    shape = node.position.shape
    return shape.row_and_column(node.square)[1] if shape.has_gravity else node.square


def _spread(wanted: list[float], width: int) -> list[float]:
    """Centres a column apart, within the picture, and each as near as it can be to the one wanted."""
    groups: list[list[float]] = []
    for index, centre in enumerate(wanted):
        groups.append([centre - index * COLUMN])  # where the row would start, were there no gaps in it
        while len(groups) > 1 and sum(groups[-2]) / len(groups[-2]) > sum(groups[-1]) / len(groups[-1]):
            groups[-2:] = [groups[-2] + groups[-1]]
    least, most = MARGIN + COLUMN / 2, width - MARGIN - COLUMN * (len(wanted) - 0.5)
    starts = [min(max(sum(group) / len(group), least), most) for group in groups for _ in group]
    return [start + index * COLUMN for index, start in enumerate(starts)]


def _branches(node: Node, places: dict[Node, tuple[float, int]], moment: Moment) -> list[str]:
    x, y = places[node][0], places[node][1] + CARD_HEIGHT
    parts = []
    for child in sorted(filter(places.__contains__, node.children), key=moment.path.__contains__):
        line = f"M{x:.1f} {y}L{places[child][0]:.1f} {places[child][1]}"
        parts.append(svg.stroke(line, INK, 2.5) if child in moment.path else svg.stroke(line, EDGE))
    if left_out := len(node.children) - len(parts):
        parts += [box(x - 30, y + 3, 60, 14, PANEL, rx=7), text(f"+{left_out} more", x, y + 10, 10, MUTED)]
    return parts


def _card(
    node: Node, parent: Node | None, x: float, y: float, moment: Moment, exploration: float
) -> list[str]:
    on_path = node in moment.path and moment.iteration is not None
    left = x - CARD_WIDTH / 2
    name, colour = (move_name(node), _colour(node.position, node.mover)) if parent else ("Root", INK)
    outline = {"stroke": INK, "stroke_width": "2"} if on_path else {"stroke": RULE}
    parts = [
        box(left, y, CARD_WIDTH, CARD_HEIGHT, PAPER if node.visits or not parent else GOOD, rx=6, **outline),
        text(name, x, y + 11, min(11, 96 / len(name)), colour, font_weight=600),
        *_board(node.position, node.square, x, y + 20),
    ]
    figures = {"visits": f"{node.visits:.0f}"}
    if parent:
        figures["mean"] = f"{node.mean:.2f}" if node.visits else "–"
        figures["UCB1"] = ucb1_text(node, parent, exploration)
    elif not node.position.finished:
        figures["to move"] = node.position.player
    stressed = {SELECT: ["UCB1"], BACKPROPAGATE: ["visits", "mean"]}.get(moment.phase, []) if on_path else []
    for index, (name, figure) in enumerate(figures.items()):
        line = y + 73 + 12.5 * index
        if name in stressed:
            parts.append(box(left + 2, line - 6.25, CARD_WIDTH - 4, 12.5, MIDDLING))
        parts.append(text(name, left + 5, line, 10, MUTED, text_anchor="start"))
        parts.append(text(figure, left + CARD_WIDTH - 5, line, min(10, 46 / len(figure)), text_anchor="end"))
    return [svg.element("g", "".join(parts), data_board=node.position.text)]


def _colour(position: Position, side: str | None) -> str:
    """Of a side's name. Counters have colours of their own, one of them too light to write in."""
    return MARK_COLOURS[side] if side and not position.shape.has_gravity else INK


def _board(position: Position, newest: int, centre: float, top: float) -> list[str]:
    rows, columns, _ = position.shape
    side = min(BOARD_SIDE / rows, WIDEST_BOARD / columns)
    left, top = centre - side * columns / 2, top + (BOARD_SIDE - side * rows) / 2
    parts = [box(left, top, side * columns, side * rows, RULE if position.shape.has_gravity else PANEL)]
    is_ruled = max(rows, columns) <= LARGEST_RULED_SIDE
    for square, content in enumerate(position.marks, 1):
        row, column = position.shape.row_and_column(square)
        x, y = left + column * side, top + row * side
        if position.shape.has_gravity:
            fill, _ = svg.COUNTER_COLOURS.get(content, (PAPER, ""))
            parts.append(svg.disc(x, y, side, 0.9, fill, stroke=INK if square == newest else "none"))
        elif is_ruled:
            parts.append(box(x, y, side, side, MIDDLING if square == newest else PAPER, stroke=RULE))
            parts += [svg.mark(content, x, y, side)] if content != EMPTY else []
        elif content != EMPTY:
            parts.append(box(x, y, side, side, MARK_COLOURS[content]))
    return parts


def _playout(moment: Moment, leaf_x: float, leaf_y: float, top: float, room: int) -> list[str]:
    """Its boards in a strip under the tree, since they are no part of it. A long game shows its ends."""
    if moment.iteration is None or moment.phase not in (SIMULATE, BACKPROPAGATE):
        return []
    squares, winner = moment.iteration.playout, moment.iteration.winner
    _, *positions = accumulate(squares, Position.after, initial=moment.path[-1].position)
    boards: list[tuple[Position, int] | None] = list(zip(positions, squares, strict=True))
    pitch = BOARD_SIDE + 10
    most = min((room - 2 * MARGIN - 76) // pitch, MOST_IN_A_ROW - 1)
    if len(boards) > most:
        boards[(most - 1) // 2 : -(most // 2)] = [None]
    width = pitch * len(boards) + 76
    left = min(max(leaf_x - width / 2, MARGIN), room - MARGIN - width)
    parts = [
        svg.stroke(f"M{leaf_x:.1f} {leaf_y + CARD_HEIGHT}V{top}", INK, 1.5, stroke_dasharray="4 4"),
        box(left, top, width, PLAYOUT_HEIGHT - MARGIN, PAPER, rx=6, stroke=INK, stroke_dasharray="4 4"),
        text(
            f"{winner} wins" if winner else "Draw",
            left + width - 36,
            top + 41,
            13,
            _colour(moment.path[0].position, winner),
            font_weight=600,
        ),
        text("Playout" if boards else "No playout", left + 8, top + 11, 10, MUTED, text_anchor="start"),
    ]
    for index, board in enumerate(boards):
        x = left + 8 + BOARD_SIDE / 2 + pitch * index
        parts += _board(*board, x, top + 21) if board else [text("…", x, top + 41, 16, MUTED)]
    return parts
