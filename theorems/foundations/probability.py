"""The tools of probability, on any finite tree of draws."""

from regretless.language import *
from regretless.theorems.foundations import probability_runs as runs
from regretless.theorems.sources import stoltz


class Draws:
    """T draws from m outcomes, with any law."""

    def __init__(self) -> None:
        self.m, self.T = size("m"), size("T", 0)
        self.draw = draws(self.m, self.T)


def variance(X: Expr) -> Expr:
    return notation("Var({0})", E((X - E(X)) ** 2), X)


@theorem("probability.rules")
def linear(tree: Draws, a: Real, b: Real, c: Real) -> None:
    """The expectation and the conditional expectation are linear, and fix constants."""
    t = index("t", tree.T)
    X, Y = random("X"), random("Y")
    U, V = random("U", before=t + 1), random("V", before=t + 1)
    show(
        E(a * X + b * Y + c) == a * E(X) + b * E(Y) + c,
        E_t(t, a * U + b * V + c) == a * E_t(t, U) + b * E_t(t, V) + c,
    )


@theorem("probability.rules.monotone")
def monotone(tree: Draws) -> None:
    """The expectation and the conditional expectation keep inequalities."""
    t = index("t", tree.T)
    X, Y = random("X"), random("Y")
    U, V = random("U", before=t + 1), random("V", before=t + 1)
    given(X <= Y, U <= V)
    show(E(X) <= E(Y), E_t(t, U) <= E_t(t, V))


@theorem("probability.rules.known_factor")
def known_factor(tree: Draws) -> None:
    """A factor that is known before the draw comes out of the conditional expectation."""
    t = index("t", tree.T)
    W, X = random("W", before=t), random("X", before=t + 1)
    show(E_t(t, W * X) == W * E_t(t, X))


@theorem("probability.rules.tower")
def tower(tree: Draws) -> None:
    """The tower rule."""
    t = index("t", tree.T)
    X = random("X", before=t + 1)
    show(E(E_t(t, X)) == E(X))


@theorem("probability.rules.events")
def events(tree: Draws) -> None:
    """A probability is the mean of an indicator, so an event that implies another is no more likely."""
    A, B = random("A", sort=BOOL), random("B", sort=BOOL)
    given(A >> B)
    show(Pr(A) == E(indicator(A)), indicator(A) <= indicator(B), Pr(A) <= Pr(B))


@theorem("probability.rules.finite_law", source=stoltz(2))
def finite_law(tree: Draws, n: Size) -> None:
    """If I has the known law p given the past, then a known function of I has the mean that p gives it."""
    t = index("t", tree.T)
    I, p, f = random("I", sort=INT, before=t + 1), random("p", n, before=t), random("f", n, before=t)
    given((I >= 0) & (n > I), every(n, lambda i: E_t(t, indicator(i == I)) == p[i]))
    show(E_t(t, f[I]) == dot(p, f))
    calc(E_t(t, f[I])).eq(total(n, lambda i: E_t(t, indicator(i == I)) * f[i])).eq(dot(p, f))


@theorem("probability.rules.product_law", source=stoltz(3))
def product_law(tree: Draws, n: Size, k: Size) -> None:
    """Two draws that are independent given the past, with known laws p and q, are averaged by the product law."""
    t = index("t", tree.T)
    I, J = random("I", sort=INT, before=t + 1), random("J", sort=INT, before=t + 1)
    p, q, f = random("p", n, before=t), random("q", k, before=t), random("f", n, k, before=t)
    chance = vector(n, lambda i: vector(k, lambda j: E_t(t, indicator(i == I) * indicator(j == J))))
    given((I >= 0) & (n > I), (J >= 0) & (k > J), every(n, lambda i: chance[i] == p[i] * q))
    mean = total(n, lambda i: p[i] * dot(q, f[i]))
    show(E_t(t, f[I, J]) == mean)
    for i in each(n):
        have(E_t(t, indicator(i == I) * f[i, J]) == dot(chance[i], f[i]))
    (
        calc(E_t(t, f[I, J]))
        .eq(total(n, lambda i: E_t(t, indicator(i == I) * f[i, J])))
        .eq(total(n, lambda i: dot(chance[i], f[i])))
        .eq(mean)
    )


