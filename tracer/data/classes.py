"""Class labels: which spellings are one class, and in what order the classes come."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection, Sequence

from tracer.data.numbers import is_number, readings, whole_number

MOST_CLASSES = 1000  # where the data, and not a last layer, says how many there are


def class_count(outputs: int) -> int:
    """How many classes a last layer of this many units tells apart."""
    return max(outputs, 2)


def class_key(label: str) -> str:
    """The same for "Yes" and " YES.", and for "1" and "1.0"."""
    if (number := whole_number(label)) is not None and abs(number) < 2**53:
        return str(number)
    return unicodedata.normalize("NFKC", " ".join(label.split()).rstrip(".") or label).casefold()


def natural_order(keys: Collection[str]) -> list[str]:
    """By value, or by alphabet, which puts no before yes and benign before malignant."""
    if all(map(is_number, keys)):
        return sorted(keys, key=lambda key: min(readings(key).values()))
    return sorted(keys)


def lesson_order(keys: Collection[str], classes: Sequence[str]) -> list[str] | None:
    """The keys in the order of the lesson's classes, if they spell them out or abbreviate them."""
    names = [class_key(name) for name in classes]
    order = [
        key
        for name in names
        for key in keys
        if key == name or (name not in keys and key.isalpha() and name.startswith(key))
    ]
    return order if len(order) == len(names) and sorted(order) == sorted(keys) else None


def listed(names: Sequence[str]) -> str:
    return ", ".join(name[:40] for name in names[:12]) + ", …" * (len(names) > 12)


def misfit(names: Sequence[str], outputs: int) -> str:
    """The message for classes that do not fit the last layer."""
    units = "1 unit" if outputs == 1 else f"{outputs} units"
    needs = f"the last layer, with {units}, tells {class_count(outputs)} classes apart"
    if len(names) < 2:
        return f"every row has the same label ({listed(names)}), but {needs}; add other rows"
    fitting = "1 unit" if len(names) == 2 else f"{len(names):,} units"
    return f"there are {len(names):,} labels ({listed(names)}), but {needs}; give it {fitting}"
