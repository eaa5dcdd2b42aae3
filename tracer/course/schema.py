"""The keys of a lesson file, format 1."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    PlainValidator,
    ValidationInfo,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from tracer.core.decimals import LONGEST_WRITTEN
from tracer.course.data_keys import DataKeys
from tracer.course.model_keys import Init, ModelEntryKeys, TensorsKeys
from tracer.lesson.lesson import MOST_WEIGHTS
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.custom import MOST_ENTRIES
from tracer.nn.losses import loss_names
from tracer.nn.optimisers import OPTIMISERS
from tracer.pages.fields import (
    NUMBER_SCHEMA,
    Keys,
    Name,
    Number,
    OneOf,
    OrBare,
    Several,
    Text,
    key,
    number,
    whole,
    whole_number,
)
from tracer.pages.spec import Ask, Figures

FORMAT = 1
MOST_LAYERS = 100
MOST_EXAMPLES = 10_000
MOST_PAGES = 500
MOST_EPOCHS = 1_000_000
MOST_UPDATES_DONE = 10**9
_LARGEST_REMEMBERED_EXPONENT = 999  # memory that nothing feeds fades far below any typed number


def _batch_size(typed: Any) -> int | None:
    return None if str(typed).lower() == "all" else whole(1)(typed)


def _or_number(*words: str) -> WithJsonSchema:
    return WithJsonSchema({"anyOf": [{"enum": list(words)}, {"type": "number"}]})


Share = Annotated[Number, PlainValidator(lambda typed: _share(number(typed)))]


def _share(value: Decimal) -> Decimal:
    if not 0 <= value < 1:
        raise ValueError("needs a number from 0 up to, but not including, 1")
    return value


def _not_negative(value: Decimal) -> Decimal:
    if value < 0:
        raise ValueError("cannot be negative")
    return value


def _pair(values: tuple[Decimal, ...]) -> tuple[Decimal, ...]:
    if len(values) != 2:
        raise ValueError("needs two numbers, as in [0.9, 0.999]")
    return values


def _at_most_whole(value: Decimal) -> Decimal:
    if not 0 <= value <= 1:
        raise ValueError("needs a share from 0 to 1; 0 switches it off")
    return value


class LayerKeys(Keys):
    weights: tuple[tuple[Number, ...], ...] | None = key(
        "One row for each unit, but see `weights_by`.", None
    )
    units: Annotated[int, whole_number(1, MOST_WEIGHTS)] | None = key(
        "In place of `weights`: this many units, with seeded random weights and zero biases.", None
    )
    init: Init = key(
        "How `units` are drawn: `glorot`, `he`, or a number r for uniform ±r.", "glorot"
    )
    biases: Several[Number] | None = key(
        "One for each unit. Left out beside `weights`, the layer has none.", None
    )
    activation: Annotated[str, OneOf(ACTIVATIONS.keys)] = key("What bends each score.", "linear")
    dropout: Share = key("The share of the layer's outputs silenced in training.", Decimal(0))


class ExampleKeys(Keys):
    inputs: Several[Number] = key("The numbers that go in.")
    target: Several[Name] | None = key("The right answer: a number, a list or a class.", None)


class TrainingKeys(Keys):
    learning_rate: Number = key("How far each update moves.", Decimal("0.1"))
    optimizer: Annotated[str, OneOf(OPTIMISERS.keys)] = key("The rule for an update.", "sgd")
    momentum: Share = key("For sgd and rmsprop: v = momentum·v + g, then w − rate·v.", Decimal(0))
    weight_decay: Annotated[Number, AfterValidator(_not_negative)] | None = key(
        "This much of each weight and bias is added to its gradient. Left out, 0; adamw has 0.01.",
        None,
    )
    betas: Annotated[tuple[Share, ...], AfterValidator(_pair)] | None = key(
        "For adam and adamw: how much of each running average is kept. Left out, [0.9, 0.999].",
        None,
    )
    alpha: Share | None = key(
        "For rmsprop: how much of its running average is kept. Left out, 0.99.", None
    )
    eps: Annotated[Number, AfterValidator(_not_negative)] | None = key(
        "Added to the root that a step is divided by. Left out, 1e-8; adagrad has 1e-10.", None
    )
    batch_size: Annotated[int | None, PlainValidator(_batch_size), _or_number("all")] = key(
        "Examples in each update: a number, or `all`.", None
    )
    epochs: Annotated[int, whole_number(1, MOST_EPOCHS)] = key("Passes over the examples.", 1)
    freeze_biases: bool = key("Leave the biases as they are in an update.", False)


Remembered = Annotated[
    Decimal,
    PlainValidator(lambda typed: number(typed, _LARGEST_REMEMBERED_EXPONENT)),
    WithJsonSchema(NUMBER_SCHEMA),
]


class ResumeKeys(Keys):
    updates: Annotated[int, whole_number(0, MOST_UPDATES_DONE)] = key(
        "How many updates these weights have already had.", 0
    )
    memory: dict[str, Several[Several[Remembered]]] = key(
        "The optimiser's tables, such as `vw1`, each with a row for each unit.", {}
    )


class PretrainedKeys(Keys):
    model: Name = key("A GPT-2: a folder, or a name on the Hugging Face hub.")
    prompt: str = key("The words that it goes on from.")
    target: str | None = key("The right next token. Left out, its own guess.", None)


class NetworkKeys(Keys):
    """Keys that a lesson sets, and that any page may set again for itself."""

    digits: Annotated[int, whole_number(1, LONGEST_WRITTEN)] = key("Rounding on the paper.", 3)
    rounding: Annotated[str, OneOf("pencil", "table")] | None = key(
        "Round each line, or each cell once. Left out, `table` for data and for large draws.", None
    )
    seed: Annotated[int, whole_number(0, 2**32 - 1)] = key("Seeds all that is random.", 42)
    input_names: Several[Name] = key("A name for each input.", ())
    output_names: Several[Name] = key("A name for each output.", ())
    classes: Several[Name] = key("A name for each class. With one output, the second is 1.", ())
    weights_by: Annotated[str, OneOf("unit", "input")] = key(
        "What a row of `weights` is for.", "unit"
    )
    layers: Several[LayerKeys] = key("The network, first layer first.", ())
    model: dict[str, Annotated[ModelEntryKeys, OrBare("value")]] = key(
        "In place of `layers`: any computation, as names with numbers or formulas.",
        {},
        max_length=MOST_ENTRIES,
    )
    examples: Several[ExampleKeys] = key("The cases, in the order they are used.", ())
    data: DataKeys | None = key("In place of `examples`: a data set.", None)
    loss: Annotated[str, OneOf(loss_names)] | None = key("How wrong an answer is.", None)
    reduction: Annotated[str, OneOf("mean", "sum")] = key("How a batch's losses combine.", "mean")
    training: TrainingKeys | None = key("How the weights are updated.", None)
    resume: ResumeKeys | None = key("How far training has already got.", None)

    @field_validator("layers")
    @classmethod
    def _a_row_for_each_unit(
        cls, layers: tuple[LayerKeys, ...], info: ValidationInfo
    ) -> tuple[LayerKeys, ...]:
        if info.data.get("weights_by") != "input":
            return layers
        turned = []
        for n, layer in enumerate(layers, 1):
            if len(set(map(len, layer.weights or ()))) > 1:
                raise ValueError(
                    f"the rows of layer {n}'s weights differ in length; "
                    "with `weights_by: input`, each has a weight for every unit"
                )
            weights = layer.weights and tuple(zip(*layer.weights, strict=True))
            turned.append(layer.model_copy(update={"weights": weights}))
        return tuple(turned)


class LessonKeys(NetworkKeys):
    format: Annotated[int, whole_number(1)] = key("The version of this file format.", FORMAT)
    title: Name = key("The lesson's title. Left out, the file's name.", "")
    summary: Name = key("One line about it, for the menu.", "")
    credit: Text = key("Where its figures come from.", "")
    tensors: Annotated[TensorsKeys, OrBare("file")] | None = key(
        "The safetensors file that has the numbers of `stored` entries.", None
    )
    words: Annotated[str, OneOf("standard", "pencil")] = key("The vocabulary.", "standard")
    pretrained: PretrainedKeys | None = key("In place of `layers`: a published model.", None)
    expect: dict[str, Figures] = key("Quantities, and the figures that `check` holds them to.", {})
    ask: Ask = key("What a student must work out, with optional marks.", {})
    pin: Several[Name] = key("Quantities or matrices that stay in every variant, or `all`.", ())
    follow_through: Annotated[Number, AfterValidator(_at_most_whole)] = key(
        "The share of its marks that an answer earns by following from a wrong one.", Decimal(1)
    )
    symbols: bool = key("False hides quantity names and formulas in the app, until asked.", True)
    remarks: bool = key("False if what `check` would remark on is meant.", True)
    pages: tuple[Any, ...] = key("The pages. Left out, a trace and its proof.", ())

    @property
    def pins_all(self) -> bool:
        """`pin: all` holds every number but the entries that are marked `vary`."""
        return "all" in self.pin and "all" not in (self.model or ())

    @property
    def pinned(self) -> tuple[str, ...]:
        return tuple(name for name in self.pin if not (name == "all" and self.pins_all))

    @model_validator(mode="before")
    @classmethod
    def _hand_down_weights_by(cls, typed: Any) -> Any:
        """Each page is read on its own afterwards, and must know which way its weights lie."""
        if isinstance(typed, dict) and isinstance(pages := typed.get("pages"), list):
            for page in pages if typed.get("weights_by") else ():
                if isinstance(page, dict) and "layers" in page and not page.get("weights_by"):
                    page["weights_by"] = typed["weights_by"]
        return typed
