"""The audit: check each result, then see what becomes of its mutants. Each mutant is a task of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Literal

from regretless import kernel, numeric, tactics
from regretless.checking.audit.disturbances import disturbances
from regretless.checking.audit.mutants import Mutation, mutations
from regretless.checking.clock import Clock, OutOfTime
from regretless.checking.engine import describe, settle
from regretless.checking.settings import Settings
from regretless.checking.tasks import Task
from regretless.errors import BadInput
from regretless.language.proposition import Proposition
from regretless.result import Counterexample, Mutant, Result
from regretless.tactics.core.context import FULL, ROUTINE
from regretless.terms import Statement, Step, Term, conjunction, conjuncts

if TYPE_CHECKING:
    from regretless.checking.cluster import Cluster
    from regretless.checking.workers import Pool

_SHARE = 1 / 4  # of a result's time limit, for each of its mutants


_settle = lru_cache(maxsize=1 << 12)(settle)  # the mutants of one result ask the same of their points


class Auditor:
    """Stands in for the workers that it drives. Only a result that passes as true is mutated."""

    def __init__(self, workers: Pool | Cluster) -> None:
        self._workers = workers

    def run(self, tasks: Sequence[Task], settings: Settings) -> Iterator[tuple[int, Result]]:
        results = dict(self._workers.run(tasks, settings))
        planned = {index: _mutations(results[index]) for index in range(len(tasks))}
        yield from ((index, results[index]) for index in planned if not planned[index])
        places = [(index, k) for index in planned for k in range(len(planned[index]))]
        work = [replace(tasks[index], mutation=planned[index][k]) for index, k in places]
        judged: dict[int, dict[int, Mutant]] = {index: {} for index in planned}
        limited = replace(settings, timeout=settings.timeout and _SHARE * settings.timeout)
        for position, answer in self._workers.run(work, limited):
            index, k = places[position]
            judged[index][k] = (*answer.mutants, replace(planned[index][k][0], reason=answer.reason))[0]
            if len(judged[index]) == len(planned[index]):
                yield index, replace(results[index], mutants=tuple(judged[index][k] for k in sorted(judged[index])))

    def close(self) -> None:
        self._workers.close()


def _mutations(result: Result) -> list[Mutation]:
    is_true = result.passed and result.expect in (None, "true")
    return mutations(result.statement) if is_true and result.statement is not None else []


def judge(proposition: Proposition, mutation: Mutation, settings: Settings, clock: Clock, *, examine: bool) -> Mutant:
    """The cheapest evidence first. With `examine`, the result's own instances are tried too."""
    trial = _Trial(proposition, mutation[1], settings.seed, clock, mutation[0])
    trial.attempt("numerics", 0.3, trial.search)
    if trial.lost is not None:
        trial.attempt("search", 0.15, trial.replay)
    trial.attempt("numerics", 0.6, partial(trial.search, deep=True))
    if examine:
        trial.attempt("numerics", 0.3, trial.search_at_typical_sizes)
    trial.attempt("search", 0.5, trial.derive)
    if trial.lost is None:
        trial.attempt("search", 0.5, trial.replay)
    if examine:
        trial.attempt("numerics", 0.6, trial.try_instances)
    if examine and trial.mutant.outcome == "survived":
        trial.attempt("numerics", 0.9, trial.disturb_instances)
    return trial.mutant