@theorem("probability.union_bound", source=stoltz(1))
def union_bound(tree: Draws, n: Natural) -> None:
    """The union bound."""
    A = random("A", n, sort=BOOL)
    show(Pr(some(A)) <= total(n, lambda k: Pr(A[k])))
    count = total(n, lambda k: indicator(A[k]))
    with assuming(some(A)):
        for j in obtain(lambda j: A[j], below=n):
            calc(1).eq(indicator(A[j])).le(count)
    have(indicator(some(A)) <= count)
    calc(Pr(some(A))).le(E(count)).eq(total(n, lambda k: Pr(A[k])))


@theorem("probability.markov", source=stoltz(1))
def markov(tree: Draws, a: Positive) -> None:
    """Markov's inequality."""
    X = random("X")
    given(X >= 0)
    show(Pr(a <= X) <= E(X) / a)
    calc(a * Pr(a <= X)).eq(E(a * indicator(a <= X))).le(E(X))


@theorem("probability.chebyshev", source=stoltz(2))
def chebyshev(tree: Draws, a: Positive) -> None:
    """Chebyshev's inequality."""
    X = random("X")
    far = Pr(abs(X - E(X)) >= a)
    show(Pr(X - E(X) > a) <= far, far <= variance(X) / a**2)
    calc(far).le(Pr((X - E(X)) ** 2 >= a**2)).le(variance(X) / a**2, by=markov(X=(X - E(X)) ** 2, a=a**2))


@theorem("probability.martingale_variance", source=stoltz(2), instances=runs.MARTINGALE)
def martingale_variance(tree: Draws) -> None:
    """The variances of martingale differences add up."""
    T = tree.T
    X = revealed("X", T)
    given(every(T, lambda t: E_t(t, X[t]) == 0))
    show(E(total(X) ** 2) == total(E(X**2)))
    for t in induction(T, lambda t: E(total(t, X) ** 2) == total(t, E(X**2))):
        have(E(total(t, X) * X[t]) == 0)


@theorem("probability.supermartingale_mean", source=stoltz(1))
def supermartingale_mean(tree: Draws) -> None:
    """A supermartingale that starts at 1 has mean at most 1. Its sign plays no role."""
    T = tree.T
    M = known("M", T + 1)
    given(M[0] == 1, every(T, lambda t: E_t(t, M[t + 1]) <= M[t]))
    show(E(M) <= 1)
    for t in induction(T, lambda t: E(M[t]) <= 1):
        calc(E(M[t + 1])).eq(E(E_t(t, M[t + 1]))).le(E(M[t]))


@theorem("probability.exponential_tail", source=stoltz(1))
def exponential_tail(tree: Draws, x: Real) -> None:
    """The Chernoff method: conditional bounds on exponential moments bound the tail of the sum."""
    T = tree.T
    X, v = revealed("X", T), known("v", T)
    given(every(T, lambda t: E_t(t, exp(X[t])) <= exp(v[t])))
    show(Pr(total(X - v) >= x) <= exp(-x))
    M = vector(T + 1, lambda t: notation("M_{0}", exp(total(t, X - v)), t))
    for t in each(T):
        calc(E_t(t, M[t + 1])).eq(M[t] * exp(-v[t]) * E_t(t, exp(X[t]))).le(M[t] * exp(-v[t]) * exp(v[t])).eq(M[t])
    have(E(M[T]) <= 1, by=supermartingale_mean(M=M))
    (
        calc(Pr(total(X - v) >= x))
        .le(Pr(M[T] >= exp(x)))
        .le(E(M[T]) / exp(x), by=markov(X=M[T], a=exp(x)))
        .le(1 / exp(x))
        .eq(exp(-x))
    )


