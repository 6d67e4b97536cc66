"""A normal form for matrices, given what is known of them.

Each known equation, such as Aᵀ = A or inv(V) V = I, is a rule that replaces its largest word. Where two rules overlap
in a word, the two results must be equal, and that may be a new rule: this is Buchberger's completion for letters that
do not commute. One round of it finds the resolvent and push-through identities.

A word that begins and ends with size 1 is a number, and moves into the weight. A number or a trace is named by the
least of the words that it turns into, by transposing and rotating.
"""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, normal, polynomial
from regretless.tactics.budget import Meter
from regretless.tactics.core.derived import Equation, conjuncts, side, with_atom
from regretless.tactics.core.matching import quotient
from regretless.tactics.core.rewriting import arguments, parts, replace_arguments, simplify
from regretless.tactics.matrices.entries import (
    COLUMN,
    DELTA,
    ROW,
    Matrix,
    Zero,
    diagonal_symmetry,
    rotate,
    unit_before,
)
from regretless.tactics.matrices.reading import ARRAYS, Reader
from regretless.tactics.matrices.words import Expansion, Word, order, spelt
from regretless.tactics.memory import Memory
from regretless.tactics.theories.lemmas import axiom
from regretless.terms import INT, ONE, Term, node, spine

MAX_RULES = 60
MAX_OVERLAP = 7  # letters
_FUNCTIONS = ("inv", "sqrt", "log", "exp", "max", "pow", "floor")


