"""A page: a lazy sequence of beats, the figures beside them, and what it claims to be true."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from tracer.content.blocks import Beat
from tracer.content.figures import Figure
from tracer.core.tree import Cell
from tracer.lesson.lesson import Lesson
from tracer.pages.fields import Keys, Name, Numbers, key
from tracer.pages.passages import SCORE, beat_of
from tracer.pages.scope import Scope
from tracer.pages.spec import Ask, Figures, Passage, Passages, Stops
from tracer.refusal import Refusal
from tracer.runtime.lazy import Chain, Lazy

Stride = Literal["operation", "unit", "layer", "pass"]
STRIDES: tuple[Stride, ...] = ("operation", "unit", "layer", "pass")


class Place(NamedTuple):
    """Where a reader is, in terms that outlast an edit: a cell's line, or else a step number."""

    step: int
    cell: Cell | None = None
    update: int = 0
    line: int = 0
    from_end: int | None = None


@dataclass(frozen=True)
class Claim:
    """Something `check` counts. `failure` says why it does not hold; `key` is where it is."""

    kind: Literal["figure", "gradient", "claim", "question"]
    count: int = 1
    failure: str = ""
    key: tuple[str | int, ...] = ()
    out_of: int | None = None  # where only a sample was checked


@dataclass(frozen=True)
class Action:
    """A key that a page offers. It runs away from the screen's thread, so it may be slow.

    With a `prompt`, the reader first types a line, which `run` receives. It may return a page to
    open on top of this one, or a notice; it may refuse.
    """

    key: str
    label: str
    run: Callable[[str], Page | str | None]
    prompt: str = ""


@contextmanager
def under(*key: str | int) -> Iterator[None]:
    """Refusals raised inside are about this key of the page."""
    try:
        yield
    except Refusal as refusal:
        raise refusal.under(*key) from None


class PageSpec(Keys):
    """A page as its author wrote it. Each kind adds its own key and knows how to build itself."""

    slow: ClassVar[bool] = False  # whether building it waits on sympy, data or training

    title: Name = key("A short name for the page.", "")
    intro: Passages = key("Prose before the page's own steps; each passage is one step.", ())
    say: Passages = key("Prose after the page's own steps; each passage is one step.", ())
    ask: Ask = key("What the reader must work out, with optional marks.", {})
    closed_book: bool = key("True asks with no working shown, and ends with a score.", False)
    tour: Stops = key(
        "The quantities that Space stops at, each with optional prose.", (), max_length=100
    )
    symbols: bool | None = key("False hides names and formulas on this page, in the app.", None)
    expect: dict[str, Figures] = key("Figures that `check` holds the page to.", {})

    @property
    def typed(self) -> Mapping[str, Numbers]:
        """Numbers of the page's own that a reader may edit."""
        return {}

    @abstractmethod
    def build(self, lesson: Lesson) -> Page: ...


class Page(Chain[Beat]):
    """The author's `intro`, the page's own `body`, then the author's `say`."""

    missing = ""  # why the page cannot run, if its data is not here
    is_outdated = False  # whether what it waited for has come, so that its lesson can be read again
    has_arithmetic = False
    number: int | None = None  # in its lesson, from 0, unless it was opened aside
    variant: str | None = None

    def __init__(
        self,
        spec: PageSpec,
        scope: Scope,
        title: str,
        body: Iterable[Lazy[Beat] | list[Beat]] = (),
        figures: Iterable[Figure] = (),
        claims: Iterable[Claim] = (),
    ) -> None:
        self.spec, self.scope, self.lesson = spec, scope, scope.lesson
        self.title = spec.title or title
        for name in ("tour", "closed_book"):
            if getattr(spec, name) and not self.has_arithmetic:
                with under(name):
                    raise Refusal(f"`{name}` is for a `trace`, `row` or `work` page")
        self.claims, self._figures = tuple(claims), tuple(figures)
        before, after = prose_beats(spec.intro, scope, "intro"), prose_beats(spec.say, scope, "say")
        after = [SCORE, *after] if spec.closed_book else after
        super().__init__([before, *body, after])
        self.body = range(len(before), len(self) - len(after))
        if not len(self):
            raise Refusal("this page has nothing to show; give it some text")

    def is_arithmetic(self, index: int) -> bool:
        return False

    def prose(self) -> Iterator[tuple[int, Beat]]:
        """The beats that were made with the page, unlike its arithmetic, and where each is."""
        return _listed(self, 0)

    def figures(self, index: int, hidden: bool = False) -> tuple[Figure, ...]:
        """What stands beside this step. With `hidden`, the step itself is not yet worked out."""
        return self._figures

    def actions(self, index: int) -> tuple[Action, ...]:
        return ()

    def is_running(self, index: int) -> bool:
        """Whether it has work going on. While it does, the app calls `go_on` and redraws."""
        return False

    def go_on(self) -> None:
        """A tenth of a second or so of that work. It runs away from the screen's thread."""

    def finish(self) -> None:
        """Run any such work to its end, for a reader that is not the app."""

    def stops(self, index: int, stride: Stride) -> range:
        """The steps that a stride takes in one go along with this one."""
        return range(index, index + 1)

    def place(self, index: int) -> Place:
        return Place(index, from_end=len(self) - index if index >= self.body.stop else None)

    def index_of(self, place: Place) -> int:
        index = place.step if place.from_end is None else len(self) - place.from_end
        return max(0, min(index, len(self) - 1))


class Unwritten(PageSpec):
    """The spec of a page that the app opens by itself, with no author's keys."""

    def build(self, lesson: Lesson) -> Page:
        raise NotImplementedError


def _listed(chain: Chain[Beat], first: int) -> Iterator[tuple[int, Beat]]:
    for start, part in zip(chain.starts, chain.parts, strict=False):
        if isinstance(part, list):
            yield from enumerate(part, first + start)
        elif isinstance(part, Chain):
            yield from _listed(part, first + start)


def prose_beats(passages: Iterable[Passage], scope: Scope, key: str) -> list[Beat]:
    beats = []
    for number, passage in enumerate(passages):
        with under(key, number):
            if beat := beat_of(passage, scope):
                beats.append(beat)
    return beats
