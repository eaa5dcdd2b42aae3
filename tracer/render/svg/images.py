"""Images, alone or in a gallery, and labelled bars."""

from __future__ import annotations

from math import ceil

from tracer.content.figures import Bars, Gallery
from tracer.content.heat import image_levels
from tracer.render.svg.canvas import Canvas, shortened, width_of

_WIDEST, _BETWEEN, _LINE = 520, 10, 18
_MOST_IMAGES, _MOST_BARS, _BAR, _LONGEST_NAME = 64, 12, 180, 20


def draw_gallery(gallery: Gallery) -> Canvas:
    images = gallery.images[:_MOST_IMAGES]
    tall, wide = len(images[0].rows), len(images[0].rows[0])
    side = max(1, (168 if len(images) == 1 else 96 if len(images) <= 10 else 56) // max(tall, wide))
    labels = [shortened(text, _LONGEST_NAME) for x in images for text in (x.title, x.note.text)]
    each = max(side * wide, *(width_of(text, 12) for text in labels)) + _BETWEEN
    across = min(len(images), max(1, int((_WIDEST + _BETWEEN) // each)))
    rows, top = ceil(len(images) / across), 24 * bool(gallery.title)
    across = ceil(len(images) / rows)
    above, below = _LINE * any(labels[::2]), _LINE * any(labels[1::2])
    pitch = above + side * tall + below + 6
    title = gallery.title + f" ({len(images)} of {len(gallery.images)})" * (
        images != gallery.images
    )
    said = "; ".join(filter(None, [title, *labels]))
    width = max(across * each, width_of(title))
    canvas = Canvas(width, top + rows * pitch, f"{said}: {wide} by {tall} pixels")
    canvas.text((1, 11), title, "strong", "start")
    for k, image in enumerate(images):
        x, y = 2 + round(k % across * each), top + k // across * pitch + above + 1
        canvas.text((x, y - 9), labels[2 * k], "soft" if title else "strong", "start", 12)
        levels = image_levels(image.rows, image.signed, tall, wide)
        canvas.tiles((x, y), (side, side), levels, image.signed)
        canvas.box((x, y), (side * wide, side * tall), "rule", weight=1)
        canvas.text((x, y + side * tall + 10), labels[2 * k + 1], image.note.tone, "start", 12)
        if image.lit is not None:
            row, column = divmod(image.lit, wide)
            tone = "plain" if image.signed else "first"
            canvas.box((x + side * column, y + side * row), (side, side), tone, weight=2)
    return canvas


def draw_bars(bars: Bars) -> Canvas:
    shown, longest = bars.foremost(_MOST_BARS), max(bar.share for bar in bars.bars)
    names = [shortened(bar.name, _LONGEST_NAME) for bar in shown]
    left = max(map(width_of, names)) + 10
    notes = left + _BAR + 20 + max(width_of(bar.number.text) for bar in shown)
    title = bars.title + f" ({len(shown)} of {len(bars.bars):,})" * (len(shown) < len(bars.bars))
    canvas = Canvas(
        max(width_of(title), notes + max(width_of(f"◀ {bar.note}") for bar in shown)),
        26 + _LINE * len(shown),
        f"{title}: " + ", ".join(f"{bar.name} {bar.number.text} {bar.note}" for bar in shown),
    )
    canvas.text((1, 11), title, "strong", "start")
    for k, (_, number, share, note) in enumerate(shown):
        y, leads = 33 + _LINE * k, 0 < share == longest
        canvas.text((left - 8, y), names[k], "strong" if leads else "soft", "end")
        canvas.box((left, y - 6), (_BAR, 12), "rule", 0.25, radius=2)
        length = _BAR * max(0, min(1, share))
        canvas.box((left, y - 6), (length, 12), "first", 1 if leads else 0.55, radius=2)
        canvas.text((left + _BAR + 8, y), number.text, number.tone, "start")
        canvas.text((notes, y), f"◀ {note}" * bool(note), "soft", "start", 12)
    return canvas
