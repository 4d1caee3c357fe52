"""Schedules the searches behind a review, and carries their proofs from move to move.

Every position gets a short search, and those that matter get a longer one. The seed is fixed, so without
a time limit a game always gets the same figures.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import takewhile

from xl_ttt.game.log import Game
from xl_ttt.rules import Player, Position, Refusal
from xl_ttt.search import DEFAULT_SIMULATIONS, search
from xl_ttt.search.analysis import SCORES, Analysis, MoveAnalysis, expected

Report = Callable[[int, int], None]
"""Told how much of some work is done, and how much there is. It may raise to stop the work."""

_FIRST_SEARCH, _SECOND_SEARCH = 100, 2_000
"""The simulations for every position, and for one that is nearly decided."""
_BUDGET_A_MOVE, _LEAST_BUDGET = 800, 24_000
"""The simulations that the longer searches share. A short game has as many mistakes to make sure of."""
_MISTAKE_DROP = 0.2
"""A move that lowers the expected score by so much may be a mistake."""
_HOPELESS = 0.03
"""With a score below this, even a move that loses by force threw nothing away."""
_AHEAD = 0.6
"""A side that had a proven win has not let it go while its win rate stays above this."""
_NEARLY_DECIDED = 0.35
"""A win rate so far from a half is often one that Hint would prove."""


@lru_cache(maxsize=4)
def _searches_of(game: Game) -> dict[tuple[Position, int], Analysis]:
    """The searches made so far, so that a review that a host interrupts can go on where it stopped."""
    return {}


class Moment:
    """A position of the game, linked to the one `after` it. Scores are for the side to move, from 0 to 1."""

    def __init__(self, game: Game, after: "Moment | None") -> None:
        self.game = game
        self.position = game.position
        self.after = after
        self.analysis = Analysis(self.position.player)
        self.simulations = 0
        self.result: float | None = None
        """The score with best play, once that is proven."""
        if self.position.finished:
            self.result = {None: 0.5, self.position.player: 1.0}.get(self.position.winner, 0.0)

    @property
    def is_fully_searched(self) -> bool:
        """Whether it has had the same search that Hint makes by default."""
        return self.simulations == DEFAULT_SIMULATIONS

    @property
    def played(self) -> int:
        assert self.after
        return self.after.game.log[-1].square

    @property
    def best(self) -> MoveAnalysis:
        return self.analysis.of(self.analysis.ranking[0])

    @property
    def score(self) -> float:
        """The proven result or else the best win rate, which a longer search one move on may raise."""
        if self.result is not None:
            return self.result
        if self.after and self.after.simulations > self.simulations:
            return max(expected(self.best), 1 - self.after.score)
        return expected(self.best)

    def score_for(self, player: Player) -> float:
        return self.score if player == self.position.player else 1 - self.score

    @property
    def drop(self) -> float:
        """How much score the move played here gave away, or 0 if too little to count as a mistake."""
        if not self.after:
            return 0
        left = 1 - self.after.score
        drop = self.score - left
        return drop if drop >= min(_MISTAKE_DROP, _HOPELESS + 2 * left) else 0  # near 0, less counts

    @property
    def is_cornered(self) -> bool:
        """Whether it is behind and under a threat, so that Hint may well prove the few moves left lost."""
        lost = sum(move.verdict == "loss" for move in self.analysis.moves)
        return self.result is None and self.score < 0.5 and 2 * lost > len(self.analysis.moves)

    @property
    def is_certain(self) -> bool:
        """Whether no search could change what is said of the move that was played here."""
        results = self.result, self.after and self.after.result
        return self.is_fully_searched or (None not in results and self.best.verdict is not None)

    @property
    def is_mistake(self) -> bool:
        """Whether the score dropped and Hint prefers another move, by a margin or with later support."""
        if not (self.after and self.drop and self.is_certain) or self.best.verdict == "loss":
            return False
        played = self.analysis.of(self.played)
        after, later = self.after, self.after.after
        confirmed = after.result is not None or after.score == 1 or after.is_fully_searched
        confirmed |= bool(later and later.is_fully_searched and after.score == 1 - later.score)
        much_worse = played.is_rough or expected(self.best) - expected(played) >= _MISTAKE_DROP / 2
        return played != self.best and (confirmed or much_worse)

    def prove(self) -> None:
        """Set `result`, here or in the next position, where the proofs in the two of them settle it."""
        scores = {move.square: SCORES.get(move.verdict or "") for move in self.analysis.moves}
        if self.after:
            if self.after.result is not None:
                scores[self.played] = 1 - self.after.result
            elif (score := 0.0 if self.result == 0 else scores.get(self.played)) is not None:
                self.after.result = 1 - score
        known = [score for score in scores.values() if score is not None]
        if 1 in known or len(known) == len(self.analysis.moves) > 0:
            self.result = max(known)


def search_game(game: Game, report: Report | None = None, seconds: float | None = None) -> list[Moment]:
    """Search the position before each move whose order is known, and the last position."""
    searches, moments = _searches_of(game), [Moment(game, None)]
    while game.log and game.log[-1].by != "set up" and _last_move_is_legal(game):
        game = game.before_last_move()
        moments.insert(0, Moment(game, moments[0]))
    done, total = 0, _FIRST_SEARCH * len(moments) + max(_BUDGET_A_MOVE * len(moments), _LEAST_BUDGET)

    def report_progress(_: int = 0) -> None:
        if report:
            report(min(done, total - 1), total)

    def analyse(moment: Moment, simulations: int) -> None:
        nonlocal done
        key = moment.position, simulations
        if key not in searches:
            searches[key] = search(moment.position, simulations, seconds=seconds, progress=report_progress)
        moment.analysis, moment.simulations = searches[key], simulations
        moment.prove()
        done += min(simulations, moment.analysis.nodes)
        report_progress()

    for moment in reversed(moments):
        moment.prove()
        if moment.result is None:
            analyse(moment, _FIRST_SEARCH)
    while True:
        for moment in (*reversed(moments), *moments):
            moment.prove()
        if not (wanted := next(_searches_wanted(moments, spare=total - done), None)):
            return moments
        analyse(*wanted)


def _last_move_is_legal(game: Game) -> bool:
    """It may not be, where the rule was changed in mid-game or marks were typed after the end."""
    try:
        Position.read(game.before_last_move().position).play(game.log[-1].square)
    except Refusal:
        return False
    return True


def undecided(moments: list[Moment]) -> list[Moment]:
    """The positions before a side had a proven win and stayed ahead to the end. All, if neither did."""
    winner: Player = "X" if moments[-1].score_for("X") > 0.5 else "O"
    ahead = takewhile(lambda moment: moment.score_for(winner) > _AHEAD, reversed(moments))
    proven = [moment for moment in ahead if moment.result is not None]
    return moments[: moments.index(proven[-1])] if proven else moments


def _searches_wanted(moments: list[Moment], spare: int) -> Iterator[tuple[Moment, int]]:
    """The positions that need a longer search, the most urgent first, each with its simulations."""
    before = undecided(moments)
    # An attack that won was often sound from its first threat, and then no later move is to blame.
    attacked = [*takewhile(lambda moment: moment.is_cornered, before[::-2])][-1:]
    unproven = [moment for moment in before if moment.result is None and 0 < moment.score < 1][-1:]
    drops = [moment for moment in before if moment.drop and not moment.is_certain]
    drops.sort(key=lambda moment: moment.drop, reverse=True)
    cornered = [moment for moment in reversed(moments) if moment.is_cornered]
    # The last unproven position shows which move decided the game, so it is searched even over budget.
    urgent = attacked + unproven + drops if spare > 0 else unproven
    yield from ((moment, DEFAULT_SIMULATIONS) for moment in urgent if not moment.is_fully_searched)
    if spare > _SECOND_SEARCH:
        for moment in reversed(moments):
            if moment.simulations == _FIRST_SEARCH and _NEARLY_DECIDED < abs(moment.score - 0.5) < 0.5:
                yield moment, _SECOND_SEARCH
        yield from ((moment, DEFAULT_SIMULATIONS) for moment in cornered if not moment.is_fully_searched)
