"""Plays one policy in a series of games, keeps the first finding, and explains it.

A theorem that a policy playing at random would also meet is refused, since to conform to it would mean nothing.
"""

from __future__ import annotations

import copy
import traceback
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from types import SimpleNamespace
from typing import Any

import numpy as np

from regretless.checking.alarm import Alarm, TooSlow
from regretless.checking.exits import exits_raised
from regretless.conformance.amendments import amendment
from regretless.conformance.bounds import Assessment
from regretless.conformance.findings import broken_condition, expected, first_finding, misbehaviour
from regretless.conformance.opponents import SHORT, Opponent
from regretless.conformance.outcome import Finding, History
from regretless.conformance.protocols import Game, Policy, Run
from regretless.conformance.shrinking import shrink
from regretless.conformance.specification import Specification
from regretless.errors import BadInput
from regretless.numeric.judge.systems import TooLarge

_LOOSE = 1e-5  # a tolerance that float32 and an early stop of a root finder may meet


class Trial:
    def __init__(self, spec: Specification, policy: Policy, seed: int, timeout: float | None) -> None:
        self.spec, self.policy, self.timeout, self.assessment = spec, policy, timeout, Assessment(spec)
        self.runs = self.rounds = 0  # on which the hypotheses were tested
        self.finding: Finding | None = None
        self.is_complete = True
        self._admitted: list[Run] = []
        untested = [clause for clause in spec.premises if spec.decision in spec.needs(clause.formula)]
        self.notes = dict.fromkeys(f"Not tested, and only a condition of the bound: {c.formula}" for c in untested)
        self._seeds = np.random.SeedSequence(seed)
        self._numpy_errors: Any = np.geterr()  # the caller's, under which the policy runs

    def game(self, n: int, horizon: int, opponent: Opponent) -> Game:
        return Game.against(opponent, n, horizon, np.random.default_rng(self._seeds.spawn(1)[0]))

    def play(self, game: Game) -> Run:
        try:
            with np.errstate(**self._numpy_errors), exits_raised(), Alarm(self.timeout) as alarm:
                return self.spec.protocol.play(self.policy, game, alarm.restart)
        except TooSlow as error:
            frame = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.endswith("alarm.py")][-1]
            place, hung = f"{frame.filename}:{frame.lineno}", f"a round took more than {self.timeout:g} s"
            raise BadInput(f"{place}: the policy hangs: {hung} ({game}). If it is slow, raise the timeout") from None

    def again(self, game: Game) -> Run:
        return self.play(game if game.opponent is None else self.game(game.n, game.horizon, game.opponent))

    def examine(self, run: Run) -> None:
        """After a finding, runs are only evidence on the bound."""
        finding = None
        try:
            if (condition := broken_condition(self.spec, run)) is not None:
                self.notes[f"Runs were left out where it is false that {condition}"] = None
                return
            self._admitted.append(run)
            if self.finding is None:
                finding = first_finding(self.spec, run)
                self.runs, self.rounds = self.runs + 1, self.rounds + len(run.moves)
            self.assessment.add(run)
        except TooLarge:
            cause = "the statement needs work that grows faster than the rounds. Give a shorter horizon"
            self.is_complete = False
            self.notes[f"Runs of {run.game.horizon:,} rounds were NOT tested in full: {cause}"] = None
            finding = finding or next(misbehaviour(self.spec, run), None)
        if finding is not None and self.finding is None:
            self.finding = replace(finding, found_in=f"{run.game}, round {finding.round:,}")

    def explained(self, finding: Finding, shorten: bool) -> Finding:
        """Shrunk, with the decision that was expected, and with a change that would mend it."""
        again = self._replayed(finding.history)
        if again is None or (again.round, again.kind) != (finding.round, finding.kind):
            self.notes["The finding did not recur when its history was replayed: the policy may be random"] = None
            return finding
        short = shrink(finding, self._replayed, self.spec.sizes) if shorten else finding
        if short.kind == "hypothesis":
            run, lenient = self.play(self.spec.protocol.replay(short.history)), copy.copy(self.spec)
            short, lenient.tolerance = replace(short, expected=expected(self.spec, run, short)), _LOOSE
            if first_finding(lenient, run) is None:
                self.notes[f"This difference is small: --tolerance {_LOOSE:g} would allow it"] = None
            short = replace(short, amendment=amendment(self.spec, self._admitted))
        return replace(short, found_in=finding.found_in)

    def _replayed(self, history: History) -> Finding | None:
        run = self.play(self.spec.protocol.replay(history))
        try:
            return None if broken_condition(self.spec, run) else first_finding(self.spec, run)
        except TooLarge:
            return next(misbehaviour(self.spec, run), None)


def refuse_if_empty(spec: Specification, games: Sequence[tuple[int, int, Opponent]]) -> None:
    """To conform means something only if, in one of these games, a policy that learns nothing does not."""
    rng, protocol, admitted, unmet = np.random.default_rng(0), spec.protocol, False, None
    for n, horizon, opponent in games:

        def arbitrary(problem: Any, horizon: int, n: int = n) -> Any:
            decisions = (protocol.arbitrary(rng, t, n) for t in count())
            return SimpleNamespace(**{protocol.query: lambda: next(decisions)}, update=lambda *move: None)

        game = replace(Game.against(opponent, n, horizon, rng), rounds=min(horizon, n + SHORT[-1]))
        run = protocol.play(arbitrary, game)
        try:
            if (condition := broken_condition(spec, run)) is not None:
                unmet = unmet or condition
            elif first_finding(spec, run) is not None:
                return
            else:
                admitted = True
        except TooLarge:
            continue
    if not admitted:
        cause = f"it is false that {unmet}" if unmet else "the statement needs too much work"
        raise BadInput(f"{spec.id}: no run can be tested, as {cause}")
    raise BadInput(
        f"{spec.id}: in these runs a policy that plays at random meets every hypothesis that can be tested, so to "
        "conform would mean nothing. Name a theorem whose hypotheses define the algorithm"
    )
