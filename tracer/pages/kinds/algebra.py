"""A page of algebra, worked out and verified by sympy."""

from __future__ import annotations

from typing import Annotated, Any

from pydantic import BeforeValidator

from tracer.lesson.lesson import Lesson
from tracer.pages.algebra.keys import TITLES, AlgebraKeys
from tracer.pages.fields import OneOf, choose, key
from tracer.pages.page import Page, PageSpec


def _spelt_out(typed: Any) -> Any:
    return {choose(typed, ["gradients"]): True} if isinstance(typed, str) else typed


class Spec(PageSpec):
    slow = True

    algebra: Annotated[
        AlgebraKeys,
        BeforeValidator(
            _spelt_out, json_schema_input_type=AlgebraKeys | Annotated[str, OneOf("gradients")]
        ),
    ] = key(f"A page that sympy verifies: one of {', '.join(TITLES)}.")

    def build(self, lesson: Lesson) -> Page:
        from tracer.pages.algebra.build import build

        return build(self, self.algebra, lesson)
