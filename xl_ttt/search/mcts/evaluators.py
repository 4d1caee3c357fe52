"""An evaluator gives the value and the priors of an unproven position. The simplest plays at random."""

from random import Random
from typing import Protocol

from xl_ttt.rules import Position
from xl_ttt.search.bits.board import PackedBoard, squares_in
from xl_ttt.search.bits.playouts import DRAW, LOSS, WIN, random_playout

Priors = dict[int, int]
"""A number for each square, in proportion to its promise."""

GAMES_FOR_DRAWS = 40


class Evaluator(Protocol):
    estimate_weight: int
    """How many simulations its estimate counts for in a node's value. A proven move counts as much."""
    node_bytes: int
    """The bytes that it adds to a node, besides those that grow with the board."""

    def play(self, square: int) -> "Evaluator":
        """The evaluator of the position after a move."""

    def value(self, board: PackedBoard, rng: Random) -> float:
        """The score that the side to move can expect."""

    def priors(self, board: PackedBoard, squares: int, threatened: bool, most: int) -> Priors:
        """The priors of a set of squares. It may leave out all but the `most` that look best."""

    def root_priors(self, position: Position, squares: list[int], priors: Priors, rng: Random) -> Priors:
        """The priors of the first moves, changed if need be so that not every game is the same."""

    def draw_share(self, board: PackedBoard, rng: Random) -> float:
        """The chance of a draw, as a share of the most that the position's value allows."""

    def budget_share(self, board: PackedBoard) -> float:
        """The share of the simulations that a move is worth here, when only the move is wanted."""


class Playouts:
    """The value is one random game's result, and a square on more open lines is tried sooner."""

    estimate_weight, node_bytes = 1, 0

    def play(self, square: int) -> "Playouts":
        return self

    def value(self, board: PackedBoard, rng: Random) -> float:
        return WIN - random_playout(board, rng)

    def priors(self, board: PackedBoard, squares: int, threatened: bool, most: int) -> Priors:
        priors = {}
        for square in squares_in(squares):
            lines = board.lines.through[square]
            priors[square] = 4 ** (
                (board.own_open & lines).bit_count() + (board.other_open & lines).bit_count()
            )
        return priors

    def root_priors(self, position: Position, squares: list[int], priors: Priors, rng: Random) -> Priors:
        return priors

    def draw_share(self, board: PackedBoard, rng: Random) -> float:
        results = [self.value(board, rng) for _ in range(GAMES_FOR_DRAWS)]
        draws = results.count(DRAW)
        return draws and draws / (draws + 2 * min(results.count(WIN), results.count(LOSS)))

    def budget_share(self, board: PackedBoard) -> float:
        return 1
