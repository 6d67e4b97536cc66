"""The facts that bear on one goal: gathered outwards from its atoms, a round at a time.

A round adds what is known of each new atom: the comparisons that mention it, what its operator's theory says of it, and
the instances of rules that match it. The atoms of those facts are the next round's. Arithmetic then takes every atom
for an unknown.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache, partial

from regretless import kernel as K
from regretless.kernel import Theorem, negate
from regretless.tactics.algebra import Linear, by_signs, nonlinear
from regretless.tactics.core.clauses import Clause, propagate
from regretless.tactics.core.conditions import instantiate_rule
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import by_refutation, conjuncts, core, ground_atoms, side
from regretless.tactics.core.matching import Atoms, Binding, Rule, applications, head
from regretless.tactics.core.method import QUICK, ROUTINE
from regretless.tactics.core.rewriting import simplify_fact
from regretless.terms import BOOL, FALSE, INT, TRUE, Term


class Problem:
    def __init__(self, context: Context, goal: Term, effort: int) -> None:
        self.context, self.goal, self.effort = context, goal, effort
        self.facts: dict[Term, Theorem] = {}
        self.atoms = Atoms()
        self.guesses = context.locals  # values for those variables of a rule that no atom determines
        self._round = 0
        self.undecided: dict[Term, None] = {}  # conditions of rules that would apply: candidates for cases
        self.clauses: list[Clause] = []
        self._linear, self._unread = context.linear, list[Theorem]()
        self._unexpanded: list[Term] = []
        self._followed: set[Term] = set()
        self._fired: set[tuple[Rule, frozenset]] = set()
        self._tried: dict[int, int] = {}  # nonlinear effort -> facts at the time
        self.notice(goal)
        for part in applications(goal) if effort > QUICK else ():
            if not part.depth:  # a constant under a binder
                self.notice(part)

    @property
    def linear(self) -> Linear:
        if self._unread:
            self._linear, self._unread = self._linear.extended(self._unread), []
        return self._linear

    def notice(self, term: Term) -> None:
        opaque = term.sort == BOOL and side(term) is None
        for atom in (*ground_atoms(term), *(applications(term) if opaque else ())):
            if atom not in self.atoms:
                self.atoms[atom] = self._round
                self._unexpanded.append(atom)

    def with_op(self, *ops: str) -> list[Term]:
        """The nearby atoms with one of these operators."""
        return [atom for atom in self.near(1 if self.effort <= ROUTINE else 2) if atom.op in ops]

    def near(self, distance: int) -> list[Term]:
        return [atom for atom, rounds in self.atoms.items() if rounds <= distance]

    def absorb(self, theorems: Iterable[Theorem | None], follow: bool = True) -> None:
        """Take in facts; and their atoms too, if they are to be followed."""
        literals = self.context.remember("literals", lambda: set(self.context.literals))
        gathered = self.context.session.budget.facts
        for theorem in theorems:
            for part in conjuncts(theorem) if theorem else ():
                gathered.spend()
                known = part in literals
                fact = part if known else simplify_fact(self.context, part)
                if fact.conclusion is TRUE and part.conclusion.op == "eq":
                    fact = part  # such as x * (1/x) == 1, which the algebra still needs
                formula = fact.conclusion
                if follow and formula not in self._followed:
                    self._followed.add(formula)
                    self.notice(formula)
                if formula is TRUE or formula in self.facts:
                    continue
                self.facts[formula] = fact
                if opposite := self.facts.get(negate(formula)) or self.context.known.get(negate(formula)):
                    self.facts[FALSE] = K.contradiction(fact, opposite)
                if not known and formula.op != "not" and side(formula) is not None:
                    self._unread.append(fact)

    def expand(self, use_rules: bool = True) -> None:
        """Gather what is known of each atom noticed since the last round."""
        context, batch, self._unexpanded = self.context, self._unexpanded, []
        links = context.remember("links", lambda: _links(context.literals))
        self._round += 1
        for atom in batch:
            self.absorb(fact for key in (atom, head(atom)) for fact in links.get(key, ()) if self._bears_on(fact, atom))
            self.absorb(_theory_facts(context.home(atom), atom))
            for rule in filter(self._wants, context.rules.get(head(atom), ()) if use_rules else ()):
                for binding in list(rule.bindings(atom, self.atoms, self.guesses)):
                    self._fire(rule, binding)
        for rule in context.rules.get(None, ()):
            if self.effort > QUICK or not rule.triggers:
                self._fire(rule, {})

    def _wants(self, rule: Rule) -> bool:
        """That some real or vector exists is only of use to such a goal, or where it is named."""
        return not _is_existential(rule.conclusion) or _is_existential(self.goal) or rule.effort > QUICK

    def _bears_on(self, fact: Theorem, atom: Term) -> bool:
        """A side condition does not follow facts on the atom that it is a condition for: that goes in circles."""
        return self.effort > QUICK or atom not in _guarded(fact.conclusion)

    def _fire(self, rule: Rule, binding: Binding) -> None:
        key = (rule, frozenset(binding.items()))
        context = self.context
        if key in self._fired or rule in context.session.attempting:
            return
        self._fired.add(key)
        if (known := rule.instances.get(key[1])) and known.assumptions <= context.assumed:
            return self.absorb([known])
        effort = min(rule.effort, self.effort)
        if effort and any(isinstance(task, Rule) for task in context.session.attempting):
            effort = QUICK
        with context.session.attempt(rule):
            attempt = ("fire", key, effort, self.effort == QUICK)
            fact, unmet = context.remember(
                attempt, partial(instantiate_rule, context, rule, binding, effort, self.effort)
            )
        if fact and not unmet:
            rule.instances[key[1]] = fact
            self.absorb([fact])
            return
        if rule.effort > QUICK:
            context.session.unmet.append(unmet[0])
        if fact is not None:
            self.undecided[unmet[0]] = None
            denial = K.assume(negate(fact.conclusion))
            self.clauses.append(Clause(K.contradiction(fact, denial), (*unmet, denial.conclusion)))
            for formula in (*unmet, fact.conclusion) if self.effort > QUICK else ():
                self.notice(formula)

    def settle(self, formula: Term) -> Theorem | None:
        """Prove a comparison from the facts gathered so far, by linear arithmetic."""
        formula = core(formula)
        proof = self.facts.get(formula) or self.context.lookup(formula)
        return proof if proof or side(formula) is None else self.linear.prove(formula)

    def propagate(self) -> Theorem | None:
        """The goal from the facts, the conditional ones too, by linear arithmetic."""
        others = [fact for formula, fact in self.facts.items() if formula.op == "not" or side(formula) is None]
        if not self.clauses and not others:
            return None
        if side(self.goal) is None:
            absurd = propagate(self.linear, [K.assume(negate(self.goal)), *others], self.clauses)
            return absurd and K.by_contradiction(self.goal, absurd)
        return by_refutation(self.goal, lambda denial: propagate(self.linear, [denial, *others], self.clauses))

    def comparisons(self) -> list[Theorem]:
        """The gathered comparisons, and those of the context that mention nothing new."""
        facts = dict(self.facts)
        for fact in self.context.literals:
            if side(fact.conclusion) is not None and self.atoms.keys() >= _compound_atoms(fact.conclusion):
                facts[fact.conclusion] = fact
        return [fact for formula, fact in facts.items() if side(formula) is not None]

    def conclude(self, effort: int = 0) -> Theorem | None:
        """The goal from the facts: by linear arithmetic and signs, or by nonlinear at an effort of 1 to 3."""
        if absurd := self.facts.get(FALSE) or self.context.known.get(FALSE):
            return K.by_contradiction(self.goal, absurd)
        if self.goal in self.facts:
            return self.facts[self.goal]
        goal = self.goal if side(self.goal) is not None else FALSE
        proof = self.linear.contradiction if goal is FALSE else self.linear.prove(goal) or by_signs(self.linear, goal)
        if proof is None and effort:
            facts = self.comparisons()
            if self._tried.get(effort) == len(facts) or not _has_products(goal, facts):
                return None
            self._tried[effort] = len(facts)
            session = self.context.session
            refute = partial(nonlinear, effort=effort, budget=session.budget.arithmetic, memory=session.memory)

            def absurdity(denial: Theorem) -> Theorem | None:
                if goal.op == "eq" and (absurd := self.linear.refute(denial)):  # one of its halves
                    return absurd
                return refute([denial] * (goal is not FALSE) + facts)

            proof = by_refutation(goal, absurdity)
        return proof and (proof if goal is self.goal else K.by_contradiction(self.goal, proof))


def _theory_facts(context: Context, atom: Term) -> list[Theorem | None]:
    facts = context.session.theory.facts.get(atom.op)
    return context.remember(("facts", atom), lambda: list(facts(context, atom))) if facts else []


def _links(literals: Iterable[Theorem]) -> dict[Hashable, list[Theorem]]:
    """The comparisons by their atoms, and the other facts by the unknown functions in them."""
    links: dict[Hashable, list[Theorem]] = {}
    for fact in literals:
        for key in _keys(fact.conclusion):
            links.setdefault(key, []).append(fact)
    return links


@lru_cache(maxsize=1 << 11)
def _keys(formula: Term) -> Sequence[Hashable]:
    poly = side(formula)
    if poly is None:
        return list(dict.fromkeys(map(head, applications(formula))))
    atoms = [a for a in poly.atoms() if a.op != "var" or (a,) in poly.terms or len(poly.terms) <= 3]
    return list(dict.fromkeys(b for a in atoms for b in (ground_atoms(a) if a.op in ("max", "floor") else [a])))


@lru_cache(maxsize=1 << 10)
def _guarded(formula: Term) -> list[Term]:
    """The arguments of its inverses, roots and logarithms."""
    return [key.args[0] for key in _keys(formula) if type(key) is Term and key.op in ("inv", "sqrt", "log")]


@lru_cache(maxsize=1 << 10)
def _compound_atoms(comparison: Term) -> set[Term]:
    return {atom for monomial in (side(comparison) or K.UNIT).terms for atom in monomial if atom.op != "var"}


def _is_existential(formula: Term) -> bool:
    """It says that some real or vector exists."""
    return formula.op == "not" and formula.args[0].op == "forall" and formula.args[0].args[0].sort[0] != INT


def _has_products(goal: Term, facts: list[Theorem]) -> bool:
    polys = (side(formula) for formula in (goal, *(fact.conclusion for fact in facts)))
    return any(len(monomial) > 1 for poly in polys if poly is not None for monomial in poly.terms)
