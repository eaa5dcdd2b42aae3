"""Pencil Trace: a neural network's forward and backward pass, one operation at a time."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tracer.api.opening import load, trace
    from tracer.api.steps import Step
    from tracer.api.traces import Numbers, Trace
    from tracer.refusal import Refusal

__all__ = ["Numbers", "Refusal", "Step", "Trace", "load", "trace"]

# Each is imported when it is first used, since the app's first frame waits for this file.
_HOMES = {
    "load": "api.opening",
    "trace": "api.opening",
    "Trace": "api.traces",
    "Numbers": "api.traces",
    "Step": "api.steps",
    "Refusal": "refusal",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'tracer' has no attribute {name!r}")
        return getattr(import_module(f"tracer.{_HOMES[name]}"), name)

    def __dir__():
        return __all__
