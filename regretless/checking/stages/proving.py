"""Getting a theorem from the kernel: by search where no proof is written, and by replay where one is."""

from __future__ import annotations

from dataclasses import replace

from regretless import tactics
from regretless.checking.clock import OutOfTime
from regretless.checking.laws import why_unprovable
from regretless.checking.stages import steps
from regretless.checking.stages.check import Check
from regretless.checking.suggestions.impasse import impasse
from regretless.tactics import library
from regretless.tactics.core.method import ROUTINE

MOMENT = 0.1  # seconds of processor time, in which most proofs are found
BRIEF = 1.0  # seconds of processor time, in which nearly every proof that is ever found is found
_FOR_MEANS = 9  # times as long: a proof about random variables is made of several such, and is not resumed
_SLOW = 2.0  # seconds of processor time, in which nearly every true step is proved
_WELL_TESTED = 30  # instances
_FOR_A_STEP = 2  # times a claim's patience, so that a written proof passes on a slower machine too


def patience(check: Check, briefly: bool = False) -> float | None:
    """The processor time for one search. Those that are not brief share what the settings allow."""
    if briefly:
        return BRIEF * (_FOR_MEANS if check.statement.is_random else 1)
    return check.patience_left(at_least=BRIEF if check.statement.is_random else None)


def search(check: Check, *, briefly: bool = False, seconds: float | None = None) -> None:
    """The automatic prover, which also looks in the library."""
    proposition = check.proposition
    if proposition.cited or not proposition.automatic or (proposition.expect == "tested" and not briefly):
        return

    if obstacle := why_unprovable(check.statement):
        check.warn(obstacle)
        return

    def prove() -> bool:
        try:
            check.accept_proof(proposition.prove())
        except tactics.Stuck as stuck:
            check.impasses = [] if proposition.is_claim else [impasse(proposition, stuck)]
        return True

    if check.is_open:
        seconds = seconds or patience(check, briefly)
        is_done = check.attempt("search", "the prover", 0.8, prove, seconds)
        if not is_done and not briefly and not check.cut_short:
            check.warn(f"the prover gave up after {check.spent:.0f} s; a timeout lets it search for longer")


def replay(check: Check, *, is_wary: bool = True) -> None:
    """The written proof, to its end. A step that is false gets only a short search.

    Instances show most false steps beforehand. Where they have hardly tested one, and its proof is slow to come, a
    counterexample is looked for before the replay starts again.
    """
    proposition = check.proposition
    if check.is_refuted and any(step.verdict == "refuted" for step in check.steps):
        return  # it is known where the proof breaks
    lines = [_limited(check, k, is_wary) for k in range(len(check.steps))]

    def prove() -> tactics.Stuck | tactics.Slow | None:
        try:
            with tactics.steps_within(check.settings.patience and _FOR_A_STEP * check.settings.patience):
                check.accept_proof(proposition.prove(lines))
        except (tactics.Stuck, tactics.Slow) as stopped:
            return stopped
        except OutOfTime as interruption:
            if interruption.stuck is None:
                raise
            check.cut_short = True
            return interruption.stuck
        return None

    stopped = check.attempt("search", "the prover", 0.9, prove)
    if isinstance(stopped, tactics.Slow):
        steps.refute(check, [stopped.step])
        replay(check, is_wary=False)
    elif stopped is not None:
        for each in (stopped, *stopped.later):
            _record(check, each)
    elif check.theorem is None:
        check.gaps.append(f"the proof breaks: {check.warnings[-1]}")


def _limited(check: Check, index: int, is_wary: bool) -> tactics.Line:
    line, known = check.proposition.script.lines[index], check.steps[index]
    if known.reason:
        return replace(line, effort=ROUTINE)
    is_trusted = check.is_run or known.evidence.points >= _WELL_TESTED or library.has(check.proposition)
    return replace(line, brief=_SLOW) if is_wary and not is_trusted else line


def _record(check: Check, stuck: tactics.Stuck) -> None:
    check.impasses.append(impasse(check.proposition, stuck))
    if stuck.step is None:
        done = "every step is proved, but " if check.steps and len(check.impasses) == 1 else ""
        check.gaps.append(f"{done}the proof breaks at the conclusion: {stuck}")
    elif not (known := check.steps[stuck.step]).reason:
        check.steps[stuck.step] = replace(known, verdict="unknown", reason=str(stuck))
        check.gaps.append(steps.breaks_at(check, stuck.step))
