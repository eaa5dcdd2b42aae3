"""Variants: the same lesson with new numbers, which an ID fixes for good.

Worksheets handed out today must be markable by any later release, so this package is frozen.
It draws on nothing but SHA-256 and `Random.random`, and judges a draw only by exact values, which
are facts of arithmetic. Version 1 (`friendly`, `teaching`, `pins`) draws dense layers. Version 2
(`entries`, `redrawing`, `likeness`, `layers`) draws a model's entries and a work page's. A better
generator would be a third beside them.
"""

from __future__ import annotations

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from decimal import Decimal
from random import Random
from typing import TYPE_CHECKING, cast

from tracer.classroom.variants.entries import Entries
from tracer.classroom.variants.friendly import Shared, friendly, is_small, keep, reseeded
from tracer.classroom.variants.pins import Pins
from tracer.course.document import Document, Leaf
from tracer.lesson.lesson import Lesson
from tracer.nn.names import Quantity, match_matrix
from tracer.pages.kinds.work import Spec as WorkSpec
from tracer.steps.run import run_of

if TYPE_CHECKING:
    from tracer.pages.kinds.algebra import Spec

_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz"


def fresh_id() -> str:
    """A new ID, short enough to copy from a screen."""
    return "".join(secrets.choice(_UNMISTAKABLE) for _ in range(5))


def variant_of(document: Document, variant_id: str) -> Document:
    """Any text is an ID. Capitals, spacing and how an accent is encoded make no difference."""
    same_however_typed = " ".join(unicodedata.normalize("NFKC", variant_id).casefold().split())
    pins, shared = _dense_pins(document), Shared()
    varied = {lesson: lesson for lesson in _bound_by_algebra(document)}
    if document.keys.pins_all:  # these have no entries that can ask to vary
        varied |= {x: x for x in _lessons(document) if x.layers or x.data}
    for lesson in varied:
        if lesson.layers:
            keep(lesson, shared)

    def streams(numbers: Iterable[Decimal]) -> Callable[[], float]:
        return _stream(same_however_typed, _spelt(numbers), version=2).random

    entries = Entries(streams, document.keys.pinned, shared, document.keys.pins_all)

    def vary(lesson: Lesson) -> Lesson:
        if lesson.layers and lesson not in varied:
            if is_small(lesson):
                stream = _stream(same_however_typed, _fingerprint(lesson))
                varied[lesson] = friendly(lesson, stream.random, pins, shared)
            else:
                stream = _stream(same_however_typed, str(lesson.seed))
                varied[lesson] = reseeded(lesson, int(stream.random() * 2**32), pins)
        elif lesson.model and lesson not in varied and not (document.prompt or lesson.is_vast):
            varied[lesson] = entries.model(lesson)
        if (found := varied.get(lesson, lesson)).captions != lesson.captions:
            return replace(found, captions=lesson.captions)  # equal lessons may differ in these
        return found

    # The author's `expect` figures belong to the author's numbers.
    def leaf_of(leaf: Leaf) -> Leaf:
        lesson, spec = vary(leaf.lesson), leaf.spec
        if isinstance(spec, WorkSpec):
            spec = entries.work(spec, lesson)
        if lesson == leaf.lesson and spec is leaf.spec:
            return leaf
        return replace(leaf, lesson=lesson, spec=spec.model_copy(update={"expect": {}}))

    for lesson in _lessons(document):  # version 1 first, so that nothing of version 2 bears on it
        if lesson.layers:
            vary(lesson)
    lesson, keys = vary(document.lesson), document.keys
    return replace(
        document,
        lesson=lesson,
        keys=keys if lesson == document.lesson else keys.model_copy(update={"expect": {}}),
        leaves=tuple(map(leaf_of, document.leaves)),
        variant=" ".join(variant_id.split()),
        original=document.as_written(),
    )


def varies(document: Document) -> bool:
    """Whether variants differ at all. With nothing to vary, or all of it pinned, they do not."""
    # One draw is not enough: with a single weight, it may well hit the same number.
    return any(
        (variant.lesson, variant.leaves) != (document.lesson, document.leaves)
        for variant in (variant_of(document, name) for name in "abcdef")
    )


def _lessons(document: Document) -> list[Lesson]:
    return [document.lesson, *(leaf.lesson for leaf in document.leaves)]


def _dense_pins(document: Document) -> Pins:
    """Pins go by the names of the lesson's own network, and hold on any page that has those."""
    names = document.keys.pinned
    if not document.lesson.model:
        return Pins(names)
    for name in names if document.lesson.data else ():  # loading could not yet refuse these
        run_of(document.lesson).quantities(name.partition("@")[0])
    return Pins(name for name in names if match_matrix(name) or Quantity.match(name))


def _stream(variant_id: str, salt: str, version: int = 1) -> Random:
    text = f"{version}\n{salt}\n{variant_id}".encode(errors="surrogatepass")
    return Random(int.from_bytes(hashlib.sha256(text).digest()))


def _fingerprint(lesson: Lesson) -> str:
    """So that one student's two homeworks differ, though their networks have the same shape."""
    return _spelt((*lesson.examples[0].inputs, *next(iter(lesson.parameters.values()))[0]))


def _spelt(numbers: Iterable[Decimal]) -> str:
    return " ".join("{}/{}".format(*number.as_integer_ratio()) for number in numbers)


def _bound_by_algebra(document: Document) -> list[Lesson]:
    """What an algebra page claims about a network's numbers is true of those numbers only.

    They stay, and so does any other network that is tried on the same examples.
    """
    bound = {x.lesson.examples for x in document.leaves if x.kind == "algebra" and _is_bound(x)}
    dense = [lesson for lesson in _lessons(document) if lesson.layers and lesson.examples in bound]
    models = {x.lesson.model for x in document.leaves if x.kind == "algebra" and _names_entries(x)}
    return dense + [lesson for lesson in _lessons(document) if lesson.model in models]


def _is_bound(leaf: Leaf) -> bool:
    """Whether it claims something of numbers that it does not leave free."""
    algebra = cast("Spec", leaf.spec).algebra
    quantities = [q for name in _claimed(leaf) if (q := Quantity.match(name))]
    all_free = {"weights", "biases", "inputs"} <= set(algebra.free)
    return any(quantity.kind in ("y", "loss") or not all_free for quantity in quantities)


def _names_entries(leaf: Leaf) -> bool:
    """Whether it claims something of a model's entries, their cells or their gradients."""
    entries = "|".join(re.escape(entry.name) for entry in leaf.lesson.model)
    return bool(entries) and any(re.fullmatch(rf"d?({entries})(_\d+)*", x) for x in _claimed(leaf))


def _claimed(leaf: Leaf) -> set[str]:
    algebra = cast("Spec", leaf.spec).algebra
    return set(re.findall(r"\w+", " ".join((algebra.identity, *algebra.solve)))) - set(algebra.free)
