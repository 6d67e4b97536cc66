"""Sums, products and maxima over a range.

The normal form has already split a sum into sums of monomials. Here each loses its last term, or all but the one that
an indicator picks; and it is related to the others by splitting, shifting and telescoping. `Range` lets `termwise` go
under it.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, permutations, product

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, core, ground_atoms, instance, side
from regretless.tactics.core.matching import Atoms, Rule, head, quotient
from regretless.tactics.core.method import EFFORTS, FULL, ROUTINE, THOROUGH, Method, Theory
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.problem import Problem
from regretless.tactics.core.rewriting import parts, rewrite_body, simplify
from regretless.tactics.theories import sum_lemmas as lemmas
from regretless.tactics.theories.exponentials import EXPONENTIALS
from regretless.tactics.theories.lemmas import axiom
from regretless.tactics.theories.termwise import (
    WRITTEN_TERMS,
    Binder,
    equal_wholes,
    lifted_facts,
    rewrite_under,
    separate,
    sign,
    termwise,
)
from regretless.terms import INT, ONE, ZERO, Term, apply, conjunction, lam, node, open_binder, var, within
from regretless.terms.expr import Expr, function

MAX_PEELED = 4  # last terms taken off a range


@dataclass(frozen=True)
class Range(Binder):
    op = "sum"
    sort = INT

    def guard(self, variable: Term) -> Term:
        return within(variable, *self.parameters)

    def lemma(self, context: Context, relation: str, body: Term) -> Theorem | None:
        low, high = self.parameters
        theorem = instance(lemmas.sum_sign(relation), low=low, high=high, u=body)
        return context.meet(theorem) if relation == "lt" else theorem

    def exchange(self, context: Context, inner: Binder, body: Term) -> Theorem | None:
        if not isinstance(inner, Range):
            return inner.exchange(
                context, self, function(lambda h: function(lambda i: Expr(body)(i, h), INT), inner.sort).term
            )
        names = ("low", "high", "low2", "high2")
        return instance(lemmas.sum_swap(), w=body, **dict(zip(names, self.parameters + inner.parameters, strict=True)))

    def shares(self, context: Context, inside: Poly, rest: Poly, variable: Term) -> Iterator[tuple[Equation, Poly]]:
        """A multiple of the number of terms; or all of the rest, spread by weights that add up to 1."""
        count = simplify(context, normal(self.over(lam(variable, ONE)))).reversed()
        length = polynomial(count.old)
        share = quotient(rest, length)[0] if rest.terms and length.terms else Poly()
        if share.terms:
            yield count.times(share.term()), share
        for unit in self.units(context, inside, variable) if rest.terms else ():
            yield unit.times(rest.term()), separate(polynomial(unit.new), self, variable)[0] * rest
        yield Equation.trivial(ZERO), Poly()
        reciprocal = normal(node("inv", count.old))
        if (
            rest.terms
            and reciprocal in (inside + rest).atoms()
            and (unit_ := context.use(K.axiom("inverse"), x=count.old))
        ):
            even = rest * polynomial(reciprocal)
            spread = Equation(ONE, normal(node("mul", count.old, reciprocal)), unit_).times(rest.term())
            yield spread.then(count.times(even.term())), even

    def units(self, context: Context, inside: Poly, variable: Term) -> Iterator[Equation]:
        """Equations 1 == a sum, whose terms are weights that occur in the body."""
        for atom in inside.atoms():
            if atom.op == "inv" and not separate(polynomial(atom.args[0]), self, variable)[1].terms:
                if proof := context.use(K.axiom("inverse"), x=atom.args[0]):
                    yield Equation(ONE, normal(node("mul", atom.args[0], atom)), proof)
            elif atom.op == "app" and variable in atom.free:
                whole = normal(self.over(lam(variable, atom)))
                if proof := context.remember(("is one", whole), partial(_stated_to_be_one, context, whole)):
                    yield Equation(ONE, whole, proof)


def _stated_to_be_one(context: Context, whole: Term) -> Theorem | None:
    problem = Problem(context, whole, ROUTINE)
    problem.expand()
    return problem.settle(node("eq", ONE, whole))


def _tidy(context: Context, atom: Term) -> Equation | None:
    """Simplify the body; shift range(a + 1, b + 1); take the last term off range(a, b + 1); pick the one term."""
    low, high, body = atom.args
    if high is ZERO and (empty := context.meet(axiom(f"{atom.op}_empty", low=low, high=high, u=body))):
        return Equation.solved(atom, empty)
    if step := _rewrite_factors(context, atom) if atom.op == "prod" else rewrite_under(context, atom):
        return step
    offset = polynomial(high).constant
    if atom.op == "sum" and offset > 0 and offset == polynomial(low).constant:
        by = int(offset.p)
        return Equation.solved(
            atom, instance(lemmas.sum_shift(), u=body, low=Expr(low) - by, high=Expr(high) - by, j=by)
        )
    if 0 < offset <= MAX_PEELED and (order := context.settle(core(Expr(low) < high))):
        unfolded = K.modus_ponens(axiom(f"{atom.op}_step", low=low, high=Expr(high) - 1, u=body), order)
        return Equation.solved(atom, unfolded)
    return _pick(context, atom) if atom.op == "sum" else None


def _rewrite_factors(context: Context, atom: Term) -> Equation | None:
    low, high, body = atom.args
    if (found := rewrite_body(context, body, lambda i: within(i, low, high))) is None:
        return None
    same = K.modus_ponens(instance(lemmas.product_equal(), low=low, high=high, u=body, v=found[0]), found[1])
    return Equation(atom, normal(node("prod", low, high, found[0])), same)


def _pick(context: Context, atom: Term) -> Equation | None:
    """A sum with a factor 1[i == j] has one term."""
    low, high, body = atom.args
    index, value = open_binder(body, atom)
    choices = {}
    for factor in polynomial(value).atoms():
        if factor.op == "ite" and factor.args[0].op == "eq" and (poly := side(factor.args[0])) is not None:
            slope = poly.terms.get((index,))
            chosen = (Poly.product(index) - poly.scale(1 / slope)).term() if slope else index
            if index not in chosen.free and chosen.sort == INT:
                choices[chosen] = factor
    if not choices:
        return None
    chosen = min(choices, key=lambda term: (len(parts(term)), term.key))
    rest = quotient(polynomial(value), Poly.product(choices[chosen]))[0].term()
    step = Equation.solved(atom, instance(lemmas.sum_delta(), low=low, high=high, j=chosen, u=lam(index, rest)))
    in_range = context.prove(within(chosen, low, high))
    return step.then(simplify(context.add(in_range), step.new)) if in_range else step


def _sum_facts(context: Context, atom: Term) -> Iterator[Theorem | None]:
    low, high, body = atom.args
    if empty := context.settle(normal(node("le", high, low))):
        yield K.modus_ponens(axiom(f"{atom.op}_empty", low=low, high=high, u=body), empty)
    elif atom.op == "prod":
        values = {"low": low, "high": high, "u": body}
        yield context.use(lemmas.product_sign("lt"), **values) or context.use(lemmas.product_sign("le"), **values)


def _extremum_facts(context: Context, atom: Term) -> Iterator[Theorem | None]:
    """A maximum is attained, and is at least each entry that the context speaks of."""
    low, high, keep, body = atom.args
    for index in dict.fromkeys((low, *[i for i in context.locals if i.sort == INT])):
        bound = axiom("bigmax", low=low, high=high, keep=keep, u=body, i=index)
        yield context.meet(bound) if index is low else (both := context.meet(bound)) and K.split(both)[0]


def _sum_signs(problem: Problem) -> Iterator[Theorem | None]:
    for atom in problem.with_op("sum", "expect")[:24]:
        if atom.op in problem.context.session.theory.binders:
            home = problem.context.home(atom)
            yield home.remember(("sign", atom), partial(sign, home, atom))


def _ranges(problem: Problem) -> Iterator[Theorem | None]:
    """Relate sums of one sequence over different ranges, and a sum to the sum of the next terms."""
    context, atoms = problem.context, problem.with_op("sum")[:24]
    for atom in atoms:
        low, high, body = atom.args
        index, _ = open_binder(body, atom)
        following = lam(index, apply(body, node("add", index, ONE)))
        shifted = simplify(context, normal(node("sum", low, high, following))).new
        if any(other is not atom and other in atoms for other in polynomial(shifted).atoms()):
            yield context.use(lemmas.telescope(), low=low, high=high, u=body)
    for left, right in permutations(atoms, 2):
        (low, high, body), (start, end, other) = left.args, right.args
        if body is other and (low is start or high is end):
            yield context.use(lemmas.sum_split(), low=low, high=high, j=end if low is start else start, u=body)
        offset = polynomial(low) - polynomial(start)
        if offset.terms and offset == polynomial(high) - polynomial(end):
            yield instance(lemmas.sum_shift(), low=start, high=end, j=offset.term(), u=body)
    for left, right in permutations(problem.with_op("prod")[:8], 2):
        if left.args[::2] == right.args[::2] and core(Expr(left.args[1]) + 1) is right.args[1]:
            yield context.use(K.axiom("prod_step"), low=left.args[0], high=left.args[1], u=left.args[2])


def _single_terms(problem: Problem) -> Iterator[Theorem | None]:
    """A term that occurs beside a sum of nonnegative terms, or beside a maximum, is at most it."""
    context = problem.context
    for atom in problem.with_op("sum", "bigmax")[:24]:
        low, high, *keep, body = atom.args
        index = var("?term", INT)
        pattern = Rule(K.assume(normal(node("le", ZERO, apply(body, index)))), [index], 0, 0)
        others = [other for other in problem.atoms if other is not atom and other not in ground_atoms(atom)]
        heads = set(map(head, pattern.triggers))
        found = [b[index] for o in others if head(o) in heads for b in pattern.bindings(o, Atoms(), ()) if index in b]
        for position in list(dict.fromkeys(found))[:4]:
            if keep:
                both = context.use(K.axiom("bigmax"), low=low, high=high, keep=keep[0], u=body, i=position)
                yield both and K.split(both)[0]
            else:  # the sum may have lost its last term, which is perhaps the one
                up_to = partial(context.use, lemmas.sum_term(), low=low, j=position, u=body)
                yield up_to(high=high) or (up_to(high=Expr(high) + 1) if position.op == "var" else None)


def _stated_totals(problem: Problem) -> Iterator[Theorem | None]:
    """An entry in the goal is at most its array's total, where that is known and no entry is negative."""
    context, entries = problem.context, [atom for atom in problem.near(0) if atom.op == "app" and not atom.depth]
    for fact in context.literals if entries else ():
        for whole in (atom for atom in ground_atoms(fact.conclusion) if atom.op == "sum" and atom not in problem.atoms):
            low, high, body = whole.args
            for entry in entries:
                if body.args[0].op == "app" and body.args[0].args[0] is entry.args[0] and entry.args[1].sort == INT:
                    yield context.use(lemmas.sum_term(), low=low, high=high, j=entry.args[1], u=body)


