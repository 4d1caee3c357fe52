"""How far a mean score can be trusted."""

from math import sqrt

_Z_95 = 1.96


def interval(wins: float, draws: float, losses: float) -> tuple[float, float]:
    """The 95% Agresti-Coull interval, extended to draws.

    Adding two imagined wins and two imagined losses keeps the interval wide enough for a handful of
    games, where the textbook one shrinks to nothing if they happen to agree.
    """
    imagined = _Z_95**2 / 2
    count = wins + draws + losses + 2 * imagined
    centre = (wins + imagined + draws / 2) / count
    variance = (wins + imagined + draws / 4) / count - centre**2
    margin = _Z_95 * sqrt(variance / count)
    return max(0.0, centre - margin), min(1.0, centre + margin)
