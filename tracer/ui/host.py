"""What the reading of a lesson, which is plain Python, may ask of the app around it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Protocol, TypeVar

from tracer.lesson.lesson import Words
from tracer.refusal import Refusal

T = TypeVar("T")


class Host(Protocol):
    def open_lesson(self, name: str, resume: bool = True) -> None:
        """A bundled lesson takes the place of the open one, with no question."""

    def start_review(self) -> None:
        """Put the reader's slips to them again."""

    def hold_keys_for(self, work: Callable[[], T], then: Callable[[T], object]) -> None:
        """For work that ends in another screen, which any keys typed ahead are meant for."""

    def leave(self, said: str = "") -> None:
        """Close the lesson, with no question, and show the menu."""

    def exit(self) -> None:
        """End the app, with no question."""

    def ask_to_quit(self) -> None:
        """End the app, once any unsaved edits are seen to."""

    def action_command_palette(self) -> None: ...

    def show_help(self, words: Words) -> None: ...

    def show_glossary(self) -> None: ...

    def switch_theme(self) -> None: ...

    def later(
        self, work: Callable[[], T], then: Callable[[T | Refusal], object], patience: float = 0
    ) -> None:
        """Do `work` on another thread, and `then` on the screen's.

        Waiting a few milliseconds of `patience` for quick work saves drawing twice.
        """

    def watch_file(self, path: Path, then: Callable[[], object]) -> Callable[[], None]:
        """Do `then` whenever the file is saved, until the returned function is called."""

    def after(self, seconds: float, then: Callable[[], object]) -> None: ...
