"""An author's own model: named numbers and formulas, with one tensor for each operation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from itertools import count
from math import prod

from tracer.core.evaluate import Matrix
from tracer.core.grammar import FUNCTIONS, Function
from tracer.core.held import Held
from tracer.core.shapes import shape_of, spoken
from tracer.core.tree import (
    ONE,
    Axis,
    Call,
    Dot,
    Formula,
    Op,
    Role,
    Shape,
    Sheet,
    Tensor,
    enter_rule,
    is_view,
    layout_of,
    ln,
    nodes,
    rewrite,
    tensors_in,
    total,
)
from tracer.core.views import Shaped, selected, stacked
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.layers.layer import LayerCall, Parts, back_through, part_of, whole
from tracer.nn.layers.lowering import LAYER_FUNCTIONS, LayerLowering, in_time, lowered_as
from tracer.nn.losses import Exit, loss_fault, loss_for
from tracer.nn.model import Graph, Model
from tracer.nn.names import LOSS, OWN_LOSS, X, Y, entry_cell
from tracer.nn.stretching import Stretching
from tracer.refusal import Fault, Refusal, counted, suggestion

MOST_ENTRIES = 1000
MOST_OPERATIONS = 20_000_000  # in one forward pass
MOST_OPERATIONS_IN_FLOATS = 10_000_000_000
_MOST_MOVES_OF_TOKENS = 60
OWN = "own"  # the name of a loss that is an entry


def model_functions() -> dict[str, Function | None]:
    """An activation stays whole until it is lowered, so that it keeps its declared slope."""
    activations = {name: (1, partial(_called, name)) for name in ACTIVATIONS}
    return FUNCTIONS | LAYER_FUNCTIONS | activations | {"cross_entropy": None}


def _called(name: str, operand: Formula) -> Call:
    return Call(name, (operand,))


@dataclass(frozen=True)
class Entry:
    """A `formula`, or numbers of a `shape`. Learnt ones that are left out are drawn by `init`."""

    name: str
    formula: Formula | None = None
    shape: Shape = ()
    numbers: Matrix | None = None
    learn: bool = False
    init: str | Decimal = "glorot"

    @property
    def tensor(self) -> Tensor:
        """Of an entry that has no formula."""
        role = Role.PARAMETER if self.learn else Role.CONSTANT
        return Tensor(self.name, role=role, shape=self.shape)

    @property
    def activation(self) -> str:
        """The one that its formula ends with."""
        is_one = isinstance(self.formula, Call) and self.formula.name in ACTIVATIONS
        return self.formula.name if is_one and isinstance(self.formula, Call) else "linear"


@dataclass(frozen=True)
class Custom(Model):
    """With `inputs`, the batch is X, and with `targets` also Y. `loss` is `OWN` or a named one."""

    entries: tuple[Entry, ...]
    inputs: int = 0
    targets: int = 0
    loss: str | None = None
    reduction: str = "mean"
    most_operations: int = MOST_OPERATIONS

    @property
    def parameters(self) -> list[Tensor]:
        return [entry.tensor for entry in self.entries if entry.learn]

    @property
    def weight_count(self) -> int:
        return max(1, sum(prod(entry.shape) for entry in self.entries if entry.learn))

    @cached_property
    def _built(self) -> dict[int, Builder]:
        return {}

    def __getstate__(self) -> dict[str, object]:
        """A worker builds its own graphs, whose declared slopes are functions."""
        return {name: value for name, value in vars(self).items() if name != "_built"}

    def built(self, rows: int) -> Builder:
        if rows not in self._built:
            self._built[rows] = Builder(self, rows)
        return self._built[rows]

    def products(self, rows: int) -> int:
        return max(1, self.built(rows).operations)

    def prediction(self, rows: int) -> Tensor | None:
        return self.built(rows).entries.get("output")

    def graph(self, rows: int, examples: int | None = None) -> Graph:
        assert examples in (None, rows), "an author's formulas may mix the rows of a batch"
        return self.built(rows).graph

    def backward(self, rows: int, examples: int | None = None) -> Sheet:
        built, start = self.built(rows), LOSS.gradient
        named = (*built.entries.values(), *filter(has_gradient, built.inner.values()))
        others = tuple(tensor for tensor in named if tensor != LOSS)
        sheet: Sheet = {start: ONE, **self.graph(rows, examples).backward(LOSS, start, also=others)}
        for tensor, steps in built.in_time.items():
            blames = [Shaped(step.gradient, step.shape or ()) for step in steps]
            sheet[tensor.gradient] = stacked(blames).formula
        return sheet


def has_gradient(tensor: Tensor) -> bool:
    part = part_of(tensor)
    return not part or part.kind not in part.layer.bypassed


class Builder(LayerLowering):
    """`entries` has the tensor of each name, and `owners` the entry that each rule is part of.

    `inner` has the tensors inside the `layers`, by name. Those `in_time` stack one for each step.
    """

    def __init__(self, model: Custom, rows: int) -> None:
        self.graph, self._model = Graph(), model
        self.entries: dict[str, Tensor] = {}
        self._names = {entry.name for entry in model.entries}
        self.layers: list[Parts] = []
        self.inner: dict[str, Tensor] = {}
        self.in_time: dict[Tensor, list[Tensor]] = {}
        self.owners: dict[Tensor, str] = {}
        self.formulas: dict[str, Formula] = {}  # as they are to be written
        self._shapes: dict[Tensor, Shape] = {}
        self._layouts = dict(self.graph.given)
        self._shown: dict[Formula, Formula] = {}
        self._activated: dict[Tensor, tuple[str, Tensor]] = {}
        self.operations, self.stretching = 0, Stretching()
        for name, tensor, width in (("X", X, model.inputs), ("Y", Y, model.targets)):
            if width:
                self._give(name, tensor, (rows, width))
        for entry in model.entries:
            try:
                self._add(entry)
            except Refusal as refusal:
                raise refusal.under("model", entry.name) from None
        if model.loss not in (None, OWN):
            self._add_named_loss(rows)

    def shape(self, name: str) -> Shape:
        return self._shapes[self.entries.get(name) or self.inner[name]]

    def _give(self, name: str, tensor: Tensor, shape: Shape) -> None:
        self.entries[name], self._shapes[tensor] = tensor, shape
        self.graph.given[tensor] = self._layouts[tensor] = layout_of(shape)

    def _add(self, entry: Entry) -> None:
        if entry.name in self.entries:
            raise Refusal(f"{entry.name} already holds the batch; give this entry another name")
        if entry.formula is None:
            if entry.name == "loss":
                raise Refusal("the loss must be a formula of earlier entries")
            self._give(entry.name, entry.tensor, entry.shape)
            return
        self._entry, self._numbers = entry, count(1)
        self._parts: dict[Formula, Shaped] = {}
        self._has_matrices = False
        result = self.lower(entry.formula)
        if not (isinstance(result.formula, Tensor) and result.formula.name == entry.name):
            result = self._store(result, None)
        assert isinstance(result.formula, Tensor)
        self.entries[entry.name] = result.formula
        self.formulas[entry.name] = self._written(entry.formula)

    def _written(self, typed: Formula) -> Formula:
        """Two matrices that are multiplied cell by cell are marked, unlike a matrix product."""

        def unmarked(node: Formula) -> Formula:
            return node.named("") if isinstance(node, Op) and node.role == "pairwise" else node

        def marked(node: Formula) -> Formula:
            if not (isinstance(node, Op) and node.op == "multiply"):
                return node
            sides = (self._parts.get(rewrite(x, unmarked)) for x in node.operands)
            return node.named("pairwise") if all(x and x.size > 1 for x in sides) else node

        return rewrite(typed, marked) if self._has_matrices else typed

    def named(self, name: str) -> Shaped:
        if tensor := self.entries.get(name) or self.inner.get(name):
            is_stack = tensor in self.in_time  # whose blame must reach the steps themselves
            return Shaped(self.graph.rules[tensor] if is_stack else tensor, self._shapes[tensor])
        known = (x for names in (self.entries, self.inner) for x in names if name.startswith(x))
        if found := entry_cell(name, {x: self.shape(x) for x in known}):
            return selected(self.named(found[0]), found[1])
        if name == self._entry.name:
            raise Refusal(f"{name} is made from itself; a formula may use only earlier entries")
        if any(entry.name == name for entry in self._model.entries):
            raise Refusal(
                f"{name} comes later, and a formula may use only earlier entries; move it up, "
                "or break the cycle if they are made from each other"
            )
        if name in ("X", "Y"):
            raise Refusal(f"there is no {name}; it comes from `examples` or `data`")
        advice = suggestion(name, self.entries) if self.entries else "give it an entry first"
        raise Refusal(f'there is no "{name[:40]}" in this model; {advice}')

    def numbers(self, name: str) -> Sequence[Decimal] | None:
        self.named(name)
        fixed = (x.numbers for x in self._model.entries if x.name == name and not x.learn)
        rows = next(fixed, None)
        return [number for row in rows for number in row] if rows else None

    def lower(self, typed: Formula) -> Shaped:
        """A part that a formula repeats is worked out once."""
        if typed not in self._parts:
            self._parts[typed] = super().lower(typed)
            self._has_matrices |= self._parts[typed].size > 1
        return self._parts[typed]

    def kept(self, result: Shaped, typed: Formula) -> Shaped:
        stored = self._store(result, None if typed == self._entry.formula else typed)
        match typed:
            case Op(_, operands):
                self.stretching.paired(list(map(self.lower, operands)), stored, self._entry.name)
            case Call(_, (of,), (("axis", axis),)):
                self.stretching.folded(self.lower(of), self.whole(axis), stored)
        return stored

    def call(self, call: Call) -> Shaped:
        if call.name == "cross_entropy":
            return self._cross_entropy(call)
        if call.name not in ACTIVATIONS:
            return super().call(call)
        (typed,), rule = call.arguments, ACTIVATIONS[call.name]
        score = self.lower(typed)
        z = (
            score.formula
            if isinstance(score.formula, Tensor)
            else self._store(score, typed).formula
        )
        result = self.kept(Shaped(rule.forward(z), score.shape), call)
        a = result.formula
        assert isinstance(z, Tensor) and isinstance(a, Tensor)
        self.graph.declared[a] = partial(back_through, call.name, z, a)
        self._activated[a] = call.name, z
        return result

    def _cross_entropy(self, call: Call) -> Shaped:
        """The named loss, for a model whose targets are an entry. Of several rows, the mean."""
        sides = list(map(self.lower, call.arguments))
        a, y = sides[0].formula, sides[-1].formula
        activation, z = self._activated.get(a, ("", X)) if isinstance(a, Tensor) else ("", X)
        is_loss = self._entry.name == "loss" and call == self._entry.formula
        if not (is_loss and len(sides) == 2 and isinstance(a, Tensor) and activation == "softmax"):
            raise Refusal("write `loss: cross_entropy(p, truth)`, where p is softmax(…)")
        fixed = (x.numbers for x in self._model.entries if x.tensor == y and not x.learn)
        shares, (rows, width) = next(fixed, None), self._layouts[a]
        if not (shares and layout_of(sides[1].shape) == (rows, width) and _are_shares(shares)):
            raise Refusal(
                "cross_entropy takes rows of chances, and for each as many fixed shares that add "
                "up to 1; for `examples` or `data`, use the lesson's `loss` key"
            )
        rule, out, own = loss_for(call.name, activation), Exit(z, a, y, width), LOSS
        if rows > 1:
            own = Tensor("loss part", role=Role.LOSS, shape=(rows, 1), meaning=Tensor("row's loss"))
        self._enter(own, Shaped(rule.value(out), own.shape or ()), a)
        if rows > 1:
            self._enter(LOSS, Shaped((total(own, Axis.DOWN) / rows).named("batch_mean"), ()), LOSS)
        declared = rule.declared(out, own, own.gradient)
        self.graph.declared |= declared
        self.graph.declared[own] = lambda blame: [*declared[own](blame), (y, blame * -ln(a))]
        return Shaped(LOSS, ())

    def is_of_batch(self, tokens: Formula) -> bool:
        return is_view(tokens) and {X, Y}.issuperset(tensors_in(self.of_batch(tokens)))

    def of_batch(self, tokens: Formula) -> Formula:
        """With the entries that only show the batch's cells spelt out."""
        return rewrite(tokens, lambda node: self._shown.get(node, node))

    def enter_layer(self, layer: LayerCall, call: Call) -> Shaped:
        name = self._entry.name
        result = Tensor(name, role=Role.LOSS if name == "loss" else Role.VALUE)
        if call != self._entry.formula or name == "loss":
            part = f"{name} part {next(self._numbers)}"
            result = replace(result, name=part, meaning=self._written(call))
        taken = self._names | self.inner.keys()
        parts = lowered_as(layer, call, result, name, taken)
        for tensor, rule in parts.rules.items():
            self._enter(tensor, Shaped(rule, whole(tensor).shape), tensor)
        self.layers.append(parts)
        self.graph.declared |= parts.declared
        self.inner |= parts.inner
        for stack, steps in in_time(parts).items():
            every = stacked(list(map(whole, steps)))
            tensor = self.inner[stack] = Tensor(stack, role=result.role, shape=every.shape)
            self._enter(tensor, every, tensor)
            self.in_time[tensor] = steps
        self._has_matrices = True
        return whole(parts.result)

    def _store(self, result: Shaped, meaning: Formula | None) -> Shaped:
        """With no `meaning`, it is the entry itself."""
        name, is_loss = self._entry.name, self._entry.name == "loss"
        role = Role.LOSS if is_loss else Role.VALUE
        if meaning is not None:
            name, meaning = f"{name} part {next(self._numbers)}", self._written(meaning)
        elif is_loss and result.size > 1:
            raise Refusal(
                f"the loss must be one number, but this is {spoken(result.shape)}; "
                "put sum(…) or mean(…) around it"
            )
        is_whole_loss = is_loss and meaning is None
        tensor = (
            LOSS if is_whole_loss else Tensor(name, None, False, role, None, result.shape, meaning)
        )
        self._enter(tensor, result, Tensor(name, role=role))
        return Shaped(tensor, result.shape)

    def _enter(self, tensor: Tensor, result: Shaped, asides_of: Tensor) -> None:
        added: Sheet = {}
        enter_rule(added, asides_of, result.formula)
        added[tensor] = added.pop(asides_of)
        for each, rule in added.items():
            if each not in self.graph.rules:
                self.graph.rules[each], self.owners[each] = rule, self._entry.name
                self._layouts[each] = shape_of(rule, self._layouts)
        self._shapes[tensor] = result.shape
        if self.is_of_batch(result.formula):
            shown = self.of_batch(result.formula)
            if len(list(nodes(shown))) <= _MOST_MOVES_OF_TOKENS:
                self._shown[tensor] = shown
        dots = (node for node in nodes(result.formula) if isinstance(node, Dot))
        terms = max((shape_of(dot.left, self._layouts)[1] for dot in dots), default=1)
        self.operations += result.size * terms
        if self.operations > (most := self._model.most_operations):
            raise Refusal(f"the model passes the limit of {most:,} operations here")

    def _add_named_loss(self, rows: int) -> None:
        """Each example's own, by the lesson's `loss` key, and then the batch's."""
        model, output = self._model, self.entries.get("output")
        assert model.loss
        if not output:
            raise _at("loss", f"{model.loss} needs an entry called output, for the prediction")
        width = model.targets or 1
        if self._layouts[output] != (rows, width):
            has = f"{spoken(self._shapes[output])} for {counted(rows, 'example')}"
            said = f"output is {has}; it needs a row of {width} for each, as the targets have"
            if width == 1 and self._shapes[output] == (rows,):
                said += ", so give the last weights as a column, such as [[0.5], [-1]]"
            raise Refusal(Fault(said, key=("model", "output")))
        activation, z = self._activated.get(output, ("linear", output))
        if needed := loss_fault(model.loss, activation):
            calls = " or ".join(f"{name}(…)" for name in needed.split(" or "))
            raise _at("loss", f"{model.loss} needs output to be {calls}")
        rule, out = loss_for(model.loss, activation), Exit(z, output, Y, width)
        own = LOSS if rows == 1 else OWN_LOSS
        self._entry = Entry("loss")
        self._enter(own, Shaped(rule.value(out), (rows, 1)), output)
        if rows > 1:
            summed = total(OWN_LOSS, Axis.DOWN)
            is_mean = model.reduction == "mean"
            self._enter(
                LOSS, Shaped((summed / rows).named("batch_mean") if is_mean else summed, ()), LOSS
            )
        self.entries["loss"], self._shapes[LOSS] = LOSS, ()
        self.graph.declared |= rule.declared(out, own, own.gradient)


def _are_shares(rows: Matrix) -> bool:
    if isinstance(rows, Held):
        return bool(rows.array.min() >= 0 and abs(rows.array.sum(1) - 1).max() < 1e-6)
    return all(min(row) >= 0 and sum(map(Fraction, row)) == 1 for row in rows)


def _at(key: str, message: str) -> Refusal:
    return Refusal(Fault(message, key=(key,)))
