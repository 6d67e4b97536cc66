"""Testing a theorem on drawn instances: its hypotheses, each step and its conclusion. A claim has no instances."""

from __future__ import annotations

import textwrap
from dataclasses import replace
from functools import partial

from regretless import numeric
from regretless.checking.stages.check import Check, settle
from regretless.checking.stages.steps import record_false_step
from regretless.checking.summary import assignment
from regretless.result import Evidence
from regretless.terms import Step


def examine(check: Check, seed: int | None = None) -> None:
    proposition, seed = check.proposition, check.settings.seed if seed is None else seed
    if proposition.is_claim or seed in check.examinations:
        return
    work = partial(numeric.examine, check.statement, proposition.steps, proposition.instances, seed=seed, settle=settle)
    if (examination := check.attempt("numerics", "the check on instances", 0.7, work)) is None:
        check.gaps.append("the check on instances did not finish")
        return
    if examination.conclusion.points and not check.has_instances:
        check.evidence = _evidence(examination.conclusion)
        for k, tally in enumerate(examination.steps):
            if tally.points and check.steps[k].verdict == "unknown":
                check.steps[k] = replace(check.steps[k], verdict="tested", evidence=_evidence(tally))
    check.examinations[seed] = examination
    if examination.failure is not None:
        _record(check, examination.failure)


def _evidence(tally: numeric.Tally) -> Evidence:
    return Evidence(tally.points, tally.least_slack)


def _record(check: Check, failure: numeric.Failure) -> None:
    drawn = textwrap.shorten(assignment(failure.values), 600)
    subject = f"the {failure.part} " if failure.part in ("step", "conclusion") else ""
    message = subject + failure.message + (f"\nat the instance {drawn}" if drawn else "")
    if failure.part == "conclusion" and failure.finding is not None:
        check.accept_finding(failure.finding)
    elif failure.part == "step" and failure.index is not None:
        record_false_step(check, failure.index, failure.finding or message)
    else:
        check.faults.append(f"the numerical check fails: {message}")


def ask_sympy(check: Check) -> None:
    """A second opinion on the identities and derivatives of a proved theorem."""
    if check.theorem is None or check.proposition.is_claim:
        return
    for k, step in enumerate(check.proposition.steps):
        known = check.steps[k]
        check.steps[k] = replace(known, evidence=replace(known.evidence, second_opinion=_opinion(check, step)))
    if not check.proposition.steps:
        check.evidence = replace(check.evidence, second_opinion=_opinion(check, Step(check.statement.conclusion)))


def _opinion(check: Check, step: Step) -> str | None:
    opinion = check.attempt("numerics", "SymPy", 0.3, lambda: numeric.second_opinion(check.statement, step))
    if opinion is not None and opinion.agrees is False:
        check.faults.append(f"{step.place or check.proposition.place}: SymPy disagrees: {opinion.text}")
    return None if opinion is None else opinion.text
