"""Choose instances of library results for a goal, and try the likeliest.

The landmarks of a formula are its sums and functions. A result is a candidate if, at some values, its conclusion has
landmarks of the goal and hardly any others. It is first only assumed: its own proof is replayed once it has served.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from regretless import kernel as K
from regretless.kernel import Theorem, normal, polynomial
from regretless.patience import checkpoint
from regretless.tactics import library
from regretless.tactics.algebra import Linear
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import generalized
from regretless.tactics.core.matching import Binding, applications
from regretless.tactics.core.method import FULL, QUICK, ROUTINE, THOROUGH
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.rewriting import parts
from regretless.tactics.lookup.unification import is_arithmetic, placeholder, unbound, unify
from regretless.tactics.reasons import Unmet
from regretless.tactics.sampling.points import seems_false
from regretless.terms import (
    BOOL,
    INT,
    REAL,
    Fn,
    Statement,
    Term,
    apply,
    conjuncts,
    fits,
    lam,
    lower,
    node,
    spine,
    substitute,
    var,
)

Source = Callable[[Term], Sequence[library.Result]]
_KINDS = {"sum", "prod", "bigmax", "expect", "exp", "log", "sqrt", "vec"}
MAX_ATTEMPTS = 6
MAX_PARTIAL = 12  # choices of values that are followed up, for one result
GOALS = 1_500  # for one attempt


class Candidate(NamedTuple):
    landmarks: set[Term]  # of its conclusion
    result: library.Result
    values: Binding


def by_library(source: Source, context: Context, goal: Term, effort: int) -> Theorem | None:
    """`source` gives the results to choose among, for a goal."""
    wanted = _normal_landmarks(goal)
    if context.session.statement is None or (effort == FULL and seems_false([*context.known], goal)):
        return None
    results = [each for each in source(goal) if source is named or each.may_serve(context.session.statement)]
    if not results:
        return None
    targets = _landmarks(lower(context.as_written(goal)))
    stated = [x for formula in context.session.written for x in _landmarks(lower(formula)) if not unbound(x)]
    stated, odds = [*dict.fromkeys(stated)], 2 if effort == FULL else 0  # a result that was asked for needs less
    candidates = [each for result in results for each in _candidates(result, targets, stated, wanted, odds)]
    unexplained = wanted.difference(*map(_normal_landmarks, context.known))
    candidates = [each for each in candidates if len(unexplained - each.landmarks) <= len(wanted & each.landmarks)]
    candidates = sorted(candidates, key=partial(_misfit, context, wanted))[:MAX_ATTEMPTS]
    if source is named:
        candidates = [_completed(each, lower(context.as_written(goal))) for each in candidates]
        candidates += [each for result in results for each in _by_name(result, context.session.statement)]
    finishing = THOROUGH if source is named else ROUTINE if applications(goal) else QUICK
    for _, result, values in candidates:
        with suppress(Unmet), context.session.budget.goals.limit(GOALS):
            if proof := _apply(context, goal, result, values, finishing):
                return proof
    return None


def _misfit(context: Context, wanted: set[Term], candidate: Candidate) -> tuple[int, int]:
    """The landmarks that it does not share with the goal; and among equals, fewer hypotheses known as they stand."""
    premises = (normal(substitute(lower(h), candidate.values)) for h in candidate.result.outline.hypotheses)
    return len(candidate.landmarks ^ wanted), -sum(premise in context.known for premise in premises)


def _completed(candidate: Candidate, goal: Term) -> Candidate:
    """A number that is in no landmark, such as a bound's constant, is read off the two sides of the goal."""
    statement = candidate.result.outline
    others = {v.term: placeholder(v.term) for v in statement.variables if v.term not in candidate.values}
    conclusion = substitute(lower(statement.conclusion), {**candidate.values, **others})
    if len(others) != 1 or not conclusion.op == goal.op == "le":
        return candidate
    ((variable, name),) = others.items()
    pattern, target = (lower(node("sub", *formula.args)) for formula in (conclusion, goal))
    value = unify(pattern, target, {})[0].get(name) if variable.sort == REAL else None
    return candidate if value is None else candidate._replace(values={**candidate.values, variable: value})


def named(goal: Term) -> Sequence[library.Result]:
    return library.suggested()


def foundations(goal: Term) -> Sequence[library.Result]:
    return library.lemmas(basic=True) if _normal_landmarks(goal) else ()


def foundations_early(goal: Term) -> Sequence[library.Result]:
    """On sums within sums the full search may take many seconds to fail, so there the library goes before it."""
    is_nested = any(part.op == "sum" and part.depth for part in parts(goal))
    return foundations(goal) if is_nested else ()


def other_chapters(goal: Term) -> Sequence[library.Result]:
    return library.lemmas(basic=False) if _normal_landmarks(goal) and applications(goal) else ()


def _by_name(result: library.Result, statement: Statement) -> Iterator[Candidate]:
    """At the variables of the same names; and then with its real numbers left open."""
    ours = {variable.name: variable.term for variable in statement.variables}
    pairs = ((variable.term, ours.get(variable.name)) for variable in result.statement.variables)
    values = {theirs: value for theirs, value in pairs if value is not None and fits(value.sort, theirs.sort)}
    yield Candidate(set(), result, values)
    if any(variable.sort == REAL for variable in values):
        yield Candidate(set(), result, {variable: value for variable, value in values.items() if variable.sort != REAL})


def _landmarks(term: Term, depth: int = 0) -> list[Term]:
    """Outermost first. The variable of a quantifier that they are under is one more unknown."""
    if term.op == "forall":
        return _landmarks(apply(term.args[0], placeholder(var(str(depth), term.args[0].sort[0]))), depth + 1)
    inner = [] if isinstance(term.sort, Fn) else [x for part in term.args for x in _landmarks(part, depth)]
    return [*dict.fromkeys([term] * _is_landmark(term) + inner)]


