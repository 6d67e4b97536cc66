"""How near an instance comes to breaking a bound, whatever the scale.

The closeness of `small <= large` is (small - large) / (|small| + |large|): -1 when the sides have opposite signs, 0 at
a tie, and positive once the bound is broken. An adversary climbs it. People are shown it as the ratio of the sides.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from regretless.numeric.judge.evaluation import Leaf
from regretless.terms.logic import INEQUALITIES


class Nearness(NamedTuple):
    closeness: float
    excess: float  # small - large, which still shows the way where the signs differ

    @property
    def ratio(self) -> float:
        """small / large if both are positive, large / small if both are negative, and otherwise 0."""
        return (1 + self.closeness) / max(1 - self.closeness, 1e-300)


def small_and_large(op: str, sides: Any) -> Any:
    return sides if op in ("le", "lt") else sides[::-1]


def nearest(leaves: Iterable[Leaf]) -> Nearness | None:
    """Among the inequalities that a formula reached. One that compares with the number 0 has no ratio."""
    found = []
    for op, sides, *_ in leaves:
        if op in INEQUALITIES and not any(type(side) is int and not side for side in sides):
            small, large = map(_float, small_and_large(op, sides))
            if 1e-14 < (scale := abs(small) + abs(large)) < 1e300:  # less may be the rounding of 0 <= 0
                found.append(Nearness((small - large) / scale, small - large))
    return max(found, default=None)


def _float(value: Any) -> float:
    return 1e300 if type(value) is int and value.bit_length() > 990 else float(value)
