"""Exponential weights on a convex body: the linear bandit that goes with the entropic barrier."""

from regretless.language import *
from regretless.theorems.foundations.analysis.estimates import Map, is_small, vanishing
from regretless.theorems.foundations.basics import am_gm_tuned
from regretless.theorems.geometry.linear_bandit import entropic_runs as runs
from regretless.theorems.geometry.linear_bandit.barrier import shrinking_cost
from regretless.theorems.geometry.linear_bandit.entropic import (
    EntropicBarrier,
    ExponentialFamily,
    above_tangent,
    are_near,
    conjugate,
    entropic_range,
    towards,
    weights,
)
from regretless.theorems.geometry.linear_bandit.estimator import LinearBandit
from regretless.theorems.geometry.linear_bandit.exploration import (
    Exploration,
    explores,
    form_of_moment,
    grows_slowly,
    mixture,
    outer_product,
    potential,
    second_moment,
    second_order,
)
from regretless.theorems.geometry.linear_bandit.regret import bounded_on
from regretless.theorems.sources import bubeck


def slack(v: Expr, mean: Expr) -> Expr:
    """How much an error in the moments can change the expansion."""
    mu, size_ = dot(v, mean), total(abs(v))
    return abs(1 - mu**2) + abs(2 * mu - 1) * size_ + size_**2


@theorem("linear_bandit.entropic_regret.errors", source=bubeck(4))
def near_form(n: Size, v: Vector, u: Vector, error: Real) -> None:
    """A linear function of entries that are small."""
    given(abs(u) <= error)
    show(abs(dot(v, u)) <= error * total(abs(v)))
    for sign in (1, -1):
        have(sign * v * u <= error * abs(v))
        have(sign * dot(v, u) <= error * total(abs(v)))


@theorem("linear_bandit.entropic_regret.sums", source=bubeck(4), instances=runs.weights)
def one_sum(n: Size, k: Natural, v: Vector, mean: Vector, cov: Square, error: Real) -> None:
    """The bound on the mean of an exponential, for weights whose moments are only nearly known."""
    weight, b = nonnegative("weight", k), real("b", k, n)
    given(are_near(weight, b, mean, cov, error), every(k, lambda j: (weight[j] > 0) >> (dot(v, b[j]) >= -1)))
    mu, size_, centred = dot(v, mean), total(abs(v)), vector(k, lambda j: b[j] - mean)
    moment = total(k, lambda j: weight[j] * exp(-dot(v, b[j])))
    show(moment <= 1 - mu + mu**2 + dot(v, cov @ v) + error * slack(v, mean))
    mass, first, second = total(weight) - 1, mixture(weight, b) - mean, second_moment(weight, centred) - cov
    have(abs(mass) <= error)
    have(abs(dot(v, first)) <= error * size_, by=near_form(u=first))
    for i in each(n):
        have(abs(second[i]) <= error)
        have(abs(dot(v, second[i])) <= error * size_, only(near_form(u=second[i])))
    have(abs(dot(v, second @ v)) <= error * size_**2, by=near_form(u=second @ v, error=error * size_))
    for factor, gap, most in ((1 - mu**2, mass, error), (2 * mu - 1, dot(v, first), error * size_)):
        have(factor * gap <= abs(factor) * most, only(product_bound(factor, gap, most)))
    expansion = total(weight) - dot(v, mixture(weight, b)) + dot(v, second_moment(weight, b) @ v)
    errors = (1 - mu**2) * mass + (2 * mu - 1) * dot(v, first) + dot(v, second @ v)
    (
        calc(moment)
        .le(expansion, by=second_order)
        .eq(1 - mu + mu**2 + dot(v, cov @ v) + errors, only(form_of_moment, form_of_moment(b=centred)))
        .le(1 - mu + mu**2 + dot(v, cov @ v) + error * slack(v, mean), only())
    )


@theorem("linear_bandit.entropic_regret.product", source=bubeck(4))
def product_bound(factor: Real, gap: Real, most: Real) -> None:
    """A multiple of a small number."""
    given(abs(gap) <= most)
    show(factor * gap <= abs(factor) * most)


def shortfall(rise: Expr, v: Expr, mean: Expr, cov: Expr) -> Expr:
    """How far a rise of ψ is above its expansion."""
    return rise + dot(v, mean) - dot(v, mean) ** 2 - dot(v, cov @ v)


