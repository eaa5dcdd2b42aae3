"""Whether a network's layers merge into one plain layer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from random import Random

from tracer.content.blocks import Rows, Span, paragraph
from tracer.core.decimals import WIDE, Exact
from tracer.core.evaluate import Matrix, Pass
from tracer.core.tree import Axis, Cell, Dot, Formula, Tensor, equals, rewrite
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.losses import CROSS_ENTROPIES
from tracer.nn.names import X, built_in
from tracer.nn.network import Network
from tracer.pages.algebra.lines import show
from tracer.pages.algebra.showing import Narration, shown
from tracer.proof import ask
from tracer.proof.records import Statement
from tracer.proof.setting import letter
from tracer.proof.spelling import mixes
from tracer.refusal import Refusal
from tracer.steps.run import Run

_MOST_SHOWN = 4  # rows and columns of the merged layer
_TRIES = 6
_W, _B, _X = Tensor("W"), Tensor("B"), Tensor("X")
Numbers = dict[Tensor, Matrix]


def write(script: Narration, run: Run, claimed: bool) -> None:
    if run.lesson.model:
        raise Refusal("`collapse` merges `layers`; for a model, make the claim with `identity`")
    layers = tuple(replace(layer, dropout=Decimal(0)) for layer in run.lesson.dense.layers)
    network, last = Network(layers), layers[-1]
    # An exit that turns scores into chances is kept; it is the layers before it that merge.
    keeps_exit = len(layers) > 1 and last.activation in CROSS_ENTROPIES
    end = last.table("z" if keeps_exit else "a")
    plain = all(_is_plain(layer.activation) for layer in layers[: -1 if keeps_exit else None])
    if plain:
        failures = _merge_in_symbols(script, network)
        _merge_in_numbers(script, network, run.lesson.parameters)
        sentence = "Whatever its {dials}, this {building} equals one plain {room}"
        sentence += ", followed by the same exit." if keeps_exit else "."
        why = "Without a bend between them, more {rooms} add nothing."
        failure = "" if claimed else "this network does collapse into one plain layer"
        failure = next(iter(failures.values()), failure)
    elif _show_counterexample(script, network, end, run.lesson.parameters):
        sentence = "No plain {room} can do that, so this {building} will not fold into one."
        why = "One counterexample is enough. The bend is what makes more {rooms} worth having."
        failure = "this network does not collapse into one plain layer" if claimed else ""
    else:
        sentence, why = "It is not settled.", "No proof was found, and no counterexample."
        failure = "the collapse is neither proved nor refuted"
    script.conclude(script.say(sentence), script.say(why), failure)


def _is_plain(activation: str) -> bool:
    if mixes(activation):
        return False
    lines = Statement(_X), Statement(ACTIVATIONS[activation].forward(_X))
    return ask.verify(lines)[-1].status == "verified"


def _merge_in_symbols(script: Narration, network: Network) -> dict[int, str]:
    def in_columns(node: Formula) -> Formula:
        """The engine's rule with each example as a column, so that W stands on the left."""
        if isinstance(node, Tensor):
            kind = "Z" if node.kind == "a" else node.kind.upper()
            return Tensor(f"{kind}{node.layer or ''}")
        return node.right.T * node.left if isinstance(node, Dot) else node

    sheet, lines = network.forward(), []
    nested: Formula = _X
    weights: Formula | None = None
    biases: Formula | None = None
    for layer in network.layers:
        w, b, z = (in_columns(layer.table(kind)) for kind in "wbz")
        rule = rewrite(sheet[layer.table("z")], in_columns)
        why = "{Room} {n} multiplies what it gets by its {dial grid}"
        why += ", and adds its {nudges}." if layer.biased else "."
        lines.append(Statement(equals(z, rule), script.say(why, n=layer.number), "given"))
        nested = w * nested + b if layer.biased else w * nested
        weights = w * weights if weights else w
        biases = w * biases if biases else None
        if layer.biased:
            biases = biases + b if biases else b
    assert weights
    if len(network.layers) > 1:
        put_in = script.say("Put each {room} inside the next.")
        gather = "Multiply out, and gather what touches X and what does not."
        lines += [Statement(nested, put_in), Statement(_plus(weights * _X, biases), gather)]
    naming = "No X is in these, so they can be worked out once and for all."
    lines.append(Statement(equals(_W, weights), naming, "given"))
    lines += [Statement(equals(_B, biases), "", "given")] if biases else []
    merged = equals(z, _plus(_W * _X, _B if biases else None))
    lines.append(Statement(merged, script.say("That is the rule of one plain {room}.")))
    script.heading = "In symbols"
    return show(script, lines, ask.verify(tuple(lines), matrices=True))


