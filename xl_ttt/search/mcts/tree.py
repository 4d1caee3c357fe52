"""The search tree of `mcts`: its nodes and edges, with their values and proofs."""

from math import inf
from random import Random
from typing import Protocol

from xl_ttt.rules import MAX_SIDE, Position, Shape
from xl_ttt.search.bits import packed
from xl_ttt.search.bits.board import DRAWN, Attack, PackedBoard, more_than_one, squares_in, win_after
from xl_ttt.search.bits.playouts import DRAW, LOSS, WIN
from xl_ttt.search.bits.symmetry import symmetry_near
from xl_ttt.search.mcts.evaluators import Evaluator, Priors

# How many positions a search of fours may look at. It is worth more where the move is chosen.
EFFORT = 16
EFFORT_AT_THE_ROOT = 500
EFFORT_AFTER_A_FIRST_MOVE = 60
SHORTLIST = 24
"""Priors take time, so below the root they are worked out for so many squares at once."""


class Prover(Protocol):
    """Finds results that are certain. vcf.py, vct.py and gravity.py each have one."""

    safe_lead: float
    """A search may stop once the best move leads by this share of the simulations that are left."""
    worth_proving: float
    """A move of this value is searched on, however far ahead it is, since it may yet be proven."""

    def win(self, board: PackedBoard, effort: int, thorough: bool = False) -> Attack:
        """A win by forcing moves for the side to move, if one is found among so many positions."""

    def defences(self, board: PackedBoard, threat: Attack) -> int:
        """The set of squares worth trying, given how the other side would win. The rest are proven losses."""

    def ending(self, board: PackedBoard, score: int) -> Attack:
        """The end of a game that was proven to have this score without being searched in the tree."""


def tree_capacity(shape: Shape, evaluator: Evaluator, memory: int) -> int:
    """How many nodes fit in so many bytes. Each grows with the board."""
    return memory // (1200 + evaluator.node_bytes + 22 * shape.size)


class Edge:
    """A move that has been tried. Its value is for the side that makes it."""

    __slots__ = ("child", "prior", "prior_per_visit", "square", "tested", "value", "visits", "weight")

    def __init__(self, square: int, child: "SearchNode") -> None:
        self.square = square
        self.child = child
        self.prior = self.prior_per_visit = 0.0
        """prior / (1 + visits) is stored, since it is read far more often than it changes."""
        self.visits = 0
        self.value = 0.0
        self.weight = 0.0
        """Its weight in its parent's value, which is a weighted mean."""
        self.tested = 0
        """The parent's count of `refuted` moves when their refutations were last tried against this one."""

    @property
    def score(self) -> int | None:
        """The result with best play, once that is known."""
        return None if self.child.proven is None else -self.child.proven


class SearchNode:
    """A position, shared by every path that leads to it or to a rotation or reflection of it.

    Its value and its scores are those of the side to move.
    """

    __slots__ = (
        "attack", "best", "board", "edges", "evaluator", "floor", "images", "next_prior", "priors", "proven",
        "refuted", "scale", "threatened", "total", "untried", "value", "visits", "waiting", "weight",
    )  # fmt: skip

    shortlist = SHORTLIST
    evaluator: Evaluator
    threatened: bool
    untried: list[int]
    """Once the node is opened, the next moves to try, the best last."""
    waiting: int
    """The set of moves to try after those."""
    priors: Priors
    scale: float
    """Makes the priors of the first shortlist add up to 1."""
    floor: int
    """Once the node is opened, the best score among the moves that are proven."""

    def __init__(self, board: PackedBoard, images: int) -> None:
        self.board = board
        self.images = images
        self.visits = 0
        self.value = self.total = self.weight = 0.0
        """The value is a weighted mean of the node's own first estimate and those of its edges."""
        self.edges: list[Edge] = []
        """The moves that have been tried and are not yet proven."""
        self.next_prior: float | None = None
        """The prior of the best untried move, or 0 if there is none. None until the node is opened."""
        self.proven: int | None = None
        """The score with best play, once that is known."""
        self.best: Edge | None = None
        """The best of the proven moves."""
        self.refuted = 0
        """How many of its moves have been refuted by something longer than a win by fours."""
        self.attack: Attack = ()
        """The play that proves the score, if a search of threats found it."""

    def set_proven(self, score: int, attack: Attack = ()) -> None:
        self.proven, self.attack, self.edges = score, attack, []
        self.value = WIN if score > DRAWN else LOSS if score < DRAWN else DRAW

    def prove_by_fours(self, prover: Prover, first_move: bool) -> None:
        """Set the score if the game is over, or if fours alone decide it."""
        board, effort = self.board, EFFORT_AFTER_A_FIRST_MOVE if first_move else EFFORT
        if board.is_lost():
            self.set_proven(-win_after(board, 0))
        elif board.is_drawn():
            self.set_proven(DRAWN)
        elif attack := prover.win(board, effort, thorough=first_move):
            self.set_proven(win_after(board, len(attack)), attack)
        elif last_moves := board.forced_loss():
            self.set_proven(-win_after(board, 2), last_moves)

    def open(self, prover: Prover, threat: Attack) -> None:
        """List the moves to try. Those that ignore the other side's win by fours are proven losses."""
        board, legal = self.board, self.board.legal()
        squares = prover.defences(board, threat) & legal
        self.floor = -win_after(board, 1 + max(len(threat), 1) if squares != legal else 0)
        if not squares:
            self.set_proven(self.floor)
        if more_than_one(squares):
            self.waiting, self.threatened = squares, bool(threat)
            priors = self.take_shortlist()
        else:
            self.waiting, priors = 0, dict.fromkeys(squares_in(squares), 1)
        self.set_untried(sorted(priors), priors)

    def take_shortlist(self) -> Priors:
        """Remove the most promising moves from `waiting`, and return their priors."""
        priors = self.evaluator.priors(self.board, self.waiting, self.threatened, self.shortlist)
        all_taken = len(priors) == self.waiting.bit_count()
        self.waiting = 0 if all_taken else self.waiting - sum(map((1).__lshift__, priors))
        return priors

    def set_untried(self, squares: list[int], priors: Priors) -> None:
        squares.sort(key=priors.__getitem__)
        self.untried, self.priors = squares, priors
        self.scale = 1 / (sum(map(priors.__getitem__, squares)) or 1)
        self.next_prior = priors[squares[-1]] * self.scale if squares else 0.0

    def take_proof(self, edge: Edge, score: int) -> None:
        """MCTS-Solver: a position is proven once one move is proven to win, or else all are proven."""
        self.edges.remove(edge)
        if self.best is None or score > self.floor:
            self.best, self.floor = edge, max(score, self.floor)
        cannot_do_better = score > DRAWN or (score == DRAWN and not self.board.may_win())
        if cannot_do_better or not (self.edges or self.untried):
            self.set_proven(self.floor)


