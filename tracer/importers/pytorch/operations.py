"""Running one of PyTorch's operations, and labelling its results. There are four ways.

It may return a view, whose labels are there already. It may copy cells, and is then run again on
their labels. It may have a rule. Or PyTorch may say what simpler operations it is made of.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch._decomp import decomposition_table
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from tracer.importers.entries import FIXED
from tracer.importers.pytorch import arithmetic, layers, recurrent, windows
from tracer.importers.pytorch.writer import Unsupported, Writer, address

RULES = arithmetic.RULES | layers.RULES | recurrent.RULES | windows.RULES
# These copy cells from their first argument, and from any that is called one of `_COPIED`.
MOVES = {
    *"""clone copy fill zero cat stack index index_select index_put index_copy gather scatter take
    slice_scatter select_scatter flip roll repeat tril triu diag_embed im2col constant_pad_nd
    pixel_shuffle pixel_unshuffle channel_shuffle _unsafe_view _unsafe_index""".split(),
    *(f"{x}{n}d" for x in ("reflection_pad", "replication_pad", "upsample_nearest") for n in "123"),
}
_COPIED = ("src", "source", "values", "value")
_CASTS = ("to", "_to_copy", "type_as", "convert_element_type")
_DEEPEST = 20  # operations within operations


class Operations(TorchDispatchMode):  # type: ignore[misc]
    """While it is entered, it also runs the operations that a rule calls."""

    def __init__(self, writer: Writer) -> None:
        super().__init__()
        self._writer, self._depth = writer, 0
        self.complaint = ""  # for an operation that cannot be written, with {} for the case
        self.types: set[torch.dtype] = set()  # of all that rests on an input or a parameter

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return self.run(op, args, kwargs or {})

    def run(self, op: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
        name, given = op.overloadpacket.__name__, _by_name(op, args, kwargs)
        live = [x for x in tree_leaves(given) if self._writer.is_live(x)]
        needs_only_a_shape = name.endswith("_like") or name.startswith(("new_", "sym_", "_assert"))
        if not live or needs_only_a_shape or torch.Tag.inplace_view in op.tags:
            return op(*args, **kwargs)
        if (first := op._schema.arguments[0].alias_info) and first.is_write:
            return self._in_place(op, args, kwargs)
        before = torch.get_rng_state()
        real = op(*args, **kwargs)
        if not (results := [x for x in tree_leaves(real) if isinstance(x, Tensor)]):
            raise Unsupported("which takes a number out of a tensor, as an `if` on one does")
        if set(map(address, results)) <= set(map(address, live)) and name != "view_as_complex":
            return real
        self.types.update(x.dtype for x in results)
        after, found, case = torch.get_rng_state(), [], ""
        try:
            torch.set_rng_state(before)  # so that a rule draws what the operation drew
            found = self._labels(op, name, given, results[0])
        except Unsupported as unsupported:
            case = str(unsupported)
        except (ArithmeticError, AssertionError, LookupError, RuntimeError, TypeError, ValueError):
            case = "in this form"  # which its rule, or PyTorch's, did not foresee
        torch.set_rng_state(after)
        for result, labels in zip(results, found, strict=False):
            self._writer.label(result, labels)
        for result in results[len(found) :]:
            self.spoil(result, case)
        return real

    def spoil(self, x: Tensor, case: str) -> Tensor:
        """It is refused only if the output or the loss turns out to rest on it."""
        item = self._writer.entries.add("unknown", x.shape)
        item.fault = self.complaint.replace("{}", case and f", {case},", 1)
        return self._writer.label(x, item.labels)

    def _in_place(self, op: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Tensor:
        """As the same operation with no _, and then a copy."""
        name = op.overloadpacket.__name__
        plain = name.replace("__i", "__") if name.endswith("__") else name.removesuffix("_")
        twin = getattr(getattr(torch.ops.aten, plain, None), op._overloadname, None)
        if twin is None or twin is op:
            return self.spoil(op(*args, **kwargs), "")
        result = self.run(twin, args, kwargs)
        labels = self._writer.labels(result).clone()
        return self._writer.label(args[0].copy_(result), labels)

    def _labels(self, op: Any, name: str, given: dict[str, Any], result: Tensor) -> list[Tensor]:
        w, (first, *_) = self._writer, given.values()
        if result.is_complex() or self._depth > _DEEPEST:
            raise Unsupported
        if name in _CASTS:
            if not (result.is_floating_point() or first.dtype == torch.bool):
                raise Unsupported("which makes whole numbers or truths of floats")
            return [w.labels(first)]
        if name in MOVES:
            return [self._moved(op, given)]
        self._depth += 1
        try:
            with self:
                made = self._rewritten(op, name, given)
        finally:
            self._depth -= 1
        return [w.labels(x) for x in tree_leaves(made) if isinstance(x, Tensor)]

    def _moved(self, op: Any, given: dict[str, Any]) -> Tensor:
        if given.get("accumulate") or given.get("reduce"):
            raise Unsupported("which adds as it places")
        moved = {}
        for k, (name, value) in enumerate(given.items()):
            if not k or name in _COPIED:
                is_number = isinstance(value, int | float)
                value = FIXED if is_number else tree_map_only(Tensor, self._writer.labels, value)
            elif any(map(self._writer.is_live, tree_leaves(value))):
                raise Unsupported("with indices that the model works out")
            moved[name] = value
        return _called(op, op, moved)

    def _rewritten(self, op: Any, name: str, given: dict[str, Any]) -> Any:
        first, *others = given.items()
        if name in RULES and op.namespace == "aten" and "out" not in given:
            made = RULES[name](self._writer, first[1], **dict(others))
            if made is not None:
                return made
        if op.has_kernel_for_dispatch_key(torch.DispatchKey.CompositeImplicitAutograd):
            return _called(op.decompose, op, given)
        if op in decomposition_table:
            return _called(decomposition_table[op], op, given)
        if op.namespace == "prims" and name in arithmetic.TEMPLATES.keys() | {"add", "sub", "div"}:
            return RULES[name](self._writer, *given.values())
        raise Unsupported


def _by_name(op: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> dict[str, Any]:
    """Every argument, in the order of the schema, with its default if it was left out."""
    return {
        x.name: args[k] if k < len(args) else kwargs.get(x.name, x.default_value)
        for k, x in enumerate(op._schema.arguments)
    }


def _called(function: Any, op: Any, given: Mapping[str, Any]) -> Any:
    by_place = [given[x.name] for x in op._schema.arguments if not x.kwarg_only]
    return function(
        *by_place, **{x.name: given[x.name] for x in op._schema.arguments if x.kwarg_only}
    )
