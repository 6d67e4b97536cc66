"""Reasons: what a step may name. Each gives the search some theorems, which it may or may not need."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.core.context import FULL, ROUTINE, THOROUGH, Context
from regretless.tactics.core.derived import at, core, generalized, instance
from regretless.tactics.theories import paths, sum_lemmas
from regretless.terms import HISTORY, Term, conjuncts, lower
from regretless.terms.trees import OMEGA


class Unmet(Exception):
    """A reason cannot be used here. The message says what is missing."""


@dataclass(frozen=True)
class Reason:
    name: str  # for the report; empty if there is nothing to say
    theorems: Callable[[Context], Sequence[Theorem]]
    examples: tuple[Term, ...] = ()  # values to try where something is to exist


def lemma(name: str, proof: Callable[[], Theorem], *choices: Mapping[Term, Term]) -> Reason:
    """A proved result at each choice of values. The variables that a choice leaves out are found by matching."""

    def theorems(context: Context) -> list[Theorem]:
        general = proof()
        result = []
        for values in choices:
            theorem = general
            for variable in sorted(general.conclusion.free - set(values), key=K.by_key):
                theorem = generalized(variable, theorem)
            theorem = K.instantiate(theorem, {variable: lower(value) for variable, value in values.items()})
            result.append(_discharged(context, name, theorem, len(choices) == 1))
        return result

    return Reason(name, theorems)


def _discharged(context: Context, name: str, theorem: Theorem, is_only: bool) -> Theorem:
    """Meet a lemma's hypotheses now if that can be done; otherwise they stay conditions, for the search to meet."""
    formula = theorem.conclusion
    if formula.op != "implies" or any(variable.data[0].startswith("#") for variable in formula.free):
        return theorem
    for hypothesis in conjuncts(formula.args[0]):
        efforts = (ROUTINE, THOROUGH) if is_only else (ROUTINE,)
        if not any(context.prove(hypothesis, effort) for effort in efforts):
            context.session.unmet.append(hypothesis)
            return theorem
    return context.meet(theorem) or theorem


def fact(formula: Callable[[], Term], values: Sequence[Term] = ()) -> Reason:
    """A hypothesis or an earlier step, with values for its outermost quantifiers."""

    def theorems(context: Context) -> list[Theorem]:
        result = []
        for part in conjuncts(core(formula())):
            if (theorem := context.prove(part, ROUTINE)) is None:
                raise Unmet(f"this is not known here: {part}")
            if part.op == "forall" and part.args[0].sort[0] == HISTORY:
                theorem = context.meet(at(theorem, OMEGA.term)) or theorem
            theorem = at(theorem, *map(core, values))
            while values and theorem.conclusion.op == "implies" and (further := context.meet(theorem, ROUTINE)):
                theorem = further
            result.append(theorem)
        return result

    return Reason("", theorems)


def for_each(variables: Sequence[Term], reason: Reason) -> Reason:
    """A reason that mentions placeholders, for all their values."""

    def theorems(context: Context) -> list[Theorem]:
        result = list(reason.theorems(context))
        for variable in reversed(variables):
            result = [generalized(variable, theorem) for theorem in result]
        return result

    return Reason(reason.name, theorems)


def induction(name: str, motive: Term, low: Term, high: Term) -> Reason:
    """The motive holds from low to high, both included, given its base case and step."""

    def theorems(context: Context) -> list[Theorem]:
        rule = instance(sum_lemmas.bounded_induction(), p=motive, low=low, high=high)
        return [context.meet(rule, ROUTINE) or rule]

    return Reason(f"induction on {name}", theorems)


def increasing(curve: Term, start: Term, end: Term) -> Reason:
    """curve(start) <= curve(end), by the sign of the derivative."""

    def theorems(context: Context) -> list[Theorem]:
        f, a, b = core(curve), core(start), core(end)
        if paths.differentiate(context, f, a, b, THOROUGH) is None:
            raise Unmet(f"cannot differentiate {curve} from {start} to {end}")
        for effort in range(ROUTINE, FULL + 1):
            if proof := paths.increasing(context, f, a, b, effort):
                return [proof]
        raise Unmet(f"cannot show that {start} <= {end} and that the derivative of {curve} is >= 0 in between")

    return Reason("the sign of the derivative", theorems)
