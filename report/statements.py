"""Typesets a statement and its proof, in the pieces that the templates lay out.

The statement becomes "Let", "If", "Then" and "where". The steps become a tree: neighbours that share a scope stand
under one heading, and the links of a chain state each side once.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby

from markupsafe import Markup, escape

from regretless.report.mathml import boxes
from regretless.report.mathml.boxes import SUM, Box, joined, row, to_html, words
from regretless.report.mathml.declarations import declarations
from regretless.report.mathml.named_vectors import NamedVectors
from regretless.report.mathml.names import look, name_box
from regretless.report.mathml.notations import fill_template
from regretless.report.mathml.sentences import RELATIONS, Typesetter, is_random
from regretless.result import Counterexample
from regretless.terms import BOOL, INT, TRUE, ZERO, Fn, Local, Statement, Step, Term, conjunction, conjuncts, subterms
from regretless.terms.abbreviations import Abbreviation
from regretless.terms.definitions import Definition
from regretless.terms.draws import Rounds
from regretless.terms.legend import Legend, Use, is_prose
from regretless.terms.links import failing_link
from regretless.terms.transfer import assumed_by_draws, obstacle_on_tree

_SUBSCRIPT = re.compile(r"(?<![\w.])([^\W\d_][\u0300-\u036f]?)_(\{[^{}]*\}|[^\W_](?![A-Za-z0-9_]))")
_SHORT = 14  # symbols in a left side that shares a line with its first link


@dataclass
class Link:
    """A step. In a chain, `formula` is its right side."""

    number: int
    formula: Markup
    sign: Markup | None
    surely: bool


@dataclass
class Chain:
    start: Markup | None  # None for a single step
    is_long: bool
    links: list[Link] = field(default_factory=list)


@dataclass
class Scope:
    heading: Markup
    parts: list[Scope | Chain]


@dataclass
class TypesetStatement:
    variables: list[Markup]
    hypotheses: list[Markup]
    conclusions: list[Markup]
    needs: list[Markup]  # for the conclusion to be defined: that each law which the author gives is a distribution
    definitions: list[Markup]  # of the author's names in the statement
    glosses: list[tuple[Markup, str]]  # the language's words in the statement and the proof, each with its meaning
    abbreviations: list[Markup]  # of what only the proof names
    proof: list[Scope | Chain]
    surely: bool  # the hypotheses are meant on every path
    setter: Typesetter

    def more(self, *terms: Term) -> list[Markup]:
        """Other formulas about the same variables, followed by the definitions of any names that they bring in."""
        inner = (self.setter.knowing(*term.free, within=[term]) for term in terms)
        lines = [
            to_html(setter.formula(self.setter.legend.claim(term))) for setter, term in zip(inner, terms, strict=True)
        ]
        return [*lines, *_definitions(self.setter)]

    def broken(self, claim: Term, point: Counterexample) -> list[Markup]:
        """The link of a claim that fails at a point, if the claim has several."""
        link = failing_link(claim, point.comparison)
        return [] if link is None else self.more(link)


def terms_of(statement: Statement | None, steps: Sequence[Step]) -> list[Term]:
    stated = [] if statement is None else [*statement.hypotheses, statement.conclusion]
    return [*stated, *[step.claim for step in steps]]


def typeset_statement(
    statement: Statement, steps: Sequence[Step] = (), named_vectors: NamedVectors | None = None
) -> TypesetStatement:
    legend = Legend.of(statement, steps, look)
    setter = Typesetter.of(legend, named_vectors)
    told, formalities = _in_rounds(statement, legend)
    assumed = list(dict.fromkeys(part for hypothesis in told.hypotheses for part in conjuncts(hypothesis)))
    declared: list[Box] = []

    def declare() -> Box:
        nonlocal assumed
        declared[:], assumed = declarations(setter, told.variables, assumed, statement.conclusion)
        return row()

    setter.guarded(declare)
    pathwise = [setter.enter(part.args[2])[1] if _is_usual(legend, part) else part for part in assumed]
    pathwise = [
        part for whole in pathwise for part in conjuncts(whole) if part not in statement.hypotheses or part in assumed
    ]
    hypotheses, conclusions = _lines(setter, conjunction(pathwise)), _lines(setter, legend.claim(statement.conclusion))
    needs = [to_html(setter.formula(law)) for law in statement.presumes]
    stated = _definitions(setter)
    proof = list(_scoped(setter, list(enumerate(steps, 1)), 0))
    return TypesetStatement(
        variables=[to_html(box) for box in declared],
        hypotheses=hypotheses,
        conclusions=conclusions or [to_html(words("true"))],
        needs=needs,
        definitions=stated,
        abbreviations=_definitions(setter),
        glosses=[(_sample(setter, word), word.gloss) for word in list(legend.words)] + formalities,
        proof=proof,
        setter=setter,
        surely=any(_is_usual(legend, part) for part in assumed),
    )


def _in_rounds(statement: Statement, legend: Legend) -> tuple[Statement, list[tuple[Markup, str]]]:
    """If its tree of draws might be any, the statement without that tree, and the small print that declares it."""
    draws, hypotheses = legend.draws, statement.hypotheses
    is_stated = any(part.op in ("expect", "surely") for part in subterms(*hypotheses))
    if (
        not (draws and is_stated)
        or statement.is_random
        or obstacle_on_tree(legend.shapes, hypotheses, statement.conclusion)
    ):
        return statement, []
    if len(own := assumed_by_draws(legend.shapes, hypotheses, draws.width, draws.depth)) != 2:
        return statement, []
    legend.rounds = Rounds.of(draws.depth)
    variables = tuple(v for v in statement.variables if v.term is not draws.width and v.name != "P")
    told = replace(statement, variables=variables, hypotheses=tuple(h for h in hypotheses if h not in own))
    gloss = f"draw s, which is move s of the whole game, from 0. It has {draws.width} outcomes, and P_s is its law"
    return told, [(to_html(fill_template("ω_s", lambda *_: None)), subscripted(gloss))]


def _is_usual(legend: Legend, hypothesis: Term) -> bool:
    """Whether it is meant on every path of the card's own tree."""
    return hypothesis.op == "surely" and legend.is_usual_tree(*hypothesis.args[:2])


