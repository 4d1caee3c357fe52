"""A trace replayed to one phase of one iteration: the tree as it then stood, and what is happening to it."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf, log, sqrt
from typing import NamedTuple

from xl_ttt.rules import Position
from xl_ttt.search.uct import Iteration
from xl_ttt.search.uct.textbook import Node, backpropagate

PHASES = SELECT, EXPAND, SIMULATE, BACKPROPAGATE = "Select", "Expand", "Simulate", "Backpropagate"
MOST_DIGITS, MOST_TIED_NAMED = 5, 4


class Moment(NamedTuple):
    path: list[Node]
    """From the root to the node that the iteration has reached."""
    number: int = 0
    """Of the iteration, from 1. Before the first there is no iteration and no phase."""
    iteration: Iteration | None = None
    phase: str = ""


def replay(position: Position, iterations: Sequence[Iteration], step: int) -> Moment:
    """Step 0 is the root alone, steps 1 to 4 are the phases of the first iteration, and so on."""
    root = Node(0, position, position.winner)
    moment = Moment([root])
    for index in range(step):
        iteration, phase, path = iterations[index // len(PHASES)], PHASES[index % len(PHASES)], moment.path
        if phase == SELECT:
            path = [root]
            for square in iteration.path:
                path.append(next(child for child in path[-1].children if child.square == square))
        elif phase == EXPAND and iteration.expanded:
            after = path[-1].position.after(iteration.expanded)
            path[-1].untried.remove(iteration.expanded)
            path[-1].children.append(Node(iteration.expanded, after, after.winner))
            path.append(path[-1].children[-1])
        elif phase == BACKPROPAGATE:
            backpropagate(path, iteration.winner)
        moment = Moment(path, index // len(PHASES) + 1, iteration, phase)
    return moment


def ucb1_of(node: Node, parent: Node, exploration: float) -> float:
    return node.mean + exploration * sqrt(log(parent.visits)) / node.sqrt_visits if node.visits else inf


def ucb1_text(node: Node, parent: Node, exploration: float) -> str:
    """With as many digits as tell the highest value among the parent's moves from the next."""
    if not node.visits:
        return "∞"
    values = sorted({ucb1_of(child, parent, exploration) for child in parent.children})[-2:]
    digits = next(
        (n for n in range(2, MOST_DIGITS) if len({f"{value:.{n}f}" for value in values}) == len(values)),
        MOST_DIGITS,
    )
    return f"{ucb1_of(node, parent, exploration):.{digits}f}"


def move_name(node: Node) -> str:
    return f"{node.mover} {node.position.shape.name_move(node.square).removeprefix('square ')}"


def _ties(path: list[Node], exploration: float) -> str:
    """A sentence on each choice along the path that UCB1 left open."""
    ties = []
    for parent, node in pairwise(path):
        highest = ucb1_of(node, parent, exploration)
        tied = [
            move_name(child) for child in parent.children if ucb1_of(child, parent, exploration) == highest
        ]
        if len(tied) > MOST_TIED_NAMED:
            tied[1:] = [f"{len(tied) - 1} others"]
        if len(tied) > 1:
            ties.append(f"{', '.join(tied[:-1])} and {tied[-1]}")
    return "".join(f" {tie} tie." for tie in ties) + " A tie goes to the node added first." * bool(ties)


def caption(moment: Moment, exploration: float) -> str:
    path, _, iteration, phase = moment
    leaf = path[-1]
    if iteration is None:
        state = "where the game is over" if leaf.position.finished else f"with {leaf.position.player} to move"
        return f"The tree starts as one node, the root, {state}."
    result = f"{iteration.winner} wins" if iteration.winner else "it is a draw"
    if phase == SELECT:
        reason = "still has an untried move" if leaf.untried else "ends the game"
        if len(path) == 1:
            return f"The root {reason}, so selection stops there."
        route = ", then ".join(map(move_name, path[1:]))
        value = ucb1_text(leaf, path[-2], exploration)
        return f"The highest UCB1 leads to {route} ({value}), which {reason}.{_ties(path, exploration)}"
    if phase == EXPAND:
        if iteration.expanded:
            return f"One untried move, {move_name(leaf)}, becomes a new node."
        return (
            "The tree is full, so nothing is added."
            if leaf.untried
            else "The game is over, so nothing is added."
        )
    if phase == SIMULATE:
        if iteration.playout:
            return f"A game is played out from {move_name(leaf)}, and {result}."
        return f"There is nothing to play out: {result}."
    scores = f"{iteration.winner}'s moves score 1 and the others 0" if iteration.winner else "scores a half"
    return f"Each node on the path gains a visit{';' if iteration.winner else ' and'} {scores}."
