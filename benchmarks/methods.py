"""What each method of the search earns: the true claims on which it finds a proof, and those that need it.

A claim needs a method if it is not proved without it. That is tried only where few claims use the method, since a
search that fails is slow. The moves of the calculus and the attempts of the algebra are counted in the same way.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from regretless.checking.alarm import Alarm, TooSlow
from regretless.checking.claims import Claim, read_claims
from regretless.tactics import prover
from regretless.tactics.algebra import search as algebra
from regretless.tactics.calculus import search as calculus

CLAIMS = Path(__file__).parent / "claims"
used: set[str] = set()
removed: set[str] = set()


def watched(name: str, prove: Callable[..., Any]) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        proof = None if name in removed else prove(*arguments)
        used.update([name] if proof else [])
        return proof

    return run


def watched_moves(name: str, source: Callable[..., Any]) -> Callable[..., Iterator[Any]]:
    return lambda goal: (move._replace(plan=watched(name, move.plan)) for move in source(goal))


def label(function: Any) -> str:
    if isinstance(function, partial):
        return " ".join([label(function.func), *(str(value) for value in function.args if isinstance(value, int))])
    return getattr(function, "__name__", "branching").strip("_")


def watch_everything() -> list[str]:
    methods = prover.THEORY.methods
    prover.THEORY = replace(prover.THEORY, methods=tuple(replace(m, prove=watched(m.name, m.prove)) for m in methods))
    names = [method.name for method in methods]
    for k, (effort, attempt, steps) in enumerate(algebra._METHODS):
        names.append(f"algebra: {label(attempt)}, effort {effort}")
        algebra._METHODS[k] = effort, watched(names[-1], attempt), steps
    for table in (calculus._MOVES, calculus._INDIRECT):
        for k, (cost, source) in enumerate(table):
            names.append(f"calculus: {label(source)}")
            table[k] = cost, watched_moves(names[-1], source)
    return list(dict.fromkeys(names))


def is_proved(claim: Claim, seconds: float) -> bool:
    used.clear()
    with suppress(TooSlow), Alarm(seconds):
        return prover.prove_statement(claim.statement) is not None
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=sorted(CLAIMS.glob("*.toml")))
    parser.add_argument("--few", type=int, default=12, help="the most claims on which to try doing without a method")
    parser.add_argument("--seconds", type=float, default=20, help="for one claim")
    options = parser.parse_args()
    names, users = watch_everything(), defaultdict(list)
    for claim in (claim for file in options.files for claim in read_claims(file) if claim.expect == "true"):
        if not is_proved(claim, options.seconds):
            print(f"not proved: {claim.name}", flush=True)
            continue
        for name in used:
            users[name].append(claim)
    print("| method | used by | needed by, for example |\n| --- | --- | --- |")
    for name in names:
        removed.add(name)
        tried = users[name] if len(users[name]) <= options.few else []
        needing = next((claim.name for claim in tried if not is_proved(claim, options.seconds)), "none")
        removed.clear()
        print(f"| {name} | {len(users[name])} | {needing if tried or not users[name] else 'not tried'} |", flush=True)


if __name__ == "__main__":
    main()
