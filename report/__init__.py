"""Results as one offline HTML page, and formulas as mathematics."""

from collections.abc import Mapping, Sequence
from html import escape

from regretless.result import Result
from regretless.terms import Statement, Term


def formula_html(term: Term) -> str:
    return f"<code>{escape(repr(term))}</code>"


def statement_html(statement: Statement) -> str:
    given = "".join(f"<li>{formula_html(hypothesis)}</li>" for hypothesis in statement.hypotheses)
    return f"<ul>{given}</ul><p>Then {formula_html(statement.conclusion)}</p>"


def render(results: Sequence[Result], axioms: Mapping[str, Term] | None = None) -> str:
    body = "".join(
        f"<h2>{escape(r.id)}: {r.verdict}</h2>{statement_html(r.statement) if r.statement else ''}<p>{escape(r.reason)}"
        for r in results
    )
    return f"<!doctype html><meta charset=utf-8><title>regretless report</title>{body}"
