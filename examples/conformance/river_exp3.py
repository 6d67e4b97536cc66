"""river's Exp3, which mixes in uniform exploration. It needs `pip install river`.

regretless conform examples/conformance/river_exp3.py:Exp3 \\
    --theorem examples/conformance/exp3_mixed.py --set gamma=0.5
"""

from river import bandit


class Exp3:
    def __init__(self, n, horizon):
        self.arms, self.policy = range(n), bandit.Exp3(gamma=0.5, seed=0)

    def probabilities(self):
        self.policy.pull(self.arms)  # river works out its probabilities only when it draws
        return [self.policy._probabilities[arm] for arm in self.arms]

    def update(self, arm, loss):
        self.policy.update(arm, 1 - loss)
