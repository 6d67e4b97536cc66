"""Which symbols inside a mean do not vary with its outcome. Trusted.

By default everything is random, which proves least. What a mean is given is known in it, and so are counts and step
sizes. A customary constant such as L or x* is taken to be fixed only if it also stands outside every mean, and an
iterate x_t to be known given round t only if it also stands outside the means that are given that round. Each such
presumption is recorded, to be listed with the verdict.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from regretless.paper.formulas.tree import Tree, is_condition, is_letter, letter, letters, shifted, walk
from regretless.paper.formulas.usage import COUNTERS, SIZES

_STEP_SIZES = frozenset("ηαβγλ")
_CONSTANTS = frozenset("δεϵσρκνμBCDGHLMRcu")
_OBJECTIVES = frozenset("fFℒ")
_DRAWN = frozenset("XYZξ")
_POINTS = frozenset("xwθ𝐱𝐰𝛉")
_ITERATES = _POINTS | frozenset("p𝐩") | _STEP_SIZES
_PAST = re.compile(r"(?:[ℱℋ𝒢FH]|[xwθ𝐱𝐰])_\{?(?P<round>\w)(-1)?\}?|(?P<bare>\w)(-1)?")
_EVENT = re.compile(r"[=<>≤≥≠∈¬]|^ ([Eℰ𝒜]|[AB]$|[A-Za-z]{4})")
_DRAW = re.compile(r"[ijzξζωSBI𝒮ℬ]_\{?(\w)\}?(∼.*)?")


def has_mean(tree: Tree) -> bool:
    return any(part.op == "mean" for part in walk(tree))


def round_of(given: Tree) -> str | None:
    """The t of a mean that is given ℱ_t, ℱ_{t-1} or x_t, or is written E_t, or is over that round's draw ξ_t."""
    past, draw = _PAST.fullmatch(_spelt(given)), not is_condition(given) and _DRAW.fullmatch(_spelt(given))
    name = draw[1] if draw else past and past["round" if is_condition(given) else "bare"]
    return name if name in COUNTERS - set("ij") else None


def is_conditional(mean: Tree) -> bool:
    """It is given a variable or the past. A mean given an event is one number, and has no tower rule."""
    if mean.op != "mean" or len(mean.args) != 2 or _EVENT.search(str(given := mean.args[1])):
        return False
    return bool(is_condition(given) or round_of(given))


class Randomness:
    def __init__(self, link: Tree, facts: Sequence[Tree], random: set[str], definitions: Mapping[Tree, Tree]) -> None:
        self._link, self._trees, self._random = link, [link, *filter(has_mean, facts)], random
        self._known: dict[tuple[Tree, ...], set[Tree]] = {}
        self.presumed: set[str] = set()
        called = {part.args[0] for part in walk(link, *facts) if part.op == "call"}
        outside = set(_symbols(link, lambda mean: False))
        fixed = {each for each in outside if _is_constant(each) or each in called and _is_objective(each)}
        fixed |= {letter(name) for name in _STEP_SIZES | COUNTERS | SIZES} - called
        fixed -= {each for each in fixed if each in definitions and _varies(definitions[each], link)}
        self._fixed = self._short_of_all(fixed, set(), lambda mean: True)

    def is_known(self, symbol: Tree, given: tuple[Tree, ...]) -> bool:
        if _spelt(symbol) in (name for each in given if is_condition(each) for name in _listed(each)):
            return True
        if symbol in self._fixed and (
            symbol.data in COUNTERS | SIZES
            or not any(symbol.data in letters(each) for each in given if "∼" in each.data)
        ):
            self.presumed.update([f"{symbol} is not random inside the means"] * (symbol.data not in COUNTERS | SIZES))
            return True
        if is_known := symbol in self._known_given(given):
            self.presumed.add(f"{symbol} is known in {Tree('mean', (letter('·'), *given))}")
        return is_known

    def _known_given(self, given: tuple[Tree, ...]) -> set[Tree]:
        if given not in self._known:
            now = round_of(given[-1]) if given else None
            rounds = (letter(now), shifted(letter(now), -1)) if now else ()
            outside = (each for tree in self._trees for each in _symbols(tree, lambda mean: mean.args[1:] != given))
            past = {each for each in outside if each.data[0] in _ITERATES and each.data[1:] in ("", "˄")}
            if now or any(map(is_condition, given)):
                past = {each for each in past if each.args[:1] and each.args[0] in rounds}
            else:  # a point that stands outside a mean as well is not what the mean is over
                points = (each for each in _symbols(self._link, lambda mean: False) if each.data[0] in _POINTS)
                past &= {each for each in points if all(map(is_letter, each.args)) and each.data not in letters(*given)}
            self._known[given] = self._short_of_all(past, self._fixed, lambda mean: mean.args[1:] == given)
        return self._known[given]

    def _short_of_all(self, known: set[Tree], besides: set[Tree], concerns: Callable[[Tree], bool]) -> set[Tree]:
        """Nobody takes the mean of what is wholly known, so E[X] = X is not read that way."""
        bound = {part.args[0] for part in walk(self._link) if part.op == "over"}
        for mean in walk(self._link):
            if mean.op == "mean" and concerns(mean) and not has_mean(mean.args[0]):
                inside = set(_symbols(mean.args[0], lambda _: False)) - bound
                known = known - inside if inside <= known | besides else known
        return {each for each in known if each.data not in self._random}


def _symbols(tree: Tree, enters: Callable[[Tree], bool]) -> Iterator[Tree]:
    """Those outside all means but the ones that it enters."""
    if tree.op in ("sym", "unknown"):
        yield tree
    elif tree.op != "mean" or enters(tree):
        parts = tree.args[2:] if tree.op == "over" else tree.args[:1] if tree.op in ("mean", "surely") else tree.args
        yield from (each for part in parts for each in _symbols(part, enters))


def _is_constant(symbol: Tree) -> bool:
    """By custom: a parameter such as L or η_t, an optimum x*, a starting point x_0, or an arm's mean or gap."""
    if symbol.op != "sym":
        return False
    if is_letter(symbol):
        return symbol.data in _CONSTANTS or symbol.data[0] in "xwθfFμ𝐱𝐰" and symbol.data[1:] == "*"
    is_start = symbol.data[0] in _ITERATES and [each.data for each in symbol.args] in (["0"], ["1"])
    is_arms = symbol.data in ("μ", "μ*", "Δ") and letters(*symbol.args) <= set("ijka")
    return is_start or is_arms or symbol.data in ("η", "α", "γ", "h") and letters(*symbol.args) <= COUNTERS


def _varies(value: Tree, link: Tree) -> bool:
    """The value that defines a symbol is made of what the link takes means of, and is no optimum or mean itself."""
    if any(part.op == "mean" or part.op == "over" and part.data != "sum" for part in walk(value)):
        return False
    inside = letters(*(part.args[0] for part in walk(link) if part.op == "mean")) - COUNTERS - SIZES - _STEP_SIZES
    parts = [part for part in _symbols(value, lambda _: False) if not _is_constant(part)]
    return any(part.data in inside or part.data in _DRAWN for part in parts)


def _is_objective(symbol: Tree) -> bool:
    return is_letter(symbol) and symbol.data.lstrip("∇") in _OBJECTIVES


def _spelt(tree: Tree) -> str:
    """x^{(k)} is the iterate x_k."""
    return re.sub(r"\^\{\((\w)\)\}", r"_\1", str(tree).replace(" ", ""))


def _listed(given: Tree) -> list[str]:
    """The x_t and y of a mean that is given x_t, y."""
    return re.split(r",(?![^{(]*[})])", _spelt(given))