@dataclass
class _Trial:
    proposition: Proposition
    statement: Statement  # the mutant's
    seed: int
    clock: Clock
    mutant: Mutant

    def attempt(self, phase: Literal["search", "numerics"], share: float, work: Callable[[], None]) -> None:
        if self.mutant.outcome in ("survived", "fails"):
            try:
                self.clock.run(phase, share, work)
            except OutOfTime:
                self._note(f"the {'prover' if phase == 'search' else 'numerics'} ran out of time")
            except Exception as error:
                self._note(describe(error))

    def _note(self, remark: str) -> None:
        if remark not in self.mutant.reason:
            self.mutant = replace(self.mutant, reason="; ".join(filter(None, (self.mutant.reason, remark))))

    def _found(self, finding: numeric.Finding | None) -> None:
        if finding is not None:
            point = Counterexample(finding.values, finding.sides)
            self.mutant = replace(self.mutant, outcome=finding.verdict, counterexample=point, reason="")

    def search(self, deep: bool = False) -> None:
        self._found(numeric.falsify(self.statement, _settle, seed=self.seed, deep=deep, failing=self.failing).finding)

    def search_at_typical_sizes(self, deep: bool = False) -> None:
        from regretless.numeric.drawing import typical_sizes

        if sizes := typical_sizes(self.proposition.statement, self.proposition.instances, self.seed):
            self._found(
                numeric.falsify(
                    self.statement, _settle, seed=self.seed, deep=deep, fixed=sizes, failing=self.failing
                ).finding
            )

    def try_instances(self) -> None:
        """An algorithm may refuse an input that a lost hypothesis had ruled out. That says nothing."""
        with suppress(BadInput):
            found = numeric.examine(self.statement, (), self.proposition.instances, seed=self.seed, settle=settle)
            if (failure := found.failure) is not None and failure.part == "conclusion":
                self.mutant = replace(self.mutant, outcome="fails", reason=f"the conclusion {failure.message}")
                self._found(failure.finding)

    @property
    def lost(self) -> Term | None:
        """The hypothesis that the mutant does without."""
        kept = conjuncts(conjunction(self.statement.hypotheses))
        return next((h for h in conjuncts(conjunction(self.proposition.statement.hypotheses)) if h not in kept), None)

    @property
    def failing(self) -> tuple[Term, ...]:
        """The result is true, so the lost hypothesis fails wherever the mutant does."""
        return () if self.lost is None else (self.lost,)

    def disturb_instances(self) -> None:
        batches = () if self.lost is None else disturbances(self.statement, self.lost)
        if reason := next(filter(None, map(self._first_failure, batches)), None):
            self.mutant = replace(self.mutant, outcome="fails", reason=reason)

    def _first_failure(self, claims: list[Step]) -> str | None:
        """Claims share their runs. If one takes the author's code out of its domain, the others are tried alone."""
        original, instances = self.proposition.statement, self.proposition.instances
        with suppress(BadInput):
            failure = numeric.examine(original, claims, instances, seed=self.seed, certify=False).failure
            if failure is None:
                return None
            if failure.part == "step" and failure.index is not None:
                return f"with {claims[failure.index].reasons[0]}, the conclusion {failure.message}"
        return next(filter(None, (self._first_failure([claim]) for claim in claims if len(claims) > 1)), None)

    def replay(self) -> None:
        self._accept(self._replay)

    def derive(self) -> None:
        self._accept(self._derive)

    def _accept(self, prove: Callable[[], kernel.Theorem | None]) -> None:
        if self.proposition.cited or not (self.proposition.written or self.proposition.automatic):
            return
        if (theorem := prove()) is not None and kernel.establishes(theorem, self.statement):
            self.mutant = replace(self.mutant, outcome="proved", reason="")

    def _replay(self) -> kernel.Theorem | None:
        proposition, statement = self.proposition, self.statement
        script = replace(proposition.script, hypotheses=list(statement.hypotheses), conclusion=statement.conclusion)
        effort = least_effort(proposition) if proposition.written else FULL
        try:
            return replace(proposition, record=lambda: script, effort=effort).prove()
        except tactics.Stuck as stuck:
            if proposition.written:
                place = "the conclusion" if stuck.step is None else f"step {stuck.step + 1}"
                self._note(f"the proof breaks at {place}")
        return None

    def _derive(self) -> kernel.Theorem | None:
        """From the result itself. A lost hypothesis may follow from the others, or fail only trivially, as at n = 0."""
        if self.lost is None:
            return tactics.prove_from(self.statement, self.proposition.prove())
        return tactics.prove_without(self.statement, self.lost, self.proposition.prove())


@cache
def least_effort(proposition: Proposition) -> int:
    """The least at which its written proof goes through. A step that fails at a greater one can take a minute."""
    for effort in range(ROUTINE, FULL):
        with suppress(tactics.Stuck):
            replace(proposition, effort=effort).prove()
            return effort
    return FULL
