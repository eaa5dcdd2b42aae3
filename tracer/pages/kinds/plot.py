"""A page that draws: curves with their marks, or decision regions, a little more at each step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import ClassVar

from tracer.content.blocks import Beat, Paragraph, Span
from tracer.content.figures import Figure, Plot
from tracer.lesson.lesson import Lesson
from tracer.pages.fields import key
from tracer.pages.page import Page, PageSpec, prose_beats, under
from tracer.pages.plots.keys import PlotKeys
from tracer.pages.plots.regions import decision_regions, tally
from tracer.pages.plots.stages import PlotStage
from tracer.pages.scope import Scope
from tracer.refusal import Refusal, counted
from tracer.steps.run import after_updates


class Spec(PageSpec):
    slow: ClassVar[bool] = True

    plot: PlotKeys = key("A page that draws curves or decision regions.")

    def build(self, lesson: Lesson) -> Page:
        # These need numpy, which reading a lesson must not import.
        from tracer.pages.plots.paths import path_stages
        from tracer.pages.plots.sketch import Sketch

        keys = self.plot
        with under("plot"):
            if keys.regions and keys.model_fields_set != {"regions"}:
                raise Refusal("`regions` stands alone; put curves on a page of their own")
            if not (keys.regions or keys.y):
                raise Refusal(
                    "a plot needs `y` and `over`, as in {y: a1_1, over: x1}, or `regions`"
                )
            if not keys.paths and (stray := keys.model_fields_set & {"updates", "contours"}):
                raise Refusal(f"`{min(stray)}` goes with `paths`; list some").under(min(stray))
            if keys.paths:
                scope, stages = Scope(lesson), list(path_stages(keys, lesson))
            elif keys.regions:
                scope, stages = Scope(lesson), list(_regions(keys, lesson))
            else:
                sketch = Sketch(keys, lesson)
                scope, stages = sketch.scope, list(sketch.stages())
        return PlotPage(self, scope, stages)


def _regions(keys: PlotKeys, lesson: Lesson) -> Iterator[PlotStage]:
    for k, regions in enumerate(keys.regions):
        with under("regions", k):
            trained = after_updates(lesson, regions.after) if regions.after else lesson
            plot, (right, known) = decision_regions(trained), tally(trained)
        when = f"After {counted(regions.after, 'update')}" if regions.after else "At the start"
        said = [f"{when}, it gets {right:,} of {known:,} right." if known else f"{when}."]
        caption = Span(" ".join(said + ["The shading is its answer at each point."] * (not k)))
        yield PlotStage(replace(plot, title=when), (caption,), regions.say, ("regions", k))


class PlotPage(Page):
    def __init__(self, spec: Spec, scope: Scope, stages: Iterable[PlotStage]) -> None:
        beats: list[Beat] = []
        self._plots: list[Plot] = []
        for stage in stages:
            with under("plot", *stage.key):
                said = prose_beats(stage.say, scope, "say") or [Beat((Paragraph(stage.caption),))]
            beats += said
            self._plots += [stage.plot] * len(said)
        super().__init__(spec, scope, "Plot", [beats])

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        """The intro stands by the first stage, and the closing words by the last."""
        return (self._plots[max(0, min(index - self.body.start, len(self._plots) - 1))],)
