"""Whatever has the keys for a while. It says what it needs, and the screen finds the widgets."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from tracer.content.blocks import Prose, Span
from tracer.content.figures import Figure
from tracer.ui.panes import Pane

Act = Callable[[], object]
Keys = dict[str, Act]  # by a key's character, or else by Textual's name for it
Hint = tuple[str, str]  # a key, and the footer's word for what it does


class Option(NamedTuple):
    key: str
    label: str
    act: Act


class Mode:
    is_over = False
    typed = ""
    covers_paper = False  # whether its message stands alone, with no working above it
    has_default = False  # whether its first option is highlighted, so that Enter takes it
    default = 0  # the option that is, if not the first

    def keys(self) -> Keys:
        """These come before the keys of the line being typed, and of the list."""
        return {}

    def hints(self) -> list[Hint]:
        """For the row of keys along the bottom."""
        return []

    def lets_through(self, key: str) -> bool:
        """Whether one of the lesson's own keys still works."""
        return False

    def stray_key(self) -> None:
        """A key was pressed that nothing else wanted."""

    def message(self) -> Prose:
        """What stands under the live line, in place of its sentence."""
        return ()

    def entry_label(self) -> str:
        """What stands before `typed`, if it takes typing."""
        return ""

    @property
    def is_typing(self) -> bool:
        return bool(self.entry_label())

    def options(self) -> Sequence[Option]:
        return ()

    def figures(self, own: tuple[Figure, ...]) -> tuple[Figure, ...]:
        """What to show, given the page's own figures."""
        return own

    def wheel(self, notches: int) -> bool:
        """Returns whether it took the turn, down being positive. If not, the paper scrolls."""
        return False

    def click(self, pane: Pane, x: int, y: int) -> None:
        """A figure was clicked, at this column and line of its pane."""

    def end(self, then: Act | None = None) -> None:
        self.is_over = True
        if then:
            then()


def nothing() -> None:
    return None


@dataclass
class Typing(Mode):
    prompt: str
    then: Callable[[str], object]
    typed: str = ""

    def keys(self) -> Keys:
        return {
            "enter": lambda: self.end(partial(self.then, self.typed.strip())),
            "escape": self.end,
        }

    def hints(self) -> list[Hint]:
        return [("enter", "do it"), ("escape", "cancel")]

    def message(self) -> Prose:
        return (Span(self.prompt),)

    def entry_label(self) -> str:
        return "› "


class Choice(Mode):
    """Each answer has a key and a line in a list. Any other key calls it off."""

    def __init__(self, prompt: str, answers: Mapping[str, tuple[str, Act]]) -> None:
        self._prompt = prompt
        self._options = [
            Option(key, label, partial(self.end, act)) for key, (label, act) in answers.items()
        ]
        self.has_default = "1" in answers  # a numbered list has one; a yes or no has none

    def options(self) -> Sequence[Option]:
        return self._options

    def hints(self) -> list[Hint]:
        return [*((key, label) for key, label, _ in self._options), ("escape", "cancel")]

    def keys(self) -> Keys:
        return {"escape": self.end}

    def stray_key(self) -> None:
        self.end()

    def message(self) -> Prose:
        return (Span(self._prompt, "term"),)