def _lines(setter: Typesetter, formula: Term) -> list[Markup]:
    lines: list[Box] = []

    def build() -> Box:
        lines.extend(setter.clauses(conjuncts(formula)))
        return row()

    too_long = setter.guarded(build)
    return [to_html(box) for box in (*lines, too_long) if box.xml]


def _definitions(setter: Typesetter) -> list[Markup]:
    """Of the names that were set since this was last called, and of those that these bring in."""
    lines = (setter.guarded(partial(_definition, setter, name)) for name in setter.legend.definitions())
    return [to_html(line) for line in lines if line.xml]


def _definition(setter: Typesetter, abbreviation: Abbreviation) -> Box:
    template, shown, meaning = abbreviation.template, abbreviation.shown, abbreviation.meaning
    inner = setter.knowing(*meaning.free, within=[meaning])
    name, indices = inner.filled(Use(template, shown, ((),) * len(shown)), meaning.sort), []
    arrays = [(part, inner.space_of(part)) for part in shown if part in abbreviation.parameters]
    ranges = [row(inner.box(part), boxes.operator("∈"), space) for part, space in arrays if space is not None]
    while isinstance(meaning.sort, Fn) and meaning.sort.argument == INT:
        index, meaning, inner = inner.enter(meaning)
        indices.append(index)
    if indices:
        name = inner.entry(name, indices)
        if (size := setter.legend.sizes.get(template)) is not None:
            ranges.append(inner.range_of(indices[0], ZERO, size))
    value = inner.unfolded(meaning)
    if value.text == name.text:
        return row()  # only a name for an unknown function
    where = [boxes.WIDE, words(" for "), joined(words(", "), map(boxes.unbroken, ranges))] if ranges else []
    if meaning.sort != BOOL:
        return row(name, boxes.operator("≔"), value, *where)
    name = row(words("“"), name, words("”")) if is_prose(template, BOOL) else name
    return row(name, *where[1:], words(" means "), value)


