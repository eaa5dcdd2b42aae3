"""Putting a trace before its reader: the app in a terminal, and the web page in a notebook."""

from __future__ import annotations

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape

from tracer.course.document import Document
from tracer.refusal import Refusal

_FRAME_STYLE = "width: 100%; height: 640px; border: 0; border-radius: 8px"


def show(document: Document, trace: object) -> None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        sys.modules["IPython.display"].display(trace)
        return
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout)):
        raise Refusal("the app needs a terminal; read `steps`, or `save` a lesson to open later")
    from tracer.ui.app import PencilTrace

    with _process_restored():
        PencilTrace(document).run()


@contextmanager
def _process_restored() -> Iterator[None]:
    """The app tunes the interpreter for itself, but here the caller's program goes on."""
    names = (name for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name))
    handlers = {number: signal.getsignal(number) for number in map(vars(signal).__getitem__, names)}
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    try:
        yield
    finally:
        gc.unfreeze()
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)
        for number, handler in handlers.items():
            if handler is not None and signal.getsignal(number) is not handler:
                signal.signal(number, handler)


def framed(document: Document) -> str:
    """The sandbox keeps the page's keys and styles from the notebook, and the notebook from it."""
    from tracer.export.html import render

    return (
        f'<iframe sandbox="allow-scripts" title="{escape(document.title)}" style="{_FRAME_STYLE}" '
        f'srcdoc="{escape("".join(render(document)))}"></iframe>'
    )
