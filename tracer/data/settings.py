"""What a lesson says about its data. Light to import, as the first frame waits for it."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Literal

Scale = Literal["standard", "max", "none"]
Coding = Literal["one_hot", "ordinal"]
Missing = Literal["mean", "median", "drop", "refuse"]


@dataclass(frozen=True)
class Data:
    """`source` is a key of `BUILT_IN` or a CSV's path; `split` is train, validation, test."""

    source: str | Path
    label: str | None = None
    split: tuple[Decimal, Decimal, Decimal] = (Decimal("0.6"), Decimal("0.2"), Decimal("0.2"))
    scale: Scale = "standard"
    scale_target: bool | None = None  # None: where it suits the network
    columns: tuple[str, ...] = ()
    leave_out: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    coding: Coding = "one_hot"
    missing: Missing = "mean"


@dataclass(frozen=True)
class BuiltIn:
    """The shape of a built-in source, known without loading it."""

    features: int
    classes: tuple[str, ...]


BUILT_IN: dict[str, BuiltIn] = {
    "breast_cancer": BuiltIn(30, ("benign", "malignant")),
    "digits": BuiltIn(64, tuple("0123456789")),
    "mnist": BuiltIn(784, tuple("0123456789")),
}


def target_width(classes: int, shares: bool) -> int:
    """A column for each class, but one chance serves for two unless the output is `shares`."""
    return classes if classes > 2 or (classes and shares) else 1
