"""Version 2: which numbers of a `model` or a `work` page vary, and which stay. Frozen."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from itertools import product
from math import prod

from tracer.classroom.variants.layers import blemishes, settings
from tracer.classroom.variants.likeness import Likeness, with_given
from tracer.classroom.variants.redrawing import Style, Tables, Uniform, are_shares, redrawn
from tracer.core.evaluate import Matrix, Pass
from tracer.core.tree import Cell, Role, Tensor
from tracer.lesson.edits import with_parameters
from tracer.lesson.lesson import Example, Lesson, Row
from tracer.lesson.tokens import token_columns
from tracer.nn.custom import Builder, Custom
from tracer.nn.names import X, Y
from tracer.pages.entries import EntrySheet
from tracer.pages.fields import Numbers
from tracer.pages.kinds.work import Spec as WorkSpec
from tracer.refusal import Refusal
from tracer.steps.run import run_of

MOST_NUMBERS = 200  # learnt, or in one typed entry; beyond this nobody uses a pencil
MOST_EXAMPLES = 8  # more are a data set, which stays
_MOST_ROUNDS = 6
Streams = Callable[[Iterable[Decimal]], Uniform]  # the author's numbers → this variant's draws


class Entries:
    """One variant of a file. `shared` has what each of the author's rows has become."""

    def __init__(
        self, streams: Streams, pins: Collection[str], shared: dict[Hashable, Row], pins_all: bool
    ):
        self._streams, self._pins, self._shared, self._pins_all = streams, pins, shared, pins_all

    def model(self, lesson: Lesson) -> Lesson:
        learnt = sum(prod(entry.shape) for entry in lesson.model if entry.learn)
        if lesson.data or learnt > MOST_NUMBERS:
            return lesson if self._pins_all else self._reseeded(lesson)
        batch, authors = _batch(lesson), _authors_pass(lesson)
        if batch and len(authors.given[X]) < len(batch[X]):
            batch = {}  # they could not all be judged
        tables = batch | lesson.parameters
        held = _held(authors, self._pinned(lesson) | _indices(lesson) | settings(authors), tables)
        varied = [table for table in tables if not _stays(lesson, table, tables[table])]
        if self._pins_all and not (varied := [x for x in varied if _asks_to_vary(lesson, x)]):
            return lesson

        def key(table: Tensor, row: int) -> Hashable:
            if table not in batch:
                return table.name, row, tables[table]
            example = lesson.examples[row]  # as version 1 has it, to share with dense layers
            return table, example.inputs, table == Y and example.target

        drawn = self._draw(authors, tables, varied, held, key)
        if drawn == tables:
            return lesson
        targets = drawn.get(Y, (None,) * len(drawn.get(X, ())))
        examples = tuple(map(Example, drawn.get(X, ()), targets))
        examples += lesson.examples[len(examples) :]
        return replace(with_parameters(lesson, drawn), examples=examples)

    def work(self, spec: WorkSpec, lesson: Lesson) -> WorkSpec:
        """`lesson` is already varied, since the page may borrow from its network."""
        asking = {
            x: e.value for x, e in spec.work.items() if e.vary and isinstance(e.value, Numbers)
        }
        if not asking:
            return spec
        sheet = _NotingSheet(lesson)
        try:
            for name, entry in spec.work.items():
                sheet.add(name, entry)
            scope = sheet.scope()
            scope.exact.settle(scope.exact.sheet)
        except Refusal:  # it is refused, with its line, when the page is built
            return spec
        tables = {scope.own[name]: value.rows for name, value in asking.items()}
        named = (scope.own.get(name) or scope.own_cell(name) for name in sheet.indices)
        held = _held(scope.exact, {*filter(None, named), *settings(scope.exact)}, tables)
        drawn = self._draw(scope.exact, tables, tables, held, lambda x, r: (x.name, r, tables[x]))
        work = dict(spec.work)
        for table, rows in drawn.items():
            value = asking[table.name]._replace(rows=rows)
            work[table.name] = work[table.name].model_copy(update={"value": value})
        return spec if drawn == tables else spec.model_copy(update={"work": work})

    def _draw(
        self,
        authors: Pass[Decimal],
        tables: Tables,
        varied: Iterable[Tensor],
        held: Collection[Cell],
        key: Callable[[Tensor, int], Hashable],
    ) -> Tables:
        start, free = dict(tables), list[Cell]()
        for table in varied:
            rows = list(map(list, tables[table]))
            for cell in (cell for cell in _cells(table, tables) if cell not in held):
                if settled := self._shared.get(key(table, cell.row)):
                    rows[cell.row][cell.column] = settled[cell.column]
                else:
                    free.append(cell)
            start[table] = tuple(map(tuple, rows))
        if start != tables and not _has_values(with_given(authors, start)):
            start = tables  # another page's numbers make no sense in these formulas
        uniform = self._streams(x for rows in tables.values() for x in rows[0])
        drawn = _least_blemished(authors, start, free, uniform)
        for table, new in drawn.items():
            for row, numbers in enumerate(new):
                self._shared.setdefault(key(table, row), numbers)
        return drawn

    def _reseeded(self, lesson: Lesson) -> Lesson:
        """For data and large models: a new seed, and typed weights of the same sizes and signs."""
        pinned = {x.table if isinstance(x, Cell) else x for x in self._pinned(lesson)}
        if any(table.role not in (Role.PARAMETER, Role.CONSTANT) for table in pinned):
            return lesson
        uniform = self._streams([Decimal(lesson.seed)])
        seed, tables = int(uniform() * 2**32), {x: lesson.parameters[x] for x in pinned}
        for entry in lesson.model:
            if entry.learn and entry.numbers and entry.tensor not in pinned:
                style = Style.of([x for row in entry.numbers for x in row], is_learnt=True)
                rows = ([style.draw(x, uniform, True) for x in row] for row in entry.numbers)
                tables[entry.tensor] = tuple(map(tuple, rows))
        return replace(with_parameters(lesson, tables), seed=seed)

    def _pinned(self, lesson: Lesson) -> set[Tensor | Cell]:
        """A number after an update rests on all that the loss does."""
        run, pinned = run_of(lesson), set[Tensor | Cell]()
        for name in self._pins:
            with suppress(Refusal):  # it is some other page's
                bare, _, update = name.partition("@")
                whole = run.tensor(bare)
                pinned.add(whole[0] if whole else run.quantity(bare).cell(lesson.example_count))
                if update.strip("0"):
                    pinned.update(parameter.gradient for parameter in run.network.parameters)
        return pinned


