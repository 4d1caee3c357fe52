"""The top of the network: from the total of a board's units to its value, and to what steers its priors.

A row's numbers lie side by side in one integer, so one addition adds them all. Adding their sign bits
repays what the negative ones borrowed from their neighbours. The sums are of whole numbers and nothing
calls `exp`, whose last digit varies, so every platform plays the same moves.
"""

from collections.abc import Iterable
from functools import cache
from itertools import accumulate, count, repeat
from math import isqrt
from operator import lshift, mul
from struct import Struct

from xl_ttt.rules import Player, Shape
from xl_ttt.search.mcts import weights

UNITS, STEERING, HIDDEN = 64, 32, 32
"""A square's units, how many of them steer its prior, and a head's hidden units."""
CROWDS = 8
"""A head has so many sets of biases, since a draw grows likelier as the board fills."""
HEADS = "freestyle", "standard", "renju for X", "renju for O", "shorter lines", "longer lines"
SHARPNESS = 12
"""In sixteenths. The search does better with priors that are flatter than those that were learned."""

_RISING = [*map(int, accumulate(repeat(1.0157477085866857, 2047), mul, initial=1.487664898457104))]
ODDS = _RISING[640:] + _RISING[-1:] * 640 + _RISING[:1] * 1408 + _RISING[:640]
"""32,768 times the exponential function from -10 to 22, in steps of 1/64. An index may be negative."""


def side_by_side(numbers: Iterable[int], bits: int) -> int:
    return sum(map(lshift, numbers, count(0, bits)))


def in_order(player: Player, numbers: list[int]) -> list[int]:
    """The weights have a side's own first, and the sums have X's first."""
    return numbers if player == "X" else [numbers[index ^ 1] for index in range(len(numbers))]


def numbers_in(text: str) -> list[int]:
    return [*map(int, text.split())]


_TOTAL, _SUMS, _STEERING = Struct(f"<{UNITS}H"), Struct(f"<{HIDDEN}i"), Struct(f"<{STEERING}H")
_TOP_HALVES = Struct("<8x" + "2xH" * STEERING)
_HIDDEN_SIGNS, STEERING_SIGNS = side_by_side([2**31] * HIDDEN, 32), side_by_side([2**15] * STEERING, 16)
_ROUNDING = side_by_side([2**31 + 2**15] * (2 + STEERING), 32)


def head_number(shape: Shape, player: Player) -> int:
    if shape.win_length != 5:
        return HEADS.index("shorter lines" if shape.win_length < 5 else "longer lines")
    return HEADS.index(f"renju for {player}" if shape.forbids_for else shape.rule)


class Head:
    """A unit of 1 is 64, a weight of 1 is 256, and the total counts an eighth. The shifts keep to that."""

    def __init__(self, number: int, player: Player) -> None:
        rows = [*map(numbers_in, weights.HEADS[number].strip().splitlines())]
        hidden = [side_by_side(each, 32) for each in rows[: UNITS + CROWDS]]
        self.player, self._hidden = player, in_order(player, hidden[:UNITS])
        self._biases = [(bias << 9) + _HIDDEN_SIGNS for bias in hidden[UNITS:]]
        outputs = (
            side_by_side(each[:2] + in_order(player, each[2:])[::-1], 32) for each in rows[UNITS + CROWDS :]
        )
        *self._outputs, self._offsets, self._if_threatened = outputs

    def outputs(self, total: int, empty: int) -> int:
        """The logits of the value and of a draw, and then the steering in reverse order."""
        units = _TOTAL.unpack_from(total.to_bytes(2 * UNITS + 1, "little"))
        sums = sum(map(mul, units, self._hidden), self._biases[min(isqrt(empty) // 2, CROWDS - 1)])
        hidden = _SUMS.unpack_from((sums ^ _HIDDEN_SIGNS).to_bytes(4 * HIDDEN + 1, "little", signed=True))
        outputs = self._offsets << 8
        for unit, each in zip(hidden, self._outputs, strict=True):
            if unit > 0:
                outputs += (unit >> 9) * each
        return outputs

    def steering(self, outputs: int, threatened: bool) -> int:
        """What each unit counts for, in 16ths. Times a square's units, it has their dot product mid-way."""
        scaled = (outputs + (threatened * self._if_threatened << 8)) * SHARPNESS + _ROUNDING
        halves = _TOP_HALVES.unpack_from(scaled.to_bytes(4 * STEERING + 9, "little", signed=True))
        return int.from_bytes(_STEERING.pack(*halves), "little") - STEERING_SIGNS


head_of = cache(Head)


def chance(outputs: int) -> float:
    """From the logit in the lowest 32 bits."""
    logit = (outputs & 0xFFFFFFFF ^ 2**31) - 2**31
    odds = ODDS[max(-640, min(logit >> 10, 640))]
    return odds / (odds + ODDS[0])
