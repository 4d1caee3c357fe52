"""Another program as a player in a match, through the Gomocup protocol."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from io import BufferedReader, TextIOWrapper
from itertools import zip_longest
from pathlib import Path
from queue import Empty
from random import Random
from time import monotonic

from xl_ttt.game.entrants import Mover
from xl_ttt.rules import PLAYERS, Position, Refusal, Shape, opponent, quoted
from xl_ttt.rules.rule_names import RULE_NUMBERS
from xl_ttt.search.answers import checked_square
from xl_ttt.search.arguments import checked_seconds
from xl_ttt.search.own.processes import PipedProcess
from xl_ttt.search.own.running import TimedOut

DEFAULT_SECONDS = 1.0
GRACE_SECONDS = 5
"""A program forfeits when it is this far past its time. A busy computer must not decide a game."""
SECONDS_TO_START = 20
SECONDS_TO_END = 1
UNLIMITED = 2**31 - 1
LONGEST_LINE = 1000
OWN, OTHER = 1, 2
"""Whose mark a line of the BOARD command describes."""

_POINT = r"-?\d+ *, *-?\d+"
_ABOUT = "NAME="
_SECONDS_BETWEEN_ASKS = 0.1


class Program:
    """A Gomocup program. It is started anew for each game, and forfeits if it hangs, ends or plays illegally.

    Args:
        command: The program's path, a command line, or a list of the program and its arguments.
        info: Further INFO to send it, such as {"max_node": 30000}.
        seconds: Its time for a move, in place of the match's. If neither is given, it is 1.
        name: What the results call it; if not given, the name of its file.
    """

    def __init__(
        self,
        command: str | Path | Sequence[str | Path],
        info: Mapping[str, object] | None = None,
        seconds: float | None = None,
        name: str | None = None,
    ) -> None:
        program, *arguments = _words(command) or [""]
        found = shutil.which(os.path.expanduser(program))
        if not found:
            raise Refusal(f"There is no program that can be run at {program or quoted('')}.")
        self.command = [os.path.abspath(found), *arguments]
        self.info, self.seconds = dict(info or {}), checked_seconds(seconds)
        self.name = name or " ".join(os.path.basename(word) for word in (program, *arguments))

    def check(self, shape: Shape) -> None:
        if shape.rule not in RULE_NUMBERS:
            raise Refusal(
                f'The program "{self.name}" cannot play under {shape.rule}, '
                "since the Gomocup protocol has no such rule."
            )

    @contextmanager
    def new_game(self, shape: Shape, seconds: float | None) -> Iterator[Mover]:
        seconds = min(self.seconds or seconds or DEFAULT_SECONDS, UNLIMITED // 1000)
        limits = {"timeout_turn": round(seconds * 1000), "timeout_match": 0, "rule": RULE_NUMBERS[shape.rule]}
        conversation = _Conversation(self, shape, seconds)
        try:
            conversation.start(limits | self.info)
            yield conversation.move
        finally:
            conversation.end()


def _words(command: str | Path | Sequence[str | Path]) -> list[str]:
    if not isinstance(command, str | Path):
        return [str(word) for word in command]
    if isinstance(command, Path) or os.path.isfile(command):
        return [os.path.abspath(command)]
    try:
        return [word.strip('"') for word in shlex.split(command, posix=os.name != "nt")]
    except ValueError:
        raise Refusal(f"The command {quoted(command)} has a quotation mark that is not closed.") from None


def _read_lines(pipe: BufferedReader) -> Iterator[str | None]:
    """Each line, and then None."""
    with TextIOWrapper(pipe, "ascii", "replace") as text:
        while line := text.readline(LONGEST_LINE):
            yield line.strip()
    yield None


class _Conversation:
    """One run of a program, for one game."""

    def __init__(self, program: Program, shape: Shape, seconds: float) -> None:
        self._who, self._shape, self._seconds = f'The program "{program.name}"', shape, seconds
        self._seen: Position | None = None
        """The board after its last move."""
        self._answers_about = self._has_ended = False
        try:
            self._process = PipedProcess(program.command, _read_lines)
        except OSError as error:
            raise Refusal(f"{self._who} could not be started: {error.strerror}.") from None

    def start(self, info: Mapping[str, object]) -> None:
        rows, columns, _ = self._shape
        self._send(f"START {rows}" if rows == columns else f"RECTSTART {columns},{rows}")
        if self._await(r"OK\b.*|UNKNOWN.*", SECONDS_TO_START).startswith("UNKNOWN"):
            raise Refusal(f"{self._who} cannot play on a {rows}x{columns} board.")
        self._send("ABOUT", *(f"INFO {key} {value}" for key, value in info.items()))

    def move(self, position: Position, rng: Random) -> int:
        if self._answers_about:
            self._wait_until_it_listens()
        self._send(f"INFO time_left {UNLIMITED}", *self._request(position))
        answer = self._await(f"(SUGGEST +)?{_POINT}", self._seconds + GRACE_SECONDS)
        if answer.startswith("SUGGEST"):
            self._send(f"PLAY {answer.split(None, 1)[1]}")
            answer = self._await(_POINT, GRACE_SECONDS)
        try:
            square = read_point(answer, self._shape)
        except Refusal:
            raise Refusal(f"{self._who} played {quoted(answer)}, which is off the board.") from None
        self._seen = position.after(checked_square(self._who, position, square))
        return square

    def end(self) -> None:
        self._send("END")
        self._process.close(SECONDS_TO_END)

    def _send(self, *lines: str) -> None:
        self._process.send("".join(f"{line}\r\n" for line in lines).encode("ascii", "replace"))

    def _lines(self, seconds: float) -> Iterator[str]:
        """What the program prints, until the time is up or it ends."""
        deadline = monotonic() + seconds
        while not self._has_ended and (left := deadline - monotonic()) > 0:
            with suppress(Empty):
                line = self._process.messages.get(timeout=min(left, 0.2))  # lets Ctrl-C in on Windows
                self._has_ended = line is None
                if line:
                    yield line

    def _request(self, position: Position) -> list[str]:
        points = {
            side: [
                write_point(square, self._shape)
                for square, mark in enumerate(position.marks, 1)
                if mark == side and not (self._seen and self._seen.mark_at(square) == side)
            ]
            for side in PLAYERS
        }
        if self._seen:
            return [f"TURN {points[opponent(position.player)][0]}"]
        # Some programs replay the lines as moves, so the sides alternate.
        marks = [
            f"{point},{OWN if side == position.player else OTHER}"
            for pair in zip_longest(*points.values())
            for side, point in zip(PLAYERS, pair, strict=True)
            if point
        ]
        return ["BOARD", *marks, "DONE"] if marks else ["BEGIN"]

    def _wait_until_it_listens(self) -> None:
        """Rapfi drops a command that comes while it is ending a search, so ask until one is answered."""
        for _ in range(round(GRACE_SECONDS / _SECONDS_BETWEEN_ASKS)):
            self._send("ABOUT")
            if any(_ABOUT in line.upper() for line in self._lines(_SECONDS_BETWEEN_ASKS)):
                return
        self._answers_about = False

    def _await(self, pattern: str, seconds: float) -> str:
        """The first line that matches, in capitals. Messages and other chatter are passed over."""
        last = ""
        for last in self._lines(seconds):
            line = last.upper()
            if re.fullmatch(pattern, line):
                return line
            if line.startswith("ERROR"):
                raise Refusal(f"{self._who} reported an error: {last[5:].strip(' .') or 'no reason given'}.")
            self._answers_about |= _ABOUT in line and not line.startswith(("MESSAGE", "DEBUG"))
        failure = "ended before it answered" if self._has_ended else f"gave no answer in {seconds:g} s"
        kind = Refusal if self._has_ended else TimedOut
        raise kind(f"{self._who} {failure}" + (f"; it last said {quoted(last)}." if last else "."))


def write_point(square: int, shape: Shape) -> str:
    """A square as the protocol writes it: the column and then the row, from 0 at the top left."""
    row, column = shape.row_and_column(square)
    return f"{column},{row}"


def read_point(text: str, shape: Shape) -> int:
    try:
        column, row = map(int, text.split(","))
    except ValueError:
        column = row = -1
    if not (0 <= column < shape.columns and 0 <= row < shape.rows):
        raise Refusal(f"{quoted(text)} is not a point from 0,0 to {write_point(shape.size, shape)}.")
    return shape.square_at(row, column)
