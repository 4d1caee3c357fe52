"""Runs a user's engine or playout under a time limit. Any fault becomes a sentence that names it."""

import atexit
import os
import pickle
import sys
import threading
from codecs import getincrementaldecoder
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedReader
from math import inf
from queue import Empty
from random import Random
from time import monotonic
from typing import Any

from xl_ttt.rules import Position, Refusal, quoted
from xl_ttt.search import uct
from xl_ttt.search.analysis import Analysis
from xl_ttt.search.answers import checked_engine, checked_playout
from xl_ttt.search.arguments import SECONDS_BETWEEN_REPORTS, Budget, Engine, OwnEngine, Playout
from xl_ttt.search.own.child import END_OF_PRINTING
from xl_ttt.search.own.processes import PipedProcess

GRACE_SECONDS = 1
"""A user's engine is not told the time limit, so it is stopped only when it is this far past it."""
FUNCTION_GRACE_SECONDS = 2
"""How far past its time limit a function in our own process is interrupted."""
MOST_KEPT = 40
"""How many idle processes are kept. Each takes four file handles, and a Mac allows 256."""
SECONDS_TO_START = 60
"""The time allowed for Python to start, which does not count against the file."""
SECONDS_TO_END = 0.5
DEEPEST = 4
"""How many files may run inside one another. One that plays a match against itself would never stop."""

_DEPTH = "XL_TTT_ENGINE_DEPTH"
_START = (
    "import sys; _, path, name, *sys.path[:] = sys.argv; "
    "from xl_ttt.search.own.child import EngineServer; EngineServer(path, name).serve()"
)

Show = Callable[[str], object]
"""Receives what a user's file prints."""


class TimedOut(Refusal):
    """A player ran past its time limit."""


class EngineProcess:
    """A user's file in a process of its own, which runs child.py and can be ended whatever the file does."""

    def __init__(self, path: str, name: str, source: bytes) -> None:
        self.source = source
        self._name, self._is_busy = name, True
        self._kind = ""
        """Whether it has an engine or a playout, once the file is loaded."""
        depth = os.environ.get(_DEPTH, "") + "+"
        if len(depth) > DEEPEST:
            raise Refusal(f"{self._who} keeps starting itself.")
        command = [sys.executable, "-u", "-c", _START, path, name, *map(str, sys.path)]
        try:
            self._process = PipedProcess(command, _replies, _printing, env=os.environ | {_DEPTH: depth})
        except OSError as error:
            raise Refusal(f"{self._who} could not be started: {error.strerror}.") from None

    @property
    def is_ready(self) -> bool:
        """Whether the file is loaded, and waits for a request."""
        return bool(self._kind) and not self._is_busy

    @property
    def _who(self) -> str:
        return f"The {self._kind or 'engine'} {quoted(self._name)}"

    def load(self, budget: Budget, show: Show) -> None:
        """Wait until the file is loaded. The time limit runs from now or, if it is new, from its start."""
        self._began = monotonic()
        if not self.is_ready:
            self._began += SECONDS_TO_START
            self._kind = self._await(budget, show)

    def search(
        self, position: Position, budget: Budget, rng: Random, exploration: float, show: Show
    ) -> Analysis:
        self.load(budget, show)
        self._is_busy = True
        seconds = budget.seconds and budget.seconds - (monotonic() - self._began)
        limits = budget.simulations, seconds, None, budget.move_only, budget.memory
        self._process.send(pickle.dumps((position, limits, rng, exploration)))
        analysis: Analysis = self._await(budget, show)
        budget.spent = analysis.simulations
        return analysis

    def end(self) -> None:
        """End the process. An idle one is first given a moment to close its files."""
        self._process.close(SECONDS_TO_END * self.is_ready)

    def _await(self, budget: Budget, show: Show) -> Any:
        """The answer, once all that was printed before it has been shown."""
        received: dict[str, Any] = {}
        line = None
        while not ("printed" in received and received.keys() & {"answered", "refused"}):
            budget.is_out_of_time()  # reports progress, whose listener may raise to give up the search
            if monotonic() > self._began + (budget.seconds or inf) + GRACE_SECONDS:
                where = f" on line {line}" if line else ""
                limit = f"{round(budget.seconds or 0, 2):g} s"
                raise TimedOut(
                    f"{self._who} was stopped{where}, since it ran past the time limit of {limit}."
                )
            try:
                message = self._process.messages.get(timeout=SECONDS_BETWEEN_REPORTS)
            except Empty:
                if (code := self._process.poll()) is not None:
                    raise Refusal(f"{self._who} ended before it answered, with exit code {code}.") from None
                continue
            if isinstance(message, str):
                show(message)
                continue
            kind, content = message
            received[kind] = content
            if kind == "started":
                self._began = monotonic()
            elif kind == "working":
                budget.spent, line = content
        self._is_busy = False
        if "refused" in received:
            raise Refusal(received["refused"])
        return received["answered"]


