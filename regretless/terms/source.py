"""The text of a formula, and its syntax tree. Trusted.

What people type or paste (`^`, `≤`, `x²`, a variable called `lambda`) is respelt as one line of plain Python, which
Python's parser reads; nothing is executed. Each character remembers where it came from, so that an error can point.
"""

from __future__ import annotations

import ast
import re
import unicodedata
import warnings
from collections.abc import Container
from typing import NoReturn

MAX_LENGTH = 50_000  # characters in a formula
MAX_NESTING = 100

_SPELLINGS = {"^": "**", "≤": "<=", "⩽": "<=", "≥": ">=", "⩾": ">=", "≠": "!=", "−": "-", "–": "-", "∈": " in "}
_SPELLINGS |= dict.fromkeys("·⋅×∗", "*") | {"∞": "Q"}
_RAISED_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵅᵝᵞᵟᵋᶿᵠᵡ"
_TOKEN = re.compile(
    rf"(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺⁽⁾{_RAISED_LETTERS}]+)"
    r"|(?P<keyword>\blambda(?=\s+(?!(?:if|else|for|in|and|or|not)\b)\w+(?:\s*,\s*\w+)*\s*:))|\blambda(?:\b|(?=[⁰¹²³⁴⁵⁶⁷⁸⁹]))|.",
    re.DOTALL,
)
_HINTS = (
    (r"\|.*\|", "an absolute value is written abs(x), and a norm norm(x)"),
    (r"[\w)]!(?!=)", "a factorial is written factorial(n)"),
    (r"=>|->", "an implication is written implies(p, q), and `at least` is >="),
    (r"&&|\|\|", "conditions are joined by `and` and `or`"),
    (r"\bin *(\([^\])]*\]|\[[^\])]*\))", "an interval is written as in 0 < p <= 1"),
    (r"(?<![<>=!])=(?!=)", "equality is written `==`"),
    (r"(\b\d+|\)) *(?!(?:if|else|for|in|and|or|e[-+]?\d+)\b)[A-Za-z(]", "a product is written with `*`"),
)


class ParseError(ValueError):
    """A formula or a type cannot be read. The message gives the cause and points at the place."""


class Source:
    def __init__(self, text: str, declared: Container[str] = ()) -> None:
        if len(text) > MAX_LENGTH:
            raise ParseError(f"the formula has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
        if not text.strip():
            raise ParseError("the formula is empty")
        self.text = text.strip()
        self._origins: list[int] = []  # for each character that Python reads, where it is in the text
        self.code = self._respell(declared)
        self.tree = self._parse(self.code)

    def _respell(self, declared: Container[str]) -> str:
        """Names are read from the text afterwards, since Python merges ℓ and l."""
        pieces = []
        for token in _TOKEN.finditer(self.text):
            piece = _SPELLINGS.get(token[0], token[0])
            if token["raised"] and self._name_round(token) not in declared:
                piece = self._power(token)
            elif piece.isspace():
                piece = " "
            elif (piece == "lambda" and not token["keyword"]) or (not piece.isascii() and f"x{piece}".isidentifier()):
                piece = "Q" * len(piece)
            elif not piece.isascii() or not piece.isprintable() or piece in "#'\"\\;`$?{}":
                hint = "; a norm is written norm(x)" * (piece in "‖∥")
                self.fail_at(*token.span(), f"{piece!r} cannot appear in a formula{hint}")
            pieces.append(piece)
            self._origins += range(*token.span()) if len(piece) == len(token[0]) else [token.start()] * len(piece)
        self._origins.append(len(self.text))
        return "".join(pieces)

    def _name_round(self, token: re.Match[str]) -> str:
        before = re.split(r"\W", self.text[max(0, token.start() - 100) : token.start()])[-1]
        return before + token[0] + re.split(r"\W", self.text[token.end() : token.end() + 100])[0]

    def _power(self, token: re.Match[str]) -> str:
        exponent = unicodedata.normalize("NFKC", token[0]).replace("−", "-")
        if not re.fullmatch(r"-?\d+", exponent):
            written = ".T for a transpose, or **T" if exponent == "T" else f"**({exponent})"
            self.fail_at(*token.span(), f"only a number can be raised like this; write {written}")
        if re.match(r"\s*(\^|\*\*)", self.text[token.end() : token.end() + 10]):
            self.fail_at(*token.span(), "a power of a power needs brackets: (x²)^3, or x^(2^3)")
        return f"**({exponent})"

    def _parse(self, code: str) -> ast.expr:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(code, mode="eval").body
        except (RecursionError, MemoryError):
            raise ParseError(
                f"the formula is too long a run or nested too deeply (the limit is {MAX_NESTING})"
            ) from None
        except SyntaxError as error:
            cause = error.msg.split(". Perhaps")[0].split("; use sys")[0]
            cause += next((f"; {hint}" for pattern, hint in _HINTS if re.search(pattern, code[:2000])), "")
            start = self._origins[min(error.offset - 1, len(code)) if error.offset else -1]
            self.fail_at(start, start + 1, cause)

    def _span(self, tree: ast.expr | ast.arg) -> tuple[int, int]:
        return self._origins[tree.col_offset], self._origins[tree.end_col_offset or -1]

    def of(self, tree: ast.expr | ast.arg) -> str:
        """The text of a part, as it was typed."""
        return self.text[slice(*self._span(tree))]

    def fail(self, tree: ast.expr, cause: str) -> NoReturn:
        self.fail_at(*self._span(tree), cause)

    def fail_at(self, start: int, end: int, cause: str) -> NoReturn:
        left = max(0, start - 50)
        excerpt = "".join(char if char.isprintable() else " " for char in self.text[left : start + 50])
        pointer = " " * (start - left) + "^" * max(1, min(end - start, 50))
        raise ParseError(f"{cause} (at character {start + 1})\n    {excerpt}\n    {pointer}") from None
