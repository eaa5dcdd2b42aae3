"""Scenes to look things up in: the keys, and the glossary."""

from __future__ import annotations

from abc import abstractmethod

from tracer.content.blocks import Prose, Span
from tracer.lesson.lesson import Words
from tracer.render.terminal.lines import beside, fit, gap, width_of, wrap
from tracer.steps.words import GLOSSARY, speak
from tracer.ui.chrome import BOX_MARGIN, add_keys, box, key_name
from tracer.ui.keys import KEYS
from tracer.ui.scene import QUIT, Host, Scene, Screenful

_KEY_COLUMN, _HELP_COLUMN, _NARROWEST_MEANING = 9, 37, 30
_EVERYWHERE = {"v": "glossary", "d": "dark or light", "q": "quit"}


class Lookup(Scene):
    title = ""

    def __init__(self, host: Host, words: Words = "pencil") -> None:
        super().__init__(host)
        self.words = words
        self._top = self._room = self._last_top = 0

    @abstractmethod
    def lines(self, width: int) -> list[Prose]: ...

    def draw(self, width: int, height: int) -> Screenful:
        lines, self._room = self.lines(width - BOX_MARGIN), height - 3
        self._last_top = max(0, len(lines) - self._room)
        self._top = max(0, min(self._top, self._last_top))
        more = "↓ more" if self._top < self._last_top else ""
        screen = Screenful(box(self.title, lines[self._top :], width, height - 1, more))
        scrolls = [("↑↓", "scroll")] * bool(self._last_top)
        add_keys(screen, [*scrolls, ("escape", "back"), ("q", "quit")], width, self.press)
        return screen

    def press(self, key: str) -> None:
        moves = {"down": 1, "up": -1, "pagedown": self._room, "pageup": -self._room}
        if key in moves or (key == "space" and self._top < self._last_top):
            self._top += moves.get(key, self._room)
        elif not press_anywhere(self, key, self.words):
            self.host.leave()


class Help(Lookup):
    title = "Keys"

    def lines(self, width: int) -> list[Prose]:
        lines: list[Prose] = []
        for name, group in KEYS.items():
            lines += [(Span(name, "strong"),), *(self._entry(key.keys, key.does) for key in group)]
        lines += [self._entry(key, does) for key, does in _EVERYWHERE.items()]
        if width < 2 * _HELP_COLUMN:
            return lines
        half = lines.index((Span("What if?", "strong"),))
        return beside([[fit(line, _HELP_COLUMN) for line in lines[:half]], lines[half:]], 1)

    def _entry(self, keys: str, does: str) -> Prose:
        names = " ".join(map(key_name, keys.split()[:2]))
        return gap(1), Span(names.ljust(_KEY_COLUMN), "key"), Span(speak(does, self.words))


class Glossary(Lookup):
    title = "Pencil words and standard terms"

    def lines(self, width: int) -> list[Prose]:
        pencil = [(Span(term.pencil, "term"),) for term in GLOSSARY]
        standard = [(Span(term.standard, "strong"),) for term in GLOSSARY]
        lines = []
        for names, term in zip(beside([pencil, standard]), GLOSSARY, strict=True):
            meaning, room = (Span(term.meaning),), width - width_of(names) - 2
            if room < _NARROWEST_MEANING:
                lines += [names, *wrap(meaning, width), ()]
            else:
                lines += beside([[names], wrap(meaning, room)])
        return lines


def press_anywhere(scene: Scene, key: str, words: Words) -> bool:
    """The keys that work in every scene. Returns whether this was one."""
    host = scene.host
    if key == "q":
        host.queue_keys(QUIT)
    elif key == "d":
        host.switch_theme()
    elif key == "?" and not isinstance(scene, Help):
        host.show(Help(host, words))
    elif key == "v" and not isinstance(scene, Glossary):
        host.show(Glossary(host, words))
    else:
        return False
    return True
