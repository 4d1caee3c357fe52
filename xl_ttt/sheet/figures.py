"""An analysis as cells: the win rates, the tables and the heat map."""

from collections.abc import Sequence

from xl_ttt.game.log import Game, LoggedMove
from xl_ttt.game.turn import Turn
from xl_ttt.game.wording import count_of, line_of_play, work_done
from xl_ttt.pictures.labels import heat_labels, label
from xl_ttt.rules import EMPTY, MAX_SIDE, Position
from xl_ttt.search.analysis import FEWEST_TO_TRUST, Analysis, MoveAnalysis, by_win_rate, expected
from xl_ttt.sheet import names, ownership
from xl_ttt.sheet.batch import Batch, Rows
from xl_ttt.sheet.cells import Area, Plain
from xl_ttt.sheet.reviewing import MistakeRow

DETAILS_SIZE = (MAX_SIDE**2, 5)  # verdict, simulations, and the shares of wins, draws and losses
BEST_MOVES_SIZE = (20, 9)  # square, row, column, win rate, and the same details

_MOVES_LISTED = 30


def write_win_rates(batch: Batch, board: Area, turn: Turn, mistake: MistakeRow | None = None) -> None:
    """Fill WinRates from a turn's search, ChosenMove if it moved, and the sheet's other tables."""
    assert turn.decision
    position, analysis, square, _ = turn.decision
    shape, work = position.shape, f"{turn.computer.engine}, {work_done(analysis)}"
    moves = {move.square: move for move in analysis.moves}
    details = {at: _details(move) for at, move in moves.items()}
    played, best = (mistake.played, mistake.better) if mistake else (None if turn.advised else square, square)
    if mistake and mistake.rate is not None and not moves[mistake.played].verdict:
        # This search may hardly have tried the move, while the review searched the position after it.
        wins = FEWEST_TO_TRUST * (mistake.rate if position.player == "X" else 1 - mistake.rate)
        moves[mistake.played] = MoveAnalysis(mistake.played, wins, 0, FEWEST_TO_TRUST - wins)
        analysis, details[mistake.played] = analysis._replace(moves=tuple(moves.values())), ["as reviewed"]

    if played:
        batch.notes += filter(None, [_write_column(batch, names.CHOSEN_MOVE, [None if mistake else played])])
    rates = [moves[at].win_rate if at in moves else None for at in shape.squares]
    batch.notes += filter(None, [_write_column(batch, names.WIN_RATES, rates)])
    batch.put(names.MOVE_DETAILS, [details.get(at, []) for at in shape.squares], DETAILS_SIZE)

    listed = _best_moves(batch, names.BEST_MOVES, analysis, played)
    places = {move: [index + 1 for index in shape.row_and_column(move.square)] for move in listed}
    rows: Rows = [[move.square, *places[move], move.win_rate, *details[move.square]] for move in listed]
    batch.put(names.BEST_MOVES, rows, BEST_MOVES_SIZE)
    batch.put(names.BEST_MOVE_LABELS, [[shape.name_move(move.square)] for move in listed], BEST_MOVES_SIZE)

    def bar(move: MoveAnalysis) -> list[Plain]:
        name = f"{'played ' * (move.square == played)}{shape.name_move(move.square)}"
        note, rate = "barely tried" if move.is_rough else details[move.square][0], move.win_rate
        return [f"{name}, {note}" if note else name, rate, rate if move.square == best else None]

    tells = turn.whose != "nobody" or sum(not move.is_rough for move in analysis.moves) > 1
    bars = _best_moves(batch, names.BARS, analysis, played) if tells else []
    bars.sort(key=lambda move: (move.square == best, expected(move), by_win_rate(move)), reverse=True)
    batch.put(names.BARS, list(map(bar, bars)), BEST_MOVES_SIZE)

    heat = _marks(position, turn.game.log if mistake else ()) | heat_labels(shape, analysis)
    put_board_shaped(batch, names.HEAT_MAP, board, list(heat.values()))

    is_followed = turn.advised or analysis.line[:1] == (square,)
    batch.put_words(names.LINE, line_of_play(position, analysis) if is_followed else turn.slip_text)
    move = f"move {shape.size - position.marks.count(EMPTY) + 1}"
    whose = f"Win rates for {position.player}, at {move}"
    if turn.advised:
        write_columns(batch, analysis)
    else:
        whose = f"The computer's win rates, before it played {move} as {position.player}"
    caption = f"{whose} \n({work})" if tells else "The last move left nothing to compare."
    batch.put_words(names.FIGURES_FOR, caption)