def _by_one_term(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The goal's sums add up nonnegative terms, and the one at an index at hand is enough."""
    poly = side(goal) if goal.op in ("le", "lt") else None
    for atom in [atom for atom in poly.atoms() if atom.op == "sum"][:1] if poly is not None else ():
        binder, variable = Range(atom.args[:2]), context.fix(INT)[1]
        indices = [i for i in context.locals if i.sort == INT and context.settle(normal(binder.guard(i)))]
        inside, rest = separate(polynomial(goal.args[1]), binder, variable)
        for j, (moved, share) in product(indices[-2:], islice(binder.shares(context, inside, rest, variable), 1)):
            body = lam(variable, (inside + share).term())
            term = context.use(lemmas.sum_term(), low=atom.args[0], high=atom.args[1], j=j, u=body)
            enough = term and context.prove(
                K.compare(goal.op, rest - polynomial(moved.old) + polynomial(apply(body, j)))
            )
            if term and enough:
                return context.add(moved.theorem, term, enough).prove(goal)
    return None


def _weighted_positive(context: Context, goal: Term, effort: int) -> Theorem | None:
    """An average of positive numbers is positive, though some weights be 0."""
    atom = goal.args[1] if goal.op == "lt" else ZERO
    if atom.op != "sum":
        return None
    binder, variable = Range(atom.args[:2]), context.fix(INT)[1]
    for unit in binder.units(context, polynomial(apply(atom.args[2], variable)), variable):
        weights = lam(variable, separate(polynomial(unit.new), binder, variable)[0].term())
        values = {"low": atom.args[0], "high": atom.args[1], "u": atom.args[2], "v": weights}
        return context.add(unit.theorem).use(lemmas.sum_positive_with(), effort, **values)
    return None


def _by_exclusion(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A count is at most 1 if no two of its events can happen together."""
    atoms = polynomial(goal.args[1]).atoms() if goal.op == "le" else ()
    if not atoms or any(atom.op != "sum" or atom.args[:2] != atoms[0].args[:2] for atom in atoms):
        return None
    (low, high), index = atoms[0].args[:2], context.fix(INT)[1]
    term, rest = separate(-polynomial(goal.args[1]), Range((low, high)), index)
    if rest != -K.UNIT or not term.terms or any(factor.op != "ite" for factor in term.atoms()):
        return None
    required = min(term.terms, key=len)  # the indicator of p and not q has the normal form 1[p] - 1[p] 1[q]
    event = conjunction(f.args[0] if f in required else K.negate(f.args[0]) for f in term.atoms())
    rule = instance(lemmas.at_most_one(), low=low, high=high, p=lam(index, event))
    exclusive = rule.conclusion.args[1] is goal and deepen(context, rule.conclusion.args[0], THOROUGH)
    return K.modus_ponens(rule, exclusive) if exclusive else None


SUMS = EXPONENTIALS + Theory(
    rewrites={"sum": _tidy, "prod": _tidy},
    facts={"sum": _sum_facts, "prod": _sum_facts, "bigmax": _extremum_facts},
    methods=(
        WRITTEN_TERMS,
        Method("term by term", termwise, EFFORTS, nested=True),
        Method("positive average", _weighted_positive, EFFORTS, nested=True),
        Method("exclusive events", _by_exclusion, (ROUTINE,), nested=True),
        Method("one term", _by_one_term, (ROUTINE, THOROUGH, FULL), nested=True),
    ),
    binders={"sum": Range},
)
SUMS = Theory(relations=(_ranges, lifted_facts, _sum_signs, _single_terms, _stated_totals, equal_wholes)) + SUMS
