"""What a card must say for its formulas to determine their terms. Both printers ask it before they leave anything out.

A formula is readable because it hides things: the size of a vector, the law of an expectation, the history of a
process, the meaning of a name. Each may be hidden only where the card says it once, and the legend is that record. It
also remembers the names that were printed, so that the card can define every one of them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from regretless.terms.abbreviations import (
    SLOT,
    WORD,
    Abbreviation,
    generalised,
    generality,
    names_for,
    numbered,
    trimmed,
)
from regretless.terms.binding import apply
from regretless.terms.definedness import Shape
from regretless.terms.definitions import Definition, use_of
from regretless.terms.draws import (
    PATH,
    Draws,
    Mean,
    Rounds,
    Timing,
    is_same_array,
    mean_of,
    shortest,
    signature,
    usual_draws,
    usual_timing,
)
from regretless.terms.expr import IN_RANGE, POSITION, Function, shifted
from regretless.terms.glossary import CONSTRUCTS, explained, is_of_the_language
from regretless.terms.logic import OVER_A_RANGE, conjunction, conjuncts
from regretless.terms.outcomes import HIDDEN, UNSAID, at_outcome
from regretless.terms.sorts import BOOL, HISTORY, INT, VECTOR, Fn, Sort
from regretless.terms.statement import Statement, Step, Variable
from regretless.terms.term import ZERO, Term, num, spine, subterms, var

_PLAIN_SIGNS = re.compile(r"[\x00-\x7f≤≥≠−–·⋅×∗√∑∏∈∉⌊⌋⌈⌉⊙⁰¹²³⁴⁵⁶⁷⁸⁹⁻\s]*")


@dataclass(frozen=True)
class Use:
    """A name as it is to be printed: a word of the language, or else an author's template."""

    template: str
    shown: tuple[Term, ...]
    sizes: tuple[Shape, ...]  # of each shown array, where they matter; a function's begin with None
    word: Definition | None = None
    keywords: tuple[str, ...] = ()  # of the last arguments
    indices: tuple[Term, ...] = ()  # of an entry of its value


class Argument(NamedTuple):
    term: Term
    sort: Sort  # the one that is expected
    size: Term | None  # the declared one, for an index

    @property
    def position(self) -> Term:
        """An index, counted from 0 whatever its array counts from."""
        return self.term.args[0] if self.term.data == POSITION else self.term


