"""From imported entries to a lesson, which is read as any file is and held to the framework."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha1
from itertools import count
from math import prod
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np

from tracer.core.arrays import Array
from tracer.course.document import Document
from tracer.course.load import read
from tracer.course.save import as_text
from tracer.importers.entries import REFERENCE, Entries, Item
from tracer.nn.custom import MOST_ENTRIES
from tracer.refusal import Refusal
from tracer.steps.run import run_of

MOST_NUMBERS = 50_000_000
_NOT_FOR_ENTRIES = {"e", "true", "false", "True", "False", "X", "Y", "loss", "output", "rate"}


@dataclass(frozen=True)
class Settings:
    digits: int = 3
    learning_rate: float | None = None  # with one, the trace ends with an update


def check_size(numbers: int) -> None:
    if numbers > MOST_NUMBERS:
        raise Refusal(f"the model has {numbers:,} numbers, past the limit of {MOST_NUMBERS:,}")


def lesson_of(
    entries: Entries,
    results: Mapping[str, Item],
    kept: Sequence[Item],
    settings: Settings,
    **keys: Any,
) -> Document:
    """The `results` go by these names. Given numbers that nothing reads stay only if `kept`."""
    if all(item.is_view or not (item.formula or item.fault) for item in entries.items):
        raise Refusal("this model does no arithmetic on its input, so there is nothing to trace")
    if (loss := results.get("loss")) and loss.as_loss:
        loss.formula = loss.as_loss
    results = _own_entries(entries, results)
    items = entries.behind(*results.values(), *kept)
    if faults := [item.fault for item in items if item.fault]:
        raise Refusal(*list(dict.fromkeys(faults))[:5])
    if len(items) > MOST_ENTRIES:
        raise Refusal(
            f"the model comes to {len(items):,} entries, past the limit of {MOST_ENTRIES:,}; "
            "trace a part of it, or a shorter sequence"
        )
    check_size(sum(prod(item.shape) for item in items if not item.formula))
    names = _names(items)
    for name, item in results.items():
        item.known_as += [names[item]] * item.origin.is_leaf
        names[item] = name
    arrays = {_stored(x, names): x.numbers for x in items if x.numbers is not None}
    tree = keys | {"digits": str(settings.digits), "rounding": "table"}
    tree["model"] = _model(items, entries, names)
    phases = ["forward", "loss", "backward"] if "loss" in results else ["forward"]
    if settings.learning_rate is not None and "loss" in results:
        tree["training"] = {"learning_rate": str(settings.learning_rate)}
        phases.append("update")
    text = as_text(tree | {"pages": [{"trace": phases}]})
    try:
        return read(text, _nowhere(keys["title"], text, arrays), arrays=arrays)
    except Refusal as refusal:
        raise _unplaced(refusal, text) from None


def _unplaced(refusal: Refusal, text: str) -> Refusal:
    """The user never saw the lesson's text, so a fault goes by its entry and not by its line."""
    lines = text.splitlines()
    entries = (re.match(r"  (\w+):", lines[(x.line or 1) - 1]) for x in refusal.faults)
    pairs = zip(entries, refusal.faults, strict=True)
    return Refusal(*(f"in {name[1]}, {x.message}" if name else x.message for name, x in pairs))


def _nowhere(title: str, text: str, arrays: Mapping[str, Array]) -> Path:
    """No file is here. The app keeps a bookmark and a draft by it, so it is this model's alone."""
    digest = sha1(text.encode(), usedforsecurity=False)
    for cells in arrays.values():
        digest.update(cells.data)
    return Path(f"<{digest.hexdigest()[:12]}>", f"{_identifier(title).lower()}.yaml")


def _own_entries(entries: Entries, results: Mapping[str, Item]) -> dict[str, Item]:
    """A result that is a given number, or is another result, gets a second entry."""
    own: dict[str, Item] = {}
    for name, item in results.items():
        is_free = item.formula and item not in own.values()
        own[name] = item if is_free else entries.add(name, item.shape, str(item))
    return own


