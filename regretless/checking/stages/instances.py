"""Testing a theorem on drawn instances and along long runs: its hypotheses, each step and its conclusion.

A claim has no instances. The work is greater for a headline, and for a theorem that was not proved.
"""

from __future__ import annotations

import textwrap
from dataclasses import replace
from functools import partial

from regretless import numeric
from regretless.checking.stages import evidence
from regretless.checking.stages.check import Check, settle
from regretless.checking.stages.steps import record_false_step
from regretless.checking.summary import assignment
from regretless.terms import Step

_HEADLINE_POINTS = 200
_FOR_HEADLINE, _FOR_UNPROVED = 3, 7  # added to the depth. A theorem with no proof has only these checks behind it
_PATIENCE = 3.0  # seconds of processor time for one long run, at each unit of depth


def examine(check: Check, seed: int | None = None, *, deeper: bool = False) -> None:
    proposition, seed = check.proposition, check.settings.seed if seed is None else seed
    if proposition.is_claim or check.statement.is_random or (seed in check.examinations and not deeper):
        return
    is_first = not check.has_instances
    is_headline = proposition.headline and is_first and check.finding is None
    work = partial(
        numeric.examine,
        check.statement,
        _tested_steps(check),
        proposition.instances,
        seed=seed,
        depth=_depth(check, deeper, is_headline),
        at_least=_HEADLINE_POINTS * is_headline,
        settle=settle,
    )
    if (examination := check.attempt("numerics", "the check on instances", 0.7, work)) is None:
        check.gaps.append("the check on instances did not finish")
        return
    if examination.conclusion.points and (is_first or deeper):
        check.evidence = evidence.of_conclusion(check.evidence, examination)
        for k, tally in enumerate(examination.steps):
            if tally.points and (step := check.steps[k]).verdict in ("unknown", "tested") and not step.reason:
                check.steps[k] = replace(step, verdict="tested", evidence=evidence.of_tally(step.evidence, tally))
    check.examinations[seed] = examination
    if examination.failure is not None:
        _record(check, examination.failure)


def run_long(check: Check) -> None:
    """Along long runs. A theorem with no proof is examined more deeply first, from a seed that is always the same."""
    is_unproved = check.theorem is None and not check.proposition.cited
    if not check.has_instances or check.finding or any(each.failure for each in check.examinations.values()):
        return
    if any(step.counterexample for step in check.steps):  # the author has something to mend already
        return
    if is_unproved and check.is_run:
        examine(check, seed=0, deeper=True)
    seed = 0 if is_unproved and 0 in check.examinations else check.settings.seed
    if (examination := check.examinations.get(seed)) is None or examination.failure:
        return
    if (long_runs := numeric.LongRuns.of(check.statement, _tested_steps(check), examination, settle)) is None:
        return
    depth, obstacle = _depth(check, is_unproved, check.proposition.headline), ""
    runs: list[numeric.LongRun] = []
    for sizes in long_runs.schedule(depth):
        work = partial(long_runs.run, sizes, depth)
        if (run := check.attempt("numerics", "a long run", 0.5, work, _PATIENCE * depth)) is None:
            obstacle = "" if runs else long_runs.obstacle
            break
        runs.append(run)
        if run.failure is not None:
            _record_long(check, run, run.failure)
            break
    check.evidence = evidence.of_conclusion(check.evidence, examination, runs, obstacle)
    for k, (step, known) in enumerate(zip(check.proposition.steps, check.steps, strict=False)):
        if along := [run for run in runs if step.formula in run.applied]:
            check.steps[k] = replace(known, evidence=evidence.with_runs(known.evidence, along))


def _tested_steps(check: Check) -> tuple[Step, ...]:
    instances = check.proposition.instances
    return check.proposition.steps if instances is None or instances.with_steps else ()


def _depth(check: Check, is_unproved: bool, is_headline: bool) -> int:
    return check.settings.depth + (_FOR_UNPROVED if is_unproved else _FOR_HEADLINE * is_headline)


def _record_long(check: Check, run: numeric.LongRun, failure: numeric.Failure) -> None:
    """A simulation can be unlucky, so it never overrules a proof."""
    if run.suspect is None and check.theorem is not None:
        check.warn(f"the conclusion {failure.message}")
    else:
        _record(check, failure)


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
    if check.theorem is None or check.proposition.is_claim or check.statement.is_random:
        return
    opinions = [_opinion(check, step) for step in _tested_steps(check)]  # all first: each change would be published
    for k, (known, opinion) in enumerate(zip(check.steps, opinions, strict=False)):
        check.steps[k] = replace(known, evidence=replace(known.evidence, second_opinion=opinion))
    if not check.proposition.steps:
        check.evidence = replace(check.evidence, second_opinion=_opinion(check, Step(check.statement.conclusion)))


def _opinion(check: Check, step: Step) -> str | None:
    sizes = (2, 3) if check.proposition.headline or check.settings.depth > 1 else (2,)
    opinion = check.attempt("numerics", "SymPy", 0.3, lambda: numeric.second_opinion(check.statement, step, sizes))
    if opinion is not None and opinion.agrees is False:
        check.faults.append(f"{step.place or check.proposition.place}: SymPy disagrees: {opinion.text}")
    return None if opinion is None else opinion.text
