"""Results as JSON, and back again whole. A result's terms are a table in which each shared subterm stands once."""

from __future__ import annotations

import dataclasses
import json
import types
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from pathlib import Path
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from regretless.errors import BadInput
from regretless.result import Counterexample, Impasse, Result
from regretless.terms import Fn, Sort, Statement, Step, Term, make
from regretless.terms.definitions import DEFINITIONS
from regretless.terms.term import Name
from regretless.terms.text import Card

SCHEMA = 1
OPENING, CLOSING = f'{{"schema": {SCHEMA}, "results": [\n', "\n]}\n"
_field_types = cache(get_type_hints)


def dumps(results: Iterable[Result]) -> str:
    """The whole document, one result to a line."""
    return OPENING + ",\n".join(json.dumps(encode(result)) for result in results) + CLOSING


def read_results(path: str | Path) -> list[Result]:
    try:
        document = json.loads(Path(path).read_bytes())
        if document["schema"] != SCHEMA:
            raise ValueError(f"its schema is {document['schema']!r}, and this version reads {SCHEMA}")
        return [decode(entry) for entry in document["results"]]
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
        raise BadInput(f"{path}: these are not results saved by `regretless check --json`: {cause}") from None


def encode(result: Result) -> dict[str, Any]:
    positions: dict[Term, int] = {}
    table: list[list[Any]] = []

    steps = [outcome.step for outcome in result.steps]
    card = None if result.statement is None else Card(result.statement, steps)

    def plain(value: Any) -> Any:
        if isinstance(value, Term):
            if value not in positions:
                table.append([value.op, plain(value.args), plain(_encode_data(value))])
                positions[value] = len(positions)
            return positions[value]
        if isinstance(value, dict):
            return {key: plain(entry) for key, entry in value.items()}
        if isinstance(value, tuple | list):
            return [plain(entry) for entry in value]
        if not dataclasses.is_dataclass(value):
            return value
        fields = {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
        if (point := fields.pop("counterexample", None)) is not None:
            fields |= {"counterexample": point["values"], "sides": point["sides"], "comparison": point["comparison"]}
        is_repair = isinstance(value, Statement) and value is not result.statement
        return _readable(value, None if is_repair else card) | fields

    return plain(result) | {"terms": table}


def decode(entry: dict[str, Any]) -> Result:
    terms: list[Term] = []
    for op, args, data in entry.get("terms", ()):
        terms.append(make(op, tuple(terms[index] for index in args), _decode_data(op, data)))

    def typed(kind: Any, value: Any) -> Any:
        origin, parts = get_origin(kind), get_args(kind)
        if origin in (Union, types.UnionType):
            return None if value is None else typed(parts[0], value)
        if kind is Term:
            return terms[value]
        if origin is tuple and isinstance(value, list):
            return tuple(typed(parts[0], item) for item in value)
        if origin is dict:
            return {key: typed(parts[1], item) for key, item in value.items()}
        if isinstance(kind, type) and dataclasses.is_dataclass(kind):
            kinds = _field_types(kind)
            fields = {
                name: typed(kinds[name], item)
                for name, item in value.items()
                if name in kinds.keys() - {"counterexample"}
            }
            if value.get("counterexample") is not None:
                point = {"values": value["counterexample"], "sides": value.get("sides", [])}
                point["comparison"] = value.get("comparison")
                fields["counterexample"] = typed(Counterexample, point)
            return kind(**fields)
        if kind is Any or (
            value in parts if origin is Literal else type(value) is kind or kind is float and type(value) is int
        ):
            return value
        raise ValueError(f"{value!r} is out of place")

    return typed(Result, entry)


def _readable(value: object, card: Card | None) -> dict[str, Any]:
    """Formulas as text, for people and other programs. They are not read back. A name is defined at its first use."""
    if isinstance(value, Statement):
        card = card or Card(value)
        stated = {"let": card.declarations(), "given": card.hypotheses(), "show": card.conclusion()}
        needs = {"needs": list(map(card.text, value.presumes))} if value.presumes else {}
        return stated | needs | {"where": card.definitions()}
    if isinstance(value, Result):
        if value.link is None:
            return {"status": value.status}
        file, _, line = value.place.rpartition(":")
        link = {"file": file, "line": int(line), "reading": value.link.formula, "assumed": value.link.assumed}
        return {"status": value.status, **link}
    if isinstance(value, Impasse | Step) and card is not None:
        return {"text": card.text(value.claim if isinstance(value, Step) else value.goal), "where": card.definitions()}
    return {}


def _encode_data(term: Term) -> Any:
    """Numerals are hexadecimal, which Python converts at any length."""
    return [f"{term.data.numerator:x}", f"{term.data.denominator:x}"] if term.op == "num" else term.data


def _decode_data(op: str, data: Any) -> Any:
    match op:
        case "num":
            return Fraction(int(data[0], 16), int(data[1], 16))
        case "var" | "bound":
            return data[0], _decode_sort(data[1])
        case "lam":
            return _decode_sort(data[0]), data[1]
        case "notation" if not isinstance(data, str):
            if data[0] not in DEFINITIONS:
                raise ValueError(f"this version has no definition called {data[0]}")
            return Name(data[0], tuple(data[1]))
    return data


def _decode_sort(sort: Any) -> Sort:
    return sort if isinstance(sort, str) else Fn(*map(_decode_sort, sort))
