"""A module's exported graph, run node by node, with each result written as an entry."""

from __future__ import annotations

import io
import linecache
import logging
import os
import re
import sys
import traceback
from collections.abc import Iterable
from contextlib import nullcontext, redirect_stderr
from itertools import takewhile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch._functorch import config
from torch.utils._pytree import tree_leaves, tree_map_only

from tracer.importers.entries import Origin
from tracer.importers.pytorch.operations import Operations
from tracer.importers.pytorch.writer import Unsupported, Writer
from tracer.refusal import Refusal

Frame = tuple[str, int]  # a file and a line
_FRAME = re.compile(r'File "(.+)", line (\d+), in ')
_OURS, _TORCHS = (f"{Path(file).parent}{os.sep}" for file in (__file__, torch.__file__))
_DETACHING = ("detach", "detach_", "detach_copy")


def exported(module: Any, arguments: tuple[Any, ...]) -> Any:
    """Given the real numbers, it follows an `if` on a mask. Any other `if` is refused later."""
    level = logging.root.manager.disable
    logging.disable()
    try:
        with redirect_stderr(io.StringIO()), torch.fx.traceback.preserve_node_meta():
            try:
                return torch.export.export(module, arguments, strict=False)
            except torch.fx.experimental.symbolic_shapes.GuardOnDataDependentSymNode:
                with config.patch(fake_tensor_propagate_real_tensors=True):
                    return torch.export.export(module, arguments, strict=False)
    except Exception as error:
        raise failure("torch.export cannot follow this model", error) from error
    finally:
        logging.disable(level)


def failure(what: str, error: Exception) -> Refusal:
    frames = traceback.extract_tb(error.__traceback__)
    place = _users_line((x.filename, x.lineno or 0) for x in frames)
    said = (str(error).strip() or type(error).__name__).splitlines()[0][:300]
    return Refusal(f"{what}: {said}{place}")


def _users_line(frames: Iterable[Frame]) -> str:
    """The innermost of the frames, which come outermost first."""
    if not (own := [frame for frame in frames if not frame[0].startswith((_OURS, _TORCHS))]):
        return ""
    file, number = own[-1]
    return f"\n  {file}:{number}: {linecache.getline(file, int(number)).strip()}".rstrip(": ")


class NotingLines(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """An export remembers only lines in a `forward`. This notes those in any other function."""

    def __torch_function__(
        self, function: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        stack = traceback.walk_stack(sys._getframe(1))
        frames = ((frame.f_code.co_filename, line) for frame, line in stack)
        calls = takewhile(lambda frame: not frame[0].startswith(_OURS), frames)
        annotate = getattr(torch.fx.traceback, "annotate", nullcontext)  # from PyTorch 2.9
        with annotate({"line": _users_line(reversed(list(calls)))}):
            return function(*args, **(kwargs or {}))


class Reading(torch.fx.Interpreter):  # type: ignore[misc]
    """Of a graph whose module has the user's as its `model`."""

    def __init__(self, graph: Any, root: Any, writer: Writer, has_loss: bool) -> None:
        super().__init__(graph, garbage_collect_values=False)
        self.extra_traceback = False
        self._root, self._writer, self._has_loss = root, writer, has_loss
        self.operations = Operations(writer)

    def run_node(self, node: Any) -> Any:
        if node.op != "call_function":
            return super().run_node(node)
        args, kwargs = self.fetch_args_kwargs_from_env(node)
        name = getattr(node.target, "overloadpacket", node.target).__name__
        self._writer.entries.origin, where = self._origin(node)
        frames = _FRAME.findall(node.meta.get("stack_trace") or "")
        shown = {"wrap_with_set_grad_enabled": "no_grad"}.get(name, name)
        line = node.meta.get("custom", {}).get("line") or _users_line(frames)
        complaint = f"`{shown}`{{}} cannot be traced{where}{line}"
        self.operations.complaint = complaint
        try:
            return self._run(node.target, name, args, kwargs)
        except Unsupported as case:
            raise Refusal(complaint.replace("{}", str(case) and f", {case},", 1)) from None

    def _run(self, target: Any, name: str, args: Any, kwargs: Any) -> Any:
        if name in _DETACHING:
            return self._detached(args[0])
        if isinstance(target, torch._ops.OpOverload):
            return self.operations.run(target, args, kwargs)
        if name == "wrap_with_set_grad_enabled":
            complaint, results = self.operations.complaint, self._inner(*args[1:])
            self.operations.complaint = complaint
            return results if args[0] else tree_map_only(Tensor, self._detached, results)
        if name == "wrap_with_autocast":
            return self._inner(*args[4:])
        if name != "getitem" and any(map(self._writer.is_live, tree_leaves(args))):
            raise Unsupported
        return target(*args, **kwargs)

    def _inner(self, graph: Any, *args: Any) -> Any:
        inner = Reading(graph, self._root, self._writer, self._has_loss)
        inner.operations = self.operations
        return inner.run(*args)

    def _detached(self, x: Tensor) -> Tensor:
        if not (self._has_loss and self._writer.is_live(x)):
            return x
        return self.operations.spoil(x.clone(), "which holds back a gradient")

    def _origin(self, node: Any) -> tuple[Origin, str]:
        """The innermost module that made it, and the same in words."""
        stack = node.meta.get("nn_module_stack") or {}
        call, (path, _) = next(reversed(stack.items()), ("", ("", "")))
        try:
            module = self._root.get_submodule(path)
        except AttributeError:  # it was made during the forward pass
            return Origin(), ""
        owner, _, inner = path.partition(".")
        if owner != "model":
            return Origin(), ", in the loss"
        is_leaf = bool(inner) and not any(True for _ in module.children())
        kind = type(module).__name__
        return Origin(inner, call, is_leaf), f", in {inner} ({kind})" if inner else f", in {kind}"
