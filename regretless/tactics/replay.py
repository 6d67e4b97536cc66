"""Turning a written proof into a theorem, one step at a time.

A step that is stuck does not end the replay. It is taken for granted, as is a lemma with no proof, so that one run
reports every step that needs work. Such a replay raises `Stuck` at its end, and never gives a theorem. Its author
is waiting to hear of that, so the steps after a stuck one get less time.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import reduce

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.patience import Overdue, allowing
from regretless.tactics.algebra import Linear
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import at, by_refutation, conjuncts, core, forget_witness, generalized
from regretless.tactics.core.method import FULL, QUICK, ROUTINE, THOROUGH
from regretless.tactics.core.plan import deepen
from regretless.tactics.prover import opening
from regretless.tactics.reasons import Reason, Unmet, Unproved
from regretless.tactics.theories.expectation import on_tree
from regretless.terms import FALSE, INT, ZERO, Local, Statement, Step, Term, lam, node, var, within
from regretless.terms import conjuncts as parts_of
from regretless.terms.trees import OMEGA, Tree

_GRANTED = "a step with no proof"
_ONCE_STUCK = 1 / 8  # of a step's time
_step_seconds = ContextVar("step_seconds", default=math.inf)


class Stuck(Exception):
    """No proof was found. `step` is the index of the step, or None for the statement itself."""

    goal: Term | None = None  # the part that is open, as written
    reasons: Sequence[Reason] = ()
    unmet: Sequence[Term] = ()  # hypotheses of those reasons that could not be shown, in normal form
    later: Sequence[Stuck] = ()  # where it is stuck again, once this is granted
    gave_up_after = math.inf  # the seconds that a step was allowed, if they ran out

    def __init__(self, message: str, step: int | None = None) -> None:
        super().__init__(message)
        self.step = step

    @property
    def is_final(self) -> bool:
        """No step ran out of less time than it would be allowed now."""
        return all(each.gave_up_after >= _step_seconds.get() for each in (self, *self.later))


class Slow(Exception):
    """Ends a replay at a step that has outlasted its `Line.brief`, so that the caller can ask whether it is false."""

    def __init__(self, step: int) -> None:
        self.step = step


@contextmanager
def steps_within(seconds: float | None) -> Iterator[None]:
    """A step of a written proof is stuck once it has had this much processor time, apart from its lemmas' steps."""
    token = _step_seconds.set(seconds or math.inf)
    try:
        yield
    finally:
        _step_seconds.reset(token)


class Interrupted(BaseException):
    """Ends a search from outside. It is no Exception, so that the search cannot take it for a dead end and go on."""

    stuck: Stuck | None = None  # how far a written proof had come
    lemma: str = ""  # the one that it was proving, if any


@dataclass(frozen=True)
class Line:
    step: Step
    reasons: tuple[Reason, ...] = ()
    kept: int = 0  # how many scopes it shares with the line before
    effort: int = FULL  # the most that it deserves
    brief: float = math.inf  # seconds of processor time, after which a replay that is not stuck raises `Slow`


@dataclass
class _Frame:
    """One open scope."""

    local: Local | None
    context: Context  # with the first `learned` of those that are proved
    proved: list[tuple[Theorem, Term]] = field(default_factory=list)  # each with its formula as written
    learned: int = 0


def replay(
    statement: Statement,
    lines: Sequence[Line],
    reasons: Sequence[Reason],
    tree: Tree | None,
    effort: int = FULL,
    stand_in: Callable[[str], Theorem | None] = lambda name: None,
) -> Theorem:
    """Prove each step, then the statement from them and the reasons. `stand_in` may replace a lemma, by its name."""
    context, admissible, goal = opening(statement)
    with context.session.memory, allowing(math.inf):  # as a lemma, it costs the step that uses it no time
        proof = _Proof(context, tree, effort)
        context.session.memory.own(proof)
        context.session.stand_in = lambda name: stand_in(name) or proof.granted.get(name)
        for index, line in enumerate(lines):
            with proof.watching(index, line.reasons):
                proof.step(line, index)
        proof.move_to((), 0)
        with proof.watching(None, reasons):
            theorem = proof.prove(goal, reasons, None, statement)
            if proof.stuck:
                raise _together(proof.stuck)
            return K.discharge(admissible, proof.forget_path(theorem))


def _together(stuck: Sequence[Stuck]) -> Stuck:
    first, *later = stuck
    first.later = later
    return first


