"""Results and statements in plain words, for the terminal and for pytest's failures."""

from __future__ import annotations

import os
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, get_args

from regretless.result import Counterexample, Impasse, Reading, Result, StepResult, Verdict
from regretless.terms import Statement, Step, Term
from regretless.terms.links import failing_link
from regretless.terms.text import RELATIONS, Card, to_text


def tally(verdicts: Iterable[str]) -> str:
    counts = Counter(verdicts)
    names = {"tested": "tested (no proof)", "cited": "cited (taken on trust)"}
    return ", ".join(f"{counts[name]} {names.get(name, name)}" for name in get_args(Verdict) if counts[name])


def outcome(results: Sequence[Result]) -> str:
    """Such as "2 of 9 failed, 1 undecided"."""
    counts = Counter(result.status for result in results)
    failed, undecided, total = counts["failed"], counts["undecided"], len(results)
    if failed:
        return f"{failed} of {total} failed" + f", {undecided} undecided" * bool(undecided)
    return f"{undecided} of {total} undecided" if undecided else f"{total} passed"


def short_place(place: str) -> str:
    """file:line, from the working folder if the file is under it."""
    file, colon, line = place.rpartition(":") if ":" in place else (place, "", "")
    return os.path.realpath(file).removeprefix(os.getcwd() + os.sep) + colon + line if os.path.isabs(file) else place


def explain(result: Result) -> str:
    """Where a result is, what it claims, and why it has its verdict."""
    if result.link is not None:
        return "\n".join([_headline(result, result.link), *_table(_reading(result, result.link))])
    expected = f" (expected {result.expect})" if result.expect and not result.passed else ""
    title = f"{short_place(result.place)}  {result.id}: {result.verdict.upper()}{expected}".lstrip()
    return "\n".join([title, *_table(_findings(result))])


def mention(result: Result) -> str:
    """A link that is left to the reader, in a line or two."""
    title = f"{short_place(result.place)}: {result.verdict}: {result.reason}"
    shown = result.link and (result.link.formula or result.link.written)
    return title + f"\n    {textwrap.shorten(shown, 300, placeholder=' ...')}" if shown else title


def _headline(result: Result, link: Reading) -> str:
    return f"{short_place(result.place)}: {result.verdict.upper()}" + f" in {link.part}" * bool(link.part)


def _reading(result: Result, link: Reading) -> Iterator[tuple[str, str]]:
    yield "read as", link.formula or link.written
    yield "where", "\n".join(link.notes)
    yield "assumed", ", ".join(link.assumed)
    yield (
        "uses",
        "\n".join(short_place(place) + ": " + fact for place, _, fact in (use.partition(": ") for use in result.uses)),
    )
    yield from _point(result.counterexample, "")
    yield "reason", result.reason
    for repair in result.repairs:
        yield "write", repair.change
        yield "proved", Card(repair.statement).conclusion()
    for warning in result.warnings:
        yield "warning", warning


def suggest(result: Result) -> str:
    """The last lines of `explain`, for when the others are already shown."""
    return "" if result.link else "\n".join(_table(_suggestions(result)))


def present(statement: Statement, steps: Sequence[Step], facts: Iterable[tuple[str, str]]) -> str:
    """A statement and its proof, as they are written."""
    card = Card(statement, steps)
    rows = [*facts, *_statement(card, statement)]
    for number, step in enumerate(steps, 1):
        rows += [(f"step {number}", _step_text(card, step)), ("  for", card.scope(step))]
        rows += [("  where", "\n".join(card.definitions())), ("  by", ", ".join(step.reasons))]
    return "\n".join(_table([*rows, ("words", "\n".join(card.glosses()))]))


def _table(rows: Iterable[tuple[str, str]]) -> Iterator[str]:
    for label, text in rows:
        if text:
            yield f"  {label:<9} {textwrap.indent(text, ' ' * 12).lstrip()}"


def _statement(card: Card, statement: Statement) -> Iterator[tuple[str, str]]:
    yield "let", ", ".join(f"{name}: {kind}" for name, kind in card.declarations().items())
    yield "given", "\n".join(card.hypotheses())
    yield "show", card.conclusion()
    yield "needs", "\n".join(f"{card.text(law)}, or it is undefined" for law in statement.presumes)
    yield "where", "\n".join(card.definitions())


