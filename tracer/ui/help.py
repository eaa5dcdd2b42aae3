"""Cards to look things up in, which lie over the lesson: the keys, and the glossary."""

from __future__ import annotations

from functools import partial
from itertools import combinations, pairwise

from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen

from tracer.content.blocks import Prose, Span
from tracer.lesson.lesson import Words
from tracer.render.terminal.lines import beside, fit, gap, width_of, wrap
from tracer.steps.words import GLOSSARY, SYMBOLS, speak
from tracer.ui.keys import EVERYWHERE, KEYS, keys_everywhere
from tracer.ui.modes import Hint, Keys
from tracer.ui.screen import AppScreen, key_name
from tracer.ui.widgets import Lines

_KEY_COLUMN, _HELP_COLUMN, _NARROWEST_MEANING = 9, 37, 30
_SYMBOL_COLUMN = 10
_GLOSSARY_COLUMN, _BETWEEN = 94, 4
_MOST_COLUMNS, _FRAME = 4, 4  # a border and a space, or a scrollbar, on each side
_ROWS_AROUND = 4  # the frame, the footer, and a line that paging keeps in sight
_MOUSE = {
    "click": "next; on a line, go there",
    "": "on a number, ask why",
    "wheel": "read back",
    "drag": "select, and ctrl+c copies",
}


class Lookup(AppScreen, ModalScreen[None]):
    """Any key that it has no use for puts it away."""

    heading = own_key = ""

    def __init__(self, words: Words = "pencil") -> None:
        super().__init__()
        self.words, self._lines = words, Lines()
        self._card = VerticalScroll(self._lines, classes="card")
        self._card.border_title = self.heading

    def lines(self, width: int) -> list[Prose]:
        raise NotImplementedError

    def parts(self) -> ComposeResult:
        yield self._card

    def controls(self) -> tuple[Keys, list[Hint]]:
        page = max(1, self.app.size.height - _ROWS_AROUND)
        moves = {"down": 1, "up": -1, "pagedown": page, "pageup": -page, "end": 999, "home": -999}
        keys: Keys = {
            **keys_everywhere(self.host, self.words),
            **{key: partial(self._move, lines) for key, lines in moves.items()},
            **dict.fromkeys(("escape", self.own_key), self.dismiss),
            "space": partial(self._read_on, page),
        }
        return keys, [("↑↓", "scroll"), ("escape", "back"), ("q", "quit")]

    def _move(self, lines: int) -> None:
        """At once, where Textual's own keys would wait for a frame, and the next key not."""
        self._card.scroll_relative(y=lines, animate=False, immediate=True)

    def _read_on(self, lines: int) -> None:
        if self._card.scroll_y < self._card.max_scroll_y:
            self._move(lines)
        else:
            self.dismiss()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.dismiss()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss()

    def draw(self, width: int, height: int) -> None:
        lines = self.lines(width - _FRAME)
        inner = max(map(width_of, lines))
        inner = inner if inner + 4 * _FRAME < width else width - _FRAME  # no sliver shows beside it
        if len(lines) + 5 <= height:
            lines = [(), *lines, ()]
        self._lines.styles.width, self._lines.styles.height = inner, len(lines)
        self._lines.show(lines, inner)
        self._card.styles.width = inner + _FRAME
        self._card.styles.height = min(height - 1, len(lines) + 2)


class Help(Lookup):
    heading, own_key = "Keys", "?"

    def lines(self, width: int) -> list[Prose]:
        named = {name: {key.keys: key.does for key in group} for name, group in KEYS.items()}
        groups = [
            [(Span(name, "strong"),), *map(self._entry, group, group.values()), ()]
            for name, group in (named | {"Anywhere": EVERYWHERE, "Mouse": _MOUSE}).items()
        ]

        across = min(_MOST_COLUMNS, max(1, (width + 1) // (_HELP_COLUMN + 1)))
        column = min(_HELP_COLUMN + _BETWEEN, (width + 1) // across - 1)
        return _in_columns(groups, across, column, between=1)[:-1]

    def _entry(self, keys: str, does: str) -> Prose:
        names = " ".join(key if "+" in key else key_name(key) for key in keys.split()[:2])
        names = names if len(names) < _KEY_COLUMN else names.split()[0]
        return gap(1), Span(names.ljust(_KEY_COLUMN), "key"), Span(speak(does, self.words))


class Glossary(Lookup):
    heading, own_key = "Pencil words and standard terms", "v"

    def lines(self, width: int) -> list[Prose]:
        across = 2 if width >= 2 * _GLOSSARY_COLUMN + _BETWEEN else 1
        width = min(width, _GLOSSARY_COLUMN + _BETWEEN * (across == 1))
        return _in_columns(self._entries(width), across, width, _BETWEEN)

    def _entries(self, width: int) -> list[list[Prose]]:
        pencil = [(Span(term.pencil, "term"),) for term in GLOSSARY]
        standard = [(Span(term.standard, "strong"),) for term in GLOSSARY]
        entries = []
        for names, term in zip(beside([pencil, standard]), GLOSSARY, strict=True):
            meaning, room = (Span(term.meaning),), width - width_of(names) - 2
            if room < _NARROWEST_MEANING:
                entries.append([names, *wrap(meaning, width), ()])
            else:
                entries.append(beside([[names], wrap(meaning, room)]))
        symbols = [(), (Span("Names and symbols", "strong"), Span("  f hides them", "soft"))]
        for symbol, said in SYMBOLS.items():
            meanings = wrap((Span(speak(said, self.words)),), width - _SYMBOL_COLUMN - 2)
            symbols += beside([[(Span(symbol.ljust(_SYMBOL_COLUMN), "formula"),)], meanings])
        return [*entries, symbols]


def _in_columns(groups: list[list[Prose]], across: int, width: int, between: int) -> list[Prose]:
    """As even as they can be, with no group divided."""

    def columns(cuts: tuple[int, ...]) -> list[list[Prose]]:
        parts = (groups[a:b] for a, b in pairwise((0, *cuts, len(groups))))
        return [[line for group in part for line in group] for part in parts]

    ways = map(columns, combinations(range(1, len(groups)), across - 1))
    best = min(ways, key=lambda way: max(map(len, way)))
    return beside([[fit(line, width) for line in column] for column in best], between)
