"""Every sentence of some hundred reviews, against an exact solver.

Two players make the games. Each keeps the best result on some share of its moves, by the solver, and
otherwise plays at random, though it usually wins or blocks in one.
Some games are broken off, and some begin from marks that were set up.
To tune the review, use another seed: `python -m benchmarks.reviews --seed 1 --games 20 "6×7, gravity"`.
"""

import argparse
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import islice
from random import Random
from statistics import mean
from time import process_time

from benchmarks.timing import median_seconds, print_table
from tests import exhaustive
from tests.search.positions import tense_position
from xl_ttt.game.computer import move_at_level
from xl_ttt.game.log import Game
from xl_ttt.game.one_move_ahead import blocking_moves, winning_moves
from xl_ttt.game.review_text import Review, review
from xl_ttt.rules import Position, opponent, shape_of
from xl_ttt.search import search
from xl_ttt.search.analysis import SCORES

Solver = Callable[[Game], float]
"""The result of an unfinished game with best play, for the side to move: 1, a half or 0."""

_KNOWN: dict[object, dict[str, int]] = {}


def by_minimax(game: Game) -> float:
    solver = exhaustive.Game(game.position)
    solver.known = _KNOWN.setdefault((game.position.shape, game.position.rule), {})
    score = solver.best(solver.player)
    return 1 if score > 0 else 0 if score < 0 else 0.5


def by_alphabeta(game: Game) -> float:
    return _alphabeta(game.position)


@cache
def _alphabeta(position: Position) -> float:
    exact = search(position, engine="alphabeta", seconds=3_600)
    return SCORES[exact.of(exact.move).verdict]


def by_bitbully(game: Game) -> float:
    from benchmarks.four_opening import SOLVER, board_of  # the tests use this module without BitBully

    board = board_of(tuple((move.square - 1) % 7 for move in game.log))
    score = 1 if board.canWin() else SOLVER.negamax(board, -1, 1, 0)
    return 1 if score > 0 else 0 if score < 0 else 0.5


BOARDS = {
    "3×3": (shape_of("3x3", 3, "freestyle"), None, by_minimax, 150),
    "4×4, three in a line": (shape_of("4x4", 3, "freestyle"), None, by_alphabeta, 30),
    "4×4": (shape_of("4x4", 4, "freestyle"), None, by_alphabeta, 20),
    "4×5, gravity": (shape_of("4x5", 4, "gravity"), None, by_alphabeta, 20),
    "7×7, standard, the last 8 squares": (shape_of("7x7", 5, "standard"), 8, by_minimax, 25),
    "7×7, renju, the last 8 squares": (shape_of("7x7", 5, "renju"), 8, by_minimax, 25),
    "6×7, gravity": (shape_of("6x7", 4, "gravity"), None, by_bitbully, 60),
}
"""The shape, the squares that are empty at the start if not all are, the solver and the number of games."""


def result_for(player: str, game: Game, solver: Solver) -> float:
    position = game.position
    if position.finished:
        return float(position.winner == player) if position.winner else 0.5
    return solver(game) if position.player == player else 1 - solver(game)


def make_game(board: str, rng: Random) -> Game:
    shape, empty, solver, _ = BOARDS[board]
    game = Game.set_up(tense_position(shape, empty, rng)) if empty else Game(Position.empty(shape))
    care = {side: rng.choice((0.2, 0.5, 0.9)) for side in "XO"}
    set_up = 0 if empty else rng.choice([0] * 9 + [2])
    while not game.position.finished:
        position, player = game.position, game.position.player
        urgent = rng.random() > 0.1 and (winning_moves(position) or blocking_moves(position))
        squares = urgent or position.legal_squares
        squares = rng.sample(squares, len(squares))
        if rng.random() < care[player]:
            best = result_for(player, game, solver)
            keeps = (each for each in squares if result_for(player, game.play(each, "you"), solver) == best)
            squares = [next(keeps, squares[0])]
        game = game.play(squares[0], "set up" if len(game.log) < set_up else "you")
    first = len(game.start.log) + 1
    return game.at(rng.randint(first, len(game.log))) if rng.random() < 0.15 else game


