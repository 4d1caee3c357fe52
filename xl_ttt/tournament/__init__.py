"""Matches and round robins, on one core or several."""

import sys
from collections.abc import Sequence
from pathlib import Path

from xl_ttt.game.entrants import Contender
from xl_ttt.game.match import Match
from xl_ttt.rules import Refusal
from xl_ttt.search import DEFAULT_SIMULATIONS
from xl_ttt.tournament.schedule import RoundRobin

__all__ = ["RoundRobin", "match", "round_robin"]


def match(
    first: Contender | Path,
    second: Contender | Path,
    games: int = 100,
    size: int | str | None = None,
    seed: int | None = 0,
    *,
    win_length: int | None = None,
    rule: str | None = None,
    seconds: float | None = None,
    openings: Sequence[Sequence[int] | str] = (),
    workers: int | None = 1,
) -> Match:
    """Play a match, and return `wins`, `draws`, `losses`, `score` and `interval` for `first`, and `games`.

    The players take turns to be X. One that fails or plays illegally forfeits that game, and both may.

    Args:
        first, second: An engine's name, with its simulations as in "mcts:200"; a level, such as "Easy";
            an engine or a playout as a function, alone or as in (function, 200); a .py file; or a `Program`.
        games: How many to play.
        size: The board's side, or rows by columns as in "6x7". If not given it is 3x3, but 15x15 under
            standard and renju, and 6x7 under gravity.
        seed: The same seed gives the same games, unless `seconds` cuts a search short.
        win_length: The line that wins; if not given, the shorter side, and at most 5, or 4 under gravity.
        rule: "freestyle", "standard", "renju" or "gravity".
        seconds: The longest that a move may take. If it is not given, a file has 10 and a program 1.
        openings: Lists of squares, or text such as "h8i9", each played from both sides. With none, games
            on a large board start from random ones.
        workers: How many processes play; None for one on each core.
    """
    tournament = RoundRobin(
        [first, second],
        games,
        size,
        seed,
        win_length=win_length,
        rule=rule,
        seconds=seconds,
        openings=openings,
    )
    if len(tournament.entrants) > 2:
        raise Refusal("A match has two players: give a folder of them to round_robin.")
    tournament.play(workers)
    print(*tournament.logs.values(), sep="", end="", file=sys.stderr)
    return tournament.matches[0]


def round_robin(
    players: Sequence[Contender | Path] | str | Path,
    games: int = 100,
    size: int | str | None = None,
    seed: int | None = 0,
    *,
    simulations: int = DEFAULT_SIMULATIONS,
    win_length: int | None = None,
    rule: str | None = None,
    seconds: float | None = None,
    openings: Sequence[Sequence[int] | str] = (),
    workers: int | None = 1,
) -> RoundRobin:
    """Play a match between each pair, and return `standings`, `cross_table`, `matches` and `logs`.

    Args:
        players: A folder, for every .py file in it, or a list of folders and of what `match` takes.
        games: How many each pair plays.
        simulations: A move's simulations, for each player that is given none of its own.

    The other arguments are those of `match`.
    """
    tournament = RoundRobin(
        [players] if isinstance(players, str | Path) else list(players),
        games,
        size,
        seed,
        simulations=simulations,
        win_length=win_length,
        rule=rule,
        seconds=seconds,
        openings=openings,
    )
    tournament.play(workers)
    return tournament
