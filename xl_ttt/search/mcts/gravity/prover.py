"""Shares the solver's effort between the first moves, as the tree comes to favour them."""

from contextlib import suppress
from typing import cast

from xl_ttt.search.bits.board import Attack, PackedBoard, one_of, squares_in
from xl_ttt.search.bits.falling import FallingBoard
from xl_ttt.search.bits.scores import DRAWN, win_after
from xl_ttt.search.mcts.choice import ranking
from xl_ttt.search.mcts.gravity.solver import OutOfEffort, Solver
from xl_ttt.search.mcts.phases import Path
from xl_ttt.search.mcts.provers import Fours
from xl_ttt.search.mcts.tree import Edge, Tree

EFFORT_A_SIMULATION = 16
"""How many positions the solver may visit for each simulation."""
FIRST_LOOK = 32
"""It looks after so many simulations, and again each time that they have doubled."""
MOST_EMPTY = 33
"""With more empty squares than this it seldom succeeds, so it gets one position for each simulation."""
EFFORT_TO_SHORTEN = 1500
FEWEST_TO_HINT = 3


class Drops(Fours):
    @staticmethod
    def win(board: PackedBoard, effort: int, thorough: bool = False) -> Attack:
        wins = board.wins()
        return (one_of(wins),) if wins else ()

    def defences(self, board: PackedBoard, threat: Attack) -> int:
        return cast("FallingBoard", board).safe()

    def ending(self, board: PackedBoard, score: int) -> Attack:
        """Each side makes the move that is best as far as the solver can tell, until its effort is spent."""
        line, self._solver.effort = list[int](), 4 * EFFORT_TO_SHORTEN
        with suppress(OutOfEffort):
            while not (board.is_lost() or board.is_drawn()):
                if wins := board.wins():
                    return (*line, one_of(wins))
                moves = squares_in(self.defences(board, ()) or board.threats() or board.legal())
                goal = 1 - score if score > DRAWN else -score
                scores = {}
                for square in moves:
                    scores[square] = -self._solver.bound(cast("FallingBoard", board.play(square)), goal)
                    if scores[square] >= score > DRAWN:
                        break
                line.append(max(scores, key=scores.__getitem__))
                board, score = board.play(line[-1]), -scores[line[-1]]
        return tuple(line)

    def begin(self, tree: Tree) -> None:
        super().begin(tree)
        self._solver = Solver(cast("FallingBoard", tree.root.board).lines, self.budget)
        self._spent, self._next_look = 0, FIRST_LOOK

    def follow(self, tree: Tree, path: Path) -> None:
        if self.budget.spent == self._next_look:
            self._next_look *= 2
            self._look(tree, self.budget.spent)

    def finish(self, tree: Tree) -> None:
        """A move that stopped early at a clear lead still gets the whole check, unless it was forced.

        Then see how soon each win comes, so as to take the quickest and to put off a loss.
        """
        self._look(tree, self.budget.spent if tree.threat else self.budget.simulations)
        if tree.root.floor > DRAWN or any(edge.score and edge.score > DRAWN for edge in tree.twins):
            for edge in tree.twins:  # a move that is not proven may win sooner still
                self._shorten(tree, edge, max(other.score or DRAWN for other in tree.twins))
        for edge in tree.twins:
            if edge.score:
                self._shorten(tree, edge, edge.score)

    def _look(self, tree: Tree, simulations: int) -> None:
        """Most of the effort goes to the first choice, most of what is left to the next, and so on."""
        solver, effort = self._solver, EFFORT_A_SIMULATION * max(simulations - self._spent, FIRST_LOOK)
        self._spent = simulations
        if tree.root.board.empty.bit_count() > MOST_EMPTY:
            effort //= EFFORT_A_SIMULATION
        edges = [*dict.fromkeys(tree.first_moves[square] for square in ranking(tree))]
        if self.budget.move_only and (edges[0].score or DRAWN) > DRAWN:
            return
        self._take_hints(tree)
        edges = [edge for edge in edges if edge.score is None]
        for edge in edges:
            solver.effort = share = effort if edge is edges[-1] else max(effort * 3 // 4, 1)
            with suppress(OutOfEffort):
                tree.prove(edge.square, self._result(edge), ())
                if self.budget.move_only and (edge.score or DRAWN) > DRAWN:
                    return
            effort = max(effort - share + solver.effort, 1)
        self._pass_on_proofs(tree)

    def _take_hints(self, tree: Tree) -> None:
        """The tree knows better than any rule which move to try first."""
        for node in tree.nodes.values():
            if node.visits > FEWEST_TO_HINT and node.edges:
                best = max(node.edges, key=lambda edge: edge.visits)
                self._solver.try_first(cast("FallingBoard", node.board), best.square)

    def _pass_on_proofs(self, tree: Tree) -> None:
        """Even a question that was left open has refuted some of the tree's lines."""
        firsts = {edge.child for edge in tree.twins}
        for node in tree.nodes.values():
            is_open = node.proven is None and node not in firsts
            if is_open and (score := self._solver.decided(cast("FallingBoard", node.board))):
                node.best = None
                node.settle(score)

    def _result(self, edge: Edge) -> int:
        """The score after a move, for the other side. It asks first about the likelier winner."""
        board = cast("FallingBoard", edge.child.board)
        for goal in (DRAWN, DRAWN + 1) if edge.value > 0.5 else (DRAWN + 1, DRAWN):
            score = self._solver.bound(board, goal)
            if score >= goal > DRAWN or score < goal == DRAWN:
                return score
        return DRAWN

    def _shorten(self, tree: Tree, edge: Edge, score: int) -> None:
        """Look for an end that is sooner than this score's and has the same winner, the soonest first."""
        board, self._solver.effort = cast("FallingBoard", edge.child.board), EFFORT_TO_SHORTEN
        with suppress(OutOfEffort):
            for sooner in range(win_after(board, 0 if score > DRAWN else 1), abs(score), -2):
                found = self._solver.bound(board, 1 - sooner if score > DRAWN else sooner)
                if (-found if score > DRAWN else found) >= sooner:
                    tree.prove(edge.square, found, ())
                    return
