"""From one proposition to its result: the order in which the prover and the numerics work, and their shares of time."""

from __future__ import annotations

import textwrap
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, Literal, TypeVar

from regretless import kernel, numeric, tactics
from regretless.checking.clock import Clock, OutOfTime
from regretless.checking.findings import Findings, counterexample_of
from regretless.checking.settings import Settings
from regretless.checking.suggestions.impasse import impasse
from regretless.checking.summary import assignment
from regretless.errors import BadInput
from regretless.language.proposition import Proposition
from regretless.result import Evidence, Result, Sample, StepResult
from regretless.terms import TRUE, Statement, Step, Term, conjuncts, lower, node, num
from regretless.terms.text import RELATIONS

T = TypeVar("T")
Publish = Callable[[Result], None]


def decide(
    proposition: Proposition, settings: Settings, clock: Clock, publish: Publish, *, examine: bool = True
) -> Result:
    """The result. `publish` gets what would stand if the work were ended at that moment.

    With `examine`, hypotheses, steps and conclusion are also evaluated on drawn instances, as a theorem's are.
    """
    check = _Check(proposition, settings, clock, examine, publish=publish)
    check.run()
    return check.result()


def preload(*, examine: bool) -> None:
    """Import the numerics, so that forked workers start with them and no result's time limit pays for it."""
    _ = numeric.falsify, examine and numeric.examine


def describe(error: BaseException) -> str:
    """An unforeseen error and the line that raised it."""
    frames = traceback.extract_tb(error.__traceback__)
    where = f" ({frames[-1].filename}:{frames[-1].lineno})" if frames else ""
    return f"{type(error).__name__}: {str(error)[:500]}{where}"


def settle(formula: Term) -> bool:
    return kernel.proves(tactics.prove(formula), lower(formula))


def _links(conclusion: Term) -> tuple[Step, ...]:
    """The links of a chain such as a <= b < c, and nothing for any other formula."""
    parts = conjuncts(conclusion)
    compared = len(parts) > 1 and all(part.op in RELATIONS for part in parts)
    if not compared or any(first.args[1] is not second.args[0] for first, second in pairwise(parts)):
        return ()
    return tuple(Step(part, continues=k > 0) for k, part in enumerate(parts))


