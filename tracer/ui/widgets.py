"""The widgets that the screens share."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from rich.color import Color
from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text
from textual import events
from textual.cache import LRUCache
from textual.geometry import Region
from textual.scrollbar import ScrollBarRender
from textual.selection import Selection
from textual.strip import Strip
from textual.widget import Widget

from tracer.content.blocks import Prose, text_of
from tracer.render.terminal.lines import fit
from tracer.ui.palette import segments, style_of

LONGEST_TYPED = 300
_STRIPS_KEPT = 256


def rich_text(prose: Prose, dark: bool) -> Text:
    """For Textual's own widgets, which would read a plain string as markup."""
    styles = (style_of(span.tone, dark, False) for span in prose)
    inks = (Style(color=style.color, bold=style.bold) for style in styles)
    return Text.assemble(*zip((span.text for span in prose), inks, strict=True))


class Lines(Widget):
    """Lines of spans. Only those that changed are painted again. A selection is in cells."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.lines: Sequence[Prose] = ()
        self._look = 0, True, False
        self._selection: Selection | None = None
        self._strips: LRUCache[Prose, Strip] = LRUCache(_STRIPS_KEPT)

    def show(self, lines: Sequence[Prose], width: int, backward: bool = False) -> None:
        old, self.lines = self.lines, lines
        if (look := (width, self.app.current_theme.dark, backward)) != self._look:
            self._look = look
            self._strips.clear()
            self.refresh()
            return
        pairs = enumerate(zip_longest(old, lines, fillvalue=()))
        if changed := [Region(0, y, width, 1) for y, (a, b) in pairs if a != b]:
            self.refresh(*changed)

    def render_lines(self, crop: Region) -> list[Strip]:
        """It has no border to add, so a line that has only moved is not worked out again."""
        strips = [self._selected(self._strip(y), y) for y in crop.line_range]
        if crop.column_span != (0, self._look[0]):
            strips = [strip.crop_extend(*crop.column_span, None) for strip in strips]
        return strips

    def _strip(self, y: int) -> Strip:
        line = self.lines[y] if y < len(self.lines) else ()
        if (strip := self._strips.get(line)) is None:
            width, dark, backward = self._look
            strip = Strip(Segment.simplify(segments(fit(line, width), dark, backward)), width)
            self._strips[line] = strip = self._filtered(strip)
        return strip

    def _filtered(self, strip: Strip) -> Strip:
        for line_filter in self.get_line_filters():  # NO_COLOR is one
            strip = strip.apply_filter(line_filter, self.screen.styles.background)
        return strip

    def _selected(self, strip: Strip, y: int) -> Strip:
        if not (self._selection and (span := self._selection.get_span(y))):
            return strip
        start, end = span[0], strip.cell_length if span[1] < 0 else span[1]
        ground = Style(bgcolor=self.screen.get_component_rich_style("screen--selection").bgcolor)
        inside = Strip(Segment.apply_style(strip.crop(start, end), post_style=ground))
        return Strip.join([strip.crop(0, start), self._filtered(inside), strip.crop(end)])

    def selection_updated(self, selection: Selection | None) -> None:
        self._selection = selection
        self.refresh()

    def get_selection(self, selection: Selection) -> tuple[str, str]:
        chosen = []
        for y, line in enumerate(self.lines):
            if span := selection.get_span(y):
                whole = Strip([Segment(text_of(line))])
                chosen.append(whole.crop(span[0], None if span[1] < 0 else span[1]).text.rstrip())
        return "\n".join(chosen), "\n"

    def on_click(self, event: events.Click) -> None:
        event.prevent_default()  # two quick clicks are two steps, and select nothing


class ThinBar(ScrollBarRender):
    """A heavy line for the thumb, in whole cells, which needs neither colour nor block glyphs."""

    @classmethod
    def render_bar(  # type: ignore[override]
        cls,
        size: int,
        virtual_size: float,
        window_size: float,
        position: float,
        back_color: Color,
        bar_color: Color,
        **_: Any,
    ) -> Segments:
        def cells(glyph: str, count: int, action: str) -> list[Segment]:
            style = Style(color=bar_color, bgcolor=back_color, meta={"@mouse.down": action})
            return [Segment(glyph, style)] * count

        thumb = top = 0
        if 0 < window_size < virtual_size:
            thumb = max(1, min(size - 1, round(size * window_size / virtual_size)))
            top = round((size - thumb) * min(1, position / (virtual_size - window_size)))
        above, below = cells(" ", top, "scroll_up"), cells(" ", size - thumb - top, "scroll_down")
        return Segments([*above, *cells("┃", thumb, "grab"), *below], new_lines=True)
