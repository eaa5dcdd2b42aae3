"""A number that somebody has answered for: on a page, on paper, or under `expect`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from tracer.core.tree import Cell, Op
from tracer.lesson.lesson import Lesson
from tracer.nn.names import Quantity
from tracer.pages.captions import Captions
from tracer.pages.scope import Scope
from tracer.pages.worked import Question, Spot
from tracer.steps.run import Run, Value, run_of
from tracer.steps.wording import Wording
from tracer.tutor.problem import Problem, of_run, of_scope
from tracer.tutor.rerun import UNCHANGED, Change, Rerun
from tracer.tutor.roles import rule_of


@dataclass(frozen=True, eq=False)
class Asked:
    """`line` is the one operation of the cell that is asked for, if it is not the whole cell."""

    name: str
    lesson: Lesson
    problem: Problem
    spot: Spot
    answer: Value
    describe: Callable[[Cell], str]
    line: int | None = None
    on_screen: bool = False  # whether all that comes before it is printed, and it is not
    foreseen: tuple[tuple[Value, str], ...] = ()  # the author's own slips, with what to say

    @staticmethod
    def of_question(question: Question, on_screen: bool = False) -> Asked:
        page, step = question.page, question.step
        own = not step.cell.table.in_model
        return Asked(
            question.name,
            page.lesson,
            of_scope(page.scope) if own else of_run(run_of(page.lesson)),
            (question.update, step.cell),
            question.answer,
            page.describe,
            None if question.is_whole else step.line,
            on_screen,
            tuple(page.foreseen(step.cell, question.update)) if question.is_whole else (),
        )

    @staticmethod
    def of_quantity(lesson: Lesson, quantity: Quantity) -> Asked:
        run = run_of(lesson)
        spot, answer = spot_of(run, quantity), run.value(quantity)
        asked = Asked(str(quantity), lesson, of_run(run), spot, answer, Wording(lesson).describe)
        if any(entry.slips for entry in lesson.captions.values()):
            foreseen = Captions.of_model(lesson).foreseen(spot[1], spot[0])
            return replace(asked, foreseen=tuple(foreseen))
        return asked

    @staticmethod
    def of_name(scope: Scope, name: str, index: int = 0) -> Asked:
        """Any name that a page can use. `index` counts through a matrix, row by row."""
        at = divmod(index, len(scope.matrix(name)[0]))
        if cell := (Cell(scope.own[name], *at) if name in scope.own else scope.own_cell(name)):
            answer, describe = scope.values(name)[index], Wording(scope.lesson).describe
            return Asked(name, scope.lesson, of_scope(scope), (0, cell), answer, describe)
        return Asked.of_quantity(scope.lesson, run_of(scope.lesson).quantities(name)[index])

    @property
    def in_network(self) -> bool:
        return self.spot[1].table.in_model

    @property
    def is_large(self) -> bool:
        return self.problem.is_large(self.spot[0])

    def rerun(self, change: Change = UNCHANGED, exact: bool = False) -> Rerun:
        """The pass that holds it."""
        return self.problem.rerun(change, self.spot[0], exact)

    def worked_out(self, change: Change, exact: bool = False) -> Decimal:
        return self.rerun(change, exact).afresh(self.spot[1])

    def value(self, change: Change) -> Value:
        if change == UNCHANGED:
            return self.answer
        return Value(self.worked_out(change), self.worked_out(change, exact=True))

    def before_update(self, change: Change = UNCHANGED) -> Decimal | None:
        """The old weight, if it is a new one that is asked for."""
        update, cell = self.spot
        paper = self.problem.passes(update, False)
        rule = rule_of(paper, cell.table) if cell.table in paper.sheet else None
        if not (isinstance(rule, Op) and rule.role == "descend"):
            return None
        rerun = self.rerun(change)
        if self.line not in (None, len(rerun.working(cell, rule)) - 1):
            return None
        old = replace(cell.table, updated=False) if cell.table.updated else rule.operands[0]
        return rerun.evaluate(old, cell.row, cell.column)


def borrowed(problem: Problem) -> Iterator[tuple[Cell, Asked]]:
    """The cells of a page of work that are the network's, each as a question on the network."""
    page = problem.passes(0, False)
    for table in problem.borrowed:
        for index, quantity in enumerate(run_of(problem.lesson).quantities(table.name)):
            cell = Cell(table, *divmod(index, page.shapes[table][1]))
            yield cell, Asked.of_quantity(problem.lesson, quantity)


def spot_of(run: Run, quantity: Quantity) -> Spot:
    """Where a quantity is worked out. A weight after an update belongs to the pass before."""
    cell, update = run.locate(quantity), quantity.update
    if update and cell.table.next in run.written(update - 1).sheet:
        return update - 1, cell._replace(table=cell.table.next)
    return update, cell
