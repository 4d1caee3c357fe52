"""Exact search: negamax with alpha-beta pruning, move ordering and a transposition table."""

from random import Random

from xl_ttt.rules import Position, Refusal
from xl_ttt.search.analysis import Analysis, MoveAnalysis
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits import packed
from xl_ttt.search.bits.board import (
    DRAWN,
    PackedBoard,
    more_than_one,
    one_of,
    squares_in,
    win_after,
    with_verdict,
)
from xl_ttt.search.bits.symmetry import symmetry_of

# With no time limit the search still has to end. A node costs more on a larger board, so the limit is
# on nodes times squares; it is reached in some seconds.
WORK_WITHOUT_A_TIME_LIMIT = 16_000_000
NODES_BETWEEN_CHECKS = 32
TABLE_CAPACITY = 500_000


class AlphaBeta:
    """`images` is the position under each symmetry, from which bits/symmetry.py makes the table's key."""

    def __init__(self, position: Position, budget: Budget) -> None:
        self.nodes = 0
        self._shape = position.shape
        self._budget = budget
        self._symmetry = symmetry_of(position.shape)
        self._bounds: dict[int, tuple[int, int]] = {}

    def score_of_move(self, board: PackedBoard, images: int, square: int, alpha: int, beta: int) -> int:
        """A move's score if that lies between alpha and beta, or else a bound on it that lies outside."""
        images = self._symmetry.after(images, board.empty, square)
        return -self._score(board.play(square), images, -beta, -alpha)

    def _score(self, board: PackedBoard, images: int, alpha: int, beta: int) -> int:
        self.nodes += 1
        if self.nodes % NODES_BETWEEN_CHECKS == 0:
            self._check_limits()
        if board.forbids and board.is_lost():
            return -win_after(board, 0)
        if board.wins():
            return win_after(board, 1)
        threats = board.threats()
        if more_than_one(threats) or (threats and not board.allows(one_of(threats))):
            return -win_after(board, 2)
        if board.is_drawn():
            return DRAWN
        if threats:
            return self.score_of_move(board, images, one_of(threats), alpha, beta)

        key = self._symmetry.key(images)
        lower, upper = self._bounds.get(key) or _first_bounds(board)
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        alpha, beta = max(alpha, lower), min(beta, upper)
        best = lower
        for square in _best_first(board):
            best = max(best, self.score_of_move(board, images, square, max(alpha, best), beta))
            if best >= beta:
                break
        if len(self._bounds) >= TABLE_CAPACITY:
            self._bounds.clear()
        self._bounds[key] = (best if best > alpha else lower, best if best < beta else upper)
        return best

    def _check_limits(self) -> None:
        seconds = self._budget.seconds
        too_many = seconds is None and self.nodes * self._shape.size > WORK_WITHOUT_A_TIME_LIMIT
        if self._budget.is_out_of_time() or too_many:
            limit = f"{self.nodes:,} positions" if seconds is None else f"{seconds:g} s"
            raise Refusal(
                f"This {self._shape.rows}x{self._shape.columns} board is beyond alphabeta, "
                f"which could not solve it in {limit}: use mcts."
            )


def _first_bounds(board: PackedBoard) -> tuple[int, int]:
    """The lowest and highest possible score of a position in which nobody can win at once."""
    if not board.is_freestyle:  # a move may open a winning square, or leave only forbidden ones
        return -max(win_after(board, 2), DRAWN), win_after(board, 1)
    lower = -max(win_after(board, 4), DRAWN) if board.other_open else DRAWN
    upper = max(win_after(board, 3), DRAWN) if board.own_open else DRAWN
    return lower, upper


def _best_first(board: PackedBoard) -> list[int]:
    """The legal squares, starting with those on the most lines that are open, or close to complete."""
    through, live = board.lines.through, board.own_open | board.other_open
    close = board.own_lines(2) | board.other_lines(2)
    return sorted(
        squares_in(board.legal()),
        key=lambda square: -(live & through[square]).bit_count() - (close & through[square]).bit_count(),
    )


def search(position: Position, budget: Budget, rng: Random, exploration: float) -> Analysis:
    board, solver = packed(position), AlphaBeta(position, budget)
    images = symmetry_of(position.shape).images(position)
    limit, wins = win_after(board, 0), squares_in(board.wins())
    scores = {
        square: win_after(board, 1)
        if square in wins
        else solver.score_of_move(board, images, square, -limit, limit)
        for square in _best_first(board)
    }
    moves = tuple(with_verdict(MoveAnalysis(square), scores[square], board) for square in sorted(scores))
    blocks = squares_in(board.threats())  # first among equal losses
    ranking = tuple(sorted(scores, key=lambda square: (scores[square], square in blocks), reverse=True))
    return Analysis(position.player, moves, ranking, nodes=solver.nodes + 1)
