"""The line that the student probably wrote, beside the right one."""

from __future__ import annotations

from decimal import Decimal

from tracer.content.blocks import Block, Paragraph, Span, Tone
from tracer.core.numbers import pretty
from tracer.core.tree import Formula, Op, op, rewrite
from tracer.notation.typeset import inline
from tracer.pages.worked import Spot
from tracer.steps.wording import Wording
from tracer.steps.words import capital
from tracer.steps.working import Step, Working
from tracer.tutor.asked import Asked
from tracer.tutor.diagnosis import Slip, lines_at
from tracer.tutor.mistakes import NAMED


def first_wrong_line(asked: Asked, slip: Slip) -> tuple[Spot, Step, Step] | None:
    """Where the slip first changes a number, with the right line and the likely one."""
    for spot in sorted(slip.spots, key=asked.problem.order):
        rerun = asked.problem.rerun(slip.change, spot[0])
        if not Working(rerun.base, spot[1]):  # a mask hides it, so it has no right line
            continue
        right, wrong = lines_at(rerun, spot, asked.line)
        if wrong and wrong.result != right.result:
            return spot, right, wrong
    return None


def place_of(asked: Asked, spot: Spot) -> str:
    update, cell = spot
    wording, place = Wording(asked.lesson), asked.describe(cell)
    batched = asked.in_network and asked.lesson.batch_size > 1
    if batched and cell.table.kind in ("z", "a", "da", "dz", "dh", "dx", "own_loss"):
        place += wording.say(", for {patient} {n}", n=cell.row + 1)
    return place + f", in update {update + 1}" * (update != asked.spot[0])


def side_by_side(asked: Asked, slip: Slip, named: bool = False) -> tuple[Block, ...]:
    """With `named`, it starts by saying which mistake this is, as one of several."""
    if not (found := first_wrong_line(asked, slip)):
        return ()
    spot, right, wrong = found
    did = Wording(asked.lesson).say(NAMED[slip.mistake].did)
    where = capital(f"if you {did}, " * named + f"in working out {place_of(asked, spot)}:")
    # A sign is no disguise.
    gives_away = spot == asked.spot or right.result.copy_abs() == asked.answer.written.copy_abs()
    whole = asked.line is None
    return (
        Paragraph((Span(where, "soft"),)),
        _line("likely ", "bad", wrong, whole, wrong.result),
        _line(
            "right  ",
            "good",
            right,
            whole,
            None if gives_away and asked.on_screen else right.result,
        ),
    )


def _line(label: str, tone: Tone, step: Step, whole: bool, result: Decimal | None) -> Paragraph:
    formula = rewrite(step.spelt if whole else op(step.op, *step.values), _without_copies)
    left, right = (
        inline(formula).replace("log10", "log₁₀"),
        "?" if result is None else pretty(result),
    )
    lines = step.working if whole else [step]
    exact = result is None or all(line.op != "log10" and line.is_exact for line in lines)
    working = "" if left == right else f"{left} {'=' if exact else '≈'} "
    return Paragraph((Span(label, tone), Span(working), Span(right, tone)))


def _without_copies(node: Formula) -> Formula:
    return node.operands[0] if isinstance(node, Op) and node.op == "copy" else node
