"""Every key of a lesson, in one table, from which come the bindings, the help and the palette."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tracer.lesson.lesson import Words
from tracer.ui import answering, dial, moving, practice, saving, what_if
from tracer.ui.host import Host
from tracer.ui.modes import Keys
from tracer.ui.reader import Reader


class Shortcut(NamedTuple):
    keys: str
    does: str
    act: Callable[[Reader], object]


def _switch(habit: str, on: str, off: str) -> Callable[[Reader], None]:
    return lambda reader: moving.switch(reader, habit, on, off)


def _escape(reader: Reader) -> None:
    if reader.cursor.trail or (reader.detours and reader.trail and not reader.is_aside):
        moving.retrace(reader)
    elif reader.is_aside:
        reader.close_aside()
    elif reader.quiz.asking:
        practice.finish(reader)
    else:
        saving.ask_before(reader, "You are going to the menu", reader.host.leave)


KEYS = {
    "Step": (
        Shortcut("space enter", "next, or a tour's next stop", practice.forward),
        Shortcut(
            "right", "one step on", lambda reader: practice.forward(reader, reader.habits.stride)
        ),
        Shortcut("left", "back", Reader.back),
        Shortcut("down", "to the end of this {clerk}", lambda reader: reader.forward("unit")),
        Shortcut("up", "back one {clerk}", lambda reader: reader.back("unit")),
        Shortcut("home", "first step of the page", lambda reader: reader.cursor.go(0)),
        Shortcut("end", "last step of the page", lambda reader: reader.cursor.go(len(reader.page))),
        Shortcut("pagedown ]", "next page", lambda reader: reader.turn(+1)),
        Shortcut("pageup [", "previous page", lambda reader: reader.turn(-1)),
        Shortcut("s", "stride: {clerk}, {room}, pass", moving.next_stride),
        Shortcut("a", "autoplay", moving.autoplay),
        Shortcut("+", "play faster", lambda reader: moving.change_pace(reader, 1 / 1.5)),
        Shortcut("-", "play slower", lambda reader: moving.change_pace(reader, 1.5)),
        Shortcut("g", "go to a step or a quantity", moving.go_to),
    ),
    "Why?": (
        Shortcut("w", "where a number came from", moving.why),
        Shortcut("b backspace", "back from there", moving.retrace),
        Shortcut("O", "outline: open any number", moving.open_outline),
        Shortcut("c", "every path from {a dial}", what_if.paths),
    ),
    "What if?": (
        Shortcut("tab", "turn {a dial}, and watch", dial.pick_up),
        Shortcut("e", "edit any given number", what_if.edit),
        Shortcut("u", "undo", Reader.undo),
        Shortcut("r", "run updates, and watch", what_if.run_updates),
        Shortcut("S", "save as a new lesson", saving.save_as),
    ),
    "Practise": (
        Shortcut("p", "start or end practice", practice.practise),
        Shortcut("h", "hint", answering.hint),
        Shortcut("!", "show the answer", answering.show_answer),
        Shortcut("n", "another like this", what_if.new_numbers),
    ),
    "Look": (
        Shortcut("m", "matrices: X·W, then W·X", moving.next_view),
        Shortcut("x", "exact values", moving.switch_exact),
        Shortcut("t", "pencil or standard words", moving.switch_words),
        Shortcut("f", "names and formulas", moving.switch_symbols),
        Shortcut("o", "open a fold of zeros", moving.unfold),
        Shortcut(
            "z",
            "skip zero products",
            _switch("skip_zeros", "Products with 0 are folded away.", "Every product is shown."),
        ),
        Shortcut(
            "l",
            "largest products first",
            _switch(
                "largest_first",
                "Beside each score: its products, largest first.",
                "The picture is back.",
            ),
        ),
        Shortcut("escape", "back, or to the menu", _escape),
    ),
}
ACTS = {key: entry.act for group in KEYS.values() for entry in group for key in entry.keys.split()}
EVERYWHERE = {
    "ctrl+p": "find anything",
    "?": "help",
    "v": "glossary",
    "d": "dark or light",
    "q": "quit",
}


def keys_everywhere(host: Host, words: Words = "pencil") -> Keys:
    return {
        "ctrl+p": host.action_command_palette,
        "?": partial(host.show_help, words),
        "v": host.show_glossary,
        "d": host.switch_theme,
        "q": host.ask_to_quit,
    }
