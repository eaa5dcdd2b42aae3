"""The chain rule for one weight or bias: each link in symbols, then with the numbers put in."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from itertools import pairwise

from tracer.content.blocks import Block, Maths, Paragraph, Prose, Rows, Span, paragraph
from tracer.core.decimals import brief
from tracer.core.numbers import pretty
from tracer.core.tree import Cell, Formula, Number, Tensor, equals, slope, total
from tracer.nn.names import LOSS, Quantity
from tracer.notation.typeset import inline
from tracer.pages.algebra.showing import Script, shown
from tracer.proof.gradients import gradient_cell, sweep_of
from tracer.proof.links import Link, Links
from tracer.proof.model import letter
from tracer.proof.spelling import LONGEST_SUM
from tracer.refusal import Refusal
from tracer.steps.run import Run

_MOST_LINKS = 7  # in the one formula that opens the page
_MOST_ROWS = 8
_LINK_REASONS = {
    "loss": "Start at the far end: how fast the {wrongness} moves when this output does.",
    "a": "How fast the output moves when the {raw score} does.",
    "h": "The {coffee break} multiplies the output by a fixed number, so that is its rate.",
    "z": "Only one term of the {raw score} holds this number, so the rate is what multiplies it.",
}


def write(script: Script, run: Run, name: str) -> None:
    quantity = Quantity.parse(name)
    quantity = replace(quantity, kind=quantity.kind.removeprefix("d"))
    if quantity.kind not in ("w", "b") or quantity.update:
        raise Refusal(f"a chain is for a starting weight or bias, such as w1_1_1, not {name}")
    if not run.network.loss:
        raise Refusal("this lesson has no target and no loss, so there is no chain to follow")
    _Chain(script, run, run.locate(quantity)).write()


class _Chain:
    def __init__(self, script: Script, run: Run, start: Cell) -> None:
        self.script, self.run, self.start = script, run, start
        self.links, self.digits = Links(run, start), run.lesson.digits + 1
        self.unproved: list[Link] = []

    def write(self) -> None:
        self._overview()
        for later, stage in pairwise(reversed(self.links.stages)):
            told = stage if len(stage) <= 2 else stage[:1]
            for cell in told:
                self.script.heading = f"Back to {letter(cell).name}"
                self._go_back(cell, self.links.readers(cell, later))
            if len(told) < len(stage):
                self._the_others(stage[1:])
        if self.run.examples() > 1:
            self._over_the_batch()
        self._close()

    def _overview(self) -> None:
        script, stages = self.script, self.links.stages
        script.heading = f"From {letter(self.start).name} to the " + script.say("{wrongness}")
        ends = (dict.fromkeys(letter(c).name for c in (s[0], s[-1])) for s in stages)
        blocks = [paragraph(" → ".join("…".join(names) for names in ends), "strong")]
        if self.run.examples() > 1:
            one = "We follow {patient} {n} first, and take in the whole batch at the end."
            blocks.append(paragraph(script.say(one, n=self.links.example + 1)))
        script.step("Move the first number, and each one moves the next.", *blocks)
        symbols = [letter(s[0]) if len(s) == 1 else s[0].table for s in reversed(stages)]
        why = "Rates along a chain multiply. Read ∂a/∂b as: how fast a moves when b does."
        if len(symbols) - 1 > _MOST_LINKS:
            script.step(why, paragraph(f"That is {len(symbols) - 1} links. We walk them backward."))
            return
        chain: Formula = reduce(operator.mul, (slope(a, b) for a, b in pairwise(symbols)))
        if (paths := self.links.path_count) > 1:
            chain = total(chain)
            why = (
                f"Rates along a path multiply, and Σ adds up all {paths:,} paths. A capital stands "
            )
            why += script.say("for any {clerk} of its {room}.")
        script.step(why, Maths(equals(_by(self.start), chain)))

    def _go_back(self, cell: Cell, readers: Sequence[Cell]) -> None:
        if readers[0].table == LOSS and self.links.saturated:
            why = (
                "The chance is too near 0 or 1 to write, so sympy takes the last two links as one."
            )
            self.script.step(why, self._worked(_by(cell), self.links.blame(cell)))
            return
        links = [self.links.link(reader, cell) for reader in readers[:LONGEST_SUM]]
        self.unproved += [link for link in links if link.status != "verified"]
        for link in links[:2]:
            self._derive(link)
        if readers[0].table != LOSS:
            self._join(cell, links, len(readers))

    def _derive(self, link: Link) -> None:
        rate = slope(letter(link.reader), letter(link.source))
        blocks: list[Block] = [Maths(equals(letter(link.reader), link.forward))]
        found = equals(rate, link.derived)
        blocks.append(
            Maths(found if link.tidy == link.derived else equals(found, link.tidy), link.status)
        )
        why = _LINK_REASONS[link.reader.table.kind]
        if link.source.table.kind == "b":
            why = "The {nudge} is simply added, so the {raw score} moves exactly as fast: rate 1."
        self.script.step(self.script.say(why), *blocks)
        if not isinstance(link.tidy, Number):
            numbers = self.links.put_in(link.tidy, self.digits)
            why = "Put in the numbers from the forward pass."
            if link.value == 0:
                why += " A rate of 0 breaks the chain: nothing gets through here."
            self.script.step(why, self._worked(rate, link.value, numbers))

    def _join(self, cell: Cell, links: Sequence[Link], paths: int) -> None:
        def summed(term: Callable[[Link], Formula]) -> Formula:
            terms = [*map(term, links), *[Tensor("…")] * (paths > len(links))]
            return reduce(operator.add, terms)

        symbols = summed(lambda x: _by(x.reader) * slope(letter(x.reader), letter(cell)))
        numbers = summed(lambda x: self._near(self.links.blame(x.reader)) * self._near(x.value))
        why = "Multiply the rate so far by the rate of this link."
        if paths > 1:
            why = f"{paths:,} paths lead on from here: multiply along each, then add them up."
        self.script.step(
            self.script.say(why),
            Maths(equals(_by(cell), symbols)),
            self._worked(_by(cell), self.links.blame(cell), numbers),
        )

    def _the_others(self, cells: Sequence[Cell]) -> None:
        rows = [
            (Span(inline(_by(cell)), "strong"), Span(shown(self.links.blame(cell), self.digits)))
            for cell in cells[:_MOST_ROWS]
        ]
        why = self.script.say("The other {clerks} of this {room} go the same way.")
        self.script.step(why, Rows(("rate", "value"), _cut_short(rows, len(cells))))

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
                _by(self.start), sweep_of(self.run)[self.start], summed / count if mean else summed
            ),
        )

    def _close(self) -> None:
        script, sweep, cell = self.script, sweep_of(self.run), gradient_cell(self.start)
        name, engine = letter(cell).name, self.run.exact()[cell]
        script.heading = "The verdict"
        sentence = f"The chain gives {shown(sweep[self.start])}, and the engine's {name} is "
        sentence += shown(engine)
        failure = "" if sweep.agrees(self.start, engine) else sentence
        for link in self.unproved[:1]:
            rule = f"The engine's rule {inline(link.tidy)} is not sympy's {inline(link.derived)}"
            sentence = failure = rule
        why = "These are exact values, cut short to show. The paper rounds every line, and has "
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


def _by(cell: Cell) -> Formula:
    return slope(letter(Cell(LOSS)), letter(cell))


def _cut_short(rows: Sequence[Prose], count: int) -> tuple[Prose, ...]:
    more = (Span(f"{count - len(rows):,} more", "soft"), Span("…", "soft"))
    return (*rows, more) if count > len(rows) else tuple(rows)
