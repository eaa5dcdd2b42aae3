"""Wires in box-drawing characters."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from tracer.content.blocks import Tone
from tracer.runtime.owner import remembered

ROUNDED = str.maketrans("┌┐└┘", "╭╮╰╯")
_ARMS = {"HORIZONTAL": ("LEFT", "RIGHT"), "VERTICAL": ("UP", "DOWN")}
Position = tuple[int, int]
Arms = dict[str, str]  # direction → LIGHT or HEAVY


@cache
def box_characters() -> dict[frozenset[tuple[str, str]], str]:
    """Each junction by its arms, read from Unicode's own names: `DOWN LIGHT AND RIGHT HEAVY`."""
    characters = {}
    for character in map(
        chr, (*range(0x2500, 0x2504), *range(0x250C, 0x254C), *range(0x2574, 0x2580))
    ):
        arms, weight = Arms(), ""
        for clause in unicodedata.name(character).removeprefix("BOX DRAWINGS ").split(" AND "):
            words = clause.split()
            weight = next((word for word in words if word in ("LIGHT", "HEAVY")), weight)
            arms |= {arm: weight for w in words if w != weight for arm in _ARMS.get(w, (w,))}
        characters[frozenset(arms.items())] = character
    return characters


class Wire(NamedTuple):
    """Its last stretch is its own, and has its tone. It may share the others."""

    corners: tuple[Position, ...]
    is_lit: bool
    tone: Tone = "soft"
    is_dotted: bool = False


@remembered(32)
def inked(wires: tuple[Wire, ...]) -> list[tuple[int, int, str, Tone]]:
    """Runs of characters. Where two wires cross, the live one is on top, or else the upright."""
    arms_at: dict[Position, Arms] = defaultdict(dict)
    owners: dict[Position, Wire] = {}
    for wire in wires:
        for start, end in pairwise(wire.corners):
            (x, y), (right, bottom) = sorted((start, end))
            run = [(k, y) for k in range(x, right)] + [(x, k) for k in range(y, bottom)]
            out, back, dx, dy = ("RIGHT", "LEFT", 1, 0) if right > x else ("DOWN", "UP", 0, 1)
            for x, y in run:
                for arms, arm in ((arms_at[x, y], out), (arms_at[x + dx, y + dy], back)):
                    arms[arm] = "HEAVY" if wire.is_lit else arms.get(arm, "LIGHT")
            owners |= dict.fromkeys(run[1:] if end == wire.corners[-1] else (), wire)
    joins = {corner for wire in wires for corner in wire.corners}
    runs: list[tuple[int, int, str, Tone]] = []
    for x, y in sorted(arms_at, key=lambda at: at[::-1]):
        arms, owner = arms_at[x, y], owners.get((x, y))
        if len(arms) == 4 and (x, y) not in joins:
            over = ("LEFT", "RIGHT") if arms["LEFT"] == "HEAVY" else ("UP", "DOWN")
            arms, owner = {arm: arms[arm] for arm in over}, None
        character = box_characters()[frozenset(arms.items())].translate(ROUNDED)
        character = "┄" if character == "─" and owner and owner.is_dotted else character
        tone: Tone = "result" if "HEAVY" in arms.values() else owner.tone if owner else "soft"
        if runs and (runs[-1][0] + len(runs[-1][2]), runs[-1][1], runs[-1][3]) == (x, y, tone):
            x, _, before, _ = runs.pop()
            character = before + character
        runs.append((x, y, character, tone))
    return runs
