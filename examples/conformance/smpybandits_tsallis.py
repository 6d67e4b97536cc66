"""SMPyBandits' Tsallis-INF. It imports only with older libraries, so give it an environment of its own:

pip install . SMPyBandits==0.9.7 numpy==1.26.4 scipy==1.13.1
regretless conform examples/conformance/smpybandits_tsallis.py:TsallisInf --theorem tsallis.self_bounding --set a=1/2
"""

from SMPyBandits.Policies import TsallisInf as Policy


class TsallisInf:
    def __init__(self, n, horizon):
        self.policy = Policy(n)
        self.policy.startGame()
        self.policy.t = 1  # its step after t updates is 1/√t, and the theorem's is 1/√(t + 1)

    def probabilities(self):
        return self.policy.trusts

    def update(self, arm, loss):
        self.policy.getReward(arm, 1 - loss)
