"""The evaluator and the prover for four in a row.

A search of threats assumes that a side can pass, and that a move opens no square. Under gravity most games
are lost by the side that runs out of harmless moves, so the proofs come from trying every reply.
"""

from contextlib import suppress
from random import Random
from typing import cast

from xl_ttt.rules import EMPTY, Position
from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits.board import DRAWN, Attack, PackedBoard, more_than_one, one_of, squares_in, win_after
from xl_ttt.search.bits.gravity import GravityBoard, GravityLines
from xl_ttt.search.bits.playouts import DRAW, WIN
from xl_ttt.search.mcts.choice import ranking
from xl_ttt.search.mcts.evaluators import Playouts, Priors
from xl_ttt.search.mcts.tree import Edge, Path, Tree
from xl_ttt.search.mcts.vcf import VcfProver


class CarefulPlayouts(Playouts):
    """Playouts in which neither side makes a move that loses at once."""

    def value(self, board: PackedBoard, rng: Random) -> float:
        """Each side also avoids the square under one that would win for it, which would then be blocked."""
        board = cast("GravityBoard", board)
        own, own_goals = board.own_marks, board.own_goals
        other, other_goals = board.other_marks, board.other_goals
        empty, width, made, result, random = board.empty, board.lines.width, board.lines.made, WIN, rng.random
        while empty:
            moves = empty & ~(empty >> width)
            if own_goals & moves:
                return result
            moves = other_goals & moves or moves
            moves &= ~((other_goals & empty) << width)
            if not moves:
                return WIN - result
            choices = squares_in(moves & ~((own_goals & empty) << width) or moves)
            bit = 1 << choices[int(random() * len(choices))]
            near, completions = made[bit]
            own, other, empty = other, own | bit, empty ^ bit
            own_goals, other_goals = other_goals, own_goals | completions[other & near]
            result = WIN - result
        return DRAW

    def priors(self, board: PackedBoard, squares: int, threatened: bool, most: int) -> Priors:
        """A square counts for the open lines through it, and for more where they are well advanced."""
        priors, through = {}, board.lines.through
        live, advanced = board.own_open, board.own_lines(2) | board.other_lines(2)
        for square in squares_in(squares):
            lines = through[square]
            worth = (live & lines).bit_count() + (board.other_open & lines).bit_count()
            priors[square] = (2 + worth + 3 * (advanced & lines).bit_count()) ** 2
        return priors

    def root_priors(self, position: Position, squares: list[int], priors: Priors, rng: Random) -> Priors:
        """Playouts from an empty board hardly tell the columns apart, so there the priors count for more."""
        is_empty = position.marks.count(EMPTY) == position.shape.size
        return {square: priors[square] ** 5 for square in squares} if is_empty else priors


BYTES_A_POSITION = 400
POSITIONS_BETWEEN_CHECKS = 1024


class OutOfEffort(Exception):
    """The positions allowed have been visited, or the time is up."""


