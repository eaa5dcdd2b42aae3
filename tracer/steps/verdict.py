"""What the forward pass comes to, in words."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from tracer.core.numbers import pretty
from tracer.lesson.lesson import Row
from tracer.steps.wording import Wording, percent

_MOST_LISTED = 4
_HALF = Decimal("0.5")


def verdict(wording: Wording, outputs: Sequence[Decimal], target: Row | None) -> tuple[str, str]:
    """What the network says ("62.2% malignant"), and what it should have said."""
    lesson = wording.lesson
    activation, classes = lesson.last_activation, lesson.classes
    if activation == "softmax" or (classes and len(outputs) > 1):
        best = max(range(len(outputs)), key=outputs.__getitem__)
        size = percent(outputs[best]) if activation in ("softmax", "sigmoid") else "most likely"
        truth = target and wording.output_name(target.index(max(target)))
        return _claim(size, wording.output_name(best)), f"The truth is {truth}." if truth else ""
    if activation == "sigmoid" and classes:
        (chance,) = outputs
        said = _claim(percent(chance), classes[1])
        if chance < _HALF:
            said += f", so more likely {classes[0]}"
        if target and target[0] in (0, 1):
            return said, f"The truth is {classes[int(target[0])]}."
    elif classes and (activation == "step" or lesson.loss == "hinge"):
        said = f"{pretty(outputs[0])}, which means {classes[outputs[0] > 0]}"
        return said, f"The truth is {classes[target[0] > 0]}." if target else ""
    else:
        said = _listed([f"{wording.output_name(k)} is {pretty(a)}" for k, a in enumerate(outputs)])
    if not target:
        return said, ""
    subject = "target is" if len(target) == 1 else "targets are"
    return said, f"The {subject} {_listed(list(map(pretty, target)))}."


def _claim(size: str, name: str) -> str:
    """A class that is a number must not run into its chance, as in "14.1% 7"."""
    return f"{size} for {name}" if size[-1] == "%" and name[-1:].isdigit() else f"{size} {name}"


def _listed(items: list[str]) -> str:
    return ", ".join(items[:_MOST_LISTED]) + (", …" if len(items) > _MOST_LISTED else "")
