"""Textual's widgets in the colours of the paper."""

from __future__ import annotations

from textual.theme import Theme

from tracer.content.blocks import Tone
from tracer.ui.palette import BACKGROUNDS, style_of

_RAISED = {True: "#252d3b", False: "#ece5d3"}  # behind what is highlighted
_SELECTED = {True: "#35507a", False: "#c9dcf5"}


def theme_name(dark: bool) -> str:
    return "slate" if dark else "paper"


def theme_of(dark: bool) -> Theme:
    def colour(tone: Tone) -> str:
        found = style_of(tone, dark, False).color
        assert found
        return found.name

    ground = BACKGROUNDS[dark]
    variables = {
        "frame": colour("frame"),
        "soft": colour("soft"),
        "strong": colour("strong"),
        "raised": _RAISED[dark],
        "block-hover-background": _RAISED[dark] + " 50%",
        "input-cursor-background": colour("result"),
        "input-cursor-foreground": ground,
        "input-selection-background": _SELECTED[dark],
        "screen-selection-background": _SELECTED[dark],
        "scrollbar": colour("soft"),
        "scrollbar-hover": colour("strong"),
        "scrollbar-active": colour("result"),
        **{f"scrollbar-background{state}": ground for state in ("", "-hover", "-active")},
    }
    return Theme(
        theme_name(dark),
        primary=colour("result"),
        accent=colour("key"),
        error=colour("bad"),
        foreground=colour("plain"),
        background=ground,
        surface=ground,
        panel=ground,
        dark=dark,
        variables=variables,
    )
