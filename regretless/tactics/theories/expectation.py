"""Expectations: monotone on paths, commuting with sums, and the tower rule.

An expectation is a `Binder`, as a sum is, so `termwise` serves both. What is its own is the tower rule: the last draw
that a goal mentions is averaged out, which turns an expectation into one of a weighted sum.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, core, instance, side
from regretless.tactics.core.method import EFFORTS, QUICK, THOROUGH, Method, Theory
from regretless.tactics.core.rewriting import simplify
from regretless.tactics.theories import expectation_lemmas as lemmas
from regretless.tactics.theories.sums import SUMS, Range
from regretless.tactics.theories.termwise import Binder, descend, hoist, nested_binders, rewrite_under
from regretless.terms import HISTORY, INT, ONE, ZERO, Term, apply, lam, node, open_binder, substitute
from regretless.terms.expr import Expr, Value, function
from regretless.terms.trees import Tree, past, random_variable
from regretless.terms.vocabulary import every


def on_tree(history: Term, width: Term, depth: Term) -> Term:
    """That each draw of a history is an outcome."""
    return core(every(depth, lambda s: (Expr(history)(s) >= 0) & (Expr(history)(s) < width)))


@dataclass(frozen=True)
class Mean(Binder):
    op = "expect"
    sort = HISTORY

    def use(self, context: Context, lemma: Theorem, **values: Value) -> Theorem | None:
        """A lemma on valid trees, at this one."""
        width, law, depth = self.parameters
        return context.meet(instance(lemma, m=width, P=law, T=depth, **values), THOROUGH)

    def guard(self, variable: Term) -> Term:
        return on_tree(variable, self.parameters[0], self.parameters[2])

    def lemma(self, context: Context, relation: str, body: Term) -> Theorem | None:
        if relation == "lt":
            return None
        theorem = self.use(context, lemmas.mean_sign(relation), n=self.parameters[2], X=body)
        return theorem and context.meet(theorem)

    def exchange(self, context: Context, inner: Binder, body: Term) -> Theorem | None:
        if not isinstance(inner, Range):
            return None
        family = function(lambda i: function(lambda h: Expr(body)(h, i), HISTORY), INT)
        return self.use(context, lemmas.mean_of_sum(), W=family, low=inner.parameters[0], high=inner.parameters[1])

    def shares(self, context: Context, inside: Poly, rest: Poly, variable: Term) -> Iterator[tuple[Equation, Poly]]:
        if not rest.terms:
            yield Equation.trivial(ZERO), rest
        elif unit := self.use(context, lemmas.mean_of_one()):
            yield Equation(ONE, normal(self.over(lam(variable, ONE))), unit).times(rest.term()), rest


def _tidy(context: Context, atom: Term) -> Equation | None:
    if atom.args[0] is ZERO:
        nothing = context.use(lemmas.mean_of_nothing(), P=atom.args[1], n=atom.args[2], X=atom.args[3])
        return nothing and Equation.solved(atom, nothing)
    if atom.args[-1].args[0] is ONE:
        unit = Mean(atom.args[:-1]).use(context, lemmas.mean_of_one())
        return unit and Equation(atom, ONE, unit)
    return rewrite_under(context, atom)


def _rounds(term: Term, history: Term) -> Iterator[Term]:
    """The rounds whose draws a term mentions by name."""
    if term.op == "app" and term.args[0] is history:
        yield term.args[1]
    elif term.op == "vec" and term.sort == HISTORY:
        size, body = term.args
        if body.args[0].op == "app" and polynomial(size).constant > 0:
            yield (polynomial(size) - K.UNIT).term()
    elif history in term.free:
        for part in term.args:
            yield from _rounds(part, history)


def _named_rounds(atom: Term) -> list[Term]:
    history, value = open_binder(atom.args[-1], atom)
    return list(dict.fromkeys(_rounds(value, history)))


def _condition(context: Context, mean: Mean, atom: Term, round_: Term) -> Equation | None:
    """E X == E E_t X, if X is known once round t is drawn."""
    rule = mean.use(context, lemmas.tower(), X=atom.args[-1], t=round_)
    if (theorem := rule and context.meet(rule)) is None:
        return None
    history, value = open_binder(atom.args[-1], atom, round_)
    seen = node("vec", node("add", round_, ONE), history)
    stopped = normal(mean.over(lam(history, substitute(value, {history: seen}))))
    same = simplify(context, stopped)
    if same.new is not atom:
        return None
    averaged = Tree(*map(Expr, mean.parameters)).average(
        round_, substitute(value, {history: past(Expr(round_) + 1).term})
    )
    return same.reversed().then(Equation(stopped, core(mean.over(random_variable(averaged).term)), theorem))


def _tower(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Average over the last draw that the goal mentions; or go round by round, if it sums over the draws."""
    if goal.op not in ("le", "eq") or (poly := side(goal)) is None:
        return None
    if effort == QUICK and _tower in context.session.attempting:
        return None
    mean = next((b for atom in poly.atoms() for b in nested_binders(context, atom) if isinstance(b, Mean)), None)
    if mean is None:
        return None
    whole = hoist(context, goal.args[1], mean)
    rounds = {atom: _named_rounds(atom) for atom in polynomial(whole.new).atoms() if mean.binds(atom)}
    named = list(dict.fromkeys(r for found in rounds.values() for r in found if not r.depth))
    last = next((r for r in named if all(context.settle(normal(node("le", s, r))) for s in named)), None)
    if last is not None:
        steps = [_condition(context, mean, atom, last) for atom, found in rounds.items() if last in found]
        for step in filter(None, steps):
            whole = whole.rewriting(step)
        with context.session.attempt(_tower):
            proof = context.prove(node(goal.op, ZERO, whole.new), effort) if any(steps) else None
        if proof:
            return whole.reversed().carry(proof, lambda value: node(goal.op, ZERO, value))
    for atom, found in rounds.items():
        if any(r.depth for r in found) and (binder := _over_rounds(context, atom, mean)):
            return descend(context, goal, binder, effort)
    return None


def _over_rounds(context: Context, atom: Term, mean: Mean) -> Binder | None:
    """The sum under an expectation whose index is the round of a draw."""
    for binder in nested_binders(context, atom)[1:]:
        _, index = context.fix(INT)
        moved = [a for a in polynomial(hoist(context, atom, binder).new).atoms() if binder.binds(a)]
        terms = [a for whole in moved for a in polynomial(apply(whole.args[-1], index)).atoms() if mean.binds(a)]
        if any(index in r.free for a in terms for r in _named_rounds(a)):
            return binder
    return None


EXPECTATION = SUMS + Theory(
    rewrites={"expect": _tidy}, methods=(Method("tower rule", _tower, EFFORTS, nested=True),), binders={"expect": Mean}
)