class Legend:
    """For these variables and formulas. `look` gives the symbol that a name is printed as."""

    def __init__(self, variables: Sequence[Variable], terms: Sequence[Term], look: Callable[[str], str] = str) -> None:
        self.variables, self.terms, self.look = variables, terms, look
        self.shapes: dict[Term, Shape] = {variable.term: variable.shape for variable in variables}
        self.constants = frozenset((*self.shapes, PATH, *HIDDEN))
        self.words: dict[Definition, dict[int, Term]] = {}  # those printed, with the arguments that went unsaid
        self._printed: dict[Abbreviation, None] = {}
        self._defined = 0  # how many of those have been handed out
        self._abbreviations: dict[tuple[str, int], list[Abbreviation]] = {}
        self._uses: dict[Term, tuple[Abbreviation, tuple[Term, ...]]] = {}
        self.sizes: dict[str, Term] = {}  # by template: how many entries a named vector has, unless it says otherwise
        self._timings: dict[Term, Timing | None] = {}
        self.rounds: Rounds | None = None  # set by a card that speaks of rounds, and not of draws

    @classmethod
    def of_terms(cls, terms: Sequence[Term], look: Callable[[str], str] = str) -> Legend:
        """For formulas that come with no declarations."""
        free = sorted({variable for term in terms for variable in term.free} - {PATH}, key=lambda v: v.data[0])
        return cls([Variable(variable, shape_of(variable, terms)) for variable in free], terms, look)

    @classmethod
    def of(cls, statement: Statement, steps: Sequence[Step] = (), look: Callable[[str], str] = str) -> Legend:
        inside = [term for step in steps for term in (step.claim, *(b for local in step.scope for b in local.bounds))]
        return cls(statement.variables, [*statement.hypotheses, statement.conclusion, *inside], look)

    # Binders

    @cached_property
    def taken(self) -> frozenset[str]:
        """The symbols that a binder must not hide: the declared variables, and the quantities that an author names."""
        templates = (term.data for term in subterms(*self.terms) if _is_authors(term))
        heads = (head[0] for head in map(WORD.match, templates) if head)
        return frozenset(map(self.look, (*(variable.name for variable in self.variables), *heads)))

    def enter(self, function: Term, taken: frozenset[str]) -> tuple[Term, Term]:
        """A variable that hides no other, and the function's value there."""
        sort = function.sort.argument if isinstance(function.sort, Fn) else INT
        if sort == HISTORY and PATH not in function.free:
            return PATH, apply(function, PATH)
        hidden = self.taken | taken | {self.look(variable.data[0]) for variable in function.free} | {self.look("ω")}
        names = names_for(sort, function.data[1] if function.op == "lam" else "")
        variable = var(next(name for name in names if self.look(name) not in hidden), sort)
        return variable, apply(function, variable)

    @cached_property
    def _parts(self) -> list[Term]:
        """Every subterm that may be printed, with its binders opened."""
        seen: dict[Term, None] = {}
        pending = list(reversed(self.terms))
        while pending:
            if (term := pending.pop()) not in seen and not term.depth:
                seen[term] = None
                inside = self.enter(term, frozenset())[1:] if term.op == "lam" else term.args
                if (mean := mean_of(term)) is not None:
                    inside = (*mean.shown, mean.law)
                pending += reversed([*map(at_outcome, inside[1:])] if use_of(term) else inside)
        return list(seen)

    # Draws

    @cached_property
    def draws(self) -> Draws | None:
        """The tree that goes without saying."""
        if not any(term.op in ("expect", "surely") for term in subterms(*self.terms)):
            return None
        return usual_draws(self._parts, self.constants)

    def timing(self, process: Term) -> Timing | None:
        if process not in self._timings:
            is_process = process in self.shapes and HISTORY in signature(process.sort)[:2][: len(self.shapes[process])]
            uses = (arguments for head, arguments in map(spine, self._parts) if head is process) if is_process else ()
            self._timings[process] = usual_timing(process, uses, self.constants) if is_process else None
        return self._timings[process]

    def visible(self, head: Term, arguments: Sequence[Term], shape: Shape) -> list[Argument]:
        """The arguments of a call, without a history that goes without saying."""
        sorts = signature(head.sort)
        sizes = [*shape, *[None] * len(arguments)]
        shown = [Argument(*parts) for parts in zip(arguments, sorts, sizes, strict=False)]
        if arguments and arguments[0].data == UNSAID:
            return shown[1:]
        if HISTORY in sorts[: len(arguments)]:
            at, timing = sorts.index(HISTORY), self.timing(head)
            usual = [PATH] if timing is None else timing.history(arguments[:at])
            if list(arguments[at : at + len(usual)]) == usual:
                del shown[at : at + len(usual)]
        return shown

    def is_usual_tree(self, width: Term, depth: Term | None) -> bool:
        return self.draws is not None and self.draws.width is width and depth in (None, self.draws.depth)

    def _mean(self, mean: Mean) -> Use:
        word, usual = CONSTRUCTS[mean.word], self.draws and self.draws.law
        more: dict[str, tuple[Term, Shape]] = {}
        is_usual_tree = self.is_usual_tree(mean.width, mean.depth)
        if usual is not None and mean.depth is None:
            usual = apply(usual, mean.shown[0])
        if usual is None or not is_usual_tree or not is_same_array(usual, mean.law):
            if mean.depth is None:
                more["under"] = mean.law, (mean.width,)
            elif is_usual_tree:
                more["under"] = shortest(mean.law, mean.depth, mean.width)
            else:
                more["under"] = mean.law, (mean.depth, mean.width)
            self.mention("under")
        elif self.rounds and mean.word == "E_t" and (place := self.rounds.place(mean.shown[0])):
            move = [num(place[1])] * (self.rounds.moves > 1)
            self.mention((word := CONSTRUCTS["E_move" if move else "E_round"]).name)
            return Use(word.template, (place[0], mean.shown[1], *move), ((),) * (2 + len(move)), word)
        shown = (*mean.shown, *(term for term, _ in more.values()))
        sizes = (*[()] * len(mean.shown), *(sizes for _, sizes in more.values()))
        self.mention(mean.word)
        template = re.sub(r"(?=[(\[])", f"^{{{len(mean.shown)}}}" * len(more), word.template, count=1)
        return Use(template, shown, sizes, word, tuple(more))

    # Names

    def mention(self, construct: str) -> None:
        """Note that a construct was printed, so that the card explains it."""
        if (word := explained(construct)) is not None:
            self.words.setdefault(word, {})

    def use(self, term: Term) -> Use | None:
        """How a notation or an expectation is printed. None for a notation whose meaning must be written out."""
        if (mean := mean_of(term)) is not None:
            return self._mean(mean)
        if (use := _use_of_word(term)) is not None and use.word is not None:
            self.mention(use.word.name)
            return use
        if term.op != "notation" or term.depth or not self.is_name(term):
            return None
        if term not in self._uses:
            self._uses[term] = self._abbreviated(trimmed(term))
        abbreviation, shown = self._uses[term]
        self._printed[abbreviation] = None
        return Use(abbreviation.template, shown, ((),) * len(shown))

    def is_whole(self, use: Use, size: Term | None) -> bool:
        """Whether a named vector has this size. An author's has the one at which it is first printed."""
        if size is None or use.word is not None:
            return size is None or size in (*use.shown, *(known for sizes in use.sizes for known in sizes))
        return size.free <= self.constants and self.sizes.setdefault(use.template, size) is size

    def definitions(self) -> Iterator[Abbreviation]:
        """Those printed since this was last called, and then those that printing these brings in."""
        while (abbreviation := next(islice(self._printed, self._defined, None), None)) is not None:
            self._defined += 1
            yield abbreviation

    def claim(self, conclusion: Term) -> Term:
        """A conclusion in which no part is only an author's name for a property: a verdict stands beside it."""
        parts = conjuncts(conclusion)
        if not any(map(_is_authors, parts)):
            return conclusion
        return conjunction(self.claim(part.args[0]) if _is_authors(part) else part for part in parts)

    @cached_property
    def symbols(self) -> frozenset[str]:
        """Those of the variables, declared or not."""
        return frozenset(self.look(variable.data[0]) for variable in self._free)

    @cached_property
    def _free(self) -> frozenset[Term]:
        return frozenset(self.shapes).union(*(term.free for term in self.terms))

    def is_clear(self, word: Definition) -> bool:
        """Whether a word's own letters, such as the I of the identity matrix, mean nothing else on this card."""
        letters = {self.look(found) for found in WORD.findall(SLOT.sub(" ", word.template)) if len(found) == 1}
        if "∇" in word.template and any("∇" in symbol for symbol in self.symbols):  # a variable called grad_f
            return False
        return bool(word.template) and letters.isdisjoint(self.taken | self.symbols)

    def may_use_template(self, word: Definition, use: Use) -> bool:
        """An argument that a word's template leaves out, such as the size of e_j, is the same all over the card."""
        slots, unsaid = {int(slot) for slot in SLOT.findall(use.template)}, self.words[word]
        return self.is_clear(word) and all(
            k in slots or (part.free <= self.constants and unsaid.setdefault(k, part) is part)
            for k, part in enumerate(use.shown)
        )

    def is_name(self, use: Term) -> bool:
        """Whether a template has something of its own, so that it cannot be read as a formula without it."""
        slots = {int(number) for number in SLOT.findall(use.data)}
        rest = SLOT.sub(" ", use.data)
        if not slots <= set(range(len(use.args) - 1)) or not rest.isprintable():
            return False
        if not rest.strip():  # a product of matrices
            return len(slots) > 1 and all(signature(part.sort)[0] == INT != part.sort for part in use.args[1:])
        words = (self._is_own(found[0], use.data[found.end() :]) for found in WORD.finditer(use.data))
        is_own = any(words) or not _PLAIN_SIGNS.fullmatch(WORD.sub("", rest))
        return is_own and not (use.data.isidentifier() and self.look(use.data) in self.symbols)

    def _is_own(self, word: str, after: str) -> bool:
        """A variable's letter may serve too, in a way that the variable cannot: M* or, if d is a number, d_t."""
        if self.look(word) not in self.symbols:
            return not is_of_the_language(word) or (word == "π" and after.startswith("_"))
        alike = (variable.sort for variable in self._free if self.look(variable.data[0]) == self.look(word))
        first = {sort.argument for sort in alike if isinstance(sort, Fn)}
        is_pair = re.match(r"\([^)]*,", after) is not None and first <= {INT}
        return is_pair or (after.startswith("_") and not first) or re.match(r"\*(?![\w{ *])", after) is not None

    def _abbreviated(self, use: Term) -> tuple[Abbreviation, tuple[Term, ...]]:
        kin = self._kin.get(_kind(use), [])
        known = self._abbreviations.setdefault(_kind(use), [])
        for abbreviation in known:
            if (shown := abbreviation.arguments(use)) is not None:
                return abbreviation, shown
        fixed = [
            k
            for k, part in enumerate(use.args[1:])
            if not (isinstance(use.sort, Fn) and part.sort == INT)  # the rows of a named array are found by folding
            and part.free <= self.constants
            and all(other.args[k + 1] is part for other in kin)
        ]
        models = dict.fromkeys((*sorted(kin, key=lambda other: generality(other, self.constants))[:3], use))
        best = None
        for general in (generalised(model, fixed, self.constants, self.taken) for model in models):
            if (shown := general.arguments(use)) is not None:
                missed = sum(general.arguments(other) is None for other in kin)
                best = (missed, general, shown) if best is None or missed < best[0] else best
                if not missed:
                    break
        general = best[1] if best else generalised(use, range(len(use.args)), self.constants, self.taken)
        shown = best[2] if best else general.shown
        others = [other for group in self._abbreviations.values() for other in group]
        names = (name for name in numbered(general.template) if name not in self._templates)
        renamed = (Abbreviation(name, general.shown, general.parameters, general.meaning) for name in names)
        known.append(next(new for new in renamed if all(new.is_told_from(old, self.constants) for old in others)))
        return known[-1], shown

    @cached_property
    def _templates(self) -> set[str]:
        """Those of the language's words on this card."""
        return {use.definition.template for use in map(use_of, self._parts) if use}

    @cached_property
    def _kin(self) -> Mapping[tuple[str, int], list[Term]]:
        kin: dict[tuple[str, int], list[Term]] = {}
        for term in map(trimmed, filter(self.is_name, filter(_is_authors, self._parts))):
            kin.setdefault(_kind(term), []).append(term)
        return kin


