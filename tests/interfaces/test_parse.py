"""Formulas mean what Python would make of them in exact arithmetic, and print back to the same meaning."""

import math
import random
import re
from fractions import Fraction

import pytest

from regretless.checking.claims import read_statement
from regretless.terms import HISTORY, INT, REAL, VECTOR, Fn, apply, lam, lower, make, node, num, subterms, var
from regretless.terms.declarations import declare
from regretless.terms.inference import mentions
from regretless.terms.parse import parse
from regretless.terms.source import MAX_LENGTH, ParseError
from regretless.terms.text import to_text

LET = {"x": "real", "y": "real", "η": "real", "n": "int", "i": "int", "p": "real[n]", "g": "real[n + 1, n]"}
VARIABLES = read_statement("True", let=LET).variables


def read(text):
    return parse(text, VARIABLES)


@pytest.mark.parametrize(
    ("typed", "meant", "not_meant"),
    [
        ("-x^2 + 1", "-(x**2) + 1", "(-x)**(2 + 1)"),
        ("2*x^y^2", "2*(x**(y**2))", "2*((x**y)**2)"),
        ("η·x − y×2 ≤ 1", "η*x - y*2 <= 1", "η*x - y*2 < 1"),
        ("x ≠ y or x ≥ 0", "x != y or x >= 0", "x == y or x >= 0"),
        ("x²·y⁻¹", "x**2*y**-1", "x**2*y**1"),
        ("ln(x)", "log(x)", "exp(x)"),
        ("  x +\r\n\ty\u00a0", "x + y", "x"),
        ("0.1", "1/10", "0.1000000000000000055511151231257827"),
        ("1e-30", f"1/{10**30}", "0"),
        ("1_000.5", "2001/2", "1000"),
        ("g[i][0]", "g[i, 0]", "g[0, i]"),
        ("0 < x <= 1", "0 < x and x <= 1", "0 < x and 0 <= 1"),
        ("π", "pi", "e"),
    ],
)
def test_what_people_type_has_its_usual_meaning(typed, meant, not_meant):
    assert read(typed) is read(meant)
    assert read(typed) is not read(not_meant)


def test_a_declared_name_hides_a_constant():
    assert parse("e").op == "e"
    assert parse("e", [declare("e", "real")[0]]) is var("e")


def test_names_that_python_would_merge_or_reserve_stay_distinct():
    statement = read_statement("ℓ + lambda == l + λ", infer=True)
    assert [variable.name for variable in statement.variables] == ["ℓ", "lambda", "l", "λ"]
    assert len(statement.conclusion.free) == 4