def _best_moves(batch: Batch, name: str, analysis: Analysis, played: int | None) -> list[MoveAnalysis]:
    """The moves that the search knows about, as many as the range holds, and always the one played."""
    area, moves = batch.scope.usable_area(name), {move.square: move for move in analysis.moves}
    room = min(area.rows if area else 1, BEST_MOVES_SIZE[0])
    is_short = len(moves) <= room  # then even a rough figure is better than a gap
    known = [
        each
        for each in analysis.ranking
        if each == analysis.move or not moves[each].is_rough or (is_short and moves[each].simulations)
    ][:room]
    if played and played not in known:
        known = [*known[: room - 1], played]
    return [moves[each] for each in known]


def write_columns(batch: Batch, analysis: Analysis | None) -> None:
    """The win rates under the columns. Only a hint has them, since they are read as the side to move's."""
    labels: list[Plain] = [None] * MAX_SIDE
    if analysis and analysis.position and (shape := analysis.position.shape).move_noun == "column":
        for move in analysis.moves:
            labels[shape.row_and_column(move.square)[1]] = None if move.is_rough else label(move, wordy=True)
    batch.put(names.COLUMN_FIGURES, [labels], (1, MAX_SIDE))


def clear_figures(batch: Batch, board: Area, shown: Game | None = None) -> None:
    """Blank the win rates. While Back and Forward step through the game `shown`, list its moves instead."""
    batch.put(names.MOVE_DETAILS, [], DETAILS_SIZE)
    for name in (names.BEST_MOVES, names.BEST_MOVE_LABELS, names.BARS):
        batch.put(name, [], BEST_MOVES_SIZE)
    batch.put_cell(names.LINE, None)
    write_columns(batch, None)
    _write_column(batch, names.WIN_RATES, [None] * (board.rows * board.columns))
    _write_column(batch, names.CHOSEN_MOVE, [None])

    caption, heat = "Each move's win rate appears here after Make Move or Hint.", []
    if shown and shown.log:
        moves = [
            f"{number}.\N{NBSP}{shown.position.shape.name_move(move.square)}".replace(" ", "\N{NBSP}")
            for number, move in enumerate(shown.log, 1)
            if move.by != "set up"
        ]
        caption = f"The moves so far \n{'    '.join(moves[-_MOVES_LISTED:])}"
        heat = list(_marks(shown.position, shown.log).values())
    batch.put_cell(names.FIGURES_FOR, caption)
    put_board_shaped(batch, names.HEAT_MAP, board, heat)


def _marks(position: Position, log: Sequence[LoggedMove]) -> dict[int, Plain]:
    """Each square's mark or, where the log knows the order, its move's number."""
    numbers = {move.square: f"#{number}" for number, move in enumerate(log, 1) if move.by != "set up"}
    return {square: numbers.get(square, mark.strip(EMPTY)) for square, mark in enumerate(position.marks, 1)}


def put_board_shaped(batch: Batch, name: str, board: Area, squares: Sequence[Plain]) -> None:
    """Fill a range that mirrors the board. If the board has outgrown it, blank it rather than mislead."""
    area = batch.scope.usable_area(name)
    rows: Rows = []
    if area and (area.rows, area.columns) == (board.rows, board.columns):
        rows = [squares[start : start + board.columns] for start in range(0, len(squares), board.columns)]
    batch.put(name, rows, (MAX_SIDE, MAX_SIDE))


def _write_column(batch: Batch, name: str, values: Sequence[Plain]) -> str | None:
    """Fill ChosenMove or WinRates, or else the VBA original's K6 or K8:K16. Return a note if it cannot."""
    scope = batch.scope
    if note := ownership.left_alone(scope, name):
        return note
    area = ownership.result_areas(scope).get(name)
    if area is None and scope.defines(name):
        reason = f"{name} is not one block of cells"
    elif area is None and scope.defines(names.NO_FIGURES):
        return None
    elif area is None:
        reason = f"this board needs a range named {name}"
    elif obstacle := batch.obstacle(area := area.clipped(len(values), 1)):
        reason = obstacle
    elif area.rows < len(values):
        batch.write(area, [])
        reason = f"{name} has {count_of(area.rows, 'row')} and the board has {len(values)} squares"
    else:
        batch.write(area, [[value] for value in values])
        return None
    return f"no win rates were written, because {reason}" if name == names.WIN_RATES else None


def _details(move: MoveAnalysis) -> list[Plain]:
    total = move.simulations
    shares = [count / total for count in (move.wins, move.draws, move.losses)] if total else []
    return [move.verdict_text, total, *shares]
