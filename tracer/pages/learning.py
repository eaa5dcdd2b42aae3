"""Running updates, and watching the loss fall and, for two inputs, the regions form."""

from __future__ import annotations

from math import isfinite
from typing import NamedTuple

from tracer.content.blocks import Beat, Paragraph, Rows, Span
from tracer.content.figures import Figure, Plot, Series
from tracer.core.numbers import pretty
from tracer.lesson.lesson import Lesson
from tracer.nn.names import LOSS
from tracer.pages.page import Action, Page, Unwritten
from tracer.pages.scope import Scope
from tracer.refusal import Refusal, counted
from tracer.runtime.lazy import Made
from tracer.runtime.owner import runtime
from tracer.steps.run import after_updates, run_of
from tracer.steps.words import speak

_MOST_POINTS, _MOST_ROWS = 200, 8
_GROWTH, _LONGEST_STRIDE = 1.2, 10_000  # of updates between one view and the next


class Snapshot(NamedTuple):
    updates: int
    lesson: Lesson
    loss: str
    curve: Plot
    regions: Plot | None


def read_count(typed: str) -> int:
    digits = typed.strip().replace(",", "").replace("_", "") or "1"
    if not (digits.isdecimal() and len(digits) < 10 and int(digits)):
        raise Refusal("type a whole number of updates, such as 1 or 1000")
    return int(digits)


def _snapshot(lesson: Lesson, updates: int) -> Snapshot:
    from tracer.pages.plots.regions import decision_regions, has_regions
    from tracer.train.fast_forward import fast_forward

    trained = after_updates(lesson, updates)
    loss = run_of(trained).written().cell(LOSS)
    losses = [*fast_forward(lesson, updates).losses, float(loss)]
    kept = sorted({*range(0, updates, -(-updates // _MOST_POINTS)), updates})
    points = tuple(
        (float(lesson.resume.updates + k), losses[k]) for k in kept if isfinite(losses[k])
    )
    curve = Plot("", "updates", speak("{wrongness}", lesson.words), (Series("", points),))
    regions = decision_regions(trained) if has_regions(trained) else None
    return Snapshot(updates, trained, pretty(loss), curve, regions)


class LearningPage(Page):
    def __init__(self, lesson: Lesson, updates: int) -> None:
        if not run_of(lesson).network.loss:
            raise Refusal("this lesson has no target and no loss, so it cannot be updated")
        if not lesson.network.moving(lesson.training):
            raise Refusal("nothing in this model is learnt; put `learn: true` on an entry")
        self.wanted, self.snapshots = updates, list[Snapshot]()
        self._shows_regions = lesson.input_count == 2 and len(lesson.examples) > 1
        super().__init__(Unwritten(), Scope(lesson), "Updates", [Made(1, self._beat)])

    @property
    def done(self) -> int:
        return self.snapshots[-1].updates if self.snapshots else 0

    @property
    def trained(self) -> Lesson:
        return self.snapshots[-1].lesson if self.snapshots else self.lesson

    def is_running(self, index: int) -> bool:
        return self.done < self.wanted

    def go_on(self) -> None:
        try:
            step = min(self.wanted, int(self.done * _GROWTH) + 1, self.done + _LONGEST_STRIDE)
            self.snapshots.append(runtime().worker("updates").call(_snapshot, self.lesson, step))
        except Refusal:
            self.wanted = self.done
            raise

    def actions(self, index: int) -> tuple[Action, ...]:
        def more(typed: str) -> None:
            self.wanted += read_count(typed)

        def swap(_: str) -> None:
            self._shows_regions = not self._shows_regions

        again = Action("r", "run more", more, "How many more updates?")
        return (again, Action("m", "other plot", swap))[: 1 + (self.lesson.input_count == 2)]

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        if not self.snapshots:
            return (Plot("", "updates", "", ()),)
        *_, curve, regions = self.snapshots[-1]
        if not regions:
            return (curve,)
        return (regions, curve) if self._shows_regions else (curve, regions)

    def _beat(self, index: int) -> Beat:
        words, before = self.lesson.words, self.lesson.resume.updates
        start = before, pretty(run_of(self.lesson).written().cell(LOSS))
        stride = -(-len(self.snapshots) // _MOST_ROWS) or 1
        later = [(before + s.updates, s.loss) for s in self.snapshots[::-stride][::-1]]
        rows = tuple((Span(f"{k:,}"), Span(loss, "strong")) for k, loss in (start, *later))
        said = f"{self.done:,} of {counted(self.wanted, 'update')} made."
        why = "Going back to the lesson keeps the new {dials}, and every page follows. u undoes it."
        table = Rows(("updates", speak("{wrongness}", words)), rows)
        return Beat((Paragraph((Span(said),)), table), "", speak(why, words))
