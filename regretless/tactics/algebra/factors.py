"""Cancel from a fact the factors whose signs are known.

With x > 0, the fact 0 <= x*(y - 1) is 0 <= y - 1. This keeps degrees low, and often leaves a linear fact.
"""

from __future__ import annotations

import math

from regretless.kernel import Poly
from regretless.tactics.algebra.facts import Fact, Part, absurd, follows, lemma, square, vanishing
from regretless.tactics.algebra.signs import Signs


def cancel(fact: Fact, signs: Signs) -> list[Fact] | None:
    """Simpler facts that together say the same, if there are any."""
    unit, factors = fact.factors
    if len(factors) == 1 == factors[0][1]:
        return None
    cancelled: list[Fact] = []
    kept: list[tuple[Poly, int]] = []
    for factor, power in factors:
        known = signs.of_irreducible(factor)
        if known and (known.fact.strict or fact.strict):
            unit *= known.sign**power
            cancelled += [known.fact] * power
        elif fact.strict and power > 1:
            if len(factors) == 1 and power == 2 and unit > 0:
                return None
            cancelled += [square(factor)] * (power // 2)
            kept += [(factor, 1)] * (power % 2)
        else:
            kept.append((factor, power))
    if not cancelled:
        return _root(fact) if len(kept) == 1 else None
    poly = math.prod((factor**power for factor, power in kept), start=Poly.number(unit))
    rest = follows(poly, fact.relation, [Part(1, (fact,))], cancelled)
    results = [rest]
    for sign in dict.fromkeys(factor for factor in cancelled if not factor.strict):
        others = [rest, *cancelled]
        others.remove(sign)
        results.append(follows(sign.poly, "lt", [Part(1, (fact,))], others))
        results[-1].focal = False
    return results


def _root(fact: Fact) -> list[Fact]:
    """What an equation or a weak inequality about a power says of its base."""
    unit, ((base, power),) = fact.factors
    if fact.is_equation or (power % 2 == 0 and unit < 0):
        return [vanishing(base, fact, power)]
    if power % 2 == 0:
        return []
    signed = base if unit > 0 else -base
    return [lemma(signed, "le", lambda no: absurd([Part(1, (fact,)), Part(abs(unit), [no] * power)]), fact.focal)]
