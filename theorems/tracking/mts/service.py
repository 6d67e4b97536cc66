"""The potential argument, integrated: the flow's service is at most any comparator's service plus movement."""

from regretless.language import *
from regretless.theorems.potential.flow import Flow
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import flow_runs as runs
from regretless.theorems.tracking.mts.calculus import integrate
from regretless.theorems.tracking.mts.potential import Lipschitz, potential, rate


class Comparator:
    """A path in K with m pieces. Just before time τ_k it is at z_k; it jumps, and follows y(s)[k] until τ_(k+1).
    Along that piece, S*(s)[k] and M*(s)[k] grow by its service and its movement.
    """

    def __init__(self, c: Expr, T: Expr, K: Body, length: Body) -> None:
        n, self.m, self._length = c.sizes[0], size("m"), length
        self.tau, self.z = tau, z = real("tau", self.m + 1), real("z", self.m + 1, n)
        self.y, self.y_dot = y, y_dot = [unknown_function(name, sizes=(self.m, n)) for name in ("y", "y_dot")]
        self.S, self.M = S, M = [unknown_function(name, sizes=(self.m,)) for name in ("S_star", "M_star")]
        with in_words("the comparator {0} starts at {1}, and may jump at the times {2}", y, z[0], tau):
            given(tau[0] == 0, tau[self.m] == T, between(0, tau, T), every(self.m, lambda k: tau[k] <= tau[k + 1]))
            self.along(lambda s, k: y(s)[k], lambda s, k: y_dot(s)[k])
            self.inside = given(every(self.m, lambda k: during(tau[k], tau[k + 1], lambda s: K(y(s)[k]))))
            given(every(self.m + 1, lambda k: K(z[k])), every(self.m, lambda k: z[k + 1] == y(tau[k + 1])[k]))
        with in_words("{0} and {1} integrate its service and its speed", S, M):
            self.along(lambda s, k: S(s)[k], lambda s, k: dot(c(s), y(s)[k]))
            self.along(lambda s, k: M(s)[k], lambda s, k: length(y_dot(s)[k]))
        self.service = notation("S*", total(self.m, self.paid))
        self.movement = notation("M*", total(self.m, lambda k: self.jumped(k) + self.slid(k)))

    def along(self, curve: Body, derivative: Body) -> None:
        tau = self.tau
        given(every(self.m, lambda k: path(lambda s: curve(s, k), lambda s: derivative(s, k), tau[k], tau[k + 1])))

    def paid(self, k: Expr) -> Expr:
        return self.S(self.tau[k + 1])[k] - self.S(self.tau[k])[k]

    def slid(self, k: Expr) -> Expr:
        return self.M(self.tau[k + 1])[k] - self.M(self.tau[k])[k]

    def jumped(self, k: Expr) -> Expr:
        return wrap(self._length(self.y(self.tau[k])[k] - self.z[k]))


class Chase:
    """A flow for a convex φ, with its service S, and a comparator along which φ obeys the chain rule."""

    def __init__(self) -> None:
        self.flow, self.phi = flow, phi = Flow(), Lipschitz()
        self.convex = phi.convex()
        self.S = running_integral("S", lambda s: dot(flow.c(s), flow.x(s)), flow.T)
        self.rival = rival = Comparator(flow.c, flow.T, flow.K, phi.length)
        rival.along(lambda s, k: phi.phi(rival.y(s)[k]), lambda s, k: dot(phi.grad(rival.y(s)[k]), rival.y_dot(s)[k]))


@theorem("mts.service", source=bubeck(3), instances=runs.service)
def service(chase: Chase) -> None:
    """The flow pays no more than a comparator's service S*, plus Λ/η times its movement M*, jumps included."""
    flow, S, rival, Lambda, length = chase.flow, chase.S, chase.rival, chase.phi.Lambda, chase.phi.length
    x, c, eta, T, D = flow.x, flow.c, flow.eta, flow.T, flow.divergence
    m, tau, y, y_dot, z = rival.m, rival.tau, rival.y, rival.y_dot, rival.z

    def account(k: Value) -> Expr:
        return eta * S(tau[k]) + D(z[k], x(tau[k]))

    def allowance(k: Expr) -> Expr:
        return eta * rival.paid(k) + Lambda * (rival.jumped(k) + rival.slid(k))

    show(eta * S(T) <= eta * rival.service + Lambda * rival.movement + D(z[0], x(0)) - D(z[m], x(T)))
    for k in each(m, name="k"):
        start, end = tau[k], tau[k + 1]
        piece = potential(y=lambda s: y(s)[k], y_dot=lambda s: y_dot(s)[k], t_0=start, t_1=end)
        integrated = integrate(
            start,
            end,
            f=lambda s: D(y(s)[k], x(s)),
            df=lambda s: rate(flow, y(s)[k], y_dot(s)[k], s),
            g=lambda s: eta * (rival.S(s)[k] - S(s)) + Lambda * rival.M(s)[k],
            dg=lambda s: eta * dot(c(s), y(s)[k] - x(s)) + Lambda * length(y_dot(s)[k]),
        )
        have(flow.K(x(start)) & flow.K(y(start)[k]), by=rival.inside(k, start))
        have(
            D(y(end)[k], x(end)) - D(y(start)[k], x(start))
            <= eta * (rival.paid(k) - S(end) + S(start)) + Lambda * rival.slid(k),
            by=[piece, integrated],
        )
        have(D(z[k + 1], x(end)) == D(y(end)[k], x(end)))
        have(account(k + 1) - account(k) <= allowance(k))
    by_induction(m, lambda k: account(k) - account(0) <= total(k, allowance))
    have(account(m) - account(0) <= total(m, allowance))
    with assuming(tau[0] == 0, tau[m] == T):
        have(account(0) == D(z[0], x(0)))
        have(account(m) == eta * S(T) + D(z[m], x(T)))


@theorem("mts.service.optimum", source=bubeck(3), instances=runs.service)
def below_optimum(chase: Chase) -> None:
    """From a common start and with η ≥ Λ, the flow's service is at most the whole cost of any comparator."""
    flow, rival, Lambda = chase.flow, chase.rival, chase.phi.Lambda
    given(rival.z[0] == flow.x(0), flow.eta >= Lambda, for_all(lambda h: chase.phi.length(h) >= 0, flow.n))
    show(chase.S(flow.T) <= rival.service + rival.movement)
    for k in each(rival.m, name="k"):
        have(rival.slid(k) >= 0, by=increasing(lambda s: rival.M(s)[k], rival.tau[k], rival.tau[k + 1]))
    have(rival.movement >= 0)
    have(flow.divergence(rival.z[0], flow.x(0)) == 0)
    have(flow.divergence(rival.z[rival.m], flow.x(flow.T)) >= 0, by=chase.convex(rival.z[rival.m], flow.x(flow.T)))
    (
        calc(flow.eta * chase.S(flow.T))
        .le(flow.eta * rival.service + Lambda * rival.movement, by=service)
        .le(flow.eta * (rival.service + rival.movement))
    )
