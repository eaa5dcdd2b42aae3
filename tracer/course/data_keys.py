"""The keys under `data` in a lesson file."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Annotated

from tracer.data.settings import BUILT_IN, Data
from tracer.pages.fields import Keys, Name, Number, OneOf, Several, Text, key
from tracer.refusal import Fault, Refusal


def is_built_in(source: str) -> bool:
    return _plain(source) in BUILT_IN


def _plain(source: str) -> str:
    return source.lower().replace(" ", "_")


class DataKeys(Keys):
    source: Text = key(
        "`breast_cancer`, `digits`, `mnist`, or a table's path from the lesson's folder."
    )
    label: Name | None = key("The answer column, where it is not plain.", None)
    split: tuple[Number, ...] = key(
        "Shares for train, validation and test.", (Decimal("0.6"), Decimal("0.2"), Decimal("0.2"))
    )
    scale: Annotated[str, OneOf("standard", "max", "none")] = key(
        "How the features are scaled, by the training rows alone.", "standard"
    )
    scale_target: bool | None = key(
        "Whether a regression's answer is scaled. Left out, it is if the last layer is linear "
        "and `scale` is not `none`.",
        None,
    )
    columns: Several[Name] = key("The only columns to use as features, in this order.", ())
    leave_out: Several[Name] = key("Columns not to use.", ())
    categories: Several[Name] = key("Columns to code as categories, whatever they hold.", ())
    coding: Annotated[str, OneOf("one_hot", "ordinal")] = key(
        "An input of 0 or 1 for each category, or one input that numbers them.", "one_hot"
    )
    missing: Annotated[str, OneOf("mean", "median", "drop", "refuse")] = key(
        "What fills a missing number; or `drop` its row, or `refuse` the file.", "mean"
    )

    def settings(self, folder: Path) -> Data:
        """`folder` is the lesson's, which a file is found from."""
        split = self.split
        if len(split) != 3 or sum(split) != 1 or min(split) < 0 or not (split[0] and split[2]):
            message = "split needs three shares that add up to 1, as in [0.6, 0.2, 0.2]"
            raise Refusal(Fault(message + "; only the middle one may be 0", key=("data", "split")))
        name = _plain(self.source)
        source = name if name in BUILT_IN else folder / self.source.replace("\\", "/")
        for choice in ("columns", "leave_out", "categories"):
            if name in BUILT_IN and getattr(self, choice):
                message = f"{choice} is for a file of your own; {name} is used whole"
                raise Refusal(Fault(message, key=("data", choice)))
        return replace(Data(**dict(self)), source=source)
