"""The colour of each tone, on slate and on paper. No tone is told by its colour alone."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from functools import cache

from rich.color import Color, blend_rgb
from rich.segment import Segment
from rich.style import Style

from tracer.content.blocks import FULL_STRENGTH, Span, Tone

BACKGROUNDS = {True: "#14181f", False: "#fbf8f1"}
_BACKWARD = "#ff8fa8", "#b3174b"
_TONES: dict[Tone, tuple[str, str, bool]] = {  # dark, light, bold
    "plain": ("#d9dee7", "#2b2f36", False),
    "past": ("#a2abba", "#585e68", False),
    "soft": ("#8590a3", "#6b7079", False),
    "frame": ("#3d4657", "#c9c3b4", False),
    "strong": ("#ffffff", "#0d0f12", True),
    "term": ("#e8cf9c", "#7d5410", False),
    "formula": ("#b7a8f0", "#5b3fb0", False),
    "key": ("#e8cf9c", "#7d5410", True),
    "first": ("#6cb8ff", "#0b5cb5", True),
    "second": ("#ffb454", "#a84d00", True),
    "result": ("#5fe0b7", "#05735a", True),
    "good": ("#7ee787", "#19702f", True),
    "bad": ("#ff7b72", "#bb2222", False),
    "gradient": ("#dba3b4", "#96405c", False),
    "positive": ("#5f9fb8", "#3f86a0", False),
    "negative": ("#c08462", "#b56a42", False),
    "changed": ("#f0a3ff", "#97209e", False),
}
_PIXELS = {  # at full strength: dark, light
    "plain": ("#f2f5fa", "#14171c"),
    "positive": ("#5cc2f2", "#1470ad"),
    "negative": ("#ff9a52", "#cf5a14"),
}
_FAINTEST = 0.07  # so that a blank pixel still shows where the picture is


def segments(line: Iterable[Span], dark: bool, backward: bool) -> list[Segment]:
    """A line in its colours. Pixels become half blocks wherever the terminal can show them."""
    return [
        Segment(text, style_of(tone, dark, backward))
        if tone in _TONES or not _has_half_blocks()
        else Segment("▀" * len(text), _half_block(tone, dark))
        for text, tone in line
    ]


@cache
def style_of(tone: Tone, dark: bool, backward: bool) -> Style:
    """What is being worked out is green on the way forward and rose on the way back."""
    if tone not in _TONES:
        top, over, bottom, under = tone.split()
        stronger = top if int(over) >= int(under) else bottom
        tone = next(name for name in _TONES if name == stronger)
    *colours, bold = _TONES[tone]
    colour = (_BACKWARD if backward and tone == "result" else colours)[not dark]
    return Style(color=str(colour), bgcolor=BACKGROUNDS[dark], bold=bold)


@cache
def _has_half_blocks() -> bool:
    """They need many colours, and a character that ASCII lacks."""
    if "NO_COLOR" in os.environ or os.environ.get("TERM") in ("linux", "vt100", "ansi", "dumb"):
        return False
    return "utf" in (getattr(sys.__stdout__, "encoding", None) or "utf").lower()


@cache
def _half_block(shade: Tone, dark: bool) -> Style:
    def colour(tone: str, strength: str) -> Color:
        paper = Color.parse(BACKGROUNDS[dark])
        if int(strength) < 0:
            return paper
        full = _PIXELS.get(tone) or next(_TONES[name] for name in _TONES if name == tone)[:2]
        share = _FAINTEST + (1 - _FAINTEST) * int(strength) / FULL_STRENGTH
        ends = paper.get_truecolor(), Color.parse(full[not dark]).get_truecolor()
        return Color.from_triplet(blend_rgb(*ends, share))

    halves = shade.split()
    return Style(color=colour(*halves[:2]), bgcolor=colour(*halves[2:]))
