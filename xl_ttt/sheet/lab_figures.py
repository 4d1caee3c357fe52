"""The results of the Lab's experiments as cells."""

from collections.abc import Sequence
from math import fsum

from xl_ttt.game import lab
from xl_ttt.game.entrants import Searcher
from xl_ttt.game.match import Match
from xl_ttt.game.wording import count_of
from xl_ttt.pictures.labels import label
from xl_ttt.rules import EMPTY, TIC_TAC_TOE, Player, Position, opponent
from xl_ttt.search import uct
from xl_ttt.search.analysis import Analysis
from xl_ttt.sheet import names
from xl_ttt.sheet.batch import Batch, Rows
from xl_ttt.sheet.cells import Plain

ITERATIONS_SHOWN = 20
CLOSE_UP_COUNTS = lab.PLAYOUT_COUNTS[-4:]

ENGINE_SIZE = (5, 3)  # the board's three rows, the move, and the work done
CONVERGENCE_ROWS = ("win rate", "95% interval: minus", "95% interval: plus", "exact value")
CONVERGENCE_SIZE = (1 + TIC_TAC_TOE.size * len(CONVERGENCE_ROWS), 2 + len(lab.PLAYOUT_COUNTS))
TWO_MOVES_SIZE = (2 * len(CONVERGENCE_ROWS), CONVERGENCE_SIZE[1])  # the best and the worst in random play
CLOSE_UP_SIZE = (TIC_TAC_TOE.size + 2, len(CLOSE_UP_COUNTS))  # each square, the whiskers' bottom and top
ITERATIONS_SIZE = (ITERATIONS_SHOWN, 5)  # number, path, node expanded, playout, result
ROOT_SIZE = (TIC_TAC_TOE.size, 3)  # square, visits, mean score
TALLY_SIZE = (10, 10)  # engines and values, at most
MATCH_SIZE = (1, 5)  # wins, draws, losses, score, interval


def write_answers(batch: Batch, position: Position, answers: Sequence[lab.Answer]) -> None:
    for answer in answers:
        batch.put(names.LAB_ENGINES[answer.engine], _engine_rows(position, answer), ENGINE_SIZE)


def write_curves(batch: Batch, curves: list[lab.Convergence]) -> None:
    batch.put(names.LAB_CONVERGENCE, _convergence_rows(curves), CONVERGENCE_SIZE)
    ranked = sorted(curves, key=lambda curve: -(curve.exact or 0))
    two = [row for curve in (ranked[0], ranked[-1]) for row in _curve_rows(f"Square {curve.square}", curve)]
    batch.put(names.LAB_TWO_MOVES, two, TWO_MOVES_SIZE)
    batch.put(names.LAB_CLOSE_UP, _close_up_rows(curves), CLOSE_UP_SIZE)


def write_iterations(batch: Batch, iterations: Sequence[uct.Iteration], root: Analysis) -> None:
    steps = [[number, *_iteration_row(root.player, step)] for number, step in enumerate(iterations, 1)]
    batch.put(names.LAB_ITERATIONS, steps, ITERATIONS_SIZE)
    moves: Rows = [[move.square, move.simulations, move.win_rate] for move in root.moves]
    batch.put(names.LAB_ROOT, moves, ROOT_SIZE)


def write_tally(
    batch: Batch, name: str, table: Sequence[Sequence[Searcher | None]], tally: lab.RightAnswers
) -> None:
    shares = [
        [tally.right[asked] / tally.repeats if asked and tally.repeats else None for asked in row]
        for row in table
    ]
    batch.put(name, shares, TALLY_SIZE)


def write_match(batch: Batch, match: Match | None) -> None:
    rows: Rows = []
    if match and match.games:
        rows = [
            [match.wins, match.draws, match.losses, match.score, "{:.0%} to {:.0%}".format(*match.interval)]
        ]
    batch.put(names.LAB_MATCH_RESULT, rows, MATCH_SIZE)


def _engine_rows(position: Position, answer: lab.Answer) -> Rows:
    analysis, truth = answer.analysis, answer.truth
    labels: list[Plain] = [None if mark == EMPTY else mark for mark in position.marks]
    for move in analysis.moves:
        labels[move.square - 1] = label(move, wordy=True)
    work = [
        count_of(count, noun)
        for count, noun in ((analysis.simulations, "simulation"), (analysis.nodes, "node"))
        if count
    ]
    return [
        *(labels[start : start + 3] for start in (0, 3, 6)),
        [f"{'Right' if answer.right else 'Wrong'}: plays {truth.square}, which {truth.verdict_text}"],
        [", ".join(work)],
    ]


def _convergence_rows(curves: list[lab.Convergence]) -> Rows:
    by_square = {curve.square: curve for curve in curves}
    rows: list[list[Plain]] = [["Move", "After this many playouts", *lab.PLAYOUT_COUNTS]]
    for square in TIC_TAC_TOE.squares:
        curve = by_square.get(square)
        rows += _curve_rows(f"Square {square}" if curve else f"({square} cannot be played)", curve)
    return rows


def _curve_rows(name: str, curve: lab.Convergence | None) -> list[list[Plain]]:
    figures = [
        (point.win_rate, point.win_rate - point.low, point.high - point.win_rate, curve.exact)
        for point in curve.estimates
    ] if curve else []  # fmt: skip
    return [
        [None if index else name, meaning, *(figure[index] for figure in figures)]
        for index, meaning in enumerate(CONVERGENCE_ROWS)
    ]


def _close_up_rows(curves: list[lab.Convergence]) -> Rows:
    """Win rates less the moves' exact average. Excel starts an axis at 0 unless its figures are very close,
    so only figures that lie about 0 fill an automatic axis, whatever the position.
    """
    average = fsum(curve.exact or 0 for curve in curves) / len(curves)
    shown = {
        curve.square: [point for point in curve.estimates if point.playouts in CLOSE_UP_COUNTS]
        for curve in curves
    }
    columns = list(zip(*shown.values(), strict=True))
    return [
        *([point.win_rate - average for point in shown.get(square, [])] for square in TIC_TAC_TOE.squares),
        [min(point.low for point in column) - average for column in columns],
        [max(point.high for point in column) - average for column in columns],
    ]


def _iteration_row(player: Player, step: uct.Iteration) -> list[Plain]:
    expanded = () if step.expanded is None else (step.expanded,)
    squares = (*step.path, *expanded, *step.playout)
    moves = [f"{opponent(player) if index % 2 else player}{square}" for index, square in enumerate(squares)]
    in_tree = len(step.path) + len(expanded)
    score = "½" if step.winner is None else "1" if step.winner == player else "0"
    result = f"{step.winner} wins" if step.winner else "Draw"
    return [
        " → ".join(["root", *moves[: len(step.path)]]),
        moves[in_tree - 1] if expanded else "none",
        " ".join(moves[in_tree:]) or "none: the game is over",
        f"{result}: {moves[0]} scores {score}",
    ]
