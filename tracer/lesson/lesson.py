"""What a lesson is made of, once its file has been read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from decimal import Decimal
from functools import cached_property
from math import prod
from typing import TYPE_CHECKING, Any, Literal

from tracer.core.evaluate import Matrix
from tracer.core.grammar import FUNCTIONS
from tracer.core.held import ArrayMatrix, Held, as_matrix
from tracer.core.numbers import on_paper, spelt_alike
from tracer.core.tree import Tensor
from tracer.data.settings import BUILT_IN, Data, target_width
from tracer.lesson.seeded import draw_entry, draw_weights
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.custom import MOST_OPERATIONS, MOST_OPERATIONS_IN_FLOATS, OWN, Custom, Entry
from tracer.nn.layers.lowering import LAYER_FUNCTIONS
from tracer.nn.losses import CROSS_ENTROPIES
from tracer.nn.model import Model
from tracer.nn.network import Dense, Network
from tracer.nn.optimisers import Training, memory_letters
from tracer.refusal import Fault, Refusal, counted

if TYPE_CHECKING:
    from tracer.data.splits import Split, Splits

MOST_WEIGHTS = 2_000_000
MOST_PRODUCTS = 20_000_000  # weights × examples, in one batch on paper
MOST_WEIGHTS_CHANGED = 20_000_000
MOST_DRAWN_BY_PENCIL = 10_000

Row = Sequence[Decimal]  # a tuple, or an `ArrayRow`
Words = Literal["standard", "pencil"]

# What an author's formulas may call: the plain functions and every activation.
LESSON_FUNCTIONS = (
    FUNCTIONS | LAYER_FUNCTIONS | {name: (1, rule.forward) for name, rule in ACTIVATIONS.items()}
)


@dataclass(frozen=True)
class Layer:
    units: int
    activation: str = "linear"
    weights: Matrix | None = None  # None: drawn from the lesson's seed, by `init`
    biases: Row | None = None  # None: the layer has none
    init: str | Decimal = "glorot"
    dropout: Decimal = Decimal(0)


@dataclass(frozen=True)
class Example:
    inputs: Row
    target: Row | None = None


@dataclass(frozen=True)
class Resume:
    """Where training had got to when these weights were written down."""

    updates: int = 0
    memory: tuple[tuple[Tensor, Matrix], ...] = ()


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    words: Words = "standard"
    digits: int = 3
    rounding: str | None = None  # "pencil" or "table", as typed; see `follows_table_rule`
    seed: int = 42
    input_names: tuple[str, ...] = ()
    output_names: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    layers: tuple[Layer, ...] = ()
    model: tuple[Entry, ...] = ()  # in place of `layers`
    captions: Mapping[str, Any] = field(default_factory=dict, compare=False)  # each entry's keys
    examples: tuple[Example, ...] = ()
    data: Data | None = None
    loss: str | None = None  # as typed; `network.loss` is the one in force
    reduction: str = "mean"
    training: Training = field(default_factory=Training)
    resume: Resume = field(default_factory=Resume)

    def __eq__(self, other: object) -> bool:
        """Lessons are the keys of caches, so one that would be written differently differs."""
        return isinstance(other, Lesson) and all(
            spelt_alike(getattr(self, x.name), getattr(other, x.name))
            for x in fields(self)
            if x.compare
        )

    @property
    def has_network(self) -> bool:
        return bool(self.layers or self.model)

    @cached_property
    def follows_table_rule(self) -> bool:
        """Unless it says which, it does if its numbers come from data, an array or a large draw."""
        if self.rounding or self.data:
            return self.rounding != "pencil"
        given = (*(x.weights for x in self.layers), *(x.numbers for x in self.model))
        drawn = sum(prod(x.shape) for x in self.model if not (x.formula or x.numbers))
        if self.layers:
            pairs = zip(self.layers, self.dense.layers, strict=True)
            drawn = sum(x.units * x.inputs for layer, x in pairs if not layer.weights)
        return drawn > MOST_DRAWN_BY_PENCIL or any(isinstance(rows, Held) for rows in given)

    @cached_property
    def is_vast(self) -> bool:
        """Whether it has too many weights to edit, to train or to save."""
        return sum(prod(entry.shape) for entry in self.model) > MOST_WEIGHTS_CHANGED

    def by_rule_of(self, other: Lesson) -> Lesson:
        """An edit or a variant rounds as the lesson did that it comes from."""
        if self.follows_table_rule == other.follows_table_rule:
            return self
        return replace(self, rounding="table" if other.follows_table_rule else "pencil")

    @property
    def input_count(self) -> int:
        if not self.data:
            return len(self.examples[0].inputs) if self.examples else 0
        if isinstance(self.data.source, str):
            return BUILT_IN[self.data.source].features
        return int(self._training_split().inputs.shape[1])

    @property
    def example_count(self) -> int:
        """How many there are to learn from. A model with none is its own one example."""
        return len(self._training_split()) if self.data else len(self.examples) or 1

    @property
    def data_version(self) -> object:
        """For the keys of caches: it changes when the file behind the data does."""
        return self._training_split() if self.data else None

    def _training_split(self) -> Split:
        return splits_of(self).train

    @property
    def loss_in_force(self) -> str | None:
        if any(entry.name == "loss" for entry in self.model):
            return OWN
        if self.loss or not (self.data or (self.examples and self.examples[0].target)):
            return self.loss
        if self.last_activation == "step":
            return "mean_absolute_error"  # the share of wrong answers
        return "cross_entropy" if self.last_activation in CROSS_ENTROPIES else "mean_squared_error"

    @property
    def last_activation(self) -> str:
        outputs = self.layers or [entry for entry in self.model if entry.name == "output"]
        return outputs[-1].activation if outputs else "linear"

    @cached_property
    def network(self) -> Model:
        if not self.model:
            return self.dense
        if self.captions:  # so that the two build their graphs only once
            return self.unworded.network
        # Learnt numbers are no part of the rules, which every update and variant then shares.
        entries = tuple(replace(x, numbers=None) if x.learn else x for x in self.model)
        sizes = self.input_count, self.output_count
        most = (
            MOST_OPERATIONS_IN_FLOATS if self.data or self.follows_table_rule else MOST_OPERATIONS
        )
        return Custom(entries, *sizes, self.loss_in_force, self.reduction, most)

    @cached_property
    def dense(self) -> Network:
        """For what only `layers` can do."""
        if not self.layers:
            raise Refusal("this needs a network of `layers`")
        loss, dense, inputs = self.loss_in_force, [], self.input_count
        for number, layer in enumerate(self.layers, 1):
            dropout = on_paper(layer.dropout) if loss else Decimal(0)  # only training silences
            biased = layer.biases is not None
            dense.append(Dense(number, inputs, layer.units, layer.activation, biased, dropout))
            inputs = layer.units
        return Network(tuple(dense), loss, self.reduction)

    @property
    def dropping(self) -> list[Dense]:
        """The layers that training silences a part of."""
        return [layer for layer in self.dense.layers if layer.dropout] if self.layers else []

    @property
    def output_count(self) -> int:
        """How many numbers an example's target has, or would have."""
        if self.layers:
            return self.layers[-1].units
        if not self.data:
            return len(self.examples[0].target or ()) if self.examples else 0
        if isinstance(self.data.source, str):
            classes = BUILT_IN[self.data.source].classes
            return target_width(len(classes), self.last_activation == "softmax")
        return int(self._training_split().targets.shape[1])

    @property
    def is_regression(self) -> bool:
        """An author's own loss is of classes if it has some, or if the output is a chance."""
        if self.loss_in_force == OWN:
            return not self.classes and self.last_activation not in CROSS_ENTROPIES
        return not (self.loss_in_force in ("cross_entropy", "hinge") or self.is_perceptron)

    @property
    def is_perceptron(self) -> bool:
        """Whether it learns by the perceptron rule, which stands in for a step's slope of 0."""
        return self.last_activation == "step" and self.loss_in_force not in (None, OWN, "output")

    @cached_property
    def parameters(self) -> dict[Tensor, Matrix]:
        """The starting weights and biases, or a model's given numbers, learnt or not."""
        seed, as_array = self.seed, self.follows_table_rule
        if self.model:
            given = (entry for entry in self.model if entry.formula is None)
            return {x.tensor: x.numbers or draw_entry(seed, x, as_array) for x in given}
        tables = {}
        for layer, dense in zip(self.layers, self.dense.layers, strict=True):
            tables[dense.table("w")] = layer.weights or draw_weights(
                seed, dense, layer.init, as_array
            )
            if layer.biases is not None:
                tables[dense.table("b")] = as_matrix(layer.biases)
        return tables

    @property
    def batch_size(self) -> int:
        return min(self.training.batch_size or self.example_count, self.example_count)

    @property
    def batches_in_epoch(self) -> int:
        return -(-self.example_count // self.batch_size)

    def batch_start(self, update: int) -> int:
        return (self.resume.updates + update) % self.batches_in_epoch * self.batch_size

    def batch(self, update: int) -> tuple[Example, ...]:
        """The typed examples that come after this many updates: in order, then starting over."""
        first = self.batch_start(update)
        return self.examples[first : first + self.batch_size]

    @cached_property
    def unworded(self) -> Lesson:
        """Only what bears on the numbers, so that a change of words recomputes nothing."""
        return replace(
            self, title="", words="standard", input_names=(), output_names=(), captions={}
        )


def splits_of(lesson: Lesson) -> Splits:
    """Never downloads anything. Typed examples are all for study, as they stand."""
    from tracer.data.splits import (  # numpy, which a first frame does without
        load_splits,
        typed_splits,
    )

    if not lesson.has_network:
        raise Refusal("this lesson has no network; give it layers or a model, and examples or data")
    regression = lesson.is_regression
    if not lesson.data:
        numbered = () if regression else tuple(map(str, range(max(2, lesson.output_count))))
        examples = tuple((x.inputs, x.target or ()) for x in lesson.examples or [Example(())])
        return typed_splits(examples, lesson.classes or numbered)
    data = lesson.data
    if data.scale_target is None:
        # A scaled target is often negative or past 1, where other activations cannot follow.
        suits = regression and data.scale != "none" and lesson.last_activation == "linear"
        data = replace(data, scale_target=suits)
    splits = load_splits(
        data,
        seed=lesson.seed,
        outputs=lesson.output_count if lesson.layers else None,
        regression=regression,
        classes=lesson.classes,
        shares=lesson.last_activation == "softmax",
    )
    _check_width(lesson, len(splits.feature_names))
    return splits


def _check_width(lesson: Lesson, features: int) -> None:
    has, faults = f"the data has {counted(features, 'feature')}", []
    if lesson.layers and (typed := lesson.layers[0].weights) and len(typed[0]) != features:
        takes = f"each unit has {counted(len(typed[0]), 'weight')}"
        message = f"{has}, but {takes}; give one for each, or use `units`"
        faults.append(Fault(message, key=("layers", 0, "weights")))
    if (names := len(lesson.input_names)) not in (0, features):
        message = f"{has}, but input_names has {names}; leave it out to use the data's own"
        faults.append(Fault(message, key=("input_names",)))
    sizes = [layer.units for layer in lesson.layers]
    if sum(a * b for a, b in zip([features, *sizes], sizes, strict=False)) > MOST_WEIGHTS:
        message = f"{has}, so the network passes the limit of {MOST_WEIGHTS:,} weights"
        faults.append(Fault(f"{message}; use fewer units", key=("layers",)))
    if faults:
        raise Refusal(*faults)


def optimiser_tables(lesson: Lesson) -> list[Tensor]:
    """What an update keeps or makes for each parameter, as it is before that update."""
    rules = lesson.network.update(lesson.training) if lesson.network.loss else {}
    return [replace(table, updated=False) for table in rules if table.of]


def starting_state(lesson: Lesson) -> dict[Tensor, Matrix]:
    return lesson.parameters | starting_memory(lesson)


def starting_memory(lesson: Lesson) -> dict[Tensor, Matrix]:
    """Every table that the optimiser keeps. Another optimiser's memory means nothing to it."""
    memory, kept = {}, dict(lesson.resume.memory)
    moving = lesson.network.moving(lesson.training) if lesson.network.loss else []
    letters = memory_letters(lesson.training)
    for parameter in moving:
        for table in map(parameter.memory, letters):
            memory[table] = _zeros_like(lesson.parameters[parameter])
    shared = {table.of for table in kept} & set(moving)
    if any(table.of in shared for table in kept.keys() ^ memory.keys()):
        return memory
    return {table: kept.get(table, zeros) for table, zeros in memory.items()}


def _zeros_like(rows: Matrix) -> Matrix:
    if not isinstance(rows, ArrayMatrix):
        return ((Decimal(0),) * len(rows[0]),) * len(rows)
    import numpy as np

    return ArrayMatrix(np.broadcast_to(0.0, rows.array.shape), key="zeros")
