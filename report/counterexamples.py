"""A counterexample, arranged for the page: numbers and short arrays in a line, and processes as tables of outcomes."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape

from regretless.report.mathml import boxes
from regretless.report.mathml.boxes import Box, joined, row, to_html, words
from regretless.report.mathml.context import COMPACT
from regretless.report.mathml.names import look, name_box
from regretless.report.mathml.sentences import Typesetter
from regretless.terms.legend import Legend
from regretless.terms.parse import ParseError, parse_number

_MOST_ENTRIES = 12  # of a constant array that is written out


@dataclass(frozen=True)
class Table:
    name: Markup
    headings: list[str]
    rows: list[list[Markup]]


def assignment(name: str, value: Any) -> Markup:
    box = _value(value)
    if box is None:
        return to_html(row(name_box(name), boxes.operator("="))) + Markup("<code>{}</code>").format(_typed(value))
    return to_html(row(name_box(name), boxes.token("mo", "="), box))


def table(name: str, entries: Mapping[str, Any]) -> Table:
    """A key such as "2, [0, 1], 0" is the round, the draws so far, and an entry. There is a row for each history."""
    cells: dict[tuple[str, ...], dict[str, Markup]] = {}
    headings: list[str] = []
    for key, value in entries.items():
        before, history, after = _split(key)
        headings = ["round"] * bool(before) + ["draws so far, then zeros"] if history is not None else ["at"]
        labels = (key,) if history is None else (*[before] * bool(before), history)
        cells.setdefault(labels, {})[after] = side(value) if isinstance(value, str) else escape(_typed(value))
    columns = sorted({column for found in cells.values() for column in found}, key=lambda text: (len(text), text))
    rows = [
        [*map(escape, labels), *(found.get(column, Markup("")) for column in columns)]
        for labels, found in cells.items()
    ]
    return Table(to_html(name_box(name)), [*headings, *(f"entry {c}" if c else "value" for c in columns)], rows)


def _split(key: str) -> tuple[str, str | None, str]:
    """A history is stored without its last zeros, so it goes on with zeros as far as it is read."""
    try:
        parts = json.loads(f"[{key}]")
    except ValueError:
        return key, None, ""
    at = next((k for k, part in enumerate(parts) if isinstance(part, list)), None)
    if at is None:
        return key, None, ""
    before, history, after = (", ".join(map(str, some)) for some in (parts[:at], parts[at], parts[at + 1 :]))
    return before, f"({history}, 0, …)" if history else "(0, …)", after


def side(text: str) -> Markup:
    """A value as the numerics write it: a formula, a decimal after ≈, or both."""
    exact, nearly, decimal = (part.strip() for part in text.partition("≈"))
    box = _value(exact) if exact else row()
    if box is None:
        return escape(text)
    return to_html(row(box, boxes.operator(nearly), boxes.digits(decimal.replace("-", "−"))) if nearly else box)


def _typed(value: Any) -> str:
    return f"[{', '.join(map(_typed, value))}]" if isinstance(value, list | tuple) else str(value)


def _value(value: Any) -> Box | None:
    """None for what is better left as it would be typed, such as a function."""
    if isinstance(value, list | tuple):
        equal = len(value) > _MOST_ENTRIES and all(entry == value[0] for entry in value)
        entries = [box for entry in (value[:1] if equal else value) if (box := _value(entry)) is not None]
        if len(entries) < (1 if equal else len(value)):
            return None
        return boxes.fence("(", joined(words(", "), [*entries, words("…"), *entries] if equal else entries), ")")
    try:
        term = parse_number(value) if isinstance(value, str) else None
    except ParseError:
        return None
    return None if term is None else Typesetter.of(Legend.of_terms([term], look)).styled(COMPACT).formula(term)
