"""The true mutants of the headline results that an audit cannot prove by itself, with their proofs."""

import pytest

from regretless import kernel, numeric, tactics
from regretless.checking.audit import proofs
from regretless.checking.audit.mutants import mutations, without
from regretless.checking.stages.check import settle
from regretless.language import *
from regretless.theorems.adaptivity.tsallis.key_lemma import key_lemma
from regretless.theorems.exam.psi_ucb.concentration import supermartingale
from regretless.theorems.geometry.bandit.exp3 import exp3
from regretless.theorems.geometry.md.regret import regret
from regretless.theorems.tracking.mts.potential import potential

INSIDE = "without surely(all(all(x[t, i] > 0"


def before(marker, *steps):
    """Steps to put in a proof, ahead of some text in it."""
    return {marker: "\n    ".join([*steps, marker])}


def with_steps(changes, **lemmas):
    def prove(result, mutation, edit):
        def stand_in(name):
            lemma = script.lemmas[name]
            if lemma.name in lemmas:
                return proofs.replayed(edit(lemma, lemmas[lemma.name]), without(lemma.statement, mutation.lost), None)

        script = edit(result, changes).script
        return tactics.replay(mutation.statement, script.lines, script.reasons, script.tree, stand_in=stand_in)

    return prove


LAW_IS_A_DISTRIBUTION = (
    "for t in each(game.T):",
    "    for i in each(game.n):",
    "        calc(game.x[t, i]).eq(game.over_arm(t, indicator(game.arm[t] == i))).ge(0)",
    "    calc(total(game.x[t])).eq(game.over_arm(t, wrap(1)), by=game.arm_law(t, vector(game.n, lambda i: 1))).eq(1)",
)

PROOFS = {
    # The recursion keeps the weights positive.
    (exp3, INSIDE): with_steps(
        before(
            "best, moments =",
            "by_induction(T, lambda t: (x[t] > 0) & (total(x[t]) == 1))",
        )
    ),
    # The arm's law makes x a distribution, and the proof never divides by it.
    (key_lemma, INSIDE): with_steps(
        before("p = E(plays)", *LAW_IS_A_DISTRIBUTION),
        mean_exploration=before("show(", *LAW_IS_A_DISTRIBUTION),
        regret_by_gaps={},
    ),
    # The flip lowers the smaller side, since D ≥ 0.
    (regret, "/eta - sum(D_φ(x[t], z[t]) for t in range(T))/eta (occurrence 2)"): with_steps(
        before(
            "have(stability == total(dual))",
            "for t in each(T):",
            "    have(D(x[t], z[t]) >= 0, by=nonneg(x[t], z[t]))",
            "have(stability >= 0)",
        )
    ),
    # The bound on differences of gradients is symmetric.
    (potential, "y(s) - x(s)) - dot(grad(y(s)) - grad(x(s)), y_dot(s)) (occurrence 2)"): with_steps(
        {
            "have(chain_rule(s) ==": "swing = dot(grad(x(s)) - grad(y(s)), y_dot(s));"
            " have(swing <= phi.Lambda * phi.length(y_dot(s)), by=phi.spread(x(s), y(s), y_dot(s)));"
            " have(dot(eta * c(s) + flow.lam(s), y(s) - x(s)) + swing <= bound(s), by=flow.normal(s, y(s)));"
            " have(chain_rule(s) =="
        }
    ),
    # The flip enlarges the larger side, since ψ ≥ 0 by Jensen's inequality.
    (supermartingale, "for s in range(t)) + psi(abs(lam))*N_j(t)"): with_steps(
        before(
            "for t in each(T):",
            "for t in each(T):",
            "    linear = E_t(t, 1 + lam * (arms.payment[t] - arms.mu[arms.arm[t]]))",
            "    calc(exp(psi)).ge(arms.moment(t, lam), by=bound(t)).ge(linear).eq(1, by=arms.unbiased(t))",
            "    have(psi >= 0)",
            "    have(psi * arms.pulls(j, t) >= 0)",
            "    have(M[t] <= exp(lam * arms.deviation(j, t) + psi * arms.pulls(j, t)))",
        )
    ),
}


@pytest.mark.parametrize(("result", "text"), PROOFS, ids=[result.id for result, _ in PROOFS])
def test_a_survivor_is_true(result, text, neighbour):
    [mutation] = [each for each in mutations(result.statement) if text in each.mutant.change]
    assert kernel.establishes(PROOFS[result, text](result, mutation, neighbour), mutation.statement)


@pytest.mark.parametrize("result", [regret, potential], ids=lambda result: result.id)
def test_a_probe_gives_a_certified_point_where_the_bound_is_reversed(result):
    reversed_ = next(each for each in mutations(result.statement) if each.mutant.kind == "sign").statement
    found = numeric.falsify(reversed_, settle, deep=True, fixed=result.instances.probes_of(reversed_)[0])
    assert found.finding.verdict == "refuted"
