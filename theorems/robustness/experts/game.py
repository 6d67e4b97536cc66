"""The game with experts, and what plain gradient descent makes of it."""

from collections.abc import Iterator

from regretless.language import *
from regretless.theorems.foundations.basics import extrema
from regretless.theorems.foundations.probability import finite_law
from regretless.theorems.robustness.convexity import simplex_is_convex
from regretless.theorems.robustness.experts import runs
from regretless.theorems.robustness.gd import is_gradient_descent, regret_within
from regretless.theorems.sources import bubeck


class Experts:
    """n experts have losses in [0, 1] for T rounds. The best has the total loss L*."""

    def __init__(self) -> None:
        self.n, self.T = n, T = size("n", 2), size("T")
        self.loss = loss = unit_interval("loss", T, n)
        self.totals = vector(n, lambda j: notation("L({0})", total(T, lambda t: loss[t, j]), j))
        self.best = notation("L*", smallest(self.totals))

    def best_expert(self) -> Iterator[Expr]:
        return obtain(lambda j: self.totals[j] == self.best, by=extrema(a=self.totals), below=self.n)


class Game(Experts):
    """A player mixes the experts by p_t, and has the total loss L_T."""

    def __init__(self) -> None:
        super().__init__()
        self.p = real("p", self.T + 1, self.n)
        self.suffered = notation("L_{0}", total(self.T, lambda t: dot(self.loss[t], self.p[t])), self.T)
        self.regret = self.suffered - self.best


@theorem("experts.linearisation", source=bubeck(1))
def linearisation(experts: Experts) -> None:
    """No fixed mixture beats the best expert, and a vertex matches it."""
    n, best, q = experts.n, experts.best, simplex("q", experts.n)

    def mixed(weights: Expr) -> Expr:
        return total(experts.T, lambda t: dot(experts.loss[t], weights))

    show(mixed(q) >= best, some(n, lambda j: mixed(vertex(n, j)) == best))
    calc(mixed(q)).eq(dot(q, experts.totals)).ge(best)
    for j in experts.best_expert():
        have(mixed(vertex(n, j)) == best)
        have(some(n, lambda i: mixed(vertex(n, i)) == best))


@theorem("experts.linearisation.sampling", source=bubeck(1))
def sampling(n: Size, T: Size) -> None:
    """Drawing one expert from p_t loses as much as the mixture, in the mean. Draw 2t may change the losses."""
    draws(size("m"), 2 * T)
    p, loss = (known(name, T, n, before=lambda t: 2 * t + 1) for name in ("p", "loss"))
    I = revealed("I", T, sort=INT, by=lambda t: 2 * t + 1)
    given((I >= 0) & (I < n), every(T, lambda t: every(n, lambda i: E_t(2 * t + 1, indicator(I[t] == i)) == p[t, i])))
    show(E(total(T, lambda t: loss[t, I[t]])) == E(total(T, lambda t: dot(loss[t], p[t]))))
    for t in each(T):
        (
            calc(E(loss[t, I[t]]))
            .eq(E(E_t(2 * t + 1, loss[t, I[t]])))
            .eq(E(dot(loss[t], p[t])), by=finite_law(t=2 * t + 1, I=I[t], p=p[t], f=loss[t]))
        )


@theorem(
    "experts.gradient_descent",
    source=bubeck(1),
    instances=runs.GRADIENT_DESCENT,
    notes=("The source quotes √(T log n) as the optimal rate. That lower bound is neither checked nor used here.",),
)
def gradient_descent(game: Game, eta: Positive) -> None:
    """Gradient descent on the simplex pays for the dimension: the losses may have squared norm n."""
    n, T, p, loss = game.n, game.T, game.p, game.loss
    given(p[0] == 1 / n, is_gradient_descent(p, loss, eta, in_simplex))
    show(game.regret <= (1 - 1 / n) / (2 * eta) + eta * n * T / 2)
    for t in each(T):
        have(loss[t] ** 2 <= 1)
        have(norm_squared(loss[t]) <= n)
    energy = total(T, lambda t: norm_squared(loss[t]))
    have(energy <= n * T)
    for j in game.best_expert():
        y = vertex(n, j)
        calc(norm_squared(p[0] - y)).eq(total((1 / n - y) ** 2)).eq(1 - 1 / n)
        descent = regret_within(x=p, g=loss, y=y, K=in_simplex, R=norm(p[0] - y))
        (
            calc(game.regret)
            .eq(total(T, lambda t: dot(loss[t], p[t] - y)))
            .le(norm(p[0] - y) ** 2 / (2 * eta) + eta / 2 * energy, by=[simplex_is_convex, descent])
            .le((1 - 1 / n) / (2 * eta) + eta * n * T / 2)
        )


@theorem("experts.gradient_descent.tuned", source=bubeck(1), instances=runs.GRADIENT_DESCENT)
def gradient_descent_tuned(game: Game, eta: Positive) -> None:
    """Tuned, its regret is √(nT)."""
    n, T = game.n, game.T
    given(eta == 1 / sqrt(n * T), game.p[0] == 1 / n, is_gradient_descent(game.p, game.loss, eta, in_simplex))
    show(game.regret <= sqrt(n * T))
    (
        calc(game.regret)
        .le((1 - 1 / n) / (2 * eta) + eta * n * T / 2, by=gradient_descent)
        .le(1 / (2 * eta) + eta * n * T / 2)
        .eq(sqrt(n * T))
    )
