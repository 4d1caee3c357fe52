"""VCT, victory by continuous threats: a win in which each move makes a four or threatens a win by fours.

The search is best first, as a proof-number search is. Each position has a *cost*, a guess at how hard it
will be to prove, and each step works on the cheapest attack, against its best defence. The costs only
steer: every defence is worked out, so a proof is a real one.
"""

from math import fsum, inf
from operator import attrgetter

from xl_ttt.search.bits.board import Attack, PackedBoard, one_of, several, squares_in
from xl_ttt.search.bits.scores import DRAWN, win_after
from xl_ttt.search.budget import Budget
from xl_ttt.search.mcts.threats import EFFORT, defences, win_by_fours

# The costs of any move, of one that has won before, of one that may be no threat, and of a waiting reply.
MOVE, FAMILIAR, UNTRIED, WAITING = 0.15, 0.3, 1.3, 0.21
GOALS_REMEMBERED = 5_000
_cost = attrgetter("cost")


class Goal:
    """A position with the attacker to move, after its `last` threat and the `reply` to that."""

    __slots__ = ("attack", "board", "cost", "last", "moves", "related", "reply", "unlisted")

    def __init__(self, board: PackedBoard, last: int, reply: int, related: int) -> None:
        self.board, self.last, self.reply = board, last, reply
        self.related = related
        """The lines through the marks of the attack so far."""
        self.attack: Attack = ()
        self.moves: list[Move] = []
        self.cost = self.unlisted = inf
        """The cost of the moves that are not yet listed."""


class Move:
    """One of the attacker's moves. Its price is the part of its cost that the replies do not change."""

    __slots__ = ("board", "cost", "goals", "price", "resistance", "square", "waiting")

    board: PackedBoard
    waiting: list[int]
    """The replies that are looked at only once the others are refuted."""

    def __init__(self, square: int, price: float, doubt: float = 0) -> None:
        self.square, self.price, self.cost = square, price, price + doubt
        self.goals: dict[Goal, int] = {}
        """What is still to be proven, each with the reply that leads to it."""
        self.resistance: Attack = ()
        """The longest play after a reply that is refuted."""


