"""The audit tells needed hypotheses and sharp constants from spare ones."""

import json
from contextlib import closing

import pytest

from regretless import read_results
from regretless.checking.audit.auditor import Auditor
from regretless.checking.audit.mutants import mutations
from regretless.checking.audit.starts import StartingPoints
from regretless.checking.audit.trials import judge
from regretless.checking.claims import Claim, read_statement
from regretless.checking.clock import Clock
from regretless.checking.settings import Settings
from regretless.checking.tasks import Task
from regretless.checking.workers import Pool
from regretless.language import *

HERE = Settings(timeout=None)


def audited(show, given=(), let=None):
    task = Task.of(Claim("claim", read_statement(show, given, let, infer=True)))
    with closing(Auditor(Pool())) as auditor:
        [(_, result)] = auditor.run([task], HERE)
    return {mutant.change: mutant.outcome for mutant in result.mutants}


def outcomes_of(result):
    return {m.mutant.change: judge(result, m, HERE, Clock(None)) for m in mutations(result.statement)}


def outcome(result, change):
    [mutation] = [each for each in mutations(result.statement) if each.mutant.change == change]
    return judge(result, mutation, HERE, Clock(None)).outcome


def test_a_needed_hypothesis_is_told_from_a_spare_one():
    outcomes = audited("x**3/y**2 >= 0", ["x >= 0 and y > 0", "x < 5"])
    assert [outcomes[f"without {lost}"] for lost in ("x >= 0", "y > 0", "x < 5")] == ["refuted", "undefined", "proved"]


def test_a_sharp_bound_is_told_from_a_slack_one():
    sharp, slack = audited("2*x <= x**2 + 1"), audited("2*x <= x**2 + 2")
    assert sharp["1 becomes 9/10: show 2*x <= x**2 + 9/10"] == sharp["show 2*x < x**2 + 1"] == "refuted"
    assert slack["2 becomes 9/5: show 2*x <= x**2 + 9/5"] == slack["show 2*x < x**2 + 2"] == "proved"
    assert sharp["2 becomes 20/9: show 20/9*x <= x**2 + 1"] == sharp["x**2 + 1 becomes x**2 - 1"] == "refuted"


def test_an_index_is_shifted_within_its_array():
    outcomes = audited("sum(a[t + 1] - a[t] for t in range(T)) == a[T] - a[0]", ["T >= 1"], {"a": "real[T + 1]"})
    assert outcomes["a[t] becomes a[t + 1]"] == "refuted"
    assert "undefined" not in [outcome for change, outcome in outcomes.items() if "becomes" in change]


@pytest.mark.parametrize(
    "show",
    [
        "grad(lambda u: u[0]*u[1], x)[1] == x[0]",
        "inv(A)[0, 1]*det(A) <= eigmax(A + A.T)",
        "sum(1/2**k for k in count(1)) <= comb(4, 2) + factorial(3) + 7 % 2",
    ],
)
def test_sizes_and_indices_of_operators_are_not_taken_for_constants(show):
    changed = mutations(read_statement(show, [], {"x": "real[2]", "A": "real[2, 2]"}))
    assert changed and not any("[9/10" in each.mutant.change or "9/10]" in each.mutant.change for each in changed)


def test_a_false_claim_is_not_mutated():
    assert audited("x > 0") == {}


def test_a_failure_that_cannot_be_certified_is_not_called_refuted():
    def run(ctx):
        return {"f": lambda s: ctx.exp(s), "c": ctx.mpf(1)}

    @theorem("floor", instances=Instances(run), automatic=False)
    def floor_(c: Real):
        f = unknown_function("f")
        given(for_all(lambda s: f(s) == exp(s)), f(0) == c)
        show(c >= 0)

    found = outcomes_of(floor_)
    assert (found["show c <= 0"].outcome, found["show c <= 0"].counterexample) == ("fails", None)
    assert found["show c > 0"].outcome == "survived" and found["show c > 0"].reason.endswith("instances is 1.0")
    assert found["without f(0) == c"].outcome == "fails" and "c replaced by -c" in found["without f(0) == c"].reason


