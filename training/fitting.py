"""Fitting the network to examples by gradient descent. network.h works out the gradient."""

from random import Random

import numpy as np

from training.compiled import INPUTS, SIZE, Examples, Weights, gradient, split
from xl_ttt.search.mcts.network import HEADS, HIDDEN, SHORTLIST_THRESHOLD, UNITS
from xl_ttt.search.mcts.patterns import FIVES, likeness

BATCH = 256
EPOCHS = 4
"""How often an example is read, on average."""
DECAY = 0.02

_SCALE = np.full(SIZE, 256, "f")
"""The whole number that stands for a weight of 1."""
split(_SCALE)[0][:] = 64
_LIKENESS = np.array([likeness(left, right, 5) for left, right in FIVES])
_KINDS = [1 + np.array([*FIVES.values()])[kind == _LIKENESS] for kind in np.unique(_LIKENESS)]
"""The rows of the patterns that are alike, such as all the open threes."""
_FIVE_HEADS = HEADS.index("shorter lines")


def first_guess() -> Weights:
    rng = Random(1)
    weights = np.array([rng.uniform(-0.17, 0.17) for _ in range(SIZE)], "f")
    patterns, heads = split(weights)
    patterns[:2], patterns[0, :2] = 0, SHORTLIST_THRESHOLD / 64
    heads[0, UNITS * HIDDEN : INPUTS * HIDDEN] = 0
    heads[:] = heads[0]
    return np.rint(weights * _SCALE).astype("i2")


class Adam:
    """Kingma and Ba's optimiser."""

    def __init__(self) -> None:
        self.mean = self.square = np.float32(0)
        self.taken, self.unseen = 0, 1.0

    def step(self, slope: np.ndarray) -> np.ndarray:
        self.taken, self.unseen = self.taken + 1, self.unseen * 0.995
        self.mean += 0.1 * (slope - self.mean)
        self.square += 0.005 * (slope * slope - self.square)
        return min(self.taken / 50, 1) * self.mean / (np.sqrt(self.square / (1 - self.unseen)) + 0.001)


class Fitter:
    """Similar patterns share part of each step, as do the rules, so that rare ones learn from common ones."""

    def __init__(self, weights: Weights, seed: str) -> None:
        self._weights, self._rng = weights / _SCALE, np.random.default_rng([*seed.encode()])
        self._each, self._kinds, self._rules = Adam(), Adam(), Adam()

    def weights(self) -> Weights:
        return np.rint(self._weights * _SCALE).astype("i2")

    def fit(self, examples: Examples, new: int, rate: float) -> None:
        """Take enough steps for so many new examples."""
        for _ in range(new * EPOCHS // BATCH):
            step = self._step(
                gradient(self._weights, examples.take(self._rng.integers(len(examples), size=BATCH)))
            )
            self._weights -= rate * (step + DECAY * self._weights)
            thresholds = split(self._weights)[0][0]
            # A square with no mark in sight must have no units, or the board's size would sway the value.
            thresholds[:], thresholds[:2] = np.minimum(thresholds, 0), SHORTLIST_THRESHOLD / 64

    def _step(self, slope: np.ndarray) -> np.ndarray:
        pattern_slopes, head_slopes = split(slope)
        # X and O share their thresholds.
        pattern_slopes[0] = np.repeat(pattern_slopes[0, ::2] + pattern_slopes[0, 1::2], 2)
        step = self._each.step(slope)
        patterns, heads = split(step)
        together = self._kinds.step(np.array([pattern_slopes[rows].sum(0) for rows in _KINDS]))
        for rows, shared in zip(_KINDS, together, strict=True):
            patterns[rows] += shared
        heads *= 0.25
        heads[:_FIVE_HEADS] += 0.5 * self._rules.step(head_slopes[:_FIVE_HEADS].sum(0))
        return step