@theorem("probability.hoeffding_lemma.coin", source=stoltz(1))
def hoeffding_for_coin(p: UnitInterval, h: Real) -> None:
    """Hoeffding's lemma for a coin: the log-moment generating function has curvature at most 1/4."""

    def moment(s: Expr) -> Expr:
        return 1 - p + p * exp(s)

    def gap(s: Expr) -> Expr:
        return p * s + s**2 / 8 - log(moment(s))

    def slope(s: Expr) -> Expr:
        return p + s / 4 - p * exp(s) / moment(s)

    show(moment(h) <= exp(p * h + h**2 / 8))
    for s in arbitrary("s"):
        have(moment(s) > 0)
    for s in arbitrary("s"):
        with assuming(s >= 0):
            have(slope(s) >= 0, by=increasing(slope, 0, s))
        with assuming(s <= 0):
            have(slope(s) <= 0, by=increasing(slope, s, 0))
    with assuming(h >= 0):
        have(gap(h) >= 0, by=increasing(gap, 0, h))
    with assuming(h <= 0):
        have(gap(h) >= 0, by=increasing(lambda s: -gap(s), h, 0))
    calc(moment(h)).eq(exp(log(moment(h)))).le(exp(p * h + h**2 / 8))


@theorem("probability.hoeffding_lemma.chord")
def exp_below_chord(u: UnitInterval, h: Real) -> None:
    """The exponential is convex: mix its tangent at hu, taken at 0 and at h."""
    show(exp(h * u) <= 1 - u + u * exp(h))
    have(1 - h * u <= exp(-h * u))
    have(1 + h * (1 - u) <= exp(h * (1 - u)))
    have((1 - u) * exp(-h * u) + u * exp(h * (1 - u)) >= 1)
    calc(exp(h * u)).le(exp(h * u) * ((1 - u) * exp(-h * u) + u * exp(h * (1 - u)))).eq(1 - u + u * exp(h))


@theorem("probability.hoeffding_lemma.unit", source=stoltz(1))
def hoeffding_for_unit_law(n: Size, p: Simplex, u: Vector, h: Real) -> None:
    """Among the laws on [0, 1] with a given mean, the coin has the largest exponential moments."""
    given(between(0, u, 1))
    mu = notation("μ", dot(p, u))
    show(dot(p, exp(h * (u - mu))) <= exp(h**2 / 8))
    have(between(0, mu, 1))
    (
        calc(dot(p, exp(h * u)))
        .le(dot(p, 1 - u + u * exp(h)), by=lambda i: exp_below_chord(u=u[i]))
        .eq(1 - mu + mu * exp(h))
        .le(exp(mu * h + h**2 / 8), by=hoeffding_for_coin(p=mu))
    )
    (
        calc(dot(p, exp(h * (u - mu))))
        .eq(exp(-h * mu) * dot(p, exp(h * u)))
        .le(exp(-h * mu) * exp(mu * h + h**2 / 8))
        .eq(exp(h**2 / 8))
    )


@theorem("probability.hoeffding_lemma.law", source=stoltz(1))
def hoeffding_for_law(n: Size, p: Simplex, x: Vector, a: Real, b: Real, lam: Real) -> None:
    """Hoeffding's lemma, for a variable in [a, b] that takes the value x_i with probability p_i."""
    given(between(a, x, b))
    moment, bound = dot(p, exp(lam * (x - dot(p, x)))), exp(lam**2 * (b - a) ** 2 / 8)
    show(moment <= bound)
    calc(a).le(x[0]).le(b)
    with assuming(a == b):
        have(dot(p, x) == a)
        have(every(n, lambda i: x[i] - dot(p, x) == 0))
        calc(moment).eq(total(p)).le(bound)
    with assuming(a < b):
        u, h = (x - a) / (b - a), lam * (b - a)
        have(dot(p, u) == (dot(p, x) - a) / (b - a))
        for i in each(n):
            have(lam * (x[i] - dot(p, x)) == h * (u[i] - dot(p, u)))
        calc(moment).eq(dot(p, exp(h * (u - dot(p, u))))).le(bound, by=hoeffding_for_unit_law(u=u, h=h))


