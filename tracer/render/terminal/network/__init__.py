"""A dense network in characters: whole where it fits, and otherwise a window on its live unit."""

from __future__ import annotations

from tracer.content.blocks import Prose
from tracer.content.network import Picture
from tracer.render.terminal.network.one_unit import LOWEST, draw_one_unit, highest
from tracer.render.terminal.network.parts import Diagram
from tracer.render.terminal.network.whole import Drawing, Whole
from tracer.runtime.owner import remembered

_ONE_UNIT_WIDTHS, _ANY_HEIGHT = (60, 110), 1000


@remembered(2)
def _whole(picture: Picture) -> Whole | None:
    return Whole(picture) if picture.is_small else None


def whole_height(picture: Picture, width: int, height: int) -> int | None:
    """The rows that it takes of these, if all of it fits."""
    whole = _whole(picture)
    style = whole and whole.best(width, height)
    return whole.size(style)[1] if whole and style else None


def picture_heights(picture: Picture, width: int) -> tuple[int, int]:
    if not (most := whole_height(picture, width, _ANY_HEIGHT)):
        return LOWEST, highest(picture)
    return whole_height(picture, width, 3 * most // 5) or most, most


def picture_widths(picture: Picture) -> tuple[int, int]:
    if whole := _whole(picture):
        return _ONE_UNIT_WIDTHS[0], max(_ONE_UNIT_WIDTHS[0], whole.roomy_width())
    return _ONE_UNIT_WIDTHS


@remembered(2)
def diagram_of(picture: Picture, width: int, height: int) -> Diagram:
    whole = _whole(picture)
    if whole and (style := whole.best(width, height)):
        return Drawing(whole, style, width).diagram
    return draw_one_unit(picture, width, height)


def draw_picture(picture: Picture, width: int, height: int) -> list[Prose]:
    return diagram_of(picture, width, height).lines()
