"""The table that sets sympy, the engine and a wiggle side by side."""

from __future__ import annotations

from itertools import groupby

from tracer.content.blocks import Prose, Rows, Span, paragraph
from tracer.core.decimals import round_at
from tracer.core.numbers import pretty
from tracer.nn.names import Quantity
from tracer.pages.algebra.showing import Narration, shown, verdict
from tracer.pages.page import Claim
from tracer.proof.gradients import Gradient, Proof, gradient_cell, prove
from tracer.refusal import Refusal, counted
from tracer.steps.run import Run

_HEADER = ("slope", "sympy", "engine", "wiggle", "")
_FEW, _MANY = 4, 10  # rows in a step, for a small table and for a long one
_WAYS = (
    "sympy gets only the forward formulas, and finds each {slope} by algebra.",
    "The engine uses the backward rules that you saw, carried to 50 digits.",
    "The wiggle moves one number a tiny bit, and sees how far the {wrongness} moves.",
)


_PERCEPTRON = (
    "A step is flat, so the true {slope} of a count of mistakes is 0 for every {dial}. "
    "The perceptron rule is not that {slope}.",
    "It is the {slope} of another measure, (a − y)·z: how far a wrong answer's score lies on the "
    "wrong side of 0. That measure is the {wrongness} L on this page.",
)


def own_up_to_step(script: Narration, run: Run) -> None:
    if run.lesson.is_perceptron:
        script.heading = "What the perceptron rule is"
        why = "Lowering that measure need not lower the number of mistakes at every update."
        script.step(why, *(paragraph(script.say(said)) for said in _PERCEPTRON))


def write(script: Narration, run: Run) -> None:
    if not run.network.loss:
        raise Refusal("this lesson has no target and no loss, so it has no gradients to prove")
    proof = prove(run)
    own_up_to_step(script, run)
    script.heading = script.say("Three ways to every {slope}")
    why = "A slip in one of them would not be repeated by the other two."
    script.step(why, *(paragraph(script.say(way)) for way in _WAYS))
    size = _FEW if len(proof.gradients) <= 10 * _FEW else _MANY
    for table, group in groupby(proof.gradients, lambda gradient: gradient.cell.table):
        if table.kind:
            noun = "{dials}" if table.kind == "w" else "{nudges}"
            script.heading = script.say("{Room} {n}: its " + noun, n=table.layer)
        else:
            script.heading = script.say("The {slope} for {name}", name=table.name)
        gradients = list(group)
        for first in range(0, len(gradients), size):
            some = gradients[first : first + size]
            script.step(script.say(_why(some)), Rows(_HEADER, tuple(map(_row, some))))
    _close(script, run, proof)


def _name(gradient: Gradient) -> str:
    return str(Quantity.of(gradient_cell(gradient.cell)))


def _row(gradient: Gradient) -> Prose:
    untried = Span("n/a" if gradient.corner or gradient.sharp else "not tried", "soft")
    return (
        Span(_name(gradient), "strong"),
        Span(shown(gradient.sympy)),
        Span(shown(gradient.engine)),
        untried if gradient.wiggle is None else Span(shown(gradient.wiggle)),
        Span("✓", "good") if gradient.agrees else Span("✗", "bad"),
    )


def _why(gradients: list[Gradient]) -> str:
    if not all(gradient.agrees for gradient in gradients):
        return "In a row marked ✗ the answers differ, so one of the rules is wrong."
    if any(gradient.corner for gradient in gradients):
        return (
            "n/a: the {wrongness} has a corner here, so a wiggle up and a wiggle down disagree. "
            "The rules settle it by convention."
        )
    if not any(gradient.engine for gradient in gradients):
        return "All are 0: a small change to these numbers does not move the {wrongness} at all."
    return "Each row is one {slope}: how fast the {wrongness} grows as that one number grows."


def _close(script: Narration, run: Run, proof: Proof) -> None:
    count, wrong = len(proof.gradients), [g for g in proof.gradients if not g.agrees]
    sampled = count < proof.out_of
    script.heading, failure = "The verdict", ""
    if wrong:
        first = wrong[0]
        wiggle = "" if first.wiggle is None else f", a wiggle gives {shown(first.wiggle)}"
        failure = (
            f"{len(wrong):,} of {counted(count, 'gradient')} not proved: for {_name(first)} sympy "
            f"gives {shown(first.sympy)}{wiggle} and the engine gives {shown(first.engine)}"
        )
        sentence = failure + "."
    elif not count:
        sentence = "No given number has a {slope} to prove."
    elif sampled:
        sentence = f"A sample of {count:,} of the {proof.out_of:,} {{slopes}} is proved."
    else:
        sentence = (
            f"All {count:,} {{slopes}} are proved." if count > 1 else "The {slope} is proved."
        )
    blocks = [verdict(script.say(sentence), not wrong)]
    tried = sum(g.corner or g.wiggle is not None for g in proof.gradients)
    if tried < count:
        cost = f"A wiggle costs a forward pass, so {tried:,} of them were wiggled."
        if any(gradient.sharp for gradient in proof.gradients):
            cost = f"No wiggle is small enough for some, so {tried:,} of them were wiggled."
        blocks.append(paragraph(cost, "soft"))
    if corners := sum(gradient.corner for gradient in proof.gradients):
        said = f"At a corner there is no true {{slope}}, so {corners:,} only met the convention."
        blocks.append(paragraph(script.say(said), "soft"))
    if proof.valueless:
        names = ", ".join(str(Quantity.of(gradient_cell(x))) for x in proof.valueless[:_FEW])
        more = ", …" if len(proof.valueless) > _FEW else ""
        blocks.append(paragraph(f"Left out, for having no value here: {names}{more}.", "soft"))
    if any(gradient.engine for gradient in proof.gradients):
        blocks.append(paragraph(_on_rounding(run, proof), "soft"))
    script.step("Backpropagation is the chain rule, done in a thrifty order.", *blocks)
    script.claims.append(
        Claim("gradient", count, failure, out_of=proof.out_of if sampled else None)
    )


def _on_rounding(run: Run, proof: Proof) -> str:
    reason = "Our working rounds every line, so its last digit can differ from these exact values"
    for gradient in proof.gradients if proof.out_of <= 10 * _MANY else ():
        written = run.written()[gradient_cell(gradient.cell)]
        if written and round_at(gradient.engine, int(written.as_tuple().exponent)) != written:
            return f"{reason}: it has {pretty(written)} for {_name(gradient)}."
    return reason + "."
