"""Checking from Python."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from regretless.checking.claims import Claim, read_statement
from regretless.checking.settings import Settings, Timeout
from regretless.checking.suggestions.advice import advised
from regretless.checking.targets import discover
from regretless.checking.tasks import Held, Task
from regretless.checking.workers import Pool
from regretless.errors import BadInput
from regretless.language.proposition import Proposition
from regretless.result import Result
from regretless.terms import Statement


def check(
    subject: Proposition | Statement | str,
    given: Sequence[str] | str = (),
    let: Mapping[str, str] | None = None,
    *,
    seed: int = 0,
    timeout: Timeout = "default",
    require_proof: bool = False,
    allow_tested: bool = False,
    suggest: bool = False,
) -> Result:
    """Decide a theorem, a statement, or a formula with its hypotheses; a name that `let` leaves out is real.

    The work runs in a worker process. With `timeout=None` it runs in this one, where proofs of lemmas stay cached.
    With `suggest`, a failure comes with `repairs` or `lemmas`.
    """
    settings = Settings.asked(seed, timeout, require_proof, allow_tested)
    if isinstance(subject, str):
        subject = read_statement(subject, [given] if isinstance(given, str) else given, let, infer=True)
    elif given or let:
        raise BadInput("`given` and `let` go with a formula that is a string")
    if isinstance(subject, Statement):
        return _run([Task.of(Claim("claim", subject))], settings, 1, suggest)[0]
    if not isinstance(subject, Proposition):
        raise BadInput(f"check takes a theorem or a formula, not {type(subject).__name__}; for files use check_all")
    held = Held(subject)
    try:
        return _run([Task(subject.id, subject.place, held)], settings, 1, suggest)[0]
    finally:
        held.release()


def check_all(
    *targets: str | Path,
    jobs: int = 1,
    seed: int = 0,
    timeout: Timeout = "default",
    require_proof: bool = False,
    allow_tested: bool = False,
) -> list[Result]:
    """Decide every result in claims files, theorem files, folders or library ids; with no target, the library."""
    settings = Settings.asked(seed, timeout, require_proof, allow_tested)
    tasks = discover(targets)
    for task in tasks:
        if isinstance(task.origin, BadInput):
            raise task.origin
    return _run(tasks, settings, jobs)


def _run(tasks: Sequence[Task], settings: Settings, jobs: int, suggest: bool = False) -> list[Result]:
    with closing(Pool(jobs)) as pool:
        found = dict(pool.run(tasks, settings))
        results = advised(tasks, [found[index] for index in range(len(tasks))], settings, pool, int(suggest))
    for result in results:
        if result.bad_input:
            raise BadInput(result.reason)
    return results
