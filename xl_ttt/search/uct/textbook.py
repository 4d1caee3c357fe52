"""Textbook Monte Carlo Tree Search: select, expand, simulate, backpropagate."""

from math import log, sqrt
from random import Random

from xl_ttt.rules import EMPTY, Player, Position, opponent
from xl_ttt.search.analysis import Analysis
from xl_ttt.search.arguments import Budget, Playout
from xl_ttt.search.uct.tally import Iteration, Tally


class Node:
    """A position in the tree. Its score is that of the mover: the side that took `square` to reach it."""

    __slots__ = (
        "children", "mean", "mover", "position", "score", "sqrt_visits", "square", "untried",
        "visits", "winner",
    )  # fmt: skip

    def __init__(self, square: int, position: Position, winner: Player | None) -> None:
        self.square, self.position, self.winner = square, position, winner
        self.mover = opponent(position.player)
        self.untried = [] if winner else position.shape.legal_squares(position.marks, position.player)
        self.children: list[Node] = []
        self.visits = self.score = self.mean = self.sqrt_visits = 0.0


def take_at_random(squares: list[int], position: Position, rng: Random) -> int:
    """Remove one of the squares that the rule allows, and return it."""
    while True:
        index = int(rng.random() * len(squares))  # only `random` is the same in every Python
        if position.shape.allows(position.marks, position.player, squares[index]):
            return squares.pop(index)


def select(root: Node, exploration: float) -> list[Node]:
    """Follow the highest UCB1 value, Q + C * sqrt(ln N / n), until a move is untried or the game ends.

    That is how well a move has done, plus a bonus for having been tried less often than the others.
    """
    node, path = root, [root]
    while node.children and not node.untried:
        bonus, highest = exploration * sqrt(log(node.visits)), -1.0
        for child in node.children:
            if (ucb1 := child.mean + bonus / child.sqrt_visits) > highest:
                node, highest = child, ucb1
        path.append(node)
    return path


def expand(node: Node, rng: Random) -> Node:
    """Add a child for one untried move."""
    square = take_at_random(node.untried, node.position, rng)
    node.children.append(Node(square, *node.position.advance(square)))
    return node.children[-1]


def simulate(node: Node, rng: Random, playout: Playout | None) -> tuple[list[int], Player | None]:
    """Play to the end of the game, at random or as `playout` says. Return the squares and the winner."""
    position, winner, played = node.position, node.winner, []
    free = [] if winner else position.empty_squares
    while not winner and EMPTY in position.marks:
        played.append(playout(position, rng) if playout else take_at_random(free, position, rng))
        position, winner = position.advance(played[-1])
    return played, winner


def backpropagate(path: list[Node], winner: Player | None) -> None:
    """Count the result in every node of the path: 1 for its mover's win, a half for a draw."""
    for node in path:
        node.visits += 1.0
        node.score += 0.5 if winner is None else 1.0 if winner == node.mover else 0.0
        node.mean, node.sqrt_visits = node.score / node.visits, sqrt(node.visits)  # select reads these often


def search(
    position: Position, budget: Budget, rng: Random, exploration: float,
    playout: Playout | None = None, iterations: list[Iteration] | None = None,
) -> Analysis:  # fmt: skip
    root, tally = Node(0, position, None), Tally(position, budget.memory, iterations)
    for _ in budget.batches(1):
        path = select(root, exploration)
        if path[-1].untried and tally.has_room:
            path.append(expand(path[-1], rng))
        played, winner = simulate(path[-1], rng, playout)
        backpropagate(path, winner)
        tally.add(path, played, winner)
    return tally.analysis(budget.timed_out)
