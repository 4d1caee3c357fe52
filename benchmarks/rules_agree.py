"""Our rules and the engines' packed board, against OpenSpiel's rules, after every move of random games."""

from collections import Counter
from random import Random

import pyspiel

from benchmarks.timing import print_table
from xl_ttt.rules import Position, Shape, shape_of
from xl_ttt.search.bits import packed
from xl_ttt.search.bits.board import squares_in

GAMES = {
    "tic_tac_toe": (Shape(3, 3, 3), 2000),
    "mnk(m=7,n=6,k=4)": (Shape(6, 7, 4), 500),
    "mnk(m=3,n=8,k=5)": (Shape(8, 3, 5), 500),
    "gomoku(size=9,connect=5)": (Shape(9, 9, 5), 500),
    "gomoku(size=15,connect=5)": (Shape(15, 15, 5), 100),
    "gomoku(size=19,connect=5)": (Shape(19, 19, 5), 50),
    "connect_four": (shape_of(rule="gravity"), 5000),
}
WINNERS = {1: "X", -1: "O", 0: None}


def random_game(game: pyspiel.Game, shape: Shape, rng: Random) -> Position:
    """Play one game under both sets of rules, and return its last position. Stop if they differ."""
    state, position = game.new_initial_state(), Position.empty(shape)
    board = packed(position)
    while not state.is_terminal():
        actions = {shape.landing(position.marks, action + 1): action for action in state.legal_actions()}
        square = rng.choice([*actions])
        same_moves = sorted(actions) == position.legal_squares == list(squares_in(board.legal()))
        state.apply_action(actions[square])
        position, board = position.play(square), board.play(square)
        winner = WINNERS[state.returns()[0]]
        theirs = (state.is_terminal(), winner, winner is not None)
        if not same_moves or (position.finished, position.winner, board.is_lost()) != theirs:
            raise AssertionError(f"OpenSpiel's {game} disagrees about {position.text}")
    return position


def compare(name: str, shape: Shape, games: int) -> list[object]:
    game, rng = pyspiel.load_game(name), Random(0)
    endings = [random_game(game, shape, rng) for _ in range(games)]
    winners = Counter(position.winner for position in endings)
    overlines = sum(len(position.winning_squares) > shape.win_length for position in endings)
    return [f"`{name}`", f"{games:,}", winners["X"], winners["O"], winners[None], overlines]


def run() -> None:
    print_table(
        ["OpenSpiel's game", "Games that agree", "X won", "O won", "Drawn", "Won by a longer or double line"],
        (compare(name, *settings) for name, settings in GAMES.items()),
    )
