"""Reads a template, such as "D_φ({0}, {1})", "‖{0}‖²" or "{0} is convex on {1}", as mathematics.

A slot is bracketed as its neighbours require, `_` and `^` make scripts, and a word beside a space is prose.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from regretless.report.mathml import boxes
from regretless.report.mathml.boxes import ATOM, COMMA, OPEN, POWER, PRODUCT, QUANTIFIED, RELATION, SUM, Box
from regretless.report.mathml.names import is_symbol, name_box

Fill = Callable[[int, bool], Box | None]  # the argument with this number, and whether it stands in a script

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ᵀ⁽⁾", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₜₙₖ"
_ON_THE_LINE = str.maketrans(_RAISED + _LOWERED, "0123456789+-⊤()0123456789+-ijtnk")
_WORD = r"(?:[A-Za-z]+|[^\W\d_])[\u0300-\u036f]*(?:_(?:hat|bar|tilde|dot|star)(?![a-z]))?"
_SUFFIX = r"(?<=\S)-[A-Za-z]{4,}(?![\w(\[])"  # the end of "L-smooth"
_SLOT = re.compile(r"\{\d+\}")
_TOKEN = re.compile(rf"\{{\d+\}}|{_SUFFIX}|{_WORD}|\d+(?:\.\d+)?|<=|>=|.", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]", "⟨": "⟩", "{": "}", "‖": "‖", "|": "|", "⌊": "⌋", "⌈": "⌉"}
_RELATIONS = {symbol: symbol for symbol in "=<>≤≥≠∈∉⊆⊂∼→↦≈⪯⪰≽≼≻≺:"} | {"<=": "≤", ">=": "≥", "~": "∼"}
_SIGNS = {"+": "+", "-": "−", "−": "−", "±": "±"}
_DELIMITERS = {"", ",", ";", "|", "‖", *_CLOSERS, *_CLOSERS.values()}


def fill_template(template: str, fill: Fill, is_condition: bool = True) -> Box:
    """Words in a condition part its arguments as a relation does. In a number, as in `a mod b`, they may not."""
    return _Reader(_tokens(template), fill, is_condition).sequence(None, small=False)


@lru_cache(maxsize=1024)
def _tokens(template: str) -> tuple[str, ...]:
    for run, mark in ((_RAISED, "^"), (_LOWERED, "_")):
        pieces = re.split(f"([{run}]+)", template)
        pieces[1::2] = [f"{mark}{{ {piece.translate(_ON_THE_LINE)}}}" for piece in pieces[1::2]]
        template = "".join(pieces)
    return tuple(_TOKEN.findall(template))


class _Reader:
    def __init__(self, tokens: tuple[str, ...], fill: Fill, is_condition: bool) -> None:
        self.tokens, self.fill, self.is_condition, self.position = tokens, fill, is_condition, 0

    def sequence(self, closer: str | None, small: bool) -> Box:
        parts: list[Box] = []
        level = ATOM
        while (token := self._at(self.position)) and token != closer:
            if token in "_^" and parts and self._at(self.position + 1):
                self.position += 1
                script = self._script()
                parts[-1] = boxes.scripted(parts[-1], *((script, None) if token == "_" else (None, script)))
            elif token in "*'′″" and parts and self._at(self.position - 1) != " ":
                self.position += 1
                parts[-1] = boxes.scripted(parts[-1], sup=boxes.tight({"*": "∗", "″": "′′"}.get(token, "′")))
            elif token == " ":
                if parts and (self._is_prose(self.position - 1) or self._is_prose(self.position + 1)):
                    parts.append(boxes.words(" "))
                self.position += 1
            else:
                level = min(level, RELATION if token in _RELATIONS else SUM if token in _SIGNS else ATOM)
                level = min(level, QUANTIFIED if token in "⇔⇒" else ATOM)
                level = min(level, RELATION if self._is_prose(self.position) else OPEN if token == "/" else ATOM)
                level = min(level, PRODUCT if parts and _SLOT.fullmatch(token) else ATOM)
                parts.append(self._item(small))
        self.position += 1
        return (
            replace(parts[0], level=min(level, parts[0].level)) if len(parts) == 1 else boxes.row(*parts, level=level)
        )

    def _script(self) -> Box:
        if self._at(self.position).isalpha() and self._at(self.position + 1) == "*":  # D_φ* is D with φ*
            self.position += 2
            return boxes.scripted(name_box(self.tokens[self.position - 2]), sup=boxes.tight("∗"))
        if self._at(self.position) != "{":
            return self._item(small=True, alone=True)
        self.position += 1
        return self.sequence("}", small=True)

    def _item(self, small: bool, alone: bool = False) -> Box:
        index, token = self.position, self.tokens[self.position]
        self.position += 1
        if _SLOT.fullmatch(token) and (argument := self.fill(int(token[1:-1]), small)) is not None:
            return argument if alone else argument.within(self._level_at(index))
        if token in _CLOSERS and _CLOSERS[token] in self.tokens[self.position :]:
            return boxes.fence(token, self.sequence(_CLOSERS[token], small), _CLOSERS[token])
        if self._is_prose(index):
            return boxes.words(token.replace("-", "‐"))
        if token[0].isalpha():
            return name_box(token)
        if token[0].isdigit():
            return boxes.digits(token)
        if token in "∇∂∞":
            return boxes.upright(token)
        symbol = (_RELATIONS | _SIGNS | {"*": "∗"}).get(token, token)
        if small or token == "/":
            return boxes.tight(symbol)
        if token in _RELATIONS:
            return boxes.operator(symbol)
        return COMMA if token == "," else boxes.token("mo", symbol, " stretchy=false" * (token in _DELIMITERS))

    def _level_at(self, index: int) -> int:
        """How tightly an argument must bind, from what stands on either side of it."""
        levels = []
        for step in (-1, 1):
            near = index + step * (2 if self._at(index + step) == " " else 1)
            token = self._at(near)
            if token in _DELIMITERS and not (step == 1 and token in "([⟨" and token):
                levels.append(QUANTIFIED)
            elif self._is_prose(near) and (token.startswith("-") or not self.is_condition):
                levels.append(POWER)
            elif token in "⇔⇒":
                levels.append(RELATION)
            else:
                levels.append(SUM if token in _RELATIONS or self._is_prose(near) else OPEN if token in _SIGNS else ATOM)
        return max(levels)

    def _is_prose(self, index: int) -> bool:
        """A word beside a space is prose, unless it is a symbol's name or has arguments."""
        token, before, after = self._at(index), self._at(index - 1), self._at(index + 1)
        if token.startswith("-") and token[1:]:
            return True
        if not token.isalpha() or " " not in (before, after) or before in ("_", "^") or after in ("(", "[", "_", "^"):
            return False
        return not is_symbol(token) or (token == "a" and after == " " and self._is_prose(index + 2))

    def _at(self, index: int) -> str:
        return self.tokens[index] if 0 <= index < len(self.tokens) else ""
