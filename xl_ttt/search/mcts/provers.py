"""What `mcts` proves by forcing moves, in each node of its tree and about its first moves."""

from math import inf, sqrt

from xl_ttt.search.bits.board import Attack, PackedBoard
from xl_ttt.search.bits.scores import DRAWN, win_after
from xl_ttt.search.budget import Budget
from xl_ttt.search.mcts.choice import ranking
from xl_ttt.search.mcts.phases import Path
from xl_ttt.search.mcts.threat_search import ThreatSearch, quickest
from xl_ttt.search.mcts.threats import defences, win_by_fours
from xl_ttt.search.mcts.tree import EFFORT_AT_THE_ROOT, Edge, Node, Tree

# The steps of a search of threats: to repeat a proof, in any position, and where there is a win.
REPEAT, GLANCE, HARD_LOOK = 15, 100, 500
VISITS_FOR_A_STEP = 16
LOST = 0.2
"""Below this value, what refuted one of a node's moves is tried against the others."""
CHOICES_CHECKED = 8


class Fours:
    """Proves wins in which every move makes a four."""

    safe_lead, worth_proving = 0.6, 0.8
    win = staticmethod(win_by_fours)

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def defences(self, board: PackedBoard, threat: Attack) -> int:
        return defences(board, threat) if threat else board.empty

    def ending(self, board: PackedBoard, score: int) -> Attack:
        if attack := self.win(board, EFFORT_AT_THE_ROOT, thorough=True):
            return attack
        if last_moves := board.last_stand():
            return last_moves
        block = self.win(board.passed(), EFFORT_AT_THE_ROOT, thorough=True)[:1]
        return block and block + self.win(board.play(block[0]), EFFORT_AT_THE_ROOT, thorough=True)

    def begin(self, tree: Tree) -> None:
        """Called before the first simulation."""
        _take_if_quicker(tree, self.win(tree.root.board, EFFORT_AT_THE_ROOT, thorough=True))

    def follow(self, tree: Tree, path: Path) -> None:
        """Called after each simulation."""

    def finish(self, tree: Tree) -> None:
        """Called after the last simulation."""


class Threats(Fours):
    """Also proves wins by open threes: for the first moves, in much-visited nodes, and against the choice."""

    safe_lead, worth_proving = 0.33, inf
    may_be_quicker = True

    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        self._searches = ThreatSearch(budget), ThreatSearch(budget)
        """For the side to move at the root, and for the other."""
        self._repeats_left = budget.simulations

    def begin(self, tree: Tree) -> None:
        self._look_for_a_win(tree, GLANCE)

    def follow(self, tree: Tree, path: Path) -> None:
        root, last = tree.root, 0
        if root.floor <= DRAWN and (steps := _steps_due(root)):
            _take_if_quicker(tree, self._searches[0].attack(root.board, steps))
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
            self._look_for_a_win(tree, HARD_LOOK)

    def finish(self, tree: Tree) -> None:
        """Look for a win by threats against the first choice, and against the next if that demotes it."""
        checked: set[Edge] = set()
        while len(checked) < CHOICES_CHECKED and (edge := tree.first_moves[ranking(tree)[0]]) not in checked:
            checked.add(edge)
            board, score = edge.child.board, edge.child.proven
            may_lose_sooner = score is None or score > DRAWN
            if may_lose_sooner and (attack := quickest(board, GLANCE, self.budget, score or DRAWN)):
                tree.prove(edge.square, win_after(board, len(attack)), attack)

    def _refute(self, node: Node, edge: Edge, search: ThreatSearch, last: int) -> None:
        """A quiet move that wins leaves some two hundred replies, and most lose just as the last did."""
        child = edge.child
        steps = _steps_due(child) * (1 if last else 3)  # an oversight in a first move loses the game
        if repeats := edge.tested < node.refuted and node.value < LOST and self._repeats_left > 0:
            edge.tested, steps = node.refuted, steps + REPEAT
        if steps and node.proven is None:
            before = search.steps
            if attack := search.attack(child.board, steps, last, edge.square):
                child.best = None
                child.settle(score := win_after(child.board, len(attack)), attack)
                node.take_proof(edge, -score)
                node.refuted += 1
            self._repeats_left -= repeats * (search.steps - before)

    def _look_for_a_win(self, tree: Tree, steps: int) -> None:
        board = tree.root.board
        _take_if_quicker(tree, self.win(board, EFFORT_AT_THE_ROOT, thorough=True))
        _take_if_quicker(tree, quickest(board, steps, self.budget, max(tree.root.floor, DRAWN)))


def _steps_due(node: Node) -> int:
    """A node is searched again each time that its visits double, and for longer if it looks won."""
    visits = node.visits
    if visits < 2 * VISITS_FOR_A_STEP or visits & visits - 1:
        return 0
    return int(visits / VISITS_FOR_A_STEP * (2 * node.value) * sqrt(2 * node.value))


def _take_if_quicker(tree: Tree, attack: Attack) -> None:
    if attack and (score := win_after(tree.root.board, len(attack))) > tree.root.floor:
        tree.prove(attack[0], -score, attack[1:])
