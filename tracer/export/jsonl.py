"""One JSON object for each step. It streams, however long the trace."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

from tracer.content.blocks import Beat, Block, Line, Maths, Rows, text_of
from tracer.core.numbers import plain
from tracer.course.document import Document
from tracer.export.options import USUAL, Options
from tracer.export.summary import beats
from tracer.notation.typeset import inline


def render(document: Document, options: Options = USUAL) -> Iterator[str]:
    for number, page in options.built(document):
        for steps, beat in beats(page, "operation"):
            yield json.dumps(record(beat, number, steps.stop)) + "\n"


def record(beat: Beat, page: int, step: int) -> dict[str, Any]:
    place = {"page": page, "step": step, "phase": beat.phase, "heading": beat.heading}
    return _fields(beat) | place | {"why": beat.why}


def _fields(beat: Beat) -> dict[str, object]:
    if line := beat.line:
        places = line.step.places
        return {
            "op": line.step.op,
            "operands": [plain(value) for value in line.step.values],
            "result": plain(line.step.result),
            **({} if places is None else {"places": places}),
            "name": line.name,
            "text": line.text,
        }
    statuses = [block.status for block in beat.blocks if isinstance(block, Maths)]
    text = "\n".join(map(_text, beat.blocks))
    return {"text": text, "status": statuses[-1]} if statuses else {"text": text}


def _text(block: Block) -> str:
    match block:
        case Line():
            return block.text
        case Maths(formula):
            return inline(formula)
        case Rows(header, rows):
            return "\n".join(map("\t".join, (header, *([c.text for c in row] for row in rows))))
    return text_of(block.prose)
