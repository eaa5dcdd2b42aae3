"""The app in a real pseudo-terminal, against the least that a Textual stepper can do."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from networks import SECOND_PATIENT, wide_network
from terminal import TRACER, Terminal

LAUNCHES, PRESSES, HELD = 7, 30, 300
BARE = """
from textual.app import App
from textual.widgets import Footer, Static

class Stepper(App):
    BINDINGS = [("space", "step(1)", "next"), ("left", "step(-1)", "back")]
    count = 1

    def compose(self):
        yield Static("step 1 of")
        yield Footer()

    def action_step(self, by):
        self.count += by
        recent = range(max(1, self.count - 25), self.count + 1)
        self.query_one(Static).update("\\n".join(f"step {n} of: {n} / 2 = {n / 2}" for n in recent))

Stepper().run()
"""


def launch(command, folder):
    return Terminal(*command, size=(120, 36), TRACER_HOME=str(folder))


def first_frames(commands, folder):
    """The launches take turns, so that a busy moment falls on all of them alike."""
    times = {name: [] for name in commands}
    for _ in range(LAUNCHES):
        for name, command in commands.items():
            with launch(command, folder) as terminal:
                times[name].append(terminal.wait_for("step 1 of"))
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def key_times(command, folder, first, key, settle=0.3):
    with launch(command, folder) as terminal:
        terminal.wait_for("step 1 of")
        time.sleep(settle)
        for setup in first.split():
            terminal.press(setup)
        terminal.read(settle)
        return [seconds for _ in range(PRESSES) if (seconds := terminal.press(key))]


def backlog(command, folder):
    """How long the screen goes on changing after a burst of keys has been sent."""
    with launch(command, folder) as terminal:
        terminal.wait_for("step 1 of")
        time.sleep(0.3)
        sent = time.perf_counter() - terminal.launched
        terminal.send(*["space"] * HELD)
        return terminal.wait_for(f"step {HELD + 1} of") - sent


def milliseconds(seconds):
    return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def row(what, ours, bare):
    return what, milliseconds(ours), f"bare Textual {milliseconds(bare)}", f"{ours / bare:.2f}×"


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        texts = {"2-2-1": SECOND_PATIENT, "784-100-10": wide_network(), "bare": BARE}
        texts["784-1000-10"] = wide_network(hidden=1000)
        for name, text in texts.items():
            (folder / f"{name}.file").write_text(text)
        run = {name: (*TRACER, folder / f"{name}.file") for name in texts}
        run["bare"] = (sys.executable, folder / "bare.file")
        run |= {name: (*TRACER, name) for name in ("toy_patient", "softmax_batch", "handshake")}

        frames = first_frames(run, folder)
        for name, seconds in frames.items():
            if name != "bare":
                yield row(f"First frame, {name}", seconds, frames["bare"])

        bare = statistics.median(key_times(run["bare"], folder, "", "space"))
        for name, what, first, key in (
            ("2-2-1", "first steps", "", "space"),
            ("2-2-1", "last steps", "end", "left"),
            ("784-100-10", "first steps", "", "space"),
            ("784-100-10", "last steps", "end", "left"),
            ("784-1000-10", "last steps", "end", "left"),
            ("784-100-10", "a unit at a time", "", "down"),
            ("784-100-10", "matrix view", "m", "space"),
            ("2-2-1", "a turn of a dial", "tab", "right"),
            ("2-2-1", "practice", "p 1", "space"),
            ("toy_patient", "across pages", "", "space"),
        ):
            times = key_times(run[name], folder, first, key)
            label = f"Key, {name}, {what} (worst {milliseconds(max(times))})"
            yield row(label, statistics.median(times), bare)
        times = key_times(run["toy_patient"], folder, "", "space", settle=0)
        label = f"Key, toy_patient, while sympy starts (worst {milliseconds(max(times))})"
        yield row(label, statistics.median(times), bare)
        what = f"{HELD} keys at once, to the last frame, 784-100-10"
        yield row(what, backlog(run["784-100-10"], folder), backlog(run["bare"], folder))
