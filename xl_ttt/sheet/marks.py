"""A mark as a cell holds it: as it was typed, or with its move's number while a game is stepped through."""

from xl_ttt.cells.areas import Value
from xl_ttt.cells.values import refusal_of
from xl_ttt.rules import EMPTY, Refusal
from xl_ttt.rules.marks import read_mark, visible

COUNTERS = {"X": "●", "O": "◉"}
"""How the marks are drawn under gravity."""

_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"


def as_mark(value: Value, where: str) -> str:
    """`where` names the value in a refusal, as in "Cell B3"."""
    if value is None:
        return EMPTY
    if isinstance(value, str):
        text = value.rstrip(_SUBSCRIPTS) or value
        if mark := "O" if text == COUNTERS["O"] else read_mark(text):
            return mark
    if value is not False and (visible(value) == "0" if isinstance(value, str) else value == 0):
        raise Refusal(
            f"{where} holds the digit 0: type the letter O if you meant that, "
            'or link a board with =Grid&"" to keep its blanks.'
        )
    raise refusal_of(value, where, "a square must be X, O or empty")


def numbered(mark: str, number: int) -> str:
    return mark + "".join(_SUBSCRIPTS[int(digit)] for digit in str(number))


def is_numbered(value: Value) -> bool:
    return isinstance(value, str) and value.endswith(tuple(_SUBSCRIPTS))
