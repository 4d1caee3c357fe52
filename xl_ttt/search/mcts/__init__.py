"""Monte Carlo Tree Search that proves what it can: the default engine, for every size of board.

The four phases are those of `uct`. Here priors steer the search (PUCT), and a proven result is backed
up the tree and never searched again (MCTS-Solver). docs/search.md explains each part.
"""

from random import Random

from xl_ttt.rules import Position
from xl_ttt.search.analysis import Analysis
from xl_ttt.search.budget import Budget
from xl_ttt.search.mcts import choice
from xl_ttt.search.mcts.bandit import Bandit
from xl_ttt.search.mcts.evaluators import Evaluator, Playouts
from xl_ttt.search.mcts.figures import Estimates
from xl_ttt.search.mcts.phases import backpropagate, expand, select, simulate
from xl_ttt.search.mcts.provers import Fours, Threats
from xl_ttt.search.mcts.tree import Tree


def parts_for(position: Position) -> tuple[Evaluator, type[Fours], type[Bandit | Estimates]]:
    """The evaluator, the prover and the figures that suit a game. Only those that it needs are imported."""
    if position.shape.has_gravity:
        from xl_ttt.search.mcts.gravity.evaluator import CarefulPlayouts
        from xl_ttt.search.mcts.gravity.prover import Drops

        return CarefulPlayouts(), Drops, Estimates
    if position.shape.is_tiny:  # the tree soon proves it all: more would only slow a click
        return Playouts(), Fours, Bandit

    from xl_ttt.search.mcts.network import Network

    return Network.of(position), Threats, Estimates


def search(position: Position, budget: Budget, rng: Random, exploration: float) -> Analysis:
    evaluator, make_prover, make_figures = parts_for(position)
    prover = make_prover(budget)
    tree = Tree(position, evaluator, prover, rng, budget.memory)
    root, figures, batches = tree.root, make_figures(tree, position, rng), budget.batches(1)
    root.line_up(root.untried, evaluator.varied(position, root.untried, root.priors, rng))
    prover.begin(tree)
    while (root.edges or root.untried) and next(batches, 0):
        path, node = select(tree, exploration)
        leaf = expand(tree, path, node)
        result = simulate(leaf, rng)
        backpropagate(path)

        figures.count(path, result)
        prover.follow(tree, path)
        if budget.move_only and figures.are_enough(budget):
            break
    prover.finish(tree)
    return choice.analysis(tree, position, figures.finish(budget, exploration), budget)
