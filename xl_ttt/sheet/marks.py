"""A mark as a cell holds it."""

from xl_ttt.cells.areas import Value
from xl_ttt.cells.values import refusal_of
from xl_ttt.rules import EMPTY, Refusal
from xl_ttt.rules.marks import read_mark, visible

# A workbook that an earlier release saved while stepping has marks such as X₁₃ and ◉₁₄.
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉"


def as_mark(value: Value, where: str) -> str:
    """`where` names the value in a refusal, as in "Cell B3"."""
    if value is None:
        return EMPTY
    if isinstance(value, str):
        text = value.rstrip(_SUBSCRIPTS) or value
        if mark := "O" if text == "◉" else read_mark(text):
            return mark
    if value is not False and (visible(value) == "0" if isinstance(value, str) else value == 0):
        raise Refusal(
            f"{where} holds the digit 0: type the letter O if you meant that, "
            'or link a board with =Grid&"" to keep its blanks.'
        )
    raise refusal_of(value, where, "a square must be X, O or empty")


def is_numbered(value: Value) -> bool:
    return isinstance(value, str) and value.endswith(tuple(_SUBSCRIPTS))
