"""What an export tells its author, beside the files."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from itertools import islice

from tracer.course.document import Document
from tracer.refusal import harmless

_MOST_NAMED, _LONGEST_NAMED = 8, 40


def print_remarks(remarks: Iterable[str]) -> None:
    for remark in remarks:
        print(harmless(f"remark: {remark}"), file=sys.stderr)


def remarks_on_fonts(document: Document, students: Iterable[str] = ()) -> Iterator[str]:
    from tracer.export.pdf import unprintable

    texts = (*students, document.title, *_words(document.tree))
    if lost := list(islice(unprintable(map(harmless, texts)), _MOST_NAMED + 1)):
        named = ", ".join(f'"{text[:_LONGEST_NAMED]}"' for text in lost[:_MOST_NAMED])
        more = " and more" if len(lost) > _MOST_NAMED else ""
        yield (
            f"no font on this computer can print {named}{more}, so the PDF has boxes there; "
            "install a font for that script, such as one of the Noto family, and export again"
        )


def _words(node: object) -> Iterator[str]:
    if isinstance(node, str):
        yield from node.split()
    elif isinstance(node, dict | list):
        for part in node.items() if isinstance(node, dict) else enumerate(node):
            yield from (word for side in part for word in _words(side))
