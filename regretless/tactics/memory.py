"""What a search has worked out, so that it works nothing out twice.

A memory belongs to one search, or to one context within it, and goes with it. So no answer depends on what the process
has checked before. Only pure functions of terms, and lemmas proved from the axioms, are cached for longer.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memory(dict[Hashable, Any]):
    __slots__ = ()

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self:
            self[key] = compute()
        return self[key]
