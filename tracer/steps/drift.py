"""Noticing when rounding has carried a written number far from its exact value."""

from __future__ import annotations

from decimal import Decimal

from tracer.core.decimals import LONGEST_WRITTEN, WIDE, brief
from tracer.core.numbers import pretty
from tracer.steps.run import Value

_FAR = Decimal("0.1")  # of the larger of the two


def drift(name: str, value: Value, digits: int) -> str | None:
    """A sentence that says so, if they are far apart. Two numbers that are all but 0 are not."""
    gap = WIDE.subtract(*value).copy_abs()
    negligible = WIDE.scaleb(1, -min(2 * digits, LONGEST_WRITTEN - 2))
    if gap <= max(negligible, WIDE.multiply(_FAR, max(number.copy_abs() for number in value))):
        return None
    said = f"rounding has drifted: {name} is written {pretty(value.written)}"
    said += f" but is exactly {pretty(brief(value.exact))}"
    return f"{said}; raise `digits` to follow it more closely" if digits < LONGEST_WRITTEN else said
