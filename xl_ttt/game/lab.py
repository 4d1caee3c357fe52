"""Experiments for teaching: the engines side by side, how often each is right, a match, and win rates."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import cache, partial
from math import fsum
from random import Random
from time import perf_counter
from typing import NamedTuple

from xl_ttt.game.entrants import Searcher
from xl_ttt.game.interval import interval
from xl_ttt.game.match import Conditions, Match, PlayedGame, play_game
from xl_ttt.rules import TIC_TAC_TOE, Position, Refusal, Shape
from xl_ttt.search import Progress, search
from xl_ttt.search.analysis import Analysis, MoveAnalysis
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits.playouts import share_evenly

PLAYOUT_COUNTS = (10, 20, 50, 100, 200, 500, 1_000, 2_000, 5_000, 10_000)
MOST_EMPTY_SQUARES_FOR_EXACT = 9  # each square more triples the positions to average over


class TimeLimit:
    """The time that some experiments share. `progress` is called now and then, and may raise to stop them."""

    def __init__(self, seconds: float | None = None, progress: Progress | None = None) -> None:
        self.progress = progress
        self.cut_short = False
        """Whether an experiment left work undone."""
        self._end = None if seconds is None else perf_counter() + seconds

    def seconds_left(self) -> float | None:
        """Always above 0, since a search accepts no less."""
        return None if self._end is None else max(self._end - perf_counter(), 1e-9)

    def is_up(self) -> bool:
        """Ask only while there is more to do, since a yes counts as being cut short."""
        self.cut_short |= self._end is not None and perf_counter() >= self._end
        return self.cut_short


class Answer(NamedTuple):
    """One engine's answer, marked against the exact search."""

    engine: str
    analysis: Analysis
    truth: MoveAnalysis
    """What the exact search says of the move that this engine chose."""
    right: bool
    """Whether that move keeps the best result on offer."""


class Estimate(NamedTuple):
    """A win rate after so many uniform random playouts, with its 95% interval."""

    playouts: int
    win_rate: float
    low: float
    high: float


class Convergence(NamedTuple):
    square: int
    estimates: tuple[Estimate, ...]
    exact: float | None
    """The value that the estimates approach, where the board is small enough to work it out."""


class RightAnswers(NamedTuple):
    repeats: int
    """How many times every searcher was asked: fewer than were wanted, if time ran out."""
    right: Counter[Searcher]


def compare_engines(
    position: Position, simulations: int, seed: int | None, exploration: float, limit: TimeLimit | None = None
) -> list[Answer]:
    """An engine that runs out of time answers from the simulations that it has run."""
    exact, limit = _solve(position), limit or TimeLimit()
    answers = [_marked("alphabeta", exact, exact)]
    # The quickest first, so that the slowest is the one to be cut short.
    for engine, constant in (("flat", None), ("mcts", None), ("uct", exploration)):
        searcher = Searcher(engine, simulations, exploration=constant)
        analysis = _ask(searcher, position, seed, limit, move_only=False)
        answers.append(_marked(engine, analysis, exact))
    return answers


def count_right(
    position: Position, searchers: Collection[Searcher], repeats: int, seed: int | None, limit: TimeLimit
) -> RightAnswers:
    """Ask every searcher again and again, with a new seed each time round.

    A round that runs out of time is not counted, so that no engine is marked on less than its simulations.
    """
    exact, seeds, right = _solve(position), Random(seed), Counter[Searcher]()
    for done in range(repeats):
        round_seed, winners = seeds.getrandbits(32), []
        for searcher in dict.fromkeys(searchers):
            if limit.is_up() or (analysis := _ask(searcher, position, round_seed, limit)).timed_out:
                return RightAnswers(done, right)
            if _marked(searcher.name, analysis, exact).right:
                winners.append(searcher)
        right.update(winners)
    return RightAnswers(repeats, right)


