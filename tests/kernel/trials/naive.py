"""The meaning of a term, written as plainly as possible. It shares no code with the kernel or the numerics."""

import itertools
import math
import operator
from fractions import Fraction

import mpmath

from regretless.terms import HISTORY, INT, REAL

MP = mpmath.MPContext()
MP.dps = 90
WINDOW = range(-5, 9)
UNIVERSE = {  # what an unbounded quantifier ranges over
    INT: WINDOW,
    REAL: [-2, Fraction(-1, 2), 0, Fraction(1, 3), 1],
    HISTORY: [lambda t, draws=draws: draws[t] if 0 <= t < 2 else 0 for draws in itertools.product((0, 1, 2), repeat=2)],
}


class Undefined(Exception):
    pass


class Unsure(Exception):
    """Rounding or a finite universe could give the wrong answer."""


def sign(x):
    if 0 < abs(x) < 1e-45:
        raise Unsure
    return (x > 0) - (x < 0)


def same(a, b):
    return a is b if isinstance(a, bool) else abs(a - b) <= 1e-30 * (1 + abs(a))


def rounded(function, *arguments):
    if any(
        abs(x) > (40 if function in (MP.exp, MP.cosh, MP.sinh, MP.tanh, MP.gamma, MP.erfc) else 1e20) for x in arguments
    ):
        raise Unsure
    value = function(*[MP.mpf(x.numerator) / x.denominator for x in arguments])
    return Fraction(*map(int, mpmath.libmp.to_rational(value._mpf_)))


def floor(x):
    return round(x) - (sign(x - round(x)) < 0)


def span(low, high):
    if low not in WINDOW or high not in WINDOW:
        raise Unsure
    return range(low, high)


class Written:
    """The language as users write it, in which a term may be undefined. Functions are curried closures."""

    def __init__(self, point):
        self.point = point

    def undefined(self, junk):
        raise Undefined

    def value(self, term, bound=()):
        def arg(k):
            return self.value(term.args[k], bound)

        match term.op:
            case "num":
                return int(term.data) if term.sort == INT else term.data
            case "var":
                return self.point[term](self)
            case "bound":
                return bound[term.data[0]]
            case "lam":
                return lambda x: self.value(term.args[0], (x, *bound))
            case "notation":
                return arg(0)
            case "and":
                return arg(0) and arg(1)
            case "or":
                return arg(0) or arg(1)
            case "implies":
                return not arg(0) or arg(1)
            case "ite":
                return arg(1) if arg(0) else arg(2)
            case "forall" | "exists":
                return self.quantifier(term, bound)
        result = self.strict(term.op, *map(arg, range(len(term.args))))
        if term.sort == INT:
            assert result.denominator == 1, f"{term} has the sort int, and the value {result}"
            return int(result)
        return result

    def quantifier(self, term, bound):
        return self.unordered(term.op, self.value(term.args[0], bound), UNIVERSE[term.args[0].sort.argument])

    def unordered(self, op, body, values):
        decisive, missing = op == "exists", False
        for value in values:
            try:
                if body(value) is decisive:
                    return decisive
            except Undefined:
                missing = True
        return self.undefined(None) if missing else not decisive

    def paths(self, width, depth):
        for draws in itertools.product(span(0, width), repeat=len(span(0, depth))):
            yield lambda t, draws=draws: draws[t] if 0 <= t < len(draws) else self.undefined(0)

    def inverse(self, x):
        return 1 / Fraction(x) if sign(x) else self.undefined(0)

    def log(self, x):
        return rounded(MP.ln, x) if sign(x) > 0 else self.undefined(-7)

    def sqrt(self, x):
        if sign(x) < 0:
            return self.undefined(-3)
        root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
        return root if root * root == x else rounded(MP.sqrt, x)

    def power(self, x, y):
        if abs(y) > 12 or abs(x) > 1e6:
            raise Unsure
        if not sign(y - round(y)):
            return x ** round(y) if y >= 0 else self.inverse(x) ** -round(y)
        if not sign(2 * y - round(2 * y)):
            return self.power(self.sqrt(x), 2 * y)
        return rounded(MP.power, x, y) if sign(x) > 0 else 0 if x == 0 < y else self.undefined(5)

    def strict(self, op, *args):
        match op, args:
            case (("true" | "false"), _):
                return op == "true"
            case "not", (p,):
                return not p
            case "eq", (f, g) if callable(f):
                return not any(sign(f(i) - g(i)) for i in WINDOW)
            case (("le" | "lt" | "ge" | "gt" | "eq" | "ne"), (x, y)):
                return getattr(operator, op)(sign(x - y), 0)
            case (("sub" | "neg" | "abs"), _):
                return getattr(operator, op)(*args)
            case (("add" | "mul" | "max" | "min"), _):
                return {"add": sum, "mul": math.prod, "max": max, "min": min}[op](args)
            case (("inv" | "div"), (*top, bottom)):
                return math.prod(top) * self.inverse(bottom)
            case (("exp" | "cosh" | "sinh" | "tanh"), _):
                return rounded(getattr(MP, op), *args)
            case (("sin" | "cos" | "erf" | "erfc"), _):
                return rounded(getattr(MP, op), *args)
            case "gamma", (x,):
                return rounded(MP.gamma, x) if sign(x) > 0 else self.undefined(6)
            case "factorial", (x,):
                return math.prod(span(1, round(x) + 1)) if x >= 0 and not sign(x - round(x)) else self.undefined(None)
            case (("log" | "sqrt" | "pow"), _):
                return {"log": self.log, "sqrt": self.sqrt, "pow": self.power}[op](*args)
            case "xlogy", (x, y):
                return x * self.log(y) if sign(x) else 0
            case (("e" | "pi"), _):
                return rounded(getattr(MP, op))
            case (("floor" | "ceil"), (x,)):
                return floor(x) if op == "floor" else -floor(-x)
            case "int", (x,):
                return self.undefined(None) if sign(x - round(x)) else round(x)
            case "app", (function, argument):
                return function(argument)
            case "vec", (size, entry):
                entries = [entry(i) for i in span(0, size)]
                return lambda i: entries[i] if 0 <= i < size else 0
            case (("sum" | "prod" | "all" | "any"), (low, high, body)):
                return {"sum": sum, "prod": math.prod, "all": all, "any": any}[op](map(body, span(low, high)))
            case (("bigmax" | "bigmin"), (low, high, keep, body)):
                values = [body(i) for i in span(low, high) if keep(i)]
                return (max if op == "bigmax" else min)(values) if values else self.undefined(4)
            case "surely", (width, depth, body):
                return self.unordered("forall", body, self.paths(width, depth))
            case "expect", (width, law, depth, variable):
                return sum(
                    math.prod(law(t)(self.strict("vec", t, path))(path(t)) for t in range(depth)) * variable(path)
                    for path in self.paths(width, depth)
                )
        raise NotImplementedError(op)


class Total(Written):
    """One model of the kernel's logic. 1/0 is 0, and other undefined terms have awkward values."""

    def undefined(self, junk):
        return junk


class Cautious(Total):
    """Calls a universal formula true only if its premises keep it inside the universe."""

    def quantifier(self, term, bound):
        if not super().quantifier(term, bound):
            return False
        for far in (-1000, WINDOW[0], WINDOW[-1], 1000):
            if term.args[0].sort.argument != INT or self.reaches(term.args[0].args[0], (far, *bound)):
                raise Unsure
        return True

    def reaches(self, formula, bound):
        """Every premise holds."""
        return formula.op != "implies" or (self.value(formula.args[0], bound) and self.reaches(formula.args[1], bound))
