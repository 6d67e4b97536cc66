"""Prove claims about random variables, by turning them into plain ones.

A mean is a weighted sum over the hidden outcomes. Means are brought to one form, inequalities that hold at each outcome
are averaged, and then every mean becomes an unknown number for the methods that know nothing of probability.

| | |
| --- | --- |
| `means`, `lemmas` | a mean or a conditional mean, and its rules |
| `facts`, `instances` | the hypotheses, taken apart; instances of those about laws |
| `dependence`, `canonical` | what is known or independent; linearity, the tower rule and factorisation |
| `plain` | the problem that is left |
| `moments`, `tails`, `exponential` | what to average: Jensen and Cauchy-Schwarz, Markov and unions, Chernoff's method |
| `method` | the order in which these are tried |
"""

from regretless.kernel import Theorem
from regretless.tactics.core.context import Context
from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH, Method, Theory
from regretless.terms import Term
from regretless.terms.outcomes import OUTCOMES


def _by_means(context: Context, goal: Term, effort: int) -> Theorem | None:
    if OUTCOMES not in goal.free and not any(OUTCOMES in formula.free for formula in context.assumed):
        return None
    from regretless.tactics.probability.method import by_means

    return by_means(context, goal, effort)


PROBABILITY = Theory(methods=(Method("means", _by_means, (ROUTINE, THOROUGH, FULL)),))
