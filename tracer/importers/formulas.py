"""Formulas that more than one framework needs."""

from __future__ import annotations

from tracer.importers.entries import Entries, Item


def softplus(z: str) -> str:
    """ln(1 + e^z), which never overflows. With max(0, z), its slope at 0 would be lost."""
    return f"(({z} + abs({z})) / 2 + ln(1 + exp(-abs({z}))))"


def log_softmax(entries: Entries, z: Item) -> Item:
    """Along each row."""
    column = ", ".join(map(str, (*z.shape[:-1], 1)))
    shifted = entries.add("shifted", z.shape, f"{z} - reshape(largest({z}, axis=-1), {column})")
    return entries.add("log_softmax", z.shape, f"{shifted} - ln(total(exp({shifted})))")
