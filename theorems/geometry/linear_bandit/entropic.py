"""The entropic barrier. These results need integrals over a convex body, and none is proved here."""

from regretless.language import *
from regretless.theorems.geometry.bregman.hessian import is_positive_definite
from regretless.theorems.geometry.linear_bandit import entropic_runs as runs
from regretless.theorems.geometry.linear_bandit.estimator import LinearBandit, covariance
from regretless.theorems.geometry.linear_bandit.matrices import entries
from regretless.theorems.geometry.linear_bandit.regret import bounded_on
from regretless.theorems.robustness.convexity import is_convex_set
from regretless.theorems.sources import bubeck


def outer_product(u: Expr) -> Expr:
    return notation("{0}{0}ᵀ", vector(u.shape[0], lambda i: u[i] * u), u)


class ExponentialFamily:
    """K is convex, lies in [−R, R]ⁿ and has the interior U, which holds x. On K, P_θ has the density
    exp(⟨θ, a⟩ − ψ(θ)). An integral is the limit of midpoint sums with N cells a side: their error is of order 1/N.
    """

    def __init__(self) -> None:
        self.n, self.R = n, R = size("n"), positive("R")
        self.K, self.U, self.x = K, U, x = region("K", n), region("U", n), real("x", n)
        self.psi, self.error = unknown_function("psi", on=n), unknown_function("error", on=n)
        self.mean, self.cov = unknown_function("mean", on=n, sizes=(n,)), unknown_function("Cov", on=n, sizes=(n, n))

        def has_room(u: Expr, delta: Expr) -> Expr:
            return (delta > 0) & every(n, lambda i: K(u + delta * vertex(n, i)) & K(u - delta * vertex(n, i)))

        def has_moments(theta: Expr) -> Expr:
            mean, cov = self.mean(theta), self.cov(theta)
            first = every(n, lambda i: self.averages(theta, lambda a: a[i], mean[i]))
            second = entries(n, lambda i, j: self.averages(theta, lambda a: outer_product(a - mean)[i, j], cov[i, j]))
            return (
                notation("P_{0} has mass 1", self.averages(theta, lambda a: 1, 1), theta)
                & notation("P_{0} has mean {1}", first, theta, mean)
                & notation("P_{0} has covariance {1}", second, theta, cov)
            )

        given(is_convex_set(K, n), for_all(lambda u: K(u) >> (abs(u) <= R), n), U(x))
        given(for_all(lambda u: U(u) >> exists(lambda delta: has_room(u, delta)), n))
        given(for_all(lambda u: for_all(lambda delta: has_room(u, delta) >> U(u)), n), for_all(has_moments, n))

    def log_density(self, theta: Expr, a: Expr) -> Expr:
        return dot(theta, a) - self.psi(theta)

    def averages(self, theta: Expr, f: Body, value: Value) -> Expr:
        """The mean of f under P_θ is the value."""
        n, R = self.n, self.R

        def is_close(N: Expr) -> Expr:
            def term(k: Expr) -> Expr:  # the digits of k in base N name a cell
                a = vector(n, lambda i: R * (2 * (floor(k / N**i) - N * floor(k / N ** (i + 1))) + 1) / N - R)
                return where(self.K(a), f(a) * exp(self.log_density(theta, a)), 0)

            return abs(value - (2 * R / N) ** n * total(floor(N**n), term)) <= self.error(theta) / N

        return for_all(lambda N: (N >= 1) >> is_close(floor(N)))


class EntropicBarrier(ExponentialFamily):
    """At an interior point u, θ(u) is the parameter with mean u, φ(u) is ⟨θ(u), u⟩ − ψ(θ(u)), and H(u) inverts the
    covariance.
    """

    def __init__(self) -> None:
        super().__init__()
        n = self.n
        self.slope, self.H = unknown_function("theta", on=n, sizes=(n,)), unknown_function("H", on=n, sizes=(n, n))

        def are_defined(u: Expr) -> Expr:
            return (self.mean(self.slope(u)) == u) & (self.H(u) @ self.cov(self.slope(u)) == eye(n))

        given(for_all(lambda u: self.U(u) >> are_defined(u), n))
        self.origin = vector(n, lambda i: 0)
        self.centroid = notation("x̄", self.mean(self.origin))

    def phi(self, u: Expr) -> Expr:
        return notation("φ({0})", self.log_density(self.slope(u), u), u)


@theorem(
    "linear_bandit.log_partition",
    source=bubeck(4),
    cited=True,
    instances=runs.family,
    notes=(
        "As transcribed, ∇ψ is onto by continuity, which is not enough: ψ(θ) − ⟨θ, x⟩ is coercive.",
        "As transcribed, the integrals have no domain, and the mean is squared where its outer product is meant.",
    ),
)
def log_partition(family: ExponentialFamily, theta: Vector, h: Vector) -> None:
    """The gradient of ψ is the mean of P_θ and its Hessian is the covariance. The mean is a bijection onto U."""
    psi, mean, cov = family.psi, family.mean, family.cov
    show(
        path(lambda s: psi(theta + s * h), lambda s: dot(mean(theta + s * h), h), 0, 1),
        path(lambda s: mean(theta + s * h), lambda s: cov(theta + s * h) @ h, 0, 1),
        is_positive_definite(cov(theta)),
        family.U(mean(theta)),
        (mean(theta + h) == mean(theta)) >> (h == 0),
        exists(lambda preimage: mean(preimage) == family.x, family.n),
    )


