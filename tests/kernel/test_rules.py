"""Each rule proves what it should, and rejects its nearest misuse."""

import copy
import dataclasses
import pickle
import weakref
from fractions import Fraction

import pytest
from flint import fmpq

from regretless import kernel as K
from regretless.checking.claims import read_statement
from regretless.kernel import Poly, Product, Rejected, polynomial
from regretless.tactics import prove_statement, prove_vacuous
from regretless.tactics.core.derived import core
from regretless.terms import BOOL, FALSE, INT, REAL, SortError, lam, make, node, num, var
from regretless.terms.expr import Expr, function
from regretless.terms.vocabulary import exp, for_all, log, sqrt

x, y = Expr(var("x")), Expr(var("y"))
n = Expr(var("n", INT))
p, q = var("p", BOOL), var("q", BOOL)
ONE = fmpq(1)


def assumed(formula):
    return K.assume(core(formula))


def test_assume_keeps_the_assumption_and_needs_a_whole_formula():
    assert K.assume(p).assumptions == {p}
    for bad in (x.term, make("bound", (), (0, BOOL))):
        with pytest.raises(Rejected):
            K.assume(bad)


def test_discharge_removes_only_the_assumption_named():
    assert not K.discharge(p, K.assume(p)).assumptions
    assert K.discharge(q, K.assume(p)).assumptions == {p}
    with pytest.raises(SortError):
        K.discharge(x.term, K.assume(p))


def test_modus_ponens_needs_the_condition_and_not_the_consequence():
    implication = K.assume(node("implies", p, q))
    assert K.modus_ponens(implication, K.assume(p)).conclusion is q
    for wrong in ((implication, K.assume(q)), (K.assume(node("and", p, q)), K.assume(p))):
        with pytest.raises(Rejected, match="modus_ponens"):
            K.modus_ponens(*wrong)


def test_conjoin_takes_theorems_and_split_takes_a_conjunction():
    both = K.conjoin(K.assume(p), K.assume(q))
    assert [half.conclusion for half in K.split(both)] == [p, q]
    assert K.split(both)[0].assumptions == {p, q}
    with pytest.raises(Rejected, match="split"):
        K.split(K.assume(node("implies", p, q)))

    class Lookalike:
        conclusion, assumptions, tags = FALSE, frozenset(), frozenset()

    with pytest.raises(Rejected, match="not a theorem"):
        K.conjoin(K.TRUTH, Lookalike())


def test_a_contradiction_needs_exact_opposites():
    assert K.contradiction(assumed(x >= 0), assumed(x < 0)).conclusion is FALSE
    with pytest.raises(Rejected, match="contradiction"):
        K.contradiction(assumed(x >= 0), assumed(x <= 0))


def test_by_contradiction_needs_false_and_discharges_only_the_negation():
    absurd = K.contradiction(assumed(x >= 0), assumed(x < 0))
    assert K.by_contradiction(core(x >= 0), absurd).assumptions == {core(x >= 0)}
    assert len(K.by_contradiction(core(y >= 0), absurd).assumptions) == 2
    with pytest.raises(Rejected, match="by_contradiction"):
        K.by_contradiction(p, K.TRUTH)


def test_generalize_needs_an_arbitrary_variable_of_the_whole_sort():
    law = core(for_all(lambda s: exp(s + y) == exp(s) * exp(y)))
    assert K.generalize(law, x.term, K.axiom("exp_add")).conclusion is law
    with pytest.raises(Rejected, match="free"):
        K.generalize(core(for_all(lambda s: s >= 0)), x.term, assumed(x >= 0))
    with pytest.raises(Rejected, match="free"):
        K.generalize(core(for_all(lambda s: s == x)), x.term, K.TRUTH)
    with pytest.raises(Rejected, match="sort"):  # true of integers alone
        K.generalize(core(for_all(lambda s: 2 * s != 1)), n.term, K.TRUTH)


def test_specialize_keeps_reals_out_of_a_statement_on_integers():
    on_integers = K.assume(node("forall", core(function(lambda k: k * k >= k, INT))))
    assert K.specialize(on_integers, n.term).conclusion is core(n * n >= n)
    with pytest.raises(SortError):
        K.specialize(on_integers, num(Fraction(1, 2)))
    with pytest.raises(Rejected, match="specialize"):
        K.specialize(K.assume(p), n.term)


def test_instantiate_leaves_assumed_variables_and_sorts_alone():
    assert K.instantiate(K.axiom("exp_add"), {x.term: y.term}).conclusion is core(exp(2 * y) == exp(y) ** 2)
    with pytest.raises(Rejected, match="assumption"):
        K.instantiate(assumed(x >= 0), {x.term: num(-1)})
    with pytest.raises(SortError):
        K.instantiate(K.axiom("power_step"), {n.term: x.term})


def test_congruence_needs_that_very_equation():
    motive = core(function(lambda s: exp(s) <= 2))
    rule = K.congruence(assumed(x == y), x.term, y.term, motive)
    assert rule.conclusion is core((exp(x) <= 2) >> (exp(y) <= 2))
    for wrong in (x <= y, x == -y):
        with pytest.raises(Rejected, match="congruence"):
            K.congruence(assumed(wrong), x.term, y.term, motive)


def test_induction_is_on_integers_from_an_integer():
    assert K.induction(core(function(lambda k: k >= 0, INT)), num(0)).conclusion.op == "implies"
    for motive, start in ((function(lambda s: s >= 0, REAL), num(0)), (function(lambda k: k >= 0, INT), x.term)):
        with pytest.raises(Rejected, match="induction"):
            K.induction(core(motive), start)