@theorem("probability.hoeffding_lemma", source=stoltz(1))
def hoeffding_lemma(tree: Draws, a: Real, b: Real, lam: Real) -> None:
    """Hoeffding's lemma given the past, for a variable in a known interval of length b - a."""
    t = index("t", tree.T)
    X, W = random("X", before=t + 1), random("W", before=t)
    given(between(W + a, X, W + b))
    law = hoeffding_for_law(p=chances(t), x=outcomes(t, X), a=W + a, b=W + b)
    show(E_t(t, exp(lam * (X - E_t(t, X)))) <= exp(lam**2 * (b - a) ** 2 / 8), by=law)


class BoundedSteps(Draws):
    """X_t lies between W_t + a_t and W_t + b_t, where W_t is known before draw t. S sums its innovations."""

    def __init__(self) -> None:
        super().__init__()
        T = self.T
        X, W, a, b = revealed("X", T), known("W", T), real("a", T), real("b", T)
        self.X, self.W, self.a, self.b = X, W, a, b
        self.innovation, self.V = innovations(X), positive("V")
        self.S = notation("S", total(self.innovation))
        given(between(W + a, X, W + b), total((b - a) ** 2) == self.V)


def innovations(X: Expr) -> Expr:
    return vector(X.shape[0], lambda t: X[t] - E_t(t, X[t]))


@theorem(
    "probability.azuma",
    source=stoltz("appendix"),
    notes=("As transcribed, the σ-field of the past is added to a_t and b_t. A known variable is meant: W_t here.",),
)
def azuma(steps: BoundedSteps, x: NonNegative) -> None:
    """The Hoeffding-Azuma inequality."""
    X, W, a, b, S, V = steps.X, steps.W, steps.a, steps.b, steps.S, steps.V
    show(Pr(x <= S) <= exp(-2 * x**2 / V))
    lam, level = notation("λ", 4 * x / V), 2 * x**2 / V
    Y, v = lam * steps.innovation, lam**2 * (b - a) ** 2 / 8
    for t in each(steps.T):
        have(E_t(t, exp(Y[t])) <= exp(v[t]), by=hoeffding_lemma(X=X[t], W=W[t], a=a[t], b=b[t], lam=lam))
    have(lam * x - lam**2 * V / 8 == level)
    with assuming(x <= S):
        calc(total(Y - v)).eq(lam * S - lam**2 * V / 8).ge(lam * x - lam**2 * V / 8).eq(level)
    calc(Pr(x <= S)).le(Pr(total(Y - v) >= level)).le(exp(-level), by=exponential_tail(X=Y, v=v, x=level))


@theorem("probability.azuma.confidence", source=stoltz("appendix"))
def azuma_confidence(steps: BoundedSteps, delta: Positive) -> None:
    """The Hoeffding-Azuma inequality, as a bound that holds with probability 1 - δ."""
    given(delta < 1)
    S, V = steps.S, steps.V
    x = sqrt(V / 2 * log(1 / delta))
    show(Pr(x >= S) >= 1 - delta)
    have(log(1 / delta) >= 0)
    have(-2 * x**2 / V == log(delta))
    calc(Pr(x <= S)).le(exp(-2 * x**2 / V), by=azuma(X=steps.X, W=steps.W, x=x)).eq(exp(log(delta))).eq(delta)
    calc(1).le(E(indicator(x >= S) + indicator(x <= S))).le(Pr(x >= S) + delta)


@theorem("probability.azuma.uniform", source=stoltz("appendix"))
def azuma_uniform(tree: Draws, c: Positive, level: NonNegative) -> None:
    """The Hoeffding-Azuma inequality when every step lies in a known interval of the same length c."""
    T = tree.T
    X, W = revealed("X", T), known("W", T)
    given(T >= 1, between(W, X, W + c))
    S, x = notation("S", total(innovations(X))), c * sqrt(T * level / 2)
    show(Pr(x <= S) <= exp(-level))
    have(2 * x**2 / (T * c**2) == level)
    calc(Pr(x <= S)).le(
        exp(-2 * x**2 / (T * c**2)), by=azuma(X=X, W=W, a=lambda t: 0, b=lambda t: c, V=T * c**2, x=x)
    ).eq(exp(-level))


