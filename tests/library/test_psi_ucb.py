"""The supermartingale and the regret bound of (α, ψ)-UCB can fail."""

from regretless.numeric.algorithms import ucb
from regretless.terms.expr import function
from regretless.theorems.exam.psi_ucb import concentration, regret

FAIR_COIN = {
    "K": 1,
    "T": 1,
    "m": 2,
    "j": 0,
    "nu": [["1/2", "1/2"]],
    "reward": [[0, 1]],
    "mu": ["1/2"],
    "I": {(0, ()): 0},
}


def test_the_supermartingale_is_proved(proved):
    proved(concentration.supermartingale)


def test_it_fails_if_psi_is_shaved(false_neighbour):
    shaved = {"arms.martingale(j, lam, t)": "arms.martingale(j, lam, t) * exp(psi / 9 * arms.pulls(j, t))"}
    false_neighbour(
        concentration.supermartingale, shaved, witness={**FAIR_COIN, "lam": 1, "psi": function(regret.quadratic).term}
    )


def test_a_bonus_that_forgets_alpha_is_caught(monkeypatch, bug_is_caught):
    monkeypatch.setattr(
        ucb.PsiUCB, "bonus", lambda self, counts, t: self.inverse(ucb.log(self.arithmetic.number(t + 1)) / counts)
    )
    bug_is_caught(regret.regret)


def test_an_arm_that_does_not_exist_is_caught(monkeypatch, bug_is_caught):
    monkeypatch.setattr(ucb.IndexPolicy, "choose", lambda self: self.indices().argmax(axis=-1) - 1)
    monkeypatch.setattr(ucb.IndexPolicy, "update", lambda self, arm, reward: None)
    bug_is_caught(concentration.supermartingale)