def test_arithmetic_accepts_a_square_against_a_strict_fact():
    denial = assumed(x * x < 0)
    assert K.arithmetic([Product(ONE, [denial]), Product(ONE, root=polynomial(x.term))]).conclusion is FALSE


@pytest.mark.parametrize(
    "products",
    [
        [Product(ONE, [assumed(x * x <= 0)]), Product(ONE, root=polynomial(x.term))],  # x = 0 fits
        [Product(fmpq(-1))],
        [Product(-1.0)],
        [Product(ONE, [assumed(x > 0)]), Product(ONE, [assumed(y < 0)])],
        [Product(fmpq(0), [assumed(x > 0)])],
        [Product(ONE, [assumed(x > 0)], Poly())],
        [Product(ONE, [assumed(x > 0)], polynomial(y.term)), Product(ONE, [assumed(x * y * y <= 0)])],  # y = 0 fits
        [Product(ONE, [assumed(x != 0)])],
        [Product(ONE, [assumed(x > 0)]), Product(ONE, [assumed(x < Fraction(1, 10**40))])],
        [],
    ],
)
def test_arithmetic_rejects_what_is_no_contradiction(products):
    with pytest.raises(Rejected, match="arithmetic"):
        K.arithmetic(products)


def test_only_an_equation_takes_a_multiplier_of_any_sign():
    positive = Product(ONE, [assumed(x > 0)])
    assert K.arithmetic([positive], [(-K.UNIT, assumed(x == 0))]).conclusion is FALSE
    with pytest.raises(Rejected, match="arithmetic"):
        K.arithmetic([positive], [(-K.UNIT, assumed(x >= 0))])


def test_an_enclosure_rounds_outwards():
    tiny = fmpq(1, 2**100)
    low, high = K.interval(exp(x).term, {x.term: (tiny, tiny)}, 300)
    assert 1 + tiny < low < high < 1 + tiny + tiny * tiny
    assert K.interval(exp(x).term, {x.term: (tiny, tiny)}, 30)[1] > 1 + tiny
    assert K.interval(node("pow", x.term, num(2)), {x.term: (fmpq(-1), fmpq(2)), num(2): (ONE, fmpq(3))}) == (0, 4)


@pytest.mark.parametrize("term", [log(x), sqrt(x), Expr(node("inv", x.term)), exp(x * 10**9), x + y])
def test_enclose_rejects_a_pole_a_huge_value_and_an_unbounded_variable(term):
    with pytest.raises(Rejected, match="enclose"):
        K.enclose(term.term, {x.term: (fmpq(-1), ONE)})


def test_an_unknown_axiom_is_rejected():
    with pytest.raises(Rejected, match="axiom"):
        K.axiom("false")


def test_a_citation_stays_on_everything_above_it_and_a_label_hides_only_lemmas():
    lemma = K.label("inner", K.conjoin(K.cite("farkas", p), K.axiom("floor")))
    outer = K.split(K.label("outer", lemma))[0]
    assert (outer.uses, outer.cites, outer.axioms) == ({"outer"}, {"farkas"}, {"floor"})
    with pytest.raises(Rejected, match="label"):
        K.label("open", K.assume(p))
    with pytest.raises(Rejected):
        K.cite("a number", x.term)


@pytest.mark.parametrize(
    "forge",
    [
        lambda: K.Theorem(),
        lambda: K.Theorem(FALSE, frozenset(), frozenset()),
        lambda: copy.copy(K.TRUTH),
        lambda: copy.deepcopy(K.TRUTH),
        lambda: pickle.dumps(K.TRUTH),
        lambda: dataclasses.replace(K.TRUTH, conclusion=FALSE),
        lambda: setattr(K.TRUTH, "conclusion", FALSE),
        lambda: delattr(K.TRUTH, "conclusion"),
        lambda: type("Mine", (K.Theorem,), {}),
        lambda: setattr(K.TRUTH.conclusion, "op", "false"),
        lambda: K.AXIOMS.__setitem__("false", FALSE),
        lambda: polynomial(x.term).terms.__setitem__((), ONE),
        lambda: setattr(polynomial(x.term), "terms", {}),
    ],
)
def test_a_theorem_cannot_be_made_or_changed_by_accident(forge):
    with pytest.raises((Rejected, TypeError, AttributeError)):
        forge()


def test_a_bound_variable_has_the_sort_of_its_binder():
    with pytest.raises(SortError):
        make("lam", (make("bound", (), (0, INT)),), (REAL, "s"))
    with pytest.raises(SortError):
        lam(num(1), x.term)


def test_only_a_closed_proof_of_that_very_statement_establishes_it():
    guarded, bare = (read_statement("x/x == 1", given, infer=True) for given in (["x > 0"], []))
    proof = prove_statement(guarded)
    assert K.establishes(proof, guarded)
    assert not K.establishes(proof, bare)
    assert not K.establishes(K.assume(bare.formula), bare)
    assert not K.establishes_vacuous(proof, guarded)
    empty = read_statement("x == 5", ["x > 0", "x < 0"], infer=True)
    assert K.establishes_vacuous(prove_vacuous(empty), empty)


def test_a_term_is_one_object_while_it_lives_and_is_not_kept_alive():
    term = make("exp", (make("exp", (num(Fraction(7, 123457)),)),))
    assert pickle.loads(pickle.dumps(term)) is term
    with pytest.raises(AttributeError):
        term.op = "log"
    parts, key, alive = (term.op, term.args), term.key, weakref.ref(term)
    del term
    assert alive() is None
    assert make(*parts).key == key
