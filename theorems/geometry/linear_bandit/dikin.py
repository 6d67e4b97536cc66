"""The Dikin ellipsoid of a barrier: it lies in K, and the Hessian changes little within it."""

from regretless.language import *
from regretless.theorems.foundations.analysis.estimates import is_small, vanishing
from regretless.theorems.foundations.analysis.reals import obtain_supremum
from regretless.theorems.geometry.bregman.hessian import is_positive_definite
from regretless.theorems.geometry.linear_bandit import runs
from regretless.theorems.geometry.linear_bandit.barrier import (
    Barrier,
    divergence_bound,
    nearer,
    on_segment,
    on_the_way,
    range_bound,
)
from regretless.theorems.geometry.linear_bandit.cubics import cubic, polarised
from regretless.theorems.geometry.linear_bandit.lines import stays_bounded
from regretless.theorems.sources import bubeck


def same_point(region: Expr, known: Expr, other: Expr) -> None:
    """A point of a set, written in another way."""
    have(other == known)
    have(region(other))


@theorem("linear_bandit.dikin.interior", source=bubeck(4), instances=runs.short_direction)
def interior(barrier: Barrier, x: Vector, h: Vector) -> None:
    """Along a step of local length below 1, φ stays bounded. So the step cannot reach the boundary."""
    K, U, r, line = barrier.K, barrier.U, barrier.length(h, x), barrier.along(x, h)
    f, p, q, _ = line.values()
    given(U(x), r < 1)
    show(U(x + h))
    with assuming(q(0) <= 0):
        have(h == 0, by=barrier.curved(x, h))
        same_point(U, x, x + h)

    def is_inside(s: Expr) -> Expr:
        return between(0, s, 1) & U(x + s * h)

    with assuming(q(0) > 0):
        for top, bound, member_above in obtain_supremum(is_inside, 0, 1):
            end, most = x + top * h, f(0) + abs(p(0)) + (r / (1 - r)) ** 2
            have(top >= 0, only(bound(0)))
            with assuming(top > 1):
                for _ in member_above(1):
                    have(top <= 1, only())
            for share in whenever(lambda share: (share > 0) & (share < 1)):
                s = share * top
                with assuming(top > 0):
                    for b in member_above(s):
                        have(U(x + s * h), by=nearer(b=b, s=s))
                have(U(x + s * h))
                have(K(x + s * h), only(barrier.within(x + s * h)))
                before = have(K(x + s * h) & (f(s) <= most), only(on_segment(b=s), stays_bounded(**line, b=s)))
            with assuming(~K(end)):
                for share in obtain(on_the_way(x, end, lambda w: ~K(w)), only(barrier.closed(x, end))):
                    have(K(end), only(before(share)))
            have(K(end))
            with assuming(~U(end)):
                is_high = on_the_way(x, end, lambda w: barrier.phi(w) >= most + 1)
                for share in obtain(is_high, only(barrier.steep(x, end, most + 1))):
                    have(U(end), only(before(share)))
            have(U(end))
            for share in obtain(on_the_way(end, x + h, U), only(barrier.open(end, x + h))):
                have(top + share * (1 - top) <= top, only(bound(top + share * (1 - top))))
                have(top == 1, only())
            same_point(U, end, x + h)


@theorem(
    "linear_bandit.dikin",
    source=bubeck(4),
    instances=runs.ellipsoid,
    notes=(
        "The definition of a barrier is that of Nesterov and Nemirovski (1994). Examples are"
        " −Σ log(b_j − ⟨a_j, x⟩), with ν the number of terms, and −Σ log(1 − x_i²), with ν = n.",
        "As transcribed, the condition ‖h‖_x < 1 is cut off, and the line that makes φ infinite outside K is garbled.",
    ),
)
def dikin(barrier: Barrier, x: Vector, y: Vector) -> None:
    """The Dikin ellipsoid at x lies in K, and its interior in the interior."""
    K, h = barrier.K, y - x
    given(barrier.U(x))
    r, square = barrier.length(h, x), dot(h, barrier.H(x) @ h)
    show((r < 1) >> barrier.U(y), (r <= 1) >> K(y))
    have(square >= 0, only(barrier.curved(x, h)))
    with assuming(r < 1):
        have(barrier.U(y), by=interior(h=h))
    with assuming(r <= 1, ~K(y)):
        for share in obtain(on_the_way(x, y, lambda w: ~K(w)), only(barrier.closed(x, y))):
            have(square <= 1, only())
            have(between(0, share**2 * square, share**2), only())
            have(barrier.length(share * h, x) < 1, only())
            have(K(y), only(interior(h=share * h), barrier.within(x + share * h)))


