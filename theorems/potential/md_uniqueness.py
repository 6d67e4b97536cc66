"""The flow is unique, if the cost and the Hessian are Lipschitz.

For two flows x and z, let V = ⟨∇φ(x) − ∇φ(z), x − z⟩. Each flow's inequality, tried at the other, shows that V grows at
most in proportion to ‖x − z‖², which is at most a multiple of V. So by Grönwall's argument V stays 0.
Sizes are bounds on each entry of a vector, so the constants are generous.
"""

from regretless.language import *
from regretless.theorems.foundations.analysis.closeness import (
    are_close,
    entry_below_norm,
    is_close,
    is_within,
    length,
    length_bounds,
    norm_below_entries,
    scaled_within,
    small_product,
)
from regretless.theorems.foundations.analysis.estimates import (
    Number,
    are_ordered,
    by_cases,
    is_near,
    near_product,
    obtain_above,
    obtain_small,
    within_size,
)
from regretless.theorems.foundations.analysis.reals import are_near, dini, dips, gronwall, real_induction, spreads
from regretless.theorems.foundations.basics import one_term
from regretless.theorems.geometry.bregman.divergence import nonneg
from regretless.theorems.geometry.bregman.hessian import (
    box_expansion,
    definite_margin,
    exceeds,
    expansion,
    has_positive_form,
    steady_box,
    symmetric_hessian,
)
from regretless.theorems.potential import md_runs as runs
from regretless.theorems.potential.md_existence import NOTES, Problem
from regretless.theorems.sources import bubeck


def has_lipschitz_hessian(p: Problem, M: Expr) -> Expr:
    return for_all(lambda u, w: (p.K(u) & p.K(w)) >> (abs(p.H(u) - p.H(w)) <= M * norm(u - w)), p.n)


def is_tame(p: Problem, C: Expr) -> Expr:
    """C bounds the entries of K's points and of the Hessian there, and how fast the Hessian changes."""
    n, K, H = p.n, p.K, p.H
    sizes = for_all(lambda u: K(u) >> (is_within(u, C) & are_close(H(u), 0 * H(u), C)), n)
    return sizes & for_all(
        lambda u, w: for_all(lambda r: (K(u) & K(w) & is_close(u, w, r)) >> are_close(H(u), H(w), C * r)), n
    )


def moves_slowly(p: Problem, x: Expr, C: Expr) -> Expr:
    return for_all(lambda r, s: are_ordered(0, r, s, p.T) >> is_close(x(s), x(r), C * (s - r)))


class Tame(Problem):
    """Such a problem, with one such constant."""

    instances = runs.tame

    def __init__(self) -> None:
        super().__init__()
        self.C = nonnegative("C")
        given(is_tame(self, self.C))
        self.sizes, self.changes = (since(Expr(part)) for part in is_tame(self, self.C).term.args)

    def change(self, u: Expr, w: Expr, a: Expr) -> Expr:
        return dot(a, self.grad(w) - self.grad(u))

    def admit(self, *points: Expr) -> None:
        """The steps that put points of K in U and in X."""
        for u in points:
            have(self.U(u), only(self.bounded(u)))
            have(self.X(u), only(self.inner(u)))


@theorem("md.flow_exists.unique.gradient", source=bubeck(2))
def gradient_change(p: Tame, u: Vector, w: Vector, a: Vector, alpha: Real, beta: Real) -> None:
    """On K the gradient is Lipschitz, and linear up to the square of the step."""
    n, C, h = p.n, p.C, w - u
    given(p.K(u), p.K(w), is_within(a, alpha), is_within(h, beta))
    change = p.change(u, w, a)
    show(is_near(change, 0, n**2 * C * alpha * beta), is_near(change, dot(a, p.H(u) @ h), n**2 * C * alpha * beta**2))
    p.admit(u, w)
    for s in whenever(lambda s: between(0, s, 1)):
        v = u + s * h
        have(p.K(v), only(since(convex(p.K))(w, u, s)))
        have(is_close(v, u, beta), only(scaled_within(u=h, c=s, alpha=beta, beta=1)))
        have(are_close(p.H(v), 0 * p.H(u), C), only(p.sizes(v)))
        have(are_close(p.H(v), p.H(u), C * beta), only(p.changes(v, u, beta)))
    have(is_near(change, 0, n**2 * C * alpha * beta), only(expansion(x=u, y=w, A=0 * p.H(u), eta=C)))
    have(
        is_near(change, dot(a, p.H(u) @ h), n**2 * C * alpha * beta**2),
        only(expansion(x=u, y=w, A=p.H(u), eta=C * beta)),
    )


