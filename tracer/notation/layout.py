"""How a formula is laid out, brackets and all. Each medium only has to draw these six shapes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from tracer.core.numbers import pretty
from tracer.core.tree import (
    Aside,
    Axis,
    Call,
    Count,
    Dot,
    Fold,
    Forms,
    Formula,
    Gather,
    Number,
    Op,
    Role,
    Tensor,
    Transpose,
    View,
    slope,
)
from tracer.nn.names import COUNTS, LOSS, OWN_LOSS, Quantity, match_matrix
from tracer.notation.authors import abridged, as_authors


@dataclass(frozen=True)
class Atom:
    """An `operator` is spaced; a `sign` (brackets, commas, a leading minus) is not."""

    text: str
    kind: Literal["letter", "word", "number", "operator", "sign"]


@dataclass(frozen=True)
class Row:
    items: tuple[Box, ...]


@dataclass(frozen=True)
class Fraction:
    top: Box
    bottom: Box


@dataclass(frozen=True)
class Script:
    base: Box
    below: Box | None = None
    above: Box | None = None


@dataclass(frozen=True)
class Fenced:
    inner: Box
    left: str = "("
    right: str = ")"


@dataclass(frozen=True)
class Root:
    inner: Box


Box = Atom | Row | Fraction | Script | Fenced | Root


class _Binds(IntEnum):
    EQUATION = 0
    SUM = 1
    SIGNED = 2
    PRODUCT = 3
    POWER = 4
    ATOM = 5


_INFIX = {
    "equals": ("=", _Binds.EQUATION),
    "less": ("<", _Binds.EQUATION),
    "at_most": ("≤", _Binds.EQUATION),
    "greater": (">", _Binds.EQUATION),
    "at_least": ("≥", _Binds.EQUATION),
    "add": ("+", _Binds.SUM),
    "subtract": ("−", _Binds.SUM),
    "multiply": ("·", _Binds.PRODUCT),
    "pairwise": ("⊙", _Binds.PRODUCT),
}
# A softmax's e^z is a capital, to tell it from the number e.
_LETTERS = {"loss": "L", "own_loss": "L", "e": "E", "vw": "v", "mw": "m", "sw": "s", "gw": "g"}
# Not xi, which is more often x with an index; nor the letters that look Latin.
GREEK = dict(
    zip(
        "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu pi rho sigma tau phi "
        "chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Psi Omega".split(),
        "αβγδεζηθκλμνπρστφχψωΓΔΘΛΠΣΦΨΩ",
        strict=True,
    )
)
_INDEXED = re.compile(r"(.*?\D)_?(\d+(?:_\d+)*)")
_CELL_OF_A_MATRIX = re.compile(r"(d?[A-Z])(\d+)_(\d+(?:_\d+)*)")
_LOSSES = LOSS, OWN_LOSS
SLASH = Atom("/", "sign")
_PARTIAL, _COLON = Atom("∂", "sign"), Atom(":", "sign")


def lay_out(formula: Formula) -> Box:
    return _box(formula)[0]


def _within(formula: Formula, needed: int) -> Box:
    box, binds = _box(formula)
    return box if binds >= needed else Fenced(box)


def _box(formula: Formula) -> tuple[Box, _Binds]:
    match formula:
        case Number(value):
            return Atom(pretty(value), "number"), _Binds.SIGNED if value < 0 else _Binds.ATOM
        case Tensor(meaning=Formula() as meaning):
            if not formula.in_model:
                return _box(meaning)
            return _box(as_authors(abridged(meaning)))
        case Tensor(role=Role.GRADIENT, of=Tensor() as of) if of.layer is None or of in _LOSSES:
            return _box(slope(LOSS, of))
        case Tensor():
            box = _symbol(formula)
            return box, _Binds.PRODUCT if isinstance(box, Fraction) else _Binds.ATOM
        case Aside(_, of) | Forms(of):
            return _box(of)
        case Transpose(of):
            return Script(_within(of, _Binds.ATOM), above=Atom("T", "word")), _Binds.POWER
        case Dot(left, right):
            return _box(Op("multiply", (left, right)))
        case Fold("add", of):
            return Row((Atom("Σ", "sign"), _within(of, _Binds.PRODUCT))), _Binds.SIGNED
        case Fold(name, of):
            return _operation(name, (of,))
        case Op(name, operands, role):
            return _operation(role if role == "pairwise" else name, operands)
        case Call("true" | "false" as word):
            return Atom(word, "word"), _Binds.ATOM
        case Count(last):
            return Atom(f"1…{last}", "number"), _Binds.ATOM
        case Call("every"):
            return _COLON, _Binds.ATOM
        case Call("cell", (of, *indices)):
            below = _indices([pretty(x.value) for x in indices if isinstance(x, Number)])
            return Script(_within(of, _Binds.ATOM), below), _Binds.ATOM
        case Call(name, operands, options):
            named = (Op("equals", (Tensor(option), value)) for option, value in options)
            return _operation(name, (*operands, *named))
        case Gather(name, of):
            return _box(Fold(name, of, Axis.DOWN))
        case View(sources, typed=typed):
            return _box(typed or sources[0])
    raise TypeError(formula)


def _operation(name: str, operands: tuple[Formula, ...]) -> tuple[Box, _Binds]:
    first, last = operands[0], operands[-1]
    if name in _INFIX:
        sign, binds = _INFIX[name]
        left, leading = _box(first)
        if leading < min(binds, _Binds.SIGNED):
            left, leading = Fenced(left), _Binds.ATOM
        right = _within(last, _Binds.PRODUCT if binds else binds)
        # A product that starts with a minus needs brackets wherever a negative number does.
        return Row((left, Atom(sign, "operator"), right)), min(binds, leading)
    match name:
        case "divide":
            return Fraction(lay_out(first), lay_out(last)), _Binds.PRODUCT
        case "over":
            above, below = (_within(x, _Binds.POWER) for x in operands)
            return Row((above, SLASH, below)), _Binds.PRODUCT
        case "slope":
            top, bottom = (Row((_PARTIAL, _within(x, _Binds.ATOM))) for x in operands)
            return Fraction(top, bottom), _Binds.PRODUCT
        case "negate":
            return Row((Atom("−", "sign"), _within(first, _Binds.PRODUCT))), _Binds.SIGNED
        case "power":
            return Script(_within(first, _Binds.ATOM), above=lay_out(last)), _Binds.POWER
        case "exp":
            return Script(Atom("e", "letter"), above=lay_out(first)), _Binds.POWER
        case "abs":
            return Fenced(lay_out(first), "|", "|"), _Binds.ATOM
        case "sqrt":
            return Root(lay_out(first)), _Binds.POWER
        case "index":
            indices = Fenced(_listed(operands[1:]), "[", "]")
            return Row((_within(first, _Binds.ATOM), indices)), _Binds.ATOM
        case "span":
            return Row((lay_out(first), _COLON, lay_out(last))), _Binds.ATOM
        case "onward":
            return Row((lay_out(first), _COLON)), _Binds.ATOM
        case "up_to":
            return Row((_COLON, lay_out(last))), _Binds.ATOM
        case "copy":
            return _box(first)
    return Row((Atom(name, "word"), Fenced(_listed(operands)))), _Binds.ATOM


def _listed(operands: tuple[Formula, ...]) -> Row:
    return Row(tuple(box for x in operands for box in (Atom(", ", "sign"), lay_out(x)))[1:])


def _word(text: str) -> Atom:
    text = " ".join(GREEK.get(part, part) for part in text.split("_"))
    return Atom(text, "letter" if len(text) == 1 else "word")


def _indices(numbers: list[str]) -> Atom | None:
    joiner = "" if all(len(number) == 1 for number in numbers) else ","
    return Atom(joiner.join(numbers), "number") if numbers else None


def _symbol(table: Tensor) -> Box:
    """`w2_1_3` as w⁽²⁾₁₃, `dz1_2` as ∂L/∂z⁽¹⁾₂, a whole table as a capital."""
    if table.origin and table.origin.symbol:
        return _name(table.origin.symbol)
    if table.layer is not None:
        letter = _LETTERS.get(table.name, table.name)
        if table.name in COUNTS and len(letter.removeprefix("d")) == 1:
            letter = letter[:-1] + letter[-1].upper()
        box: Box = _in_layer(letter, table.layer if table.name in COUNTS else 0, [])
    elif table.in_model:
        box = _symbol(LOSS) if table.name == "loss" else _name(table.name)
    elif matrix := match_matrix(table.name):
        box = _marked(_symbol(matrix[0]), table.name)
    elif (cell := _CELL_OF_A_MATRIX.fullmatch(table.name)) and match_matrix(cell[1] + cell[2]):
        box = _in_layer(cell[1], int(cell[2]), cell[3].split("_"))
    elif quantity := Quantity.match(table.name):
        box = _marked(_quantity(quantity), table.name)
    else:
        box = _name(table.name)
    return Row((Atom("new ", "word"), box)) if table.updated else box


def _name(name: str) -> Box:
    if indexed := _INDEXED.fullmatch(name):
        return Script(_word(indexed[1].rstrip("_")), _indices(indexed[2].split("_")))
    return _word(name)


def _in_layer(letter: str, layer: int, indices: list[str]) -> Box:
    above = Fenced(Atom(str(layer), "number")) if layer else None
    return Script(_word(letter), _indices(indices), above) if layer or indices else _word(letter)


def _quantity(quantity: Quantity) -> Box:
    if quantity.kind.startswith("d"):
        by = _quantity(Quantity(quantity.kind[1:], quantity.indices))
        return Fraction(Row((_PARTIAL, _symbol(LOSS))), Row((_PARTIAL, by)))
    indices = list(map(str, quantity.indices))
    layer = int(indices.pop(0)) if len(indices) > 1 else 0
    return _in_layer(_LETTERS.get(quantity.kind, quantity.kind), layer, indices)


def _marked(box: Box, name: str) -> Box:
    mark = re.search("[#@].*", name)
    return Row((box, Atom(mark[0], "word"))) if mark else box
