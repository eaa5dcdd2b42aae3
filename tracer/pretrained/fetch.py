"""A download outside the app, with a progress bar on standard error."""

from __future__ import annotations

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TimeRemainingColumn

from tracer.pretrained.checkpoint import read_settings
from tracer.pretrained.hub import NotDownloaded, download
from tracer.refusal import Refusal


def fetch(awaited: Refusal) -> None:
    if not isinstance(awaited, NotDownloaded):
        raise awaited
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    try:
        with Progress(BarColumn(), DownloadColumn(), TimeRemainingColumn(), console=console) as bar:
            task = bar.add_task("", total=None)

            def show(done: int, size: int) -> None:
                bar.update(task, completed=done, total=size)

            download(awaited.name, show, read_settings)
    except KeyboardInterrupt:
        console.print("The download was stopped. Run the same command to try again.")
        raise
