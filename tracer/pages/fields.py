"""The kinds of value in a lesson file. Every scalar arrives as the text that was typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Annotated, Any, NamedTuple, TypeVar
from unicodedata import normalize

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from tracer.core.evaluate import Matrix
from tracer.core.numbers import LARGEST_TYPED_EXPONENT, read_number
from tracer.core.tree import Shape
from tracer.refusal import suggestion

T = TypeVar("T")
LONGEST_TEXT = 20_000
NUMBER_SCHEMA = {"type": ["number", "string"]}


class Numbers(NamedTuple):
    """Typed numbers, laid out in rows, and the axes that their brackets gave them."""

    rows: Matrix
    shape: Shape


class Keys(BaseModel):
    """A mapping in a lesson file."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _empty_is_absent(cls, typed: Any) -> Any:
        if not isinstance(typed, dict):
            return typed
        return {k: v for k, v in typed.items() if v is not None or k not in cls.model_fields}


def key(description: str, default: Any = ..., **constraints: Any) -> Any:
    """A key of a lesson file, with the description that editors and the reference show."""
    return Field(default, description=description, **constraints)


def number(typed: Any, largest_exponent: int = LARGEST_TYPED_EXPONENT) -> Decimal:
    if not isinstance(typed, str):
        raise ValueError(f"needs one number, not {'a list' if isinstance(typed, list) else 'this'}")
    if re.fullmatch(r"[-+−.\d]+( +[-+−]?\.?\d[.\d]*)+", typed):
        raise ValueError(f'"{typed[:40]}" is several numbers; write a list, as in [1, 2]')
    return read_number(typed, largest_exponent)


def whole(least: int, most: int | None = None) -> Callable[[Any], int]:
    def read(typed: Any) -> int:
        value = number(typed)
        if value != value.to_integral_value() or value < least:
            raise ValueError(f"needs a whole number, {least} or more")
        if most is not None and value > most:
            raise ValueError(f"{typed} is over the limit of {most:,}")
        return int(value)

    return read


def whole_number(least: int, most: int | None = None) -> PlainValidator:
    return PlainValidator(whole(least, most), json_schema_input_type=int)


def choose(typed: Any, choices: Iterable[str]) -> str:
    """One of the choices, however it is capitalised or spaced: `Leaky ReLU` is `leaky_relu`."""
    by_letters = {re.sub("[ _-]", "", choice): choice for choice in choices}
    letters = re.sub("[ _-]", "", normalize("NFKC", str(typed)).lower())
    if letters not in by_letters:
        shown = str(typed)[:40]
        by_initials = {"".join(w[0] for w in c.split("_")): c for c in by_letters.values()}
        meant = by_initials.get(letters, shown) if len(letters) > 1 else shown
        raise ValueError(f'"{shown}" is not known; {suggestion(meant, by_letters.values())}')
    return by_letters[letters]


class OneOf:
    """Marks a field as one of some names: `Annotated[str, OneOf("mean", "sum")]`.

    A function stands for the names in a table, which is read when a file is.
    """

    def __init__(self, *choices: str | Callable[[], Iterable[str]]) -> None:
        self._choices = choices

    @property
    def choices(self) -> list[str]:
        return [name for x in self._choices for name in (x() if callable(x) else [x])]

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        validator = PlainValidator(lambda typed: choose(typed, self.choices))
        return validator.__get_pydantic_core_schema__(source, handler)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return {"enum": self.choices}


class OrBare:
    """Marks a list or mapping that may also be typed as its only item, or as one key's value."""

    def __init__(self, key: str | None = None) -> None:
        self.key = key

    def _dress(self, typed: Any) -> Any:
        if self.key:
            return typed if isinstance(typed, dict) else {self.key: typed}
        return typed if isinstance(typed, list) else [typed]

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return BeforeValidator(self._dress).__get_pydantic_core_schema__(source, handler)

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        full = handler(schema)
        bare = (
            handler.resolve_ref_schema(full)["properties"][self.key] if self.key else full["items"]
        )
        return {"anyOf": [full, bare]}


Number = Annotated[Decimal, PlainValidator(number), WithJsonSchema(NUMBER_SCHEMA)]
Text = Annotated[
    str, Field(max_length=LONGEST_TEXT), WithJsonSchema({"type": ["string", "number"]})
]
Name = Annotated[
    str,
    Field(max_length=200),
    BeforeValidator(
        lambda typed: typed.replace("\n", " ").strip() if isinstance(typed, str) else typed
    ),
    WithJsonSchema({"type": ["string", "number"]}),
]
Several = Annotated[tuple[T, ...], OrBare()]
