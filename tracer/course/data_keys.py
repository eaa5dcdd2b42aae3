"""The keys under `data` in a lesson file."""

from __future__ import annotations

from decimal import Decimal
from pathlib import Path
from typing import Annotated

from tracer.data.settings import BUILT_IN, Data
from tracer.pages.fields import Model, Name, Number, OneOf, Text, key
from tracer.refusal import Fault, Refusal


class DataKeys(Model):
    source: Text = key(
        "`breast_cancer`, `digits`, `mnist`, or a CSV path from the lesson's folder."
    )
    label: Name | None = key("The answer column, where it is not plain.", None)
    split: tuple[Number, ...] = key(
        "Shares for train, validation and test.", (Decimal("0.6"), Decimal("0.2"), Decimal("0.2"))
    )
    scale: Annotated[str, OneOf("standard", "max", "none")] = key(
        "How the features are scaled, by the training rows alone.", "standard"
    )

    def settings(self, folder: Path) -> Data:
        """`folder` is the lesson's, which a file is found from."""
        split = self.split
        if len(split) != 3 or sum(split) != 1 or min(split) < 0 or not (split[0] and split[2]):
            message = "split needs three shares that add up to 1, as in [0.6, 0.2, 0.2]"
            raise Refusal(Fault(message + "; only the middle one may be 0", key=("data", "split")))
        name = self.source.lower().replace(" ", "_")
        source = name if name in BUILT_IN else folder / self.source.replace("\\", "/")
        return Data(source, self.label, (split[0], split[1], split[2]), self.scale)  # type: ignore[arg-type]
