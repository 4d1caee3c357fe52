"""A game, an analysis and a lab run as JSON, complete enough that the page needs no rule to draw them."""

from collections.abc import Sequence
from typing import Any

from xl_ttt.game.lab import PLAYOUT_COUNTS, Convergence
from xl_ttt.game.levels import LEVELS
from xl_ttt.game.log import Game
from xl_ttt.game.turn import Turn
from xl_ttt.game.wording import line_of_play, sentence, shown_line, work_done
from xl_ttt.hosts.web.link import GAMES, Link, settings_of, size_of
from xl_ttt.pictures.labels import BRIEF_KEY, column_names, heat_labels, is_wordy
from xl_ttt.pictures.replay import PHASES
from xl_ttt.rules import (
    EMPTY,
    MAX_SIDE,
    MIN_SIDE,
    MIN_WIN_LENGTH,
    RULES,
    TIC_TAC_TOE,
    Position,
    Refusal,
    Shape,
)
from xl_ttt.search import DEFAULT_ENGINE, engine_names
from xl_ttt.search.analysis import Analysis, MoveAnalysis

Json = dict[str, Any]

TREE_ITERATIONS = 50

_OFFERED_SIZES = {(6, 7), *((side, side) for side in range(MIN_SIDE, MAX_SIDE + 1))}
_LONGEST_BOARD_TEXT = 30


def game(link: Link, turn: Turn) -> Json:
    position, shape = turn.game.position, turn.game.position.shape
    first = len(link.game.start.log)
    moves = [move.square for move in link.game.log[first:]]
    can_undo, won = len(turn.game.log) > first, set(position.winning_squares)
    replies = link.replies_at_once
    return {
        "link": link.query,
        "key": f"{_key(link.game.position)} {moves}",
        "name": _name(shape),
        "aim": _aim(shape),
        "board": _board(position),
        "text": _text(turn.game),
        "yours": turn.computer.human_mark,
        "status": turn.status() if link.at is None or turn.news else _looking_back(link.game, link.at),
        "status_while_thinking": (turn if replies else link.turn).status(thinking=True),
        "turn": turn.whose,
        "replies_at_once": replies,
        "can_undo": can_undo,
        "last": turn.game.log[-1].square if can_undo else None,
        "moves": moves,
        "steps": {"first": first, "shown": len(turn.game.log), "last": len(link.game.log)},
        "over": link.game.position.finished,
        "winning_lines": [line for line in shape.lines if won.issuperset(line)],
        "settings": settings_of(turn.computer)
        | {"rule": shape.rule, "size": size_of(shape), "line": str(shape.win_length)},
        "choices": _choices(shape),
        "tree_steps": TREE_ITERATIONS * len(PHASES),
    }


def figures(turn: Turn) -> Json:
    """Where the level slipped, the best move keeps its star and the move played is shown beside it."""
    assert turn.thought
    position, analysis, square, slipped = turn.thought
    cut_short = ", stopped at the time limit" if analysis.timed_out else ""
    by_square = {move.square: move for move in analysis.moves}
    labels = heat_labels(position.shape, analysis)
    return {
        "board": _board(position),
        "caption": _whose(position),
        "work": f"{turn.computer.engine}, {work_done(analysis)}{cut_short}",
        "key": "" if is_wordy(position.shape) else BRIEF_KEY,
        "chosen": square,
        "best": analysis.move,
        "slip": square if slipped else None,
        "slip_text": turn.slip_text,
        "line": shown_line(analysis),
        "line_text": line_of_play(position, analysis) if square == analysis.move else "",
        "moves": [
            _move(by_square[each], position.shape) | {"heat": str(labels.get(each, ""))}
            for each in analysis.ranking
        ],
    }


def lab(position: Position, curves: Sequence[Convergence], analysis: Analysis, *, cut_short: bool) -> Json:
    best_first = sorted(curves, key=lambda curve: -curve.estimates[-1].win_rate)
    playouts = f"{curves[0].estimates[-1].playouts:,} random games a move"
    left_out = (
        f"Only the {len(curves)} moves that {DEFAULT_ENGINE} ranks best are shown: "
        f"to play out all {len(analysis.moves)}, or to work out their exact values, would take too long."
    )
    return {
        "board": _board(position),
        "caption": f"{_whose(position)} ({playouts}{', stopped at the time limit' if cut_short else ''})",
        "left_out": left_out if len(curves) < len(analysis.moves) else "",
        "counts": PLAYOUT_COUNTS,
        "curves": [
            _move(analysis.of(curve.square), position.shape)
            | {"exact": curve.exact, "estimates": [estimate._asdict() for estimate in curve.estimates]}
            for curve in best_first
        ],
    }


