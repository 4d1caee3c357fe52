"""VCT, victory by continuous threats: a win in which each move makes a four or threatens a win by fours.

The search is best first, as a proof-number search is. Each position has a *cost*, a guess at how hard it
will be to prove, and each step works on the cheapest attack, against its best defence. The costs only
steer: every defence is worked out, so a proof is a real one.
"""

from math import fsum, inf, sqrt
from operator import attrgetter

from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits.board import DRAWN, Attack, PackedBoard, more_than_one, one_of, squares_in, win_after
from xl_ttt.search.mcts.choice import ranking
from xl_ttt.search.mcts.tree import EFFORT, EFFORT_AT_THE_ROOT, Edge, Path, SearchNode, Tree
from xl_ttt.search.mcts.vcf import VcfProver, defences, take_if_quicker, win_by_fours

# The costs of any move, of one that has won before, of one that may be no threat, and of a waiting reply.
MOVE, FAMILIAR, UNTRIED, WAITING = 0.15, 0.3, 1.3, 0.21
NODES_REMEMBERED = 5_000
_cost = attrgetter("cost")


class AttackerNode:
    """A position with the attacker to move, after its `last` threat and the `reply` to that."""

    __slots__ = ("attack", "board", "cost", "last", "moves", "related", "reply", "unlisted")

    def __init__(self, board: PackedBoard, last: int, reply: int, related: int) -> None:
        self.board, self.last, self.reply = board, last, reply
        self.related = related
        """The lines through the marks of the attack so far."""
        self.attack: Attack = ()
        self.moves: list[AttackingMove] = []
        self.cost = self.unlisted = inf
        """The cost of the moves that are not yet listed."""


class AttackingMove:
    """One of the attacker's moves. Its price is the part of its cost that the replies do not change."""

    __slots__ = ("board", "cost", "longest_defence", "price", "replies", "square", "waiting")

    board: PackedBoard
    waiting: list[int]
    """The replies that are looked at only once the others are refuted."""

    def __init__(self, square: int, price: float, doubt: float = 0) -> None:
        self.square, self.price, self.cost = square, price, price + doubt
        self.replies: dict[AttackerNode, int] = {}
        """The positions that are still to be proven, each with the reply that leads to it."""
        self.longest_defence: Attack = ()
        """The longest play after a reply that is refuted."""