def trilinear(third: Expr, u: Expr, v: Expr, w: Expr) -> Expr:
    return total(u.shape[0], lambda k: u[k] * dot(v, third[k] @ w))


def is_symmetric(third: Expr) -> Expr:
    n = third.shape[0]
    return every(n, lambda k: symmetric(third[k])) & every(n, lambda i: every(n, lambda j: third[i, j] == third[j, i]))


@theorem("linear_bandit.cubic.symmetric", instances=runs.tensor)
def swaps(n: Size, u: Vector, v: Vector, w: Vector) -> None:
    """A symmetric tensor gives a symmetric form."""
    third = real("tensor", n, n, n)
    given(is_symmetric(third))
    show(trilinear(third, u, v, w) == trilinear(third, u, w, v), trilinear(third, u, v, w) == trilinear(third, v, u, w))
    for k in each(n, name="k"):
        have(dot(v, third[k] @ w) == dot(w, third[k] @ v))
        have((third[k] @ w) == vector(n, lambda i: dot(third[i, k], w)))
    calc(trilinear(third, u, v, w)).eq(total(n, lambda k: total(n, lambda i: u[k] * v[i] * dot(third[i, k], w)))).eq(
        trilinear(third, v, u, w)
    )


@theorem("linear_bandit.cubic.contracted")
def contracted(n: Size, h: Vector, v: Vector) -> None:
    """The form may be summed in any order."""
    third = real("tensor", n, n, n)
    along = total(n, lambda k: h[k] * third[k])
    show(dot(v, along @ v) == trilinear(third, h, v, v))
    for i in each(n):
        have((along @ v)[i] == total(n, lambda k: h[k] * dot(third[k, i], v)))
    calc(dot(v, along @ v)).eq(total(n, lambda i: v[i] * total(n, lambda k: h[k] * dot(third[k, i], v)))).eq(
        trilinear(third, h, v, v)
    )


@theorem("linear_bandit.cubic.banach", instances=runs.tensor)
def banach(n: Size, h: Vector, v: Vector) -> None:
    """Banach's theorem: a bound on a symmetric form at (u, u, u) gives the same bound at (h, v, v)."""
    third, H = real("tensor", n, n, n), real("A", n, n)
    given(is_symmetric(third), symmetric(H))
    curved = given(is_positive_definite(H))
    bounded = given(for_all(lambda u: abs(trilinear(third, u, u, u)) <= 2 * sqrt(dot(u, H @ u)) ** 3, n))
    A, B, C = dot(v, H @ v), dot(v, H @ h), dot(h, H @ h)
    T = [trilinear(third, *[h] * k, *[v] * (3 - k)) for k in range(4)]
    show(T[1] <= 2 * A * sqrt(C))
    have((A >= 0) & (C >= 0), only(curved(v), curved(h)))
    with assuming(A <= 0):
        have(v == 0, by=curved(v))
        have(T[1] == 0)
        have(T[1] <= 2 * A * sqrt(C), only())
    have(dot(h, H @ v) == B)
    for odd, pair in ((h, v), (v, h)):
        have(trilinear(third, pair, odd, pair) == trilinear(third, odd, pair, pair), only(swaps(n, pair, odd, pair)))
        have(trilinear(third, pair, pair, odd) == trilinear(third, odd, pair, pair), only(swaps(n, pair, odd, pair)))
    with assuming(A > 0):
        have(A * (A * C - B**2) >= 0, only(curved(A * h - B * v)))
        have(B**2 <= A * C, only())
        for x, y in whenever(lambda x, y: A * x * x + 2 * B * x * y + C * y * y <= 1):
            u = x * v + y * h
            have(between(0, dot(u, H @ u), 1), only(curved(u)))
            (
                calc(cubic(T, (x, y)))
                .eq(trilinear(third, u, u, u), only())
                .le(2 * sqrt(dot(u, H @ u)) ** 3, only(bounded(u)))
                .le(2, only())
            )
        have(
            T[1] <= 2 * A * sqrt(C),
            by=polarised(A, B, C, T=lambda k: where(k < 2, where(k < 1, *T[:2]), where(k < 3, *T[2:]))),
        )


