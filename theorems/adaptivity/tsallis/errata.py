"""False formulas in the key lemma, as transcribed. The rates stand."""

from regretless.language import *
from regretless.theorems.adaptivity.tsallis.key_lemma import exploration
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
