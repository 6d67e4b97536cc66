"""In a uniform order of n points, each member of a set is equally likely to be its first.

The law is a table of n! different rankings. No table is longer, so this one misses none. Swapping two points then
pairs the rankings where one of them is first with those where the other is.
"""

from regretless.language import *
from regretless.theorems.foundations.basics import one_term
from regretless.theorems.tracking.embedding import partition_runs as runs


class Rankings:
    """m different rankings of n points. In ranking k, point u has the place rank[k, u]."""

    def __init__(self, count: str = "m") -> None:
        self.n, self.m = n, m = size("n"), size(count)
        self.table = table = integer("rank", m, n)
        no_ties = every(m, lambda k: is_ranking(table[k]))
        differ = every(m, lambda k: every(k, lambda j: some(n, lambda u: table[k, u] != table[j, u])))
        given(notation("{0} lists different rankings", (table >= 0) & (table < n) & no_ties & differ, table))
        self.no_ties, self.differ = since(no_ties), since(differ)


class AllRankings(Rankings):
    """The n! rankings of n points."""

    def __init__(self, count: str = "m") -> None:
        Rankings.__init__(self, count)
        given(self.m == orderings(self.n))


def orderings(n: Value) -> Expr:
    return notation("{0}!", product(n, lambda i: i + 1), n)


def is_ranking(rank: Expr) -> Expr:
    return notation("{0} has no ties", every(rank.shape[0], lambda u: every(u, lambda v: rank[u] != rank[v])), rank)


def is_first(rank: Expr, S: Expr, c: Expr) -> Expr:
    """S is a set, as a vector of zeros and ones."""
    least = (S[c] == 1) & every(rank.shape[0], lambda u: (S[u] == 1) >> (rank[c] <= rank[u]))
    return notation("{2} is the first of {1} in {0}", least, rank, S, c)


def subset(name: str, n: Expr) -> Expr:
    S = real(name, n)
    given(every(n, lambda u: (S[u] == 0) | (S[u] == 1)))
    return S


@theorem("embedding.orders.no_ties")
def no_ties(n: Size, u: Index, v: Index) -> None:
    """Two points with the same place are the same."""
    rank = integer("rank", n)
    distinct = given(is_ranking(rank))
    given(rank[u] == rank[v])
    show(u == v)
    have(u <= v, by=distinct(u, v))
    have(v <= u, by=distinct(v, u))


@theorem("embedding.orders.count", instances=runs.rankings)
def at_most_factorial(rankings: Rankings) -> None:
    """There are at most n! rankings: at most s! of them agree on all but the last s points."""
    n, m, table = rankings.n, rankings.m, rankings.table
    show(m <= orderings(n))

    def agree(k: Value, j: Expr, t: Value) -> Expr:
        return every(t, lambda u: table[j, u] == table[k, u])

    def like(k: Value, t: Value) -> Expr:
        return total(m, lambda j: indicator(agree(k, j, t)))

    for k in each(m, name="k"):
        have(like(k, n) <= 1)
    for s in induction(n, lambda s: every(m, lambda k: like(k, n - s) <= orderings(s))):
        t = n - s - 1
        for k in each(m, name="k"):

            def goes_on(j: Expr, v: Expr) -> Expr:
                return agree(k, j, t) & (table[j, t] == v)

            def taken(v: Expr) -> Expr:
                return total(t, lambda u: indicator(table[k, u] == v))

            def branch(v: Expr) -> Expr:
                return total(m, lambda j: indicator(goes_on(j, v)))

            for v in each(n, name="v"):
                bound = branch(v) <= (1 - taken(v)) * orderings(s)
                with assuming(some(m, lambda j: goes_on(j, v))):
                    for i in obtain(lambda j: goes_on(j, v), below=m):
                        for u in each(t, name="u"):
                            have(table[k, u] != v, by=rankings.no_ties(i, t, u))
                        have(taken(v) == 0)
                        for j in each(m, name="j"):
                            with assuming(goes_on(j, v)):
                                for u in each(t + 1, name="u"):
                                    with assuming(u < t):
                                        calc(table[j, u]).eq(table[k, u]).eq(table[i, u])
                                    with assuming(u == t):
                                        calc(table[j, u]).eq(table[j, t]).eq(table[i, t]).eq(table[i, u])
                                    have(table[j, u] == table[i, u])
                                have(agree(i, j, t + 1))
                            have(indicator(goes_on(j, v)) <= indicator(agree(i, j, t + 1)))
                        calc(branch(v)).le(like(i, t + 1)).le(orderings(s))
                        have(bound)
                with assuming(~some(m, lambda j: goes_on(j, v))):
                    have(branch(v) == 0)
                    have(taken(v) <= 1)
                    have(bound)
                have(bound)
            for j in each(m, name="j"):
                calc(indicator(agree(k, j, t))).eq(
                    total(n, lambda v: indicator(agree(k, j, t)) * indicator(table[j, t] == v))
                ).eq(total(n, lambda v: indicator(goes_on(j, v))))
            calc(total(n, taken)).eq(total(t, lambda u: total(n, lambda v: indicator(table[k, u] == v)))).eq(t)
            (
                calc(like(k, t))
                .eq(total(m, lambda j: total(n, lambda v: indicator(goes_on(j, v)))))
                .eq(total(n, branch))
                .le(total(n, lambda v: (1 - taken(v)) * orderings(s)))
                .eq((s + 1) * orderings(s))
                .eq(orderings(s + 1))
            )
    calc(m).eq(like(0, 0)).le(orderings(n))


