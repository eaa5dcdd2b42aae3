"""What a lesson asks, page by page, with what a student must be told in order to answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice

from tracer.content.blocks import Paragraph, paragraph
from tracer.core.numbers import LARGEST_TYPED_EXPONENT
from tracer.core.tree import Formula, Tensor
from tracer.course.document import Document, Leaf
from tracer.export import givens
from tracer.export.entry_givens import (
    entry_rule,
    entry_tables,
    layer_words,
    model_graph,
    model_numbers,
    model_rules,
)
from tracer.export.options import Options
from tracer.export.printout import Item, Reasoned
from tracer.export.spoilers import is_given, is_safe
from tracer.nn.names import LOSS
from tracer.notation.authors import as_authors
from tracer.pages.figures.network import Moment
from tracer.pages.kinds.trace import TracePage
from tracer.pages.kinds.work import WorkPage
from tracer.pages.page import Page
from tracer.pages.posed import Posed, asks, posed_on
from tracer.pages.scope import read_formula
from tracer.pages.worked import Question, WorkedPage
from tracer.refusal import Fault, Refusal, counted
from tracer.steps.run import batch_of
from tracer.steps.trace import PHASES
from tracer.steps.words import capital
from tracer.steps.working import cell_symbol

MOST_QUESTIONS, MOST_GIVEN = 500, 2_000


@dataclass(frozen=True)
class Exercise:
    number: int  # of its page, counted from 1
    page: Page
    questions: list[Question]
    is_authored: bool  # whether the author chose the questions
    posed: list[Posed]
    left_out: list[Posed]  # since they would not hold in every variant, or would tell an answer

    @property
    def tasks(self) -> list[Question | Posed]:
        every: list[Question | Posed] = [*self.questions, *self.posed]
        return sorted(every, key=lambda question: question.steps.start)


def exercises(document: Document, options: Options) -> list[Exercise]:
    """The author's questions; if there is none anywhere, each unit's results."""
    leaves = {number: document.leaves[number] for number in options.numbers(document)}
    asking = [number for number, leaf in leaves.items() if is_set(leaf)]
    is_authored = bool(document.keys.ask or asking)
    found, unplaced = [], dict(document.keys.ask)
    for number, leaf in leaves.items():
        shares = leaf.kind == "trace" and leaf.lesson.unworded == document.lesson.unworded
        is_wanted = (shares and unplaced) if is_authored else leaf.kind in ("trace", "work")
        if not (number in asking or is_wanted):
            continue
        with document.placing(*leaf.key):  # what a page says afterwards is never on a worksheet
            say = tuple(passage for passage in leaf.spec.say if passage.kind)
            page = leaf.spec.model_copy(update={"say": say}).build(leaf.lesson)
        asked: Iterable[Question] = ()
        if isinstance(page, WorkedPage):
            here = {n: marks for n, marks in unplaced.items() if shares and page.spots({n: marks})}
            unplaced = {name: marks for name, marks in unplaced.items() if name not in here}
            listed = page.spots(here) | page.asked
            asked = page.questions("listed", listed) if is_authored else _results(page)
        questions = list(islice(asked, MOST_QUESTIONS + 1))
        found.append(Exercise(number + 1, page, questions, is_authored, posed_on(page), []))
    found = _fit_to_print(document, found)
    with document.placing("ask"):
        _refuse_if_unfit(found, [] if options.pages else list(unplaced))
    return found


def is_set(leaf: Leaf) -> bool:
    """Whether it has questions for a worksheet, which prints no plot, proof or training."""
    is_printable = leaf.kind in ("trace", "work", "text")
    return bool(leaf.spec.ask) or (is_printable and asks(leaf.spec, leaf.lesson))


def _fit_to_print(document: Document, found: list[Exercise]) -> list[Exercise]:
    unfit = {x for exercise in found for x in exercise.posed if x.beat.passage.when}
    if posed := [x for exercise in found for x in exercise.posed if x not in unfit]:
        from tracer.export.written_questions import telling

        for exercise in found:
            for each in (x for x in exercise.posed if x not in unfit):
                _refuse_if_unanswerable(document, exercise.number, each)
        unfit.update(telling(posed, [x for exercise in found for x in exercise.questions]))
    sorted_out = (
        replace(
            x,
            posed=[p for p in x.posed if p not in unfit],
            left_out=[p for p in x.posed if p in unfit],
        )
        for x in found
    )
    return [exercise for exercise in sorted_out if exercise.tasks]


def _refuse_if_unanswerable(document: Document, number: int, posed: Posed) -> None:
    from tracer.tutor.kinds import card_of

    with document.placing(*document.leaves[number - 1].key):
        try:
            card_of(posed)
        except Refusal as refusal:
            if document.variant is None:
                raise
            way_out = "`pin` its numbers, or give it a `when` to keep it off the sheets"
            said = f"in variant {document.variant}, {refusal.faults[0].message}. Or {way_out}"
            raise Refusal(Fault(said, key=posed.key)) from None


def _results(page: WorkedPage) -> Iterator[Question]:
    """In a model, a gradient that only passes through an addition is worth asking for too."""
    if not (isinstance(page, TracePage) and page.lesson.model):
        return page.questions("units")
    spots = (
        (stretch.update, stretch.cell_of(unit))
        for stretch in page.stretches.values()
        for unit in range(stretch.units)
    )
    named = (x for x in spots if page.name(*x) and x[1].table != LOSS.gradient)
    return page.questions("listed", dict.fromkeys(islice(named, MOST_QUESTIONS + 1), Decimal(1)))


def questions_of(document: Document, options: Options) -> list[Question | Posed]:
    """In the order that a worksheet numbers them."""
    return [question for found in exercises(document, options) for question in found.tasks]


def questions_by_page(document: Document, options: Options) -> list[tuple[int, Question | Posed]]:
    return [(x.number, question) for x in exercises(document, options) for question in x.tasks]


def _refuse_if_unfit(found: list[Exercise], unplaced: list[str]) -> None:
    if unplaced:
        advice = (
            "no trace page works it out, so it cannot be asked; trace that far, name it under "
            "that page's `include`, or remove it if it is only given"
        )
        raise Refusal(*(Fault(f"{name}: {advice}", key=(name,)) for name in unplaced))
    if not found:
        raise Refusal("there is nothing to ask; questions come from a `trace` or `work` page")
    if sum(len(exercise.tasks) for exercise in found) > MOST_QUESTIONS:
        raise Refusal(
            f"this makes over {MOST_QUESTIONS} questions, the limit; "
            "list the ones you want under `ask`, or choose pages with --page"
        )
    for question in (question for exercise in found for question in exercise.questions):
        if (answer := question.step.result) and answer.adjusted() > LARGEST_TYPED_EXPONENT:
            raise Refusal(
                f"{question.name} is over 1e{LARGEST_TYPED_EXPONENT}, too large to ask for; "
                "if the updates diverge, lower `learning_rate` or trace fewer of them"
            )
    for question in (exercise.questions[-1] for exercise in found if exercise.questions):
        if (
            sum(len(m) * len(m[0]) for m in question.step.working.worked.given.values())
            > MOST_GIVEN
        ):
            raise Refusal(
                f'"{question.page.title}" starts from over {MOST_GIVEN:,} numbers, too many to '
                "print with a question; choose other pages with --page, or a smaller network"
            )


def wording_of(question: Question) -> str:
    """What is asked for, in words, down to the example and the update."""
    said, quantity, page = question.description, question.quantity, question.page
    if quantity and isinstance(page, TracePage):
        if quantity.example:
            said += page.wording.say(", for {patient} {n}", n=quantity.example)
        if quantity.update:
            said = said.replace(", after the update", "")
            said += f", after {counted(quantity.update, 'update')}"
    assert isinstance(page, TracePage | WorkPage)
    table = question.step.cell.table
    name = page.captions.names.get(replace(table.of or table, updated=False))
    if not (entry := page.captions.keys.get(name or "")):
        return capital(said)
    if not all(is_safe(text, page) for text in (entry.title, *entry.rows, *entry.columns)):
        return question.name
    return capital(said) if table.of or table == LOSS else said  # an author's names keep their case


def symbol_of(question: Question) -> Formula:
    """The words say which example. After one update it is `new w`, as in the rule of the update."""
    quantity = question.quantity if isinstance(question.page, TracePage) else None
    if not quantity:
        return Tensor(question.name)
    if quantity.entry and quantity.update > 1:
        return as_authors(Tensor(str(quantity)))
    if quantity.entry:
        symbol = cell_symbol(question.step.working.worked, question.step.cell)
        return replace(symbol, updated=quantity.update == 1)
    if quantity.update > 1:
        return Tensor(str(replace(quantity, example=None)))
    return Tensor(str(quantity.bare), updated=quantity.update == 1)


def network_givens(
    page: TracePage, questions: Sequence[Question], in_full: bool = False
) -> Iterator[Item]:
    """The network as it stands before the first of the questions, and its rules up to the last.

    A question that is no step of the trace may need any of its rules, so has them `in_full`.
    """
    lesson = page.lesson
    starts = [q.page.updates[0] for q in questions if isinstance(q.page, TracePage)]
    first = min(starts, default=page.updates[0])
    last = max((question.update for question in questions), default=first)
    if lesson.layers:
        yield givens.network_picture(lesson, first)
    elif not any(entry.hide_formula for entry in lesson.captions.values()):  # a graph would tell it
        yield from model_graph(page, Moment(page.wording, page.run.written(first)), first)
    if first:
        yield paragraph(f"These are the numbers after {counted(first, 'update')}.")
    changes = lesson.batches_in_epoch > 1 or bool(lesson.dropping)
    for update in range(first, last + 1 if changes else first + 1):
        title = f"After {counted(update, 'update')}" if update else "At the start"
        yield from givens.batch_table(lesson, update, title if changes and last > first else "")
    yield from _layers(page, first) if lesson.layers else _model(page, first)
    phases = {question.page[question.steps[0]].phase for question in questions}
    phases |= set(PHASES) if in_full and lesson.loss_in_force else set()
    updates = last > first or "update" in phases
    stated = {"forward", "loss"} if "loss" in lesson.captions else {"forward"}  # by the formulas
    if updates or not phases <= stated:
        yield from givens.learning_words(lesson, updates, slopes=updates or "backward" in phases)
    if updates:
        yield from (Reasoned(*rule) for rule in givens.update_formulas(lesson))


def _layers(page: TracePage, update: int) -> Iterator[Item]:
    yield from givens.weight_tables(page.lesson, update)
    yield paragraph(
        page.wording.say(
            "Each {clerk} multiplies its inputs by its {dials} and adds them up, with its {nudge}. "
            "That is its {raw score} z, which gives its output a:"
        )
    )
    yield from map(_item, givens.activation_rules(page.lesson))


def _model(page: TracePage, update: int) -> Iterator[Item]:
    if batch := batch_of(page.lesson, update):
        said = "X holds the inputs" + (", and Y the targets" if batch[0].target else "")
        yield paragraph(page.wording.say(said + ", with a row for each {patient}."))
    yield from entry_tables(page, model_numbers(page, update))
    yield from map(_item, model_rules(page))


def work_givens(
    page: WorkPage, questions: Sequence[Question], network_is_given: bool
) -> Iterator[Item]:
    """Numbers borrowed from the network are left to the student, if they can work them out."""
    say, borrowed = page.wording.say, [table.name for table in page.scope.written.given]
    withheld = set() if network_is_given or not questions else _needless_results(page, questions)
    shown = givens.work_start(
        page, lambda name: name not in withheld and (is_given(name, page) or not network_is_given)
    )
    yield from entry_tables(page, shown)
    if network_is_given and not all(is_given(name, page) for name in borrowed):
        yield paragraph(say("Other numbers come from the {building} on this sheet."))
    if any("#" in name for name in borrowed):
        yield paragraph(say("#1 means for {patient} 1, and so on."))
    defined = []
    for name, entry in page.spec.work.items():
        is_told = Tensor(name) not in shown and name not in withheld
        if isinstance(entry.value, str) and entry.fits and is_told:
            yield _item(entry_rule(page, name, Tensor(name), formula := read_formula(entry.value)))
            defined += [] if entry.hide_formula else [formula]
    yield from layer_words(page, defined)


def _needless_results(page: WorkPage, questions: Sequence[Question]) -> set[str]:
    """The network's results that no question needs, and all from them. One may be an answer."""
    written = page.scope.written
    links, asked = written.links, [question.step.cell.table for question in questions]
    needed = {*asked}.union(*(links.sources.get(x, ()) for x in (*asked, *links.behind(*asked))))
    spare = (x for x in written.given if x not in needed and not is_given(x.name, page))
    return {table.name for table in links.reached_from(spare)}


def _item(rule: givens.Rule | Paragraph) -> Item:
    return rule if isinstance(rule, Paragraph) else Reasoned(*rule)
