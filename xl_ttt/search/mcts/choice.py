"""Choosing the move from the tree: when to stop early, the ranking, and the expected line of play."""

from collections.abc import Sequence
from math import inf, sqrt

from xl_ttt.rules import Position
from xl_ttt.search.analysis import FEWEST_TO_TRUST, Analysis, MoveAnalysis, by_win_rate
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits.board import DRAWN, Attack, with_verdict
from xl_ttt.search.bits.playouts import DRAW
from xl_ttt.search.mcts.tree import Edge, SearchNode, Tree

HOPELESS = 0.2


def is_decided(tree: Tree, budget: Budget) -> bool:
    """Whether the move is a proven win, the block of a four, or too far ahead in visits to be caught."""
    root = tree.root
    if root.floor > DRAWN or len(tree.threat) == 1:
        return root.next_prior != inf  # a quicker win is still to have its simulation
    if budget.spent % 64 or not root.edges:
        return False
    best = max(root.edges, key=_lower_confidence_bound)
    lead = best.visits - max((edge.visits for edge in root.edges if edge is not best), default=0)
    has_rivals = len(root.edges) > 1 or root.untried
    left = root.evaluator.budget_share(root.board) * budget.simulations - budget.spent
    needed = tree.prover.safe_lead * left * (1 if has_rivals else 0.1)
    return lead > needed and best.value < tree.prover.worth_proving


def _lower_confidence_bound(edge: Edge) -> float:
    """The value less a margin for luck. Counting visits would be slow to favour a move found late."""
    return edge.value - 0.5 / sqrt(edge.visits) if edge.visits else -inf


def ranking(tree: Tree, figures: Sequence[MoveAnalysis] = ()) -> tuple[int, ...]:
    """Wins, the quickest first; then unproven moves and draws; then losses, the slowest first.

    Unproven moves go by their lower confidence bound, and come before a draw if that is above a half.
    Among equal losses a block comes first. A move that looks lost, and is unproven only because it was
    hardly searched, comes after the slowest loss.
    """
    rates = {move.square: by_win_rate(move) for move in figures}
    losses = [(edge.score, edge.visits) for edge in tree.squares_of if edge.score and edge.score < DRAWN]
    slowest, its_visits = max(losses, default=(DRAWN, 0))
    threats = tree.root.board.threats()

    def merit(square: int) -> tuple[float, ...]:
        edge = tree.first_moves[square]
        if edge.score is not None:
            blocks = threats >> square & 1 or square in tree.threat if edge.score < DRAWN else 0
            return edge.score, blocks, rates.get(square, 0)
        value = edge.value if edge.visits else tree.root.value
        if value < HOPELESS and its_visits >= FEWEST_TO_TRUST + edge.visits:
            return slowest - 0.5, _lower_confidence_bound(edge)
        return DRAWN + (0.5 if _lower_confidence_bound(edge) > DRAW else -0.5), _lower_confidence_bound(edge)

    # The sort is stable, so moves that tie stay in the order of their figures, or else of their priors.
    return tuple(sorted(rates or tree.first_moves, key=merit, reverse=True))


def analysis(tree: Tree, position: Position, figures: list[MoveAnalysis], budget: Budget) -> Analysis:
    root, edges, ranked = tree.root, tree.first_moves, ranking(tree, figures)
    moves = tuple(with_verdict(move, edges[move.square].score, root.board) for move in sorted(figures))
    line = expected_line(tree, root, ranked[0], edges[ranked[0]].child)
    return Analysis(position.player, moves, ranked, len(tree.nodes) + 1, budget.timed_out, line)


def expected_line(tree: Tree, node: SearchNode, square: int, child: SearchNode) -> Attack:
    """A move and the play that follows: the proof if there is one, and otherwise the most visited moves."""
    edge = max(child.edges, key=lambda edge: edge.visits, default=child.best)
    if child.attack or child.board.is_lost():
        rest = child.attack
    elif edge and (child.proven is not None or edge.visits > 1):
        rest = expected_line(tree, child, edge.square, edge.child)
    else:
        rest = tree.prover.ending(child.board, child.proven) if child.proven else ()
    images = tree.symmetry.after(node.images, node.board.empty, square)
    return (square, *tree.symmetry.transformed(rest, child.images, images))