def _is_authors(term: Term) -> bool:
    return term.op == "notation" and isinstance(term.data, str) and term.data not in ("E_{0}[{1}]", "P({0})")


def _kind(use: Term) -> tuple[str, int]:
    return use.data, len(use.args)


def _use_of_word(term: Term) -> Use | None:
    if (use := use_of(term)) is None:
        return None
    shown = tuple(argument.term for argument in use.arguments)
    sizes = tuple((*[None] * isinstance(argument, Function), *argument.sizes) for argument in use.arguments)
    return Use(use.definition.template, shown, sizes, use.definition, indices=use.indices)


def as_written(term: Term) -> Term:
    """Without the bookkeeping that indexing adds: a position is its index, and an entry is not also a check."""
    if term.op == "provided" and term.args[1].data == IN_RANGE:
        return as_written(term.args[0])
    return shifted(*term.args[1:]) if term.op == "notation" and term.data == POSITION else term


def axes(variable: Variable) -> list[tuple[Term, Term]]:
    """The first index and the size of each axis."""
    starts = [*variable.starts, *[ZERO] * len(variable.shape)]
    return [(start, size) for start, size in zip(starts, variable.shape, strict=False) if size is not None]


def is_endless(variable: Variable) -> bool:
    """A process with no last round."""
    return signature(variable.term.sort)[:2] == [INT, HISTORY] and variable.shape[:1] == (None,)


