"""Claims: statements written as plain data, in a TOML file or on the command line. They run no code."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from regretless.errors import BadInput
from regretless.terms import Statement, Variable
from regretless.terms.parse import (
    ParseError,
    counting_names,
    parse_condition,
    parse_number,
    parse_variable,
    suggestion,
    undeclared_names,
)

KEYS = ("name", "let", "given", "show", "expect", "source", "witness")
EXPECTATIONS = ("true", "false", "undefined", "vacuous")
MAX_FILE_BYTES = 100_000_000


@dataclass(frozen=True)
class Claim:
    name: str
    statement: Statement
    place: str = ""  # file:line
    expect: str | None = None
    source: str = ""
    witness: dict[str, Any] | None = None  # for each variable a formula, or nested lists of formulas


def read_claims(path: str | Path) -> list[Claim]:
    """The claims of a file. Raises BadInput, with every fault found, if any cannot be read."""
    text, tables = _load(Path(path))
    headers = [k for k, line in enumerate(text.split("\n"), 1) if re.match(r"\s*\[\[\s*claim\s*\]\]", line)]
    places = [f"{path}:{line}" for line in headers] if len(headers) == len(tables) else [str(path)] * len(tables)
    claims: dict[str, Claim] = {}
    faults = []
    for number, (table, place) in enumerate(zip(tables, places, strict=True), 1):
        try:
            with _within(f"{place}: claim {table.get('name', number)!r}"):
                claim = _claim(table, place)
                if claim.name in claims:
                    raise BadInput(f"duplicate name: it is already used at {claims[claim.name].place}")
                claims[claim.name] = claim
        except BadInput as fault:
            faults.append(str(fault))
    if faults:
        raise BadInput("\n".join(faults[:20] + [f"... and {len(faults) - 20} more"] * (len(faults) > 20)))
    return list(claims.values())


def read_statement(
    show: str, given: Sequence[str] = (), let: Mapping[str, str] | None = None, *, infer: bool = False
) -> Statement:
    """A statement from its formulas. With `infer`, an undeclared name is real, or an integer in a size or a range."""
    formulas = [*((f"given[{k}]", text) for k, text in enumerate(given)), ("show", show)]
    kinds = dict(let or {})
    if infer:
        sizes = [(f"let {name}", kind, "int") for name, kind in kinds.items()]
        for where, text, kind in [*sizes, *((where, text, "real") for where, text in formulas)]:
            with _within(where):
                kinds |= {name: kind for name in undeclared_names(text) if name not in (*kinds, "real", "int")}
        counting = {name for _, text in formulas for name in counting_names(text)} - set(let or {})
        kinds = {name: "int" if name in counting else kind for name, kind in kinds.items()}
    variables = _declare(kinds)
    terms = []
    for where, text in formulas:
        with _within(where):
            terms.append(parse_condition(text, variables))
    return Statement(variables, tuple(terms[:-1]), terms[-1])


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except (BadInput, ParseError) as fault:
        raise BadInput(f"{place}: {fault}") from None


def _load(path: Path) -> tuple[str, list[dict[str, Any]]]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"the file is over the limit of {MAX_FILE_BYTES // 10**6} MB; split it")
        text = path.read_text(encoding="utf-8-sig")
        document = tomllib.loads(text, parse_float=Decimal)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise BadInput(f"{path}: the file is not UTF-8 text") from None
    except (RecursionError, ArithmeticError):
        raise BadInput(f"{path}: a value is nested too deeply or too large") from None
    except tomllib.TOMLDecodeError as error:
        raise BadInput(f"{path}: {error}{_excerpt(text, str(error))}") from None
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from None
    tables = document.pop("claim", [])
    if document:
        raise BadInput(f"{path}: unknown key `{next(iter(document))}`; each claim starts with [[claim]]")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise BadInput(f"{path}: each claim starts with [[claim]], in double brackets")
    if not tables:
        raise BadInput(f"{path}: the file has no claims; each starts with [[claim]]")
    return text, tables


def _excerpt(text: str, message: str) -> str:
    """The line that TOML's message names, and a hint if it stopped at a pasted character."""
    if (place := re.search(r"at line (\d+), column (\d+)", message)) is None:
        return ""
    line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
    character = line[column : column + 1]
    hint = "" if character.isascii() else f"; TOML allows {character!r} only between plain double quotes"
    return f"{hint}\n    {line[max(0, column - 60) : column + 60]}"


def _claim(table: dict[str, Any], place: str) -> Claim:
    for key in table:
        if key not in KEYS:
            raise BadInput(f"unknown key `{key}`{suggestion(key, KEYS) or '; the keys are ' + ', '.join(KEYS)}")
    for key in ("name", "show"):
        if key not in table:
            raise BadInput(f"`{key}` is missing")
    for key in ("name", "show", "source"):
        if not isinstance(table.get(key, ""), str):
            raise BadInput(f"`{key}` must be a string")
    if not table["name"].strip():
        raise BadInput("`name` is empty")
    let, given, expect = table.get("let", {}), table.get("given", []), table.get("expect")
    if not isinstance(let, dict) or not all(isinstance(kind, str) for kind in let.values()):
        raise BadInput('`let` must be a table of types, such as { n = "int", x = "real[n]" }')
    if not isinstance(given, list) or not all(isinstance(text, str) for text in given):
        raise BadInput('`given` must be a list of strings, such as ["x > 0"]')
    if isinstance(expect, bool):
        expect = str(expect).lower()
    if expect is not None and expect not in EXPECTATIONS:
        raise BadInput(f"`expect` is {expect!r}, but must be one of {', '.join(EXPECTATIONS)}")
    statement = read_statement(table["show"], given, let)
    with _within("witness"):
        witness = _witness(table["witness"], statement.variables) if "witness" in table else None
    return Claim(table["name"], statement, place, expect, table.get("source", ""), witness)


def _declare(kinds: Mapping[str, str]) -> tuple[Variable, ...]:
    """Scalars are read first, so that a size may mention one that is declared after its array."""
    variables: dict[str, Variable] = {}
    for name in sorted(kinds, key=lambda name: "[" in kinds[name]):
        with _within(f"let {name}"):
            variables[name] = parse_variable(name, kinds[name], variables.values())
    return tuple(variables[name] for name in kinds)


def _witness(values: object, variables: Sequence[Variable]) -> dict[str, Any]:
    if not isinstance(values, dict):
        raise BadInput('must be a table, such as { n = "2", p = ["1/3", "2/3"] }')
    ranks = {variable.name: len(variable.shape) for variable in variables}
    for name in values:
        if name not in ranks:
            raise BadInput(f"`{name}` is not declared{suggestion(name, ranks)}")
    for name in ranks:
        if name not in values:
            raise BadInput(f"`{name}` has no value")
    return {name: _witness_value(values[name], rank, name) for name, rank in ranks.items()}


def _witness_value(value: object, rank: int, where: str) -> Any:
    if rank and isinstance(value, list):
        return [_witness_value(entry, rank - 1, f"{where}[{k}]") for k, entry in enumerate(value)]
    with _within(where):
        if rank or not isinstance(value, str | int | Decimal):
            raise BadInput("expected a list" if rank else 'expected a formula with no variables, such as "1/3"')
        parse_number(str(value))
    return str(value)
