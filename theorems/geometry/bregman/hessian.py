"""Twice differentiable mirror maps: Taylor's theorem, and the Hessian of the conjugate."""

from regretless.language import *
from regretless.theorems.foundations.analysis.closeness import (
    are_close,
    close_distance,
    close_forms,
    close_matrices,
    is_close,
    is_nonzero,
    is_within,
    length,
    length_bounds,
    scaled_within,
    unit_length,
)
from regretless.theorems.foundations.analysis.compactness import falls_at_rate, is_above_on_sphere, positive_on_sphere
from regretless.theorems.foundations.analysis.continuity import between_bounds, is_above, is_below, stays_near
from regretless.theorems.foundations.analysis.estimates import (
    Map,
    Number,
    are_ordered,
    by_cases,
    is_near,
    is_small,
    obtain_small,
    small_enough,
    vanishing,
)
from regretless.theorems.foundations.analysis.reals import small_steps
from regretless.theorems.geometry.bregman import runs
from regretless.theorems.geometry.bregman.divergence import MirrorMap, nonneg
from regretless.theorems.geometry.bregman.duality import Conjugate, conjugate_value
from regretless.theorems.sources import bubeck, rudin


def has_positive_form(H: Expr) -> Expr:
    return for_all(lambda h: (dot(h, H @ h) >= 0) & ((dot(h, H @ h) <= 0) >> (h == 0)), H.shape[0])


def is_positive_definite(H: Expr) -> Expr:
    """Unlike `pd`, it does not ask for symmetry."""
    return notation("{0} is positive definite", has_positive_form(H), H)


def within(u: Expr, delta: Expr, formula: Body) -> Expr:
    return (delta > 0) & for_all(lambda w: (norm(w - u) <= delta) >> formula(w), u.sizes[0])


def near(u: Expr, formula: Body) -> Expr:
    """The formula holds in some ball round u."""
    return exists(lambda delta: within(u, delta, formula))


class Smooth(MirrorMap):
    """U is open and convex, and there φ has a continuous Hessian."""

    def __init__(self) -> None:
        super().__init__()
        n, U = self.n, self.U
        self.H = H = unknown_function("hessian", on=n, sizes=(n, n))

        def differentiates(u: Expr, w: Expr) -> Expr:
            slope = path(lambda s: self.grad(u + s * (w - u)), lambda s: H(u + s * (w - u)) @ (w - u), 0, 1)
            return (U(u) & U(w)) >> slope

        def is_continuous(u: Expr) -> Expr:
            return for_all(lambda epsilon: (epsilon > 0) >> near(u, lambda w: self.resembles(w, u, epsilon)))

        self.segments, self.slopes = given(convex(U)), given(for_all(differentiates, n))
        self.steady = given(for_all(lambda u: U(u) >> is_continuous(u), n))
        self.inner = since(for_all(lambda u: U(u) >> self.X(u), n))

    def resembles(self, w: Expr, u: Expr, epsilon: Expr) -> Expr:
        return self.U(w) & (abs(self.H(w) - self.H(u)) <= epsilon)

    def is_steady(self, x: Expr, rho: Number, eta: Expr) -> Expr:
        """The box of radius ρ round x is in U, and there the Hessian is within η of that at x."""
        return for_all(lambda w: is_close(w, x, rho) >> (self.U(w) & are_close(self.H(w), self.H(x), eta)), self.n)

    def along(self, x: Expr, y: Expr, a: Expr) -> Map:
        """The slope of ⟨a, ∇φ⟩ on the way from x to y."""
        return lambda s: dot(a, self.H(x + s * (y - x)) @ (y - x))

    def is_strictly_curved(self) -> Expr:
        return for_all(lambda u: self.U(u) >> is_positive_definite(self.H(u)), self.n)


class SmoothConjugate(Smooth, Conjugate):
    """Such a map, with its conjugate wherever that is finite."""

    def __init__(self) -> None:
        super().__init__()
        self.finite = given(for_all(lambda theta: self.is_finite(theta) >> self.is_supremum(theta), self.n))

    def is_finite(self, theta: Expr) -> Expr:
        return exists(lambda B: for_all(lambda v: self.X(v) >> (self.gain(theta, v) <= B), self.n))


