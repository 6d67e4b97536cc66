"""What is known at one point of a proof, and the session that all points of one proof share.

A `Context` holds theorems in the forms in which they are used: comparisons in solved linear form, and universal or
conditional facts as rules. It never changes, so whatever was worked out in it stays true and is remembered there. A
method needs little else: `settle` and `prove` to ask, and `add`, `assuming` and `enter` to go further in.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from regretless import kernel as K
from regretless.kernel import Theorem, negate, normal
from regretless.tactics.algebra import Linear
from regretless.tactics.budget import Budget
from regretless.tactics.core.derived import Equation, conjuncts, core, instance, side, strictly
from regretless.tactics.core.matching import Rule, head
from regretless.tactics.core.method import QUICK, ROUTINE, Prove, Theory
from regretless.tactics.core.rewriting import is_inert, parts, simplify_fact
from regretless.tactics.memory import Memory
from regretless.terms import FALSE, HISTORY, INT, TRUE, Sort, Statement, Term, fits, var
from regretless.terms import conjuncts as parts_of
from regretless.terms.expr import Value

T = TypeVar("T")
BRIEF_GOALS = 12  # that a brief search may attempt
BRIEF_FAILURES = 2  # of brief searches for one goal, under the same assumptions
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass
class Session:
    """One search. A subproblem that is solved apart has its own, with the same budget and the same memory."""

    theory: Theory
    search: Prove
    statement: Statement | None = None  # as written, if the search is for the proof of one
    budget: Budget = field(default_factory=Budget)
    memory: Memory = field(default_factory=Memory)
    written: list[Term] = field(default_factory=list)  # hypotheses, steps and goals, as their author wrote them
    has_steps: bool = False  # some of those are steps, and are proved
    running: list[str] = field(default_factory=list)  # the methods at work, which are not started again
    attempting: list[object] = field(default_factory=list)  # goals and rules in progress, not to be entered again
    proved: dict[Term, list[Theorem]] = field(default_factory=dict)
    failed: set[Hashable] = field(default_factory=set)  # side conditions, each with what was assumed at the time
    is_frugal: bool = False  # side conditions get less search than they may need
    has_skimped: bool = False  # and one of them went without
    faults: list[Exception] = field(default_factory=list)  # of methods; one is raised if no other finds the proof
    misses: int = 0  # goals on which even the last resorts failed
    unmet: list[Term] = field(default_factory=list)  # hypotheses of named lemmas that could not be shown
    stand_in: Callable[[str], Theorem | None] = lambda name: None  # a theorem to use in place of a named lemma
    schematic: int = 0  # variables made for rules

    @contextmanager
    def frugally(self) -> Iterator[None]:
        outer, self.is_frugal = self.is_frugal, True
        self.has_skimped &= outer
        try:
            yield
        finally:
            self.is_frugal = outer

    def skimps(self) -> bool:
        """Whether to leave out some work that seldom pays. If so, a search that then fails is repeated in full."""
        self.has_skimped |= self.is_frugal
        return self.is_frugal

    def attempt(self, task: object) -> AbstractContextManager[None]:
        return _Pushed(self.attempting, task)

    def run(self, method: str) -> AbstractContextManager[None]:
        return _Pushed(self.running, method)


class _Pushed:
    """A block during which an item is on a stack."""

    __slots__ = ("stack", "item")

    def __init__(self, stack: list[Any], item: object) -> None:
        self.stack, self.item = stack, item

    def __enter__(self) -> None:
        self.stack.append(self.item)

    def __exit__(self, *_: object) -> None:
        self.stack.pop()


def _written_forms(formula: Term) -> dict[Term, Term]:
    """A written formula and its logical parts, by their normal forms. Of two with one form, the outer is kept."""
    forms: dict[Term, Term] = {}
    if formula.op in ("and", "implies", "notation"):
        for part in formula.args[: 1 if formula.op == "notation" else 2]:
            forms |= _written_forms(part)
    return forms | {core(formula): formula}


class Context:
    """Persistent: every change gives a new context. All terms are in normal form."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.known: dict[Term, Theorem] = {TRUE: K.TRUTH}
        self.assumed: frozenset[Term] = frozenset()
        self.literals: tuple[Theorem, ...] = ()  # comparisons, and other formulas with no structure to open
        self.rules: dict[Hashable, tuple[Rule, ...]] = {}  # by a trigger's head; under None, those to try everywhere
        self.focus: tuple[Theorem, ...] = ()  # the facts most likely to matter
        self.locals: tuple[Term, ...] = ()  # the variables fixed on the way here
        self.examples: tuple[Term, ...] = ()  # values to try where something is to exist
        self.history: Term | None = None  # the sample path, if one is fixed
        self.values: dict[Term, Equation] = {}  # atoms that a supposed equation replaces
        self.cases = 0  # case splits on the way here
        self.opened: frozenset[Term] = frozenset()  # existential facts whose witness has been named
        self.linear = Linear([])
        self.outside: weakref.ref[Context] | None = None  # the same, but for one variable in a nonempty range
        self.memo: dict[Hashable, Any] = {}

    def changed(self, **fields: Any) -> Context:
        child = object.__new__(Context)
        child.__dict__ = {**self.__dict__, **fields, "memo": {}, "outside": None}
        return child

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self.memo:
            self.memo[key] = compute()
        return self.memo[key]

    def _child(self, key: Hashable, make: Callable[[], Context]) -> Context:
        """Remembered. No context is part of a cycle, so each is freed without the help of the garbage collector."""
        return self.remember(key, lambda: None if (child := make()) is self else child) or self

    # Growing.

    def add(self, *theorems: Theorem, focus: bool = False, effort: int = QUICK) -> Context:
        """Learn theorems. `effort` is what their conditions deserve whenever they are used."""
        result = self
        for theorem in theorems:
            for part in conjuncts(theorem):
                result = result._learn(part, focus, effort)
        return result

    def _learn(self, theorem: Theorem, focus: bool, effort: int) -> Context:
        formula = theorem.conclusion
        if formula in self.known and not (focus and formula is not TRUE):
            return self
        child = self.changed(known={**self.known, formula: theorem}, assumed=self.assumed | theorem.assumptions)
        if formula.op in ("forall", "implies"):
            child.rules = dict(self.rules)
            for rule in child._flatten(theorem, (), (), effort):
                always = not rule.variables and (focus or not rule.triggers)
                for key in (*dict.fromkeys(map(head, rule.triggers)), *[None] * always) or ((),):
                    child.rules[key] = (rule, *child.rules.get(key, ()))
            child.memo = {}
            return child
        simple = simplify_fact(self, theorem)
        child.known[simple.conclusion] = simple
        if negate(simple.conclusion) in self.known:
            child.known[FALSE] = K.contradiction(simple, self.known[negate(simple.conclusion)])
        if simple.conclusion is not TRUE:
            child.literals = tuple(dict.fromkeys((*self.literals, simple)))
            child.focus += (simple,) * focus
        if side(simple.conclusion) is not None and simple.conclusion.op != "not":
            child.linear = self.linear.extended([simple])
        return child

    @property
    def every_rule(self) -> list[Rule]:
        return self.remember("rules", lambda: [*dict.fromkeys(r for rs in self.rules.values() for r in reversed(rs))])

    def _flatten(
        self, theorem: Theorem, variables: tuple[Term, ...], guards: tuple[Term, ...], effort: int
    ) -> Iterator[Rule]:
        """One rule for each comparison or other leaf under the quantifiers, conditions and conjunctions."""
        formula = theorem.conclusion
        if formula.op == "and":
            for part in K.split(theorem):
                yield from self._flatten(part, variables, guards, effort)
        elif formula.op == "forall":
            self.session.schematic += 1
            variable = var(f"?{self.session.schematic}", formula.args[0].sort[0])
            yield from self._flatten(K.specialize(theorem, variable), (*variables, variable), guards, effort)
        elif formula.op == "implies":
            consequence = K.modus_ponens(theorem, K.assume(formula.args[0]))
            yield from self._flatten(consequence, variables, (*guards, formula.args[0]), effort)
        elif formula is not TRUE:
            for version in self._versions(theorem, guards):
                for guard in reversed(guards):
                    version = K.discharge(guard, version)
                yield Rule(version, variables, len(guards), effort)

    def _versions(self, theorem: Theorem, guards: tuple[Term, ...]) -> Iterable[Theorem]:
        """A conclusion as it will look in a goal: simplified, and also after a case split on a guard's equation."""
        equations = [part for guard in guards for part in conjuncts(K.assume(guard)) if part.conclusion.op == "eq"]
        if is_inert(theorem.conclusion) and not equations:
            return [theorem]
        context = self.add(*map(K.assume, guards))
        versions = [simplify_fact(inner, theorem) for inner in (context, *map(context.substituting, equations[:1]))]
        return {version.conclusion: version for version in versions}.values()

    def assuming(self, formula: Term) -> Context:
        return self._child(("assuming", formula), lambda: self.add(K.assume(formula)))

    def supposing(self, formula: Term) -> Context:
        """Assume a formula that the goal will turn on, and that may simplify what is known."""

        def suppose() -> Context:
            child = self.add(K.assume(formula), focus=True)
            for fact in child.literals[len(self.literals) :]:
                child = child._sharpened(fact) if fact.conclusion.op == "not" else child.substituting(fact)
            return child.add(*[simplify_fact(child, fact) for fact in self.literals])

        return self._child(("supposing", formula), suppose)

    def _sharpened(self, nonzero: Theorem) -> Context:
        """What has a sign and is not 0 has a strict sign; and then, if it is a bit, it is 1."""
        poly = side(nonzero.conclusion)
        for signed in () if poly is None else (poly, -poly):
            if weak := self.settle(K.compare("le", signed)):
                context = self.add(strictly(signed, weak, nonzero))
                is_one = signed.term().sort == INT and context.settle(K.compare("eq", signed - K.UNIT))
                return context.add(is_one).substituting(is_one) if is_one else context
        return self

    def substituting(self, fact: Theorem) -> Context:
        """From here on, replace the unknown that a fact determines, if it does."""
        poly = side(fact.conclusion)
        if fact.conclusion.op != "eq" or poly is None:
            return self
        unknowns = [m[0] for m in poly.terms if len(m) == 1 and m[0].op in ("app", "var")]
        order = {variable: position for position, variable in enumerate(self.locals)}
        for atom in sorted(unknowns, key=lambda a: (a.op != "app", -order.get(a, -1), a.key)):
            step = Equation.solved(atom, fact)
            if atom.op == "var" and atom.sort == INT and any(part.op in ("app", "sum") for part in parts(step.new)):
                continue  # a size or an index is better left as it is
            if (
                atom not in parts(step.new)
                and fits(step.new.sort, atom.sort)
                and parts(step.new).isdisjoint(self.values)
            ):
                return self.changed(values={**self.values, atom: step})
        return self

    def fix(self, sort: Sort) -> tuple[Context, Term]:
        """A new arbitrary variable."""
        letter = {INT: "i", HISTORY: "ω"}.get(sort, "s")
        variable = var(letter + str(len(self.locals) + 1).translate(_SUBSCRIPTS), sort)
        return self._child(("fix", sort), lambda: self.changed(locals=(*self.locals, variable))), variable

    def enter(self, sort: Sort, guard: Callable[[Term], Term]) -> tuple[Context, Term]:
        """A new arbitrary variable that meets a guard, such as being in a range."""
        fixed, variable = self.fix(sort)
        condition = normal(guard(variable))
        inner = fixed.assuming(condition)
        if inner.outside is None and inner is not fixed and self._is_satisfiable(condition, variable):
            inner.outside = weakref.ref(self)
        return inner, variable

    def _is_satisfiable(self, condition: Term, variable: Term) -> bool:
        """The guard says nothing new of anything else: it is a path of the tree, or a range known to be nonempty."""
        if variable.sort == HISTORY:
            return condition.op == "forall"
        bounds = [side(part) for part in condition.args] if condition.op == "and" else [None]
        if variable.sort != INT or any(bound is None for bound in bounds):
            return False
        length = K.Poly.sum(filter(None, bounds))
        return variable not in length.term().free and bool(self.settle(K.compare("le", length)))

    def home(self, term: Term) -> Context:
        """The outermost context that knows as much about a term, so that work on it is shared."""
        context = self
        while context.outside and context.locals[-1] not in term.free and term is not FALSE:
            if (outside := context.outside()) is None:
                break
            context = outside
        return context

    def blank(self, theory: Theory | None = None) -> Context:
        """A context that knows nothing, for a subproblem. It draws on the same budget and the same memory."""
        outer = self.session
        theory = theory or outer.theory
        return Context(Session(theory, outer.search, budget=outer.budget, memory=outer.memory, running=outer.running))

    # Asking.

    def as_written(self, formula: Term) -> Term:
        """A normal fact or goal as its author wrote it, with its named definitions; or itself, if nobody did."""
        for whole in reversed(self.session.written):
            forms = self.session.memory.remember(("written", whole), partial(_written_forms, whole))
            if formula in forms:
                return forms[formula]
        return formula

    def lookup(self, formula: Term) -> Theorem | None:
        """A theorem already at hand."""
        if formula in self.known:
            return self.known[formula]
        return next(
            (proof for proof in self.session.proved.get(formula, ()) if proof.assumptions <= self.assumed), None
        )

    def settle(self, formula: Term) -> Theorem | None:
        """Prove a formula by linear arithmetic alone."""
        proof = self.lookup(formula)
        if proof is None and side(formula) is not None:
            return self.remember(("settle", formula), lambda: self.linear.prove(formula))
        if proof is None and formula.op == "and" and (left := self.settle(formula.args[0])):
            return (right := self.settle(formula.args[1])) and K.conjoin(left, right)
        return proof

    def prove(self, goal: Value, effort: int = QUICK) -> Theorem | None:
        """Search for a proof of the goal, written or normal. The conclusion is its normal form."""
        return self.search(core(goal), effort)

    def search(self, goal: Term, effort: int) -> Theorem | None:
        """The same, for a goal that is already normal."""
        return self.session.search(self, goal, effort)

    def search_gently(self, goal: Term, effort: int) -> Theorem | None:
        """At rising efforts: one part of a goal may be much easier than the whole."""
        efforts = range(min(effort, ROUTINE), effort + 1)
        return next(filter(None, (self.search(goal, level) for level in efforts)), None)

    def search_briefly(self, goal: Term) -> Theorem | None:
        """A few steps of search, for a normal goal that may well be false."""
        memory, key = self.session.memory, ("brief failures", goal, self.home(goal).assumed)
        if memory.get(key, 0) < BRIEF_FAILURES:
            with self.session.budget.goals.limit(BRIEF_GOALS):
                if proof := self.search(goal, QUICK):
                    return proof
            memory[key] = memory.get(key, 0) + 1
        return None

    def meet(self, implication: Theorem, effort: int = QUICK) -> Theorem | None:
        """The consequence of an implication, if its condition can be proved."""
        if effort == QUICK and FALSE in parts_of(implication.conclusion.args[0]):
            return None
        condition = self.search(implication.conclusion.args[0], effort)
        return condition and K.modus_ponens(implication, condition)

    def use(self, lemma: Theorem, effort: int = QUICK, /, **values: Value) -> Theorem | None:
        """A lemma's conclusion at these values, if its condition (when it has one) can be proved."""
        theorem = instance(lemma, **values)
        return self.meet(theorem, effort) if theorem.conclusion.op == "implies" else theorem
