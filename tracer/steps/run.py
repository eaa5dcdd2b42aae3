"""A lesson's numbers through time: one pass for each update, written and exact."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

from tracer.core.decimals import Exact, Pencil
from tracer.core.evaluate import Matrix, Pass
from tracer.core.tree import Cell, Role, Shape, Sheet, Tensor
from tracer.lesson.checks import check_shapes, check_trainable
from tracer.lesson.edits import with_parameters
from tracer.lesson.lesson import (
    Example,
    Lesson,
    Resume,
    optimiser_tables,
    starting_state,
)
from tracer.lesson.seeded import draw_mask
from tracer.lesson.tokens import check_tokens
from tracer.nn.custom import OWN, Custom, has_gradient
from tracer.nn.layers.layer import part_of, shown_as
from tracer.nn.model import Model
from tracer.nn.names import (
    LOSS,
    RATE,
    UPDATE_NUMBER,
    Quantity,
    X,
    Y,
    entry_cell,
    match_matrix,
    place_of,
)
from tracer.nn.optimisers import Training, update_rules
from tracer.refusal import Fault, Refusal, counted, suggestion
from tracer.runtime.owner import remembered

MOST_PENCIL_UPDATES = 20


class Value(NamedTuple):
    written: Decimal
    exact: Decimal


class Run:
    def __init__(self, lesson: Lesson) -> None:
        if not lesson.has_network:
            raise Refusal("this lesson has no network; give it layers and examples, or a model")
        if lesson.data:  # which was not read when the lesson was
            check_shapes(lesson)
        else:  # which an edit may have spoilt
            check_tokens(lesson)
        self.lesson, self.network = lesson, lesson.network
        self._passes: dict[tuple[int, bool], Pass[Decimal]] = {}
        self._named: dict[int, dict[str, Tensor]] = {}

    @cached_property
    def _spelling(self) -> str:
        return repr((self.network, self.lesson.training))

    def written(self, update: int = 0) -> Pass[Decimal]:
        return self._pass(update, exact=False)

    def exact(self, update: int = 0) -> Pass[Decimal]:
        return self._pass(update, exact=True)

    def precise(self, update: int = 0) -> Pass[Decimal]:
        """To 50 digits, as proofs need. Under the table rule the `exact` pass is in floats."""
        lesson = self.lesson
        run = run_of(replace(lesson, rounding="pencil")) if lesson.follows_table_rule else self
        return run.exact(update)

    def examples(self, update: int = 0) -> int:
        lesson = self.lesson
        return min(lesson.batch_size, lesson.example_count - lesson.batch_start(update))

    def tensor(self, name: str) -> tuple[Tensor, int] | None:
        """The whole tensor of this name, such as `W1`, `dz` or `K@3`, and its update."""
        bare, update = _without_update(name)
        if tensor := self._entries(update).get(bare):
            return tensor, update
        return match_matrix(name)

    def shape(self, tensor: Tensor, update: int = 0) -> Shape:
        if tensor.shape is not None:
            return tensor.shape
        return () if (tensor.of or tensor) == LOSS else self.written(update).shapes[tensor]

    def quantity(self, name: str) -> Quantity:
        """The one number of this name."""
        bare, update = _without_update(name := name.strip())
        if not (entries := self._entries(update)):
            return self.memory(name) or Quantity.parse(name)
        shapes = {x: self.shape(entries[x], update) for x in entries if bare.startswith(x)}
        if bare in shapes and prod(shapes[bare]) > 1:
            first = "_".join([bare, *["1"] * len(shapes[bare])])
            raise Refusal(f"{bare} has {prod(shapes[bare]):,} numbers; name one, as in {first}")
        if found := (bare, ()) if bare in shapes else entry_cell(bare, shapes):
            place = place_of(shapes[found[0]], [index + 1 for index in found[1]])
            quantity = Quantity.of(Cell(entries[found[0]], *place), self.examples(update), update)
        else:
            quantity = Quantity.match(name)
        if not quantity:
            advice = self._meant(bare, update)
            raise Refusal(f'there is no "{name[:40]}" in this model; {advice}')
        return quantity

    def _meant(self, name: str, update: int) -> str:
        entries, stem = self._entries(update), name.rstrip("0123456789_[], ")
        if not self.network.loss and name.startswith(tuple(f"d{x}" for x in entries)):
            return 'it has gradients only if an entry is called "loss"'
        if stem in entries and prod(shape := self.shape(entries[stem], update)) > 1:
            first, last = ("_".join(map(str, x)) for x in ([1] * len(shape), shape))
            return f"the cells of {stem} are {stem}_{first} to {stem}_{last}"
        return suggestion(name, entries)

    def memory(self, name: str) -> Quantity | None:
        """What this lesson's optimiser keeps or makes for a dense weight, such as `sw1_2_1`."""
        if not (weight := Quantity.match(name[1:])) or weight.kind not in ("w", "b"):
            return None
        rules = update_rules(weight.cell().table, self.lesson.training)
        is_kept = any(x.of and x.name == name[:2] for x in rules)
        return replace(weight, kind=name[:2]) if is_kept else None

    def quantities(self, name: str) -> list[Quantity]:
        """The quantity of that name, or each one of a tensor, row by row."""
        if not (whole := self.tensor(name)):
            return [self.quantity(name)]
        table, update = whole
        if table not in (shapes := self.written(update).shapes):
            raise Refusal(f"there is no {name} in this lesson's network")
        cells = (Cell(table, *at) for at in product(*map(range, shapes[table])))
        return [x for cell in cells if (x := Quantity.of(cell, self.examples(update), update))]

    def _entries(self, update: int) -> dict[str, Tensor]:
        """An author's entries, their gradients and their memory. The author's own names win."""
        if not isinstance(self.network, Custom):
            return {}
        if (rows := self.examples(update)) not in self._named:
            built = self.network.built(rows)
            own = built.entries | built.inner
            blamed = (x for x in own.items() if self.network.loss and has_gradient(x[1]))
            gradients = {f"d{name}": tensor.gradient for name, tensor in blamed}
            if self.network.loss != OWN:  # a named loss has no slope by its targets
                gradients.pop("dY", None)
            memory = {tensor.name: tensor for tensor in optimiser_tables(self.lesson)}
            self._named[rows] = memory | gradients | own
        return self._named[rows]

    def value(self, quantity: Quantity) -> Value:
        update, cell = first_written(
            self.lesson, self.written, quantity.update, self.locate(quantity)
        )
        return Value(self.written(update)[cell], self.exact(update)[cell])

    def locate(self, quantity: Quantity) -> Cell:
        """Its cell in the pass after `quantity.update` updates, or a refusal that says why not."""
        cell = quantity.cell(self.examples(quantity.update))
        if quantity.example is not None and cell.table.is_parameter:
            raise Refusal(f"{quantity}: this is one number for the whole batch; leave out the #")
        update, first = first_written(self.lesson, self.written, quantity.update, cell)
        if first not in self.written(update):
            raise Refusal(f"there is no {quantity} in this lesson: {self._why_absent(quantity)}")
        return worked_as(self.written(update), cell)

    def _why_absent(self, quantity: Quantity) -> str:
        examples = self.examples(quantity.update)
        if 0 in (*quantity.indices, quantity.example):
            return "names count from 1"
        if (quantity.example or 1) > examples:
            return f"the batch has {counted(examples, 'example')}"
        if not self.network.loss and quantity.kind[:1] in tuple("dly"):
            return "it has no target and no loss, so it runs forward only"
        if self.lesson.model:
            return "its model has no such entry"
        layers = self.lesson.dense.layers
        if len(quantity.indices) > 1 and quantity.indices[0] <= len(layers):
            layer = layers[quantity.indices[0] - 1]
            lacks = "" if layer.biased else ", and no biases"
            sizes = f"{counted(layer.units, 'unit')} of {counted(layer.inputs, 'input')}"
            return f"layer {layer.number} has {sizes}{lacks}"
        sizes = "-".join(str(size) for size in (layers[0].inputs, *(x.units for x in layers)))
        return f"its network is {sizes}"

    def _pass(self, update: int, exact: bool) -> Pass[Decimal]:
        if (update, exact) not in self._passes:
            if update and not self.network.loss:
                raise Refusal("this lesson has no target and no loss, so it cannot be updated")
            if update and self.lesson.is_vast:
                check_trainable(self.lesson)
            self._passes[update, exact] = self._work_out(update, exact)
        return self._passes[update, exact]

    def _work_out(self, update: int, exact: bool) -> Pass[Decimal]:
        lesson, examples = self.lesson, self.examples(update)
        batch = batch_tables(lesson, update)  # first, as it may be refused before any training
        sheet = _sheet_of(self.network, examples, lesson.training, self._spelling)
        given = self.state(update, exact) | batch
        given[RATE] = ((lesson.training.learning_rate,),)
        given[UPDATE_NUMBER] = ((Decimal(lesson.resume.updates + update + 1),),)
        worked = _pass_of(lesson, sheet, given, exact)
        if exact and lesson.follows_table_rule:  # whose written pass has had the refusals
            return worked
        # Now, so that a number with no value is refused at once, and no key waits for a layer.
        needed = {*worked.links.behind(*(x.gradient for x in self.network.parameters))}
        ahead = (x for x in sheet if x.phase in ("forward", "loss") or x in needed)
        for tensor in (x for x in ahead if not x.is_parameter):
            try:
                worked.settle([tensor])
            except Refusal as refusal:
                raise self._laid_at_entry(refusal, tensor, update) from None
        return worked

    def _laid_at_entry(self, refusal: Refusal, tensor: Tensor, update: int) -> Refusal:
        if not isinstance(self.network, Custom):
            return refusal
        whose = tensor.of or tensor
        entry = self.network.built(self.examples(update)).owners.get(whose, whose.name)
        where = f"going back through {entry}" if tensor.of else f"in {entry}"
        if update:
            where += f", after {counted(update, 'update')}"
        return Refusal(Fault(f"{where}, {refusal}", key=("model", entry)))

    def state(self, update: int, exact: bool = False) -> dict[Tensor, Matrix]:
        """The weights, biases and optimiser's memory after this many updates."""
        if not update:
            return starting_state(self.lesson)
        if not is_by_pencil(self.lesson, update):
            from tracer.train.fast_forward import fast_forward

            return self.state(0) | fast_forward(self.lesson, update).on_paper(exact)
        before = self._pass(update - 1, exact)
        return {
            table: before.whole(table.next if table.next in before.sheet else table)
            for table in before.given
            if table.is_parameter
        }


