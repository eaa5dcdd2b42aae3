"""Where numpy's stretching gives a model a value, but hardly the one that its author means.

A list always lies across, even if it has a number for each row.
"""

from __future__ import annotations

from collections.abc import Sequence

from tracer.core.tree import Formula, tensors_in
from tracer.core.views import Shaped
from tracer.nn.names import Y
from tracer.refusal import Fault, Refusal


class Stretching:
    """It is told of a model's operations, in order."""

    def __init__(self) -> None:
        self.remarks: list[Fault] = []
        self._of_targets: set[Formula] = {Y}
        self._one_for_each_row: set[Formula] = set()

    def folded(self, of: Shaped, axis: int, result: Shaped) -> None:
        if len(of.shape) == 2 and axis % 2:
            self._one_for_each_row.add(result.formula)

    def paired(self, operands: Sequence[Shaped], result: Shaped, entry: str) -> None:
        """An operation that goes cell by cell."""
        lists = [x for x in operands if len(x.shape) == 1 < x.size]
        targets = [x for x in operands if self._is_of_targets(x)]
        if targets:
            self._of_targets.add(result.formula)
        for each in lists:
            n = each.size
            if each not in targets and any(x.shape == (n, 1) for x in targets):
                raise Refusal(
                    f"a list of {n} and the targets, which are {n}×1, would stretch to {n}×{n} and "
                    "pair each example with every target; make the list a column with transpose(…)"
                )
            if each.formula not in self._one_for_each_row:
                continue
            if result.shape == each.shape:
                self._one_for_each_row.add(result.formula)
            elif any(x.shape == (n, n) for x in operands):
                said = (
                    f"in {entry}, a list that has a number for each row meets the columns, as in "
                    "numpy; to meet the rows, make it a column with transpose(…)"
                )
                self.remarks.append(Fault(said, key=("model", entry)))

    def _is_of_targets(self, operand: Shaped) -> bool:
        return not self._of_targets.isdisjoint(tensors_in(operand.formula))
