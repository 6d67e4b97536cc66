"""A formula's items before they are parsed: what each is called, and the unknown that a run of them spells."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence

from regretless.paper.formulas.glyphs import CLOSERS, COLUMN, GAP, OPENERS, Item
from regretless.paper.formulas.tree import SLOT, Tree, letter

FUNCTIONS = ("log", "exp", "sin", "cos", "cosh", "sinh", "tanh", "det", "tr", "sign", "lg", "tan", "arctan", "diag")
_SYNONYMS = {"ln": "log", "Tr": "tr", "trace": "tr", "Trace": "tr", "sgn": "sign", "Pr": "ℙ", "Prob": "ℙ", "𝐏": "ℙ"}
_SYNONYMS |= {"𝐄": "𝔼", "Exp": "𝔼", "𝕀": "𝟙", "Var": "𝕍", "var": "𝕍"}
EXTREMA = ("max", "min", "sup", "inf", "argmax", "argmin", "lim", "limsup", "liminf", "arg")
BINDERS = ("sum", "prod", "int", "iint", *EXTREMA)
MARKS = ("*", "'", "+", "-", "†", r"\circ", r"\sharp", r"\perp", r"\#", r"\natural", r"\bullet", r"\flat")
OPERATOR = re.compile(
    r"(big)?(o?(plus|times|dot)|[su]?q?c[au]p|vee|wedge)|circ|setminus|backslash|[bp]?mod|pm|mp|div|partial|neg|lnot|not|"
    r"bullet|diamond|oslash|ominus|perp|triangle|.*(arrow|eq|less|gtr|sim|set).*"
)


def text_of(items: Sequence[Item]) -> str:
    return str(unknown(items))


def unknown(items: Sequence[Item], kind: str = "") -> Tree:
    """Two unknowns are the same if they are spelt alike."""
    items, found = _with_primes(items), []
    own = set()  # the indices of the sums and extrema that it starts with
    for k, item in enumerate(items[:-2]):
        script = [each.text for each in items[k + 2].inside]
        if name_of(item) in BINDERS and items[k + 1].text == "_" and script and script[1:2] in ([], ["="], ["∈"]):
            is_used_before = script[0] in (each.text for each in flattened(items[:k])) and script[0] not in own
            own |= set() if is_used_before or name_of(item).endswith("int") else {script[0]}

    def spelt(item: Item) -> str:
        if is_alphabetic(item.text) and item.text not in ("ℙ", "𝔼", "𝟙", *own):
            found.append(letter(item.text))
            return SLOT
        if item.text in ("{}", "table"):
            inside = "".join(map(spelt, _with_primes(item.inside)))
            return inside if len(inside) == 1 else f"{{{inside}}}"
        if item.text in ("word", "text"):
            found.extend(letter(name) for name in re.findall(r"\b[b-zB-Z]\b", item.name))
            return re.sub(r"\b[b-zB-Z]\b", SLOT, item.name.replace("$", ""))
        return "" if item.text in (GAP, COLUMN, "label", "note") else item.text + " " * item.text[1:].isalpha()

    text = kind + "".join(map(spelt, items))
    return Tree("unknown", tuple(found), text)


def _with_primes(items: Sequence[Item]) -> list[Item]:
    """s′ is one letter, as it is in a tree."""
    found: list[Item] = []
    for item in items:
        is_raised = bool(found) and found[-1].text == "^" and [each.text for each in item.inside] == ["'"]
        base = found[-1 - is_raised :][:1] if len(found) > is_raised else []
        if (is_raised or item.text == "'") and base and is_alphabetic(base[0].text):
            found[-1 - is_raised :] = [base[0]._replace(text=base[0].text + "′")]
        else:
            found.append(item)
    return found


def flattened(items: Sequence[Item]) -> Iterator[Item]:
    for item in items:
        yield item
        yield from flattened(item.inside)


def is_alphabetic(text: str) -> bool:
    return (
        bool(text) and (text[0].isalpha() or text[0] in "𝟙𝟏𝟎") and all(map(unicodedata.combining, text[1:].rstrip("′")))
    )


def name_of(item: Item) -> str:
    """What a command or a word is called."""
    name = re.sub(r"\\\w+|[\s{}$~]", "", item.name) if item.text in ("word", "text") else item.text.removeprefix("\\")
    is_named = item.text in ("word", "text") or item.text[:1] == "\\" or not item.text.isascii()
    return _SYNONYMS.get(name, name) if is_named else ""


def label_of(script: Sequence[Item]) -> str:
    """A script that only names: a star, a word, or an upright letter."""
    if len(script) == 1 and (script[0].text in MARKS or script[0].text in ("word", "text", r"\max", r"\min")):
        return script[0].text if script[0].text in MARKS else name_of(script[0])
    word = "".join(item.text for item in script)
    if re.fullmatch(r"max|min|opt?|avg|new|old|KL|TV|[A-Z][aeiou][a-z]+|'+|\*+", word):
        return word
    return ""


def outermost(items: Sequence[Item], *signs: str) -> list[int]:
    """Where these signs or words stand outside all brackets."""
    found, depth = [], 0
    for k, item in enumerate(items):
        depth += (item.text in OPENERS) - (item.text in CLOSERS)
        found += [k] * (not depth and (item.name.strip() if item.text in ("text", "word") else item.text) in signs)
    return found
