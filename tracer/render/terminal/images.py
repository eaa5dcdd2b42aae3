"""Images in half blocks, alone or in a gallery, as large as the room allows."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Gallery, Pixels
from tracer.content.heat import image_levels, pixels_of
from tracer.render.terminal.grid import caption
from tracer.render.terminal.heat import half_blocks, sign_key
from tracer.render.terminal.lines import clip, placed
from tracer.runtime.owner import remembered

_LONGEST_SIDE, _LARGEST_PIXEL, _SHORTEST_SIDE = 56, 4, 14  # in half blocks
_BETWEEN, _MOST_ACROSS, _AMPLE = 2, 10, 1000
_KEY = "negative positive"


class _Hanging(NamedTuple):
    """An image's size in half blocks, the room that each takes, and how many there is room for."""

    tall: int
    wide: int
    width: int
    height: int
    across: int
    shown: int

    @property
    def rows(self) -> int:
        return ceil(self.shown / self.across)


def _extra_lines(gallery: Gallery) -> int:
    """A title and, with it, a key to the signs."""
    return 1 + gallery.images[0].signed if gallery.title else 0


def _sizes(image: Pixels) -> list[tuple[int, int]]:
    """From the largest. Only a large image is ever drawn smaller than it is."""
    tall, wide = len(image.rows), len(image.rows[0])
    side = max(tall, wide)
    scales: list[float] = [k for k in range(_LARGEST_PIXEL, 0, -1) if k * side <= _LONGEST_SIDE]
    scales += [k / side for k in (_LONGEST_SIDE, 28, 20, _SHORTEST_SIDE) if k < side]
    return [(max(1, round(tall * k)), max(1, round(wide * k))) for k in scales]


def _hang(gallery: Gallery, width: int, height: int) -> _Hanging:
    """The largest size at which all fit. Failing that, as many as do at about their own size."""
    images, room = gallery.images, height - _extra_lines(gallery)
    captions = any(x.title for x in images) + any(x.note.text for x in images)
    label = min(14, max(cell_len(text) for x in images for text in (x.title, x.note.text)))
    ways = []
    for tall, wide in _sizes(images[0]):
        each = max(wide, label), captions + (tall + 1) // 2
        across = min(len(images), _MOST_ACROSS, (width + _BETWEEN) // (each[0] + _BETWEEN))
        count = min(len(images), across * (room // each[1])) if wide <= width else 0
        if count == len(images):
            across = ceil(count / ceil(count / across))  # rows of an even length
        ways.append(_Hanging(tall, wide, *each, max(1, across), count))
    best = max(ways, key=lambda way: way.shown)
    return best if best.shown else ways[-1]._replace(shown=1)


def gallery_heights(gallery: Gallery, width: int) -> tuple[int, int]:
    title, most = _extra_lines(gallery), _hang(gallery, width, 44)
    least = _hang(gallery, width, 0)
    return title + least.height, title + most.rows * (most.height + 1) - 1


def gallery_widths(gallery: Gallery) -> tuple[int, int]:
    least, most = _hang(gallery, 0, 0), _hang(gallery, _AMPLE, _AMPLE)
    across = most.across * (most.width + _BETWEEN) - _BETWEEN
    return least.width, max(across, cell_len(gallery.title))


@remembered(8)
def draw_gallery(gallery: Gallery, width: int, height: int) -> list[Prose]:
    way, top = _hang(gallery, width, height), int(bool(gallery.title))
    pitch = way.height + (_extra_lines(gallery) + way.rows * (way.height + 1) - 1 <= height)
    left_out = f"  {way.shown} of {len(gallery.images)}" * (way.shown < len(gallery.images))
    pieces = [(0, 0, [caption(gallery.title + left_out, width)])] * top
    has_titles = any(image.title for image in gallery.images)
    for k, image in enumerate(gallery.images[: way.shown]):
        room = min(width, way.width)
        name = Span(clip(image.title, room), "soft" if top else "strong")
        note = image.note._replace(text=clip(image.note.text, room))
        lines = [*[(name,)] * has_titles, *_drawn(image, way.tall, way.wide)]
        row, column = divmod(k, way.across)
        corner = column * (way.width + _BETWEEN), top + row * pitch
        pieces.append((*corner, [*lines, (note,)] if note.text else lines))
    lines = placed(pieces)
    if _extra_lines(gallery) > 1 and len(lines) < height and width >= len(_KEY) + 7:
        lines.append(sign_key(*_KEY.split()))
    return lines


def _drawn(image: Pixels, tall: int, wide: int) -> list[Prose]:
    lit: Iterable[tuple[int, ...]] = ()
    if image.lit is not None:
        shape = len(image.rows), len(image.rows[0])
        lit = product(*map(pixels_of, divmod(image.lit, shape[1]), shape, (tall, wide)))
    return half_blocks(image_levels(image.rows, image.signed, tall, wide), image.signed, lit)
