"""The trial of one mutant: it is attacked by searches for a counterexample, and defended by searches for a proof.

They take turns, the cheapest first, each with a share of the time. A mutant that survives is given with how near it
came to failing, so that a reader can tell a slack bound from a weak search.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Any, Literal

from regretless import kernel, numeric, tactics
from regretless.checking.audit import proofs
from regretless.checking.audit.disturbances import disturbances
from regretless.checking.audit.mutants import Mutation
from regretless.checking.audit.starts import StartingPoints
from regretless.checking.clock import Clock, OutOfTime
from regretless.checking.settings import Settings
from regretless.checking.stages import evidence
from regretless.checking.stages.check import describe, settle
from regretless.errors import BadInput
from regretless.language.proposition import Proposition
from regretless.result import Counterexample, Evidence, Mutant
from regretless.terms import Step, Term, make

_DEEPER = 4  # times the work on instances, for the constants of a headline
_settled = lru_cache(maxsize=1 << 12)(settle)
_starts = lru_cache(maxsize=4)(StartingPoints)


def _settle(formula: Term) -> bool:
    """The mutants of one result ask the same of their points, but for the names of bound variables."""
    return _settled(_unnamed(formula))


@lru_cache(maxsize=1 << 12)
def _unnamed(term: Term) -> Term:
    data = (term.data[0], "x") if term.op == "lam" else term.data
    return make(term.op, tuple(map(_unnamed, term.args)), data) if term.args else term


def judge(proposition: Proposition, mutation: Mutation, settings: Settings, clock: Clock) -> Mutant:
    """What is likeliest to decide it cheaply goes first. A theorem's own instances are tried too."""
    trial = _Trial(proposition, mutation, settings.seed, clock, mutation.mutant)
    probes = proposition.instances.probes_of(mutation.statement) if proposition.instances else []
    trial.attack(0.1, trial.search)
    trial.attack(0.2, trial.search_near)
    if mutation.lost is not None:
        trial.defend(0.15, trial.derive)
        trial.defend(0.4, trial.replay)
    elif proposition.instances and proposition.instances.run:  # it fails at once, if at all; certifying that is slow
        trial.attack(0.25, partial(trial.try_instances, certify=False))
    for probe in probes:
        trial.attack(2 / (len(probes) + 2), partial(trial.search, deep=True, fixed=probe))
    if trial.mutant.outcome == "fails":
        trial.attack(0.6, trial.try_instances)
    elif not proposition.is_claim and trial.examination is None:
        trial.attack(0.2, trial.try_instances)
    if mutation.mutant.kind == "constant":
        trial.attack(0.5, trial.try_long_runs)
    if mutation.lost is None:
        trial.defend(0.25, trial.derive)
        trial.defend(0.3, trial.replay)
    trial.attack(0.3, trial.search_on_skeletons)
    may_be_disturbed = mutation.lost is not None and not proposition.is_claim
    trial.attack(0.75 if may_be_disturbed else 0.95, partial(trial.search, deep=True))
    if may_be_disturbed and trial.mutant.outcome == "survived":
        trial.attack(0.9, trial.disturb_instances)
    trial.explain_survival()
    clock.interrupted = False  # the worker stays: many mutants run out of time, and a new one would prove lemmas again
    return trial.mutant


