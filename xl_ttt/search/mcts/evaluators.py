"""What the search asks about a position that it cannot prove, and the plainest way to answer."""

from random import Random
from typing import Protocol

from xl_ttt.rules import Position
from xl_ttt.search.bits.board import PackedBoard, squares_in
from xl_ttt.search.bits.playouts import DRAW, LOSS, WIN, random_playout

Priors = dict[int, int]
"""A number for each square, in proportion to its promise."""

GAMES_FOR_DRAWS = 40


class Evaluator(Protocol):
    say: int
    """How many simulations its first estimate counts for in a node's value. A refuted move counts as much."""
    footprint: int
    """The bytes that it adds to a node, besides those that grow with the board."""

    def play(self, square: int) -> "Evaluator":
        """The evaluator of the position after a move."""

    def value(self, board: PackedBoard, rng: Random) -> float:
        """The score that the side to move can expect."""

    def priors(self, board: PackedBoard, squares: int, threatened: bool, most: int) -> Priors:
        """The priors of a set of squares. It may leave out all but the `most` that look best."""

    def varied(self, position: Position, squares: list[int], priors: Priors, rng: Random) -> Priors:
        """The priors of the first moves, changed if need be so that not every game is the same."""

    def drawishness(self, board: PackedBoard, rng: Random) -> float:
        """How much of the doubt about the result is the chance of a draw."""

    def interest(self, board: PackedBoard) -> float:
        """The share of the simulations that a move is worth here, when only the move is wanted."""


class Playouts:
    """The value is one random game's result, and a square on more open lines is tried sooner."""

    say, footprint = 1, 0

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

    def varied(self, position: Position, squares: list[int], priors: Priors, rng: Random) -> Priors:
        return priors

    def drawishness(self, board: PackedBoard, rng: Random) -> float:
        results = [self.value(board, rng) for _ in range(GAMES_FOR_DRAWS)]
        draws = results.count(DRAW)
        return draws and draws / (draws + 2 * min(results.count(WIN), results.count(LOSS)))

    def interest(self, board: PackedBoard) -> float:
        return 1
