"""Random uses of the kernel's rules, right and wrong."""

from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Product, Rejected, by_key, polynomial
from regretless.terms import *
from trials.naive import Cautious, Total, Unsure
from trials.terms import REALS, SHAPES, Maker, curried, k, n, values_at, x, y

AXIOMS = [name for name in K.AXIOMS if not name.startswith("path")]  # the naive evaluator takes no limits


class Walk:
    """Applies rules to earlier theorems. Arguments are chosen to fit more often than not."""

    def __init__(self, rng):
        self.rng, self.maker = rng, Maker(rng, unbounded=False)
        self.theorems = [K.TRUTH]

    def term(self, sort):
        sort = self.rng.choice([INT, REAL]) if sort in (INT, REAL) and self.rng.random() < 0.3 else sort
        return lower(self.maker.of_sort(sort, self.rng.choice([0, 0, 1])))

    def theorem(self, *ops):
        fitting = [theorem for theorem in self.theorems if theorem.conclusion.op in ops]
        return self.rng.choice((fitting or self.theorems)[-6:])

    def of(self, formula):
        """A theorem with this conclusion, if only by assuming it; now and then some other theorem."""
        if self.rng.random() < 0.1:
            return self.theorem()
        return next((t for t in self.theorems if t.conclusion is K.normal(formula)), None) or K.assume(formula)

    def assumption(self, theorem):
        return self.rng.choice(sorted(theorem.assumptions, key=by_key) or [self.term(BOOL)])

    def assume(self):
        return K.assume(self.term(BOOL))

    def axiom(self):
        axiom = K.axiom(self.rng.choice(AXIOMS))
        variables = [v for v in sorted(axiom.conclusion.free, key=by_key) if v.sort != LAW and v not in SHAPES]
        return K.instantiate(axiom, {variable: self.term(variable.sort) for variable in variables})

    def discharge(self):
        return K.discharge(self.assumption(theorem := self.theorem()), theorem)

    def modus_ponens(self):
        implication = self.theorem("implies")
        return K.modus_ponens(implication, self.of((implication.conclusion.args or [TRUE])[0]))

    def conjoin(self):
        return K.conjoin(self.theorem(), self.theorem())

    def split(self):
        return self.rng.choice(K.split(self.theorem("and")))

    def contradiction(self):
        return K.contradiction(theorem := self.theorem(), self.of(K.negate(theorem.conclusion)))

    def by_contradiction(self):
        return K.by_contradiction(K.negate(self.assumption(theorem := self.theorem("false"))), theorem)

    def generalize(self):
        theorem, variable = self.theorem(), self.rng.choice([x, y, n, k])
        binder = var("z", self.rng.choice([variable.sort, REAL]))
        goal = node("forall", lam(binder, replace(theorem.conclusion, {variable: binder})))
        return K.generalize(goal, variable, theorem)

    def specialize(self):
        return K.specialize(self.theorem("forall"), self.term(INT))

    def instantiate(self):
        variable = self.rng.choice([x, y, n, k])
        return K.instantiate(self.theorem(), {variable: self.term(variable.sort)})

    def congruence(self):
        sort = self.rng.choice([INT, REAL])
        old, new = self.term(sort), self.term(sort)
        return K.congruence(self.of(node("eq", old, new)), old, new, self.term(Fn(sort, BOOL)))

    def induction(self):
        """Past 3 the property is true, so that a finite universe can judge it."""
        j = var("j", INT)
        motive = lam(j, node("implies", node("le", j, num(3)), apply(self.term(Fn(INT, BOOL)), j)))
        return K.induction(motive, self.term(INT))

    def arithmetic(self):
        """Facts add up to at least 0. Their sum is denied, rightly or by a little too little."""
        facts = [self.theorem("le", "lt") for _ in range(2)]
        if any(fact.conclusion.op not in ("le", "lt") for fact in facts):
            raise Rejected("no facts yet")
        products = [Product(fmpq(1), facts[:1]), Product(fmpq(2), facts, polynomial(self.term(REAL)))]
        total = expansion(products) - Poly.number(self.rng.choice([0, 0, Fraction(1, 2)]))
        denial = K.assume(node(self.rng.choice(["le", "lt"]), total.term(), ZERO))
        return K.arithmetic([*products, Product(fmpq(1) if total.is_constant() else total.content(), [denial])])

    def enclose(self):
        box = {v: tuple(sorted(map(K.rational, self.rng.sample(REALS, 2)))) for v in (x, y, n, k)}
        term = lower(self.maker.real(2))
        return K.enclose(term, {variable: box[variable] for variable in box if variable in term.free}, 20)


