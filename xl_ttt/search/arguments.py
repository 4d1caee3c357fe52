"""What a search is given: the arguments' defaults and checks, its budget, and the engine to run."""

from collections.abc import Callable, Iterator
from random import Random
from time import perf_counter

from xl_ttt.rules import Position, Refusal, is_number, is_whole_number, quoted
from xl_ttt.search.analysis import Analysis

DEFAULT_SIMULATIONS = 10_000
MAX_SIMULATIONS = 10_000_000
DEFAULT_EXPLORATION = 2**0.5
MAX_EXPLORATION = 1000


def checked_count(count: int, things: str, most: int = MAX_SIMULATIONS, fewest: int = 1) -> int:
    if not is_whole_number(count) or not fewest <= count <= most:
        raise Refusal(
            f"The number of {things} must be a whole number from {fewest} to {most:,}, not {quoted(count)}."
        )
    return int(count)


def checked_seed(seed: int | None) -> int | None:
    if seed is None:
        return None
    if not is_whole_number(seed):
        raise Refusal(f"The seed must be a whole number, not {quoted(seed)}.")
    return int(seed)


def checked_seconds(seconds: float | None) -> float | None:
    if seconds is None:
        return None
    if not (is_number(seconds) and seconds > 0):
        raise Refusal(f"The time limit must be a number of seconds above 0, not {quoted(seconds)}.")
    return float(seconds)


def checked_exploration(exploration: float | None) -> float:
    if exploration is None:
        return DEFAULT_EXPLORATION
    if not (is_number(exploration) and 0 <= exploration <= MAX_EXPLORATION):
        raise Refusal(
            f"The exploration constant must be a number from 0 to {MAX_EXPLORATION:,}, "
            f"not {quoted(exploration)}."
        )
    return float(exploration)


Progress = Callable[[int], None]
"""Called now and then with the number of simulations run so far."""

SECONDS_BETWEEN_REPORTS = 0.05
TREE_BYTES = 160_000_000
"""Keeps the whole process under 300 MB."""


class Budget:
    """Hands out simulations until they are spent or the time is up, and reports progress."""

    def __init__(
        self,
        simulations: int,
        seconds: float | None = None,
        progress: Progress | None = None,
        move_only: bool = False,
        memory: int = TREE_BYTES,
    ) -> None:
        self.simulations = simulations
        self.seconds = seconds
        self.move_only = move_only
        """The caller wants only the move, so an engine may stop once that is settled."""
        self.memory = memory
        """The bytes that a tree may take. Once it is full, simulations go on from its leaves."""
        self.spent = 0
        self.timed_out = False
        self._progress = progress
        self._started = self._reported = perf_counter()

    def batches(self, size: int) -> Iterator[int]:
        """Yield how many simulations to run next. The first batch is granted whatever the time."""
        while self.spent < self.simulations and not (self.spent and self.is_out_of_time()):
            count = min(size, self.simulations - self.spent)
            self.spent += count
            yield count

    def is_out_of_time(self) -> bool:
        """Also reports progress, if a report is due."""
        now = perf_counter()
        if self._progress and now - self._reported >= SECONDS_BETWEEN_REPORTS:
            self._reported = now
            self._progress(self.spent)
        self.timed_out = self.seconds is not None and now - self._started >= self.seconds
        return self.timed_out


Engine = Callable[[Position, Budget, Random, float], Analysis]
"""Searches an unfinished position. The last argument is the exploration constant, C."""
OwnEngine = Callable[[Position, int, Random], int | Analysis]
"""A user's function of (position, simulations, rng), which gives the square to play or an Analysis."""
Playout = Callable[[Position, Random], int]
"""A user's function of (position, rng), which gives the next square of one of uct's simulated games."""


def name_of(function: object) -> str:
    """What to call a function, a partial of one, or any other callable object."""
    return getattr(function, "__name__", None) or name_of(getattr(function, "func", type(function)))