class NullWindowSearch:
    """The solver: alpha-beta that asks only whether a score can be reached. It can be resumed."""

    def __init__(self, lines: GravityLines, budget: Budget) -> None:
        self.effort = 0
        """How many more positions it may visit."""
        self._lines, self._budget = lines, budget
        self._at_least: dict[int, int] = {}
        self._at_most: dict[int, int] = {}
        self._hints: dict[int, int] = {}
        shape = lines.shape
        self._key_shift = shape.size + 1
        self._tops = sum(1 << square for square in shape.squares if shape.row_and_column(square)[0] % 2 == 0)
        """The top row, and every second row below it."""
        self._columns = [
            sum(1 << each for each in shape.squares[n :: shape.columns]) for n in range(shape.columns)
        ]
        starts: dict[int, int] = {}
        for first, second, *_ in shape.lines:
            starts[second - first] = starts.get(second - first, 0) | 1 << first
        self._shifts = [
            (squares, [step * n for n in range(1, shape.win_length)]) for step, squares in starts.items()
        ]
        self._rank = {1 << square: through.bit_count() for square, through in enumerate(lines.through)}

    def bound(self, board: GravityBoard, goal: int) -> int:
        """A score at or above the goal that the mover is sure of, or one below it that it cannot pass."""
        if board.is_lost():
            return -win_after(board, 0)
        if board.wins():
            return win_after(board, 1)
        if not board.empty:
            return DRAWN
        return self._bound(
            board.own_marks, board.other_marks, board.own_goals, board.other_goals, board.empty, goal
        )

    def try_first(self, board: GravityBoard, square: int) -> None:
        self._hints[board.own_marks << self._key_shift | board.empty] = 1 << square

    def decided(self, board: GravityBoard) -> int | None:
        """The score of a position that has been shown to be won or lost."""
        key = board.own_marks << self._key_shift | board.empty
        return max(self._at_least.get(key, DRAWN), DRAWN) or min(self._at_most.get(key, DRAWN), DRAWN) or None

    def _bound(self, own: int, other: int, own_goals: int, other_goals: int, empty: int, goal: int) -> int:
        """As `bound`, where the side to move cannot win at once."""
        width, left = self._lines.width, empty.bit_count()
        legal = empty & ~(empty >> width)
        threats = legal & other_goals
        moves = (threats or legal) & ~((other_goals & empty) << width)
        if not moves or (threats and more_than_one(threats)):
            return 1 - left
        if left <= 2:
            return DRAWN
        key = own << self._key_shift | empty
        if (most := self._at_most.get(key, left - 2)) < goal:
            return most
        if (least := self._at_least.get(key, 3 - left)) >= goal:
            return least
        if goal >= DRAWN and (most := self._follow_up_bound(own, other, other_goals, empty, legal)) < goal:
            return most

        self.effort -= 1
        if self.effort % POSITIONS_BETWEEN_CHECKS == 0:
            self._check_limits()
        made, rank, hint, choices = self._lines.made, self._rank, self._hints.get(key), []
        while moves:
            bit = moves & -moves
            moves ^= bit
            near, completions = made[bit]
            goals = own_goals | completions[(own | bit) & near]
            choices.append((999 if bit == hint else 8 * (goals & empty).bit_count() + rank[bit], bit, goals))
        choices.sort(reverse=True)
        best = -left
        for _, bit, goals in choices:
            score = -self._bound(other, own | bit, other_goals, goals, empty ^ bit, 1 - goal)
            if score >= goal:
                self._at_least[key] = score
                return score
            if score > best:
                best = score
        self._at_most[key] = best
        return best

    def _follow_up_bound(self, own: int, other: int, other_goals: int, empty: int, legal: int) -> int:
        """The most that the side to move can score if every move is answered on top of it.

        The follower then gets each column's top square, and every second one below it. Where that would be
        the lowest empty one, two such columns answer each other, and the mover is granted both squares.
        """
        width, theirs, left = self._lines.width, empty & self._tops, empty.bit_count()
        if left % 2:  # the squares do not pair off, unless a column ends early at a goal of the follower's
            if not (goals := other_goals & empty & ~self._tops & ~legal):
                return left
            end = one_of(goals)
            column = self._columns[(end - 1) % width]
            empty &= ~(column & (1 << end) - 1)
            theirs = (theirs ^ column) & empty
        theirs &= ~legal
        mine, stops = empty ^ theirs, other_goals & theirs
        while stops := stops >> width:  # the game ends before a column fills past such a goal
            mine &= ~stops
        if self._has_line(own | mine):
            return left
        return -1 - left % 2 if self._has_line(other | theirs) else DRAWN

    def _has_line(self, marks: int) -> bool:
        for starts, shifts in self._shifts:
            starts &= marks
            for shift in shifts:
                starts &= marks >> shift
            if starts:
                return True
        return False

    def _check_limits(self) -> None:
        if self.effort <= 0 or self._budget.is_out_of_time():
            raise OutOfEffort
        if (len(self._at_least) + len(self._at_most)) * BYTES_A_POSITION > self._budget.memory:
            self._at_least.clear()
            self._at_most.clear()


