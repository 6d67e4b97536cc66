"""Maximal inequalities for martingales with any law. M_t is known at time c + t, so the first time need not be 0."""

from regretless.language import *


def adapted(T: Expr, c: Expr) -> Expr:
    M = random("M", T + 1)
    given(M >= 0, every(T + 1, lambda t: known(M[t], c + t)))
    return M


def below_so_far(M: Expr, a: Expr, t: Value) -> Expr:
    """1 if M has stayed below a up to time t, and 0 if not."""
    return notation("A_{0}", indicator(total(wrap(t) + 1, lambda s: indicator(M[s] >= a)) <= 0), t)


def follow_the_crossing(M: Expr, a: Expr, T: Expr) -> None:
    """The steps that tie `below_so_far` to the path."""
    for t in each(T):
        with at_each_outcome():
            have(total(t + 1, lambda s: indicator(M[s] >= a)) >= 0)
            have(below_so_far(M, a, t + 1) == below_so_far(M, a, t) * indicator(M[t + 1] < a))
    with assuming(some(T + 1, lambda t: M[t] >= a)):
        for j in obtain(lambda j: M[j] >= a, below=T + 1):
            calc(1).eq(indicator(M[j] >= a)).le(total(T + 1, lambda s: indicator(M[s] >= a)))
    have(indicator(some(T + 1, lambda t: M[t] >= a)) <= 1 - below_so_far(M, a, T))


@theorem("probability.ville", source="Ville, Étude critique de la notion de collectif (1939)")
def ville(T: Natural, c: Natural, a: Positive) -> None:
    """Ville's inequality for a nonnegative supermartingale: stop it when it first reaches a."""
    M = adapted(T, c)
    given(every(T, lambda t: E(M[t + 1], c + t) <= M[t]))
    show(a * Pr(some(T + 1, lambda t: M[t] >= a)) <= E(M[0]))

    def stopped(t: Expr) -> Expr:
        return a + below_so_far(M, a, t) * (M[t] - a)

    follow_the_crossing(M, a, T)
    for t in induction(T, lambda t: E(stopped(t)) <= E(M[0])):
        calc(E(stopped(t + 1))).le(E(a + below_so_far(M, a, t) * (M[t + 1] - a))).le(E(stopped(t)))
    calc(a * Pr(some(T + 1, lambda t: M[t] >= a))).le(E(stopped(T))).le(E(M[0]))


@theorem("probability.doob", source="Doob, Stochastic Processes, chapter VII, theorem 3.2")
def doob(T: Natural, c: Natural, a: Positive) -> None:
    """Doob's maximal inequality for a nonnegative submartingale: once it has reached a, it gains on average."""
    M = adapted(T, c)
    given(every(T, lambda t: E(M[t + 1], c + t) >= M[t]))
    show(a * Pr(some(T + 1, lambda t: M[t] >= a)) <= E(M[T]))

    def excess(t: Expr) -> Expr:
        return (1 - below_so_far(M, a, t)) * (M[t] - a)

    follow_the_crossing(M, a, T)
    for t in induction(T, lambda t: E(excess(t)) >= 0):
        calc(E(excess(t + 1))).ge(E((1 - below_so_far(M, a, t)) * (M[t + 1] - a))).ge(E(excess(t)))
    calc(a * Pr(some(T + 1, lambda t: M[t] >= a))).le(E(M[T] - excess(T))).le(E(M[T]))


@theorem("probability.doob.record")
def new_record(T: Natural) -> None:
    """One step of a running maximum S: it stays, or jumps to the new value."""
    x, t = real("x", T + 1), index("t", T)
    before, after = largest(t + 1, x), largest(t + 2, x)
    show(after**2 - 2 * after * x[t + 1] <= before**2 - 2 * before * x[t + 1])
    for j in obtain(lambda j: x[j] == before, below=t + 1):
        calc(before).eq(x[j]).le(after)
    for j in obtain(lambda j: x[j] == after, below=t + 2):
        with assuming(j <= t):
            calc(after).eq(x[j]).le(before)
        have((after == before) | (after == x[t + 1]))


@theorem("probability.doob.squares", source="Doob, Stochastic Processes, chapter VII, theorem 3.4")
def doob_for_squares(T: Natural, c: Natural) -> None:
    """Doob's L² inequality for a nonnegative submartingale. With S its running maximum, S² - 2SM falls on average."""
    M = adapted(T, c)
    given(every(T, lambda t: E(M[t + 1], c + t) >= M[t]))

    def S(t: Value) -> Expr:
        return notation("S_{0}", largest(wrap(t) + 1, M), t)

    show(E(S(T) ** 2) <= 4 * E(M[T] ** 2))
    have(S(0) == M[0])
    for t in induction(T, lambda t: E(S(t) ** 2 - 2 * S(t) * M[t]) <= 0):
        with at_each_outcome():
            have(S(t) >= 0)
            have(S(t + 1) ** 2 - 2 * S(t + 1) * M[t + 1] <= S(t) ** 2 - 2 * S(t) * M[t + 1], by=new_record(x=M, t=t))
        have(E(S(t + 1) ** 2 - 2 * S(t + 1) * M[t + 1]) <= E(S(t) ** 2 - 2 * S(t) * M[t + 1]))
        have(E(S(t) * M[t + 1]) >= E(S(t) * M[t]))
    have(E((S(T) - 2 * M[T]) ** 2) >= 0)
