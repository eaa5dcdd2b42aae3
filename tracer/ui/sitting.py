"""An open lesson: it says which keys work, and starts and stops all that goes on behind it."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from tracer.course.catalogue import following
from tracer.course.document import Document
from tracer.pages.page import Action, Page
from tracer.pages.worked import WorkedPage
from tracer.refusal import Refusal
from tracer.steps.words import speak
from tracer.ui import dial, prompting, saving
from tracer.ui.answering import answering, question_hints
from tracer.ui.host import Host
from tracer.ui.keys import ACTS, keys_everywhere
from tracer.ui.logbook import Logbook
from tracer.ui.modes import Act, Hint, Keys, Mode, Typing, nothing
from tracer.ui.panes import Pane
from tracer.ui.reader import A_FRAME, Reader
from tracer.ui.reload import Reloader

_TELLING = ("c", "r", "g", "l", "p", "O")  # these would show what a closed book asks
_SEALED = "That would show the answers. It works again after the last question."
_CHANGING = ("tab", "e", "r", "S", "n", "c")
_FIXED = "This model is too large for that. w, l and O look inside it."
_KEEP_PLAYING = ("a", "+", "-", "x", "m", "d")


class Reading(Mode):
    """What has the keys when nothing else does."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader

    def keys(self) -> Keys:
        reader = self._reader
        if reader.is_explaining:
            return {"escape": nothing}  # like any key, it puts the notice away
        if reader.is_at_end and (onward := following(reader.document.path)):
            return {"enter": partial(saving.open_lesson, reader, onward)}
        return {}

    def lets_through(self, key: str) -> bool:
        return True

    def click(self, pane: Pane, x: int, y: int) -> None:
        if cell := dial.dial_at(self._reader, pane, x, y):
            dial.pick_up(self._reader, cell)

    def hints(self) -> list[Hint]:
        reader, always = self._reader, [("?", "help"), ("q", "quit")]
        is_worked = isinstance(reader.page, WorkedPage)
        if reader.playing:
            return [("a", "stop"), ("+", "faster"), ("-", "slower"), *always]
        if reader.quiz.asking and is_worked:
            return question_hints(reader)
        can_retrace = reader.cursor.trail or (reader.trail and not reader.is_aside)
        lesson = reader.page.lesson
        has_dials = lesson.has_network and not (lesson.data or reader.page.spec.closed_book)
        offers = [
            ("enter", "next lesson") if "enter" in self.keys() else ("space", "next"),
            *((action.key, action.label) for action in reader.page.actions(reader.cursor.index)),
            reader.cursor.tour and not reader.cursor.is_closed_book and ("right", "one step"),
            ("escape", "return") if reader.is_aside else ("left", "back"),
            can_retrace and ("b", "jump back"),
            is_worked and ("w", "why?"),
            is_worked and bool(lesson.model) and lesson.follows_table_rule and ("O", "outline"),
            reader.document.prompt and not reader.document.awaits and ("e", "your prompt"),
            reader.edits.history and not reader.is_aside and ("u", "undo"),
            has_dials and not lesson.is_vast and ("tab", speak("{dials}", lesson.words)),
            reader.can_edit and not (reader.is_aside or lesson.is_vast) and ("e", "edit"),
            is_worked and ("p", "practise"),
            ("ctrl+p", "find"),
            not reader.is_aside and ("t", "words"),
            ("v", "glossary"),
        ]
        hints: dict[str, str] = {}
        for offer in offers:
            if isinstance(offer, tuple):
                hints.setdefault(*offer)  # a page's own key hides the lesson's
        return [*hints.items(), *always]


class Sitting:
    def __init__(self, host: Host, document: Document, page: int = 0, step: int = 0) -> None:
        self.reader = reader = Reader(host, document, page, step)
        self._reloader, self.logbook = Reloader(reader), Logbook(reader)
        reader.on_turn, reader.on_judged = self.logbook.note_place, self.logbook.note_answer
        reader.on_outdated = partial(prompting.read_again, reader)

    @property
    def mode(self) -> Mode:
        return self.reader.mode or answering(self.reader) or Reading(self.reader)

    @property
    def title(self) -> str:
        return self.reader.document.title

    def lesson_keys(self) -> Keys:
        reader = self.reader
        is_fixed = reader.lesson.is_vast or reader.document.prompt
        sealed = _TELLING if reader.cursor.is_sealed else ()
        return {
            **{key: partial(act, reader) for key, act in ACTS.items()},
            **keys_everywhere(reader.host, reader.lesson.words),
            **dict.fromkeys(_CHANGING if is_fixed else (), partial(reader.tell, _FIXED)),
            **({"e": partial(prompting.ask, reader)} if reader.document.prompt else {}),
            **dict.fromkeys(sealed, partial(reader.tell, _SEALED)),
        }

    def page_keys(self) -> Keys:
        actions = self.reader.page.actions(self.reader.cursor.index)
        return {action.key: partial(self._begin, action) for action in actions}

    def keys(self, mode: Mode) -> Keys:
        usual = self.lesson_keys() | self.page_keys()
        passed = {key: act for key, act in usual.items() if mode.lets_through(key)}
        return passed | {x.key: x.act for x in mode.options() if x.key} | mode.keys()

    def perform(self, act: Act, key: str = "") -> None:
        reader = self.reader
        reader.is_explaining, reader.is_at_end, reader.notice = False, False, ()
        if key not in _KEEP_PLAYING:
            reader.playing = 0
        asked = reader.page, reader.cursor.index
        try:
            act()
        except Refusal as refusal:
            reader.refuse(refusal)
        if asked != (reader.page, reader.cursor.index):
            reader.answer = ""
        on_last_page = reader.number == len(reader.page_cache) - 1 and not reader.is_waiting
        self.logbook.has_finished |= on_last_page and reader.cursors[0].at_last_stop
        reader.keep_running()

    def start_background(self) -> None:
        self.reader.page_cache.build_ahead(self.reader.number)
        self._reloader.start()
        self.logbook.recall()
        saving.offer_draft(self.reader)

    def close(self) -> None:
        self.reader.page_cache.is_current, self.reader.playing = False, 0
        self._reloader.stop()
        with suppress(Refusal):
            self.reader.edits.draft.write()
        self.logbook.close()

    def _begin(self, action: Action) -> None:
        if action.prompt:
            self.reader.mode = Typing(action.prompt, partial(self._act, action))
        else:
            self._act(action, "")

    def _act(self, action: Action, typed: str) -> None:
        reader, asked_on = self.reader, self.reader.page

        def done(outcome: Page | str | Refusal | None) -> None:
            if reader.page is not asked_on:
                return
            reader.notice = ()
            if isinstance(outcome, Refusal):
                reader.refuse(outcome)
            elif isinstance(outcome, Page):
                reader.open_aside(outcome)
            elif outcome:
                reader.tell("{said}", said=outcome)
            reader.keep_running()

        reader.tell("Working on it…", "soft")
        reader.host.later(partial(action.run, typed), done, A_FRAME)
