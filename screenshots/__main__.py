"""Capture every picture in this folder from the real app: `python -m screenshots [NAME…]`."""

import sys
import tempfile
from pathlib import Path

from screenshots.capture import picture
from tests.terminal import TRACER, Terminal

FOLDER = Path(__file__).parent
MEDIUM = 120, 36

# A lesson, a size, and what to do. A word in capitals is text to wait for, with _ for any space.
SHOTS = {
    "menu": ("", MEDIUM, "down down"),
    "backward": ("toy_patient", MEDIUM, "] ] ] ] ] SHARING g dw1_1_1 enter right"),
    "dial": (
        "toy_patient",
        MEDIUM,
        "] ] ] ] ] SHARING g dw1_1_2 enter tab STRAIGHT right right right right",
    ),
    "paths": ("mazur", MEDIUM, "] c enter PATHS_FROM end"),
    "graph": ("screenshots/graph.yaml", (100, 24), "g dw enter"),
    "practice": ("toy_patient", MEDIUM, "] ] ] ] ] SHARING space space space 1.198 enter LOOKS"),
    "derivation": ("toy_patient", MEDIUM, "] ] ] ] ] ] ] ] ] BETTING end left"),
    "matrices": ("softmax_batch", MEDIUM, "d ] m g dw1_2_1 enter left left"),
    "regions": ("xor", MEDIUM, "] ] ] ] AT_THE_START end AFTER_300"),
    "training": ("wisconsin", MEDIUM, "] space space space space space EPOCH_30/30"),
    "convolution": ("stride_and_padding", MEDIUM, "] g z_1_2_2 enter left left left"),
    "gpt2": (
        "gpt2",
        MEDIUM,
        "READS ] TABLE_RULE g mix6_scores_1_5_2 enter left left left",
    ),  # it needs the model in the hub's cache
    "attention": ("three_tokens", MEDIUM, "d ] g out_2_2 enter left"),
}
STEPPING = ["] space space", *["space"] * 4, "] ] ] ] SHARING g dw2_1_1 enter", *["right"] * 8]
STEPPING += ["tab STRAIGHT", *["left left"] * 4]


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
    """The first lesson, forward and then back, one key to a frame."""
    with Terminal(*TRACER, "toy_patient", TRACER_HOME=home) as terminal:
        play(terminal, "")
        frames = [picture(terminal.screen)]
        for script in STEPPING:
            play(terminal, script)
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