@theorem("linear_bandit.entropic_regret.two_sums", source=bubeck(4), instances=runs.two_sums)
def two_sums(
    n: Size,
    k: Natural,
    theta: Vector,
    v: Vector,
    mean: Vector,
    cov: Square,
    N: Positive,
    epsilon: Real,
    volume: Positive,
) -> None:
    """The midpoint sums at θ and at θ − v, compared."""
    b, inside, psi, error = (
        real("b", k, n),
        nonnegative("inside", k),
        *(unknown_function(name, on=n) for name in ("psi", "error")),
    )
    weight, later = (weights(inside, volume, b, u, psi(u)) for u in (theta, theta - v))
    given(are_near(weight, b, mean, cov, error(theta) / N), abs(1 - total(later)) <= error(theta - v) / N)
    given(N * epsilon >= 1, every(k, lambda j: (inside[j] > 0) >> (dot(v, b[j]) >= -1)))
    rise, mu = psi(theta - v) - psi(theta), dot(v, mean)
    errors = error(theta) * slack(v, mean) + exp(rise) * error(theta - v)
    show(shortfall(rise, v, mean, cov) <= abs(errors) * epsilon)
    for j in each(k, name="j"):
        have((inside[j] >= 0) & ((inside[j] > 0) >> (dot(v, b[j]) >= -1)))
        have((weight[j] >= 0) & (weight[j] * exp(-dot(v, b[j])) == exp(rise) * later[j]), only())
        with assuming(weight[j] > 0):
            have(inside[j] > 0, only())
            have(dot(v, b[j]) >= -1)
    moment, most = total(k, lambda j: weight[j] * exp(-dot(v, b[j]))), 1 - mu + mu**2 + dot(v, cov @ v)
    have(moment <= most + error(theta) / N * slack(v, mean), by=one_sum(error=error(theta) / N, weight=weight))
    have(moment == exp(rise) * total(later))
    in_sum = in_the_limit(rise, total(later), most, error(theta) * slack(v, mean), error(theta - v), N, epsilon)
    have(shortfall(rise, v, mean, cov) <= abs(errors) * epsilon, only(in_sum))


@theorem("linear_bandit.entropic_regret.limit", source=bubeck(4))
def in_the_limit(rise: Real, mass: Real, most: Real, first: Real, second: Real, N: Positive, epsilon: Real) -> None:
    """Both errors are of order 1/N."""
    given(exp(rise) * mass <= most + first / N, abs(1 - mass) <= second / N, N * epsilon >= 1)
    errors = first + exp(rise) * second
    show(1 + rise - most <= abs(errors) * epsilon)
    have(exp(rise) * (1 - mass) <= exp(rise) * (second / N))
    have(abs(1 / N) <= epsilon)
    calc(1 + rise - most).le(exp(rise) - most).le(errors / N).le(
        abs(errors) * epsilon, only(product_bound(errors, 1 / N, epsilon))
    )


def second_moments(family: ExponentialFamily) -> Map:
    return lambda u: family.cov(u) + outer_product(family.mean(u))


@theorem("linear_bandit.entropic_regret.step", source=bubeck(4), instances=runs.short_step)
def one_step(family: ExponentialFamily, theta: Vector, v: Vector) -> None:
    """ψ grows slowly on a step that is small on K: it does so for each midpoint sum, up to an error of order 1/N."""
    n, K, psi, mean, cov = family.n, family.K, family.psi, family.mean(theta), family.cov(theta)
    small = given(for_all(lambda u: K(u) >> (dot(v, u) >= -1), n))
    show(grows_slowly(psi, family.mean, second_moments(family), theta, v))
    rise = psi(theta - v) - psi(theta)
    errors = abs(family.error(theta) * slack(v, mean) + exp(rise) * family.error(theta - v))
    for epsilon in whenever(is_small):
        for fine in obtain(lambda fine: (fine >= 1) & (floor(fine) * epsilon >= 1), only(finer(epsilon))):
            N = floor(fine)
            a, volume = family.midpoints(N), family.volume(N)
            cell = vector(a.shape[0], lambda k: indicator(K(a[k])))
            have((N**n > 0) & ((2 * family.R / N) ** n > 0), only())
            have((a.shape[0] >= 0) & (volume > 0), only(family.grid(fine)))
            for k in each(a.shape[0], name="k"):
                have((cell[k] > 0) >> (dot(v, a[k]) >= -1), only(small(a[k])))
            have(cell >= 0, only())
            sums = two_sums(n, a.shape[0], theta, v, mean, cov, N, epsilon, volume, b=a, inside=cell)
            have(
                shortfall(rise, v, mean, cov) <= errors * epsilon,
                [family.moments(theta, fine), family.moments(theta - v, fine), sums],
            )
    have(shortfall(rise, v, mean, cov) <= 0, only(vanishing(shortfall(rise, v, mean, cov), errors)))