@theorem("bregman.taylor.steady", source=bubeck(4), instances=runs.SQUARE)
def steady_box(mirror: Smooth, x: Vector, eta: Positive) -> None:
    """The Hessian hardly changes in some box round each point."""
    n, H = mirror.n, mirror.H
    given(mirror.U(x))
    goal = exists(lambda rho: (rho > 0) & mirror.is_steady(x, rho, eta))
    show(goal)
    for w in arbitrary("w", n):
        have(norm_squared(w - x) >= 0, only())

    def holds(delta: Expr) -> Expr:
        return within(x, delta, lambda w: mirror.resembles(w, x, eta))

    for delta in obtain(holds, mirror.steady(x, eta)):
        for r in obtain(lambda r: (r > 0) & (r * n <= delta**2), only(small_enough(delta**2, n))):
            rho = minimum(r, 1)
            for w in whenever(lambda w: is_close(w, x, rho), n):
                calc(norm_squared(w - x)).le(n * rho, only(close_distance(u=w, p=x, epsilon=rho))).le(delta**2, only())
                have(norm(w - x) <= delta)
                have(mirror.U(w) & are_close(H(w), H(x), eta), only(since(holds(delta))(w)))
            have(goal, only(taking(rho)))


@theorem("bregman.taylor.gradient", source=bubeck(4), instances=runs.SQUARE)
def gradient_grows(mirror: Smooth, x: Vector, y: Vector, a: Vector, m: Real, t: UnitInterval) -> None:
    """A bound on the Hessian along a segment bounds the change in the gradient."""
    given(mirror.U(x), mirror.U(y))
    bound = given(is_above(mirror.along(x, y, a), 0, 1, m))

    def excess(s: Expr) -> Expr:
        return dot(a, mirror.grad(x + s * (y - x)) - mirror.grad(x)) - m * s

    show(excess(t) >= 0, by=only(mirror.slopes(x, y), bound, increasing(excess, 0, t)))


@theorem("bregman.taylor.bounds", source=bubeck(4), instances=runs.SQUARE)
def taylor_bounds(mirror: Smooth, x: Vector, y: Vector, m: Real) -> None:
    """It bounds the divergence too, since φ lies above its tangents at both ends of each short step."""
    given(mirror.U(x), mirror.U(y))
    D, h, curvature = mirror.divergence, y - x, mirror.along(x, y, y - x)
    cases = ((is_above(curvature, 0, 1, m), 1), (is_below(curvature, 0, 1, m), -1))
    show(*(bound >> (sign * (D(y, x) - m / 2) >= 0) for bound, sign in cases))
    for s in whenever(lambda s: between(0, s, 1)):
        have(mirror.U(x + s * h), only(mirror.segments(y, x, s)))
        inside = have(mirror.U(x + s * h) & mirror.X(x + s * h), only(mirror.inner(x + s * h)))
    for bound, sign in cases:

        def excess(s: Expr) -> Expr:
            return sign * (D(x + s * h, x) - m * s**2 / 2)

        with assuming(bound):
            have(is_above(mirror.along(x, y, sign * h), 0, 1, sign * m), only(since(bound)))
            for r, s in whenever(lambda r, s: are_ordered(0, r, s, 1)):
                base, other = (r, s)[::sign]
                have(
                    D(x + other * h, x + base * h) >= 0, only(inside(r), inside(s), nonneg(x + other * h, x + base * h))
                )
                rise = sign * (dot(h, mirror.grad(x + base * h) - mirror.grad(x)) - m * base)
                have(rise >= 0, only(gradient_grows(a=sign * h, m=sign * m, t=base)))
                have((s - r) * rise >= 0, only())
                have(excess(r) - excess(s) <= m / 2 * (s - r) ** 2, only())
            have(excess(wrap(1)) >= 0, only(small_steps(f=excess, a=0, b=1, C=m / 2)))


