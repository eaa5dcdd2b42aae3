"""Wires in box-drawing characters."""

from __future__ import annotations

import unicodedata
from functools import cache

ROUNDED = str.maketrans("┌┐└┘", "╭╮╰╯")
_ARMS = {"HORIZONTAL": ("LEFT", "RIGHT"), "VERTICAL": ("UP", "DOWN")}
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
