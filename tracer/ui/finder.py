"""What the command palette finds: actions, lessons, and the open lesson's pages and quantities."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain, islice, product
from typing import NamedTuple, cast

from textual.command import CommandPalette, Hit, Hits, Provider

from tracer.content.blocks import Span
from tracer.core.tree import Cell
from tracer.course.catalogue import listings
from tracer.pages.worked import WorkedPage
from tracer.refusal import Refusal
from tracer.render.terminal.lines import fit, gap
from tracer.steps.words import capital, speak
from tracer.ui import moving, saving
from tracer.ui.keys import EVERYWHERE, KEYS, keys_everywhere
from tracer.ui.lesson_screen import LessonScreen
from tracer.ui.menu import Menu
from tracer.ui.modes import Act
from tracer.ui.preview import page_name
from tracer.ui.reader import Reader
from tracer.ui.screen import AppScreen, key_name
from tracer.ui.widgets import rich_text

_MOST_QUANTITIES = 40
_MOST_STRETCHES = 200  # past these, only tables whose names start as the query does are listed
_FIRST_INDICES = 6  # along each side of a table; its other cells are found by their numbers
_KIND_COLUMN, _NAME_COLUMN, _WIDEST, _MARGINS = 9, 16, 96, 5


class Findable(NamedTuple):
    kind: str
    name: str
    about: str
    act: Act
    also: str = ""  # other words that find it

    def score(self, query: str) -> float:
        """Every word must be there. A whole name comes first, and then the start of one."""
        name, about, query = self.name.lower(), self.about.lower(), query.lower()
        text = f"{self.kind} {name} {about} {self.also.lower()}"
        if not all(word in text for word in query.split()):
            return 0
        ranks = name == query, name.startswith(query), about.startswith(query), query in about, True
        return 1 - ranks.index(True) / len(ranks)


class Finder(Provider):
    @cached_property
    def _reader(self) -> Reader | None:
        return self.screen.reader if isinstance(self.screen, LessonScreen) else None

    @cached_property
    def _fixed(self) -> list[Findable]:
        reader = self._reader
        return [*self._actions(), *(_pages(reader) if reader else ()), *self._lessons()]

    async def discover(self) -> Hits:
        for found in self._fixed:
            yield self._hit(found, 1)

    async def search(self, query: str) -> Hits:
        quantities = _quantities(self._reader, query) if self._reader else ()
        matching = islice((x for x in quantities if x.score(query)), _MOST_QUANTITIES)
        for found in chain(self._fixed, matching):
            if score := found.score(query):
                yield self._hit(found, score)

    def _hit(self, found: Findable, score: float) -> Hit:
        name = Span(found.name.ljust(_NAME_COLUMN - 1), "key" if found.kind == "key" else "term")
        line = Span(found.kind.ljust(_KIND_COLUMN), "soft"), name, gap(1), Span(found.about)
        width = min(_WIDEST, self.app.size.width * _WIDEST // 100) - _MARGINS
        text = rich_text(fit(line, width), self.app.current_theme.dark)
        return Hit(score, text, partial(self._run, found), text=found.name)

    def _run(self, found: Findable) -> None:
        if self._reader:
            self._reader.mode = None
        cast(AppScreen, self.screen).perform(found.act)

    def _actions(self) -> Iterator[Findable]:
        reader, host = self._reader, cast(AppScreen, self.screen).host
        words = reader.lesson.words if reader else "pencil"
        if isinstance(screen := self.screen, LessonScreen):
            reader, sitting = screen.reader, screen.sitting
            offered, keys = sitting.page_keys(), sitting.lesson_keys()
            for action in reader.page.actions(reader.cursor.index):
                about = capital(action.label)
                yield Findable("key", key_name(action.key), about, offered[action.key])
            for group, shortcuts in KEYS.items():
                for names, does, _ in shortcuts:
                    key, about = names.split()[0], capital(speak(does, words))
                    yield Findable("key", key_name(key), about, keys[key], group)
        if isinstance(screen, Menu) and screen.slips:
            yield Findable("key", "r", "Review your slips", host.start_review)
        for key, do in keys_everywhere(host, words).items():
            if key != "ctrl+p":
                yield Findable("key", key, capital(EVERYWHERE[key]), do)

    def _lessons(self) -> Iterator[Findable]:
        reader, host = self._reader, cast(AppScreen, self.screen).host
        open_lesson = partial(saving.open_lesson, reader) if reader else host.open_lesson
        for x in listings():
            yield Findable("lesson", x.name, x.title, partial(open_lesson, x.name), x.summary)


def _pages(reader: Reader) -> Iterator[Findable]:
    for number, leaf in enumerate(reader.document.leaves):
        title = page_name(leaf, reader.page_cache.pages.get(number))
        yield Findable("page", f"{number + 1}", title, partial(reader.open_page, number), "page")


def _quantities(reader: Reader, query: str) -> Iterator[Findable]:
    """Those worked out on pages with the numbers on show. No large table is ever gone through."""
    if reader.cursor.is_sealed:
        return
    here, seen = reader.page, set()
    typed = [int(digits) - 1 for digits in re.findall(r"[0-9]{1,9}", query)[:4]]
    for page in (here, *reader.page_cache.pages.values()):
        if isinstance(page, WorkedPage) and page.lesson.unworded == here.lesson.unworded:
            for update, cell in chain(_named(page, query), _some_cells(page, typed, query)):
                name = page.name(update, cell)
                if name and name not in seen:
                    seen.add(name)
                    go = partial(moving.jump_to, reader, name)
                    yield Findable("number", name, capital(page.describe(cell)), go)


def _named(page: WorkedPage, name: str) -> list[tuple[int, Cell]]:
    try:
        return page.named(name)[:1] if name[-1].isdigit() else []
    except Refusal:
        return []


def _some_cells(page: WorkedPage, typed: list[int], query: str) -> Iterator[tuple[int, Cell]]:
    indices = sorted({*range(_FIRST_INDICES), *typed} - {-1})
    stretches = list(page.stretches.values())
    if page.lesson.model and len(stretches) > _MOST_STRETCHES:
        alike = (x for x in stretches if x.tables[0].name.startswith(query.partition("_")[0]))
        stretches = list(islice(alike, _MOST_STRETCHES // 10))
    for stretch in stretches:
        for table in stretch.tables:
            rows, columns = ([k for k in indices if k < n] for n in stretch.worked.shapes[table])
            for row, column in product(rows, columns):
                yield stretch.update, Cell(table, row, column)


class FinderPalette(CommandPalette):
    def _action_command_list(self, action: str) -> None:
        with suppress(KeyError):  # Textual's paging fails on a list that is not laid out yet
            super()._action_command_list(action)
