"""Formulas in a terminal's characters: on one line, or stacked with true fraction bars."""

from __future__ import annotations

from dataclasses import dataclass

from tracer.core.tree import Formula
from tracer.notation.layout import SLASH, Atom, Box, Fenced, Fraction, Root, Row, Script, lay_out

_RAISED = dict(zip("0123456789−()T", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁽⁾ᵀ", strict=True))
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TALL = {"(": "⎛⎜⎝", ")": "⎞⎟⎠", "|": "│││", "[": "⎡⎢⎣", "]": "⎤⎥⎦"}


def inline(formula: Formula) -> str:
    return _flat(lay_out(formula))


def stacked(formula: Formula, width: int = 1000) -> list[str]:
    """Lines of text. A formula wider than `width` breaks before an operator."""
    rows: list[list[_Block]] = [[]]
    for piece in _pieces(lay_out(formula), width):
        if rows[-1] and sum(block.width for block in rows[-1]) + piece.width > width:
            rows.append([_Block(["  "])])
        rows[-1].append(piece)
    return [line.rstrip() for row in rows for line in _beside(row).lines]


def _items(box: Box) -> list[Box]:
    if isinstance(box, Root):
        return _items(_bracketed(box))
    return [leaf for item in box.items for leaf in _items(item)] if isinstance(box, Row) else [box]


def _bracketed(root: Root) -> Row:
    """Characters can draw no bar over a root."""
    return Row((Atom("√", "sign"), Fenced(root.inner)))


def _is_operator(box: Box) -> bool:
    return isinstance(box, Atom) and box.kind == "operator"


def _fenced(box: Box) -> Box:
    """On one line, a part of a fraction or an exponent needs brackets if it is compound."""
    compound = any(_is_operator(x) or isinstance(x, Fraction) or x == SLASH for x in _items(box))
    return Fenced(box) if compound else box


def _scripts(script: Script) -> str:
    below = _flat(script.below).translate(_LOWERED) if script.below else ""
    above = _flat(script.above) if script.above else ""
    if all(character in _RAISED for character in above):
        return "".join(_RAISED[character] for character in above) + below
    assert script.above
    return f"{below}^{_flat(_fenced(script.above))}"


def _flat(box: Box) -> str:
    match box:
        case Atom(text, kind):
            return f" {text} " if kind == "operator" else text
        case Row(items):
            return "".join(map(_flat, items))
        case Fraction(top, bottom):
            return f"{_flat(_fenced(top))}/{_flat(_fenced(bottom))}"
        case Script(base):
            return _flat(base) + _scripts(box)
        case Fenced(inner, left, right):
            return left + _flat(inner) + right
        case Root():
            return _flat(_bracketed(box))


@dataclass
class _Block:
    lines: list[str]
    baseline: int = 0

    @property
    def width(self) -> int:
        return max(map(len, self.lines))


def _pieces(box: Box, width: int) -> list[_Block]:
    """The formula cut before each operator, and inside any bracket or fraction that is too wide."""
    groups: list[list[_Block]] = [[]]
    for item in _items(box):
        block = _stack(item)
        if _is_operator(item):
            groups.append([block])
        elif block.width <= width - 5:
            groups[-1].append(block)
        else:
            first, *rest = _split(item, width)
            groups[-1].append(first)
            groups.extend([piece] for piece in rest)
    return [_beside(group) for group in groups if group]


def _split(box: Box, width: int) -> list[_Block]:
    match box:
        case Fraction(top, bottom):
            return _pieces(Row((_fenced(top), Atom("/", "operator"), _fenced(bottom))), width)
        case Fenced(inner, left, right):
            return _pieces(Row((Atom(left, "sign"), inner, Atom(right, "sign"))), width)
    return [_Block([word + " "]) for word in _flat(box).split()]


def _beside(blocks: list[_Block]) -> _Block:
    baseline = max(block.baseline for block in blocks)
    height = baseline + max(len(block.lines) - block.baseline for block in blocks)
    lines = [""] * height
    for block in blocks:
        padded = [""] * (baseline - block.baseline) + block.lines + [""] * height
        lines = [line + more.ljust(block.width) for line, more in zip(lines, padded, strict=False)]
    return _Block(lines, baseline)


def _stack(box: Box) -> _Block:
    match box:
        case Row(items):
            return _beside([_stack(item) for item in items])
        case Fraction(top, bottom):
            over, under = _stack(top), _stack(bottom)
            width = max(over.width, under.width)
            lines = [*_centred(over, width), "─" * width, *_centred(under, width)]
            return _Block(lines, len(over.lines))
        case Script(base):
            block = _stack(base)
            return _beside([block, _Block([_scripts(box)], block.baseline)])
        case Fenced(inner, left, right):
            block = _stack(inner)
            return _beside([_fence(left, block), block, _fence(right, block)])
        case Root():
            return _stack(_bracketed(box))
    return _Block([_flat(box)])


def _centred(block: _Block, width: int) -> list[str]:
    return [" " * ((width - block.width) // 2) + line for line in block.lines]


def _fence(bracket: str, around: _Block) -> _Block:
    if len(around.lines) == 1:
        return _Block([bracket])
    top, middle, bottom = tuple(_TALL[bracket])
    return _Block([top, *[middle] * (len(around.lines) - 2), bottom], around.baseline)