class ThreatSearch:
    """Looks for one side's wins that beat a score. It keeps its work from one call to the next."""

    def __init__(self, budget: Budget, score: int = DRAWN) -> None:
        self._budget, self._score = budget, score
        self._nodes: dict[tuple[int, int], AttackerNode] = {}
        self._winners: dict[tuple[int, int], int] = {}
        self.steps = 0

    def attack(self, board: PackedBoard, steps: int, last: int = 0, reply: int = 0) -> Attack:
        """A win for the side to move, if so many more steps find one before the time is up."""
        node, end = self._node(board, last, reply, 0), self.steps + steps
        while self.steps < end and not (node.attack or node.cost == inf or self._budget.is_out_of_time()):
            self.steps += 1
            self._attack(node)
            if len(self._nodes) > NODES_REMEMBERED:
                self._nodes.clear()
                break
        return node.attack

    def remember(self, last: int, reply: int, square: int) -> None:
        """Note a winning move, to try first after the same two moves or, failing that, the same threat."""
        self._winners[last, reply] = 1 << square
        self._winners[last, 0] = self._winners.get((last, 0), 0) | 1 << square

    def _node(self, board: PackedBoard, last: int, reply: int, related: int) -> AttackerNode:
        if node := self._nodes.get(key := (board.empty, board.own)):
            return node
        node = self._nodes[key] = AttackerNode(board, last, reply, related)
        if (fours := win_by_fours(board, EFFORT)) and win_after(board, len(fours)) > self._score:
            node.attack = fours
        elif win_after(board, 5) > self._score and not more_than_one(blocks := board.threats()):
            if blocks:
                node.moves = [AttackingMove(one_of(blocks), MOVE)]
            else:
                winners = self._winners.get((last, reply), 0) & board.empty or self._winners.get((last, 0), 0)
                node.moves = [AttackingMove(square, FAMILIAR) for square in squares_in(winners & board.empty)]
                node.unlisted = _guess(node)
            node.cost = node.moves[0].cost if node.moves else node.unlisted
        return node

    def _attack(self, node: AttackerNode) -> None:
        move = min(node.moves, key=_cost, default=None)
        if not move or move.cost > node.unlisted:
            node.moves += _unlisted_moves(node)
            node.unlisted = inf
        elif self._defend(node, move):
            node.attack, node.moves = (move.square, *move.longest_defence), []
            if not node.board.threats():
                self.remember(node.last, node.reply, move.square)
        node.cost = min([node.unlisted, *map(_cost, node.moves)])

    def _defend(self, node: AttackerNode, move: AttackingMove) -> bool:
        """Work on the reply that is hardest to refute, and say whether all are now refuted."""
        if move.replies:
            hardest = max(move.replies, key=_cost)
            if not hardest.attack and hardest.cost < inf:  # another path to it may have settled it
                self._attack(hardest)
        elif not self._threatens(node, move):
            move.cost = inf
            return False
        while True:
            for after in [after for after in move.replies if after.attack]:
                move.longest_defence = max(
                    move.longest_defence, (move.replies.pop(after), *after.attack), key=len
                )
            if move.replies or not move.waiting:
                break
            self._answer(node, move, move.waiting.pop())
        costs = [*map(_cost, move.replies)]
        move.cost = move.price + (max(costs, default=0) + fsum(costs)) / 2 + WAITING * len(move.waiting)
        return not costs

    def _threatens(self, node: AttackerNode, move: AttackingMove) -> bool:
        """Make the move and, if it threatens a win that is quick enough, list the replies."""
        if not node.board.allows(move.square):
            return False
        board = node.board.play(move.square)
        threat = () if board.wins() else win_by_fours(board.null_move(), EFFORT)
        if not threat or win_after(board, 1 + len(threat)) <= self._score or not (legal := board.legal()):
            return False
        replies = (defences(board, threat) | 1 << threat[0]) & legal
        if replies != legal:
            move.longest_defence = (one_of(legal ^ replies), *threat)
        move.board, move.waiting = board, []
        for reply in squares_in(replies):
            if reply in threat:
                self._answer(node, move, reply)
            else:
                move.waiting.append(reply)
        return True

    def _answer(self, node: AttackerNode, move: AttackingMove, reply: int) -> None:
        if node.board.threats():  # the defender's four only delayed the attack
            last, related = node.last, node.related and node.related | node.board.lines.through[move.square]
        else:
            last, related = move.square, node.related | node.board.lines.through[move.square]
        move.replies[self._node(move.board.play(reply), last, reply, related)] = reply


def quickest(board: PackedBoard, steps: int, budget: Budget, score: int = DRAWN) -> Attack:
    """The shortest win that so many steps can find for the side to move, if it beats the score."""
    best: Attack = ()
    while attack := (search := ThreatSearch(budget, score)).attack(board, steps):
        best, score, steps = attack, win_after(board, len(attack)), steps - search.steps
    return best


def _guess(node: AttackerNode) -> float:
    """A position's first cost. The more ways there are to go on with the attack, the lower it is."""
    board = node.board
    threes, twos = board.own_lines(2), board.own_lines(3)
    ways = (board.gaps(threes) | board.crossings(twos)) & board.gaps(twos & (node.related or twos))
    return 10 / (4.5 + ways.bit_count() + 0.14 * threes.bit_count() + 0.11 * twos.bit_count())


def _unlisted_moves(node: AttackerNode) -> list[AttackingMove]:
    """The other moves that may make a threat. One is cheaper for each line that it builds or spoils."""
    board = node.board
    threes, twos, theirs = board.own_lines(2), board.own_lines(3), board.other_lines(3)
    ones, fours, near = (
        board.own_lines(4) ^ twos,
        board.gaps(threes),
        board.gaps(twos & (node.related or twos)),
    )
    squares = board.gaps(twos) if threes else board.crossings(twos)

    def merit(square: int) -> float:
        through = board.lines.through[square]
        built = 0.31 * ((twos ^ threes) & through).bit_count() + 0.18 * (ones & through).bit_count()
        spoilt = 0.07 * (theirs & through).bit_count()
        return built + spoilt + 0.51 * (fours >> square & 1) + 0.68 * (near >> square & 1)

    squares &= ~sum(1 << move.square for move in node.moves)
    ranked = sorted((-merit(square), square) for square in squares_in(squares))
    return [
        AttackingMove(square, MOVE + flaw - ranked[0][0] + 0.07 * rank, UNTRIED)
        for rank, (flaw, square) in enumerate(ranked)
    ]


