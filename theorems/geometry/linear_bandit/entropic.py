"""The entropic barrier of a convex body.

Two classical theorems are cited: the mean of an exponential family is a diffeomorphism onto the interior, and the
entropic barrier is n-self-concordant. The rest follows from them.
"""

from regretless.language import *
from regretless.language.citing import Use
from regretless.language.variables import declare
from regretless.theorems.foundations.analysis.estimates import Map
from regretless.theorems.geometry.bregman.hessian import is_positive_definite
from regretless.theorems.geometry.linear_bandit import entropic_runs as runs
from regretless.theorems.geometry.linear_bandit.exploration import outer_product
from regretless.theorems.geometry.linear_bandit.lines import convex_line, slow_growth
from regretless.theorems.geometry.linear_bandit.matrices import entries
from regretless.theorems.sources import bubeck


class ConvexBody:
    """K is convex, lies in [−R, R]ⁿ and has the interior U, which holds x."""

    def __init__(self) -> None:
        self.n, self.R = n, R = size("n"), positive("R")
        self.K, self.U, self.x = K, U, x = region("K", n), region("U", n), real("x", n)
        has_segments, bounded = convex(K), for_all(lambda u: K(u) >> (abs(u) <= R), n)
        has_room = for_all(lambda u: U(u) >> exists(lambda delta: self.has_room(u, delta)), n)
        is_inside = for_all(lambda u: for_all(lambda delta: self.has_room(u, delta) >> U(u)), n)
        given(
            notation("{0} is a convex body with the interior {1}", has_segments & bounded & has_room & is_inside, K, U),
            U(x),
        )
        self.convex, self.room, self.is_inside = map(since, (has_segments, has_room, is_inside))

    def has_room(self, u: Expr, delta: Expr) -> Expr:
        n, K = self.n, self.K
        return (delta > 0) & every(n, lambda i: K(u + delta * vertex(n, i)) & K(u - delta * vertex(n, i)))


def are_near(weight: Expr, a: Expr, mean: Expr, cov: Expr, error: Expr) -> Expr:
    """Up to the error, the weights on the points a have mass 1, this mean and this covariance."""
    count, n = a.shape

    def averages(f: Body, value: Value) -> Expr:
        return abs(value - total(count, lambda k: weight[k] * f(a[k]))) <= error

    first = every(n, lambda i: averages(lambda u: u[i], mean[i]))
    second = entries(n, lambda i, j: averages(lambda u: outer_product(u - mean)[i, j], cov[i, j]))
    return averages(lambda u: 1, 1) & first & second


class ExponentialFamily(ConvexBody):
    """On K, P_θ has the density exp(⟨θ, a⟩ − ψ(θ)). An integral is the limit of midpoint sums with N cells a side:
    their error is of order 1/N.
    """

    def __init__(self) -> None:
        super().__init__()
        n = self.n
        self.psi, self.error = unknown_function("psi", on=n), unknown_function("error", on=n)
        self.mean, self.cov = unknown_function("mean", on=n, sizes=(n,)), unknown_function("Cov", on=n, sizes=(n, n))
        self.midpoint = declare("midpoint", function_sort(REAL, INT, INT, REAL), (None, None, n.term))
        self.cells, self.volume = unknown_function("cells", sort=INT), unknown_function("volume")
        grid = for_all(lambda N: (N >= 1) >> self.is_grid(floor(N)))
        moments = for_all(lambda theta: for_all(lambda N: (N >= 1) >> self.has_moments(theta, floor(N))), n)
        self.grid = given(notation("{0} lists the midpoints of the cells of a grid", grid, self.midpoint))
        with in_words("P_θ has the log-partition function {0} and the moments {1}, {2}", self.psi, self.mean, self.cov):
            self.moments = given(moments)

    def log_density(self, theta: Expr, a: Expr) -> Expr:
        return dot(theta, a) - self.psi(theta)

    def midpoints(self, N: Expr) -> Expr:
        return vector(self.cells(N), lambda k: self.midpoint(N)(k))

    def is_grid(self, N: Expr) -> Expr:
        """The digits of k in base N name a cell."""
        a = self.midpoints(N)

        def has_its_digit(k: Expr, i: Expr) -> Expr:
            return a[k, i] == self.R * (2 * (floor(k / N**i) - N * floor(k / N ** (i + 1))) + 1) / N - self.R

        sizes = (self.cells(N) == N**self.n) & (self.volume(N) == (2 * self.R / N) ** self.n)
        return sizes & every(a.shape[0], lambda k: every(self.n, lambda i: has_its_digit(k, i)))

    def has_moments(self, theta: Expr, N: Expr) -> Expr:
        a = self.midpoints(N)
        inside = vector(a.shape[0], lambda k: indicator(self.K(a[k])))
        weight = weights(inside, self.volume(N), a, theta, self.psi(theta))
        return are_near(weight, a, self.mean(theta), self.cov(theta), self.error(theta) / N)


