"""Capture every picture in this folder from the real app: `python -m screenshots [NAME…]`."""

import sys
import tempfile
from pathlib import Path

from screenshots.capture import picture
from tests.terminal import TRACER, Terminal

FOLDER = Path(__file__).parent
SMALL, LARGE = (80, 24), (140, 40)

# A lesson, a size, and what to do. A word in capitals is text to wait for, with _ for any space.
SHOTS = {
    "menu": ("", SMALL, ""),
    "backward": ("toy_patient", SMALL, "] ] ] ] ] ] SHARING end left left left left left"),
    "paths": ("mazur", SMALL, "] c enter PATHS_FROM end"),
    "graph": ("screenshots/graph.yaml", (100, 24), "g dw enter"),
    "practice": ("toy_patient", SMALL, "] p 2" + " space" * 10 + " 0.378 enter LOOKS"),
    "derivation": ("toy_patient", SMALL, "] ] ] BETTING end left left"),
    "matrices": ("softmax_batch", LARGE, "d ] m m g dw1_2_1 enter left left"),
    "regions": ("xor", SMALL, "] ] ] ] LEARN_IT end AFTER_300"),
    "training": ("wisconsin", SMALL, "] TWO_CURVES space space EPOCH_30/30"),
}


def play(terminal, script):
    terminal.wait_for("quit")
    for word in script.split():
        if word.isupper():
            terminal.wait_for("(?i)" + word.replace("_", r"\s+"))
        else:
            terminal.press(word)
    while terminal.read(0.4):
        pass


def stepping(home):
    """The forward pass of the first lesson, one key to a frame."""
    with Terminal(*TRACER, "toy_patient", TRACER_HOME=home) as terminal:
        play(terminal, "space space")
        frames = [picture(terminal.screen)]
        while "Verdict" not in terminal.text:
            play(terminal, "space")
            frames.append(picture(terminal.screen))
    pauses = [900] * (len(frames) - 1) + [3500]
    frames[0].save(
        FOLDER / "stepping.gif", save_all=True, append_images=frames[1:], duration=pauses, loop=0
    )


with tempfile.TemporaryDirectory() as home:
    for name, (lesson, size, script) in SHOTS.items():
        if sys.argv[1:] and name not in sys.argv:
            continue
        with Terminal(*TRACER, *lesson.split(), size=size, TRACER_HOME=home) as terminal:
            play(terminal, script)
            picture(terminal.screen).quantize(128).save(FOLDER / f"{name}.png", optimize=True)
    if not sys.argv[1:] or "stepping" in sys.argv:
        stepping(home)
