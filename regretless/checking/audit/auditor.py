"""The audit: check each result, then see what becomes of its mutants. Each mutant is a task of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from regretless.checking.audit.mutants import Mutation, mutations
from regretless.checking.audit.trials import judge
from regretless.checking.clock import Clock
from regretless.checking.settings import Settings
from regretless.checking.tasks import Task, Workers
from regretless.language.proposition import Proposition
from regretless.result import Mutant, Result

_SHARE = 1 / 4  # of a result's time limit, for each of its mutants


class Auditor:
    """Stands in for the workers that it drives. Only a result that passes as true is mutated."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    def run(self, tasks: Sequence[Task], settings: Settings) -> Iterator[tuple[int, Result]]:
        results = dict(self._workers.run(tasks, settings))
        planned = {index: _mutations(results[index]) for index in range(len(tasks))}
        yield from ((index, results[index]) for index in planned if not planned[index])
        places = [(index, k) for index in planned for k in _order(planned[index])]
        work = [replace(tasks[index], work=partial(_try, planned[index][k])) for index, k in places]
        judged: dict[int, dict[int, Mutant]] = {index: {} for index in planned}
        limited = replace(settings, timeout=settings.timeout and _SHARE * settings.timeout)
        for position, answer in self._workers.run(work, limited):
            index, k = places[position]
            lost = replace(planned[index][k].mutant, outcome="lost", reason=answer.reason)
            judged[index][k] = answer.mutants[0] if answer.mutants else lost
            if len(judged[index]) == len(planned[index]):
                yield index, replace(results[index], mutants=tuple(judged[index][k] for k in sorted(judged[index])))

    def close(self) -> None:
        self._workers.close()


def _order(planned: Sequence[Mutation]) -> list[int]:
    """Changed signs fall most easily, and their counterexamples are starting points for the others."""
    return sorted(range(len(planned)), key=lambda k: (planned[k].mutant.kind != "sign", planned[k].lost is not None))


def _try(mutation: Mutation, proposition: Proposition, settings: Settings, clock: Clock, _: object) -> Result:
    return Result(proposition.id, "unknown", False, mutants=(judge(proposition, mutation, settings, clock),))


def _mutations(result: Result) -> list[Mutation]:
    is_true = result.passed and result.expect in (None, "true")
    return mutations(result.statement) if is_true and result.statement is not None and not result.constants else []
