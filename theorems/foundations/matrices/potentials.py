"""Potentials for a design matrix that gains one outer product in each round."""

from regretless.language import *
from regretless.theorems.foundations.basics import cauchy_schwarz
from regretless.theorems.foundations.matrices.order import root_tangent
from regretless.theorems.sources import ABBASI_YADKORI, HAZAN_AGARWAL_KALE

BANDITS = f"{ABBASI_YADKORI}, lemma 11"
NEWTON = f"{HAZAN_AGARWAL_KALE}, lemma 11"
ADAGRAD = "Duchi, Hazan and Singer, Adaptive subgradient methods, lemma 10"


class Design:
    """V[t] is the design matrix before round t."""

    def __init__(self) -> None:
        self.n, self.T = n, T = size("n", 0), size("T", 0)
        self.x, self.V = x, V = real("x", T, n), real("V", T + 1, n, n)
        given(every(T, lambda t: V[t + 1] == V[t] + outer(x[t], x[t])), pd(V[0]))

    def width(self, t: Expr, before: Expr) -> Expr:
        return self.x[t] @ inv(self.V[before]) @ self.x[t]

    def gain(self, t: Value) -> Expr:
        return log(det(self.V[t])) - log(det(self.V[0]))


@theorem("matrices.potential.growing", source=BANDITS)
def growing(n: Natural, T: Natural) -> None:
    """A definite matrix stays so, if what is added to it is semidefinite."""
    V = real("V", T + 1, n, n)
    given(pd(V[0]), every(T, lambda t: psd(V[t + 1] - V[t])))
    show(pd(V[T]))
    by_induction(T, lambda t: pd(V[t]))


@theorem("matrices.potential.definite", source=BANDITS)
def stays_definite(design: Design) -> None:
    """The design matrix stays definite."""
    show(every(design.T + 1, lambda t: pd(design.V[t])))
    by_induction(design.T, lambda t: pd(design.V[t]))


@theorem("matrices.potential.log_det", source=BANDITS)
def log_det(design: Design) -> None:
    """By the determinant lemma, each round multiplies the determinant by 1 + xᵀV⁻¹x."""
    T, V = design.T, design.V
    show(total(T, lambda t: log(1 + design.width(t, t))) == design.gain(T))
    have(every(T + 1, lambda t: pd(V[t])), by=stays_definite)
    for t in each(T):
        have(log(1 + design.width(t, t)) == log(det(V[t + 1])) - log(det(V[t])))


@theorem("matrices.potential.det", source=BANDITS)
def det_product(design: Design, first: Integer) -> None:
    """The same as a product, with the rounds counted from any first."""
    T, V = design.T, design.V

    def is_product(rounds: Expr) -> Expr:
        factors = product(first, first + rounds, lambda t: 1 + design.width(t - first, t - first))
        return det(V[rounds]) == det(V[0]) * factors

    show(is_product(T))
    have(every(T + 1, lambda t: pd(V[t])), by=stays_definite)
    for t in induction(T, is_product):
        have(det(V[t + 1]) == det(V[t]) * (1 + design.width(t, t)))


@theorem("matrices.potential.roots", source=BANDITS)
def sum_of_roots(T: Natural, r: Series, w: Series) -> None:
    """How a bound on the squares of the widths becomes one on the widths."""
    given(r**2 <= w)
    show(total(r) ** 2 <= T * total(w))
    have(total(r) ** 2 <= T * norm_squared(r), by=cauchy_schwarz(n=T, a=r, b=ones(T)))
    have(norm_squared(r) <= total(w))


@theorem("matrices.potential.scalar", source=BANDITS)
def capped_by_log(w: NonNegative) -> None:
    """Up to 1, w is at most twice log(1 + w); and w/(1 + w) is at most log(1 + w)."""
    show(minimum(1, w) <= 2 * log(1 + w), w / (1 + w) <= log(1 + w))


@theorem("matrices.elliptical_potential", source=BANDITS)
def elliptical_potential(design: Design) -> None:
    """The elliptical potential lemma: the widths cannot stay large, since each large one grows the determinant."""
    T = design.T
    show(total(T, lambda t: minimum(1, design.width(t, t))) <= 2 * design.gain(T), by=log_det)
    have(every(T + 1, lambda t: pd(design.V[t])), by=stays_definite)
    for t in each(T):
        w = design.width(t, t)
        have(w >= 0)
        have(minimum(1, w) <= 2 * log(1 + w), by=capped_by_log(w))
    have(total(T, lambda t: minimum(1, design.width(t, t))) <= 2 * total(T, lambda t: log(1 + design.width(t, t))))


@theorem("matrices.potential.after", source=NEWTON)
def after_the_update(design: Design) -> None:
    """The widths after each update, which the online Newton step meets, need no cap."""
    T = design.T
    show(total(T, lambda t: design.width(t, t + 1)) <= design.gain(T), by=log_det)
    have(every(T + 1, lambda t: pd(design.V[t])), by=stays_definite)
    for t in each(T):
        w = design.width(t, t)
        have(w >= 0)
        calc(design.width(t, t + 1)).eq(w / (1 + w)).le(log(1 + w), by=capped_by_log(w))
    have(total(T, lambda t: design.width(t, t + 1)) <= total(T, lambda t: log(1 + design.width(t, t))))


@theorem("matrices.potential.root", source=ADAGRAD)
def root_potential(design: Design) -> None:
    """The potential of full-matrix AdaGrad is the trace of the square root."""
    T, x, V = design.T, design.x, design.V

    def is_bounded(rounds: Expr) -> Expr:
        spent = total(rounds, lambda t: x[t] @ inv(sqrtm(V[t + 1])) @ x[t])
        return spent <= 2 * (trace(sqrtm(V[rounds])) - trace(sqrtm(V[0])))

    show(is_bounded(T))
    have(every(T + 1, lambda t: pd(V[t])), by=stays_definite)
    by_induction(T, is_bounded, by=lambda t: root_tangent(A=V[t + 1], B=V[t]))
