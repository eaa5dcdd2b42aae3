"""What each known mistake would make of an answer: made everywhere, in one layer, or only once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import partial

from tracer.core.decimals import WIDE, Exact
from tracer.core.evaluate import Pass
from tracer.core.tree import Cell, Tensor, op
from tracer.nn.layers.layer import part_of
from tracer.nn.names import Counts, counts_of
from tracer.pages.worked import Spot
from tracer.refusal import Refusal
from tracer.steps.run import Value
from tracer.steps.working import Step
from tracer.tutor.asked import Asked
from tracer.tutor.bands import Band, Precision, are_close, gap
from tracer.tutor.mistakes import DROPPED_MINUS, MISTAKES
from tracer.tutor.rerun import UNCHANGED, Change, Habit, Rerun, Rule, tables_revised
from tracer.tutor.roles import reading_of, rule_of
from tracer.tutor.sites import Mistake

_MOST_PLACES = 12  # of one kind, at which a slip made only there is tried
_MOST_OPERATIONS = 24  # of a model, likewise
_MOST_TABLES = 400  # of a model, behind one answer; nobody has done more by hand


@dataclass(frozen=True, eq=False)
class Slip:
    """A mistake made at some `spots`, and the answer that it leads to.

    It `is_remote` if it is made only in part, further back. An author's own slip has no id.
    """

    mistake: str
    value: Value
    feedback: str
    change: Change = field(default=UNCHANGED, repr=False)
    rule: Rule | None = field(default=None, repr=False)
    spots: frozenset[Spot] = field(default=frozenset(), repr=False)
    is_remote: bool = False

    def made_at(self, spots: Iterable[Spot]) -> Change:
        assert self.rule
        return replace(self.change, everywhere=None).slipping(self.rule, spots)

    def bands(self, asked: Asked) -> list[Band]:
        """The numbers that show it. There are many remote slips, so theirs need every digit."""
        old = asked.before_update(self.change)
        size = gap(self.value.written, old or Decimal(0))
        precision = Precision(
            size, asked.lesson.digits, None if old is None else self.value.written
        )
        if not self.is_remote:
            return list(precision.bands(self.value))
        least = min(precision.least, Precision(self.value.written, 3).asked)
        return [band for value in self.value for band in precision.bands([value], least)]


def foreseen(asked: Asked) -> list[Slip]:
    """The slips that the author wrote down."""
    right = asked.answer.written
    return [Slip("", value, said) for value, said in asked.foreseen if value.written != right]


def every_slip(
    asked: Asked, own: Change = UNCHANGED, remote: bool = True, near: Decimal | None = None
) -> Iterator[Slip]:
    """Each slip that changes the answer, or only those that bring it `near` a number.

    `own` is the student's working so far. No slip is looked for behind a number that it pins.
    """
    try:
        unchanged = asked.value(own)
    except Refusal:  # their own numbers lead nowhere
        return
    work = defaultdict[tuple[int, Tensor], list[Spot]](list)
    for spot in _students_work(asked, own):
        work[spot[0], spot[1].table].append(spot)
    passes = {update: asked.problem.passes(update, False) for update, _ in work}
    covered = set[tuple[str, Value, bool]]()
    for mistake, via, rule in _wrong_rules(asked, list(work)):
        met = _open_to(rule, work, passes)
        for change, spots, is_part in _places(asked, own, mistake, rule, met, remote):
            is_remote = is_part or (via is not None and asked.spot not in spots)
            with suppress(Refusal):  # such as ln of a negative number: nobody got an answer
                value = _value(asked, change, near) if remote or not is_remote else None
                if value and _differs(value, unchanged):
                    if (mistake.id, value, is_remote) in covered:
                        continue
                    covered |= {
                        (x, value, far) for x in mistake.covers for far in (is_remote, True)
                    }
                    said = mistake.feedback(asked.lesson.words)
                    yield Slip(mistake.id, value, said, change, rule, spots, is_remote)


def _open_to(
    rule: Rule, work: Mapping[tuple[int, Tensor], list[Spot]], passes: Mapping[int, Pass[Decimal]]
) -> list[Spot]:
    """The cells where the rule differs from the right one. One table needs no survey."""
    if len(work) == 1:
        (((k, table), spots),) = work.items()
        return spots if table in passes[k].sheet and rule(passes[k], Cell(table)) else []
    revised = {update: tables_revised(worked, rule) for update, worked in passes.items()}
    return [spot for (k, table), each in work.items() if table in revised[k] for spot in each]


def _wrong_rules(
    asked: Asked, work: Sequence[tuple[int, Tensor]]
) -> Iterator[tuple[Mistake, Tensor | None, Rule]]:
    """Each mistake's rules, and those for single operations on the way back, the nearest first."""
    paper = asked.problem.passes(asked.spot[0], False)
    read = (x for _, table in reversed(work) for x in paper.links.sources.get(table, ()))
    blames = [*dict.fromkeys(x for x in read if x.is_gradient)]
    most = _MOST_OPERATIONS if reading_of(paper).is_authored else 0
    for mistake in (x for x in MISTAKES.values() if x.may_be_in(reading_of(paper))):
        vias = blames[: min(most, 2) if asked.is_large else most] if mistake.is_local else []
        for via in (None, *vias):
            yield from ((mistake, via, rule) for rule in mistake.rules(via))