def _pass_of(
    lesson: Lesson, sheet: Sheet, given: dict[Tensor, Matrix], exact: bool
) -> Pass[Decimal]:
    if not lesson.follows_table_rule:
        return Pass(sheet, given, Exact() if exact else Pencil(lesson.digits))
    from tracer.core.array_pass import FloatPass, TablePass  # numpy

    return FloatPass(sheet, given) if exact else TablePass(sheet, given, lesson.digits)


def worked_as(worked: Pass[Decimal], cell: Cell) -> Cell:
    """Where a recurrent layer works out a cell of its result, or of a stack of its time steps."""
    home = worked.home(cell)
    part, name = part_of(home.table), cell.table.name
    is_step = part is not None and part.step is not None
    return (
        home
        if is_step and (shown_as(home) == cell or home.table.name.startswith(f"{name}_"))
        else cell
    )


def is_by_pencil(lesson: Lesson, update: int) -> bool:
    """Whether this pass's weights follow from the one before. Others are trained in floats."""
    return 0 < update <= MOST_PENCIL_UPDATES and not lesson.data


def first_written(
    lesson: Lesson, written: Callable[[int], Pass[Decimal]], update: int, cell: Cell
) -> tuple[int, Cell]:
    """A new weight is one line of the pass before, which spares updating all the others."""
    if is_by_pencil(lesson, update) and cell.table.next in written(update - 1).sheet:
        return update - 1, cell._replace(table=cell.table.next)
    return update, cell


