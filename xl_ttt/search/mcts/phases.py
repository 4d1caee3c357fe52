"""The four phases of one simulation."""

from math import sqrt
from random import Random

from xl_ttt.search.bits.board import one_of
from xl_ttt.search.bits.playouts import DRAW, WIN
from xl_ttt.search.bits.scores import DRAWN
from xl_ttt.search.mcts.threats import EFFORT
from xl_ttt.search.mcts.tree import Edge, Node, Tree

Path = list[tuple[Node, Edge]]

PUCT_SCALE = 0.9
"""Suits the default exploration constant, which is UCB1's, to PUCT."""
FIRST_PLAY_REDUCTION = 0.05
LEAST_VARIANCE = 0.01
WELL_VISITED = 600
"""Beyond this a node explores more, or a long search would spend nearly everything on one move."""


def select(tree: Tree, exploration: float) -> tuple[Path, Node]:
    """Follow the best edges to a node that is proven, or whose best move is still untried."""
    node: Node = tree.root
    path, may_grow = [], len(tree.nodes) < tree.capacity
    while edge := puct_choice(node, exploration, may_grow or node is tree.root):
        path.append((node, edge))
        node = edge.child
    return path, node


def puct_choice(node: Node, exploration: float, may_grow: bool) -> Edge | None:
    """The edge with the highest Q + C * spread * prior * sqrt(N) / (1 + n), or None for an untried move.

    The spread is that of the node's result, so the search narrows as the result becomes clear.
    """
    if not node.edges:
        return None
    value = node.value
    spread = sqrt(value * (WIN - value) + LEAST_VARIANCE)
    weight = exploration * PUCT_SCALE * spread * sqrt(node.visits)
    if node.visits > WELL_VISITED:
        weight *= min(sqrt(node.visits / WELL_VISITED), 3)
    best, highest = None, -1.0
    if node.next_prior and may_grow:  # first-play urgency: a little worse than the moves already tried
        highest = value - FIRST_PLAY_REDUCTION * spread + weight * node.next_prior
    for edge in node.edges:
        puct = edge.value + weight * edge.urgency
        if puct > highest:
            best, highest = edge, puct
    return best


def expand(tree: Tree, path: Path, node: Node) -> Node:
    """Add the best untried move to the path, and any blocks that it forces. Return the leaf."""
    if node.proven is not None or (len(tree.nodes) >= tree.capacity and path):
        return node
    if node.next_prior is None:
        node.open(tree.tactics, tree.tactics.win(node.board.passed(), EFFORT))
    while node.proven is None:
        parent, edge = node, tree.try_next(node)
        path.append((parent, edge))
        node = edge.child
        if node.visits or node.proven is not None:
            break
        node.settle_if_plain(tree.tactics, first_move=parent is tree.root)
        if node.proven is None:
            node.evaluator = parent.evaluator.play(edge.square)
            if not (threats := node.board.threats()):
                break
            node.open(tree.tactics, (one_of(threats),))
    return node


def simulate(leaf: Node, rng: Random) -> float:
    """The result for the leaf's side to move: a proven one, or else the network's estimate or a playout's."""
    result = leaf.evaluator.value(leaf.board, rng) if leaf.proven is None else leaf.value
    if not leaf.visits and leaf.proven is None:
        say = leaf.evaluator.say
        leaf.value, leaf.total, leaf.weight = result, result * say, say
    leaf.visits += 1
    return result


def backpropagate(path: Path) -> None:
    """Bring each node's value up to date with its edge's, and carry any proof as far up as it goes."""
    for node, edge in reversed(path):
        node.visits += 1
        edge.visits += 1
        edge.urgency = edge.prior / (1 + edge.visits)
        score, value = edge.child.proven, WIN - edge.child.value
        # A refuted move keeps little say, or the simulations spent on it would mislead for ever.
        weight = edge.visits if score is None else node.evaluator.say
        node.total += weight * value - edge.weight * edge.value
        node.weight += weight - edge.weight
        edge.value, edge.weight = value, weight
        value = node.total / node.weight
        node.value = DRAW if value < DRAW and node.floor == DRAWN else value
        if score is not None:
            node.take_proof(edge, -score)
