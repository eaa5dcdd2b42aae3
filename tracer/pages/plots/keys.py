"""The keys of a `plot` page."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator

from tracer.pages.fields import (
    Keys,
    Name,
    Number,
    OneOf,
    OrBare,
    Several,
    Text,
    key,
    whole_number,
)
from tracer.pages.spec import Passages
from tracer.steps.run import MOST_PENCIL_UPDATES

MOST_OF_EACH = 50
Updates = Annotated[int, whole_number(0)]


def _rising(ends: tuple[Decimal, ...]) -> tuple[Decimal, ...]:
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise ValueError("needs two numbers, the lower first, as in [-4, 4]")
    return ends


def _few(items: tuple[object, ...]) -> tuple[object, ...]:
    if len(items) > MOST_OF_EACH:
        raise ValueError(f"there are more than the limit of {MOST_OF_EACH}")
    return items


Range = Annotated[tuple[Number, ...], AfterValidator(_rising)]
_SETTINGS = "Changes to its training, as on a training page: `optimizer adam, step 0.01`."
_FEW = AfterValidator(_few)


class Curve(Keys):
    formula: Text = key("A quantity, or a formula of quantities and the name under `over`.")
    name: Name = key("What the plot calls it, in place of its formula.", "")
    after: Updates = key("Draw it for the network after this many updates.", 0)
    settings: Text = key(_SETTINGS, "")
    say: Passages = key("Prose shown as it is drawn.", ())


class Path(Keys):
    settings: Text = key(_SETTINGS, "")
    name: Name = key("What the plot calls it, in place of its optimiser.", "")
    updates: Updates = key("How far to follow it, if not as far as the others.", 0)
    say: Passages = key("Prose shown as it is drawn.", ())


class Mark(Keys):
    at: Text = key("Where it is along the axis: a number or a formula.")
    y: Text = key("A formula for its height there. Left out, the first curve's.", "")
    say: Passages = key("Prose shown as it is marked.", ())


class Regions(Keys):
    after: Updates = key("Draw them after this many updates.")
    say: Passages = key("Prose shown as they are drawn.", ())


class PlotKeys(Keys):
    y: Annotated[Several[Annotated[Curve, OrBare("formula")]], _FEW] = key(
        "The curves, drawn one at a time.", ()
    )
    over: Name = key("The axis: a free name, an input, a weight, a bias, or `updates`.", "")
    x_range: Range = key("The least span of the axis.", ())
    y_range: Range = key("The heights to show. Curves are cut off beyond them.", ())
    x_label: Name = key("What the axis is called.", "")
    y_label: Name = key("What the height is called.", "")
    points: Annotated[str, OneOf("examples")] | None = key(
        "`examples` draws each one's target against its input.", None
    )
    marks: Annotated[Several[Annotated[Mark, OrBare("at")]], _FEW] = key(
        "Points to mark, one at a time. Prose knows them as `at` and `height`.", ()
    )
    descent: Annotated[int, whole_number(0, MOST_PENCIL_UPDATES)] = key(
        "Follow the weight or bias under `over` through this many updates.", 0
    )
    paths: Annotated[Several[Annotated[Path, OrBare("settings")]], _FEW] = key(
        "Follow `over` and `y` through training, once for each of these settings.", ()
    )
    updates: Annotated[int, whole_number(1)] = key("How far each path is followed.", 50)
    contours: Text = key("Behind paths, lines along which this is level, such as `loss`.", "")
    regions: Annotated[Several[Annotated[Regions, OrBare("after")]], _FEW] = key(
        "In place of curves: decision regions for two inputs, after so many updates each.", ()
    )
