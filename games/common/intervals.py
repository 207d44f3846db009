"""95% intervals, for statistics and standings alike."""

from fractions import Fraction
from math import sqrt
from statistics import NormalDist

Interval = tuple[float, float]

Z = NormalDist().inv_cdf(0.975)
# Student's t for the fewest degrees of freedom, where the series below is too rough.
_SMALL_T = {1: 12.7062, 2: 4.3027, 3: 3.1824, 4: 2.7764}
_DIGITS = 6


def t_factor(freedom: int) -> float:
    """How many standard errors a 95% interval reaches to each side, by the Cornish-Fisher series."""
    if freedom in _SMALL_T:
        return _SMALL_T[freedom]
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return Z + sum(term / freedom**power for power, term in enumerate(terms, 1))


def rounded(value: float | Fraction) -> float:
    return round(float(value), _DIGITS) + 0.0  # The sum turns -0.0 into 0.0.


def ratio(total: int | Fraction, count: int) -> float | None:
    return rounded(Fraction(total) / count) if count else None


def variance(count: int, total: int | Fraction, squares: int | Fraction) -> Fraction:
    """The sample variance, from exact sums so that nothing cancels."""
    return (squares - Fraction(total * total) / count) / (count - 1)


def mean_interval(count: int, total: int | Fraction, squares: int | Fraction) -> Interval | None:
    """Student's interval for a mean. None if the sample shows no spread: it then says nothing of the error."""
    if count < 2 or (spread := variance(count, total, squares)) <= 0:
        return None
    mean, reach = total / count, t_factor(count - 1) * sqrt(spread / count)
    return rounded(mean - reach), rounded(mean + reach)


def share_interval(hits: int, count: int) -> Interval | None:
    """Wilson's interval for a proportion."""
    if not count:
        return None
    centre = (hits + Z * Z / 2) / (count + Z * Z)
    reach = Z * sqrt(hits * (count - hits) / count + Z * Z / 4) / (count + Z * Z)
    return rounded(centre - reach), rounded(centre + reach)
