"""The falsifier for any statement. One about random variables is searched design by design, as a plain statement.

Whatever is found there is judged again, on the statement itself and a table of numbers. Then come named laws.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations, product
from typing import Any

from regretless.numeric.judge.certification import Finding, Inadmissible
from regretless.numeric.judge.exact import Settle
from regretless.numeric.judge.functions import BadValue
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.numeric.laws.designs import Design, designs, first_family, has_filtration, has_several_families
from regretless.numeric.laws.named import Model, is_named
from regretless.numeric.laws.sampling import needs_named_laws, points
from regretless.numeric.laws.tables import KEYS, PROBABILITIES, Table, read_table
from regretless.numeric.search import falsifier
from regretless.numeric.search.falsifier import Search, WrongWitness
from regretless.terms import FALSE, ONE, Statement, Term, substitute
from regretless.terms.parse import parse_number

_NAMED_POINTS = {False: 4, True: 14}  # in a quick search, and in a deep one


def falsify(
    statement: Statement,
    settle: Settle | None = None,
    *,
    seed: int = 0,
    deep: bool = False,
    fixed: Mapping[str, Any] | None = None,
    failing: Sequence[Term] = (),
) -> Search:
    """As `falsifier.falsify`."""
    if not statement.is_random:
        return falsifier.falsify(statement, settle, seed=seed, deep=deep, fixed=fixed, failing=failing)
    random = {*KEYS, *(variable.name for variable in statement.variables if variable.is_random)}
    known = {name: value for name, value in (fixed or {}).items() if name not in random}
    whole = Search(None, None, 0)
    if has_several_families(statement) and not known and not failing and (finding := _on_parities(statement, settle)):
        return Search(finding, finding.values, 0)
    for design, is_deep in () if needs_named_laws(statement) else _schedule(statement, deep):
        to_fail = [design.table.formula(formula) for formula in failing]
        plain = design.statement(statement)
        found = falsifier.falsify(plain, settle, seed=seed, deep=is_deep, fixed=known, failing=to_fail)
        finding = found.finding and _judged(statement, design.table, found.finding.values, settle)
        if finding and (finding.verdict == "refuted" or whole.finding is None):
            whole = replace(whole, finding=finding, admissible=finding.values)
        if found.admissible is not None and whole.admissible is None:
            point = _judged(replace(statement, conclusion=FALSE, presumes=()), design.table, found.admissible, settle)
            whole = replace(whole, admissible=point.values if point else None)
        sizes = {name: max(size, whole.sizes.get(name, size)) for name, size in found.sizes.items()}
        whole = replace(
            whole, points=whole.points + found.points, judged=whole.judged + found.judged, sizes=whole.sizes | sizes
        )
        if whole.finding and (whole.finding.verdict == "refuted" or not deep):
            return whole
    is_wanted = deep or needs_named_laws(statement) or statement.conclusion is not FALSE
    count = _NAMED_POINTS[deep or needs_named_laws(statement)] if is_wanted and not known and not failing else 0
    return _with_named_laws(statement, settle, seed + deep, count, whole)


def _with_named_laws(statement: Statement, settle: Settle | None, seed: int, count: int, whole: Search) -> Search:
    for values in points(statement, settle, seed, count) if count else ():
        with suppress(Undecided, Undefined, Inadmissible, BadValue):
            if (finding := Model(statement, values, settle).judged()) and finding.verdict == "refuted":
                return replace(whole, finding=finding, admissible=values)
            whole = replace(whole, points=whole.points + 1, judged=whole.judged + 1)
            whole = replace(whole, finding=whole.finding or finding, admissible=whole.admissible or values)
    return whole


def _schedule(statement: Statement, deep: bool) -> Iterator[tuple[Design, bool]]:
    """A deep search is mostly a wider choice of designs. Only one gets the plain falsifier's deep pass."""
    is_plain = all(variable.is_random or None not in variable.shape for variable in statement.variables)
    most = 1 if has_several_families(statement) else None if is_plain else 3
    yield from ((design, False) for design in islice(designs(statement, deep), most))
    if statement.conclusion is FALSE and not deep:
        yield Design(((ONE,),) * 8), False
    if deep and is_plain and not has_several_families(statement):
        yield list(islice(designs(statement, False), 2 if first_family(statement) is not None else 1))[-1], True


def _on_parities(statement: Statement, settle: Settle | None) -> Finding | None:
    """Two fair signs and their product are independent in pairs, and not all together."""
    names = [variable.name for variable in statement.variables if variable.is_random]
    if len(names) > 3 or any(variable.shape[1:] for variable in statement.variables if variable.is_random):
        return None
    signs = [(1, 1, -1, -1), (1, -1, 1, -1), (1, -1, -1, 1)]
    for columns in (*permutations(signs, len(names)), *product(signs[:2], repeat=len(names))):
        point = {name: list(map(str, column)) for name, column in zip(names, columns, strict=True)}
        with suppress(WrongWitness):
            return certify(statement, {PROBABILITIES: ["1/4"] * 4, **point}, settle)
    return None


def _judged(statement: Statement, table: Table, values: Mapping[str, Any], settle: Settle | None) -> Finding | None:
    unknown = {variable for weight in table.weights for variable in weight.free}
    chosen = {variable: parse_number(values[variable.data[0]]) for variable in unknown}
    names = {variable.name for variable in statement.variables}
    point = {name: value for name, value in values.items() if name in names}
    cells = replace(table, weights=(ONE,) * len(table.weights)).written(True)
    weights = [str(substitute(weight, chosen)) for weight in table.weights]
    with suppress(WrongWitness):
        return certify(statement, {**cells, PROBABILITIES: weights, **point}, settle)
    return None


def certify(statement: Statement, witness: Mapping[str, Any], settle: Settle | None = None) -> Finding:
    """As `falsifier.certify`."""
    if not statement.is_random:
        return falsifier.certify(statement, witness, settle)
    try:
        if PROBABILITIES not in witness and is_named(witness):
            if finding := Model(statement, witness, settle).judged():
                return finding
            raise WrongWitness("the conclusion is true there")
        table = read_table(witness)
    except (BadValue, Inadmissible) as error:
        raise WrongWitness(str(error)) from None
    except (Undecided, Undefined) as error:
        raise WrongWitness(f"it cannot be judged: {error}") from None
    point = {name: value for name, value in witness.items() if name not in KEYS}
    finding = falsifier.certify(table.statement(statement), point, settle)
    return replace(finding, values=table.written(has_filtration(statement)) | finding.values, comparison=None)
