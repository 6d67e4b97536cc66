"""Keeping a pass from being empty: some point must meet the hypotheses."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from regretless import kernel, tactics
from regretless.checking.stages import proving, refuting
from regretless.checking.stages.check import Check
from regretless.terms import TRUE, Statement, node, num


def require_points(check: Check) -> None:
    if check.finding is not None or check.contradiction is not None:
        return
    proposition, seed = check.proposition, check.settings.seed
    for examination in check.examinations.values():
        if not examination.reason or proposition.cited:
            continue
        if proposition.instances is not None:
            check.gaps.append(f"none of its instances met the hypotheses: {examination.reason}")
        else:
            check.warn(f"no drawn instance met the hypotheses: {examination.reason}")
    if not check.has_point:  # a proved claim may be too large to evaluate, although its hypotheses are not
        found = refuting.falsify(check, replace(check.statement, conclusion=TRUE), seed=seed)
        check.is_satisfiable = check.theorem is not None and found is not None and found.admissible is not None
    if not check.has_point:
        seek_contradiction(check)
    if not check.has_point and check.contradiction is None:
        refuting.search(check, deep=True)
    check.is_nonempty = check.has_point
    if not check.has_point and not proposition.cited:
        check.gaps.append("no point was found that meets the hypotheses and can be evaluated")
    if check.has_instances and not proposition.cited and not any(e.nontrivial for e in check.examinations.values()):
        _require_nontrivial_point(check)


def seek_contradiction(check: Check, *, briefly: bool = False) -> None:
    if theorem := _contradiction(check, check.statement, briefly):
        check.accept_contradiction(theorem)


def _contradiction(check: Check, statement: Statement, briefly: bool) -> kernel.Theorem | None:
    work = partial(tactics.prove_vacuous, statement)
    return check.attempt("search", "the search for a contradiction", 0.5, work, proving.patience(check, briefly))


def _require_nontrivial_point(check: Check) -> None:
    """A theorem is tested where every size is at least 2, unless its hypotheses rule that out."""
    statement = check.statement
    sizes = [size for variable in statement.variables for size in variable.shape if size is not None]
    if bounds := [node("le", num(2), size) for size in dict.fromkeys(sizes) if size.free]:
        larger = replace(statement, hypotheses=(*bounds, *statement.hypotheses))
        found = refuting.falsify(check, larger, seed=check.settings.seed)
        if (found is None or found.admissible is None) and not _contradiction(check, larger, False):
            check.gaps.append("no admissible point was found with every size at least 2; give it `instances`")
