"""Checks of input. Each error names the argument and the entry at fault."""

from numbers import Integral
from typing import Any

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers


def require(holds: Any, values: Numbers, name: str, wanted: str) -> None:
    """Refuse `values` at the first entry where `holds` is false."""
    holds = np.asarray(holds)
    if not holds.all():
        place = tuple(int(i) for i in np.argwhere(~holds)[0])
        entry = f"{name}{list(place)}" if place else "it"
        raise ValueError(f"{name} must be {wanted}, but {entry} is {np.asarray(values)[place]}")


def count(value: Any, name: str, least: int = 1) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be an integer of at least {least}, but it is {value!r}")
    return int(value)


def indices(values: Any, size: int, name: str) -> Array:
    values = np.asarray(values)
    if values.size and values.dtype.kind not in "iu":
        raise TypeError(f"{name} must be an integer, but it is {values.tolist()!r}")
    require((values >= 0) & (values < size), values, name, f"between 0 and {size - 1}")
    return values.astype(np.intp, copy=False)


def index(value: Any, size: int, name: str) -> int:
    return int(indices(count(value, name, least=0), size, name))


def positive(values: Numbers, name: str) -> Any:
    require(values > 0, values, name, "positive")
    return values


def nonnegative(values: Numbers, name: str) -> Any:
    require(values >= 0, values, name, "nonnegative")
    return values


def in_unit_interval(values: Numbers, name: str) -> Any:
    require((values >= 0) & (values <= 1), values, name, "in [0, 1]")
    return values


def vectors(arithmetic: Arithmetic, values: Numbers, name: str, size: int | None = None) -> Array:
    """A vector, or a batch of them, of the given length."""
    result = arithmetic.array(values, name)
    if result.ndim == 0 or result.shape[-1] == 0 or size not in (None, result.shape[-1]):
        raise ValueError(f"{name} must have {size or 'one or more'} entries, but has shape {result.shape}")
    return result


def vector(arithmetic: Arithmetic, values: Numbers, name: str, size: int | None = None) -> Array:
    result = vectors(arithmetic, values, name, size)
    if result.ndim != 1:
        raise ValueError(f"{name} must be one vector, but has shape {result.shape}")
    return result.copy()


def rows(arithmetic: Arithmetic, values: Numbers, name: str, size: int) -> Array:
    """Any number of vectors, none included, of the given length."""
    result = arithmetic.array(values, name)
    if result.shape != (0,) and (result.ndim != 2 or result.shape[1] != size):
        raise ValueError(f"{name} must be rows of {size} entries, but has shape {result.shape}")
    return result.reshape(-1, size).copy()


def rounding(arithmetic: Arithmetic, terms: int = 1) -> Number:
    """The relative error that rounding alone can leave in a sum of computed terms."""
    return arithmetic.eps * 64 * terms


def distribution(arithmetic: Arithmetic, p: Array, name: str) -> Array:
    mass = nonnegative(p, name).sum(axis=-1)
    require(abs(mass - 1) <= rounding(arithmetic, p.shape[-1]), mass, f"the sum of {name}", "1")
    return p


def per_run(values: Array, shape: tuple[int, ...], name: str, of_vectors: bool = False) -> Array:
    """Refuse values that are neither common to all runs of a batch of this shape, nor one for each."""
    given = values.shape[:-1] if of_vectors else values.shape
    fits = len(given) <= len(shape) and all(a in (1, b) for a, b in zip(given[::-1], shape[::-1], strict=False))
    if not fits:
        wanted = f"one {'vector' if of_vectors else 'number'}" + (f", or one per run of {shape}" if shape else "")
        raise ValueError(f"{name} must be {wanted}, but has shape {values.shape}")
    return values
