"""A program in a real pseudo-terminal, and the screen that it has drawn there."""

import os
import re
import select
import sys
import time

import pexpect
import pyte

TRACER = (sys.executable, "-m", "tracer")
ESCAPES = {
    "space": " ",
    "enter": "\r",
    "tab": "\t",
    "escape": "\x1b",
    "ctrl+c": "\x03",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "left": "\x1b[D",
    "end": "\x1b[F",
    "home": "\x1b[H",
}
SILENCE = 0.05  # a frame is over once the program has said nothing for this long


class Terminal:
    def __init__(self, *command, size=(80, 24), cwd=None, **env):
        self.screen = pyte.Screen(*size)
        self.output = b""
        self._emulator = pyte.ByteStream(self.screen)
        unwanted = ("NO_COLOR", "COLUMNS", "LINES", "WT_SESSION")
        inherited = {name: value for name, value in os.environ.items() if name not in unwanted}
        env = inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | env
        self.launched = self._last_output = time.perf_counter()
        program, *arguments = map(str, command)
        self.child = pexpect.spawn(program, arguments, env=env, cwd=cwd, dimensions=size[::-1])
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def read(self, patience=SILENCE):
        """Take in one burst of output. Returns whether there was any."""
        burst = b""
        while select.select([self.child.child_fd], [], [], SILENCE if burst else patience)[0]:
            try:
                chunk = os.read(self.child.child_fd, 1 << 16)
            except OSError:
                break
            if not chunk:
                break
            burst += chunk
            self._last_output = time.perf_counter()
            if len(burst) > 1 << 18:
                break
        self.output += burst
        self._emulator.feed(burst)
        return bool(burst)

    def wait_for(self, pattern, seconds=20):
        """Returns how long after its launch the program had drawn this."""
        deadline = time.perf_counter() + seconds
        while not re.search(pattern, self.text):
            is_going = self.read(0.2) or self.child.isalive()
            assert is_going and time.perf_counter() < deadline, f"no {pattern!r} in\n{self.text}"
        return self._last_output - self.launched

    def until(self, pattern, key="space", most=60):
        for _ in range(most):
            if re.search(pattern, self.text):
                return
            self.press(key)
        self.wait_for(pattern, 2)

    def send(self, *keys):
        self.child.send("".join(ESCAPES.get(key, key) for key in keys))

    def press(self, *keys):
        """Returns the seconds from the keys to their finished frame, or None if none came."""
        self.read(0)
        sent = time.perf_counter()
        self.send(*keys)
        return self._last_output - sent if self.read(1) else None

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)

    def exit_status(self, seconds=30):
        deadline = time.perf_counter() + seconds
        while self.read(0.05) or self.child.isalive():
            assert time.perf_counter() < deadline, self.text
        return self.child.exitstatus
