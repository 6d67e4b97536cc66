"""A wrong constant that every small instance allows is caught along a long run, and the right one is not."""

import itertools
from dataclasses import replace

import pytest

from regretless import check
from regretless.checking.claims import read_statement
from regretless.checking.targets import discover
from regretless.language import *
from regretless.numeric import LongRuns, examine
from regretless.numeric.algorithms.experts import Hedge, play
from regretless.theorems.adaptivity.ucb.ucb1 import UCB1
from regretless.theorems.geometry.bandit.protocol import Bandit
from regretless.theorems.robustness.experts import is_hedge

DEEP = 3
NAMED = ("md.regret", "bandit.exp3", "tsallis.best_of_both_worlds", "psi_ucb.regret", "budget.chebyshev")


def long_run(statement, instances=None, steps=(), depth=DEEP, rounds=1_000):
    """The small instances all pass."""
    examination = examine(statement, steps, instances)
    assert examination.failure is None and examination.conclusion.points
    return LongRuns.of(statement, steps, examination).run({"T": rounds}, depth)


def result_of(author, **metadata):
    return theorem("example", **metadata)(author)


def hedge(bound):
    def author(n: Size, T: Size, j: Index, eta: Positive, loss: Vectors, p: Iterates):
        given(n >= 2, between(0, loss, 1), eta == 1 / sqrt(T), is_hedge(p, loss, eta))
        show(total(T, lambda t: dot(p[t], loss[t]) - loss[t, j]) <= bound(n, T))

    return result_of(
        author, automatic=False, instances=Instances(lambda n, eta, loss: {"p": play(Hedge(n, eta), loss)})
    )


def test_a_shaved_constant_fails_along_a_run_of_the_authors_algorithm():
    true, shaved = (hedge(lambda n, T: c * sqrt(T) * log(n) + sqrt(T) / 8 + 3) for c in (1, Fraction(1, 2)))
    run = long_run(true.statement, true.instances)
    assert run.failure is None and 0.7 < min(near.ratio for near in run.nearness.values()) < 1
    failure = long_run(shaved.statement, shaved.instances).failure
    assert "on a long run" in failure.message and failure.finding.verdict == "refuted"


def test_the_verdict_of_a_long_run_is_the_same_for_every_seed():
    shaved = hedge(lambda n, T: 5 + log(T))
    outcomes = [check(shaved, seed=seed, timeout=None) for seed in (0, 7)]
    assert not any(outcome.passed for outcome in outcomes) and outcomes[0].verdict == outcomes[1].verdict


@pytest.mark.parametrize(("bound", "holds"), [("1 + log(T)", True), ("5 + log(T)/4", False)])
def test_a_recursion_in_the_hypotheses_is_run_without_any_instances(bound, holds):
    given = ["T >= 1", "x[0] == 0", "all(0 <= g[t] <= 1 and x[t + 1] == x[t] + g[t]/(t + 1) for t in range(T))"]
    statement = read_statement(f"x[T] <= {bound}", given, {"T": "int", "g": "real[T]", "x": "real[T + 1]"})
    assert (long_run(statement, rounds=2_000).failure is None) == holds


def test_an_algorithm_that_goes_wrong_only_late_breaks_its_hypothesis():
    def run(T, g):
        return {"x": [sum(g[: min(t, 500)]) for t in range(T + 1)]}

    given = ["T >= 1", "x[0] == 0", "all(g[t] >= 1 and x[t + 1] == x[t] + g[t] for t in range(T))"]
    statement = read_statement("x[T] >= 0", given, {"T": "int", "g": "real[T]", "x": "real[T + 1]"})
    assert long_run(statement, Instances(run), depth=1).failure.part == "hypothesis"


def test_an_error_of_rounding_alone_is_not_believed():
    def run(ctx, T, g):
        huge = ctx.mpf(10) ** 12
        return {"x": [(huge + t * g[0]) - huge for t in range(T + 1)]}

    given = ["T >= 1", "g[0] == 1/3", "all(x[t] == t*g[0] for t in range(T + 1))"]
    statement = read_statement("x[T] <= T", given, {"T": "int", "g": "real[1]", "x": "real[T + 1]"})
    long_runs = LongRuns.of(statement, (), examine(statement, (), Instances(run)))
    assert long_runs.run({"T": 100}, 1) is None and "mpmath did not confirm" in long_runs.obstacle


