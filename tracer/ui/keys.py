"""Every key of the reader, in one table that the help page is drawn from too."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tracer.ui import moving, practice, saving, what_if
from tracer.ui.reader import Reader


class Key(NamedTuple):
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
        Key("space right enter", "next", practice.forward),
        Key("left", "back", Reader.back),
        Key("down", "to the end of this {clerk}", lambda reader: reader.forward("unit")),
        Key("up", "back one {clerk}", lambda reader: reader.back("unit")),
        Key("home", "first step of the page", lambda reader: reader.cursor.go(0)),
        Key("end", "last step of the page", lambda reader: reader.cursor.go(len(reader.page))),
        Key("pagedown ]", "next page", lambda reader: reader.turn(+1)),
        Key("pageup [", "previous page", lambda reader: reader.turn(-1)),
        Key("s", "stride: {clerk}, {room}, pass", moving.next_stride),
        Key("a", "autoplay", moving.autoplay),
        Key("+", "play faster", lambda reader: moving.change_pace(reader, 1 / 1.5)),
        Key("-", "play slower", lambda reader: moving.change_pace(reader, 1.5)),
        Key("g", "go to a step or a quantity", moving.go_to),
    ),
    "Why?": (
        Key("w", "where a number came from", moving.why),
        Key("b backspace", "back from there", moving.retrace),
        Key("c", "every path from {a dial}", what_if.paths),
    ),
    "What if?": (
        Key("e", "edit any given number", what_if.edit),
        Key("u", "undo", Reader.undo),
        Key("r", "run updates, and watch", what_if.run_updates),
        Key("S", "save as a new lesson", saving.save_as),
    ),
    "Practise": (
        Key("p", "start or end practice", practice.practise),
        Key("h", "hint", practice.hint),
        Key("n", "another like this", what_if.new_numbers),
    ),
    "Look": (
        Key("m", "matrices: X·W, then W·X", moving.next_view),
        Key("x", "exact values", moving.switch_exact),
        Key("t", "pencil or standard words", moving.switch_words),
        Key("o", "open a fold of zeros", moving.unfold),
        Key(
            "z",
            "skip zero products",
            _switch("skip_zeros", "Products with 0 are folded away.", "Every product is shown."),
        ),
        Key(
            "l",
            "largest products first",
            _switch(
                "largest_first",
                "Beside each score: its products, largest first.",
                "The picture is back.",
            ),
        ),
        Key("escape", "back, or to the menu", _escape),
    ),
}
ACTS = {key: entry.act for group in KEYS.values() for entry in group for key in entry.keys.split()}
