"""Labelled bars, to an eighth of a character."""

from __future__ import annotations

from rich.cells import cell_len

from tracer.content.blocks import LIVE_TONES, Prose, Span
from tracer.content.figures import Bars
from tracer.render.terminal.grid import caption
from tracer.render.terminal.lines import clip, fit

_EIGHTHS = " ▏▎▍▌▋▊▉"
_SHORTEST, _LONGEST, _LONGEST_NAME, _NUMBER = 8, 32, 14, 10  # characters
_FEW, _MOST = 10, 20  # bars


def _margins(bars: Bars) -> tuple[int, int, int]:
    """For the names, the numbers and the notes."""
    names = min(_LONGEST_NAME, max(cell_len(bar.name) for bar in bars.bars))
    numbers = max(_NUMBER, *(cell_len(bar.number.text) for bar in bars.bars))
    notes = max(cell_len(bar.note) for bar in bars.bars)
    return names + 1, numbers + 2, notes + 2 * bool(notes)


def bars_heights(bars: Bars, width: int) -> tuple[int, int]:
    return 1 + (len(bars.bars) if len(bars.bars) <= _FEW else 5), 1 + min(_MOST, len(bars.bars))


def bars_widths(bars: Bars) -> tuple[int, int]:
    margins = sum(_margins(bars))
    return margins + _SHORTEST, margins + _LONGEST


def draw_bars(bars: Bars, width: int, height: int) -> list[Prose]:
    names, numbers, notes = _margins(bars)
    length = max(1, min(_LONGEST, width - names - numbers - notes))
    shown, longest = bars.foremost(min(_MOST, height - 1)), max(bar.share for bar in bars.bars)
    left_out = f"  {len(shown)} of {len(bars.bars):,}" * (len(shown) < len(bars.bars))
    lines = [caption(bars.title + left_out, width)]
    for name, (number, tone), share, note in shown:
        full, rest = divmod(round(8 * length * max(0, min(1, share))), 8)
        bar, leads = ("█" * full + _EIGHTHS[rest]).rstrip(), 0 < share == longest
        marks = "[]" if tone in LIVE_TONES else "  "
        line = (
            *fit([Span(clip(name, names - 1), "strong" if leads else "soft")], names),
            Span(bar, "first" if leads else "positive"),
            Span("┄" * (length - len(bar)), "frame"),
            *fit([Span(marks[0] + number + marks[1], tone)], numbers),
            Span(f"◀ {note}" if note else "", "term"),
        )
        lines.append(fit(line, min(width, names + length + numbers + notes)))
    return lines
