"""Checking from Python: `check` for one formula or theorem, and `check_all` for files, folders and library ids.

>>> check("2*x*y <= x**2 + y**2").verdict
'proved'
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path

from regretless.checking.alarm import Alarm, TooSlow
from regretless.checking.claims import Claim, read_question
from regretless.checking.modules import Run
from regretless.checking.settings import Settings, Timeout
from regretless.checking.suggestions.advice import advised
from regretless.checking.targets import discover
from regretless.checking.tasks import Task
from regretless.checking.workers import Pool, kept_pool
from regretless.errors import BadInput
from regretless.language.proposition import Proposition
from regretless.result import Result
from regretless.terms import Statement


def check(
    subject: Proposition | Statement | str,
    given: Sequence[str] | str = (),
    let: Mapping[str, str] | None = None,
    *,
    define: Mapping[str, str] | None = None,
    steps: Sequence[str] | str = (),
    seed: int = 0,
    timeout: Timeout = "default",
    require_proof: bool = False,
    allow_tested: bool = False,
    depth: int = 1,
    suggest: bool = False,
) -> Result:
    """Decide a theorem, a statement, or a formula with its hypotheses; a name that `let` leaves out is real.

    The work runs in a worker process, which is kept for the next call. With `timeout=None` it runs in this one.
    With `suggest`, a failure comes with `repairs` or `lemmas`.
    """
    settings = Settings.asked(seed, timeout, require_proof, allow_tested, depth)
    if isinstance(subject, str):
        given, steps = ([texts] if isinstance(texts, str) else texts for texts in (given, steps))
        claim = read_question(subject, given, let or {}, define or {}, steps)
        return _run([Task.of(claim)], settings, kept_pool(), suggest)[0]
    if given or let or define or steps:
        raise BadInput("`given`, `let`, `define` and `steps` go with a formula that is a string")
    if isinstance(subject, Statement):
        return _run([Task.of(Claim("claim", subject))], settings, kept_pool(), suggest)[0]
    if not isinstance(subject, Proposition):
        raise BadInput(f"check takes a theorem or a formula, not {type(subject).__name__}; for files use check_all")
    task = Task(subject.id, subject.place, subject)
    try:
        with Alarm(settings.timeout):
            _ = subject.script  # its function can run only here, among the variables that it was written with
    except TooSlow:
        return task.unknown(f"the time limit of {settings.timeout:g} s was reached before its function returned")
    if not suggest:
        return _run([task], settings, kept_pool())[0]
    with closing(Pool()) as pool:  # a new worker knows the author's other theorems, and so can suggest them
        return _run([task], settings, pool, suggest)[0]


def check_all(
    *targets: str | Path,
    jobs: int = 1,
    seed: int = 0,
    timeout: Timeout = "default",
    require_proof: bool = False,
    allow_tested: bool = False,
    depth: int = 1,
) -> list[Result]:
    """Decide every result in claims files, theorem files, folders or library ids; with no target, the library."""
    settings = Settings.asked(seed, timeout, require_proof, allow_tested, depth)
    tasks = discover(targets, Run.within(settings.timeout))
    for task in tasks:
        if isinstance(task.origin, BadInput):
            raise task.origin
    with closing(Pool(jobs)) as pool:
        return _run(tasks, settings, pool)


def _run(tasks: Sequence[Task], settings: Settings, pool: Pool, suggest: bool = False) -> list[Result]:
    found = dict(pool.run(tasks, settings))
    results = advised(tasks, [found[index] for index in range(len(tasks))], settings, pool, int(suggest))
    for result in results:
        if result.bad_input:
            raise BadInput(result.reason)
    return results
