"""Variants: the same lesson with new numbers, which an ID fixes for good.

Worksheets handed out today must be markable by any later release, so this package is frozen.
It draws on nothing but SHA-256 and `Random.random`, and judges a draw only by exact values, which
are facts of arithmetic. A better generator would be a second version beside this one.
"""

from __future__ import annotations

import hashlib
import re
import secrets
import unicodedata
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, cast

from tracer.classroom.variants.friendly import Shared, friendly, is_small, keep, reseeded
from tracer.classroom.variants.pins import Pins
from tracer.course.document import Document, Leaf
from tracer.lesson.lesson import Lesson
from tracer.nn.names import Quantity

if TYPE_CHECKING:
    from tracer.pages.kinds.algebra import Spec

VERSION = 1
_UNMISTAKABLE = "abcdefghjkmnpqrstuvwxyz"


def fresh_id() -> str:
    """A new ID, short enough to copy from a screen."""
    return "".join(secrets.choice(_UNMISTAKABLE) for _ in range(5))


def variant_of(document: Document, variant_id: str) -> Document:
    """Any text is an ID. Capitals, spacing and how an accent is encoded make no difference."""
    same_however_typed = " ".join(unicodedata.normalize("NFKC", variant_id).casefold().split())
    pins, shared = Pins(document.keys.pin), Shared()
    varied = {lesson: lesson for lesson in _bound_by_algebra(document)}
    for lesson in varied:
        keep(lesson, shared)

    def vary(lesson: Lesson) -> Lesson:
        if lesson.layers and lesson not in varied:
            if is_small(lesson):
                stream = _stream(same_however_typed, _fingerprint(lesson))
                varied[lesson] = friendly(lesson, stream.random, pins, shared)
            else:
                stream = _stream(same_however_typed, str(lesson.seed))
                varied[lesson] = reseeded(lesson, int(stream.random() * 2**32), pins)
        return varied.get(lesson, lesson)

    # The author's `expect` figures belong to the author's numbers.
    def leaf_of(leaf: Leaf) -> Leaf:
        if (lesson := vary(leaf.lesson)) == leaf.lesson:
            return leaf
        return replace(leaf, lesson=lesson, spec=leaf.spec.model_copy(update={"expect": {}}))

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
    """Whether variants differ at all. With no network, or with all of it pinned, they do not."""
    # One draw is not enough: with a single weight, it may well hit the same number.
    return any(_lessons(variant_of(document, name)) != _lessons(document) for name in "abcdef")


def _lessons(document: Document) -> list[Lesson]:
    return [document.lesson, *(leaf.lesson for leaf in document.leaves)]


def _stream(variant_id: str, salt: str) -> Random:
    text = f"{VERSION}\n{salt}\n{variant_id}".encode(errors="surrogatepass")
    return Random(int.from_bytes(hashlib.sha256(text).digest()))


def _fingerprint(lesson: Lesson) -> str:
    """So that one student's two homeworks differ, though their networks have the same shape."""
    numbers = (*lesson.examples[0].inputs, *next(iter(lesson.parameters.values()))[0])
    return " ".join("{}/{}".format(*number.as_integer_ratio()) for number in numbers)


def _bound_by_algebra(document: Document) -> list[Lesson]:
    """What an algebra page claims about a network's numbers is true of those numbers only.

    They stay, and so does any other network that is tried on the same examples.
    """
    bound = {x.lesson.examples for x in document.leaves if x.kind == "algebra" and _is_bound(x)}
    return [lesson for lesson in _lessons(document) if lesson.layers and lesson.examples in bound]


def _is_bound(leaf: Leaf) -> bool:
    """Whether it claims something of numbers that it does not leave free."""
    algebra = cast("Spec", leaf.spec).algebra
    names = set(re.findall(r"\w+", " ".join((algebra.identity, *algebra.solve))))
    quantities = [q for name in names - set(algebra.free) if (q := Quantity.match(name))]
    all_free = {"weights", "biases", "inputs"} <= set(algebra.free)
    return any(quantity.kind in ("y", "loss") or not all_free for quantity in quantities)
