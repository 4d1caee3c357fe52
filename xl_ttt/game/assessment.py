"""What the engine makes of each position of a game, with the hindsight of how the game went on.

Every search has a fixed seed, so without a time limit one game is always assessed alike.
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

_GLANCE = 100
"""The simulations that every position gets."""
_CLOSER_LOOK = 2_000
"""For a position that is nearly decided."""
_SPARE_FOR_EACH_MOVE = 800
"""The simulations that are pooled, to search the few positions that matter harder."""
_LEAST_SPARE = 24_000
"""A short game has as many mistakes to make sure of."""
_TELLING_FALL = 0.2
_HOPELESS = 0.03
"""With less than this, even a move that loses by force threw nothing away."""
_AHEAD = 0.6
"""A side that had a proven win has not let it go while its win rate stays above this."""
_NEARLY_DECIDED = 0.35
"""A win rate so far from a half is often one that Hint would prove."""


@lru_cache(maxsize=4)
def _searches_of(game: Game) -> dict[tuple[Position, int], Analysis]:
    """Those made so far. A host that may not be kept busy for long stops an assessment, and asks again."""
    return {}


class Moment:
    """A position of the game. Its scores are those of the side to move."""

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
    def is_studied(self) -> bool:
        """Whether it has had the very search that Hint makes by default."""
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
        if self.result is not None:
            return self.result
        if self.after and self.after.simulations > self.simulations:
            return max(expected(self.best), 1 - self.after.score)
        return expected(self.best)

    def score_for(self, player: Player) -> float:
        return self.score if player == self.position.player else 1 - self.score

    @property
    def fall(self) -> float:
        """How far the score fell with the move that was played here, or 0 if that is too little to tell."""
        if not self.after:
            return 0
        left = 1 - self.after.score
        fall = self.score - left
        return fall if fall >= min(_TELLING_FALL, _HOPELESS + 2 * left) else 0  # near 0, less will tell

    @property
    def is_cornered(self) -> bool:
        """Whether it is behind and under a threat, so that Hint may well prove the few moves left lost."""
        lost = sum(move.verdict == "loss" for move in self.analysis.moves)
        return self.result is None and self.score < 0.5 and 2 * lost > len(self.analysis.moves)

    @property
    def is_certain(self) -> bool:
        """Whether no search could change what is said of the move that was played here."""
        results = self.result, self.after and self.after.result
        return self.is_studied or (None not in results and self.best.verdict is not None)

    @property
    def is_mistake(self) -> bool:
        """Hint must prefer another move and, unless hindsight has seen further, think this one much worse."""
        if not (self.after and self.fall and self.is_certain) or self.best.verdict == "loss":
            return False
        played = self.analysis.of(self.played)
        after, later = self.after, self.after.after
        seen = after.result is not None or after.score == 1 or after.is_studied
        seen |= bool(later and later.is_studied and after.score == 1 - later.score)
        agreed = played.is_rough or expected(self.best) - expected(played) >= _TELLING_FALL / 2
        return played != self.best and (seen or agreed)

    def prove(self) -> None:
        """Draw the conclusions that its own search and the next position allow, about either."""
        scores = {move.square: SCORES.get(move.verdict or "") for move in self.analysis.moves}
        if self.after:
            if self.after.result is not None:
                scores[self.played] = 1 - self.after.result
            elif (score := 0.0 if self.result == 0 else scores.get(self.played)) is not None:
                self.after.result = 1 - score
        known = [score for score in scores.values() if score is not None]
        if 1 in known or len(known) == len(self.analysis.moves) > 0:
            self.result = max(known)


def assess(game: Game, report: Report | None = None, seconds: float | None = None) -> list[Moment]:
    """The position before each move whose place in the order is known, and the last position."""
    searches, moments = _searches_of(game), [Moment(game, None)]
    while game.log and game.log[-1].by != "set up" and _last_move_is_legal(game):
        game = game.before_last_move()
        moments.insert(0, Moment(game, moments[0]))
    done, total = 0, _GLANCE * len(moments) + max(_SPARE_FOR_EACH_MOVE * len(moments), _LEAST_SPARE)

    def tell(_: int = 0) -> None:
        if report:
            report(min(done, total - 1), total)

    def look(moment: Moment, simulations: int) -> None:
        nonlocal done
        key = moment.position, simulations
        if key not in searches:
            searches[key] = search(moment.position, simulations, seconds=seconds, progress=tell)
        moment.analysis, moment.simulations = searches[key], simulations
        moment.prove()
        done += min(simulations, moment.analysis.nodes)
        tell()

    for moment in reversed(moments):
        moment.prove()
        if moment.result is None:
            look(moment, _GLANCE)
    while True:
        for moment in (*reversed(moments), *moments):
            moment.prove()
        if not (wanted := next(_doubts(moments, spare=total - done), None)):
            return moments
        look(*wanted)


def _last_move_is_legal(game: Game) -> bool:
    """It may not be, where the rule was changed in mid-game or marks were typed after the end."""
    try:
        Position.read(game.before_last_move().position).play(game.log[-1].square)
    except Refusal:
        return False
    return True


def undecided(moments: list[Moment]) -> list[Moment]:
    """Those before one side had a proven win, from which it stayed ahead to the last. All, if neither did."""
    winner: Player = "X" if moments[-1].score_for("X") > 0.5 else "O"
    ahead = takewhile(lambda moment: moment.score_for(winner) > _AHEAD, reversed(moments))
    proven = [moment for moment in ahead if moment.result is not None]
    return moments[: moments.index(proven[-1])] if proven else moments


def _doubts(moments: list[Moment], spare: int) -> Iterator[tuple[Moment, int]]:
    """The positions that need a longer search, the most pressing first, each with its simulations."""
    before = undecided(moments)
    # An attack that won was often sound from its first threat, and then no later move is to blame.
    attacked = [*takewhile(lambda moment: moment.is_cornered, before[::-2])][-1:]
    unproven = [moment for moment in before if moment.result is None and 0 < moment.score < 1][-1:]
    falls = [moment for moment in before if moment.fall and not moment.is_certain]
    falls.sort(key=lambda moment: moment.fall, reverse=True)
    cornered = [moment for moment in reversed(moments) if moment.is_cornered]
    # Where the proof of the result ends must be made sure of, whatever that costs.
    pressing = attacked + unproven + falls if spare > 0 else unproven
    yield from ((moment, DEFAULT_SIMULATIONS) for moment in pressing if not moment.is_studied)
    if spare > _CLOSER_LOOK:
        for moment in reversed(moments):
            if moment.simulations == _GLANCE and _NEARLY_DECIDED < abs(moment.score - 0.5) < 0.5:
                yield moment, _CLOSER_LOOK
        yield from ((moment, DEFAULT_SIMULATIONS) for moment in cornered if not moment.is_studied)
