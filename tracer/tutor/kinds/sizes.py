"""An output's shape, and a count of weights, with the slips that each invites."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from math import prod

from tracer.content.blocks import paragraph
from tracer.core.tree import Call, Formula, Shape, Tensor, nodes, rewrite
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.layers.lowering import LAYERS
from tracer.pages.kinds.work import Spec as WorkSpec
from tracer.pages.posed import Posed
from tracer.pages.scope import Scope, read_formula
from tracer.refusal import Refusal
from tracer.steps.run import run_of
from tracer.steps.words import speak
from tracer.tutor.bands import Band
from tracer.tutor.card import FAR, Card, Reply, read_shape, spell_shape
from tracer.tutor.kinds.choices import one_line, value_of
from tracer.tutor.mistakes import NAMED

_WINDOWED = ("conv", "max_pool", "avg_pool")
_EACH_SIDE = "Along each side: (size + 2 × padding − window) ÷ stride, rounded down, plus 1."
_EACH_AXIS = "Take one axis at a time, and ask what it counts."
_EACH_TABLE = "Multiply the sides of each grid of {dials}, and add the {nudges}."


def shape(posed: Posed) -> Card:
    passage, scope = posed.beat.passage, posed.beat.scope
    right, formula = scope.shape(passage.shape), _formula(posed)
    replies = [Reply(spell_shape(right), "right", "Right.")]
    for typed, said in passage.wrong.items():
        if not (wrong := read_shape(typed)):
            raise Refusal(f'"{typed[:40]}" is not a shape; write one like 2x3')
        replies.append(Reply(wrong, "wrong", one_line(said, scope) or "Not that."))
    if 1 in right and len(right) > 1:
        short = spell_shape(size for size in right if size > 1)
        replies.append(Reply(short, "coarse", "Give every axis, even one of size 1."))
    slips = [
        *(_window_slips(formula, right, scope) if formula else ()),
        ("axes_swapped", right[::-1]),
    ]
    replies += (_named(spell_shape(wrong), mistake, scope) for mistake, wrong in slips)
    advice = _EACH_SIDE if formula and _windows(formula) else _EACH_AXIS
    return Card(
        "shape",
        spell_shape(right),
        tuple(replies),
        f"Not that. {advice}",
        prompt=(paragraph("Give each axis in order, with an x between.", "soft"),),
        hints=tuple(map(paragraph, dict.fromkeys((_EACH_AXIS, advice)))),
    )


def _formula(posed: Posed) -> Formula | None:
    """As it was typed, less the activations, which change no shape."""
    name, spec = posed.beat.passage.shape, posed.page.spec
    if isinstance(spec, WorkSpec) and name in spec.work:
        typed = spec.work[name].value
        return read_formula(typed) if isinstance(typed, str) else None

    def bare(node: Formula) -> Formula:
        is_activation = isinstance(node, Call) and node.name in ACTIVATIONS
        return node.arguments[0] if isinstance(node, Call) and is_activation else node

    formula = next((x.formula for x in posed.page.lesson.model if x.name == name), None)
    return formula and rewrite(formula, bare)


def _windows(formula: Formula) -> list[Call]:
    return [node for node in nodes(formula) if isinstance(node, Call) and node.name in _WINDOWED]


def _window_slips(formula: Formula, right: Shape, scope: Scope) -> Iterator[tuple[str, Shape]]:
    if not (windows := _windows(formula)):
        return
    source = scope.lower(windows[0].arguments[0]).shape
    lead, sides = right[:-2], right[-2:]
    for mistake, option in (("padding_left_out", "padding=0"), ("stride_left_out", "stride=1")):
        with suppress(Refusal):
            yield mistake, scope.lower(_with_option(formula, *option.split("="))).shape
    yield "plus_one_forgotten", (*lead, *(side - 1 for side in sides))
    if lead:
        yield "channels_not_counted", sides
        yield "input_channels_kept", (*source[:-2], *sides)


def _with_option(formula: Formula, option: str, value: str) -> Formula:
    def changed(node: Formula) -> Formula:
        if not (isinstance(node, Call) and node.name in _WINDOWED):
            return node
        names = LAYERS[node.name][1]
        given = dict(zip(names, node.arguments, strict=False)) | dict(node.options)
        given |= {option: read_formula(value)} if option in names else {}
        return Call(node.name, (), tuple(given.items()))

    return rewrite(formula, changed)


def count(posed: Posed) -> Card:
    passage, scope = posed.beat.passage, posed.beat.scope
    tables = _tables(passage.count, scope)
    right, advice = sum(map(prod, tables)), speak(_EACH_TABLE, scope.lesson.words)
    replies = [Reply(_only(right), "right", "Right.")]
    for typed, said in passage.wrong.items():
        wrong = _only(value_of(typed, scope).written)
        replies.append(Reply(wrong, "wrong", one_line(said, scope) or "Not that."))
    replies += (_named(_only(n), mistake, scope) for mistake, n in _count_slips(tables))
    replies.append(Reply(Band(Decimal(right), FAR), "wrong", f"Too many. {advice}"))
    sums = " + ".join(" × ".join(map(str, sides)) or "1" for sides in tables[:8])
    told = paragraph(f"{sums}{' + …' * (len(tables) > 8)} = {right:,}")
    return Card(
        "number",
        str(right),
        tuple(replies),
        f"Too few. {advice}",
        hints=(paragraph(advice),),
        explanation=(told,) if sums != str(right) else (),
    )


def _tables(names: tuple[str, ...], scope: Scope) -> list[Shape]:
    """Their shapes. A dense layer's biases are a list here, and not a matrix of one row."""

    def sides(table: Tensor, shape: Shape) -> Shape:
        return shape[1:] if table.layer and table.kind == "b" else shape

    if all(name in scope.own for name in names):
        return [scope.shape(name) for name in names]
    if not scope.lesson.has_network:
        raise Refusal("there is no network here; list the entries to count")
    run = run_of(scope.lesson)
    if names != ("all",) or "all" in scope.lesson.captions:
        if stray := next((x for x in names if x not in scope.own and not run.tensor(x)), None):
            raise Refusal(f'there is no matrix "{stray[:40]}" to count; name one, or write `all`')
        shapes = {name: scope.shape(name) for name in names}
        return [sides(x[0], s) if (x := run.tensor(name)) else s for name, s in shapes.items()]
    if not run.network.parameters:
        raise Refusal("nothing here is learnt; list the entries to count")
    return [sides(table, run.shape(table)) for table in run.network.parameters]


def _count_slips(tables: list[Shape]) -> Iterator[tuple[str, int]]:
    grids, lists = [x for x in tables if len(x) > 1], [x for x in tables if len(x) <= 1]
    weights, biases = sum(map(prod, grids)), sum(map(prod, lists))
    if not grids:
        return
    yield "biases_not_counted", weights
    yield "one_bias_for_all", weights + len(lists)
    for mistake, axis in (("channels_not_counted", 1), ("filters_not_counted", 0)):
        fewer = sum(prod(x) // (x[axis] if len(x) == 4 else 1) for x in grids)
        if fewer < weights:
            yield from ((mistake, fewer + more) for more in (biases, 0, len(lists)))


def _only(number: int | Decimal) -> Band:
    return Band(Decimal(number), Decimal(number))


def _named(fits: Band | str, name: str, scope: Scope) -> Reply:
    return Reply(fits, "wrong", NAMED[name].feedback(scope.lesson.words), name)
