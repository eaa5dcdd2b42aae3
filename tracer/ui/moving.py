"""Getting about: jumps, "why?", autoplay, and the ways of looking at a step."""

from __future__ import annotations

from functools import partial
from itertools import count

from tracer.core.decimals import brief
from tracer.core.numbers import pretty
from tracer.lesson.lesson import Words
from tracer.pages.kinds.trace import VIEWS, TracePage
from tracer.pages.origins import Origin, origin_of, place_of
from tracer.pages.page import STRIDES, Page, Place
from tracer.pages.worked import WorkedPage
from tracer.steps.words import capital
from tracer.steps.working import Operand
from tracer.ui.modes import Choice, Typing
from tracer.ui.reader import A_FRAME, Reader

_LONG_WORKING = 40  # lines
_PLAYS = count(1)
_VIEW_NOTICES = {
    "network": "The picture of the {building}.",
    "rows": "Whole matrices, with each {patient} as a row: X·W.",
    "columns": "Whole matrices, with each {patient} as a column: W·X.",
}


def go_to(reader: Reader) -> None:
    names = "z1_2, dw2_1_1 or loss"
    if model := reader.page.lesson.model:
        names = f"{model[-1].name} or d{model[0].name}"
    prompt = f"Go to a step by its number, or to a quantity such as {names}."
    reader.mode = Typing(prompt, partial(jump_to, reader))


def jump_to(reader: Reader, typed: str) -> None:
    if (digits := typed.replace(",", "")).isdecimal():
        _jump(reader, reader.number, reader.page, int(digits) - 1)
    elif typed:
        reader.at_once(partial(_search, reader, typed), lambda act: act())


def _search(reader: Reader, name: str) -> partial[None]:
    if found := _place_of(reader, name):
        return partial(_jump, reader, *found)
    values = reader.page.scope.values(name)[:1]
    written, exact = pretty(values[0].written), pretty(brief(values[0].exact))
    said = "{name} is {written} (exact {exact}). No step of these pages works it out."
    return partial(reader.tell, said, name=name, written=written, exact=exact)


def _place_of(reader: Reader, name: str) -> Origin | None:
    return place_of(name, reader.number, reader.page, reader.page_cache.pages)


def _jump(reader: Reader, number: int, page: Page, index: int) -> None:
    is_here = page is reader.page
    if not (is_here and reader.is_aside):
        reader.trail.append((reader.number, reader.place))
        reader.detours += 1
    else:
        reader.cursor.trail.append(reader.cursor.index)
    if not is_here:
        reader.open_page(number)
    reader.cursor.go(index, open_fold=True)


def why(reader: Reader) -> None:
    line = reader.page[reader.cursor.index].line
    if not line or reader.cursor.question:
        reader.tell("On a line of arithmetic, w goes to where each of its numbers came from.")
        reader.is_explaining = True
        return
    operands = line.step.operands
    sourced = [operand for operand in operands if operand.cell or operand.line is not None]
    if len(sourced) < 2:
        follow(reader, (sourced or operands)[0])
        return
    options = {
        str(n): (pretty(operand.value), partial(follow, reader, operand))
        for n, operand in enumerate(sourced, 1)
    }
    page, place = reader.page, reader.page.place(reader.cursor.index)
    if isinstance(page, TracePage) and place.cell and len(line.step.working) > _LONG_WORKING:
        options["3"] = "its largest terms", partial(open_outline, reader, place)
    reader.mode = Choice("Which number would you like to follow back?", options)


def open_outline(reader: Reader, at: Place | None = None) -> None:
    """From the top, or only the terms of one cell."""
    from tracer.pages.outline import terms_of
    from tracer.ui.outline import Outlining, whole_outline

    if not isinstance(page := reader.page, TracePage):
        reader.tell("On a trace, O lists every table, down to single products.")
        return
    top = terms_of(page, at.update, at.cell) if at and at.cell else whole_outline(reader, page)
    reader.mode = Outlining(reader, top, partial(_jump, reader))


