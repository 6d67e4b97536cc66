"""Cut the region that the linear facts describe into simplices, until on each some fact fails termwise.

A simplex has nonnegative linear coordinates, one more than there are atoms, and every fact is a form in them.
A cut compares two coordinates and replaces the larger by the difference. For symmetric inequalities this is
ordering the variables and substituting differences; on a box, Bernstein's method; in one variable, Vincent's.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations
from operator import mul

from flint import fmpq, fmpq_mat, fmpq_mpoly, fmpq_mpoly_ctx

from regretless.kernel import UNIT, Poly, Theorem
from regretless.tactics.algebra.facts import ONE, Branch, Fact, Part, absurd, both_ways, cases, total
from regretless.tactics.algebra.polynomials import degree
from regretless.tactics.algebra.problem import Problem, Satisfiable
from regretless.tactics.budget import Exhausted, Meter
from regretless.terms import Term

MOST_ATOMS = 6
DEEPEST = 60

Plan = Callable[
    [list[Fact], dict[int, Fact]], Theorem | None
]  # given the coordinates, and the negatives of those that are 0


def unbounded_atom(problem: Problem) -> Term | None:
    """An atom whose sign must be settled before the region lies in a simplex."""
    atoms = list(problem.occurrences())
    if len(atoms) > MOST_ATOMS:
        return None
    frame = _frame(problem, atoms)
    free = (atom for atom in atoms if _rank([*frame, ONE], atoms, Poly.product(atom)) > len(frame) + 1)
    return next(free, None)


def subdivide(problem: Problem) -> Theorem | None:
    atoms = list(problem.occurrences())
    if len(atoms) > MOST_ATOMS or len(frame := _frame(problem, atoms)) < len(atoms):
        return None
    frame.append(ONE)
    context = fmpq_mpoly_ctx.get(("x", len(frame)), "lex")
    inverse = _matrix([fact.poly for fact in frame], atoms).inv().tolist()
    values = [sum(map(mul, row, context.gens()), context.constant(0)) for row in inverse]
    forms = []
    for fact in [ONE, *chain(*map(both_ways, problem.facts))]:
        top = max(1, degree(fact.poly))
        terms = {(*map(m.count, atoms), top - len(m)): value for m, value in fact.poly.terms.items()}
        problem.budget.spend(len(terms) * top)
        forms.append((fact, context.from_dict(terms).compose(*values)))
    strict = frozenset(k for k, fact in enumerate(frame) if fact.strict)
    return _cover(_Cell(forms, strict), problem.budget)(frame, {})


def _matrix(polys: Sequence[Poly], atoms: list[Term]) -> fmpq_mat:
    return fmpq_mat([[poly.terms.get(m, 0) for m in [*((atom,) for atom in atoms), ()]] for poly in polys])


def _rank(facts: list[Fact], atoms: list[Term], further: Poly) -> int:
    return _matrix([*(fact.poly for fact in facts), further], atoms).rank()


def _frame(problem: Problem, atoms: list[Term]) -> list[Fact]:
    """As many linear facts as are independent of each other and of the constant, the simplest first."""
    linear = [fact for fact in problem.facts if degree(fact.poly) == 1 and not fact.is_equation]
    frame: list[Fact] = []
    for fact in sorted(linear, key=lambda fact: (len(fact.degrees), len(fact.poly.terms))):
        if _rank([*frame, fact], atoms, UNIT) == len(frame) + 2:
            frame.append(total([Part(1 / fact.poly.content(), (fact,))]))
    return frame


@dataclass(frozen=True)
class _Cell:
    forms: list[tuple[Fact, fmpq_mpoly]]
    strict: frozenset[int]  # the coordinates known to be positive
    zero: frozenset[int] = frozenset()
    above: tuple[tuple[int, int], ...] = ()  # in this round of sorting, what each coordinate was last found to exceed
    depth: int = 0

    def on_face(self, form: fmpq_mpoly) -> fmpq_mpoly:
        return form.subs(dict.fromkeys(self.zero, 0)) if self.zero else form

    def weak(self, powers: Sequence[int]) -> list[int]:
        return [k for k, power in enumerate(powers) if power and k not in self.strict]


def _cover(cell: _Cell, budget: Meter) -> Plan:
    if cell.depth > DEEPEST:
        raise Exhausted(budget)
    mixed, kept, nearly = [], [], None
    for fact, form in cell.forms:
        face = cell.on_face(form)
        values = face.coeffs()
        budget.spend(10 + len(values) // 2)
        if max(values, default=0) <= 0 and (values or fact.strict):
            weak = [] if fact.strict else min(map(cell.weak, face.monoms()), key=len)
            if not weak:
                budget.spend(100 + 8 * len(form))  # what the kernel will take
                return _closing(fact, form)
            nearly = weak[0]
        elif min(values, default=0) < 0:
            mixed.append((fact, face))
        elif not fact.strict:
            continue
        kept.append((fact, form))
    cell = replace(cell, forms=kept, depth=cell.depth + 1)
    if nearly is not None:
        return _on_and_off_face(cell, nearly, budget)
    for fact, face in mixed:
        if face.total_degree() == 1:
            slopes = {powers.index(1): value for powers, value in face.terms()}
            up, down = max(slopes, key=slopes.__getitem__), min(slopes, key=slopes.__getitem__)
            scale = -slopes[up] / slopes[down]
            return _cut(cell, up, down, scale, fact.strict, False, budget)
    faces = [face for _, face in mixed]
    moving = [k for k in range(kept[0][1].context().nvars()) if any(face.degrees()[k] for face in faces)]
    corners = [[int(k == corner) for k in range(kept[0][1].context().nvars())] for corner in moving]
    if not faces or any(all(face(*point) > 0 for face in faces) for point in corners):
        raise Satisfiable
    above = dict(cell.above)
    pair = next(((i, j) for i, j in combinations(moving, 2) if above.get(i) == above.get(j)), None)
    if pair is None:
        cell, pair = replace(cell, above=()), (moving[0], moving[1])
    scale = _proportion(faces, *pair) if len(moving) == 2 or cell.depth > 2 * len(moving) else fmpq(1)
    return _cut(cell, *pair, scale, pair[0] in cell.strict, True, budget)


def _proportion(faces: list[fmpq_mpoly], i: int, j: int) -> fmpq:
    """Where to cut an edge: at a rational root, else towards the roots if they are all far off, else in the middle."""
    for face in faces:
        edge = face.subs({k: int(k == i) for k in range(face.context().nvars()) if k != j})
        for factor, _ in edge.factor()[1]:
            values = factor.coeffs()
            if factor.total_degree() == 1 and min(values) < 0 < max(values):
                return -values[1] / values[0]
    for face in faces:
        edge = face.subs({k: int(k == i) for k in range(face.context().nvars()) if k != j})
        bits = [(int(powers[j]), value.p.bit_length() - value.q.bit_length()) for powers, value in edge.terms()]
        if bits and min(edge.coeffs()) < 0 < max(edge.coeffs()):
            (top, lead), (bottom, last) = bits[0], bits[-1]
            least = min((last - size) // (power - bottom) for power, size in bits[:-1]) - 2
            most = max((size - lead) // (top - power) for power, size in bits[1:]) + 2
            return fmpq(2) ** (least if least > 0 else min(most, 0))
    return fmpq(1)


def _cut(cell: _Cell, i: int, j: int, scale: fmpq, strict: bool, sorting: bool, budget: Meter) -> Plan:
    """Compare scale * coordinate i with coordinate j. `strict` says which side leaves out the tie."""
    plans = []
    for larger, smaller, is_strict in ((i, j, strict), (j, i, not strict)):
        x = list(cell.forms[0][1].context().gens())
        x[larger] = (x[i] + x[j]) / scale if larger == i else x[j] + scale * x[i]
        half = replace(
            cell,
            forms=[(fact, form.compose(*x)) for fact, form in cell.forms],
            strict=cell.strict | {larger} if is_strict else cell.strict - {larger},
            above=(*cell.above, (larger, smaller)) if sorting else (),
        )
        budget.spend(sum(len(form) for _, form in half.forms))
        plans.append(_cover(half, budget))

    def plan(frame: list[Fact], zero: dict[int, Fact]) -> Theorem | None:
        gap = frame[i].poly.scale(scale) - frame[j].poly
        first, second = _replacing(plans[0], frame, zero, i), _replacing(plans[1], frame, zero, j)
        return cases(gap, first, second) if strict else cases(-gap, second, first)

    return plan


def _on_and_off_face(cell: _Cell, k: int, budget: Meter) -> Plan:
    off = _cover(replace(cell, strict=cell.strict | {k}), budget)
    on = _cover(replace(cell, zero=cell.zero | {k}, above=()), budget)
    return lambda frame, zero: cases(
        frame[k].poly,
        _replacing(off, frame, zero, k),
        lambda fact: on(frame, {**zero, k: fact}),
    )


def _replacing(plan: Plan, frame: list[Fact], zero: dict[int, Fact], k: int) -> Branch:
    return lambda fact: plan([*frame[:k], fact, *frame[k + 1 :]], zero)


def _closing(fact: Fact, form: fmpq_mpoly) -> Plan:
    def plan(frame: list[Fact], zero: dict[int, Fact]) -> Theorem | None:
        parts = [Part(1, (fact,))]
        for powers, value in form.terms():
            factors = [frame[k] for k, power in enumerate(powers) for _ in range(power)]
            if value > 0:
                k = next(k for k in zero if powers[k])
                factors[factors.index(frame[k])] = zero[k]
            parts.append(Part(abs(value), factors))
        return absurd(parts)

    return plan