@dataclass
class _Trial:
    proposition: Proposition
    mutation: Mutation
    seed: int
    clock: Clock
    mutant: Mutant  # with what is known so far
    examination: numeric.Examination | None = None  # on the result's own instances
    runs: list[numeric.LongRun] = field(default_factory=list)

    @property
    def depth(self) -> int:
        return _DEEPER if self.proposition.headline and self.mutant.kind == "constant" else 1

    @property
    def failing(self) -> tuple[Term, ...]:
        """The result is true, so a lost hypothesis fails wherever the mutant does."""
        return () if self.mutation.lost is None else (self.mutation.lost,)

    def attack(self, share: float, work: Callable[[], None]) -> None:
        if self.is_open:
            self.attempt("numerics", share, work)

    def defend(self, share: float, work: Callable[[], None]) -> None:
        if self.mutant.outcome == "survived" and proofs.is_provable(self.proposition):
            self.attempt("search", share, work)

    @property
    def is_open(self) -> bool:
        """A failure in mpmath may yet be certified."""
        return self.mutant.outcome in ("survived", "fails")

    def attempt(self, phase: Literal["search", "numerics"], share: float, work: Callable[[], None]) -> None:
        try:
            self.clock.run(phase, share, work)
        except OutOfTime:
            self._note(f"the {'prover' if phase == 'search' else 'numerics'} ran out of time")
        except Exception as error:
            self._note(describe(error))

    def _note(self, remark: str) -> None:
        if remark not in self.mutant.reason:
            self.mutant = replace(self.mutant, reason="; ".join(filter(None, (self.mutant.reason, remark))))

    # The attack

    def _found(self, found: numeric.Search | numeric.Failure) -> None:
        if found.point is not None and self.mutation.lost is None:
            _starts(self.proposition, self.seed).certified.append(found.point)
        if (finding := found.finding) is not None:
            point = Counterexample(finding.values, finding.sides)
            self.mutant = replace(self.mutant, outcome=finding.verdict, counterexample=point, reason="")

    def search(self, deep: bool = False, fixed: Mapping[str, Any] | None = None) -> None:
        statement = self.mutation.statement
        self._found(numeric.falsify(statement, _settle, seed=self.seed, deep=deep, fixed=fixed, failing=self.failing))

    def search_near(self) -> None:
        points = _starts(self.proposition, self.seed).points()
        self._found(numeric.search_near(self.mutation.statement, points, _settle, seed=self.seed, failing=self.failing))

    def search_on_skeletons(self) -> None:
        for skeleton in _starts(self.proposition, self.seed).skeletons(self.mutation.lost):
            if self.is_open:
                self.search(deep=True, fixed=skeleton)

    def try_instances(self, certify: bool = True) -> None:
        """An algorithm may refuse an input that a lost hypothesis had ruled out. That says nothing."""
        with suppress(BadInput):
            statement, instances = self.mutation.statement, self.proposition.instances
            self.examination = numeric.examine(
                statement, (), instances, seed=self.seed, depth=self.depth, settle=_settle, certify=certify
            )
            self._failed(self.examination.failure)

    def try_long_runs(self) -> None:
        """A constant that is too tight may fail only at a real horizon."""
        long_runs = self.examination and numeric.LongRuns.of(self.mutation.statement, (), self.examination)
        for sizes in long_runs.schedule(self.depth) if long_runs else ():
            if long_runs and self.mutant.outcome == "survived" and (run := long_runs.run(sizes, self.depth)):
                self.runs.append(run)
                self._failed(run.failure)

    def _failed(self, failure: numeric.Failure | None) -> None:
        if failure is not None and failure.part == "conclusion":
            self.mutant = replace(self.mutant, outcome="fails", reason=f"the conclusion {failure.message}")
            self._found(failure)

    def explain_survival(self) -> None:
        if self.examination is None or self.mutant.outcome != "survived" or self.mutation.lost is not None:
            return
        seen = evidence.of_conclusion(Evidence(), self.examination, self.runs)
        sizes = ", ".join(f"{name} = {size:,}" for name, size in seen.sizes.items())
        if seen.least_slack is not None:
            self._note(f"its least slack on {seen.points} instances is {seen.least_slack}")
        if seen.ratio:
            self._note(f"its smaller side came to {seen.ratio:g} of its larger" + f", up to {sizes}" * bool(sizes))

    def disturb_instances(self) -> None:
        batches = disturbances(self.mutation.statement, *self.failing)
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

    # The defence

    def replay(self) -> None:
        try:
            self._accept(proofs.replayed(self.proposition, self.mutation.statement, self.mutation.lost))
        except tactics.Stuck as stuck:
            if self.proposition.written:
                self._note(
                    f"the proof breaks at {'the conclusion' if stuck.step is None else f'step {stuck.step + 1}'}"
                )

    def derive(self) -> None:
        self._accept(proofs.derived(self.proposition, self.mutation))

    def _accept(self, theorem: kernel.Theorem | None) -> None:
        if theorem is not None and kernel.establishes(theorem, self.mutation.statement):
            self.mutant = replace(self.mutant, outcome="proved", reason="")
