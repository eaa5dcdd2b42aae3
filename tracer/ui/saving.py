"""Saving edits, asking before they would be lost, and bringing back those that were left."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tracer.course.document import Document
from tracer.course.load import load
from tracer.refusal import Refusal
from tracer.ui.draft import remove
from tracer.ui.modes import Choice, Typing, nothing
from tracer.ui.reader import Reader


class LastChance(Choice):
    """The question put before unsaved edits would be lost."""


def save_as(reader: Reader, then: Callable[[], object] = nothing) -> None:
    def write(path: Path, overwrite: bool) -> None:
        from tracer.course.save import save

        document = reader.document

        def saved(_: object) -> None:
            reader.edits.note_file(path, document)
            reader.tell("Saved as {path}.", "good", path=path)
            then()

        reader.at_once(partial(save, document, path, overwrite=overwrite), saved)

    def ask(typed: str) -> None:
        path = Path(typed)
        path = path.expanduser() if path.parts[:1] == ("~",) else path
        if not path.name:
            raise Refusal("nothing was saved, because no file was named")
        path = path if path.suffix else path.with_name(path.name + ".yaml")
        if os.path.lexists(path):
            from tracer.course.save import replace_question

            options = {"y": ("replace it", partial(write, path, True))}
            reader.mode = Choice(replace_question(reader.document, path), options)
        else:
            write(path, False)

    suggested = f"{reader.document.path.stem}_edited.yaml"
    reader.mode = Typing("Save these numbers as a new lesson file, named:", ask, suggested)


def ask_before(
    reader: Reader, why: str, then: Callable[[], object], later_key: str | None = None
) -> None:
    """Do something that puts an end to the numbers on show, once any edits are seen to."""
    draft = reader.edits.draft

    def discard() -> None:
        draft.wanted = None
        then()

    if not reader.edits.are_unsaved:
        then()
        return
    options: dict[str, tuple[str, Callable[[], object]]] = {
        "s": ("save", partial(save_as, reader, then)),
        "d": ("discard", discard),
    }
    if later_key:
        options[later_key] = (
            "keep for next time",
            lambda: reader.at_once(draft.write, lambda _: then()),
        )
    reader.notice, reader.playing = (), 0
    reader.mode = LastChance(f"{why}, and your edits are not saved.", options)


def quit_after_asking(reader: Reader) -> None:
    if isinstance(reader.mode, LastChance):
        reader.host.exit()  # they insist, and closing keeps the draft
    else:
        ask_before(reader, "You are quitting", reader.host.exit, later_key="q")


def open_lesson(reader: Reader, name: str) -> None:
    ask_before(reader, "You are leaving this lesson", partial(reader.host.open_lesson, name))


def offer_draft(reader: Reader) -> None:
    def ask(path: Path | Refusal | None) -> None:
        if isinstance(path, Path) and not (reader.mode or reader.edits.history):
            options = {
                "y": ("bring them back", partial(_bring_back, reader, path)),
                "d": ("discard", partial(remove, path)),
            }
            reader.notice = ()
            reader.mode = Choice("This lesson has edits from last time, never saved.", options)

    reader.host.later(reader.edits.draft.left_behind, ask)


def _bring_back(reader: Reader, path: Path) -> None:
    def drafted(document: Document) -> Document:
        edited = replace(load(path, document.data_file), path=document.path)
        return edited.mapped(partial(replace, title=document.title, words=document.lesson.words))

    def take_over() -> None:
        reader.edits.draft.write()
        remove(path)

    said = "Your edits are back. S saves them."
    reader.change(drafted, said, then=lambda: reader.at_once(take_over, lambda _: None))
