"""Looking for a point at which the statement fails: the author's witness first, and then the falsifier's searches."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import Any

from regretless import numeric
from regretless.checking.stages.check import Check, settle
from regretless.result import Evidence
from regretless.terms import FALSE, Statement, Term
from regretless.terms.text import to_text

_ON_A_CITATION = 1.0  # seconds of processor time for the deep search, which on a true one only runs out
SHORT_TURN = 0.4  # seconds of processor time for the deep search, before the prover has had more than a moment
BEFORE_A_PROOF_OF_MEANS = 1.2  # the same for random variables, where the prover then takes one long turn
BEFORE_THE_LONG_PROOF = 2.0  # seconds of processor time, so that a true claim leaves the prover most of its limit
_AFTER_A_PROOF = 1.5  # seconds of processor time. Where a written proof is stuck, its author is waiting to hear where


def try_witness(check: Check) -> None:
    if check.proposition.witness is not None and (mistake := try_point(check, dict(check.proposition.witness))):
        check.warn(f"wrong witness: {mistake}")


def try_point(check: Check, values: dict[str, Any]) -> str:
    """Judge a point that is said to break the statement. If it does not, say why."""

    def certify() -> str:
        try:
            check.accept_finding(numeric.certify(check.statement, values, settle))
        except numeric.WrongWitness as error:
            return str(error)
        return ""

    return check.attempt("numerics", "the check of the witness", 0.5, certify) or ""


def search(check: Check, *, deep: bool = False, seed: int | None = None, seconds: float | None = None) -> None:
    """The falsifier's quick pass or its deep one, unless that is done already. It gives way after so many `seconds`."""
    seed = check.settings.seed if seed is None else seed
    is_buildable = any(earlier.admissible is not None for earlier in check.searches.values())
    if check.is_refuted or (seed, deep) in check.searches or (deep and check.has_instances and not is_buildable):
        return  # in the last case only its algorithm meets the hypotheses
    is_citation = check.proposition.cited and not check.proposition.expect
    if is_citation and seconds:
        return  # it has no proof to wait for, so one search will do
    patience = _patience(check, deep, seconds)
    if (found := falsify(check, check.statement, deep=deep, seed=seed, patience=patience)) is None:
        return
    check.searches[seed, deep] = found
    check.accept_finding(found.finding)
    check.is_satisfiable |= found.admissible is not None
    if not check.has_instances:
        check.evidence = _with(
            check.evidence, found if check.proposition.is_claim else replace(found, points=found.judged)
        )


def _patience(check: Check, deep: bool, seconds: float | None) -> float | None:
    """The processor time for a search. It has no end of its own where the author expects a counterexample."""
    proposition = check.proposition
    if proposition.expect not in (None, "true", "tested"):
        return seconds
    if proposition.cited and deep:
        return _ON_A_CITATION
    if check.impasses and proposition.written:
        return _AFTER_A_PROOF
    return seconds or (check.patience_left() if deep else None)


def look_ahead(check: Check) -> None:
    """A claim that fails only at a large size need not wait for the prover to give up."""
    if check.statement.is_random:
        return
    work = partial(numeric.look_ahead, check.statement, settle, seed=check.settings.seed)
    check.accept_finding(check.attempt("numerics", "the search for a counterexample", 0.5, work))


def _with(known: Evidence, found: numeric.Search) -> Evidence:
    """Two searches may meet the same points, so their counts are not added."""
    sizes = {name: max(known.sizes.get(name, size), size) for name, size in (known.sizes | found.sizes).items()}
    slacks = filter(None, (known.least_slack, found.least_slack))
    least = min(slacks, key=float, default=None)
    return replace(known, points=max(known.points, found.points), least_slack=least, sizes=sizes)


def falsify(
    check: Check,
    statement: Statement,
    *,
    seed: int,
    deep: bool = False,
    fixed: Mapping[str, Any] | None = None,
    patience: float | None = None,
) -> numeric.Search | None:
    """One search, on any statement. `fixed` gives the values of some variables."""
    work = partial(numeric.falsify, statement, _prover_for(statement), seed=seed, deep=deep, fixed=fixed)
    return check.attempt("numerics", "the search for a counterexample", 0.7 if deep else 0.5, work, patience)


@lru_cache(maxsize=1)
def _prover_for(statement: Statement) -> Callable[[Term], bool]:
    """It remembers its answers. A search that gives way while a point is being certified meets that point again."""
    return cache(settle)


def has_admissible_point(
    check: Check,
    statement: Statement,
    *,
    deep: bool = False,
    fixed: Mapping[str, Any] | None = None,
    patience: float | None = None,
) -> bool:
    """Whether a search certifies one. Each is a counterexample to `false`, so the search stops at the first."""
    absurd = replace(statement, conclusion=FALSE, presumes=())
    work = partial(numeric.falsify, absurd, settle, seed=0, deep=deep, fixed=fixed)
    found = check.attempt("numerics", "the search for an admissible point", 0.5, work, patience)
    return found is not None and found.admissible is not None


def cause(check: Check, statement: Statement, finding: numeric.Finding) -> str:
    """Where a conclusion is undefined: the part of it that is, and why."""
    if finding.verdict != "undefined" or statement.is_random:
        return finding.reason
    from regretless.numeric.search.culprits import undefined_part

    found = check.attempt(
        "numerics", "naming the undefined part", 0.2, partial(undefined_part, statement, finding.values)
    )
    if found is None:
        return finding.reason
    where = ", ".join(f"{index} = {value}" for index, value in found[1].items())
    return f"{to_text(found[0])} has no value{where and ' for '}{where}: {finding.reason}"


def illustrate(check: Check) -> None:
    """Name what is undefined at the point that was found, or sample a plot round a counterexample."""
    if check.finding is not None and check.is_undefined:
        check.finding = replace(check.finding, reason=cause(check, check.statement, check.finding))
    if check.finding is not None and check.is_refuted and not check.statement.is_random:
        from regretless.checking.curve import sample_curve

        work = partial(sample_curve, check.statement, check.finding.values)
        check.curve = check.attempt("numerics", "the plot", 0.2, work) or ()
