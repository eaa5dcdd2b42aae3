"""The names of the built-in derivations, apart from them, for reading a lesson file quickly."""

from __future__ import annotations

from tracer.nn.activations import ACTIVATIONS
from tracer.nn.losses import CROSS_ENTROPIES, loss_names


def topics() -> list[str]:
    shortcuts = [f"{activation}_shortcut" for activation in CROSS_ENTROPIES]
    return ["odds", *ACTIVATIONS, *loss_names(), *shortcuts, "network"]
