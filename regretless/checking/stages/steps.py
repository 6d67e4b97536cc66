"""Verdicts on the parts of a result that is not proved: the steps of its proof, or the links of its chain."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from regretless import numeric
from regretless.checking.findings import counterexample_of
from regretless.checking.stages import refuting
from regretless.checking.stages.check import Check
from regretless.language.proposition import Proposition
from regretless.numeric.judge.functions import is_discrete
from regretless.result import StepResult
from regretless.terms import Fn, Statement, Step, Term, Variable, conjuncts, within
from regretless.terms.text import RELATIONS

_PATIENCE = 3.0  # seconds of processor time for refuting the stuck steps; one search gets a quarter


def breaks_at(check: Check, index: int) -> str:
    return f"{check.steps[index].step.place or check.proposition.place}: the proof breaks at step {index + 1}"


def record_false_step(check: Check, index: int, why: numeric.Finding | str) -> None:
    """The step fails at a certified point, or else on an instance that `why` describes."""
    known = check.steps[index]
    if isinstance(why, str):
        check.steps[index] = replace(known, verdict="unknown", reason=why)
    else:
        reason = why.reason or "it is false at this point"
        check.steps[index] = replace(known, verdict=why.verdict, counterexample=counterexample_of(why), reason=reason)
    fault = breaks_at(check, index)
    check.gaps = [gap for gap in check.gaps if gap != fault]
    check.faults += [fault] * (fault not in check.faults)


def alone(statement: Statement, step: Step) -> Statement:
    """A step as a claim of its own. The variables of its scope are declared, so a counterexample gives them too."""
    variables, hypotheses, scope = list(statement.variables), list(statement.hypotheses), list(step.scope)
    while scope and scope[0].op != "surely":
        local = scope.pop(0)
        if local.variable is None:
            hypotheses.append(local.bounds[0])
        elif isinstance(local.variable.sort, Fn) or local.variable.data[0] in [each.name for each in variables]:
            scope.insert(0, local)
            break
        else:
            variables.append(Variable(local.variable))
            hypotheses += conjuncts(within(local.variable, *local.bounds)) if local.op == "all" else []
    return Statement(tuple(variables), tuple(hypotheses), replace(step, scope=tuple(scope)).formula)


def refute_stuck(check: Check) -> None:
    """Each step that is not proved. Those that no instance has tested go first."""
    stuck = [index for index, known in enumerate(check.steps) if known.reason and index not in check.attacked]
    refute(check, sorted(stuck, key=lambda index: check.steps[index].evidence.points > 0))


def refute(check: Check, indices: Sequence[int]) -> None:
    """Look for a counterexample to these steps, in a short time. One that is known gets the values of its scope."""
    deadline = check.clock.spent + _PATIENCE
    check.attacked.update(indices)
    for index in indices:
        known = check.steps[index]
        claim = alone(check.statement, known.step)
        if known.counterexample is not None:
            numbers = _numbers(claim, known.counterexample.values)
            found = refuting.falsify(check, claim, seed=check.settings.seed, fixed=numbers)
            finding = None if found is None else found.finding
        else:
            finding = _counterexample(check, claim, deadline)
        if finding is not None:
            record_false_step(check, index, replace(finding, reason=refuting.cause(check, claim, finding)))


def _counterexample(check: Check, claim: Statement, deadline: float) -> numeric.Finding | None:
    """A step has all of its theorem's hypotheses, and most of them only make points hard to find. So it is also tried
    under those that are near it, and such a point is then completed to one that meets them all.
    """
    from regretless.numeric.models.plain import plain_models

    def search(statement: Statement, deep: bool, fixed: Mapping[str, Any]) -> numeric.Finding | None:
        if deep and check.clock.spent > deadline:
            return None
        seed = check.settings.seed
        found = refuting.falsify(check, statement, seed=seed, deep=deep, fixed=fixed, patience=_PATIENCE / 4)
        return None if found is None else found.finding

    if finding := search(claim, False, {}):
        return finding
    if (near := _near(claim)) == claim:
        return search(claim, True, {})
    if (local := search(near, False, {}) or search(near, True, {})) is None:
        return None  # it has fewer hypotheses, and still does not fail
    sizes = [size for variable in claim.variables for size in variable.shape if size is not None]
    mentioned = {variable.data[0] for term in (claim.conclusion, *sizes) for variable in term.free}
    kept = {name: value for name, value in _numbers(near, local.values).items() if name in mentioned}
    plain = next(plain_models(claim), {})
    functions = {name: value for name, value in plain.items() if name not in _numbers(claim, plain)}
    starts = (functions, plain | kept, kept, plain, {}) if functions else (plain | kept, kept, plain, {})
    return next(filter(None, (search(claim, True, start) for start in starts)), None)


def _numbers(statement: Statement, values: Mapping[str, Any]) -> dict[str, Any]:
    """The numbers and arrays of a point. Its functions are written for people, and are searched for again."""
    names = {variable.name for variable in statement.variables if is_discrete(variable.term.sort)}
    return {name: value for name, value in values.items() if name in names}


def _near(claim: Statement) -> Statement:
    """The claim under the hypotheses that bring in no other array or function."""
    others = {v.term for v in claim.variables if isinstance(v.term.sort, Fn) and v.term not in claim.conclusion.free}
    hypotheses = [part for whole in claim.hypotheses for part in conjuncts(whole) if others.isdisjoint(part.free)]
    variables = tuple(variable for variable in claim.variables if variable.term not in others)
    return Statement(variables, tuple(hypotheses), claim.conclusion) if others else claim


def decide_links(check: Check, decide: Callable[[Check], None]) -> None:
    """Unless a chain such as a <= b < c is settled as a whole, each link is decided as a claim of its own."""
    proposition = check.proposition
    links = () if proposition.cited else _links(check.statement.conclusion)
    check.steps = [StepResult(link, "unknown") for link in links]
    for k, link in enumerate(links if check.theorem is None and check.contradiction is None else ()):
        part = part_of(check, replace(check.statement, conclusion=link.claim))
        decide(part)
        check.steps[k] = outcome_of(link, part, check)
        if part.finding is not None and not check.is_refuted:
            refuting.try_point(check, part.finding.values)


def part_of(check: Check, statement: Statement) -> Check:
    """The check of a link or a step. Any point at which the whole fails is tried on it first."""
    whole = check.proposition
    claim = Proposition.of(whole.id, statement, automatic=whole.automatic, expect=whole.expect)
    claim.script.lemmas = whole.script.lemmas
    part = Check(claim, check.settings, check.clock, lambda _: check.publish(check.result(finished=False)))
    if check.finding is not None:
        refuting.try_point(part, check.finding.values)
    return part


def outcome_of(step: Step, part: Check, check: Check) -> StepResult:
    part.is_nonempty = part.has_point or check.has_point
    check.cut_short |= part.cut_short
    if part.is_undefined:
        refuting.illustrate(part)
    verdict, reason = part.verdict()
    return StepResult(step, verdict, part.evidence, counterexample_of(part.finding), reason)


def _links(conclusion: Term) -> tuple[Step, ...]:
    parts = conjuncts(conclusion)
    compared = len(parts) > 1 and all(part.op in RELATIONS for part in parts)
    if not compared or any(first.args[1] is not second.args[0] for first, second in pairwise(parts)):
        return ()
    return tuple(Step(part, continues=k > 0) for k, part in enumerate(parts))
