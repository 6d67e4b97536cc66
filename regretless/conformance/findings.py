"""The first round at which a run departs from the theorem's algorithm, and what should have been played there.

Each hypothesis about the policy's decisions is evaluated at all rounds at once. The decision that was due is read off
an equation that gives it, or else solved for by least squares, and is reported only if it mends the run.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from regretless.conformance.outcome import Finding
from regretless.conformance.protocols import UNDERFLOW, Malformed, Run, describe
from regretless.conformance.specification import Specification
from regretless.numeric.runs.clauses import Clause, entry_of
from regretless.numeric.runs.evaluation import Evaluator, Scope
from regretless.numeric.runs.intervals import Array
from regretless.terms import Fn, Term, subterms
from regretless.terms.text import RELATIONS


def broken_condition(spec: Specification, run: Run) -> str | None:
    """What puts the run outside the theorem, whatever the policy did."""
    evaluator = spec.evaluator(run)
    for name, formula in spec.definitions.items():
        is_parameter = not isinstance(formula.sort, Fn) and spec.needs(formula) <= spec.parameters
        if is_parameter and not np.isfinite(evaluator.number(formula, {}).middle):
            return f"{name} = {formula} is defined"
    return next((repr(c.formula) for c in spec.conditions if c.failures(evaluator, _limit(run))[1].any()), None)


def first_finding(spec: Specification, run: Run) -> Finding | None:
    return min(_findings(spec, run), key=lambda finding: finding.round, default=None)


def misbehaviour(spec: Specification, run: Run) -> Iterator[Finding]:
    """What is wrong whatever the theorem."""
    x, allowance = run.decisions, spec.tolerance
    for t in np.flatnonzero((x.min(axis=1) < -allowance) | (abs(x.sum(axis=1) - 1) > allowance))[:1]:
        message = "probabilities() gave numbers that are not a distribution"
        yield Finding("protocol", int(t), message, run.history(t), actual=x[t].tolist())
    if run.error is not None:
        kind: Literal["protocol", "exception"] = "protocol" if isinstance(run.error, Malformed) else "exception"
        yield Finding(kind, run.error_round, describe(run.error), run.history(len(run.moves)))


def expected(spec: Specification, run: Run, finding: Finding) -> Any:
    """A decision that would have met the hypothesis, or None if none is found; of choices, all that are allowed."""
    round_ = finding.round

    def playing(x: Array) -> Run:
        return replace(run, decisions=np.vstack([run.decisions[:round_], x]), error=None)

    n = run.game.n
    if spec.protocol.chooses:
        return [arm for arm in range(n) if first_finding(spec, playing(np.eye(n)[arm])) is None] or None
    equations = [clause for clause in [*spec.unrolled, *spec.tested] if clause.claim.op == "eq"]

    def at_round(clause: Clause, evaluator: Evaluator, *parts: Term) -> list[Array]:
        scope, applies = clause.applies(evaluator, _limit(run))
        now = applies & (_rounds(spec, clause, evaluator, scope, run) == round_)
        now, *values = np.broadcast_arrays(now, *(evaluator.number(part, scope).middle for part in parts))
        return [value[now] for value in values]

    def candidates() -> Iterator[Array]:
        for clause in equations:  # one may give the decision outright
            for entry, value in (clause.claim.args, clause.claim.args[::-1]):
                if entry_of(entry, spec.decision) is not None:
                    yield at_round(clause, spec.evaluator(run), value, entry)[0]
        if equations:
            from scipy.optimize import least_squares
            from scipy.special import softmax

            def residuals(logits: Array) -> Array:
                evaluator = spec.evaluator(playing(softmax(logits)))
                gaps = [np.subtract(*at_round(clause, evaluator, *clause.claim.args)) for clause in equations]
                return np.nan_to_num(np.concatenate([*gaps, [logits.sum()]]), posinf=1e9, neginf=-1e9)

            yield softmax(least_squares(residuals, np.zeros(n), xtol=1e-13, gtol=None, max_nfev=200 // n).x)

    def mends(x: Array) -> bool:
        others = _findings(spec, playing(x))
        return all(other.kind == "hypothesis" and other.hypothesis is not finding.hypothesis for other in others)

    found = next((x for x in candidates() if x.shape == (n,) and mends(x)), None)
    return None if found is None else np.where(found < UNDERFLOW, 0, found).tolist()


def _findings(spec: Specification, run: Run) -> Iterator[Finding]:
    evaluator = spec.evaluator(run)
    for clause in spec.tested:
        yield from _failure(spec, clause, evaluator, run)
    for clause in spec.unrolled:  # underflow counts only once it has made a difference
        yield from _failure(spec, clause, spec.evaluator(run, absolute=spec.tolerance), run)
    yield from misbehaviour(spec, run)


def _failure(spec: Specification, clause: Clause, evaluator: Evaluator, run: Run) -> Iterator[Finding]:
    scope, fails = clause.failures(evaluator, _limit(run))
    if not fails.any():
        return
    fails, rounds, *indices = np.broadcast_arrays(fails, _rounds(spec, clause, evaluator, scope, run), *scope.values())
    first = np.unravel_index(np.where(fails, rounds, np.inf).argmin(), fails.shape)
    point = {
        index: np.reshape(values[first], (1,) * (k + 1))
        for k, (index, values) in enumerate(zip(scope, indices, strict=True))
    }
    compared = clause.claim.args if clause.claim.op in RELATIONS else ()
    t = max(0, min(int(rounds[first]), len(run.decisions) - 1))
    played = run.decisions[t] if len(run.decisions) else np.zeros(1)
    yield Finding(
        "hypothesis",
        t,
        repr(clause.formula),
        run.history(t),
        actual=int(played.argmax()) if spec.protocol.chooses else played.tolist(),
        at={index.data[0]: int(value.item()) for index, value in point.items()},
        sides=tuple(spec.evaluator(run, absolute=0).number(side, point).middle.item() for side in compared),
        hypothesis=clause.formula,
    )


def _rounds(spec: Specification, clause: Clause, evaluator: Evaluator, scope: Scope, run: Run) -> Array:
    """For each point of the scope, the latest decision that the clause names; failing that, the last of the run."""
    entries = (entry_of(part, spec.decision) for part in subterms(clause.claim, *clause.guards) if part.op == "app")
    rounds = [evaluator.integer(at[0], scope)[0] for at in entries if at and not at[0].depth]
    return np.max(np.broadcast_arrays(*rounds), axis=0) if rounds else np.array(len(run.decisions) - 1)


def _limit(run: Run) -> float:
    """A run that was cut short has nothing to say of later rounds."""
    return np.inf if len(run.moves) == run.game.horizon else max(len(run.decisions), run.game.n) + 1
