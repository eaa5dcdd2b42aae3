"""A YAML file as plain lists, mappings and text, each knowing its line.

The tree is built from the parser's events, so no tag is ever acted on, scalars stay as they
were typed, and size and depth are refused before they cost anything.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from tracer.refusal import Fault, Refusal, harmless

DEEPEST = 20
FREE_ALIASED_VALUES = 50_000  # beyond these, aliases may repeat the file only so many times
MOST_REPEATS = 20
COMMA_ADVICE = "write decimals with a point (0.5), and put a space after every comma in a list"

NULLS = ("", "~", "null", "Null", "NULL")
_WHOLE = re.compile(r"[-+−]?\d+")
_SYNTAX_ADVICE = {
    "\t": "indent with spaces, not tabs",
    "`": "delete the ``` lines that came with it when it was pasted",
    "{": "put text that starts with { in quotes",
    ": ": 'check the indentation, and put text that holds ": " in quotes',
}


class Mapping(dict[str, Any]):
    def __init__(self) -> None:
        self.lines: dict[Any, int] = {}
        self.merged: list[str] = []  # the keys up to its `<<`, and those that came in by it

    def put_first(self, keys: list[str]) -> None:
        ordered = dict.fromkeys(keys) | self
        self.clear()
        self.update(ordered)


class List(list[Any]):
    def __init__(self) -> None:
        self.lines: dict[Any, int] = {}
        self.tight = False  # whether it holds something like `0,5`


def follow(tree: Any, key: Sequence[str | int]) -> tuple[Any, int]:
    """The value at a key and its line, or those of as much of the key as the file has."""
    line = next(iter(tree.lines.values()), 1)
    for part in key:
        if isinstance(tree, List) and isinstance(part, str) and part in tree:
            part = tree.index(part)
        if part in getattr(tree, "lines", ()):
            line, tree = tree.lines[part], tree[part]
    return tree, line


def read_tree(text: str) -> Any:
    text = text.replace("\xa0", " ")  # what a web page's indentation turns into when pasted
    reader = _Reader(yaml.parse(text, Loader=yaml.CBaseLoader))
    try:
        tree = reader.document()
    except yaml.MarkedYAMLError as error:
        unclosed = error.context_mark and re.search("flow|quoted|simple", error.context or "")
        mark = error.context_mark if unclosed else error.problem_mark
        number = mark.line if mark else 0
        line = "".join(text.splitlines()[number : number + 1]).replace(": ", "", 1)
        usual = "check its indentation, brackets and quotes"
        advice = next((a for sign, a in _SYNTAX_ADVICE.items() if sign in line), usual)
        raise Refusal(
            Fault(f"not valid YAML ({error.problem}); {advice}", line=number + 1)
        ) from None
    except yaml.reader.ReaderError as error:
        line_number = text.encode()[: error.position].count(b"\n") + 1
        raise Refusal(Fault("holds a control character; delete it", line=line_number)) from None
    if reader.faults:
        raise Refusal(*reader.faults)
    return tree


class _Reader:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Any, int, int]] = {}  # value, size, depth
        self._size = self._aliased = 0
        self.faults: list[Fault] = []

    def document(self) -> Any:
        found = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent) and (value := self._value(event, 0)) is not None:
                if found is not None:
                    raise _at(event, "a second document starts here; a file holds one lesson")
                found = value
        return found

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        if event.tag and not re.fullmatch(r"tag:yaml.org,2002:(str|int|float|map|seq)", event.tag):
            raise _at(event, "tags (!) mean nothing in a lesson; remove it, or quote the text")
        self._reach(event, depth)
        size_before = self._size
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            self._size += 1 + len(event.value) // 100
            value = None if not event.style and event.value in NULLS else harmless(event.value)
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._list(depth + 1)
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._size - size_before + 1, _depth(value)
        return value

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise _at(event, f"*{event.anchor} has no finished &{event.anchor} above it")
        value, size, height = self._anchors[event.anchor]
        self._size += size
        self._aliased += size
        if self._aliased > FREE_ALIASED_VALUES + MOST_REPEATS * (self._size - self._aliased):
            raise _at(event, f"aliases (*) repeat over {FREE_ALIASED_VALUES:,} values; use fewer")
        self._reach(event, depth + height)
        return value

    def _reach(self, event: Any, depth: int) -> None:
        if depth > DEEPEST:
            raise _at(event, f"nesting goes past the limit of {DEEPEST} levels; flatten it")

    def _list(self, depth: int) -> List:
        items, gaps, before = List(), [], None
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.lines[len(items)] = event.start_mark.line + 1
            items.append(self._value(event, depth))
            if before:
                on_one_line = before.end_mark.line == event.start_mark.line
                gaps.append(event.start_mark.column - before.end_mark.column if on_one_line else 0)
            before = event
        self._size += 1
        self._look_for_decimal_commas(items, gaps)
        return items

    def _look_for_decimal_commas(self, items: List, gaps: list[int]) -> None:
        """`[0,5, -1,2]` is four whole numbers to YAML. Only its spacing gives it away."""
        spaced = any(gap > 1 for gap in gaps)
        for k in (k for k, gap in enumerate(gaps) if gap == 1):
            whole, fraction = str(items[k]), str(items[k + 1])
            if not (_WHOLE.fullmatch(whole) and fraction.isdecimal()):
                continue
            items.tight = True
            alone = 1 not in gaps[max(0, k - 1) : k] + gaps[k + 1 : k + 2]
            odd_zero = whole in ("-0", "−0") or (fraction[0] == "0" and len(fraction) > 1)
            if (spaced and alone) or odd_zero:
                message = f'"{whole},{fraction}" looks like a decimal comma; {COMMA_ADVICE}'
                self.faults.append(Fault(message, line=items.lines[k]))
                return

    def _mapping(self, depth: int) -> Mapping:
        mapping = Mapping()
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            key, line = self._value(event, depth), event.start_mark.line + 1
            value = self._value(next(self._events), depth)
            if not isinstance(key, str):
                raise _at(event, "a key must be a word; put text that starts with { or [ in quotes")
            if key in mapping:
                message = f'"{key}" is given twice (first on line {mapping.lines[key]}); keep one'
                self.faults.append(Fault(message, line=line))
            if key == "model" and isinstance(value, Mapping) and value.merged:
                value.put_first(value.merged)  # so that one model can go on from another
            mapping[key], mapping.lines[key] = value, line
        if isinstance(mapping.get("<<"), Mapping):
            before = list(mapping)[: list(mapping).index("<<")]
            merged = mapping.pop("<<")
            mapping.merged = [*before, *merged]
            mapping.update(merged | mapping)
            mapping.lines = {key: mapping.lines.get(key) or merged.lines[key] for key in mapping}
        self._size += 1
        return mapping


def _depth(value: Any) -> int:
    if not isinstance(value, list | dict):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


def _at(event: Any, message: str) -> Refusal:
    return Refusal(Fault(message, line=event.start_mark.line + 1))
