"""The search: take a goal apart, gather facts, call the algebra, try the theories' strategies, split into cases."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, negate, normal
from regretless.tactics.core.context import (
    FULL,
    QUICK,
    ROUTINE,
    THOROUGH,
    Context,
    OutOfSteps,
    Session,
    Strategy,
    Theory,
)
from regretless.tactics.core.derived import by_cases, by_example, forget_witness, ground_atoms, side, witness_property
from regretless.tactics.core.problem import Problem
from regretless.tactics.core.rewriting import simplify_fact
from regretless.terms import FALSE, HISTORY, INT, ONE, ZERO, Term, apply, fits, node, open_binder, subterms

STEPS = (80, 300, 600, 1_000)  # goals attempted within one comparison, by effort
MAX_NESTING = 32  # of goals within goals
MAX_MISSES = 4  # goals on which the last resorts may fail, in one deepening
FEW_FACTS = 24  # so few are all taken in, linked to the goal or not
MAX_WITNESSES = 3
MAX_CASES = (0, 4, 8, 12)  # nested case splits, by effort


def start(theory: Theory) -> Context:
    return Context(Session(theory, search))


def deepen(context: Context, goal: Term, effort: int = FULL, *hints: Strategy) -> Theorem | None:
    """Prove a normal goal with the least effort that will do."""
    context.session.misses = 0
    ways = [(way, level - (way is not search)) for level in range(ROUTINE, effort + 1) for way in (*hints, search)]
    attempts = (way(context, goal, level) for way, level in ways)
    return next(filter(None, attempts), None)


def search(context: Context, goal: Term, effort: int) -> Theorem | None:
    session = context.session
    if proof := context.lookup(goal):
        return proof
    context = context.home(goal)
    if context.memo.get(("failed", goal), -1) >= effort or len(session.attempting) > MAX_NESTING:
        return None
    if effort == QUICK and goal in session.attempting:
        return None
    session.steps += 1
    if session.steps > session.deadline:
        raise OutOfSteps
    outer = session.deadline
    if goal.op not in ("and", "implies", "forall"):
        session.deadline = min(outer, session.steps + STEPS[effort])
    context.memo["failed", goal] = effort  # which also stops it from being attempted within itself
    try:
        proof = _decompose(context, goal, effort)
    except BaseException as error:
        is_too_large = isinstance(error, K.TooLarge)
        if not is_too_large and (not isinstance(error, OutOfSteps) or session.steps > outer):
            context.memo.pop(("failed", goal), None)
            raise
    finally:
        session.deadline = outer
    if proof:
        session.proved.setdefault(goal, []).append(proof)
    return proof


def _decompose(context: Context, goal: Term, effort: int) -> Theorem | None:
    match goal.op, goal.args:
        case "and", (left, right):
            first = _part(context, left, effort)
            second = first and _part(context, right, effort)
            return first and second and K.conjoin(first, second)
        case "implies", (condition, consequence):
            is_existential = condition.op == "not" and condition.args[0].op == "forall"
            if is_existential and (other := search(context, negate(condition), min(effort, ROUTINE))):
                absurd = K.contradiction(other, K.assume(condition))  # the first half of an `or` holds
                return K.discharge(condition, K.by_contradiction(consequence, absurd))
            inner = context.assuming(condition) if _is_range(condition) else context.supposing(condition)
            proof = search(inner, consequence, effort)
            return proof and K.discharge(condition, proof)
        case "forall", (body,):
            return _universal(context, goal, body, effort)
        case "not", (inner,) if inner.op == "forall":
            return _existential(context, goal, effort)
    denial = simplify_fact(context, K.assume(negate(goal)))
    if (simpler := negate(denial.conclusion)) is not goal:
        if proof := search(context, simpler, effort):
            return K.by_contradiction(goal, K.contradiction(proof, denial))
        # Picking one term out of a sum, as in a sum over i != j, can hide a termwise comparison.
        as_it_stands = context.session.theory.strategies if any(part.op == "ite" for part in subterms(goal)) else ()
        return next(filter(None, (strategy(context, goal, effort) for strategy in as_it_stands)), None)
    if proof := context.settle(goal):
        return proof
    with context.session.attempt(goal if effort == QUICK else None):
        return next(filter(None, _attempts(context, goal, effort)), None)


def _is_range(condition: Term) -> bool:
    """It bounds a variable, or says that a history is a path: nothing that would simplify other facts."""
    are_bounds = condition.op == "and" and all(part.op in ("le", "lt") for part in condition.args)
    return are_bounds or condition.op == "forall"


def _part(context: Context, goal: Term, effort: int) -> Theorem | None:
    """One conjunct: it may be much easier than the others."""
    efforts = range(min(effort, ROUTINE), effort + 1)
    return next(filter(None, (search(context, goal, level) for level in efforts)), None)


def _universal(context: Context, goal: Term, body: Term, effort: int) -> Theorem | None:
    """Prove it of a new variable; or of the sample path at hand, about which more is known."""
    history = context.history
    if body.sort[0] == HISTORY and history is not None and history not in goal.free:
        instance = normal(apply(body, history))
        special = [formula for formula in context.assumed if history in formula.free]
        if instance.op == "implies" and special == [instance.args[0]]:
            proof = search(context, instance.args[1], effort)
            return proof and K.generalize(goal, history, K.discharge(instance.args[0], proof))
    inner, variable = context.fix(body.sort[0])
    instance = normal(apply(body, variable))
    if instance.op == "implies" and _is_range(instance.args[0]):
        context.enter(variable.sort, lambda _: instance.args[0])  # so that its search shares the work done here
    proof = search(inner, instance, effort)
    return proof and K.generalize(goal, variable, proof)


def _existential(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Try the variables at hand and the witnesses of known existential facts; then a contradiction."""
    universal = goal.args[0]
    sort = universal.args[0].sort[0]
    problem = Problem(context, goal, effort)
    problem.expand()
    if proof := problem.conclude():
        return proof

    def example(inner: Context, value: Term, level: int) -> Theorem | None:
        proof = search(inner, negate(apply(universal.args[0], value)), level)
        return proof and by_example(goal, value, proof)

    recent = [local for local in reversed(context.locals) if local.sort == sort][:3]
    values = [*(value for value in context.examples if fits(value.sort, sort)), *_solutions(universal), *recent]
    for level in dict.fromkeys((QUICK, effort)):
        for value in values:
            if proof := example(context, value, level):
                return proof
        for fact, inner, witness in islice(_witnesses(problem), 4):
            if witness.sort == sort and (proof := example(inner, witness, level)):
                return forget_witness(fact, witness, proof)
    if effort > QUICK and (absurd := search(context.supposing(universal), FALSE, effort)):
        return K.by_contradiction(goal, absurd)
    resorts = context.session.theory.last_resorts if effort == FULL else ()
    return next(filter(None, (resort(context, goal, effort) for resort in resorts)), None)


