"""The general search, its budget and memory, and the interface by which methods join it."""

import pytest

from regretless import kernel
from regretless.checking.claims import read_statement
from regretless.tactics import prover
from regretless.tactics.budget import Budget
from regretless.tactics.core.derived import core
from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH, Method, Theory
from regretless.tactics.core.plan import deepen, on_each_part
from regretless.tactics.core.search import start
from regretless.terms import var
from regretless.terms.definitions import use_of
from regretless.terms.expr import Expr

LET = {"n": "int", "j": "int", "k": "int", "x": "real[n]", "y": "real[n]", "a": "real", "b": "real"}
INDICES = "0 <= j < n and 0 <= k < n"
CASES = {
    "a universal fact at an index": ([INDICES, "all(x[i] <= 1 for i in range(n))"], "x[j] + x[k] <= {}", 2, 1.9),
    "a shifted index": (
        ["0 <= j < n - 1", "all(x[i] - x[i - 1] >= 1 for i in range(1, n))"],
        "x[j + 1] >= x[j] + {}",
        1,
        2,
    ),
    "one part of a conjunction": ([INDICES, "all(x[i] >= 0 and y[i] >= x[i] for i in range(n))"], "y[j] >= {}", 0, 0.1),
    "equal indices": ([INDICES, "j <= k <= j + {}"], "x[j] == x[k]", 0, 1),
    "a chain of conditions": (["implies(a > 0, b > 1)", "implies(a <= 0, b > 2)"], "b > {}", 1, 2),
    "cases on a conditional": ([], "(a if a > 1 else 2 - a) >= {}", 1, 1.1),
    "a witness": (["any(x[i] > 2 for i in range(n))"], "any(x[i] > {} for i in range(n))", 1, 3),
    "a sign and not zero": (["a >= 0", "a != {}"], "a > 0", 0, 1),
    "a link of a chain serves the next": (["a >= 1"], "0 < a <= a**2 + {}", 0, -0.1),
}


@pytest.mark.parametrize("name", CASES)
def test_a_routine_goal_needs_no_method(separates, name):
    given, show, true, false = CASES[name]
    separates(given, show, LET, true, false, ROUTINE)


def test_running_out_ends_the_outermost_block_whose_limit_is_reached():
    goals, reached = Budget().goals, []
    with goals.limit(10):
        with goals.limit(4):
            goals.spend(5)
            reached.append("past the inner limit")
        reached.append("after the inner block")
        with goals.limit(100):
            goals.spend(7)
        reached.append("past the outer limit")
    assert reached == ["after the inner block"]
    assert goals.spent == 10


def test_a_limit_on_one_kind_of_work_ends_blocks_of_other_kinds():
    budget, reached = Budget(), []
    with budget.goals.limit(1):
        with budget.facts.limit(100):
            budget.goals.spend(2)
        reached.append("after the facts")
    assert not reached


def test_a_search_does_the_same_work_whatever_was_proved_before():
    statement = read_statement("log(1 + a) >= a/(1 + a) and a**3 + 2 >= 3*a", ["a >= 0"], {"a": "real"})

    def work():
        context, _, goal = prover.opening(statement)
        assert deepen(context, goal)
        return [meter.spent for meter in vars(context.session.budget).values()]

    first = work()
    assert sum(first) > 0 and work() == first


def test_methods_are_tried_by_effort_and_only_until_one_succeeds():
    x, calls = Expr(var("x")), []
    goal = core(x >= 1)

    def method(name, effort, answer=None):
        return Method(name, lambda *_: calls.append(name) or answer, (effort,))

    methods = method("last", FULL), method("right", THOROUGH, kernel.assume(goal)), method("first", ROUTINE)
    assert deepen(start(Theory(methods)), goal, ROUTINE) is None
    assert deepen(start(Theory(methods)), goal).conclusion is goal
    assert calls == ["first", "first", "right"]


def test_a_method_sees_named_definitions_under_a_quantifier_and_is_not_called_within_itself(monkeypatch):
    seen = []

    def look(context, goal, effort):
        seen.append(use_of(context.as_written(goal).args[0]).definition.name)
        return deepen(context, goal)

    monkeypatch.setattr(prover, "THEORY", Theory((Method("look", on_each_part(look)),)))
    statement = read_statement("all(dot(x, y) >= i for i in range(n))", [], LET)
    assert prover.prove_statement(statement) is None
    assert seen == ["inner"]


def test_a_method_that_misuses_the_kernel_is_reported_unless_another_finds_the_proof():
    goal = core(Expr(var("x")) >= 1)
    wrong = Method("wrong", lambda *_: kernel.split(kernel.TRUTH))
    right = Method("right", lambda *_: kernel.assume(goal))
    assert deepen(start(Theory((wrong, right))), goal).conclusion is goal
    with pytest.raises(kernel.Rejected):
        deepen(start(Theory((wrong,))), goal)
