"""A parser's place in a row of items, and the rules that its parts call one another by."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

from regretless.paper.formulas.glyphs import CLOSERS, COLUMN, GAP, MAX_NESTING, OPENERS, RELATIONS, ROW, Item
from regretless.paper.formulas.spelling import OPERATOR, text_of, unknown
from regretless.paper.formulas.tree import Tree, Unreadable

ENDS = ("", "+", "-", ",", ";", *CLOSERS, *RELATIONS)


def _with_double_bars(items: Sequence[Item]) -> list[Item]:
    """|| is a norm's bar, except in |a||b|."""
    found: list[Item] = []
    singles = 0
    for item in items:
        if item.text == "|" and found and found[-1].text == "|" and singles % 2:
            found[-1], singles = found[-1]._replace(text="‖"), singles - 1
        elif item.text not in (GAP, COLUMN, ROW, "label", "note"):
            found.append(item)
            singles += item.text == "|"
    return found


class Cursor(ABC):
    def __init__(self, items: Sequence[Item], nesting: int) -> None:
        if nesting > MAX_NESTING:
            raise Unreadable(f"it is nested over {MAX_NESTING} deep")
        self.items, self.k, self.nesting = _with_double_bars(items), 0, nesting
        while self.items[1:] and self.items[-1].text in (".", ","):
            self.items.pop()
        self.bars: list[str] = []  # that are open

    @abstractmethod
    def whole(self) -> list[Tree]:
        """All that is left, as a list."""

    @abstractmethod
    def sum(self) -> Tree: ...

    @abstractmethod
    def signed(self) -> Tree:
        """One term of a sum."""

    @abstractmethod
    def run(self, plain: bool = False) -> list[Tree]: ...

    @abstractmethod
    def atom(self) -> Tree: ...

    def peek(self, ahead: int = 0) -> str:
        return self.items[self.k + ahead].text if self.k + ahead < len(self.items) else ""

    def next(self) -> Item:
        if self.k >= len(self.items):
            raise Unreadable("an operand is missing")
        self.k += 1
        return self.items[self.k - 1]

    def take(self, *texts: str) -> bool:
        found = self.peek() in texts
        self.k += found
        return found

    def within(self, items: Sequence[Item]) -> Self:
        return type(self)(items, self.nesting + 1)

    def one(self, items: Sequence[Item]) -> Tree:
        if len(parts := self.within(items).whole()) != 1:
            raise Unreadable(f"`{text_of(items)}` is a list")
        return parts[0]

    def lenient(self, items: Sequence[Item]) -> Tree:
        try:
            return self.one(items)
        except Unreadable:
            return unknown(items)

    def refusal(self, item: Item) -> Unreadable:
        if item.text in (*OPENERS, *CLOSERS, "|", "‖"):
            return Unreadable(f"the bracket `{item.text}` has no partner")
        name = item.name or item.at.text or item.text
        is_macro = item.text[1:].isalpha() and item.text[0] == "\\" and not OPERATOR.fullmatch(item.text[1:])
        return Unreadable(
            f"`{name}` is not understood here" + "; if it is a macro, name its file with --preamble" * is_macro
        )

    def scripts(self) -> tuple[Sequence[Item] | None, Sequence[Item] | None]:
        below = above = None
        while self.peek() == "_" and below is None or self.peek() == "^" and above is None:
            if self.next().text == "_":
                below = self.next().inside
            else:
                above = self.next().inside
        return below, above

    def starts_factor(self) -> bool:
        text = self.peek()
        if text in ("|", "‖"):
            side = self.items[self.k].side
            is_closed_later = any(item.text == text for item in self.items[self.k + 1 :])
            return side == "left" or side != "right" and self.bars[-1:] != [text] and is_closed_later
        return text not in (*ENDS, "·", "*", "/", "∧", "∨")

    def closing(self, k: int) -> int:
        """Where the bracket that is open at k closes."""
        depth = 1
        for end in range(k, len(self.items)):
            depth += (self.items[end].text in OPENERS) - (self.items[end].text in CLOSERS)
            if not depth:
                return end
        raise self.refusal(self.items[k - 1])

    def enclosed(self) -> tuple[list[Item], str]:
        """What is left of an open bracket, and its closing sign."""
        start, self.k = self.k, self.closing(self.k) + 1
        return self.items[start : self.k - 1], self.items[self.k - 1].text
