"""Finds the root of a function of one number, in float64 or at any precision of mpmath."""

from collections.abc import Callable

from .arithmetic import Arithmetic, Number


def bracketed_root(f: Callable[[Number], Number], low: Number, high: Number) -> Number:
    """A root of a continuous f that changes sign on [low, high], by Chandrupatla's method (1997).

    If rounding hides the sign change, the end where |f| is least is returned.
    """
    arithmetic = Arithmetic.of(low, high)
    eps, half = arithmetic.eps, arithmetic.number(0.5)
    a, b = arithmetic.number(low), arithmetic.number(high)
    fa, fb = f(a), f(b)
    floor, fraction = eps * abs(b - a), half
    if fa == 0 or fb == 0 or (fa > 0) == (fb > 0):
        return a if abs(fa) <= abs(fb) else b
    while True:
        x = a + fraction * (b - a)
        fx = f(x)
        if (fx > 0) == (fa > 0):
            c, fc = a, fa
        else:
            c, fc, b, fb = b, fb, a, fa
        a, fa = x, fx
        best = a if abs(fa) <= abs(fb) else b
        tolerance = eps * (max(abs(a), abs(b)) + floor)
        if fa == 0 or abs(b - a) <= 2 * tolerance:
            return best
        span, rise = (a - b) / (c - b), (fa - fb) / (fc - fb)
        fraction = half
        if rise**2 < span and (1 - rise) ** 2 < 1 - span:  # inverse quadratic interpolation is monotone here
            fraction = fa / (fb - fa) * fc / (fb - fc) + (c - a) / (b - a) * fa / (fc - fa) * fb / (fc - fb)
        margin = tolerance / abs(b - a)
        fraction = min(max(fraction, margin), 1 - margin)
