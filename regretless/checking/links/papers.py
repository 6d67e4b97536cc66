"""A paper as tasks, one for each link."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from regretless.checking.clock import Clock
from regretless.checking.links.judge import decide, unanswered
from regretless.checking.links.problem import Problem
from regretless.checking.settings import Settings
from regretless.checking.tasks import Errand, Task
from regretless.errors import BadInput
from regretless.paper import Link, read_formula, read_paper
from regretless.paper.formulas.tree import Unreadable
from regretless.result import Result
from regretless.terms.text import Card


@dataclass(frozen=True)
class LinkErrand(Errand):
    link: Link

    def perform(self, settings: Settings, clock: Clock) -> Result:
        return decide(self.link, settings, clock)

    def unknown(self, reason: str) -> Result:
        return unanswered(self.link, "unknown", reason)

    def as_claim(self) -> str:
        return _as_claim(self.link)


def link_tasks(links: Sequence[Link]) -> list[Task]:
    return [Task(link.id, link.place, LinkErrand(link)) for link in links]


def paper_tasks(path: Path, preambles: Sequence[Path] = ()) -> list[Task]:
    if not (links := read_paper(path, preambles)):
        raise BadInput(f"{path}: it has no lemma, and no displayed relation that is more than a definition")
    return link_tasks(links)


def formula_tasks(formula: str, given: Sequence[str]) -> list[Task]:
    return link_tasks(read_formula(formula, given))


def _as_claim(link: Link) -> str:
    """The link with the facts that bear on it, as an entry of a claims file. One that is not read is a comment."""
    try:
        if link.relation is None:
            raise Unreadable(link.fault)
        problem = Problem(link, link.relation)
    except Unreadable as error:
        return f"# {link.id} is unread: {error}\n"
    statement = problem.statement(problem.goal, problem.hypotheses(problem.goal, problem.facts))
    card, quoted = Card(statement), partial(json.dumps, ensure_ascii=False)
    types = ", ".join(f"{quoted(name)} = {quoted(kind)}" for name, kind in card.declarations().items())
    lines = ["[[claim]]", f"name = {quoted(link.id)}", *(f"# {note}" for note in problem.notes(statement))]
    lines += [f"let = {{ {types} }}", "given = ["]
    for hypothesis in statement.hypotheses:
        origin = problem.facts[hypothesis].fact.place if hypothesis in problem.facts else "taken for granted"
        lines.append(f"    {quoted(card.text(hypothesis))},  # {origin}")
    return "\n".join([*lines, "]", f"show = {quoted(card.conclusion())}\n"])
