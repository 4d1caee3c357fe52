"""The computer as an opponent: its settings, and how each level chooses a move from a search."""

from math import inf
from random import Random
from typing import Literal, NamedTuple

from xl_ttt.rules import FOUR_IN_A_ROW, Player, Position, Shape, opponent
from xl_ttt.search import DEFAULT_ENGINE, DEFAULT_SIMULATIONS, ENGINES, MAX_SIMULATIONS, Progress, search
from xl_ttt.search.analysis import Analysis, MoveAnalysis

Side = Literal["X", "O", "Both"]
SIDES: tuple[Side, ...] = ("X", "O", "Both")
DEFAULT_SECONDS = 10
_MOST_OVERRATED = 8
"""To a short-sighted level, a square may look up to so many times as good as it is."""
_SQUARES_CONSIDERED = 8


class Careless(NamedTuple):
    """A level on 3x3, where every move is proven, so a weaker player must sometimes move at random."""

    epsilon: float
    """How often it picks a move at random instead of the engine's first choice."""
    sees_wins: bool = True
    """Whether it always takes a win in one."""
    sees_threats: bool = True
    """Whether its random moves avoid those that lose at once."""
    simulations: int = MAX_SIMULATIONS

    def choose(self, position: Position, analysis: Analysis, rng: Random) -> int:
        best = analysis.of(analysis.ranking[0])
        if rng.random() >= self.epsilon or (self.sees_wins and _is_within(best, "win", 1)):
            return best.square
        moves = [analysis.of(square) for square in analysis.ranking]
        if self.sees_threats:
            moves = [move for move in moves if not _is_within(move, "loss", 1)] or [best]
        return rng.choice(moves).square


class ShortSighted(NamedTuple):
    """A level on a larger board, which plays as a weaker person does. It always wins or blocks in one."""

    sight: float
    """The longest forced win or loss that it notices, in the winner's moves."""
    judgement: float
    """How often it plays the search's first choice, rather than the square that looks best."""
    care: float
    """How often it looks for forks, its own and the other side's."""
    epsilon: float = 0
    """How often it considers the squares in a random order, rather than by how good they look."""
    simulations: int = 100
    """The most that it searches."""

    def choose(self, position: Position, analysis: Analysis, rng: Random) -> int:
        from xl_ttt.game import one_move_ahead as ahead  # most clicks are at the top level or on 3x3

        if urgent := ahead.winning_moves(position) or ahead.blocking_moves(position):
            return rng.choice(urgent)
        best = analysis.of(analysis.ranking[0])
        if _is_within(best, "win", self.sight) or rng.random() < self.judgement:
            return best.square
        squares = [move.square for move in analysis.moves if not _is_within(move, "loss", self.sight)]
        if self.epsilon and rng.random() < self.epsilon:
            rng.shuffle(squares)
        else:
            values = ahead.square_values(position)
            squares.sort(key=lambda square: values[square] * rng.uniform(1, _MOST_OVERRATED), reverse=True)
        squares = squares[:_SQUARES_CONSIDERED] or [best.square]
        if rng.random() >= self.care:
            return squares[0]
        safe = (square for square in squares if ahead.is_safe(position, square))
        # Under gravity, the square that makes two threats may also open the other side's winning one.
        forks = [each for each in ahead.forks(position) if not ahead.winning_moves(position.after(each))]
        return next(iter(forks or safe), squares[0])


def _is_within(move: MoveAnalysis, verdict: str, moves: float) -> bool:
    return move.verdict == verdict and move.distance is not None and move.distance <= moves


Level = Careless | ShortSighted
LEVELS: dict[str, tuple[Level, Level, Level]] = {
    "Easy": (
        Careless(0.8, sees_wins=False, sees_threats=False),
        ShortSighted(0, judgement=0, care=0, epsilon=1),
        ShortSighted(1, judgement=0, care=0.7),
    ),
    "Medium": (
        Careless(0.45, sees_threats=False),
        ShortSighted(3, judgement=0, care=1, epsilon=0.8),
        ShortSighted(3, judgement=0.3, care=1),
    ),
    "Hard": (
        Careless(0.25),
        ShortSighted(inf, judgement=0.3, care=1),
        ShortSighted(inf, judgement=0.8, care=1),
    ),
    "Perfect": (Careless(0), Careless(0), Careless(0)),
}
"""Each level on 3x3, in Four in a row on 6x7, and on any other board.

On 6x7 the network's first choice is seldom wrong even in a short search, so the levels trust it less.
"""
LEVEL_WORDS = {name: name for name in LEVELS} | {"Expert": "Perfect"}
"""Every word that is read as a level, on any board, and the key of `LEVELS` that it stands for."""