@theorem("probability.bernoulli_mgf.exp")
def exp_below_parabola(a: Real) -> None:
    """A second-order bound on the exponential, up to 1."""
    given(a <= 1)
    show(exp(a) <= 1 + a + a**2)
    with assuming(a >= 0):
        have((1 + a + a**2) * exp(-a) >= 1, by=increasing(lambda s: (1 + s + s**2) * exp(-s), 0, a))
    with assuming(a <= 0):
        have((1 + a + a**2) * exp(-a) >= 1, by=increasing(lambda s: -(1 + s + s**2) * exp(-s), a, 0))
    have((1 + a + a**2) * exp(-a) >= 1)
    calc(exp(a)).le(exp(a) * (1 + a + a**2) * exp(-a)).eq(1 + a + a**2)


@theorem("probability.bernoulli_mgf", source=stoltz(2), instances=runs.ONE_COIN)
def bernoulli_mgf(tree: Draws, epsilon: UnitInterval) -> None:
    """A coin's exponential moment, bounded in proportion to its bias ε. Hoeffding's lemma would lose that factor."""
    t = index("t", tree.T)
    Z, a = random("Z", sort=INT, before=t + 1), random("a", before=t)
    given(between(0, Z, 1), E_t(t, Z) == epsilon, abs(a) <= 1)
    show(E_t(t, exp(a * (Z - epsilon))) <= exp(epsilon * a**2))
    have(exp(a * Z) == 1 + Z * (exp(a) - 1))
    (
        calc(E_t(t, exp(a * Z)))
        .eq(E_t(t, 1 + Z * (exp(a) - 1)))
        .eq(1 + epsilon * (exp(a) - 1))
        .le(1 + epsilon * (a + a**2), by=exp_below_parabola(a))
        .le(exp(epsilon * (a + a**2)))
    )
    (
        calc(E_t(t, exp(a * (Z - epsilon))))
        .eq(exp(-a * epsilon) * E_t(t, exp(a * Z)))
        .le(exp(-a * epsilon) * exp(epsilon * (a + a**2)))
        .eq(exp(epsilon * a**2))
    )


@theorem("probability.change_of_measure", source=stoltz(2), instances=runs.SECOND_LAW)
def change_of_measure(tree: Draws) -> None:
    """If each step of Q is r_t times as likely as under P, the product of the r_t turns means under P into Q's."""
    T, draw = tree.T, tree.draw
    Q, r, t = known("Q", T, tree.m), revealed("r", T), index("t", T + 1)
    f = random("f", before=t)
    given(every(T, lambda s: in_simplex(Q[s]) & (Q[s, draw[s]] == r[s] * chances(s)[draw[s]])))
    W = vector(T + 1, lambda s: notation("W_{0}", product(s, r), s))
    show(E(f, under=Q) == E(W[t] * f), E(W[t]) == 1)

    def holds(s: Expr) -> Expr:
        return for_all_random(lambda X: E(X, under=Q) == E(W[s] * X), before=s)

    for s in induction(T, holds):
        so_far = have(holds(s))
        for X in arbitrary_random("X", before=s + 1):
            have(E_t(s, X, under=Q) == E_t(s, r[s] * X))
            (
                calc(E(X, under=Q))
                .eq(E(E_t(s, X, under=Q), under=Q))
                .eq(E(W[s] * E_t(s, X, under=Q)), by=so_far(as_function(E_t(s, X, under=Q))))
                .eq(E(E_t(s, W[s + 1] * X)))
                .eq(E(W[s + 1] * X))
            )
    always = have(every(T + 1, holds))
    have(E(f, under=Q) == E(W[t] * f), by=always(t, as_function(f)))
    have(E(W[t]) == 1, by=always(t, as_function(1)))