def _least_blemished(
    authors: Pass[Decimal], start: Tables, free: Sequence[Cell], uniform: Uniform
) -> Tables:
    """Each further draw is held to the best so far, so a tie that is broken stays broken."""
    best, fewest = start, None
    for _ in range(_MOST_ROUNDS):
        drawn = redrawn(best, free, Likeness(with_given(authors, best)), uniform, start)
        try:
            count = blemishes(with_given(authors, drawn))
        except Refusal:  # the author's own numbers have no value, which their page will say
            return drawn
        if fewest is None or count < fewest:
            best, fewest = drawn, count
        if not fewest:
            break
    return best


def _batch(lesson: Lesson) -> Tables:
    examples = lesson.examples if len(lesson.examples) <= MOST_EXAMPLES else ()
    tables = {X: tuple(x.inputs for x in examples), Y: tuple(x.target or () for x in examples)}
    return {table: rows for table, rows in tables.items() if rows and rows[0]}


def _authors_pass(lesson: Lesson) -> Pass[Decimal]:
    """On every example that varies, if the formulas take them all at once."""
    if lesson.batches_in_epoch > 1 and _batch(lesson):
        with suppress(Refusal):
            training = replace(lesson.training, batch_size=None)
            return run_of(replace(lesson, training=training)).precise()
    return run_of(lesson).precise()


def _asks_to_vary(lesson: Lesson, table: Tensor) -> bool:
    caption = lesson.captions.get(table.name) if table.layer is None else None
    return bool(caption and caption.vary)


def _stays(lesson: Lesson, table: Tensor, rows: Matrix) -> bool:
    """Labels, masks, truth tables, classes and pictures are what a lesson is about."""
    if table.role is Role.PARAMETER or _asks_to_vary(lesson, table):
        return False
    if table == Y and lesson.last_activation in ("sigmoid", "softmax", "tanh"):
        return True
    are_labels = {number for row in rows for number in row} <= {-1, 0, 1}
    is_target = table != X and are_shares(rows)
    return are_labels or is_target or len(rows) * len(rows[0]) > MOST_NUMBERS


def _cells(table: Tensor, tables: Tables) -> Iterator[Cell]:
    rows = tables[table]
    return (Cell(table, *at) for at in product(range(len(rows)), range(len(rows[0]))))


def _held(worked: Pass[Decimal], named: set[Tensor | Cell], tables: Tables) -> set[Cell]:
    """The cells that are named, and all that a named result rests on."""
    cells = {x for x in named if isinstance(x, Cell) and x.table not in worked.sheet}
    whole = {x.table if isinstance(x, Cell) else x for x in named - cells}
    for result in (*whole, *worked.links.behind(*whole)):
        whole.update(worked.links.sources.get(result, ()))
    return cells | {cell for table in tables if table in whole for cell in _cells(table, tables)}


def _has_values(worked: Pass[Decimal]) -> bool:
    try:
        worked.settle(table for table in worked.sheet if table.phase in ("forward", "loss"))
    except Refusal:
        return False
    return True


def _indices(lesson: Lesson) -> set[Tensor | Cell]:
    """The entries that serve as indices or sizes, and the batch's tokens."""
    assert isinstance(lesson.network, Custom)
    built = _NotingBuilder(lesson.network, lesson.batch_size)
    rows = range(lesson.example_count)
    tokens = {Cell(table, row, column) for table, column in token_columns(lesson) for row in rows}
    return {*tokens, *(built.entries[name] for name in built.indices if name in built.entries)}


class _NotingBuilder(Builder):
    indices: tuple[str, ...] = ()

    def numbers(self, name: str) -> Sequence[Decimal] | None:
        self.indices += (name,)
        return super().numbers(name)


class _NotingSheet(EntrySheet):
    indices: tuple[str, ...] = ()

    def numbers(self, name: str) -> Sequence[Decimal]:
        self.indices += (name,)
        return super().numbers(name)
