"""The "Let" of a statement: what each variable is, with the hypotheses that only say where it lies."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from regretless.report.mathml import boxes
from regretless.report.mathml.boxes import COMMA, Box, joined, operator, row, scripted, upright, words
from regretless.report.mathml.context import COMPACT, counts_rounds, signature
from regretless.report.mathml.sentences import RELATIONS, Typesetter, dimension
from regretless.terms import (
    BOOL,
    HISTORY,
    INT,
    ONE,
    REAL,
    VECTOR,
    ZERO,
    Fn,
    Sort,
    Term,
    Variable,
    apply,
    lam,
    replace,
    spine,
    subterms,
    var,
)

_NUMBERS: dict[Sort, str] = {INT: "ℤ", REAL: "ℝ", BOOL: "{true, false}"}
_ROUND = var("t", INT)


def declarations(
    setter: Typesetter, variables: Sequence[Variable], hypotheses: Sequence[Term], conclusion: Term
) -> tuple[list[Box], list[Term]]:
    """The declarations, and the hypotheses that they have not already stated."""
    left, terms = list(hypotheses), (*hypotheses, conclusion)
    scalars: dict[Sort, list[Box]] = {INT: [], REAL: []}
    alike: dict[tuple[Box, Box], list[Box]] = {}
    others: list[Box] = []
    laws = {term.args[1] for term in subterms(*terms) if term.op == "expect"}
    for variable in variables:
        own = [hypothesis for hypothesis in left if _locates(hypothesis, variable.term)]
        if variable.term.sort in scalars:
            scalars[variable.term.sort] += setter.styled(COMPACT).clauses(_strongest(own)) or [
                setter.box(variable.term)
            ]
        elif own:
            others += setter.clauses(own)
        elif variable.term not in laws:
            name, kind, remark = _described(setter, variable, terms)
            alike.setdefault((kind, remark), []).append(name)
        left = [hypothesis for hypothesis in left if hypothesis not in own]
    found = [
        row(words(word + "s" * (len(parts) > 1) + " "), joined(words(", "), map(boxes.unbroken, parts)))
        for word, parts in (("integer", scalars[INT]), ("real", scalars[REAL]))
        if parts
    ]
    numbers = len(found)
    found += [row(boxes.unbroken(row(joined(COMMA, names), kind)), remark) for (kind, remark), names in alike.items()]
    return [*found[:numbers], *_trees(setter, terms), *found[numbers:], *others], left


def _locates(hypothesis: Term, variable: Term) -> bool:
    """η > 0, j < n, q ∈ Δ."""
    if hypothesis.op == "notation":
        return hypothesis.data == "{0} ∈ Δ_{1}" and hypothesis.args[1] is variable
    if hypothesis.op not in RELATIONS or variable not in hypothesis.args or isinstance(variable.sort, Fn):
        return False
    left, right = hypothesis.args
    is_index = hypothesis.op == "lt" and left is variable and right.op == "var" and left.sort == right.sort == INT
    return is_index or "num" in (left.op, right.op)


def _strongest(bounds: Sequence[Term]) -> list[Term]:
    """Without T ≥ 0 where there is T ≥ 1."""
    lower = [bound for bound in bounds if bound.op == "ge" and bound.args[1].op == "num"]
    return [bound for bound in bounds if bound not in lower or bound is max(lower, key=lambda b: b.args[1].data)]


def _described(setter: Typesetter, variable: Variable, terms: Sequence[Term]) -> tuple[Box, Box, Box]:
    """A name, such as x_t; its kind, such as ∈ ℝⁿ; and a remark, such as "for t < T"."""
    *arguments, result = signature(variable.term.sort)
    name, shape, remark = setter.box(variable.term), variable.shape, []
    sizes = [size for size in shape if size is not None]
    if len(shape) != len(arguments) or not shape:
        return name, row(), row()
    if HISTORY not in arguments and None in shape:
        source = [upright("ℝ")] * arguments.count(REAL)
        if VECTOR in arguments:
            size = dimension(variable.term, *terms)
            source.append(scripted(upright("ℝ"), sup=boxes.letter("·") if size is None else setter.script(size)))
        domain = joined(operator("×"), source)
        if result == BOOL and not sizes:
            return name, row(operator("⊆"), domain), row()
        return (
            name,
            row(boxes.token("mo", ":", " lspace=0"), domain, operator("→"), _space(setter, result, sizes)),
            row(),
        )
    t = var(next((letter for letter in "tsr" if letter not in setter.taken), "τ"), INT)
    if shape[0] is not None and counts_rounds(shape):
        name, remark = scripted(name, setter.box(t)), [words(" for "), setter.range_of(t, ZERO, sizes.pop(0))]
    if HISTORY in arguments:
        moment, revealed = _timing(variable.term, t, terms)
        sizes = sizes[revealed:]
        when = ", revealed by draw " if revealed else ", known before draw "
        remark += [words(", random")] if moment is None else [words(when), setter.box(moment)]
    return name, row(operator("∈"), _space(setter, result, sizes)), row(*remark)


def _space(setter: Typesetter, sort: Sort, sizes: Sequence[Term]) -> Box:
    power = [setter.script(size).within(boxes.PRODUCT if sizes[1:] else 0) for size in sizes]
    return scripted(upright(_NUMBERS[sort]), sup=joined(boxes.tight("×"), power) if power else None)


def _timing(process: Term, t: Term, terms: Sequence[Term]) -> tuple[Term | None, bool]:
    """How many draws a process has seen in round t, and whether it also sees the next, read off its uses."""
    position = signature(process.sort).index(HISTORY)
    uses = [arguments for head, arguments in map(spine, subterms(*terms)) if head is process and arguments[position:]]
    uses = [arguments for arguments in uses if arguments[position].op == "vec"]
    revealed = any(
        draw.op == "app" and draw.args == arguments[position].args[::-1]
        for arguments in uses
        for draw in arguments[position + 1 :][:1]
    )
    for arguments in uses:
        moment = arguments[position].args[0]
        if position and (arguments[0].op in ("var", "bound") or arguments[0] is moment):
            moment = replace(moment, {arguments[0]: t})
        if not moment.depth and (t in moment.free or not position):
            return moment, revealed
    return None, revealed


def _trees(setter: Typesetter, terms: Sequence[Term]) -> Iterator[Box]:
    """The draws that the statement's expectations and paths are over."""
    laws: dict[tuple[Term, Term], Term | None] = {}
    for term in subterms(*terms):
        if term.op in ("expect", "surely") and not any(part.depth for part in term.args[:-1]):
            tree = (term.args[0], term.args[-2])
            laws[tree] = term.args[1] if term.op == "expect" else laws.get(tree)
    for (width, depth), law in laws.items():
        parts = [setter.box(depth), words(" draw from " if depth is ONE else " draws from "), setter.box(width)]
        parts.append(words(" outcomes"))
        if law is not None:
            t, chances, inner = setter.enter(law if law.op == "lam" else lam(_ROUND, apply(law, _ROUND)))
            parts += [words(", draw "), inner.box(t), words(" having the law ")]
            parts += [inner.styled(COMPACT).vector(chances), words(" given the past")]
        yield row(*parts)