@theorem("md.flow_exists.unique.reciprocity", source=bubeck(2))
def reciprocity(p: Tame, u: Vector, v: Vector, w: Vector, alpha: Real, beta: Real) -> None:
    """The Hessian is symmetric, so of two steps from u, each changes the gradient along the other alike."""
    given(p.K(u), p.K(v), p.K(w), is_within(v - u, alpha), is_within(w - u, beta))
    changes = gradient_change(a=v - u), gradient_change(w=v, a=w - u, alpha=beta, beta=alpha)
    error = p.n**2 * p.C * alpha * beta * (alpha + beta)
    show(
        is_near(p.change(u, w, v - u), p.change(u, v, w - u), error),
        by=only(*changes, symmetric_hessian(x=u, a=v - u, b=w - u)),
    )
    p.admit(u)


def follows(p: Tame, x: Expr) -> Expr:
    return p.stays(x) & moves_slowly(p, x, p.C) & p.approaches(x)


def has_tame_cost(p: Problem, C: Expr) -> Expr:
    return moves_slowly(p, p.g, C) & during(0, p.T, lambda s: is_within(p.g(s), C))


def lag(p: Tame) -> Expr:
    return 3 * p.n * p.eta * p.C**2


@theorem("md.flow_exists.unique.step", source=bubeck(2))
def one_step(p: Tame, y: Vector, a: Real, b: Real) -> None:
    """A flow's inequality holds over a whole step, up to the square of its length."""
    n, C, D, g, x = p.n, p.C, p.divergence, p.g, unknown_function("x", sizes=(p.n,))
    given(follows(p, x), has_tame_cost(p, C), p.K(y), are_ordered(0, a, b, p.T))
    stays, slow, costs = (
        since(p.stays(x)),
        since(moves_slowly(p, x, C)),
        since(during(0, p.T, lambda s: is_within(g(s), C))),
    )
    m = p.pull(x, y, a) + lag(p) * (b - a)
    show(p.change(x(a), x(b), x(a) - y) <= m * (b - a))

    def f(s: Expr) -> Expr:
        return D(y, x(s))

    for s in whenever(lambda s: between(0, s, p.T)):
        have(p.K(x(s)), only(stays(s)))
        p.admit(x(s))
        have(is_within(x(s), C) & is_within(y, C), only(p.sizes(x(s)), p.sizes(y)))
        known = have(p.K(x(s)) & p.U(x(s)) & p.X(x(s)) & is_within(y - x(s), 2 * C))
    for r, s in whenever(lambda r, s: are_ordered(a, r, s, b)):
        for t in (r, s):
            have(p.K(x(t)) & p.U(x(t)) & p.X(x(t)) & is_within(y - x(t), 2 * C), only(known(t)))
        have(is_within(x(s) - x(r), C * (s - r)), only(slow(r, s)))
        change = gradient_change(u=x(r), w=x(s), a=y - x(s), alpha=2 * C, beta=C * (s - r))
        have(f(s) - f(r) <= 2 * n**2 * C**3 * (s - r), only(change, nonneg(x(s), x(r))))
    for s in whenever(lambda s: (a <= s) & (s < b)):
        have(is_within(g(s) - g(a), C * (s - a)), only(since(moves_slowly(p, g, C))(a, s)))
        have(is_within(x(s) - x(a), C * (s - a)), only(slow(a, s)))
        have(is_within(y - x(s), 2 * C) & is_within(g(a), C), only(known(s), costs(a)))
        first = small_product(a=g(s) - g(a), b=y - x(s), alpha=C * (s - a), beta=2 * C)
        second = small_product(a=g(a), b=x(s) - x(a), alpha=C, beta=C * (s - a))
        gain = dot(g(s), y - x(s)) - dot(g(a), y - x(a))
        calc(gain).le(3 * n * C**2 * (s - a), only(first, second)).le(3 * n * C**2 * (b - a), only())
        for eps in whenever(lambda eps: eps > 0):
            for e_ in obtain(lambda e_: (e_ > 0) & (e_ <= eps) & (e_ <= b - s), only(taking(minimum(eps, b - s)))):
                for d in obtain(lambda d: p.descends(x, y, s, e_, d), only(since(p.approaches(x))(y, s, e_))):
                    have(exists(lambda d: dips(f, b, m, s, eps, d)), only(taking(d)))
    have(f(b) - f(a) <= m * (b - a), only(dini(a, b, m, 2 * n**2 * C**3, f=f)))
    have(p.U(x(b)) & p.X(x(a)), only(known(a), known(b)))
    have(D(x(a), x(b)) >= 0, only(nonneg(x(a), x(b))))


