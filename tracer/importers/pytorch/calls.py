"""One call of the user's module and its loss. It is only ever made on a copy."""

from __future__ import annotations

import inspect
import random
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils._pytree import tree_leaves, tree_map_only

from tracer.core.arrays import Array
from tracer.core.shapes import spoken
from tracer.importers.pytorch.graph import NotingLines, failure
from tracer.importers.pytorch.writer import as_array
from tracer.refusal import Refusal

_STRETCHED = "Using a target size"  # how PyTorch's warning starts


class Whole(torch.nn.Module):  # type: ignore[misc]
    """It returns each tensor of floats that the model does, and then any loss."""

    def __init__(self, model: Any, loss: Any) -> None:
        super().__init__()
        self.model, self.loss = model, loss

    def forward(self, *arguments: Any) -> list[Tensor]:
        with NotingLines() if torch.compiler.is_compiling() else nullcontext():
            return self._results(*arguments)

    def _results(self, args: Any, kwargs: Any, targets: Any) -> list[Tensor]:
        returned = self.model(*args, **kwargs)
        tensors = (x for x in tree_leaves(returned) if isinstance(x, Tensor))
        if not (outputs := [x for x in tensors if x.is_floating_point()]):
            raise Refusal("the model must return a tensor of floats, or a tuple or a dict of some")
        if self.loss is None:
            return outputs
        is_torchs = str(getattr(self.loss, "__module__", "")).startswith("torch.")
        try:
            loss = self.loss(outputs[0] if is_torchs else returned, *targets)
        except Exception as error:
            if torch.compiler.is_compiling():
                raise
            raise _misfit(outputs[0], targets, error) from error
        if not isinstance(loss, Tensor) or loss.numel() != 1:
            kind = spoken(loss.shape) if isinstance(loss, Tensor) else f"a {type(loss).__name__}"
            raise Refusal(f"the loss must be a tensor of one number, but it is {kind}")
        return [*outputs, loss.reshape(())]


def _misfit(output: Tensor, targets: Any, error: Exception) -> Refusal:
    said = f"the loss fails on an output of {spoken(output.shape)}"
    if shapes := [spoken(x.shape) for x in tree_leaves(targets) if isinstance(x, Tensor)]:
        said += f" and a target of {' and '.join(shapes)}"
    if isinstance(error, UserWarning):
        return Refusal(f"{said}, which would stretch against each other; give both one shape")
    return failure(said, error)


@dataclass(frozen=True)
class Answer:
    """PyTorch's own: what `Whole` returns, and autograd's gradient for each parameter."""

    results: list[Array]
    gradients: dict[str, Array]


@dataclass(frozen=True)
class Call:
    model: Any
    loss: Any
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    targets: tuple[Any, ...]  # one, or none

    def fresh(self) -> tuple[Whole, tuple[Any, ...]]:
        """A copy of the module and of its arguments, since a forward pass may change either."""
        whole = Whole(self.model, self.loss)
        held = (x for module in whole.modules() for x in tree_leaves(vars(module)))
        # What a past forward pass left behind is part of a graph, which cannot be copied.
        cut = {id(x): x.detach().clone() for x in held if isinstance(x, Tensor) and not x.is_leaf}
        try:
            whole = deepcopy(whole, cut).cpu()
        except Exception as error:
            raise failure("the model cannot be copied", error) from error
        return whole, tree_map_only(Tensor, torch.clone, (self.args, self.kwargs, self.targets))

    def answer(self, *, in_float64: bool = False) -> Answer:
        whole, arguments = self.fresh()
        if in_float64:
            whole, arguments = whole.double(), tree_map_only(Tensor, _doubled, arguments)
        try:
            with untouched_random_state(), warnings.catch_warnings():
                warnings.filterwarnings("error", _STRETCHED)
                results = whole(*arguments)
                gradients = self._gradients(whole, results[-1]) if self.loss else {}
        except Refusal:
            raise
        except Exception as error:
            raise failure("the model itself fails on this input", error) from error
        return Answer(list(map(as_array, results)), gradients)

    def _gradients(self, whole: Whole, loss: Tensor) -> dict[str, Array]:
        """A loss that has a penalty may read the user's own parameters, and not the copy's."""
        models = (whole.model, self.model)
        learnt = [x for model in models for x in model.named_parameters() if x[1].requires_grad]
        gradients = {name: np.zeros(x.shape) for name, x in learnt}
        if learnt and loss.requires_grad:
            found = torch.autograd.grad(loss, [x for _, x in learnt], allow_unused=True)
            for (name, _), gradient in zip(learnt, found, strict=True):
                gradients[name] += 0 if gradient is None else as_array(gradient.to_dense().cpu())
        return gradients


