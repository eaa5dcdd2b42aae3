"""Seeded random models, each as lesson text and as calls that any array library can make."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from math import prod
from operator import add, matmul, mul, sub, truediv
from pathlib import Path
from random import Random

import numpy as np
from reference import CELL_BY_CELL, Reference, Unfit

from tracer.core.arrays import Program
from tracer.course.load import read


@dataclass
class Term:
    text: str
    work: Callable  # library, entries → its array
    value: np.ndarray  # by the reference

    @property
    def shape(self):
        return self.value.shape


class Graph:
    """`used` has a word for each kind of thing in it."""

    reference, most_cells = Reference(), 36

    def __init__(self, seed, formulas=6):
        self.draw, self.model, self.used = Random(seed), {}, set()
        self.given, self.formulas, self._named = {}, {}, []
        self._give(self._shape())
        while len(self.formulas) < formulas:
            with suppress(Unfit):
                self._enter(f"t{len(self.formulas)}", self._formula())
        while "loss" not in self.formulas:
            with suppress(Unfit):
                self._enter("loss", self._loss())

    def made(self, template, function, *operands):
        def work(library, entries):
            return library.whole(function(library, *(x.work(library, entries) for x in operands)))

        value = self.reference.whole(function(self.reference, *(x.value for x in operands)))
        if value.ndim > 4 or value.size > self.most_cells:
            raise Unfit
        return Term(template.format(*(x.text for x in operands)), work, value)

    def document(self, **keys):
        return read(json.dumps({"model": self.model, **keys}), Path("graph.yaml"))

    def worked(self, library):
        """Each entry's array."""
        entries = {name: library.array(numbers) for name, numbers in self.given.items()}
        for name, term in self.formulas.items():
            entries[name] = library.own(term.work(library, entries))
        return entries

    def _formula(self):
        term, kinds = self.draw.choice(self._named[-4:]), set()
        for _ in range(self.draw.randint(1, 3)):
            makers = (self._function, self._pair, self._fold, self._view, self._product)
            kind, term = self.draw.choice(makers)(term)
            kinds.add(kind)
        self.used |= kinds
        return term

    def _loss(self):
        """Every cell of the later entries counts, each by a weight of its own."""
        entries = [x for x in self._named if x.text in self.formulas][-3:]
        pairs = [x for entry in entries for x in (entry, self._give(entry.shape))]

        def weighed(library, *arrays):
            waves = (library.call("sin", x) for x in arrays[::2])
            return sum(library.whole(x * w).sum() for x, w in zip(waves, arrays[1::2], strict=True))

        return self.made(" + ".join(["sum(sin({}) * {})"] * len(entries)), weighed, *pairs)

    def _enter(self, name, term):
        self.model[name], self.formulas[name] = term.text, term
        self._name(name, term.value)

    def _name(self, name, value):
        self._named.append(Term(name, lambda _, entries: entries[name], value))
        return self._named[-1]

    def _give(self, shape):
        name = f"g{len(self.given)}"
        cells = [self.draw.randint(-1500, 2500) / 1000 for _ in range(prod(shape))]
        self.given[name] = numbers = np.reshape(cells, shape).tolist()
        self.model[name] = {"value": numbers, "learn": self.draw.random() < 0.5}
        return self._name(name, self.reference.array(numbers))

    def _shape(self):
        axes = self.draw.randint(0, 4)
        return tuple(self.draw.choice((1, 2, 2, 3) if axes < 4 else (1, 2, 2)) for _ in range(axes))

    def _of_shape(self, shape):
        """An entry that is there already, if one fits, so that values are shared."""
        fitting = [x for x in self._named if x.shape == tuple(shape)]
        if len(shape) > 4 or prod(shape) > self.most_cells:
            raise Unfit
        is_shared = fitting and self.draw.random() < 0.75
        return self.draw.choice(fitting) if is_shared else self._give(tuple(shape))

    def _stretching(self, shape):
        """A shape that numpy pairs with this one."""
        draw = self.draw
        sizes = [draw.choice((n, n, 1) if n > 1 else (1, 2)) for n in shape]
        return draw.choice([sizes, sizes[draw.randint(0, len(sizes)) :], [2, *sizes]])

    def _function(self, x):
        name = self.draw.choice([*CELL_BY_CELL, "softmax", "negate", "power", "numbers"])
        if name == "negate":
            return name, self.made("(-{})", lambda _, a: -a, x)
        if name == "power":
            n = self.draw.choice([2, 3, -1, 1.5])
            return name, self.made(f"({{}}^{n})", lambda _, a: a**n, x)
        if name == "numbers":
            return name, self.made("(3 * {} / 4 - 2)", lambda _, a: a * 3 / 4 - 2, x)
        if name == "softmax" and not x.shape:
            raise Unfit
        return name, self.made(name + "({})", lambda library, a: library.call(name, a), x)

    def _pair(self, x):
        pair = self.draw.sample([x, self._of_shape(self._stretching(x.shape))], 2)
        sign = self.draw.choice([*"+-*/^", "max", "min"])
        if sign == "max":
            return sign, self.made(
                "max({}, {})", lambda library, a, b: library.maximum(a, b), *pair
            )
        if sign == "min":
            return sign, self.made(
                "min({}, {})", lambda library, a, b: -library.maximum(-a, -b), *pair
            )
        function = {"+": add, "-": sub, "*": mul, "/": truediv, "^": pow}[sign]
        return sign, self.made(f"({{}} {sign} {{}})", lambda _, a, b: function(a, b), *pair)

    def _fold(self, x):
        name, axes = (
            self.draw.choice(["sum", "mean", "largest", "total", "total_down"]),
            x.value.ndim,
        )
        if name.startswith("total"):
            if not axes or (name == "total_down" and axes != 2):
                raise Unfit
            along = -1 if name == "total" else 0
            return name, self.made(name + "({})", lambda _, a: a.sum(along, keepdims=True), x)
        axis = self.draw.choice([None, *range(-axes, axes)])

        def fold(library, a):
            a, along = (a.reshape(-1), 0) if axis is None else (a, axis)
            if name == "largest":
                return library.amax(a, along)
            return a.sum(along) / (a.shape[along] if name == "mean" else 1)

        if axis is None:
            return name, self.made(name + "({})", fold, x)
        return f"{name} along", self.made(f"{name}({{}}, axis={axis})", fold, x)

    def _view(self, x):
        draw, shape = self.draw, x.shape
        kind = draw.choice(["index", "rows", "stack", "join", "reshape", "flatten", "transpose"])
        if kind == "stack":
            parts = [x, *(self._of_shape(shape) for _ in range(draw.randint(1, 2)))]
            template = f"stack({', '.join(['{}'] * len(parts))})"
            return kind, self.made(template, lambda library, *each: library.stack(each), *parts)
        if kind == "flatten":
            return kind, self.made("flatten({})", lambda _, a: a.reshape(-1), x)
        if kind == "reshape":
            factor = draw.choice([n for n in (1, 2, 3, 4) if not prod(shape) % n])
            sizes = draw.sample([-1, factor, 1], 3)[:: draw.choice([1, -1])]
            template = f"reshape({{}}, {', '.join(map(str, sizes))})"
            return kind, self.made(template, lambda _, a: a.reshape(sizes), x)
        if len(shape) < 1 + (kind == "transpose"):
            raise Unfit
        if kind == "transpose":
            return kind, self.made("transpose({})", lambda _, a: a.swapaxes(-1, -2), x)
        if kind == "join":
            other = self._of_shape((*shape[:-1], draw.choice([shape[-1], 1, 2])))
            return kind, self.made(
                "join({}, {})", lambda lib, *both: lib.concatenate(both, -1), x, other
            )
        if kind == "rows":
            rows, name = draw.choices(range(shape[0]), k=3), f"rows{len(self.model)}"
            self.model[name] = [row + 1 for row in rows]
            return kind, self.made(f"{{}}[{name}]", lambda _, a: a[rows], x)
        typed, choices = zip(*map(self._index, shape[: draw.randint(1, len(shape))]), strict=True)
        return kind, self.made(f"{{}}[{', '.join(typed)}]", lambda _, a: a[choices], x)

    def _index(self, size):
        low, high = sorted(self.draw.choices(range(1, size + 1), k=2))
        return self.draw.choice(
            [
                (f"{low}", low - 1),
                (f"{low}:{high}", slice(low - 1, high)),
                (f"{low}:", slice(low - 1, None)),
                (f":{high}", slice(high)),
                (":", slice(None)),
            ]
        )

    def _product(self, x):
        draw, shape = self.draw, x.shape
        if not shape:
            raise Unfit
        kind, inner, width = (
            draw.choice(["list", "matrix", "stack", "dot"]),
            shape[-1],
            draw.randint(1, 3),
        )
        left = ("list", "matrix", "stack", "stack")[len(shape) - 1]
        if kind == "dot":
            rows = self._of_shape((width, inner))
            return kind, self.made("dot({}, {})", lambda _, a, b: a @ b.T, x, rows)
        if kind == "list" and inner == 1:  # a list is a row, if that fits
            row = self._of_shape((width,))
            return "column @ list", self.made("({} @ {})", lambda _, a, b: a @ b[None], x, row)
        stacks = self._stretching(shape[:-2]) or [1 if shape[:-2] else 2]
        right = {"list": (inner,), "matrix": (inner, width), "stack": (*stacks, inner, width)}[kind]
        term = self.made("({} @ {})", lambda _, a, b: matmul(a, b), x, self._of_shape(right))
        return f"{left} @ {kind}", term


def in_floats(run, names):
    """Each name's cells, by the program of numpy calls that training runs."""
    exact, tensors = run.exact(), {name: run.tensor(name)[0] for name in names}
    buffers = {table: np.array(rows, float) for table, rows in exact.given.items()}
    program = Program(exact.sheet, buffers, tensors.values())
    program.run()
    return {name: program[tensor].ravel() for name, tensor in tensors.items()}


def in_decimals(run, names):
    whole = run.exact().whole
    return {name: [x for row in whole(run.tensor(name)[0]) for x in row] for name in names}
