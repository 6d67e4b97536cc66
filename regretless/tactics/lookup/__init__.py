"""Find a result of the library that gives the goal, and apply it.

`unification` proposes values, compound ones too, that make the sums and functions in a result's conclusion those of the
goal. `search` tries the instances that cover the most of the goal. The kernel records the result, so `uses` names it.
"""

from functools import partial

from regretless.tactics.core.method import FULL, THOROUGH, Method, Theory
from regretless.tactics.core.plan import on_each_part
from regretless.tactics.lookup.search import Source, by_library, foundations, foundations_early, named, other_chapters


def _method(source: Source, effort: int) -> Theory:
    return Theory(methods=(Method("library", on_each_part(partial(by_library, source)), (effort,)),))


NAMED = _method(named, THOROUGH)  # those that a claim lists under `using`
FOUNDATIONS = _method(foundations, FULL)
# These come after the methods for sums at the same effort, since reading the library takes seconds.
LATE_LOOKUPS = _method(foundations_early, THOROUGH) + _method(other_chapters, FULL)
