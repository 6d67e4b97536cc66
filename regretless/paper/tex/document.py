"""A paper as a flat list of what happens in it: sentences with their formulas, and where environments open and close.

A display is part of its sentence, so that the words before and after it can say what it is.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import takewhile

from regretless.paper.tex.source import MISSING, Source
from regretless.paper.tex.tokens import DIRECTIVE, END_OF_DIRECTIVE, PARAGRAPH, SPACE, Stream, Token, spell

_DISPLAYS = re.compile(r"(equation|align|alignat|flalign|eqnarray|multline|gather|displaymath|IEEEeqnarray|dmath)\*?")
_HEADINGS = {r"\chapter": 0, r"\section": 1, r"\subsection": 2, r"\subsubsection": 3}
_KINDS = {
    "proof": r"proof|^pf$|^dem|preuve|beweis|solution",
    "algorithm": r"^algorithm(2e)?$|^protocol",
    "assumption": r"^ass|^asm|hypothes|^condition|^setting",
    "statement": r"theor|(?<!algori)thm|^theo|lem|^prop|^cor|claim|^fact|^observation|satz",
    "definition": r"^def|^dfn|^notation",
    "aside": r"^rem|^rmk|^exa|^exe|^xca|^problem|^conj|^question|^abstract|^table|^note|^counter",
    "list": r"^(itemize|enumerate|description|compact)",
}
REFERENCE = re.compile(r"\\(eq|c|C|auto|v|name)?ref")
_DROPPED = re.compile(r"\\(cite\w*|footnote|index|[hv]space|includegraphics|caption|todo|color|bibliography\w*|tcp)")
_BREAKS = (PARAGRAPH, r"\item", r"\State", r"\STATE", r"\paragraph")
_GOES_ON = re.compile(r"(\\\\|\\q?quad|[\s&])*([-+=<>]|\\([lg]eq?(slant)?|stackrel|overset|approx|lesssim)(?![a-z]))")
_KEYWORD = re.compile(r"(?i)\\[leu]?(if|for|while|else|else?if|endif|return)")  # of an algorithm
_RESUME = r"\resume until "  # stands where a display goes on after its \intertext
_ABBREVIATION = re.compile(r"(\b(eqs?|eqn|resp|cf|fig|thm|lem|prop|sec|ineq|def|al|vs)|\b[a-z]\.[a-z])$", re.IGNORECASE)


@dataclass
class Formula:
    tokens: list[Token]
    is_display: bool
    at: Token


@dataclass(frozen=True)
class Reference:
    label: str


@dataclass
class Sentence:
    pieces: list[str | Formula | Reference]


@dataclass
class Opening:
    kind: str  # one of _KINDS, or "section"
    at: Token
    title: str = ""
    references: list[str] = field(default_factory=list)  # in its title
    level: int = 0  # of a section


@dataclass
class Mark:
    kind: str  # close, break, label, directive or missing
    at: Token
    text: str = ""
    tokens: list[Token] = field(default_factory=list)  # of a directive's formula


Event = Sentence | Opening | Mark


def events_of(source: Source) -> list[Event]:
    return _Reader(source).read()


def prose_of(tokens: list[Token]) -> list[str | Formula | Reference]:
    """The pieces of some text, whatever its sentences."""
    sentences = (event for event in _Reader(Source(tokens)).read() if isinstance(event, Sentence))
    return [piece for sentence in sentences for piece in sentence.pieces]


class _Reader:
    def __init__(self, source: Source) -> None:
        self.stream, self.titles = Stream(source.tokens), source.titles
        self.events: list[Event] = []
        self.pieces: list[str | Formula | Reference] = []
        self.letters: list[str] = []
        self.open: list[tuple[str, bool]] = []  # each environment's name, and whether it has an Opening

    def read(self) -> list[Event]:
        for token in self.stream:
            text = token.text
            if text == "$":
                is_display = self.stream.peek(skipping=False) == "$" and bool(self.stream.pop())
                self._formula(token, "$", is_display)
                if is_display and self.stream.peek(skipping=False) == "$":
                    self.stream.pop()
            elif text[0] == DIRECTIVE:
                self._directive(token)
            elif text[0] == "\\":
                self._command(token)
            elif text == "." and self._ends_sentence():
                self._end()
            elif text not in "{}":
                self.letters.append(SPACE if text == "~" else text)
        self._end()
        return self.events

    def _directive(self, token: Token) -> None:
        """It comes before the sentence that it interrupts."""
        if token.text != END_OF_DIRECTIVE:
            said = takewhile(lambda each: each.text != END_OF_DIRECTIVE, self.stream)
            self.events.append(Mark("directive", token, token.text[1:], list(said)))

    def _ends_sentence(self) -> bool:
        is_followed = self.stream.peek(skipping=False).isalnum() or self.stream.peek() == ","
        return not is_followed and not _ABBREVIATION.search("".join(self.letters[-6:]))

    def _add(self, *pieces: Formula | Reference) -> None:
        if text := "".join(self.letters).strip():
            last = self.pieces[-1] if self.pieces else None
            if isinstance(last, Formula) and last.is_display and re.match("[A-Z][a-z]", text):
                self.events.append(Sentence(self.pieces))  # the display lacks its full stop
                self.pieces = []
            self.pieces.append(text)
        self.letters = []
        self.pieces += pieces

    def _end(self, *events: Event) -> None:
        self._add()
        self.events += [*[Sentence(self.pieces)] * bool(self.pieces), *events]
        self.pieces = []

    def _formula(self, at: Token, end: str, is_display: bool) -> None:
        """One that is never closed ends with its paragraph, or at the latest with its environment."""
        tokens, depth = [], 0
        for token in self.stream:
            if token.text == end and (depth <= 0 or end != "$") or token.text == PARAGRAPH and not is_display:
                break
            if token.text in _HEADINGS or self.open and token.text == rf"\end{{{self.open[-1][0]}}}":
                self.stream.push([token])
                break
            if token.text.endswith("intertext") and is_display and not depth:
                words = self.stream.argument()
                if not _GOES_ON.match(spell(ahead := [self.stream.pop() for _ in range(8)])):  # two displays
                    self.stream.push(
                        [token.saying(SPACE), *words, token.saying(_RESUME + end), *filter(_is_token, ahead)]
                    )
                    break
                self.stream.push([token.saying("{"), *words, token.saying("}"), *filter(_is_token, ahead)])
            depth += (token.text == "{") - (token.text == "}")
            if token.text[0] == DIRECTIVE:
                self._directive(token)
            else:
                tokens.append(token)
        if tokens:
            self._add(Formula(tokens, is_display, at))
            tail = re.sub(r"\\(label|tag\*?|end)\{[^{}]*\}|\\(qed\w*|no\w+|q?quad|\W)|[\s}~]", "", spell(tokens[-80:]))
            if tail.endswith(".") and not tail.endswith((r"\right.", "..")):
                self._end()

    def _command(self, token: Token) -> None:
        stream, text = self.stream, token.text
        if text in (r"\[", r"\("):
            self._formula(token, r"\]" if text == r"\[" else r"\)", text == r"\[")
        elif text.startswith(_RESUME):
            self._formula(token, text.removeprefix(_RESUME), True)
        elif text.startswith(r"\begin{"):
            self._begin(token, text[7:-1])
        elif text.startswith(r"\end{"):
            while any(name == text[5:-1] for name, _ in self.open):
                name, is_marked = self.open.pop()
                if is_marked:
                    self._end(Mark("close", token))
                if name == text[5:-1]:
                    break
        elif text in _HEADINGS:
            stream.take("*"), stream.option()
            self.open = []
            self._end(_titled("section", token, "", stream.argument(), _HEADINGS[text]))
        elif text in _BREAKS:
            last = self.pieces[-1] if self.pieces and not "".join(self.letters).strip() else None
            is_at_display = isinstance(last, Formula) and last.is_display and stream.peek().islower()
            if text != PARAGRAPH or not (is_at_display or _starts_display(stream.peek())):
                self._end(Mark("break", token, text))
        elif text == r"\label":
            self.events.append(Mark("label", token, stream.name()))
        elif text == MISSING:
            self._end(Mark("missing", token, stream.name()))
        elif REFERENCE.fullmatch(text):
            stream.take("*")
            self._add(*(Reference(label.strip()) for label in stream.name().split(",")))
        elif _DROPPED.fullmatch(text):
            stream.take("*"), stream.option(), stream.option(), stream.argument()
        elif text == r"\textcolor":
            stream.argument()
        else:
            self.letters.append(f" {text[1:].lower()} " if _KEYWORD.fullmatch(text) else SPACE)

    def _begin(self, token: Token, name: str) -> None:
        if _DISPLAYS.fullmatch(name):
            if name.startswith(("alignat", "IEEE")):
                self.stream.argument()
            self._formula(token, rf"\end{{{name}}}", True)
            return
        note, called = self.stream.option() or [], name
        if name.startswith("restatable"):
            called, _ = self.stream.name(), self.stream.argument()
        title = self.titles.get(called, called).rstrip("*")
        kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, title.lower())), None)
        kind = "aside" if "problem" in title.lower() else kind or ("statement" if called in self.titles else None)
        if kind == "proof" and self.stream.peek() == "{":
            note = self.stream.argument()
            self.stream.push(note)
        self.open.append((name, kind is not None))
        if kind is not None:
            self._end(_titled(kind, token, title.capitalize(), note))


def _is_token(token: Token) -> bool:
    return bool(token.text)


def _starts_display(text: str) -> bool:
    return text == r"\[" or text.startswith(r"\begin{") and bool(_DISPLAYS.fullmatch(text[7:-1]))


def _titled(kind: str, at: Token, name: str, note: list[Token], level: int = 0) -> Opening:
    pieces = prose_of([token for token in note if token.text not in _HEADINGS and not token.text.startswith(r"\begin")])
    words = " ".join(
        p if isinstance(p, str) else spell(p.tokens) if isinstance(p, Formula) else p.label for p in pieces
    )
    title = f"{name} ({words})" if name and words else name or words
    return Opening(kind, at, title, [piece.label for piece in pieces if isinstance(piece, Reference)], level)
