"""The parts that frame every scene: boxes, the title line, the bar and the row of keys."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span
from tracer.render.terminal.lines import clip, fit, gap, spread, width_of
from tracer.ui.scene import Screenful

Hint = tuple[str, str]  # a key, and what it does
BOX_MARGIN = 4  # a border and a space on each side

_KEY_NAMES = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "escape": "esc",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "home": "Home",
    "end": "End",
    "backspace": "⌫",
}


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key, key)


def box(title: str, lines: Sequence[Prose], width: int, height: int, foot: str = "") -> list[Prose]:
    inner, side = width - BOX_MARGIN, Span("│", "frame")
    title, foot = (f" {clip(text, inner - 2)} " if text else "" for text in (title, foot))
    top = Span("╭─", "frame"), Span(title, "soft"), _rule(inner + 1 - cell_len(title), "╮")
    bottom = (
        Span("╰", "frame"),
        _rule(inner + 1 - cell_len(foot)),
        Span(foot, "term"),
        _rule(1, "╯"),
    )
    padded = [*lines, *[()] * height][: height - 2]
    return [top, *((side, gap(1), *fit(line, inner + 1), side) for line in padded), bottom]


def _rule(cells: int, corner: str = "") -> Span:
    return Span("─" * cells + corner, "frame")


def title_line(title: str, width: int, *choices: Prose) -> Prose:
    """The title in full if it can be, with the first of the `choices` that fits beside it."""
    room = width - cell_len(title) - 4
    right = next((choice for choice in choices if width_of(choice) <= room), ())
    return spread((gap(1), Span(title, "strong")), (*right, gap(1)), width)


def bar(share: float, width: int) -> Prose:
    done = round(share * width)
    return Span("━" * done, "result"), Span("─" * (width - done), "frame")


def add_keys(
    screen: Screenful,
    hints: Sequence[Hint],
    width: int,
    press: Callable[[str], object],
    kept: int = 2,
) -> None:
    """As many as fit. The last `kept` of them always do."""
    hints = list(hints)
    while len(hints) > kept and sum(len(key_name(k)) + cell_len(w) + 3 for k, w in hints) > width:
        del hints[-kept - 1]
    line: Prose = (gap(1),)
    for key, what in hints:
        hint = Span(key_name(key), "key"), Span(f" {what}  ", "soft")
        screen.clickable(width_of(line), width_of(hint) - 2, lambda _, key=key: press(key))  # type: ignore[misc]
        line += hint
    screen.lines.append(line)