@remembered(32)
def _sheet_of(network: Model, examples: int, training: Training, _spelling: str) -> Sheet:
    """The same for every update and variant, but a rule with 2.0 in it is not one with 2."""
    return network.sheet(examples, training)


def _without_update(name: str) -> tuple[str, int]:
    bare, _, update = name.partition("@")
    is_count = update.isascii() and update.isdecimal() and len(update) < 10
    return (bare, int(update)) if is_count else (name, 0)


def batch_tables(lesson: Lesson, update: int) -> dict[Tensor, Matrix]:
    """The inputs, targets and dropout masks of the batch that follows this many updates."""
    if lesson.data:
        from tracer.train.fast_forward import data_batch

        return dict(data_batch(lesson.unworded, update))
    if not (batch := lesson.batch(update)):
        return {}
    tables: dict[Tensor, Matrix] = {X: tuple(example.inputs for example in batch)}
    if batch[0].target:
        tables[Y] = tuple(example.target or () for example in batch)
    for layer in lesson.dropping:
        done = lesson.resume.updates + update
        tables[layer.table("keep")] = draw_mask(lesson.seed, layer, done, len(batch))
    return tables


def batch_of(lesson: Lesson, update: int) -> tuple[Example, ...]:
    """The examples that follow this many updates. Data comes as training shuffles it."""
    if not lesson.data:
        return lesson.batch(update)
    tables = batch_tables(lesson, update)
    return tuple(map(Example, tables[X], tables[Y]))


def run_of(lesson: Lesson) -> Run:
    """The lesson's run, shared by every page that has the same numbers."""
    return _shared_run(lesson.unworded, lesson.data_version)


@remembered(8)
def _shared_run(lesson: Lesson, _version: object) -> Run:
    return Run(lesson)


def after_updates(lesson: Lesson, updates: int) -> Lesson:
    """The lesson as it stands after training, ready to go on from there."""
    run = run_of(lesson)
    check_trainable(lesson)
    state = run.state(updates)
    if lesson.follows_table_rule:  # which writes its arrays as they come onto the paper
        from tracer.core.array_pass import entered

        state = entered(state, lesson.network.update(lesson.training), lesson.digits)
    memory = tuple((table, rows) for table, rows in state.items() if table.role is Role.MEMORY)
    resume = Resume(lesson.resume.updates + updates, memory)
    return replace(with_parameters(lesson, state), resume=resume)