def _is_landmark(term: Term) -> bool:
    if term.op == "app":
        return not isinstance(term.sort, Fn)
    return term.sort in (INT, REAL) and bool(term.args) and not is_arithmetic(term)


def _normal_landmarks(formula: Term) -> set[Term]:
    """Quotients and single entries are too common to tell results apart."""
    found = (part for part in parts(formula) if _is_landmark(part) and not part.depth and part.free)
    return {x for x in found if x.op not in ("inv", "ite") and any(y.sort != INT for y in spine(x)[1] or [x])}


def _could_fit(patterns: list[Term], targets: list[Term]) -> bool:
    """A quick test, which most results fail: they have an operator that the goal lacks, or far more landmarks."""
    kinds = [{part.op for term in terms for part in parts(term)} & _KINDS for terms in (patterns, targets)]
    return (
        kinds[0] <= kinds[1] and ("expect" in kinds[0]) == ("expect" in kinds[1]) and len(patterns) <= 2 * len(targets)
    )


def _candidates(
    result: library.Result, targets: list[Term], stated: list[Term], wanted: set[Term], odds: int
) -> Iterator[Candidate]:
    checkpoint()
    statement = result.outline
    names = {variable.term: placeholder(variable.term) for variable in statement.variables}
    for part in conjuncts(lower(statement.conclusion)):
        if not _could_fit(_landmarks(part), targets):
            continue
        conclusion = substitute(part, names)
        for binding in _extended([{}], _landmarks(conclusion), targets):
            offered = _normal_landmarks(normal(substitute(conclusion, binding)))
            if len(offered & wanted) > odds * len(offered - wanted):
                premises = [x for h in statement.hypotheses for x in _landmarks(substitute(lower(h), names))]
                whole = _extended([binding], [x for x in premises if x.op != "app" or x.sort == BOOL], stated)[0]
                values = {variable: whole[name] for variable, name in names.items() if name in whole}
                values = {variable: value for variable, value in values.items() if not unbound(value)}
                yield Candidate(offered, result, values)


def _extended(bindings: list[Binding], patterns: list[Term], targets: list[Term]) -> list[Binding]:
    """Match each pattern with some target, the largest first. The choices that bring in the least are kept."""
    forms = set().union(*(_normal_landmarks(normal(target)) for target in targets))

    def merit(binding: Binding) -> tuple[int, int]:
        closed = (normal(value) for pattern in patterns if not unbound(value := substitute(pattern, binding)))
        return sum(1 if x in forms else -1 for x in set().union(*map(_normal_landmarks, closed))), len(binding)

    ordered = sorted(patterns, key=lambda pattern: -len(parts(pattern)))
    for pattern in (
        *ordered,
        *ordered[: min(2, len(ordered) - 1)],
    ):  # the small ones may settle what the large could not
        others = [target for target in targets if target.op == pattern.op]
        found = [more for binding in bindings for other in others for more in unify(pattern, other, binding)]
        distinct = {frozenset(binding.items()): binding for binding in (*found, *bindings)}
        bindings = sorted(distinct.values(), key=merit, reverse=True)[:MAX_PARTIAL]
    best = max(map(merit, bindings))
    return [binding for binding in bindings if merit(binding) == best]


def _apply(context: Context, goal: Term, result: library.Result, values: Binding, effort: int) -> Theorem | None:
    """The variables that have no value are left for the search to match."""
    formula = normal(result.statement.formula)
    others = sorted(formula.free - set(values), key=K.by_key)
    if any(isinstance(variable.sort, Fn) for variable in others):
        return None

    def instance(theorem: Theorem) -> Theorem:
        for variable in others:
            theorem = generalized(variable, theorem)
        return K.instantiate(theorem, values)

    for variable in others:
        formula = node("forall", lam(variable, formula))
    assumed = normal(substitute(formula, values))
    finish = deepen if effort > QUICK else Context.search  # for scalars, more would repeat the search that has failed
    if assumed.op == "implies":
        premise, conclusion = assumed.args
        known = K.assume(conclusion)
        proof = finish(context.add(known, focus=True), goal, effort) or _by_weakening(context, known, goal)
        if not (proof and (met := deepen(context, premise, THOROUGH))):
            return None
        return K.modus_ponens(K.discharge(conclusion, proof), K.modus_ponens(instance(result.as_lemma()), met))
    proof = finish(context.add(K.assume(assumed), focus=True, effort=THOROUGH), goal, effort)
    return proof and K.modus_ponens(K.discharge(assumed, proof), instance(result.as_lemma()))


def _by_weakening(context: Context, bound: Theorem, goal: Term) -> Theorem | None:
    """The goal has the bound's sums, and a looser formula beside them. Compare the two formulas."""
    while bound.conclusion.op == "and":  # its definedness comes first
        bound = K.split(bound)[1]
    if goal.op not in ("le", "lt") or bound.conclusion.op != "le":
        return None
    ours, theirs = polynomial(goal.args[1]), polynomial(bound.conclusion.args[1])
    shared = [m for m in theirs.terms if m in ours.terms and any(atom.op == "sum" for atom in m)]
    weight = ours.terms[shared[0]] / theirs.terms[shared[0]] if shared else 0
    rest = ours - theirs.scale(weight)
    if weight <= 0 or any(part.op == "sum" for part in parts(rest.term())):
        return None
    looser = context.search_gently(K.compare(goal.op, rest), THOROUGH)
    return looser and Linear([looser, bound]).prove(goal)
