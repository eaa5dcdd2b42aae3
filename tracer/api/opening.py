"""The two ways to a trace: from a lesson, and from a framework's model."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial
from os import PathLike, fspath
from pathlib import Path

from tracer.api.traces import Trace
from tracer.course.catalogue import find
from tracer.course.document import DataFile, Prompt
from tracer.course.load import load as load_file
from tracer.refusal import Refusal


def trace(
    model: object,
    *inputs: object,
    target: object = None,
    loss: Callable[..., object] | None = None,
    digits: int = 3,
    learning_rate: float | None = None,
) -> Trace:
    """One pass of a `torch.nn.Module`, or of a fitted scikit-learn estimator, over these inputs.

    With a `target`, and for PyTorch a `loss`, it also goes backward. With a `learning_rate`, it
    ends in one step of gradient descent. The model is left as it was. Anything that cannot be
    traced exactly raises `Refusal`.
    """
    from tracer.importers.lessons import Settings

    settings, torch = Settings(digits, learning_rate), sys.modules.get("torch")
    if isinstance(model, type) or not inputs:
        raise Refusal("trace takes a model and its input, as in trace(Net(), x)")
    if torch and isinstance(model, torch.nn.Module):
        from tracer.importers.pytorch.modules import imported

        return Trace(imported(model, inputs, target, loss, settings))
    if not hasattr(model, "get_params"):
        raise Refusal(
            f"a {type(model).__name__} cannot be traced; give a torch.nn.Module or a scikit-learn "
            "estimator, or `load` a lesson"
        )
    if loss is not None or len(inputs) > 1:
        raise Refusal("an estimator has its own loss; write trace(fitted, rows, target=labels)")
    from tracer.importers import scikit

    return Trace(scikit.imported(model, inputs[0], target, settings))


def load(
    lesson: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    label: str | None = None,
    variant: str | int | None = None,
    prompt: str | None = None,
    target: str | None = None,
    model: str | PathLike[str] | None = None,
    download: bool = False,
) -> Trace:
    """The bundled lesson of this name, or the lesson file at this path.

    The others are the command line's options of those names. The last four are for `gpt2`, which
    runs forward only if it is given a prompt and no target.
    """
    if not isinstance(lesson, str | PathLike):
        kind = type(lesson).__name__
        raise Refusal(f"load takes a lesson's name or path, not a {kind}; `trace` takes a model")
    if not all(x is None or isinstance(x, str) for x in (prompt, target)):
        raise Refusal('a prompt and a target are text, as in target=" be"')
    words = Prompt(prompt, target, fspath(model) if model else None, may_lack_target=True)
    opened = partial(
        load_file,
        find(fspath(lesson)),
        DataFile(Path(data) if data else None, label),
        None if (prompt, target, model) == (None, None, None) else words,
    )
    if (document := opened()).awaits and download:
        from tracer.pretrained.fetch import fetch

        fetch(document.awaits)
        document = opened()
    if document.awaits:
        raise document.awaits
    if variant is not None:
        from tracer.classroom.variants import variant_of

        document = variant_of(document, str(variant))
    return Trace(document)
