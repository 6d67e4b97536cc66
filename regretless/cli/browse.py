"""Reading results without checking them: `list` and `show`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from regretless.checking.modules import Module, Run
from regretless.checking.summary import present, short_place
from regretless.checking.targets import discover
from regretless.checking.tasks import Errand, Task
from regretless.cli.streams import say
from regretless.cli.terminal import printable
from regretless.errors import BadInput
from regretless.language.proposition import Proposition
from regretless.terms.text import to_text


def list_results(targets: Iterable[str], search: str, timeout: float) -> None:
    for proposition, import_line in _propositions(discover(targets, Run(timeout))):
        conclusion = to_text(proposition.statement.conclusion) if search or not proposition.description else ""
        text = f"{proposition.id} {proposition.description} {proposition.source} {conclusion}".casefold()
        if all(word in text for word in search.casefold().split()):
            line = " ".join((proposition.description or conclusion).split("\n\n")[0].split())
            say(printable(f"{proposition.id:<36} {line}" + f"  [{import_line}]" * bool(import_line)))


def show_results(targets: Iterable[str], timeout: float, preambles: Iterable[Path] = ()) -> None:
    tasks = discover(targets, Run(timeout, preambles=tuple(preambles)))
    for claim in (task.origin.as_claim() for task in tasks if isinstance(task.origin, Errand)):
        say(printable(claim))
    for proposition, import_line in _propositions(task for task in tasks if not isinstance(task.origin, Errand)):
        facts = [
            ("about", proposition.description),
            ("import", import_line),
            ("source", proposition.source),
            *(("note", note) for note in proposition.notes),
            ("cited", "taken on trust" if proposition.cited else ""),
            ("expect", proposition.expect or ""),
            ("see", proposition.corrected_by or ""),
        ]
        title = f"{short_place(proposition.place)}  {proposition.id}"
        say(printable(f"{title}\n{present(proposition.statement, proposition.steps, facts)}\n"))


def _propositions(tasks: Iterable[Task]) -> Iterator[tuple[Proposition, str]]:
    """Those that can be read, each with the line that imports it. The others are reported at the end."""
    faults = []
    for task in tasks:
        try:
            proposition = task.load()
        except BadInput as fault:
            faults.append(str(fault))
        else:
            file = task.origin if proposition.expect in (None, "true") else None
            yield proposition, file.import_line(proposition) if isinstance(file, Module) else ""
    if faults:
        raise BadInput("\n".join(faults))
