"""The buttons that play a game. Each reads it, takes a step of `Turn`, and writes what changed."""

from collections.abc import Sequence
from contextlib import suppress

from xl_ttt.game.log import Game, LoggedMove
from xl_ttt.game.settings import RULE
from xl_ttt.game.turn import Turn
from xl_ttt.game.wording import count_of, sentence
from xl_ttt.rules import EMPTY, Position, Refusal, opponent, read_rule
from xl_ttt.sheet import figures, inputs, memory, names, reviewing, stepping
from xl_ttt.sheet.batch import Batch
from xl_ttt.sheet.board import draw, place_marks, wipe
from xl_ttt.sheet.cells import Area
from xl_ttt.sheet.make_move import make_move
from xl_ttt.sheet.outcome import Outcome, Press

_EITHER_OPENS = "play first, or press Make Move and the computer will"


def move(batch: Batch, press: Press) -> Outcome:
    """Make Move, with what goes around it: a click on an earlier mark, a pause to show a mark, the review."""
    scope = batch.scope
    if outcome := stepping.to_mark(batch, press) or _pause_before_search(batch, press):
        return outcome
    turn = make_move(batch, press)
    if not turn.news and reviewing.is_under_way(scope):
        turn = turn._replace(news=stepping.last_move(turn))
    if reviews_next := reviewing.keep_up(batch, press, turn.game):
        batch.notes.append("reviewing the game")
    square = turn.decision.square if turn.decision else None
    return _outcome(batch, press, turn)._replace(move=square, unfinished=reviews_next)


def answer(batch: Batch, press: Press) -> Outcome:
    """Make Move for a sheet's own handler, which runs on any click or change. It only answers a new mark."""
    board, turn = inputs.read_game(batch.scope, press)
    memory.require_log(batch.scope, turn.game, "a new mark cannot be told from an old one")
    (shape, _, _), log = turn.game
    is_due = bool(log) and (log[-1].by == "you" or (log[-1].by == "set up" and len(log) % 2 == 1))
    if isinstance(press.square, Area) and press.square.overlaps(board):  # their New Game may be clearing it
        touched = shape.name_move(inputs.square_number(press.square, board, shape))
        is_due &= any(shape.name_move(square) == touched for _, square, _ in log)
    if is_due or reviewing.is_under_way(batch.scope):
        return move(batch, press._replace(square=None))
    return Outcome("", status_is_on_sheet=True)


def hint(batch: Batch, press: Press) -> Outcome:
    """Show the figures for the side to move and mark the best square, but play nothing."""
    board, turn = inputs.read_game(batch.scope, press, human_acts=True)
    game, is_stepping = turn.game, memory.read_shown(batch.scope) is not None
    if turn.whose != "nobody":
        if _is_slow(press, board):
            return Outcome(f"Thinking about a hint for {game.position.player}.", unfinished=True)
        turn = turn.hint(press.progress_of(turn.computer.simulations))
        figures.write_win_rates(batch, board, turn)
    draw(batch, board, game, {turn.advised: "hint"} if turn.advised else {})
    outcome = _outcome(batch, press, turn)._replace(
        status=reviewing.with_rule(batch.scope, game, turn.status())
    )
    # Logging a set-up position would settle whose turn it is, and Make Move might then refuse.
    if is_stepping or (game.log and game.log[-1].by == "set up"):
        return outcome
    memory.remember(batch, game, game)
    return outcome._replace(unfinished=reviewing.keep_up(batch, press, game))


def undo(batch: Batch, press: Press) -> Outcome:
    board, before = inputs.read_game(batch.scope, press, human_acts=True)
    if (
        not before.game.log
        and memory.read_shown(batch.scope) is None
        and (outcome := _bring_back(batch, board, before))
    ):
        return outcome
    memory.require_log(batch.scope, before.game, "delete the marks by hand")
    if stepping.whole_game(batch.scope, before.game) not in (before.game, None):
        return stepping.back(batch, press)  # one slip of the hand must not cost the rest of the game
    turn = before.undo()
    draw(batch, board, turn.game)
    figures.clear_figures(batch, board)
    memory.remember(batch, before.game, turn.game, undoing=True)
    reviewing.keep_up(batch, press, turn.game)
    is_open = not (turn.game.log or turn.game.position.shape.forbids_for)
    return Outcome.of(turn, sentence(turn.news, _EITHER_OPENS) if is_open else "")


