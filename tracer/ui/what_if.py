"""What if? Editing, running updates, new numbers, and following a weight."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from functools import partial

from tracer.core.numbers import read_number
from tracer.core.tree import Cell
from tracer.course.document import Document
from tracer.lesson.edits import with_entry
from tracer.nn.names import RATE, X, Y
from tracer.refusal import Refusal, counted
from tracer.ui.modes import Typing
from tracer.ui.picker import Editor, Panel, Picker, all_panels, path_panels
from tracer.ui.reader import Reader
from tracer.ui.saving import ask_before


def _has_own_numbers(reader: Reader, in_network: bool = True) -> bool:
    has_network = reader.lesson.has_network and not reader.lesson.data
    if reader.is_aside:
        reader.tell("Go back to the lesson with esc first.")
    elif not (has_network if in_network else reader.can_edit):
        reader.tell("This page has no {building} with numbers of its own to change.")
    else:
        return True
    return False


def nearest_given(reader: Reader) -> Cell | None:
    """The lesson's own number that the current step is about. A weight comes before an input."""
    if not (line := reader.page[reader.cursor.index].line):
        return None
    found: list[Cell] = []
    for cell in filter(None, (*(operand.cell for operand in line.step.operands), line.step.cell)):
        if cell.table.is_parameter:
            found.insert(
                0, cell._replace(table=replace(cell.table.of or cell.table, updated=False))
            )
        elif cell.table in (X, Y, RATE) or cell.table in line.step.working.worked.given:
            found.append(cell)
    return found[0] if found else None


def edit(reader: Reader) -> None:
    def set_cell(cell: Cell, typed: str) -> None:
        try:
            value = read_number(typed.replace(",", ".", typed.count(",") == 1))
        except ValueError as error:
            reader.refuse(Refusal(str(error)))
            return
        if cell.table.in_model:
            reader.edit_lesson(lambda lesson: with_entry(lesson, cell, value))
        else:
            reader.change(partial(_with_typed_number, reader.number, cell, value))

    def panels() -> list[Panel]:
        return all_panels(reader.document.leaves[reader.number], reader.page)

    if not _has_own_numbers(reader, in_network=False):
        return
    if panels():
        start = nearest_given(reader)
        reader.mode = Editor(lambda: reader.lesson, panels, set_cell, reader.undo, start)
    else:
        reader.tell("This page has no typed numbers to change.")


def _with_typed_number(page: int, cell: Cell, value: Decimal, document: Document) -> Document:
    from tracer.pages.kinds.work import Spec

    spec = document.leaves[page].spec
    assert isinstance(spec, Spec)
    return document.with_spec(page, spec.with_number(cell, value))


def paths(reader: Reader) -> None:
    lesson = reader.page.lesson

    def show(weight: Cell) -> None:
        from tracer.pages.paths import PathsPage

        reader.at_once(partial(PathsPage, lesson, weight), reader.open_aside)

    if reader.cursor.question:
        reader.tell("The paths would give this answer away. Try h for a hint.")
    elif not lesson.has_network or lesson.data or reader.is_waiting or not path_panels(lesson):
        reader.tell("On a page with {a building}, c shows every path from one of its {dials}.")
    else:
        reader.mode = Picker(
            lambda: lesson, partial(path_panels, lesson), show, nearest_given(reader)
        )


def run_updates(reader: Reader) -> None:
    def start(typed: str) -> None:
        from tracer.pages.learning import LearningPage, read_count

        page = LearningPage(reader.lesson, read_count(typed))

        def keep() -> None:
            if page.done:
                said = f"The lesson now starts {counted(page.done, 'update')} further on."
                reader.edit_lesson(lambda _: page.trained, said, "renewal")

        reader.open_aside(page, keep)

    if _has_own_numbers(reader):
        reader.mode = Typing("How many updates? Enter alone makes one.", start)


def new_numbers(reader: Reader) -> None:
    def vary(document: Document) -> Document:
        from tracer.classroom.variants import fresh_id, variant_of, varies

        if not varies(document):
            raise Refusal("this lesson is about these very numbers, so it has no other like it")
        # A variant is drawn from the file's own numbers, so that its ID means the same anywhere.
        return variant_of(document, fresh_id()).in_words(reader.lesson.words)

    def offer(variant: Document) -> None:
        said = "Another like this. Its ID is at the top; u brings the old numbers back."
        reader.edits.note_variant(variant)
        take_up = partial(reader.change, lambda _: variant, said, "renewal")
        ask_before(reader, "New numbers will replace these", take_up)

    entries = getattr(reader.document.leaves[reader.number].spec, "work", {}).values()
    if _has_own_numbers(reader, in_network=not any(entry.vary for entry in entries)):
        reader.at_once(partial(vary, reader.edits.as_written), offer)