@theorem("bregman.taylor.lagrange", source=bubeck(4), instances=runs.segment)
def lagrange(mirror: Smooth, x: Vector, y: Vector) -> None:
    """Taylor-Lagrange: the divergence is half a squared local norm, at some point between x and y."""
    given(mirror.U(x), mirror.U(y))
    n, H, D, h, curvature = mirror.n, mirror.H, mirror.divergence(y, x), y - x, mirror.along(x, y, y - x)
    goal = exists(lambda share: between(0, share, 1) & (D == curvature(share) / 2))
    show(goal)
    for size_ in obtain(lambda size_: is_within(h, size_), only(length_bounds(u=h), taking(length(h)))):
        for t in whenever(lambda t: between(0, t, 1)):
            p = x + t * h
            have(mirror.U(p), only(mirror.segments(y, x, t)))
            for eps in whenever(lambda eps: eps > 0):
                for eta in obtain_small(eps, n**2 * size_**2):
                    for rho in obtain(
                        lambda rho: (rho > 0) & mirror.is_steady(p, rho, eta), only(steady_box(x=p, eta=eta))
                    ):
                        for delta in obtain_small(rho, size_):
                            for s in whenever(lambda s: between(0, s, 1) & is_near(s, t, delta)):
                                have(
                                    is_close(x + s * h, p, rho),
                                    only(scaled_within(u=h, c=s - t, alpha=size_, beta=delta)),
                                )
                                have(
                                    are_close(H(x + s * h), H(p), eta),
                                    only(since(mirror.is_steady(p, rho, eta))(x + s * h)),
                                )
                                forms = close_matrices(
                                    A=H(x + s * h), B=H(p), a=h, b=h, epsilon=eta, alpha=size_, beta=size_
                                )
                                have(is_near(curvature(s), curvature(t), eps), only(forms))
                            have(
                                exists(lambda d: (d > 0) & stays_near(curvature, 0, 1, t, eps, d)), only(taking(delta))
                            )
    for m in whenever(lambda m: is_above(curvature, 0, 1, m)):
        have(m <= 2 * D, only(taylor_bounds))
    for m in whenever(lambda m: is_below(curvature, 0, 1, m)):
        have(2 * D <= m, only(taylor_bounds))
    have(goal, only(between_bounds(f=curvature, a=0, b=1, y=2 * D)))


@theorem("bregman.taylor.expansion", source=bubeck(4), instances=runs.SQUARE)
def expansion(mirror: Smooth, x: Vector, y: Vector, a: Vector, A: Square, eta: Real, alpha: Real, beta: Real) -> None:
    """Where the Hessian is near a matrix A, the gradient is nearly linear and the divergence nearly quadratic."""
    n, h = mirror.n, y - x
    given(mirror.U(x), mirror.U(y), is_within(a, alpha), is_within(h, beta))
    close = given(during(0, 1, lambda s: are_close(mirror.H(x + s * h), A, eta)))
    change, linear, error = dot(a, mirror.grad(y) - mirror.grad(x)), dot(a, A @ h), n**2 * eta * alpha * beta
    square, square_error = dot(h, A @ h), n**2 * eta * beta**2
    show(is_near(change, linear, error), is_near(2 * mirror.divergence(y, x), square, square_error))
    for s in whenever(lambda s: between(0, s, 1)):
        there = mirror.H(x + s * h)
        have(are_close(there, A, eta), only(close(s)))
        forms = have(is_near(dot(a, there @ h), linear, error), only(close_matrices(A=there, B=A, b=h, epsilon=eta)))
        squares = have(
            is_near(dot(h, there @ h), square, square_error),
            only(close_matrices(A=there, B=A, a=h, b=h, epsilon=eta, alpha=beta)),
        )
    for sign in (1, -1):
        have(is_above(mirror.along(x, y, sign * a), 0, 1, sign * linear - error), only(forms))
        have(sign * change >= sign * linear - error, only(gradient_grows(a=sign * a, m=sign * linear - error, t=1)))
        m = square - sign * square_error
        have((is_above, is_below)[sign < 0](mirror.along(x, y, h), 0, 1, m), only(squares))
        have(sign * (2 * mirror.divergence(y, x) - m) >= 0, only(taylor_bounds(m=m)))


@theorem("bregman.taylor.box", source=bubeck(4), instances=runs.SQUARE)
def box_expansion(mirror: Smooth, c: Vector, x: Vector, y: Vector, a: Vector, rho: Real, eta: Real) -> None:
    """The same for two points of a box round c, in which the Hessian hardly changes."""
    n, h, A, alpha, beta = mirror.n, y - x, mirror.H(c), real("alpha"), real("beta")
    steady, ends = given(mirror.is_steady(c, rho, eta)), given(is_close(x, c, rho), is_close(y, c, rho))
    given(is_within(a, alpha), is_within(h, beta))
    show(
        is_near(dot(a, mirror.grad(y) - mirror.grad(x)), dot(a, A @ h), n**2 * eta * alpha * beta),
        is_near(2 * mirror.divergence(y, x), dot(h, A @ h), n**2 * eta * beta**2),
        by=only(expansion(A=A)),
    )
    have(mirror.U(x) & mirror.U(y), only(steady(x), steady(y)))
    for s in whenever(lambda s: between(0, s, 1)):
        for i in each(n):
            have(is_near(x[i], c[i], rho) & is_near(y[i], c[i], rho), only(ends(i)))
            have(is_near(x[i] + s * h[i], c[i], rho), only())
        have(are_close(mirror.H(x + s * h), A, eta), only(steady(x + s * h)))


