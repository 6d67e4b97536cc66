"""The rules of expectation on a finite tree, by induction on the depth n from the two defining equations."""

from __future__ import annotations

from functools import cache

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.core.derived import at, core, generalized, instance
from regretless.tactics.theories.lemmas import axiom, by_induction, derive, high, low, n
from regretless.tactics.theories.sums import SUMS
from regretless.terms import HISTORY, INT, LAW, REAL, Fn, substitute, var
from regretless.terms.expr import Expr, Value, entrywise, function
from regretless.terms.trees import OMEGA, Tree, past, random_variable
from regretless.terms.vocabulary import between, total

_m, _T, _t = (Expr(var(name, INT)) for name in ("m", "T", "t"))
_X, _W = Expr(var("X", Fn(HISTORY, REAL))), Expr(var("W", Fn(INT, Fn(HISTORY, REAL))))
_tree = Tree(_m, Expr(var("P", LAW)), _T)
_valid = K.assume(core(_tree.is_valid()))


def _mean(depth: Value, value: Value) -> Expr:
    return entrywise("expect", _m, _tree.law, depth, random_variable(value))


def _unfolded(name: str, depth: Value, value: Value) -> Theorem:
    return axiom(name, T=depth, X=random_variable(value))


def _on_valid_trees(theorem: Theorem) -> Theorem:
    return K.discharge(_valid.conclusion, theorem)


def _here(lemma: Theorem, **values: Value) -> Theorem:
    return K.modus_ponens(instance(lemma, **values), _valid)


def _same_mean(depth: Value, left: Value, right: Value) -> Theorem:
    return _here(mean_sign("eq"), n=depth, X=random_variable(Expr(core(left)) - right))


@cache
def mean_sign(relation: str) -> Theorem:
    """For 0 <= n <= T, a variable that is surely >= 0, or surely 0, has such a mean at depth n."""
    value = _X(OMEGA)
    signed = _tree.surely(entrywise(relation, 0, value))

    def at_depth(depth: Value) -> Expr:
        return between(0, depth, _T) >> (signed >> entrywise(relation, 0, _mean(depth, value)))

    def for_every_variable(depth: Value, *facts: Theorem) -> Theorem:
        return generalized(_X.term, derive(SUMS, at_depth(depth), _valid, *facts))

    early, later = core(n <= 0), core(n >= 0)
    premise = core(signed)
    at_root = K.discharge(premise, at(K.assume(premise), core(function(lambda s: 0, INT))))
    base = K.discharge(early, for_every_variable(n, K.assume(early), at_root, _unfolded("expect_start", n, value)))

    def step(hypothesis: Theorem) -> list[Theorem]:
        averaged = at(hypothesis, core(random_variable(_tree.average(n, value))))
        return [for_every_variable(n + 1, K.assume(later), averaged, _unfolded("expect_step", n, value))]

    claim = Expr(base.conclusion.args[1])
    first = K.modus_ponens(base, K.assume(early))
    return _on_valid_trees(K.specialize(by_induction(SUMS, n, 0, claim, [first], step), _X.term))


@cache
def mean_of_one() -> Theorem:
    step = [_unfolded("expect_step", n, 1), _same_mean(n, _tree.average(n, 1), 1), _valid]
    claim = (n <= _T) >> (_mean(n, 1) == 1)
    everywhere = by_induction(SUMS, n, 0, claim, [_unfolded("expect_start", n, 1)], lambda _: step)
    return _on_valid_trees(K.modus_ponens(instance(everywhere, n=_T), K.TRUTH))


@cache
def mean_of_nothing() -> Theorem:
    """Where a round has no outcome there is no path, and every mean is 0."""
    value, last = _X(OMEGA), random_variable(_tree.average(n - 1, _X(OMEGA)))
    closed, unfolded = K.assume(core(_m <= 0)), _unfolded("expect_step", n - 1, value)

    def vanishes(depth: Expr, *facts: Theorem) -> Theorem:
        return generalized(_X.term, derive(SUMS, (depth >= 1) >> (_mean(depth, value) == 0), closed, *facts))

    def step(hypothesis: Theorem) -> list[Theorem]:
        earlier = at(hypothesis, core(random_variable(_tree.average(n, value))))
        return [vanishes(n + 1, K.assume(core(n >= 1)), earlier, _unfolded("expect_step", n, value))]

    first = vanishes(n, K.assume(core(n <= 1)), unfolded, axiom("expect_start", T=n - 1, X=last))
    everywhere = by_induction(SUMS, n, 1, Expr(first.conclusion), [first], step)
    theorem = K.discharge(closed.conclusion, K.specialize(everywhere, _X.term))
    return K.modus_ponens(instance(theorem, m=0), K.TRUTH)


@cache
def mean_of_sum() -> Theorem:
    def summed(end: Value) -> Expr:
        return total(low, end, lambda i: _W(i, OMEGA))

    means = function(lambda i: _mean(_T, _W(i, OMEGA)), INT)
    claim = _mean(_T, summed(high)) == total(low, high, means)
    base = [_valid, axiom("sum_empty", u=means), _same_mean(_T, summed(high), 0)]
    step = [_valid, _same_mean(_T, summed(high + 1), summed(high) + _W(high, OMEGA))]
    return _on_valid_trees(by_induction(SUMS, high, low, claim, base, lambda _: step))


@cache
def _later_draws_do_not_matter() -> Theorem:
    """For 0 <= t <= n <= T, a variable of the first t draws has the same mean at depth n as at depth t."""
    value = _X(past(_t))
    claim = ((_t >= 0) & between(_t, n, _T)) >> (_mean(n, value) == _mean(_t, value))
    step = [_valid, _unfolded("expect_step", n, value), _same_mean(n, _tree.average(n, value), value)]
    return _on_valid_trees(by_induction(SUMS, n, _t, claim, [], lambda _: step))


@cache
def tower() -> Theorem:
    """For 0 <= t < T, a variable of the first t + 1 draws has the mean of its average over draw t."""
    value = _X(past(_t + 1))
    averaged = _tree.average(_t, value)
    known = Expr(substitute(averaged.term, {OMEGA.term: past(_t).term}))
    facts = [
        _here(_later_draws_do_not_matter(), n=_T, t=_t + 1),
        _unfolded("expect_step", _t, value),
        _same_mean(_t, averaged, known),
        _here(_later_draws_do_not_matter(), n=_T, X=random_variable(averaged)),
        _same_mean(_T, averaged, known),
    ]
    goal = ((_t >= 0) & (_t < _T)) >> (_mean(_T, value) == _mean(_T, averaged))
    return _on_valid_trees(derive(SUMS, goal, _valid, *facts))