class TwoFlows(Tame):
    """Two flows x and z of such a problem."""

    def __init__(self) -> None:
        super().__init__()
        self.x, self.z = x, z = tuple(unknown_function(name, sizes=(self.n,)) for name in ("x", "other"))
        given(follows(self, x), follows(self, z), has_tame_cost(self, self.C))

    def V(self, s: Expr) -> Expr:
        return self.change(self.z(s), self.x(s), self.x(s) - self.z(s))

    def gap(self, s: Number) -> Expr:
        return length(self.x(s) - self.z(s))


def second_order(p: Tame) -> Expr:
    return 4 * lag(p) + 8 * p.n**2 * p.C**4 + 4 * p.n**2 * p.C**3


@theorem("md.flow_exists.unique.growth", source=bubeck(2))
def growth(p: TwoFlows, r: Real, s: Real, d: NonNegative) -> None:
    """Over a step, V grows by a multiple of the squared distance, up to the square of the step."""
    n, C, x, z, step = p.n, p.C, p.x, p.z, s - r
    close = given(are_ordered(0, r, s, p.T), is_within(x(r) - z(r), d), d <= 2 * C)
    show(p.V(s) - p.V(r) <= 2 * n**2 * C**2 * d**2 * step + second_order(p) * step**2)
    have(is_within(z(r) - x(r), d), only(close))
    for u in (x, z):
        have(p.K(u(r)) & p.K(u(s)), only(since(p.stays(u))(r), since(p.stays(u))(s)))
        have(is_within(u(s) - u(r), C * step), only(since(moves_slowly(p, u, C))(r, s)))
    drift = x(s) - x(r) - z(s) + z(r)
    have(is_within(drift, 2 * C * step), only(*(since(is_within(u(s) - u(r), C * step)) for u in (x, z))))
    have(n**2 * C**3 * step**2 * (2 * C - d) >= 0, only())
    for u, w in ((x, z), (z, x)):
        pushed = p.change(u(r), u(s), u(r) - w(r))
        have(pushed <= (p.pull(u, w(r), r) + lag(p) * step) * step, only(one_step(x=u, y=w(r), a=r, b=s)))
        error = n**2 * C**2 * step * d * (C * step + d)
        have(
            p.change(w(r), u(r), u(s) - u(r)) <= pushed + error,
            only(reciprocity(u=u(r), v=u(s), w=w(r), alpha=C * step, beta=d)),
        )
        moved = gradient_change(u=u(r), w=u(s), a=drift, alpha=2 * C * step, beta=C * step)
        have(is_near(p.change(u(r), u(s), drift), 0, 2 * n**2 * C**3 * step**2), only(moved))
    have(n**2 * C**4 * step**2 >= 0, only())


@theorem("md.flow_exists.unique.locally", source=bubeck(2))
def stay_together(p: TwoFlows, a: Real, b: Real, mu: Positive) -> None:
    """So two flows that meet stay together, as long as V is at least a multiple of the squared distance."""
    n, C, x, z = p.n, p.C, p.x, p.z
    given(are_ordered(0, a, b, p.T), x(a) == z(a))
    strong = given(during(a, b, lambda s: p.V(s) >= mu * p.gap(s) ** 2))
    show(x(b) == z(b))
    have(p.V(a) == 0, only(since(x(a) == z(a))))
    for c in obtain(lambda c: (c >= 0) & (c * mu == 2 * n**2 * C**2), only(taking(2 * n**2 * C**2 / mu))):
        have(second_order(p) >= 0, only())
        for r, s in whenever(lambda r, s: are_ordered(a, r, s, b)):
            for u in (x, z):
                have(p.K(u(r)), only(since(p.stays(u))(r)))
                have(is_within(u(r), C), only(p.sizes(u(r))))
            have(is_within(x(r) - z(r), p.gap(r)) & (p.gap(r) >= 0), only(length_bounds(u=x(r) - z(r))))
            for d in obtain(lambda d: d == minimum(p.gap(r), 2 * C), only()):
                have(between(0, d, p.gap(r)) & (d <= 2 * C), only())
                for i in each(n):
                    sizes = [since(is_within(u(r), C))(i) for u in (x, z)]
                    have(is_near((x(r) - z(r))[i], 0, d), only(*sizes, since(is_within(x(r) - z(r), p.gap(r)))(i)))
                have(d**2 <= p.gap(r) ** 2, only())
                calc(p.V(r)).ge(mu * p.gap(r) ** 2, only(strong(r))).ge(mu * d**2, only())
                have(mu * d**2 >= 0, only())
                have(c * (s - r) * (p.V(r) - mu * d**2) >= 0, only())
                have(c * mu * d**2 * (s - r) == 2 * n**2 * C**2 * d**2 * (s - r), only())
                have(
                    (p.V(r) >= 0) & (p.V(s) - p.V(r) <= c * p.V(r) * (s - r) + second_order(p) * (s - r) ** 2),
                    only(growth),
                )
        have(p.V(b) <= 0, only(gronwall(a, b, c, second_order(p), V=p.V)))
    have(mu * p.gap(b) ** 2 <= 0, only(strong(b)))
    have(p.gap(b) ** 2 <= 0, only())
    have(p.gap(b) == 0, only())
    have(x(b) == z(b), only(length_bounds(u=x(b) - z(b))))


