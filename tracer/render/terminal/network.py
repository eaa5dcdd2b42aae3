"""The picture of a network. Each layer's wires meet on one upright, with the live ones heavy."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from tracer.content.blocks import LIVE_TONES, Prose
from tracer.content.figures import window
from tracer.content.network import Column, Picture
from tracer.render.terminal.canvas import Canvas
from tracer.render.terminal.lines import clip

_HEADER = 2
_NARROWEST_NODE, _WIDEST_NODE = 8, 13
_NARROWEST_GAP, _WIDEST_GAP = 3, 14
_BARE_SAVES = 4  # the inputs need no brackets, and seldom many digits
_TALLEST = 22
_ARMS = {"HORIZONTAL": ("LEFT", "RIGHT"), "VERTICAL": ("UP", "DOWN")}
Arms = dict[str, str]  # direction → LIGHT or HEAVY


@cache
def box_characters() -> dict[frozenset[tuple[str, str]], str]:
    """Each junction by its arms, read from Unicode's own names: `DOWN LIGHT AND RIGHT HEAVY`."""
    characters = {}
    for character in map(
        chr, (*range(0x2500, 0x2504), *range(0x250C, 0x254C), *range(0x2574, 0x2580))
    ):
        arms, weight = Arms(), ""
        for clause in unicodedata.name(character).removeprefix("BOX DRAWINGS ").split(" AND "):
            words = clause.split()
            weight = next((word for word in words if word in ("LIGHT", "HEAVY")), weight)
            arms |= {arm: weight for w in words if w != weight for arm in _ARMS.get(w, (w,))}
        characters[frozenset(arms.items())] = character
    return characters


def picture_height(picture: Picture, pitch: int = 2) -> int:
    return _HEADER + min(_TALLEST, pitch * max(column.size for column in picture.columns))


def draw_picture(picture: Picture, width: int, height: int) -> list[Prose]:
    room = max(2, (width + _NARROWEST_GAP) // (_NARROWEST_NODE + _NARROWEST_GAP))
    shown = window(len(picture.columns), picture.focus, room)
    gaps, saved = len(shown) - 1, _BARE_SAVES * (0 in shown)
    node = min(_WIDEST_NODE, (width + saved - _NARROWEST_GAP * gaps) // len(shown))
    spare = width + saved - node * len(shown)
    between = min(_WIDEST_GAP, spare // gaps)
    pitch = 4 if height >= picture_height(picture, 4) < _TALLEST else 2
    canvas = Canvas(width, min(height, picture_height(picture, pitch)))
    x = (spare - between * gaps) // 2
    before: dict[int, int] = {}
    for number in shown:
        column, across = picture.columns[number], node if number else node - saved
        title = "…" * (0 < number == shown[0]) + column.title
        title += "…" * (number == shown[-1] < len(picture.columns) - 1)
        canvas.centre(x, across, 0, clip(title, across + 1), "strong")
        canvas.centre(x, across, 1, clip(column.subtitle, across + 1), "soft")
        rows = _draw_nodes(canvas, column, x, across, pitch, bracketed=number > 0)
        if before:
            wires = ((source, unit) for source in before for unit in rows)
            lit = [(before[s], rows[u]) for s, u in wires if picture.lit(number, s, u)]
            _draw_wires(canvas, x - between, between, before.values(), rows.values(), lit, picture)
        before, x = rows, x + across + between
    return canvas.lines()


def _draw_nodes(
    canvas: Canvas, column: Column, x: int, width: int, pitch: int, bracketed: bool
) -> dict[int, int]:
    """Returns the row of each unit that is shown. A tall layer is a window on its live unit."""
    room = canvas.height - _HEADER
    pitch = pitch if pitch * column.size <= room else 1
    units = window(column.size, column.focus, room if column.size <= room else room - 2)
    top = _HEADER + (room - pitch * len(units)) // 2 + pitch // 4
    if len(units) < column.size:
        above, below = units.start, column.size - units.stop
        canvas.centre(x, width, top - 1, f"↑{above:,}" if above else "", "soft")
        canvas.centre(x, width, top + len(units), f"↓{below:,}" if below else "", "soft")
    rows = {unit: top + pitch * k for k, unit in enumerate(units)}
    for unit, y in rows.items():
        text, tone = column.value(unit)
        if bracketed:
            is_live = tone in LIVE_TONES
            left, right = ("[", "]") if is_live else ("(", ")")
            canvas.put(x, y, left + " " * (width - 2) + right, tone if is_live else "soft")
        canvas.centre(x, width, y, _shortened(text, width - 2 * bracketed), tone)
        if pitch > 1:
            canvas.centre(x, width, y + 1, clip(column.name(unit), width + 1), "soft")
    return rows


def _shortened(text: str, width: int) -> str:
    """A number that does not fit loses its last digits, never its size."""
    kept = text[: width - 1]
    if len(text) <= width or ("e" not in text and "." in kept and kept.strip("∂−0.")):
        return clip(text, width)
    number = Decimal(text.lstrip("∂").replace("−", "-"))
    rough = f"{number:.0e}".replace("e+", "e").replace("-", "−")
    return clip("∂" * text.startswith("∂") + "~" + rough, width)


def _draw_wires(
    canvas: Canvas,
    x: int,
    width: int,
    sources: Iterable[int],
    units: Iterable[int],
    lit: list[tuple[int, int]],
    picture: Picture,
) -> None:
    upright, sources, units = x + (width - 1) // 2, list(sources), list(units)
    junctions: dict[tuple[int, int], Arms] = defaultdict(dict)

    def wire(start: int, end: int, weight: str) -> None:
        for across in range(x, x + width):
            if across <= upright:
                junctions[across, start]["LEFT"] = weight
            if across >= upright:
                junctions[across, end]["RIGHT"] = weight
            if across != upright:
                junctions[across, start if across < upright else end] = {
                    "LEFT": weight,
                    "RIGHT": weight,
                }
        for y in range(min(start, end), max(start, end)):
            junctions[upright, y]["DOWN"] = junctions[upright, y + 1]["UP"] = weight

    for start, end in (*((y, units[0]) for y in sources), *((sources[0], y) for y in units)):
        wire(start, end, "LIGHT")
    for start, end in lit:
        wire(start, end, "HEAVY")
    for (across, y), arms in junctions.items():
        character = box_characters()[frozenset(arms.items())]
        canvas.put(across, y, character, "result" if "HEAVY" in arms.values() else "soft")
    for start, end in lit:
        head = (x, start, "◀") if picture.backward else (x + width - 1, end, "▶")
        canvas.put(*head, "result")


def picture_heights(picture: Picture, width: int) -> tuple[int, int]:
    return min(6, picture_height(picture)), picture_height(picture)


def picture_widths(picture: Picture) -> tuple[int, int]:
    return 30, 60
