"""The judge's enclosures of formulas, integrals, series, suprema and limits, against naive values."""

from fractions import Fraction

from flint import arb, ctx, fmpq

from regretless.numeric.judge import systems
from regretless.numeric.judge.analysis import values
from regretless.numeric.judge.analysis.growth import Growth
from regretless.numeric.judge.analysis.spans import Formulas, between
from regretless.terms import INT, lam, node, num, var
from trials.naive import Written
from trials.terms import may_be_skipped

s, k = var("s"), var("k", INT)
NUMBERS = [Fraction(text) for text in ["1", "1", "2", "-1", "1/2", "-1/2", "3", "-2", "3/4"]]
UNARY = ["neg", "inv", "exp", "log", "sqrt", "abs", "sin", "cos", "erf", "erfc", "gamma", "tanh", "floor"]


def formula(rng, x, depth=3):
    if depth == 0 or rng.random() < 0.15:
        return x if rng.random() < 0.7 else num(rng.choice(NUMBERS))
    if rng.random() < 0.4:
        return node(rng.choice(UNARY), formula(rng, x, depth - 1))
    left, right = formula(rng, x, depth - 1), formula(rng, x, depth - 1)
    if rng.random() < 0.1:
        return node("ite", node(rng.choice(["le", "lt", "eq", "ne"]), left, num(1)), right, x)
    op = rng.choice(["add", "sub", "mul", "div", "div", "pow", "pow", "max", "min"])
    return node(op, left, num(rng.choice(NUMBERS)) if op == "pow" and rng.random() < 0.6 else right)


def at(term, x, value):
    """Raises Undefined."""
    return Written({x: lambda _: value}).value(term)


def ball(value):
    return arb(fmpq(value.numerator, value.denominator))


def holds(span, value, error=0):
    slack = error + 1e-25 * (1 + abs(ball(value)))
    return not (ball(value) + slack < span.low or ball(value) - slack > span.high)


def enclosed(term, x, over):
    with ctx.workprec(128):
        return Formulas(x, over, values.enclose).enclose(term).span()


def over(op, relation, term, low):
    """From low to low + 1. That there is no value is not tried here."""
    members = lam(s, node("and", node(relation, num(low), s), node(relation, s, num(low + 1))))
    try:
        return values.enclose(node(op, lam(s, term), members))
    except systems.Undefined:
        raise systems.Undecided from None


@may_be_skipped
def on_intervals(rng):
    """An enclosure shows that the formula is defined throughout, and holds its values."""
    term, low, length = formula(rng, s), Fraction(rng.randint(-8, 8), 4), Fraction(rng.choice([1, 2, 8]), 4)
    span = enclosed(term, s, between(*(fmpq(end.numerator, end.denominator) for end in (low, low + length))))
    for part in range(5):
        assert holds(span, at(term, s, low + length * part / 4)), term
    return "agreed"


@may_be_skipped
def far_out(rng):
    x, start = rng.choice([s, k]), rng.choice([4, 6])
    span = enclosed(term := formula(rng, x), x, Growth.variable(fmpq(start)))
    for point in (start, start + 1, 12, 30):
        assert holds(span, at(term, x, point)), term
    return "agreed"


@may_be_skipped
def integrals(rng):
    """Two midpoint sums, whose difference tells their error."""
    term, low = formula(rng, s, 2), Fraction(rng.randint(-4, 4), 2)
    span = over("integral", "lt", term, low)
    rough, fine = (sum(at(term, s, low + Fraction(2 * j + 1, 2 * n)) for j in range(n)) / Fraction(n) for n in (16, 64))
    assert holds(span, fine, 3 * float(abs(rough - fine)) + 0.02), term
    return "agreed"


@may_be_skipped
def suprema(rng):
    term, low = formula(rng, s, 2), Fraction(rng.randint(-4, 4), 2)
    span = over("supremum", "le", term, low)
    heights = [at(term, s, low + Fraction(j, 64)) for j in range(65)]
    steepest = max(abs(a - b) for a, b in zip(heights, heights[1:], strict=False))
    assert not ball(max(heights)) > span.high + arb(1e-25) and holds(span, max(heights), float(steepest)), term
    return "agreed"


def growing(rng):
    """ratio**k * k**power * log(k)**logs, with the three."""
    ratio = rng.choice([Fraction(1, 2), Fraction(-1, 2), 1, 1, 1, -1, 2])
    power, logs = rng.choice([-3, -2, -1, Fraction(-1, 2), 0, 1]), rng.choice([-2, -1, 0, 0, 1])
    factors = node("pow", num(ratio), k), node("pow", k, num(power)), node("pow", node("log", k), num(logs))
    return node("mul", node("mul", *factors[:2]), factors[2]), ratio, power, logs


@may_be_skipped
def series(rng):
    """Convergence is known from Bertrand's test and Leibniz's."""
    term, ratio, power, logs = growing(rng)
    converges = abs(ratio) < 1 or (power, logs) < {1: (-1, -1), -1: (0, 0), 2: (-9, 0)}[ratio]
    try:
        span = values.enclose(node("series", lam(k, term), num(2)))
    except systems.Undefined:
        assert not converges, term
        return "undefined"
    parts = [float(ratio) ** j * j ** float(power) * float(arb(j).log()) ** logs for j in range(2, 400)]
    rest = 0 if abs(ratio) < 1 else 400 * abs(parts[-1]) * (8 if power == -1 else 2)
    assert converges and holds(span, Fraction(sum(parts)), rest + 1e-9), term
    return "agreed"


@may_be_skipped
def limits(rng):
    term, ratio, power, logs = growing(rng)
    vanishes, is_one = abs(ratio) < 1 or (abs(ratio) == 1 and (power, logs) < (0, 0)), (ratio, power, logs) == (1, 0, 0)
    try:
        span = values.enclose(node("limit", lam(k, node("add", term, num(3)))))
    except systems.Undefined:
        assert not vanishes and not is_one, term
        return "undefined"
    assert (vanishes or is_one) and holds(span, Fraction(3 + is_one)), term
    return "agreed"


TRIALS = on_intervals, far_out, integrals, suprema, series, limits
