"""Seeded random keys, clicks, edits and resizes. Run it by itself for the long version."""

import os
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from random import Random

from student import Student

from tracer.course.catalogue import bundled
from tracer.render.terminal.lines import width_of
from tracer.ui.keys import ACTS

_KEYS = [*ACTS, *"?vdqy1234", "ctrl+c", "enter", "tab", "f1", "é", "界"]
_KEYS += ["space"] * 25 + ["]", "end", "down", "enter"] * 3
_NUMBERS = "0 1 -1 0.5 0,5 −1.2 3 20 1e3 -800 1e40 1e-40 1/3 62.2% 0.622 . - 1e999 nan".split()
_NAMES = "z1_1 a2_1 loss dw1_1_1 w1_1_1@1 W1 dZ1 x9 loss#2 loss@2 0 7 999999 ² {x} [/]".split()
_NAMES += "z dz w@1 dW_1_1 h output e_1 X dX".split()
_SIZES = (80, 24), (80, 24), (140, 40), (100, 30), (69, 20), (40, 12), (250, 70), (10, 3), (1, 1)


def one_event(student, random):
    scene, (width, height), roll = student.desk.scene, student.size, random.random()
    if roll < 0.72:
        student.desk.press(random.choice(_KEYS))
    elif roll < 0.76:
        student.press(f"e {' '.join(random.choices(['down', 'right'], k=random.randrange(5)))}")
        student.press(f"'{random.choice(_NUMBERS)} enter escape")
    elif roll < 0.79:
        student.press(f"g '{random.choice(_NAMES)} enter")
    elif roll < 0.83:
        student.press(f"'{random.choice(_NUMBERS)} enter")
    elif roll < 0.89:
        student.desk.screen.click(random.randrange(width), random.randrange(height))
    elif roll < 0.91:
        scene.scroll(random.choice((-2, -2, 2)))
    elif roll < 0.92:
        scene.paste(random.choice((*_NUMBERS, "\x1b[2J\n", "x" * 1000)))
    elif roll < 0.95:
        student.size = random.choice(_SIZES)
    else:
        student.prompt = random.random() < 0.7
        student.catch_up()


def play(lesson, events, seed):
    random, student = Random(f"{Path(lesson).name}:{seed}"), Student(lesson)
    for _ in range(events):
        one_event(student, random)
        screen, (width, height) = student.draw(), student.size
        if width >= 40:
            assert len(screen.lines) <= height, student.text
            assert max(map(width_of, screen.lines)) <= width + 1, student.text
        assert "\x1b" not in student.text
        if len(student.desk.scenes) == 1 and not hasattr(student.desk.scene, "reader"):
            student = Student(lesson, student.size) if random.random() < 0.5 else student


if __name__ == "__main__":
    total, seed = (int(argument) for argument in sys.argv[1:3])
    lessons = [Path(x).resolve() if x.endswith(".yaml") else x for x in sys.argv[3:]]
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["TRACER_HOME"] = folder
        lessons = lessons or list(bundled())
        for name in lessons:
            play(name, total // len(lessons), seed)
    print(f"{total:,} events over {len(lessons)} lessons, with no crash")
