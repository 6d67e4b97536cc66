"""Each way of writing a step proves what it should, and not its nearest false neighbour."""

import pytest

from regretless import kernel
from regretless.errors import BadInput
from regretless.language import *
from regretless.tactics import Stuck
from regretless.tactics.core import search
from regretless.tactics.reasons import Unmet


@pytest.fixture(autouse=True)
def small_budgets(monkeypatch):
    monkeypatch.setattr(search, "GOALS", (100, 300, 300, 300))


def proves(author):
    result = theorem("test")(author)
    try:
        return kernel.establishes(result.prove(), result.statement)
    except Stuck:
        return False


@pytest.mark.parametrize(("bound", "is_true"), [(1, True), (Fraction(99, 100), False)])
def test_a_constant_is_spread_by_weights_that_add_up_to_one(bound, is_true):
    def mean(p: Simplex, x: Vector):
        given(x <= 1)
        show(dot(p, x) <= bound)
        have(dot(p, x) <= bound)

    assert proves(mean) == is_true


@pytest.mark.parametrize(("start", "is_true"), [(0, True), (1, False)])
def test_induction_needs_its_base_case(start, is_true):
    def counting(T: Size):
        x = real("x", T + 1)
        given(x[0] == start, every(T, lambda t: x[t + 1] <= x[t] + 1))
        show(x[T] <= T)
        by_induction(T, lambda t: x[t] <= t)

    assert proves(counting) == is_true


@pytest.mark.parametrize(("process", "is_true"), [(known, True), (revealed, False)])
def test_only_a_stake_chosen_before_the_draw_leaves_a_game_fair(process, is_true):
    def game(m: Size, T: Size):
        draws(m, T)
        stake, gain = process("stake", T), revealed("gain", T)
        given(every(T, lambda t: E_t(t, gain[t]) == 0))
        show(E(total(stake * gain)) == 0)

    assert proves(game) == is_true


def test_a_case_on_one_path_says_nothing_of_the_mean():
    def unsound(m: Size, T: Size):
        draws(m, T)
        X = random("X")
        show((X >= 0) >> (E(X) >= 0))
        with assuming(X >= 0):
            have(E(X) >= 0)

    assert not proves(unsound)


@pytest.mark.parametrize(("slope", "is_true"), [(2, True), (1, False)])
def test_a_derivative_is_checked(slope, is_true):
    def square(b: Positive):
        claim = path(lambda s: s**2 + log(1 + s), lambda s: slope * s + 1 / (1 + s), 0, b)
        show(claim)
        have(claim)

    assert proves(square) == is_true


@pytest.mark.parametrize(("bound", "is_true"), [(0, True), (1, False)])
def test_a_witness_can_be_named_and_then_forgotten(bound, is_true):
    def root(y: Real):
        given(exists(lambda s: y == s**2))
        show(y >= bound)
        for s in obtain(lambda s: y == s**2):
            calc(y).eq(s**2).ge(0)

    assert proves(root) == is_true


@theorem("test.inverse")
def inverse(u: Positive):
    show(1 / u > 0)


def test_a_lemma_is_recorded_when_used_and_its_hypotheses_must_be_met():
    @theorem("test.cited", cited=True)
    def trusted(u: Real):
        f = unknown_function("f")
        given(u > 0)
        show(f(u) >= 0)

    def user(sign):
        def author(x: Positive):
            show(unknown_function("f")(sign * x) >= 0, by=trusted(sign * x))

        return theorem("test.user")(author)

    proof = user(1).prove()
    assert proof.uses == proof.cites == {"test.cited"}
    with pytest.raises(Stuck) as stuck:
        user(-1).prove()
    assert stuck.value.unmet


def test_a_cited_constant_is_not_taken_to_be_any_constant():
    @theorem("test.cited", cited=True)
    def trusted(C: Constant, x: Positive):
        show(log(x) <= C * x)

    def author(x: Positive):
        show(log(x) <= x / 1000, by=trusted(C=Fraction(1, 1000)))

    assert not proves(author)


@pytest.mark.parametrize(("hypothesis", "is_usable"), [(lambda X: X >= 0, True), (lambda X: uniform(X, 0, 1), False)])
def test_a_citation_is_never_used_without_a_hypothesis_that_the_kernel_does_not_get(hypothesis, is_usable):
    @theorem("test.cited", cited=True)
    def trusted():
        given(hypothesis(random("X")))
        show(E(random("X")) >= 0)

    if is_usable:
        assert trusted.as_lemma().cites == {"test.cited"}
    else:
        with pytest.raises(Unmet, match="only cited"):
            trusted.as_lemma()


