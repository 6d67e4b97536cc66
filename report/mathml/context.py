"""What the typesetter knows at one place in a formula, and how it sets variables, arrays and notations there."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count, takewhile
from typing import Self

from regretless.report.mathml import boxes
from regretless.report.mathml.boxes import ATOM, COMMA, QUANTIFIED, RELATION, SUM, Box, fence, joined, row, scripted
from regretless.report.mathml.folding import Folder
from regretless.report.mathml.names import name_box
from regretless.report.mathml.templates import fill_template
from regretless.terms import BOOL, HISTORY, INT, REAL, VECTOR, Fn, Sort, Term, apply, spine, subterms, var
from regretless.terms.definedness import Shape

DISPLAY, COMPACT, SCRIPT = range(3)  # on the line, in a fraction, in an index or an exponent
_OF_VECTORS = ("⟨", "‖", "{0} ∈ Δ")  # notations whose first sum gives the size of their vectors
_USUAL_NAMES: dict[Sort, str] = {INT: "ijklm", REAL: "sruv", HISTORY: "ωh", VECTOR: "uvwz"}


class IndexNeeded(Exception):
    """A vector cannot be written without its index."""


class TooLong(Exception):
    """A formula has more symbols than anybody would read."""


@dataclass
class Record:
    """What has been set so far."""

    symbols_left: int = 0
    notations: dict[Term, None] = field(default_factory=dict)


@dataclass(frozen=True)
class Context(ABC):
    shapes: Mapping[Term, Shape] = field(default_factory=dict)
    folder: Folder = field(default_factory=Folder)
    explicit: bool = False  # show histories, and the trees of expectations
    record: Record = field(default_factory=Record)
    taken: frozenset[str] = frozenset()  # names that a new binder must not hide
    style: int = DISPLAY
    dropped: tuple[tuple[Term, Term | None], ...] = ()  # indices left unwritten, each with the size that it must span
    compared: bool = False  # they are dropped from a comparison

    @abstractmethod
    def box(self, term: Term, level: int = QUANTIFIED) -> Box:
        """The term, in brackets unless it binds at least this tightly."""

    def styled(self, style: int) -> Self:
        return replace(self, style=max(style, self.style))

    def script(self, term: Term) -> Box:
        return self.styled(SCRIPT).box(term)

    def sign(self, symbol: str) -> Box:
        return boxes.tight(symbol) if self.style == SCRIPT else boxes.operator(symbol)

    def listed(self, parts: Sequence[Box]) -> Box:
        return joined(boxes.tight(",") if self.style == SCRIPT else COMMA, parts)

    def enter(self, function: Term) -> tuple[Term, Term, Self]:
        """A variable that hides no other, the function's value there, and the context for that value."""
        sort = function.sort.argument if isinstance(function.sort, Fn) else INT
        own = [function.data[1]] if function.op == "lam" and function.data[1][:1].isalpha() else []
        usual = "srτ" if own in (["t"], ["s"]) else _USUAL_NAMES.get(sort, "fgh")
        taken = self.taken | {variable.data[0] for variable in function.free}
        names = chain(own, usual, (f"{usual[0]}{k}" for k in count(1)))
        variable = var(next(name for name in names if name not in taken), sort)
        return variable, apply(function, variable), self.knowing(variable)

    def knowing(self, *variables: Term) -> Self:
        return replace(self, taken=self.taken | {variable.data[0] for variable in variables})

    def is_vector(self, term: Term) -> bool:
        """Whether a term depends on an index that is left unwritten."""
        return any(index in term.free for index, _ in self.dropped)

    def vector(self, term: Term, size: Term | None = None) -> Box:
        """A function or an array, without its index if that can be left out: g_t - y."""
        if term.op != "lam":
            return self.box(term)
        index, entry, inner = self.enter(term)
        if index.sort == HISTORY and not self.explicit:
            return inner.vector(entry, size)
        if index.sort == INT and index not in entry.free and not isinstance(entry.sort, Fn):
            value = self.styled(COMPACT).box(entry)
            return fence("(", self.listed([value, boxes.letter("…"), value]), ")")
        if index.sort == INT:
            try:
                return replace(inner, dropped=(*self.dropped, (index, size)), compared=False).vector(entry)
            except IndexNeeded:
                if size is not None:
                    limit = row(inner.box(index), boxes.tight("<"), self.script(size))
                    return scripted(fence("(", inner.vector(entry), ")"), limit)
        return fence("(", row(inner.box(index), self.sign("↦"), inner.vector(entry)), ")")

    def truncated(self, size: Term, array: Term) -> Box:
        head, indices = spine(array)
        declared = self.shapes.get(head, ())[len(indices) :][:1]
        if self.explicit or array.sort == HISTORY or declared not in ((), (size,)):
            return scripted(self.vector(array).within(ATOM), row(boxes.tight("<"), self.script(size)))
        return self.vector(array, size)

    def notation(self, term: Term) -> Box:
        shown = term.args[1:]
        sums = (part for part in subterms(term.args[0]) if part.op == "sum" and not part.depth)
        size = next((part.args[1] for part in sums), None) if term.data.startswith(_OF_VECTORS) else None

        def fill(slot: int, small: bool) -> Box | None:
            return self.styled(SCRIPT if small else DISPLAY).vector(shown[slot], size) if slot < len(shown) else None

        if self.is_vector(term):
            raise IndexNeeded
        box = fill_template(term.data, fill)
        self.record.notations[term] = None
        return replace(box, level=RELATION) if term.sort == BOOL else box

    def application(self, head: Term, arguments: Sequence[Term]) -> Box:
        """x_t(i) for a vector in round t, A_ij for a matrix, x_i(s) for a path, and f(x) for a function."""
        shape = self.shapes.get(head)
        *expected, result = signature(head.sort)
        shown = self._without_history(list(zip(self._without_dropped(shape, arguments), expected, strict=False)))
        name = (
            self.notation(head).within(ATOM if shown else QUANTIFIED) if head.op == "notation" else self.box(head, ATOM)
        )
        indices = [argument for argument, sort in shown if sort == INT]
        values = [argument for argument, sort in shown if sort != INT]
        if head.op == "notation" and name.scripts and name.scripts[1]:
            return self._called(name, [argument for argument, _ in shown])
        if any(isinstance(value.sort, Fn) for value in values):
            before = indices[: len(list(takewhile(lambda pair: pair[1] == INT, shown)))]
            if result == BOOL and len(values) == 1 and before == indices:
                member = self.vector(values[0]).within(SUM)
                return row(member, self.sign("∈"), self._indexed(name, before), level=RELATION)
            return self._indexed(self._called(self._indexed(name, before), values), indices[len(before) :])
        if not values and len(indices) > 1 and (not shape or counts_rounds(shape)):
            indices, values = indices[:1], indices[1:]
        return self._called(self._indexed(name, indices), values)

    def _indexed(self, name: Box, indices: Sequence[Term]) -> Box:
        parts = [self.script(index) for index in indices]
        letters = all(part.xml.startswith("<mi>") and len(part.text) == 1 for part in parts)
        return scripted(name, row(*parts) if letters else self.styled(SCRIPT).listed(parts)) if parts else name

    def _called(self, name: Box, values: Sequence[Term]) -> Box:
        return row(name, fence("(", self.listed([self.vector(value) for value in values]), ")")) if values else name

    def _without_dropped(self, shape: Shape | None, arguments: Sequence[Term]) -> list[Term]:
        """An index is left out only at the end, in order, and where it runs over the whole array."""
        kept = list(arguments)
        for index, size in reversed(self.dropped):
            if kept and kept[-1] is index:
                kept.pop()
                if size is not None and shape and shape[len(kept) :][:1] != (size,):
                    raise IndexNeeded
            elif any(map(self.is_vector, arguments)):
                raise IndexNeeded
        if any(map(self.is_vector, kept)):
            raise IndexNeeded
        return kept

    def _without_history(self, arguments: Sequence[tuple[Term, Sort]]) -> list[tuple[Term, Sort]]:
        """The draws so far are hidden, and so is the draw that follows them."""
        shown = []
        next_draw = None
        for argument, sort in arguments:
            path = argument.args[1] if argument.op == "vec" else argument
            if not self.explicit and path.sort == HISTORY and path.op == "var" and path not in self.shapes:
                next_draw = apply(path, argument.args[0]) if argument.op == "vec" else None
            elif argument is next_draw:
                next_draw = None
            else:
                shown.append((argument, sort))
        return shown

    def variable(self, term: Term) -> Box:
        if self.is_vector(term):
            raise IndexNeeded
        alias = self.folder.aliases.get(term)
        return fill_template(alias, lambda *_: None) if alias else name_box(term.data[0])


def signature(sort: Sort) -> list[Sort]:
    """The sorts of the arguments and, last, of the result."""
    return [sort.argument, *signature(sort.result)] if isinstance(sort, Fn) else [sort]


def counts_rounds(shape: Shape) -> bool:
    """Whether an array's first index is time: it is a process, or its length depends on T."""
    return shape[0] is None or None in shape or any(variable.data[0] == "T" for variable in shape[0].free)
