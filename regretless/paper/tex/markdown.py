"""Markdown as the TeX that means the same, line for line. Its mathematics is TeX already."""

from __future__ import annotations

import re

_PART = re.compile(
    r"""^[ \t]*```math[ \t]*$(?P<block>(?s:.*?))^[ \t]*```
    | <!--\s*(?P<directive>regretless:.*?)-->
    | (?P<hidden>^[ \t]*(?P<fence>```|~~~)(?s:.*?)(?:^[ \t]*(?P=fence)|\Z) | <!--(?s:.*?)(?:-->|\Z) | `[^`\n]*`)
    | (?P<math>\\[$%] | \$\$(?s:.*?)\$\$ | \$[^\s$](?:[^$\n]*[^\s$])?\$(?!\d) | \$[ ][^$\n]*[ ]\$)
    | ^(?P<level>\#{1,6})[ ]+(?P<heading>.*)
    | ^[>\ \t]*[*_]{1,2}(?P<run_in>(?:Lemma|Theorem|Proposition|Corollary|Claim|Assumption|Definition|Proof)\b)
        [^*_\n]*[*_]{1,2}\.?
    | (?P<special>[%$])""",
    re.VERBOSE | re.MULTILINE,
)
_KINDS = re.compile(r"(Lemma|Theorem|Proposition|Corollary|Claim|Assumption|Definition|Proof)\b")


def as_tex(text: str) -> str:
    """A lemma or a proof starts at its name, in bold or as a heading, and ends where the next one or a heading does."""
    opened: list[str] = []

    def start(kind: str | None) -> str:
        closing = rf"\end{{{opened.pop()}}}" if opened else ""
        opened.extend([kind.lower()] if kind else [])
        return closing + (rf"\begin{{{kind.lower()}}}{{}}" if kind else r"\section{}")

    def convert(part: re.Match[str]) -> str:
        match part.lastgroup:
            case "block":
                return f"$${part['block']}$$"
            case "directive":
                return f"% {part['directive']}"
            case "hidden":
                return "{}" + "\n{}" * part[0].count("\n")
            case "heading" | "run_in":
                kind = _KINDS.match(part["heading"] or part["run_in"])
                return start(kind[1] if kind else None)
            case "special":
                return "\\" + part[0]
        return re.sub(r"(?m)^[ \t]*>[ ]?(?!=)", "", part[0]) if part[0].count("\n>") == part[0].count("\n") else part[0]

    return _PART.sub(convert, text)
