"""Finding the first wrong line in somebody's working, which is made from the real one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from tracer.content.blocks import Line, paragraph, text_of
from tracer.core.numbers import pretty
from tracer.pages.posed import Posed
from tracer.pages.worked import WorkedPage
from tracer.refusal import Refusal, suggestion
from tracer.steps.words import speak
from tracer.steps.working import Step
from tracer.tutor.asked import Asked
from tracer.tutor.card import Card
from tracer.tutor.diagnosis import every_slip
from tracer.tutor.kinds.choices import offered
from tracer.tutor.miscalculation import miscalculations, redone
from tracer.tutor.mistakes import MISTAKES
from tracer.tutor.rerun import UNCHANGED, Change

MOST_LINES = 12
_SOUND = "That line is sound. The slip comes later."
_LATER = "Something has already gone wrong by then. Look further up."
_HINTS = (
    "Redo each line on your own paper, and stop at the first that differs.",
    "Check that each line is the right thing to do, and not only that its sum is right.",
)
Workings = list[list[Step]]  # one for each quantity


def wrong_line(posed: Posed) -> Card:
    passage, cells = posed.beat.passage, cells_of(posed)
    right = _lines(cells, _workings(cells, UNCHANGED))
    if passage.slip:
        workings = _with_slip(cells, passage.slip)
        mistake = MISTAKES[passage.slip]
        why = speak(f"They {mistake.did}. {mistake.remedy}", cells[0].lesson.words)
    else:
        ways = dict(enumerate(_miscalculated(cells)))
        if not ways:
            raise Refusal("no line of this working can go wrong; choose another quantity")
        workings, why = ways[min(ways, key=lambda way: posed.lot(str(way)))], ""
    lines = _lines(cells, workings)
    if len(lines) > MOST_LINES:
        raise Refusal(f"this working has {len(lines)} lines; the limit is {MOST_LINES}")
    parting = next(k for k, (a, b) in enumerate(zip(lines, right, strict=False)) if a != b)
    # A step that is left out does not make the sound lines after it wrong.
    first = next((k for k in range(parting, len(lines)) if lines[k] not in right), parting)
    card = offered(lines, first, [_SOUND if k < first else _LATER for k in range(len(lines))])
    ends_early = lines[first].startswith("So ") and not right[parting].startswith("So ")
    mend = "A line is missing" if first != parting or ends_early else "It should be"
    line = right[parting].removeprefix("So ").rstrip(".")
    told = paragraph(f"{mend}: {line}. {why}".strip())
    return replace(card, hints=tuple(map(paragraph, _HINTS)), explanation=(told,))


def cells_of(posed: Posed) -> list[Asked]:
    scope, page, cells = posed.beat.scope, posed.page, []
    for name in posed.beat.passage.wrong_line:
        if len(values := scope.values(name)) > 1:
            raise Refusal(f"{name} has {len(values)} numbers; name one of them")
        asked = replace(Asked.of_name(scope, name), on_screen=True)
        paper = asked.rerun()
        if asked.spot[1].table not in paper.sheet:
            raise Refusal(f"{name} is given, so it has no working; name a result")
        if len(paper.working(asked.spot[1])) >= MOST_LINES:
            raise Refusal(f"the working of {name} is over the limit of {MOST_LINES} lines")
        if isinstance(page, WorkedPage) and (page.lesson.model or not asked.in_network):
            asked = replace(asked, describe=page.describe)  # which knows the author's titles
        cells.append(asked)
    if len({asked.problem for asked in cells}) > 1:
        raise Refusal("name either the page's own entries or the network's quantities, not both")
    return sorted(cells, key=lambda asked: asked.problem.order(asked.spot))


def _workings(cells: Sequence[Asked], change: Change) -> Workings:
    return [list(asked.rerun(change).working(asked.spot[1])) for asked in cells]


def _with_slip(cells: Sequence[Asked], name: str) -> Workings:
    if name not in MISTAKES:
        raise Refusal(f'there is no slip "{name[:40]}"; {suggestion(name, MISTAKES)}')
    slips = [slip for asked in cells for slip in every_slip(asked, remote=False)]
    for slip in (slip for slip in slips if slip.mistake == name):
        with suppress(Refusal):
            return _workings(cells, slip.change)
    possible = ", ".join(dict.fromkeys(slip.mistake for slip in slips if slip.mistake != name))
    advice = f"these would: {possible}" if possible else "leave `slip` out"
    raise Refusal(f"{name} changes nothing in this working; {advice}")


def _miscalculated(cells: Sequence[Asked]) -> Iterator[Workings]:
    right = _workings(cells, UNCHANGED)
    for k, asked in enumerate(cells):
        for _, steps, _ in miscalculations(right[k]):
            with suppress(Refusal):
                carried = UNCHANGED.pinning({asked.spot: steps[-1].result})
                yield [*right[:k], steps, *_workings(cells[k + 1 :], carried)]


def _lines(cells: Sequence[Asked], workings: Workings) -> list[str]:
    """Each working ends by saying what it has found, which is where a step left out shows."""
    lines: list[str] = []
    for asked, steps in zip(cells, workings, strict=True):
        lines += (_written(step) for step in steps if step.op != "copy")
        result = steps[-1].result if steps else asked.answer.written
        lines.append(f"So {asked.describe(asked.spot[1])} is {pretty(result)}.")
    return lines


def _written(step: Step) -> str:
    """A wrong line has the = or ≈ that a right one would, or that would give it away."""
    relation = "≈" if step.op == "log10" else Line(replace(step, result=redone(step)), "").relation
    left = text_of(Line(step, "").left).replace("log10", "log₁₀")
    return f"{left} {relation} {pretty(step.result)}"