def test_generator_variables_are_scoped_as_in_python():
    assert var("i", INT) not in read("sum(p[i] for i in range(n))").free
    assert var("i", INT) in read("sum(i for i in range(i))").free
    renamed = read("sum(k for j in range(n) for k in range(j))")
    assert lower(read("sum(i for i in range(n) for i in range(i))")) is lower(renamed)
    assert [each.name for each in mentions("a + sum(k*b for k in range(k)) + exp(e)")] == ["a", "b", "k"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("z + 1", "`z` is not declared"),
        ("p[0, 1]", "`p` is a vector of size n, so it does not take 2 indices"),
        ("g[0]", "expected a number or a condition, but this is a vector of size n"),
        ("x[0]", "`x` is a number, so it does not take 1 index"),
        ("sum(p + g[0:n, 0] + g[:, 0])", "sizes must be written alike"),
        ("sum(g @ g)", "argument 2 must be a matrix of size [n, any]"),
        ("trace(g)", "must be a square matrix"),
        ("norm(x)", "must be a vector"),
        ("sum(x @ p)", "for a number write *"),
        ("sum(p[-2:])", "never counted from the end"),
        ("sum(indicator(p > 0))", "ambiguous"),
        ("x, y > 0", "`x > 0 and y > 0`"),
        ("x in [0, 1]", "0 <= p <= 1"),
        ("x in (0, 1]", "0 < p <= 1"),
        ("|x| >= 0", "abs(x)"),
        ("n! >= 1", "factorial(n)"),
        ("eˣ > 0", "write **(x)"),
        ("xⁿ > 0", "write **(n)"),
        ("x²^3", "needs brackets"),
        ("sum(1 for k in range(inf))", "inf is not a number"),
        ("p[x]", "an index must be built from integers"),
        ("p[n/2]", "an index must be built from integers"),
        ("p[0:2:1]", "a slice has no step"),
        ("sum(1 for k in range(0.5))", "a range bound must be built from integers"),
        ("sum(1 for k in range(0, n, 2))", "range(b) or range(a, b)"),
        ("sum(1 for k in range(n) for i in range(i))", "`i` is used before its `for`"),
        ("sum(x)", "expected an array"),
        ("any(p > 0)", "takes a generator"),
        ("sqr(x)", "did you mean `sqrt`"),
        ("exp(x, 2)", "takes 1 argument"),
        ("x(1 + y)", "`x` is not a function"),
        ("2x", "a product is written with `*`"),
        ("x = y", "equality is written `==`"),
        ("(x > 0) + 1", "expected a number"),
        ("x and y", "expected a condition"),
        ("x <= 1 # note\n + y", "'#' cannot appear"),
        ("x) + (y", "unmatched"),
        ("1j", "not part of the formula language"),
        ("", "empty"),
        ("1e999999999", "at most 4,000 digits"),
        ("x+" * MAX_LENGTH + "x", "the limit is 50,000"),
        ("(" * 5000 + "x" + ")" * 5000, "nested"),
        ("-" * 5000 + "x", "nested too deeply"),
        ("exp(" * 150 + "x" + ")" * 150, "nested too deeply"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_formula_is_refused_with_its_cause(text, cause):
    with pytest.raises(ParseError, match=re.escape(cause)):
        read(text)


def test_an_error_points_at_its_place_in_the_text_as_typed():
    with pytest.raises(ParseError) as caught:
        read("η² ≤ oops^2")
    assert str(caught.value).splitlines()[1:] == ["    η² ≤ oops^2", "         ^^^^"]


def test_no_formula_runs_code(tmp_path):
    mark = tmp_path / "mark"
    for text in (f"open('{mark}', 'w')", "__import__(x)", "x.__class__", "[k for k in p]", "(k := 1)"):
        with pytest.raises(ParseError):
            read(text)
    assert not mark.exists()


def test_huge_powers_are_read_without_being_computed():
    assert to_text(read("9**9**9**9")) == "9**(9**(9**9))"


def test_a_polynomial_with_a_thousand_terms_is_ordinary():
    term = read(" - ".join(f"{k}*x**{k}" for k in range(1, 1001)))
    assert value(lower(term), {"x": Fraction(1)}) == 1 - sum(range(2, 1001))


def value(term, point):
    """A naive evaluator of the polynomial fragment."""
    if term.op in ("num", "var"):
        return term.data if term.op == "num" else point[term.data[0]]
    if term.op in ("sum", "prod", "all", "any", "bigmax", "bigmin"):
        low, high, *keep, body = term.args
        indices = map(num, range(int(value(low, point)), int(value(high, point))))
        values = (value(apply(body, k), point) for k in indices if not keep or value(apply(keep[0], k), point))
        return FUNCTIONS[term.op.removeprefix("big")](values)
    if term.op in ("ite", "and", "or", "implies"):
        first, *rest = term.args
        branches = {"ite": rest, "and": [*rest, False], "or": [True, *rest], "implies": [*rest, True]}[term.op]
        branch = branches[not value(first, point)]
        return branch if isinstance(branch, bool) else value(branch, point)
    return OPERATORS[term.op](*(value(arg, point) for arg in term.args))


FUNCTIONS = {"sum": sum, "prod": math.prod, "all": all, "any": any, "max": max, "min": min, "abs": abs}
OPERATORS = FUNCTIONS | {
    "add": lambda *xs: sum(xs), "mul": lambda *xs: math.prod(xs), "sub": lambda a, b: a - b, "neg": lambda a: -a,
    "div": lambda a, b: Fraction(a) / b, "inv": lambda a: 1 / Fraction(a), "pow": lambda a, b: Fraction(a) ** b,
    "le": lambda a, b: a <= b, "lt": lambda a, b: a < b, "ge": lambda a, b: a >= b, "eq": lambda a, b: a == b,
    "not": lambda a: not a,
}  # fmt: skip


def random_number(rng, depth, indices):
    if depth == 0:
        return rng.choice(["x", "y", "2", "3", "0.25", *indices])
    a, b = (random_number(rng, rng.randrange(depth), indices) for _ in "ab")
    i, j = rng.sample("ijk", 2)
    inner = [*indices, i, j]
    forms = [
        *(f"{a} {op} {b}" for op in "+-*/"),
        *(f"({a}) {op} ({b})" for op in "-*/"),
        *(f"-{a}", f"({a})**2", f"({a})**-1", f"max({a}, {b}, 1)", f"abs({a})"),
    ]
    if rng.random() < 0.7:
        return rng.choice(forms)
    if rng.random() < 0.4:
        return f"({a} if {random_condition(rng, depth - 1, indices)} else {b})"
    loops = f"for {i} in range({rng.choice(['n', *indices])}) for {j} in range({i}, 3)"
    body, only = random_number(rng, depth - 1, inner), random_condition(rng, 0, inner)
    return f"{rng.choice(['sum', 'prod', 'max', 'min'])}({body} {loops} if {only})"


def random_condition(rng, depth, indices):
    a, b, c = (random_number(rng, depth, indices) for _ in "abc")
    each = f"for i in range(n) if i < {c}"
    forms = [f"{a} <= {b}", f"{a} < {b} >= {c}", f"not {a} == {b}", f"{a} < {b} or {b} < {c} and {a} < 1"]
    return rng.choice([*forms, f"all({a} < i {each})", f"any({a} < i {each})"])


def outcome(compute):
    try:
        return compute()
    except (ZeroDivisionError, ValueError):
        return "undefined"


def test_random_formulas_agree_with_python_and_survive_printing():
    rng = random.Random(0)
    point = {"x": Fraction(3, 7), "y": Fraction(-5, 2), "n": Fraction(3)}
    python = FUNCTIONS | point | {"F": Fraction, "range": lambda *ends: map(Fraction, range(*map(int, ends)))}
    python |= {name: lambda values, name=name: Fraction(FUNCTIONS[name](values)) for name in ("sum", "prod")}
    defined = 0
    for _ in range(400):
        text = random_number(rng, 3, [])
        expected = outcome(lambda: eval(re.sub(r"[\d.]+", r"F('\g<0>')", text), python))  # noqa: B023
        term = read(text)
        printed = read(to_text(term))
        assert outcome(lambda: value(term, point)) == expected, text  # noqa: B023
        assert outcome(lambda: value(printed, point)) == expected, text  # noqa: B023
        defined += expected != "undefined"
    assert defined > 300


def test_any_text_is_read_or_refused_cleanly():
    rng = random.Random(1)
    pieces = [
        *"xyηnipg012.e+-*/^()[],<>=≤²⁻ \n:!@&~_\0é\ud800√",
        "sum(",
        "max(",
        " for i in ",
        "range(",
        " if ",
        " else ",
    ]
    pieces += [" and ", "not ", "lambda", "async ", "await ", "yield", "None", "...", " in ", " is ", "0x", "1e5"]
    accepted = 0
    for _ in range(4000):
        text = list(random_condition(rng, 1, []))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            text[at : at + rng.randrange(3)] = [rng.choice(pieces)]
        try:
            term = read("".join(text))
        except ParseError:
            continue
        accepted += 1
        assert read(to_text(term)).free == term.free
    assert accepted > 50


def test_every_term_prints_even_lowered_or_with_loose_variables():
    omega, t, i = var("ω", HISTORY), var("t", INT), var("i", INT)
    process = var("x", Fn(INT, Fn(HISTORY, VECTOR)))
    entry = apply(process, t, node("vec", t, omega), i)
    law, curve = var("P", process.sort), var("f", Fn(REAL, REAL))
    difference = lam(i, node("sub", entry, apply(var("y", VECTOR), i)))
    terms = {
        node("expect", num(2), law, t, lam(omega, entry)): "E(x[t, i])",
        node("surely", num(2), t, lam(omega, node("le", entry, t))): "surely(x[t, i] <= t)",
        make("notation", (num(0), difference), "‖{0}‖²"): "‖x[t] - y‖²",
        make("notation", (num(0), lam(i, i)), "‖{0}‖"): "‖lambda i: i‖",
        apply(var("φ", Fn(VECTOR, REAL)), node("vec", t, difference)): "φ(x[t] - y)",
        node("path", curve, curve, num(0), t): "path(f, f, 0, t)",
        node("sum", num(0), t, var("y", VECTOR)): "sum(y[i] for i in range(t))",
        num(10**5000): "1e5000",
    }
    for term, text in terms.items():
        assert to_text(term) == text
        assert all(to_text(part) for part in subterms(term, lower(term)))


def test_printing_never_captures_a_variable():
    i, k = var("i", INT), var("k", INT)
    assert to_text(node("sum", num(0), i, lam(k, node("mul", k, i), "i"))) == "sum(j*i for j in range(i))"
