"""The results on mirror descent hold on every reference map and set, and they can fail."""

from dataclasses import replace

import pytest

from regretless.language import INT
from regretless.numeric import examine
from regretless.numeric.algorithms import descent, domains, maps, mirror_flow
from regretless.terms import VECTOR
from regretless.terms.expr import function
from regretless.theorems.geometry.bregman import three_point
from regretless.theorems.geometry.md.local_norms import regret_local_norm
from regretless.theorems.geometry.md.regret import regret
from regretless.theorems.geometry.runs import MAPS, SETS
from regretless.theorems.potential.md import flow_regret

EVERYWHERE = function(lambda v: True, VECTOR)
HALF_SQUARE = function(lambda v: v(0) ** 2 / 2, VECTOR)
ON_THE_LINE = {
    "n": 1,
    "phi": HALF_SQUARE,
    "phi_star": HALF_SQUARE,
    "grad": function(lambda v: function(lambda i: v(0), INT), VECTOR),
    "X": EVERYWHERE,
    "U": EVERYWHERE,
    "K": EVERYWHERE,
}
ONE_STEP = ON_THE_LINE | {"T": 1, "eta": 1, "g": [[1]], "x": [[1], [0]], "z": [[0]], "y": [0]}


@pytest.mark.parametrize("result", [three_point, regret], ids=lambda result: result.id)
def test_headline_is_proved_and_tight(proved, result):
    assert proved(result).evidence.least_slack == "0"


@pytest.mark.parametrize("domain", SETS)
@pytest.mark.parametrize("mirror", MAPS)
def test_regret_holds_step_by_step_on_every_map_and_set(mirror, domain):
    pair = replace(regret.instances, draw={"mirror": [mirror], "domain": [domain]}, tight=[], count=2)
    found = examine(regret.statement, regret.steps, pair)
    assert found.failure is None and found.nontrivial and all(step.points for step in found.steps)


def test_three_point_needs_its_arguments_in_order(false_neighbour):
    false_neighbour(three_point, {"D(b, c)": "D(c, b)"})


def test_three_point_needs_its_signs(false_neighbour):
    false_neighbour(three_point, {"- D(a, c)": "+ D(a, c)"})


@pytest.mark.parametrize("term", ["stability / eta", "total(dual) / eta"])
def test_regret_needs_all_of_its_stability_term(false_neighbour, term):
    found = false_neighbour(regret, {f"+ {term}": f"+ 0.99 * {term}"}, witness=ONE_STEP)
    assert found.counterexample.sides == ("1", "0.995")


def test_a_step_uphill_is_caught(bug_is_caught, monkeypatch):
    step = descent.MirrorDescent.step
    monkeypatch.setattr(descent.MirrorDescent, "step", lambda self, gradient: step(self, gradient * -1 / 64))
    bug_is_caught(regret)


@pytest.mark.parametrize("result", [regret, regret_local_norm], ids=lambda result: result.id)
def test_a_feasible_point_that_is_not_the_projection_is_caught(bug_is_caught, monkeypatch, result):
    def minimise(self, mirror, theta, arithmetic):
        x, _ = maps.Entropy().on_simplex(theta * -1)
        return x, mirror.gradient(x)

    monkeypatch.setattr(domains.Simplex, "minimise", minimise)
    bug_is_caught(result)


def test_a_flow_with_the_wrong_velocity_is_caught(bug_is_caught, monkeypatch):
    monkeypatch.setattr(mirror_flow.SimplexFlow, "_velocity", mirror_flow.MirrorFlow._velocity)
    bug_is_caught(flow_regret)
