"""Which squares of a heat map get a label, and its text: for the sheet, the web page and notebooks."""

from xl_ttt.rules import Shape
from xl_ttt.search.analysis import Analysis, MoveAnalysis

LONGEST_WORDY_SIDE = 5
MOST_LABELS = 12
BRIEF_KEY = "Numbers are win rates in %. W2 wins in 2, L1 loses in 1, D draws."


def is_wordy(shape: Shape) -> bool:
    """Whether a square has room for words such as "loses in 1"."""
    return max(shape.rows, shape.columns) <= LONGEST_WORDY_SIDE


def column_names(shape: Shape) -> list[str]:
    tops = range(1, shape.columns + 1)
    return [shape.short_name(top) for top in tops] if shape.move_noun == "column" else shape.column_labels


def heat_labels(shape: Shape, analysis: Analysis) -> dict[int, str | int]:
    """The label of each square worth showing, best first. The other squares stay blank."""
    by_square = {move.square: move for move in analysis.moves}
    moves = [by_square[square] for square in analysis.ranking]
    wordy = is_wordy(shape)
    labels = {move.square: label(move, wordy) for move in (moves if wordy else _worth_showing(moves))}
    return {square: text for square, text in labels.items() if text != ""}


def label(move: MoveAnalysis, wordy: bool) -> str | int:
    """A win rate and a verdict on two lines, or else squeezed into two characters: 62, W2, D or L1."""
    if wordy:
        rate = "" if move.win_rate is None else f"{move.win_rate:.0%}"
        return f"{rate}\n{move.verdict_text}".strip()
    if move.verdict:
        return f"{move.verdict[0].upper()}{move.distance if move.distance and move.distance < 10 else ''}"
    return "" if move.win_rate is None else min(round(move.win_rate * 100), 99)


def _worth_showing(ranked: list[MoveAnalysis]) -> list[MoveAnalysis]:
    """The best few. Two lucky playouts would make a far-off square the darkest, so those are left out."""
    known = [move for move in ranked if not move.is_rough]
    if len(ranked) <= MOST_LABELS:
        return known
    best = ranked[0]
    if best.verdict in ("win", "loss"):  # the game is decided: what is left to tell is how soon
        known = [move for move in known if move.verdict_text == best.verdict_text]
        return known if len(known) <= MOST_LABELS else [best]
    # A few losing squares are traps worth a warning. A board full of them hides the playable moves.
    losing = [move for move in known if move.verdict == "loss"]
    holding = [move for move in known if move.verdict != "loss"]
    return holding[:MOST_LABELS] + (losing if len(losing) <= MOST_LABELS else [])
