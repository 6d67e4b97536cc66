"""Pieces of MathML that know how tightly they bind, how tall they are and where a line may break."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape

from markupsafe import Markup

# An OPEN box, such as a sum or `log n`, would swallow a factor on its right.
QUANTIFIED, OR, AND, RELATION, SUM, SIGNED, OPEN, PRODUCT, POWER, ATOM = range(10)

_BREAK = "<wbr>"  # browsers do not break inside <math>, so a formula is cut into several at these marks
_TAG = re.compile(r"<[^>]*>")
_UNBROKEN = 24  # symbols between brackets that are kept on one line


@dataclass(frozen=True)
class Box:
    xml: str
    level: int = ATOM
    tall: bool = False
    scripts: tuple[Box, Box | None, Box | None] | None = None  # base, subscript and superscript, if it can take more

    @property
    def text(self) -> str:
        return _TAG.sub("", self.xml)

    @property
    def whole(self) -> str:
        """As a single element."""
        single = self.scripts is not None or self.xml.count("<") == 2
        return self.xml if single else f"<mrow>{self.xml.replace(_BREAK, '')}</mrow>"

    def within(self, level: int) -> Box:
        return self if self.level >= level else fence("(", self, ")")


def token(tag: str, text: str, attributes: str = "") -> Box:
    return Box(f"<{tag}{attributes}>{escape(text, quote=False)}</{tag}>")


def letter(text: str) -> Box:
    return token("mi", text)


def upright(text: str) -> Box:
    return token("mi", text, " mathvariant=normal" if len(text) == 1 else "")


def digits(text: str) -> Box:
    return token("mn", text)


def operator(symbol: str) -> Box:
    """A binary operator or a relation, before which a line may break."""
    return Box(_BREAK + token("mo", symbol).xml)


def tight(symbol: str) -> Box:
    return token("mo", symbol, " lspace=0 rspace=0")


def words(text: str) -> Box:
    """Prose. A line may break after a space at either end."""
    before, after = (_BREAK * text.startswith(" ")), (_BREAK * text.endswith(" "))
    spaced = [token("mtext", part.replace(" ", "\xa0")).xml for part in (" " * bool(before), text.lstrip()) if part]
    return Box(before.join(spaced) + after)


COMMA = token("mo", ",")
THIN = Box("<mspace width=.17em></mspace>")
WIDE = Box("<mspace width=.6em></mspace>")


def row(*boxes: Box, level: int = ATOM) -> Box:
    return Box("".join(box.xml for box in boxes), level, any(box.tall for box in boxes))


def joined(separator: Box, boxes: Iterable[Box], level: int = ATOM) -> Box:
    parts = [part for box in boxes for part in (separator, box)][1:]
    return parts[0] if len(parts) == 1 else row(*parts, level=level)


def element(tag: str, *children: Box, level: int = ATOM, tall: bool = False, attributes: str = "") -> Box:
    return Box(f"<{tag}{attributes}>{''.join(child.whole for child in children)}</{tag}>", level, tall)


def unbroken(box: Box) -> Box:
    return replace(box, xml=box.xml.replace(_BREAK, ""))


def fence(opening: str, box: Box, closing: str) -> Box:
    """Brackets have one of two fixed sizes, as in print, so that a line can break between them."""
    size = " stretchy=true symmetric=true minsize=2em maxsize=2em" if box.tall else " stretchy=false"
    bar = " lspace=0 rspace=0" if opening in "|‖" else ""
    inside = box if len(box.text) > _UNBROKEN else unbroken(box)
    return row(token("mo", opening, size + bar), inside, token("mo", closing, size + bar))


def scripted(box: Box, sub: Box | None = None, sup: Box | None = None) -> Box:
    """Add a subscript, after any that is there, or a superscript."""
    base, lower, upper = box.scripts or (box, None, None)
    if upper is not None and sup is not None:
        base, lower, upper = fence("(", box, ")"), None, None
    lower = row(lower, tight(","), sub) if lower and sub else lower or sub
    upper = upper or sup
    tag = "m" + "sub" * bool(lower) + "sup" * bool(upper)
    scripts = [script for script in (lower, upper) if script]
    return replace(element(tag, base, *scripts, tall=base.tall), scripts=(base, lower, upper)) if scripts else box


def cases(lines: Iterable[tuple[Box, Box]]) -> Box:
    rows = "".join(f"<mtr><mtd>{value.whole}</mtd><mtd>{condition.whole}</mtd></mtr>" for value, condition in lines)
    return Box(f"<mrow><mo>{{</mo><mtable class=cases>{rows}</mtable></mrow>", OPEN, tall=True)


def to_html(box: Box) -> Markup:
    parts = (re.sub("^<mo>(?=[^∑∏])", "<mo form=infix>", part) for part in box.xml.split(_BREAK) if part)
    return Markup(_BREAK.join(f"<math>{part}</math>" for part in parts))
