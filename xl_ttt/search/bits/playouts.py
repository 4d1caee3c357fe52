"""Uniformly random playouts: one at a time or, on a small board, thousands in lockstep.

In lockstep each game owns one bit, so an integer is a *set of games*: `empty[square]` is the games in which
that square is still empty. One `&` then acts on every game at once. Each game draws its own moves and is
played to its own end; only the interpreter's overhead, which is nearly all of the cost, is shared.
"""

from collections.abc import Sequence
from functools import reduce
from math import floor
from operator import and_
from random import Random

from xl_ttt.rules import Position, opponent
from xl_ttt.search.analysis import MoveAnalysis
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits import packed
from xl_ttt.search.bits.board import PackedBoard, squares_in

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


def with_games(move: MoveAnalysis, wins: int, draws: int, losses: int) -> MoveAnalysis:
    """A move's figures with more simulations added."""
    square, won, drawn, lost, verdict, distance = move
    return MoveAnalysis(square, won + wins, drawn + draws, lost + losses, verdict, distance)


def share_evenly(
    position: Position, moves: Sequence[MoveAnalysis], budget: Budget, rng: Random
) -> list[MoveAnalysis]:
    """Spend the rest of a budget on playouts from each move in turn, and add them to its figures."""
    in_lockstep = position.rule == "freestyle" and position.shape.size <= LARGEST_LOCKSTEP_BOARD
    play = play_in_lockstep if in_lockstep else _play_one_by_one
    totals, played = list(moves), 0
    for games in budget.batches(GAMES_IN_LOCKSTEP if in_lockstep else GAMES_ONE_BY_ONE):
        each, spare = divmod(games, len(totals))
        served = [(played + offset) % len(totals) for offset in range(min(games, len(totals)))]
        counts = {totals[index].square: each + (offset < spare) for offset, index in enumerate(served)}
        results = play(position, counts, rng)
        for index, count, (wins, losses) in zip(served, counts.values(), results, strict=True):
            totals[index] = with_games(totals[index], wins, count - wins - losses, losses)
        played += games
    return totals


def _play_one_by_one(position: Position, counts: dict[int, int], rng: Random) -> list[tuple[int, int]]:
    board = packed(position)
    tallies = []
    for square, count in counts.items():
        after = board.play(square)
        results = [random_playout(after, rng) for _ in range(count)]
        tallies.append((results.count(WIN), results.count(LOSS)))
    return tallies


def play_in_lockstep(position: Position, counts: dict[int, int], rng: Random) -> list[tuple[int, int]]:
    """Play so many games from each first square, and return how many of them were won and lost."""
    openings, first = {}, 0
    for square, count in counts.items():
        openings[square] = ((1 << count) - 1) << first
        first += count
    playing = everyone = sum(openings.values())
    empty = dict.fromkeys(position.empty_squares, everyone)
    sides = (position.player, opponent(position.player))
    held = [[0, *(everyone if mark == side else 0 for mark in position.marks)] for side in sides]
    won = [0, 0]
    for turn, choices in enumerate(range(len(empty), 0, -1)):
        side = turn % 2
        moves = _random_moves(empty, choices, playing, rng) if turn else openings
        for square, games in moves.items():
            empty[square] ^= games
            held[side][square] |= games
        for line in position.shape.lines:
            won[side] |= reduce(and_, map(held[side].__getitem__, line))
        playing &= ~won[side]
        if not playing:
            break
    return [((won[0] & games).bit_count(), (won[1] & games).bit_count()) for games in openings.values()]


def _random_moves(empty: dict[int, int], choices: int, games: int, rng: Random) -> dict[int, int]:
    """For each square, the games that take it.

    Each game draws how many of its empty squares to skip, counts that down as it passes them, and
    takes the square at which the count drops below zero.
    """
    digits = _random_numbers(choices, games, rng)
    moves = {}
    for square, borrowing in empty.items():
        borrowing &= games
        for place, digit in enumerate(digits):
            digits[place] = digit = digit ^ borrowing
            borrowing &= digit
        moves[square] = borrowing
    return moves


def _random_numbers(limit: int, games: int, rng: Random) -> list[int]:
    """A number below `limit` for each game, as binary digits from the lowest, each a set of games."""
    largest = limit - 1
    digits = [0] * largest.bit_length()
    while games:  # A game that draws too large a number draws again, so every number is as likely.
        too_large = 0
        for place, digit in enumerate(digits):
            digits[place] = digit = digit ^ (rng.getrandbits(games.bit_length()) & games)
            too_large = too_large & digit if largest >> place & 1 else too_large | digit
        games &= too_large
    return digits
