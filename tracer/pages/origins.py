"""Where a number on a line came from: a step of this page or of another, or no step at all."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from tracer.core.numbers import pretty
from tracer.nn.names import Quantity
from tracer.pages.page import Page
from tracer.pages.worked import WorkedPage
from tracer.refusal import Refusal
from tracer.steps.working import Operand


class Origin(NamedTuple):
    number: int  # of the page
    page: Page
    step: int


def place_of(name: str, number: int, here: Page, pages: Mapping[int, object]) -> Origin | None:
    """Where a quantity is worked out: here, or else on the nearest page with the same numbers."""
    others = sorted(pages.items(), key=lambda item: abs(item[0] - number))
    for at, page in ((number, here), *others):
        if isinstance(page, WorkedPage) and page.lesson.unworded == here.lesson.unworded:
            with suppress(Refusal):
                if (index := page.find(name)) is not None:
                    return Origin(at, page, index)
    return None


def origin_of(
    operand: Operand,
    number: int,
    page: WorkedPage,
    index: int,
    find: Callable[[str], Origin | None],
) -> Origin | str:
    """The step that produced it, or else what to say of it. `find` looks on other pages."""
    if (origin := page.origin(index, operand)) is not None:
        return Origin(number, page, origin)
    value = pretty(operand.value)
    if not (cell := operand.cell):
        return f"{value} is part of the rule itself."
    if cell.table.layer is None and (here := page.stretch_at(index)):
        cell = here[0].worked.home(cell)
    name = page.name(page.place(index).update, cell) or cell.table.name
    is_shared = Quantity.match(name) or (page.lesson.model and name not in page.scope.own)
    found = find(name) if is_shared else None
    return found or f"{value} is {page.describe(cell)}. No step here works it out."