def test_a_mutant_that_its_proof_misses_is_derived_from_the_result():
    @theorem("cube")
    def cube(x: Real):
        given(x >= 1)
        positive = given(x > 0)
        show(x**3 >= x, by=positive)
        have(x * x >= 1)

    assert outcomes_of(cube)["without x > 0"].outcome == "proved"
    assert outcomes_of(cube)["without x >= 1"].outcome == "refuted"


def test_the_command_prints_saves_and_reports_its_mutants(run, claims, tmp_path):
    path = claims(square="x**2 >= 0")
    done = run("regretless", "audit", path, "--jobs", 1, "--save", "a.json", "--html", "a.html")
    assert done.returncode == 0 and "2 mutants: 2 refuted" in done.stdout
    assert [mutant.kind for mutant in read_results(tmp_path / "a.json")[0].mutants] == ["sign", "strict"]
    assert 'id="audit"' in (page := (tmp_path / "a.html").read_text()) and "show x**2 &gt; 0" in page

    done = run("regretless", "audit", claims(square="x**2 >= 0", wrong="x > 0"), "--jobs", 1, "--json")
    square, wrong = json.loads(done.stdout)["results"]
    assert (done.returncode, square["mutants"][1]["counterexample"], wrong["mutants"]) == (1, {"x": "0"}, [])


def test_a_hypothesis_that_a_lemma_carries_but_never_uses_is_spare():
    def setting(x):
        given(x >= 1, x <= 9)

    @theorem("lemma")
    def lemma(x: Real):
        setting(x)
        f = unknown_function("f")
        rises = given(for_all(lambda s: (s >= 1) >> (f(2 * s) >= s)))
        show(f(2 * x) >= 1, by=rises(x))

    @theorem("user")
    def user(x: Real):
        setting(x)
        f = unknown_function("f")
        given(for_all(lambda s: (s >= 1) >> (f(2 * s) >= s)))
        show(f(2 * x) >= 0, by=lemma)

    assert outcome(user, "without x <= 9") == "proved"
    assert outcome(user, "without x >= 1") == "refuted"


@pytest.mark.parametrize(("value", "expected"), [(0, "proved"), (1, "refuted")])
def test_on_a_tree_with_no_outcome_every_mean_is_zero(value, expected):
    @theorem("constant")
    def constant(T: Size):
        draws(size("m"), T)
        show(E(value + revealed("X", T)[0] ** 2) >= value)

    assert outcome(constant, "without m >= 1") == expected


def test_a_probe_gives_a_function_that_no_search_would_guess():
    def claim(c: Real):
        f = unknown_function("f")
        given(for_all(lambda s: f(s) == 7 * s**5), c == f(1))
        show(c >= 0)

    probed = theorem("probed", automatic=False, instances=Instances(probes=[{"f": lambda s: 7 * s**5}]))(claim)
    assert outcome(probed, "show c <= 0") == "refuted"


def test_a_mutant_that_only_weakens_one_side_has_that_as_its_hunch():
    statement = read_statement(
        "all(sum(a[s]**2 for s in range(t)) <= b for t in range(T))", [], {"a": "real[T]"}, infer=True
    )
    [shorter] = [each for each in mutations(statement) if each.mutant.kind == "index"]
    weakening = "all(sum(a[s]**2 for s in range(t)) >= sum(a[s]**2 for s in range(1, t)) for t in range(T))"
    assert [str(hunch) for hunch in shorter.hunches] == [weakening]


def test_an_instance_lends_its_tables_but_for_those_of_the_lost_hypothesis():
    @theorem("chain", instances=Instances(lambda n: {"parent": list(range(-1, n - 1))}, sizes={"n": (2, 2)}))
    def chain(n: Size, w: Vector):
        parent = integer("parent", n)
        given(every(n, lambda v: parent[v] == v - 1))
        show(total(w**2) >= 0)

    starts = StartingPoints(chain, 0)
    whole, loosened = starts.skeletons(None)[0], starts.skeletons(chain.statement.hypotheses[-1])[0]
    assert whole.keys() == {"n", "parent"} and whole["parent"].entries == {(0,): -1, (1,): 0}
    assert loosened == {"n": 2}
