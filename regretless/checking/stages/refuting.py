"""Looking for a point at which the statement fails: the author's witness first, and then the falsifier's searches."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from regretless import numeric
from regretless.checking.stages.check import Check, settle
from regretless.terms import Statement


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


def search(check: Check, *, deep: bool = False, seed: int | None = None) -> None:
    """The falsifier's quick pass or its deep one, unless that is done already."""
    seed = check.settings.seed if seed is None else seed
    is_buildable = any(earlier.points for earlier in check.searches.values())
    if check.is_refuted or (seed, deep) in check.searches or (deep and check.has_instances and not is_buildable):
        return  # in the last case only its algorithm meets the hypotheses
    if (found := falsify(check, check.statement, deep=deep, seed=seed)) is None:
        return
    check.searches[seed, deep] = found
    check.accept_finding(found.finding)
    check.is_satisfiable |= found.admissible is not None
    if not check.has_instances:
        known = check.evidence
        check.evidence = replace(
            known, points=known.points + found.points, least_slack=found.least_slack or known.least_slack
        )


def falsify(check: Check, statement: Statement, *, seed: int, deep: bool = False) -> numeric.Search | None:
    """One search, on any statement."""
    work = partial(numeric.falsify, statement, settle, seed=seed, deep=deep)
    return check.attempt("numerics", "the search for a counterexample", 0.7 if deep else 0.5, work)


def sample_plot(check: Check) -> None:
    if check.finding is not None and check.is_refuted:
        from regretless.checking.curve import sample_curve

        work = partial(sample_curve, check.statement, check.finding.values)
        check.curve = check.attempt("numerics", "the plot", 0.2, work) or ()
