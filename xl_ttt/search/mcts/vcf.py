"""VCF, victory by continuous fours: a win in which every move makes a four, and so forces a block.

A *four* is a line that lacks one mark, and a *three* lacks two, whatever the win length.
"""

from xl_ttt.search.arguments import Budget
from xl_ttt.search.bits.board import Attack, PackedBoard, more_than_one, one_of, squares_in, win_after
from xl_ttt.search.mcts.tree import EFFORT_AT_THE_ROOT, Path, Tree


def win_by_fours(board: PackedBoard, effort: int, thorough: bool = False) -> Attack:
    """The shortest VCF for the side to move that is found among `effort` positions.

    Unless it is thorough, each four must make a three, and the next four must grow from one of those.
    """
    if wins := board.wins():
        return (one_of(wins),)
    if not board.own_lines(2):
        return ()
    lines = board.lines
    through, avoiding, forbids = lines.through, lines.avoiding, board.forbids
    queue: list[tuple[PackedBoard, Attack, int]] = [(board, (), lines.all)]
    seen = set()
    for attacker, played, related in queue:  # grows as it is read: breadth first
        threes = attacker.own_lines(2)
        if not threes or more_than_one(threats := attacker.threats()):
            continue
        twos = attacker.own_lines(3)
        for square, block in attacker.gap_pairs(threes & (through[one_of(threats)] if threats else related)):
            if (threats and square != one_of(threats)) or (forbids and not attacker.allows(square)):
                continue
            made = twos & through[square] & avoiding[block]
            if made & threes or (forbids and not attacker.play(square).allows(block)):
                return (*played, square, *attacker.play(square).forced_loss())
            if (made or thorough or threats) and len(queue) < effort:
                after = attacker.play(square).play(block)
                if (key := (after.empty, after.own)) not in seen:
                    seen.add(key)
                    next_related = related if thorough else (related if played else 0) | made
                    queue.append((after, (*played, square, block), next_related))
    return ()


def defences(board: PackedBoard, attack: Attack) -> int:
    """The set of squares that might stop `attack`, the other side's win by fours if it were to move.

    A mark can spoil the attack only by standing on one of its squares, or by giving the defender a
    four of their own, now or with the help of the blocks to come. Any other move is a proven loss.
    """
    if len(attack) == 1 and (not board.forbids or board.threats()):
        return 1 << attack[0] | board.wins()
    attacker = board.null_move()
    if len(attack) == 1 or attacker.is_fragile(attack):
        return board.empty
    lines, squares = board.lines, sum(1 << square for square in attack)
    if len(attack) == 3 and not board.wins():  # every way of making two fours at once must be stopped
        threes = board.other_lines(2)
        for square in squares_in(board.crossings(threes)):
            ends = board.gaps(threes & lines.through[square])
            if ends.bit_count() > 2 and attacker.always_allows(square):
                squares &= ends if ends.bit_count() == 3 else 1 << square
    blocks = sum(lines.step[square] for square in attack[1:-2:2])
    helped = PackedBoard(lines, board.empty, board.own + blocks, board.other, board.own_open, 0)
    return squares | board.gaps(helped.own_lines(2))


class VcfProver:
    """Proves wins in which every move makes a four."""

    safe_lead, worth_proving = 0.6, 0.8
    win = staticmethod(win_by_fours)

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def defences(self, board: PackedBoard, threat: Attack) -> int:
        return defences(board, threat) if threat else board.empty

    def ending(self, board: PackedBoard, score: int) -> Attack:
        if attack := self.win(board, EFFORT_AT_THE_ROOT, thorough=True):
            return attack
        if last_moves := board.forced_loss():
            return last_moves
        block = self.win(board.null_move(), EFFORT_AT_THE_ROOT, thorough=True)[:1]
        return block and block + self.win(board.play(block[0]), EFFORT_AT_THE_ROOT, thorough=True)

    def begin(self, tree: Tree) -> None:
        """Called before the first simulation."""
        take_if_quicker(tree, self.win(tree.root.board, EFFORT_AT_THE_ROOT, thorough=True))

    def follow(self, tree: Tree, path: Path) -> None:
        """Called after each simulation."""

    def finish(self, tree: Tree) -> None:
        """Called after the last simulation."""


def take_if_quicker(tree: Tree, attack: Attack) -> None:
    """Record a win for the side to move at the root, unless one as quick is known."""
    if attack and (score := win_after(tree.root.board, len(attack))) > tree.root.floor:
        tree.prove(attack[0], -score, attack[1:])
