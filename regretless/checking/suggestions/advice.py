"""Suggestions for a result that has failed. They are a task of their own, begun once its verdict is final."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from regretless import numeric
from regretless.checking.clock import Clock, OutOfTime
from regretless.checking.engine import decide
from regretless.checking.settings import Settings
from regretless.checking.stages.check import Publish, settle
from regretless.checking.tasks import Task, Workers
from regretless.language.proposition import Proposition
from regretless.result import Result
from regretless.terms import Statement

_MOST_SECONDS = 10.0  # for one result's suggestions
_MOST_SECONDS_A_GUESS = 3.0


def wants_advice(result: Result) -> bool:
    is_broken = result.counterexample is not None or (result.impasse is not None and not _is_at_false_step(result))
    has_constants = result.statement is not None and bool(result.statement.constants)
    return is_broken and not has_constants and not result.passed and result.expect in (None, "true", "tested")


def _is_at_false_step(result: Result) -> bool:
    """Then no lemma would help."""
    step = result.impasse and result.impasse.step
    return isinstance(step, int) and result.steps[step].counterexample is not None


def advised(
    tasks: Sequence[Task], results: Sequence[Result], settings: Settings, workers: Workers, most: int
) -> list[Result]:
    """The same results, with suggestions for the first few failures. Nothing else is taken from that work."""
    chosen = [k for k, result in enumerate(results) if wants_advice(result)][:most]
    limited = replace(settings, timeout=settings.timeout and min(settings.timeout, _MOST_SECONDS))
    merged = list(results)
    work = [replace(tasks[k], work=partial(advise, results[k])) for k in chosen]
    for k, advice in workers.run(work, limited) if chosen else ():
        result = results[chosen[k]]
        merged[chosen[k]] = replace(result, repairs=advice.repairs, lemmas=advice.lemmas)
    return merged


def advise(result: Result, proposition: Proposition, settings: Settings, clock: Clock, publish: Publish) -> Result:
    """What is found is published at once, so that it outlasts the time limit."""
    from regretless.checking.suggestions.neighbours import neighbours
    from regretless.checking.suggestions.repairs import Mender

    def search(statement: Statement) -> numeric.Search:
        return clock.run("numerics", 1, partial(numeric.falsify, statement, settle, seed=settings.seed))

    def check(statement: Statement) -> Result:
        own = Clock(clock.limit and min(_MOST_SECONDS_A_GUESS, clock.limit - clock.elapsed))
        checked = decide(Proposition.of(result.id, statement), settings, own)
        clock.interrupted |= own.interrupted
        return checked

    with suppress(OutOfTime):
        if result.counterexample is not None:
            for repair in Mender(proposition.statement, result.counterexample.values, search, check).repairs():
                publish(result := replace(result, repairs=(*result.repairs, repair)))
        elif result.impasse is not None:
            named = () if result.impasse.step is None else proposition.steps[result.impasse.step].reasons
            result = replace(result, lemmas=neighbours(proposition, result.impasse.goal, named))
    return result
