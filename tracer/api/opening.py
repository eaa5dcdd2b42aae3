"""The two ways to a trace: from a lesson, and from a framework's model."""

from __future__ import annotations

from os import PathLike, fspath
from pathlib import Path

from tracer.api.traces import Trace
from tracer.course.catalogue import find
from tracer.course.document import DataFile
from tracer.course.load import load as load_file
from tracer.refusal import Refusal


def load(
    lesson: str | PathLike[str],
    *,
    data: str | PathLike[str] | None = None,
    label: str | None = None,
    variant: str | int | None = None,
    **options: object,
) -> Trace:
    """The bundled lesson of this name, or the lesson file at this path.

    `data`, `label` and `variant` are the command line's options of those names. Any other
    `options` are the lesson's own.
    """
    if not isinstance(lesson, str | PathLike):
        kind = type(lesson).__name__
        raise Refusal(f"load takes a lesson's name or path, not a {kind}; `trace` takes a model")
    if options:
        raise Refusal(f"{fspath(lesson)} has no option {', '.join(options)}")
    document = load_file(find(fspath(lesson)), DataFile(Path(data) if data else None, label))
    if variant is not None:
        from tracer.classroom.variants import variant_of

        document = variant_of(document, str(variant))
    return Trace(document)
