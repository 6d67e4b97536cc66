"""A paper's files as one list of tokens, with its macros written out. TeX is never run.

Only files under the paper's own folder are opened, and the preambles that the user names.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from regretless.errors import BadInput
from regretless.paper.tex.macros import CUSTOMARY, DEFINERS, NO_VALUE, Macro
from regretless.paper.tex.markdown import as_tex
from regretless.paper.tex.notes import SUFFIX, Notes
from regretless.paper.tex.tokens import DIRECTIVE, END_OF_DIRECTIVE, SPACE, Stream, Token, spell, tokenize

MAX_BYTES = 5_000_000  # of all the files together
MAX_EXPANSION = 100_000  # tokens that one use of a macro may write
MAX_WRITTEN = 2_000_000  # and that all may
MAX_DEPTH = 20  # of files within files
MISSING = r"\missing file"  # stands where a file could not be read, before a group that says why

# Styles redefine these to change their look, and never their meaning.
_FIXED = re.compile(
    r"\\(begin|end|label|(eq|c|C|auto)?ref|cite.*|item|par|(sub)*section|chapter|paragraph|footnote|caption|input|left"
    r"|right|frac|sqrt|sum|prod|int|[\[\]()\\]|tag|text|[bB]igg?[lr]?|(end)?proof|maketitle|appendix"
    r"|(begin|end)\{(proof|document|abstract|equation|align|eqnarray|itemize|enumerate|cases|.?matrix)\*?\})"
)
_NOT_CONDITIONALS = (r"\iff", r"\ifthenelse", r"\iftoggle", r"\ifstrempty", r"\ifblank", r"\ifdef", r"\ifbool")


@dataclass
class Source:
    tokens: list[Token] = field(default_factory=list)
    titles: dict[str, str] = field(default_factory=dict)  # of the theorem environments, by their names
    files: list[Path] = field(default_factory=list)


def read_source(path: Path, preambles: Sequence[Path] = ()) -> Source:
    expander = _Expander(path.parent)
    if beside := expander.find(path.with_suffix(SUFFIX).name):
        expander.notes = Notes.read(beside, path)
    for preamble in preambles:
        expander.read(preamble, definitions_only=True)
    expander.read(path)
    expander.notes.require_used()
    return expander.source


def expand(tokens: list[Token]) -> Source:
    """Text that is in no file, and so may open none."""
    expander = _Expander(None)
    expander.run(tokens)
    return expander.source


class _Expander:
    def __init__(self, folder: Path | None) -> None:
        self.folder, self.source = folder, Source()
        self.macros: dict[str, Macro] = {}
        self.switches = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        self.open: list[Path] = []
        self.bytes = self.written = 0
        self.notes = Notes()
        self.run(tokenize(CUSTOMARY), definitions_only=True)
        self.customary = dict(self.macros)

    def read(self, path: Path, definitions_only: bool = False) -> None:
        try:
            self.bytes += max(path.stat().st_size, 1_000)
            if self.bytes > MAX_BYTES:
                raise BadInput(f"{path}: the paper is over the limit of {MAX_BYTES // 10**6} MB; check it by chapters")
            text = path.read_text(encoding="utf-8-sig", errors="replace")
        except OSError as error:
            raise BadInput(f"{path}: {error.strerror}") from None
        if "\0" in text:
            raise BadInput(f"{path}: the file is not UTF-8 text")
        if path.resolve() in self.open or len(self.open) >= MAX_DEPTH:
            raise BadInput(f"{path}: it includes itself, or files are nested over {MAX_DEPTH} deep")
        self.open.append(path.resolve())
        self.source.files.append(path)
        tokens = tokenize(as_tex(text) if path.suffix.lower() == ".md" else text, str(path))
        self.run(self.notes.applied(tokens, path), definitions_only)
        self.open.pop()

    def run(self, tokens: list[Token], definitions_only: bool = False) -> None:
        stream, kept = Stream(tokens), [] if definitions_only else self.source.tokens
        unread, call, before = len(stream), Token(""), 0
        for token in stream:
            if len(stream) < unread:  # it is in the file itself, and no macro wrote it
                unread, call, before = len(stream), token, self.written
            if token.text[0] == DIRECTIVE and token.text != END_OF_DIRECTIVE:
                kept.append(token)
                said = tokenize(token.text[1:].partition(" ")[2].replace("%", ""), token.file, token.line)
                stream.push([*said, token.saying(END_OF_DIRECTIVE)])
            elif token.text[0] != "\\":
                kept.append(token)
            elif token.text == r"\endinput":
                return
            elif not self._obey(token, stream, definitions_only) and not definitions_only:
                self._write(token, stream, kept)
                if self.written - before > MAX_EXPANSION or self.written > MAX_WRITTEN:
                    limits = f"{MAX_EXPANSION:,} tokens for one use, and {MAX_WRITTEN:,} in all"
                    raise BadInput(f"{call.place}: {call.text} expands without end, or past the limits: {limits}")

    def _write(self, token: Token, stream: Stream, kept: list[Token]) -> None:
        """An environment's begin and end become one token each. The author's own also writes what it stands for."""
        if token.text in (r"\begin", r"\end"):
            token = token.saying(f"{token.text}{{{stream.name()}}}")
            if token.text == r"\begin{document}" and len(self.open) <= 1:
                kept.clear()
            elif token.text == r"\end{document}":
                stream.until()
        macro = self.macros.get(token.text)
        if macro is None or token.text.endswith("}") and token.text != r"\}":
            kept.append(token)
        if macro is not None:
            written = macro.use(token, stream)
            self.written += len(written) + 1
            kept.extend(written) if macro.is_primitive else stream.push(written)

    def _obey(self, token: Token, stream: Stream, definitions_only: bool) -> bool:
        """Carry out a command that defines, includes or chooses. False if it is none of these."""
        match command := token.text:
            case _ if command in DEFINERS:
                stream.take("*")
                for name, macro in DEFINERS[command](stream).items():
                    if command != r"\providecommand" or self.macros.get(name) is self.customary.get(name):
                        self._define(name, macro)
            case r"\let":
                name, _, other = stream.word().text, stream.take("="), stream.word()
                if other.text not in (r"\relax", r"\undefined"):
                    self._define(name, self.macros.get(other.text) or Macro([other], is_primitive=True))
            case r"\newtheorem" | r"\spnewtheorem":
                _, name, _ = stream.take("*"), stream.name(), stream.option()
                self.source.titles[name] = stream.name()
            case r"\declaretheorem":
                options, name = spell(stream.option() or []), stream.name()
                title = re.search(r"(?:name|title)\s*=\s*\{?(\w+)", options + spell(stream.option() or []))
                self.source.titles[name] = title[1] if title else name
            case r"\input" | r"\include" | r"\subfile":
                name = stream.name() if stream.peek() == "{" else spell([stream.word(), *stream.until(SPACE, r"\par")])
                self._include(token, name, definitions_only)
            case r"\import" | r"\subimport":
                self._include(token, os.path.join(stream.name(), stream.name()), definitions_only)
            case r"\usepackage" | r"\RequirePackage":
                stream.option()
                for name in stream.name().split(","):
                    if (path := self.find(f"{name.strip()}.sty")) and path not in self.source.files:
                        self.read(path, definitions_only=True)
            case r"\begin" if definitions_only:
                if stream.name() == "document":
                    stream.until()
            case _:
                return self._choose(command, stream)
        return True

    def _define(self, name: str, macro: Macro) -> None:
        if macro.is_plain and name.startswith("\\") and not _FIXED.fullmatch(name):
            self.macros[name] = macro

    def _choose(self, command: str, stream: Stream) -> bool:
        """Conditionals. One that cannot be decided takes its first branch."""
        if command == r"\newif":
            self.switches[stream.word().text] = False
        elif (setting := re.fullmatch(r"\\(\w+)(true|false)", command)) and rf"\if{setting[1]}" in self.switches:
            self.switches[rf"\if{setting[1]}"] = setting[2] == "true"
        elif command in self.switches or command in (r"\else", r"\fi"):
            if command == r"\else" or not self.switches.get(command, True):
                self._skip_branch(stream)
        elif (holds := self._test(command, stream)) is not None:
            yes, no = stream.argument(), stream.argument() if not command.endswith("T") else []
            stream.push(yes if holds else no)
        else:
            return False
        return True

    def _test(self, command: str, stream: Stream) -> bool | None:
        match command:
            case r"\@ifstar":
                yes, no = stream.argument(), stream.argument()
                stream.push([Token("{"), *(yes if stream.take("*") else no), *tokenize("}{}")])
                return True
            case r"\IfBooleanTF" | r"\IfBooleanT":
                return bool(stream.name())
            case r"\IfValueTF" | r"\IfValueT" | r"\IfNoValueTF" | r"\IfNoValueT":
                return (stream.name() == NO_VALUE) == ("No" in command)
            case r"\ifstrempty" | r"\ifblank":
                return not stream.name()
            case r"\ifthenelse":
                return bool(re.fullmatch(r"\\isempty\{\}|\\equal\{(.*)\}\{\1\}", stream.name()))
        return None

    def _skip_branch(self, stream: Stream) -> None:
        depth = 0
        for token in stream:
            if not depth and token.text in (r"\else", r"\fi"):
                return
            is_conditional = token.text.startswith(r"\if") and token.text not in (*_NOT_CONDITIONALS, *self.macros)
            depth += is_conditional - (token.text == r"\fi")

    def _include(self, token: Token, name: str, definitions_only: bool) -> None:
        name = re.sub(r"\\\w+", lambda m: spell(self.macros[m[0]].body) if m[0] in self.macros else m[0], name)
        if path := self.find(f"{name}.tex") or self.find(name):
            self.read(path, definitions_only)
        elif not definitions_only and Path(name).suffix not in (".bbl", ".tikz", ".pgf", ".pdf_tex"):
            self.source.tokens += map(token.saying, (MISSING, "{", *name, "}"))

    def find(self, name: str) -> Path | None:
        """Beside the paper, as TeX looks, or beside the file that names it. Links may not lead out of the folder."""
        if self.folder is None:
            return None
        home = self.folder.resolve()
        beside = [self.folder / os.path.relpath(path.parent, home) for path in self.open[-1:]]
        for path in (Path(os.path.normpath(folder / name)) for folder in (self.folder, *beside)):
            if Path(os.path.realpath(path)).is_relative_to(home) and os.path.isfile(path):
                return path
        return None
