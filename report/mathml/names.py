"""Names as symbols: `eta` is η, `loss_hat` is ℓ with a hat, `x0` is x₀, and a longer word stays a word."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache

from regretless.report.mathml.boxes import Box, digits, element, letter, row, scripted, tight, token, upright

_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi "
    "psi omega"
)
_GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True)) | {"lam": "λ", "eps": "ε"}
SYMBOLS = _GREEK | {name.title(): symbol.upper() for name, symbol in _GREEK.items()} | {"loss": "ℓ", "ell": "ℓ"}
_PREFIXES = {"grad": "∇", "nabla": "∇", "hess": "∇²", "hessian": "∇²"}
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "dot": "\u0307", "ddot": "\u0308"}
_SPACING = {"\u0302": "ˆ", "\u0304": "¯", "\u0303": "˜", "\u0307": "˙", "\u0308": "¨"}
_RAISED = {"star": "∗", "prime": "′", "plus": "+", "next": "+", "minus": "−", "inv": "−1"}
_DERIVATIVE = re.compile("^(dd?)([fgh]|phi|psi)$")
_STEMS = "|".join(sorted(SYMBOLS, key=len, reverse=True))
_RUN_TOGETHER = re.compile(rf"^({_STEMS}|[^\W\d_])({'|'.join([*_ACCENTS, 'star'])}|\d+)(?=_|$)")


@lru_cache(maxsize=4096)
def name_box(name: str) -> Box:
    name = _DERIVATIVE.sub(lambda found: found[2] + "'" * len(found[1]), name)
    bare = name.rstrip("'′")
    stem, *suffixes = [part for part in _RUN_TOGETHER.sub(r"\1_\2", bare).split("_") if part] or [bare]
    if stem in _PREFIXES:
        nabla = scripted(upright("∇"), sup=digits("2") if "²" in _PREFIXES[stem] else None)
        return row(nabla, name_box("_".join(suffixes))) if suffixes else nabla
    stem, *marks = list(unicodedata.normalize("NFD", stem)) if _is_accented(stem) else [stem]
    box = _symbol(stem)
    for mark in [*marks, *[_ACCENTS[suffix] for suffix in suffixes if suffix in _ACCENTS]]:
        box = element("mover", box, token("mo", _SPACING[mark], " stretchy=false"), attributes=" accent=true")
    for suffix in suffixes:
        if suffix not in _ACCENTS | _RAISED:
            box = scripted(box, sub=_symbol(suffix))
    raised = "".join(_RAISED.get(suffix, "") for suffix in suffixes) + "′" * (len(name) - len(bare))
    return scripted(box, sup=tight(raised) if raised else None)


def look(name: str) -> str:
    """Equal for names that a reader could not tell apart."""
    return name_box(name).xml


def told_apart(symbols: Mapping[str, Box], arrays: Collection[str], reserved: Collection[str]) -> dict[str, Box]:
    """The symbol of each name, or the name as it was typed where the symbol could be read as something else.

    That is so for `eta` beside `η`, for `x_0` beside an array x, and for `A_inv` beside A.
    """
    counts = Counter([*(box.xml for box in symbols.values()), *map(look, reserved)])
    indexed = {box.xml for name, box in symbols.items() if name in arrays}

    def is_clear(box: Box) -> bool:
        base, lower, upper = box.scripts or (box, None, None)
        may_be_index = lower and (lower.text.isdigit() or lower.xml in counts or re.fullmatch("[a-z]", lower.text))
        is_entry = may_be_index and base.xml in indexed
        is_power = upper is not None and upper.text == _RAISED["inv"] and base.xml in counts
        return counts[box.xml] == 1 and not is_entry and not is_power

    return {name: box if is_clear(box) else token("mtext", name, " class=typed") for name, box in symbols.items()}


def is_symbol(word: str) -> bool:
    """Whether a word is set as one letter."""
    return len(word) == 1 or _is_accented(word) or word in SYMBOLS or _RUN_TOGETHER.match(word) is not None


def _is_accented(word: str) -> bool:
    marks = unicodedata.normalize("NFD", word)[1:]
    return bool(marks) and all(mark in _SPACING for mark in marks)


def _symbol(word: str) -> Box:
    word = SYMBOLS.get(word, word)
    if word.isdigit():
        return digits(word)
    return upright(word) if "Α" <= word <= "Ω" else letter(word)