@theorem("linear_bandit.dikin.hessian.speed", source=bubeck(4), instances=runs.short_direction)
def speed(barrier: Barrier, x: Vector, h: Vector, s: UnitInterval) -> None:
    """The local length of a step grows slowly along it."""
    r, line = barrier.length(h, x), barrier.along(x, h)
    given(barrier.U(x), r < 1, line["q"](0) > 0)
    show(barrier.U(x + s * h), barrier.length(h, x + s * h) * (1 - s * r) <= r)
    have(barrier.U(x + h), by=interior)
    have(barrier.U(x + s * h), by=nearer(b=1))
    have(line["q"](s) >= 0, only(barrier.curved(x + s * h, h)))
    have(barrier.length(h, x + s * h) * (1 - s * r) <= r, only(on_segment(b=s), stays_bounded(**line, b=s)))


@theorem("linear_bandit.dikin.hessian", source=bubeck(4), instances=runs.inner_ellipsoid)
def hessian_ratio(barrier: Barrier, x: Vector, y: Vector, v: Vector) -> None:
    """Inside the Dikin ellipsoid the Hessian changes by a bounded factor. No other result uses this."""
    n, H, third, U, h = barrier.n, barrier.H, barrier.third, barrier.U, y - x

    def differentiates(u: Expr, w: Expr) -> Expr:
        slope = path(
            lambda s: H(u + s * (w - u)), lambda s: total(n, lambda k: (w - u)[k] * third(u + s * (w - u))[k]), 0, 1
        )
        return (U(u) & U(w)) >> slope

    smooth, is_tensor = for_all(differentiates, n), barrier.inside(lambda u: is_symmetric(third(u)))
    given(notation("{0} has the symmetric derivative {1}", smooth & is_tensor, H, third))
    r, line = barrier.length(h, x), barrier.along(x, h)
    given(U(x), r < 1)

    def square(s: Value) -> Expr:
        return dot(v, H(x + s * h) @ v)

    def rate(s: Expr) -> Expr:
        return trilinear(third(x + s * h), h, v, v)

    def chain_rule(s: Expr) -> Expr:
        return dot(v, total(n, lambda k: h[k] * third(x + s * h)[k]) @ v)

    goal = (square(1) >= (1 - r) ** 2 * square(0)) & (square(1) <= square(0) / (1 - r) ** 2)
    show(goal)
    have(U(y), by=dikin)
    have((line["q"](0) >= 0) & (square(0) >= 0), only(barrier.curved(x, h), barrier.curved(x, v)))
    with assuming(line["q"](0) <= 0):
        have(h == 0, by=barrier.curved(x, h))
        have(square(1) == square(0))
    with assuming(line["q"](0) > 0):
        have(
            path(lambda s: H(x + s * h), lambda s: total(n, lambda k: h[k] * third(x + s * h)[k]), 0, 1),
            by=since(smooth)(x, y),
        )
        for s in whenever(lambda s: between(0, s, 1)):
            u = x + s * h
            facts = [since(is_tensor)(u), barrier.matrices(u), barrier.curved(u), barrier.concordant(u)]
            have(U(u), only(speed(h=h, s=s)))
            have(
                abs(rate(s)) <= 2 * square(s) * sqrt(line["q"](s)),
                by=[*facts, *[banach(n, k * h, v, tensor=third(u), A=H(u)) for k in (1, -1)]],
            )
            have(square(s) >= 0, only(barrier.curved(u, v)))
            have(chain_rule(s) == rate(s), only(contracted(n, h, v, tensor=third(u))))
            have(abs(chain_rule(s)) * (1 - s * r) <= 2 * r * square(s), only(speed(h=h, s=s)))
        have(goal, by=compared(r, f=square, df=chain_rule))


@theorem("linear_bandit.dikin.hessian.line", source=bubeck(4), instances=runs.curvature)
def compared(r: NonNegative) -> None:
    """A function whose logarithm changes no faster than that of (1 − sr)²."""
    f, df = unknown_function("f"), unknown_function("df")
    given(r < 1, path(f, df, 0, 1))
    slow = given(during(0, 1, lambda s: abs(df(s)) * (1 - s * r) <= 2 * r * f(s)))
    show(f(1) >= (1 - r) ** 2 * f(0), f(1) <= f(0) / (1 - r) ** 2)
    for s in whenever(lambda s: between(0, s, 1)):
        have(1 - s * r > 0)
        have(between(-2 * r * f(s), df(s) * (1 - s * r), 2 * r * f(s)), only(slow(s)))
    have(f(0) <= f(1) / (1 - r) ** 2, by=increasing(lambda s: f(s) / (1 - s * r) ** 2, 0, 1))
    have(f(1) * (1 - r) ** 2 <= f(0), by=increasing(lambda s: -f(s) * (1 - s * r) ** 2, 0, 1))