def dropped_minuses(asked: Asked, own: Change = UNCHANGED) -> Iterator[Slip]:
    """A sign lost from the result or from one operand. Any other slip is the likelier."""
    said, spots = DROPPED_MINUS.feedback(asked.lesson.words), frozenset([asked.spot])
    with suppress(Refusal):
        unchanged = asked.value(own)
        if unchanged.written and asked.before_update(own) is None:
            turned = Value(*(value.copy_negate() for value in unchanged))
            yield Slip(DROPPED_MINUS.id, turned, said, own, spots=spots)
        numbers = {
            spot: asked.problem.rerun(own, spot[0])[spot[1]]
            for spot in asked.problem.operands(asked.spot)[: 2 * _MOST_PLACES]
        }
        for spot in (spot for spot, number in numbers.items() if number < 0):
            change = own.pinning({spot: numbers[spot].copy_abs()})
            with suppress(Refusal):
                if (value := _value(asked, change, None)) and _differs(value, unchanged):
                    yield Slip(DROPPED_MINUS.id, value, said, change, spots=spots)


def _differs(value: Value, unchanged: Value) -> bool:
    return value.written != unchanged.written and value.exact != unchanged.exact


def _students_work(asked: Asked, own: Change) -> list[Spot]:
    """The cells that the student had to work out on the way, in order."""
    if asked.on_screen or asked.line is not None or asked.problem.is_vast:
        return [asked.spot]
    pinned = {spot for spot, _ in own.pins} - {asked.spot}
    behind = asked.problem.behind(asked.spot, pinned) - pinned
    if asked.lesson.model and len({(k, cell.table) for k, cell in behind}) > _MOST_TABLES:
        return [asked.spot]
    return sorted(behind, key=asked.problem.order)


def _places(
    asked: Asked, own: Change, mistake: Mistake, rule: Rule, met: Sequence[Spot], remote: bool
) -> Iterator[tuple[Change, frozenset[Spot], bool]]:
    """Where a wrong rule could have been used, likeliest first, and whether that is remote."""
    if not met:
        return
    here, widened = frozenset([asked.spot]), partial(asked.problem.widened, rule)
    if asked.spot in met:
        yield own.slipping(rule, widened(here)), widened(here), False
    if set(met) - here:
        yield replace(own, everywhere=rule), widened(frozenset(met)), False
    for part in map(widened, _parts(met, asked, mistake.of_layer)) if remote else ():
        yield own.slipping(rule, part), part, True


def _unit(spot: Spot) -> Hashable:
    update, (table, row, column) = spot
    return update, table, row if counts_of(table) is Counts.PER_WEIGHT else column


_GROUPINGS: tuple[Callable[[Spot], Hashable], ...] = (
    lambda spot: spot[0],
    lambda spot: part.layer if (part := part_of(spot[1].table)) else spot[1].table.layer,
    lambda spot: (spot[0], spot[1].table),
    _unit,
    lambda spot: spot,
)


def _parts(met: Sequence[Spot], asked: Asked, of_layer: bool) -> Iterator[frozenset[Spot]]:
    """One update, one layer, one table, one unit, one cell; in a large problem, the last update."""
    seen = {frozenset(met), frozenset([asked.spot])}
    groupings, most = (_GROUPINGS[:1], 1) if asked.is_large else (_GROUPINGS, _MOST_PLACES)
    for grouping in groupings[: 2 if of_layer else None]:
        groups = defaultdict(list)
        for spot in met:
            groups[grouping(spot)].append(spot)
        for group in map(frozenset, list(groups.values())[-most:]):
            if group not in seen:
                seen.add(group)
                yield group


def _value(asked: Asked, change: Change, near: Decimal | None) -> Value | None:
    if asked.line is None:
        written = asked.worked_out(change)
        if near is not None and not _may_round_to(written, near, asked.lesson.digits):
            return None
        return Value(written, asked.worked_out(change, exact=True))
    _, step = lines_at(asked.rerun(change), asked.spot, asked.line)
    if step is None:
        return None
    paper = asked.problem.passes(asked.spot[0], False)
    calculator = Rerun(paper, 0, Change(habit=Habit(Exact())))
    return Value(step.result, calculator.apply(op(step.op), step.values))


def _may_round_to(value: Decimal, number: Decimal, digits: int) -> bool:
    shortened = gap(value, number) <= WIDE.scaleb(value.copy_abs(), -1)
    return shortened or are_close(value, number, digits)


def lines_at(rerun: Rerun, spot: Spot, line: int | None = None) -> tuple[Step, Step | None]:
    """A cell's right line (its last, by default) and the one that the slip puts in its place."""
    cell = spot[1]
    right_rule, rule = rule_of(rerun.base, cell.table), rerun.rule_at(cell)
    right = rerun.working(cell, right_rule)
    wrong = right if rule is rerun.sheet[cell.table] else rerun.working(cell, rule)
    if line is None or line == len(right) - 1:
        return right[-1], wrong[-1] if wrong else None
    step = right[line]
    if step.term is not None:  # a dot product's lines keep their places, or are gone
        twin = wrong[line] if line < len(wrong) else None
        return step, twin if twin and (twin.role, twin.term) == (step.role, step.term) else None
    turn = sum(right[k].role == step.role for k in range(line))
    twins = [other for other in wrong if other.role == step.role]
    alike = len(twins) == sum(other.role == step.role for other in right)
    return step, twins[turn] if alike else None