Path = list[tuple[SearchNode, Edge]]
"""The nodes that one simulation passed through, each with the edge by which it left."""


class Root(SearchNode):
    """The position being analysed."""

    shortlist = MAX_SIDE**2

    def set_proven(self, score: int, attack: Attack = ()) -> None:
        """A win does not end its search, since every move is to have a verdict."""


class Tree:
    def __init__(
        self, position: Position, evaluator: Evaluator, prover: Prover, rng: Random, memory: int
    ) -> None:
        self.symmetry = symmetry_near(position)
        self.prover = prover
        self.capacity = tree_capacity(position.shape, evaluator, memory)
        self.nodes: dict[int, SearchNode] = {}
        board = packed(position)
        root = self.root = Root(board, self.symmetry.images(position))
        root.evaluator, root.visits = evaluator, 1
        root.value = root.total = evaluator.value(board, rng)
        root.weight = 1.0
        self.threat = prover.win(board.null_move(), EFFORT_AT_THE_ROOT, thorough=True)
        """How the other side would win by fours if it were to move."""
        priors = evaluator.priors(board, board.legal(), bool(self.threat), root.shortlist)
        self.first_moves: dict[int, Edge] = {}
        """Every legal square, the highest prior first. Those that mirror each other share an edge."""
        edges: dict[SearchNode, Edge] = {}
        for square in sorted(squares_in(board.legal()), key=priors.__getitem__, reverse=True):
            child = self.child(root, square)
            self.first_moves[square] = edges.setdefault(child, Edge(square, child))
        self.squares_of: dict[Edge, list[int]] = {}
        """The squares of each of those edges."""
        for square, edge in self.first_moves.items():
            self.squares_of.setdefault(edge, []).append(square)
        root.open(prover, self.threat)
        for square in set(self.first_moves).difference(root.untried):
            self.first_moves[square].child.set_proven(-root.floor)
        root.set_untried([edge.square for child, edge in edges.items() if child.proven is None][::-1], priors)

    def child(self, node: SearchNode, square: int) -> SearchNode:
        """The node that a move leads to, made now if no other path has reached it."""
        images = self.symmetry.after(node.images, node.board.empty, square)
        key = self.symmetry.key(images)
        child = self.nodes.get(key)
        if child is None:
            child = self.nodes[key] = SearchNode(node.board.play(square), images)
        return child

    def try_next(self, node: SearchNode) -> Edge:
        """Add an edge for a node's best untried move."""
        untried, square = node.untried, node.untried.pop()
        edge = self.first_moves[square] if node is self.root else Edge(square, self.child(node, square))
        edge.prior = node.priors[square] * node.scale
        if not untried and node.waiting:
            node.priors = node.take_shortlist()
            untried += sorted(sorted(node.priors), key=node.priors.__getitem__)
        node.next_prior = node.priors[untried[-1]] * node.scale if untried else 0.0
        node.edges.append(edge)
        return edge

    def prove(self, square: int, score: int, attack: Attack) -> None:
        """Record what the prover has found about the position after a first move."""
        root, edge = self.root, self.first_moves[square]
        images = self.symmetry.after(root.images, root.board.empty, square)
        edge.child.best = None  # its line would be that of an older score
        edge.child.set_proven(score, self.symmetry.transformed(attack, images, edge.child.images))
        if edge.square in root.untried:  # next in line, so that the move has a simulation to show
            root.untried.remove(edge.square)
            root.untried.append(edge.square)
            root.next_prior = inf
        elif edge in root.edges:
            root.take_proof(edge, -score)
