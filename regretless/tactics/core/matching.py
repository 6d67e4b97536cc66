"""Universal and conditional facts as rules, and the matching that decides where to use them.

Matching only proposes values, so it can be lenient: a bound variable matches anything, and the kernel does the rest.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product

from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.derived import ground_atoms, side
from regretless.tactics.memory import lazy
from regretless.terms import BOOL, HISTORY, INT, REAL, VECTOR, Fn, Term, conjuncts, fits, substitute, subterms
from regretless.terms.trees import redraw

Binding = dict[Term, Term]
MAX_BINDINGS = 16  # of one rule at one atom


@lru_cache(maxsize=1 << 12)
def head(atom: Term) -> Hashable:
    """The unknown that an atom applies, or else its operator."""
    if atom.op not in ("app", "var"):
        return atom.op
    while atom.op == "app":
        atom = atom.args[0]
    return atom


def quotient(top: Poly, bottom: Poly) -> tuple[Poly, Poly]:
    """Division with remainder."""
    if bottom.is_constant():
        return top.scale(1 / bottom.constant), Poly()
    atoms = list(dict.fromkeys([*bottom.atoms(), *top.atoms()]))
    whole, rest = divmod(top.to_flint(atoms), bottom.to_flint(atoms))
    return Poly.from_flint(whole, atoms), Poly.from_flint(rest, atoms)


@lru_cache(maxsize=1 << 11)
def applications(term: Term) -> list[Term]:
    """The applications of unknown functions anywhere in a term."""
    return [part for part in subterms(term) if part.op == "app" and not isinstance(part.sort, Fn)]


class Atoms(dict[Term, int]):
    """The atoms around a goal, each with its distance from it. They are only ever added to."""

    def __init__(self) -> None:
        self._parts: dict[Hashable, dict[Term, None]] = {}
        self._indexed = 0
        self.matches: dict[Hashable, list[Binding]] = {}  # of rules' patterns, while no atom with their head is added

    def parts(self, wanted: Hashable) -> Collection[Term]:
        """The atoms with this head, and such applications within atoms."""
        if self._indexed < len(self):
            for atom in islice(self, self._indexed, None):
                for part in (atom, *applications(atom)):
                    self._parts.setdefault(head(part), {})[part] = None
            self._indexed = len(self)
        return self._parts.get(wanted, ())


class Rule:
    """A theorem `guard implies guard implies ... conclusion`, for all values of `variables`."""

    def __init__(self, theorem: Theorem, variables: Sequence[Term], guards: int, effort: int) -> None:
        self.theorem, self.guards, self.effort = theorem, guards, effort  # `effort` is spent on each guard
        self.variables = [variable for variable in variables if variable in theorem.conclusion.free]
        self.conclusion = theorem.conclusion
        self.conditions: list[Term] = []
        for _ in range(guards):
            self.conditions += conjuncts(self.conclusion.args[0])
            self.conclusion = self.conclusion.args[1]
        self.instances: dict[frozenset, Theorem] = {}  # the last conclusion that was drawn at each binding
        self._matches: dict[tuple[Term | None, ...], list[Binding]] = {}
        self._mentioned: dict[Term, list[Term]] = {}  # the variables of each pattern
        self._starts: dict[Term, list[tuple[Term, Binding, bool]]] = {}

    def conditions_at(self, binding: Binding) -> Iterator[Term]:
        return (normal(substitute(condition, binding)) for condition in self.conditions)

    def _patterns(self, atoms: Sequence[Term]) -> list[Term]:
        return [atom for atom in atoms if head(atom) not in self.variables and not atom.free.isdisjoint(self.variables)]

    @lazy
    def triggers(self) -> list[Term]:
        """The rule is tried on atoms that look like one of these."""
        poly = side(self.conclusion)
        if poly is None and not self.variables:
            return []
        atoms = applications(self.conclusion) if poly is None else poly.atoms()
        if poly is not None and all(atom.op == "var" and atom.sort == INT for atom in atoms) or not atoms:
            atoms = [*atoms, *ground_atoms(self.theorem.conclusion), *applications(self.theorem.conclusion)]
        return self._patterns(atoms) or [atom for atom in atoms if atom not in self.variables]

    @lazy
    def _others(self) -> list[Term]:
        whole = self.theorem.conclusion
        return self._patterns(list(dict.fromkeys([*self.triggers, *ground_atoms(whole), *applications(whole)])))

    def bindings(self, atom: Term, others: Atoms, indices: Sequence[Term]) -> Iterator[Binding]:
        """Values for every variable that make the rule speak of `atom`."""
        return islice(self._bindings(atom, others, indices), MAX_BINDINGS)

    def _bindings(self, atom: Term, others: Atoms, indices: Sequence[Term]) -> Iterator[Binding]:
        if atom not in self._starts:
            self._starts[atom] = list(self._start(atom))
        for trigger, found, is_checked in self._starts[atom]:
            if len(found) == len(self.variables):
                yield found
                continue
            for whole in self._complete(found, self._others, others, indices):
                if (is_checked or self._produces(trigger, whole, atom)) and self._stays_within(found, whole, others):
                    yield whole

    def _start(self, atom: Term) -> Iterator[tuple[Term, Binding, bool]]:
        """What the atom alone determines, and whether that is already known to produce it."""
        for trigger in (trigger for trigger in self.triggers if head(trigger) == head(atom)):
            for found in self._match(trigger, atom, {}):
                missing = [variable for variable in self.variables if variable not in found]
                has_history = any(variable.sort == HISTORY for variable in self.variables)
                is_checked = not missing or (trigger.free.isdisjoint(missing) and not has_history)
                if not is_checked or self._produces(trigger, found, atom):
                    yield trigger, found, is_checked

    def _stays_within(self, matched: Binding, whole: Binding, atoms: Atoms) -> bool:
        """Reals and vectors that one atom does not determine are guesses, kept only if they bring in no new term."""
        if side(self.conclusion) is None or all(v in matched or v.sort in (INT, HISTORY) for v in whole):
            return True
        values = (normal(substitute(trigger, whole)) for trigger in self.triggers if trigger.op != "sum")
        return all(atom in atoms for value in values if value.sort != BOOL for atom in polynomial(value).atoms())

    def _produces(self, trigger: Term, binding: Binding, atom: Term) -> bool:
        if trigger.op == "app" or trigger.sort == BOOL:
            return True
        if not atom.free <= trigger.free.union(*[value.free for value in binding.values()]):
            return False
        if any(variable.sort == HISTORY and value.op != "var" for variable, value in binding.items()):
            return set(map(head, applications(atom))) <= set(map(head, applications(substitute(trigger, binding))))
        return atom in polynomial(substitute(trigger, binding)).atoms()

    def _complete(
        self, binding: Binding, patterns: list[Term], atoms: Atoms, indices: Sequence[Term]
    ) -> Iterator[Binding]:
        missing = [variable for variable in self.variables if variable not in binding]
        for position, pattern in enumerate(patterns if missing else ()):
            if not pattern.free.isdisjoint(missing) and (extensions := self._extensions(pattern, binding, atoms)):
                for found in extensions:
                    yield from self._complete(binding | found, patterns[position + 1 :], atoms, indices)
                return
        sorts = (INT, HISTORY, VECTOR) if self.conclusion.op != "not" else [variable.sort for variable in missing]
        for values in product(*[[i for i in indices if i.sort == v.sort in sorts] for v in missing]):
            yield {**binding, **dict(zip(missing, values, strict=True))}

    def _extensions(self, pattern: Term, binding: Binding, atoms: Atoms) -> list[Binding]:
        """The matches of a pattern at any of the atoms that give one more variable a value."""
        mentioned, targets = self._variables_of(pattern), atoms.parts(head(pattern))
        key = (self, pattern, len(targets), *map(binding.get, mentioned))
        if key not in atoms.matches:
            known = {variable: binding[variable] for variable in mentioned if variable in binding}
            matches = [found for target in targets for found in self._match(pattern, target, known)]
            atoms.matches[key] = _distinct([found for found in matches if len(found) > len(known)])
        return atoms.matches[key]

    def _variables_of(self, pattern: Term) -> list[Term]:
        if pattern not in self._mentioned:
            self._mentioned[pattern] = [variable for variable in self.variables if variable in pattern.free]
        return self._mentioned[pattern]

    def _match(self, pattern: Term, target: Term, binding: Binding) -> list[Binding]:
        mentioned = self._mentioned.get(pattern) or self._variables_of(pattern)
        key = (pattern, target, *map(binding.get, mentioned))
        if (matches := self._matches.get(key)) is None:
            known = {variable: binding[variable] for variable in mentioned if variable in binding}
            matches = self._matches[key] = self._match_anew(pattern, target, known, mentioned)
        return [binding | found for found in matches] if matches and binding else matches

    def _match_anew(self, pattern: Term, target: Term, binding: Binding, mentioned: list[Term]) -> list[Binding]:
        unbound = [variable for variable in mentioned if variable not in binding]
        is_open = pattern.op == target.op and pattern.op not in ("vec", "var") and head(pattern) not in mentioned
        if not unbound and not (is_open and any(variable.sort == HISTORY for variable in mentioned)):
            return self._compare(pattern, target, binding, mentioned)
        if pattern in unbound:
            return [binding] if target.depth else [{**binding, pattern: target}] * fits(target.sort, pattern.sort)
        if pattern.op == "lam" and pattern.args[0].op == "app" and pattern.args[0].args[0] in unbound:
            body = target.args[0] if target.op == "lam" else target
            simple = body.op == "app" and body.args[1].op == "bound" and not body.args[0].depth
            return self._match(pattern.args[0].args[0], body.args[0] if simple else target, binding)
        if pattern.op != target.op and not fits(target.sort, REAL):
            return [binding]
        if pattern.op in ("add", "mul", "max") or (target.op in ("add", "mul") and fits(pattern.sort, REAL)):
            return self._solve(pattern, target, binding, unbound) or self._match_parts(pattern, target, binding)
        if pattern.op != target.op or (pattern.op == "app" and head(pattern) in unbound):
            return [binding]
        found = [binding]
        for part, other in zip(pattern.args, target.args, strict=True):
            found = [more for partial in found for more in self._match(part, other, partial)]
        return found

    def _compare(self, pattern: Term, target: Term, binding: Binding, mentioned: list[Term]) -> list[Binding]:
        if pattern.op == target.op == "var" and not mentioned:
            return [binding] * (pattern is target)
        if pattern.depth or target.depth or normal(substitute(pattern, binding)) is target:
            return [binding]
        if pattern.op == "app" and (history := pattern.args[0]) in mentioned and history.sort == HISTORY:
            return [{**binding, history: redraw(binding[history], substitute(pattern.args[1], binding), target)}]
        if pattern.op == target.op == "vec" and target.args[1].args[0].op != "app":  # it sees more of the history
            histories = [variable for variable in mentioned if variable.sort == HISTORY == target.sort]
            return [{**binding, **dict.fromkeys(histories[:1], target.args[1])}]
        return [binding] * any(isinstance(variable.sort, Fn) for variable in mentioned)

    def _solve(self, pattern: Term, target: Term, binding: Binding, unbound: list[Term]) -> list[Binding]:
        """Match a * x + b against the target, for one unknown x."""
        if len(unbound) != 1 or pattern.depth or target.depth or isinstance(unbound[0].sort, Fn):
            return []
        unknown = unbound[0]
        poly = polynomial(substitute(pattern, binding))
        slope, offset = quotient(poly, Poly.product(unknown))
        if not slope.terms or unknown in slope.term().free | offset.term().free:
            return []
        value, rest = quotient(polynomial(target) - offset, slope)
        return [{**binding, unknown: value.term()}] * (not rest.terms and fits(value.term().sort, unknown.sort))

    def _match_parts(self, pattern: Term, target: Term, binding: Binding) -> list[Binding]:
        """Match the atoms of a sum, product or maximum in any order, skipping those with no counterpart."""
        if pattern.op == target.op == "max":
            orders = (target.args, target.args[::-1])
            firsts = [(found, b) for a, b in orders for found in self._match(pattern.args[0], a, binding)]
            return _distinct([more for found, b in firsts for more in self._match(pattern.args[1], b, found)])
        found, targets = [binding], polynomial(target).atoms()
        for part in self._patterns(polynomial(pattern).atoms()):
            similar = [other for other in targets if head(other) == head(part)]
            found = _distinct([m for b in found for other in similar for m in self._match(part, other, b)]) or found
        return found[:MAX_BINDINGS]


def _distinct(bindings: list[Binding]) -> list[Binding]:
    return list({frozenset(each.items()): each for each in bindings}.values()) if len(bindings) > 1 else bindings
