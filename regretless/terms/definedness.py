"""What "is defined" and "is defined and true" mean, as formulas. Trusted.

Each operator's record says where it is defined. Most are `strict`: they need a value for every argument. The rules
for the others are here. `and`, `or`, `if`, `all` and `any` read from left to right and stop early. Unbounded
quantifiers and `surely` have no order: one false instance makes `forall` false, and one true instance makes `exists`
true.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from regretless.terms.binding import apply, lam, open_binder
from regretless.terms.logic import conjunction, conjuncts, implies
from regretless.terms.registry import LEAVES, OPERATORS
from regretless.terms.term import TRUE, ZERO, Term, node, spine

Shape = tuple[Term | None, ...]  # for each argument its size, or None where any value will do


def constant(term: Term) -> Fraction | None:
    """The value of plain arithmetic on numerals, such as -3/2."""
    if term.op == "num":
        return term.data
    if term.op not in ("add", "mul", "neg", "sub", "div", "inv"):
        return None
    values = [value for value in map(constant, term.args) if value is not None]
    if len(values) < len(term.args) or (term.op in ("div", "inv") and values[-1] == 0):
        return None
    match term.op:
        case "add":
            return sum(values, Fraction(0))
        case "mul":
            return math.prod(values, start=Fraction(1))
        case "neg" | "sub":
            return sum(values[:-1]) - values[-1]
        case _:
            return math.prod(values[:-1]) / values[-1]


def _both(*parts: Term) -> Term:
    return conjunction(piece for part in parts for piece in conjuncts(part))


def _not(formula: Term) -> Term:
    return node("not", formula)


def split_offset(term: Term) -> tuple[Term, Fraction]:
    """Split t + 1 into t and 1."""
    if term.op == "notation":
        return split_offset(term.args[0])
    if term.op == "num":
        return ZERO, term.data
    if term.op in ("add", "sub") and len(term.args) == 2 and term.args[1].op == "num":
        base, offset = split_offset(term.args[0])
        return base, offset + term.args[1].data * (1 if term.op == "add" else -1)
    return term, Fraction(0)


@dataclass(frozen=True)
class Definedness:
    """The translation at one place in a formula."""

    shapes: Mapping[Term, Shape]
    ranges: Mapping[Term, tuple[Term, Term]] = field(default_factory=dict)  # of enclosing indices and histories

    def holds(self, formula: Term) -> Term:
        """`formula` is defined and true."""
        args = formula.args
        match formula.op:
            case "notation":
                return self.holds(args[0])
            case "and":
                return node("and", self.holds(args[0]), self.holds(args[1]))
            case "or":
                return _both(self.defined(args[0]), node("or", args[0], self.holds(args[1])))
            case "implies":
                return _both(self.defined(args[0]), node("implies", args[0], self.holds(args[1])))
            case "all" | "surely" | "forall" | "exists":
                return _both(*map(self.defined, args[:-1]), self.under(formula.op, args, Definedness.holds))
        return _both(self.defined(formula), formula)

    def defined(self, term: Term) -> Term:
        return TRUE if term.op in LEAVES else OPERATORS[term.op].defined(self, term)

    def inside(self, index: Term, size: Term) -> Term:
        """0 <= index < size, less what the enclosing ranges plainly give."""
        index = index.args[0] if index.op == "notation" else index
        natural = TRUE if self._plainly_natural(*split_offset(index)) else node("le", ZERO, index)
        return _both(natural, TRUE if self._plainly_below(*split_offset(index), size) else node("lt", index, size))

    def notation(self, term: Term) -> Term:
        return self.defined(term.args[0])

    def provided(self, term: Term) -> Term:
        return _both(self.holds(term.args[1]), self.defined(term.args[0]))

    def connective(self, term: Term) -> Term:
        first, second = term.args
        return _both(self.defined(first), implies(_not(first) if term.op == "or" else first, self.defined(second)))

    def conditional(self, term: Term) -> Term:
        condition, yes, no = map(self.defined, term.args)
        return _both(condition, implies(term.args[0], yes), implies(_not(term.args[0]), no))

    def function(self, term: Term) -> Term:
        return self.under("forall", (term,), Definedness.defined)

    def vector(self, term: Term) -> Term:
        return _both(self.defined(term.args[0]), self.under("all", (ZERO, *term.args), Definedness.defined))

    def accumulation(self, term: Term) -> Term:
        return _both(*map(self.defined, term.args[:2]), self.under("all", term.args, Definedness.defined))

    def under(self, op: str, args: tuple[Term, ...], translate: Callable[[Definedness, Term], Term]) -> Term:
        """The quantifier `op` over the translated body, which is the last of `args`."""
        variable, body = open_binder(args[-1], *args, *self.shapes, *self.ranges)
        inner = self
        if op == "all":
            inner = Definedness(self.shapes, {**self.ranges, variable: (args[0], args[1])})
        elif op == "surely":
            inner = Definedness({**self.shapes, variable: (args[1],)}, {**self.ranges, variable: (ZERO, args[0])})
        else:
            inner = Definedness({**self.shapes, variable: ()}, self.ranges)
        body = translate(inner, body)
        return TRUE if body is TRUE else node(op, *args[:-1], lam(variable, body))

    def application(self, term: Term) -> Term:
        head, arguments = spine(term)
        parts = [self.defined(part) for part in (head, *arguments)]
        for index, size in zip(arguments, self.shapes.get(head, ()), strict=False):
            if size is not None:
                parts.append(self.inside(index, size))
        return _both(*parts)

    def _plainly_natural(self, base: Term, offset: Fraction) -> bool:
        """The enclosing ranges alone give base + offset >= 0."""
        if (bounds := self.ranges.get(spine(base)[0])) is None:
            return base is ZERO and offset >= 0
        low, more = split_offset(bounds[0])
        return self._plainly_natural(low, offset + more)

    def _plainly_below(self, base: Term, offset: Fraction, size: Term) -> bool:
        """The enclosing ranges alone give base + offset < size."""
        limit, slack = split_offset(size)
        if base is limit or (bounds := self.ranges.get(spine(base)[0])) is None:
            return base is limit and offset < slack
        high, more = split_offset(bounds[1])
        return self._plainly_below(high, offset + more - 1, size)

    def extremum(self, term: Term) -> Term:
        low, high, keep, body = term.args
        index, value = open_binder(body, keep)
        kept = lam(index, node("ite", apply(keep, index), value, ZERO))
        return _both(self.defined(node("sum", low, high, kept)), node("any", low, high, keep))

    def scan(self, term: Term) -> Term:
        """`all` and `any` reach an index only if no earlier one has settled them."""
        low, high, body = term.args
        each = self.under("all", term.args, Definedness.defined)
        if each is not TRUE:
            index, defined = open_binder(each.args[2], term)
            earlier = node(term.op, low, index, body)
            each = node("all", low, high, lam(index, implies(earlier if term.op == "all" else _not(earlier), defined)))
        return _both(self.defined(low), self.defined(high), each)

    def unordered(self, term: Term) -> Term:
        op = "surely" if term.op == "surely" else "forall"
        everywhere = self.under(op, term.args, Definedness.defined)
        if everywhere is not TRUE:

            def unsettling(inner: Definedness, body: Term) -> Term:
                return _not(inner.holds(body if term.op == "exists" else _not(body)))

            everywhere = node("or", everywhere, _not(self.under(op, term.args, unsettling)))
        return _both(*map(self.defined, term.args[:-1]), everywhere)

    def expectation(self, term: Term) -> Term:
        width, law, depth, variable = term.args
        history, _ = open_binder(variable, width, law, depth)
        round_, step = open_binder(law, width, depth, history)
        weights = node("vec", width, apply(step, node("vec", round_, history)))
        mass = lam(history, node("sum", ZERO, depth, lam(round_, node("sum", ZERO, *weights.args))))
        on_paths = [self.under("surely", (width, depth, body), Definedness.defined) for body in (mass, variable)]
        return _both(self.defined(width), self.defined(depth), *on_paths)

    def path(self, term: Term) -> Term:
        function, derivative, start, end = term.args

        def on(curve: Term, relation: str) -> Term:
            time, value = open_binder(curve, start, end, *self.shapes, *self.ranges)
            inner = Definedness({**self.shapes, time: ()}, self.ranges)
            during = node("and", node("le", start, time), node(relation, time, end))
            defined = implies(during, inner.defined(value))
            return TRUE if defined is TRUE else node("forall", lam(time, defined))

        return _both(self.defined(start), self.defined(end), on(function, "le"), on(derivative, "lt"))


def strict(domain: Callable[..., Term] = lambda *_: TRUE) -> Callable[[Definedness, Term], Term]:
    """The rule for an operator that needs a value for each argument, and asks `domain` of them."""
    return lambda at, term: _both(*map(at.defined, term.args), domain(*term.args))
