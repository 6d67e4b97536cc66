"""A referee's notes: the `% regretless:` comments of a paper that is not theirs to edit, in a file beside it.

% paper.regretless
96: given \\delta \\ge 0
appendix.tex:41: accept
"""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from dataclasses import dataclass, field
from pathlib import Path

from regretless.errors import BadInput
from regretless.paper.tex.tokens import DIRECTIVE, Token

SUFFIX = ".regretless"
MAX_BYTES = 1_000_000
_NOTE = re.compile(r"(?:(?P<file>[^:]+):)?(?P<line>[0-9]{1,9}):\s*(?:%?\s*regretless:)?\s*(?P<text>.+)")


@dataclass
class Notes:
    waiting: dict[str, list[tuple[int, str, str]]] = field(default_factory=dict)  # by file: line, text, own place

    @classmethod
    def read(cls, path: Path, paper: Path) -> Notes:
        if path.stat().st_size > MAX_BYTES:
            raise BadInput(f"{path}: the file is over the limit of {MAX_BYTES // 10**6} MB")
        notes = cls()
        for number, line in enumerate(path.read_text(encoding="utf-8-sig", errors="replace").splitlines(), 1):
            if not line.strip() or line.lstrip()[0] in "%#":
                continue
            if (note := _NOTE.fullmatch(line.strip())) is None:
                raise BadInput(f"{path}:{number}: write LINE: or FILE:LINE: before a note, as in `96: accept`")
            file = os.path.abspath(paper.parent / note["file"] if note["file"] else paper)
            notes.waiting.setdefault(file, []).append((int(note["line"]), note["text"], f"{path}:{number}"))
        return notes

    def applied(self, tokens: list[Token], path: Path) -> list[Token]:
        """The tokens of a file, with each of its notes as a comment at the start of its line."""
        for line, text, place in sorted(self.waiting.pop(os.path.abspath(path), ()), reverse=True):
            if (k := bisect_left(tokens, line, key=lambda token: token.line)) == len(tokens):
                raise BadInput(f"{place}: {path} has no line {line}")
            tokens.insert(k, Token(DIRECTIVE + text, str(path), line))
        return tokens

    def require_used(self) -> None:
        for file, notes in self.waiting.items():
            raise BadInput(f"{notes[0][2]}: {os.path.basename(file)} is not a file of this paper")
