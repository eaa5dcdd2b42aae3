"""Heat maps in half blocks: two pixels to a character, one above the other."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby, product

from tracer.content.blocks import FULL_STRENGTH, Prose, Shade, Span
from tracer.content.figures import Grid
from tracer.content.heat import Levels, heat_of, pixels_of
from tracer.render.terminal.lines import gap, width_of
from tracer.runtime.owner import remembered

MOST_PIXELS = 24, 64  # down and across
_LARGEST_CELL = 4  # pixels, each way
_LIT = 99  # in place of a level
_INKS, _SIGNS = " ░▒▓█", "==−−− +++##"  # without colour: from blank, and from most negative


def half_blocks(
    rows: Sequence[Levels], signed: bool, lit: Iterable[tuple[int, ...]] = ()
) -> list[Prose]:
    """`lit` has the row and column of each pixel to mark."""
    rows = [*rows, *[(None,) * len(rows[0])] * (len(rows) % 2)]
    for y, x in lit:
        rows[y] = (*rows[y][:x], _LIT, *rows[y][x + 1 :])
    return [_line(top, bottom, signed) for top, bottom in zip(rows[::2], rows[1::2], strict=True)]


@remembered(1024)
def _line(top: Levels, bottom: Levels, signed: bool) -> Prose:
    return tuple(
        Span(_letter(*pair, signed) * len(list(run)), _shade(*pair, signed))
        for pair, run in groupby(zip(top, bottom, strict=True))
    )


def _shade(top: int | None, bottom: int | None, signed: bool) -> Shade:
    def half(level: int | None) -> str:
        if level == _LIT:
            return f"{'strong' if signed else 'first'} {FULL_STRENGTH}"
        if not (level and signed):
            return f"plain {-1 if level is None else level}"
        return f"{'negative' if level < 0 else 'positive'} {abs(level)}"

    return Shade(f"{half(top)} {half(bottom)}")


def _letter(top: int | None, bottom: int | None, signed: bool) -> str:
    over, under = top or 0, bottom or 0
    if _LIT in (over, under):
        return "◆"
    if signed:
        level = max(over, under, key=abs)
        return _SIGNS[5 + round(5 * level / FULL_STRENGTH)] if abs(level) > 1 else " "
    if abs(over - under) > FULL_STRENGTH // 2:
        return "▀" if over > under else "▄"
    return _INKS[round(2 * (over + under) / FULL_STRENGTH)]


def bracketed(lines: Sequence[Prose]) -> list[Prose]:
    if len(lines) == 1:
        return [(Span("[", "soft"), *lines[0], Span("]", "soft"))]
    sides = ["⎡⎤", *["⎢⎥"] * (len(lines) - 2), "⎣⎦"]
    return [
        (Span(left, "soft"), *line, Span(right, "soft"))
        for (left, right), line in zip(map(tuple, sides), lines, strict=True)
    ]


def heat_lines(grid: Grid, rows: int, columns: int) -> list[Prose]:
    """The bare map, of this many pixels down and across, with its live cell marked."""
    return half_blocks(heat_of(grid, rows, columns).rows, True, _marked(grid, rows, columns))


def _marked(grid: Grid, rows: int, columns: int) -> Iterable[tuple[int, ...]]:
    """A line round its window, or else its live cell."""
    if not (grid.frame and len(grid.frame.rows) * len(grid.frame.columns) > 1):
        return (
            product(*map(pixels_of, grid.focus, grid.shape, (rows, columns)))
            if grid.is_live
            else ()
        )
    down, across = (
        range(
            pixels_of(span[0], size, pixels).start - 1, pixels_of(span[-1], size, pixels).stop + 1
        )
        for span, size, pixels in zip(grid.frame[:2], grid.shape, (rows, columns), strict=True)
    )
    edge = {*product((down[0], down[-1]), across), *product(down, (across[0], across[-1]))}
    return ((y, x) for y, x in edge if 0 <= y < rows and 0 <= x < columns)


def sign_key(least: str, most: str) -> Prose:
    ramp = tuple(range(-FULL_STRENGTH, FULL_STRENGTH + 1, FULL_STRENGTH // 2))
    return Span(f"{least} ", "soft"), *_line(ramp, ramp, True), Span(f" {most}", "soft")


def map_pixels(shape: tuple[int, int], width: int, height: int) -> tuple[int, int]:
    """Down and across, for `heat_map` in this room. Cells are square if all of them fit."""
    lines = max(1, height - 1 - (height > 3))
    down, across = min(MOST_PIXELS[0], 2 * lines), max(1, min(MOST_PIXELS[1], width - 3))
    scale = max(1, min(_LARGEST_CELL, down // shape[0], across // shape[1]))
    return max(2, min(down, scale * shape[0])), min(across, scale * shape[1])


def heat_map(grid: Grid, width: int, height: int) -> list[Prose]:
    """In brackets, with arrows at the live row and column, and a key to its shades beneath."""
    rows, columns = map_pixels(grid.shape, width, height)
    heat, is_live = heat_of(grid, rows, columns), grid.is_live
    down, across = map(pixels_of, grid.focus, grid.shape, (rows, columns))
    lines = bracketed(heat_lines(grid, rows, columns))
    lines = [
        (Span("▶" if is_live and y == down[0] // 2 else " ", "result"), *line)
        for y, line in enumerate(lines)
    ]
    lines.insert(0, (gap(2 + across[len(across) // 2]), Span("▼", "result")) if is_live else ())
    size = f"{heat.largest:.2g}".replace("-", "−")
    key = gap(2), *sign_key(f"−{size}", size)
    has_key = heat.largest and width_of(key) <= width and heat.rows[0][0] is not None
    return [*lines, key if has_key else ()][: max(2, height)]