def _solutions(universal: Term) -> list[Term]:
    """The values that equations under a quantifier give its variable; for an index, its first bound too."""
    variable, body = open_binder(universal.args[0])
    comparisons = [part for part in subterms(body) if part.op in ("eq", "le") and not part.depth]
    bounds = [part for part in comparisons if variable.sort == INT and variable in part.free][:1]
    values = []
    for poly in map(side, [*(part for part in comparisons if part.op == "eq"), *bounds]):
        if poly is not None and (variable,) in poly.terms:
            values.append((Poly.product(variable) - poly.scale(1 / poly.terms[variable,])).term())
    return [value for value in values if variable not in value.free and fits(value.sort, variable.sort)]


def _witnesses(problem: Problem) -> Iterator[tuple[Theorem, Context, Term]]:
    """Each existential fact that is not yet opened, with a context that names its witness."""
    context = problem.context
    for formula, fact in list(problem.facts.items()):
        if formula.op == "not" and formula.args[0].op == "forall" and formula not in context.opened:
            outer = context.add(*problem.facts.values()).changed(opened=context.opened | {formula})
            inner, variable = outer.fix(formula.args[0].args[0].sort[0])
            yield fact, inner.supposing(witness_property(fact, variable)), variable


def _with_witness(problem: Problem) -> Theorem | None:
    for fact, inner, witness in islice(_witnesses(problem), 1):
        if proof := search(inner, problem.goal, problem.effort):
            return forget_witness(fact, witness, proof)
    return None


