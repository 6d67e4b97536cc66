"""The problem that is left once each mean is an unknown, and each random variable is read at one outcome."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from regretless import kernel as K
from regretless.kernel import Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import RELATIONS, side, transport
from regretless.tactics.core.method import ROUTINE
from regretless.tactics.core.plan import deepen
from regretless.tactics.probability.facts import Facts, follows
from regretless.tactics.probability.means import is_mean
from regretless.tactics.sampling.evaluation import fails, is_transparent
from regretless.tactics.sampling.points import sample
from regretless.tactics.steps.abstraction import Abstraction, linking_unknowns
from regretless.terms import INT, TRUE, Term, apply, lam, replace, subterms, var
from regretless.terms.outcomes import OUTCOME, OUTCOMES

_POINTS = 6  # that are sampled


class _Means(Abstraction):
    """It also looks under quantifiers over reals and vectors."""

    def _hidden(self, term: Term, depth: int) -> Iterator[Term]:
        if term.op == "lam" and term.sort[0] != INT:
            return self._hidden(normal(apply(term, var(f"?any{depth}", term.sort[0]))), depth + 1)
        return super()._hidden(term, depth)

    def _replaced(self, term: Term, depth: int) -> Term:
        if OUTCOMES not in term.free:
            return term
        if term.op == "lam" and term.sort[0] != INT:
            point = var(f"?any{depth}", term.sort[0])
            return lam(point, self._replaced(normal(apply(term, point)), depth + 1))
        return super()._replaced(term, depth)


def _relevant(goal: Term, premises: Sequence[Term]) -> list[Term]:
    """Those that are linked to the goal by unknowns, and those about integers alone."""
    reached = linking_unknowns(goal)
    while (wider := reached.union(*(u for u in map(linking_unknowns, premises) if u & reached))) != reached:
        reached = wider
    return [formula for formula in premises if linking_unknowns(formula) <= reached or not reached]


def _has_free_term(claim: Term, premises: Sequence[Term], means: Iterable[Term]) -> bool:
    """Some mean is a term of the claim, and nothing else speaks of it, so it could be anything."""
    terms = polynomial(claim.args[1]).terms if claim.op in RELATIONS and side(claim) is not None else {}
    unspoken = (mean for mean in means if (mean,) in terms and not any(mean in formula.free for formula in premises))
    return any(sum(any(mean in atom.free for atom in monomial) for monomial in terms) == 1 for mean in unspoken)


def solve(facts: Facts, context: Context, goal: Term, given: Sequence[Theorem], effort: int) -> Theorem | None:
    """A normal goal from these theorems and the facts of the context. A sample where it fails saves the search."""
    if proof := context.lookup(goal):
        return proof
    theorems = {t.conclusion: t for t in (*given, *context.known.values()) if t.conclusion is not TRUE}
    if proof := follows(goal, *theorems.values()):
        return proof
    means = _Means([goal, *theorems], is_mean)
    formulas = {formula: means(formula) for formula in (goal, *theorems)}
    reads = (part for part in subterms(*formulas.values()) if part.op == "app" and part.args[1] is OUTCOME)
    names = {part: var(f"?{part.args[0].data[0]}", part.sort) for part in reads if part.args[0].op == "var"}
    plain = {formula: normal(replace(hidden, names)) for formula, hidden in formulas.items()}
    sources = {plain[formula]: theorem for formula, theorem in theorems.items()}
    claim = plain[goal]
    premises = _relevant(claim, [formula for formula in sources if formula.free.isdisjoint((OUTCOME, OUTCOMES))])
    if _has_free_term(claim, premises, means.values):
        return None
    memory = context.session.memory
    if effort > ROUTINE and memory.remember(("seems false", claim, *premises), lambda: _seems_false(premises, claim)):
        return None
    indices = [v for formula in (claim, *premises) for v in formula.free if v.sort == INT and v.data[0][0] != "?"]
    blank = context.blank().changed(locals=tuple(dict.fromkeys((*context.locals, *sorted(indices, key=str)))))
    blank.session.statement, blank.session.written = facts.statement, list(facts.outer.session.written)
    with context.session.budget.goals.waived(), context.session.budget.facts.waived():
        proof = deepen(blank.add(*map(K.assume, premises)), claim, effort)
    proof = transport(proof, {**means.values, **{name: part for part, name in names.items()}}, premises, sources.get)
    return proof if proof and proof.conclusion is goal else None


def _seems_false(premises: list[Term], claim: Term) -> bool:
    is_plain = all(map(is_transparent, (claim, *premises)))
    return is_plain and any(fails(claim, point) for point in sample(premises, claim, _POINTS))