EFFORT_A_SIMULATION = 16
"""How many positions the solver may visit for each simulation."""
FIRST_RUN = 32
"""The solver runs after so many simulations, and again each time that they have doubled."""
MOST_EMPTY = 33
"""With more empty squares the solver seldom succeeds, so it gets one position for each simulation."""
EFFORT_TO_SHORTEN = 1500
FEWEST_TO_HINT = 3


class GravityProver(VcfProver):
    """Shares the solver's effort between the first moves, as the tree comes to favour them."""

    @staticmethod
    def win(board: PackedBoard, effort: int, thorough: bool = False) -> Attack:
        wins = board.wins()
        return (one_of(wins),) if wins else ()

    def defences(self, board: PackedBoard, threat: Attack) -> int:
        return cast("GravityBoard", board).safe()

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
                    scores[square] = -self._solver.bound(cast("GravityBoard", board.play(square)), goal)
                    if scores[square] >= score > DRAWN:
                        break
                line.append(max(scores, key=scores.__getitem__))
                board, score = board.play(line[-1]), -scores[line[-1]]
        return tuple(line)

    def begin(self, tree: Tree) -> None:
        super().begin(tree)
        self._solver = NullWindowSearch(cast("GravityBoard", tree.root.board).lines, self.budget)
        self._spent, self._next_run = 0, FIRST_RUN

    def follow(self, tree: Tree, path: Path) -> None:
        if self.budget.spent == self._next_run:
            self._next_run *= 2
            self._run_solver(tree, self.budget.spent)

    def finish(self, tree: Tree) -> None:
        """Spend the solver's remaining effort, even if the tree stopped early, unless the move is forced.

        Then find how soon each win comes, so as to take the quickest and to put off a loss.
        """
        self._run_solver(tree, self.budget.spent if tree.threat else self.budget.simulations)
        if tree.root.floor > DRAWN or any(edge.score and edge.score > DRAWN for edge in tree.squares_of):
            for edge in tree.squares_of:  # a move that is not proven may win sooner still
                self._shorten(tree, edge, max(other.score or DRAWN for other in tree.squares_of))
        for edge in tree.squares_of:
            if edge.score:
                self._shorten(tree, edge, edge.score)

    def _run_solver(self, tree: Tree, simulations: int) -> None:
        """Most of the effort goes to the first choice, most of what is left to the next, and so on."""
        solver, effort = self._solver, EFFORT_A_SIMULATION * max(simulations - self._spent, FIRST_RUN)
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
        """Have the solver try each node's most visited move first."""
        for node in tree.nodes.values():
            if node.visits > FEWEST_TO_HINT and node.edges:
                best = max(node.edges, key=lambda edge: edge.visits)
                self._solver.try_first(cast("GravityBoard", node.board), best.square)

    def _pass_on_proofs(self, tree: Tree) -> None:
        """Copy the solver's proofs into the tree. Even a search that ran out of effort has found some."""
        firsts = {edge.child for edge in tree.squares_of}
        for node in tree.nodes.values():
            is_open = node.proven is None and node not in firsts
            if is_open and (score := self._solver.decided(cast("GravityBoard", node.board))):
                node.best = None
                node.set_proven(score)

    def _result(self, edge: Edge) -> int:
        """The score after a move, for the other side. It asks first about the likelier winner."""
        board = cast("GravityBoard", edge.child.board)
        for goal in (DRAWN, DRAWN + 1) if edge.value > 0.5 else (DRAWN + 1, DRAWN):
            score = self._solver.bound(board, goal)
            if score >= goal > DRAWN or score < goal == DRAWN:
                return score
        return DRAWN

    def _shorten(self, tree: Tree, edge: Edge, score: int) -> None:
        """Look for an end that is sooner than this score's and has the same winner, the soonest first."""
        board, self._solver.effort = cast("GravityBoard", edge.child.board), EFFORT_TO_SHORTEN
        with suppress(OutOfEffort):
            for sooner in range(win_after(board, 0 if score > DRAWN else 1), abs(score), -2):
                found = self._solver.bound(board, 1 - sooner if score > DRAWN else sooner)
                if (-found if score > DRAWN else found) >= sooner:
                    tree.prove(edge.square, found, ())
                    return
