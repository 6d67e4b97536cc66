"""TeX's tokens, each with the place where it was typed, and a stream to read them from."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

SPACE, PARAGRAPH, DIRECTIVE, END_OF_DIRECTIVE = " ", r"\par", "%", "%\n"

_VERBATIM = "comment|verbatim|Verbatim|lstlisting|minted|tikzpicture|filecontents|thebibliography"
_TOKEN = re.compile(
    rf"""(?P<hidden>\\begin\{{(?P<name>(?:{_VERBATIM})\*?)\}}(?s:.*?)(?:\\end\{{(?P=name)\}}|\Z)
        | \\verb\*?(?P<mark>[^a-zA-Z\s]).*?(?:(?P=mark)|$) | \\url\{{[^}}\n]*\}}?)
    | %+[ \t]*regretless:(?P<directive>.*)
    | (?P<comment>%.*(?:\n[ \t]*(?![ \t]*\n))?)
    | (?P<blank>[ \t]*\n\s*\n\s*) | (?P<space>\s+|\\\s)
    | \\[a-zA-Z@]+ | \\. | .""",
    re.VERBOSE | re.MULTILINE,
)
_TYPED = {
    "≤": r"\le", "≥": r"\ge", "⩽": r"\le", "⩾": r"\ge", "≠": r"\ne", "−": "-", "–": "-", "·": r"\cdot", "⋅": r"\cdot",
    "×": r"\times", "∈": r"\in", "∑": r"\sum", "∏": r"\prod", "∇": r"\nabla", "∞": r"\infty", "‖": r"\|", "∥": r"\|",
    "⟨": r"\langle", "⟩": r"\rangle", "∀": r"\forall", "ℓ": r"\ell", "⊤": r"\top", "’": "'", "′": "'", "µ": r"\mu",
    "λ": r"\lambda", "Λ": r"\Lambda", "ϵ": r"\epsilon", "ϕ": r"\phi",
}  # fmt: skip


class Token(NamedTuple):
    """A command, a character, a space, the end of a paragraph, or a `% regretless:` comment with its text."""

    text: str
    file: str = ""
    line: int = 0
    offset: int = -1  # in its file; -1 if a macro wrote it

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def saying(self, text: str) -> Token:
        return Token(text, self.file, self.line)


def tokenize(text: str, file: str = "", line: int = 1) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, typed = match.lastgroup, match[0]
        if kind is None:
            if spelt := typed if typed.isascii() else _spelt(typed):
                tokens.append(Token(spelt, file, line, match.start()))
            continue
        if kind == "directive":
            tokens.append(Token(DIRECTIVE + match["directive"].strip(), file, line))
        elif kind in ("blank", "space"):
            tokens.append(Token(PARAGRAPH if kind == "blank" else SPACE, file, line))
        line += typed.count("\n")
    return tokens


def _spelt(character: str) -> str:
    """The command for a symbol that was typed as itself. An invisible character is nothing."""
    if character in _TYPED or len(character) > 1:
        return _TYPED.get(character, character)
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(character, "")):
        return "\\" + (greek[2].lower() if greek[1] == "SMALL" else greek[2].title())
    return "" if unicodedata.category(character) == "Cf" else character


def spell(tokens: Iterable[Token]) -> str:
    """The tokens as TeX."""
    text = "".join(token.text + "\0" * (token.text[1:].isalpha() and token.text[0] == "\\") for token in tokens)
    return re.sub(r"\0(?=[a-zA-Z])", " ", text).replace("\0", "").strip()


class Stream:
    """Tokens yet to be read. Where one that is wanted is missing, its readers give nothing, as TeX would go on."""

    def __init__(self, tokens: Iterable[Token] = ()) -> None:
        self._rest = list(tokens)[::-1]

    def __len__(self) -> int:
        return len(self._rest)

    def __iter__(self) -> Iterator[Token]:
        while self._rest:
            yield self._rest.pop()

    def push(self, tokens: list[Token]) -> None:
        self._rest += tokens[::-1]

    def pop(self) -> Token:
        return self._rest.pop() if self._rest else Token("")

    def peek(self, skipping: bool = True) -> str:
        """The next token's text, by default past any spaces."""
        texts = (token.text for token in reversed(self._rest))
        return next((text for text in texts if text != SPACE or not skipping), "")

    def take(self, text: str) -> bool:
        if found := self.peek() == text:
            self.word()
        return found

    def word(self) -> Token:
        while (token := self.pop()).text == SPACE:
            pass
        return token

    def until(self, *ends: str) -> list[Token]:
        """Up to one of these tokens outside braces, which is dropped."""
        found, depth = [], 0
        for token in self:
            if not depth and token.text in ends:
                break
            depth = max(0, depth + (token.text == "{") - (token.text == "}"))
            found.append(token)
        return found

    def argument(self) -> list[Token]:
        """A group without its braces, or one token."""
        if self.peek() in ("}", ""):
            return []
        token = self.word()
        return self.until("}") if token.text == "{" else [token]

    def option(self) -> list[Token] | None:
        return self.until("]") if self.take("[") else None

    def name(self) -> str:
        return spell(self.argument())