def _plus(formula: Formula, more: Formula | None) -> Formula:
    return formula + more if more else formula


def _merge_in_numbers(script: Narration, network: Network, numbers: Numbers) -> None:
    """The merged biases are the scores at 0; each weight is what one more of an input adds."""
    inputs, end = network.layers[0].inputs, network.layers[-1].table("z")
    columns = range(min(inputs, _MOST_SHOWN))
    probes = tuple(tuple(Decimal(k == lit) for k in range(inputs)) for lit in (-1, *columns))
    at_zero, *raised = _forward(network, numbers, probes).whole(end)
    biased = any(layer.biased for layer in network.layers)
    header = ("", *(f"x{k + 1}" for k in columns), *[script.say("{nudge}")] * biased)
    rows = tuple(
        (
            Span(script.say("{clerk} {n}", n=unit + 1), "strong"),
            *(Span(shown(WIDE.subtract(scores[unit], bias))) for scores in raised),
            *[Span(shown(bias))] * biased,
        )
        for unit, bias in enumerate(at_zero[:_MOST_SHOWN])
    )
    script.heading = "In numbers"
    part = max(inputs, len(at_zero)) > _MOST_SHOWN
    said = "The first corner of the merged {room}:" if part else "The merged {room}:"
    why = "One {room} with these numbers gives the same scores for every {patient}."
    script.step(script.say(why), paragraph(script.say(said)), Rows(header, rows))


def _forward(network: Network, numbers: Numbers, inputs: Matrix) -> Pass[Decimal]:
    worked = Pass(network.forward(), numbers | {X: inputs}, Exact())
    worked.settle(worked.sheet)
    return worked


def _attempts(network: Network, own: Numbers) -> Iterator[tuple[Numbers, Matrix]]:
    """Three evenly spaced inputs, for the lesson's own weights and then for weights of 1."""
    draw, inputs = Random(0), network.layers[0].inputs
    ones: Numbers = {t: ((Decimal(t.kind == "w"),) * len(r[0]),) * len(r) for t, r in own.items()}
    uneven: Numbers = {t: (tuple(2 * x for x in r[0]), *r[1:]) for t, r in ones.items()}
    for numbers in (own, ones, uneven):
        for attempt in range(_TRIES):
            step = [draw.randint(-3, 3) * attempt if attempt else 1 for _ in range(inputs)]
            middle = attempt % 2
            yield numbers, tuple(tuple(Decimal((middle + k) * x) for x in step) for k in (-1, 0, 1))


def _show_counterexample(script: Narration, network: Network, end: Tensor, own: Numbers) -> bool:
    for numbers, inputs in _attempts(network, own):
        worked = _forward(network, numbers, inputs)
        for unit in range(worked.shapes[end][1]):
            low, middle, high = outputs = worked.line(end, Axis.DOWN, unit)
            rises = [shown(WIDE.subtract(b, a), 4) for a, b in ((low, middle), (middle, high))]
            bow = WIDE.fma(-2, middle, WIDE.add(low, high)).copy_abs()
            if rises[0] == rises[1] or bow < WIDE.scaleb(max(map(abs, outputs)), -20):
                continue
            script.heading = "A counterexample"
            rule = "A plain {room} is a straight line: equal steps in give equal steps out."
            script.step("So we only need to find unequal steps.", paragraph(script.say(rule)))
            whose = "Take this lesson's own {dials}."
            if numbers is not own:
                first = "1" if numbers[built_in("w", 1)][0][0] == 1 else "1 (2 for first {clerks})"
                whose = f"Set every {{dial}} to {first} and any {{nudge}} to 0."
            rows = tuple(
                (Span(_vector(given), "strong"), Span(shown(output, 4)), Span(rise))
                for given, output, rise in zip(inputs, outputs, ["", *rises], strict=True)
            )
            table = Rows(("inputs", letter(Cell(end, 0, unit)).name, "change"), rows)
            why = (
                f"The inputs go up in equal steps, but the result moves {' and then '.join(rises)}."
            )
            script.step(why, paragraph(script.say(whose)), table)
            return True
    return False


def _vector(values: Sequence[Decimal]) -> str:
    return ", ".join([*map(shown, values[:_MOST_SHOWN]), *["…"] * (len(values) > _MOST_SHOWN)])
