"""The values of a setting that a sweep might try, and their labels."""

import numpy as np

from engine.settings import Declaration

USUAL_REACH = 4  # a range runs from a quarter of the present value to four times it
GEOMETRIC_RATIO = 10  # a range this wide is covered in equal multiples, not equal steps
SIGNIFICANT_DIGITS = 3


def usual_range(setting: Declaration, value: float | None) -> tuple[float, float]:
    """A range of a numeric setting that is worth a first sweep."""
    low, high = setting.low or 0, setting.high or 0
    middle = (low * high) ** 0.5 if value is None else value
    if middle == 0:
        return low, high
    return max(_rounded(middle / USUAL_REACH), low), min(_rounded(middle * USUAL_REACH), high)


def spaced_values(setting: Declaration, ends: tuple[float, float], count: int) -> list[float]:
    """At most `count` round values of a numeric setting, from one end to the other."""
    low, high = sorted(ends)
    is_wide = low > 0 and high / low >= GEOMETRIC_RATIO
    values = np.geomspace(low, high, count) if is_wide else np.linspace(low, high, count)
    if setting.type is int:
        return sorted({round(value) for value in values})
    between = [value for value in map(_rounded, values[1:-1]) if low < value < high]
    return sorted({low, *between, high})


def _rounded(value: float) -> float:
    return float(f"{value:.{SIGNIFICANT_DIGITS}g}")


def value_label(value: object) -> str:
    if value is None:
        return "not set"
    return f"{value:.12g}" if isinstance(value, float) else str(value)
