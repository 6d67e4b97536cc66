"""The bounds for experts as transcribed."""

from regretless.language import *
from regretless.theorems.robustness.experts.hedge import Hedge
from regretless.theorems.robustness.experts.weights import MultiplicativeWeights, mw_step
from regretless.theorems.sources import bubeck


@erratum("errata.experts.mw_potential", "experts.mw_potential", source=bubeck(1))
def euclidean_normalisation(n: Size, w: Vector) -> None:
    """As transcribed, the weights are divided by their Euclidean norm, which does not give a distribution."""
    given(w > 0)
    show(total(w / norm(w)) == 1)


@erratum(
    "errata.experts.mw_bound",
    "experts.mw_bound",
    source=bubeck(1),
    witness={"n": 8, "T": 32, "eta": "999/1000", "loss": [[int(t % 8 == i) for i in range(8)] for t in range(32)]},
)
def any_step(game: MultiplicativeWeights) -> None:
    """As transcribed, there is no range for η. Near 1 the bound fails when the experts take turns to lose."""
    show(game.suffered <= (1 + game.eta) * game.best + log(game.n) / game.eta)


@erratum("errata.experts.mw_tuned", "experts.mw_tuned", source=bubeck(1))
def no_additive_term(game: MultiplicativeWeights) -> None:
    """As transcribed, the tuned bound lacks the term 2 log n, so a perfect expert would mean no regret."""
    given(game.eta == mw_step(game.n, game.best))
    show(game.regret <= 2 * sqrt(game.best * log(game.n)))


@erratum("errata.experts.hedge_regret", "experts.hedge_regret", source=bubeck(4))
def tuned_constant(n: Size, T: Size) -> None:
    """As transcribed, the bound at its best step is √(T log n / 2), which is half its value."""
    given(n >= 2)
    eta = sqrt(2 * log(n) / T)
    show(log(n) / eta + eta * T / 2 <= sqrt(T * log(n) / 2))


@erratum("errata.experts.hedge_regret.2", "experts.hedge_hoeffding", source=bubeck(4))
def regret_at_that_step(game: Hedge) -> None:
    """At that step the regret itself can pass the bound as transcribed. The bound is true at twice the step."""
    n, T = game.n, game.T
    given(game.eta == sqrt(2 * log(n) / T))
    show(game.regret <= sqrt(T * log(n) / 2))
