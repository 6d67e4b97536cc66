"""Turns a hypothesis into bounds on one unknown, or into a formula for it.

Some constraints hold on several pieces, as `x*x >= 1` does. With *branching* the solver picks one piece, so that most
points are admissible. Without it, its bounds shut out no admissible value. A wrong answer here loses points, never the
truth.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from regretless.numeric.judge.exact import Exact, Number, as_term, from_term, is_open
from regretless.terms import INT, ZERO, Term, node

PLATEAUS = ("floor", "ceil", "max", "min")  # an equation in one of these may hold on a whole interval
_NEGATION = {"le": "gt", "lt": "ge", "ge": "lt", "gt": "le", "eq": "ne", "ne": "eq"}


class Algebra(Exact):
    """Exact arithmetic that cancels freely."""

    def defined(self, value: Number) -> bool:
        return True

    def div(self, a: Number, b: Number) -> Number:
        if type(b) is Term and b.op == "neg":
            return self.div(self.neg(a), from_term(b.args[0]))
        if type(b) is Term and b.op == "div" and not b.free:
            return self.div(self.mul(a, from_term(b.args[1])), from_term(b.args[0]))
        return super().div(a, b)


class Constraint(NamedTuple):
    """left <= right, left < right or left == right."""

    op: str
    left: Number
    right: Number
    generation: int = 0  # how many eliminations made it


class Bound(NamedTuple):
    """A lower bound where `side` is positive, and an upper bound where it is negative."""

    value: Number
    side: Number
    strict: bool


def constraints(formula: Term, rng: random.Random, positive: bool = True) -> Iterator[Constraint]:
    """Comparisons that together make a formula true. Of alternatives, one is picked."""
    op, args = formula.op, formula.args
    if op == "not":
        yield from constraints(args[0], rng, not positive)
    elif op in ("and", "or", "implies"):
        parts = [(args[0], positive != (op == "implies")), (args[1], positive)]
        for part, sign in parts if (op == "and") == positive else rng.choices(parts, (1, 3 if op == "implies" else 1)):
            yield from constraints(part, rng, sign)
    elif op == "ite":
        branch = rng.random() < 0.5
        yield from constraints(args[0], rng, branch)
        yield from constraints(args[2 - branch], rng, positive)
    elif positive and (factors := _vanishing_factors(formula)):
        yield from constraints(node("eq", rng.choice(factors), ZERO), rng)
    elif op in _NEGATION and (op := op if positive else _NEGATION[op]) != "ne":
        left, right = map(from_term, args[::-1] if op in ("ge", "gt") else args)
        yield Constraint({"ge": "le", "gt": "lt"}.get(op, op), left, right)


def _vanishing_factors(formula: Term) -> tuple[Term, ...]:
    """The a and b of a*b == 0, if they have different unknowns. Solving it for one of those would miss the other."""
    if formula.op != "eq" or ZERO not in formula.args:
        return ()
    product = formula.args[formula.args[0] is ZERO]
    unknowns = {factor.free for factor in product.args}
    return product.args if product.op == "mul" and len(unknowns) > 1 and all(unknowns) else ()


def has_alternatives(formula: Term) -> bool:
    """Whether `constraints` may have to pick, for a formula that is no conjunction."""
    return (formula.args[0] if formula.op == "not" else formula).op in ("and", "or", "implies", "ite", "not")


class Solver:
    """Isolates an unknown in expressions that are at most quadratic in it, or in one invertible function of it."""

    def __init__(self, second: Callable[[], bool] = lambda: False, wide: bool = False) -> None:
        """Where there are two branches, such as two roots, `second` says whether to take the lower one."""
        self.second, self.wide = second, wide  # a wide solver never branches on an inequality
        self._branching, self._solving = True, False
        self.narrowed = False  # whether some answer kept to one piece
        self.has_other_root = False  # whether some equation had two
        self.algebra = Algebra()
        self.needs: list[Constraint] = []  # what the last solution asks of the other unknowns

    def bounds(self, gap: Number, x: Term, strict: bool, branching: bool) -> list[Bound]:
        """Bounds on x that give gap >= 0. Without `branching`, none that would shut out another branch."""
        self.needs, self._branching, self._solving = [], branching and not self.wide, False
        try:
            return self._bounds(gap, x, strict, 1)
        except (ArithmeticError, RecursionError):
            return []

    def _may_branch(self) -> bool:
        self.narrowed |= self._branching and not self._solving
        return self._branching

    def _bounds(self, gap: Number, x: Term, strict: bool, sign: Number) -> list[Bound]:
        """The same for sign * gap >= 0."""
        a = self.algebra
        kernel, coefficients = self._polynomial(gap, x, {})
        if len(coefficients) == 1:
            if type(sign) is not Term:
                self.needs.append(Constraint("lt" if strict else "le", 0, a.mul(sign, coefficients[0])))
            return []
        if len(coefficients) == 2:
            roots = [(a.div(a.neg(coefficients[0]), coefficients[1]), coefficients[1])]
        else:
            roots = self._quadratic(coefficients, sign)
        return [
            bound for root, side in roots for bound in self._invert(kernel, Bound(root, a.mul(sign, side), strict), x)
        ]

    def _quadratic(self, coefficients: list[Number], sign: Number) -> list[tuple[Number, Number]]:
        a, (c, b, leading) = self.algebra, coefficients
        centre = a.div(a.neg(b), a.mul(2, leading))
        square = a.sub(a.mul(centre, centre), a.div(c, leading))
        radius, outwards = a.sqrt(square), a.mul(sign, leading)
        roots = [(a.add(centre, radius), leading), (a.sub(centre, radius), a.neg(leading))]
        if type(outwards) is Term:  # both roots where they enclose the solutions, and one ray where they do not
            enclosing = a.mul(sign, a.max(0, a.neg(outwards)))
            return [roots[0] if self._may_branch() else (roots[0][0], a.neg(enclosing)), (roots[1][0], enclosing)]
        if outwards < 0:
            self.needs.append(Constraint("le", 0, square))
            return roots
        return [roots[self.second()]] if self._may_branch() else []

    def _invert(self, kernel: Term, bound: Bound, x: Term) -> list[Bound]:
        """Turns a bound on a function of x into bounds on x."""
        if kernel is x:
            return [bound]
        a, (value, side, strict) = self.algebra, bound
        args = [from_term(arg) for arg in kernel.args]
        inside = [arg for arg in args if is_open(arg) and x in arg.free]
        known = 0 if type(side) is Term else 1 if side > 0 else -1

        def on(inner: Number, limit: Number, direction: Number = side) -> list[Bound]:
            return self._bounds(a.sub(inner, limit), x, strict, direction)

        if self._solving and kernel.op in PLATEAUS:
            if kernel.op in ("floor", "ceil") or self.wide:
                raise ArithmeticError("the equation is left to its two inequalities")
            self.narrowed = True
        match kernel.op:
            case "exp":
                return on(args[0], a.log(value))
            case "log":
                return on(args[0], a.exp(value))
            case "sqrt" | "abs" if known < 0:
                self.needs.append(Constraint("lt" if strict else "le", 0, value))
                if kernel.op == "sqrt":
                    return on(args[0], a.mul(value, value)) + self._bounds(args[0], x, False, 1)
                return on(args[0], value) + on(a.neg(args[0]), value)
            case "sqrt":
                return on(args[0], a.mul(value, a.abs(value)))
            case "abs":
                return on(a.neg(args[0]) if self.second() else args[0], value) if self._may_branch() else []
            case "max" | "min":
                each = known == (-1 if kernel.op == "max" else 1)
                return [bound for arg in (inside if each else inside[: self._may_branch()]) for bound in on(arg, value)]
            case "int":
                return on(args[0], value)
            case "floor" | "ceil" if known:
                upwards = (known > 0) != strict  # the allowed integers begin or end at ceil(value), not floor(value)
                last = a.add(a.ceil(value) if upwards else a.floor(value), known * strict)
                is_open_end = (kernel.op == "floor") == (known < 0)  # floor(u) <= 4 is u < 5
                return self._bounds(a.sub(args[0], a.sub(last, known * is_open_end)), x, is_open_end, side)
            case "div" if self._may_branch():  # the denominator is taken to be positive
                return on(args[0], a.mul(value, args[1]))
            case "pow" if len(inside) == 1 and inside[0] is args[0]:
                return self._invert_power(kernel, bound, x)
            case "pow" if len(inside) == 1:
                return on(a.mul(args[1], a.log(args[0])), a.log(value))
        raise ArithmeticError("no inverse")

    def _invert_power(self, power: Term, bound: Bound, x: Term) -> list[Bound]:
        a, (value, side, strict), (base, exponent) = self.algebra, bound, map(from_term, power.args)
        if type(exponent) is int and exponent > 0 and exponent % 2:
            root = a.pow(a.abs(value), a.inv(exponent))
            if is_open(value):
                root = node("ite", node("lt", value, ZERO), as_term(a.neg(root)), as_term(root))
            else:
                root = a.mul(a.sign(value), root)
            return self._bounds(a.sub(base, root), x, strict, side)
        root = a.pow(a.max(value, 0), a.inv(exponent))
        bound = Bound(root, a.mul(side, exponent), strict)
        if not is_open(value) and a.sign(value) < 0:
            return []
        if type(exponent) is int and exponent % 2 == 0:
            return self._invert(node("abs", base), bound, x)
        if power.args[1].sort == INT and not self._may_branch():  # the base may be negative
            return []
        return self._bounds(a.sub(base, root), x, strict, bound.side)

    def root(self, gap: Number, x: Term) -> Number | None:
        """A value of x at which gap is 0."""
        self.needs, self._branching, self._solving = [], True, True
        try:
            return self._root(gap, x)
        except (ArithmeticError, RecursionError):
            return None

    def _root(self, gap: Number, x: Term) -> Number | None:
        _, coefficients = self._polynomial(gap, x, {})
        leading = coefficients[-1]
        concave = len(coefficients) == 3 and type(leading) is not Term and leading > 0
        bounds = self._bounds(gap, x, False, -1 if concave else 1) if len(coefficients) > 1 else []
        self.has_other_root |= len(bounds) > 1
        return bounds[-self.second()].value if bounds else None

    def _polynomial(self, value: Number, x: Term, done: dict[Term, tuple[Term, list[Number]]]) -> tuple[Term, list]:
        """The one part u that holds x, and the coefficients of 1, u and u**2."""
        if not is_open(value) or x not in value.free:
            return x, [value]
        if value not in done:
            done[value] = self._expand(value, x, done)
        return done[value]

    def _expand(self, value: Term, x: Term, done: dict[Term, tuple[Term, list[Number]]]) -> tuple[Term, list[Number]]:
        a, op, args = self.algebra, value.op, [from_term(arg) for arg in value.args]
        if op == "pow" and args[1] == 2:
            op, args = "mul", [args[0], args[0]]
        if op == "div" and x not in value.args[1].free:
            kernel, top = self._polynomial(args[0], x, done)
            return kernel, [a.div(c, args[1]) if c != 0 else 0 for c in top]
        if op not in ("add", "sub", "neg", "mul"):
            return value, [0, 1]
        if op == "neg":
            op, args = "sub", [0, *args]
        kernel, result = self._polynomial(args[0], x, done)
        for arg in args[1:]:
            other, coefficients = self._polynomial(arg, x, done)
            if len(result) > 1 and len(coefficients) > 1 and other is not kernel:
                raise ArithmeticError("the unknown is in two different parts")
            kernel = other if len(coefficients) > 1 else kernel
            result = self._combine(op, result, coefficients)
        if len(result) > 3:
            raise ArithmeticError("the degree is too high")
        return kernel, result

    def _combine(self, op: str, first: list[Number], second: list[Number]) -> list[Number]:
        a = self.algebra
        result: list[Number] = [0] * (len(first) + len(second))
        if op == "mul":
            for i, p in enumerate(first):
                for j, q in enumerate(second):
                    result[i + j] = a.add(result[i + j], a.mul(p, q))
        else:
            result[: len(first)] = first
            for j, q in enumerate(second):
                result[j] = a.operators[op](result[j], q)
        while len(result) > 1 and result[-1] == 0:
            result.pop()
        return result
