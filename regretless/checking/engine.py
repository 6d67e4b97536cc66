"""From one proposition to its result: the order of the work.

Each stage adds to the findings, and the verdict is read from those (`findings.py`). Cheap stages go first, and proving
and refuting take turns, so that neither waits long for the other. The stages themselves are in `stages/`.
"""

from __future__ import annotations

from regretless import numeric
from regretless.checking.clock import Clock
from regretless.checking.settings import Settings
from regretless.checking.stages import (
    admissibility,
    constants,
    contradictions,
    indices,
    instances,
    outline,
    proving,
    refuting,
    steps,
)
from regretless.checking.stages.check import Check, Publish
from regretless.language.proposition import Proposition
from regretless.result import Result

_MANY = 30  # instances


def decide(proposition: Proposition, settings: Settings, clock: Clock, publish: Publish = lambda _: None) -> Result:
    """The result. `publish` gets what would stand if the work were ended at that moment."""
    check = Check(proposition, settings, clock, publish)
    publish(check.result(finished=False))
    if check.statement.constants:
        return constants.decide(check, _run)
    _run(check)
    return check.result()


def _run(check: Check) -> None:
    proposition = check.proposition
    indices.require_inside(check)
    refuting.try_witness(check)
    if proposition.is_claim and proposition.steps:
        _check_outline(check)
    elif proposition.written:
        _check_written_proof(check)
    else:
        _search_both_ways(check, short_turns=proposition.is_claim)
        steps.decide_links(check, _search_both_ways)
    instances.run_long(check)
    admissibility.require_points(check)
    instances.ask_sympy(check)
    refuting.illustrate(check)


def _search_both_ways(check: Check, short_turns: bool = False) -> None:
    """No proof is written: look for a counterexample and for a proof, briefly and then at length."""
    refuting.search(check)
    if check.is_open and check.proposition.is_claim:
        refuting.look_ahead(check)
    if short_turns:
        _take_short_turns(check)
    if check.is_open:
        instances.examine(check)
    if check.is_open:
        proving.search(check, briefly=True)
    if check.is_open and not check.has_point:
        contradictions.seek(check, briefly=True)
    if check.faults:
        return
    if check.is_open or check.is_undefined:
        refuting.search(check, deep=True, seconds=refuting.BEFORE_THE_LONG_PROOF)
    if check.is_open:
        proving.search(check)
    if check.is_open or check.is_undefined:
        refuting.search(check, deep=True)


def _take_short_turns(check: Check) -> None:
    """Most true claims are proved in a moment. Most false ones that are left fall early in the deep search."""
    if check.is_open:
        proving.search(check, briefly=True, seconds=proving.MOMENT)
    is_random = check.statement.is_random
    if check.is_open and (check.has_point or is_random) and not check.faults:
        seconds = refuting.BEFORE_A_PROOF_OF_MEANS if is_random else refuting.SHORT_TURN
        refuting.search(check, deep=True, seconds=seconds)


def _check_outline(check: Check) -> None:
    """A claim with steps: each is searched both ways."""
    refuting.search(check)
    outline.follow(check)
    if check.is_open or check.is_undefined:
        refuting.search(check, deep=True)


def _check_written_proof(check: Check) -> None:
    """Test each step and then prove it. Points are searched for too, unless it holds on runs or on many instances."""
    instances.examine(check)
    if check.faults or not (check.is_run or check.evidence.points >= _MANY):
        refuting.search(check)
    proving.replay(check)
    if check.is_open or check.is_undefined:
        refuting.search(check)
        refuting.search(check, deep=True)
    steps.refute_stuck(check)


def preload(*, theorems: bool) -> None:
    """Import the numerics, so that forked workers start with them and no result's time limit pays for it."""
    _ = numeric.falsify, theorems and numeric.LongRuns
