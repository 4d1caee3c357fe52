"""Proving a win by following the proof of a position that is nearly the same.

After a quiet move that wins, some two hundred replies must be refuted, and most lose just as the last did.
The model only suggests the attacker's moves. Every defence is worked out afresh, so the proof is a real one.
"""

from xl_ttt.search.bits.board import Attack, PackedBoard, one_of
from xl_ttt.search.mcts.threats import EFFORT, resistance, threat_against, win_by_fours
from xl_ttt.search.mcts.tree import Edge, Node


class Imitation:
    """It gives up once it has tried `effort` of the attacker's moves."""

    def __init__(self, effort: int) -> None:
        self.effort = effort
        self._known: dict[tuple[int, int], Attack] = {}

    def attack(self, board: PackedBoard, model: Edge | None, last: Node | None = None) -> Attack:
        """A win for the side to move. `model` won in the proof, after a reply to the position `last`."""
        if fours := win_by_fours(board, EFFORT):
            return fours
        blocks = board.threats()
        if blocks and last and not (model and blocks >> model.square & 1):
            square, after = one_of(blocks), last  # a four that the proof did not meet only delays it
        elif model:
            square, after = model.square, model.child
        else:
            return ()
        self.effort -= 1
        if self.effort < 0 or not (board.empty >> square & 1 and board.allows(square)):
            return ()
        rest = self._defend(board.play(square), after)
        return rest and (square, *rest)

    def _defend(self, board: PackedBoard, model: Node) -> Attack:
        if (key := (board.empty, board.own)) not in self._known:
            threat, wins = threat_against(board), {edge.square: edge.child.best for edge in model.refuted}
            usual = model.best and model.best.child.best
            self._known[key] = threat and resistance(
                board, threat, lambda reply: self.attack(board.play(reply), wins.get(reply) or usual, model)
            )
        return self._known[key]