def winning_squares(position: Position, player: str) -> list[int]:
    turn = position._replace(player=player)
    return [square for square in turn.legal_squares if turn.play(square).winning_squares]


def can_fork(position: Position, player: str) -> bool:
    turn = position._replace(player=player)
    afters = (turn.play(square) for square in turn.legal_squares)
    return any(after.winning_squares or len(winning_squares(after, player)) > 1 for after in afters)


def is_block(position: Position, played: int, block: int) -> bool:
    """Whether the other side threatened a win or a fork, which the block stops and the move does not."""
    rival = opponent(position.player)
    if threats := winning_squares(position, rival):
        return threats == [block] and played != block
    positions = position, position.play(played), position.play(block)
    return [can_fork(each, rival) for each in positions] == [True, True, False]


def results_for_x(game: Game, solver: Solver) -> dict[int, float]:
    """X's result with best play, by the number of marks."""
    numbers = range(len(game.start.log), len(game.log) + 1)
    return {number: result_for("X", game.at(number), solver) for number in numbers}


def real_mistakes(game: Game, solver: Solver) -> set[int]:
    truth = results_for_x(game, solver)
    return {number for number in truth if truth.get(number - 1, truth[number]) != truth[number]}


def claims(game: Game, found: Review, solver: Solver) -> Iterator[tuple[str, bool, bool]]:
    """Each claim in a review's words: its kind, whether it is stated as a fact, and whether it is true."""
    truth, real, shape = results_for_x(game, solver), real_mistakes(game, solver), game.position.shape
    first, rest = min(truth), found.text

    def result(player: str, number: int) -> float:
        return truth[number] if player == "X" else 1 - truth[number]

    for number, player, played, better, text in found.mistakes:
        rest, before = rest.replace(text, ""), game.at(number - 1)
        was, now = result(player, number - 1), result(player, number)
        instead = result_for(player, before.play(better, "you"), solver)
        names = f"{player} took {shape.name_move(played)}, but (a block at )?{shape.name_move(better)}"
        hedge, harm, block, promise = re.fullmatch(
            rf"Move {number} (may have |seems to |)(.*): {names} (.*)\.", text
        ).groups()
        harm = re.sub("(cut|raise) X's chances.*", "cut the chances", harm).replace(opponent(player), "…")
        harms = {
            "decided it": was > now == 0 and max(real) == number and game.position.winner == opponent(player),
            "let a win slip": was == 1 > now,
            "let … force a win": was > now == 0,
            "cut the chances": was > now,
        }
        yield hedge + harm, not hedge, harms[harm]
        promises = {
            "would have won": instead == 1,
            "would have drawn": instead == 0.5,
            "looks better": instead > now,
            "looks like the best chance": instead == was,
        }
        yield promise, promise.startswith("would"), promises[promise]
        if block:
            yield "a block at", True, is_block(before.position, played, better)

    for sentence in re.findall(r"\S[^.]*\.", rest):
        if said := re.fullmatch(r"(.) could force a win after move (\d+), and perhaps sooner\.", sentence):
            yield "could force a win after move", True, result(said[1], int(said[2])) == 1
        elif said := re.fullmatch(r"(.) could force a win before the first logged move\.", sentence):
            yield "could force a win before the first logged move", True, result(said[1], first) == 1
        elif said := re.fullmatch(r"No logged move decided it: (.) could already force a win\.", sentence):
            yield "no logged move decided it", True, result(said[1], first) == 1 and not real
        elif said := re.fullmatch(r"At move (\d+), (.) missed a block at (.*), though (.*)\.", sentence):
            number, position = int(said[1]), game.at(int(said[1]) - 1).position
            [block] = [square for square in position.legal_squares if shape.name_move(square) == said[3]]
            yield "missed a block", True, is_block(position, game.log[number - 1].square, block)
            yield said[4], "probably" not in said[4], result(said[2], number - 1) == 0
        else:
            is_draw = game.position.finished and not game.position.winner
            is_fact, is_true = {
                "A fair draw: neither side missed a win.": (True, is_draw and not real and not first),
                "No logged move was a mistake.": (True, not real),
                "A draw.": (True, is_draw),
                "The review found no mistake": (False, not real),
            }[kind := sentence.partition(",")[0]]
            yield kind.rstrip("."), is_fact, is_true