@theorem("bregman.taylor.symmetric.sign")
def cancel_square(t: Positive, y: Real) -> None:
    """A positive factor does not change a sign."""
    given(t**2 * y >= 0)
    show(y >= 0)


@theorem("bregman.taylor.symmetric", source="Schwarz's theorem: " + rudin("theorem 9.41"), instances=runs.SQUARE)
def symmetric_hessian(mirror: Smooth, x: Vector, a: Vector, b: Vector) -> None:
    """The Hessian is symmetric: expand each term of the three-point identity at x, x + ta and x + tb."""
    n, A = mirror.n, mirror.H(x)
    given(mirror.U(x))
    skew, R = dot(a, A @ b) - dot(b, A @ a), length(a) + length(b)
    show(skew == 0, by=only(vanishing(skew, 10 * n**2 * R**2), vanishing(-skew, 10 * n**2 * R**2)))
    have(is_within(a, R) & is_within(b, R) & (R >= 0), only(length_bounds(u=a), length_bounds(u=b)))
    for eta in whenever(is_small):
        for rho in obtain(lambda rho: (rho > 0) & mirror.is_steady(x, rho, eta), only(steady_box(eta=eta))):
            for t in obtain_small(rho, R):
                u, w, r = x + t * a, x + t * b, t * R
                small = [have(is_within(t * v, r), only(scaled_within(u=v, c=t, alpha=R, beta=t))) for v in (a, b)]
                have(
                    is_close(x, x, rho) & is_close(u, x, rho) & is_close(w, x, rho) & is_within(u - w, 2 * r),
                    only(small),
                )
                boxes = [
                    box_expansion(c=x, x=start, y=end, a=u - w, eta=eta, alpha=2 * r, beta=beta)
                    for start, end, beta in ((x, u, r), (x, w, r), (w, u, 2 * r))
                ]
                for sign in (1, -1):
                    have(t**2 * (10 * n**2 * R**2 * eta - sign * skew) >= 0, only(boxes))
                    have(
                        sign * skew <= 10 * n**2 * R**2 * eta,
                        only(cancel_square(t, 10 * n**2 * R**2 * eta - sign * skew)),
                    )


def exceeds(A: Expr, mu: Expr) -> Expr:
    return (mu > 0) & for_all(lambda h: dot(h, A @ h) >= mu * length(h) ** 2, A.sizes[0])


@theorem("bregman.dual_hessian.definite", instances=runs.DEFINITE)
def definite_margin(n: Size, A: Square) -> None:
    """A positive definite form is at least a multiple of a squared norm, since spheres are compact."""
    positive_ = given(has_positive_form(A))
    goal = exists(lambda mu: exceeds(A, mu))
    show(goal)

    def f(h: Expr) -> Expr:
        return dot(h, A @ h)

    for p in arbitrary("p", n):
        slope = p @ A + A @ p

        def drop(u: Expr, delta: Expr) -> None:
            have(dot(p, A @ u) == dot(p @ A, u), only())
            have(dot(p, A @ p) == dot(p @ A, p), only())
            have(f(u) >= f(p) - delta * length(slope), only(positive_(u - p), close_forms(a=slope, epsilon=delta)))

        falls_at_rate(f, p, length(slope), drop)
    for h in whenever(is_nonzero, n):
        have(f(h) > 0, only(positive_(h)))
    for mu in obtain(lambda mu: is_above_on_sphere(f, n, mu), only(positive_on_sphere(f=f))):
        for h in arbitrary("h", n):
            claim = f(h) >= mu * length(h) ** 2
            with assuming(length(h) > 0):
                for c in obtain(lambda c: (c > 0) & (c * length(h) == 1), only(taking(1 / length(h)))):
                    have(length(c * h) == 1, only(unit_length(u=h)))
                    have(c**2 * f(h) >= mu, only(since(is_above_on_sphere(f, n, mu))(c * h)))
                    calc(f(h)).eq((c * length(h)) ** 2 * f(h), only()).ge(mu * length(h) ** 2, only())
            with assuming(length(h) <= 0):
                have(length(h) == 0, only(length_bounds(u=h)))
                have(claim, only(positive_(h)))
            have(claim, only(by_cases(length(h) > 0, claim)))
        have(goal, only(taking(mu)))


