"""What every screen has: bindings that follow its state, a footer, and drawing when keys allow."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from rich.cells import cell_len
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingsMap
from textual.geometry import Offset, Size
from textual.screen import Screen
from textual.widget import Widget

from tracer.content.blocks import Span
from tracer.refusal import Refusal
from tracer.render.terminal.lines import gap, width_of, wrap
from tracer.ui.modes import Act, Hint, Keys, nothing
from tracer.ui.panes import Area
from tracer.ui.typeahead import TypeaheadApp
from tracer.ui.widgets import Lines

if TYPE_CHECKING:
    from tracer.ui.host import Host

SMALLEST = 40, 12
_HINTS_KEPT = 2  # at the footer's end, however narrow it is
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
    "ctrl+p": "^p",
}


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key, key)


class KeyRow(Lines):
    """The keys along the bottom, each a button.

    Textual's `Footer` has a widget for each, and laying those out again took three frames at
    every question.
    """

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__("keys")
        self._spans: dict[str, range] = {}

    def show_hints(self, hints: list[Hint], width: int) -> None:
        line, self._spans = list[Span](), {}
        for key, label in hints:
            line.append(gap(2 if line else 1))
            start = width_of(line)
            line += Span(key_name(key), "key"), Span(f" {label}", "soft")
            self._spans[key] = range(start, width_of(line))
        self.show([tuple(line)], width)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        for key in (key for key, span in self._spans.items() if event.x in span):
            self.app.simulate_key(key)


class AppScreen(Screen[None]):
    AUTO_FOCUS = ""

    def __init__(self) -> None:
        super().__init__()
        self.is_stale = True
        self._keys: Keys = {}
        self._bound: object = None
        self._hints: list[Hint] = []
        self._key_row = KeyRow()
        self._fault = Lines("fault")
        self._areas: dict[Widget, Area | None] = {}
        self._drawn_for = Size()

    @property
    def host(self) -> Host:
        return cast("Host", self.app)

    def parts(self) -> ComposeResult:
        raise NotImplementedError

    @property
    def is_typing(self) -> bool:
        return False

    def controls(self) -> tuple[Keys, list[Hint]]:
        """The keys that work now, and those of them that the footer names."""
        raise NotImplementedError

    def draw(self, width: int, height: int) -> None:
        raise NotImplementedError

    def perform(self, act: Act, key: str = "") -> None:
        """Everything that the reader does comes through here."""
        self.clear_selection()
        act()
        self.changed()

    def action_press(self, key: str) -> None:
        self.perform(self._keys.get(key, nothing), key)  # a hint such as ↑↓ is no one key

    def changed(self) -> None:
        """The next key needs its bindings at once. Drawing can wait."""
        self._keys, hints = self.controls()
        hints = _that_fit(hints, self.app.size.width)
        is_typing = self.is_typing
        if (bound := (list(self._keys), hints, is_typing)) != self._bound:
            self._bound, self._hints, labels = bound, hints, dict(hints)
            self._bindings = BindingsMap(
                Binding(
                    "comma" if key == "," else key,
                    f"press({key!r})",
                    labels.get(key, ""),
                    key_display=key_name(key),
                    # → goes along a typed line first, and is the screen's only at its end.
                    priority=not (is_typing and key == "right"),
                )
                for key in labels | self._keys
            )
        self.is_stale = True
        cast(TypeaheadApp, self.app).proceed()

    def place(self, widget: Widget, area: Area | None) -> None:
        """Put it there, or hide it. The screen is laid out again only if that is a change."""
        if self._areas.get(widget, False) == area:
            return
        self._areas[widget], widget.display = area, bool(area)
        if area:
            styles = widget.styles
            styles.offset, styles.width, styles.height = (area.x, area.y), area.width, area.height

    def redraw(self) -> None:
        self.is_stale, self._drawn_for = False, self.app.size
        width, height = self._drawn_for
        try:
            if width < SMALLEST[0] or height < SMALLEST[1]:
                raise Refusal("Pencil Trace needs a window of {}×{} or more.".format(*SMALLEST))
            self.draw(width, height)
            self.place(self._fault, None)
        except Refusal as refusal:
            self.place(self._fault, Area(0, 0, width, height))
            self._fault.show(wrap((Span(f"{refusal} q quits."),), max(2, width)), width)
        self._key_row.show_hints(self._hints, width)

    def compose(self) -> ComposeResult:
        """Everything is ready before it is mounted, so that the first frame is whole."""
        self.changed()
        self.redraw()
        yield from self.parts()
        yield self._key_row
        yield self._fault

    def on_resize(self) -> None:
        if self.app.size != self._drawn_for:
            self.changed()

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # a screen is new, or has been in sight all along
        self.on_resize()

    def get_widget_and_offset_at(self, x: int, y: int) -> tuple[Widget | None, Offset | None]:
        """Textual would have every span of every frame carry its own place, for a selection."""
        widget, offset = super().get_widget_and_offset_at(x, y)
        if isinstance(widget, Lines):
            inside = widget.content_region
            return widget, (Offset(x, y) - inside.offset).clamp(*inside.size)
        return widget, offset


def _that_fit(hints: list[Hint], width: int) -> list[Hint]:
    hints = list(hints)
    while len(hints) > _HINTS_KEPT and width < sum(
        cell_len(key_name(key) + label) + 3 for key, label in hints
    ):
        del hints[-_HINTS_KEPT - 1]
    return hints
