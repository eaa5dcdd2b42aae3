"""A model's floats, kept in a safetensors file beside its lesson. The file is only ever data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from tracer.core.arrays import Array
from tracer.core.numbers import LARGEST_TYPED_EXPONENT
from tracer.files import read_bytes
from tracer.pages.entries import MOST_TYPED_AXES
from tracer.refusal import Fault, Refusal

MOST_BYTES = 500_000_000
MOST_IN_LESSON = 5_000  # numbers; a model with more has a file of tensors
_TOO_FEW_TO_STORE = 16
_SIGNATURE = {"written_by": "Pencil Trace"}
_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "I64": "<i8", "I32": "<i4", "I16": "<i2"}
_TYPES |= {"I8": "i1", "U8": "u1", "BOOL": "u1"}


def read_tensors(path: Path, digest: str) -> dict[str, Array]:
    """They are read and not mapped, so the file may be replaced while its lesson is open."""
    if not path.is_file():
        raise Refusal(f"there is no file {path}; the lesson's numbers are in it, so bring it along")
    content = read_bytes(path, MOST_BYTES)
    try:
        tensors = safetensors.deserialize(content)
    except safetensors.SafetensorError as error:
        raise Refusal(
            f"{path.name} is cut short or is not a safetensors file ({str(error)[:100]}); "
            "copy it again. No other format is read"
        ) from None
    if digest and sha256(content).hexdigest() != digest.lower():
        raise Refusal(
            f"{path.name} is not the file that was saved with this lesson; "
            "bring that one, or delete `sha256` to use this one"
        )
    return {name: _array(name, x, path) for name, x in tensors}


def _array(name: str, tensor: Mapping[str, Any], path: Path) -> Array:
    kind, data = tensor["dtype"], tensor["data"]
    if kind == "BF16":  # the upper half of a float32
        cells = (np.frombuffer(data, "<u2").astype("<u4") << 16).view("<f4")
    elif kind in _TYPES:
        cells = np.frombuffer(data, _TYPES[kind])
    else:
        raise Refusal(f'"{name[:40]}" in {path.name} holds {kind}; store it as float32')
    try:
        return as_floats(cells).reshape(tensor["shape"])
    except ValueError:
        raise Refusal(f'"{name[:40]}" in {path.name} has too many axes, or too long') from None


def as_floats(cells: Array) -> Array:
    """Of one of the two types that a model holds. No number changes."""
    is_single = cells.dtype.kind == "f" and cells.itemsize <= 4
    return np.asarray(cells, np.float32 if is_single else np.float64, order="C")


def set_aside(entries: Sequence[dict[str, Any]]) -> dict[str, Array]:
    """Each entry's `stored` is a name and its numbers, which are typed out or else returned."""
    is_large = sum(prod(x["shape"]) for x in entries) > MOST_IN_LESSON
    arrays: dict[str, Array] = {}
    for keys in entries:
        name, cells = keys["stored"]
        cells = as_floats(np.asarray(cells)).reshape(keys["shape"])
        if _can_be_typed(cells) and not (is_large and cells.size > _TOO_FEW_TO_STORE):
            del keys["stored"], keys["shape"]
            keys |= _typed(cells)
            continue
        while name in arrays and not np.array_equal(arrays[name], cells):  # a page's own numbers
            name += "+"
        keys["stored"], arrays[name] = name, cells
    return arrays


def file_of(arrays: dict[str, Array], path: Path) -> tuple[bytes, dict[str, str]]:
    """Its content, and the lesson's keys for it."""
    content = safetensors.numpy.save(arrays, _SIGNATURE)
    if len(content) > MOST_BYTES:
        raise Refusal(f"the weights are over the limit of {MOST_BYTES // 10**6} MB for one file")
    return content, {"file": path.name, "sha256": sha256(content).hexdigest()}


def _can_be_typed(cells: Array) -> bool:
    powers = np.log10(abs(cells[cells != 0]))
    return cells.ndim <= MOST_TYPED_AXES and bool((abs(powers) < LARGEST_TYPED_EXPONENT).all())


def _typed(cells: Array) -> dict[str, Any]:
    """With the fewest digits that give the same floats back."""
    if not (cells % 1).any() and abs(cells).max() < 1e12:
        return {"value": cells.astype(np.int64).astype(str).tolist()}
    return {"dtype": cells.dtype.name, "value": cells.astype(str).tolist()}


def check_replaceable(path: Path) -> None:
    """Leave to replace a lesson is no leave to replace a checkpoint that shares its name."""
    if not path.exists():
        return
    with suppress(OSError, safetensors.SafetensorError):
        if path.is_file() and safetensors.safe_open(path, "np").metadata() == _SIGNATURE:
            return
    said = "was not written by Pencil Trace, so it is left alone; choose another name"
    raise Refusal(Fault(said, str(path)))
