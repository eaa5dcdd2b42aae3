"""A page that traces one row of the data by pencil, through the network as training left it."""

from __future__ import annotations

from typing import Annotated, Any, ClassVar

from pydantic import PlainValidator, WithJsonSchema

from tracer.lesson.lesson import Lesson
from tracer.pages.fields import OneOf, Several, choose, key, whole, whole_number
from tracer.pages.page import Page, PageSpec
from tracer.steps.trace import PHASES


def _row(typed: Any) -> int | None:
    if isinstance(typed, str) and typed[:1].isalpha():
        choose(typed, ["worst"])
        return None
    return whole(1)(typed)


class Spec(PageSpec):
    slow: ClassVar[bool] = True

    row: Annotated[
        int | None,
        PlainValidator(_row),
        WithJsonSchema({"anyOf": [{"enum": ["worst", None]}, {"type": "integer"}]}),
    ] = key("A page that traces one row of the data: its number, or the `worst` mistake.", None)
    epoch: Annotated[int, whole_number(0)] | None = key(
        "Use the weights after this many epochs. Left out, after the last.", None
    )
    steps: Several[Annotated[str, OneOf("all", *PHASES)]] = key(
        "What to trace: `all`, or any of forward, loss, backward, update.", PHASES[:-1]
    )
    dropout: bool = key("Silence units by one dropout mask, as training does.", False)

    def build(self, lesson: Lesson) -> Page:
        from tracer.pages.training.row_page import authored_row

        return authored_row(self, lesson, self.row, self.epoch, self.steps, self.dropout)