RULES = [name for name in vars(Walk) if name in K.__all__]


def walk(rng, length=40):
    """Yields the rule of each theorem that was made and could be judged at some point."""
    walker, models = Walk(rng), [Cautious(curried(values_at(rng))) for _ in range(6)]
    for _ in range(length):
        rule = rng.choice(RULES)
        with suppress(Rejected, SortError):
            theorem, judged = getattr(walker, rule)(), False
            if sum(1 for _ in subterms(theorem.conclusion)) > 150:
                continue
            walker.theorems.append(theorem)
            for model in models:
                with suppress(Unsure):
                    holds = model.value(theorem.conclusion)
                    assumptions = sorted(theorem.assumptions, key=by_key)
                    assert holds or not all(map(model.value, assumptions)), f"{rule}: {assumptions} {theorem}"
                    judged = True
            if judged:
                yield rule


def sequence(rng):
    return "sound" if list(walk(rng)) else "skipped"


def expansion(products):
    total = Poly()
    for weight, facts, root in products:
        part = (root * root).scale(weight)
        for fact in facts:
            part *= polynomial(fact.conclusion.args[1])
        total += part
    return total


def certificate(rng):
    """A right certificate is accepted, and no corruption of it is."""
    model = Total({x: lambda _: Fraction(1, 2), y: lambda _: Fraction(-2)})

    def vanishing():
        """A polynomial that is 0 at the model's point."""
        monomials = rng.sample([(x,), (y,), (x, x), (x, y), (y, y)], 2)
        poly = Poly.sum(Poly.product(*atoms).scale(rng.choice([-3, -1, 1, 2])) for atoms in monomials)
        return poly - Poly.number(Fraction(model.value(poly.term())))

    def fact(op, poly):
        return K.assume(node(op, ZERO, poly.term()))

    first, second, equation = fact("le", vanishing()), fact("le", vanishing()), fact("eq", vanishing())
    side, multiplier = polynomial(equation.conclusion.args[1]), vanishing() - UNIT
    products = [
        Product(fmpq(rng.randint(1, 9), 4), *rest) for rest in ([[first]], [[first, second]], [[], vanishing()])
    ]
    total = expansion(products) + multiplier * side
    if total.is_constant():
        return "skipped"
    denial = Product(total.content(), [fact("lt", -total)])
    right, multiples = [*products, denial], [(multiplier, equation)]
    assert K.arithmetic(right, multiples).assumptions == {
        t.conclusion for t in (first, second, equation, *denial.facts)
    }

    hair, (chosen, *others) = fmpq(1, 10 ** rng.choice([1, 17, 60])), rng.sample(right, len(right))
    corruptions = {
        "a weak denial": ([*products, denial._replace(facts=[fact("le", -total)])], multiples),
        "a shifted denial": ([*products, denial._replace(facts=[fact("lt", Poly.number(hair) - total)])], multiples),
        "a weight": ([chosen._replace(weight=chosen.weight + hair), *others], multiples),
        "a root": ([chosen._replace(root=chosen.root + Poly.number(hair)), *others], multiples),
        "a lost product": (others, multiples),
        "a negative weight": ([*right, Product(-hair)], multiples),
        "a multiplier": (right, [(multiplier + Poly.number(hair), equation)]),
        "an inequality for an equation": (right, [(multiplier, fact("le", side))]),
    }
    for name, corrupted in corruptions.items():
        with suppress(Rejected):
            K.arithmetic(*corrupted)
            raise AssertionError(f"a certificate was accepted with {name}")
    return "rejected"