def follow(reader: Reader, operand: Operand) -> None:
    """Go to the step that produced an operand of the current line."""
    page, find = reader.page, partial(_place_of, reader)
    assert isinstance(page, WorkedPage)
    found = origin_of(operand, reader.number, page, reader.cursor.index, find)
    reader.is_explaining = isinstance(found, str)
    if isinstance(found, str):
        reader.tell("{said}", said=found)
    else:
        _jump(reader, *found)
        reader.tell("This is where {value} came from. b goes back.", value=pretty(operand.value))


def retrace(reader: Reader) -> None:
    if reader.cursor.trail:
        reader.cursor.go(reader.cursor.trail.pop())
    elif reader.trail and not reader.is_aside:
        number, place = reader.trail.pop()
        reader.detours = max(0, reader.detours - 1)
        if number == reader.number:
            reader.cursor.go(reader.page.index_of(place))
        else:
            reader.open_page(number, place)
    else:
        reader.tell("b comes back from a w or a g. There is nowhere to come back to yet.")


def autoplay(reader: Reader) -> None:
    reader.playing = play = 0 if reader.playing else next(_PLAYS)

    def step() -> None:
        if reader.playing != play:
            return
        if reader.cursor.question:
            reader.playing = 0
            return
        if not (reader.is_waiting or reader.is_busy):
            reader.notice = ()
            reader.forward()
            reader.keep_running()
        is_prose = not reader.page[reader.cursor.index].line
        reader.host.after(reader.habits.seconds_a_step * (5 if is_prose else 1), step)

    if play:
        step()


def change_pace(reader: Reader, factor: float) -> None:
    habits = reader.habits
    habits.seconds_a_step = max(0.02, min(5, habits.seconds_a_step * factor))
    reader.tell("Autoplay takes {n} seconds a step.", n=f"{habits.seconds_a_step:.2g}")


def next_stride(reader: Reader) -> None:
    habits = reader.habits
    habits.stride = STRIDES[(STRIDES.index(habits.stride) + 1) % len(STRIDES)]
    words = {"unit": "{clerk}", "layer": "{room}"}
    if reader.page.lesson.model:
        words = {"unit": "number", "layer": "entry"}
    unit = words.get(habits.stride, habits.stride)
    reader.tell(f"Each press now takes one {unit}.")


def next_view(reader: Reader) -> None:
    if not isinstance(page := reader.page, TracePage):
        reader.tell("On a trace, m shows the same pass as whole matrices.")
        return
    view = reader.habits.view or page.spec.view
    later = page.views[VIEWS.index(view) + 1 :]
    reader.habits.view = view = (later or VIEWS)[0]
    is_own = page.lesson.model and view == "rows"
    reader.tell("Whole matrices, as the formulas have them." if is_own else _VIEW_NOTICES[view])


def switch(reader: Reader, habit: str, on: str, off: str) -> None:
    setattr(reader.habits, habit, is_on := not getattr(reader.habits, habit))
    reader.cursor.forget_folds()
    reader.cursor.go(reader.cursor.index)
    reader.tell(on if is_on else off)


def switch_symbols(reader: Reader) -> None:
    reader.habits.symbols = are_on = not reader.cursor.shows_symbols
    on = "Results have their short names, and lines their formulas. v explains them."
    reader.tell(on if are_on else "Plain words only: no names, and no formulas.")


def switch_exact(reader: Reader) -> None:
    """The exact pass of a large network takes a moment, so it is worked out before it is shown."""
    page, place = reader.page, reader.page.place(reader.cursor.index)

    def prepare() -> None:
        if isinstance(page, WorkedPage) and place.cell:
            page.exact(place.update, place.cell)

    said = "Exact values stand beside the written ones.", "Written values only."
    reader.host.later(prepare, lambda _: switch(reader, "exact", *said), A_FRAME)


def unfold(reader: Reader) -> None:
    if not reader.cursor.unfold():
        reader.tell("o opens a folded run of steps that only multiply by 0, and closes it again.")


def switch_words(reader: Reader) -> None:
    if reader.is_aside:
        reader.tell("Go back to the lesson with esc to change the words.")
        return
    words: Words = "standard" if reader.lesson.words == "pencil" else "pencil"
    said = f"{capital(words)} words. v shows both side by side."
    reader.change(lambda document: document.in_words(words), said, "view")
