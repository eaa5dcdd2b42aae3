"""What a lesson is made of, once its file has been read."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from tracer.data.settings import BUILT_IN, Data
from tracer.engine.activations import ACTIVATIONS
from tracer.engine.losses import CROSS_ENTROPIES
from tracer.engine.network import Dense, Network
from tracer.engine.optimisers import Training
from tracer.formula.evaluate import Matrix
from tracer.formula.grammar import FUNCTIONS
from tracer.formula.names import X, Y
from tracer.formula.numbers import on_paper
from tracer.formula.tree import Table
from tracer.lesson.seeded import draw_weights

if TYPE_CHECKING:
    from tracer.data.piles import Pile

MOST_WEIGHTS = 2_000_000
MOST_PRODUCTS = 20_000_000  # weights × examples, in one batch on paper

Row = tuple[Decimal, ...]
Words = Literal["standard", "pencil"]

# What an author's formulas may call: the plain functions and every activation.
LESSON_FUNCTIONS = FUNCTIONS | {name: (1, rule.forward) for name, rule in ACTIVATIONS.items()}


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
    memory: tuple[tuple[Table, Matrix], ...] = ()


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    words: Words = "standard"
    digits: int = 3
    seed: int = 42
    input_names: tuple[str, ...] = ()
    output_names: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    layers: tuple[Layer, ...] = ()
    examples: tuple[Example, ...] = ()
    data: Data | None = None
    loss: str | None = None  # as typed; `network.loss` is the one in force
    reduction: str = "mean"
    training: Training = field(default_factory=Training)
    resume: Resume = field(default_factory=Resume)

    @property
    def input_count(self) -> int:
        if not self.data:
            return len(self.examples[0].inputs)
        if isinstance(self.data.source, str):
            return BUILT_IN[self.data.source].features
        return int(self._study_pile().inputs.shape[1])

    @property
    def example_count(self) -> int:
        """How many there are to learn from."""
        return len(self._study_pile() if self.data else self.examples)

    @property
    def data_version(self) -> object:
        """For the keys of caches: it changes when the file behind the data does."""
        return self._study_pile() if self.data else None

    def _study_pile(self) -> Pile:
        from tracer.lesson.piles import piles_of

        return piles_of(self).train

    @property
    def loss_in_force(self) -> str | None:
        if self.loss or not (self.data or self.examples[0].target):
            return self.loss
        gives_chances = self.layers[-1].activation in CROSS_ENTROPIES
        return "cross_entropy" if gives_chances else "mean_squared_error"

    @cached_property
    def network(self) -> Network:
        loss, dense, inputs = self.loss_in_force, [], self.input_count
        for number, layer in enumerate(self.layers, 1):
            dropout = on_paper(layer.dropout) if loss else Decimal(0)  # only training silences
            biased = layer.biases is not None
            dense.append(Dense(number, inputs, layer.units, layer.activation, biased, dropout))
            inputs = layer.units
        return Network(tuple(dense), loss, self.reduction)

    @cached_property
    def parameters(self) -> dict[Table, Matrix]:
        """The starting weights and biases."""
        tables = {}
        for layer, dense in zip(self.layers, self.network.layers, strict=True):
            tables[dense.table("w")] = layer.weights or draw_weights(self.seed, dense, layer.init)
            if layer.biases is not None:
                tables[dense.table("b")] = (layer.biases,)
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
        """The examples that come after this many updates: in file order, then starting over.

        Rows of data come in the order that training shuffles them into.
        """
        if self.data:
            from tracer.lesson.fast_forward import data_batch

            tables = data_batch(self.unworded, update)
            return tuple(map(Example, tables[X], tables[Y]))
        first = self.batch_start(update)
        return self.examples[first : first + self.batch_size]

    @cached_property
    def unworded(self) -> Lesson:
        """Only what bears on the numbers, so that a change of words recomputes nothing."""
        return replace(self, title="", words="standard", input_names=(), output_names=())