@theorem("embedding.orders.complete", instances=runs.listed)
def complete(rankings: AllRankings) -> None:
    """A table of n! rankings has them all: another would make it too long."""
    n, m, table, p = rankings.n, rankings.m, rankings.table, integer("p", rankings.n)
    given((p >= 0) & (p < n), is_ranking(p))
    listed = some(m, lambda k: table[k] == p)
    show(listed)
    longer = vector(m + 1, lambda k: vector(n, lambda u: where(k < m, table[k, u], p[u])))
    with assuming(~listed):
        for k in each(m + 1, name="k"):
            for u in each(n, name="u"):
                for v in each(u, name="v"):
                    have(longer[k, u] != longer[k, v], by=rankings.no_ties(k, u, v))
            for j in each(k, name="j"):
                differs = some(n, lambda u: longer[k, u] != longer[j, u])
                with assuming(k < m):
                    for u in obtain(lambda u: table[k, u] != table[j, u], below=n, by=rankings.differ(k, j)):
                        have(differs, by=taking(u))
                with assuming(k >= m):
                    for u in obtain(lambda u: table[j, u] != p[u], below=n):
                        have(differs, by=taking(u))
                have(differs)
        have(m + 1 <= orderings(n), by=at_most_factorial(m=m + 1, rank=longer))


@theorem("embedding.orders.one_first")
def one_first(n: Size) -> None:
    """A set that is not empty has exactly one first member."""
    rank, S, x = integer("rank", n), subset("S", n), index("x", n)
    given(is_ranking(rank), S[x] == 1)
    firsts = vector(n, lambda c: indicator(is_first(rank, S, c)))
    show(total(firsts) == 1, some(n, lambda c: is_first(rank, S, c)))
    place = vector(n, lambda u: where(S[u] == 1, rank[u], rank[x] + 1))
    for c in obtain(lambda c: place[c] == smallest(place), below=n):
        for u in each(n, name="u"):
            have(place[c] <= place[u])
        have(place[c] <= place[x])
        have(S[c] == 1)
        have(is_first(rank, S, c))
        have(total(firsts) >= 1, by=one_term(a=firsts, j=c))
        have(some(n, lambda c: is_first(rank, S, c)), by=taking(c))
    have(total(firsts) <= 1)


def times_first(rankings: Rankings, S: Expr, c: Expr) -> Expr:
    return total(rankings.m, lambda k: indicator(is_first(rankings.table[k], S, c)))


