"""How the theories state and prove their own lemmas.

A lemma is a cached function that returns a theorem, so it is proved once, when it is first needed. `derive` runs the
general search on the facts given, with a theory that must not itself use the lemma.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.core.derived import by_cases, core, generalized, instance
from regretless.tactics.core.method import THOROUGH, Theory
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.search import start
from regretless.terms import INT, REAL, VECTOR, lam, lower, substitute, var
from regretless.terms.expr import Expr, Value, wrap

x, y, a, b = (Expr(var(name, REAL)) for name in "xyab")
j, n, low, high = (Expr(var(name, INT)) for name in ("j", "n", "low", "high"))
u, v = (Expr(var(name, VECTOR)) for name in "uv")


def axiom(name: str, /, **values: Value) -> Theorem:
    return instance(K.axiom(name), **values)


def derive(theory: Theory, goal: Value, *facts: Theorem) -> Theorem:
    """Prove a lemma, which is known to follow."""
    proof = deepen(start(theory).add(*facts, focus=True, effort=THOROUGH), core(goal), THOROUGH)
    if proof is None:
        raise RuntimeError(f"a built-in lemma was not proved: {goal}")
    return proof


def by_induction(
    theory: Theory,
    index: Expr,
    first: Value,
    claim: Expr,
    base: Iterable[Theorem],
    step: Callable[[Theorem], Iterable[Theorem]],
) -> Theorem:
    """The claim for every value of the index: up to `first` from the base facts, and beyond it from the facts that
    `step` gives for the induction hypothesis.
    """
    early, later = core(index <= first), core(wrap(first) <= index)
    below = derive(theory, claim, K.assume(early), *base)
    hypothesis = K.assume(core(claim))
    following = substitute(claim.term, {index.term: (index + 1).term})
    stepped = derive(theory, following, K.assume(later), hypothesis, *step(hypothesis))
    at_first = K.modus_ponens(K.instantiate(K.discharge(early, below), {index.term: wrap(first).term}), K.TRUTH)
    steps = generalized(index.term, K.discharge(later, K.discharge(hypothesis.conclusion, stepped)))
    rule = K.induction(lower(lam(index.term, claim.term)), wrap(first).term)
    above = K.specialize(K.modus_ponens(rule, K.conjoin(at_first, steps)), index.term)
    return by_cases(early, below, K.modus_ponens(above, derive(theory, later, K.assume(K.negate(early)))))
