"""The figures of the next step, drawn while the reader is still reading this one."""

from __future__ import annotations

from contextlib import suppress
from copy import copy

from tracer.pages.kinds.trace import TracePage
from tracer.refusal import Refusal
from tracer.ui.cursor import Cursor
from tracer.ui.figures import figures_at
from tracer.ui.panes import Arrangement, arrange


class Staging:
    """Drawing the picture is half of a key's work. A reader mostly goes on the way they came."""

    def __init__(self) -> None:
        self._last_index, self._direction = 0, 1
        self._ready: tuple[object, Arrangement] | None = None

    def ready_for(self, cursor: Cursor, size: tuple[int, int]) -> Arrangement | None:
        if cursor.index != self._last_index:
            self._direction = 1 if cursor.index > self._last_index else -1
        self._last_index = cursor.index
        is_ready = self._ready and self._ready[0] == _facts(cursor, size) and not cursor.question
        return self._ready[1] if self._ready and is_ready else None

    def prepare(self, cursor: Cursor, size: tuple[int, int]) -> None:
        """Only a trace's arithmetic has figures that follow from the step alone."""
        page, ahead = cursor.page, copy(cursor)
        ahead.index += self._direction
        if not (isinstance(page, TracePage) and 0 <= ahead.index < len(page)):
            return
        is_wanted = not self._ready or self._ready[0] != _facts(ahead, size)
        with suppress(Refusal):
            if is_wanted and page.is_arithmetic(ahead.index) and not ahead.question:
                self._ready = _facts(ahead, size), arrange(figures_at(ahead), *size)


def _facts(cursor: Cursor, size: tuple[int, int]) -> object:
    return cursor.page, cursor.before, cursor.index, copy(cursor.habits), size
