"""The built-in derivations. Each starts and ends at the engine's own formulas.

The lines between are there to teach; sympy verifies them like any author's. An activation or a
loss with no lines of its own here gets the slope that sympy finds.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from tracer.core.grammar import parse
from tracer.core.tree import Aside, Call, Cell, Formula, Tensor, equals, nodes, rewrite, slope
from tracer.lesson.lesson import Lesson
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.custom import OWN, Custom
from tracer.nn.losses import CROSS_ENTROPIES, LOSSES, Exit, Loss, loss_for, side_of
from tracer.nn.names import Y, built_in
from tracer.proof import ask
from tracer.proof.records import Statement
from tracer.proof.spelling import Spelling, engine_slope, mixes

_Z, _A, _SHIFT, _L = built_in("z", 1), built_in("a", 1), Tensor("s", 1), Tensor("L")
_READ = "Read ∂a/∂z as: how fast a moves when z does."
_ENGINE = "This is the very rule that we use on the way back."

_ODDS = (
    ("p = e^z*(1 - p)", "Multiply both sides by 1 − p, to clear the fraction."),
    ("p = e^z - e^z*p", "Multiply out the bracket."),
    ("p + e^z*p = e^z", "Bring every p to the left."),
    ("p*(1 + e^z) = e^z", "Both terms on the left hold a p, so take it outside a bracket."),
    ("p = e^z/(1 + e^z)", "Divide by the bracket, and p stands alone."),
)
_SLOPE_LINES = {
    "sigmoid": (
        (
            "d(a, z) = -1/(1 + e^-z)^2 * d(1 + e^-z, z)",
            "1/u moves −1/u² times as fast as u does. Here u is the whole of 1 + e^−z. " + _READ,
        ),
        (
            "e^-z/(1 + e^-z)^2",
            "The 1 never moves, and e^−z moves at −e^−z. The two minus signs cancel.",
        ),
        (
            "1/(1 + e^-z) * (e^-z/(1 + e^-z))",
            "Split it in two. The first part is a itself, and the second is what a lacks of 1.",
        ),
    ),
}
_SLOPE_REASONS = {
    "linear": "The output is the score, so it moves exactly as fast.",
    "relu": "Above 0 the output copies z, at rate 1; below, it stays flat. gate(z) is that 1 or 0.",
    "leaky_relu": "Above 0 the rate is 1, and below only the leak is left. gate(z) is 1 above 0.",
    "step": "A step is flat on both sides of 0, and at 0 it jumps, which no rate describes.",
    "gelu": "Two things grow with z: the score itself, and the share of it that is handed on.",
    "tanh": "tanh is steepest at 0, and flattens as it nears 1 or −1.",
}
_SIGMOID_SHORTCUT = (
    (
        "d(L, z) = d(L, p)*d(p, z)",
        "z moves p, and p moves the {wrongness}: rates in a chain multiply.",
    ),
    ("((1 - y)/(1 - p) - y/p)*(p*(1 - p))", "Put in the rate of each link."),
    ("(1 - y)*p - y*(1 - p)", "Multiply through. Each fraction loses its lower half."),
)


@dataclass(frozen=True)
class Derivation:
    """A line with no reason of its own shares the step of the line before."""

    title: str
    lines: tuple[Statement, ...]
    moral: str


def used_by(lesson: Lesson) -> list[str]:
    """The built-in derivations of the lesson's own activations and loss."""
    network = lesson.network
    activations = [layer.activation for layer in lesson.layers]
    if isinstance(network, Custom):
        typed = (x for entry in network.entries if entry.formula for x in nodes(entry.formula))
        activations = [x.name for x in typed if isinstance(x, Call) and x.name in ACTIVATIONS]
    used = [name for name in activations if name != "linear"] or activations
    if lesson.is_perceptron:
        used.append("perceptron")
    elif network.loss and network.loss != OWN:
        used.append(network.loss)
        if loss_for(network.loss, lesson.last_activation).shortcut:
            used.append(f"{lesson.last_activation}_shortcut")
    return list(dict.fromkeys(used))


def derive(name: str, lesson: Lesson) -> list[Derivation]:
    """The network, if there is one, settles how many outputs a loss has, and of which kind."""
    if name in ACTIVATIONS:
        return [_activation(name)]
    if name == "perceptron":
        return [_perceptron()]
    if name in LOSSES:
        return [_loss(name, 2 if lesson.has_network and lesson.output_count > 1 else 1)]
    if name == "cross_entropy":
        shares = lesson.has_network and lesson.last_activation == "softmax"
        return [_minus_ln(), *(_softmax_loss() if shares else _binary_loss())]
    built = {"odds": _odds, "sigmoid_shortcut": _sigmoid_shortcut}
    return [built.get(name, _softmax_shortcut)()]


