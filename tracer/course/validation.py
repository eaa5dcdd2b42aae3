"""Holding a mapping to its schema, with the faults put in an author's terms."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, TypeVar, get_args

from pydantic import ValidationError

from tracer.course.schema import LessonKeys, NetworkKeys
from tracer.course.yaml_tree import COMMA_ADVICE
from tracer.pages.fields import Keys
from tracer.refusal import Fault, Refusal, suggestion

M = TypeVar("M", bound=Keys)

_MOST_EXPLAINED = 1000
_NEEDS = {
    "tuple_type": "needs a list, as in [1, 2], or lines that each start with a dash",
    "model_type": "needs keys with values, each as `key: value`",
    "dict_type": "needs keys with values, each as `key: value`",
    "string_type": 'needs text; put it in quotes if it starts with { or [, or holds ": "',
    "bool_parsing": "needs true or false",
    "bool_type": "needs true or false",
    "too_short": "is empty; fill it in",
}
_OTHER_NAMES = {
    "lr": "learning_rate",
    "rate": "learning_rate",
    **dict.fromkeys(["l2", "decay", "lambda"], "weight_decay"),
    **dict.fromkeys(["beta1", "beta2", "beta_1", "beta_2"], "betas"),
    "epsilon": "eps",
    "rho": "alpha",
    "neurons": "units",
    "label": "target",
    "requires_grad": "learn",
    "trainable": "learn",
    **dict.fromkeys(["options", "choices"], "wrong"),
    "correct": "right",
}
_PAIRS = {
    "wrong": "give each wrong answer its reply, as in {It is 0: Look again.}",
    "set": "give each number its new value, as in {w1_1_1: 3}",
}
_NO_ENTRIES = ("training", "ask", "expect", "examples", "pages")  # if refused, indented by mistake


def validate(model: type[M], typed: Any, also_known: Iterable[str] = ()) -> M:
    try:
        return model.model_validate(typed)
    except ValidationError as invalid:
        errors = invalid.errors(include_url=False)[:_MOST_EXPLAINED]
        faults = (_fault(model, error, also_known) for error in errors)
        raise Refusal(*faults) from None


def _fault(model: type[Keys], error: Any, also_known: Iterable[str]) -> Fault:
    path, kind = error["loc"], error["type"]
    name = next((part for part in reversed(path) if isinstance(part, str)), "this")
    if len(path) > 1 and path[0] == "model" and path[1] in _NO_ENTRIES:
        return Fault(f"{path[1]} is not part of the model; give it no indent", key=path[:2])
    if path == ("loss",) and set(str(error["input"])) & set("(*^"):
        return Fault("a formula for the loss is an entry; indent it under `model`", key=path)
    if kind == "extra_forbidden":
        fields = _model_at(model, path[:-1]).model_fields
        known = [field.alias or key for key, field in fields.items()]
        known += also_known if len(path) == 1 else ()
        meant = _OTHER_NAMES.get(name, name)
        advice = COMMA_ADVICE if name.isdecimal() else suggestion(meant, known)
        if name.count(")") > name.count("(") or name.count("]") > name.count("["):
            advice = "between { and }, put a formula in quotes, and a list in [ ]"
        elif name == "answer" and "question" in known:
            advice = "give a formula under `number`, or the right option under `right`"
        elif "every_line" in known and not advice.startswith("did you"):
            advice = f"write a stop as {{at: {name[:40]}, say: …}}"
        elif meant not in known:
            advice = _where_it_belongs(meant) or advice
        return Fault(f'"{name[:40]}" is not a key here; {advice}', key=path)
    if kind == "missing":
        return Fault(f"{name} is missing; add it", key=path)
    if kind in ("too_long", "string_too_long"):
        return Fault(f"{name} is over the limit of {error['ctx']['max_length']:,}", key=path)
    if kind == "dict_type" and name in _PAIRS:
        return Fault(f"{name}: {_PAIRS[name]}", key=path)
    if kind == "tuple_type" and "weights" in path:
        return Fault("weights need a row for each unit, as in [[1, 2], [3, 4]]", key=path)
    if kind == "tuple_type" and name == "pages":
        return Fault("pages: start each page with a dash, as in `- trace: all`", key=path)
    said = error["ctx"]["error"] if kind == "value_error" else _NEEDS.get(kind, error["msg"])
    return Fault(f"{name}: {said}", key=path)


def _where_it_belongs(name: str) -> str:
    for home, field in NetworkKeys.model_fields.items():
        if any(name in inner.model_fields for inner in _models_in(field.annotation)):
            return f'put "{name}" under `{home}`'
    return "it belongs to the lesson, with no indent" * (name in LessonKeys.model_fields)


def _model_at(model: type[Keys], path: tuple[str | int, ...]) -> type[Keys]:
    for part in path:
        if field := model.model_fields.get(str(part)):
            model = next(_models_in(field.annotation), model)
    return model


def _models_in(annotation: Any) -> Any:
    if isinstance(annotation, type) and issubclass(annotation, Keys):
        yield annotation
    for argument in get_args(annotation):
        yield from _models_in(argument)
