"""From a file's keys to a lesson, checking that the parts fit one another."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from math import prod
from pathlib import Path

from tracer.core.numbers import read_number
from tracer.course.model_keys import entries_of
from tracer.course.resume import resumed
from tracer.course.schema import (
    MOST_EXAMPLES,
    MOST_LAYERS,
    LayerKeys,
    NetworkKeys,
)
from tracer.course.yaml_tree import COMMA_ADVICE, Mapping, follow
from tracer.data.settings import BUILT_IN, Data, target_width
from tracer.lesson.checks import check_shapes
from tracer.lesson.edits import target_fault
from tracer.lesson.lesson import MOST_PRODUCTS, MOST_WEIGHTS, Example, Layer, Lesson, Row
from tracer.nn.custom import OWN
from tracer.nn.losses import loss_fault
from tracer.nn.optimisers import Training
from tracer.refusal import Fault, Refusal, counted, suggestion

MOST_SCORES = 2_000_000  # units × examples in one batch
_COPIED = "digits rounding seed input_names output_names classes loss reduction".split()


def assemble(keys: NetworkKeys, typed: Mapping, folder: Path) -> Lesson:
    """`typed` is the same keys as the file has them, for what their spacing gives away."""
    return _Assembly(keys, typed).lesson(folder)


def _transposed(by_input: bool, inputs: int, units: int) -> str:
    row, other = ("input", "unit") if by_input else ("unit", "input")
    rows, columns = (units, inputs) if by_input else (inputs, units)
    return (
        f"weights take one row per {row}, and these look transposed: "
        f"{counted(rows, 'row')} of {columns}, for {counted(inputs, 'input')}; "
        f"if each row is for one {other}, set `weights_by: {other}`"
    )


class _Assembly:
    def __init__(self, keys: NetworkKeys, typed: Mapping) -> None:
        self.keys, self.typed = keys, typed
        self.faults: list[Fault] = []

    def fault(self, message: str, *key: str | int) -> None:
        if self._is_tight(*key):
            message += f". If these are decimal commas, {COMMA_ADVICE}"
        self.faults.append(Fault(message, key=key))

    def stop_at_faults(self) -> None:
        if self.faults:
            raise Refusal(*self.faults)

    def lesson(self, folder: Path) -> Lesson:
        keys = self.keys
        lesson = Lesson(
            **{name: getattr(keys, name) for name in _COPIED},
            data=keys.data.settings(folder) if keys.data else None,
            training=self._training(),
        )
        if not (keys.layers or keys.model):
            if keys.resume:
                self.fault("resume belongs beside the trained `layers` or `model`", "resume")
            self.stop_at_faults()
            return lesson
        self._check_presence()
        self.stop_at_faults()
        lesson = self._with_model(lesson) if keys.model else self._with_layers(lesson)
        if keys.resume and "resume" in self.typed:
            return resumed(lesson, keys.resume)
        starts_afresh = "layers" in self.typed or "model" in self.typed  # a page's own network
        if keys.resume and not starts_afresh:
            return resumed(lesson, keys.resume, inherited=True)
        return lesson

    def _with_layers(self, lesson: Lesson) -> Lesson:
        inputs = self._input_count(lesson.data)
        lesson = replace(lesson, layers=self._layers(inputs))
        self._check_names(inputs, lesson.layers[-1].units)
        lesson = replace(lesson, examples=self._examples(lesson.layers[-1].units))
        self._check_loss(lesson)
        self.stop_at_faults()
        if not lesson.data:
            self._check_work(lesson)
        return lesson

    def _with_model(self, lesson: Lesson) -> Lesson:
        keys = self.keys
        lesson = replace(lesson, model=entries_of(keys.model), captions=keys.model)
        given = (entry for entry in lesson.model if not keys.model[entry.name].stored)
        if sum(prod(entry.shape) for entry in given) > MOST_WEIGHTS:
            self.fault(f"the model passes the limit of {MOST_WEIGHTS:,} given numbers", "model")
        if "loss" in keys.model and keys.loss:
            self.fault("the model has a loss entry of its own; leave out one of the two", "loss")
        if keys.examples:
            outputs = self._target_width(lesson)
            self._check_names(len(keys.examples[0].inputs), outputs or None)
            lesson = replace(lesson, examples=self._examples(outputs))
        if lesson.loss_in_force != OWN:
            self._check_targets(lesson)
        self.stop_at_faults()
        if not lesson.data:  # which is not read until it is wanted
            check_shapes(lesson)
        return lesson

    def _target_width(self, lesson: Lesson) -> int:
        typed, classes = self.keys.examples[0].target or (), self.keys.classes
        if len(typed) != 1 or typed[0].casefold() not in map(str.casefold, classes):
            return len(typed)
        return target_width(len(classes), lesson.last_activation == "softmax")

    def _check_presence(self) -> None:
        keys = self.keys
        if keys.layers and keys.model:
            self.fault("give layers or a model, not both", "model")
        if (keys.examples and keys.data) or (keys.layers and not (keys.examples or keys.data)):
            both = "give examples or data, not both"
            none = "a network needs examples to trace; add `examples: [{inputs: [1, 2]}]`"
            self.fault(both if keys.data else none, "data" if keys.data else "layers")
        for name, most in (("layers", MOST_LAYERS), ("examples", MOST_EXAMPLES)):
            if len(getattr(keys, name)) > most:
                self.fault(f"there are more {name} than the limit of {most:,}", name)
        for n, example in enumerate(keys.examples):
            if not example.inputs:
                self.fault("inputs is empty; give at least one number", "examples", n, "inputs")
        for n, layer in enumerate(keys.layers):
            if not (layer.units or (layer.weights and all(layer.weights))):
                self.fault("a layer needs weights, one row for each unit, or units", "layers", n)

    def _training(self) -> Training:
        if not (keys := self.keys.training):
            return Training()
        if keys.learning_rate < 0:
            self.fault("the learning rate cannot be negative", "training", "learning_rate")
        training = Training(**dict(keys))
        for name, why in training.misplaced().items():
            self.fault(why, "training", name)
        return training

    def _input_count(self, data: Data | None) -> int | None:
        if data:
            return BUILT_IN[data.source].features if isinstance(data.source, str) else None
        return len(self.keys.examples[0].inputs)

    def _layers(self, inputs: int | None) -> tuple[Layer, ...]:
        layers, weights = [], 0
        for n, keys in enumerate(self.keys.layers):
            units = len(keys.weights or ()) or keys.units or 0
            if (weights := weights + units * (inputs or 1)) > MOST_WEIGHTS:
                self.fault(f"the network passes the limit of {MOST_WEIGHTS:,} weights", "layers", n)
                self.stop_at_faults()
            units = self._check_layer(n, keys, inputs, units)
            biases = keys.biases if keys.weights or keys.biases else (Decimal(0),) * units
            layers.append(
                Layer(units, keys.activation, keys.weights, biases or None, keys.init, keys.dropout)
            )
            inputs = units
        return tuple(layers)

    def _check_layer(self, n: int, keys: LayerKeys, inputs: int | None, units: int) -> int:
        """Returns how many units the author meant, so that one slip is reported once."""
        widths = [len(row) for row in keys.weights or ()]
        inputs = inputs or (widths[0] if widths else 1)
        if widths and set(widths) != {inputs}:
            even, by_input = len(set(widths)) == 1, self.keys.weights_by == "input"
            if even and n == 0 and inputs > widths[0] and self._is_tight("examples", 0, "inputs"):
                message = f"there are {inputs} inputs, but each unit takes {widths[0]}"
                self.fault(message, "examples", 0, "inputs")
            elif even and units == inputs and not self._is_tight("layers", n, "weights", 0):
                self.fault(_transposed(by_input, inputs, widths[0]), "layers", n, "weights")
                units = widths[0]
            elif by_input:
                has = f"{counted(widths[0], 'row')} for {counted(inputs, 'input')}"
                message = f"weights has {has}; with `weights_by: input`, give one for each"
                self.fault(message, "layers", n, "weights")
            else:
                unit = next(k for k, width in enumerate(widths) if width != inputs)
                has = f"{counted(widths[unit], 'weight')} for {counted(inputs, 'input')}"
                message = f"unit {unit + 1} has {has}; give it one for each"
                self.fault(message, "layers", n, "weights", unit)
        if keys.units not in (None, units):
            self.fault(
                f"weights is for {counted(units, 'unit')}; remove units", "layers", n, "units"
            )
        if keys.biases and len(keys.biases) != units:
            has = f"{counted(len(keys.biases), 'bias')} for {counted(units, 'unit')}"
            self.fault(f"the layer has {has}; give one for each", "layers", n, "biases")
        if keys.dropout and n == len(self.keys.layers) - 1:
            message = "dropout would silence the answer itself; put it on an earlier layer"
            self.fault(message, "layers", n, "dropout")
        return units

    def _is_tight(self, *key: str | int) -> bool:
        """Whether the list at this key holds something like `0,5`."""
        return bool(getattr(follow(self.typed, key)[0], "tight", False))

    def _check_names(self, inputs: int | None, outputs: int | None) -> None:
        classes = outputs and max(2, outputs)
        wanted = {"input_names": inputs, "output_names": outputs, "classes": classes}
        for key, count in wanted.items():
            if (names := getattr(self.keys, key)) and count not in (None, len(names)):
                self.fault(f"{key} has {len(names)}, but this network needs {count}", key)
        if len({name.casefold() for name in self.keys.classes}) < len(self.keys.classes):
            self.fault("two classes have the same name; rename one", "classes")

    def _examples(self, outputs: int) -> tuple[Example, ...]:
        examples = []
        for n, keys in enumerate(self.keys.examples):
            first = self.keys.examples[0]
            if len(keys.inputs) != len(first.inputs):
                has = f"{counted(len(keys.inputs), 'input')}, but the first has {len(first.inputs)}"
                self.fault(f"this example has {has}", "examples", n, "inputs")
            if bool(keys.target) != bool(first.target):
                self.fault("give every example a target, or none of them", "examples", n)
            try:
                target = self._target(keys.target, outputs) if keys.target else None
            except ValueError as error:
                self.fault(f"target: {error}", "examples", n, "target")
                target = (Decimal(1), *[Decimal(0)] * (outputs - 1))
            examples.append(Example(keys.inputs, target))
        return tuple(examples)

    def _target(self, typed: tuple[str, ...], outputs: int) -> Row:
        classes = [name.casefold() for name in self.keys.classes]
        if len(typed) == 1 and typed[0].casefold() in classes:
            index = classes.index(typed[0].casefold())
            return tuple(Decimal(k == index) for k in range(max(2, outputs)))[-outputs:]
        if classes and typed[0][:1].isalpha():
            raise ValueError(f'"{typed[0]}" is not a class; {suggestion(typed[0], classes)}')
        target = tuple(map(read_number, typed))
        if len(target) != outputs:
            has = f"{counted(len(target), 'number')} for {counted(outputs, 'output')}"
            raise ValueError(f"it has {has}; give one for each, or name one of the `classes`")
        return target

    def _check_loss(self, lesson: Lesson) -> None:
        loss, last = lesson.loss_in_force, lesson.layers[-1]
        if needed := loss_fault(loss, last.activation):
            self.fault(f"{loss} needs a last layer of {needed}", "loss")
        elif loss == "output" and last.units > 1:
            self.fault("the loss `output` needs a last layer of one unit", "loss")
        else:
            self._check_targets(lesson)

    def _check_targets(self, lesson: Lesson) -> None:
        loss, activation = lesson.loss_in_force, lesson.last_activation
        has_targets = lesson.data or any(example.target for example in lesson.examples)
        if loss and (loss == "output") == bool(has_targets):
            self.fault(f"the loss {loss} {'takes no' if has_targets else 'needs a'} target", "loss")
        for n, example in enumerate(lesson.examples):
            if example.target and (fault := target_fault(example.target, loss, activation)):
                self.fault(fault, "examples", n, "target")

    def _check_work(self, lesson: Lesson) -> None:
        products = lesson.network.weight_count * lesson.batch_size
        scores = sum(layer.units for layer in lesson.layers) * lesson.batch_size
        if products > MOST_PRODUCTS or scores > MOST_SCORES:
            limit = f"{MOST_PRODUCTS:,} products and {MOST_SCORES:,} scores"
            self.fault(f"one batch passes the limit of {limit}; set a batch_size", "examples")
            self.stop_at_faults()
