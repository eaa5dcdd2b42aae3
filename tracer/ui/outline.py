"""Opening a trace's outline, a level at a time, down to one line of its working."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Figure
from tracer.pages.kinds.trace import TracePage
from tracer.pages.outline import Item, outline
from tracer.render.terminal.lines import clip
from tracer.ui.modes import Hint, Keys, Mode, Option, Typing
from tracer.ui.reader import Reader

_WIDEST_NAME, _WIDEST_ROW = 46, 70
Jump = Callable[[int, TracePage, int], None]  # to a page by its number, and a step of it


def whole_outline(reader: Reader, here: TracePage) -> Item:
    """Of this page, and of the others that have the same numbers."""
    built = () if reader.is_aside else sorted(reader.page_cache.pages.items())
    alike = (x for _, x in built if isinstance(x, TracePage) and x.run is here.run)
    pages: dict[object, TracePage] = {(x.updates, x.phases): x for x in alike}
    pages[here.updates, here.phases] = here
    return outline(pages.values(), here, reader.cursor.index)


class Outlining(Mode):
    covers_paper = has_default = True

    def __init__(self, reader: Reader, top: Item, jump: Jump) -> None:
        self._reader, self._jump = reader, jump
        self._open: list[tuple[Item, list[Item]]] = []
        self._options: list[Option] = []
        self._enter(top)

    def _enter(self, item: Item) -> None:
        if item.step:
            page, index = item.step
            number = self._reader.number if page.number is None else page.number
            self.end(partial(self._jump, number, page, index))
        elif item.inside and (inside := item.inside()):
            self._open.append((item, inside))
            self._list(next((x for x in inside if x.is_current), inside[0]))
        else:
            self._reader.tell("Nothing is worked out for {name}.", name=item.name)

    def _leave(self) -> None:
        if len(self._open) == 1:
            self.end()
        else:
            self._list(self._open.pop()[0])

    def _list(self, highlighted: Item) -> None:
        items = self._open[-1][1]
        width = min(_WIDEST_NAME, max(cell_len(item.name) for item in items))

        def row(item: Item) -> str:
            name = item.name + " " * (width - cell_len(item.name))
            return clip(f"{name}  {item.detail}".rstrip(), _WIDEST_ROW)

        self._options = [Option("", row(item), partial(self._enter, item)) for item in items]
        self.default = next((k for k, item in enumerate(items) if item is highlighted), 0)

    def _ask_for_one(self) -> None:
        item = self._open[-1][0]

        def open_it(typed: str) -> None:
            self._reader.mode, digits = self, typed.replace(",", "")
            if (
                item.nth
                and digits.isdecimal()
                and len(digits) < 12
                and 0 < int(digits) <= item.count
            ):
                self._enter(item.nth(int(digits) - 1))
            elif typed:
                self._reader.tell("Count from 1 to {n}.", n=f"{item.count:,}")

        if item.nth:
            self._reader.mode = Typing(f"Which one, from 1 to {item.count:,}?", open_it)

    def options(self) -> Sequence[Option]:
        return self._options

    def keys(self) -> Keys:
        up = dict.fromkeys(("left", "backspace"), self._leave)
        return {**up, "g": self._ask_for_one, "escape": self.end, "O": self.end}

    def hints(self) -> list[Hint]:
        return [("left", "up"), ("g", "by number"), ("escape", "close")]

    def lets_through(self, key: str) -> bool:
        return key in ("?", "q", "d", "v")

    def message(self) -> Prose:
        item, listed = self._open[-1]
        path = Span(" › ".join(x.name for x, _ in self._open[-4:]), "strong")
        some = f"{item.order} of {item.count:,}" if item.count > len(listed) else ""
        said = some or ("" if item.count else item.order)
        return self._reader.notice or (path, Span(f"  {said}".rstrip(), "soft"))

    def figures(self, own: tuple[Figure, ...]) -> tuple[Figure, ...]:
        return ()
