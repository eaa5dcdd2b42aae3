"""The values of the keys that every kind of page shares."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, PlainValidator, WithJsonSchema, model_validator

from tracer.pages.fields import (
    NUMBER_SCHEMA,
    Keys,
    Name,
    Number,
    OneOf,
    OrBare,
    Several,
    Text,
    key,
    number,
)
from tracer.pages.question_keys import QuestionKeys


class Passage(QuestionKeys):
    """Prose, a question, or prose that depends on how the reader has done."""

    model_config = ConfigDict(defer_build=False)  # built once, for every key that holds prose

    solved: Text = key("Prose for a reader who solved every question so far, unaided.", "")
    partly: Text = key("Prose for a reader who solved some of them.", "")
    watched: Text = key("Prose for a reader who solved none, and for every export.", "")
    of: Annotated[str, OneOf("lesson", "page")] = key(
        "Whose questions count for `solved`: the `lesson`'s so far, or this `page`'s.", "lesson"
    )

    @model_validator(mode="after")
    def _is_one_thing(self) -> Passage:
        self.check_question()
        if not self.model_fields_set & {"solved", "partly", "watched", "of"}:
            if not (self.kind or "text" in self.model_fields_set):
                raise ValueError("needs `text`, or a `question`")
        elif self.text or self.kind:
            raise ValueError("`solved`, `partly` and `watched` make a passage of their own")
        elif not self.watched:
            raise ValueError("needs `watched` too, for a reader who answered nothing")
        return self


def _with_marks(typed: Any) -> Any:
    """`[a, b]`, `{a: 2}` and `[a, {b: 2}]` all become names with marks."""
    marked: dict[Any, Any] = {}
    for item in typed if isinstance(typed, list) else [typed]:
        if not isinstance(item, dict | str):
            raise ValueError("needs quantity names, as in [z1_1, loss] or {z1_1: 1, loss: 2}")
        marked |= item if isinstance(item, dict) else {item: None}
    if str(marked.get("question") or "")[:1].isalpha():
        raise ValueError("takes only names; put a question under `intro` or `say`")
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


class Stop(Keys):
    at: Name = key("The quantity or matrix that the tour stops at.")
    intro: Passages = key("Prose and questions before it is worked out.", ())
    say: Passages = key("Prose and questions after it is worked out.", ())
    every_line: bool = key("True stops at each line of its working, not only the last.", False)


Stops = Several[Annotated[Stop, OrBare("at")]]
