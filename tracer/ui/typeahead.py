"""Keys and clicks in the order that they were made, however fast they come.

Textual hands each key at once to the widget that has the focus. In a burst, the `l` of `g loss`
would so reach the lesson before `g` had opened its prompt. Here each waits for the one before.
"""

from __future__ import annotations

import asyncio
from collections import deque
from time import monotonic

from textual import events
from textual.app import App
from textual.widget import Widget

_LONGEST_WAIT = 5.0  # seconds, so that no stuck widget can take the keyboard with it


class TypeaheadApp(App[None]):
    def __init__(self) -> None:
        super().__init__()
        self.typed_ahead: deque[events.Event] = deque()
        self._is_proceeding = False
        self._unsettled_since: float | None = None

    @property
    def is_busy(self) -> bool:
        """Whether the next key depends on slow work, at the end of which comes `proceed`."""
        return False

    def redraw(self) -> None:
        """Called when no more keys can be taken, so that a held key builds no backlog."""

    def take(self, event: events.Event) -> None:
        self.typed_ahead.append(event)
        self.proceed()

    def proceed(self) -> None:
        if not self._is_proceeding:
            self._is_proceeding = self.call_later(self._hand_out)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent | events.Paste) and not event.is_forwarded:
            self.take(event)
        else:
            await super().on_event(event)

    async def _hand_out(self) -> None:
        self._is_proceeding = False
        while self.typed_ahead and not self.is_busy and self.return_code is None:
            if self._must_wait():
                await asyncio.sleep(0)
                self.proceed()
                return
            await super().on_event(self.typed_ahead.popleft())
        self.redraw()

    def _must_wait(self) -> bool:
        event = self.typed_ahead[0]
        is_text = isinstance(event, events.Key) and event.is_printable
        # The only workers are the palette's searches, which more letters may overtake.
        is_searching = not is_text and any(not worker.is_finished for worker in self.workers)
        if self.is_settled and not is_searching:
            self._unsettled_since = None
            return False
        self._unsettled_since = self._unsettled_since or monotonic()
        return monotonic() - self._unsettled_since < _LONGEST_WAIT

    @property
    def is_settled(self) -> bool:
        widgets = self.screen.walk_children(Widget, with_self=True)
        # `message_queue_size` leaves out a message that has been looked at and not yet handled.
        return all(widget.is_mounted for widget in widgets) and not any(
            node.message_queue_size or node._pending_message for node in (self, *widgets)
        )
