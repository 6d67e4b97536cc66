"""Guesses at a potential Φ, such that the goal's slack less Φ never falls from one round to the next."""

from __future__ import annotations

from collections.abc import Iterator

from regretless.kernel import UNIT, Poly, normal, polynomial
from regretless.tactics.core.derived import RELATIONS
from regretless.tactics.core.matching import applications, head, quotient
from regretless.tactics.series.antiderivatives import antiderivatives
from regretless.tactics.series.hypotheses import indexed_rules, rule_range
from regretless.tactics.series.scene import Scene
from regretless.tactics.series.shapes import (
    call,
    distinct,
    entry,
    monomials,
    moved,
    put,
    ranges,
    ratio,
    summed,
    unknowns,
)
from regretless.tactics.series.unfolding import PLAIN, unfolded
from regretless.tactics.theories.sums import Range
from regretless.tactics.theories.termwise import separate
from regretless.terms import INT, REAL, Term, apply, lam, node, spine, subterms


def potentials(scene: Scene, slack: Poly, t: Term, first: Term) -> Iterator[Poly]:
    """Each is a polynomial in t, as `slack` is. The scene is one in which t is a round."""
    change = polynomial(unfolded(scene.context, moved(slack, t, 1) - slack, PLAIN).new)
    yield from _tails(scene, slack, t)
    for rest in (change, *_less_recursions(scene, change, t)):
        late = _squared(scene, Poly.sum(piece for piece in monomials(rest) if _is_late(piece.term(), t)), t)
        potential = moved(late, t, -1)
        if late.terms:
            yield potential
        if rest is not change:
            leftover = polynomial(unfolded(scene.context, rest - late + potential, PLAIN).new)
            yield potential + polynomial(node("sum", first, t, lam(t, leftover.term())))
    yield from _log_weights(scene, slack, change, t)


def _tails(scene: Scene, slack: Poly, t: Term) -> Iterator[Poly]:
    """Compare a series with an integral."""
    for atom in slack.atoms():
        if atom.op == "sum" and t in atom.args[1].free and t not in atom.args[2].free:
            scale = quotient(slack, Poly.product(atom))[0]
            for integral in antiderivatives(scene.context, entry(atom, t), t):
                yield scale * put(integral, t, polynomial(atom.args[1]))


def _is_late(term: Term, t: Term) -> bool:
    """It mentions an entry of the next round."""
    following = normal(node("add", t, UNIT.term()))
    return any(spine(part)[1][0] is following for part in applications(term))


def _recursions(scene: Scene, t: Term) -> Iterator[Poly]:
    """The hypotheses about round t, as nonnegative polynomials; and for an update x' = y, |y - u|² - |x' - u|²."""
    context = scene.context
    for rule in indexed_rules(context):
        if rule.conclusion.op not in RELATIONS or len(rule.variables) not in (1, 2):
            continue
        over = rule_range(rule, 1) if len(rule.variables) == 2 else None
        if over is None and len(rule.variables) == 2:
            continue
        index = scene.enter(over)[1] if over else t
        poly = polynomial(rule.conclusion.args[1])
        for variable, value in zip(rule.variables, (t, index), strict=False):
            poly = put(poly, variable, Poly.product(value))
        gaps = [poly]
        states = [m[0] for m in poly.terms if len(m) == 1 and m[0].op == "app" and _is_late(m[0], t)]
        if rule.conclusion.op == "eq" and len(states) == 1:
            state = Poly.product(states[0])
            value = state - poly.scale(1 / poly.terms[states[0],])
            gaps += [(value - u) ** 2 - (state - u) ** 2 for u in _comparators(scene, index if over else None)]
        yield from (summed(over, index, gap) if over else gap for gap in gaps)


def _comparators(scene: Scene, index: Term | None) -> list[Poly]:
    variables = sorted(scene.work.subject.free, key=lambda variable: variable.key)
    fixed = (
        [v for v in variables if v.sort == REAL]
        if index is None
        else [apply(v, index) for v in variables if v.sort == (INT, REAL)]
    )
    return [*map(Poly.product, fixed), Poly()]