def _sample(setter: Typesetter, word: Definition) -> Markup:
    """A word with its parameters for arguments, and the value of any that its template leaves out."""
    names = [name_box(name) for name in word.parameters]
    if not setter.legend.is_clear(word):
        return to_html(setter.spelt(word, names))
    unsaid = [
        row(words(", with "), names[k], boxes.tight("="), setter.formula(value))
        for k, value in setter.legend.words[word].items()
        if value.op != "var" or value.data[0] != word.parameters[k]
    ]
    return to_html(row(fill_template(word.template, lambda slot, _: names[slot]), *unsaid))


def _is_pathwise(step: Step) -> bool:
    paths = [local.variable for local in step.scope if local.op == "surely" and local.variable is not None]
    parts = [step.claim, *[bound for local in step.scope for bound in local.bounds]]
    return any(is_random(part, path) for path in paths for part in parts)


def _scoped(setter: Typesetter, steps: list[tuple[int, Step]], depth: int) -> Iterator[Scope | Chain]:
    """Neighbouring steps share the scopes that they have in common."""
    for head, group in groupby(steps, key=lambda pair: pair[1].written_scope[depth : depth + 1]):
        inside = list(group)
        if not head:
            yield from _chains(setter, inside)
            continue
        scopes = [step.written_scope[depth:] for _, step in inside]
        shared = list(head)
        while all(scope[len(shared) :] and scope[len(shared)] == scopes[0][len(shared)] for scope in scopes):
            shared.append(scopes[0][len(shared)])
        inner = setter
        formulas = [*(bound for local in shared for bound in local.bounds), *(step.claim for _, step in inside)]
        for local in shared:
            inner = inner if local.variable is None else inner.knowing(local.variable, within=formulas)
        heading = _heading(inner, shared)
        yield Scope(to_html(heading), list(_scoped(inner, inside, depth + len(shared))))


def _heading(setter: Typesetter, scope: Sequence[Local]) -> Box:
    def build() -> Box:
        parts: list[Box] = []
        pending = list(scope)
        while pending:
            local = pending.pop(0)
            if local.variable is None:
                parts += [words(", and assuming " if parts else "Assuming "), setter.box(local.bounds[0])]
                continue
            condition = pending.pop(0).bounds[0] if pending and pending[0].variable is None else TRUE
            box, rest = setter.binder(local.variable, local.bounds, condition)
            parts += [words(", and each " if parts else "For each "), box]
            parts += [] if rest is TRUE else [words(", assuming " if local.bounds else " such that "), setter.box(rest)]
        return row(*parts, words(":"))

    return setter.guarded(build)


def _chains(setter: Typesetter, steps: list[tuple[int, Step]]) -> list[Chain]:
    chains: list[Chain] = []
    for k, (number, step) in enumerate(steps):
        claim, surely = step.claim, _is_pathwise(step)
        continues = step.continues and bool(chains) and chains[-1].start is not None
        if claim.op not in RELATIONS or not (continues or any(later.continues for _, later in steps[k + 1 : k + 2])):
            chains.append(Chain(None, False, [Link(number, to_html(setter.formula(claim)), None, surely)]))
            continue
        if not continues:
            start = setter.formula(claim.args[0])
            chains.append(Chain(to_html(start), len(start.text) > _SHORT))
        sign, right = to_html(boxes.tight(RELATIONS[claim.op])), setter.formula(claim.args[1]).within(SUM)
        chains[-1].links.append(Link(number, to_html(right), sign, surely))
    return chains


def formula(term: Term) -> Markup:
    return to_html(_alone(term).formula(term))


def _alone(term: Term) -> Typesetter:
    return Typesetter.of(Legend.of_terms([term], look))


def subscripted(text: str) -> Markup:
    """Prose in which x_t and x_{t+1} have subscripts."""
    return Markup(_SUBSCRIPT.sub(lambda found: f"{found[1]}<sub>{found[2].strip('{}')}</sub>", str(escape(text))))


def axiom(formula: Term) -> Markup:
    """A formula whose free variables are universal, with nothing hidden."""
    setter = replace(_alone(formula), explicit=True, shapes={})
    integers = [setter.formula(term) for term in subterms(formula) if term.op == "var" and term.sort == INT]
    sorts = [
        boxes.WIDE,
        words(" ("),
        joined(boxes.COMMA, integers),
        boxes.token("mo", "∈"),
        boxes.upright("ℤ"),
        words(")"),
    ]
    return to_html(row(setter.formula(formula), *(sorts if integers else ())))
