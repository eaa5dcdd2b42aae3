"""scikit-learn's MLPs and linear models, read straight from their fitted attributes."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn import linear_model, preprocessing
from sklearn.base import is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from tracer.core.arrays import Array
from tracer.core.shapes import spoken
from tracer.course.document import Document
from tracer.importers.entries import Entries, Item
from tracer.importers.formulas import softplus
from tracer.importers.lessons import Settings, gap, lesson_of, worked_out
from tracer.refusal import Refusal, counted

_REGRESSORS = "LinearRegression Ridge RidgeCV Lasso LassoCV ElasticNet ElasticNetCV".split()
_ESTIMATORS = (
    MLPClassifier,
    MLPRegressor,
    linear_model.LogisticRegression,
    *(getattr(linear_model, name) for name in _REGRESSORS),
)
_ACTIVATIONS = {"identity": "", "logistic": "sigmoid", "tanh": "tanh", "relu": "relu"}
_CLOSE_ENOUGH = 1e-4  # since an estimator that was fitted on float32 also answers in it


def imported(fitted: Any, rows: Any, target: Any, settings: Settings) -> Document:
    *scalers, estimator = _steps(fitted)
    kind = type(estimator).__name__
    if not isinstance(estimator, _ESTIMATORS):
        raise Refusal(
            f"{kind} cannot be traced; MLPClassifier, MLPRegressor, LogisticRegression, "
            "LinearRegression, Ridge, Lasso and ElasticNet can"
        )
    for step in (estimator, *scalers):
        _check_fitted(step)
    table, rows = _table(rows)
    answer, entries = _answer(fitted, rows), Entries()
    x = given = entries.given("x", table)
    for scaler in scalers:
        x = _scaled(entries, scaler, x)
    scores = _scores(entries, estimator, x)
    said, output = _output(entries, estimator, scores, answer.shape)
    results = {"output": output}
    if target is not None:
        y = entries.given("y", _targets(estimator, target, scores.shape))
        results["loss"] = entries.add("loss", (), _loss(estimator, scores, said, y))
    keys = {"title": kind} | _class_names(estimator)
    document = lesson_of(entries, results, [given], settings, **keys)
    if not (off := gap(worked_out(document, "output"), answer, 1e-3)) < _CLOSE_ENOUGH:
        raise Refusal(f"{kind} cannot be traced: its own answers differ from ours by {off:.2g}")
    return document


def _steps(fitted: Any) -> Iterator[Any]:
    if isinstance(fitted, Pipeline):
        for _, step in fitted.steps:
            yield from () if step in (None, "passthrough") else _steps(step)
    elif hasattr(fitted, "best_estimator_"):  # a search
        yield from _steps(fitted.best_estimator_)
    else:
        yield fitted


def _check_fitted(step: Any) -> None:
    try:
        check_is_fitted(step)
    except NotFittedError:
        raise Refusal(f"this {type(step).__name__} is not fitted yet; call `fit` first") from None


def _table(rows: Any) -> tuple[Array, Any]:
    """The rows as floats, and as the estimator is to have them: with any names of columns."""
    if hasattr(rows, "to_frame"):  # one row of a DataFrame
        rows = rows.to_frame().T
    try:
        table = np.atleast_2d(
            np.asarray(rows.toarray() if hasattr(rows, "toarray") else rows, float)
        )
    except (TypeError, ValueError) as error:
        raise Refusal(f"the rows must be a table of numbers ({error})") from None
    if not table.size or not np.isfinite(table).all():
        raise Refusal("the rows must be finite numbers, with at least one and none missing")
    return table, rows.astype(float) if hasattr(rows, "iloc") else table


def _answer(fitted: Any, rows: Any) -> Array:
    try:
        with warnings.catch_warnings(action="ignore"):
            return np.asarray(
                (fitted.predict_proba if is_classifier(fitted) else fitted.predict)(rows)
            )
    except (TypeError, ValueError) as error:
        raise Refusal(f"the estimator itself does not take these rows: {error}") from None


def _scaled(entries: Entries, scaler: Any, x: Item) -> Item:
    def fitted(attribute: str) -> Item:
        return entries.given(attribute, getattr(scaler, attribute))

    formula = str(x)
    match scaler:
        case preprocessing.StandardScaler():
            formula = f"({x} - {fitted('mean_')})" if scaler.with_mean else formula
            formula += f" / {fitted('scale_')}" if scaler.with_std else ""
        case preprocessing.RobustScaler():
            formula = f"({x} - {fitted('center_')})" if scaler.with_centering else formula
            formula += f" / {fitted('scale_')}" if scaler.with_scaling else ""
        case preprocessing.MinMaxScaler():
            formula = f"{x} * {fitted('scale_')} + {fitted('min_')}"
        case preprocessing.MaxAbsScaler():
            formula = f"{x} / {fitted('scale_')}"
        case _:
            raise Refusal(
                f"{type(scaler).__name__} cannot be traced in a pipeline; StandardScaler, "
                "MinMaxScaler, MaxAbsScaler and RobustScaler can. Apply it to the rows yourself, "
                "and trace the steps after it"
            )
    if getattr(scaler, "clip", False):
        low, high = map(entries.number, getattr(scaler, "feature_range", (-1, 1)))
        formula = f"min(max({formula}, {low}), {high})"
    return entries.add("scaled", x.shape, formula)


def _scores(entries: Entries, estimator: Any, x: Item) -> Item:
    def learnt(name: str, numbers: Any) -> Item:
        item = entries.given(name, np.asarray(numbers), learn=True)
        item.known_as.append(name)
        return item

    rows = x.shape[0]
    if not hasattr(estimator, "coefs_"):
        coef = estimator.coef_
        w = learnt("coef_", coef.toarray() if hasattr(coef, "toarray") else coef)
        bias = f" + {learnt('intercept_', estimator.intercept_)}" if estimator.fit_intercept else ""
        return entries.add("z", (rows, (1, *w.shape)[-2]), f"{x} @ transpose({w}){bias}")
    for k, (coefs, biases) in enumerate(zip(estimator.coefs_, estimator.intercepts_, strict=True)):
        if k and (activation := _ACTIVATIONS[estimator.activation]):
            x = entries.add(f"a{k}", x.shape, f"{activation}({x})")
        w, b = learnt(f"coefs_[{k}]", coefs), learnt(f"intercepts_[{k}]", biases)
        x = entries.add(f"z{k + 1}", (rows, w.shape[1]), f"dense({x}, {w}, {b})")
    return x


def _last_activation(estimator: Any, scores: Item) -> str:
    if not is_classifier(estimator):
        return "exp" if getattr(estimator, "out_activation_", "") == "exp" else ""
    is_each_alone = scores.shape[1] == 1 or getattr(estimator, "out_activation_", "") == "logistic"
    return "sigmoid" if is_each_alone else "softmax"


def _output(entries: Entries, estimator: Any, z: Item, shape: Any) -> tuple[Item, Item]:
    """What the last layer says, and the same in the shape of the estimator's own answer."""
    activation = _last_activation(estimator, z)
    said = entries.add("p", z.shape, f"{activation}({z})") if activation else z
    if shape == z.shape:
        return said, said
    formula = f"join(1 - {said}, {said})" if is_classifier(estimator) else f"flatten({said})"
    return said, entries.add("output", shape, formula)