# The steps that a search of threats gets: to repeat a proof, in any position, and where a win is known.
REPEAT_STEPS, QUICK_STEPS, THOROUGH_STEPS = 15, 100, 500
VISITS_FOR_A_STEP = 16
LOST = 0.2
"""Below this value, what refuted one of a node's moves is tried against the others."""
CHOICES_CHECKED = 8


class VctProver(VcfProver):
    """Also proves wins by open threes: for the first moves, in much-visited nodes, and against the choice."""

    safe_lead, worth_proving = 0.33, inf
    may_be_quicker = True

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self._searches = ThreatSearch(budget), ThreatSearch(budget)
        """For the side to move at the root, and for the other."""
        self._repeats_left = budget.simulations

    def begin(self, tree: Tree) -> None:
        self._look_for_a_win(tree, QUICK_STEPS)

    def follow(self, tree: Tree, path: Path) -> None:
        root, last = tree.root, 0
        if root.floor <= DRAWN and (steps := _steps_due(root)):
            take_if_quicker(tree, self._searches[0].attack(root.board, steps))
        for depth, (node, edge) in enumerate(path, 1):
            child, search = edge.child, self._searches[depth % 2]
            if child.proven is None:
                if child.visits % VISITS_FOR_A_STEP == 0 or edge.tested < node.refuted:
                    self._refute(node, edge, search, last)
            elif child.best and child.proven > DRAWN:
                node.refuted += 1
                search.remember(last, edge.square, child.best.square)
            last = edge.square
        # Otherwise the win found on each move might be slower than the one announced a move before.
        if self.may_be_quicker and root.floor > DRAWN:
            self.may_be_quicker = False
            self._look_for_a_win(tree, THOROUGH_STEPS)

    def finish(self, tree: Tree) -> None:
        """Look for a win by threats against the first choice, and against the next if that demotes it."""
        checked: set[Edge] = set()
        while len(checked) < CHOICES_CHECKED and (edge := tree.first_moves[ranking(tree)[0]]) not in checked:
            checked.add(edge)
            board, score = edge.child.board, edge.child.proven
            may_lose_sooner = score is None or score > DRAWN
            if may_lose_sooner and (attack := quickest(board, QUICK_STEPS, self.budget, score or DRAWN)):
                tree.prove(edge.square, win_after(board, len(attack)), attack)

    def _refute(self, node: SearchNode, edge: Edge, search: ThreatSearch, last: int) -> None:
        """Look for a win by threats against a move. Most replies to a winning move lose in the same way."""
        child = edge.child
        steps = _steps_due(child) * (1 if last else 3)  # an oversight in a first move loses the game
        if repeats := edge.tested < node.refuted and node.value < LOST and self._repeats_left > 0:
            edge.tested, steps = node.refuted, steps + REPEAT_STEPS
        if steps and node.proven is None:
            before = search.steps
            if attack := search.attack(child.board, steps, last, edge.square):
                child.best = None
                child.set_proven(score := win_after(child.board, len(attack)), attack)
                node.take_proof(edge, -score)
                node.refuted += 1
            self._repeats_left -= repeats * (search.steps - before)

    def _look_for_a_win(self, tree: Tree, steps: int) -> None:
        board = tree.root.board
        take_if_quicker(tree, self.win(board, EFFORT_AT_THE_ROOT, thorough=True))
        take_if_quicker(tree, quickest(board, steps, self.budget, max(tree.root.floor, DRAWN)))


def _steps_due(node: SearchNode) -> int:
    """The steps for a node's search of threats: some whenever its visits double, more if it looks won."""
    visits = node.visits
    if visits < 2 * VISITS_FOR_A_STEP or visits & visits - 1:
        return 0
    return int(visits / VISITS_FOR_A_STEP * (2 * node.value) * sqrt(2 * node.value))
