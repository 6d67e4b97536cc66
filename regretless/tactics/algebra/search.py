"""Nonlinear arithmetic."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations_with_replacement

from regretless.kernel import UNIT, Poly, Product, Theorem, arithmetic, polynomial
from regretless.tactics.algebra.linear import is_comparison, linear
from regretless.tactics.algebra.simplex import Tableau


def nonlinear(facts: Sequence[Theorem], effort: int = 2) -> Theorem | None:
    if proof := linear(facts):
        return proof
    facts = [f for f in facts if is_comparison(f)][: 12 * effort]
    side = {f: polynomial(f.conclusion.args[1]) for f in facts}
    atoms = list(dict.fromkeys(a for f in facts for a in side[f].atoms()))
    signs = [f for f in facts if f.conclusion.op != "eq"]
    rows = [(side[f], f.conclusion.op, (f,), UNIT) for f in facts]
    rows += [(Poly.product(a, a), "le", (), Poly.product(a)) for a in atoms]
    rows += [(side[f] * Poly.product(a), "eq", (f,), Poly.product(a)) for f in facts if f not in signs for a in atoms]
    for size in range(2, 4 if len(signs) < 9 else 3):
        for group in combinations_with_replacement(signs, size):
            p = side[group[0]] * side[group[1]] * (side[group[2]] if size == 3 else UNIT)
            rows.append((p, "lt" if all(f.conclusion.op == "lt" for f in group) else "le", group, UNIT))
    tableau = Tableau()
    for index, row in enumerate(rows):
        tableau.add(index, row[0].terms, row[1])
    weights = tableau.conflict(200)
    if weights is None:
        return None
    return arithmetic(
        [Product(w, *rows[i][2:]) for i, w in weights.items() if rows[i][1] != "eq"],
        [(rows[i][3].scale(w), rows[i][2][0]) for i, w in weights.items() if rows[i][1] == "eq"],
    )