@dataclass(kw_only=True)
class _Check(Findings):
    publish: Publish
    published: object = None

    def run(self) -> None:
        proposition = self.proposition
        links = () if proposition.steps or proposition.cited else _links(self.statement.conclusion)
        self.steps = [StepResult(step, "unknown") for step in proposition.steps or links]
        self.publish(self.result())
        if proposition.witness is not None:
            self._check_witness()
        if proposition.written:
            self._check_written()
        else:
            self._check_bare(share=0.5 if links else 0.7)
        if not self.admissible and self.theorem is not None and not self.examine:
            self._find_admissible_point()
        if not self.admissible:
            self.vacuous = self._is_vacuous(self.statement)
        if not self.vacuous and (self.theorem is None or not self.admissible):
            self._falsify_stuck_step()
            left_to_links = links and self.admissible and self.finding is None  # a chain fails only where a link does
            is_unreachable = self.evidence.points and not self.is_buildable  # only its algorithm meets its hypotheses
            if not left_to_links and not (self.examined and is_unreachable):
                self._falsify(deep=True)
            if links:
                self._decide_links()
            if left_to_links and any(step.counterexample for step in self.steps):
                self._falsify(deep=True)
        if self.refuted:
            self.curve = self._attempt("numerics", "the plot", 0.2, self._sample_curve) or ()

    def _check_written(self) -> None:
        """Points are searched for too, unless the algorithm's runs and the proof both hold."""
        if self.examine:
            self._examine()
        instances = self.proposition.instances
        is_run = instances is not None and instances.run is not None and self.admissible
        if self.faults or not is_run:
            self._falsify(deep=False)
        if not (self.refuted and any(step.verdict == "refuted" for step in self.steps)):  # else it breaks there
            self._prove(share=0.9)
            if is_run and self.theorem is None:
                self._falsify(deep=False)

    def _check_bare(self, share: float) -> None:
        self._falsify(deep=False)
        if self.examine and self.finding is None:
            self._examine()
        if self.proposition.automatic and not self.proposition.cited and self.finding is None:
            self._prove(share)

    def _attempt(
        self, phase: Literal["search", "numerics"], name: str, share: float, work: Callable[[], T]
    ) -> T | None:
        """One phase. If it breaks or runs out of time its evidence is lost, and the others go on."""
        if self.published != (stage := (name, self.verdict())):
            self.published = stage
            self.publish(self.result())
        try:
            return self.clock.run(phase, share, work)
        except BadInput:
            raise
        except OutOfTime:
            self.warn(f"{name} ran out of time")
        except MemoryError:
            self.clock.interrupted = True
            self.warn(f"{name} ran out of memory")
        except Exception as error:
            self.warn(f"{name} failed with {describe(error)}")
        return None

    # The numerical side

    def _certify(self, values: dict[str, Any]) -> numeric.Finding | str | None:
        """What holds at a point that is said to break the statement, or why it does not."""

        def certify() -> numeric.Finding | str:
            try:
                return numeric.certify(self.statement, values, settle)
            except numeric.WrongWitness as error:
                return str(error)

        return self._attempt("numerics", "the check of the witness", 0.5, certify)

    def _try_point(self, finding: numeric.Finding | None) -> None:
        if finding is not None and not self.refuted and not isinstance(found := self._certify(finding.values), str):
            self.note(found)

    def _sample_curve(self) -> tuple[Sample, ...]:
        from regretless.checking.curve import sample_curve

        return () if self.finding is None else sample_curve(self.statement, self.finding.values)

    def _check_witness(self) -> None:
        found = self._certify(dict(self.proposition.witness or {}))
        if isinstance(found, str):
            self.warn(f"wrong witness: {found}")
        else:
            self.note(found)

    def _search(self, statement: Statement, share: float, *, deep: bool) -> numeric.Search | None:
        search = partial(numeric.falsify, statement, settle, seed=self.settings.seed, deep=deep)
        return self._attempt("numerics", "the search for a counterexample", share, search)

    def _falsify(self, *, deep: bool, share: float = 1) -> None:
        search = None if self.refuted else self._search(self.statement, share if deep else 0.5, deep=deep)
        if search is None:
            return
        self.note(search.finding)
        self.admissible |= search.admissible is not None
        self.is_buildable |= search.points > 0
        if not (self.examined and self.evidence.points):
            self.evidence = Evidence(
                self.evidence.points + search.points, search.least_slack or self.evidence.least_slack
            )

    def _find_admissible_point(self) -> None:
        """A proved claim may be too large to evaluate, as 9**9**9**9 is, although its hypotheses are not."""
        search = self._search(replace(self.statement, conclusion=TRUE), 0.3, deep=False)
        self.admissible = search is not None and search.admissible is not None

    def _examine(self) -> None:
        steps, seed = self.proposition.steps, self.settings.seed
        examine = partial(numeric.examine, self.statement, steps, self.proposition.instances, seed=seed, settle=settle)
        examination = self._attempt("numerics", "the check on instances", 0.7, examine)
        if examination is None:
            return
        self.examined = True
        if examination.conclusion.points:
            self.admissible = True
            self.evidence = Evidence(examination.conclusion.points, examination.conclusion.least_slack)
        elif self.proposition.instances is not None and examination.failure is None and not self.proposition.cited:
            self.faults.append(f"none of its instances met the hypotheses: {examination.reason}")
        elif examination.reason:
            self.warn(f"no drawn instance met the hypotheses: {examination.reason}")
        for k, tally in enumerate(examination.steps):
            evidence = Evidence(tally.points, tally.least_slack)
            self.steps[k] = StepResult(steps[k], "tested" if tally.points else "unknown", evidence)
        if examination.failure is not None:
            self._record(examination.failure)
        elif self.admissible and not examination.nontrivial and not self.proposition.cited:
            self._require_nontrivial_point()

    def _record(self, failure: numeric.Failure) -> None:
        drawn = textwrap.shorten(assignment(failure.values), 600)
        subject = f"the {failure.part} " if failure.part in ("step", "conclusion") else ""
        message = subject + failure.message + (f"\nat the instance {drawn}" if drawn else "")
        if failure.part == "conclusion" and failure.finding is not None:
            self.note(failure.finding)
        elif failure.part == "step" and failure.index is not None:
            self._break_step(failure.index, "it fails at this point" if failure.finding else message, failure.finding)
        else:
            self.faults.append(f"the numerical check fails: {message}")

    def _require_nontrivial_point(self) -> None:
        """A theorem is tested where every size is at least 2, unless its hypotheses rule that out."""
        sizes = [size for variable in self.statement.variables for size in variable.shape if size is not None]
        bounds = [node("le", num(2), size) for size in dict.fromkeys(sizes) if size.free]
        if not bounds:
            return
        larger = replace(self.statement, hypotheses=(*bounds, *self.statement.hypotheses))
        search = self._search(larger, 0.3, deep=False)
        if (search is None or search.admissible is None) and not self._is_vacuous(larger):
            self.faults.append("no admissible point was found with every size at least 2; give it `instances`")

    def _second_opinions(self) -> None:
        for k, step in enumerate(self.proposition.steps):
            opinion = self._second_opinion(step)
            self.steps[k] = replace(self.steps[k], evidence=replace(self.steps[k].evidence, second_opinion=opinion))
        if not self.proposition.steps:
            self.evidence = replace(self.evidence, second_opinion=self._second_opinion(Step(self.statement.conclusion)))

    def _second_opinion(self, step: Step) -> str | None:
        opinion = self._attempt("numerics", "SymPy", 0.3, lambda: numeric.second_opinion(self.statement, step))
        if opinion is not None and opinion.agrees is False:
            self.faults.append(f"{step.place or self.proposition.place}: SymPy disagrees: {opinion.text}")
        return None if opinion is None else opinion.text

    # The symbolic side

    def _prove(self, share: float) -> None:
        broken = [k for k, step in enumerate(self.steps) if step.reason and self.proposition.steps]

        def prove() -> kernel.Theorem | tactics.Stuck:
            try:
                theorem = self.proposition.prove_despite(broken[0]) if broken else self.proposition.prove()
            except tactics.Stuck as stuck:
                return stuck
            except OutOfTime as interruption:
                if interruption.stuck is None or not self.proposition.written:
                    raise
                return interruption.stuck
            return self._accepted(theorem)

        outcome: kernel.Theorem | tactics.Stuck | None = self._attempt("search", "the prover", share, prove)
        if not isinstance(outcome, kernel.Theorem) and not self.examine:  # a claim cannot name a lemma itself
            outcome = self._attempt("search", "the search of the library", 0.6, self._look_up) or outcome
        if isinstance(outcome, tactics.Stuck) and self.examine:
            self.impasse = impasse(self.proposition, outcome)
        if isinstance(outcome, kernel.Theorem):
            self.theorem = outcome
            if self.examine:
                self._second_opinions()
        elif self.proposition.written and outcome is not None and outcome.step is not None:
            self.stuck_at = outcome.step
            self._break_step(outcome.step, str(outcome), None)
        elif self.proposition.written and outcome is not None:
            done = "every step is proved, but " if self.steps else ""
            self.faults.append(f"{done}the proof breaks at the conclusion: {outcome}")
        elif self.proposition.written:
            self.faults.append(f"the proof breaks: {self.warnings[-1]}")

    def _look_up(self) -> kernel.Theorem | None:
        from regretless.checking.lookup import prove_by_library

        theorem = prove_by_library(self.statement)
        return theorem and self._accepted(theorem)

    def _accepted(self, theorem: kernel.Theorem) -> kernel.Theorem:
        if not kernel.establishes(theorem, self.statement):
            raise kernel.Rejected("the proof is of some other statement")
        return theorem

    def _is_vacuous(self, statement: Statement) -> bool:
        def prove() -> bool:
            theorem = tactics.prove_vacuous(statement)
            return theorem is not None and kernel.establishes_vacuous(theorem, statement)

        return bool(self._attempt("search", "the search for a contradiction", 0.5, prove))

    # Steps

    def _break_step(self, index: int, reason: str, finding: numeric.Finding | None) -> None:
        known = self.steps[index]
        if not known.reason:
            self.faults.append(f"{known.step.place or self.proposition.place}: the proof breaks at step {index + 1}")
        if known.counterexample is None:
            self.steps[index] = replace(
                known,
                verdict="unknown" if finding is None else finding.verdict,
                counterexample=counterexample_of(finding),
                reason="\n".join(filter(None, (known.reason, reason))),
            )

    def _falsify_stuck_step(self) -> None:
        for deep in (False, True):
            if self.stuck_at is None or self.steps[self.stuck_at].counterexample is not None:
                return
            alone = replace(self.statement, conclusion=self.steps[self.stuck_at].step.formula)
            if (search := self._search(alone, 0.5, deep=deep)) is not None:
                self._break_step(self.stuck_at, "", search.finding)

    def _decide_links(self) -> None:
        """Unless the whole chain is settled at once, each link is checked as a claim of its own."""
        if self.verdict()[0] == "proved":
            return
        links = []
        for known in self.steps:
            alone = Proposition.of(self.proposition.id, replace(self.statement, conclusion=known.step.claim))
            links.append(_Check(alone, self.settings, self.clock, False, publish=lambda _: self.publish(self.result())))
            links[-1]._try_point(self.finding)
            links[-1]._falsify(deep=False)
            self._adopt(len(links) - 1, links[-1])
        for k, link in enumerate(links):
            if link.finding is None and self.proposition.automatic:
                link._prove(share=0.7 / (len(links) - k))
            if link.theorem is None:
                link._falsify(deep=True, share=1 / (len(links) - k))
            self._adopt(k, link)

    def _adopt(self, index: int, link: _Check) -> None:
        link.admissible |= self.admissible
        verdict, reason = link.verdict()
        counterexample = counterexample_of(link.finding)
        self.steps[index] = StepResult(self.steps[index].step, verdict, link.evidence, counterexample, reason)
        self._try_point(link.finding)