def weights(inside: Expr, volume: Expr, a: Expr, theta: Expr, psi: Expr) -> Expr:
    """The density at the midpoint of each cell, times the cell's volume."""
    return vector(a.shape[0], lambda k: inside[k] * volume * exp(dot(theta, a[k]) - psi))


class Inverse:
    """At an interior point u, ∇φ(u) is the parameter with the mean u, and H(u) inverts its covariance."""

    def __init__(self, family: ExponentialFamily) -> None:
        n, mean, cov = family.n, family.mean, family.cov
        self.slope, self.H = slope, H = (
            unknown_function("grad", on=n, sizes=(n,)),
            unknown_function("H", on=n, sizes=(n, n)),
        )
        inverts = for_all(lambda u: family.U(u) >> ((mean(slope(u)) == u) & (H(u) @ cov(slope(u)) == eye(n))), n)
        self.holds = notation("{0} inverts the mean, and {1} the covariance", inverts, slope, H)

    def is_differentiable(self, x: Expr, h: Expr, b: Expr) -> Expr:
        return path(lambda s: self.slope(x + s * h), lambda s: self.H(x + s * h) @ h, 0, b)


class EntropicBarrier(ExponentialFamily):
    """φ(u) is ⟨θ, u⟩ − ψ(θ), for the θ whose mean is u."""

    def __init__(self) -> None:
        super().__init__()
        self.inverse = Inverse(self)
        self.slope, self.H, self.inverts = self.inverse.slope, self.inverse.H, given(self.inverse.holds)
        self.origin = zeros(self.n)
        self.centroid = notation("x̄", self.mean(self.origin))

    def phi(self, u: Expr) -> Expr:
        return notation("φ({0})", self.log_density(self.slope(u), u), u)


@theorem(
    "linear_bandit.log_partition",
    source=bubeck(4),
    cited=True,
    instances=runs.family,
    notes=(
        "This is the theorem on the mean parametrisation of an exponential family: Barndorff-Nielsen, Information and"
        " exponential families in statistical theory (1978), chapters 8 and 9.",
        "Not proved here: differentiation under an integral over K, that the mean is a bijection, and the inverse"
        " function theorem. The library has no integrals in n dimensions. That ψ and the moments exist is assumed.",
        "As transcribed, ∇ψ is onto by continuity, which is not enough: ψ(θ) − ⟨θ, x⟩ is coercive.",
        "As transcribed, the integrals have no domain, and the mean is squared where its outer product is meant.",
    ),
)
def log_partition(family: ExponentialFamily, h: Vector, b: NonNegative) -> None:
    """The gradient of ψ is the mean of P_θ and its Hessian is the covariance, along any path θ. The mean is a bijection
    onto U, with a differentiable inverse.
    """
    n, x, psi, mean, cov, inverse = family.n, family.x, family.psi, family.mean, family.cov, Inverse(family)
    theta, speed = (unknown_function(name, sizes=(n,)) for name in ("theta", "theta_dot"))
    given(path(theta, speed, 0, b))
    show(
        path(lambda s: psi(theta(s)), lambda s: dot(mean(theta(s)), speed(s)), 0, b),
        path(lambda s: mean(theta(s)), lambda s: cov(theta(s)) @ speed(s), 0, b),
        is_positive_definite(cov(theta(0))),
        family.U(mean(theta(0))),
        (mean(theta(b)) == mean(theta(0))) >> (theta(b) == theta(0)),
        exists(lambda preimage: mean(preimage) == x, n),
        (inverse.holds & family.U(x + b * h)) >> inverse.is_differentiable(x, h, b),
    )


def along_line(theta: Expr, h: Expr, b: Value) -> Use:
    """That theorem, for a straight path."""
    return log_partition(h, b, theta=lambda s: theta + s * h, theta_dot=lambda s: h)