def _key(position: Position) -> str:
    rule = "" if position.rule == Shape.rule else f" {position.rule}"
    return f"{position.text} {position.player} {position.shape.win_length}{rule}"


def _board(position: Position) -> Json:
    shape = position.shape
    names = {shape.short_name(square): square for square in shape.squares}
    return {
        "key": _key(position),
        "text": position.text,
        "rows": shape.row_labels,
        "columns": column_names(shape),
        "labels": [shape.label(square) for square in shape.squares],
        "numbered": shape == TIC_TAC_TOE,
        "wordy": is_wordy(shape),
        "gravity": shape.has_gravity,
        "digits": {name: square for name, square in names.items() if len(name) == 1},
        "marks": ["" if mark == EMPTY else mark for mark in position.marks],
        "legal": position.legal_squares,
        "forbidden": [] if position.finished else position.forbidden_squares,
        "player": position.player,
    }


def _name(shape: Shape) -> str:
    """Which of the page's games this is, if any, whatever the size of its board."""
    kinds = {(each.win_length, each.has_gravity): name for name, each in GAMES.items()}
    return kinds.get((shape.win_length, shape.has_gravity), "")


def _aim(shape: Shape) -> str:
    length = shape.win_length
    if shape.forbids_for:
        return f"X needs exactly {length} in a row, and may make no double three, double four or overline."
    if shape.exact_for:
        return f"Exactly {length} in a row wins. A longer line does not."
    falls = "A counter falls to the bottom of its column. " if shape.has_gravity else ""
    return f"{falls}The first to get {length} or more in a row wins."


def _looking_back(game: Game, number: int) -> str:
    news = "the start of the game"
    if number > len(game.start.log):
        player, square, _ = game.log[number - 1]
        news = f"move {number}: {player} played {game.position.shape.name_move(square)}"
    return sentence(news, f"step forward, or play on from here as {game.log[number].player}")


def _text(game: Game) -> str:
    """What would set the game up again. The rows of a large board are too long to read in a field."""
    position, start = game.position, game.start
    if (
        not start.log
        and (start.position.player == "X" or not game.log)
        and len(position.text) > _LONGEST_BOARD_TEXT
    ):
        return " ".join(position.shape.short_name(move.square) for move in game.log)
    return position.text


def _choices(shape: Shape) -> dict[str, list[str]]:
    def is_allowed(rows: int, columns: int, win_length: int | None = None) -> bool:
        try:
            return bool(shape.of(rows, columns, win_length))
        except Refusal:
            return False

    sizes = sorted(_OFFERED_SIZES | {(shape.rows, shape.columns)})
    lengths = range(MIN_WIN_LENGTH, MAX_SIDE + 1)
    return {
        "game": list(GAMES),
        "rule": list(RULES),
        "level": list(LEVELS),
        "engine": list(engine_names()),
        "size": [size_of(Shape.of(*size)) for size in sizes if size == shape[:2] or is_allowed(*size)],
        "line": [str(length) for length in lengths if is_allowed(shape.rows, shape.columns, length)],
    }


def _move(move: MoveAnalysis, shape: Shape) -> Json:
    row, column = shape.row_and_column(move.square)
    return {
        "square": move.square,
        "row": row + 1,
        "column": column + 1,
        "label": shape.short_name(move.square),
        "name": shape.name_move(move.square),
        "verdict": move.verdict,
        "distance": move.distance,
        "verdict_text": move.verdict_text or "unproven",
        "win_rate": move.win_rate,
        "simulations": move.simulations,
        "rough": move.is_rough,
    }


def _whose(position: Position) -> str:
    number = position.shape.size - position.marks.count(EMPTY) + 1
    board = f", on {position.text}" if len(position.text) <= _LONGEST_BOARD_TEXT else ""
    return f"For {position.player} at move {number}{board}"