@theorem("md.flow_exists.unique.tame", source=bubeck(2))
def never_part(p: TwoFlows, b: Real) -> None:
    """That is so near each time, since the Hessian is definite and continuous."""
    n, C, x, z = p.n, p.C, p.x, p.z
    given(between(0, b, p.T), x(0) == z(0))

    def P(s: Expr) -> Expr:
        return x(s) == z(s)

    show(P(b), by=only(real_induction(0, b, P=P)))
    slow_x, slow_z = (since(moves_slowly(p, u, C)) for u in (x, z))
    for t in whenever(lambda t: between(0, t, b)):
        A = p.H(x(t))
        have(p.K(x(t)), only(since(p.stays(x))(t)))
        p.admit(x(t))
        have(has_positive_form(A), only(p.curved(x(t))))
        for mu in obtain(lambda mu: exceeds(A, mu), only(definite_margin(A=A))):
            for eta in obtain_small(mu, 2 * n**2):
                for rho in obtain(
                    lambda rho: (rho > 0) & p.is_steady(x(t), rho, eta), only(steady_box(x=x(t), eta=eta))
                ):
                    for delta in obtain_small(rho, 3 * C):
                        for s in whenever(lambda s: between(0, s, b) & is_near(s, t, delta)):
                            with assuming(s <= t):
                                have(is_close(x(s), x(t), C * delta), only(slow_x(s, t)))
                            with assuming(s > t):
                                have(is_close(x(s), x(t), C * delta), only(slow_x(t, s)))
                            near = have(
                                is_close(x(s), x(t), C * delta), only(by_cases(s <= t, is_close(x(s), x(t), C * delta)))
                            )
                        for r, s in whenever(lambda r, s: are_near(0, b, t, delta, r, s) & P(r)):
                            for u in whenever(lambda u: between(r, u, s)):
                                h = x(u) - z(u)
                                for i in each(n):
                                    have(is_near(x(u)[i], x(t)[i], rho), only(near(u, i)))
                                    have(
                                        is_near(z(u)[i], x(t)[i], rho),
                                        only(near(r, i), since(P(r))(i), slow_z(r, u, i)),
                                    )
                                box = box_expansion(
                                    c=x(t), x=z(u), y=x(u), a=h, eta=eta, alpha=length(h), beta=length(h)
                                )
                                have(p.V(u) >= mu / 2 * p.gap(u) ** 2, only(box, since(exceeds(A, mu))(h)))
                            have(P(s), only(stay_together(r, s, mu / 2)))
                        have(exists(lambda delta: spreads(P, 0, b, t, delta)), only(taking(delta)))


@theorem("md.flow_exists.unique.speed", source=bubeck(2), instances=runs.tame)
def speed_of_entries(n: Size, T: NonNegative, L: Real, C: Real) -> None:
    """No entry of a path is faster than the path."""
    x = unknown_function("x", sizes=(n,))
    speed = given(during(0, T, lambda r: during(r, T, lambda s: norm(x(s) - x(r)) <= L * (s - r))), L <= C)
    show(for_all(lambda r, s: are_ordered(0, r, s, T) >> is_close(x(s), x(r), C * (s - r))))
    for r, s in whenever(lambda r, s: are_ordered(0, r, s, T)):
        calc(norm(x(s) - x(r))).le(L * (s - r), only(speed(r, s))).le(C * (s - r), only())
        for i in each(n):
            have(is_near(x(s)[i], x(r)[i], C * (s - r)), only(entry_below_norm(u=x(s) - x(r))))