def level_name(word: str, shape: Shape) -> str:
    """What a level is called on a board. The top one is Perfect only where it cannot lose."""
    level = LEVEL_WORDS[word]
    return "Expert" if level == "Perfect" and not shape.is_tiny else level


def level_names(shape: Shape) -> tuple[str, ...]:
    """The levels to offer on a board, from the weakest."""
    return tuple(level_name(level, shape) for level in LEVELS)


def level_for(word: str, position: Position) -> Level:
    tiny, four, other = LEVELS[LEVEL_WORDS[word]]
    return tiny if position.shape.is_tiny else four if position.shape == FOUR_IN_A_ROW else other


class Computer(NamedTuple):
    """The opponent, as the settings describe it."""

    side: Side = "X"
    simulations: int = DEFAULT_SIMULATIONS
    engine: str = DEFAULT_ENGINE
    level: str = "Perfect"
    seed: int | None = None
    seconds: float = DEFAULT_SECONDS

    @property
    def own_mark(self) -> Player:
        """The mark that the computer plays if it moves first."""
        return "X" if self.side == "Both" else self.side

    @property
    def human_mark(self) -> Player:
        """The mark that the human plays if they move first."""
        return "X" if self.side == "Both" else opponent(self.side)

    def plays(self, player: Player) -> bool:
        return self.side in (player, "Both")

    def analyse(
        self, position: Position, progress: Progress | None = None, *, to_move: bool = False
    ) -> Analysis:
        """Search. With `to_move`, stop at the level's limit, or as soon as the move is settled."""
        most = level_for(self.level, position).simulations if to_move else self.simulations
        return search(
            position,
            min(self.simulations, most),
            engine=self.engine,
            seed=self.seed,
            seconds=self.seconds,
            progress=progress,
            move_only=to_move,
        )

    def choose(self, position: Position, analysis: Analysis) -> int:
        """The square that it takes at its level."""
        # The board joins the seed, or a seeded game would be careless on every move or on none.
        rng = Random(None if self.seed is None else f"{self.seed} {position.marks}")
        level = level_for(self.level, position)
        if self.engine not in ENGINES and LEVEL_WORDS[self.level] == "Perfect":
            return analysis.ranking[0]  # or nobody could play against an engine of their own
        # A level's promises rest on proofs, which the engine may not give, or may get wrong.
        is_proven = self.engine in ENGINES and all(move.verdict for move in analysis.moves)
        if position.shape.is_tiny and not is_proven:
            analysis = _reranked(analysis, search(position, engine="alphabeta"))
        elif isinstance(level, ShortSighted) and self.engine != DEFAULT_ENGINE:
            usual = self._replace(engine=DEFAULT_ENGINE)
            analysis = _reranked(analysis, usual.analyse(position, to_move=True))
        return level.choose(position, analysis, rng)

    def move(self, position: Position) -> tuple[int, Analysis]:
        analysis = self.analyse(position, to_move=True)
        return self.choose(position, analysis), analysis


def _reranked(analysis: Analysis, proofs: Analysis) -> Analysis:
    """The proofs, with the quickest wins first and the quickest losses last. The engine breaks the ties."""

    def worth(square: int) -> float:
        move = proofs.of(square)
        return {"win": 1, "loss": -1}.get(move.verdict or "", 0) / (move.distance or 1)

    return proofs._replace(ranking=tuple(sorted(analysis.ranking, key=worth, reverse=True)))


def move_at_level(level: str, position: Position, rng: Random, seconds: float | None = None) -> int:
    """The square that the computer takes at one of `LEVEL_WORDS`, with its other settings as usual."""
    return Computer(level=level, seed=rng.getrandbits(32), seconds=seconds or inf).move(position)[0]
