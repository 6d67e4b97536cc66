"""The definitions behind an author's notations.

`notation("S_{0}", total(t, Z), t)` leaves only a template, a meaning and what to show, and nothing ties the three
together. Here they are tied: a definition such as `S_t := sum(Z[i] for i in range(t))` is recovered from one use, and
another use may print under that name only if the definition, filled in, is its meaning. A use that fits no definition
gets its own, under a numbered name. A variable that the template leaves out is shown after it, as in `I_t[r]`.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count, islice, product

from regretless.terms.binding import apply, shift, substitute
from regretless.terms.lowering import lower
from regretless.terms.sorts import HISTORY, INT, REAL, VECTOR, Fn, Sort, fits
from regretless.terms.term import Term, make, subterms, var

SLOT = re.compile(r"\{(\d+)\}")
WORD = re.compile(r"(?:[^\W\d_⁰¹²³⁴⁵⁶⁷⁸⁹ᵀ][\u0300-\u036f]*)+")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_USUAL_NAMES: dict[Sort, str] = {INT: "ijklm", REAL: "sruv", HISTORY: "h", VECTOR: "uvwz", Fn(INT, VECTOR): "ABCM"}
_MOST_GUESSES = 200  # at the variables that a use hides


@dataclass(frozen=True, eq=False)
class Abbreviation:
    """`template`, filled with `shown`, stands for `meaning`, whatever values the `parameters` take."""

    template: str
    shown: tuple[Term, ...]
    parameters: frozenset[Term]
    meaning: Term

    def arguments(self, use: Term) -> tuple[Term, ...] | None:
        """What fills the template, if this definition gives the meaning of the use."""
        meaning, *shown = use.args
        candidates = sorted(meaning.free, key=lambda variable: variable.data[0])
        guesses = [[v for v in candidates if v.sort == hidden.sort] for hidden in self.shown[len(shown) :]]
        for hidden in islice(product(*guesses), _MOST_GUESSES):
            pairs = list(zip(self.shown, (*shown, *hidden), strict=True))
            values = {mine: theirs for mine, theirs in pairs if mine in self.parameters}
            if all(fits(theirs.sort, mine.sort) for mine, theirs in values.items()) and all(
                lower(substitute(mine, values)) is lower(theirs) for mine, theirs in (*pairs, (self.meaning, meaning))
            ):
                return (*shown, *hidden)
        return None

    def is_told_from(self, other: Abbreviation, constants: Collection[Term]) -> bool:
        """Whether no formula could be read as either: ℓ(p, j) and ℓ(p, q); or D(y, x_0) and D(y, x_T)."""
        return self.template != other.template or any(
            isinstance(mine.sort, Fn) != isinstance(theirs.sort, Fn)
            or (lower(mine) is not lower(theirs) and all(v in constants for v in mine.free | theirs.free))
            for mine, theirs in zip(self.shown, other.shown, strict=False)
        )


def generalised(use: Term, fixed: Collection[int], constants: Collection[Term], taken: Collection[str]) -> Abbreviation:
    """The definition that one use suggests. Each argument becomes a parameter, but for those at `fixed` positions."""
    meaning, *shown = use.args
    taken = {*taken, *(variable.data[0] for variable in use.free)}
    parameters = set()
    for k in sorted(range(len(shown)), key=lambda k: -_size(shown[k])):  # x[t] goes before t
        if k in fixed or not shown[k].free or shown[k] in parameters:
            continue
        parameter = shown[k]
        if parameter.op != "var" or parameter in constants:
            parameter = var(next(name for name in names_for(shown[k].sort) if name not in taken), shown[k].sort)
        general = _abstracted(meaning, shown[k], parameter)
        if parameter in general.free:
            taken.add(parameter.data[0])
            meaning, shown = general, [parameter if part is shown[k] else part for part in shown]
            parameters.add(parameter)
    seen = {variable for part in shown for variable in part.free}
    hidden = sorted((v for v in meaning.free - seen if v not in constants), key=lambda variable: variable.data[0])
    slots = ", ".join(f"{{{k}}}" for k in range(len(shown), len(shown) + len(hidden)))
    template = f"{use.data}[{slots}]" if hidden else use.data
    return Abbreviation(template, (*shown, *hidden), frozenset((*parameters, *hidden)), meaning)


def trimmed(use: Term) -> Term:
    """Without the arguments that its template does not show."""
    slots = sorted({int(number) for number in SLOT.findall(use.data)})
    template = SLOT.sub(lambda slot: f"{{{slots.index(int(slot[1]))}}}", use.data)
    return make("notation", (use.args[0], *(use.args[slot + 1] for slot in slots)), template)


def numbered(template: str) -> Iterator[str]:
    """W_{0}, W⁽²⁾_{0}, W⁽³⁾_{0} and so on."""
    head = WORD.match(template)
    at = head.end() if head and template[head.end() : head.end() + 1] in ("_", "(", "[") else len(template)
    yield template
    for number in count(2):
        yield f"{template[:at]}⁽{str(number).translate(_RAISED)}⁾{template[at:]}"


def names_for(sort: Sort, own: str = "") -> Iterator[str]:
    """Names for a new variable, best first."""
    usual = "srτ" if own in ("t", "s") else _USUAL_NAMES.get(sort, "XYZ" if _is_random(sort) else "fgh")
    yield from [own] if own[:1].isalpha() else []
    yield from usual
    yield from (f"{usual[0]}{k}" for k in count(1))


def _is_random(sort: Sort) -> bool:
    return isinstance(sort, Fn) and sort.argument == HISTORY


def generality(use: Term, constants: Collection[Term]) -> tuple[int, int]:
    """Least for the use whose arguments say least: distinct variables, and then short terms."""
    shown = use.args[1:]
    variables = {part for part in shown if part.op == "var" and part not in constants}
    return -len(variables) - len({part for part in shown if part.free}), sum(map(_size, shown))


def _size(term: Term) -> int:
    return sum(1 for _ in subterms(term))


def _abstracted(term: Term, argument: Term, parameter: Term) -> Term:
    """The term with the parameter for the argument. An array is also found by its entries, which is how it is used."""
    holes: list[Term] = []
    entry = argument
    while isinstance(entry.sort, Fn):
        holes.append(var(f"?{len(holes)}", entry.sort.argument))
        entry = apply(entry, holes[-1])
    needed = argument.free & entry.free
    done = {argument: parameter}

    def visit(part: Term) -> Term:
        if part not in done:
            found: dict[Term, Term] = {}
            if not needed <= part.free or not part.args:
                done[part] = part
            elif holes and match(entry, part, found) and len(found) == len(holes):
                done[part] = apply(parameter, *[found[hole] for hole in holes])
            else:
                done[part] = make(part.op, tuple(map(visit, part.args)), part.data)
        return done[part]

    return visit(term)


def is_hole(term: Term) -> bool:
    return term.op == "var" and term.data[0].startswith("?")


def match(pattern: Term, term: Term, found: dict[Term, Term], level: int = 0) -> bool:
    """Whether values for the pattern's holes make it the term. They are put in `found`."""
    if is_hole(pattern):
        if term.sort != pattern.sort or any(index < level for index, _ in term.loose):
            return False
        value = shift(term, -level)
        return found.setdefault(pattern, value) is value
    if pattern.op != term.op or len(pattern.args) != len(term.args):
        return False
    same = pattern.sort == term.sort if term.op == "lam" else pattern.data == term.data
    inner = level + (term.op == "lam")
    return same and all(match(part, other, found, inner) for part, other in zip(pattern.args, term.args, strict=True))
