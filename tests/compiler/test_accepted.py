"""Each accepted operation gives Python's answer to the last bit, or stops."""

import math
import re
from itertools import product

import numba
import numpy as np
import pytest
from numba.extending import overload

from driftbandits.compiler.readers import accepted
from driftbandits.compiler.run import run_compiled
from driftbandits.marks import NotExact
from driftbandits.policy import Unwatched

# x, y: floats. i, j: ints. p: a bool. F, G: rows of floats. I, J: of ints. B: of bools. M: a matrix.
CASES = [
    *(f"{a} {sign} {b}" for sign in [*"+-*/%", "//", "**"] for a, b in ("xy", "ij", "xi", "ix")),
    *(f"{a} {sign} {b}" for sign in "+-*/" for a, b in ("FG", "IJ", "Ix")),
    *(f"{a} {sign} {b}" for sign in ["<", "<=", ">", ">=", "==", "!="] for a, b in ("ix", "FI")),
    *(f"np.{ufunc.__name__}({a})" for ufunc in accepted.BY_NUMPY for a in "xF"),
    *(f"math.{function.__name__}(x)" for function in accepted.MATH),
    *(f"F {sign}= G; F" for sign in "+-*/"),
    *"""
    I % j
    F[0] / x | x / F[0] | F[0] // x | F[0] ** x | F[0] ** 2 | x ** 2 | x ** 0.5 | 2 ** x | i ** 3
    I[0] * i | p + i | x * p | F * B | M - x | F ** 2 | pow(x, y) | math.pow(x, i) | -i | -F | abs(i)
    abs(x) | np.abs(F) | np.sqrt(x) | np.sqrt(I) | np.log(i) | np.log(I) | np.exp(F[::-1]) | np.log(M)
    np.log(F[::2]) | math.log(i) | np.isnan(F) | np.isinf(x) | np.isfinite(F) | math.isnan(x)
    math.isinf(x) | math.isfinite(x) | "a" == MODE | "a" != MODE | x is None | F is not None
    B & (F > 0) | p ^ True | i & j | i.__or__(j) | ~B | not x | bool(i) | x in F | i in (1, 2)
    int(x) | int(p) | float(i) | round(x) | math.floor(x) | math.ceil(x) | min(x, y) | max(x, y, i)
    max(i, j) | max(F) | min(F) | min(I) | max([x, y]) | np.minimum(F, x) | np.maximum(F, G)
    np.maximum(x, y) | np.where(B, F, x) | np.where(B)[0] | np.nonzero(I)[0] | np.flatnonzero(F)
    F[i] | F[I] | F[B] | F[B[1:]] | F[i:j] | F[::-1] | M[i] | M[i, j] | M[i, I] | M[I, j] | M[:, j]
    M[i, 1:] | M[I] | (x, y)[i] | [x, y][i] | len(F) | len((x, i)) | F.shape[0] + M.size + M.ndim
    F[i] = x; F | F[I] = x; F | F[B] = G[B]; F | F[I] = G; F | F[1:] = F[:-1]; F | M[i, j] = p; M
    M[i] = x; M | M[i, I] = x; M | I[I] = 1; I | I[i] = j; I | B[i] = p; B | F[I] += 1; F | I *= j; I
    F[1:] += F[:-1]; F | F += G[1:]; F | M[0] -= M[1]; M | F.fill(x); F | F.copy() | np.copy(M)
    np.zeros(3) | np.ones((2, 3), np.int64) | np.zeros(2, dtype=np.bool_) | np.empty(2).size
    np.full(2, x) | np.zeros_like(I) | np.ones_like(F) | np.arange(j % 9, 7) | np.array([x, y])
    F.sum() | np.sum(F[::-1]) | M[:, 0].sum() | I.sum() | B.sum() | F.mean() | np.mean(B) | I.mean()
    F.cumsum() | np.cumsum(I) | F.max() | np.max(M) | F.min() | np.min(I) | F.argmax() | np.argmax(M)
    F.argmin() | np.argmin(B) | F[F > 1e308].max() | B.any() | np.any(F) | B.all() | np.all(I)
    np.count_nonzero(F) | a = [x]; a.append(y); a[-1] | np.array([v * 2 for v in F])
    last(F) | last(range(i % 5, 9, 2)) | pairs(F, G) | a, b = x, i; a * b
    rng.random() | rng.random(3) | rng.standard_normal() | rng.standard_normal(2) | rng.normal()
    rng.integers(i, j) | rng.normal(x, y) | rng.uniform() | rng.uniform(x, y) | rng.beta(x, y)
    rng.beta(i, j) | rng.gamma(x, y) | rng.exponential(x)
    """.replace("\n", "|").strip("| ").split("|"),
]  # fmt: skip
CASES = [case.strip().replace("i.__or__(j)", "i | j") for case in CASES]
HELPERS = """
def last(items):
    found = 0
    for item in items:
        found = item
    return found

def pairs(first, second):
    total = 0.0
    for k, item in enumerate(first):
        total += k * item
    for a, b in zip(first, second):
        total -= a * b
    return total
"""
# These stop even for ordinary values.
ALWAYS_STOP = (
    "np.exp(F[::-1])",
    "F[B[1:]]",
    "F[1:] += F[:-1]; F",
    "F += G[1:]; F",
    "I[I] = 1; I",
    "F[F > 1e308].max()",
)
FLOATS = 0.0, -0.0, 1.0, -2.5, 0.5, 1e-300, 2.0**52 + 1, 1e300, math.inf, -math.inf, math.nan
INTS = 0, 1, -1, 2, -7, 64, 2**31, 2**53 + 1, 2**63 - 1, -(2**63)


