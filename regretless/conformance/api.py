"""`conform`: play a policy, and test each run against a theorem's hypotheses."""

from __future__ import annotations

import time
from collections.abc import Mapping
from itertools import starmap
from typing import Any

import numpy as np

from regretless.checking.settings import DEFAULT_TIMEOUT, Settings
from regretless.conformance import opponents
from regretless.conformance.loading import find_theorem, load_policy
from regretless.conformance.outcome import Conformance, History
from regretless.conformance.protocols import Policy, accepts
from regretless.conformance.specification import Specification
from regretless.conformance.trial import Trial, refuse_if_empty
from regretless.errors import BadInput
from regretless.language.proposition import Proposition

TOLERANCE = 2.0**-26  # half of the digits of a float64
MOST_CELLS = 2_000_000  # arms times rounds


def conform(
    policy: Policy | str,
    theorem: Proposition | str,
    settings: Mapping[str, Any] | None = None,
    *,
    horizon: int = opponents.LONG,
    seed: int = 0,
    tolerance: float = TOLERANCE,
    replay: History | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    **more_settings: Any,
) -> Conformance:
    """Test a policy (a class, or "FILE.py:CLASS") against a theorem (itself, its id, or "FILE.py:ID").

    Settings give the statement's parameters, as numbers or formulas: `conform(Mine, "bandit.exp3", eta=0.1)`.
    `horizon` is that of the long runs, and `timeout` the seconds for one round. With `replay`, only that history is
    played. The result is true if it conforms.
    """
    started = time.perf_counter()
    if horizon < 1 or seed < 0 or not 0 < tolerance < 0.1:
        raise BadInput("the horizon must be at least 1, the seed at least 0, and the tolerance between 0 and 0.1")
    name = policy if isinstance(policy, str) else getattr(policy, "__name__", repr(policy))
    proposition = find_theorem(theorem, policy) if isinstance(theorem, str) else theorem
    texts = {key: str(value) for key, value in {**(settings or {}), **more_settings}.items()}
    spec = Specification(proposition.id, proposition.statement, texts, tolerance)
    policy = load_policy(policy) if isinstance(policy, str) else policy
    if not accepts(policy, 2):
        raise BadInput(f"{name} cannot be made as {name.rpartition(':')[2]}(n, horizon)")
    games = list(opponents.schedule(spec.sizes.get("n"), spec.sizes.get("T"), horizon))
    if max(n * rounds for n, rounds, _ in games) > MOST_CELLS:
        raise BadInput(f"a run is recorded whole, so arms times rounds must be at most {MOST_CELLS:,}")
    trial = Trial(spec, policy, seed, Settings(timeout=timeout).timeout)
    with np.errstate(all="ignore"):
        refuse_if_empty(spec, games)
        for game in [spec.protocol.replay(_checked(replay, spec))] if replay else starmap(trial.game, games):
            trial.examine(trial.play(game))
        if not trial.runs:
            raise BadInput(f"{spec.id}: no run could be tested. {'. '.join(trial.notes)}")
        finding = trial.finding and trial.explained(trial.finding, shorten=replay is None)
        bound = trial.assessment.conclude(trial.again)
    return Conformance(
        id=spec.id,
        policy=name,
        protocol=spec.protocol.name,
        statement=proposition.statement,
        settings=texts,
        tolerance=tolerance,
        runs=trial.runs,
        rounds=trial.rounds,
        finding=finding,
        bound=bound,
        tested=tuple(clause.formula for clause in spec.tested),
        by_construction=tuple(dict.fromkeys(clause.formula for clause in spec.by_construction)),
        assumed=tuple(clause.formula for clause in spec.assumed),
        notes=tuple(trial.notes),
        seconds=time.perf_counter() - started,
        is_complete=trial.is_complete,
    )


def _checked(history: History, spec: Specification) -> History:
    """A history that a user gave."""
    n, arguments = history.n, spec.protocol.update

    def fits(move: Any) -> bool:
        values = np.array(move[-1], dtype=float)
        shaped = values.shape == (n,) if len(arguments) == 1 else type(move[0]) is int and 0 <= move[0] < n
        return len(move) == len(arguments) and shaped and bool(np.all((values >= 0) & (values <= 1)))

    try:
        if n >= 1 and history.horizon >= max(1, len(history.moves)) and all(map(fits, history.moves)):
            return history
    except (TypeError, ValueError, IndexError):
        pass
    raise BadInput(
        f"the history is not one of the {spec.protocol.name} protocol, whose moves are ({', '.join(arguments)})"
    )