def long_games(seed: int) -> Iterator[Game]:
    """Games of 35 to 45 moves on 15x15, between the levels Medium and Hard."""
    rng = Random(f"{seed} 15×15")
    while True:
        game, levels = Game(Position.empty(15)), {side: rng.choice(("Medium", "Hard")) for side in "XO"}
        while not game.position.finished and len(game.log) < 45:
            game = game.play(move_at_level(levels[game.position.player], game.position, rng), "you")
        if game.position.finished and len(game.log) >= 35:
            yield game


def time_long_games(seed: int, games: int) -> None:
    """No solver can judge these. Hint at move 11 is the yardstick of time."""
    times = [
        median_seconds({"review": partial(review, game), "hint": partial(search, game.at(10).position)}, 1)
        for game in islice(long_games(seed), games)
    ]
    reviews, hints = ([each[name] for each in times] for name in ("review", "hint"))
    row = [games, f"{mean(reviews):.1f} s", f"{max(reviews):.1f} s", f"{sum(reviews) / sum(hints):.1f}"]
    print_table(["Games of 35 to 45 moves on 15×15", "Mean CPU time", "Longest", "As many hints"], [row])


def judge(seed: int, games: int | None, boards: Iterable[str]) -> None:
    said = Counter[tuple[str, bool, bool]]()

    def row(board: str) -> list[object]:
        *_, solver, usual = BOARDS[board]
        own, due, hits, misses, seconds = Counter[tuple[str, bool, bool]](), 0, 0, 0, 0.0
        for number in range(games or usual):
            game, started = make_game(board, Random(f"{seed} {board} {number}")), process_time()
            found = review(game)
            seconds += process_time() - started
            own.update(claims(game, found, solver))
            real, named = real_mistakes(game, solver), {mistake.number for mistake in found.mistakes}
            due, hits, misses = due + min(len(real), 3), hits + len(named & real), misses + len(named - real)
        said.update(own)
        facts = [is_true for _, is_fact, is_true in own.elements() if is_fact]
        counts = games or usual, len(facts), facts.count(False), own.total() - len(facts)
        share = f"{hits} of {due} ({hits / max(due, 1):.0%})"
        return [board, *counts, share, misses, f"{seconds / (games or usual):.2f} s"]

    headings = ["Board", "Games", "Facts stated", "False", "Estimates"]
    headings += ["Real mistakes named, up to three a game", "Named, but no mistake", "CPU time a game"]
    print_table(headings, map(row, boards))
    kinds = sorted({(not is_fact, kind) for kind, is_fact, _ in said})
    print_table(
        ["Words", "Stated as", "True", "False"],
        (
            [
                kind,
                "Estimate" if hedged else "Fact",
                said[kind, not hedged, True],
                said[kind, not hedged, False],
            ]
            for hedged, kind in kinds
        ),
    )


def run(seed: int = 0, games: int | None = None, boards: Sequence[str] = (*BOARDS, "15×15")) -> None:
    judge(seed, games, [board for board in boards if board != "15×15"])
    if "15×15" in boards:
        time_long_games(seed, games or 8)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("boards", nargs="*", default=argparse.SUPPRESS, help="; ".join([*BOARDS, "15×15"]))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--games", type=int, help="for each board")
    run(**vars(parser.parse_args()))
