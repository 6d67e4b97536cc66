import mpmath
import numpy as np
import pytest


def context_with(digits):
    context = mpmath.MPContext()
    context.dps = digits
    return context


@pytest.fixture
def mp():
    return context_with(50)


@pytest.fixture(params=[None, 50, 120], ids=["float64", "50 digits", "120 digits"])
def system(request):
    """The number 1 of a number system, and a bound on rounding errors in it."""
    if request.param is None:
        return 1.0, 1e-11
    context = context_with(request.param)
    return context.one, context.mpf(10) ** (4 - request.param)


@pytest.fixture
def rng():
    return np.random.default_rng(0)
