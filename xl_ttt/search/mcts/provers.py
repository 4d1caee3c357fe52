"""What `mcts` proves by forcing moves, in each node of its tree and about its first moves."""

from xl_ttt.search.bits.board import Attack, PackedBoard
from xl_ttt.search.bits.scores import DRAWN, win_after
from xl_ttt.search.budget import Budget
from xl_ttt.search.mcts.choice import ranking
from xl_ttt.search.mcts.imitation import Imitation
from xl_ttt.search.mcts.phases import Path
from xl_ttt.search.mcts.threats import ThreatSearch, defences, win_by_fours
from xl_ttt.search.mcts.tree import EFFORT_AT_THE_ROOT, Edge, Node, Tree

# How many moves a search of threats may try: in any position, and where there is a win.
GLANCE, HARD_LOOK = 150, 2000
LOST = 0.2
"""Below this value a node's replies are worth refuting by imitation."""
MODELS = 3


class Fours:
    """Proves wins in which every move makes a four."""

    safe_lead = 0.6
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
    """Also proves wins by open threes, for the first moves and against the one that is chosen."""

    safe_lead = 0.33
    may_be_quicker = True
    imitated = 0
    """Imitation may try a move for each simulation of the budget."""

    def begin(self, tree: Tree) -> None:
        self._look_for_a_win(tree, GLANCE)

    def follow(self, tree: Tree, path: Path) -> None:
        for node, edge in path[1:]:
            if node.refuted and node.value < LOST and edge.models < len(node.refuted):
                self._imitate(node, edge)
        # Otherwise the win found on each move might be slower than the one announced a move before.
        if self.may_be_quicker and tree.root.floor > DRAWN:
            self.may_be_quicker = False
            self._look_for_a_win(tree, HARD_LOOK)

    def finish(self, tree: Tree) -> None:
        """Look for a win by threats against the first choice, and against the next if that demotes it."""
        search, checked = ThreatSearch(GLANCE, self.budget), set()
        while search.effort > 0 and (edge := tree.first_moves[ranking(tree)[0]]) not in checked:
            checked.add(edge)
            board, score = edge.child.board, edge.child.proven
            may_lose_sooner = score is None or score > DRAWN
            if may_lose_sooner and (attack := search.quickest(board, _marks_to_beat(board, score))):
                tree.prove(edge.square, win_after(board, len(attack)), attack)

    def _imitate(self, node: Node, edge: Edge) -> None:
        """Try to refute a reply in the way that the last few were."""
        models, edge.models, child = node.refuted[edge.models :][-MODELS:], len(node.refuted), edge.child
        for model in reversed(models):
            if child.proven is None and node.proven is None:
                imitation = Imitation(effort := min(GLANCE, self.budget.simulations - self.imitated))
                attack = imitation.attack(child.board, model.child.best)
                self.imitated += effort - imitation.effort
                if attack:
                    child.best = None
                    child.settle(score := win_after(child.board, len(attack)), attack)
                    node.take_proof(edge, -score)

    def _look_for_a_win(self, tree: Tree, effort: int) -> None:
        board = tree.root.board
        attack = ThreatSearch(effort, self.budget).quickest(board, _marks_to_beat(board, tree.root.floor))
        _take_if_quicker(tree, attack or self.win(board, EFFORT_AT_THE_ROOT, thorough=True))


def _take_if_quicker(tree: Tree, attack: Attack) -> None:
    board = tree.root.board
    if 0 < len(attack) <= _marks_to_beat(board, tree.root.floor):
        tree.prove(attack[0], -win_after(board, len(attack)), attack[1:])


def _marks_to_beat(board: PackedBoard, score: int | None) -> int:
    """The most marks that a win may take, if it is to be better than a score."""
    return win_after(board, 0) - score - 2 if score and score > DRAWN else board.empty.bit_count()
