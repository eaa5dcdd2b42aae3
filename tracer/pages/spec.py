"""The values of the keys that every kind of page shares."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, PlainValidator, WithJsonSchema

from tracer.pages.fields import (
    NUMBER_SCHEMA,
    Keys,
    Number,
    OrBare,
    Several,
    Text,
    key,
    number,
)


class Passage(Keys):
    text: Text = key("Prose, with {placeholders}. A blank line starts a new paragraph.")
    when: Several[Text] = key("Comparisons that must all hold, such as `loss@1 < loss`.", ())
    otherwise: Text = key("The prose to show when they do not.", "")


def _with_marks(typed: Any) -> Any:
    """`[a, b]`, `{a: 2}` and `[a, {b: 2}]` all become names with marks."""
    marked: dict[Any, Any] = {}
    for item in typed if isinstance(typed, list) else [typed]:
        if not isinstance(item, dict | str):
            raise ValueError("needs quantity names, as in [z1_1, loss] or {z1_1: 1, loss: 2}")
        marked |= item if isinstance(item, dict) else {item: None}
    if joined := next((name for name in marked if ":" in name), None):
        raise ValueError(f'"{joined[:40]}" needs a space after its colon')
    return {name: marks or "1" for name, marks in marked.items()}


def _figures(typed: Any) -> tuple[Decimal, ...]:
    if isinstance(typed, list):
        return tuple(figure for item in typed for figure in _figures(item))
    return (number(typed),)


_MARKS = {"type": "object", "additionalProperties": {"type": ["number", "null"]}}
Passages = Several[Annotated[Passage, OrBare("text")]]
Ask = Annotated[
    dict[str, Number],
    BeforeValidator(_with_marks),
    WithJsonSchema(
        {"anyOf": [{"type": "string"}, _MARKS, {"items": {"anyOf": [{"type": "string"}, _MARKS]}}]}
    ),
]
Figures = Annotated[
    tuple[Decimal, ...],
    PlainValidator(_figures),
    WithJsonSchema({"anyOf": [NUMBER_SCHEMA, {"type": "array"}]}),
]
