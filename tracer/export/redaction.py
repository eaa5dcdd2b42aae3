"""A lesson with the answers taken out of its words, ready to be set as questions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile
from textwrap import shorten

from tracer.course.document import Document, Leaf
from tracer.export.exercises import Exercise, exercises
from tracer.export.options import Options
from tracer.export.spoilers import Secrets, is_safe
from tracer.export.written_questions import all_secrets
from tracer.lesson.lesson import Lesson
from tracer.pages.entries import EntryKeys
from tracer.pages.kinds.text import Spec as TextSpec
from tracer.pages.kinds.work import Spec as WorkSpec
from tracer.pages.page import Page
from tracer.pages.spec import Passage

_LONGEST_QUOTE = 60


def redacted(document: Document, options: Options) -> tuple[Document, list[str]]:
    """The lesson, and remarks that tell its author what was left out.

    An author types the answers to their own numbers, so those decide, for every variant alike.
    """
    found = exercises(document.as_written(), options)
    secrets = all_secrets([q for exercise in found for q in exercise.tasks])
    editor = _Editor(replace(secrets, given=secrets.given.union(_round_numbers(document))))
    document = document.mapped(editor.lesson)
    leaves = list(document.leaves)
    if found[0].is_authored:
        for number, leaf in enumerate(takewhile(lambda x: x.kind == "text", document.leaves)):
            assert isinstance(leaf.spec, TextSpec)
            leaves[number] = _with(leaf, text=editor.passages(leaf.spec.text, found[0].page))
    for exercise in found:
        leaves[exercise.number - 1] = editor.leaf(leaves[exercise.number - 1], exercise)
    return replace(document, leaves=tuple(leaves)), list(dict.fromkeys(editor.remarks))


def _round_numbers(document: Document) -> Iterator[Decimal]:
    """A 0.4 that some page starts from is that number, and not an answer of 0.357 rounded."""
    specs = (leaf.spec for leaf in document.leaves if isinstance(leaf.spec, WorkSpec))
    for entry in (entry for spec in specs for entry in spec.work.values()):
        if not isinstance(entry.value, str):
            yield from (
                abs(x) for row in entry.value.rows for x in row if len(x.as_tuple().digits) == 1
            )


def _with(leaf: Leaf, **keys: object) -> Leaf:
    return replace(leaf, spec=leaf.spec.model_copy(update=keys))


class _Editor:
    """A passage goes whole, since its words may tell too. A title or label loses the number."""

    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self.remarks: list[str] = []

    def lesson(self, lesson: Lesson) -> Lesson:
        return replace(
            lesson,
            title=self._label(lesson.title),
            captions={name: self._entry(entry) for name, entry in lesson.captions.items()},
            input_names=self._labels(lesson.input_names),
            output_names=self._labels(lesson.output_names),
            # Data's rows are matched to their classes by name.
            classes=lesson.classes if lesson.data else self._labels(lesson.classes),
        )

    def leaf(self, leaf: Leaf, exercise: Exercise) -> Leaf:
        spec = leaf.spec
        leaf = _with(leaf, title=self._label(spec.title))
        if exercise.is_authored:
            leaf = _with(leaf, intro=self.passages(spec.intro, exercise.page))
        if isinstance(spec, TextSpec):
            leaf = _with(leaf, text=self.passages(spec.text, exercise.page))
        for posed in exercise.left_out:
            passage = posed.beat.passage
            why = "its `when` may not hold" if passage.when else "its working tells an answer"
            self._remark(passage.question or posed.name, f"is left out, since {why}")
        if isinstance(spec, WorkSpec):
            leaf = _with(leaf, work={name: self._entry(x) for name, x in spec.work.items()})
        return leaf

    def passages(self, passages: Iterable[Passage], page: Page) -> tuple[Passage, ...]:
        kept = []
        for passage in passages:
            if passage.kind:
                kept.append(passage)
            elif passage.when:
                self._remark(passage.text, "is left out, since its `when` may tell a result")
            elif not is_safe(passage.text, page, self._secrets):
                self._remark(passage.text, "is left out, since it tells a result")
            else:
                kept.append(passage)
        return tuple(kept)

    def _entry(self, entry: EntryKeys) -> EntryKeys:
        labels = {"rows": self._labels(entry.rows), "columns": self._labels(entry.columns)}
        return entry.model_copy(update={"title": self._label(entry.title), **labels})

    def _labels(self, labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(map(self._label, labels))

    def _label(self, label: str) -> str:
        if (masked := self._secrets.masked(label)) != label:
            self._remark(label, "is printed without the answer that is in it")
        return masked

    def _remark(self, text: str, fate: str) -> None:
        self.remarks.append(f'"{shorten(text, _LONGEST_QUOTE, placeholder="…")}" {fate}')
