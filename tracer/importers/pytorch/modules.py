"""From a module and its inputs to a lesson that has been held to PyTorch's own answers."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves

from tracer.course.document import Document
from tracer.importers.entries import Item, Origin
from tracer.importers.lessons import Settings, check_size, gap, lesson_of, worked_out
from tracer.importers.pytorch.calls import Answer, Call, Whole, first_call, untouched_random_state
from tracer.importers.pytorch.graph import Reading, exported
from tracer.importers.pytorch.writer import Unsupported, Writer, as_array
from tracer.refusal import Refusal

OLDEST_TORCH = "2.6"
# How far PyTorch's answers may be from ours, as a share of their size, by the bytes of its floats.
_CLOSE = {8: 1e-7, 4: 1e-4, 2: 1e-4}
_ROUGH = {8: 1e-7, 4: 3e-3, 2: 1e-1}  # where there is no second opinion in float64


def imported(
    model: Any, inputs: Sequence[Any], target: Any, loss: Any, settings: Settings
) -> Document:
    if torch.__version__ < OLDEST_TORCH:
        raise Refusal(f"this needs PyTorch {OLDEST_TORCH} or later, not {torch.__version__}")
    model = getattr(model, "_orig_mod", model)  # from inside `torch.compile`
    if any(torch.nn.parameter.is_lazy(x) or x.is_meta for x in model.parameters()):
        raise Refusal("the model's parameters have no numbers yet; load them, or call it once")
    check_size(sum(x.numel() for x in model.parameters()))
    with torch.inference_mode(False), torch.enable_grad(), warnings.catch_warnings(action="ignore"):
        call, answer = first_call(model, inputs, target, loss)
        if not all(np.isfinite(x).all() for x in (*answer.results, *answer.gradients.values())):
            raise Refusal("PyTorch's own output, loss or gradient has a NaN or an infinity")
        with untouched_random_state():
            program = exported(*call.fresh())
        with untouched_random_state():
            document, names, width = _lesson(call, program, settings)
        _check(document, names, call, answer, width)
    return document


def _lesson(call: Call, program: Any, settings: Settings) -> tuple[Document, list[str], int]:
    """With its names for what `Whole` returns, and the bytes of the graph's shortest floats."""
    (whole, arguments), w = call.fresh(), Writer()
    kept = [*_inputs(w, whole, arguments), *_parameters(w, whole, call.model)]
    held = dict(whole.named_parameters(remove_duplicate=False))
    held |= dict(whole.named_buffers(remove_duplicate=False))
    given = iter(tree_leaves(arguments))
    values = []
    for spec in program.graph_signature.input_specs:
        if spec.kind.name == "USER_INPUT":
            values.append(next(given))
            continue
        values.append(held[spec.target] if spec.target in held else program.constants[spec.target])
        if "lifted_tensor" not in spec.target and isinstance(values[-1], Tensor):
            w.call_it(values[-1], spec.target.rpartition(".")[2])
    reading = Reading(program.graph_module, whole, w, call.loss is not None)
    with torch.inference_mode():
        tensors = reading.run(*values)
        names = ["output", *(f"output{k}" for k in range(2, len(tensors) + 1))]
        names[-1] = "loss" if call.loss else names[-1]
        w.entries.origin = Origin()
        try:
            results = {name: w.item(x, name) for name, x in zip(names, tensors, strict=True)}
        except Unsupported:
            raise Refusal("the model's output has an infinity or a NaN") from None
    sizes = (x.itemsize for x in reading.operations.types if x.is_floating_point)
    document = lesson_of(w.entries, results, kept, settings, title=type(call.model).__name__)
    return document, names, max(2, min(sizes, default=4))


def _inputs(w: Writer, whole: Whole, arguments: tuple[Any, ...]) -> Iterator[Item]:
    """Whole numbers are tokens, classes or masks, which are fixed. So is the target."""
    args, kwargs, targets = arguments
    named = {"x": args} if len(args) == 1 else dict(enumerate(args))
    with suppress(TypeError, ValueError):
        if len(args) > 1:
            named = dict(inspect.signature(whole.model.forward).bind_partial(*args).arguments)
    for name, given in (named | kwargs).items():
        for x in (x for x in tree_leaves(given) if isinstance(x, Tensor)):
            w.call_it(x, word := name if isinstance(name, str) else "x")
            is_mask = "mask" in word or not (x.abs() < 1e8).all()
            if x.is_floating_point() and not is_mask:
                yield (item := w.entries.given(word, as_array(x)))
                w.label(x, item.labels)
    for x in (x for x in tree_leaves(targets) if isinstance(x, Tensor)):
        w.call_it(x, "y")


def _parameters(w: Writer, whole: Whole, original: Any) -> Iterator[Item]:
    """Tied weights are one entry, with all of their names."""
    items: dict[int, Item] = {}
    originals = dict(original.named_parameters(remove_duplicate=False))
    for path, x in whole.named_parameters(remove_duplicate=False):
        if not x.numel() or not x.is_floating_point():
            continue
        name = path.removeprefix("model.")
        if id(x) not in items:
            items[id(x)] = w.entries.given(name, as_array(x), learn=x.requires_grad)
            w.label(x, items[id(x)].labels)
            if name in originals and originals[name].is_cpu:
                w.same_as(originals[name], x)
            yield items[id(x)]
        items[id(x)].known_as.append(name)


def _check(document: Document, names: list[str], call: Call, answer: Answer, width: int) -> None:
    """Short floats are off by their own rounding, so PyTorch is then asked again in float64."""
    ours = Answer(
        [worked_out(document, name) for name in names],
        {name: worked_out(document, name, is_gradient=True) for name in answer.gradients},
    )
    if not _differences(names, ours, answer, _CLOSE[width]):
        return
    with suppress(Refusal):
        if not _differences(names, ours, call.answer(in_float64=True), _CLOSE[width]):
            return
    if differences := _differences(names, ours, answer, _ROUGH[width]):
        cause = "a custom backward, a hook" if "gradient" in differences[0] else "a mask"
        raise Refusal(
            f"the trace would not be this model's: {differences[0]}. "
            f"Look for {cause}, or numbers that leave PyTorch on the way"
        )


def _differences(names: list[str], ours: Answer, theirs: Answer, allowed: float) -> list[str]:
    """A gradient that should be 0 is only rounding, so each is weighed against the largest too."""
    least = 1e-2 * max(map(np.linalg.norm, theirs.gradients.values()), default=0)
    pairs = zip(names, ours.results, theirs.results, strict=True)
    gaps = {f"its {name}": gap(mine, other, 1e-2) for name, mine, other in pairs}
    for name, other in theirs.gradients.items():
        gaps[f"the gradient of {name}"] = gap(ours.gradients[name], other, float(least))
    return [
        f"{x} is {100 * off:.3g}% away from PyTorch's"
        for x, off in gaps.items()
        if not off <= allowed
    ]