def exp3(constant):
    def author(game: Bandit, eta: Positive):
        given(eta == sqrt(2 * log(game.n) / (game.n * game.T)), is_hedge(game.x, game.estimate, eta))
        show(game.regret <= 3 + constant * sqrt(game.n * game.T * log(game.n)))

    return result_of(author)


def test_a_wrong_constant_on_an_expectation_fails_in_a_simulation_with_the_settings_own_runs():
    true, shaved = exp3(sqrt(2)), exp3(Fraction(1, 4))
    run = long_run(true.statement, true.instances)
    assert run.failure is None and run.paths >= 16
    message = long_run(shaved.statement, shaved.instances).failure.message
    assert "simulation" in message and "probability 1e-06" in message


def test_a_conditional_mean_is_exact_in_every_round_of_one_path():
    def earnings(most):
        def author(ucb: UCB1):
            show(every(ucb.T, lambda t: E_t(t, total(t + 1, ucb.payment)) <= most(ucb.T)))

        return result_of(author)

    true, false = earnings(lambda T: T), earnings(lambda T: 4 + T / 100)
    assert long_run(true.statement, true.instances, rounds=200).failure is None
    assert "on a long run" in long_run(false.statement, false.instances, rounds=200).failure.message


@pytest.mark.parametrize(("share", "holds"), [(Fraction(1, 10), True), (Fraction(1, 100), False)])
def test_draws_follow_the_statements_law_when_every_expectation_is_under_a_quantifier(share, holds):
    def author(T: Size):
        coin = draws(2, T, law=lambda t: vector(2, lambda k: where(k == 1, Fraction(1, 10), Fraction(9, 10))))
        show(every(T, lambda t: E(total(t, coin)) <= 1 + share * t))

    result = result_of(author)
    assert (long_run(result.statement, rounds=300).failure is None) == holds


def test_a_result_says_how_far_it_reached_and_what_could_not_have_failed():
    def author(T: Size, x: Series):
        given(between(0, x, 1))
        show(total(x) <= T, total(x) <= 100 * T, (T < 0) >> (total(x) <= 0))

    evidence = check(result_of(author), timeout=None).evidence
    assert evidence.points >= 30 and evidence.sizes == {"T": 1_000} and evidence.ratio == 0.01
    assert [caveat[:44] for caveat in evidence.caveats] == [
        "part 2 of the conclusion could not have fail",
        "part 3 of the conclusion could not have fail",
    ]
    assert check(result_of(author), depth=2, timeout=None).evidence.sizes == {"T": 10_000}
    assert check(result_of(author, instances=Instances(long={})), timeout=None).evidence.runs == ()


def test_a_settings_runs_give_way_to_a_theorem_that_they_do_not_fit():
    def author(game: Bandit):
        given(game.n == 2, game.T == 1, game.x[0, 0] == Fraction(1, 3))
        show(game.regret <= 1)

    result = result_of(author)
    examination = examine(result.statement, (), result.instances)
    assert examination.failure is None and examination.instances.run is None


def test_the_adversary_finds_a_narrow_failure_that_drawing_misses():
    let, given = {"x": "real", "y": "real"}, ["x > 0", "y > 0"]
    true, false = (read_statement(f"{c}*sqrt(7*x*y) <= 7*x/19 + 19*y", given, let) for c in ("2", "2.001"))
    assert examine(true, depth=4).reaches[0].nearness.ratio > 0.999
    assert examine(false, depth=4).failure.finding.verdict == "refuted"
    assert examine(false, instances=replace(Instances(), count=1)).failure is None


def test_a_run_that_walks_a_whole_tree_is_not_asked_for_a_long_one():
    def run(T):
        return {"paths": sum(1 for _ in itertools.product(range(2), repeat=T))}

    statement = read_statement("paths >= T", ["T >= 1", "paths == 2**T"], {"T": "int", "paths": "int"})
    long_runs = LongRuns.of(statement, (), examine(statement, (), Instances(run)))
    assert long_runs.run({"T": 1_000}, 1) is None and "too slow" in long_runs.obstacle


@pytest.mark.parametrize("id", NAMED)
def test_the_main_bounds_of_the_library_are_decided_along_a_thousand_rounds(id):
    [result] = [task.load() for task in discover([id]) if task.id == id]
    run = long_run(result.statement, result.instances, depth=1)
    assert run.failure is None and run.sizes["T"] == 1_000 and run.nearness
