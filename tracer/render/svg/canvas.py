"""A few shapes, each in a tone. Colours are set for paper; a style sheet may set them again."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape
from unicodedata import east_asian_width

from tracer.content.blocks import FULL_STRENGTH
from tracer.content.figures import Point

COLOURS = {
    "plain": "#23262d",
    "strong": "#23262d",
    "term": "#23262d",
    "soft": "#676c76",
    "first": "#1565b8",
    "second": "#ad5200",
    "result": "#7a3eb8",
    "good": "#1b7a3d",
    "bad": "#c0262d",
    "changed": "#08767f",
    "gradient": "#b0305c",
    "positive": "#3f86a0",
    "negative": "#b56a42",
    "rule": "#c4c7cd",
}
QUIET = ("plain", "soft", "strong")
SIZE, SMALL = 13, 11.5
_FONTS = "system-ui, Libertinus Serif, sans-serif"


def width_of(text: str, size: float = SIZE) -> float:
    """Near enough, and never much too little, in any ordinary typeface."""
    return sum(1 if east_asian_width(c) in "WF" else 0.64 for c in text) * size


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _paint(tone: str) -> str:
    return f'class="{tone}" color="{COLOURS[tone]}"'


class Canvas:
    """`label` is what a screen reader says in place of the drawing."""

    def __init__(self, width: float, height: float, label: str) -> None:
        self.width, self.height = round(width), round(height)
        self.parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}" '
            f'viewBox="0 0 {self.width} {self.height}" font-family="{_FONTS}" role="img" '
            f'aria-label="{escape(label)}">'
        ]
        self.label = label

    def elements(self) -> list[str]:
        return [*self.parts, "</svg>"]

    def place(self, at: Point, other: Canvas) -> None:
        self.parts += [
            f'<g transform="translate({at[0]:.0f} {at[1]:.0f})">',
            *other.parts[1:],
            "</g>",
        ]

    def tiles(
        self, corner: Point, size: Point, rows: Sequence[Sequence[int | None]], signed: bool
    ) -> None:
        """Pixels of this size, in one shape for each level."""
        shapes: dict[int, list[str]] = {}
        for y, row in enumerate(rows):
            for x, level in enumerate(row):
                if level:
                    shapes.setdefault(level, []).append(f"M{x} {y}h1v1h-1z")
        moved = f"translate({corner[0]:.0f} {corner[1]:.0f}) scale({size[0]:g} {size[1]:g})"
        for level, squares in sorted(shapes.items()):
            tone = ("negative" if level < 0 else "positive") if signed else "plain"
            strength = abs(level) / FULL_STRENGTH
            self.parts.append(
                f'<path d="{"".join(squares)}" transform="{moved}" shape-rendering="crispEdges" '
                f'fill="currentColor" fill-opacity="{strength:g}" {_paint(tone)}/>'
            )

    def text(
        self,
        at: Point,
        text: str,
        tone: str = "plain",
        anchor: str = "middle",
        size: float = SIZE,
    ) -> None:
        """`at` is level with the middle of the letters."""
        bold = ' font-weight="bold"' * (tone not in ("plain", "soft", "gradient"))
        if text:
            self.parts.append(
                f'<text x="{at[0]:.0f}" y="{at[1] + size * 0.34:.0f}" font-size="{size:g}" '
                f'text-anchor="{anchor}"{bold} fill="currentColor" {_paint(tone)}>'
                f"{escape(text)}</text>"
            )

    def line(
        self, points: Iterable[Point], tone: str = "rule", weight: float = 1, dashes: str = ""
    ) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        dashed = f' stroke-dasharray="{dashes}"' * bool(dashes)
        self.parts.append(
            f'<polyline points="{path}" fill="none" stroke="currentColor" '
            f'stroke-width="{weight:g}" stroke-linejoin="round"{dashed} {_paint(tone)}/>'
        )

    def solid(self, points: Iterable[Point], tone: str) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.parts.append(f'<polygon points="{path}" fill="currentColor" {_paint(tone)}/>')

    def box(
        self,
        corner: Point,
        size: Point,
        tone: str,
        fill: float = 0,
        weight: float = 0,
        radius: float = 0,
    ) -> None:
        edge = f'stroke="currentColor" stroke-width="{weight:g}"'
        if not (weight or radius):
            edge = 'shape-rendering="crispEdges"'  # so that tiles show no seams
        self.parts.append(
            f'<rect x="{corner[0]:.1f}" y="{corner[1]:.1f}" width="{size[0]:.1f}" '
            f'height="{size[1]:.1f}" rx="{radius:g}" fill="currentColor" fill-opacity="{fill:.2f}" '
            f"{edge} {_paint(tone)}/>"
        )
