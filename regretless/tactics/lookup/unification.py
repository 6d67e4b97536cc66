"""Values for the variables of a pattern that make it a given term, up to arithmetic.

Both are lowered but not normal, so a sum is still the one that its author wrote. Sums and functions are matched by
their structure. Arithmetic is solved: the pattern -eta*x[i] meets -(a + b)*y[t, i]**2 by giving each unknown the
factors that it may depend on. An unknown array gets a function of its indices, so its value may be any expression.

This only proposes. A part that cannot be matched is passed over, and the caller compares the normal forms.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, permutations, product

from regretless.kernel import UNIT, Poly, normal, polynomial
from regretless.tactics.algebra.polynomials import coefficients
from regretless.tactics.core.matching import Binding, quotient
from regretless.tactics.symbolic import call, ratio
from regretless.terms import INT, REAL, Fn, Term, apply, fits, lam, replace, spine, substitute, var

MAX_BINDINGS = 16  # that are kept for one part
_PATTERN, _BOUND = "?lemma ", "?bound "


def placeholder(variable: Term) -> Term:
    """A variable of a pattern, with a name that no goal has."""
    return var(_PATTERN + variable.data[0], variable.sort)


def unbound(term: Term) -> set[Term]:
    return {variable for variable in term.free if variable.data[0].startswith(_PATTERN)}


def is_arithmetic(term: Term) -> bool:
    return term.op in ("add", "mul", "num") or (
        term.op == "pow" and term.args[1].op == "num" and term.args[1].sort == INT
    )


def operands(term: Term) -> list[Term]:
    """What the outermost arithmetic of a term works on."""
    return [*dict.fromkeys(x for part in term.args for x in operands(part))] if is_arithmetic(term) else [term]


def unify(pattern: Term, target: Term, binding: Binding, depth: int = 0) -> list[Binding]:
    """Extensions of the binding; or the binding alone, if nothing more can be learned here."""
    pattern = substitute(pattern, binding)
    found = _unify(pattern, target, depth) if unbound(pattern) else ()
    return _distinct(binding | more for more in found) or [binding]


def _distinct(bindings: Iterable[Binding]) -> list[Binding]:
    """Those that say the most."""
    found = {frozenset(binding.items()): binding for binding in islice(bindings, 4 * MAX_BINDINGS)}
    return sorted(found.values(), key=len, reverse=True)[:MAX_BINDINGS]


def _unify(pattern: Term, target: Term, depth: int) -> Iterator[Binding]:
    if _is_slot(pattern):
        yield from _assign(pattern, target)
    elif pattern.op == "app":
        ours, theirs = spine(pattern), spine(target)
        if len(ours[1]) == len(theirs[1]):
            yield from _pairwise([*ours[1], ours[0]], [*theirs[1], theirs[0]], depth)
    elif isinstance(pattern.sort, Fn) and pattern.op != "vec":
        if isinstance(target.sort, Fn) and pattern.sort.argument == target.sort.argument:
            bound = var(f"{_BOUND}{depth}", pattern.sort.argument)
            yield from unify(apply(pattern, bound), apply(target, bound), {}, depth + 1)
    elif is_arithmetic(pattern) and target.sort in (INT, REAL):
        yield from _arithmetic(pattern, target, depth)
    elif pattern.op == target.op and len(pattern.args) == len(target.args):
        yield from _pairwise(pattern.args, target.args, depth)
    elif pattern.op == "inv" and target.sort in (INT, REAL):
        yield from unify(pattern.args[0], call("inv", polynomial(target)).term(), {}, depth)


def _pairwise(patterns: Sequence[Term], targets: Sequence[Term], depth: int) -> list[Binding]:
    bindings: list[Binding] = [{}]
    for pattern, target in zip(patterns, targets, strict=True):
        bindings = _distinct(more for binding in bindings for more in unify(pattern, target, binding, depth))
    return bindings


def _is_slot(term: Term) -> bool:
    """An unknown, at arguments that are known."""
    function, arguments = spine(term)
    return function.op == "var" and bool(unbound(function)) and not any(map(unbound, arguments))


def _assign(slot: Term, target: Term) -> Iterator[Binding]:
    function, arguments = spine(slot)
    names = [var(f"?argument{k}", argument.sort) for k, argument in enumerate(arguments)]
    value = replace(normal(target), dict(zip(map(normal, arguments), names, strict=True)))
    for name in reversed(names):
        value = lam(name, value)
    if fits(value.sort, function.sort) and not any(variable.data[0].startswith(_BOUND) for variable in value.free):
        yield {function: normal(value)}


def _arithmetic(pattern: Term, target: Term, depth: int) -> Iterator[Binding]:
    """First the sums and functions in it, and then the unknowns that are left."""
    bindings: list[Binding] = [{}]
    for part in (part for part in operands(pattern) if unbound(part) and not _is_slot(part)):
        others = [other for other in operands(target) if other.op == part.op]
        extended = (more for binding in bindings for other in others for more in unify(part, other, binding, depth))
        bindings = _distinct(extended) or bindings
    for binding in bindings:
        rest = substitute(pattern, binding)
        slots = [part for part in operands(rest) if unbound(part)]
        solved = (
            _solve(polynomial(rest), polynomial(target), [*map(normal, slots)]) if all(map(_is_slot, slots)) else ()
        )
        yield from [binding | more for more in solved] or [binding]


def _solve(pattern: Poly, target: Poly, slots: list[Term]) -> Iterator[Binding]:
    moving = [Poly([term]) for term in pattern.terms.items() if not set(slots).isdisjoint(term[0])]
    wanted = target - (pattern - Poly.sum(moving))
    if len(slots) == 1 and len(powers := coefficients(pattern, slots[0])) == 2:
        whole, rest = quotient(wanted, powers[1])
        yield from _assign(slots[0], (ratio(wanted, powers[1]) if rest.terms else whole).term())
    elif len(moving) == 1 and wanted.terms:
        yield from _factors(moving[0], wanted, slots)
    elif len(moving) == len(wanted.terms) <= 3:
        for order in permutations(Poly([term]) for term in wanted.terms.items()):
            for chosen in product(*(_factors(mine, theirs, slots) for mine, theirs in zip(moving, order, strict=True))):
                yield {variable: value for binding in chosen for variable, value in binding.items()}


def _factors(pattern: Poly, target: Poly, slots: list[Term]) -> Iterator[Binding]:
    """Share out the factors of the target among the unknowns of a monomial: to numbers first, and then to arrays."""
    ((monomial, coefficient),) = pattern.terms.items()
    powers = {atom: monomial.count(atom) for atom in sorted(monomial, key=lambda a: a.op == "app") if atom in slots}
    wanted = ratio(target, Poly([(tuple(atom for atom in monomial if atom not in powers), coefficient)]))
    unit, factors = (wanted.constant, []) if wanted.is_constant() else wanted.factor()
    for owners in islice(product([*powers], repeat=len(factors) + 1), 64):
        shares = [(Poly.number(unit), 1, owners[-1]), *((f, k, o) for (f, k), o in zip(factors, owners, strict=False))]
        values = {slot: _root([(f, k) for f, k, owner in shares if owner is slot], powers[slot]) for slot in powers}
        for sign in (1, -1) if sum(powers.values()) == 2 else (1,):
            options = [[*_assign(slot, value.scale(sign).term())] if value else [] for slot, value in values.items()]
            for chosen in product(*options):
                yield {variable: value for binding in chosen for variable, value in binding.items()}


def _root(factors: list[tuple[Poly, int]], degree: int) -> Poly | None:
    if degree > 2:
        return None
    whole = math.prod((factor ** (power // degree) for factor, power in factors), start=UNIT)
    rest = math.prod((factor ** (power % degree) for factor, power in factors), start=UNIT)
    return whole * call("sqrt", rest)
