"""What every engine returns."""

from typing import Literal, NamedTuple

from xl_ttt.rules import Player, Position

Verdict = Literal["win", "draw", "loss"]

FEWEST_TO_TRUST = 10
SCORES = {"win": 1.0, "draw": 0.5, "loss": 0.0}


class MoveAnalysis(NamedTuple):
    """What a search found out about one legal square, as seen by the side that would take it."""

    square: int
    wins: float = 0
    draws: float = 0
    losses: float = 0
    """The three share out the move's simulations. They are counts of games, except from mcts, which shares
    them in proportion to the chances that it estimates."""
    verdict: Verdict | None = None
    """The result with best play on both sides, where that is proven."""
    distance: int | None = None
    """For a proven win or loss, the moves that the winner needs, counting this one if it wins.

    It is exact from alphabeta, and from mcts on 3x3. On a larger board mcts gives the quickest win that
    it found, so there may be a quicker one.
    """

    @property
    def simulations(self) -> int:
        return round(self.wins + self.draws + self.losses)

    @property
    def win_rate(self) -> float | None:
        """The score that this move's simulations lead the engine to expect: win 1, draw 1/2, loss 0."""
        return (self.wins + self.draws / 2) / self.simulations if self.simulations else None

    @property
    def is_rough(self) -> bool:
        """Nothing is proven, and there are so few simulations that the win rate is mostly luck."""
        return self.verdict is None and self.simulations < FEWEST_TO_TRUST

    @property
    def verdict_text(self) -> str:
        """The verdict as a player says it: "wins in 2", "draws", "loses in 1", or nothing."""
        if self.verdict is None:
            return ""
        verb = {"win": "wins", "draw": "draws", "loss": "loses"}[self.verdict]
        return f"{verb} in {self.distance}" if self.distance else verb


class Analysis(NamedTuple):
    """The figures for every legal square of one position. A finished game has none."""

    player: Player
    moves: tuple[MoveAnalysis, ...] = ()
    """One for each legal square, in the order of the squares."""
    ranking: tuple[int, ...] = ()
    """The same squares, from the engine's first choice to its last."""
    nodes: int = 0
    """The positions that the engine stored or, for alphabeta, visited."""
    timed_out: bool = False
    """Whether the time limit ended the search before its simulations were spent."""
    line: tuple[int, ...] = ()
    """The play that the engine expects or, with a proof, the winning line. It starts with `move`."""
    position: Position | None = None
    """The position that was searched. An engine may leave it out, since `search` fills it in."""

    @property
    def move(self) -> int | None:
        """The square that the engine plays."""
        return self.ranking[0] if self.ranking else None

    @property
    def simulations(self) -> int:
        return sum(move.simulations for move in self.moves)

    def of(self, square: int) -> MoveAnalysis:
        """The figures for one legal square."""
        return {move.square: move for move in self.moves}[square]

    def records(self) -> list[dict[str, object]]:
        """Every figure, in one dictionary for each legal square: what `pandas.DataFrame` takes."""
        ranks = {square: rank for rank, square in enumerate(self.ranking, 1)}
        return [
            move._asdict()
            | {"simulations": move.simulations, "win_rate": move.win_rate, "rank": ranks.get(move.square)}
            for move in self.moves
        ]

    def _repr_svg_(self) -> str | None:
        """What a notebook displays."""
        from xl_ttt.pictures.heat_map import heat_map

        return self.position and heat_map(self.position, self)


def expected(move: MoveAnalysis) -> float:
    """A move's proven score, or else its win rate."""
    if move.verdict:
        return SCORES[move.verdict]
    return SCORES["draw"] if move.win_rate is None else move.win_rate


def by_win_rate(move: MoveAnalysis) -> float:
    """A sort key that puts a move with no simulations below all the others."""
    return -1.0 if move.win_rate is None else move.win_rate
