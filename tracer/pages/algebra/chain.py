"""The chain rule for one given number: each link in symbols, then with the numbers put in."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import reduce
from itertools import pairwise, starmap

from tracer.content.blocks import Block, Maths, Paragraph, Prose, Rows, Span, paragraph
from tracer.core.decimals import brief
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Formula, Number, Role, Tensor, equals, op, slope, total
from tracer.nn.names import LOSS, OWN_LOSS, Quantity
from tracer.notation.typeset import inline
from tracer.pages.algebra.gradients import own_up_to_step
from tracer.pages.algebra.showing import Narration, shown
from tracer.proof.gradients import given_numbers, gradient_cell, provable, sweep_of
from tracer.proof.links import ChainLinks, Link
from tracer.proof.spelling import LONGEST_SUM
from tracer.refusal import Refusal, counted
from tracer.steps.run import Run

_MOST_LINKS = 7  # in the one formula that opens the page
_MOST_ROWS = 8
_MOST_STAGES = 24  # told one by one; the middle of a longer chain is passed over
_LINK_REASONS = {
    "loss": "Start at the far end: how fast the {wrongness} moves when this output does.",
    "a": "How fast the output moves when the {raw score} does.",
    "h": "The {coffee break} multiplies the output by a fixed number, so that is its rate.",
    "z": "Only one term of the {raw score} holds this number, so the rate is what multiplies it.",
}


def write(script: Narration, run: Run, name: str) -> None:
    quantity = run.quantity(name)
    if not run.network.loss:
        raise Refusal("this lesson has no target and no loss, so there is no chain to follow")
    table, row, column = run.locate(quantity)
    start = table.of if table.of and table.role is Role.GRADIENT else table
    if start not in given_numbers(run) or quantity.update:
        wanted = "a starting weight or bias, such as w1_1_1"
        if run.lesson.model:
            wanted = "one of the model's given numbers"
        raise Refusal(f"a chain is for {wanted}, not {name}")
    own_up_to_step(script, run)
    _Chain(script, provable(run), Cell(start, row, column)).write()


class _Chain:
    def __init__(self, script: Narration, run: Run, start: Cell) -> None:
        self.script, self.run, self.start = script, run, start
        self.links, self.digits = ChainLinks(run, start), run.lesson.digits + 1
        self.letter = self.links.letter
        self.unproved: list[Link] = []

    def write(self) -> None:
        self._overview()
        stages = self.links.stages[-2::-1]
        skipped = range(_MOST_STAGES // 2, len(stages) - _MOST_STAGES // 2)
        for number, stage in enumerate(stages):
            if number not in skipped:
                self._tell(stage)
            elif number == skipped[-1]:
                self.script.heading = f"Back to {self._name(stage[0])}"
                self._the_others(
                    stage, f"Another {counted(len(skipped), 'step')} back, like these."
                )
        if self.links.example is not None:
            self._over_the_batch()
        self._close()

    def _tell(self, stage: Sequence[Cell]) -> None:
        told = stage if len(stage) <= 2 else stage[:1]
        for cell in told:
            self.script.heading = f"Back to {self._name(cell)}"
            self._go_back(cell, self.links.readers[cell])
        if len(told) < len(stage):
            others = "{clerks} of this {room}" if stage[0].table.kind else "cells"
            self._the_others(stage[1:], f"The other {others} go the same way.")

    def _overview(self) -> None:
        script, links, name = self.script, self.links, self.letter(self.start).name
        script.heading = f"From {name} to the " + script.say("{wrongness}")
        if not (paths := links.path_count):
            said = script.say("No path leads from {name} to the {wrongness}.", name=name)
            script.step("What the loss never reads cannot move it.", paragraph(said, "strong"))
            return
        depth, is_dense = len(links.stages) - 1, bool(self.run.lesson.layers)
        is_listed = not is_dense and paths <= LONGEST_SUM and depth <= _MOST_LINKS
        routes = [links.stages]
        if is_listed:
            routes = [[[cell] for cell in path] for path in links.paths(self.start)]
        blocks = [paragraph(self._arrows(route), "strong") for route in routes]
        if links.example is not None:
            one = "We follow {patient} {n} first, and take in the whole batch at the end."
            blocks.append(paragraph(script.say(one, n=links.example + 1)))
        script.step("Move the first number, and each one moves the next.", *blocks)
        why = "Rates along a chain multiply. Read ∂a/∂z as: how fast a moves when z does."
        if depth == 1:
            return
        if depth > _MOST_LINKS or not (is_dense or is_listed):
            script.step(why, paragraph(f"That is {counted(depth, 'link')}. We walk them backward."))
            return
        chain = reduce(operator.add, map(self._rates, routes))
        if is_dense and paths > 1:
            chain = total(chain)
            why = (
                f"Rates along a path multiply, and Σ adds up all {paths:,} paths. A capital stands "
            )
            why += script.say("for any {clerk} of its {room}.")
        elif paths > 1:
            why = f"{name} takes {paths} paths. Rates along a path multiply, and the paths add up."
        script.step(why, Maths(equals(self._by(self.start), chain)))

    def _arrows(self, stages: Sequence[Sequence[Cell]]) -> str:
        ends = (dict.fromkeys(self._name(c) for c in (s[0], s[-1])) for s in stages)
        names = ["…".join(pair) for pair in ends]
        if len(names) > _MOST_STAGES:
            names[_MOST_STAGES // 2 : -_MOST_STAGES // 2] = ["…"]
        return " → ".join(names)

    def _rates(self, stages: Sequence[Sequence[Cell]]) -> Formula:
        def rate(later: Sequence[Cell], stage: Sequence[Cell]) -> Formula:
            if len(later) == len(stage) == 1:
                return self._rate(later[0], stage[0])
            return slope(
                *(self.letter(x[0]) if len(x) == 1 else x[0].table for x in (later, stage))
            )

        return reduce(operator.mul, starmap(rate, pairwise(reversed(stages))))

    def _go_back(self, cell: Cell, readers: Sequence[Cell]) -> None:
        is_scored = cell.table != OWN_LOSS and readers[-1].table in (LOSS, OWN_LOSS)
        if is_scored and self.links.saturated:
            why = (
                "The chance is too near 0 or 1 to write, so sympy takes the last two links as one."
            )
            self.script.step(why, self._worked(self._by(cell), self.links.blame(cell)))
            return
        links = [self.links.link(reader, cell) for reader in readers[:LONGEST_SUM]]
        self.unproved += [link for link in links if link.status != "verified"]
        for link in links[: 2 if cell.table.kind else None]:
            self._derive(link)
        if any(link.tie for link in links):
            why = "A tie is a corner, with no one rate. Convention says who gets the {blame}."
            blame = self.links.blame(cell)
            self.script.step(self.script.say(why), self._worked(self._by(cell), blame))
        elif readers[0].table != LOSS:
            self._join(cell, links, len(readers))

    def _derive(self, link: Link) -> None:
        reader, source = self.letter(link.reader), self.letter(link.source)
        rate = self._rate(link.reader, link.source)
        blocks: list[Block] = [Maths(equals(reader, link.forward))]
        found = equals(rate, link.derived)
        blocks.append(
            Maths(found if link.tidy == link.derived else equals(found, link.tidy), link.status)
        )
        why = f"How fast {inline(reader)} moves when {inline(source)} does, all else held still."
        if link.source.table.kind == "b":
            why = "The {nudge} is simply added, so the {raw score} moves exactly as fast: rate 1."
        elif rate != slope(reader, source):
            why = f"The direct path: {inline(source)} is in the {{wrongness}}'s own formula too."
        elif self.run.lesson.layers:
            why = _LINK_REASONS[link.reader.table.kind]
        self.script.step(self.script.say(why), *blocks)
        if not (isinstance(link.tidy, Number) or link.tie):
            why = "Put in the numbers from the forward pass."
            if link.value == 0:
                why += " A rate of 0 breaks the chain: nothing gets through here."
            self.script.step(why, self._worked(rate, link.value, link.numbers))

    def _join(self, cell: Cell, links: Sequence[Link], paths: int) -> None:
        def summed(term: Callable[[Link], Formula]) -> Formula:
            terms = [*map(term, links), *[Tensor("…")] * (paths > len(links))]
            return reduce(operator.add, terms)

        def in_symbols(link: Link) -> Formula:
            rate = self._rate(link.reader, cell)
            return rate if link.reader.table == LOSS else self._by(link.reader) * rate

        def in_numbers(link: Link) -> Formula:
            rate = self._near(link.value)
            if link.reader.table == LOSS:
                return rate
            return self._near(self.links.blame(link.reader)) * rate

        why = "Multiply the rate so far by the rate of this link."
        if paths > 1:
            why = f"{paths:,} paths lead on from here: multiply along each, then add them up."
        self.script.step(
            why,
            Maths(equals(self._by(cell), summed(in_symbols))),
            self._worked(self._by(cell), self.links.blame(cell), summed(in_numbers)),
        )

    def _the_others(self, cells: Sequence[Cell], why: str) -> None:
        rows = [
            (
                Span(inline(self._by(cell)), "strong"),
                Span(shown(self.links.blame(cell), self.digits)),
            )
            for cell in cells[:_MOST_ROWS]
        ]
        self.script.step(
            self.script.say(why), Rows(("rate", "value"), _cut_short(rows, len(cells)))
        )

    def _over_the_batch(self) -> None:
        script, count = self.script, self.run.examples()
        script.heading = "The whole batch"
        rows = [
            (Span(f"#{example + 1}", "strong"), Span(shown(self.links.share(example), self.digits)))
            for example in range(min(count, _MOST_ROWS))
        ]
        header = script.say("{patient}"), "its own rate"
        why = script.say("Each {patient} has a chain of its own, through the same number.")
        script.step(why, Rows(header, _cut_short(rows, count)))
        shares = [self._near(self.links.share(k)) for k in range(min(count, LONGEST_SUM))]
        summed: Formula = reduce(operator.add, [*shares, *[Tensor("…")] * (count > len(shares))])
        mean = self.run.lesson.dense.reduction == "mean"
        why = "The batch's {wrongness} is the {how} of theirs, so its rate is the {how} too."
        script.step(
            script.say(why, how="mean" if mean else "sum"),
            self._worked(
                self._by(self.start),
                sweep_of(self.run)[self.start],
                summed / count if mean else summed,
            ),
        )

    def _close(self) -> None:
        script, sweep, cell = self.script, sweep_of(self.run), gradient_cell(self.start)
        name, engine = self.letter(cell).name, self.run.precise()[cell]
        script.heading = "The verdict"
        sentence = f"The chain gives {shown(sweep[self.start])}, and the engine's {name} is "
        sentence += shown(engine)
        failure = "" if sweep.agrees(self.start, engine) else sentence
        for link in self.unproved[:1]:
            rule = f"The engine's rule {inline(link.tidy)} is not sympy's {inline(link.derived)}"
            sentence = failure = rule
        why = "These are exact values, cut short to show. Our working rounds each line, and has "
        script.conclude(sentence + ".", f"{why}{pretty(self.run.written()[cell])}.", failure)

    def _near(self, value: Decimal) -> Formula:
        return Number(brief(value, self.digits))

    def _worked(self, rate: Formula, value: Decimal, numbers: Formula | None = None) -> Paragraph:
        """The rate with its numbers put in. They are cut short, so only a bare one can be exact."""
        near = brief(value, self.digits)
        working = "" if numbers in (None, Number(near)) else f" = {inline(numbers or rate)}"
        relation = "=" if near == value else "≈"
        return Paragraph(
            (Span(f"{inline(rate)}{working} {relation} "), Span(pretty(near), "result"))
        )

    def _name(self, cell: Cell) -> str:
        """As it is typed, unless it is a part of a formula, and so has no name."""
        return self.letter(cell).name if Quantity.of(cell) else inline(self.letter(cell))

    def _rate(self, reader: Cell, source: Cell) -> Formula:
        """Of one link. Where the loss also rests on the source by other paths, it is not ∂L/∂."""
        if reader.table == LOSS and len(self.links.readers[source]) > 1:
            return op("direct", self.letter(source))
        return slope(self.letter(reader), self.letter(source))

    def _by(self, cell: Cell) -> Formula:
        return slope(self.letter(Cell(LOSS)), self.letter(cell))


def _cut_short(rows: Sequence[Prose], count: int) -> tuple[Prose, ...]:
    more = (Span(f"{count - len(rows):,} more", "soft"), Span("…", "soft"))
    return (*rows, more) if count > len(rows) else tuple(rows)
