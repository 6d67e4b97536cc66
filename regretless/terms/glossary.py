"""The words that a card explains in a line: the language's definitions, and the few constructs that are not school
mathematics."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from regretless.terms.term import SIGNATURES, Term


class Word(NamedTuple):
    name: str  # as it is typed
    template: str  # as it is set; empty if that is the name with its arguments
    parameters: tuple[str, ...]
    gloss: str


GLOSSARY = {
    word.name: word
    for word in (
        Word("E", "𝔼[{0}]", ("X",), "the mean of X over the draws"),
        Word("Pr", "ℙ({0})", ("A",), "the probability of A"),
        Word("E_t", "𝔼_{0}[{1}]", ("t", "X"), "the mean of X over draw t alone, given the other draws"),
        Word("under", "𝔼^{0}", ("Q",), "as if the draws had the law Q, which has a row for each draw"),
        Word("surely", "{0} on every path", ("A",), "A holds however the draws fall, even with probability 0"),
        Word(
            "path",
            "d⁺{0}/ds = {1} on [{2}, {3})",
            ("f", "g", "a", "b"),
            "f is continuous on [a, b], and has the right derivative g on [a, b)",
        ),
        Word("xlogy", "{0} log°{1}", ("x", "y"), "x log y, and 0 if x is 0"),
        Word("provided", "", ("x", "A"), "x, which has no value unless A holds"),
        Word("indicator", "𝟙[{0}]", ("A",), "1 if A holds, and otherwise 0"),
        Word("basis", "e_{0}", ("j",), "the vector with 1 in entry j, and 0 elsewhere"),
        Word("entrywise", "{0} ⊙ {1}", ("x", "y"), "the product, entry by entry"),
    )
}


def word_of(term: Term) -> Word | None:
    """The word of the language that a term is a use of."""
    return None


def is_reserved(template: str) -> bool:
    return False


@cache
def language_words() -> frozenset[str]:
    """What a reader takes for the language's own."""
    joining = "for in if else then and or not all any range lambda true false True False ln π E P Pr"
    return frozenset((*SIGNATURES, *joining.split()))
