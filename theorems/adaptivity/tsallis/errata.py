"""False formulas in the key lemma, as transcribed. The rates stand."""

from regretless.language import *
from regretless.theorems.adaptivity.tsallis.key_lemma import exploration, others
from regretless.theorems.foundations.basics import harmonic_number
from regretless.theorems.sources import bubeck


@erratum("errata.tsallis.key_lemma_adversarial", corrected_by="tsallis.key_lemma_adversarial", source=bubeck(5))
def lost_factor(n: Size, T: Size, c: Positive) -> None:
    """As transcribed, the sum of √(n/t) is at most √(nT). A factor 2 is lost."""
    given(n >= 2)
    show(c * total(T, lambda t: sqrt(n / (t + 1))) <= c * sqrt(n * T))


@erratum(
    "errata.tsallis.key_lemma_adversarial.2",
    corrected_by="tsallis.key_lemma",
    source=bubeck(5),
    witness={"n": 2, "T": 5, "j": 0, "c": 1, "x": [[0, 1]] * 5, "loss": [[0, f"1/sqrt({t})"] for t in range(1, 6)]},
)
def adversarial_half(n: Size, T: Size, j: Index, c: Positive, x: Vectors, loss: Vectors) -> None:
    """The lemma's first half is false without that factor, even for plays and losses that are fixed in advance."""
    regret = total(T, lambda t: dot(loss[t], x[t]) - loss[t, j])
    given(every(T, lambda t: in_simplex(x[t])), between(0, loss, 1), regret <= c * exploration(j, x))
    show(regret <= c * sqrt(n * T))


@erratum("errata.tsallis.key_lemma_stochastic", corrected_by="basics.harmonic", source=bubeck(5))
def harmonic_sum(T: Size) -> None:
    """As transcribed, the sum of 1/t is at most log T. It never is."""
    given(T >= 2)
    show(harmonic_number(T) <= log(T))


@erratum("errata.tsallis.key_lemma_stochastic.2", corrected_by="tsallis.key_lemma", source=bubeck(5))
def stochastic_half(n: Size, T: Size, j: Index, c: Positive, x: Vectors, Delta: Vector) -> None:
    """The lemma's second half is false with log T for 1 + log T, even for plays that are fixed in advance."""
    regret = total(T, lambda t: others(j, Delta * x[t]))
    given(T >= 2, every(T, lambda t: in_simplex(x[t])), Delta > 0, Delta <= 1, regret <= c * exploration(j, x))
    show(regret <= c**2 * log(T) * others(j, 1 / Delta))
