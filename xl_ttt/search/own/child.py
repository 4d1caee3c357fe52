"""The process in which a user's file runs. running.py starts it, and is the other end of its pipes."""

import os
import pickle
import sys
from collections.abc import Callable
from functools import partial
from threading import Lock, Thread, main_thread
from time import sleep
from traceback import walk_stack
from types import ModuleType
from typing import Literal

from xl_ttt.rules import Refusal, quoted
from xl_ttt.search import uct
from xl_ttt.search.answers import checked_engine, checked_playout, described
from xl_ttt.search.arguments import Budget, Engine

Kind = Literal["started", "working", "answered", "refused"]
"""What a message says. Each is a pair of its kind and its content."""
END_OF_PRINTING = b"\0"
"""Follows what was printed during a request, which travels by another pipe than its answer."""
SECONDS_BETWEEN_REPORTS = 0.1


class EngineServer:
    """Loads the file, and then answers each request for a search."""

    def __init__(self, path: str, name: str) -> None:
        self._path, self._name = path, name
        self._budget: Budget | None = None
        self._sending = Lock()
        # The pipes are moved aside, where neither `input` nor `print` can reach them.
        self._requests, self._replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
        self._printing = os.dup(2)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")  # type: ignore[union-attr]

    def serve(self) -> None:
        self._send("started", None)
        Thread(target=self._report, daemon=True).start()
        self._answer(self._load, Budget(0))
        while self._requests.peek():
            position, limits, rng, exploration = pickle.load(self._requests)
            budget = Budget(*limits)
            self._answer(partial(self._engine, position, budget, rng, exploration), budget)

    def _load(self) -> str:
        """Take the file's `engine`, or else `uct` with its `playout`, and say which."""
        who, path = f"The engine {quoted(self._name)}", self._path
        module = sys.modules[f"xl_ttt_engine_{self._name}"] = ModuleType(f"xl_ttt_engine_{self._name}")
        module.__file__, sys.argv = path, [path]
        sys.path.append(os.path.dirname(path))  # last, since a classmate's file may be called random.py
        try:
            with open(path, "rb") as file:
                exec(compile(file.read(), path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise Refusal(f"{who} failed to load, with {described(error)}.") from error
        if callable(getattr(module, "engine", None)):
            self._engine: Engine = checked_engine(module.engine, self._name)
            return "engine"
        if callable(getattr(module, "playout", None)):
            self._engine = partial(uct.search, playout=checked_playout(module.playout, self._name))
            return "playout"
        raise Refusal(
            f"{who} must define engine(position, simulations, rng) or playout(position, rng) in {path}."
        )

    def _answer(self, work: Callable[[], object], budget: Budget) -> None:
        self._budget = budget
        try:
            reply: tuple[Kind, object] = "answered", work()
        except Refusal as refusal:
            reply = "refused", str(refusal)
        self._budget = None
        os.write(self._printing, END_OF_PRINTING)
        self._send(*reply)

    def _report(self) -> None:
        """Keep sending the search's progress and line number, for the message if this process is killed."""
        while True:
            sleep(SECONDS_BETWEEN_REPORTS)
            if budget := self._budget:
                stack = walk_stack(sys._current_frames()[main_thread().ident or 0])
                lines = (line for frame, line in stack if frame.f_code.co_filename == self._path)
                self._send("working", (budget.spent, next(lines, None)))

    def _send(self, kind: Kind, content: object) -> None:
        with self._sending:
            self._replies.write(pickle.dumps((kind, content)))
            self._replies.flush()