class _Sketch(Spelling):
    """One layer of a few units, in plain letters."""

    def __init__(self, units: int = 1, output: str = "a", steady: bool = False) -> None:
        def letter(cell: Cell) -> Formula:
            name = output if cell.table == _A else cell.table.name
            return Tensor(f"{name}_{cell.column + 1}" if self.shapes[cell.table][1] > 1 else name)

        shapes = dict.fromkeys((_Z, _A, Y), (1, units)) | {_SHIFT: (1, 1)}
        super().__init__(shapes, letter, steady=steady)
        self.units, self.exit = units, Exit(_Z, _A, Y, units)

    def evaluate(self, formula: Formula, row: int = 0, column: int = 0) -> Formula:
        """The hinge's target is taken as already 1 or −1."""
        return super().evaluate(Y if formula == side_of(Y) else formula, row, column)

    def outputs(self, activation: str, why: str) -> Iterator[Statement]:
        rule = ACTIVATIONS[activation].forward(_Z)
        for unit in range(self.exit.outputs):
            formula = equals(self.cell(_A, 0, unit), self.evaluate(rule, 0, unit))
            yield Statement(formula, "" if unit else why, "given")

    def loss(self, rule: Loss, why: str) -> Statement:
        return Statement(equals(_L, self.evaluate(rule.value(self.exit))), why, "given")

    def shortcut(self, activation: str, why: str) -> Statement:
        rule = CROSS_ENTROPIES[activation].shortcut
        assert rule
        return Statement(self.evaluate(rule(self.exit)), why)


def _typed(*lines: tuple[str, str]) -> list[Statement]:
    return [Statement(parse(text), why) for text, why in lines]


def _found(defined: Statement, name: Formula, by: Formula, why: str) -> Statement:
    """The slope as sympy finds it."""
    assert isinstance(by, Tensor)
    (found,) = ask.slopes((defined.sides[-1], by))
    return Statement(equals(slope(name, by), found), why)


def _ending(lines: list[Statement], rule: Formula, why: str = _ENGINE) -> list[Statement]:
    """The lines, brought to the engine's rule unless they already end in it."""
    return lines if lines[-1].sides[-1] == rule else [*lines, Statement(rule, why)]


def _odds() -> Derivation:
    choice = (
        "A choice, not a law: each 1 added to the score z multiplies the odds by e, about 2.718."
    )
    (sigmoid,) = _Sketch(output="p").outputs("sigmoid", "")
    lines = (
        Statement(parse("p/(1 - p) = e^z"), choice, "assumed"),
        *_typed(*_ODDS),
        Statement(sigmoid.formula, "Divide top and bottom by e^z. This is the {S-curve}."),
    )
    moral = "Grant the first line, and the {S-curve} follows."
    return Derivation("From odds to the {S-curve}", lines, moral)


def _activation(name: str) -> Derivation:
    sketch = _Sketch(2 if mixes(name) else 1)
    spoken = {"sigmoid": "the {S-curve}", "relu": "the {zero-out rule}", "leaky_relu": "leaky ReLU"}
    lines = list(sketch.outputs(name, "The forward rule, which turns a score z into an output a."))
    for unit, defined in enumerate(list(lines)):
        why = f"{_SLOPE_REASONS.get(name, 'sympy differentiates the forward rule.')} {_READ}"
        if sketch.exit.outputs > 1:
            why = ("A score moves its own output.", "It moves every other output too.")[unit]
        found = _found(defined, sketch.cell(_A, 0, unit), sketch.cell(_Z), why)
        lines += _typed(*_SLOPE_LINES.get(name, ())) or [found]
        lines = _ending(lines, engine_slope(sketch, name, Cell(_A, 0, unit), Cell(_Z)))
    moral = "Going backward, {blame} is multiplied by this rate."
    return Derivation(f"The slope of {spoken.get(name, name)}", tuple(lines), moral)


def _loss(name: str, outputs: int) -> Derivation:
    sketch, rule = _Sketch(outputs), LOSSES[name]
    defined = sketch.loss(rule, "The {wrongness} L, from the output a and the right answer y.")
    lines = [defined, _found(defined, _L, sketch.cell(_A), rule.why)]
    lines = _ending(lines, sketch.evaluate(rule.slope(sketch.exit)))
    moral = "The backward pass starts from this rate."
    return Derivation(f"The slope of {name.replace('_', ' ')}", tuple(lines), moral)


def _minus_ln() -> Derivation:
    given = (
        "p is the chance given to the right answer. The smaller it is, the larger the {wrongness}."
    )
    why = "ln p moves at 1/p. Read ∂L/∂p as: how fast L moves when p does."
    lines = (Statement(parse("L = -ln(p)"), given, "given"), *_typed(("d(L, p) = -(1/p)", why)))
    return Derivation("The slope of −ln p", lines, "The smaller p is, the harder it is pulled up.")


