"""Matrix games."""

from regretless.language import *
from regretless.theorems.exam.blackwell import runs
from regretless.theorems.foundations.alternatives import ville
from regretless.theorems.foundations.analysis.estimates import Number
from regretless.theorems.foundations.analysis.reals import obtain_supremum
from regretless.theorems.sources import stoltz


class Matrix:
    """A zero-sum game, in which the row player loses G[i, j]."""

    def __init__(self) -> None:
        self.N, self.M = size("N"), size("M")
        self.G = real("G", self.N, self.M)

    def columns(self, p: Expr) -> Expr:
        return vector(self.M, lambda j: total(self.N, lambda i: p[i] * self.G[i, j]))

    def value(self, p: Expr, q: Expr) -> Expr:
        return notation("{0}ᵀG{1}", dot(q, self.columns(p)), p, q)

    def is_saddle(self, p: Expr, q: Expr) -> Expr:
        """The most that p can lose is at most the least that q can win."""
        guarantees = every(self.N, lambda i: self.columns(p) <= dot(self.G[i], q))
        return in_simplex(p) & in_simplex(q) & guarantees


@theorem("blackwell.minimax.weak", source=stoltz("appendix"))
def weak_duality(game: Matrix, c: Real, d: Real) -> None:
    """What one player is sure to win is at most what the other can be made to lose."""
    G, p, q = game.G, simplex("p", game.N), simplex("q", game.M)
    given(G @ q >= c, p @ G <= d)
    show(c <= d)
    calc(c).eq(total(p * c)).le(dot(p, G @ q)).eq(dot(q, p @ G)).le(total(q * d)).eq(d)


@theorem(
    "blackwell.minimax",
    source=stoltz("appendix"),
    instances=runs.MATRICES,
    notes=("As transcribed, Sion's lemma is for a function with values in ℝ^d. It must be real-valued.",),
)
def minimax(game: Matrix) -> None:
    """Von Neumann's theorem: a matrix game has a saddle point, at which min max and max min are attained and equal."""
    N, M, G = game.N, game.M, game.G
    goal = exists(lambda p: exists(lambda q: game.is_saddle(p, q), M), N)
    show(goal)

    def wins(q: Expr, c: Number) -> Expr:
        return in_simplex(q) & (G @ q >= c)

    def holds_to(p: Expr, c: Number) -> Expr:
        return in_simplex(p) & (p @ G <= c)

    def can_be_won(c: Number) -> Expr:
        return exists(lambda q: wins(q, c), M)

    def bound_winnings(p: Expr, most: Number, c: Expr) -> None:
        """If p loses at most so much and c can be won, then c is no more."""
        for q in obtain(lambda q: wins(q, c), size=M):
            have(c <= most, only(weak_duality(p=p, q=q, c=c, d=most)))

    first, lowest, highest = vertex(N, 0), -largest(-G @ vertex(M, 0)), largest(vertex(N, 0) @ G)
    have(can_be_won(lowest), only(taking(vertex(M, 0))))
    for c in whenever(can_be_won):
        bound_winnings(first, highest, c)
    for v, bound, member_above in obtain_supremum(can_be_won, lowest, highest):
        with assuming(~can_be_won(v)):
            for p in obtain(
                lambda p: exists(lambda c: in_simplex(p) & (c < v) & (p @ G <= c)), only(ville(n=N, m=M)), size=N
            ):
                for d in obtain(lambda d: in_simplex(p) & (d < v) & (p @ G <= d)):
                    for c in member_above(d):
                        bound_winnings(p, d, c)
                        have(False)
        with assuming(~exists(lambda p: holds_to(p, v), N)):
            mirrored = ville(n=M, m=N, G=-G.T, v=-v)
            for q in obtain(
                lambda q: exists(lambda c: in_simplex(q) & (c < -v) & (G @ q >= -c)), only(mirrored), size=M
            ):
                for c in obtain(lambda c: in_simplex(q) & (c < -v) & (G @ q >= -c)):
                    have(False, only(bound(-c)))
        for p in obtain(lambda p: holds_to(p, v), size=N):
            for q in obtain(lambda q: wins(q, v), size=M):
                have(game.is_saddle(p, q), only(since(holds_to(p, v)), since(wins(q, v))))
                have(goal, only(taking(p)))


@theorem("blackwell.minimax.one_answer", source=stoltz(3), instances=runs.FAVOURABLE_MATRICES)
def one_answer(game: Matrix) -> None:
    """If every q has an answer that loses nothing, then one answer does so against them all."""
    N, M, G = game.N, game.M, game.G

    def answers(u: Expr, q: Expr) -> Expr:
        return in_simplex(u) & (game.value(u, q) <= 0)

    def is_safe(p: Expr) -> Expr:
        return in_simplex(p) & (game.columns(p) <= 0)

    answered = given(for_all(lambda q: in_simplex(q) >> exists(lambda u: answers(u, q), N), M))
    show(exists(is_safe, N))
    for p in obtain(lambda p: exists(lambda q: game.is_saddle(p, q), M), by=minimax, size=N):
        for q in obtain(lambda q: game.is_saddle(p, q), size=M):
            for u in obtain(lambda u: answers(u, q), by=answered(q), size=N):
                for j in each(M, name="j"):
                    for i in each(N):
                        have(game.columns(p)[j] <= dot(G[i], q))
                    (
                        calc(game.columns(p)[j])
                        .eq(total(N, lambda i: u[i] * game.columns(p)[j]))
                        .le(total(N, lambda i: u[i] * dot(G[i], q)))
                        .eq(game.value(u, q))
                        .le(0)
                    )
                have(exists(is_safe, N), by=taking(p))