def _doubled(x: Tensor) -> Tensor:
    return x.double() if x.is_floating_point() else x


@contextmanager
def untouched_random_state() -> Iterator[None]:
    """So each run also draws the same numbers: those that the user's next call will."""
    pythons, numpys = random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        random.setstate(pythons)
        np.random.set_state(numpys)


def first_call(model: Any, inputs: Sequence[Any], target: Any, loss: Any) -> tuple[Call, Answer]:
    """Whole numbers are tried as tokens or classes, and then as floats."""
    floats = (x.dtype for x in model.parameters() if x.is_floating_point())
    dtype, (first, *others) = next(floats, None), inputs
    by_name = isinstance(first, Mapping) and not others and _binds(model.forward, **first)
    is_several = isinstance(first, tuple) and not others and _binds(model.forward, *first)
    args, kwargs = ((), dict(first)) if by_name else (first if is_several else inputs, {})
    args, kwargs = (
        tuple(_tensors(x, dtype, "input") for x in args),
        _tensors(kwargs, dtype, "input"),
    )
    if not _binds(model.forward, *args, **kwargs) and _binds(model.forward, None):
        raise Refusal("the model takes one input; give the answers as target=…")
    if isinstance(target, Integral) and args and getattr(args[0], "ndim", 0) > 1:
        target = [target]  # for a batch of one
    targets = () if target is None else (_tensors(target, dtype, "target"),)
    call = Call(model, _loss_for(loss, targets), args, kwargs, targets)

    def as_floats(x: Tensor) -> Tensor:
        return x if x.is_floating_point() else x.to(dtype or torch.get_default_dtype())

    args, targets = tree_map_only(Tensor, as_floats, (call.args, targets))
    refusals = []
    for each in (call, replace(call, args=args)):
        for tried in (each, replace(each, targets=targets)):
            try:
                return tried, tried.answer()
            except Refusal as refusal:
                refusals.append(refusal)
    about_more = (x for x in refusals if not re.search(r"dtype|scalar type|Long|Float", str(x)))
    raise next(about_more, refusals[0])


def _loss_for(loss: Any, targets: tuple[Any, ...]) -> Any:
    """With no target, only a loss that needs none is taken."""
    if targets and loss is None:
        raise Refusal("a target needs a loss, as in loss=torch.nn.CrossEntropyLoss()")
    if isinstance(loss, type) or not (loss is None or callable(loss)):
        raise Refusal("the loss must be a function or an instance, as in loss=torch.nn.MSELoss()")
    return loss if targets or (loss and _binds(getattr(loss, "forward", loss), None)) else None


def _binds(function: Any, /, *args: Any, **kwargs: Any) -> bool:
    try:
        inspect.signature(function).bind(*args, **kwargs)
    except (TypeError, ValueError):
        return False
    return True


def _tensors(given: Any, dtype: Any, what: str) -> Any:
    """Arrays, tables and lists of numbers become tensors, with floats of the model's type."""
    if isinstance(given, Mapping):
        return {name: _tensors(x, dtype, what) for name, x in given.items()}
    is_of_numbers = isinstance(given, list) and not any(
        isinstance(x, Tensor) and x.dim() for x in given
    )
    if isinstance(given, tuple | list) and not is_of_numbers:
        parts = [_tensors(x, dtype, what) for x in given]
        return getattr(given, "_make", type(given))(parts)
    is_lone_target = what == "target" and isinstance(given, int | float | str)
    if not (is_of_numbers or is_lone_target or hasattr(given, "__array__")):
        return given
    try:
        x = given if isinstance(given, Tensor) else torch.as_tensor(np.array(given))
    except (TypeError, ValueError, RuntimeError):
        advice = "; give each class as its number, from 0" * (what == "target")
        raise Refusal(f"the {what} must be numbers, in rows of one length{advice}") from None
    x = x.detach().cpu().to_dense()
    if not x.numel() or x.is_complex() or x.isnan().any():
        raise Refusal(f"the {what} must be real numbers, with at least one and no NaN")
    if x.is_floating_point():
        return x.to(dtype or x.dtype)
    return x if x.dtype == torch.bool or isinstance(given, Tensor) else x.long()
