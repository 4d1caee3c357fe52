"""A match between two entrants: its conditions and openings, how one game of it is played, and its result."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from functools import lru_cache
from random import Random
from typing import NamedTuple

from xl_ttt.game.entrants import Entrant, Mover
from xl_ttt.game.interval import interval
from xl_ttt.rules import PLAYERS, TIC_TAC_TOE, Player, Position, Refusal, Shape, opponent

MOST_GAMES = 1_000_000
OPENING_REACH = 2
"""How far from the centre the marks of a random opening may be."""


class Conditions(NamedTuple):
    shape: Shape = TIC_TAC_TOE
    seed: int = 0
    seconds: float | None = None
    """The longest that a move may take."""
    openings: Sequence[Sequence[int]] = ()
    """The moves with which the games start. Without any, those on a large board are drawn at random."""

    def opening(self, number: int) -> tuple[int, ...]:
        """Games 1 and 2 share an opening, and so on, so that each entrant has both sides of it."""
        if self.shape.is_tiny and not self.openings:
            return ()
        openings = self.openings or _random_openings(self.shape, self.seed)
        return tuple(openings[(number - 1) // 2 % len(openings)])


class PlayedGame(NamedTuple):
    """A game of a match. A notebook displays it as a board."""

    number: int
    """From 1. The match's first entrant is X in the odd games, and X always starts."""
    x: str
    o: str
    winner: Player | None
    moves: tuple[int, ...]
    """Every square played, those of the opening included."""
    position: Position
    """How the game ended."""
    forfeits: Mapping[Player, str]
    """The sides that forfeited, each with the reason."""

    @property
    def forfeit(self) -> str:
        """Why the loser forfeited, if it did. With no winner, both did."""
        return " ".join(dict.fromkeys(self.forfeits.values()))

    @property
    def sides(self) -> tuple[Player, Player]:
        """Those of the match's first and second entrants."""
        return ("X", "O") if self.number % 2 else ("O", "X")

    @property
    def score(self) -> float:
        """For the match's first entrant: 1, a half or 0."""
        return self.score_for(self.sides[0])

    def score_for(self, side: Player) -> float:
        return float(self.winner == side) if self.winner or self.forfeit else 0.5

    def _repr_svg_(self) -> str:
        from xl_ttt.pictures.board import board_picture

        x, o = f"{self.x} (X)", f"{self.o} (O)"
        neither = f"{x} and {o} both lost" if self.forfeit else f"{x} drew with {o}"
        heading = {"X": f"{x} beat {o}", "O": f"{o} beat {x}", None: neither}[self.winner]
        by_forfeit = " by forfeit" if self.forfeit else ""
        return board_picture(self.position, self.moves, heading + by_forfeit)


def play_game(first: Entrant, second: Entrant, conditions: Conditions, number: int) -> PlayedGame:
    """A game depends on the seed and its number alone, so games may be played in any order."""
    x, o = (first, second) if number % 2 else (second, first)
    moves = list(conditions.opening(number))
    position = Position.empty(conditions.shape).play_all(moves)
    movers: dict[Player, tuple[Mover, Random]] = {}
    forfeits: dict[Player, str] = {}

    def answer(position: Position) -> int | None:
        """The legal square that the side to move takes, or None if it forfeits."""
        mover, rng = movers[position.player]
        try:
            position.play(square := mover(position, rng))
        except Refusal as refusal:
            forfeits[position.player] = str(refusal)
            return None
        return square

    with ExitStack() as stack:
        for side in (position.player, opponent(position.player)):
            try:
                game = (x if side == "X" else o).new_game(conditions.shape, conditions.seconds)
                movers[side] = stack.enter_context(game), Random(f"{conditions.seed} {number} {side}")
            except Refusal as refusal:
                forfeits[side] = str(refusal)
        start = position
        while not (forfeits or position.finished) and (square := answer(position)):
            position = position.after(square)
            moves.append(square)
        # A side that has not moved yet may be just as broken, so it must find one move to win by forfeit.
        if len(forfeits) == 1 and position == start and not start.finished:
            trial = start.after(start.legal_squares[0]) if start.player in forfeits else start
            if not trial.finished:
                answer(trial)
    winner = next((side for side in PLAYERS if side not in forfeits), None) if forfeits else position.winner
    return PlayedGame(number, x.name, o.name, winner, tuple(moves), position, forfeits)


class Standing(NamedTuple):
    """One entrant's results."""

    name: str
    wins: int
    draws: int
    losses: int
    forfeits: int = 0
    """How many of the losses."""
    first_forfeit: str = ""
    withdrawn: bool = False
    seconds_a_move: float | None = None

    @classmethod
    def of(cls, name: str, scores: list[float]) -> "Standing":
        return cls(name, scores.count(1), scores.count(0.5), scores.count(0))

    @property
    def score(self) -> float:
        """The mean of 1 for a win, a half for a draw and 0 for a loss. With no games it is a half."""
        games = self.wins + self.draws + self.losses
        return (self.wins + self.draws / 2) / games if games else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        """The score's 95% interval."""
        return interval(self.wins, self.draws, self.losses)


class Match(NamedTuple):
    """The games between two entrants, with the figures of the first."""

    first: str
    second: str
    wins: int
    draws: int
    losses: int
    score: float
    interval: tuple[float, float]
    games: tuple[PlayedGame, ...]

    @classmethod
    def of(cls, first: str, second: str, games: Iterable[PlayedGame]) -> "Match":
        in_order = tuple(sorted(games))
        own = Standing.of(first, [game.score for game in in_order])
        return cls(first, second, own.wins, own.draws, own.losses, own.score, own.interval, in_order)

    def __repr__(self) -> str:
        low, high = self.interval
        forfeits = [game.forfeit for game in self.games if game.forfeit]
        return (
            f"{self.first} against {self.second}: won {self.wins:,}, drew {self.draws:,}, "
            f"lost {self.losses:,}; score {self.score:.1%} ({low:.1%} to {high:.1%})."
            + (f"\n{len(forfeits):,} forfeited. {forfeits[0]}" if forfeits else "")
        )


@lru_cache(1)
def _random_openings(shape: Shape, seed: int) -> list[tuple[int, ...]]:
    """The openings near the centre, shuffled. No two are mirror images, or differ only in their order."""
    # Where a line shorter than usual wins, a second mark for X would often decide the game.
    length = 3 if shape.win_length >= shape.usual_win_length else 2
    start, symmetries = Position.empty(shape), shape.symmetries
    central = [shape.square_at(row, at) for row in _middle(shape.rows) for at in _middle(shape.columns)]
    aims = min(start.legal_squares, central, key=len)

    def identity(moves: tuple[int, ...]) -> tuple[tuple[int, int], ...]:
        marks = list(enumerate(moves))
        return min(tuple(sorted((turn % 2, image[at - 1]) for turn, at in marks)) for image in symmetries)

    openings: list[tuple[int, ...]] = [()]
    for _ in range(length):  # too few for any rule to forbid a square
        longer = []
        for moves in openings:
            marks = start.play_all(moves).marks
            longer += [(*moves, at) for aim in aims if (at := shape.landing(marks, aim)) not in moves]
        openings = list({identity(moves): moves for moves in longer}.values())
    Random(seed).shuffle(openings)
    return openings


def _middle(length: int) -> range:
    return range(max(0, length // 2 - OPENING_REACH), min(length, length // 2 + OPENING_REACH + 1))
