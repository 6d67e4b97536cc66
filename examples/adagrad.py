"""Diagonal AdaGrad on a box (Duchi, Hazan and Singer, Adaptive subgradient methods, 2011)."""

from regretless.language import *


def step(x, g, H, eta, R):
    """Move against g at the rate η/H, and clip to [-R, R]. H is 0 only while every gradient so far is."""
    return where(H > 0, maximum(-R, minimum(R, x - eta * g / H)), x)


@theorem("adagrad.one_step")
def one_step(R: Positive, eta: Positive, h: NonNegative, H: NonNegative, g: Real, x: Real, x_next: Real, y: Real):
    """In one coordinate, the regret and the change of the potential are paid for by the growth of the scale."""
    given(between(-R, x, R), between(-R, y, R), H**2 == h**2 + g**2, x_next == step(x, g, H, eta, R))
    change = (H * (x_next - y) ** 2 - h * (x - y) ** 2) / (2 * eta)
    show(g * (x - y) + change <= (2 * R**2 / eta + eta) * (H - h))
    have(h <= H)
    with assuming(H == 0):
        have((g == 0) & (h == 0))
    with assuming(H > 0):
        have((x_next - y) ** 2 <= (x - eta * g / H - y) ** 2)
        have(g**2 / (2 * H) <= H - h)
        have((x - y) ** 2 <= 4 * R**2)
        (
            calc(g * (x - y) + change)
            .le(g * (x - y) + (H * (x - eta * g / H - y) ** 2 - h * (x - y) ** 2) / (2 * eta))
            .eq((H - h) * (x - y) ** 2 / (2 * eta) + eta * g**2 / (2 * H))
            .le((2 * R**2 / eta + eta) * (H - h))
        )


def adagrad(ctx, n, R, eta, g):
    """The reference algorithm."""
    x, squares = [[0] * n], [0] * n
    for gradient in g:
        squares = [s + d**2 for s, d in zip(squares, gradient, strict=True)]
        moves = [eta * d / ctx.sqrt(s) if s else 0 for s, d in zip(squares, gradient, strict=True)]
        x.append([max(-R, min(R, a - move)) for a, move in zip(x[-1], moves, strict=True)])
    return {"x": x}


@theorem("adagrad.regret", headline=True, instances=Instances(run=adagrad))
def regret(n: Size, T: Size, R: Positive, eta: Positive, g: Vectors, x: Iterates, y: Vector):
    """The regret adapts to each coordinate's gradients. At η = √2·R the factor is 2√2·R."""
    H = vector(T + 1, lambda t: notation("H_{0}", sqrt(total(t, lambda s: g[s] ** 2)), t))
    given(between(-R, y, R), x[0] == 0)
    given(every(T, lambda t: every(n, lambda i: x[t + 1, i] == step(x[t, i], g[t, i], H[t + 1, i], eta, R))))
    factor = 2 * R**2 / eta + eta
    show(total(T, lambda t: dot(g[t], x[t] - y)) <= factor * total(H[T]))
    for i in each(n):
        by_induction(T, lambda t: between(-R, x[t, i], R))
        so_far = vector(T + 1, lambda t: total(t, lambda s: g[s, i] * (x[s, i] - y[i])))
        for t in induction(T, lambda t: so_far[t] + H[t, i] * (x[t, i] - y[i]) ** 2 / (2 * eta) <= factor * H[t, i]):
            have(H[t + 1, i] ** 2 == H[t, i] ** 2 + g[t, i] ** 2)
            change = (H[t + 1, i] * (x[t + 1, i] - y[i]) ** 2 - H[t, i] * (x[t, i] - y[i]) ** 2) / (2 * eta)
            paid = one_step(h=H[t, i], H=H[t + 1, i], g=g[t, i], x=x[t, i], x_next=x[t + 1, i], y=y[i])
            have(g[t, i] * (x[t, i] - y[i]) + change <= factor * (H[t + 1, i] - H[t, i]), by=paid)
        have(so_far[T] <= factor * H[T, i])
