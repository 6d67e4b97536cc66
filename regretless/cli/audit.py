"""What an audit shows in the terminal."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence

from regretless.checking.summary import assignment, explain
from regretless.cli.streams import say
from regretless.cli.terminal import printable
from regretless.result import OUTCOMES, Mutant, Result

_WIDTH = 150


class AuditListing:
    """Each result with a line for each mutant, then the counts."""

    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose

    def add(self, result: Result) -> None:
        if not result.passed and not result.bad_input:
            say(printable(f"{explain(result)}\n  it does not pass, so it is not mutated\n"))
        if result.mutants:
            say(printable("\n".join([f"{result.id}: {result.verdict}", *map(self._line, result.mutants), ""])))

    def _line(self, mutant: Mutant) -> str:
        change = mutant.change if self._verbose else textwrap.shorten(mutant.change, _WIDTH, placeholder=" ...")
        point = f"at {assignment(mutant.counterexample.values)}" if mutant.counterexample else ""
        detail = point or mutant.reason if self._verbose or mutant.outcome in ("survived", "lost") else ""
        return f"  {mutant.outcome:<10}{mutant.kind:<11}{change}" + (f"\n{'':23}{detail}" if detail else "")

    def finish(self, results: Sequence[Result]) -> None:
        mutants = [mutant for result in results for mutant in result.mutants]
        for kind in dict.fromkeys(mutant.kind for mutant in mutants):
            say(f"{kind:<11}{_tally(mutant for mutant in mutants if mutant.kind == kind)}")
        say(f"{len(mutants)} mutants: {_tally(mutants)}" if mutants else "There was nothing to mutate.")
        for outcome, meaning in OUTCOMES.items():
            if any(mutant.outcome == outcome for mutant in mutants):
                say(f"  {outcome:<10}{meaning}")


def _tally(mutants: Iterable[Mutant]) -> str:
    counts = Counter[str](mutant.outcome for mutant in mutants)
    return ", ".join(f"{counts[outcome]} {outcome}" for outcome in OUTCOMES if counts[outcome])