def _less_recursions(scene: Scene, change: Poly, t: Term) -> Iterator[Poly]:
    """The change, less the multiple of a recursion that cancels one of its terms."""
    own = [_by_arrays(piece) for piece in monomials(change)]
    for recursion in scene.remember("recursions", lambda: list(_recursions(scene, t))):
        pieces = [_by_arrays(piece) for piece in monomials(recursion)] if _is_late(recursion.term(), t) else []
        found = []
        for scale, moving in pieces:
            for other_scale, other in own:
                step, rest = quotient(moving, other)
                is_step_size = len(step.atoms()) <= 1 and all(a.op == "app" for a in step.atoms())
                if other != UNIT and not rest.terms and is_step_size:
                    divisor = Poly.sum(s for s, m in pieces if m == moving) * step
                    found.append(ratio(Poly.sum(s for s, m in own if m == other), divisor).term())
        for multiplier in sorted(distinct(found), key=found.count, reverse=True)[:2]:
            yield ratio(change - polynomial(multiplier) * recursion, UNIT)


def _by_arrays(piece: Poly) -> tuple[Poly, Poly]:
    """A monomial as the product of what mentions no array and what does."""
    ((monomial, coefficient),) = piece.terms.items()
    plain = tuple(atom for atom in monomial if not applications(atom))
    return Poly([(plain, coefficient)]), Poly.product(*[atom for atom in monomial if applications(atom)])


def _squared(scene: Scene, late: Poly, t: Term) -> Poly:
    """Complete the square in the entry of the next round."""
    for over in distinct(Range(atom.args[:2]) for atom in late.atoms() if atom.op == "sum")[:1]:
        inner, index = scene.enter(over)
        inside, rest = separate(late, over, index)
        return summed(over, index, _squared(inner, inside, t)) + rest
    for x in (atom for atom in late.atoms() if _is_late(atom, t) and atom.op == "app"):
        leading, lower = quotient(late, Poly.product(x, x))
        linear = quotient(lower, Poly.product(x))[0]
        if leading.terms and x not in unknowns(leading.term()):
            return late + ratio(linear * linear, leading.scale(4))
    return late


def _log_weights(scene: Scene, slack: Poly, change: Poly, t: Term) -> Iterator[Poly]:
    """For weights w that are updated by products: the log of their total, less the log of the comparator's weight."""
    totals = [a.args[0] for a in subterms(change.term()) if a.op == "inv" and a.args[0].op == "sum" and not a.depth]
    for over in ranges(change.term()):
        index = scene.enter(over)[1]
        states = [a for u in unknowns(change.term()) if over.binds(u) for a in entry(u, index).atoms() if a.op == "app"]
        totals += [summed(over, index, Poly.product(a)).term() for a in states if head(a) in scene.context.rules]
    reals = [v for v in sorted(scene.work.subject.free, key=lambda variable: variable.key) if v.sort == REAL]
    rates = [_by_logs(piece) for piece in monomials(slack) if any(atom.op == "log" for atom in piece.atoms())]
    scales = distinct(scale.term() for scale in (*rates, *(call("inv", Poly.product(v)) for v in reals), UNIT))
    for total in distinct(total for total in totals if t in total.free):
        over = Range(total.args[:2])
        inner, index = scene.enter(over)
        if not inner.positive(entry(total, index)):
            continue
        inside = [j for j in (*scene.context.locals, over.parameters[0]) if scene.context.settle(normal(over.guard(j)))]
        picks = [call("log", entry(total, j)) for j in inside if j.sort == INT]
        picks += [summed(over, index, u * call("log", entry(total, index))) for u in _comparators(scene, index)]
        for scale in scales:
            yield from (polynomial(scale) * (call("log", Poly.product(total)) - pick) for pick in picks)


def _by_logs(piece: Poly) -> Poly:
    ((monomial, coefficient),) = piece.terms.items()
    return Poly([(tuple(atom for atom in monomial if atom.op != "log"), abs(coefficient))])
