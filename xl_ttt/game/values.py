"""One cell's value, read as a number or a choice.

`where` names the value in a refusal, as in "NumSim (D9)".
"""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from xl_ttt.rules import Refusal, joined, quoted
from xl_ttt.rules.marks import visible

Option = TypeVar("Option", bound=str)


class Unreadable(NamedTuple):
    """A cell's content that is neither text nor a number, such as an error or a date."""

    description: str
    """Completes the sentence "B3 holds ..."."""


def error_value(code: str) -> Unreadable:
    return Unreadable(f"the error {code}")


DATE = Unreadable("a date or time")
UNCALCULATED = Unreadable("a formula with no saved result")

Value = str | float | bool | Unreadable | None
"""What a cell can hold. None is a blank."""


class OneOf(NamedTuple):
    """A kind of input: one of some words."""

    options: tuple[str, ...]

    def read(self, value: Value, where: str) -> str:
        return as_choice(value, where, self.options)


class Between(NamedTuple):
    """A kind of input: a number within limits."""

    lowest: float
    highest: float
    whole: bool = True

    def read(self, value: Value, where: str) -> float:
        return (as_whole_number if self.whole else as_number)(value, where, self.lowest, self.highest)


def is_blank(value: Value) -> bool:
    return value is None or (isinstance(value, str) and not visible(value))


def describe(value: Value) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, Unreadable):
        return value.description
    if isinstance(value, bool):
        return str(value).upper()
    return quoted(value) if isinstance(value, str) else f"{value:,.15g}"


def as_number(value: Value, where: str, lowest: float, highest: float) -> float:
    numbers = [number for number in _readings(value) if lowest <= number <= highest]
    if not numbers:
        raise refusal_of(value, where, f"it must be a number from {lowest:,} to {highest:,}")
    return _only(numbers, value, where)


def as_whole_number(value: Value, where: str, lowest: float, highest: float) -> int:
    numbers = _readings(value)
    if isinstance(value, str) and visible(value)[-4:-3] == ",":
        numbers = numbers[:1]  # nobody writes a count as 10,000 and means ten
    numbers = [number for number in numbers if lowest <= number <= highest]
    if not any(number == int(number) for number in numbers):
        raise refusal_of(value, where, f"it must be a whole number from {lowest:,} to {highest:,}")
    return int(_only(numbers, value, where))


def as_choice(value: Value, where: str, options: Iterable[Option]) -> Option:
    by_spelling = {_loosely(option): option for option in options}
    spelling = _loosely(value if isinstance(value, str) else "")
    if spelling not in by_spelling:
        raise refusal_of(value, where, f"it must be {joined(by_spelling.values(), 'or')}")
    return by_spelling[spelling]


def _loosely(word: str) -> str:
    return visible(word).replace("-", "").replace("_", "").casefold()


def _readings(value: Value) -> list[float]:
    if isinstance(value, str):
        from xl_ttt.game.numerals import readings  # only here, since a number is seldom text

        return readings(value)
    return [value] if isinstance(value, int | float) and not isinstance(value, bool) else []


def _only(numbers: list[float], value: Value, where: str) -> float:
    if len(numbers) > 1:
        small, large = sorted(numbers)
        raise Refusal(
            f"{where} holds the text {describe(value)}, which could mean {small:.15g} or {large:.15g}: "
            "enter it as a number."
        )
    return numbers[0]


def refusal_of(value: Value, where: str, rule: str) -> Refusal:
    if value == UNCALCULATED:
        return Refusal(f"{where} holds {describe(value)}: open the workbook in Excel or Calc, and save it.")
    return Refusal(f"{where} holds {describe(value)}, but {rule}.")


def joined_pairs(text: str) -> str:
    """VBA spells a character such as an emoji as two halves; Python wants it whole."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
