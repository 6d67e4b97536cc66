"""Kinds of facts, by their form: which outlast their scope, and which replace an earlier one."""

from __future__ import annotations

from regretless.paper.argument.links import Fact
from regretless.paper.formulas.kinds import key_of
from regretless.paper.formulas.tree import Tree, is_letter, letters, walk


def is_lasting(fact: Fact) -> bool:
    """A definition or a sign. A choice such as η = 1/L belongs to its section."""
    is_sign = fact.relation.data in "≥>" and fact.relation.args[1].data == "0" and is_letter(fact.relation.args[0])
    is_definition = fact.defined is not None and any(
        part.args for part in walk(fact.relation) if part.op in ("sym", "call")
    )
    return fact.is_given and not fact.is_local and (is_sign or is_definition)


def is_choice(fact: Fact) -> bool:
    """A parameter's value, and not a variable's first or next one."""
    name, value = fact.relation.args
    is_formula = bool(letters(value)) and value.op != "sym" and name.data not in letters(value)
    return fact.is_given and not fact.is_local and fact.defined is not None and is_letter(name) and is_formula


def is_standing(fact: Fact) -> bool:
    """A property of a function or a bound on a sequence, which a section on the setting assumes for the whole paper."""
    is_indexed = any(part.op == "sym" and part.args for part in walk(fact.relation))
    return fact.is_given and not fact.is_local and (is_indexed or bool(fact.source) or fact.names <= set("γδηεϵ"))


def is_sign(fact: Fact) -> bool:
    left, right = fact.relation.args
    return (
        fact.relation.data != "="
        and is_letter(left)
        and right.op == "num"
        and right.data in "01"
        and ">" in (fact.relation.data.replace("≥", ">"))
    )


def is_range(fact: Fact, indices: set[str]) -> bool:
    is_bound = fact.relation.data != "=" and not fact.variables
    return is_bound and any(is_letter(side) and side.data in indices for side in fact.relation.args)


def defines_alike(first: Fact, second: Fact) -> bool:
    if first.defined is None or second.defined is None or key_of(first.defined) != key_of(second.defined):
        return False
    return first.defined == second.defined or bool(first.variables and second.variables)


def unshadowed(facts: list[Fact]) -> list[Fact]:
    """Each once, and of the definitions of one symbol only the nearest."""
    found: dict[tuple[Tree, tuple[Tree, ...]], Fact] = {}
    definitions: dict[object, list[Fact]] = {}
    for fact in facts:
        if fact.is_given and fact.defined is not None:
            nearer = definitions.setdefault(key_of(fact.defined), [])
            if any(defines_alike(each, fact) and each.place != fact.place for each in nearer):
                continue
            nearer.append(fact)
        found.setdefault((fact.relation, fact.conditions), fact)
    return list(found.values())
