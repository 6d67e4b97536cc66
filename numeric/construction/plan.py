"""A plan builds points that meet the hypotheses, where drawing and filtering would seldom find one.

Its input is the hypotheses unrolled over scalar *cells*. Equations define cells, and inequalities are eliminated from
the last cell to the first, as in Fourier and Motzkin's method. Each cell is then computed, or chosen between bounds
that depend only on earlier cells.
"""

from __future__ import annotations

import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import NamedTuple

from regretless.numeric.construction.grounding import Ground, Point, meaning
from regretless.numeric.construction.intervals import End, Interval
from regretless.numeric.construction.orthogonal import orthogonality, rotation
from regretless.numeric.construction.solving import PLATEAUS, Bound, Constraint, Solver, constraints, has_alternatives
from regretless.numeric.judge.balls import Balls
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact, Number, as_term, from_term, is_open, linear_parts
from regretless.numeric.judge.functions import Index, Table
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.terms import INT, Fn, Term, Variable, conjuncts, substitute, var
from regretless.terms.logic import INEQUALITIES

_GENERATIONS = 2  # of constraints that are derived by eliminating a cell


class Rule(NamedTuple):
    """How a cell gets its value: from its definition if it has one, and otherwise by a choice."""

    cell: Term
    definition: Term | None
    bounds: tuple[Bound, ...]


Choose = Callable[[Term, Interval, int], Number]  # the last argument counts how often the choice has been revised