class Rewriter:
    def __init__(self, reader: Reader, prove: Callable[[Term], Theorem | None], meter: Meter) -> None:
        self.reader, self.prove, self.meter = reader, prove, meter
        self.rules: dict[Word, Expansion] = {}  # relations, by their largest words, which have weight 1
        self.equations: list[Expansion] = []  # relations that turned out to be about numbers
        self.words: dict[Term, Word] = {}  # the atom that names a number or a trace, and its word
        self._overlapped: set[tuple[Word, Word]] = set()
        self._memory = Memory()

    def copy(self, prove: Callable[[Term], Theorem | None]) -> Rewriter:
        other = Rewriter(self.reader, prove, self.meter)
        for name in ("rules", "equations", "words", "_overlapped"):
            setattr(other, name, copy.copy(getattr(self, name)))
        return other

    # Normal forms. Each has the source of what it was given.

    def matrix(self, matrix: Matrix) -> Expansion:
        return self.reduce(self.reader.read(matrix))

    def reduce(self, expansion: Expansion) -> Expansion:
        def reduced(word: Word) -> Expansion:
            return self._word(word) if word else Expansion.of((), expansion.rows)

        return expansion.rewritten(reduced).reweighted(self.number)

    def trace(self, square: Expansion) -> Expansion:
        """As a number with no words left in it."""
        return self._cancelled(square.reweighted(self.number).traced(partial(self._closed, square.rows)))

    def number(self, poly: Poly) -> Expansion:
        if poly.is_constant():
            return Expansion.number(poly)
        return self._memory.remember(poly.term(), lambda: self._cancelled(self._atom_by_atom(poly)))

    def _word(self, word: Word) -> Expansion:
        def reduced() -> Expansion:
            self.meter.spend()
            step = next(self._steps(word), None)
            return Expansion.of(word) if step is None else self.reduce(step)

        return self._memory.remember(word, reduced)

    def _steps(self, word: Word) -> Iterator[Expansion]:
        whole = Expansion.of(word)
        starts = [k for k, letter in enumerate(word) if letter.rows is ONE]
        ends = [k + 1 for k, letter in enumerate(word) if letter.columns is ONE]
        for start, end in product(starts, ends):
            if start < end and end - start < len(word):
                yield _times_number(whole, word[:start] + word[end:], self._closed(ONE, word[start:end]))
        for start in range(len(word)):
            for end in range(start + 1, len(word) + 1):
                if rule := self.rules.get(word[start:end]) or self._diagonal_rule(word[start:end]):
                    yield whole - rule.between(word[:start], word[end:])

    def _diagonal_rule(self, word: Word) -> Expansion | None:
        """A diagonal matrix is symmetric, and two of them multiply entry by entry."""
        first, size = word[0], word[0].rows
        if len(word) == 1 and is_diagonal(first.T):
            return as_relation(Expansion.of(word) - Expansion.of((first.T,)), partial(diagonal_symmetry, first.T))
        if len(word) != 2 or not all(map(is_diagonal, word)):
            return None
        scale = polynomial(normal(first.at(ROW, ROW)))
        merged = self.reader.read(first._replace(entry=(scale * polynomial(word[1].entry)).term()))
        return as_relation(Expansion.of(word) - merged, lambda: Zero.sum(size, size, [(scale, unit_before(word[1]))]))

    def _closed(self, size: Term, word: Word) -> Expansion:
        """The trace of a word."""
        return self._memory.remember((size, word), partial(self._least_turn, size, word))

    def _least_turn(self, size: Term, word: Word) -> Expansion:
        itself = Expansion.number(polynomial(spelt(word, size).trace.entry))
        if not word:
            return self.number(itself.value)
        if (reduced := self._word(word)).terms != {word: UNIT}:
            return self.trace(reduced)
        joints = [k for k, letter in enumerate(word) if letter.rows is ONE][:1]
        turns = []
        for k in joints or range(len(word)):
            turned = Expansion.of(word[k:]) @ Expansion.of(word[:k]) if k else Expansion.of(word)
            turns += [(k, self.reduce(turned)), (k, self.reduce(turned.T))]
        k, least = min(turns, key=lambda turn: max(map(order, turn[1].terms), default=()))
        if max(map(order, least.terms), default=()) < order(word) or joints[:1] > [0]:
            return self.trace(least).after(partial(_rotation, word, k))
        if itself.matrix.entry.op == "sum":
            self.words[itself.matrix.entry] = word
        return itself

    def _atom_by_atom(self, poly: Poly) -> Expansion:
        value, steps = poly, []
        for atom in poly.atoms():
            step = self._memory.remember(("atom", atom), partial(self._atom, atom))
            if step is not None and step.value != Poly.product(atom):
                value = polynomial(with_atom(value, atom, step.value.term()))
                steps.append(step)

        def certify() -> Zero:
            equation = Equation.trivial(poly.term())
            for step in steps:
                equation = equation.rewriting(step.equation)
            return Zero.of(ONE, ONE, equation)

        return Expansion.number(value, certify)

    def _atom(self, atom: Term) -> Expansion | None:
        if atom.op == "sum":
            if step := self.reader.tidied(atom):
                return self.number(polynomial(step.new)).after(partial(Zero.of, ONE, ONE, step))
            square = self.reader.square(atom)
            return square and self.trace(square)
        if atom.op == "max" and atom.sort == INT:  # the trace of the identity is max(n, 0)
            step = simplify(self.reader.context, atom)
            return Expansion.number(polynomial(step.new), partial(Zero.of, ONE, ONE, step))
        if atom.op not in _FUNCTIONS and not (atom.op == "ite" and side(atom.args[0]) is not None):
            return None
        old, rebuild = arguments(atom)
        new = [self.number(polynomial(argument)) for argument in old]
        value = polynomial(rebuild([each.value.term() for each in new]))
        return Expansion.number(value, lambda: Zero.of(ONE, ONE, replace_arguments(atom, [e.equation for e in new])))

    def _cancelled(self, number: Expansion) -> Expansion:
        """Use sqrt(p)² = p; and p * (1/p) = 1, wherever p divides what multiplies 1/p."""
        for atom in [atom for atom in number.value.atoms() if atom.op in ("sqrt", "inv")]:
            base = polynomial(atom.args[0])
            if atom.op == "sqrt":
                gap, name = Poly.product(atom, atom) - base, "sqrt"
                share = quotient(number.value - without_squared_roots(number.value, atom), gap)[0]
            else:
                gap, name = base * Poly.product(atom) - UNIT, "inverse"
                share = quotient(number.value, gap)[0]
            rule = axiom(name, x=atom.args[0]) if share.terms else None
            if rule and (met := self.prove(rule.conclusion.args[0])):
                zero = Zero(Matrix.number((-gap).term()), conjuncts(K.modus_ponens(rule, met))[-1])
                number = number - Expansion.number(gap, lambda zero=zero: zero).scale(share)  # type: ignore[misc]
        return number

    # Rules.

    def add(self, relation: Expansion) -> None:
        pending = [relation]
        while pending and len(self.rules) < MAX_RULES:
            relation = self.reduce(pending.pop())
            if relation.rows is ONE and relation.columns is ONE:
                self.equations += [relation] if self.trace(relation).terms else []
                continue
            lone = _defined_letter(relation)
            lead = lone or max(relation.terms, key=order, default=())
            if not lead or (rule := self._monic(relation, lead)) is None:
                continue
            for word, other in list(self.rules.items()):
                if any(_contains(each, lead) for each in (other.terms if lone else [word])):
                    pending.append(self.rules.pop(word))
            self.rules[lead] = rule
            self._memory.clear()
            pending.append(rule.T)

    def _monic(self, relation: Expansion, lead: Word) -> Expansion | None:
        weight = relation.terms[lead]
        rule = relation.scale(polynomial(node("inv", weight.term()))).reweighted(self.number)
        return rule if rule.terms.get(lead) == UNIT else None

    def complete(self) -> bool:
        """One round of completion. Whether it found a new rule."""
        before = set(self.rules)
        for (first, rule), (second, other) in list(product(self.rules.items(), repeat=2)):
            if (first, second) in self._overlapped or first not in self.rules or second not in self.rules:
                continue
            self._overlapped.add((first, second))
            for shared in range(max(1, len(first) + len(second) - MAX_OVERLAP), min(len(first), len(second))):
                if first[-shared:] == second[:shared]:
                    self.add(rule.between((), second[shared:]) - other.between(first[:-shared], ()))
        return set(self.rules) != before


