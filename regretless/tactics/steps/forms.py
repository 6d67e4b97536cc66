"""One form for the many ways to write a step about sums and vectors.

Each rewrite here replaces an atom by an equal term, and is used everywhere in a goal and in the facts near it. Then
what was equal for a routine reason is the same term, and arithmetic can see it.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import partial

from regretless import kernel as K
from regretless.kernel import Poly, normal, polynomial
from regretless.tactics.core.conditions import instantiate_rule
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, by_cases, side
from regretless.tactics.core.matching import Atoms, applications, head, quotient
from regretless.tactics.core.method import QUICK, ROUTINE
from regretless.tactics.core.rewriting import parts, simplify, simplify_fact
from regretless.tactics.theories.everywhere import rewrite, solved_for
from regretless.tactics.theories.lemmas import axiom
from regretless.tactics.theories.sum_lemmas import telescope
from regretless.tactics.theories.sums import Range
from regretless.tactics.theories.termwise import exchange, rewrite_under, swap
from regretless.terms import INT, Term, apply, lam, node, num, open_binder, spine, substitute, subterms

MAX_ORDERED = 4  # sums within one another, whose orders are all tried


def unfolded(context: Context, term: Term) -> Equation:
    """With updates and other equations put in, indicators worked out, and nested sums in one order."""
    return rewrite((indicators, exponentials, equations, order_of_sums), context, term)


def telescoped(context: Context, term: Term) -> Equation:
    """The same, after each sum of next entries has become a sum of present ones, and its two ends."""
    step = rewrite((sum_of_means, shift), context, term)
    return step.then(unfolded(context, step.new))


# Equations


def equations(context: Context, atom: Term) -> Equation | None:
    """The value that an equation defines the atom to have. A recursion for x[t + 1] leaves x[t] alone."""
    for literal in context.literals:
        if _defined(context, literal.conclusion) is atom:
            return solved_for(atom, literal)
    for rule in context.rules.get(head(atom), ()):
        pattern = _defined(context, rule.conclusion)
        if pattern is None or head(pattern) != head(atom):
            continue
        if _lateness(atom) < _lateness(pattern):
            continue
        for binding in rule.bindings(atom, Atoms(), ()):
            if simplify(context, normal(substitute(pattern, binding))).new is atom:
                fact, unmet = instantiate_rule(context, rule, binding, QUICK, ROUTINE)
                if fact and not unmet and (step := solved_for(atom, simplify_fact(context, fact))):
                    return step
    return None


def _defined(context: Context, formula: Term) -> Term | None:
    """What an equation is about: the unknown that was written on its left, its only sum, or its latest entry."""
    if formula.op != "eq" or (poly := side(formula)) is None:
        return None

    def choose() -> Term | None:
        alone = [m[0] for m in poly.terms if len(m) == 1 and sum(m[0] in parts(b) for n in poly.terms for b in n) == 1]
        unknowns = [a for a in alone if a.op == "app" or (a.op == "var" and a.sort != INT and applications(formula))]
        latest = [a for a in unknowns if all(_lateness(rival) < _lateness(a) for rival in _rivals(a, formula))]
        wholes = [atom for atom in poly.atoms() if atom.op in ("sum", "expect")]
        left = _left_sides(context)
        choices = [
            *(atom for atom in latest if head(atom) in left),
            *(atom for atom in wholes if atom in alone and len(wholes) == 1),
            *(atom for atom in latest if _rivals(atom, formula)),
        ]
        return choices[0] if choices else None

    return context.session.memory.remember(("defined", formula), choose)


def _left_sides(context: Context) -> set[Hashable]:
    equalities = (part for part in subterms(*context.session.written) if part.op == "eq")
    return {head(_unnamed(equality.args[0])) for equality in equalities}


def _unnamed(term: Term) -> Term:
    return _unnamed(term.args[0]) if term.op == "notation" else term


def _rivals(atom: Term, formula: Term) -> list[Term]:
    """The other entries of the same array."""
    return [entry for entry in applications(formula) if head(entry) is head(atom) and entry is not atom]


def _lateness(entry: Term) -> int:
    """The 1 of x[t + 1]."""
    index = spine(entry)[1][0] if entry.op == "app" else entry
    return int(polynomial(index).constant.floor()) if index.sort == INT else 0


# Sums


def shift(context: Context, atom: Term) -> Equation | None:
    """A sum of u(t + 1) is the sum of u(t), plus the last and less the first; and likewise a sum of u(t - 1)."""
    if atom.op != "sum":
        return None
    low, high, body = atom.args
    t, value = open_binder(body, atom)
    indices = [index for entry in applications(value) for index in spine(entry)[1] if index.sort == INT]
    offsets = [polynomial(index).constant for index in indices if (t,) in polynomial(index).terms]
    if not offsets or min(offsets) <= 0 <= max(offsets):
        return None
    earlier = lam(t, apply(body, node("add", t, num(-1)))) if min(offsets) > 0 else body
    return solved_for(atom, context.use(telescope(), low=low, high=high, u=earlier))


def sum_of_means(context: Context, atom: Term) -> Equation | None:
    """The expectation of a sum over the rounds is a sum of expectations."""
    if atom.op == "expect" and (body := atom.args[-1].args[0]).op == "sum":
        is_over_rounds = not (
            body.args[0].depth or body.args[1].depth or body.args[1].free.isdisjoint(atom.args[2].free)
        )
        return swap(context, atom, Range(body.args[:2])) if is_over_rounds else None
    return None


def order_of_sums(context: Context, atom: Term) -> Equation | None:
    """Of all the orders of nested sums, the one that rewrites to the least. So a square of a sum is expanded."""
    if atom.op != "sum" or not 1 < _count_sums(atom) <= MAX_ORDERED:
        return None
    options = [Equation.trivial(atom)]
    for step in _reorderings(context, atom):
        if step.new.op == "sum":
            step = step.then(simplify(context, step.new))
        if step.new.op == "sum" and (inside := rewrite_under(context, step.new, unfolded)):
            step = step.then(inside)
        options.append(step.then(outside) if (outside := equations(context, step.new)) else step)
    best = min(options, key=lambda step: (_count_sums(step.new), step.new.key))
    return None if best.new is atom else best


def _count_sums(term: Term) -> int:
    """Those that multiply one another or are nested, in the monomial that has the most."""
    if term.op in ("add", "mul"):
        return (max if term.op == "add" else sum)(map(_count_sums, term.args))
    return 1 + _count_sums(term.args[2].args[0]) if term.op == "sum" else 0


def _reorderings(context: Context, atom: Term) -> Iterator[Equation]:
    """With each inner sum, at any depth, moved outermost."""
    inner, index = Range(atom.args[:2]).enter(context)
    for factor in polynomial(apply(atom.args[2], index)).atoms():
        if factor.op == "sum":
            for deeper in (Equation.trivial(factor), *_reorderings(inner, factor)):
                moved = deeper.new
                if moved.op == "sum" and index not in moved.args[0].free | moved.args[1].free:
                    step = rewrite_under(context, atom, partial(_by, deeper)) or Equation.trivial(atom)
                    if step.new.op == "sum" and (swapped := exchange(context, step.new, index, moved)):
                        yield step.then(swapped)


def _by(step: Equation, context: Context, term: Term) -> Equation:
    return Equation.trivial(term).rewriting(step)


def exponentials(context: Context, atom: Term) -> Equation | None:
    """The part of an exponent that a sum or an expectation does not bind comes out of it, as a factor."""
    has_exponential = atom.op in ("sum", "expect") and any(
        a.op == "exp" for a in polynomial(atom.args[-1].args[0]).atoms()
    )
    return rewrite_under(context, atom, _fixed_part_out) if has_exponential else None


def _fixed_part_out(context: Context, product: Term) -> Equation:
    for factor in (atom for atom in polynomial(product).atoms() if atom.op == "exp"):
        exponent = polynomial(factor.args[0])
        fixed = Poly(item for item in exponent.terms.items() if all(context.locals[-1] not in a.free for a in item[0]))
        if fixed.terms and fixed != exponent:
            step = solved_for(factor, axiom("exp_add", x=fixed.term(), y=(exponent - fixed).term()))
            return _by(step or Equation.trivial(factor), context, product)
    return Equation.trivial(product)


def indicators(context: Context, atom: Term) -> Equation | None:
    """Under a sum or an expectation, what multiplies an indicator is simplified where that is 1."""
    has_indicator = atom.op in ("sum", "expect") and any(f.op == "ite" for f in atom.args[-1].args[0].args)
    return rewrite_under(context, atom, _where_indicated) if has_indicator else None


def _where_indicated(context: Context, product: Term) -> Equation:
    poly = polynomial(product)
    for factor in (atom for atom in poly.atoms() if atom.op == "ite" and len(poly.terms) == 1):
        condition, rest = factor.args[0], quotient(poly, Poly.product(factor))[0].term()
        if (holds := simplify(context.supposing(condition), rest)).new is not rest:
            same = holds.times(factor)
            if fails := context.supposing(K.negate(condition)).prove(node("eq", same.old, same.new)):
                return Equation(same.old, same.new, by_cases(condition, same.theorem, fails))
    return Equation.trivial(product)
