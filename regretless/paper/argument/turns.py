"""Where a text turns to another object under the same letters, which ends what it said of the earlier one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from regretless.paper.argument.generality import quantified
from regretless.paper.argument.passages import Passage
from regretless.paper.formulas.usage import COUNTERS, SIZES

_TOPIC = re.compile(
    r"\W*((\w+ly|now|next|then|likewise|as),? +)?((for|in|on|during|under|with|consider|turn(ing)? to) +)?"
    r"(the +(?P<which>[\w-]+) +(?P<noun>\w+)|"
    r"(?P<numbered>algorithm|player|phase|stage|scheme|variant) +(?P<number>\S+))"
)
_RIVALS = re.compile(
    r"first|second|third|last|final|other|former|latter|upper|lower|row|column|primal|dual|min|max|old|new|inner|outer|"
    r"left|right|best|worst|stochastic|adversarial|deterministic|randomi[sz]ed"
)
_PARTS = re.compile(  # of a formula or a lemma, which the text goes on to put together
    r"(term|sum|summand|(in)?equalit(y|ie)|equation|identity|step|line|factor|part|claim|statement|assertion|expression|"
    r"integral|expectation|probability|event|one|two|three|side|hand|case|transition|relation|display|item|property|"
    r"condition|assumption|order|derivative|moment|of|is|and|follows|holds)s?"
)
_CHANGES = re.compile(r"\b(redefin\w+|re-?us\w+|overload\w*|doubl(e|ing)|halv(e|ing)|rescal\w+|(?P<new>replace))$")
_SWAPS = re.compile(r"(exchang|swap|switch|interchang|revers)\w* the roles? of")


class Topic(NamedTuple):
    """What a sentence opens with, as "for the second player" or "in phase 2"."""

    noun: str
    which: str


def topic_of(passage: Passage) -> Topic | None:
    opening = " ".join(each if isinstance(each, str) else getattr(each, "label", "\0") for each in passage.pieces)
    if (said := _TOPIC.match(opening.lower())) is None:
        return None
    if said["numbered"]:
        return Topic(said["numbered"], said["number"].rstrip(",:."))
    is_one_of_several = _RIVALS.fullmatch(said["which"]) and not _PARTS.fullmatch(said["noun"])
    return Topic(said["noun"], said["which"]) if is_one_of_several else None


def renewed(passage: Passage) -> Iterator[str]:
    """The symbols that it takes afresh, as in "now let x be arbitrary", or changes, as in "after doubling η"."""
    for parsed in (each for each in passage.clauses if each.is_inline):
        before, after = parsed.clause.before, parsed.clause.after
        is_new = before.endswith(("any", "arbitrary")) or before.endswith("let") and re.match(r"(be|denote)\b", after)
        change = _CHANGES.search(before)
        is_changed = change and not (change["new"] and re.match(r"(by|with) (its|the)\b", after))
        if is_new and "now" in before or is_changed or _SWAPS.search(passage.words) and not parsed.signs:
            yield from quantified(parsed) - COUNTERS - SIZES
