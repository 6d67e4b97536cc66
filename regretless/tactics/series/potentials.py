"""Guesses at a potential Φ, such that the goal's slack less Φ never falls from one round to the next.

They are read off the goal: what its bound says of the first state, what the next round adds, an integral of its terms,
the logarithm of the total weight. Or a constant is fitted so that the change is a perfect square.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from regretless.kernel import UNIT, Poly, by_key, normal, polynomial
from regretless.tactics.core.derived import RELATIONS, core
from regretless.tactics.core.matching import applications, head, quotient
from regretless.tactics.series.antiderivatives import antiderivatives
from regretless.tactics.series.hypotheses import indexed_rules, is_recursive, rule_range
from regretless.tactics.series.sampled import SampledContext
from regretless.tactics.series.shapes import distinct, entry, monomials, moved, ranges, summed
from regretless.tactics.series.unfolding import PLAIN, unfolded
from regretless.tactics.symbolic import call, put, ratio, unknowns
from regretless.tactics.theories.sums import Range
from regretless.tactics.theories.termwise import separate
from regretless.terms import INT, REAL, VECTOR, Term, apply, lam, node, replace, spine, subterms, var
from regretless.terms.expr import Expr


def potentials(here: SampledContext, slack: Poly, t: Term, first: Term) -> Iterator[Poly]:
    """Each is a polynomial in t, as `slack` is. `here` is a context in which t is a round."""
    change = polynomial(unfolded(here.context, moved(slack, t, 1) - slack, PLAIN).new)
    yield from _tails(here, slack, t)
    yield from _initial(here, slack, t, first)
    yield from _from_change(here, slack, change, t, first)
    rounds = [spine(entry)[1][0] for entry in applications(change.term())]
    if rounds and t not in rounds:  # they are counted from 1
        yield from (moved(found, t, 1) for found in _from_change(here, slack, moved(change, t, -1), t, first))


def _from_change(here: SampledContext, slack: Poly, change: Poly, t: Term, first: Term) -> Iterator[Poly]:
    has_fixed_bound = all(applications(piece.term()) for piece in monomials(change) if t in piece.term().free)
    for rest in (change, *_less_recursions(here, change, t)):
        late = _squared(here, Poly.sum(piece for piece in monomials(rest) if _is_late(piece.term(), t)), t)
        potential = moved(late, t, -1)
        if late.terms:
            yield potential
        if rest is not change and has_fixed_bound:  # add up the one-step bound, and compare it at the end
            leftover = unfolded(here.context, rest - late + potential, PLAIN).new
            if not (_is_late(leftover, t) or _has_state(here, leftover)):
                yield potential + polynomial(node("sum", first, t, lam(t, leftover)))
    yield from _fitted(here, change, t)
    yield from _log_weights(here, slack, change, t)


def _has_state(here: SampledContext, term: Term) -> bool:
    """It mentions a recursive sequence, other than a positive one such as the step sizes."""
    entries = [entry for entry in applications(term) if not entry.depth]
    return any(is_recursive(here.context, head(e)) and not here.positive(Poly.product(e)) for e in entries)


def _initial(here: SampledContext, slack: Poly, t: Term, first: Term) -> Iterator[Poly]:
    """What the bound says of the first state, said of the present one."""
    starts = [p for p in subterms(slack.term()) if p.op == "app" and p.args[0].op == "var" and p.args[1].op == "num"]
    now = {
        start: apply(start.args[0], core(Expr(t) + start.args[1] - first))
        for start in starts
        if is_recursive(here.context, start.args[0])
    }
    pieces = [piece for piece in monomials(slack) if not now.keys().isdisjoint(subterms(piece.term()))]
    if pieces:
        yield polynomial(replace(Poly.sum(pieces).term(), now))


def _tails(here: SampledContext, slack: Poly, t: Term) -> Iterator[Poly]:
    """Compare a series with an integral."""
    for atom in slack.atoms():
        if atom.op == "sum" and t in atom.args[1].free and t not in atom.args[2].free:
            scale = quotient(slack, Poly.product(atom))[0]
            for integral in antiderivatives(here.context, entry(atom, t), t):
                yield scale * put(integral, t, polynomial(atom.args[1]))


def _is_late(term: Term, t: Term) -> bool:
    """It mentions an entry of the next round."""
    following = normal(node("add", t, UNIT.term()))
    return any(spine(part)[1][0] is following for part in applications(term))


class _Update(NamedTuple):
    """A hypothesis about round t, as a nonnegative polynomial; at one coordinate, if there is a range of them."""

    gap: Poly
    is_equation: bool
    over: Range | None
    coordinate: Term | None
    state: Term | None  # the entry of the next round, if the hypothesis is linear in it

    def value(self, state: Term) -> Poly:
        return Poly.product(state) - self.gap.scale(1 / self.gap.terms[state,])

    def total(self, poly: Poly) -> Poly:
        return summed(self.over, self.coordinate, poly) if self.over and self.coordinate is not None else poly


def _updates(here: SampledContext, t: Term) -> Iterator[_Update]:
    for rule in indexed_rules(here.context):
        over = rule_range(rule, 1) if len(rule.variables) == 2 else None
        if rule.conclusion.op not in RELATIONS or len(rule.variables) != 1 + bool(over):
            continue
        index = here.enter(over)[1] if over else None
        gap = polynomial(rule.conclusion.args[1])
        for variable, value in zip(rule.variables, (t, t if index is None else index), strict=False):
            gap = put(gap, variable, Poly.product(value))
        if not _is_late(gap.term(), t):
            gap = moved(gap, t, 1)
        states = [m[0] for m in gap.terms if len(m) == 1 and m[0].op == "app" and _is_late(m[0], t)]
        if _is_late(gap.term(), t):
            yield _Update(gap, rule.conclusion.op == "eq", over, index, states[0] if len(states) == 1 else None)


def _recursions(here: SampledContext, t: Term) -> Iterator[Poly]:
    """The updates; and for an update x' = y, also |y - u|² - |x' - u|²."""
    for update in _updates(here, t):
        yield update.total(update.gap)
        if update.is_equation and update.state is not None:
            for u in _comparators(here, update.coordinate):
                yield update.total((update.value(update.state) - u) ** 2 - (Poly.product(update.state) - u) ** 2)


def _fitted(here: SampledContext, change: Poly, t: Term) -> Iterator[Poly]:
    """For each state with an update, each running sum, and each sequence that is read a round ahead."""
    for update in _updates(here, t):
        if update.state is not None:
            each = (
                separate(change, update.over, update.coordinate)[0]
                if update.over and update.coordinate is not None
                else change
            )
            each, x = put(each, update.state, update.value(update.state)), moved(Poly.product(update.state), t, -1)
            yield from map(
                update.total, _fit(each, x, update.value(update.state), _comparators(here, update.coordinate))
            )
    for atom in change.atoms():
        if atom.op == "app" and _is_late(atom, t) and not is_recursive(here.context, head(atom)):
            yield from _fit(change, moved(Poly.product(atom), t, -1), Poly.product(atom), [Poly()])
        elif atom.op == "sum" and atom.args[1] is t:
            following = unfolded(here.context, moved(Poly.product(atom), t, 1), PLAIN).new
            yield from _fit(change, Poly.product(atom), polynomial(following), [Poly()])


def _fit(change: Poly, x: Poly, following: Poly, comparators: list[Poly]) -> Iterator[Poly]:
    """c x or c (x - u)², with the c that takes x out of the change or makes that a perfect square."""
    c = var("?c")
    for now, later in ((x, following), *(((x - u) ** 2, (following - u) ** 2) for u in comparators)):
        square, rest = quotient(change - Poly.product(c) * (later - now), x * x)
        linear, free = quotient(rest, x)
        for condition in [square, linear * linear - (square * free).scale(4)] if square.terms else [linear]:
            for factor, _ in condition.factor()[1] if c in condition.atoms() else ():
                slope, offset = quotient(factor, Poly.product(c))
                if slope.terms and offset.terms and c not in slope.atoms() and not applications(factor.term()):
                    yield ratio(-offset, slope) * now


def _comparators(here: SampledContext, index: Term | None) -> list[Poly]:
    """The fixed points that the goal may compare a state with, and 0."""
    subject = here.work.subject
    if index is not None:
        vectors = [
            v for v in sorted(subject.free, key=by_key) if v.sort == VECTOR and not is_recursive(here.context, v)
        ]
        return [*(Poly.product(apply(vector, index)) for vector in vectors), Poly()]
    products = [part.args for part in subterms(subject) if part.op == "mul" and applications(part)]
    reals = distinct(x for factors in products for x in factors if x.op == "var" and x.sort == REAL)
    return [*map(Poly.product, reals), Poly()]


def _less_recursions(here: SampledContext, change: Poly, t: Term) -> Iterator[Poly]:
    """The change, less the multiple of a recursion that cancels one of its terms."""
    own = [_by_arrays(piece) for piece in monomials(change)]
    for recursion in here.remember("recursions", lambda: list(_recursions(here, t))):
        pieces = [_by_arrays(piece) for piece in monomials(recursion)]
        found = []
        for _, moving in pieces:
            for _, other in own:
                step, rest = quotient(moving, other)
                is_step_size = len(step.atoms()) <= 1 and all(a.op == "app" for a in step.atoms())
                if other != UNIT and not rest.terms and is_step_size and (step.is_constant() or here.positive(step)):
                    divisor = Poly.sum(s for s, m in pieces if m == moving) * step
                    found.append(ratio(Poly.sum(s for s, m in own if m == other), divisor).term())
        for multiplier in sorted(distinct(found), key=found.count, reverse=True)[:2]:
            yield ratio(change - polynomial(multiplier) * recursion, UNIT)


def _by_arrays(piece: Poly) -> tuple[Poly, Poly]:
    """A monomial as the product of what mentions no array and what does."""
    ((monomial, coefficient),) = piece.terms.items()
    plain = tuple(atom for atom in monomial if not applications(atom))
    return Poly([(plain, coefficient)]), Poly.product(*[atom for atom in monomial if applications(atom)])


def _squared(here: SampledContext, late: Poly, t: Term) -> Poly:
    """Complete the square in the entry of the next round."""
    for over in distinct(Range(atom.args[:2]) for atom in late.atoms() if atom.op == "sum")[:1]:
        inner, index = here.enter(over)
        inside, rest = separate(late, over, index)
        return summed(over, index, _squared(inner, inside, t)) + rest
    for x in (atom for atom in late.atoms() if _is_late(atom, t) and atom.op == "app"):
        leading, lower = quotient(late, Poly.product(x, x))
        linear = quotient(lower, Poly.product(x))[0]
        if leading.terms and x not in unknowns(leading.term()):
            return late + ratio(linear * linear, leading.scale(4))
    return late


def _log_weights(here: SampledContext, slack: Poly, change: Poly, t: Term) -> Iterator[Poly]:
    """For weights w that are updated by products: the log of their total, less the log of the comparator's weight."""
    totals = [a.args[0] for a in subterms(change.term()) if a.op == "inv" and a.args[0].op == "sum" and not a.depth]
    for over in ranges(change.term()):
        index = here.enter(over)[1]
        states = [a for u in unknowns(change.term()) if over.binds(u) for a in entry(u, index).atoms() if a.op == "app"]
        totals += [summed(over, index, Poly.product(a)).term() for a in states if head(a) in here.context.rules]
    reals = [v for v in sorted(here.work.subject.free, key=lambda variable: variable.key) if v.sort == REAL]
    rates = [_by_logs(piece) for piece in monomials(slack) if any(atom.op == "log" for atom in piece.atoms())]
    scales = distinct(scale.term() for scale in (*rates, *(call("inv", Poly.product(v)) for v in reals), UNIT))
    for total in distinct(total for total in totals if t in total.free):
        over = Range(total.args[:2])
        inner, index = here.enter(over)
        if not inner.positive(entry(total, index)):
            continue
        inside = [j for j in (*here.context.locals, over.parameters[0]) if here.context.settle(normal(over.guard(j)))]
        picks = [call("log", entry(total, j)) for j in inside if j.sort == INT]
        picks += [summed(over, index, u * call("log", entry(total, index))) for u in _comparators(here, index)]
        for scale in scales:
            yield from (polynomial(scale) * (call("log", Poly.product(total)) - pick) for pick in picks)


def _by_logs(piece: Poly) -> Poly:
    ((monomial, coefficient),) = piece.terms.items()
    return Poly([(tuple(atom for atom in monomial if atom.op != "log"), abs(coefficient))])
