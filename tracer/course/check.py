"""Checking a lesson: every page runs, every figure holds, every gradient is proved."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain
from typing import TYPE_CHECKING, cast

from tracer.core.decimals import LONGEST_WRITTEN, brief, round_at
from tracer.core.numbers import Ratio, pretty
from tracer.course.document import Document, Key, Leaf, placed
from tracer.course.remarks import drifts, remarks
from tracer.course.yaml_tree import follow
from tracer.lesson.lesson import Lesson
from tracer.pages.kinds import spec_for
from tracer.pages.page import Claim, Page
from tracer.pages.scope import Scope
from tracer.refusal import Fault, Refusal, counted
from tracer.steps.run import Value

if TYPE_CHECKING:
    from tracer.pages.kinds.trace import Spec

_STEPS_READ = 2000  # from each end of a page; the rest of a long trace is more of the same


@dataclass(frozen=True)
class Miss:
    """A figure under `expect` that does not hold."""

    fault: Fault
    scope: Scope
    name: str
    index: int  # which of the name's numbers, row by row
    figure: Decimal


@dataclass
class Report:
    pages: list[Page] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    failures: list[Fault] = field(default_factory=list)
    misses: list[Miss] = field(default_factory=list)
    remarks: list[Fault] = field(default_factory=list)  # these do not fail it

    @property
    def passed(self) -> bool:
        return not (self.failures or self.misses)

    def summary(self) -> str:
        def held(kind: str) -> int:
            return sum(c.count for c in self.claims if c.kind == kind and not c.failure)

        figures, gradients = held("figure"), counted(held("gradient"), "gradient")
        if any(claim.out_of for claim in self.claims):
            every = sum(c.out_of or c.count for c in self.claims if c.kind == "gradient")
            gradients += f" (a sample of {every:,})"
        parts = [f"{counted(figures, 'figure')} hold{'s' * (figures == 1)}", f"{gradients} proved"]
        if held("claim"):
            parts.append(f"{counted(held('claim'), 'claim')} verified")
        if held("question"):
            parts.append(f"{counted(held('question'), 'question')} answered")
        if not self.passed:
            parts.append(f"{len(self.failures) + len(self.misses)} failed")
        return ", ".join(parts)


def figure_holds(figure: Decimal, value: Value, digits: int) -> bool:
    """Whether either value, rounded to the digits typed, is the figure."""
    if isinstance(figure, Ratio):
        return brief(figure, LONGEST_WRITTEN) in (brief(x, LONGEST_WRITTEN) for x in value)
    place = int(figure.as_tuple().exponent)
    return any(round_at(number, place if place < 0 else -digits) == figure for number in value)


def check(document: Document) -> Report:
    pages = document.pages()
    report = Report(pages)
    _hold(report, document, document.keys.expect, Scope(document.lesson), ())
    for leaf, page in zip(document.leaves, pages, strict=True):
        if page.missing:
            _pass_over(report, document, leaf, page.missing)
        _hold(report, document, leaf.spec.expect, page.scope, leaf.key)
        with document.placing(*leaf.key):
            _read_through(page)
        _count(report, document, [c for c in page.claims if c.kind != "gradient"], leaf.key)
    for lesson, key in _networks(document).items():
        with document.placing(*key):
            _remark(report, document, lesson, key)
            if not lesson.loss_in_force or lesson.is_vast:
                continue
            proof = spec_for("algebra").model_validate({"algebra": "gradients"}).build(lesson)
        _count(report, document, [c for c in proof.claims if c.kind == "gradient"], key)
    return report


def _networks(document: Document) -> dict[Lesson, Key]:
    """Each distinct network, and where it first appears."""
    found: dict[Lesson, Key] = {}
    for lesson, key in [(document.lesson, ()), *((x.lesson, x.key) for x in document.leaves)]:
        if lesson.has_network:
            found.setdefault(lesson.unworded, key)
    return found


def _remark(report: Report, document: Document, lesson: Lesson, key: Key) -> None:
    """A remark points at the layer where it is typed, or else at the page that brings it about."""
    page = follow(document.tree, key)[0]
    found = chain(remarks(lesson), drifts(lesson, _shown(document, lesson)))
    for remark in found if document.keys.remarks else ():
        message = f"remark: {remark.message}"
        if all(message != made.message for made in report.remarks):
            fault = Fault(message, key=key + remark.key if remark.key[0] in page else key)
            report.remarks += placed(Refusal(fault), document.path, document.tree).faults


def _shown(document: Document, lesson: Lesson) -> Iterable[str]:
    """The names that the file asks for or expects of this network, and each traced loss."""
    if document.lesson.unworded == lesson:
        yield from (*document.keys.ask, *document.keys.expect)
    for leaf in document.leaves:
        if leaf.kind == "trace" and leaf.lesson.unworded == lesson:
            yield from (*leaf.spec.ask, *leaf.spec.expect)
            if lesson.loss_in_force:
                spec = cast("Spec", leaf.spec)
                yield from (f"loss@{spec.after + k}" for k in range(spec.updates))


def _pass_over(report: Report, document: Document, leaf: Leaf, why: str) -> None:
    if leaf.spec.expect:
        with document.placing(*leaf.key, "expect"):
            raise Refusal(f"these figures cannot be checked: {why}")
    fault = Fault(f"remark: this page was not run: {why}", key=leaf.key)
    report.remarks += placed(Refusal(fault), document.path, document.tree).faults


def _read_through(page: Page) -> None:
    every = range(len(page))
    for index in sorted({*every[:_STEPS_READ], *every[-_STEPS_READ:]}):
        page.make(index)


def _count(report: Report, document: Document, claims: list[Claim], key: Key) -> None:
    report.claims += claims
    failed = (Fault(claim.failure, key=key + claim.key) for claim in claims if claim.failure)
    report.failures += placed(Refusal(*failed), document.path, document.tree).faults


def _hold(
    report: Report,
    document: Document,
    expect: Mapping[str, tuple[Decimal, ...]],
    scope: Scope,
    key: Key,
) -> None:
    for name, figures in expect.items():
        with document.placing(*key, "expect", name):
            values = scope.values(name)
            if len(values) != len(figures):
                raise Refusal(f"{name} has {counted(len(values), 'number')}, not {len(figures)}")
        for index, (figure, value) in enumerate(zip(figures, values, strict=True)):
            if figure_holds(figure, value, scope.lesson.digits):
                report.claims.append(Claim("figure"))
                continue
            label = name if len(values) == 1 else f"number {index + 1} of {name}"
            exact = pretty(brief(value.exact, max(6, len(figure.as_tuple().digits) + 1)))
            message = f"{label} is {pretty(value.written)} (exact {exact}), not {pretty(figure)}"
            fault = Fault(message, key=(*key, "expect", name))
            (fault,) = placed(Refusal(fault), document.path, document.tree).faults
            report.misses.append(Miss(fault, scope, name, index, figure))