@theorem("bregman.dual_hessian.trapped", source=bubeck(4), instances=runs.SQUARE)
def trapped(mirror: Smooth, z: Vector, a: Vector, w: Vector, kappa: NonNegative, r: NonNegative) -> None:
    """If D(·, z) is above a slight tilt on a sphere round z, then by convexity it is so outside the sphere."""
    n, D, h = mirror.n, mirror.divergence, w - z
    given(mirror.U(z), mirror.X(w), (r > 0) | (kappa <= 0), dot(a, h) <= kappa * length(h))
    sphere = given(for_all(lambda u: (length(u - z) == r) >> (dot(a, u - z) <= D(u, z)), n))
    goal = dot(a, h) - D(w, z) <= kappa * r
    show(goal)
    have(D(w, z) >= 0, only(nonneg(w, z)))
    have(length(h) >= 0, only(length_bounds(u=h)))
    with assuming(length(h) <= r):
        have(goal, only())
    with assuming(kappa <= 0):
        have(goal, only())
    with assuming(length(h) > r, r > 0):
        for c in obtain(lambda c: (c > 0) & (c <= 1) & (c * length(h) == r), only(taking(r / length(h)))):
            have(length(c * h) == r, only(unit_length(u=h)))
            have(mirror.X(z), only(mirror.inner(z)))
            chord = since(convex(mirror.phi, on=mirror.X))(w, z, c)
            have(c * dot(a, h) <= c * D(w, z), only(sphere(z + c * h), chord))
            have(dot(a, h) <= D(w, z), only())
            have(goal, only())


@theorem("bregman.dual_hessian.step", source=bubeck(4), instances=runs.SQUARE)
def dual_step(mirror: SmoothConjugate, x: Vector, v: Vector, t: NonNegative, eta: Positive, mu: Real) -> None:
    """At θ = ∇φ(x) + ∇²φ(x)v, for a short v, the supremum that defines φ* is nearly attained at x + v."""
    n, D, A, z = mirror.n, mirror.divergence, mirror.H(x), x + v
    small, steady, strong = given(is_within(v, t)), given(mirror.is_steady(x, 3 * t, eta)), given(exceeds(A, mu))
    given(2 * n**2 * eta <= mu)
    theta, kappa = mirror.grad(x) + A @ v, n**2 * eta * t
    show(is_near(mirror.dual_divergence(theta, x), dot(v, A @ v) / 2, 3 * kappa * t))
    tilt, box = theta - mirror.grad(z), {"c": x, "rho": 3 * t}
    have(is_close(x, x, 3 * t) & is_close(z, x, 3 * t), only(small))
    have(mirror.U(x) & mirror.U(z), only(steady(x), steady(z)))
    have(mirror.X(z), only(mirror.inner(z)))
    have((kappa >= 0) & (kappa * t >= 0) & ((t > 0) | (kappa <= 0)), only())
    for a in arbitrary("a", n):
        have(is_within(a, length(a)), only(length_bounds(u=a)))
        slight = have(dot(tilt, a) <= kappa * length(a), only(box_expansion(y=z, alpha=length(a), beta=t, **box)))
    for u in whenever(lambda u: length(u - z) == 2 * t, n):
        h = u - z
        near_z = have(is_within(h, 2 * t), only(length_bounds(u=h)))
        have(is_close(u, x, 3 * t), only(near_z, small))
        have(dot(h, A @ h) >= 4 * mu * t**2, only(strong(h)))
        have(
            2 * D(u, z) >= 4 * (mu - n**2 * eta) * t**2,
            only(box_expansion(x=z, y=u, a=h, alpha=2 * t, beta=2 * t, **box)),
        )
        have((mu - 2 * n**2 * eta) * t**2 >= 0, only())
        have(dot(tilt, h) <= 2 * kappa * t, only(slight(h)))
        have(dot(tilt, h) <= D(u, z), only())
    top = mirror.gain(theta, z) + 2 * kappa * t
    for w in whenever(lambda w: mirror.X(w), n):
        trap = trapped(z=z, a=tilt, kappa=kappa, r=2 * t)
        below = have(mirror.gain(theta, w) <= top, only(slight(w - z), trap))
    have(mirror.is_finite(theta), only(taking(top)))
    supremum = have(mirror.is_supremum(theta), only(mirror.finite(theta)))
    for eps in whenever(is_small):
        for w in obtain(lambda w: mirror.nearly_attains(theta, w, eps), only(supremum(eps)), size=n):
            have(mirror.star(theta) - top <= eps, only(below(w)))
    have(mirror.star(theta) <= top, only(vanishing(x=mirror.star(theta) - top, C=1)))
    have(mirror.star(theta) >= mirror.gain(theta, z), only(since(mirror.bounds(theta))(z)))
    have(mirror.star(mirror.grad(x)) == mirror.gain(mirror.grad(x), x), only(conjugate_value))
    have(is_near(2 * D(z, x), dot(v, A @ v), kappa * t), only(box_expansion(y=z, a=v, alpha=t, beta=t, **box)))


