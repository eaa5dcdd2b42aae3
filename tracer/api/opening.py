"""The two ways to a trace: from a lesson, and from a framework's model."""

from __future__ import annotations

from functools import partial
from os import PathLike, fspath
from pathlib import Path

from tracer.api.traces import Trace
from tracer.course.catalogue import find
from tracer.course.document import DataFile, Prompt
from tracer.course.load import load as load_file
from tracer.refusal import Refusal


def load(
    lesson: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    label: str | None = None,
    variant: str | int | None = None,
    prompt: str | None = None,
    target: str | None = None,
    model: str | PathLike[str] | None = None,
    download: bool = False,
) -> Trace:
    """The bundled lesson of this name, or the lesson file at this path.

    The others are the command line's options of those names. The last four are for `gpt2`, which
    runs forward only if it is given a prompt and no target.
    """
    if not isinstance(lesson, str | PathLike):
        kind = type(lesson).__name__
        raise Refusal(f"load takes a lesson's name or path, not a {kind}; `trace` takes a model")
    if not all(x is None or isinstance(x, str) for x in (prompt, target)):
        raise Refusal('a prompt and a target are text, as in target=" be"')
    words = Prompt(prompt, target, fspath(model) if model else None, may_lack_target=True)
    opened = partial(
        load_file,
        find(fspath(lesson)),
        DataFile(Path(data) if data else None, label),
        None if (prompt, target, model) == (None, None, None) else words,
    )
    if (document := opened()).awaits and download:
        from tracer.pretrained.fetch import fetch

        fetch(document.awaits)
        document = opened()
    if document.awaits:
        raise document.awaits
    if variant is not None:
        from tracer.classroom.variants import variant_of

        document = variant_of(document, str(variant))
    return Trace(document)