def new_game(batch: Batch, press: Press) -> Outcome:
    """Clear the board even if it cannot be read, so that this also mends a bad one."""
    board = inputs.find_board(batch.scope)
    _keep_for_undo(batch, press)
    wipe(batch, board)
    figures.clear_figures(batch, board)
    memory.write_log(batch, None)
    batch.put_cell(names.SCORED_AS, None)
    batch.put_cell(names.SHOWN, None)
    reviewing.clear(batch)
    yours = ""
    with suppress(Refusal):  # a bad setting is for the next move to report
        if (computer := inputs.read_computer(batch.scope)).side != "Both":
            yours = (
                f"you are {computer.human_mark}{' unless you open as X' * inputs.side_is_open(batch.scope)}; "
            )
        if read_rule(inputs.read_setting(batch.scope, RULE)).forbids_for:
            return Outcome(f"New game: {yours}under renju X opens, so press Make Move if the computer is X.")
    return Outcome(f"New game: {yours}{_EITHER_OPENS}.")


def _keep_for_undo(batch: Batch, press: Press) -> None:
    """Where the board cannot be read, the log is what there is to keep."""
    log: Sequence[LoggedMove] = memory.read_log(batch.scope)
    with suppress(Refusal):
        game = inputs.read_game(batch.scope, press, human_acts=True)[1].game
        log = (stepping.whole_game(batch.scope, game) or game).log
    if log:
        memory.keep_cleared(batch, log)


def _bring_back(batch: Batch, board: Area, empty: Turn) -> Outcome | None:
    """Put back the game that New Game cleared, if there is one."""
    scored_as, log = memory.read_cleared(batch.scope)
    if not log:
        return None
    shape, marks = empty.game.position.shape, {move.square: move.player for move in log}
    position = Position(shape, "".join(marks.get(square, EMPTY) for square in shape.squares), "X")
    game = Game.resume(Position.read(position, opponent(log[-1].player)), log, log[0].player)
    draw(batch, board, game)
    memory.write_log(batch, game)
    batch.put_cell(names.SCORED_AS, scored_as)
    batch.put_cell(names.CLEARED, None)
    turn = empty._replace(game=game, news="took back New Game")
    return Outcome.of(inputs.take_side(turn, human_acts=True) if inputs.side_is_open(batch.scope) else turn)


def _is_slow(press: Press, board: Area) -> bool:
    """Whether to show a step ahead of the search. On 3x3 that is over before a second press could begin."""
    return press.preview and (board.rows, board.columns) != (3, 3)


def _pause_before_search(batch: Batch, press: Press) -> Outcome | None:
    """Show the human's mark, and leave the computer's move for the host's next press."""
    if not _is_slow(press, inputs.find_board(batch.scope)):
        return None
    board, before = inputs.read_game(batch.scope, press, human_acts=press.square is not None)
    turn = inputs.with_square(before, board, press.square)
    if turn.whose != "computer":
        return None
    place_marks(batch, board, before.game, turn.game)
    reviewing.keep_up(batch, press, turn.game)
    return Outcome.of(turn, turn.status(thinking=True))._replace(unfinished=True)


def _outcome(batch: Batch, press: Press, turn: Turn) -> Outcome:
    analysis, seconds = turn.decision.analysis if turn.decision else None, turn.computer.seconds
    if analysis and analysis.timed_out:
        limit = f"this program's limit of {seconds:g} s" if seconds == press.most_seconds else "MaxSeconds"
        batch.notes.append(
            f"the search stopped at {limit}, after {count_of(analysis.simulations, 'simulation')}"
        )
    return Outcome.of(turn)
