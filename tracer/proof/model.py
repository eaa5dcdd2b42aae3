"""A lesson's network as algebra sees it: its rules, its numbers, and the letters left free."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from tracer.core.tree import Cell, Formula, Role, Tensor, nodes, parts, tensors_in
from tracer.lesson.lesson import Lesson
from tracer.nn.names import Quantity, X
from tracer.proof.records import NetworkFacts
from tracer.proof.setting import is_slope, letter
from tracer.refusal import Refusal, suggestion
from tracer.steps.run import Run, run_of

MOST_PRODUCTS = 50_000
_GROUPS = ("weights", "biases", "inputs")


def model_of(lesson: Lesson, formulas: Sequence[Formula], free: Iterable[str]) -> NetworkFacts:
    """Names that are not the network's are left alone, and so are free too."""
    if not lesson.has_network:
        return NetworkFacts()
    run = run_of(lesson)
    names = dict.fromkeys(table for formula in formulas for table in tensors_in(formula))
    spoken_of = [name for name in names if _is_known(run, name.name)]
    if not spoken_of:
        return NetworkFacts()
    if run.network.weight_count * run.examples() > MOST_PRODUCTS:
        raise Refusal(f"algebra takes up to {MOST_PRODUCTS:,} weights × examples; use fewer")
    for name in names:
        if lesson.layers and run.tensor(name.name):
            raise Refusal(f"{name.name} is a whole matrix; name one of its numbers, as in a1_1")
    for of, by in (parts(x) for formula in formulas for x in nodes(formula) if is_slope(x)):
        inside = tensors_in(of)
        if isinstance(by, Tensor) and by not in (*spoken_of, *inside) and {*inside} & {*spoken_of}:
            run.quantity(by.name)  # refuses it: a slope of 0 would only hide the misspelling
    exact = run.precise()
    own = [name for name in free if Tensor(name) in spoken_of or Tensor(name) not in names]
    cells = dict.fromkeys(cell for name in own for cell in _cells(run, name))
    return NetworkFacts(
        tuple(exact.sheet.items()),
        tuple((table, exact.whole(table)) for table in exact.given),
        tuple((cell, letter(cell, run.examples())) for cell in cells),
        tuple((name, _cell(run, run.quantity(name.name))) for name in spoken_of),
        run.examples(),
    )


def _is_known(run: Run, name: str) -> bool:
    """Beside a model's entries, a dense layer's name such as x1 is a letter like any other."""
    if run.lesson.layers:
        return bool(Quantity.match(name))
    if (whole := run.tensor(name)) and whole[0] in run.precise().shapes:
        return True
    with suppress(Refusal):
        return bool(run.locate(run.quantity(name)))
    return False


def _cell(run: Run, quantity: Quantity) -> Cell:
    cell = run.locate(quantity)
    if not quantity.update:
        return cell
    if quantity.update == 1 and cell.table.next in run.precise().sheet:
        return cell._replace(table=cell.table.next)
    raise Refusal(f"{quantity}: algebra follows one pass, as far as the weights and biases @1")


def _group(run: Run, name: str) -> list[Tensor]:
    """A model's weights are all that it learns, and its inputs the batch or else all the rest."""
    given = run.precise().given
    if name == "inputs":
        return [X] if X in given else [x for x in given if x.role is Role.CONSTANT]
    tables = [x for x in run.network.parameters if (x.kind == "b") == (name == "biases")]
    if run.lesson.model and not tables:
        raise Refusal(f"this model has no {name} as such; name its entries").under("free")
    return tables


def _cells(run: Run, name: str) -> Iterator[Cell]:
    shapes, tables = run.precise().shapes, []
    if (whole := run.tensor(name)) and not (whole[1] and run.lesson.model):
        if whole[1] or whole[0] not in shapes:
            raise Refusal(f"there is no {name} in this network's first pass").under("free")
        tables = [whole[0]]
    elif name in _GROUPS:
        tables = _group(run, name)
    elif _is_known(run, name):
        yield _cell(run, run.quantity(name))
    else:
        advice = suggestion(
            name, [*_GROUPS, *(x.name for x in run.lesson.parameters if not x.kind)]
        )
        raise Refusal(f'"{name}" is not a quantity, nor in the claim; {advice}').under("free")
    for table in tables:
        rows, columns = shapes[table]
        yield from (Cell(table, row, column) for row in range(rows) for column in range(columns))
