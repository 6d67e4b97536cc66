"""Verdicts on the parts of a result that is not proved: the steps of its proof, or the links of its chain."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from regretless import numeric
from regretless.checking.findings import counterexample_of
from regretless.checking.stages import refuting
from regretless.checking.stages.check import Check
from regretless.language.proposition import Proposition
from regretless.result import StepResult
from regretless.terms import Step, Term, conjuncts
from regretless.terms.text import RELATIONS


def record_false_step(check: Check, index: int, why: numeric.Finding | str) -> None:
    """The step fails at a certified point, or else on an instance that `why` describes."""
    known = check.steps[index]
    if isinstance(why, str):
        check.steps[index] = replace(known, verdict="unknown", reason=why)
    else:
        reason = why.reason or "it is false at this point"
        check.steps[index] = replace(known, verdict=why.verdict, counterexample=counterexample_of(why), reason=reason)
    fault = f"{known.step.place or check.proposition.place}: the proof breaks at step {index + 1}"
    check.gaps = [gap for gap in check.gaps if gap != fault]
    check.faults += [fault] * (fault not in check.faults)


def refute_stuck(check: Check) -> None:
    if check.impasse is None or (index := check.impasse.step) is None:
        return
    alone = replace(check.statement, conclusion=check.steps[index].step.formula)
    for deep in (False, True):
        if check.steps[index].counterexample is None:
            found = refuting.falsify(check, alone, deep=deep, seed=check.settings.seed)
            if found is not None and found.finding is not None:
                record_false_step(check, index, found.finding)


def decide_links(check: Check, decide: Callable[[Check], None]) -> None:
    """Unless a chain such as a <= b < c is settled as a whole, each link is decided as a claim of its own."""
    proposition = check.proposition
    links = () if proposition.cited else _links(check.statement.conclusion)
    check.steps = [StepResult(link, "unknown") for link in links]
    for k, link in enumerate(links if check.theorem is None and check.contradiction is None else ()):
        statement = replace(check.statement, conclusion=link.claim)
        alone = Proposition.of(proposition.id, statement, automatic=proposition.automatic, expect=proposition.expect)
        part = Check(alone, check.settings, check.clock, lambda _: check.publish(check.result(finished=False)))
        if check.finding is not None:
            refuting.try_point(part, check.finding.values)
        decide(part)
        part.is_nonempty = part.has_point or check.has_point
        verdict, reason = part.verdict()
        check.steps[k] = StepResult(link, verdict, part.evidence, counterexample_of(part.finding), reason)
        check.cut_short |= part.cut_short
        if part.finding is not None and not check.is_refuted:
            refuting.try_point(check, part.finding.values)


def _links(conclusion: Term) -> tuple[Step, ...]:
    parts = conjuncts(conclusion)
    compared = len(parts) > 1 and all(part.op in RELATIONS for part in parts)
    if not compared or any(first.args[1] is not second.args[0] for first, second in pairwise(parts)):
        return ()
    return tuple(Step(part, continues=k > 0) for k, part in enumerate(parts))
