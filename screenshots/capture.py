"""A terminal's screen as a picture. It needs the DejaVu fonts."""

from __future__ import annotations

from functools import cache
from typing import Any

from PIL import Image, ImageDraw, ImageFont

CELL_WIDTH, CELL_HEIGHT, MARGIN, FONT_SIZE = 12, 24, 14, 20

# A terminal fills these exactly, where a font leaves seams: left, top, right, bottom, in eighths.
_BLOCKS = {"▀": (0, 0, 8, 4), "▐": (4, 0, 8, 8), "▔": (0, 0, 8, 1), "▕": (7, 0, 8, 8)}
_BLOCKS |= {block: (0, 7 - k, 8, 8) for k, block in enumerate("▁▂▃▄▅▆▇█")}
_BLOCKS |= {block: (0, 0, k + 1, 8) for k, block in enumerate("▏▎▍▌▋▊▉")}


@cache
def _font(bold: bool, braille: bool) -> ImageFont.FreeTypeFont:
    name = "DejaVuSans" if braille else "DejaVuSansMono-Bold" if bold else "DejaVuSansMono"
    return ImageFont.truetype(f"{name}.ttf", FONT_SIZE)


def _colour(name: str, default: str) -> str:
    return default if name == "default" else f"#{name}"


def _box(x: int, y: int, eighths: tuple[int, ...] = (0, 0, 8, 8)) -> tuple[int, ...]:
    left, top, right, bottom = (
        MARGIN + round((at + part / 8) * size)
        for at, part, size in zip((x, y) * 2, eighths, (CELL_WIDTH, CELL_HEIGHT) * 2, strict=True)
    )
    return left, top, right - 1, bottom - 1


def picture(screen: Any) -> Image.Image:
    size = screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, _colour(screen.buffer[0][0].bg, "black"))
    pen = ImageDraw.Draw(image)
    cells = [
        (
            x,
            y,
            cell,
            *(_colour(cell.fg, "white"), _colour(cell.bg, "black"))[:: -1 if cell.reverse else 1],
        )
        for y in range(screen.lines)
        for x, cell in screen.buffer[y].items()
    ]
    for x, y, _, _, ground in cells:
        pen.rectangle(_box(x, y), ground)
    for x, y, cell, ink, _ in cells:
        if cell.data in _BLOCKS:
            pen.rectangle(_box(x, y, _BLOCKS[cell.data]), ink)
        elif cell.data != " ":
            braille = "⠀" <= cell.data <= "⣿"
            bold = cell.bold and not "─" <= cell.data <= "╿"  # the bold face lacks some wires
            at = MARGIN + x * CELL_WIDTH - braille, MARGIN + y * CELL_HEIGHT
            pen.text(at, cell.data, ink, _font(bold, braille))
    return image
