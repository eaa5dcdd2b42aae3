"""Short interruptions of the reading: typing a line, or choosing from a few things."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Figure
from tracer.ui.chrome import Hint

LONGEST_TYPED = 300
CARET = Span("▏", "result")


def edited(typed: str, key: str) -> str:
    """A line after a key, if the key is one that types."""
    if key == "backspace":
        return typed[:-1]
    if key == "ctrl+u":
        return ""
    return (typed + {"space": " "}.get(key, key if len(key) == 1 else ""))[:LONGEST_TYPED]


class Mode(ABC):
    typed = ""

    @abstractmethod
    def press(self, key: str) -> Callable[[], object] | None:
        """Returns what to do once the mode is over, or None while it goes on."""

    @abstractmethod
    def message(self) -> Prose: ...

    @abstractmethod
    def hints(self) -> list[Hint]: ...

    def entry(self) -> Prose:
        return ()

    def figures(self) -> tuple[Figure, ...] | None:
        return None


def nothing() -> None:
    return None


@dataclass
class Typing(Mode):
    prompt: str
    then: Callable[[str], object]
    typed: str = ""

    def press(self, key: str) -> Callable[[], object] | None:
        if key == "enter":
            return lambda: self.then(self.typed.strip())
        self.typed = edited(self.typed, key)
        return nothing if key == "escape" else None

    def message(self) -> Prose:
        return (Span(self.prompt),)

    def entry(self) -> Prose:
        return Span("› ", "key"), Span(self.typed, "strong"), CARET

    def hints(self) -> list[Hint]:
        return [("enter", "do it"), ("escape", "cancel")]


@dataclass
class Choice(Mode):
    prompt: str
    options: Mapping[str, tuple[str, Callable[[], object]]]

    def press(self, key: str) -> Callable[[], object] | None:
        key = "1" if key == "enter" else key  # a numbered list has a default; a yes or no has none
        return self.options[key][1] if key in self.options else nothing

    def message(self) -> Prose:
        return (Span(self.prompt),)

    def hints(self) -> list[Hint]:
        return [*((key, label) for key, (label, _) in self.options.items()), ("escape", "cancel")]
