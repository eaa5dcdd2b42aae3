"""A rectangle of characters to draw on."""

from __future__ import annotations

from functools import cache
from itertools import groupby

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span, Tone


@cache
def _is_one_cell(character: str) -> bool:
    return cell_len(character) == 1


def _is_narrow(text: str) -> bool:
    return text.isascii() or all(map(_is_one_cell, text))


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._characters = [[" "] * width for _ in range(height)]
        self._tones: list[list[Tone]] = [["plain"] * width for _ in range(height)]

    def put(self, x: int, y: int, text: str, tone: Tone = "plain") -> None:
        if not 0 <= y < self.height:
            return
        row, tones, end = self._characters[y], self._tones[y], x + len(text)
        if x >= 0 and end <= self.width and _is_narrow(text):
            row[x:end], tones[x:end] = text, [tone] * len(text)
            return
        for character in text:
            cells = cell_len(character)
            if cells and 0 <= x <= self.width - cells:
                row[x : x + cells], tones[x : x + cells] = [character, ""][:cells], [tone] * cells
            elif not cells and 0 < x <= self.width:  # a combining mark joins the cell before
                row[x - 1] += character
            x += cells

    def centre(self, x: int, width: int, y: int, text: str, tone: Tone = "plain") -> None:
        start = x + (width - cell_len(text) + 1) // 2
        self.put(max(0, min(start, self.width - cell_len(text))), y, text, tone)

    def lines(self) -> list[Prose]:
        return list(map(_spans, self._characters, self._tones))


def _spans(characters: list[str], tones: list[Tone]) -> Prose:
    spans, start = [], 0
    for tone, run in groupby(tones):
        stop = start + len(list(run))
        spans.append(Span("".join(characters[start:stop]), tone))
        start = stop
    return tuple(spans)
