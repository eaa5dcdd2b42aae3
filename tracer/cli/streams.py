"""Output for any terminal: a pipe or file gets UTF-8, and an older terminal gets look-alikes."""

from __future__ import annotations

import codecs
import errno
import io
import os
import sys
import unicodedata

_LOOK_ALIKES = {
    character: stand_in
    for stand_in, characters in {
        "-": "−–─┄╴",
        "=": "━",
        "|": "│┃┊▏▎▍⎛⎜⎝⎞⎟⎠",
        "[": "⎡⎢⎣",
        "]": "⎤⎥⎦",
        '"': "▀",
        "_": "▄",
        ">": "▶›→",
        "<": "◀←⌫‹",
        "^": "↑▲",
        "v": "↓√▼",
        "x": "×✗",
        "/": "÷╱",
        "*": "·•●◆⊙",
        "o": "○◐",
        "~": "≈…⋯",
        "d": "∂",
        "S": "Σ",
        ":": "⋮░",
        "+": "✓▒",
        "#": "▓█■▌▋▊▉",
    }.items()
    for character in characters
}
# Windows Terminal's font, Cascadia, lacks these, and borrowed glyphs spill out of their cells.
_IN_CASCADIA = str.maketrans("⁽⁾⁻ᵀ⊙✗⎛⎜⎝⎞⎟⎠⎡⎢⎣⎤⎥⎦⋮⋯⌫", "()¯T○×╭│╰╮│╯┌│└┐│┘:…«")
_CASCADIA = "utf_8_cascadia"


def _look_alike(character: str) -> str:
    """One ASCII character, so that columns stay where they are."""
    if "─" <= character <= "╿" or "⠀" <= character <= "⣿":
        return _LOOK_ALIKES.get(character, "+" if character <= "╿" else ".")
    bare = unicodedata.normalize("NFKD", character)[:1]
    return _LOOK_ALIKES.get(character) or (bare if bare.isascii() else _LOOK_ALIKES.get(bare, "?"))


def _replace(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_look_alike, error.object[error.start : error.end])), error.end


class _CascadiaEncoder(codecs.IncrementalEncoder):
    def encode(self, input: str, final: bool = False) -> bytes:
        return input.translate(_IN_CASCADIA).encode("utf-8", self.errors)


def _find_codec(name: str) -> codecs.CodecInfo | None:
    if name != _CASCADIA:
        return None
    utf8 = codecs.lookup("utf-8")
    return codecs.CodecInfo(utf8.encode, utf8.decode, incrementalencoder=_CascadiaEncoder)


def _encoding(stream: io.TextIOWrapper) -> str:
    if not stream.isatty():
        return "utf-8"
    is_on_windows = sys.platform == "win32" or "WT_SESSION" in os.environ  # the latter in WSL too
    is_utf8 = codecs.lookup(stream.encoding).name == "utf-8"
    return _CASCADIA if is_on_windows and is_utf8 else stream.encoding


def prepare_streams() -> None:
    codecs.register(_find_codec)
    codecs.register_error("look_alike", _replace)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=_encoding(stream), errors="look_alike")


def is_closed_pipe(error: OSError) -> bool:
    """Windows reports one as an invalid argument. So it does a bad name, but then with the name."""
    is_invalid = error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and is_invalid)


def abandon_streams() -> None:
    """Python flushes them once more as it ends, and would report the same failure again."""
    for stream in (sys.stdout, sys.stderr):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
