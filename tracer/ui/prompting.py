"""Giving a pretrained model other words to go on from."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from tracer.course.document import Document, Prompt
from tracer.course.load import load
from tracer.ui.modes import Typing
from tracer.ui.page_cache import PageCache
from tracer.ui.quiz import Quiz
from tracer.ui.reader import Reader


def ask(reader: Reader) -> None:
    def take(typed: str) -> None:
        if typed:
            prompt = reader.document.prompt or Prompt()
            read_again(reader, replace(prompt, text=typed, target=None))

    reader.mode = Typing("Type a few words for it to go on from.", take)


def read_again(reader: Reader, prompt: Prompt | None = None) -> None:
    """It is no edit, as there is nothing to save: the lesson starts afresh."""

    def read(old: Document) -> PageCache:
        document = load(old.path, prompt=prompt or old.prompt)
        if document.lesson.words != old.lesson.words:
            document = document.in_words(old.lesson.words)
        return reader.bind(document)

    def adopt(page_cache: PageCache) -> None:
        reader.edits.note_file(page_cache.document.path, page_cache.document)
        reader.edits.as_written = page_cache.document.as_written()
        reader.trail, reader.detours, reader.notice = [], 0, ()
        reader.record = Quiz()
        reader.set_quiz(reader.record)
        reader.adopt(page_cache)
        reader.open_page(0)

    reader.tell("Reading…", "soft")
    reader.at_once(partial(read, reader.document), adopt)