@theorem("md.flow_exists.unique.constant", source=bubeck(2), instances=runs.tame)
def tame_hessian(p: Problem, M: Real, B: Real, C: Real) -> None:
    """A Lipschitz Hessian on a bounded set is tame, for any large constant."""
    n, K, H, R, x = p.n, p.K, p.H, p.radius, p.start
    lipschitz_ = given(has_lipschitz_hessian(p, M))
    first = given(are_close(H(x), 0 * H(x), B), C >= R, C >= n * abs(M), C >= B + 2 * R * n * abs(M))
    show(is_tame(p, C))
    for u in whenever(lambda u: K(u), n):
        for i in each(n):
            small = have(is_near(u[i], 0, R), only(p.bounded(u), entry_below_norm))
    for u in arbitrary("u", n):
        for w in arbitrary("w", n):
            for r in whenever(lambda r: K(u) & K(w) & is_close(u, w, r)):
                have(r >= 0, only(since(is_close(u, w, r))(0)))
                have(between(0, norm(u - w), n * r), only(norm_below_entries(u=u - w, r=r)))
                have(M * norm(u - w) <= abs(M) * n * r, only(near_product(M, norm(u - w), abs(M), n * r)))
                have(abs(M) * n * r <= C * r, only())
                for i in each(n):
                    for j in each(n, name="j"):
                        have(abs(H(u)[i, j] - H(w)[i, j]) <= abs(M) * n * r, only(lipschitz_(u, w, i, j)))
                        steady = have(
                            is_near(H(u)[i, j], H(w)[i, j], abs(M) * n * r),
                            only(within_size(H(u)[i, j] - H(w)[i, j], abs(M) * n * r)),
                        )
                        have(is_near(H(u)[i, j], H(w)[i, j], C * r), only())
    for u in whenever(lambda u: K(u), n):
        have(is_within(u, C), only(small(u)))
        have(is_close(u, x, 2 * R), only(small(u), small(x)))
        for i in each(n):
            for j in each(n, name="j"):
                have(is_near(H(u)[i, j], 0, C), only(steady(u, x, 2 * R, i, j), first(i, j)))
        have(is_within(u, C) & are_close(H(u), 0 * H(u), C))


@theorem("md.flow_exists.unique", source=bubeck(2), notes=NOTES, instances=runs.uniqueness)
def flow_is_unique(p: Problem, M: Real) -> None:
    """There is only one flow if g is Lipschitz, and so is the Hessian on K, or equivalently its inverse."""
    n, T, g, A = p.n, p.T, p.g, p.H(p.start)
    x, z = unknown_function("x", sizes=(n,)), unknown_function("other", sizes=(n,))
    given(has_lipschitz_hessian(p, M), p.is_lipschitz(g), p.is_flow(x), p.is_flow(z))
    show(during(0, T, lambda s: x(s) == z(s)))
    rows = vector(n, lambda i: length(A[i]))
    for i in each(n):
        have(is_within(A[i], total(rows)), only(length_bounds(u=A[i]), one_term(a=rows, j=i)))
    have(is_within(g(0), length(g(0))), only(length_bounds(u=g(0))))
    for L in obtain(lambda L: p.has_speed(g, L)):
        for Lx in obtain(lambda Lx: p.has_speed(x, Lx)):
            for Lz in obtain(lambda Lz: p.has_speed(z, Lz)):
                needs = (
                    0,
                    abs(L),
                    Lx,
                    Lz,
                    p.radius,
                    n * abs(M),
                    total(rows) + 2 * p.radius * n * abs(M),
                    length(g(0)) + abs(L) * T,
                )
                for C in obtain_above(*needs):
                    have(is_tame(p, C), only(tame_hessian(M, total(rows), C)))
                    for u, speed, bound in ((g, L, abs(L)), (g, L, C), (x, Lx, C), (z, Lz, C)):
                        have(
                            moves_slowly(p, u, bound),
                            only(since(p.has_speed(u, speed)), speed_of_entries(L=speed, C=bound, x=u)),
                        )
                    for s in whenever(lambda s: between(0, s, T)):
                        for i in each(n):
                            have(
                                is_near(g(s)[i], 0, C),
                                only(
                                    since(moves_slowly(p, g, abs(L)))(0, s, i), since(is_within(g(0), length(g(0))))(i)
                                ),
                            )
                    for s in whenever(lambda s: between(0, s, T)):
                        have(x(s) == z(s), only(never_part(b=s, C=C)))