@theorem("linear_bandit.log_partition.convex", source=bubeck(4), instances=runs.barrier)
def above_tangent(barrier: EntropicBarrier, theta: Vector, v: Vector) -> None:
    """ψ is convex, since a covariance has no negative curvature. The mean is an interior point."""
    psi, mean, cov, h = barrier.psi, barrier.mean, barrier.cov, v - theta
    show(psi(v) >= psi(theta) + dot(mean(theta), h), dot(v, cov(theta) @ v) >= 0, barrier.U(mean(theta)))

    def slope(s: Value) -> Expr:
        return dot(mean(theta + s * h), h)

    def bend(s: Value) -> Expr:
        return dot(h, cov(theta + s * h) @ h)

    def curved(u: Expr, w: Expr) -> None:
        have(barrier.U(mean(u)) & is_positive_definite(cov(u)), only(along_line(u, h, 0)))
        have(dot(w, cov(u) @ w) >= 0, only(since(is_positive_definite(cov(u)))(w)))

    curved(theta, v)
    have(path(lambda s: psi(theta + s * h), slope, 0, 1), only(along_line(theta, h, 1)))
    have(path(lambda s: mean(theta + s * h), lambda s: cov(theta + s * h) @ h, 0, 1), only(along_line(theta, h, 1)))
    have(path(slope, bend, 0, 1))
    for s in whenever(lambda s: between(0, s, 1)):
        curved(theta + s * h, h)
    have(psi(v) >= psi(theta) + slope(0), by=convex_line(f=lambda s: psi(theta + s * h), p=slope, q=bend))


@theorem("linear_bandit.entropic_barrier.interior", source=bubeck(4), instances=runs.barrier)
def towards(body: ConvexBody, y: Vector, s: NonNegative) -> None:
    """The interior lies in K, and holds the way from an interior point to any point of K."""
    n, K, U, x = body.n, body.K, body.U, body.x
    show(K(x), (K(y) & (s < 1)) >> U(x + s * (y - x)))
    for delta in obtain(lambda delta: body.has_room(x, delta), only(body.room(x))):
        step = delta * vertex(n, 0)
        have(
            K(x + step) & K(x - step),
            by=since(every(n, lambda i: K(x + delta * vertex(n, i)) & K(x - delta * vertex(n, i))))(0),
        )
        have(K(x), only(body.convex(x + step, x - step, Fraction(1, 2))))
        with assuming(K(y), s < 1):
            for i in each(n):
                for sign in (1, -1):
                    moved = x + sign * delta * vertex(n, i)
                    have(K(moved))
                    have(K(moved + s * (y - moved)), only(body.convex(y, moved, s)))
            have(body.has_room(x + s * (y - x), (1 - s) * delta))
            have(U(x + s * (y - x)), only(body.is_inside(x + s * (y - x), (1 - s) * delta)))


@theorem("linear_bandit.entropic_barrier.conjugate", source=bubeck(4), instances=runs.barrier)
def conjugate(barrier: EntropicBarrier, v: Vector) -> None:
    """φ is the conjugate of ψ, and is least at the centroid."""
    x, phi, psi, slope, centroid, origin = (
        barrier.x,
        barrier.phi,
        barrier.psi,
        barrier.slope,
        barrier.centroid,
        barrier.origin,
    )
    show(phi(x) >= dot(v, x) - psi(v), barrier.U(centroid), phi(centroid) == -psi(origin), phi(centroid) <= phi(x))
    have(barrier.U(centroid), only(above_tangent(origin, origin)))
    for point, other in ((x, v), (x, origin), (centroid, origin)):
        have(barrier.mean(slope(point)) == point, only(barrier.inverts(point)))
        have(dot(barrier.mean(slope(point)), other - slope(point)) == dot(point, other - slope(point)))
        have(phi(point) >= dot(other, point) - psi(other), only(above_tangent(slope(point), other)))
    have(phi(centroid) <= -psi(origin), only(above_tangent(origin, slope(centroid))))


