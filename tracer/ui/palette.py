"""The colour of each tone, on slate and on paper. No tone is told by its colour alone."""

from __future__ import annotations

from functools import cache

from rich.style import Style

from tracer.content.blocks import Tone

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


@cache
def style_of(tone: Tone, dark: bool, backward: bool) -> Style:
    """What is being worked out is green on the way forward and rose on the way back."""
    *colours, bold = _TONES[tone]
    colour = (_BACKWARD if backward and tone == "result" else colours)[not dark]
    return Style(color=str(colour), bgcolor=BACKGROUNDS[dark], bold=bold)