@theorem(
    "linear_bandit.entropic_barrier",
    source=bubeck(4),
    cited=True,
    instances=runs.barrier,
    notes=(
        "The barrier is that of Bubeck and Eldan (2015). Its least value, −ψ(0), is minus the log of the volume of K.",
        "As transcribed, the Hessian is that of ψ* at ∇φ(x), which may lie outside its domain. The entropy is a sum.",
    ),
)
def entropic_barrier(barrier: EntropicBarrier, y: Vector, v: Vector) -> None:
    """φ is the conjugate of ψ. It is also the mean log-density of P_θ, which is minus its entropy. Its gradient is θ
    and its Hessian is the inverse covariance, so that P_θ has the variance term n. It is least at the centroid.
    """
    x, phi, slope, H = barrier.x, barrier.phi, barrier.slope, barrier.H
    given(barrier.U(y))
    h, theta = y - x, slope(x)
    show(
        phi(x) >= dot(v, x) - barrier.psi(v),
        phi(x) == dot(theta, barrier.mean(theta)) - barrier.psi(theta),
        path(lambda s: phi(x + s * h), lambda s: dot(slope(x + s * h), h), 0, 1),
        path(lambda s: slope(x + s * h), lambda s: H(x + s * h) @ h, 0, 1),
        trace(H(x) @ barrier.cov(theta)) == barrier.n,
        phi(barrier.centroid) == -barrier.psi(barrier.origin),
        phi(barrier.centroid) <= phi(x),
    )


@theorem(
    "linear_bandit.barrier_exists",
    source=bubeck(4),
    cited=True,
    instances=runs.self_concordant,
    notes=(
        "Nesterov and Nemirovski (1994) found a barrier with ν = O(n). That the entropic barrier has ν = n is from"
        " Chewi, The entropic barrier is n-self-concordant (2021).",
        "Self-concordance is stated without a third derivative: 1/‖h‖ changes by at most 1 along h.",
    ),
)
def barrier_exists(barrier: EntropicBarrier, y: Vector, z: Vector, M: Real) -> None:
    """Every convex body has an n-barrier: the entropic one."""
    x, H, U = barrier.x, barrier.H, barrier.U
    given(U(y), barrier.K(z), ~U(z))
    here, there = (notation("‖{0}‖_{1}", sqrt(dot(y - x, H(u) @ (y - x))), y - x, u) for u in (x, y))
    show(
        abs(there - here) <= here * there,
        dot(barrier.slope(x), y - x) ** 2 <= barrier.n * here**2,
        exists(lambda share: (share > 0) & (share < 1) & (barrier.phi(x + share * (z - x)) >= M)),
    )


@theorem(
    "linear_bandit.entropic_range",
    source=bubeck(4),
    automatic=False,
    instances=runs.shrunk,
    notes=("It is not proved: the bound on the slope in linear_bandit.barrier_exists is not yet integrated to y_γ.",),
)
def entropic_range(barrier: EntropicBarrier, y: Vector, gamma: Positive) -> None:
    """Moving any point of K a share γ of the way to the centroid brings φ within n log(1/γ) of its least value."""
    given(barrier.K(y), gamma <= 1)
    y_gamma = notation("y_γ", (1 - gamma) * y + gamma * barrier.centroid)
    show(barrier.phi(y_gamma) - barrier.phi(barrier.centroid) <= barrier.n * log(1 / gamma))


@theorem(
    "linear_bandit.entropic_regret",
    source=bubeck(4),
    automatic=False,
    instances=runs.player,
    notes=(
        "Expectations here are finite sums, so a_t has any finite law on K with the two moments of (1 − γ)P_θ + γπ.",
        "It is not proved: the potential argument for exponential weights on K, with its integrals, is missing.",
        "Such a π exists by the theorem of Kiefer and Wolfowitz. On the cube it is uniform on the vertices.",
        "Some bodies force a regret of order n√T (Dani, Hayes and Kakade, 2008).",
        "As transcribed there is no π, the estimate is centred, and the bound lacks T. That estimate is unbounded in"
        " the dual norm, so linear_bandit.regret does not apply: whether that algorithm has this regret is open here.",
    ),
)
def entropic_regret(family: ExponentialFamily, game: LinearBandit, k: Size, y: Vector) -> None:
    """Exponential weights on K, mixed with a law π on points b that explores every direction."""
    n, T, K, a, loss = game.n, game.T, family.K, game.a, game.loss
    weight, b, M_inv = simplex("pi", k), real("b", k, n), real("M_inv", n, n)
    theta, g = known("theta", T + 1, n), revealed("g", T, n)
    eta = notation("η", sqrt(log(T) / (3 * T)))
    gamma, M = notation("γ", eta * n), notation("M", total(k, lambda j: weight[j] * outer_product(b[j])))
    Q, mean = vector(T, lambda t: covariance(t, a[t])), vector(T, lambda t: family.mean(theta[t]))
    given(T >= 2, 3 * T > n**2 * log(T), K(y), bounded_on(K, loss), every(T, lambda t: K(a[t])))
    given(every(k, lambda j: K(b[j])), M @ M_inv == eye(n), for_all(lambda v: K(v) >> (dot(v, M_inv @ v) <= n), n))
    given(every(T, lambda t: E_t(t, a[t]) == (1 - gamma) * mean[t] + gamma * total(k, lambda j: weight[j] * b[j])))
    given(every(T, lambda t: Q[t] == (1 - gamma) * (family.cov(theta[t]) + outer_product(mean[t])) + gamma * M))
    given(every(T, lambda t: Q[t] @ g[t] == dot(loss[t], a[t]) * a[t]))
    given(theta[0] == 0, every(T, lambda t: theta[t + 1] == theta[t] - eta * g[t]))
    show(game.regret(y) <= 2 * n * sqrt(3 * T * log(T)) + 2)
