"""What is said about a step of an author's model, where a dense layer's words would not do."""

from __future__ import annotations

from tracer.core.tree import Fold, Formula, Gather, Number, Op, is_view, nodes
from tracer.steps.working import Operand, Step

_FORWARD = {
    "moved": ("copy", "No arithmetic here: this place only shows {first}."),
    "softmax_share": ("share", "This one's share of the total is its chance."),
    "mean": ("mean", "Dividing the total by how many there are gives their mean."),
    "batch_mean": ("mean", "The batch's {wrongness} is the mean over its {patients}."),
    "miss": ("miss", "The miss: what the model said, less what it should have said."),
}
_BACKWARD = {
    "start": ("start", "Going back starts here: any number's slope against itself is 1."),
    "unused": ("none", "Nothing leads from this number to the {wrongness}: its {blame} is 0."),
    "added": ("pass", "An add passes the {blame} on unchanged, to each number that went in."),
    "taken": ("pass", "The number that is taken from gets the {blame} unchanged."),
    "moved": ("pass", "This number was only handed on, so its {blame} comes straight back."),
    "route": ("route", "The winner is sent all of the {blame}, and a loser none."),
    "tie": ("share", "Several tied, so they share the {blame} equally."),
    "compare": ("compare", "Who won going forward? Take {second} from {first} to see."),
    "product": ("path", "Times swaps: multiply {first} by {second}."),
    "sum": ("paths", "It was in several products, so the {blame} from each is summed."),
    "fold_add": ("paths", "It was used in several places, so the {blame} from each is summed."),
    "winners": ("count", "Count the winners, since a tie would share the {blame}."),
    "chain": ("chain", "The chain rule: the {blame} so far, times this step's own slope."),
    "softmax_excess": ("excess", "Only the {blame} beyond the average counts for this score."),
    "batch_mean": ("mean", "The batch's {wrongness} is a mean, so each {patient} has a share."),
    "average": ("add", "Their total is the average {blame} over the shares."),
}


def model_phrase(step: Step) -> tuple[str, str] | None:
    if step.cell.table.phase == "backward":
        return _BACKWARD.get(_going_back(step))
    if step.op == "copy" and step.operands[0].cell and step.cell.table.phase == "forward":
        return _FORWARD["moved"]
    return _FORWARD.get(step.role) if step.cell.table.phase != "update" else None


def blame_in(step: Step) -> Operand | None:
    """The operand that is a gradient, handed back from further on."""
    return next((x for x in step.operands if x.cell and x.cell.table.is_gradient), None)


def _going_back(step: Step) -> str:
    """What a step does is told by the forward operation that its blame comes back through."""
    table, sheet, blame = step.cell.table, step.working.worked.sheet, blame_in(step)
    if step.op == "copy" and isinstance(step.operands[0].symbol, Number):
        return "start" if step.result else "unused"
    if step.role == "fold_add" and not table.of:
        return "winners" if any(map(_is_contest, nodes(sheet[table]))) else "average"
    through = (
        sheet.get(blame.cell.table.of) if blame and blame.cell and blame.cell.table.of else None
    )
    name = through.op if isinstance(through, Op | Fold | Gather) else ""
    if step.op == "copy":
        is_moved = through is None or is_view(through)
        return "moved" if is_moved else {"add": "added", "subtract": "taken"}.get(name, "moved")
    if step.role == "chain" and name in ("max", "min"):
        return "route"
    if not step.role and not step.completes and step.working[step.line + 1].role == "wins":
        return "compare"
    if not step.role and step.op == "divide" and step.line > 1:
        return "tie" if step.working[step.line - 2].role == "wins" else ""
    return step.role


def _is_contest(node: Formula) -> bool:
    return isinstance(node, Op) and node.role == "wins"