def _names(items: Sequence[Item]) -> dict[Item, str]:
    """A leaf's one result goes by the leaf's name, and any other by its word as well."""
    worked = Counter(item.origin for item in items if item.formula and not item.is_view)
    names, taken = dict[Item, str](), set(_NOT_FOR_ENTRIES)
    for item in sorted(items, key=lambda item: not item.known_as):
        origin = item.origin
        is_all = origin.is_leaf and worked[origin] == 1 and item.formula and not item.is_view
        parts = [origin.path] if is_all else [origin.path, item.word]
        stem = _identifier(item.word if item.known_as else ".".join(filter(None, parts)))
        glue = "_no" if stem[-1].isdigit() else ""  # fc1_2 would be a cell of fc1
        others = (f"{stem}{glue}{number}" for number in count(2))
        name = stem if stem not in taken else next(x for x in others if x not in taken)
        names[item] = name
        taken.add(name)
    return names


def _identifier(path: str) -> str:
    """`layers.0.weight` is `layers0_weight`."""
    plain = normalize("NFKD", path).encode("ascii", "ignore").decode()
    name = re.sub(r"\W+", "_", re.sub(r"(?<=[a-zA-Z])_?[.\[](?=\d)", "", plain))[-60:].strip("_")
    return name if name[:1].isalpha() else f"layer{name}"


def _stored(item: Item, names: Mapping[Item, str]) -> str:
    return item.known_as[0] if item.known_as else names[item]


def _model(items: Sequence[Item], entries: Entries, names: Mapping[Item, str]) -> dict[str, Any]:
    """A given number comes just before its first use, and so is in that block of the outline."""
    model: dict[str, Any] = {}
    has_blocks, block = any("." in item.origin.path for item in items), ""
    for item in (*(x for x in items if x.formula), *(x for x in items if not x.formula)):
        for each in (x for x in (*entries.read_by(item), item) if names[x] not in model):
            keys = _keys(each, entries, names)
            if has_blocks and item.formula and block != (block := _block(item.origin.path)):
                keys = {"block": block} | keys
            model[names[each]] = keys["value"] if list(keys) == ["value"] else keys
    return model


def _block(path: str) -> str:
    """As far as its first number, as in `encoder.layers.0`."""
    numbered = re.match(r"(.*?\b\d+)\b", path)
    return (numbered[1] if numbered else path.partition(".")[0] or "top level")[:200]


def _keys(item: Item, entries: Entries, names: Mapping[Item, str]) -> dict[str, Any]:
    others = [name for name in item.known_as if name != names[item]]
    keys: dict[str, Any] = {"known_as": others} if others else {}
    if item.formula:
        formula = REFERENCE.sub(lambda found: names[entries.items[int(found[1])]], item.formula)
        return {"value": formula} | keys
    keys |= {"learn": "true"} if item.learn else {}
    return keys | {"stored": _stored(item, names), "shape": item.shape}


def worked_out(document: Document, name: str, *, is_gradient: bool = False) -> Array:
    """An entry's unrounded cells, or those of a parameter's gradient by the framework's name."""
    lesson = document.lesson
    name = next((x for x, keys in lesson.captions.items() if name in keys.known_as), name)
    run = run_of(lesson)
    tensor, _ = run.tensor(name) or (None, 0)
    assert tensor
    cells = run.exact().whole(tensor.gradient if is_gradient else tensor)
    return np.asarray(cells, float).reshape(run.shape(tensor))


def gap(ours: Array, theirs: Array, least_size: float = 0) -> float:
    """How far apart two arrays are, as a share of their size."""
    if ours.shape != theirs.shape or not np.isfinite(ours).all():
        return np.inf
    size = max(float(np.linalg.norm(theirs)), least_size, 1e-30)
    return float(np.linalg.norm(ours - theirs)) / size
