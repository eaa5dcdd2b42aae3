"""The line that is typed in, and the list that is chosen from. No first frame waits for these."""

from __future__ import annotations

from collections.abc import Callable

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.actions import SkipAction
from textual.strip import Strip
from textual.widgets import Input, OptionList

from tracer.ui.palette import style_of
from tracer.ui.widgets import LONGEST_TYPED


class KeepsFocus:
    def on_hide(self, event: events.Hide) -> None:
        event.prevent_default()  # this news can come late, when it has been given the focus again


class Entry(KeepsFocus, Input):
    """The line being typed. It tells of each change at once, so that no key finds it stale."""

    def __init__(self, on_typed: Callable[[str], object]) -> None:
        super().__init__(max_length=LONGEST_TYPED, select_on_focus=False, compact=True)
        self.cursor_blink, self._on_typed = False, on_typed

    def watch_value(self, value: str) -> None:
        self._on_typed(value)

    def check_consume_key(self, key: str, character: str | None) -> bool:
        return False  # the screen binds only the letters that are not to be typed

    def action_cursor_right(self, select: bool = False) -> None:
        if self.cursor_at_end and self.selection.is_empty:
            raise SkipAction
        super().action_cursor_right(select)


class Options(KeepsFocus, OptionList):
    """A list whose highlight has a mark, so that it is not told by colour alone."""

    def __init__(self) -> None:
        super().__init__(markup=False)

    def render_line(self, y: int) -> Strip:
        strip = super().render_line(y)
        if not self._is_highlighted(strip) or (
            y and self._is_highlighted(super().render_line(y - 1))
        ):
            return strip
        ink = style_of("result", self.app.current_theme.dark, False).color
        style = Style.chain(next(iter(strip)).style or Style(), Style(color=ink))
        return Strip([Segment("▶", style), *strip.crop(1)], strip.cell_length)

    def _is_highlighted(self, strip: Strip) -> bool:
        style = next((segment.style for segment in strip), None)
        return bool(style and style.meta.get("option", -1) == self.highlighted)

    def action_page_down(self) -> None:
        self._leap(+1)

    def action_page_up(self) -> None:
        self._leap(-1)

    def _leap(self, direction: int) -> None:
        """Textual's own paging fails on a list that has not been laid out yet."""
        here = self.highlighted or 0
        goal = here + direction * max(1, self.size.height - 1)
        enabled = (k for k, option in enumerate(self.options) if not option.disabled)
        self.highlighted = min(enabled, key=lambda k: abs(k - goal), default=None)