@theorem("embedding.orders.swap", instances=runs.sets)
def swap(rankings: AllRankings) -> None:
    """If σ swaps members of a set in pairs, then a is first no more often than σ(a)."""
    n, m, table = rankings.n, rankings.m, rankings.table
    S, a, sigma = subset("S", n), index("a", n), integer("sigma", n)
    given((sigma >= 0) & (sigma < n))
    given(every(n, lambda u: (sigma[sigma[u]] == u) & (S[sigma[u]] == S[u])))
    b = sigma[a]
    show(times_first(rankings, S, a) <= times_first(rankings, S, b))

    def is_pair(k: Expr, j: Expr) -> Expr:
        return every(n, lambda u: table[j, u] == table[k, sigma[u]])

    def pair(k: Expr, j: Expr) -> Expr:
        return indicator(is_pair(k, j))

    def first(k: Expr, c: Expr) -> Expr:
        return indicator(is_first(table[k], S, c))

    for k in each(m, name="k"):
        swapped = vector(n, lambda u: table[k, sigma[u]])
        for j in obtain(lambda j: is_pair(k, j), below=m, by=complete(p=swapped)):
            have(total(m, lambda j: pair(k, j)) >= 1, by=one_term(m, vector(m, lambda j: pair(k, j)), j))
        for j in each(m, name="j"):
            have(pair(k, j) * first(k, a) <= pair(k, j) * first(j, b))
    for j in each(m, name="j"):
        for k in each(m, name="k"):
            for i in each(k):
                with assuming(is_pair(k, j), is_pair(i, j)):
                    for u in obtain(lambda u: table[k, u] != table[i, u], below=n, by=rankings.differ(k, i)):
                        for row in (k, i):
                            same = since(is_pair(row, j))(sigma[u])
                            calc(table[j, sigma[u]]).eq(table[row, sigma[sigma[u]]], by=same).eq(table[row, u])
                    have(False)
        have(total(m, lambda k: pair(k, j)) <= 1)
    (
        calc(times_first(rankings, S, a))
        .le(total(m, lambda k: first(k, a) * total(m, lambda j: pair(k, j))))
        .le(total(m, lambda k: total(m, lambda j: pair(k, j) * first(j, b))))
        .eq(total(m, lambda j: first(j, b) * total(m, lambda k: pair(k, j))))
        .le(times_first(rankings, S, b))
    )


@theorem("embedding.orders.fair", instances=runs.sets)
def fair(rankings: AllRankings) -> None:
    """No member of a set is first more often than another."""
    n = rankings.n
    S, a, b = subset("S", n), index("a", n), index("b", n)
    given(S[a] == 1, S[b] == 1)
    show(times_first(rankings, S, a) <= times_first(rankings, S, b))
    sigma = vector(n, lambda u: where(u == a, b, where(u == b, a, u)))
    for u in each(n, name="u"):
        have((sigma[u] >= 0) & (sigma[u] < n))
        have((sigma[sigma[u]] == u) & (S[sigma[u]] == S[u]))
    have(times_first(rankings, S, a) <= times_first(rankings, S, b), by=swap(sigma=sigma))


def leads(rank: Expr, S: Expr, A: Expr) -> Expr:
    """1 if the first member of S is in A, and otherwise 0."""
    count = total(rank.shape[0], lambda c: A[c] * indicator(is_first(rank, S, c)))
    return notation("1[the first of {1} in {0} is in {2}]", count, rank, S, A)


@theorem("embedding.orders.first", instances=runs.sets)
def first_is_uniform(rankings: AllRankings) -> None:
    """The first member of a set S falls in a part A of it in the share |A|/|S| of the rankings."""
    n, m, table = rankings.n, rankings.m, rankings.table
    S, A, a = subset("S", n), subset("A", n), index("a", n)
    given(S[a] == 1, A <= S)
    hits = total(m, lambda k: leads(table[k], S, A))
    show(hits == m * total(A) / total(S))
    each_has = times_first(rankings, S, a)
    for c in each(n, name="c"):
        with assuming(S[c] == 1):
            have(times_first(rankings, S, c) == each_has, by=[fair(a=a, b=c), fair(a=c, b=a)])
        with assuming(S[c] == 0):
            have(times_first(rankings, S, c) == 0)
        have(times_first(rankings, S, c) == S[c] * each_has)
        have(A[c] * times_first(rankings, S, c) == A[c] * each_has)
    for k in each(m, name="k"):
        have(total(n, lambda c: indicator(is_first(table[k], S, c))) == 1, by=one_first(rank=table[k], x=a))
    (
        calc(m)
        .eq(total(m, lambda k: total(n, lambda c: indicator(is_first(table[k], S, c)))))
        .eq(total(n, lambda c: times_first(rankings, S, c)))
        .eq(total(S) * each_has)
    )
    have(total(S) >= 1, by=one_term(a=S, j=a))
    calc(hits).eq(total(n, lambda c: A[c] * times_first(rankings, S, c))).eq(total(A) * each_has)
