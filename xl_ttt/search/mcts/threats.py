"""Wins by force, in which every move makes a threat that must be answered.

A *four* is a line that lacks one mark, and a *three* lacks two, whatever the win length.
"""

from xl_ttt.search.bits.board import Attack, PackedBoard, one_of, several, squares_in

EFFORT = 16
"""How many positions an ordinary search of fours may look at."""


def win_by_fours(board: PackedBoard, effort: int, thorough: bool = False) -> Attack:
    """VCF, victory by continuous fours, for the side to move: the shortest among `effort` positions.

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
        if not threes or several(threats := attacker.threats()):
            continue
        twos = attacker.own_lines(3)
        for square, block in attacker.gap_pairs(threes & (through[one_of(threats)] if threats else related)):
            if (threats and square != one_of(threats)) or (forbids and not attacker.allows(square)):
                continue
            made = twos & through[square] & avoiding[block]
            if made & threes or (forbids and not attacker.play(square).allows(block)):
                return (*played, square, *attacker.play(square).last_stand())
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
    attacker = board.passed()
    if len(attack) == 1 or attacker.is_fragile(attack):
        return board.empty
    lines, squares = board.lines, sum(1 << square for square in attack)
    if len(attack) == 3 and not board.wins():  # every way of making two fours at once must be stopped
        threes = board.other_lines(2)
        for square in squares_in(board.crossings(threes)):
            if (
                ends := board.gaps(threes & lines.through[square])
            ).bit_count() > 2 and attacker.always_allows(square):
                squares &= ends if ends.bit_count() == 3 else 1 << square
    blocks = sum(lines.step[square] for square in attack[1:-2:2])
    helped = PackedBoard(lines, board.empty, board.own + blocks, board.other, board.own_open, 0)
    return squares | board.gaps(helped.own_lines(2))