class Plan:
    """`variant` 0 takes scalars first and arrays round by round. Other variants shuffle, to reach other corners.

    Where the hypotheses hold on several pieces, a plan picks one and is `narrowed`. A `wide` plan picks none.
    """

    def __init__(
        self, ground: Ground, formulas: Iterable[Term], rng: random.Random, variant: int = 0, wide: bool = False
    ) -> None:
        self._solver = Solver(lambda: variant == 1 if variant < 2 else rng.random() < 0.4, wide)
        self._definitions: dict[Term, Term] = {}
        self._mentioned: set[Term] = set()
        self.unsolved: list[Term] = []  # the gaps of the equations that no cell could be solved from
        formulas = list(dict.fromkeys(part for formula in formulas for part in conjuncts(formula)))
        self.ground, self.cells = ground, dict(ground.cells)
        self._formulas = [formula for formula in formulas if formula.free and formula.free <= ground.cells.keys()]
        definite = [formula for formula in self._formulas if not has_alternatives(formula)]
        used = definite if wide else self._formulas
        pending = list(dict.fromkeys(each for formula in used for each in constraints(formula, rng)))
        self._rank = self._ranking(rng, variant)
        pending = self._rotate(pending, rng, variant)
        if variant % 4 != 3:
            pending = self._share_budgets(pending)
        inequalities = [each for each in pending if each.op != "eq"]
        equations = [each for each in pending if each.op == "eq"]
        for equation in sorted(equations, key=self._difficulty):
            inequalities += self._define(equation)
        self.rules = self._eliminate(self._order(), inequalities)
        self.narrowed = self._solver.narrowed or len(definite) < len(used)
        self.has_other_root = self._solver.has_other_root
        self.steps = 0  # values that have been given to cells, in all its points
        self.free = [rule.cell for rule in self.rules if rule.definition is None]

    def _ranking(self, rng: random.Random, variant: int) -> dict[Term, int]:
        variables = [variable.term for variable in self.ground.unknown]
        if variant == 1:
            variables.reverse()
        elif variant:
            rng.shuffle(variables)
        late = {variable: variant > 1 and rng.random() < 0.3 for variable in variables}

        def key(cell: Term) -> tuple[object, ...]:
            variable, index = self.cells[cell]
            round_ = index[0] if index and type(index[0]) is int else -1
            return late[variable.term] and not index, round_, variables.index(variable.term)

        return {cell: rank for rank, cell in enumerate(sorted(self.cells, key=key))}

    def _rotate(self, pending: list[Constraint], rng: random.Random, variant: int) -> list[Constraint]:
        """Defines the cells of each orthogonal matrix, and returns the constraints that are left."""
        matrices: dict[Term, dict[Term, Index]] = {}
        for cell, (variable, index) in self.cells.items():
            if len(index) == len(variable.shape) == 2 and None not in variable.shape and cell.sort != INT:
                matrices.setdefault(variable.term, {})[cell] = index
        for matrix in matrices.values():
            if met := set(orthogonality(matrix, [each for each in pending if each.op == "eq"])):
                first, size = next(iter(matrix)), 1 + max(map(max, matrix.values()))
                angles = (self._weight(first, f"angle {k} of {first.data[0]}") for k in itertools.count())
                rows = rotation([rng.choice((1, -1)) if variant else 1 for _ in range(size)], angles)
                for cell, (i, j) in matrix.items():
                    self._set(cell, rows[i][j])
                pending = [each for each in pending if each not in met]
        return pending

    def _share_budgets(self, pending: list[Constraint]) -> list[Constraint]:
        """Cells with lower bounds and a fixed or capped sum, such as a simplex, share it in proportion to weights."""
        floors = {
            each.right: each
            for each in pending
            if each.op != "eq" and each.right in self.cells and not self._has_entries(each.left)
        }
        uses = Counter(cell for each in pending if each.op == "eq" for cell in self._fixed_by(each))
        floors = {cell: floor for cell, floor in floors.items() if uses[cell] < 2}
        result: list[Constraint] = []
        spent: set[Constraint] = set()
        for each in pending:
            shared = self._share(each, floors) if len(floors) > 1 else None
            result += [each] if shared is None else shared[1]
            spent.update(shared[0] if shared else ())
        return [each for each in result if each not in spent]

    def _fixed_by(self, equation: Constraint) -> list[Term]:
        """The cells that an equation would rather be solved for. A definition counts twice."""
        parts = linear_parts(self._solver.algebra.sub(equation.left, equation.right))
        linear = (
            [part for part in parts if part is not None]
            if all(part is None or part in self.cells for part in parts)
            else []
        )
        return linear + [side for side in equation[1:3] if side in self.cells] * 2

    def _has_entries(self, value: Number) -> bool:
        return is_open(value) and any(self.cells[cell][1] for cell in value.free)

    def _share(
        self, budget: Constraint, floors: dict[Term, Constraint]
    ) -> tuple[list[Constraint], list[Constraint]] | None:
        """The lower bounds that the sharing meets, and the constraints that it leaves."""
        a = self._solver.algebra
        if any(side in self.cells and (budget.op == "eq" or self.cells[side][1]) for side in budget[1:3]):
            return None
        parts = linear_parts(a.sub(budget.left, budget.right))
        group = {cell: weight for cell, weight in parts.items() if cell in floors and weight and cell.sort != INT}
        if any(self.cells[cell][1] for cell in group) or budget.op != "eq":
            group = {cell: weight for cell, weight in group.items() if self.cells[cell][1]}
        sign = -1 if budget.op == "eq" and sum(group.values()) < 0 else 1
        if len(group) < 2 or any(weight * sign < 0 for weight in group.values()):
            return None
        room: Number = 0
        for part, coefficient in parts.items():
            size = floors[part].left if part in group else 1 if part is None else part
            room = a.sub(room, a.mul(a.convert(sign * coefficient), size))
        if self._has_entries(room) or (is_open(room) and not room.free.isdisjoint(group)):
            return None
        cells = sorted(group, key=self._rank.__getitem__)
        weights = [self._weight(cell, f"weight of {cell.data[0]}") for cell in cells]
        left = [Constraint(floors[cell].op, 0, weight) for cell, weight in zip(cells, weights, strict=True)]
        left.append(Constraint("le", 0, room))
        total: Number = 0
        for cell, weight in zip(cells, weights, strict=True):
            total = a.add(total, a.mul(a.convert(sign * group[cell]), weight))
        if budget.op != "eq":
            used = self._weight(cells[0], f"share used with {cells[0].data[0]}", scalar=True)
            left += [Constraint("le", 0, used), Constraint(budget.op, used, 1)]
            room = a.mul(room, used)
        for cell, weight in zip(cells, weights, strict=True):
            self._set(cell, a.add(floors[cell].left, a.mul(room, a.div(weight, total))))
        return [floors.pop(cell) for cell in cells], left

    def _weight(self, cell: Term, name: str, scalar: bool = False) -> Term:
        weight = var(name)
        variable, index = self.cells[cell]
        self.cells[weight] = (Variable(weight), ()) if scalar else (variable, index)
        self._rank[weight] = self._rank[cell]
        return weight

    def _set(self, cell: Term, value: Number) -> None:
        self._definitions[cell] = as_term(value)
        self._mentioned |= self._definitions[cell].free

    def _difficulty(self, equation: Constraint) -> int:
        """Definitions are taken first, and then linear equations."""
        if equation.left in self.cells or equation.right in self.cells:
            return 0
        parts = linear_parts(self._solver.algebra.sub(equation.left, equation.right))
        return 1 if all(part is None or part in self.cells for part in parts) else 2

    def _latest_first(self, *values: Number) -> list[Term]:
        cells = {cell for value in values if is_open(value) for cell in value.free}
        return sorted(cells, key=lambda cell: (self._rank[cell], cell.key), reverse=True)

    def _define(self, equation: Constraint) -> list[Constraint]:
        """Solves an equation for one cell, and returns what that asks of the others."""
        _, left, right, _ = equation
        for cell, value in sorted(
            [(cell, value) for cell, value in ((left, right), (right, left)) if cell in self.cells],
            key=lambda pair: -self._rank[pair[0]] * (pair[1] in self.cells),
        ):
            if self._may_define(cell, value):
                self._set(cell, value)
                return []
        gap = self._solver.algebra.sub(left, right)
        for _ in range(3):
            cells = [cell for cell in self._latest_first(gap) if cell not in self._definitions]
            for cell in ([cell for cell in cells if cell.sort != INT] or cells)[:12]:
                value = self._solver.root(gap, cell)
                if value is not None and self._may_define(cell, value):
                    self._set(cell, value)
                    return self._solver.needs
            if not is_open(gap) or gap.free.isdisjoint(self._definitions):
                break
            gap = from_term(substitute(gap, {cell: self._real(cell) for cell in gap.free if cell in self._definitions}))
        if is_open(gap) and any(part.op in PLATEAUS for part in meaning(gap)):
            return [Constraint("le", 0, gap), Constraint("le", gap, 0)]
        self.unsolved += [gap] if is_open(gap) else []
        return []

    def _real(self, cell: Term) -> Term:
        """A definition that can stand in for its cell."""
        definition = self._definitions[cell]
        return definition if cell.sort != INT or definition.sort == INT else cell

    def _may_define(self, cell: Term, value: Number) -> bool:
        if cell in self._definitions:
            return False
        stack, seen = list(as_term(value).free), set()
        while stack:
            if (other := stack.pop()) is cell:
                return False
            if cell in self._mentioned and other in self._definitions and other not in seen:
                seen.add(other)
                stack += self._definitions[other].free
        return True

    def _order(self) -> list[Term]:
        """Free cells by rank, and each defined cell as soon as it can be computed."""
        waiting = {cell: len(definition.free) for cell, definition in self._definitions.items()}
        users: dict[Term, list[Term]] = {}
        for cell, definition in self._definitions.items():
            for part in definition.free:
                users.setdefault(part, []).append(cell)
        free = sorted((cell for cell in self.cells if cell not in waiting), key=self._rank.__getitem__, reverse=True)
        stack, order = free + [cell for cell, count in waiting.items() if not count], []
        while stack:
            order.append(stack.pop())
            for user in users.get(order[-1], ()):
                waiting[user] -= 1
                if not waiting[user]:
                    stack.append(user)
        return order

    def _eliminate(self, order: list[Term], inequalities: list[Constraint]) -> list[Rule]:
        """From the last cell to the first, turns constraints into bounds and hands their consequences back."""
        a, position = self._solver.algebra, {cell: k for k, cell in enumerate(order)}
        owned: list[dict[tuple[Term, bool], int]] = [{} for _ in order]

        def hand_back(each: Constraint) -> None:
            gap = a.sub(each.right, each.left)
            if is_open(gap) and each.generation <= _GENERATIONS:
                owned[max(map(position.__getitem__, gap.free))].setdefault((gap, each.op == "lt"), each.generation)

        for each in inequalities:
            hand_back(each)
        rules = []
        for cell in reversed(order):
            bounds: dict[Bound, int] = {}
            for (gap, strict), generation in list(owned[position[cell]].items()):
                if cell not in self._definitions:
                    bounds |= dict.fromkeys(self._solver.bounds(gap, cell, strict, not generation), generation)
                    for need in self._solver.needs:
                        hand_back(need._replace(generation=generation))
                elif self._real(cell) is not cell:
                    gap = from_term(substitute(gap, {cell: self._real(cell)}))
                    hand_back(Constraint("lt" if strict else "le", 0, gap, generation + 1))
            lower, upper = ([b for b in bounds if type(b.side) is not Term and b.side * sign > 0] for sign in (1, -1))
            for low in lower[:3]:
                for high in upper[:3]:
                    op = "lt" if low.strict or high.strict else "le"
                    hand_back(Constraint(op, low.value, high.value, max(bounds[low], bounds[high]) + 1))
            rules.append(Rule(cell, self._definitions.get(cell), tuple(bounds)))
        return rules[::-1]

    @cached_property
    def _checks(self) -> dict[Term, list[Term]]:
        """For each cell, the hypotheses that can be told once it has its value, but for the bounds it is chosen in."""
        position = {rule.cell: k for k, rule in enumerate(self.rules)}
        checks: dict[Term, list[Term]] = {}
        for formula in self._formulas:
            cell = max(formula.free, key=position.__getitem__)
            is_bound = formula.op in INEQUALITIES and all(side is cell or side.op == "num" for side in formula.args)
            if cell in self._definitions or not is_bound:
                checks.setdefault(cell, []).append(formula)
        return checks

    @cached_property
    def _fixed_intervals(self) -> dict[Term, Interval]:
        """Of the cells whose bounds are plain numbers."""
        evaluator = Evaluator(numbers := Exact())
        return {
            cell: _interval(evaluator, numbers, bounds, cell.sort == INT)
            for cell, definition, bounds in self.rules
            if definition is None and not any(type(part) is Term for bound in bounds for part in bound)
        }

    def sources(self, terms: Iterable[Term]) -> list[Term]:
        """The free cells on which the terms depend, in order."""
        seen, stack = set(), [cell for term in terms for cell in term.free]
        while stack:
            if (cell := stack.pop()) not in seen:
                seen.add(cell)
                stack += self._definitions[cell].free if cell in self._definitions else ()
        return [cell for cell in self.free if cell in seen]

    def assign(self, choose: Choose, repairs: int = 0, balls: Balls | None = None) -> Evaluator | None:
        """Where a hypothesis fails, the last choices behind it are made again, and the earlier ones stand."""
        numbers = Exact(lambda tie: True, balls=balls)
        evaluator, revisions, position, checking = Evaluator(numbers), Counter[Term](), 0, repairs > 0
        while position < len(self.rules):
            cell, definition, bounds = self.rules[position]
            self.steps += 1
            try:
                if definition is None:
                    fixed = self._fixed_intervals.get(cell)
                    interval = fixed or _interval(evaluator, numbers, bounds, cell.sort == INT)
                    value = choose(cell, interval, revisions.get(cell, 0))
                else:
                    value = evaluator.value(definition)
                evaluator.values[cell] = numbers.int(value) if cell.sort == INT else value
                blame = (
                    [check for check in self._checks.get(cell, ()) if not evaluator.value(check)] if checking else []
                )
            except Undefined:
                blame = [cell, *(as_term(bound.value) for bound in bounds), *self._checks.get(cell, ())]
            if not blame:
                position += 1
                continue
            sources = set(self.sources(blame))
            culprits = [k for k in range(position + 1) if self.rules[k].cell in sources]
            if not culprits or (repairs := repairs - 1) < 0:
                return None
            culprits = culprits[-2 - revisions[self.rules[culprits[-1]].cell] // 2 :]
            revisions.update(self.rules[k].cell for k in culprits)
            position = culprits[0]
            evaluator.memo.clear()
        return evaluator

    def build(
        self,
        choose: Choose,
        fill: Callable[[Variable, Index], Number] | None = None,
        repairs: int = 0,
        balls: Balls | None = None,
    ) -> Point | None:
        """An exact point, which usually meets the hypotheses. `fill` makes the entries that they do not mention."""
        try:
            evaluator = self.assign(choose, repairs, balls)
        except Undecided:
            return None
        if evaluator is None:
            return None
        values = evaluator.values
        point = dict(self.ground.known)
        for variable in self.ground.unknown:
            if isinstance(variable.term.sort, Fn):
                point[variable.term] = Table() if fill is None else Table(fill=partial(fill, variable))
            else:
                point[variable.term] = values[variable.term]
        for cell, (variable, index) in self.ground.cells.items():
            if index and cell in values:
                point[variable.term].entries[index] = values[cell]
        return point


def _interval(evaluator: Evaluator, numbers: Exact, bounds: Sequence[Bound], whole: bool) -> Interval:
    ends: dict[int, End | None] = {1: None, -1: None}
    for bound in bounds:
        with suppress(Undefined, Undecided):
            value, side = (evaluator.value(part) if type(part) is Term else part for part in bound[:2])
            sign = numbers.sign(side)
            end = End(value, numbers.balls.approximate(value) if type(value) is Term else value, bound.strict)
            if sign and ((other := ends[sign]) is None or (sign * end.near, end.strict) > (sign * other.near, False)):
                ends[sign] = end
    return Interval(ends[1], ends[-1], whole)
