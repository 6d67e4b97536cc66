"""Find a contradictory combination of given parts, by linear programming.

A few rows go straight to the exact simplex. With many, a floating-point solver first says which rows matter, and the
exact one runs on those alone.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from regretless.kernel import Monomial, Poly
from regretless.tactics.algebra.facts import Part
from regretless.tactics.algebra.simplex import Tableau
from regretless.tactics.budget import Meter

MOST_EXACT = 60  # rows; for more, floating point first says which of them to use


class Row(NamedTuple):
    """The polynomial that a part of weight 1 expands to, and its relation to 0."""

    poly: Poly
    relation: str
    part: Part


def combination(rows: Sequence[Row], budget: Meter, floating: bool) -> list[Part] | None:
    rows = _cancellable(rows, budget)
    if floating and len(rows) > MOST_EXACT:
        budget.spend(500 + sum(len(row.poly.terms) for row in rows))
        rows = _floating_support(rows)
    tableau = Tableau()
    rows = sorted(rows, key=lambda row: len(row.poly.terms))
    for index, row in enumerate(rows):
        budget.spend(4 * len(row.poly.terms))
        tableau.add(index, row.poly.terms, row.relation)
    weights = tableau.conflict(budget.left)
    budget.spend(tableau.work)
    if weights is None:
        return None
    return [rows[index].part._replace(weight=weight) for index, weight in weights.items() if weight]


def _cancellable(rows: Sequence[Row], budget: Meter) -> Sequence[Row]:
    """Drop the rows with a monomial that no other row can cancel."""
    signed: list[tuple[Row, list[tuple[Monomial, bool]], list[tuple[Monomial, bool]]]] = []
    for row in rows:
        has = [(monomial, value > 0) for monomial, value in row.poly.terms.items() if monomial]
        needs = [(monomial, not sign) for monomial, sign in has]
        signed.append((row, has, needs))
    while True:
        budget.spend(2 * len(signed))
        offered = {term for row, has, _ in signed if row.relation != "eq" for term in has}
        equations = Counter(term[0] for row, has, _ in signed if row.relation == "eq" for term in has)
        kept = [
            (row, has, needs)
            for row, has, needs in signed
            if all(
                term in offered or term[0] in equations
                if row.relation != "eq"
                else term in offered or (term[0], not term[1]) in offered or equations[term[0]] > 1
                for term in needs
            )
        ]
        if len(kept) == len(signed):
            return [row for row, _, _ in kept]
        signed = kept


def _floating_support(rows: Sequence[Row]) -> list[Row]:
    """The rows of a vertex at which everything cancels, and the strict rows and the constant have weight 1."""
    import highspy

    place: dict[Monomial | None, int] = {None: 0, (): 1}
    starts, indices, values = [0, 2], [0, 1], [1.0, 1.0]
    for row in rows:
        largest = max(map(abs, row.poly.terms.values()))
        indices += [place.setdefault(monomial, len(place)) for monomial in row.poly.terms]
        values += [float(value / largest) for value in row.poly.terms.values()]
        if row.relation == "lt":
            indices.append(0)
            values.append(1.0)
        starts.append(len(indices))
    program = highspy.HighsLp()
    program.num_col_, program.num_row_ = len(rows) + 1, len(place)
    program.col_cost_ = [0.0, *(0.0 if row.relation == "eq" else 1.0 if row.part.strict else 30.0 for row in rows)]
    program.col_lower_ = [0.0, *(-highspy.kHighsInf if row.relation == "eq" else 0.0 for row in rows)]
    program.col_upper_ = [highspy.kHighsInf] * (len(rows) + 1)
    program.row_lower_ = program.row_upper_ = [1.0] + [0.0] * (len(place) - 1)
    program.a_matrix_.start_, program.a_matrix_.index_, program.a_matrix_.value_ = starts, indices, values
    solver = highspy.Highs()
    for option, value in {"output_flag": False, "threads": 1, "simplex_iteration_limit": 3000}.items():
        solver.setOptionValue(option, value)
    solver.passModel(program)
    if solver.run() == highspy.HighsStatus.kError:  # if the caller has used HiGHS, the number of threads is fixed
        solver.setOptionValue("threads", 0)
        solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [row for row, weight in zip(rows, solver.getSolution().col_value[1:], strict=True) if weight]
