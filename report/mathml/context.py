"""The first layer of the typesetter: variables, arrays, calls and names.

A `Context` is what is known at one place in a formula: the names that are bound, the size of the type, and the indices
that are being left out. An array is first tried without its index. Where that would lose something, `IndexNeeded` is
raised, and it is set again with the index. The legend decides what may go unsaid.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Self

from regretless.report.mathml import boxes
from regretless.report.mathml.boxes import ATOM, COMMA, QUANTIFIED, RELATION, SUM, Box, fence, joined, row, scripted
from regretless.report.mathml.named_vectors import NamedVectors
from regretless.report.mathml.names import look, name_box, told_apart
from regretless.report.mathml.notations import fill_template
from regretless.terms import BOOL, HISTORY, INT, Fn, Sort, Term, make, subterms
from regretless.terms.definedness import Shape
from regretless.terms.definitions import Definition
from regretless.terms.draws import PATH, signature
from regretless.terms.legend import Argument, Legend, Use, is_prose, shape_of

DISPLAY, COMPACT, SCRIPT = range(3)  # on the line, in a fraction, in an index or an exponent


class IndexNeeded(Exception):
    """A vector cannot be written without its index."""


class TooLong(Exception):
    """A formula has more symbols than anybody would read."""


@dataclass
class Allowance:
    symbols_left: int = 0


@dataclass(frozen=True)
class Context(ABC):
    legend: Legend
    named_vectors: NamedVectors
    symbols: Mapping[str, Box]  # of the free variables
    shapes: Mapping[Term, Shape]
    explicit: bool = False  # show histories, and the trees of expectations
    allowance: Allowance = field(default_factory=Allowance)
    taken: frozenset[str] = frozenset()  # symbols that a new binder must not hide
    style: int = DISPLAY
    dropped: tuple[tuple[Term, Term | None], ...] = ()  # indices left unwritten, each with the size that it must span
    compared: bool = False  # they are dropped from a comparison

    @classmethod
    def of(cls, legend: Legend, named_vectors: NamedVectors | None = None) -> Self:
        named_vectors = named_vectors or NamedVectors(legend.terms)
        free = {*legend.shapes, *(variable for term in legend.terms for variable in term.free)} - {PATH}
        aliases = {
            v.data[0]: fill_template(named_vectors.aliases[v], lambda *_: None)
            for v in free
            if v in named_vectors.aliases
        }
        symbols = {variable.data[0]: name_box(variable.data[0]) for variable in free} | aliases
        arrays = [variable.data[0] for variable in free if isinstance(variable.sort, Fn)]
        ops = {term.op for term in subterms(*legend.terms)}
        reserved = ["π"] * ("pi" in ops) + ["ω"] * (legend.draws is not None)
        return cls(legend, named_vectors, told_apart(symbols, arrays, reserved), legend.shapes)

    @abstractmethod
    def box(self, term: Term, level: int = QUANTIFIED) -> Box:
        """The term, in brackets unless it binds at least this tightly."""

    def styled(self, style: int) -> Self:
        return replace(self, style=style) if style > self.style else self

    def script(self, term: Term) -> Box:
        return self.styled(SCRIPT).box(term)

    def sign(self, symbol: str) -> Box:
        return boxes.tight(symbol) if self.style == SCRIPT else boxes.operator(symbol)

    def listed(self, parts: Sequence[Box]) -> Box:
        return joined(boxes.tight(",") if self.style == SCRIPT else COMMA, parts)

    def enter(self, function: Term) -> tuple[Term, Term, Self]:
        """A variable that hides no other, the function's value there, and the context for that value."""
        variable, body = self.legend.enter(function, self.taken)
        return variable, body, self.knowing(variable, within=[body])

    def fresh(self, name: str) -> Term:
        """An integer variable that hides no other."""
        return self.enter(make("lam", (PATH,), (INT, name)))[0]

    def knowing(self, *variables: Term, within: Sequence[Term] = ()) -> Self:
        """The context for terms in which these variables are bound."""
        new = [variable for variable in variables if variable not in self.legend.constants]
        shapes = {variable: shape_of(variable, within) for variable in new if isinstance(variable.sort, Fn)}
        taken = self.taken | {look(variable.data[0]) for variable in new}
        return replace(self, taken=taken, shapes={**shapes, **self.shapes} if shapes else self.shapes)

    def fold(self, term: Term) -> tuple[Term, list[Term]] | None:
        """The named vector, and the indices, of which this term is an entry."""
        folded = self.named_vectors.fold(term)
        return folded if folded and self.legend.is_name(folded[0]) else None

    def is_vector(self, term: Term) -> bool:
        """Whether a term depends on an index that is left unwritten."""
        return any(index in term.free for index, _ in self.dropped)

    def vector(self, term: Term, sizes: Sequence[Term | None] = ()) -> Box:
        """A function, or an array of these sizes: without its index if that can be left out, as in g_t − y."""
        if not isinstance(term.sort, Fn) or (term.op != "lam" and not (sizes and sizes[0] is not None)):
            return self.box(term)
        if term.op == "notation" and (use := self.legend.use(term)) and self.legend.is_whole(use, sizes[0]):
            return self.box(term)
        index, entry, inner = self.enter(term)
        if index is PATH and not self.explicit:
            return inner.vector(entry, sizes)
        if index.sort == INT:
            size = sizes[0] if sizes else None
            if index in entry.free:
                with suppress(IndexNeeded):
                    outer = self.dropped if self.is_vector(term) else ()
                    dropping = replace(inner, dropped=(*outer, (index, size)), compared=False)
                    return dropping.vector(entry, sizes[1:])
            if size is not None:
                limit = row(inner.box(index), boxes.tight("<"), self.script(size))
                return scripted(fence("(", inner.vector(entry, sizes[1:]), ")"), limit)
        return fence("(", row(inner.box(index), self.sign("↦"), inner.vector(entry, sizes[1:])), ")")

    def truncated(self, size: Term, array: Term) -> Box:
        if self.explicit or (array.sort == HISTORY and array.op == "var"):
            return scripted(self.vector(array).within(ATOM), row(boxes.tight("<"), self.script(size)))
        return self.vector(array, (size,))

    def named(self, term: Term) -> Box:
        """A word of the language, an author's notation, or an expectation."""
        use = self.legend.use(term)
        if use is None:
            return self.box(term.args[0])
        if any(map(self.is_vector, use.shown)) or (use.word is None and self.is_vector(term)):
            raise IndexNeeded
        box = self.filled(use, term.sort)
        if use.word is None and is_prose(use.template, term.sort):
            return row(boxes.words("“"), box, boxes.words("”"), level=RELATION)
        indices = self._without_dropped(self._spanning(use, use.indices))
        if indices:
            return self.entry(box, [index.term for index in indices])
        return replace(box, level=min(box.level, RELATION)) if term.sort == BOOL else box

    def filled(self, use: Use, sort: Sort) -> Box:
        plain = replace(self, dropped=(), compared=False) if self.dropped else self

        def fill(slot: int, small: bool) -> Box:
            return plain.styled(SCRIPT if small else DISPLAY).vector(use.shown[slot], use.sizes[slot])

        if use.word is None or self.legend.may_use_template(use.word, use):
            return fill_template(use.template, fill, is_condition=sort == BOOL)
        return self.spelt(use.word, [fill(slot, False) for slot in range(len(use.shown))])

    def spelt(self, word: Definition, arguments: Sequence[Box]) -> Box:
        """A word as a call, where its template would mislead."""
        return row(boxes.upright(word.name), fence("(", self.listed(arguments), ")"))

    def application(self, head: Term, arguments: Sequence[Term]) -> Box:
        """x_t(i) for a vector in round t, A_ij for a matrix, x_i(s) for a path, and f(x) for a function."""
        shape = self.shapes.get(head, ())
        if head.op == "notation" and (use := self.legend.use(head)):
            shown = self._spanning(use, arguments)
        elif self.explicit:
            shown = [Argument(*pair, None) for pair in zip(arguments, signature(head.sort), strict=False)]
        else:
            shown = self.legend.visible(head, arguments, shape)
        shown = self._without_dropped(shown)
        name = self.box(head, ATOM if shown else QUANTIFIED)
        indices = [argument.term for argument in shown if argument.sort == INT]
        values = [argument.term for argument in shown if argument.sort != INT]
        if head.op == "notation":
            return self.entry(name, indices)
        if any(isinstance(value.sort, Fn) for value in values):
            before = indices[: len(list(takewhile(lambda argument: argument.sort == INT, shown)))]
            if signature(head.sort)[-1] == BOOL and len(values) == 1 and before == indices:
                member = self.vector(values[0]).within(SUM)
                return row(member, self.sign("∈"), self._indexed(name, before), level=RELATION)
            return self._indexed(self._called(self._indexed(name, before), values), indices[len(before) :])
        if not values and len(indices) > 1 and (not shape or counts_rounds(shape)):
            indices, values = indices[:1], indices[1:]
        return self._called(self._indexed(name, indices), values)

    def entry(self, name: Box, indices: Sequence[Term]) -> Box:
        """Of a named vector: ĝ_t(i), or u_i if the name has no subscript."""
        name = name.within(ATOM) if indices else name
        return self._called(name, indices) if name.scripts and name.scripts[1] else self._indexed(name, indices)

    def _spanning(self, use: Use, indices: Sequence[Term]) -> list[Argument]:
        spans = {index: size for index, size in self.dropped if index in indices and self.legend.is_whole(use, size)}
        return [Argument(index, INT, spans.get(index)) for index in indices]

    def _indexed(self, name: Box, indices: Sequence[Term]) -> Box:
        parts = [self.script(index) for index in indices]
        letters = all(part.xml.startswith("<mi>") and len(part.text) == 1 for part in parts)
        return scripted(name, row(*parts) if letters else self.styled(SCRIPT).listed(parts)) if parts else name

    def _called(self, name: Box, values: Sequence[Term]) -> Box:
        return row(name, fence("(", self.listed([self.vector(value) for value in values]), ")")) if values else name

    def _without_dropped(self, arguments: Sequence[Argument]) -> list[Argument]:
        """An index is left out only at the end, in order, and where it runs over the whole array."""
        kept = list(arguments)
        if any(self.is_vector(argument.term) for argument in arguments):
            for index, size in reversed(self.dropped):
                if not kept or kept[-1].position is not index or size not in (None, kept[-1].size):
                    raise IndexNeeded
                kept.pop()
        if any(self.is_vector(argument.term) for argument in kept):
            raise IndexNeeded
        return kept

    def variable(self, term: Term) -> Box:
        if self.is_vector(term):
            raise IndexNeeded
        return self.symbols.get(term.data[0]) or name_box(term.data[0])


def counts_rounds(shape: Shape) -> bool:
    """Whether an array's first index is time: it is a process, or its length depends on T."""
    return shape[0] is None or None in shape or any(variable.data[0] == "T" for variable in shape[0].free)
