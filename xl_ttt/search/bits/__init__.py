"""Packed boards, random playouts and symmetry keys: the arithmetic that makes plain Python quick."""

from xl_ttt.rules import Position
from xl_ttt.search.bits.board import PackedBoard

# Python starts anew on each click, so a module is imported only when its rule is played.
_BOARDS = {
    "freestyle": ("board", "PackedBoard"),
    "standard": ("exact", "ExactBoard"),
    "renju": ("exact", "RenjuBoard"),
    "gravity": ("gravity", "GravityBoard"),
}


def packed(position: Position) -> PackedBoard:
    """A position as the packed board of its rule."""
    module, name = _BOARDS[position.rule]
    kind: type[PackedBoard] = getattr(__import__(f"xl_ttt.search.bits.{module}", fromlist=[name]), name)
    return kind.of(position)
