"""Writing an edited lesson as a new file."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

import yaml

from tracer.core.held import Held
from tracer.core.numbers import Ratio, plain
from tracer.course.check import figure_holds
from tracer.course.document import Document
from tracer.course.load import read
from tracer.course.resume import resume_keys
from tracer.course.yaml_tree import NULLS
from tracer.files import tensors_beside, write_together, write_whole
from tracer.lesson.lesson import Example, Lesson, Resume, Row
from tracer.nn.names import built_in
from tracer.pages.fields import Numbers, choose
from tracer.pages.kinds.trace import Spec as TraceSpec
from tracer.pages.scope import Scope
from tracer.refusal import Fault, Refusal

_OF_FLOATS = ("stored", "shape", "dtype", "value")


class _Writer(yaml.CBaseDumper):
    """Writes numbers bare, as an author types them."""


def _text(writer: Any, text: str) -> Any:
    style = "|" if "\n" in text else "'" if text in NULLS else None
    return writer.represent_scalar("tag:yaml.org,2002:str", text, style)


def _list(writer: Any, items: Any) -> Any:
    is_short = all(
        isinstance(x, Decimal | int) or (isinstance(x, str) and len(x) < 24) for x in items
    )
    return writer.represent_sequence("tag:yaml.org,2002:seq", items, is_short)


_Writer.add_representer(str, _text)
_Writer.add_representer(Decimal, lambda writer, number: _text(writer, plain(number)))
_Writer.add_representer(Ratio, lambda writer, ratio: _text(writer, ratio.typed))
_Writer.add_representer(int, lambda writer, count: _text(writer, str(count)))
_Writer.add_representer(type(None), lambda w, _: w.represent_scalar("tag:yaml.org,2002:str", "~"))
_Writer.add_multi_representer(list, _list)
_Writer.add_multi_representer(tuple, _list)
_Writer.add_multi_representer(Held, _list)
_Writer.add_multi_representer(dict, lambda w, m: w.represent_mapping("tag:yaml.org,2002:map", m))
_Writer.ignore_aliases = lambda self, data: not isinstance(data, list | dict)  # type: ignore[method-assign]


def save(document: Document, path: Path, *, overwrite: bool = False) -> None:
    """The file's own keys, with the numbers on screen and the figures that still hold of them."""
    tree, beside, arrays, content = _tree(document), tensors_beside(path), {}, b""
    tree.pop("tensors", None)
    if stored := _stored_entries(tree):
        from tracer.course import tensors  # numpy

        if arrays := tensors.set_aside(stored):
            content, keys = tensors.file_of(arrays, beside)
            tree = {"title": tree.get("title"), "tensors": keys} | tree
    text = as_text(tree)
    try:
        read(text, path, arrays=arrays)
    except Refusal as refusal:
        why = refusal.faults[0].message
        raise Refusal(f"nothing was saved, because the file would not open again: {why}") from None
    if not content:
        write_whole(path, text.encode(), overwrite=overwrite)
        return
    if path == beside:
        raise Refusal(Fault("is the name for the weights; end the lesson's in .yaml", str(path)))
    if overwrite:
        tensors.check_replaceable(beside)
    write_together({beside: content, path: text.encode()}, overwrite=overwrite)


def as_text(tree: Mapping[str, Any]) -> str:
    return yaml.dump(tree, Dumper=_Writer, sort_keys=False, allow_unicode=True, width=100)


def _stored_entries(tree: dict[str, Any]) -> list[dict[str, Any]]:
    models = (keys.get("model") or {} for keys in (tree, *tree.get("pages", ())))
    entries = (keys for model in models for keys in model.values() if isinstance(keys, dict))
    return [keys for keys in entries if keys.get("stored")]


def replace_question(document: Document, path: Path) -> str:
    """What to ask before saving over a file. It says what the author would lose."""
    if os.path.realpath(path) != os.path.realpath(document.path):
        return f"{path} already exists. Replace it?"
    goes = "its comments and layout"
    if document.tree.get("expect") or any(x.spec.expect for x in document.as_written().leaves):
        goes += ", and any expect figure that no longer holds"
    return f"Replacing {path.name} loses {goes}. Replace it?"


def _tree(document: Document) -> dict[str, Any]:
    lesson, original = document.lesson, document.as_written()
    if document.prompt and (keys := document.keys.pretrained):
        from tracer.course.pretrained_keys import in_force

        chosen = in_force(keys, document.prompt, document.path.parent).model_dump(exclude_none=True)
        return {**document.tree, "pretrained": chosen}
    by_input = document.keys.weights_by == "input"
    tree = _with_numbers(document.tree, lesson, Lesson(), by_input)
    if lesson.words != original.lesson.words:
        tree["words"] = lesson.words
    if lesson.unworded != original.lesson.unworded:
        _prune(tree, original.keys.expect, lambda: Scope(lesson))
    pages = tree.pop("pages", None)
    if not pages and tree.get("expect") != document.tree.get("expect"):
        pages = _usual_pages_spelt_out(document)
    for n, typed in enumerate(pages or ()):
        leaf, before = document.leaves[n], original.leaves[n]
        if leaf.lesson.model not in ((), lesson.model) and not typed.get("model"):
            # A page with a model of its own does not inherit the loss.
            shared = {key: document.tree[key] for key in ("model", "loss") if key in document.tree}
            typed = shared | typed
        page = _with_numbers(typed, leaf.lesson, lesson, by_input)
        if changed := {k: x for k, x in leaf.spec.typed.items() if x != before.spec.typed.get(k)}:
            page["work"] = _with_values(typed["work"], changed)
        if changed or leaf.lesson.unworded != before.lesson.unworded:
            _prune(page, {} if leaf.spec.slow else before.spec.expect, partial(_scope, document, n))
        tree.setdefault("pages", []).append(page)
    return tree


