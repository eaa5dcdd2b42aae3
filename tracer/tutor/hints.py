"""Hints, in three stages. None of them states the result."""

from __future__ import annotations

from tracer.content.blocks import Block, Maths, paragraph
from tracer.core.tree import Tensor, equals
from tracer.pages.worked import Question
from tracer.steps.wording import Wording
from tracer.tutor.plans import plan_for

_MOST_LISTED = 6
_WEIGH = "Multiply each incoming number by its {dial}, and add the products."
_PATHS = "For each {clerk} that this fed, multiply its {blame} by the {dial} between. Add them up."
_USES = "Find every place that used this number, and the {blame} that each hands back. Add them up."

# How to go about a whole cell, by its table and the role of its last line, or by either alone.
_PLANS = {
    "z.bias": _WEIGH + " Then add the {nudge}.",
    "z": _WEIGH,
    "a.sigmoid_divide": "Flip the score's sign, raise e to that, add 1, and divide 1 by it.",
    "a.softmax_share": "Divide this {clerk}'s exponential by the total of them all.",
    "a.leaky_relu": "Keep the score if it is positive; if not, keep a hundredth of it.",
    "h": "Multiply the output by its mask, then divide by the share that is kept.",
    "loss.log_flip": "Find the chance given to the true answer. Take its ln, and flip the sign.",
    "loss.batch_mean": "Add up each {patient}'s {wrongness}, and divide by how many there are.",
    "loss": "Set each output against its target, as the {wrongness}'s formula says.",
    "dz.chain": "Find how steep the activation was here, and multiply the output's {blame} by it.",
    "da.product": _PATHS,
    "da.sum": _PATHS,
    "da": "Ask how fast the {wrongness} grows as this output grows.",
    "dh": _PATHS,
    "dx": _PATHS,
    "dw.product": "Multiply the {clerk}'s {blame} by the number that this {dial} multiplied.",
    "dw.sum": "For each {patient}, multiply the {clerk}'s {blame} by what came in. Add them up.",
    "dw": "For each {patient}, multiply the {clerk}'s {blame} by what came in. Take the mean.",
    "db.batch_mean": "Take the mean of the {clerk}'s {blame} over the {patients}.",
    "db": "{A nudge} is only ever multiplied by 1, so it takes all of its {clerk}'s {blame}.",
    "backward.paths": _USES,
    "backward.fold_add": _USES,
    "backward.sum": _USES,
    "backward.swap": "Multiply the product's {blame} by the other factor.",
    "backward.chain": "Find the slope of the operation that used it, and multiply by its {blame}.",
    "descend": "Scale the move by the {step size}, and subtract it from the old number.",
}
# The paper's own sentences for these lines go on to remark on the result.
_LINES = {
    "gate": "Look at the score going forward: was the gate open or shut?",
    "softmax_share": _PLANS["a.softmax_share"],
}


def hints(question: Question) -> tuple[Block, Block, Block]:
    """What to do, the formula, and the formula with its numbers."""
    with_numbers = equals(question.step.spelt, Tensor("?"))
    return paragraph(_plan(question)), Maths(question.formula), Maths(with_numbers)


def _plan(question: Question) -> str:
    wording, step = Wording(question.page.lesson), question.step
    table = step.cell.table
    if question.is_whole and (advice := question.page.advice(step.cell)):
        return advice
    if question.is_whole and (plan := plan_for(step)):
        return wording.say(plan)
    if question.is_whole and table.in_model:
        is_back = table.phase == "backward"
        kind = table.kind.removeprefix("own_")
        if wording.lesson.model:  # only a dense layer's tables have plans of their own
            kind = "backward" if is_back and table.of else ""
        for key in (f"{kind}.{step.role}", kind, step.role):
            if key in _PLANS:
                return wording.say(_PLANS[key])
    first = step.working[step.line + 1 - len(question.steps)]
    said = wording.say(_LINES[first.role]) if first.role in _LINES else wording.sentence(first)
    if len(question.steps) == 1:
        return said
    rest = range(1, min(len(question.steps), _MOST_LISTED))
    then = ", ".join(wording.label(step.working[line]) for line in rest)
    return f"{said} Then: {then}{' and so on' * (len(question.steps) > _MOST_LISTED)}."