def _claim(result: Result, statement: Statement) -> Iterator[tuple[str, str]]:
    """The statement, and the places at which it or its proof fails."""
    card = Card(statement, [outcome.step for outcome in result.steps])
    yield from _statement(card, statement)
    yield from _point(result.counterexample, "", _link(card, statement.conclusion, result.counterexample))
    impasses = {impasse.step: impasse for impasse in (result.impasse, *result.later_impasses) if impasse}
    for index, step in enumerate(result.steps):
        if not step.step.place or step.reason or step.counterexample is not None:
            point = step.relevant_counterexample(statement)
            yield from _step(card, index + 1, step)
            yield from _point(point, "  ", _link(card, step.step.claim, point))
        if index in impasses:
            yield from _impasse(card, impasses[index], step.step.claim, is_false=step.counterexample is not None)
    if result.verdict == "unknown" and None in impasses:
        yield "stuck at", "the conclusion"
        yield from _impasse(card, impasses[None], statement.conclusion, is_false=False)
    yield "  where", "\n".join(card.definitions())


def _findings(result: Result) -> Iterator[tuple[str, str]]:
    yield "reason", re.sub(r"(?m)^/.*?\.py:\d+", lambda place: short_place(place[0]), result.reason)
    if result.statement is not None:
        yield from _claim(result, result.statement)
    is_measured = result.evidence.ratio is not None or result.evidence.runs or result.evidence.caveats
    if result.verdict == "tested" or (is_measured and result.verdict in ("proved", "cited")):
        yield "evidence", "\n".join(result.evidence.account("admissible point"))
    if result.passed and result.evidence.admissibility == "sampled":
        yield "model", "its hypotheses about all reals or vectors were sampled on its instances, and not proved of them"
    yield "with", ", ".join(f"{name} = {value}" for name, value in result.constants.items())
    yield "laws", f"{result.laws}: {result.laws_reason}" if result.laws and not result.counterexample else ""
    yield "uses", ", ".join(result.uses)
    yield "cites", ", ".join(result.cites)
    yield "see", result.corrected_by or ""
    for warning in result.warnings:
        yield "warning", warning
    yield from _suggestions(result)


def _impasse(card: Card, impasse: Impasse, claim: Term, is_false: bool) -> Iterator[tuple[str, str]]:
    yield "  open", "" if impasse.goal is claim else card.text(impasse.goal)
    needs = (f"{card.text(condition.formula)}, a hypothesis of {condition.lemma}" for condition in impasse.unmet)
    yield "  unmet", "\n".join(needs)
    yield "  at hand", "" if is_false else "\n".join(map(card.text, impasse.facts))


def _suggestions(result: Result) -> Iterator[tuple[str, str]]:
    for lemma in result.lemmas:
        where = f"from {lemma.module} import {lemma.name}" if lemma.module else f"{lemma.name}, in this file"
        yield "similar", f"{lemma.id}: {to_text(lemma.conclusion)}\n{where}"
    for repair in result.repairs:
        yield "repair", f"{'PROVED' if repair.verdict == 'proved' else 'TESTED (no proof)'}  {repair.change}"
        yield from _point(repair.counterexample, "  ")


def _step(card: Card, number: int, result: StepResult) -> Iterator[tuple[str, str]]:
    yield f"step {number}", f"{result.verdict.upper()}  {short_place(result.step.place)}"
    yield "  goal", card.text(result.step.claim)
    yield "  for", card.scope(result.step)
    yield "  by", ", ".join(result.step.reasons)
    yield "  reason", result.reason


def _link(card: Card, claim: Term, point: Counterexample | None) -> str:
    link = failing_link(claim, point.comparison) if point else None
    return "" if link is None else card.text(link)


def _point(point: Counterexample | None, indent: str, link: str = "") -> Iterator[tuple[str, str]]:
    if point is not None:
        yield f"{indent}at", assignment(point.values)
        yield f"{indent}fails", link
        yield f"{indent}sides", ", ".join(map(" ".join, zip(("left", "right"), point.sides, strict=False)))


def assignment(values: Mapping[str, Any]) -> str:
    return ", ".join(entry for name, value in values.items() for entry in _entries(name, value))


def _entries(name: str, value: Any) -> list[str]:
    """An array of which only some entries matter comes as a table of them."""
    if isinstance(value, Mapping):
        return [f"{name}[{index}] = {_value(entry)}" for index, entry in value.items()]
    return [f"{name} = {_value(value)}"]


def _value(value: Any) -> str:
    return f"[{', '.join(map(_value, value))}]" if isinstance(value, list | tuple) else str(value)


def _step_text(card: Card, step: Step) -> str:
    if step.continues and step.claim.op in RELATIONS:
        return f"... {RELATIONS[step.claim.op]} {card.text(step.claim.args[1])}"
    return card.text(step.claim)
