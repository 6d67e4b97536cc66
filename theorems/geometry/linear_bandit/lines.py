"""A barrier along a line: f is its value, p its slope and q its curvature."""

from regretless.language import *
from regretless.theorems.geometry.linear_bandit import runs
from regretless.theorems.sources import bubeck


def curves(*names: str) -> list[Expr]:
    return [unknown_function(name) for name in names]


@theorem("linear_bandit.dikin.line", source=bubeck(4), instances=runs.line)
def self_concordant() -> None:
    """Self-concordance keeps the curvature from falling fast, and so keeps f well above its tangent."""
    f, p, q, dq = curves("f", "p", "q", "dq")
    given(path(f, p, 0, 1), path(p, q, 0, 1), path(q, dq, 0, 1), during(0, 1, lambda s: q(s) > 0))
    given(during(0, 1, lambda s: abs(dq(s)) <= 2 * sqrt(q(s)) ** 3))
    r = notation("r", sqrt(q(0)))
    show(f(1) - f(0) - p(0) >= r - log(1 + r))
    have(r > 0)
    for s in arbitrary("s"):
        with assuming(between(0, s, 1)):
            have(1 / sqrt(q(s)) <= 1 / r + s, by=increasing(lambda u: u - 1 / sqrt(q(u)), 0, s))
            have(r / (1 + s * r) <= sqrt(q(s)))
            have((r / (1 + s * r)) ** 2 <= q(s))
    for b in arbitrary("b"):
        with assuming(between(0, b, 1)):
            have(p(b) - p(0) >= r - r / (1 + b * r), by=increasing(lambda s: p(s) + r / (1 + s * r), 0, b))
    excess = increasing(lambda s: f(s) - s * p(0) - s * r + log(1 + s * r), 0, 1)
    have(f(1) - f(0) - p(0) >= r - log(1 + r), by=excess)


@theorem("linear_bandit.range.line", source=bubeck(4), instances=runs.ray)
def slow_growth(nu: Positive, gamma: Positive) -> None:
    """A slope with p² <= νp' blows up within time ν/p. So if it lasts until time 1, it is at most ν/(1 − s)."""
    f, p, q = curves("f", "p", "q")
    smooth = given(during(0, 1, lambda b: path(f, p, 0, b) & path(p, q, 0, b), closed=False))
    given(during(0, 1, lambda s: p(s) ** 2 <= nu * q(s), closed=False), gamma <= 1)
    show(f(1 - gamma) - f(0) <= nu * log(1 / gamma))
    for a in arbitrary("a"):
        with assuming(a >= 0, a < 1):
            have(q(a) >= 0)
    for a in arbitrary("a"):
        for b in arbitrary("b"):
            with assuming(0 <= a, a <= b, b < 1, p(a) > 0):
                have(path(p, q, 0, b), by=smooth(b))
                for s in arbitrary("s"):
                    with assuming(between(a, s, b)):
                        calc(p(s)).ge(p(a), by=increasing(p, a, s)).gt(0)
                have(1 / p(b) + b / nu <= 1 / p(a) + a / nu, by=increasing(lambda s: -1 / p(s) - s / nu, a, b))
                lasts = have((b - a) * p(a) < nu)
    for s in arbitrary("s"):
        with assuming(s >= 0, s < 1):
            have(p(s) <= nu / (1 - s), by=lasts(s, s + nu / p(s)))
    have(path(f, p, 0, 1 - gamma), by=smooth(1 - gamma))
    have(f(1 - gamma) - f(0) <= -nu * log(gamma), by=increasing(lambda s: -nu * log(1 - s) - f(s), 0, 1 - gamma))
