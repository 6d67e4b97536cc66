"""A paper for its page: its lemmas and sections in order, each with its links and what is left to read of it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from regretless.report.statements import TypesetStatement, typeset_statement
from regretless.report.verdicts import MARKS
from regretless.result import Result


@dataclass
class Line:
    result: Result
    anchor: str

    @property
    def place(self) -> str:
        return PurePath(self.result.place).name

    @property
    def stated(self) -> TypesetStatement | None:
        return None if self.result.statement is None else typeset_statement(self.result.statement)

    @property
    def mended(self) -> list[tuple[str, TypesetStatement]]:
        return [(repair.change, typeset_statement(repair.statement)) for repair in self.result.repairs]

    @property
    def uses(self) -> list[str]:
        return [
            f"{PurePath(place).name}: {fact}" for place, _, fact in (use.partition(": ") for use in self.result.uses)
        ]


@dataclass
class Part:
    """A lemma with its proof, wherever that stands, or the running text of a section."""

    title: str
    lines: list[Line] = field(default_factory=list)

    @property
    def left(self) -> list[Line]:
        return [line for line in self.lines if not line.result.passed]


class Paper:
    def __init__(self, results: Sequence[Result]) -> None:
        lines = [Line(result, f"link-{number}") for number, result in enumerate(results, 1)]
        parts: dict[str, Part] = {}
        for line in lines:
            title = line.result.link.part if line.result.link else ""
            parts.setdefault(title, Part(title or "The text")).lines.append(line)
        counts = Counter[str](result.verdict for result in results)
        self.parts, self.total = list(parts.values()), len(results)
        self.slips = [line for line in lines if line.result.status == "failed"]
        self.counts = {verdict: counts[verdict] for verdict in MARKS if counts[verdict]}
