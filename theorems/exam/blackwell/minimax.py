"""Matrix games."""

from regretless.language import *
from regretless.theorems.exam.blackwell import runs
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


@theorem(
    "blackwell.minimax",
    source=stoltz("appendix"),
    cited=True,
    instances=runs.MATRICES,
    notes=("As transcribed, Sion's lemma is for a function with values in ℝ^d. It must be real-valued.",),
)
def minimax(game: Matrix) -> None:
    """Von Neumann's theorem: a matrix game has a saddle point, at which min max and max min are attained and equal."""
    show(exists(lambda p: exists(lambda q: game.is_saddle(p, q), game.M), game.N))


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