class _Proof:
    def __init__(self, context: Context, tree: Tree | None, effort: int) -> None:
        self.effort = effort
        self.pathless = context  # the hypotheses alone, before a path is fixed
        self.stuck: list[Stuck] = []
        self.granted: dict[str, Theorem] = {}  # lemmas with no proof, by name
        self.on_path = None if tree is None else on_tree(OMEGA.term, core(tree.width), core(tree.depth))
        if self.on_path is not None:  # fix one sample path for the whole proof
            sure = [fact for formula, fact in context.known.items() if self._is_sure(formula)]
            context = context.assuming(self.on_path).changed(history=OMEGA.term, locals=(*context.locals, OMEGA.term))
            path = K.assume(self.on_path)
            context = self._with_instances(context, [K.modus_ponens(at(fact, OMEGA.term), path) for fact in sure])
        if tree is not None and (valid := deepen(context, core(tree.is_valid()), THOROUGH)):
            context = context.changed(known={**context.known, valid.conclusion: valid})
        self.frames = [_Frame(None, context)]
        self.chain: tuple[Term, Theorem] | None = None  # what the last step, or the chain so far, says; and the proof

    def _is_sure(self, formula: Term) -> bool:
        if formula.op != "forall" or formula.args[0].sort[0] != OMEGA.term.sort:
            return False
        instance = at(K.assume(formula), OMEGA.term).conclusion
        return instance.op == "implies" and instance.args[0] is self.on_path

    @staticmethod
    def _with_instances(context: Context, theorems: Sequence[Theorem], focus: bool = False) -> Context:
        """Facts about the fixed path. Their universal parts are already rules for every path."""
        parts = [part for theorem in theorems for part in conjuncts(theorem)]
        universal = {part.conclusion: part for part in parts if part.conclusion.op == "forall"}
        context = context.changed(known={**context.known, **universal})
        return context.add(*[part for part in parts if part.conclusion not in universal], focus=focus)

    def learn(self, context: Context, theorem: Theorem, effort: int = QUICK, named: bool = False) -> Context:
        """Add a theorem; for every path, if it assumes no more of the fixed one than that it is a path."""
        special = [formula for formula in theorem.assumptions if OMEGA.term in formula.free]
        if self.on_path is None or OMEGA.term not in theorem.conclusion.free or set(special) - {self.on_path}:
            return context.add(theorem, focus=named, effort=effort)
        context = context.add(generalized(OMEGA.term, K.discharge(self.on_path, theorem)), effort=effort)
        return self._with_instances(context, [theorem], named)

    def prove(
        self,
        claim: Term,
        reasons: Sequence[Reason],
        index: int | None,
        of: Statement | None = None,
        effort: int = FULL,
        brief: float = math.inf,
    ) -> Theorem:
        """A theorem of the claim. If it is stuck, that is recorded and the claim is granted."""
        waiting_for: list[Unproved] = []
        while True:
            try:
                theorem = self._search_in_time(claim, reasons, index, of, effort, math.inf if self.stuck else brief)
            except Unproved as lemma:
                self.granted[lemma.name] = K.cite(_GRANTED, lemma.formula)
                waiting_for.append(lemma)
                continue
            except Stuck as stuck:
                stuck.args = ("; ".join(map(str, [*waiting_for, stuck])),)
                self.stuck.append(stuck)
                return self._grant(core(claim))
            if waiting_for:
                self.stuck.append(Stuck("; ".join(map(str, waiting_for)) + "; otherwise it follows", index))
            return theorem

    def _grant(self, formula: Term) -> Theorem:
        """The formula without proof, under the assumptions of the open scopes."""
        guards = [_guard(frame.local) for frame in self.frames if frame.local]
        premises = [guard for guard in (self.on_path, *guards) if guard is not None]
        theorem = K.cite(_GRANTED, reduce(lambda body, premise: node("implies", premise, body), premises, formula))
        while theorem.conclusion is not formula and theorem.conclusion.op == "implies":
            theorem = K.modus_ponens(theorem, K.assume(theorem.conclusion.args[0]))
        return theorem

    def _search_in_time(
        self, claim: Term, reasons: Sequence[Reason], index: int | None, of: Statement | None, effort: int, brief: float
    ) -> Theorem:
        context, seconds = self._known(), _step_seconds.get() * (_ONCE_STUCK if self.stuck else 1)
        try:
            with allowing(min(seconds, brief)):
                return self._search(context, claim, reasons, index, of, effort)
        except Overdue:
            if index is not None and brief < seconds:
                raise Slow(index) from None
            stuck = self._stuck(f"no proof was found in {seconds:.0f} s; a timeout allows longer", index, reasons)
            stuck.gave_up_after = _step_seconds.get()
            raise stuck from None

    def _search(
        self,
        context: Context,
        claim: Term,
        reasons: Sequence[Reason],
        index: int | None,
        of: Statement | None,
        effort: int,
    ) -> Theorem:
        goal, effort = core(claim), min(effort, self.effort)
        context.session.unmet = []
        if any(reason.is_exclusive for reason in reasons):
            plain = tuple(fact for fact in context.literals if not _is_quantified(fact.conclusion))
            context = context.changed(rules={}, literals=plain, focus=())
        try:
            for reason in reasons:
                context = context.changed(examples=(*context.examples, *map(core, reason.examples)))
                for offer in reason.offers(context):
                    context = self.learn(context, *offer, named=True)
        except Unproved:
            raise
        except Unmet as error:
            raise Stuck(str(error), index) from None
        context.session.written.append(claim if of is None else of.definedness.holds(of.conclusion))
        if proof := deepen(context, goal, effort):
            return proof
        stuck = self._stuck("no proof was found", index, reasons)
        *others, last = parts_of(claim if of is None else of.definedness.holds(of.conclusion)) or [claim]
        stuck.goal = next((part for part in others if not deepen(context, core(part), min(effort, THOROUGH))), last)
        raise stuck

    def _stuck(self, message: str, index: int | None, reasons: Sequence[Reason]) -> Stuck:
        stuck = Stuck(message, index)
        stuck.reasons, stuck.unmet = reasons, list(dict.fromkeys(self.frames[-1].context.session.unmet))
        return stuck

    @contextmanager
    def watching(self, index: int | None, reasons: Sequence[Reason]) -> Iterator[None]:
        try:
            yield
        except Interrupted as interruption:
            lemma, interruption.lemma = interruption.lemma, ""
            why = f"it rests on {lemma}, which was not proved in time" if lemma else "the prover ran out of time"
            interruption.stuck = _together([*self.stuck, self._stuck(why, index, reasons)])
            raise

    def step(self, line: Line, index: int) -> None:
        step = line.step
        if not step.continues:
            self.move_to(step.written_scope, line.kept)
        proof = self.prove(step.claim, line.reasons, index, effort=line.effort, brief=line.brief)
        claim = step.claim
        if step.continues and self.chain:
            before, earlier = self.chain
            relation = next((r for r in ("lt", "gt", "le", "ge") if r in (before.op, claim.op)), "eq")
            claim = node(relation, before.args[0], claim.args[1])
            if (whole := by_refutation(core(claim), Linear([earlier, proof]).refute)) is None:
                raise _together([*self.stuck, Stuck("the links of this chain do not point the same way", index)])
            proof = whole
        self.chain = claim, proof

    def _record(self, theorem: Theorem, written: Term) -> None:
        frame = self.frames[-1]
        frame.proved.append((theorem, written))
        frame.context.session.has_steps = True
        if written not in frame.context.session.written[-1:]:
            frame.context.session.written.append(written)

    def _known(self) -> Context:
        """What the innermost scope knows. A step is learned only now, since the last of a scope never needs to be."""
        frame = self.frames[-1]
        for theorem, _ in frame.proved[frame.learned :]:
            frame.context = self.learn(frame.context, theorem)
        frame.learned = len(frame.proved)
        return frame.context

    def move_to(self, scope: Sequence[Local], kept: int) -> None:
        """End the current chain, close the scopes that are over, and open the new ones."""
        if self.chain:
            self._record(self.chain[1], self.chain[0])
            self.chain = None
        while len(self.frames) - 1 > kept:
            self._close()
        for local in scope[len(self.frames) - 1 :]:
            context = self._known()
            if local.variable is not None:
                context = context.changed(locals=(*context.locals, local.variable))
            if (guard := _guard(local)) is not None:
                context = context.supposing(guard) if local.op == "implies" else context.assuming(guard)
            self.frames.append(_Frame(local, context))

    def _close(self) -> None:
        frame = self.frames.pop()
        local, outer = frame.local, self._known()
        if local is None:
            return
        for theorem, written in frame.proved:
            if local.op == "implies" and theorem.conclusion is FALSE:  # a proof by contradiction
                self._record(K.by_contradiction(K.negate(core(local.bounds[0])), theorem), node("not", *local.bounds))
            if (guard := _guard(local)) is not None:
                theorem = K.discharge(guard, theorem)
            if local.variable is not None:
                theorem = _without_witness(outer, local.variable, theorem) or generalized(local.variable, theorem)
            self._record(theorem, local.close(written))

    def forget_path(self, theorem: Theorem) -> Theorem:
        """The tree has a path: the one whose draws are all 0."""
        if self.on_path not in theorem.assumptions or self.on_path is None:
            return theorem
        zeros = lam(var("s", INT), ZERO)
        at_zeros = K.instantiate(K.discharge(self.on_path, theorem), {OMEGA.term: zeros})
        if (proof := self.pathless.changed(rules={}).meet(at_zeros, ROUTINE)) is None:
            raise Stuck("cannot show that the tree has at least one outcome")
        return proof


def _is_quantified(formula: Term) -> bool:
    return formula.op == "not" and formula.args[0].op == "forall"


def _guard(local: Local) -> Term | None:
    if local.op == "all" and local.variable is not None:
        return core(within(local.variable, *local.bounds))
    return core(local.bounds[0]) if local.op == "implies" else None


def _without_witness(context: Context, variable: Term, theorem: Theorem) -> Theorem | None:
    """From p(x) implies q, where some x is known to have p and q does not mention it, conclude q."""
    guards: list[Term] = []
    formula = theorem.conclusion
    while formula.op == "implies" and variable in formula.free and len(guards) < 2:  # a range, then the property
        guards.append(formula.args[0])
        formula = formula.args[1]
    if not guards or variable in formula.free:
        return None
    property_ = node("and", *guards) if len(guards) == 2 else guards[0]
    if (existence := context.lookup(core(node("exists", lam(variable, property_))))) is None:
        return None
    for premise in K.split(K.assume(property_)) if len(guards) == 2 else [K.assume(property_)]:
        theorem = K.modus_ponens(theorem, premise)
    return forget_witness(existence, variable, theorem)