def _cross_entropy_slope(activation: str, sketch: _Sketch, why: str) -> Derivation:
    rule = CROSS_ENTROPIES[activation]
    found = equals(slope(_L, sketch.cell(_A)), sketch.evaluate(rule.slope(sketch.exit)))
    lines = sketch.loss(rule, why), Statement(found, "Each ln gives one fraction. " + _ENGINE)
    return Derivation("Cross-entropy, for any answer", lines, "Where y is 1, this is −1/p again.")


def _stable_form(activation: str, units: int, why: str) -> Derivation:
    sketch, rule = _Sketch(units, "p"), CROSS_ENTROPIES[activation]
    shifted = rewrite(
        rule.value(sketch.exit),
        lambda x: _SHIFT if isinstance(x, Aside) and x.kind == "shift" else x,
    )
    lines = (
        *sketch.outputs(activation, "A huge score gives a chance too near 0 or 1 to write down."),
        sketch.loss(rule, "Then the textbook form would ask for ln 0, which has no value."),
        Statement(_Sketch(units, "p", steady=True).evaluate(shifted), why),
    )
    return Derivation("The stable form", lines, "The two forms are equal for every score.")


def _binary_loss() -> list[Derivation]:
    both = "One formula for both answers: y = 1 leaves −ln p, and y = 0 leaves −ln(1 − p)."
    stable = "The same {wrongness}, straight from the score. Nothing in it grows out of hand."
    return [
        _cross_entropy_slope("sigmoid", _Sketch(1, "p"), both),
        _stable_form("sigmoid", 1, stable),
    ]


def _softmax_loss() -> list[Derivation]:
    each = "With two classes. y is 1 for the right class and 0 for the rest, so one term is left."
    stable = "Any s may be taken off all the scores. Take the largest, and no power is above 1."
    return [
        _cross_entropy_slope("softmax", _Sketch(2, "p"), each),
        _stable_form("softmax", 2, stable),
    ]


def _sigmoid_shortcut() -> Derivation:
    sketch = _Sketch(output="p")
    lines = (
        *sketch.outputs("sigmoid", "The {S-curve} turns the score z into a chance p."),
        sketch.loss(CROSS_ENTROPIES["sigmoid"], "Cross-entropy marks p against the truth y."),
        *_typed(*_SIGMOID_SHORTCUT),
        sketch.shortcut("sigmoid", "The two y·p terms cancel. What is left is guess less truth."),
    )
    moral = "p − y already holds the rate of the {S-curve}: never multiply by it again."
    return Derivation("Why the {S-curve} leaves p − y", lines, moral)


def _perceptron() -> Derivation:
    sketch, rule = _Sketch(), loss_for("perceptron", "step")
    assert rule.shortcut
    why = "A small move of z leaves a as it is, so only the factor z moves. " + _ENGINE
    lines = (
        *sketch.outputs("step", "The step: gate(z) is 1 above 0, and else 0."),
        sketch.loss(rule, "Not a count of mistakes, but how far z lies on the wrong side of 0."),
        Statement(
            equals(slope(_L, sketch.cell(_Z)), sketch.evaluate(rule.shortcut(sketch.exit))), why
        ),
    )
    moral = "The perceptron rule follows this rate. The step's own is 0, and would teach nothing."
    return Derivation("Where the perceptron rule comes from", lines, moral)


def _softmax_shortcut() -> Derivation:
    sketch = _Sketch(3, "p")
    lines = (
        *sketch.outputs("softmax", "Softmax over three classes. More classes only add terms."),
        Statement(parse("T = e^z_1 + e^z_2 + e^z_3"), "Call the total T.", "given"),
        Statement(
            parse("y_3 = 1 - y_1 - y_2"),
            "One y is 1 and the rest are 0, so they add up to 1.",
            "assumed",
        ),
        sketch.loss(CROSS_ENTROPIES["softmax"], "Cross-entropy marks the chances against them."),
        *_typed(
            (
                "y_1*(ln(T) - z_1) + y_2*(ln(T) - z_2) + y_3*(ln(T) - z_3)",
                "ln turns dividing into subtracting, and undoes e: each −ln p is ln T − z.",
            ),
            (
                "ln(T) - (y_1*z_1 + y_2*z_2 + y_3*z_3)",
                "The ys add up to 1, so there is just one ln T in all.",
            ),
            (
                "d(L, z_1) = e^z_1/T - y_1",
                "Move z₁. ln T moves at 1/T times the rate of T, and the bracket moves at y₁.",
            ),
        ),
        sketch.shortcut("softmax", "That fraction is the first chance: guess less truth."),
    )
    return Derivation("Why softmax leaves p − y", lines, "The same holds for every class.")
