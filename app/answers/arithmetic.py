"""The language's functions and constants, on floats, without the dust that floats leave."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

DUST = 1e-12
"""A relative difference this small comes from floats, not from the mathematics."""

_MAX_CHOSEN = 1000


def same(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=DUST)


def total(terms: Sequence[float]) -> float:
    """The sum, which is exactly 0 when the terms cancel, as in 0.1 + 0.2 - 0.3."""
    result = math.fsum(terms)
    has_dust = any(term != round(term) for term in terms)
    return 0.0 if has_dust and abs(result) < DUST * max(map(abs, terms)) else result


def power(base: float, exponent: float) -> float:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    return math.pow(base, _snap(exponent))


def show(value: float, digits: int = 4) -> str:
    """Plain decimals that suit both TeX and prose.

    More than six significant digits are rounded to `digits`, but never into the whole part, which keeps counts exact.
    """
    if value == 0:
        return "0"
    if value == round(value) and abs(value) < 2**53:
        return str(round(value))
    clean = Decimal(f"{value:.12g}").normalize()
    if len(clean.as_tuple().digits) > 6:
        clean = Decimal(f"{clean:.{max(digits - 1, clean.adjusted())}e}")
    return f"{clean:f}"


def _snap(value: float) -> float:
    return float(round(value)) if same(value, round(value)) else value


def _choose(n: float, k: float) -> float:
    """The falling product, so that a formula such as choose(m, 2) holds between whole numbers too."""
    n, k = _snap(n), _snap(k)
    if k != round(k):
        raise ValueError
    if n == round(n) and n >= 0:
        k = min(k, n - k)
    if k > _MAX_CHOSEN:
        raise OverflowError
    result = float(k >= 0)
    for i in range(round(k)):
        result = result * (n - i) / (i + 1)
    return result


def _clean_at_roots(function: Callable[[float], float]) -> Callable[[float], float]:
    """Makes sin(pi) and ln(0.1 * 3 / 0.3) exactly 0."""

    def cleaned(x: float) -> float:
        result = function(x)
        return 0.0 if abs(result) < DUST * min(abs(x), 1) else result

    return cleaned


@dataclass(frozen=True)
class Function:
    call: Callable[..., float]
    tex: str  # "@" stands for the arguments
    arguments: range = range(1, 2)


def _named(tex: str) -> str:
    return tex + r"\left(@\right)"


FUNCTIONS = {
    "sqrt": Function(math.sqrt, r"\sqrt{@}"),
    "exp": Function(math.exp, _named(r"\exp")),
    "ln": Function(_clean_at_roots(math.log), _named(r"\ln")),
    # Shown as ln, so that nobody takes it for base 10.
    "log": Function(_clean_at_roots(math.log), _named(r"\ln")),
    "log2": Function(_clean_at_roots(math.log2), _named(r"\log_{2}")),
    "log10": Function(_clean_at_roots(math.log10), _named(r"\log_{10}")),
    "sin": Function(_clean_at_roots(math.sin), _named(r"\sin")),
    "cos": Function(_clean_at_roots(math.cos), _named(r"\cos")),
    "abs": Function(abs, r"\left|@\right|"),
    "sign": Function(lambda x: (x > 0) - (x < 0), _named(r"\operatorname{sign}")),
    "floor": Function(lambda x: math.floor(_snap(x)), r"\left\lfloor @\right\rfloor"),
    "min": Function(min, _named(r"\min"), range(2, 500)),
    "max": Function(max, _named(r"\max"), range(2, 500)),
    "choose": Function(_choose, _named(r"\operatorname{choose}"), range(2, 3)),
}

CONSTANTS = {"pi": math.pi, "e": math.e}