@theorem(
    "linear_bandit.entropic_regret.cells", instances=Instances(samples={"fine": lambda epsilon: [1 / epsilon + 1]})
)
def finer(epsilon: Positive) -> None:
    """There are enough cells."""
    show(exists(lambda fine: (fine >= 1) & (floor(fine) * epsilon >= 1)), by=taking(1 / epsilon + 1))
    have(floor(1 / epsilon + 1) >= 1 / epsilon)


@theorem(
    "linear_bandit.entropic_regret",
    source=bubeck(4),
    instances=runs.player,
    notes=(
        "Given the past, a_t may have any law on K with the first two moments of (1 − γ)P_θ + γπ, and so that law"
        " itself. For a finite set of actions see linear_bandit.entropic_regret.finite, which cites nothing.",
        "Such a π exists by the theorem of Kiefer and Wolfowitz. On the cube it is uniform on the vertices.",
        "The range of φ is bounded by the cited parameter of the barrier. The source's direct bound needs volumes.",
        "Some bodies force a regret of order n√T (Dani, Hayes and Kakade, 2008).",
        "As transcribed there is no π, the estimate is centred, and the bound lacks T. That estimate is unbounded in"
        " the dual norm, so linear_bandit.regret does not apply: whether that algorithm has this regret is open here.",
    ),
)
def entropic_regret(barrier: EntropicBarrier, game: LinearBandit, k: Size, eta: Positive, y: Vector) -> None:
    """Exponential weights on K, mixed with a law π that explores every direction, have regret O(n√(T log T))."""
    n, T, K, a, loss, b, psi = game.n, game.T, barrier.K, game.a, game.loss, real("b", k, game.n), barrier.psi
    plays, S = Exploration(game, eta, simplex("pi", k), b), second_moments(barrier)
    given(T >= 2, 3 * T > n**2 * log(T), eta == sqrt(log(T) / (3 * T)), K(y))
    bounded = bounded_on(K, loss)
    with in_words("the law {0} on the points {1} explores {2}", plays.weight, b, K):
        given(every(k, lambda j: K(b[j])))
        explored = given(for_all(lambda u: K(u) >> plays.is_explored(u), n))
    with in_words("each point played is in {0}, with the moments of P_θ mixed with a share {1} of π", K, plays.gamma):
        given(every(T, lambda t: K(a[t]) & plays.mixes(t, barrier.mean(plays.theta[t]), S(plays.theta[t]))))
    show(game.regret(y) <= 2 * n * sqrt(3 * T * log(T)) + 2)
    centroid, B = barrier.centroid, n * log(T)
    z = notation("z", (1 - 1 / T) * y + 1 / T * centroid)
    have(barrier.U(centroid), only(conjugate(y)))
    have(barrier.U(z) & (barrier.phi(z) - barrier.phi(centroid) <= B), only(entropic_range(y, 1 / T)))
    have(K(z) & K(centroid), only(towards(y, 0, x=z), towards(y, 0, x=centroid)))
    for u in arbitrary("u", n):
        have(psi(u) - psi(zeros(n)) >= dot(u, z) - B, only(conjugate(u, x=z)))
        for v in arbitrary("v", n):
            have(dot(v, S(u) @ v) >= 0, only(above_tangent(u, v)))
            with assuming(n * dot(v, plays.M @ v) <= 1):
                for point in whenever(lambda point: K(point), n):
                    have(dot(v, point) >= -1, only(explored(point), explores(v=v, u=point)))
                have(grows_slowly(psi, barrier.mean, S, u, v), by=one_step(u, v))
    for t in each(T):
        have(K(a[t]))
        have(plays.is_explored(a[t]) & (abs(dot(loss[t], a[t])) <= 1), only(explored(a[t]), bounded(t, a[t])))
        for j in each(k, name="j"):
            have(dot(loss[t], b[j]) <= 1, by=bounded(t, b[j]))
        have(dot(loss[t], z) >= -1, only(bounded(t, z)))
        ends = [bounded(t, centroid), bounded(t, y)]
        have(dot(loss[t], z - y) <= 2 / T, only(ends, shrinking_cost(loss=loss[t], x=centroid, gamma=1 / T)))
    calc(game.regret(y) - game.regret(z)).eq(E(total(T, lambda t: dot(loss[t], z - y)))).le(2)
    have(game.regret(z) <= B / eta + 3 * eta * n * T, by=potential(**plays.variables, S=S, z=z, B=B))
    have(log(T) / eta + 3 * T * eta == 2 * sqrt(3 * T * log(T)), only(am_gm_tuned(log(T), 3 * T, eta)))
