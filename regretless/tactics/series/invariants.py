"""Facts that a writer takes for granted: a range is not empty, and a recursive sequence keeps its sign.

They are guessed from the shape of each recursion, checked at the sample points, and proved by induction before the
search begins.
"""

from __future__ import annotations

from collections.abc import Iterator

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal
from regretless.tactics.core.derived import Equation, core, side
from regretless.tactics.core.matching import Rule, applications, head, quotient
from regretless.tactics.core.method import QUICK
from regretless.tactics.series.hypotheses import indexed_rules, rule_range
from regretless.tactics.series.induction import induct, step_from
from regretless.tactics.series.sampled import SampledContext
from regretless.tactics.series.shapes import distinct, ranges
from regretless.tactics.series.unfolding import PLAIN, restated
from regretless.tactics.theories.sums import Range
from regretless.terms import FALSE, INT, Term, apply, lam, spine, subterms, var
from regretless.terms.expr import Expr
from regretless.terms.vocabulary import every, total

_S, _I = Expr(var("?round", INT)), Expr(var("?coordinate", INT))


def nonempty_ranges(here: SampledContext) -> Iterator[Theorem]:
    """A hypothesis such as sum(p) == 1 fails on an empty range."""
    context = here.context
    for over in ranges(*[fact.conclusion for fact in context.literals]):
        nonempty = core(Expr(over.parameters[0]) < over.parameters[1])
        if not context.settle(nonempty):
            empty = context.assuming(K.negate(nonempty))
            empty = empty.add(*[restated(empty, fact, PLAIN) for fact in context.literals])
            if absurd := empty.lookup(FALSE) or empty.linear.contradiction:
                yield K.by_contradiction(nonempty, absurd)


def with_invariants(here: SampledContext) -> SampledContext:
    """Prove by induction what the points suggest of each recursive array."""
    pending = distinct(guess for rule in indexed_rules(here.context) for guess in _guesses(rule, here.work.subject))
    for _ in range(2):
        for guess in list(pending):
            if fact := next(filter(None, (_invariant(here, guess[0], motive) for motive in guess[1])), None):
                here = here.knowing(fact)
                pending.remove(guess)
    return here


def _guesses(rule: Rule, subject: Term) -> Iterator[tuple[Range, tuple[Term, ...]]]:
    """The rounds of a recursion, and properties of the state, the strongest first."""
    if (poly := side(rule.conclusion)) is None or not (rounds := rule_range(rule, 0)):
        return
    t, entries = rule.variables[0], [e for e in applications(rule.conclusion) if not spine(e)[1][0].depth]
    for late in entries:
        array, (index, *rest) = spine(late)
        earlier, state = core(Expr(index) - 1), Expr(array)
        if t not in index.free or not any(head(e) is array and spine(e)[1][0] is earlier for e in entries):
            continue
        over = Range(tuple(core(Expr(end) + earlier - t) for end in rounds.parameters))
        if not rest and all(end.free.isdisjoint(rule.variables) for end in over.parameters):
            yield over, (_motive(state(_S) > 0), _motive(state(_S) >= 0))
            rate, others = quotient(poly, Poly.product(apply(array, earlier)))
            if list(others.terms) == [(late,)] and t not in rate.term().free and array not in subject.free:
                ratio = Expr(rate.scale(-1 / others.leading()).term())
                gap = state(_S) - state(over.parameters[0]) * ratio ** (_S - over.parameters[0])
                yield over, (_motive(gap <= 0), _motive(gap >= 0))
            if rule.conclusion.op == "eq" and (late,) in poly.terms and len(rule.variables) == 1:
                step = Equation.solved(late, K.assume(rule.conclusion)).new
                yield from _accumulator(over, state, lam(t, core(Expr(step) - state(earlier))), subject)
        elif len(rest) == 1 and len(rule.variables) == 2 and (across := rule_range(rule, 1)):
            signs = (Expr(lam(_I.term, sign.term)) for sign in (state(_S, _I) > 0, state(_S, _I) >= 0))
            yield over, tuple(_motive(every(*across.parameters, sign)) for sign in signs)
            yield over, (_motive(total(*across.parameters, state(_S)) == 1),)


def _motive(formula: Expr) -> Term:
    return core(lam(_S.term, formula.term))


def _accumulator(over: Range, state: Expr, step: Term, subject: Term) -> Iterator[tuple[Range, tuple[Term, ...]]]:
    """A state that adds up terms whose sum the goal mentions is that sum."""
    low = over.parameters[0]
    motive = _motive(state(_S) == state(low) + total(low, _S, Expr(step)))
    bodies = {part.args[-1] for part in subterms(motive) if part.op == "sum"}
    if state.term not in step.free and not bodies.isdisjoint(subterms(subject)):
        yield over, (motive,)


def _invariant(here: SampledContext, over: Range, motive: Term) -> Theorem | None:
    low, high = over.parameters
    whole, index = here.enter(Range((low, core(Expr(high) + 1))))
    goal = normal(apply(motive, index))
    if not whole.allows(goal) or whole.context.prove(goal, QUICK):
        return None
    inner, t = here.enter(over)
    with here.work.busy(t):
        base = here.prove(normal(apply(motive, low)))
        step = base and step_from(inner, normal(apply(motive, t)), normal(apply(motive, (Expr(t) + 1).term)), 0)
    return base and step and induct(here, motive, over, base, step)
