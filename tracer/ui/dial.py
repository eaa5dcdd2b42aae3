"""Turning a dial in the picture, with the arrow keys or the wheel."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from functools import partial
from typing import TYPE_CHECKING

from tracer.content.blocks import Prose
from tracer.content.figures import Figure, Plot
from tracer.core.tree import Cell, Formula, Role
from tracer.pages.kinds.trace import TracePage
from tracer.pages.scope import Scope
from tracer.refusal import Refusal
from tracer.steps.run import after_updates
from tracer.ui.modes import Hint, Keys, Mode
from tracer.ui.panes import Pane
from tracer.ui.reader import Reader
from tracer.ui.what_if import nearest_given

if TYPE_CHECKING:
    from tracer.pages.dial import Dial, Limits

_TURNS = {"right": "1", "left": "-1", "shift+right": "0.1", "shift+left": "-0.1"}
_TURNS |= {"pageup": "10", "pagedown": "-10"}
_MOVES = {"down": 1, "tab": 1, "up": -1, "shift+tab": -1}


class Turning(Mode):
    """Nothing is changed for good until Enter hands the dial to `then`."""

    covers_paper = True

    def __init__(self, reader: Reader, dial: Dial, then: Callable[[Dial], object] | None) -> None:
        self._reader, self._then, self.dial = reader, then, dial
        self._plots: tuple[Figure, ...] = ()

    def keys(self) -> Keys:
        keys: Keys = {key: partial(self.turn, Decimal(by)) for key, by in _TURNS.items()}
        for key, places in _MOVES.items() if self.may_move else ():
            keys[key] = partial(self._become, partial(self.dial.beside, places))
        keep = partial(self.end, self._then and partial(self._then, self.dial))
        return keys | {"enter": keep, "escape": self.end, "space": self.end}

    @property
    def may_move(self) -> bool:
        return True

    def lets_through(self, key: str) -> bool:
        return key in ("q", "d", "?", "v")

    def hints(self) -> list[Hint]:
        keep = [("enter", "keep it")] if self._then else []
        return [("←→", "turn"), ("↑↓", "another"), *keep, ("escape", "put it back"), ("q", "quit")]

    def message(self) -> Prose:
        return self.dial.sentence()

    def figures(self, own: tuple[Figure, ...]) -> tuple[Figure, ...]:
        """A page's own plot follows the dial too, and then matters most."""
        if own and isinstance(own[0], Plot):
            return *(self._plots or own), self.dial.plot()
        picture = self.dial.picture()
        return *picture[:1], self.dial.plot(), *picture[1:]

    def wheel(self, notches: int) -> bool:
        if not self._reader.is_busy:
            self.turn(Decimal(-notches))
        return True

    def click(self, pane: Pane, x: int, y: int) -> None:
        if self.may_move and (cell := dial_at(self._reader, pane, x, y)):
            self._become(partial(self.dial.moved_to, cell))

    def turn(self, notches: Decimal) -> None:
        self._become(partial(self.dial.turned, notches))

    def _become(self, change: Callable[[], Dial]) -> None:
        page, index = self._reader.page, self._reader.cursor.index

        def work() -> tuple[Dial, tuple[Figure, ...]]:
            dial = change()
            return dial, dial.follow(page, index)

        def show(found: tuple[Dial, tuple[Figure, ...]]) -> None:
            self.dial, self._plots = found

        self._reader.at_once(work, show)


class Aiming(Turning):
    """One dial, for a question with a goal, which stays on the paper."""

    covers_paper = False

    @property
    def may_move(self) -> bool:
        return False

    def hints(self) -> list[Hint]:
        return [("←→", "turn"), ("enter", "check"), ("escape", "put it back"), ("q", "quit")]


def aim(
    reader: Reader,
    scope: Scope,
    name: str,
    watched: Formula,
    limits: Limits,
    then: Callable[[Decimal], object],
) -> None:
    """Let the reader turn one number while they watch a formula, and hand over where they stop."""
    from tracer.pages.dial import Dial

    def start(dial: Dial) -> None:
        reader.mode = Aiming(reader, dial, lambda turned: then(turned.value))

    reader.at_once(partial(Dial.picked, scope, name, watched, limits), start)


def dial_at(reader: Reader, pane: Pane, x: int, y: int) -> Cell | None:
    from tracer.pages.dial import dial_cells

    near = (c for c, at in pane.spots.items() if y == at.y and -2 <= x - at.x <= at.width)
    return next((cell for cell in near if cell in dial_cells(reader.page.lesson)), None)


def pick_up(reader: Reader, cell: Cell | None = None) -> None:
    """It starts from the dial that the step in hand is about."""
    page, lesson = reader.page, reader.page.lesson
    if reader.cursor.question or page.spec.closed_book:
        reader.tell("Turning {a dial} would give the answers away. Try h for a hint.")
        return
    if not lesson.has_network or lesson.data or reader.is_waiting:
        reader.tell("On a page with {a building} of typed numbers, tab picks {a dial} to turn.")
        return
    near, updates = cell or nearest_given(reader), page.place(reader.cursor.index).update
    if isinstance(page, TracePage):
        updates = max(updates, page.updates[0])

    def picked() -> Dial:
        from tracer.pages.dial import Dial, dial_cells, name_of

        now = after_updates(lesson, updates) if updates else lesson
        if not (cells := dial_cells(now)):
            raise Refusal("this model has no number that its result depends on")
        is_apt = near in cells and near and (cell or near.table.role is Role.PARAMETER)
        return Dial.picked(Scope(now), name_of(now, near if near and is_apt else cells[0]))

    def keep(dial: Dial) -> None:
        if (turned := dial.scope.lesson) != lesson:
            reader.edit_lesson(lambda _: turned, "Kept. u puts it back.")

    def start(dial: Dial) -> None:
        reader.mode = Turning(reader, dial, None if updates or reader.is_aside else keep)

    reader.at_once(picked, start)