@theorem(
    "bregman.dual_hessian",
    source=bubeck(4),
    instances=runs.inverse_hessian,
    notes=("The Hessian of φ* is given by its second-order expansion along each line.",),
)
def dual_hessian(mirror: SmoothConjugate, x: Vector, g: Vector, v: Vector) -> None:
    """The Hessian of φ* at ∇φ(x) is the inverse of that of φ at x: along g, the second derivative of φ* is ⟨g, v⟩,
    where ∇²φ(x)v = g.
    """
    n, A = mirror.n, mirror.H(x)
    curved = given(mirror.is_strictly_curved())
    given(mirror.U(x), A @ v == g)

    def error(s: Expr) -> Expr:
        return mirror.dual_divergence(mirror.grad(x) + s * g, x) - s**2 * dot(g, v) / 2

    def is_parabola(epsilon: Expr, delta: Expr) -> Expr:
        return (delta > 0) & during(-delta, delta, lambda s: abs(error(s)) <= epsilon * s**2)

    show(for_all(lambda epsilon: (epsilon > 0) >> exists(lambda delta: is_parabola(epsilon, delta))))
    have(has_positive_form(A), only(curved(x)))
    have(is_within(v, length(v)) & (length(v) >= 0), only(length_bounds(u=v)))
    for mu in obtain(lambda mu: exceeds(A, mu), only(definite_margin(A=A))):
        for epsilon in whenever(lambda epsilon: epsilon > 0):
            for eta in obtain_small(minimum(mu, epsilon), n**2 * (2 + 3 * length(v) ** 2)):
                for rho in obtain(lambda rho: (rho > 0) & mirror.is_steady(x, rho, eta), only(steady_box(eta=eta))):
                    for delta in obtain_small(rho, 3 * length(v)):
                        for s in whenever(lambda s: between(-delta, s, delta)):
                            for r in obtain(
                                lambda r: is_near(s, 0, r) & (r <= delta) & (r**2 == s**2), only(taking(abs(s)))
                            ):
                                t, theta = r * length(v), mirror.grad(x) + A @ (s * v)
                                have(between(0, 3 * t, rho), only())
                                for w in whenever(lambda w: is_close(w, x, 3 * t), n):
                                    have(is_close(w, x, rho), only(since(is_close(w, x, 3 * t))))
                                    have(
                                        mirror.U(w) & are_close(mirror.H(w), A, eta),
                                        only(since(mirror.is_steady(x, rho, eta))(w)),
                                    )
                                bound = 3 * n**2 * eta * t**2
                                have(
                                    is_near(mirror.dual_divergence(theta, x), s**2 * dot(v, A @ v) / 2, bound),
                                    only(dual_step(v=s * v, t=t, eta=eta)),
                                )
                                same = by_axiom("extensionality", n=n, u=theta, v=mirror.grad(x) + s * g)
                                have(mirror.star(theta) == mirror.star(mirror.grad(x) + s * g), only(same))
                                have(is_near(error(s), 0, epsilon * s**2), only())
                                have(abs(error(s)) <= epsilon * s**2, only())
                        have(exists(lambda delta: is_parabola(epsilon, delta)), only(taking(delta)))
