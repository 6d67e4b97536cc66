"""Papers, read into links: the relations between neighbouring expressions of their displays, each with its facts.

`tex` turns files into sentences and formulas, `formulas` gives a formula its meaning, and `argument` says which
formulas are links and what may be used for each. Nothing here decides a link: `checking/links` does.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from regretless.errors import BadInput
from regretless.paper.argument.links import Link
from regretless.paper.argument.passages import passages_of
from regretless.paper.argument.reader import links_of
from regretless.paper.tex.document import events_of
from regretless.paper.tex.source import expand, read_source
from regretless.paper.tex.tokens import tokenize

__all__ = ["Link", "read_formula", "read_paper"]


def read_formula(formula: str, given: Sequence[str] = ()) -> list[Link]:
    """The links of a pasted formula or chain. All that bears on them is what is given."""
    comments = "".join(f"% regretless: given {' '.join(each.split())}\n" for each in given)
    body = (
        formula
        if re.match(r"\s*(\$\$|\\\[|\\begin\{(align|eq|multline|gather)\w*?(?<!ed)\*?\})", formula)
        else f"\\[{formula.strip().strip('$')}\\]"
    )
    tokens = [*tokenize(comments, "--given"), *tokenize(f"\\begin{{proof}}{body}\n\\end{{proof}}", "formula")]
    if not (links := links_of(*passages_of(events_of(expand(tokens))))):
        raise BadInput("the formula has no relation to check, such as `=` or `\\le`")
    for link in links:
        link.part, link.role = "", "question"
        link.hypotheses = tuple(fact for fact in link.facts if fact.is_given)
    return links


def read_paper(path: Path, preambles: Sequence[Path] = ()) -> list[Link]:
    """The links of a LaTeX or Markdown file, in order. Raises BadInput if it cannot be read at all."""
    try:
        return links_of(*passages_of(events_of(read_source(path, preambles))))
    except RecursionError:
        raise BadInput(f"{path}: its text is nested too deeply") from None