def as_relation(expansion: Expansion, vanishing: Callable[[], Zero]) -> Expansion:
    """`vanishing` shows that the source is 0."""
    return expansion.after(lambda: Zero.sum(expansion.rows, expansion.columns, [(-UNIT, vanishing())]))


def is_diagonal(letter: Matrix) -> bool:
    """Its entry is that of the identity, times factors that depend on the row alone."""
    factors = letter.entry.args if letter.entry.op == "mul" and letter.rows is letter.columns else ()
    return [factor for factor in factors if COLUMN in factor.free] == [DELTA]


def _times_number(whole: Expansion, rest: Word, number: Expansion) -> Expansion:
    def certify() -> Zero:
        return Zero.sum(whole.rows, whole.columns, [(polynomial(spelt(rest, whole.rows).entry), number.zero)])

    return Expansion(whole.rows, whole.columns, [(rest, number.value)], certify)


def _rotation(word: Word, k: int) -> Zero:
    """The trace of the word, less that of the product of its parts in the other order."""
    if not k:
        return Zero.trivial(ONE, ONE)
    first, second = Expansion.of(word[:k]), Expansion.of(word[k:])
    return Zero.sum(ONE, ONE, [(UNIT, rotate(first.matrix, second.matrix)), (-UNIT, (first @ second).zero.trace)])


def without_squared_roots(poly: Poly, *roots: Term) -> Poly:
    """With p for each sqrt(p)², or for the squares of these roots."""
    for root in roots or [atom for atom in poly.atoms() if atom.op == "sqrt"]:
        parts = []
        for monomial, coefficient in poly.terms.items():
            pairs, odd = divmod(monomial.count(root), 2)
            rest = Poly.product(*[atom for atom in monomial if atom is not root], *[root] * odd)
            parts.append(rest.scale(coefficient) * polynomial(root.args[0]) ** pairs)
        poly = Poly.sum(parts)
    return poly


def _contains(word: Word, part: Word) -> bool:
    return any(word[start : start + len(part)] == part for start in range(len(word)))


def _defined_letter(relation: Expansion) -> Word | None:
    """A letter that the relation gives in terms of others. Of several, the one that is the sum of the rest."""
    candidates = []
    for word, weight in relation.terms.items():
        if len(word) == 1 and weight.is_constant() and (name := _name(word[0])) is not None:
            others = [letter for other in relation.terms if other != word for letter in other]
            in_weights = any(name in parts(each.term()) for each in relation.terms.values())
            if not in_weights and word[0] not in others and word[0].T not in others:
                alike = sum(each.leading() * weight.leading() > 0 for each in relation.terms.values())
                candidates.append((-alike, order(word), word))
    return max(candidates, key=lambda candidate: candidate[:2])[2] if candidates else None


def _name(letter: Matrix) -> Term | None:
    """A part of the letter that is in every term that mentions it."""
    if letter.entry.op in ARRAYS:
        return letter.entry.args[1]
    return spine(letter.entry)[0] if letter.entry.op == "app" else None
