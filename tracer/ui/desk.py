"""The stack of scenes, apart from any terminal."""

from __future__ import annotations

from collections import deque

from tracer.content.blocks import Span
from tracer.course.document import Document
from tracer.refusal import Refusal
from tracer.render.terminal.lines import wrap
from tracer.ui.lesson_scene import LessonScene
from tracer.ui.scene import QUIT, Host, Scene, Screenful

SMALLEST = 40, 12


class Desk:
    def __init__(self, host: Host) -> None:
        self.host = host
        self.scenes: list[Scene] = []
        self.screen = Screenful()
        self._keys: deque[str] = deque()
        self._is_pressing = False

    @property
    def scene(self) -> Scene:
        return self.scenes[-1]

    def open(self, document: Document | None) -> None:
        self.show(LessonScene(self.host, document) if document else self._menu())

    def show(self, scene: Scene) -> None:
        self.scenes.append(scene)
        scene.arrive()

    def leave(self) -> None:
        self.scenes.pop().close()
        self.show(self.scenes.pop() if self.scenes else self._menu())

    def close(self) -> None:
        while self.scenes:
            self.scenes.pop().close()

    def press(self, *keys: str) -> None:
        """Keys go to the top scene one whole key at a time, and wait here while it is busy."""
        if QUIT in keys and QUIT in self._keys:  # so that no slow work can hold the reader
            self.host.stop()
        self._keys += keys
        if self._is_pressing:
            return
        self._is_pressing = True
        while self._keys and self.scenes and not self.scene.is_busy:
            if (key := self._keys.popleft()) == QUIT:
                self._quit()
            else:
                self.scene.press(key)
        self._is_pressing = False

    def _quit(self) -> None:
        while any(scene.has_unsaved_work for scene in self.scenes[:-1]):
            self.leave()
        self.scene.quit()

    def draw(self, width: int, height: int) -> Screenful:
        try:
            if width < SMALLEST[0] or height < SMALLEST[1]:
                raise Refusal("Pencil Trace needs a window of {}×{} or more.".format(*SMALLEST))
            self.screen = self.scene.draw(width, height)
        except Refusal as refusal:
            self.screen = Screenful(wrap((Span(f"{refusal} q quits."),), max(2, width)))
        return self.screen

    def _menu(self) -> Scene:
        from tracer.ui.menu import Menu

        return Menu(self.host)
