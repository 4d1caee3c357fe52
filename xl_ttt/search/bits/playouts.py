"""Uniformly random playouts: one at a time, or a budget of them shared evenly between moves."""

from collections.abc import Sequence
from math import floor
from random import Random

from xl_ttt.rules import Position
from xl_ttt.search.analysis import MoveAnalysis
from xl_ttt.search.bits.board import PackedBoard, squares_in
from xl_ttt.search.bits.lockstep import play_games
from xl_ttt.search.bits.packing import packed
from xl_ttt.search.budget import Budget

WIN, DRAW, LOSS = 1.0, 0.5, 0.0

# A round in lockstep costs the square of the board's size however few games it holds. Up to this size
# a round takes a few milliseconds, so a time limit is still kept closely.
LARGEST_LOCKSTEP_BOARD = 49
GAMES_IN_LOCKSTEP = 8192
GAMES_ONE_BY_ONE = 8


def random_playout(start: PackedBoard, rng: Random) -> float:
    """Play at random to the end of the game. The result is for the side that moved last before it."""
    if not start.is_freestyle:
        return _playout_by_the_rule(start, rng)
    lines = start.lines
    mover, waiter, complete = start.own, start.other, lines.all
    if waiter & complete:
        return WIN
    free, result = [*squares_in(start.empty)], LOSS
    while free:
        square = free.pop(floor(rng.random() * len(free)))
        mover, waiter = waiter, mover + lines.step[square]
        if waiter & complete:
            return result
        result = WIN - result
    return DRAW


def _playout_by_the_rule(board: PackedBoard, rng: Random) -> float:
    free, result = [*squares_in(board.empty)], WIN
    while not board.is_lost():
        if not free:
            return DRAW
        while not board.allows(free[index := floor(rng.random() * len(free))]):
            pass
        board, result = board.play(free.pop(index)), WIN - result
    return result


def counted(move: MoveAnalysis, wins: int, draws: int, losses: int) -> MoveAnalysis:
    """A move's figures with more simulations added."""
    square, won, drawn, lost, verdict, distance = move
    return MoveAnalysis(square, won + wins, drawn + draws, lost + losses, verdict, distance)


def share_evenly(
    position: Position, moves: Sequence[MoveAnalysis], budget: Budget, rng: Random
) -> list[MoveAnalysis]:
    """Spend the rest of a budget on playouts from each move in turn, and add them to its figures."""
    in_lockstep = position.rule == "freestyle" and position.shape.size <= LARGEST_LOCKSTEP_BOARD
    play = play_in_lockstep if in_lockstep else _play_one_by_one
    totals, dealt = list(moves), 0
    for games in budget.batches(GAMES_IN_LOCKSTEP if in_lockstep else GAMES_ONE_BY_ONE):
        each, spare = divmod(games, len(totals))
        served = [(dealt + offset) % len(totals) for offset in range(min(games, len(totals)))]
        counts = {totals[index].square: each + (offset < spare) for offset, index in enumerate(served)}
        results = play(position, counts, rng)
        for index, count, (wins, losses) in zip(served, counts.values(), results, strict=True):
            totals[index] = counted(totals[index], wins, count - wins - losses, losses)
        dealt += games
    return totals


def play_in_lockstep(position: Position, counts: dict[int, int], rng: Random) -> list[tuple[int, int]]:
    openings, first = {}, 0
    for square, count in counts.items():
        openings[square] = ((1 << count) - 1) << first
        first += count
    won, lost = play_games(position, openings, rng)
    return [((won & games).bit_count(), (lost & games).bit_count()) for games in openings.values()]


def _play_one_by_one(position: Position, counts: dict[int, int], rng: Random) -> list[tuple[int, int]]:
    board = packed(position)
    tallies = []
    for square, count in counts.items():
        after = board.play(square)
        results = [random_playout(after, rng) for _ in range(count)]
        tallies.append((results.count(WIN), results.count(LOSS)))
    return tallies
