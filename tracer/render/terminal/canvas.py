"""A rectangle of characters to draw on."""

from __future__ import annotations

from itertools import groupby
from operator import itemgetter

from rich.cells import cell_len

from tracer.content.blocks import Prose, Span, Tone


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._rows: list[list[tuple[str, Tone]]] = [[(" ", "plain")] * width for _ in range(height)]

    def put(self, x: int, y: int, text: str, tone: Tone = "plain") -> None:
        if not 0 <= y < self.height:
            return
        row = self._rows[y]
        for character in text:
            cells = cell_len(character)
            if cells and 0 <= x <= self.width - cells:
                row[x : x + cells] = [(character, tone), ("", tone)][:cells]
            elif not cells and 0 < x <= self.width:  # a combining mark joins the cell before
                row[x - 1] = row[x - 1][0] + character, tone
            x += cells

    def centre(self, x: int, width: int, y: int, text: str, tone: Tone = "plain") -> None:
        start = x + (width - cell_len(text) + 1) // 2
        self.put(max(0, min(start, self.width - cell_len(text))), y, text, tone)

    def lines(self) -> list[Prose]:
        return [
            tuple(
                Span("".join([character for character, _ in cells]), tone)
                for tone, cells in groupby(row, itemgetter(1))
            )
            for row in self._rows
        ]