def _replies(pipe: BufferedReader) -> Iterator[object]:
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)


def _printing(pipe: BufferedReader) -> Iterator[object]:
    decode = getincrementaldecoder("utf-8")("replace").decode
    while printed := pipe.read1():
        if text := decode(printed.replace(END_OF_PRINTING, b"")):
            yield text
        if END_OF_PRINTING in printed:
            yield "printed", None


_kept: dict[tuple[int, str, str], EngineProcess] = {}
"""The idle processes, by this process's id (so that a fork does not use them), path and name."""


def _to_standard_error(text: str) -> None:
    print(text, end="", file=sys.stderr, flush=True)  # standard output may be carrying a reply or JSON


class EngineFile:
    """A file's function `engine`, or else `uct` with its function `playout`, in a process of its own."""

    def __init__(self, path: str, name: str, show: Show = _to_standard_error) -> None:
        self.path, self.name, self.show = path, name, show

    def __call__(self, position: Position, budget: Budget, rng: Random, exploration: float) -> Analysis:
        with self._process() as process:
            return process.search(position, budget, rng, exploration, self.show)

    def load(self, seconds: float) -> None:
        """Load it now, so that its first move is not charged with the time."""
        with self._process() as process:
            process.load(Budget(0, seconds), self.show)

    @contextmanager
    def _process(self) -> Iterator[EngineProcess]:
        """The file's process. It leaves `_kept` while in use, so that two threads never share it."""
        path, name = self.path, self.name
        try:
            with open(path, "rb") as file:
                source = file.read()
        except OSError as error:
            raise Refusal(
                f"The engine {quoted(name)} cannot be read from {path}: {error.strerror}."
            ) from None
        key = os.getpid(), path, name
        process = _kept.pop(key, None)
        if process and process.source != source:  # an edit takes effect at once
            process.end()
            process = None
        process = process or EngineProcess(path, name, source)
        try:
            yield process
        finally:
            if not process.is_ready or _kept.setdefault(key, process) is not process:
                process.end()
            end_processes(but=MOST_KEPT)


@atexit.register
def end_processes(but: int = 0) -> None:
    """End the idle processes, except for so many of the most recently used."""
    for key in list(_kept)[: -but or None]:
        if key[0] == os.getpid() and (process := _kept.pop(key, None)):
            process.end()


def from_function(function: OwnEngine, name: str) -> Engine:
    """A function that takes two arguments and not three is a playout."""
    if _takes(function, 2) and not _takes(function, 3):
        return from_playout(function, name)  # type: ignore[arg-type]
    return _with_time_limit(checked_engine(function, name), f"The engine {quoted(name)}")


def from_playout(playout: Playout, name: str) -> Engine:
    search = partial(uct.search, playout=checked_playout(playout, name))
    return _with_time_limit(search, f"The playout {quoted(name)}")


def _takes(function: OwnEngine, arguments: int) -> bool:
    from inspect import signature  # slow to import, and a click never passes a function

    try:
        signature(function).bind(*range(arguments))
    except (TypeError, ValueError):
        return False
    return True


class _TimeIsUp(BaseException):
    """Not an Exception, so that the code which it is meant to stop does not catch it."""


def _with_time_limit(engine: Engine, who: str) -> Engine:
    """Stop a function that overruns by raising an exception in its thread, since Windows has no SIGALRM."""

    def search(position: Position, budget: Budget, rng: Random, exploration: float) -> Analysis:
        seconds = budget.seconds
        if seconds is None or seconds > threading.TIMEOUT_MAX / 2 or sys.platform == "emscripten":
            return engine(position, budget, rng, exploration)
        import ctypes

        thread_and_error = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(_TimeIsUp)
        timer = threading.Timer(
            seconds + FUNCTION_GRACE_SECONDS, ctypes.pythonapi.PyThreadState_SetAsyncExc, thread_and_error
        )
        try:
            try:
                timer.start()
                return engine(position, budget, rng, exploration)
            finally:
                timer.cancel()
                timer.join()
        except _TimeIsUp:
            raise TimedOut(f"{who} ran past the time limit of {seconds:g} s.") from None

    return search