def _attempts(context: Context, goal: Term, effort: int) -> Iterator[Theorem | None]:
    """The ways to prove a goal with no logical structure left, cheapest first."""
    theory = context.session.theory
    problem = Problem(context, goal, effort)
    poly = side(goal)
    if effort > QUICK and poly is not None and all(atom.op == "ite" for atom in poly.atoms()):
        yield _by_cases(problem, MAX_CASES[FULL])  # a comparison of events
        return
    if effort > QUICK and len(context.opened) < MAX_WITNESSES:
        problem.absorb((fact for fact in context.focus[-1:] if fact.conclusion.op == "not"), follow=False)
        yield _with_witness(problem)  # of what was just supposed
    if goal is FALSE:  # within a case, a contradiction has to come from what was just supposed
        problem.absorb(context.focus if context.cases else context.literals)
    elif effort > QUICK:
        problem.absorb(context.focus)
    for round_ in range(2):
        problem.expand(use_rules=effort > QUICK or round_ == 0)
        yield problem.conclude()
    problem.relate()
    yield problem.conclude() or problem.propagate() or problem.conclude(1)
    if goal.op == "not" and poly is not None:
        for strict in (K.compare("lt", poly), K.compare("lt", -poly)):
            problem.absorb([search(context, strict, min(effort, THOROUGH))])
            yield problem.conclude()
    is_about_events = effort > QUICK and poly is not None and any(atom.op == "ite" for atom in poly.atoms())
    if is_about_events:
        yield _by_cases(problem)
    for strategy in theory.strategies:
        yield strategy(context, goal, QUICK)
    if effort == QUICK:
        return
    is_scalar = poly is not None and not any(atom.op in ("sum", "expect", "ite") for atom in ground_atoms(goal))
    if is_scalar and not context.session.attempting[:-1]:  # the step itself, and not a goal within it
        yield problem.conclude(2)
    problem.unfold()
    for relation in theory.relations:
        for fact in filter(None, relation(problem)):
            problem.absorb([fact])
            yield problem.conclude()
    if effort > ROUTINE and len(context.literals) <= FEW_FACTS and not context.rules:
        problem.absorb(context.literals)
    problem.expand(use_rules=effort > ROUTINE)
    problem.relate()
    yield problem.conclude() or problem.propagate() or problem.conclude(1)
    if effort > ROUTINE:
        yield problem.conclude(2)
    if goal is FALSE and context.cases and effort == ROUTINE:
        return
    cases_first = any(part.op == "ite" and not part.depth for part in subterms(goal))
    if cases_first and not is_about_events:
        yield _by_cases(problem)
    for strategy in theory.strategies:
        yield strategy(context, goal, effort)
    if len(context.opened) < MAX_WITNESSES:
        yield _with_witness(problem)
    if not cases_first:
        yield _by_cases(problem)
    if effort == FULL and context.session.misses < MAX_MISSES:
        for strategy in theory.last_resorts:
            yield strategy(context, goal, effort)
        yield problem.conclude(3)
        context.session.misses += 1


def _condition(atom: Term) -> Term:
    return atom.args[0] if atom.op == "ite" else normal(node("le", *atom.args))


def _own_conditions(goal: Term) -> list[Term]:
    """Those of the goal's conditionals and maxima that no binder depends on."""
    return [_condition(part) for part in subterms(goal) if part.op in ("ite", "max") and not part.depth]


def _conditions(problem: Problem) -> Iterator[Term]:
    """What the goal may turn on, the likeliest first."""
    yield from sorted(_own_conditions(problem.goal), key=lambda condition: condition.op != "eq")
    if problem.goal.op == "lt" and problem.settle(node("le", *problem.goal.args)):
        yield normal(node("eq", *problem.goal.args))
    yield from problem.undecided if problem.context.cases < 2 * problem.effort else ()
    for atom in problem.near(1 if problem.effort == ROUTINE else 2):
        if atom.op in ("ite", "max") and not atom.depth:
            yield _condition(atom)
        elif atom.op in ("app", "var") and atom.sort == INT and not atom.depth and _is_bit(problem, atom):
            yield normal(node("eq", atom, ZERO))


def _is_bit(problem: Problem, atom: Term) -> bool:
    return bool(problem.settle(node("le", ZERO, atom)) and problem.settle(node("le", atom, ONE)))


def _by_cases(problem: Problem, limit: int = 0) -> Theorem | None:
    context, goal, effort = problem.context, problem.goal, problem.effort
    if context.cases >= max(limit, MAX_CASES[effort]):
        return None
    outer = context.add(*problem.facts.values()).changed(cases=context.cases + 1)
    undecided = (c for c in _conditions(problem) if not (outer.settle(c) or outer.settle(negate(c))))
    if (condition := next(undecided, None)) is None:
        simpler = [simplify_fact(outer, fact) for fact in outer.literals]
        is_news = any(fact.conclusion not in outer.known for fact in simpler)
        is_news = is_news or simplify_fact(outer, K.assume(goal)).conclusion is not goal
        return search(outer.add(*simpler), goal, effort) if is_news else None
    proofs = []
    for case in (condition, negate(condition)):
        inner = outer.supposing(case)
        proof = _part(inner, goal, effort)
        if proof is None or proof.assumptions <= outer.assumed:
            return proof
        proofs.append(proof)
    return by_cases(condition, *proofs)