def _usual_pages_spelt_out(document: Document) -> list[dict[str, Any]]:
    """They have to be, if the usual trace took extra lines from names under `expect`."""
    trace = document.leaves[0].spec
    if not (isinstance(trace, TraceSpec) and trace.include):
        return []
    first = {"trace": "all", "updates": trace.updates, "include": trace.include}
    return [first, {"algebra": "gradients"}]


def _scope(document: Document, page: int) -> Scope:
    return document.page(page).scope


def _prune(keys: dict[str, Any], figures: Mapping[str, Row], scope: Callable[[], Scope]) -> None:
    """Leaves under `expect` only those of the figures that still hold."""
    typed, kept = keys.pop("expect", None), {}
    if not figures:
        return
    with suppress(Refusal):
        now = scope()
        for name, expected in figures.items():
            pairs = zip(expected, now.values(name), strict=True)
            if all(figure_holds(figure, value, now.lesson.digits) for figure, value in pairs):
                kept[name] = typed[name]
    if kept:
        keys["expect"] = kept


def _with_numbers(
    typed: dict[str, Any], lesson: Lesson, above: Lesson, by_input: bool
) -> dict[str, Any]:
    keys = dict(typed)
    if not lesson.has_network:
        return keys

    def is_own(key: str) -> bool:
        return key in keys or getattr(lesson, key) != getattr(above, key)

    # A page's own training decides which of the optimiser's tables it can inherit.
    has_trained = Resume() != lesson.resume and any(map(is_own, ("layers", "model", "training")))
    if _needs_table_key(lesson) and not _needs_table_key(above):
        keys["rounding"] = "table"
    elif lesson.rounding and is_own("rounding"):
        keys["rounding"] = lesson.rounding
    if is_own("seed"):
        keys["seed"] = lesson.seed
    if lesson.model and keys.get("model"):
        given = {x.name: Numbers(x.numbers, x.shape) for x in lesson.model if x.numbers}
        keys["model"] = _with_values(keys["model"], given)
    if lesson.layers and is_own("layers"):
        if own := keys.get("weights_by"):
            by_input = choose(own, ("unit", "input")) == "input"
        keys["layers"] = [_layer(lesson, n, by_input) for n in range(len(lesson.layers))]
    if lesson.data and keys.get("data") and isinstance(lesson.data.source, Path):
        keys["data"] = keys["data"] | {"source": str(lesson.data.source.resolve())}
    if lesson.examples and is_own("examples"):
        keys["examples"] = [_example(example, lesson) for example in lesson.examples]
    if is_own("training"):
        rate = lesson.training.learning_rate
        keys["training"] = (keys.get("training") or {}) | {"learning_rate": rate}
    if has_trained or is_own("resume"):
        keys["resume"] = resume_keys(lesson)
    return keys


def _needs_table_key(lesson: Lesson) -> bool:
    """Its numbers may be about to be typed. A page inherits the key."""
    return lesson.follows_table_rule and not lesson.data


def _with_values(typed: dict[str, Any], values: Mapping[str, Numbers]) -> dict[str, Any]:
    """Entries with these numbers, and with their other keys as they were typed."""
    entries = dict(typed)
    for name, (rows, shape) in values.items():
        keys = typed[name]
        if isinstance(keys, dict) and (keys.get("stored") or keys.get("dtype")):
            stored = keys.get("stored") or name, rows
            keys = {key: x for key, x in keys.items() if key not in _OF_FLOATS}
            if isinstance(rows, Held):
                entries[name] = keys | {"stored": stored, "shape": shape}
                continue
        value: Any = [number for row in rows for number in row]
        for size in reversed(shape):
            value = [value[k : k + size] for k in range(0, len(value), size)]
        if not isinstance(keys, dict):
            entries[name] = value[0]
            continue
        kept = {key: each for key, each in keys.items() if key not in ("shape", "init")}
        was_drawn = {"learn": "true"} if keys.get("shape") else {}
        entries[name] = kept | {"value": value[0]} | was_drawn
    return entries


def _layer(lesson: Lesson, index: int, by_input: bool) -> dict[str, Any]:
    layer = lesson.layers[index]
    keys: dict[str, Any] = {"activation": layer.activation}
    if layer.weights or layer.biases is None:  # `units` would bring biases with it
        rows = layer.weights or lesson.parameters[built_in("w", index + 1)]
        keys["weights"] = tuple(zip(*rows, strict=True)) if by_input else rows
    else:
        keys |= {"units": layer.units, "init": layer.init}
    if layer.biases:
        keys["biases"] = layer.biases
    if layer.dropout:
        keys["dropout"] = layer.dropout
    return keys


def _example(example: Example, lesson: Lesson) -> dict[str, Any]:
    keys: dict[str, Any] = {"inputs": example.inputs}
    if target := example.target:
        # A lone number could be taken for the name of a class, so a class is written by name.
        is_class = lesson.classes and len(target) == 1 and target[0] in (0, 1)
        keys["target"] = lesson.classes[int(target[0])] if is_class else target
    return keys
