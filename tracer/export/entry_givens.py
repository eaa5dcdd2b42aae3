"""What a student is told of an author's entries, in a model or on a page of work."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from tracer.content.blocks import Maths, Paragraph, Rows, paragraph
from tracer.content.graph import GraphFigure
from tracer.core.evaluate import Matrix
from tracer.core.tree import (
    Axis,
    Call,
    Dot,
    Fold,
    Formula,
    Op,
    Role,
    Tensor,
    equals,
    nodes,
    rewrite,
)
from tracer.export.givens import Rule, printed, table
from tracer.export.spoilers import is_safe
from tracer.nn.activations import ACTIVATIONS
from tracer.notation.authors import as_authors
from tracer.notation.typeset import inline
from tracer.pages.figures.matrices import row_names, size_of
from tracer.pages.figures.model import ModelPicture
from tracer.pages.figures.network import Moment
from tracer.pages.kinds.trace import TracePage
from tracer.pages.kinds.work import WorkPage

EntryPage = TracePage | WorkPage
_NORM = (
    "takes off the mean and divides by √(variance + eps), {}; the variance divides by n, and eps "
    "is 0.00001 unless given."
)
_STEPS = "has a row of its input for each time step, and starts from a state of 0."
_DEFINITIONS = {
    "conv": "conv does not flip its kernel, and pads with zeros; its stride is 1 unless given.",
    "max_pool": "max_pool moves by its size unless given a stride; of equal cells, the first wins.",
    "avg_pool": "avg_pool moves by its size unless given a stride.",
    "layer_norm": "layer_norm " + _NORM.format("along each row"),
    "batch_norm": "batch_norm " + _NORM.format("down each column or channel"),
    "attention": "In attention, tokens are rows. The scores are Q·Kᵀ; scaled, they are divided by "
    "√(a head's width), unless a scale multiplies them; the weights are the softmax of each row, "
    "and multiply V. If causal, a token gives no weight to later ones.",
    "rnn": f"rnn(x, W, U, b) {_STEPS} At each step, z = W·x + U·h + b with the h of the step "
    "before, and the new h is tanh(z).",
    "lstm": f"lstm(x, W, U, b) {_STEPS} At each step, z = W·x + U·h + b has the rows of i, f, g "
    "and o in turn; g takes tanh and the rest sigmoid. Then c = f·c + i·g, and h = o·tanh(c).",
    "gelu": "gelu(z) is z·Φ(z), where Φ(z) = (1 + erf(z/√2))/2.",
    "step": "step(z) is 1 above 0, and else 0.",
}
_MOST_DRAWN = 60  # operations; a printed graph cannot be scrolled


def entry_tables(page: EntryPage, given: Mapping[Tensor, Matrix]) -> Iterator[Rows]:
    """Single numbers together, then each matrix."""
    singles = {t: rows[0][0] for t, rows in given.items() if len(rows) == len(rows[0]) == 1}
    yield from table("", list(map(_title, singles)), ["given"], printed([list(singles.values())]))
    for tensor, rows in ((t, rows) for t, rows in given.items() if t not in singles):
        down = _labels(page, tensor, Axis.DOWN, len(rows))
        across = _labels(page, tensor, Axis.ACROSS, len(rows[0]))
        yield from table(_title(tensor), across, down, printed(rows))


def _title(tensor: Tensor) -> str:
    if tensor.role is Role.MEMORY and tensor.of:
        return f"{tensor.name} so far"
    has_more_axes = len(tensor.shape or ()) > 2
    return f"{inline(tensor)} ({size_of(tensor, (0, 0))})" if has_more_axes else inline(tensor)


def _labels(page: EntryPage, tensor: Tensor, axis: Axis, count: int) -> list[str]:
    entry = page.captions.keys.get(page.captions.names.get(tensor, ""))
    labels = (entry.rows, entry.columns)[axis] if entry else ()
    if labels and all(is_safe(label, page) for label in labels):
        return list(map(page.captions.say, labels))
    if axis is Axis.ACROSS:
        return [f"column {k + 1}" for k in range(count)]
    name = row_names(tensor) or (lambda k: str(k + 1))
    return [f"row {name(k)}" for k in range(count)]


def entry_rule(page: EntryPage, name: str, symbol: Tensor, formula: Formula) -> Rule | Paragraph:
    """Its formula or, if that is hidden, its title alone."""
    entry = page.captions.keys[name]
    title = page.captions.say(entry.title) if is_safe(entry.title, page) else ""
    if entry.hide_formula:
        return paragraph(f"{inline(symbol)}: {title or 'its formula is for you to know'}")
    said = dict.fromkeys((title, *map(_direction, nodes(formula))))
    return Maths(equals(symbol, formula)), "; ".join(filter(None, said))


def layer_words(page: EntryPage, formulas: Iterable[Formula]) -> Iterator[Paragraph]:
    """Books differ on these, so a sheet says which it means."""
    called = (x.name for each in formulas for x in nodes(each) if isinstance(x, Call))
    if said := [_DEFINITIONS[name] for name in dict.fromkeys(called) if name in _DEFINITIONS]:
        yield paragraph(page.wording.say(" ".join(said)))


def _direction(node: Formula) -> str:
    """What the symbols leave unsaid."""
    match node:
        case Fold(axis=axis):
            return "along each row" if axis is Axis.ACROSS else "down each column"
        case Dot():
            return "a matrix product"
        case Op(role="pairwise"):
            return "⊙ is cell by cell"
        case Op("sin" | "cos"):
            return "in radians"
        case Call("index"):
            return "indices count from 1"
        case Call(options=options) if "axis" in dict(options):
            return "axes count from 0"
        case Call("softmax"):
            return "along each row"
    return ""


def model_numbers(page: TracePage, update: int) -> dict[Tensor, Matrix]:
    """Its given entries, and what the optimiser remembers, once that is more than zeros."""
    roles = {Role.CONSTANT, Role.PARAMETER}
    if update or page.lesson.resume.memory:
        roles.add(Role.MEMORY)
    worked = page.run.written(update)
    return {table: worked.whole(table) for table in worked.given if table.role in roles}


def model_rules(page: TracePage) -> Iterator[Rule | Paragraph]:
    captions = page.captions

    def is_matrix(operand: Formula) -> bool:
        return page.scope.lower(rewrite(operand, _without_activation)).size > 1

    def signed(node: Formula) -> Formula:
        """Matrices multiplied cell by cell get a sign that a matrix product does not have."""
        if isinstance(node, Op) and node.op == "multiply" and all(map(is_matrix, node.operands)):
            return node.named("pairwise")
        return node

    for entry in page.lesson.model:
        if entry.formula:
            formula = as_authors(rewrite(entry.formula, signed))
            yield entry_rule(page, entry.name, captions.tensors[entry.name], formula)
    shown = (x for x in page.lesson.model if not captions.keys[x.name].hide_formula)
    yield from layer_words(page, (entry.formula for entry in shown if entry.formula))


def _without_activation(node: Formula) -> Formula:
    """A model's activations stay whole in its formulas. None changes a shape."""
    return node.arguments[0] if isinstance(node, Call) and node.name in ACTIVATIONS else node


def model_graph(page: TracePage, moment: Moment, update: int) -> Iterator[GraphFigure]:
    """With the numbers that are known at this moment."""
    picture = moment.model or ModelPicture(page.run, update, page.captions.labels)
    if len(picture.nodes) <= _MOST_DRAWN and (graph := picture.graph(moment.shown, {})):
        yield graph