@theorem("probability.two_point", source=stoltz(2))
def two_point(tree: Draws) -> None:
    """No test w tells two laws apart well if their densities A and B are never both small."""
    A, B, w = random("A"), random("B"), random("w")
    given(A >= 0, B >= 0, Fraction(3, 4) <= A * B, between(0, w, 1), E(A) == 1, E(B) == 1)
    show(E(A * w + B * (1 - w)) >= Fraction(1, 2))
    have(3 * A + B >= 3)
    have(A + 3 * B >= 3)
    have(A * w + B * (1 - w) >= (3 - A - B) / 2)
    calc(E(A * w + B * (1 - w))).ge(E((3 - A - B) / 2)).eq(Fraction(1, 2))


@theorem("probability.pinsker", source=stoltz(2))
def pinsker(p: Positive, q: Positive) -> None:
    """Pinsker's inequality for two coins. As a function of q, the gap falls until p and rises after it."""
    given(p < 1, q < 1)

    def gap(s: Expr) -> Expr:
        return p * (log(p) - log(s)) + (1 - p) * (log(1 - p) - log(1 - s)) - 2 * (p - s) ** 2

    show(2 * (p - q) ** 2 <= notation("kl({0}, {1})", p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)), p, q))
    with assuming(p <= q):
        have(gap(q) >= 0, by=increasing(gap, p, q))
    with assuming(q <= p):
        have(gap(q) >= 0, by=increasing(lambda s: -gap(s), q, p))


@theorem("probability.pinsker.events", source=stoltz(2))
def pinsker_for_events(n: Size, p: Simplex, q: Simplex) -> None:
    """Pinsker's inequality for an event A. Compare p with q tilted towards A, whose mass Hoeffding's lemma bounds."""
    A = integer("A", n)
    given(p > 0, q > 0, between(0, A, 1))
    difference, divergence = dot(p, A) - dot(q, A), notation("KL({0}, {1})", dot(p, log(p / q)), p, q)
    show(2 * difference**2 <= divergence)
    for h in obtain(lambda h: h == 4 * difference):
        tilt = h * (A - dot(q, A)) - h**2 / 8
        (
            calc(dot(q, exp(tilt)))
            .eq(exp(-(h**2) / 8) * dot(q, exp(h * (A - dot(q, A)))))
            .le(exp(-(h**2) / 8) * exp(h**2 / 8), by=hoeffding_for_unit_law(p=q, u=A, h=h))
            .eq(1)
        )
        for i in each(n):
            calc(1 + tilt[i] - log(p[i] / q[i])).le(exp(tilt[i] - log(p[i] / q[i]))).eq(q[i] * exp(tilt[i]) / p[i])
            have(p[i] * (1 + tilt[i] - log(p[i] / q[i])) <= q[i] * exp(tilt[i]))
        calc(dot(p, 1 + tilt - log(p / q))).le(dot(q, exp(tilt))).le(1)
        calc(2 * difference**2).eq(h * difference - h**2 / 8).eq(dot(p, tilt)).le(divergence)


@theorem(
    "probability.almost_sure",
    source=stoltz(3),
    cited=True,
    notes=(
        "A tree is finite, so the statement shows the form at each horizon T. The cited step is the passage to "
        "T = ∞, by the continuity of probability. If e_t → 0 then some t0 suits each ε, so limsup X_t ≤ 0 except "
        "with probability δ; if that holds for every δ, it holds almost surely.",
    ),
)
def almost_sure(tree: Draws, delta: Positive, epsilon: Positive, t0: Natural) -> None:
    """A bound e_t that holds at all times with probability 1 - δ, and tends to 0, gives an almost sure limit."""
    T = tree.T
    X, bound = revealed("X", T), real("e", T)
    given(Pr(some(T, lambda t: X[t] > bound[t])) <= delta, every(t0, T, lambda t: bound[t] <= epsilon))
    show(Pr(some(t0, T, lambda t: X[t] > epsilon)) <= delta)
