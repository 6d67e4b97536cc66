"""Assuming finitely many instances of a hypothesis such as `subgaussian`, which the kernel is not given whole.

They stay open assumptions of the theorem. The verdict asks which instance each one is, and checks that for itself.
"""

from __future__ import annotations

from weakref import WeakKeyDictionary

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.terms import Statement, Term, node
from regretless.terms.consequences import Instance, consequence

_assumed: WeakKeyDictionary[Term, dict[Instance, None]] = WeakKeyDictionary()


def assume_instance(statement: Statement, instance: Instance) -> Theorem | None:
    if (formula := consequence(statement, instance)) is None:
        return None
    theorem = K.assume(formula)
    _assumed.setdefault(theorem.conclusion, {})[instance] = None
    return theorem


def instances_in(theorem: Theorem) -> list[Instance]:
    return [instance for formula in theorem.assumptions for instance in _assumed.get(formula, ())]


def with_instances_as_hypotheses(theorem: Theorem) -> Theorem:
    """A statement's theorem with nothing left open, as a lemma must be."""
    for formula in sorted(theorem.assumptions, key=lambda formula: formula.key):
        both = node("and", formula, theorem.conclusion.args[0])
        first, second = K.split(K.assume(both))
        theorem = K.discharge(both, K.modus_ponens(K.modus_ponens(K.discharge(formula, theorem), first), second))
    return theorem
