"""A document's pages, built away from the screen's thread and ahead of the reader."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tracer.course.document import Document
from tracer.pages.kinds.trace import products
from tracer.pages.page import Page
from tracer.pages.posed import Posed, posed_on
from tracer.refusal import Refusal
from tracer.ui.host import Host

_MOST_PRODUCTS_AHEAD = 2000


def _make_cards(questions: list[Posed]) -> None:
    """Ahead of the reader, since a goal takes a hundred trials. They are remembered."""
    from tracer.tutor.kinds import card_of

    for question in questions:
        card_of(question)


def _drop(outcome: object) -> None:
    pass


class PageCache:
    def __init__(self, document: Document, host: Host, on_ready: Callable[[int], None]) -> None:
        self.document, self._host, self._on_ready = document, host, on_ready
        self.pages: dict[int, Page | Refusal] = {}
        self._started: set[int] = set()
        self.is_current = True

    def __len__(self) -> int:
        return len(self.document.leaves)

    def is_slow(self, number: int) -> bool:
        leaf = self.document.leaves[number]
        is_vast = leaf.lesson.is_vast and leaf.kind != "text"
        return leaf.spec.slow or leaf.lesson.data is not None or is_vast

    def _is_large(self, number: int) -> bool:
        """Whether its slow work is too much to do on the chance that the reader will want it."""
        lesson = self.document.leaves[number].lesson
        by_hand = lesson.has_network and not (lesson.data or lesson.is_vast)
        return by_hand and products(lesson) > _MOST_PRODUCTS_AHEAD

    def request(
        self, number: int, patience: float = 0, then: Callable[[], None] | None = None
    ) -> None:
        if number in self._started or number in self.pages:
            return
        self._started.add(number)

        def ready(page: Page | Refusal) -> None:
            self.pages[number] = page
            if self.is_current:
                if isinstance(page, Page) and (posed := posed_on(page)):
                    self._host.after(
                        0.1, partial(self._host.later, partial(_make_cards, posed), _drop)
                    )
                self._on_ready(number)
                if then:
                    then()

        patience = 0 if self.is_slow(number) else patience
        self._host.later(partial(self.document.page, number), ready, patience)

    def build_ahead(self, start: int) -> None:
        """One page at a time, in two lines, so that no quick page waits behind a slow one."""
        for slow in (False, True):
            self._build_next(start, slow)

    def _build_next(self, start: int, slow: bool) -> None:
        for number in (*range(start, len(self)), *range(start)):
            is_new = number not in self._started and number not in self.pages
            is_wanted = self.is_slow(number) == slow and not (slow and self._is_large(number))
            if is_new and self.is_current and is_wanted:
                self.request(number, then=partial(self._build_next, number, slow))
                return
