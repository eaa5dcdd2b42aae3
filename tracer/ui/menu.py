"""The course, in teaching order, with what the reader has seen and solved, and a review."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from textual.app import ComposeResult
from textual.content import Content
from textual.widgets import Static
from textual.widgets.option_list import Option

from tracer.content.blocks import Prose, Span
from tracer.course.catalogue import Listing, listings, name_of
from tracer.refusal import Refusal, counted
from tracer.render.terminal.lines import fit, gap, spread, wrap
from tracer.steps.words import speak
from tracer.tutor.progress import Bookmark, Slipped, read_progress, read_slips
from tracer.ui.inputs import Options
from tracer.ui.keys import keys_everywhere
from tracer.ui.modes import Hint, Keys
from tracer.ui.panes import Area
from tracer.ui.preview import Preview, preview_lines, preview_of
from tracer.ui.screen import AppScreen
from tracer.ui.view import title_line
from tracer.ui.widgets import Lines, rich_text

_REVIEW = "review your slips"  # no lesson can have this name
_MOTTO = "A neural network, one multiplication at a time"
_ABOUT_REVIEW = "A few are asked again, with new numbers. Solve one unaided, and it drops off."
_UNOPENED = Bookmark(0, 0, 0, False)
_SOLVED, _SEEN, _BEGUN = Span("✓", "good"), Span("●", "term"), Span("◐", "term")
_WITH_PREVIEW, _WIDEST_PREVIEW, _NARROWEST_LIST, _WIDEST = 110, 88, 46, 210
_NAME_COLUMN, _TITLE_COLUMN = 15, 42
_WITH_BOTH = 100  # a list this wide has titles and summaries
_LINGER = 0.08  # seconds on a lesson before it is looked into


class Menu(AppScreen):
    AUTO_FOCUS = "Options"

    def __init__(self, last: Path | None = None, said: str = "") -> None:
        super().__init__()
        self.lessons = {lesson.name: lesson for lesson in listings()}
        self.progress, self.slips, self._said = read_progress(), _known(read_slips()), said
        names = list(self.lessons)
        here = (last and name_of(last)) or names[0]
        # The cursor moves on from a finished lesson to the next that is not.
        self.chosen = next(
            (x for x in names[names.index(here) :] if not self._mark(x).finished), here
        )
        self._title, self._list, self._about = Lines("title"), Options(), Lines()
        self._frames = Static(classes="card"), Static(classes="card")
        self._previews: dict[str, Preview | Refusal | None] = {}
        self._listed: object = None

    def parts(self) -> ComposeResult:
        yield from (self._title, *self._frames, self._list, self._about)

    def _mark(self, name: str) -> Bookmark:
        return self.progress.get(name, _UNOPENED)

    def _is_begun(self, name: str) -> bool:
        mark = self._mark(name)
        return not mark.finished and bool(mark.page or mark.step)

    # Keys

    def controls(self) -> tuple[Keys, list[Hint]]:
        keys: Keys = {
            **keys_everywhere(self.host),
            **dict.fromkeys(("enter", "space", "right"), partial(self._open, self.chosen)),
            "s": partial(self._open, self.chosen, resume=False),
            "j": self._list.action_cursor_down,
            "k": self._list.action_cursor_up,
        }
        hints = [("enter", "open")]
        if self._is_begun(self.chosen):
            hints = [("enter", "resume"), ("s", "start over")]
        if self.slips:
            keys["r"] = partial(self._open, _REVIEW)
            hints.append(("r", "review"))
        hints += [("↑↓", "choose"), ("ctrl+p", "find"), ("v", "glossary")]
        return keys, [*hints, ("?", "help"), ("q", "quit")]

    def _open(self, name: str, resume: bool = True) -> None:
        if name == _REVIEW:
            self._said = "Finding a question with new numbers…"
            self.changed()
            self.host.start_review()
        else:
            self.host.open_lesson(name, resume)

    def on_option_list_option_highlighted(self) -> None:
        if (option := self._list.highlighted_option) and option.id not in (None, self.chosen):
            self.chosen, self._said = str(option.id), ""
            self.changed()

    def on_option_list_option_selected(self, event: Options.OptionSelected) -> None:
        self._open(str(event.option_id))

    # Drawing

    def draw(self, width: int, height: int) -> None:
        self._title.show([title_line("Pencil Trace", width, *self._tallies())], width)
        whole = Area(max(0, width - _WIDEST) // 2, 1, min(width, _WIDEST), height - 2)
        beside = min(_WIDEST_PREVIEW, whole.width - _NARROWEST_LIST) * (width >= _WITH_PREVIEW)
        left = whole._replace(width=whole.width - beside, height=whole.height - 2 * (not beside))
        right = whole._replace(x=whole.x + left.width, width=beside)
        about = (
            Area(right.x + 2, 2, beside - 4, height - 4)
            if beside
            else Area(1, height - 3, width - 2, 2)
        )
        self._name_frame(0, _MOTTO if len(_MOTTO) + 6 <= left.width else "The course")
        self.place(self._frames[0], left)
        self.place(self._frames[1], right if beside else None)
        self.place(self._list, Area(left.x + 1, 2, left.width - 2, left.height - 2))
        self.place(self._about, about)
        self._about.show(self._details(about) if beside else self._in_brief(about), about.width)
        if (listed := (left, self.app.current_theme.dark)) != self._listed:
            self._listed = listed
            self._list.set_options(self._options(left.width - 5, bool(beside)))
            self._list.highlighted = self._list.get_option_index(self.chosen)
            self.call_after_refresh(self._list.scroll_to_highlight)

    def _tallies(self) -> tuple[Prose, Prose]:
        marks = list(map(self._mark, self.lessons))
        solved = sum(mark.is_solved for mark in marks)
        seen = sum(mark.finished and not mark.is_solved for mark in marks)
        counts = _SOLVED, Span(f" {solved} solved  ", "soft"), _SEEN, Span(f" {seen} seen", "soft")
        return (*counts, Span(f"  of {counted(len(marks), 'lesson')}", "soft")), counts

    def _options(self, width: int, has_preview: bool) -> list[Option]:
        rows: list[tuple[Prose, str | None]] = []
        if self.slips:
            about = Span(f"  {counted(len(self.slips), 'slip')}, with new numbers", "soft")
            rows.append(((Span("! ", "bad"), Span("Review"), about), _REVIEW))
        shelf, names = "", 0
        for lesson in self.lessons.values():
            if lesson.shelf != shelf:
                shelf = lesson.shelf
                beside = (len(x.name) + 1 for x in self.lessons.values() if x.shelf == shelf)
                names = max(_NAME_COLUMN, *beside)
                rows += [((), None)] * bool(rows) + [((Span(shelf, "strong"),), None)]
            rows.append((self._row(lesson, names, width, has_preview), lesson.name))
        dark = self.app.current_theme.dark
        return [Option(rich_text(fit(row, width), dark), name, not name) for row, name in rows]

    def _row(self, lesson: Listing, names: int, width: int, has_preview: bool) -> Prose:
        mark = self._mark(lesson.name)
        sign = _SOLVED if mark.is_solved else _SEEN if mark.finished else None
        start = sign or (_BEGUN if self._is_begun(lesson.name) else gap(1)), gap(1)
        if width >= _WITH_BOTH:
            return *start, *fit([Span(lesson.title)], _TITLE_COLUMN), Span(lesson.summary, "soft")
        if has_preview:
            return *start, Span(lesson.title)
        return *start, Span(lesson.name.ljust(names)), Span(lesson.summary, "soft")

    def _standing(self) -> Span:
        mark = self._mark(self.chosen)
        score = f"{mark.solved} of {mark.questions} solved unaided."
        if self._said:
            return Span(self._said, "good")
        if mark.is_solved:
            return Span("Solved: every question, unaided.", "good")
        if mark.finished:
            return Span(f"Seen to the end. {score * bool(mark.questions)}", "term")
        if self._is_begun(self.chosen):
            where = f"You stopped on page {mark.page + 1} of {mark.pages}."
            return Span(f"{where} {score * bool(mark.questions)}", "term")
        is_new = not self.progress and self.chosen == next(iter(self.lessons))
        return Span("New here? This one assumes nothing." * is_new, "term")

    def _in_brief(self, area: Area) -> list[Prose]:
        if self._said:
            return wrap((self._standing(),), area.width)
        if self.chosen == _REVIEW:
            deeds = "; ".join(_told(slip)[0] for slip in self.slips)
            lines = wrap((Span(f"It looked as if you {deeds}.", "term"),), area.width)
            return [lines[0], fit(sum(lines[1:], ()), area.width)]
        lesson = self.lessons[self.chosen]
        lines = wrap((Span(lesson.title, "strong"), gap(2), self._standing()), area.width)
        is_cut = len(lesson.summary) > area.width - _NAME_COLUMN - 7  # in the list
        return [*lines, (Span(lesson.summary * is_cut, "soft"),)]

    def _details(self, area: Area) -> list[Prose]:
        if self.chosen == _REVIEW:
            self._name_frame(1, "Review")
            return [
                *wrap((Span(self._said or _ABOUT_REVIEW, "soft"),), area.width),
                *_slip_lines(self.slips, area.width),
            ]
        lesson = self.lessons[self.chosen]
        self._name_frame(1, lesson.shelf)
        lines = [spread((Span(lesson.title, "strong"),), (Span(lesson.name, "soft"),), area.width)]
        lines += wrap((Span(lesson.summary, "soft"),), area.width)
        lines += [*wrap((self._standing(),), area.width), ()] if self._standing().text else [()]
        if isinstance(preview := self._previews.get(lesson.name), Preview):
            return lines + preview_lines(preview, area.width, area.height - len(lines))
        if lesson.name not in self._previews:
            self.host.after(_LINGER, partial(self._look_into, lesson))
        return lines

    def _name_frame(self, number: int, title: str) -> None:
        if self._frames[number].border_title != title:
            self._frames[number].border_title = Content(title)

    def _look_into(self, lesson: Listing) -> None:
        def show(preview: Preview | Refusal) -> None:
            self._previews[lesson.name] = preview
            self.changed()

        if lesson.name == self.chosen and lesson.name not in self._previews:
            self._previews[lesson.name] = None
            self.host.later(partial(preview_of, lesson), show)


def _known(slips: list[Slipped]) -> list[Slipped]:
    if not slips:
        return []
    from tracer.tutor.mistakes import NAMED  # slow to import, and most menus can do without

    return [slip for slip in slips if slip.mistake in NAMED]


def _told(slip: Slipped) -> tuple[str, str]:
    """What the reader did, and what to do instead."""
    from tracer.tutor.mistakes import NAMED

    mistake = NAMED[slip.mistake]
    return speak(mistake.did, "pencil"), speak(mistake.remedy, "pencil")


def _slip_lines(slips: list[Slipped], width: int) -> list[Prose]:
    lines: list[Prose] = []
    for slip in slips:
        (did, remedy), times = _told(slip), f", {slip.times} times" * (slip.times > 1)
        where = Span(f"  {Path(slip.lesson).stem}{times}", "soft")
        lines += [(), *wrap((Span(f"It looked as if you {did}.", "term"), where), width)]
        lines += wrap((Span(remedy),), width)
    return lines