class ThreatSearch:
    """Looks for one side's wins that beat a score. It keeps its work from one call to the next."""

    def __init__(self, budget: Budget, score: int = DRAWN) -> None:
        self._budget, self._score = budget, score
        self._goals: dict[tuple[int, int], Goal] = {}
        self._winners: dict[tuple[int, int], int] = {}
        self.steps = 0

    def attack(self, board: PackedBoard, steps: int, last: int = 0, reply: int = 0) -> Attack:
        """A win for the side to move, if so many more steps find one before the time is up."""
        goal, end = self._goal(board, last, reply, 0), self.steps + steps
        while self.steps < end and not (goal.attack or goal.cost == inf or self._budget.is_out_of_time()):
            self.steps += 1
            self._attack(goal)
            if len(self._goals) > GOALS_REMEMBERED:
                self._goals.clear()
                break
        return goal.attack

    def remember(self, last: int, reply: int, square: int) -> None:
        """Note a winning move, to try first after the same two moves or, failing that, the same threat."""
        self._winners[last, reply] = 1 << square
        self._winners[last, 0] = self._winners.get((last, 0), 0) | 1 << square

    def _goal(self, board: PackedBoard, last: int, reply: int, related: int) -> Goal:
        if goal := self._goals.get(key := (board.empty, board.own)):
            return goal
        goal = self._goals[key] = Goal(board, last, reply, related)
        if (fours := win_by_fours(board, EFFORT)) and win_after(board, len(fours)) > self._score:
            goal.attack = fours
        elif win_after(board, 5) > self._score and not several(blocks := board.threats()):
            if blocks:
                goal.moves = [Move(one_of(blocks), MOVE)]
            else:
                winners = self._winners.get((last, reply), 0) & board.empty or self._winners.get((last, 0), 0)
                goal.moves = [Move(square, FAMILIAR) for square in squares_in(winners & board.empty)]
                goal.unlisted = _guess(goal)
            goal.cost = goal.moves[0].cost if goal.moves else goal.unlisted
        return goal

    def _attack(self, goal: Goal) -> None:
        move = min(goal.moves, key=_cost, default=None)
        if not move or move.cost > goal.unlisted:
            goal.moves += _unlisted_moves(goal)
            goal.unlisted = inf
        elif self._defend(goal, move):
            goal.attack, goal.moves = (move.square, *move.resistance), []
            if not goal.board.threats():
                self.remember(goal.last, goal.reply, move.square)
        goal.cost = min([goal.unlisted, *map(_cost, goal.moves)])

    def _defend(self, goal: Goal, move: Move) -> bool:
        """Work on the reply that is hardest to refute, and say whether all are now refuted."""
        if move.goals:
            hardest = max(move.goals, key=_cost)
            if not hardest.attack and hardest.cost < inf:  # another path to it may have settled it
                self._attack(hardest)
        elif not self._threatens(goal, move):
            move.cost = inf
            return False
        while True:
            for after in [after for after in move.goals if after.attack]:
                move.resistance = max(move.resistance, (move.goals.pop(after), *after.attack), key=len)
            if move.goals or not move.waiting:
                break
            self._answer(goal, move, move.waiting.pop())
        costs = [*map(_cost, move.goals)]
        move.cost = move.price + (max(costs, default=0) + fsum(costs)) / 2 + WAITING * len(move.waiting)
        return not costs

    def _threatens(self, goal: Goal, move: Move) -> bool:
        """Make the move and, if it threatens a win that is quick enough, list the replies."""
        if not goal.board.allows(move.square):
            return False
        board = goal.board.play(move.square)
        threat = () if board.wins() else win_by_fours(board.passed(), EFFORT)
        if not threat or win_after(board, 1 + len(threat)) <= self._score or not (legal := board.legal()):
            return False
        replies = (defences(board, threat) | 1 << threat[0]) & legal
        if replies != legal:
            move.resistance = (one_of(legal ^ replies), *threat)
        move.board, move.waiting = board, []
        for reply in squares_in(replies):
            if reply in threat:
                self._answer(goal, move, reply)
            else:
                move.waiting.append(reply)
        return True

    def _answer(self, goal: Goal, move: Move, reply: int) -> None:
        if goal.board.threats():  # the defender's four only delayed the attack
            last, related = goal.last, goal.related and goal.related | goal.board.lines.through[move.square]
        else:
            last, related = move.square, goal.related | goal.board.lines.through[move.square]
        move.goals[self._goal(move.board.play(reply), last, reply, related)] = reply


def quickest(board: PackedBoard, steps: int, budget: Budget, score: int = DRAWN) -> Attack:
    """The shortest win that so many steps can find for the side to move, if it beats the score."""
    best: Attack = ()
    while attack := (search := ThreatSearch(budget, score)).attack(board, steps):
        best, score, steps = attack, win_after(board, len(attack)), steps - search.steps
    return best


def _guess(goal: Goal) -> float:
    """The more ways there are to go on with the attack, the sooner it should be proven."""
    board = goal.board
    threes, twos = board.own_lines(2), board.own_lines(3)
    ways = (board.gaps(threes) | board.crossings(twos)) & board.gaps(twos & (goal.related or twos))
    return 10 / (4.5 + ways.bit_count() + 0.14 * threes.bit_count() + 0.11 * twos.bit_count())


def _unlisted_moves(goal: Goal) -> list[Move]:
    """The other moves that may make a threat. One is cheaper for each line that it builds or spoils."""
    board = goal.board
    threes, twos, theirs = board.own_lines(2), board.own_lines(3), board.other_lines(3)
    ones, fours, near = (
        board.own_lines(4) ^ twos,
        board.gaps(threes),
        board.gaps(twos & (goal.related or twos)),
    )
    squares = board.gaps(twos) if threes else board.crossings(twos)

    def merit(square: int) -> float:
        through = board.lines.through[square]
        built = 0.31 * ((twos ^ threes) & through).bit_count() + 0.18 * (ones & through).bit_count()
        spoilt = 0.07 * (theirs & through).bit_count()
        return built + spoilt + 0.51 * (fours >> square & 1) + 0.68 * (near >> square & 1)

    squares &= ~sum(1 << move.square for move in goal.moves)
    ranked = sorted((-merit(square), square) for square in squares_in(squares))
    return [
        Move(square, MOVE + flaw - ranked[0][0] + 0.07 * rank, UNTRIED)
        for rank, (flaw, square) in enumerate(ranked)
    ]