def _loss(estimator: Any, z: Item, said: Item, y: Item) -> str:
    match _last_activation(estimator, z):
        case "softmax":
            return f"cross_entropy({said}, {y})"
        case "sigmoid":  # from the scores, since a chance that is written as 0 has no logarithm
            return f"sum({softplus(str(z))} - {y} * {z}) / {z.shape[0]}"
        case "exp":
            raise Refusal("the Poisson loss cannot be traced; leave out the target")
    return f"mean(({said} - {y})^2)" + " / 2" * isinstance(estimator, MLPRegressor)


def _targets(estimator: Any, target: Any, shape: tuple[int, ...]) -> Array:
    """A class becomes a row with a 1 in its place, or the 0 or 1 of a single score."""
    rows, width = shape
    is_of_labels = is_classifier(estimator) and (
        width == 1 or getattr(estimator, "out_activation_", "softmax") == "softmax"
    )
    wanted, cells = (rows, 1 if is_of_labels else width), np.asarray(target)
    if cells.shape != wanted and not (cells.ndim < 2 and 1 in wanted and cells.size == max(wanted)):
        each = "a class" if is_of_labels else counted(width, "number")
        needs = f"{each} for each of {counted(rows, 'row')}"
        raise Refusal(f"the target is {spoken(cells.shape)}; it needs {needs}")
    if not is_of_labels:
        try:
            return np.asarray_chkfinite(cells, float).reshape(wanted)
        except (TypeError, ValueError):
            raise Refusal("the target must be finite numbers, with none missing") from None
    classes, labels = estimator.classes_.tolist(), cells.ravel().tolist()
    if unknown := [label for label in labels if label not in classes]:
        known = ", ".join(map(repr, classes[:12]))
        raise Refusal(f"the target {unknown[0]!r} is not one of the estimator's classes: {known}")
    return np.eye(len(classes))[list(map(classes.index, labels))][:, -width:]


def _class_names(estimator: Any) -> dict[str, list[str]]:
    names = [str(x)[:200] for x in getattr(estimator, "classes_", ())]
    return {"classes": names} if names and len(set(map(str.casefold, names))) == len(names) else {}
