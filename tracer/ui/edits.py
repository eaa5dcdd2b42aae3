"""The reader's edits: the way back through them, and whether leaving would lose any."""

from __future__ import annotations

from pathlib import Path

from tracer.course.document import Document
from tracer.ui.draft import Draft
from tracer.ui.host import Host

_DRAFT_DELAY = 0.2  # seconds, so that an edit is drawn before it is written


class Edits:
    def __init__(self, host: Host, document: Document) -> None:
        self.history: list[Document] = []
        self.as_written = document.as_written()  # the lesson's file, as it was last read
        self.draft = Draft(document.path)
        self._host, self._shown = host, document
        self._sources = {document.path.resolve(): _numbers(document)}
        self._variants: list[list[object]] = []

    @property
    def are_unsaved(self) -> bool:
        """Whether the numbers on show are neither in a file nor a variant, which its ID redraws."""
        return not self._can_be_had_again(self._shown)

    def _can_be_had_again(self, document: Document) -> bool:
        return _numbers(document) in (*self._sources.values(), *self._variants)

    def are_lost_to(self, document: Document) -> bool:
        return self.are_unsaved and _numbers(document) != _numbers(self._shown)

    def note_shown(self, document: Document) -> None:
        self._shown = document
        self._update_draft()

    def note_file(self, path: Path, document: Document) -> None:
        self._sources[path.resolve()] = _numbers(document)
        self._update_draft()

    def note_variant(self, document: Document) -> None:
        self._variants.append(_numbers(document))

    def _update_draft(self) -> None:
        self.draft.wanted = self._shown if self.are_unsaved else None
        # If it cannot be written, the reader is still asked before they leave.
        self._host.after(_DRAFT_DELAY, lambda: self._host.later(self.draft.write, lambda _: None))


def _numbers(document: Document) -> list[object]:
    pages = ((leaf.lesson.unworded, leaf.spec.typed) for leaf in document.leaves)
    return [document.lesson.unworded, *pages]
