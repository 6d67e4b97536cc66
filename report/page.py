"""Makes the page: gathers what the templates need from the results, and fills them.

Everything that a page needs is inside it: the styles, the font and one script, which its security policy names by hash.
"""

from __future__ import annotations

import base64
import hashlib
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from regretless.report import counterexamples, plots, statements, verdicts
from regretless.report.dependencies import graphs_of
from regretless.report.mathml.named_vectors import NamedVectors
from regretless.report.outline import Entry, chapters_of, entries_of, linked, short_place, short_places
from regretless.report.packing import Pack
from regretless.report.paper import Paper
from regretless.report.statements import TypesetStatement, terms_of, typeset_statement
from regretless.result import OUTCOMES, Result
from regretless.terms import Statement, Step, Term

_FEW = 12  # results whose proofs all start open
_MANY = 60  # results, beyond which the page is packed


def render(results: Sequence[Result], axioms: Mapping[str, Term] | None = None) -> str:
    """The whole report. `axioms` are the kernel's, for the page of what is trusted."""
    if results and all(result.link for result in results):
        return whole_page("paper.html", paper=Paper(results))
    entries, by_id = entries_of(results)
    ordered = [entry for chapter in chapters_of(entries) for entry in chapter.entries]
    passed = [entry for entry in entries if entry.result.passed]
    overview, graphs = graphs_of(ordered, by_id)
    counts = Counter[str](result.verdict for result in results)
    script = _asset("search.js") + _asset("page.js")
    return whole_page(
        "page.html",
        by_id=by_id,
        typeset=_typeset(entries),
        entries=ordered,
        counts={verdict: counts[verdict] for verdict in verdicts.MARKS if counts[verdict]},
        failures=[entry for entry in entries if not entry.result.passed],
        chapters=chapters_of([entry for entry in passed if not entry.is_erratum]),
        errata=[entry for entry in ordered if entry.result.passed and entry.is_erratum],
        overview=overview,
        graphs=graphs,
        runs=plots.runs_for([entry.result.id for entry in passed if entry.in_library]),
        axioms={name: statements.axiom(term) for name, term in (axioms or {}).items()},
        axiom_uses=Counter(name for result in results for name in result.axioms),
        mutants=[mutant for result in results for mutant in result.mutants],
        pack=Pack(is_used=len(results) > _MANY),
        open_proofs=len(results) <= _FEW,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def whole_page(template: str, **values: Any) -> str:
    """A page with its styles and its font."""
    return _fill(template, style=Markup(_font() + _asset("result.css") + _asset("page.css")), **values)


def formula_html(term: Term) -> str:
    """A term as MathML."""
    return _fragment("formula", statements.formula(term))


def statement_html(statement: Statement, steps: Sequence[Step] = ()) -> str:
    """A statement, and the steps of its proof if they are given."""
    return _fragment("statement", typeset_statement(statement, steps), steps=steps)


def result_html(result: Result) -> str:
    """A result, as it stands in the report."""
    entries, _ = entries_of([result])
    return _fragment("result", entries[0], typeset=_typeset(entries))


def _fragment(kind: str, subject: Any, **more: Any) -> str:
    alone = {
        "by_id": {},
        "runs": [],
        "pack": Pack(is_used=False),
        "open_proofs": True,
        "style": Markup(_asset("result.css")),
    }
    return _fill("fragment.html", kind=kind, subject=subject, **alone, **more)


def _typeset(entries: Sequence[Entry]) -> dict[Entry, TypesetStatement]:
    """The results of one file share their notations."""
    steps = {entry: [outcome.step for outcome in entry.result.steps] for entry in entries}
    terms: dict[str, list[Term]] = {}
    for entry in entries:
        terms.setdefault(entry.file, []).extend(terms_of(entry.result.statement, steps[entry]))
    named_vectors = {file: NamedVectors(found) for file, found in terms.items()}
    return {
        entry: typeset_statement(entry.result.statement, steps[entry], named_vectors[entry.file])
        for entry in entries
        if entry.result.statement is not None
    }


def _fill(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("regretless.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"MARKS": verdicts.MARKS, "LABELS": verdicts.LABELS, "MEANINGS": verdicts.MEANINGS}
    environment.globals |= {"assignment": counterexamples.assignment, "failure_plot": plots.failure}
    environment.globals |= {"formula": statements.formula}
    environment.globals |= {"OUTCOMES": OUTCOMES, "outcome_table": counterexamples.table}
    environment.filters |= {"side": counterexamples.side, "subscripted": statements.subscripted, "shell": shlex.quote}
    environment.filters |= {"short_place": short_place, "short_places": short_places, "linked": linked}
    return environment


def _asset(name: str) -> str:
    return (files("regretless.report") / "assets" / name).read_text(encoding="utf-8")


def _font() -> str:
    data = base64.b64encode((files("regretless.report") / "assets" / "report-math.woff2").read_bytes()).decode()
    return f'@font-face {{ font-family: "Report Math"; src: url(data:font/woff2;base64,{data}) }}\n'