def play_match(
    first: Searcher,
    second: Searcher,
    games: int,
    seed: int | None,
    limit: TimeLimit,
    shape: Shape = TIC_TAC_TOE,
) -> Match:
    """As far as the last game that ends in time. An engine's fault ends the experiment."""
    conditions = Conditions(shape, Random().getrandbits(32) if seed is None else seed)

    def seconds_for(searcher: Searcher) -> float | None:
        if limit.is_up():
            raise TimeoutError
        return _seconds_for(searcher, limit)

    x, o = (searcher._replace(seconds=partial(seconds_for, searcher)) for searcher in (first, second))
    played: list[PlayedGame] = []
    with suppress(TimeoutError):
        for number in range(1, games + 1):
            game = play_game(x, o, conditions, number)
            if game.forfeit:
                raise Refusal(game.forfeit)
            played.append(game)
    return Match.of(first.name, second.name, played)


def _solve(position: Position) -> Analysis:
    _require_unfinished(position)
    return search(position, engine="alphabeta")


def _seconds_for(searcher: Searcher, limit: TimeLimit) -> float | None:
    """Out of time, alphabeta refuses to answer at all; and on 3x3 it needs far less than a second."""
    left = limit.seconds_left()
    return max(left, 1) if left and searcher.engine == "alphabeta" else left


def _ask(
    searcher: Searcher, position: Position, seed: int | None, limit: TimeLimit, *, move_only: bool = True
) -> Analysis:
    analysis = searcher.analyse(position, seed, _seconds_for(searcher, limit), move_only=move_only)
    limit.cut_short |= analysis.timed_out
    return analysis


def _marked(engine: str, analysis: Analysis, exact: Analysis) -> Answer:
    truth, best = exact.of(analysis.ranking[0]), exact.of(exact.ranking[0])
    return Answer(engine, analysis, truth, truth.verdict == best.verdict)


def converge(
    position: Position,
    seed: int | None,
    squares: Sequence[int] | None = None,
    counts: Sequence[int] = PLAYOUT_COUNTS,
    limit: TimeLimit | None = None,
) -> list[Convergence]:
    """Each move's running win rate, noted at each of `counts` playouts. All moves, unless named.

    If time runs out, every curve ends at the last count that all of them reached: at least the first.
    """
    _require_unfinished(position)
    limit, rng = limit or TimeLimit(), Random(seed)
    solvable = len(position.empty_squares) <= MOST_EMPTY_SQUARES_FOR_EXACT
    exact = exact_win_rates(position) if solvable else {}
    moves = [MoveAnalysis(square) for square in squares or position.legal_squares]
    stages: list[list[Estimate]] = []
    for count in counts:
        more = (count - moves[0].simulations) * len(moves)
        budget = Budget(more, limit.seconds_left() if stages else None, limit.progress)
        moves = share_evenly(position, moves, budget, rng)
        if budget.timed_out:
            limit.cut_short = True
            break
        stages.append([estimate(move) for move in moves])
        if count != counts[-1] and limit.is_up():
            break
    curves = zip(moves, zip(*stages, strict=True), strict=True)
    return [Convergence(move.square, estimates, exact.get(move.square)) for move, estimates in curves]


def estimate(move: MoveAnalysis) -> Estimate:
    return Estimate(move.simulations, move.win_rate or 0.0, *interval(move.wins, move.draws, move.losses))


def exact_win_rates(position: Position) -> dict[int, float]:
    """Each move's mean score under uniform random play, by averaging over every continuation."""

    @cache
    def score(current: Position) -> float:
        if current.finished:
            return 0.5 if current.winner is None else float(current.winner == position.player)
        squares = current.legal_squares
        # Unlike sum, fsum rounds alike in every version of Python, so they all build the same workbook.
        return fsum(score(current.play(square)) for square in squares) / len(squares)

    return {square: score(position.play(square)) for square in position.legal_squares}


def _require_unfinished(position: Position) -> None:
    if position.finished:
        raise Refusal("This game is over, so there is no move to study: empty a square.")