def as_row(value):
    return np.array(value, float).ravel()


@overload(as_row)
def _as_row(value):
    if isinstance(value, numba.types.Array):
        return lambda value: value.astype(np.float64).ravel()
    return lambda value: np.array([1.0 * value])


@numba.njit
def jitted_row(value):
    return as_row(value)


def holding(cases, row):
    """An object whose `step(k, rng)` gives the value of the k-th case."""
    lines = [HELPERS, "def step(self, k, rng):"]
    for k, case in enumerate(cases):
        *first, value = case.split("; ")
        used = [name for name in "xyijpFGIJBM" if re.search(rf"\b{name}\b", case)]
        body = [*(f"{name} = self.{name}" for name in used), *first, f"return row({value})"]
        lines += [f"    if k == {k}:", *(f"        {line}" for line in body)]
    names = {"np": np, "math": math, "row": row, "MODE": "a", "__name__": "mine"}
    exec("\n".join([*lines, "    return row(0)"]), names)
    return type("Mine", (), {"step": names["step"]})()


def loop(item, _policy, _watcher, k, rng):
    return item.step(k, rng)


def inputs():
    """Ordinary values first, of many lengths since NumPy sums in blocks, and then awkward ones."""
    rng = np.random.default_rng(0)
    for size in [*range(3, 40), 129, 300, 9000]:
        F, G, (x, y) = rng.uniform(0.1, 9, size), rng.random(size), np.sort(rng.uniform(0.1, 9, 2))
        yield True, size, F, G, rng.integers(1, size, (2, size)), float(x), float(y), 1, 2
    for k, (x, y) in enumerate(product(FLOATS, repeat=2)):
        i, j = INTS[k % len(INTS)], INTS[k // len(INTS) % len(INTS)]
        yield False, 3, [x, y, 1], [y, 1, x], [[i, j, 0], [j, 1, i]], x, y, i, j


def outcome(play, item, size, F, G, ints, x, y, i, j):
    F, G, (I, J), rng = (
        np.array(F, float),
        np.array(G, float),
        np.array(ints),
        np.random.default_rng(1),
    )
    M = np.resize(F, (min(size, 300), 3) if size > 300 else (size, size))
    vars(item).update(x=x, y=y, i=i, j=j, p=j > 0, F=F, G=G, I=I, J=J, B=G > 0.3, M=M)
    try:
        return [repr(value) for value in play(item, rng).tolist()], rng.random()
    except NotExact:
        raise
    except Exception as error:
        return error


def compare(cases):
    plain, fast = holding(cases, as_row), holding(cases, jitted_row)
    for (k, case), (ordinary, *values) in product(enumerate(cases), inputs()):
        if case == "i ** j" and values[-1] > 64:
            continue  # Python would never finish
        expected = outcome(lambda item, rng, k=k: item.step(k, rng), plain, *values)
        found = outcome(
            lambda item, rng, k=k: run_compiled(loop, item, Unwatched(), Unwatched(), k, rng),
            fast,
            *values,
        )
        if not isinstance(found, Exception):
            assert found == expected, (case, values)
        elif ordinary and not isinstance(expected, Exception):
            assert case in ALWAYS_STOP, (case, found)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_every_accepted_operation_is_pythons_or_stops(monkeypatch):
    seen, usual = set(), accepted.operation_of

    def noting(typemap, step):
        found = usual(typemap, step)
        seen.add(found and found[0])
        return found

    monkeypatch.setattr(accepted, "operation_of", noting)
    faults = []
    for start in range(0, len(CASES), 8):
        try:
            compare(CASES[start : start + 8])
        except (AssertionError, NotExact) as fault:
            faults.append(str(fault)[:300])
    assert not faults, "\n".join(faults)
    assert accepted.ACCEPTED.keys() - seen == set()


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_operations_that_numba_rounds_otherwise():
    compare(["F.sum()", "np.log(F)", "x ** 2", "max(x, y, i)", "F[I]", "i / j", "F[0] / x"])


@pytest.mark.parametrize(
    "case",
    [
        "p + p",
        "~p",
        "np.argsort(F)",
        "F @ G",
        "F // G",
        "M.sum()",
        "M.T",
        "sum(F)",
        "F ** x",
        "F.astype(np.float32)",
        "np.zeros(2, np.int32)",
        "I[0] = x; I",
        "a = p if i else 2; a",
        "a = True if i else x; a",
        "[p, i][0]",
        "rng.normal(scale=x)",
    ],
)
def test_anything_else_is_left_to_python(case):
    with pytest.raises(NotExact):
        compare([case])