@theorem("linear_bandit.barrier_exists.cube.scalar", source=bubeck(4))
def near_a_face(delta: Positive, nu: Positive, r: NonNegative, slope: Real) -> None:
    """At the distance ε = δ²/2 from a face, the slope of a barrier is nearly 1/ε."""
    epsilon = delta**2 / 2
    given(delta <= 1, epsilon * r >= 1, slope >= r - log(1 + r) - 2 * nu)
    show(epsilon * slope >= 1 - (2 + nu) * delta)
    calc(log(1 + r)).eq(log(delta * (1 + r)) + log(1 / delta)).le(delta * (1 + r) + 1 / delta - 2)
    have(slope >= (1 - delta) * r - 1 / delta - 2 * nu)
    calc(epsilon * slope).ge((1 - delta) * (epsilon * r) - delta / 2 - nu * delta**2).ge(1 - (2 + nu) * delta)


@theorem("linear_bandit.barrier_exists.cube", source=bubeck(4), instances=runs.cube)
def cube(barrier: Barrier, x: Vector) -> None:
    """Nesterov and Nemirovski (1994): no barrier of the cube has ν < n. At a corner, each face adds 1 to the slope."""
    n, K, U, grad, nu = barrier.n, barrier.K, barrier.U, barrier.grad, barrier.nu
    given(U(x))
    inside, has = given(for_all(lambda v: K(v) >> (abs(v) <= 1), n)), given(for_all(lambda v: (abs(v) <= 1) >> K(v), n))
    show(nu >= n, by=only(vanishing(n - nu, n * (2 + nu))))

    def in_cube(v: Expr) -> None:
        for k in each(n, name="k"):
            have(abs(v[k]) <= 1)
        have(K(v), by=has(v))

    have(abs(x) <= 1, only(barrier.within(x), inside(x)))
    for epsilon in whenever(lambda epsilon: (epsilon > 0) & (epsilon <= 1)):
        for u in whenever(lambda u: abs(u) <= 1 - epsilon, n):
            beyond = u + epsilon / 2 * (u - x)
            in_cube(beyond)
            for share in obtain(lambda share: share == 2 / (2 + epsilon), only()):
                have((share >= 0) & (share < 1) & (share * (2 + epsilon) == 2), only())
                have(U(x + share * (beyond - x)), only(barrier.segment(x, beyond, share)))
                same_point(U, x + share * (beyond - x), u)
            is_interior = have(U(u))
    for delta in whenever(is_small):
        for epsilon in obtain(lambda epsilon: epsilon == delta**2 / 2, only()):
            corner = -ones(n)
            near = corner + epsilon
            have(U(near), only(is_interior(epsilon, near)))
            for i in each(n):
                axis = vertex(n, i)
                far, face, r = near + axis, near - epsilon * axis, barrier.length(axis, near)
                have(abs(far) <= 1 - epsilon, only())
                have(U(far), is_interior(epsilon, far))
                in_cube(far + axis / 2)
                have(grad(far)[i] <= 2 * nu, only(range_bound(far, far + axis / 2, 1)))
                with assuming(U(face)):
                    for share in obtain(on_the_way(face, face - axis, U), only(barrier.open(face, face - axis))):
                        out = face - share * axis
                        have(~U(face), only(barrier.within(out), inside(out, i)))
                have(dot(axis, barrier.H(near) @ axis) >= 0, only(barrier.curved(near, axis)))
                have(barrier.length(face - near, near) >= 1, by=dikin(near, face))
                have(epsilon * r >= 1, only())
                have(
                    -grad(near)[i] >= r - log(1 + r) - 2 * nu,
                    only(divergence_bound(far, near), divergence_bound(near, far)),
                )
                have(-epsilon * grad(near)[i] >= 1 - (2 + nu) * delta, only(near_a_face(delta, nu, r, -grad(near)[i])))
            in_cube(corner)
            calc(n * (1 - (2 + nu) * delta)).le(dot(grad(near), corner - near)).le(
                nu, only(range_bound(near, corner, 1))
            )
