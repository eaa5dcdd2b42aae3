"""Seeded random keys, clicks, saves and resizes, on the real app with its threads and watcher.

Run it by itself for the long version.
"""

import os
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from random import Random

from rich.cells import cell_len
from student import Student, key_event

from tracer.course.catalogue import bundled, find
from tracer.ui.keys import ACTS

_KEYS = [*ACTS, *"?vdqy1234jk", "ctrl+c", "ctrl+p", "ctrl+u", "delete", "tab", "f1", "é", "界"]
_KEYS += ["space"] * 25 + ["]", "end", "down", "enter"] * 3
_NUMBERS = "0 1 -1 0.5 0,5 −1.2 3 20 1e3 -800 1e40 1e-40 1/3 62.2% 0.622 . - 1e999 nan".split()
_NAMES = "z1_1 a2_1 loss dw1_1_1 w1_1_1@1 W1 dZ1 x9 loss#2 loss@2 0 7 999999 ² {x} [/]".split()
_NAMES += "z dz w@1 dW_1_1 h output e_1 X dX".split()
_SIZES = (80, 24), (80, 24), (140, 40), (100, 30), (69, 20), (40, 12), (250, 70), (10, 3), (1, 1)
_OUR_FAULT = "itself failed"  # what the app says of an exception on one of its threads


def one_event(student, random, save):
    (width, height), roll = student.app.size, random.random()

    def somewhere():
        return random.randrange(width), random.randrange(height)

    if roll < 0.62:
        student.send(key_event(random.choice(_KEYS)))
    elif roll < 0.68:
        student.send(*map(key_event, random.choices(_KEYS, k=random.randrange(2, 9))))
    elif roll < 0.72:
        moves = " ".join(random.choices(["down", "right"], k=random.randrange(5)))
        student.burst(f"e {moves} '{random.choice(_NUMBERS)} enter escape")
    elif roll < 0.75:
        student.burst(f"g '{random.choice(_NAMES)} enter")
    elif roll < 0.76:
        student.burst(f"ctrl+p '{random.choice(_NAMES)} enter")
    elif roll < 0.80:
        student.burst(f"'{random.choice(_NUMBERS)} enter")
    elif roll < 0.87:
        student.click(somewhere())
    elif roll < 0.89:
        student.drag(somewhere(), somewhere())
    elif roll < 0.92:
        student.wheel(random.choice((-3, -1, 1)), somewhere())
    elif roll < 0.93:
        student.paste(random.choice((*_NUMBERS, "\x1b[2J\n", "x" * 1000)))
    elif roll < 0.96:
        student.resize(*random.choice(_SIZES))
    elif roll < 0.98:
        save()
    else:
        student.wait(random.choice((0.01, 0.06)))


def play(lesson, events, seed):
    """It reads a copy of the lesson in the working folder, which it saves, at times broken."""
    source = lesson if isinstance(lesson, Path) else find(lesson)
    random, text = Random(f"{source.name}:{seed}"), source.read_text(encoding="utf-8")
    path = Path(f"played_{source.name}").resolve()

    def save():
        ending = random.choice(("", "\n# saved\n", "\n# saved\n", "\n: ["))
        path.write_text(text + ending, encoding="utf-8")

    def begin():
        path.write_text(text, encoding="utf-8")
        return Student(path, threads=True)

    student = begin()
    for _ in range(events):
        one_event(student, random, save)
        if not student.has_quit:
            width, height = student.app.size
            assert len(student.lines) <= height and max(map(cell_len, student.lines)) <= width
            assert "\x1b" not in student.text and _OUR_FAULT not in student.words, student.text
        if student.has_quit or (not student.app.lesson and random.random() < 0.3):
            student.close()
            student = begin()
    student.close()


if __name__ == "__main__":
    total, seed = (int(argument) for argument in sys.argv[1:3])
    lessons = [Path(x).resolve() if x.endswith(".yaml") else x for x in sys.argv[3:]]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["TRACER_HOME"] = folder
        lessons = lessons or list(bundled())
        for name in lessons:
            play(name, total // len(lessons), seed)
    print(f"{total:,} events over {len(lessons)} lessons, with no crash")
