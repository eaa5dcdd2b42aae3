"""The entries under `model` in a lesson file."""

from __future__ import annotations

from collections.abc import Container, Mapping
from contextlib import suppress
from decimal import Decimal
from math import isfinite
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import PlainValidator, WithJsonSchema

from tracer.core.evaluate import Matrix
from tracer.core.grammar import parse
from tracer.core.held import ArrayMatrix
from tracer.core.numbers import read_number
from tracer.core.shapes import spoken
from tracer.core.tree import layout_of
from tracer.core.views import MOST_AXES, allowed
from tracer.nn.custom import Entry, model_functions
from tracer.pages.entries import MOST_TYPED_AXES, EntryKeys, Value
from tracer.pages.fields import (
    Keys,
    Name,
    Numbers,
    OneOf,
    Several,
    Text,
    choose,
    key,
    number,
    whole_number,
)
from tracer.refusal import Fault, Refusal, suggestion

if TYPE_CHECKING:
    from tracer.core.arrays import Array

Arrays = Mapping[str, "Array"]  # by their names in a file of tensors


def _init(typed: Any) -> str | Decimal:
    if isinstance(typed, str) and typed[:1].isalpha():
        return choose(typed, ("glorot", "he"))
    if (reach := number(typed)) < 0:
        raise ValueError("needs glorot, he, or a positive number r for weights from −r to r")
    return reach


Init = Annotated[
    str | Decimal,
    PlainValidator(_init),
    WithJsonSchema({"anyOf": [{"enum": ["glorot", "he"]}, {"type": "number"}]}),
]


class ModelEntryKeys(EntryKeys):
    value: Value | None = key(  # type: ignore[assignment]
        "A number, a nested list of up to four axes, or a formula of earlier entries.", None
    )
    learn: bool = key("True if an update moves it.", False)
    shape: Several[Annotated[int, whole_number(1)]] = key(
        "In place of `value`: learnt numbers of this shape, drawn from the seed.",
        (),
    )
    block: Name = key("A heading in the outline, for this entry and those after it.", "")
    init: Init = key("How a `shape` is drawn: `glorot`, `he`, or r for uniform ±r.", "glorot")
    stored: Name = key("With `shape`: the name of its numbers in the lesson's `tensors`.", "")
    dtype: Annotated[str, OneOf("float32", "float64")] | None = key(
        "Its `value` is floats of this type, which the paper rounds as it does stored ones.", None
    )
    known_as: Several[Name] = key("Other names for it in Python, such as `fc1.weight`.", ())


class TensorsKeys(Keys):
    file: Text = key("A safetensors file, from the lesson's folder.")
    sha256: Name = key("Its digest. A file that has another is refused.", "")


def with_stored(keys: Mapping[str, ModelEntryKeys], arrays: Arrays) -> dict[str, ModelEntryKeys]:
    """The same entries, with a `value` for each that is `stored`."""
    entries, faults = dict(keys), list[Fault]()
    for name, entry in keys.items():
        try:
            entries[name] = _fetched(entry, arrays) if entry.stored else entry
        except Refusal as refusal:
            faults += refusal.under("model", name).faults
    if faults:
        raise Refusal(*faults)
    return entries


def _fetched(keys: ModelEntryKeys, arrays: Arrays) -> ModelEntryKeys:
    if keys.value is not None or keys.dtype:
        raise Refusal("`stored` stands in place of `value` and `dtype`; leave one out")
    if not arrays:
        raise Refusal("`stored` needs the lesson's key `tensors`, with a file that holds some")
    if (cells := arrays.get(keys.stored)) is None:
        advice = suggestion(keys.stored, list(arrays))[:200]
        raise Refusal(f'the file of tensors has no "{keys.stored}"; {advice}')
    if cells.shape != keys.shape:
        has = f'"{keys.stored}" is {spoken(cells.shape)} in the file of tensors'
        raise Refusal(f"{has}, but its `shape` here is {spoken(keys.shape)}")
    if not isfinite(abs(cells).max()):
        raise Refusal(f'"{keys.stored}" has a NaN or an infinity in the file of tensors')
    numbers = Numbers(ArrayMatrix(cells.reshape(layout_of(cells.shape))), cells.shape)
    return keys.model_copy(update={"value": numbers, "shape": ()})


def entries_of(keys: Mapping[str, ModelEntryKeys]) -> tuple[Entry, ...]:
    entries, faults = list[Entry](), list[Fault]()
    for name, entry in keys.items():
        try:
            entries.append(_entry(name, entry, [earlier.name for earlier in entries]))
        except Refusal as refusal:
            faults += refusal.under("model", name).faults
    if faults:
        raise Refusal(*faults)
    return tuple(entries)


def _entry(name: str, keys: ModelEntryKeys, earlier: Container[str]) -> Entry:
    if not name.isidentifier():
        raise Refusal(f'"{name[:40]}" cannot be a name; use letters, digits and _')
    if not keys.fits:
        raise Refusal("`fits: false` is for a `work` page; every entry of a model must fit")
    if (keys.value is None) == (not keys.shape):
        raise Refusal(f"{name} needs either a `value` or a `shape`")
    if keys.value is None:
        if len(keys.shape) > MOST_TYPED_AXES:
            raise Refusal(f"a shape has at most {MOST_TYPED_AXES} axes")
        if "learn" in keys.model_fields_set and not keys.learn:
            raise Refusal("numbers drawn for a `shape` are always learnt; leave out `learn`")
        return Entry(name, None, allowed(keys.shape), None, True, keys.init)
    if "init" in keys.model_fields_set:
        raise Refusal("`init` goes with `shape`; leave it out")
    if isinstance(value := _as_numbers(keys.value), Numbers):
        rows = _as_floats(value.rows, keys.dtype) if keys.dtype else value.rows
        is_held = keys.stored and len(value.shape) <= MOST_AXES  # and so of any size
        return Entry(name, None, value.shape if is_held else allowed(value.shape), rows, keys.learn)
    if keys.dtype:
        raise Refusal(f"{name} is worked out, so it has no `dtype`; leave it out")
    if keys.learn:
        raise Refusal(f"{name} is worked out, so it cannot be learnt; put `learn` on its numbers")
    return Entry(name, parse(value, model_functions(), earlier))


def _as_floats(rows: Matrix, dtype: str) -> ArrayMatrix:
    import numpy as np

    cells = np.array(rows, float)
    if abs(cells).max() > float(np.finfo(dtype).max):
        raise Refusal(f"a number is too large for {dtype}")
    return ArrayMatrix(cells.astype(dtype))


def _as_numbers(value: Numbers | str) -> Numbers | str:
    """In a model, 1/3 is a number and not a division to be worked."""
    with suppress(ValueError):
        return Numbers(((read_number(value),),), ()) if isinstance(value, str) else value
    return value
