"""The lesson in both vocabularies, and each page that asks something with other numbers too."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import get_args

from tracer.classroom.variants import variant_of
from tracer.course.document import Document
from tracer.export.html.outline import Outline
from tracer.export.options import Options
from tracer.lesson.lesson import Words
from tracer.pages.posed import asks
from tracer.refusal import Refusal

# Not 1, 2 and 3: those are a Moodle quiz's, and the page would hold its answers.
VARIANTS = ("web1", "web2", "web3")
_LONGEST_VARIED = 300  # steps


@dataclass(frozen=True)
class Edition:
    """`variant` is empty for the document's own numbers. Pages go by their place in the file."""

    words: Words
    variant: str
    outlines: dict[int, Outline]
    varied: set[int]  # the pages that have other numbers to offer
    symbols: bool


def editions(document: Document, options: Options) -> Iterator[Edition]:
    """The first is the document as it stands."""
    own = document.lesson.words
    first = _outlines(document, options)
    numbers = options.numbers(document)
    places = [k for k, x in first.items() if _is_worth_varying(document, numbers[k], x)]
    variants = {x: variant_of(document.as_written(), x) for x in VARIANTS} if places else {}
    for words in (own, *(other for other in get_args(Words) if other != own)):
        outlines = {"": first if words == own else _outlines(document.in_words(words), options)}
        for name, variant in variants.items():
            outlines[name] = found = {}
            for place, number in ((place, numbers[place]) for place in places):
                if variant.leaves[number] != document.leaves[number]:
                    with suppress(Refusal):  # the page does not work with these numbers
                        page = variant.in_words(words).page(number)
                        found[place] = Outline(number + 1, page, options.stride)
        varied = {place for name in variants for place in outlines[name]}
        for name, each in outlines.items():
            yield Edition(words, name, each, varied, document.keys.symbols)


def _outlines(document: Document, options: Options) -> dict[int, Outline]:
    built = options.built(document)
    return {k: Outline(number, page, options.stride) for k, (number, page) in enumerate(built)}


def _is_worth_varying(document: Document, number: int, outline: Outline) -> bool:
    leaf, page = document.leaves[number], outline.page
    is_quick = not (leaf.spec.slow or page.lesson.follows_table_rule)
    return is_quick and len(page) <= _LONGEST_VARIED and asks(leaf.spec, leaf.lesson)
