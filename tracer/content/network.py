"""A network of dense layers at one step."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tracer.content.blocks import Span


@dataclass(frozen=True)
class Column:
    """The inputs, or one layer. `value` is `?` for a unit that is not yet worked out."""

    title: str
    subtitle: str
    size: int
    name: Callable[[int], str]  # empty where the unit has none
    value: Callable[[int], Span]
    focus: int = 0


@dataclass(frozen=True)
class Picture:
    """The network. `lit` says whether the wire from `source` to `unit` of a column is live."""

    columns: tuple[Column, ...]
    lit: Callable[[int, int, int], bool] = lambda column, source, unit: False
    backward: bool = False
    focus: int = 0
