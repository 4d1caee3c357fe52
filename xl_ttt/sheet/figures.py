"""An analysis as cells: the win rates, the tables and the heat map."""

from collections.abc import Sequence

from xl_ttt.cells.areas import Area, Plain
from xl_ttt.game.turn import Turn
from xl_ttt.game.wording import count_of, line_of_play, work_done
from xl_ttt.pictures.labels import heat_labels, label
from xl_ttt.rules import EMPTY, MAX_SIDE, Position
from xl_ttt.search.analysis import Analysis, MoveAnalysis
from xl_ttt.sheet import names, ownership
from xl_ttt.sheet.batch import Batch, Rows

DETAILS_SIZE = (MAX_SIDE**2, 5)  # verdict, simulations, and the shares of wins, draws and losses
BEST_MOVES_SIZE = (20, 9)  # square, row, column, win rate, and the same details

_LONGEST_BOARD_TEXT = 20


def write_win_rates(batch: Batch, board: Area, turn: Turn) -> None:
    """Fill WinRates from a turn's search, ChosenMove if it moved, and the sheet's other tables."""
    assert turn.decision
    position, analysis, square, _ = turn.decision
    rates = {move.square: move.win_rate for move in analysis.moves}
    notes = [
        None if turn.advised else _write_column(batch, names.CHOSEN_MOVE, [square]),
        _write_column(batch, names.WIN_RATES, [rates.get(each) for each in position.shape.squares]),
    ]
    batch.notes += filter(None, notes)
    _write_tables(batch, board, position, analysis)
    batch.put_cell(names.LINE, turn.slip_text or line_of_play(position, analysis))
    batch.put_cell(names.FIGURES_FOR, _caption(position, analysis, turn.computer.engine))


def _write_tables(batch: Batch, board: Area, position: Position, analysis: Analysis) -> None:
    by_square = {move.square: move for move in analysis.moves}
    moves = [by_square.get(square) for square in position.shape.squares]
    best = analysis.ranking[: BEST_MOVES_SIZE[0]]
    best_moves = [
        [
            square,
            *(index + 1 for index in position.shape.row_and_column(square)),
            by_square[square].win_rate,
            *_details(by_square[square]),
        ]
        for square in best
    ]
    batch.put(names.MOVE_DETAILS, [_details(move) if move else [] for move in moves], DETAILS_SIZE)
    batch.put(names.BEST_MOVES, best_moves, BEST_MOVES_SIZE)
    batch.put(
        names.BEST_MOVE_LABELS, [[position.shape.name_move(square)] for square in best], BEST_MOVES_SIZE
    )
    labels = heat_labels(position.shape, analysis)
    heat = [labels.get(square, mark.strip(EMPTY)) for square, mark in enumerate(position.marks, 1)]
    put_board_shaped(batch, names.HEAT_MAP, board, heat)
    batch.put(names.COLUMN_FIGURES, [_by_column(position, analysis)], (1, MAX_SIDE))


def clear_figures(batch: Batch, board: Area) -> None:
    batch.put(names.MOVE_DETAILS, [], DETAILS_SIZE)
    batch.put(names.BEST_MOVES, [], BEST_MOVES_SIZE)
    batch.put(names.BEST_MOVE_LABELS, [], BEST_MOVES_SIZE)
    batch.put_cell(names.LINE, None)
    batch.put_cell(names.FIGURES_FOR, "No figures yet: they appear after Make Move or Hint.")
    put_board_shaped(batch, names.HEAT_MAP, board, [])
    batch.put(names.COLUMN_FIGURES, [], (1, MAX_SIDE))
    _write_column(batch, names.WIN_RATES, [None] * (board.rows * board.columns))
    _write_column(batch, names.CHOSEN_MOVE, [None])


def put_board_shaped(batch: Batch, name: str, board: Area, squares: Sequence[Plain]) -> None:
    """Fill a range that mirrors the board. If the board has outgrown it, blank it rather than mislead."""
    area = batch.scope.usable_area(name)
    rows: Rows = []
    if area and (area.rows, area.columns) == (board.rows, board.columns):
        rows = [squares[start : start + board.columns] for start in range(0, len(squares), board.columns)]
    batch.put(name, rows, (MAX_SIDE, MAX_SIDE))


def _write_column(batch: Batch, name: str, values: list[Plain]) -> str | None:
    """Fill ChosenMove or WinRates, or the original's cells in their place, or say what was not done."""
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
    played = move.simulations
    shares = [count / played for count in (move.wins, move.draws, move.losses)] if played else []
    return [move.verdict_text, played, *shares]


def _by_column(position: Position, analysis: Analysis) -> list[Plain]:
    """Under gravity a column has one move, whose figures stand over it."""
    shape = position.shape
    moves = {shape.row_and_column(move.square)[1]: move for move in analysis.moves if not move.is_rough}
    columns = range(shape.columns if shape.has_gravity else 0)
    return [label(moves[column], wordy=True) if column in moves else None for column in columns]


def _caption(position: Position, analysis: Analysis, engine: str) -> str:
    number = position.shape.size - position.marks.count(EMPTY) + 1
    board = f", on {position.text}" if len(position.text) <= _LONGEST_BOARD_TEXT else ""
    return f"Figures for {position.player}, move {number}{board}  ({engine}, {work_done(analysis)})"