@theorem(
    "linear_bandit.entropic_barrier",
    source=bubeck(4),
    instances=runs.barrier,
    notes=(
        "The barrier is that of Bubeck and Eldan (2015). Its least value, −ψ(0), is minus the log of the volume of K.",
        "The clause on the Hessian is cited, with linear_bandit.log_partition. The others are derived from it.",
        "As transcribed, the Hessian is that of ψ* at ∇φ(x), which may lie outside its domain. The entropy is a sum.",
    ),
)
def entropic_barrier(barrier: EntropicBarrier, h: Vector, b: NonNegative, v: Vector) -> None:
    """φ is the conjugate of ψ. It is also the mean log-density of P_θ, which is minus its entropy. Its gradient is θ
    and its Hessian is the inverse covariance, so that P_θ has the variance term n. It is least at the centroid.
    """
    x, U, phi, slope, H, mean = barrier.x, barrier.U, barrier.phi, barrier.slope, barrier.H, barrier.mean
    given(U(x + b * h))
    theta, along = slope(x), {"theta": lambda s: slope(x + s * h), "theta_dot": lambda s: H(x + s * h) @ h}
    gradient = path(lambda s: phi(x + s * h), lambda s: dot(slope(x + s * h), h), 0, b)
    show(
        phi(x) >= dot(v, x) - barrier.psi(v),
        phi(x) == dot(theta, mean(theta)) - barrier.psi(theta),
        gradient,
        barrier.inverse.is_differentiable(x, h, b),
        trace(H(x) @ barrier.cov(theta)) == barrier.n,
        phi(barrier.centroid) == -barrier.psi(barrier.origin),
        phi(barrier.centroid) <= phi(x),
        by=conjugate,
    )
    have(barrier.inverse.is_differentiable(x, h, b), by=along_line(theta, h, b))
    curve, speed = along.values()
    have(
        path(lambda s: barrier.psi(curve(s)), lambda s: dot(mean(curve(s)), speed(s)), 0, b), by=log_partition(**along)
    )
    have(barrier.K(x + b * h), only(towards(x, 0, x=x + b * h)))
    for s in whenever(lambda s: (s >= 0) & (s < b)):
        for share in obtain(lambda share: share == s / b, only()):
            have(U(x + share * b * h), only(towards(x + b * h, share)))
            have(U(x + s * h))
        have(dot(mean(curve(s)), speed(s)) == dot(x + s * h, speed(s)))
    have(dot(theta, mean(theta)) == dot(theta, x))


@theorem(
    "linear_bandit.barrier_exists",
    source=bubeck(4),
    cited=True,
    instances=runs.self_concordant,
    notes=(
        "Nesterov and Nemirovski (1994) found a barrier with ν = O(n). That the entropic barrier has ν = n is the"
        " theorem of Chewi, The entropic barrier is n-self-concordant (2021), after Bubeck and Eldan (2015).",
        "Not proved here: the bound on third moments of log-concave laws, the bound n on the variance of ⟨θ, a⟩, and"
        " that φ is unbounded at the boundary. That ψ and its derivatives exist is assumed.",
        "Self-concordance is stated without a third derivative: 1/‖h‖ changes by at most 1 along h. So this does not"
        " give the hypotheses of linear_bandit.regret.",
    ),
)
def barrier_exists(barrier: EntropicBarrier, y: Vector, z: Vector, v: Vector, M: Real) -> None:
    """The entropic barrier is self-concordant with the parameter n, and is unbounded at the boundary."""
    x, H, U = barrier.x, barrier.H, barrier.U
    here, there = (notation(name, sqrt(dot(y - x, H(u) @ (y - x)))) for name, u in (("r_x", x), ("r_y", y)))
    blows_up = exists(lambda share: (share > 0) & (share < 1) & (barrier.phi(x + share * (z - x)) >= M))
    show(
        U(y) >> (abs(there - here) <= here * there),
        dot(barrier.slope(x), v) ** 2 <= barrier.n * dot(v, H(x) @ v),
        (barrier.K(z) & ~U(z)) >> blows_up,
    )


@theorem("linear_bandit.entropic_range", source=bubeck(4), instances=runs.shrunk)
def entropic_range(barrier: EntropicBarrier, y: Vector, gamma: Positive) -> None:
    """Moving any point of K a share γ of the way to the centroid brings φ within n log(1/γ) of its least value."""
    given(barrier.K(y), gamma <= 1)
    n, centroid, h = barrier.n, barrier.centroid, y - barrier.centroid
    y_gamma = notation("y_γ", (1 - gamma) * y + gamma * centroid)
    show(barrier.U(y_gamma), barrier.phi(y_gamma) - barrier.phi(centroid) <= n * log(1 / gamma))
    line: dict[str, Map] = {
        "f": lambda s: barrier.phi(centroid + s * h),
        "p": lambda s: dot(barrier.slope(centroid + s * h), h),
        "q": lambda s: dot(h, barrier.H(centroid + s * h) @ h),
    }
    f, p, q = line.values()
    have(barrier.U(centroid), only(conjugate(y)))
    for s in whenever(lambda s: (s >= 0) & (s < 1)):
        inside = have(barrier.U(centroid + s * h), only(towards(y, s, x=centroid)))
        have(
            path(f, p, 0, s) & barrier.inverse.is_differentiable(centroid, h, s),
            only(entropic_barrier(h, s, h, x=centroid)),
        )
        have(path(p, q, 0, s))
        have(p(s) ** 2 <= n * q(s), only(barrier_exists(y, y, h, 0, x=centroid + s * h)))
    have(barrier.U(y_gamma), only(inside(1 - gamma)))
    have(f(1 - gamma) - f(0) <= n * log(1 / gamma), by=slow_growth(n, gamma, **line))
