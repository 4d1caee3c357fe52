"""An analysis as cells: the win rates, the tables and the heat map."""

from collections.abc import Sequence

from xl_ttt.game.log import Game
from xl_ttt.game.turn import Turn
from xl_ttt.game.wording import count_of, line_of_play, work_done
from xl_ttt.pictures.labels import heat_labels, label
from xl_ttt.rules import EMPTY, MAX_SIDE, Position
from xl_ttt.search.analysis import Analysis, MoveAnalysis
from xl_ttt.sheet import names, ownership
from xl_ttt.sheet.batch import Batch, Rows
from xl_ttt.sheet.cells import Area, Plain

DETAILS_SIZE = (MAX_SIDE**2, 5)  # verdict, simulations, and the shares of wins, draws and losses
BEST_MOVES_SIZE = (20, 9)  # square, row, column, win rate, and the same details

_MOVES_LISTED = 30


def write_win_rates(batch: Batch, board: Area, turn: Turn, mistake: int | None = None) -> None:
    """Fill WinRates from a turn's search, ChosenMove if it moved, and the sheet's other tables.

    `mistake` is the square that was played here, in a game that is being gone through.
    """
    assert turn.decision
    position, analysis, square, _ = turn.decision
    played = mistake if turn.advised else square
    moves = {move.square: move for move in analysis.moves}
    every = [moves.get(each) for each in position.shape.squares]
    notes = [
        _write_column(batch, names.CHOSEN_MOVE, [None if mistake else played]) if played else None,
        _write_column(batch, names.WIN_RATES, [move.win_rate if move else None for move in every]),
    ]
    batch.notes += filter(None, notes)
    batch.put(names.MOVE_DETAILS, [_details(move) if move else [] for move in every], DETAILS_SIZE)
    _write_best_moves(batch, position, analysis, played)

    marks = (
        _numbers(turn.game)
        if mistake
        else {at: mark.strip(EMPTY) for at, mark in enumerate(position.marks, 1)}
    )
    heat = marks | heat_labels(position.shape, analysis)
    put_board_shaped(batch, names.HEAT_MAP, board, list(heat.values()))

    is_followed = turn.advised or analysis.line[:1] == (square,)
    batch.put_words(names.LINE, line_of_play(position, analysis) if is_followed else turn.slip_text)
    move = f"move {position.shape.size - position.marks.count(EMPTY) + 1}"
    whose = f"Win rates for {position.player}, at {move}"
    if turn.advised:
        write_columns(batch, analysis)
    else:
        whose = f"The computer's win rates, before it played {move} as {position.player}"
    batch.put_words(names.FIGURES_FOR, f"{whose} \n({turn.computer.engine}, {work_done(analysis)})")


def _write_best_moves(batch: Batch, position: Position, analysis: Analysis, played: int | None) -> None:
    """The moves that the search knows something about. The one that was played is always among them."""
    shape, moves = position.shape, {move.square: move for move in analysis.moves}

    def best_for(name: str) -> list[MoveAnalysis]:
        area = batch.scope.usable_area(name)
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

    def row(move: MoveAnalysis) -> list[Plain]:
        down, across = shape.row_and_column(move.square)
        return [move.square, down + 1, across + 1, move.win_rate, *_details(move)]

    def bar(move: MoveAnalysis) -> list[Plain]:
        name = f"{'played ' * (move.square == played)}{shape.name_move(move.square)}"
        verdict = move.verdict_text or ("barely tried" if move.is_rough else "")
        is_marked = move.square == (played or analysis.move)
        return [
            f"{name}, {verdict}" if verdict else name,
            move.win_rate,
            move.win_rate if is_marked else None,
        ]

    best = best_for(names.BEST_MOVES)
    batch.put(names.BEST_MOVES, list(map(row, best)), BEST_MOVES_SIZE)
    batch.put(names.BEST_MOVE_LABELS, [[shape.name_move(move.square)] for move in best], BEST_MOVES_SIZE)
    batch.put(names.BARS, list(map(bar, best_for(names.BARS))), BEST_MOVES_SIZE)


def write_columns(batch: Batch, analysis: Analysis | None) -> None:
    """Under gravity a column has one move. Its figures touch the board, so they are only ever a hint's."""
    labels: list[Plain] = [None] * MAX_SIDE
    if analysis and analysis.position and (shape := analysis.position.shape).move_noun == "column":
        for move in analysis.moves:
            labels[shape.row_and_column(move.square)[1]] = None if move.is_rough else label(move, wordy=True)
    batch.put(names.COLUMN_FIGURES, [labels], (1, MAX_SIDE))


def clear_figures(batch: Batch, board: Area, shown: Game | None = None) -> None:
    """A game that is `shown` while it is gone through has its moves' numbers in the figures' place."""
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
        heat = list(_numbers(shown).values())
    batch.put_cell(names.FIGURES_FOR, caption)
    put_board_shaped(batch, names.HEAT_MAP, board, heat)


def _numbers(game: Game) -> dict[int, Plain]:
    """Each square's mark or, where the order is known, its move's number."""
    numbers = {move.square: f"#{number}" for number, move in enumerate(game.log, 1) if move.by != "set up"}
    return {
        square: numbers.get(square, mark.strip(EMPTY)) for square, mark in enumerate(game.position.marks, 1)
    }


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
