"""The order of the page, and the links within it.

Each result becomes an `Entry`, with an anchor and the results that use it. Chapters come from the results' sources,
and within one a lemma comes before what uses it.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup, escape

from regretless.report.graph_layout import layers
from regretless.result import Result
from regretless.terms.text import Card

_NUMBERED = re.compile(r"(.+), ((?:chapter|exercise|section|lecture|part) (\d{1,6}))", re.IGNORECASE)
_SHARE_OF_A_WORK = 0.05  # of the results. With fewer, each book that one lemma is from would have a chapter
_LIBRARY = (Path(__file__).parents[1] / "theorems").resolve()


@dataclass(eq=False)
class Entry:
    """A result on the page. Ids may repeat across claims files; anchors do not."""

    result: Result
    anchor: str
    users: list[Entry] = field(default_factory=list)
    errata: list[Entry] = field(default_factory=list)

    @property
    def is_erratum(self) -> bool:
        return self.result.corrected_by is not None or self.result.id.startswith("errata.")

    @property
    def rests_on_citations(self) -> bool:
        return self.result.verdict == "proved" and bool(self.result.cites)

    @property
    def tags(self) -> list[str]:
        """What the page filters and ranks by."""
        marks = {"resting": self.rests_on_citations, "errata": self.is_erratum, "headline": self.result.headline}
        return [self.result.verdict, *(tag for tag, applies in marks.items() if applies)]

    @property
    def search_words(self) -> str:
        """What a search finds it by, besides its id and description."""
        variables = () if self.result.statement is None else self.result.statement.variables
        return " ".join((self.result.source, *self.result.notes, *(variable.name for variable in variables)))

    @property
    def plain_statement(self) -> str:
        if self.result.statement is None:
            return short_places(self.result.reason)
        card = Card(self.result.statement)
        lines = [f"let    {', '.join(f'{name}: {kind}' for name, kind in card.declarations().items())}"]
        lines += [*(f"given  {line}" for line in card.hypotheses()), f"show   {card.conclusion()}"]
        lines += [f"needs  {card.text(law)}, or it is undefined" for law in self.result.statement.presumes]
        return "\n".join([*lines, *(f"where  {line}" for line in card.definitions())])

    @property
    def file(self) -> str:
        return re.sub(r":\d+$", "", self.result.place)

    @property
    def topic(self) -> str:
        """The first part of the id, or else the name of the file."""
        first, dot, _ = self.result.id.removeprefix("errata.").partition(".")
        return first if dot else Path(self.file).name or "results"

    @property
    def target(self) -> str:
        """What to give `regretless check`."""
        return self.result.id if self.in_library else short_place(self.file)

    @property
    def in_library(self) -> bool:
        return Path(os.path.realpath(self.file)).is_relative_to(_LIBRARY) and bool(self.file)


@dataclass
class Chapter:
    work: str
    title: str
    entries: list[Entry] = field(default_factory=list)

    @property
    def topics(self) -> list[str]:
        return list(dict.fromkeys(entry.topic for entry in self.entries))


def short_place(place: str) -> str:
    """A path from the library's folder or the working one, so that a shared report does not show a home folder."""
    path = Path(os.path.realpath(place))
    for folder, root in ((_LIBRARY, _LIBRARY.parent), (Path.cwd(), Path.cwd())):
        if os.path.isabs(place) and path.is_relative_to(folder):
            return path.relative_to(root).as_posix()
    return place


def short_places(message: str) -> str:
    return re.sub(r"(?<![^\s(])/[^\s\0]+\.(?:py|toml)\b", lambda path: short_place(path[0]), message)


def linked(text: str, by_id: Mapping[str, Entry]) -> Markup:
    """Prose in which each dotted id of a result on the page is a link to it."""

    def link(found: re.Match[str]) -> str:
        entry = by_id.get(found[0])
        return found[0] if entry is None else f'<a class="id" href="#{entry.anchor}">{found[0]}</a>'

    return Markup(re.sub(r"[\w-]+(?:\.[\w-]+)+", link, str(escape(text))))


def entries_of(results: Sequence[Result]) -> tuple[list[Entry], dict[str, Entry]]:
    """The entries, linked to their users and errata, and the first one of each id."""
    entries, seen = [], Counter[str]()
    by_id: dict[str, Entry] = {}
    for result in results:
        anchor = "r-" + re.sub(r"[^\w.-]", "-", result.id, flags=re.ASCII)
        seen[anchor] += 1
        entries.append(Entry(result, anchor if seen[anchor] == 1 else f"{anchor}~{seen[anchor]}"))
        by_id.setdefault(result.id, entries[-1])
    for entry in entries:
        for used in entry.result.uses:
            if used in by_id:
                by_id[used].users.append(entry)
        if entry.result.corrected_by in by_id:
            by_id[entry.result.corrected_by].errata.append(entry)
    return entries, by_id


def chapters_of(entries: Sequence[Entry]) -> list[Chapter]:
    """Topics come first, in alphabetical order; then each work that many of the results are from, part by part."""
    counts = Counter(found[1] for entry in entries if (found := _NUMBERED.fullmatch(entry.result.source)))
    works = sorted(work for work, count in counts.items() if count >= _SHARE_OF_A_WORK * len(entries))
    edges = [(entry.file, user.file) for entry in entries for user in entry.users]
    depth = layers([entry.file for entry in entries], edges)
    first = {file: k for k, file in enumerate(dict.fromkeys(entry.file for entry in entries))}
    inherited = _usual_sources(entries)
    chapters: dict[tuple[str, int, str], Chapter] = {}
    for entry in sorted(entries, key=lambda entry: (depth[entry.file], first[entry.file])):
        key = work, _, title = _part(entry.result.source or inherited.get((entry.topic, entry.file), ""), entry, works)
        chapters.setdefault(key, Chapter(work, title)).entries.append(entry)
    return [chapters[key] for key in sorted(chapters)]


def _usual_sources(entries: Sequence[Entry]) -> dict[tuple[str, str], str]:
    """For each topic of each file, the source that most of its results have. A lemma without one goes with them."""
    sources: dict[tuple[str, str], Counter[str]] = {}
    for entry in entries:
        sources.setdefault((entry.topic, entry.file), Counter())[entry.result.source] += 1
    return {key: max(found, key=lambda source: (found[source], source)) for key, found in sources.items()}


def _part(source: str, entry: Entry, works: Sequence[str]) -> tuple[str, int, str]:
    if (found := _NUMBERED.fullmatch(source)) and found[1] in works:
        return found[1], int(found[3]), found[2].capitalize()
    for work in works:
        if source.startswith(f"{work}, "):
            return work, 10**6, source.removeprefix(f"{work}, ").capitalize()
    return "", 0, entry.topic
