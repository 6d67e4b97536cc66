"""Tests a formula of the kernel's total logic, in which free variables are universal."""

from __future__ import annotations

from regretless.numeric.construction.grounding import prenex
from regretless.numeric.trials.examination import Examination, examine
from regretless.numeric.trials.instances import Instances
from regretless.numeric.trials.precise import Total
from regretless.terms import Term


def test_formula(formula: Term, seed: int = 0, count: int = 40) -> Examination:
    """Premises are met by construction, so that a guarded axiom is exercised."""
    return examine(prenex(formula), instances=Instances(count=count), seed=seed, numbers=Total)


test_formula.__test__ = False  # type: ignore[attr-defined]
