"""The `steps` of a claim: a proof in outline.

Each step is decided as a claim of its own, with the steps before it as further hypotheses, and then so is the
conclusion. The kernel joins those theorems into one of the claim as it was stated.
"""

from __future__ import annotations

from dataclasses import replace

from regretless import kernel, tactics
from regretless.checking.stages import proving, refuting, steps
from regretless.checking.stages.check import Check
from regretless.terms import Statement


def follow(check: Check) -> None:
    """A false step is no fact for the others. One that is only undecided is granted, so that one run tells all."""
    known, theorems, granted = replace(check.statement, presumes=()), list[kernel.Theorem | None](), list[str]()
    for index, step in enumerate(check.proposition.steps):
        part = _decided(check, replace(known, conclusion=step.claim))
        outcome = steps.outcome_of(step, part, check)
        if part.theorem is not None and granted:
            outcome = replace(outcome, verdict="unknown", reason=f"it follows from step {' and '.join(granted)}")
        check.steps[index] = outcome
        theorems.append(part.theorem)
        if part.finding is not None:
            steps.record_false_step(check, index, part.finding)
            continue
        if part.theorem is None:
            check.gaps.append(steps.breaks_at(check, index))
            granted.append(str(index + 1))
        known = replace(known, hypotheses=(*known.hypotheses, step.claim))
    if check.finding is None:
        last = _decided(check, replace(check.statement, hypotheses=known.hypotheses))
        if last.finding is not None:
            check.accept_finding(last.finding)  # it meets these hypotheses and more
        elif last.theorem is None:
            check.gaps.append("the conclusion was not proved from the steps")
        elif all(theorems):
            _join(check, [*filter(None, theorems), last.theorem])


def _decided(check: Check, statement: Statement) -> Check:
    """The prover goes first: a step is meant to be easy, and the earlier ones make points hard to find."""
    part = steps.part_of(check, statement)
    part.spent_before = check.clock.spent  # its searches may go on as long as those of any claim
    proving.search(part, briefly=True)
    if part.is_open:
        refuting.search(part)
    if part.is_open:
        refuting.search(part, deep=True, seconds=refuting.SHORT_TURN)
    proving.search(part)
    if part.is_open or part.is_undefined:
        refuting.search(part, deep=True)
    return part


def _join(check: Check, theorems: list[kernel.Theorem]) -> None:
    def join() -> None:
        if theorem := tactics.prove_in_turn(check.statement, theorems):
            check.accept_proof(theorem)

    check.attempt("search", "the joining of the steps", 0.9, join)
