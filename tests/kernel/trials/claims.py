"""Generated claims, most of them tight or within a hair of it. The prover and the falsifier each get every one."""

from typing import NamedTuple

from regretless import kernel, numeric, tactics
from regretless.checking.claims import read_statement
from regretless.checking.stages.check import settle


class Claim(NamedTuple):
    show: str
    given: list
    let: dict
    truth: bool | None = None  # where the construction tells
    polynomial: bool = False

    @property
    def statement(self):
        return read_statement(self.show, self.given, self.let)


def number(rng, choices="0 1 -1 2 1/2 -1/3 3/7 5"):
    return f"({rng.choice(choices.split())})"


def near(rng, small, large):
    """For a bound that is attained: the claim moved by a hair or made strict, and whether it is then true."""
    hair = rng.choice(["1/2", "1e-3", "1e-9", "1e-17", "1e-40"])
    return rng.choice(
        [
            (f"{small} <= {large}", True),
            (f"{small} < {large} + {hair}", True),
            (f"{small} < {large}", False),
            (f"{small} + {hair} <= {large}", False),
        ]
    )


def squares(rng):
    """Squares and multiples of hypotheses, all 0 at one point."""
    x, y = (f"({name} - {number(rng)})" for name in "xy")

    def form():
        return f"({number(rng)}*{x} + {number(rng)}*{rng.choice([y, y, f'{x}*{y}'])})"

    given = [form() for _ in range(rng.randrange(3))]
    parts = [f"{form()}**2" for _ in range(rng.randint(1, 2))] + [f"{side}*{rng.choice(given)}" for side in given[:1]]
    show, truth = near(rng, "0", " + ".join(parts + given[1:]))
    return Claim(show, [f"{side} >= 0" for side in given], {"x": "real", "y": "real"}, truth, True)


def integers(rng):
    """True of the integers and false of the reals, or nearly."""
    root, gap, kind = rng.randint(-40, 40), rng.choice([1, 1, 2]), rng.choice(["int", "int", "real"])
    show, truth = near(rng, "0", f"(n - ({root}))*(n - ({root + gap}))")
    return Claim(show, [], {"n": kind}, truth if not truth or (gap, kind) == (1, "int") else None, True)


def pieces(rng):
    """Small random formulas with corners, whose hypotheses may contradict each other."""

    def term(depth):
        if not depth:
            return rng.choice(["x", "x", "y", "n", number(rng)])
        shape = rng.choice(["({} + {})", "({} - {})", "{}*{}", "max({}, {})", "min({}, {})", "abs({})", "({})**2"])
        return shape.format(term(depth - 1), term(rng.randrange(depth)))

    def comparison(depth):
        return f"{term(depth)} {rng.choice(['<=', '<', '>=', '>', '==', '!='])} {term(depth - 1)}"

    given = [comparison(1) for _ in range(rng.randrange(4))]
    return Claim(f"{comparison(2)} or {comparison(1)}", given, {"x": "real", "y": "real", "n": "int"}, None, True)


def tangents(rng):
    """A convex function against its tangent at some point."""
    at, u = number(rng, "1 2 1/2 1/3 4"), rng.choice(["x", "(2*x)", "(x + y)", "(x*y)"])
    small, large = rng.choice(
        [
            (f"exp({at})*(1 + {u} - {at})", f"exp({u})"),
            (f"log({u})", f"log({at}) + {u}/{at} - 1"),
            (f"sqrt({u})", f"({u}/{at} + {at})/2"),
            (f"2/{at} - {u}/{at}**2", f"1/{u}"),
            (f"{u}*log({at}) + {u} - {at}", f"xlogy({u}, {u})"),
        ]
    )
    show, truth = near(rng, small, large)
    return Claim(show, [f"{u} > 0"], {"x": "real", "y": "real"}, truth)


def domains(rng):
    """An identity that is true wherever it is defined, under a hypothesis that may or may not be enough."""
    edge = number(rng)
    u = f"(x - {edge})"
    identity, enough = rng.choice(
        [
            (f"{u}/{u} == 1", ("> 0", "!= 0")),
            (f"sqrt({u})**2 == {u}", ("> 0", ">= 0")),
            (f"exp(log({u})) == {u}", ("> 0",)),
            (f"0*log({u}) == 0", ("> 0",)),
            (f"{u}**(-2) >= 0", ("> 0", "!= 0")),
            (f"{u}**(1/3) >= 0", ("> 0", ">= 0")),
            (f"xlogy({u}, {u}) == xlogy({u}, {u})", ("> 0", ">= 0")),
        ]
    )
    bound = rng.choice(["> 0", ">= 0", "!= 0", "> -1e-30"])
    return Claim(identity, [f"{u} {bound}"], {"x": "real"}, bound in enough)


def sums(rng):
    """Bounds for every n, attained at some n."""
    weight, each = number(rng, "1 2 1/2 3"), "for i in range(n)"
    small, large, *given = rng.choice(
        [
            (f"sum(a[i] {each})**2", f"n*sum(a[i]**2 {each})"),
            (f"2*{weight}*sum(a[i] {each})", f"sum(a[i]**2 {each}) + n*{weight}**2"),
            (f"sum(a[i] {each})", f"n*{weight}", f"all(a[i] <= {weight} {each})"),
            (f"sum(a[i] {each})", f"n*max(a[i] {each})", "n >= 1"),
            (f"sum({weight}*i {each})", f"{weight}*n*(n - 1)/2"),
            ("sum(a[i + 1] - a[i] for i in range(n - 1))", "a[n - 1] - a[0]", "n >= 1"),
            (f"prod(a[i] {each})", "1", f"all(0 <= a[i] <= 1 {each})"),
            (f"abs(sum(a[i] {each}))", f"sum(abs(a[i]) {each})"),
        ]
    )
    show, truth = near(rng, small, large)
    return Claim(show, given, {"n": "int", "a": "real[n]"}, truth)


FAMILIES = (squares, squares, integers, pieces, pieces, tangents, domains, sums)


def generate(rng):
    return rng.choice(FAMILIES)(rng)


def judge(claim, prove=tactics.prove_statement):
    """Whether it was proved, and the finding. Unlike `check`, this tries to prove a claim that is already refuted."""
    statement = claim.statement
    finding = numeric.falsify(statement, settle).finding
    proved = (theorem := prove(statement)) is not None and kernel.establishes(theorem, statement)
    assert not (proved and finding), f"both proved and {finding}: {claim}"
    assert claim.truth is None or not (finding if claim.truth else proved), f"a wrong verdict: {claim}"
    if finding:
        assert numeric.certify(statement, finding.values, settle).verdict == finding.verdict, claim
    return "proved" if proved else finding.verdict if finding else "open"
