"""What fills the screen, and what it may ask of the app around it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, TypeVar

from tracer.content.blocks import Prose
from tracer.refusal import Refusal

T = TypeVar("T")
QUIT = "ctrl+c"  # the desk takes this key itself, whatever scene is on top


class Host(Protocol):
    def show(self, scene: Scene) -> None:
        """Put a scene on top."""

    def leave(self) -> None:
        """Take the top scene away. Under the last one is the menu."""

    def queue_keys(self, *keys: str) -> None:
        """Go on with any keys that are waiting, and then with these."""

    def stop(self) -> None:
        """End the app, with no question."""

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


@dataclass
class Screenful:
    """Lines of text, and what a click on them does. A click is given its offset in the spot."""

    lines: list[Prose] = field(default_factory=list)
    spots: list[tuple[int, range, Callable[[int], object]]] = field(default_factory=list)
    backward: bool = False

    def clickable(self, x: int, width: int, act: Callable[[int], object], below: int = 0) -> None:
        """Marks part of the line that will be added next, or of one `below` that."""
        self.spots.append((len(self.lines) + below, range(x, x + width), act))

    def click(self, x: int, y: int) -> None:
        for row, columns, act in self.spots:
            if row == y and x in columns:
                act(x - columns.start)
                return


class Scene(ABC):
    def __init__(self, host: Host) -> None:
        self.host = host

    @property
    def is_busy(self) -> bool:
        """Whether the next key depends on work that is still going on."""
        return False

    @property
    def has_unsaved_work(self) -> bool:
        return False

    def quit(self) -> None:
        """The reader wants to end the app. A scene with unsaved work asks first."""
        self.host.stop()

    @abstractmethod
    def draw(self, width: int, height: int) -> Screenful: ...

    @abstractmethod
    def press(self, key: str) -> None:
        """A printable key arrives as its character; any other by name, as `space` or `left`."""

    def scroll(self, lines: int) -> None:
        self.press("down" if lines > 0 else "up")

    def paste(self, text: str) -> None:  # noqa: B027
        """Text is dropped unless something is being typed, so that it never acts as keys."""

    def arrive(self) -> None:  # noqa: B027
        """Called when it comes to the top."""

    def close(self) -> None:  # noqa: B027
        """Called when it is left for good."""
