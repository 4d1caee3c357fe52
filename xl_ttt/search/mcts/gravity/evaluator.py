"""Playouts in which neither side makes a move that loses at once."""

from random import Random
from typing import cast

from xl_ttt.rules import EMPTY, Position
from xl_ttt.search.bits.board import PackedBoard, squares_in
from xl_ttt.search.bits.falling import FallingBoard
from xl_ttt.search.bits.playouts import DRAW, WIN
from xl_ttt.search.mcts.evaluators import Playouts, Priors


class CarefulPlayouts(Playouts):
    def value(self, board: PackedBoard, rng: Random) -> float:
        """Each side also keeps from filling the square under its own goal, which would only be blocked."""
        board = cast("FallingBoard", board)
        own, other, own_goals, other_goals = (
            board.own_marks,
            board.other_marks,
            board.own_goals,
            board.other_goals,
        )
        empty, width, made, result, random = board.empty, board.lines.width, board.lines.made, WIN, rng.random
        while empty:
            moves = empty & ~(empty >> width)
            if own_goals & moves:
                return result
            moves = other_goals & moves or moves
            moves &= ~((other_goals & empty) << width)
            if not moves:
                return WIN - result
            choices = squares_in(moves & ~((own_goals & empty) << width) or moves)
            bit = 1 << choices[int(random() * len(choices))]
            near, completions = made[bit]
            own, other, empty = other, own | bit, empty ^ bit
            own_goals, other_goals = other_goals, own_goals | completions[other & near]
            result = WIN - result
        return DRAW

    def priors(self, board: PackedBoard, squares: int, threatened: bool, most: int) -> Priors:
        """A square counts for the open lines through it, and for more where they are well advanced."""
        priors, through = {}, board.lines.through
        live, advanced = board.own_open, board.own_lines(2) | board.other_lines(2)
        for square in squares_in(squares):
            lines = through[square]
            worth = (live & lines).bit_count() + (board.other_open & lines).bit_count()
            priors[square] = (2 + worth + 3 * (advanced & lines).bit_count()) ** 2
        return priors

    def varied(self, position: Position, squares: list[int], priors: Priors, rng: Random) -> Priors:
        """Playouts from an empty board hardly tell the columns apart, so there the priors count for more."""
        is_empty = position.marks.count(EMPTY) == position.shape.size
        return {square: priors[square] ** 5 for square in squares} if is_empty else priors