def last_index(start: Term, size: Term) -> Term:
    return shifted(shifted(size, start), num(-1))


def is_prose(template: str, sort: Sort) -> bool:
    """Whether an author's name for a property is a phrase, which is then printed between quotes."""
    return sort == BOOL and any(len(word) > 1 and WORD.fullmatch(word) for word in template.split())


def shape_of(array: Term, terms: Iterable[Term]) -> Shape:
    """The sizes at which an undeclared array is first used. A use at any other size is then written out.

    One that is read at u[L] is not said to have L entries.
    """
    rank = len(signature(array.sort)) - 1
    found: dict[int, Term] = {}
    read: set[tuple[int, Term]] = set()

    @cache
    def visit(term: Term, ranges: tuple[Term | None, ...], sizes: tuple[Term | None, ...]) -> None:
        """`ranges` are those of the enclosing binders, innermost first; `sizes` are the term's own, if an array."""
        head, indices = spine(term)
        if array not in term.free:
            return
        if head is array:
            read.update(enumerate(map(as_written, indices)))
            spans = [ranges[i.data[0]] if i.op == "bound" and ranges[i.data[0] :] else None for i in indices]
            for axis, size in enumerate((*spans, *sizes)):
                if size is not None and not size.depth:
                    found.setdefault(axis, size)
        elif term.op == "lam":
            visit(term.args[0], (sizes[0] if sizes else None, *ranges), sizes[1:])
        elif (use := _use_of_word(term)) is not None:
            for part, own in zip(use.shown, use.sizes, strict=True):
                visit(part, ranges, own)
        else:
            is_whole = term.op in OVER_A_RANGE and term.args[0] is ZERO
            for part in term.args:
                visit(part, ranges, term.args[1:2] if is_whole else term.args[:1] if term.op == "vec" else ())

    for term in terms if rank else ():
        visit(term, (), ())
    return tuple(None if (axis, found.get(axis)) in read else found.get(axis) for axis in range(rank))


def domain_of(function: Variable, terms: Iterable[Term]) -> Term | None:
    """The size of the vectors that an unknown function is given: as declared, or else as it is used."""
    if function.domain is not None or VECTOR not in signature(function.term.sort)[:-1]:
        return function.domain
    given = (term.args[1] for term in subterms(*terms) if term.op == "app" and term.args[0] is function.term)
    return next((vector.args[0] for vector in given if vector.op == "vec" and not vector.args[0].depth), None)
