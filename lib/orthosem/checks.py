"""Checks of arguments and chapter parameters, with errors that name the argument."""

from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def whole(name: str, value: Any, low: int = 0, high: int | None = None, why: str = "") -> int:
    """Return ``value`` as an int if it is a whole number from ``low`` to ``high``.

    ``why`` explains the upper limit in the error.
    """
    is_whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not is_whole or value < low or (high is not None and value > high):
        limits = f"of at least {low}" if high is None else f"from {low} to {high}"
        reason = f" ({why})" if why else ""
        raise ValueError(f"{name} must be a whole number {limits}{reason}, not {value!r}")
    return int(value)


def between(name: str, value: Any, low: float, high: float) -> float:
    """Return ``value`` as a float if it lies strictly between ``low`` and ``high``."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low < float(value) < high:
        raise ValueError(f"{name} must be a number above {low} and below {high}, not {value!r}")
    return float(value)


def one_of(name: str, value: Any, choices: Iterable[str]) -> str:
    """Return ``value`` if it is among ``choices``."""
    choices = list(choices)
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def instance(name: str, value: Any, kind: type[T], hint: str = "") -> T:
    """Return ``value`` if it is of that class."""
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {kind.__name__}, not {type(value).__name__}{hint}")
    return value


def text(name: str, value: Any) -> str:
    """Return ``value`` if it is a string with something in it."""
    if not isinstance(value, str):
        hint = " (with papermill, pass a word such as nan or 007 by -r instead of -p)"
        raise ValueError(f"{name} must be text, not {value!r}{hint * isinstance(value, Real)}")
    if not value.strip():
        raise ValueError(f"{name} is blank")
    return str(value)


def template(name: str, value: Any) -> str:
    """Return ``value`` if it is empty, or has a place for a word."""
    if not isinstance(value, str) or (value and "{}" not in value):
        raise ValueError(f"{name} must have {{}} where the word goes, unlike {value!r}")
    return value


def items(values: Any) -> list[Any]:
    """The items of a collection, or the rows of any array or table. Anything else is one item."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        return [values]
    return list(np.array(values, ndmin=1, copy=None) if hasattr(values, "__array__") else values)


def texts(name: str, values: Any) -> list[str]:
    """Return ``values`` as a list of strings; one string counts as a list of one."""
    return [text(f"each of {name}", value) for value in items(values)]


def vector(value: Any, dimensions: int) -> np.ndarray:
    """Return ``value`` in float64 if it is a vector of that width, with a direction."""
    given = np.asarray(value)
    if given.dtype.kind not in "fiu" or given.shape != (dimensions,):
        found = repr(value) if given.size < 5 else f"{given.dtype} of shape {given.shape}"
        raise ValueError(f"expected a word or a vector of {dimensions} numbers, not {found}")
    if not (np.isfinite(given).all() and given.any()):
        raise ValueError("a vector that is zero or not finite has no direction")
    return given.astype(float)
