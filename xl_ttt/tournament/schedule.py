"""The games of a round robin, and their results."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random
from typing import NamedTuple, NoReturn

from xl_ttt.game.entrants import Contender, Entrant
from xl_ttt.game.match import MOST_GAMES, Conditions, Match, PlayedGame, Standing
from xl_ttt.rules import Player, Position, Refusal, Shape, is_whole_number, read_moves, shape_of
from xl_ttt.search.arguments import DEFAULT_SIMULATIONS, checked_count, checked_seconds, checked_seed
from xl_ttt.search.own.running import end_processes
from xl_ttt.tournament.players import FromFile, read_players
from xl_ttt.tournament.program import Program
from xl_ttt.tournament.referee import Conduct, refereed

MOST_WORKERS = 1024
MOST_OVERRUNS = 3


class RoundRobin:
    """A match between each pair of players. Whatever stops `play`, `matches` has the games so far."""

    def __init__(
        self,
        players: Sequence[Contender | Path],
        games: int = 100,
        size: int | str | None = None,
        seed: int | None = 0,
        *,
        simulations: int = DEFAULT_SIMULATIONS,
        win_length: int | None = None,
        rule: str | None = None,
        seconds: float | None = None,
        openings: Sequence[Sequence[int] | str] = (),
    ) -> None:
        self.entrants = read_players(players, checked_count(simulations, "simulations"))
        if len(self.entrants) < 2:
            raise Refusal("A match needs two players or more, such as mcts:200 and uct:200.")
        self._conduct = [Conduct() for _ in self.entrants]
        self._played: dict[tuple[int, int], list[PlayedGame]] = {
            pair: [] for pair in combinations(range(len(self.entrants)), 2)
        }
        self._games = checked_count(games, "games", MOST_GAMES)
        self.total = self._games * len(self._played)
        shape = shape_of(int(size) if size and is_whole_number(size) else size, win_length, rule)
        for entrant in self.entrants:
            if isinstance(entrant, Program):
                entrant.check(shape)
        starts = [read_moves(each, shape) if isinstance(each, str) else list(each) for each in openings]
        for opening in starts:
            Position.empty(shape).play_all(opening)
        seed = checked_seed(seed)
        seed = Random().getrandbits(32) if seed is None else seed
        self.conditions = Conditions(shape, seed, checked_seconds(seconds), starts)

    def play(self, workers: int | None = 1, progress: Callable[[int, int], None] | None = None) -> None:
        """Play in so many processes, or with None one for each core. The result is the same."""
        workers = None if workers is None else checked_count(workers, "workers", MOST_WORKERS)
        # Every pair plays its first game before any plays its second, so an early stop is fair to all.
        jobs = (
            (pair, partial(refereed, self._entered(pair[0]), self._entered(pair[1]), self.conditions, number))
            for number in range(1, self._games + 1)
            for pair in self._played
        )
        if workers == 1:
            results = ((pair, job()) for pair, job in jobs)
        else:
            from xl_ttt.tournament.workers import in_processes

            # A game in waiting keeps a worker busy, but would be played though its player was withdrawn.
            may_hang = any(isinstance(entrant, FromFile | Program) for entrant in self.entrants)
            results = in_processes(jobs, workers, jobs_each=1 if may_hang else 2)
        try:
            with closing(results):
                for done, (pair, (game, *conduct)) in enumerate(results, 1):
                    self._played[pair].append(game)
                    for player, more in zip(pair, conduct, strict=True):
                        self._conduct[player].add(more)
                    if progress:
                        progress(done, self.total)
        finally:
            end_processes()

    def _entered(self, player: int) -> Entrant:
        reason = self._withdrawal(player)
        return _Withdrawn(self.entrants[player].name, reason) if reason else self.entrants[player]

    def _withdrawal(self, player: int) -> str:
        if self._conduct[player].overruns < MOST_OVERRUNS:
            return self._conduct[player].unloadable
        return f'The player "{self.entrants[player].name}" was withdrawn after {MOST_OVERRUNS} time-outs.'

    @property
    def matches(self) -> list[Match]:
        return [
            Match.of(self.entrants[first].name, self.entrants[second].name, games)
            for (first, second), games in self._played.items()
        ]

    @property
    def standings(self) -> list[Standing]:
        """Each player's results against all the others, the best first."""
        return [standing for standing, _ in self._ranked()]

    @property
    def cross_table(self) -> list[list[float | None]]:
        """Each player's score against each, in the order of `standings`, or None if they have not met."""
        order = [player for _, player in self._ranked()]
        return [[self._score(row, column) for column in order] for row in order]

    @property
    def logs(self) -> dict[str, str]:
        """The start of what each file printed, by its player's name."""
        players = zip(self.entrants, self._conduct, strict=True)
        return {entrant.name: conduct.log for entrant, conduct in players if conduct.printed}

    def _ranked(self) -> list[tuple[Standing, int]]:
        players = range(len(self.entrants))
        return sorted(((self._standing(each), each) for each in players), key=lambda row: -row[0].score)

    def _standing(self, player: int) -> Standing:
        results = [result for other in range(len(self.entrants)) for result in self._met(player, other)]
        results.sort(key=lambda result: result[0].number)  # the order of play, however many workers
        forfeits = [game.forfeits[side] for game, side in results if side in game.forfeits]
        conduct = self._conduct[player]
        scores = [game.score_for(side) for game, side in results]
        return Standing.of(self.entrants[player].name, scores)._replace(
            forfeits=len(forfeits),
            first_forfeit=forfeits[0] if forfeits else "",
            withdrawn=bool(self._withdrawal(player)),
            seconds_a_move=conduct.seconds / conduct.moves if conduct.moves else None,
        )

    def _score(self, player: int, other: int) -> float | None:
        scores = [game.score_for(side) for game, side in self._met(player, other)]
        return sum(scores) / len(scores) if scores else None

    def _met(self, player: int, other: int) -> list[tuple[PlayedGame, Player]]:
        """The games between two players, each with the side of the first."""
        games = self._played.get((min(player, other), max(player, other)), [])
        return [(game, game.sides[player > other]) for game in games]

    def __repr__(self) -> str:
        from xl_ttt.tournament.tables import as_text  # slow to import

        return as_text(self.standings, self.cross_table)


class _Withdrawn(NamedTuple):
    name: str
    reason: str

    def seated(self, shape: Shape, seconds: float | None) -> NoReturn:
        raise Refusal(self.reason)