def test_a_result_with_a_broken_proof_cannot_be_used():
    @theorem("test.false")
    def false(x: Real):
        show(x > 0)
        have(x > 0)

    @theorem("test.user")
    def user(x: Real):
        show(x > 0, by=false)

    with pytest.raises(Stuck, match="test.false, which is not proved"):
        user.prove()


def test_a_stuck_proof_says_which_step():
    @theorem("test.chain")
    def chain(x: UnitInterval):
        show(x**2 <= 1)
        calc(x**2).le(x).le(x**2).le(1)

    with pytest.raises(Stuck) as stuck:
        chain.prove()
    assert stuck.value.step == 1


def test_a_probability_is_not_random():
    @theorem("test.event")
    def event(m: Size, T: Size):
        draws(m, T)
        show(Pr(random("X") > 0) <= 1)

    assert event.statement.conclusion.op == "le"


def late_hypothesis(x: Real):
    show(x >= 0)
    given(x > 0)


def chained(x: Real):
    show(0 <= x <= 1)


def rounded(x: Real):
    show(x >= 1 / 3)


def no_conclusion(x: Real):
    given(x > 0)


def bare_parameter(x):
    show(x > 0)


def escaped_index(x: Series, T: Size):
    show(total(x) >= 0)
    for t in each(T):
        entry = x[t]
    have(entry >= 0)


def wrong_name(x: Real):
    show(x > 0, by=inverse(v=x))


def zigzag(x: Real):
    show(x > 0)
    calc(x).le(1).ge(0)


def ambiguous(x: Vector):
    show(total(where(x > 0, x, 0)) >= 0)


def mismatched(x: Vector, y: Series):
    show(dot(x, y) >= 0)


@pytest.mark.parametrize(
    ("author", "cause"),
    [
        (late_hypothesis, "before show"),
        (chained, "between"),
        (rounded, "Fraction"),
        (no_conclusion, "show"),
        (bare_parameter, "say what x is"),
        (escaped_index, "uses t outside"),
        (wrong_name, "no variable v"),
        (zigzag, "same way"),
        (ambiguous, "each entry"),
        (mismatched, "must be a vector of size n, but `y`"),
    ],
)
def test_a_slip_in_a_theorem_names_its_line_and_cause(author, cause):
    with pytest.raises(BadInput, match=rf"test_proofs.py:\d+: .*{cause}"):
        theorem("test")(author).statement  # noqa: B018


def test_a_fact_on_every_path_holds_under_a_conditional_mean():
    def coin(m: Size, T: Size):
        draws(m, T)
        t = index("t", T)
        Z, a = random("Z", sort=INT, before=t + 1), random("a", before=t)
        given(between(0, Z, 1))
        show(E_t(t, exp(a * Z)) == 1 + E_t(t, Z) * (exp(a) - 1))
        have(exp(a * Z) == 1 + Z * (exp(a) - 1))

    assert proves(coin)


def test_a_sum_of_indicators_counts_an_event_that_occurs():
    def count(x: Vector, j: Index):
        given(x[j] > 0)
        show(total(x.shape[0], lambda i: indicator(x[i] > 0)) >= 1)

    assert proves(count)


def test_an_equation_gives_its_own_witness():
    def named(x: Real):
        show(x**2 >= 0)
        for s in obtain(lambda s: s == x**2 + 1):
            have(s >= 1)

    assert proves(named)


@pytest.mark.parametrize(("start", "is_true"), [(0, True), (1, False)])
def test_a_nonnegative_path_does_not_fall_from_zero(start, is_true):
    def floor_(T: Positive):
        x, speed = unknown_function("x"), unknown_function("speed")
        given(path(x, speed, 0, T), during(0, T, lambda s: x(s) >= 0), x(0) == start)
        show(speed(0) >= 0, by=least_at(lambda s: x(s), 0, T))

    assert proves(floor_) == is_true


def test_a_second_loop_has_the_steps_of_the_first_for_every_index():
    def neighbours(x: Series):
        T = x.shape[0]
        given(every(T, lambda t: x[t] ** 3 >= 1))
        show(every(1, T, lambda t: x[t] + x[t - 1] >= 2))
        for t in each(T):
            large = have(x[t] >= 1)
        for t in each(T):
            with assuming(t >= 1):
                have(x[t] + x[t - 1] >= 2, by=large(t - 1))

    assert proves(neighbours)
