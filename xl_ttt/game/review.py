"""What can be said of a game: its worst mistakes, and the win rate along the way."""

from typing import NamedTuple

from xl_ttt.game import glance
from xl_ttt.game.assessment import Moment, Report, assess, undecided
from xl_ttt.game.log import Game
from xl_ttt.rules import Player, opponent

MOST_MISTAKES = 3
_SLIM = 0.2
"""With chances below this, the better move may well have lost too."""


class Mistake(NamedTuple):
    number: int
    """The move's number, from 1. It was chosen in `game.at(number - 1)`."""
    player: Player
    played: int
    better: int
    """A square that Hint, at its default, does not prove lost."""
    text: str = ""
    """The review's sentence about it."""


class Review(NamedTuple):
    text: str
    win_rates: tuple[float | None, ...]
    """X's expected score after each move of the log, or None where the order of the marks is unknown."""
    mistakes: tuple[Mistake, ...] = ()
    """In the order of play."""


def review(game: Game, progress: Report | None = None, seconds: float | None = None) -> Review:
    """Finished or not, a game always gets the same review, unless `seconds` cuts a search short."""
    if not game.log:
        return Review("No move has been made, so there is nothing to review.", ())
    if game.log[-1].by == "set up":
        text = "These marks were set up, so their order is unknown and no move can be named."
        return Review(text, (None,) * len(game.log))

    moments = assess(game, progress, seconds)
    rates = {len(moment.game.log): moment.score_for("X") for moment in moments}
    before = undecided(moments)
    decided = moments[len(before)] if before != moments else None
    deciding = before[-1] if decided and before else None
    faults = [moment for moment in before if moment.is_mistake]
    faults.sort(key=lambda moment: (moment is deciding, moment.fall, len(moment.game.log)), reverse=True)
    mistakes = sorted(
        _mistake(moment, decides=moment is deciding and game.position.finished)
        for moment in faults[:MOST_MISTAKES]
    )

    sentences = [mistake.text for mistake in mistakes]
    if decided and deciding not in faults:
        sentences.append(_forced_win(decided, is_first=not deciding))
    if decided:
        sentences.append(_late_block(deciding or decided, faults))
    text = " ".join(filter(None, sentences)) or _no_fault(moments)
    return Review(text, tuple(rates.get(number + 1) for number in range(len(game.log))), tuple(mistakes))


def _mistake(moment: Moment, *, decides: bool) -> Mistake:
    after, position, best = moment.after, moment.position, moment.best
    assert after
    number, player = len(after.game.log), position.player
    if decides and moment.result is not None:
        harm = "decided it"
    elif best.verdict == "win":
        harm = "passed over a forced win" if after.result is None else "let a win slip"
    elif after.result == 1:
        harm = f"let {opponent(player)} force a win"
    else:
        was, now = moment.score_for("X"), after.score_for("X")  # the chart's view, whoever erred
        left = "almost nothing" if now <= 0.01 else "almost certain" if now >= 0.99 else f"{now:.0%}"
        harm = f"{'cut' if player == 'X' else 'raised'} X's chances from about {was:.0%} to {left}"
    taken, better = map(position.shape.name_move, (moment.played, best.square))
    if _missed_a_block(moment):
        better = f"a block at {better}"
    likely = "was better" if moment.score >= _SLIM else "was the best chance"
    promise = {"win": "would have won", "draw": "would have drawn"}.get(best.verdict or "", likely)
    text = f"Move {number} {harm}: {player} took {taken}, but {better} {promise}."
    return Mistake(number, player, moment.played, best.square, text)


def _missed_a_block(moment: Moment) -> bool:
    """Whether a four or else an open three stood, which the best move stops and the one played does not."""
    if not moment.analysis.moves or moment.best.verdict == "win":
        return False
    position, best = moment.position, moment.best.square
    if fours := glance.wins(glance.turned(position)):
        return fours == [best] != [moment.played]
    if glance.blocks(position.after(moment.played)):  # a four of one's own puts an open three off
        return False
    is_threatened = bool(glance.open_fours(glance.turned(position)))
    return is_threatened and glance.is_safe(position, best) and not glance.is_safe(position, moment.played)


def _forced_win(decided: Moment, *, is_first: bool) -> str:
    winner = "X" if decided.score_for("X") else "O"
    if is_first:
        return f"No logged move decided it: {winner} could already force a win."
    return f"{winner} could force a win after move {len(decided.game.log)}, and perhaps sooner."


def _late_block(moment: Moment, faults: list[Moment]) -> str:
    """From here on, the first block that was missed. It would hardly have saved the game, so it is no
    mistake, but the loser will want to know of it.
    """
    while moment.after and (moment in faults or moment.score > 0.5 or not _missed_a_block(moment)):
        moment = moment.after
    if not moment.after:
        return ""
    position = moment.position
    missed = f"{position.player} missed a block at {position.shape.name_move(moment.best.square)}"
    return f"At move {len(moment.game.log) + 1}, {missed}, though it was probably too late by then."


def _no_fault(moments: list[Moment]) -> str:
    if not moments[-1].position.finished:
        return "No mistake was found in the moves so far."
    is_proven = not moments[0].game.log and all(moment.result is not None for moment in moments)
    return "A fair draw: neither side missed a win." if is_proven else "A draw, with no missed win found."
