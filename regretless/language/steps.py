"""Stating and proving: hypotheses, the conclusion, steps, chains, and the scopes round them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from inspect import isfunction
from typing import Any

from regretless.errors import BadInput
from regretless.kernel.axioms import AXIOMS
from regretless.language.citing import By, Fact, curried, resolve
from regretless.language.script import Shown, caller, current
from regretless.tactics import Line, reasons
from regretless.tactics.reasons import Reason
from regretless.terms import INT, REAL, VECTOR, ZERO, Local, Sort, Step, Term, conjunction, fresh, lam, node
from regretless.terms.definitions import notation
from regretless.terms.expr import Expr, Value, function, index_name, parameters, wrap
from regretless.terms.outcomes import OUTCOME, OUTCOMES
from regretless.terms.ranges import unchecked
from regretless.terms.trees import OMEGA
from regretless.terms.vocabulary import Body, every
from regretless.terms.words.probability import as_a_whole


def given(*hypotheses: Value) -> Fact:
    """Assume these, in order."""
    script = current()
    terms = [script.stated(hypothesis) for hypothesis in hypotheses]
    new = [term for term in dict.fromkeys(terms) if term not in script.hypotheses]
    if new and (script.scope or script.conclusion is not None):
        raise BadInput("given(...) belongs before show(...); within a proof, write `with assuming(...)`")
    script.hypotheses += new
    return Fact(conjunction(terms), is_hypothesis=True)


@contextmanager
def in_words(template: str, *shown: Value) -> Iterator[None]:
    """What is given in this block is one hypothesis, which prints as the template and is defined under "where"."""
    script = current()
    start = len(script.hypotheses)
    yield
    if parts := script.hypotheses[start:]:
        script.hypotheses[start:] = [notation(template, conjunction(parts), *shown).term]


def show(*conclusions: Value, by: By = None) -> None:
    """State what follows. It is proved last, from the steps and the reasons."""
    script = current()
    if script.scope or script.conclusion is not None or not conclusions:
        raise BadInput("a theorem calls show(...) once, outside any loop, with all its conclusions")
    if any(isinstance(conclusion, bool) for conclusion in conclusions):
        raise BadInput(
            "Python has worked this out by itself, perhaps with rounding, and left no formula to check: "
            "make a number exact with wrap, as in wrap(2) ** Fraction(1, 3)"
        )
    script.conclusion = conjunction(script.stated(conclusion) for conclusion in conclusions)
    if script.is_outline:
        raise Shown
    script.reasons = tuple(resolve(by))


def _record(claim: Value, by: By, continues: bool = False, is_link: bool = False) -> Fact:
    script = current()
    term, scope = unchecked(script.formula(claim)), script.scope
    if OUTCOME in term.free and not _has_outcome():
        if is_link:
            raise BadInput("this chain is random, so it belongs inside `with at_each_outcome():`")
        term = as_a_whole(term)
    if any(OMEGA.term in part.free for part in (term, *[bound for local in scope for bound in local.bounds])):
        tree = script.require_tree()
        scope = (Local("surely", OMEGA.term, (tree.width.term, tree.depth.term)), *scope)
    resolved = tuple(resolve(by))
    names = tuple(dict.fromkeys(reason.name for reason in resolved if reason.name))
    script.lines.append(Line(Step(term, scope, names, caller(), continues), resolved, script.kept))
    script.kept = len(script.scope)
    return Fact(term, script.scope)


def _has_outcome() -> bool:
    return any(local.variable is OUTCOME for local in current().scope)


def _fixing_outcome(*terms: Term) -> tuple[Local, ...]:
    """A scope that is random lies inside one that fixes the outcome."""
    is_needed = any(OUTCOME in term.free for term in terms) and not _has_outcome()
    return (Local("all", OUTCOME, (ZERO, OUTCOMES)),) if is_needed else ()


def at_each_outcome() -> AbstractContextManager[None]:
    """`with at_each_outcome():` steps about random variables with any law, at one arbitrary outcome."""
    return current().within(*_fixing_outcome(OUTCOME))


def have(claim: Value, by: By = None) -> Fact:
    """A step. Every later step can use it."""
    return _record(claim, by)


def chain_relation(links: Collection[str]) -> str:
    """How the ends of a chain compare, from the relations of its links."""
    return next((relation for relation in ("lt", "gt", "le", "ge") if relation in links), "eq")


class calc:
    """A chain of comparisons: calc(a).le(b, by=...).eq(c). Later steps can use that a <= c."""

    def __init__(self, first: Value) -> None:
        self._first = self._last = wrap(first).term
        self._relation = "eq"
        self._end: int | None = None  # the number of lines after its last link
        self._scope = current().scope

    def _link(self, relation: str, value: Value, by: By) -> calc:
        script, term = current(), wrap(value).term
        if self._end not in (None, len(script.lines)):
            raise BadInput("another step came between two links of a chain")
        if {relation[0], self._relation[0]} == {"l", "g"}:
            raise BadInput("the links of a chain must point the same way")
        _record(node(relation, self._last, term), by, continues=self._end is not None, is_link=True)
        self._relation = chain_relation((relation, self._relation))
        self._last, self._end = term, len(script.lines)
        return self

    def le(self, value: Value, by: By = None) -> calc:
        return self._link("le", value, by)

    def lt(self, value: Value, by: By = None) -> calc:
        return self._link("lt", value, by)

    def ge(self, value: Value, by: By = None) -> calc:
        return self._link("ge", value, by)

    def gt(self, value: Value, by: By = None) -> calc:
        return self._link("gt", value, by)

    def eq(self, value: Value, by: By = None) -> calc:
        return self._link("eq", value, by)

    def __call__(self, *values: Value) -> Fact:
        return Fact(node(self._relation, self._first, self._last), self._scope)(*values)

    def reason(self) -> Reason:
        return self().reason()


def new_variable(name: str, sort: Sort) -> Term:
    script = current()
    locals_ = [local.variable for local in script.scope if local.variable is not None]
    return fresh(name, sort, *[variable.term for variable in script.variables.values()], *locals_)


def _range(bounds: tuple[Value, ...]) -> tuple[Term, Term]:
    low, high = (unchecked(wrap(bound).term) for bound in (0, *bounds)[-2:])
    return low, high


def each(*bounds: Value, name: str = "") -> Iterator[Expr]:
    """`for t in each(T):` or `each(low, high)`: steps about an arbitrary index in the range."""
    low, high = _range(bounds)
    index = new_variable(name or index_name(high), INT)
    with current().within(*_fixing_outcome(low, high), Local("all", index, (low, high))):
        yield Expr(index)


def arbitrary(name: str, size: Value | None = None, *, sort: Sort = REAL) -> Iterator[Expr]:
    """`for s in arbitrary("s"):` steps about an arbitrary real, a vector of this size, or a value of this sort."""
    variable = new_variable(name, sort if size is None else VECTOR)
    with current().within(Local("forall", variable)):
        yield Expr(variable, () if size is None else (wrap(size).term,))


def assuming(*conditions: Value) -> AbstractContextManager[None]:
    """`with assuming(c):` steps that hold when c does."""
    condition = unchecked(conjunction(map(current().formula, conditions)))
    return current().within(*_fixing_outcome(condition), Local("implies", None, (condition,)))


def whenever(condition: Body, size: Value | None = None, *, sort: Sort = REAL) -> Iterator[Any]:
    """`for r, s in whenever(lambda r, s: c):` steps about any reals, or vectors of this size, that meet a condition."""
    script, sizes, values = current(), () if size is None else (wrap(size).term,), []
    with ExitStack() as scopes:
        for name in parameters(condition):
            values.append(Expr(new_variable(name, VECTOR if sizes else sort), sizes))
            scopes.enter_context(script.within(Local("forall", values[-1].term)))
        scopes.enter_context(assuming(condition(*values)))
        yield values if values[1:] else values[0]


def obtain(
    condition: Body, by: By = None, *, size: Value | None = None, below: Value | None = None, sort: Sort = REAL
) -> Iterator[Expr]:
    """`for s in obtain(lambda s: c):` prove that some real has the property, and name it.

    It is a vector if `size` is given, an index in range(below) if `below` is, and any integer with `sort=INT`.
    """
    sizes = () if size is None else (wrap(size).term,)
    sort = VECTOR if sizes else sort if below is None else INT
    variable = new_variable(parameters(condition)[0], sort)
    property_ = unchecked(wrap(condition(Expr(variable, sizes))).term)
    bounds = () if below is None else _range((below,))
    have(node("any" if bounds else "exists", *bounds, lam(variable, property_)), by)
    with current().within(Local("all" if bounds else "forall", variable, bounds), Local("implies", None, (property_,))):
        yield Expr(variable, sizes)


def induction(last: Value, claim: Body, *, first: Value = 0, base: By = None, by: By = None) -> Iterator[Expr]:
    """`for t in induction(T, lambda t: claim):` the claim for t = 0, ..., T.

    The loop's body assumes the claim at t, and leads to the claim at t + 1. `base` is the reason for the first
    case; `by` is the reason for the last line of the step, and may be a function of t.
    """
    motive = function(claim, INT)
    name = motive.term.data[1]
    have(motive(first), base)
    for t in each(first, last, name=name):
        with assuming(motive(t)):
            yield t
            have(motive(t + 1), by(t) if isfunction(by) else by)
    have(every(first, wrap(last) + 1, claim), reasons.induction(name, motive.term, wrap(first).term, wrap(last).term))


def by_induction(last: Value, claim: Body, *, first: Value = 0, base: By = None, by: By = None) -> Fact:
    """An induction whose step needs no lines of its own."""
    for _ in induction(last, claim, first=first, base=base, by=by):
        pass
    return Fact(current().lines[-1].step.claim, current().scope)


def taking(*values: Value) -> Reason:
    """The reason that something exists: one of these values will do."""
    return Reason("", lambda _: (), tuple(wrap(value).term for value in values))


def since(formula: Value) -> Fact:
    """Something that is known here, such as the condition of a scope, as a reason."""
    return Fact(unchecked(current().formula(formula)))


def only(*by: By) -> list[Reason]:
    """These reasons, and no other fact with a quantifier or a condition. Among many such facts, a step is faster so."""
    return [Reason("", lambda _: (), is_exclusive=True), *resolve(by)]


def by_axiom(name: str, /, **values: Value | Body) -> Reason:
    """An axiom of the kernel as a reason, with a value for each of its variables."""
    if name not in AXIOMS:
        raise BadInput(f"there is no axiom called {name!r}; there are {', '.join(AXIOMS)}")
    variables = {variable.data[0]: variable for variable in AXIOMS[name].free}
    if set(values) != set(variables):
        raise BadInput(f"the axiom {name} needs a value for each of {', '.join(sorted(variables))}, and no other")
    return reasons.axiom(name, {v: curried(values[key], v.sort, None).term for key, v in variables.items()})


def by_definition(value: Value, candidate: Value) -> Reason:
    """A value such as a limit or an inverse has the property that defines it, since the candidate has."""
    return reasons.description(wrap(value).term, wrap(candidate).term)


def increasing(curve: Body, start: Value, end: Value) -> Reason:
    """The reason that curve(start) <= curve(end): its right derivative is not negative in between."""
    return reasons.increasing(function(curve, name="s").term, wrap(start).term, wrap(end).term)


def least_at(curve: Body, start: Value, end: Value) -> Reason:
    """The reason that a curve's right derivative at `start` is not negative: it is least there on [start, end]."""
    return reasons.least_at(function(curve, name="s").term, wrap(start).term, wrap(end).term)
