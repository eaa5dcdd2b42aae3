"""A lesson file once it has been read: its network, and its pages, each with its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path

from tracer.core.numbers import spelt_alike
from tracer.course.schema import LessonKeys, NetworkKeys
from tracer.course.yaml_tree import Mapping, follow
from tracer.lesson.lesson import Lesson, Words
from tracer.pages.page import Page, PageSpec
from tracer.refusal import Fault, Refusal

MOST_FAULTS = 30
Key = tuple[str | int, ...]


@dataclass(frozen=True)
class Leaf:
    """A page not yet built. `lesson` is the file's, with any keys that the page sets for itself."""

    kind: str
    spec: PageSpec
    lesson: Lesson
    key: Key = ()


@dataclass(frozen=True)
class DataFile:
    """A table, an answer column or both, chosen from outside in place of the lesson's own."""

    path: Path | None = None
    label: str | None = None


@dataclass(frozen=True)
class Prompt:
    """Words, a next token or a model, chosen from outside in place of the lesson's own."""

    text: str | None = None
    target: str | None = None
    model: str | None = None
    may_lack_target: bool = False  # if so, it runs forward only; if not, it takes its own guess


@dataclass(frozen=True, eq=False)
class Document:
    path: Path
    tree: Mapping
    keys: LessonKeys
    lesson: Lesson
    leaves: tuple[Leaf, ...]
    data_file: DataFile | None = None
    variant: str | None = None
    original: Document | None = None
    prompt: Prompt | None = None  # only a lesson with a pretrained model has one
    awaits: Refusal | None = None  # why that model is not here

    @property
    def title(self) -> str:
        return self.lesson.title

    def page(self, number: int) -> Page:
        leaf = self.leaves[number]
        with self.placing(*leaf.key):
            page = leaf.spec.build(leaf.lesson)
        page.number, page.variant = number, self.variant
        return page

    def pages(self, numbers: Iterable[int] | None = None) -> list[Page]:
        """Every page or some of them, or else all of their faults at once."""
        pages, faults = [], list[Fault]()
        for number in range(len(self.leaves)) if numbers is None else numbers:
            try:
                pages.append(self.page(number))
                with self.placing(*self.leaves[number].key):
                    pages[-1].finish()
            except Refusal as refusal:
                faults += refusal.faults
        if faults:
            raise Refusal(*dict.fromkeys(faults))
        return pages

    def as_written(self) -> Document:
        """The document before any edit or variant."""
        return self.original or self

    def mapped(self, change: Callable[[Lesson], Lesson]) -> Document:
        """The same change made to the file's lesson and to every page's."""
        leaves = tuple(replace(leaf, lesson=change(leaf.lesson)) for leaf in self.leaves)
        return replace(self, lesson=change(self.lesson), leaves=leaves, original=self.as_written())

    def in_words(self, words: Words) -> Document:
        return self.mapped(lambda lesson: replace(lesson, words=words))

    def edited(self, old: Lesson, new: Lesson) -> Document:
        """One page's lesson changed. Pages that shared a changed part of it change with it."""
        every = (field.name for field in fields(Lesson))
        names = [x for x in every if not spelt_alike(getattr(old, x), getattr(new, x))]

        def carry(lesson: Lesson) -> Lesson:
            shared = [name for name in names if getattr(lesson, name) == getattr(old, name)]
            if (lesson.layers, lesson.model) != (old.layers, old.model) and "resume" in shared:
                shared.remove("resume")  # how far training has got belongs to those weights
            return replace(lesson, **{name: getattr(new, name) for name in shared})

        return self.mapped(carry)

    def with_spec(self, number: int, spec: PageSpec) -> Document:
        leaves = list(self.leaves)
        leaves[number] = replace(leaves[number], spec=spec)
        return replace(self, leaves=tuple(leaves), original=self.as_written())

    @contextmanager
    def placing(self, *key: str | int) -> Iterator[None]:
        """Refusals raised inside are about this key, and get the file's name and a line."""
        try:
            yield
        except Refusal as refusal:
            raise placed(refusal.under(*key), self.path, self.tree) from None


def placed(refusal: Refusal, path: Path, tree: Mapping) -> Refusal:
    faults = [
        replace(fault, key=())
        if fault.file
        else Fault(fault.message, str(path), fault.line or _line(tree, fault.key))
        for fault in refusal.faults
    ]
    faults = sorted(dict.fromkeys(faults), key=lambda fault: fault.line or 0)
    if (more := len(faults) - MOST_FAULTS) > 0:
        faults[MOST_FAULTS:] = [Fault(f"and at least {more:,} more", str(path))]
    return Refusal(*faults)


def _line(tree: Mapping, key: Key) -> int:
    """A fault in a key that a page inherits is where the lesson has that key."""
    if key[:1] == ("pages",) and len(key) > 2 and key[2] in NetworkKeys.model_fields:
        page = follow(tree, key[:2])[0]
        if key[2] in tree and not (isinstance(page, dict) and key[2] in page):
            key = key[2:]
    return follow(tree, key)[1]
