"""Putting steps into words. The steps themselves are plain records."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from functools import reduce

from tracer.core.decimals import WIDE
from tracer.core.numbers import pretty
from tracer.core.operations import OPERATIONS
from tracer.core.tree import Axis, Cell, Formula, Role, Tensor, equals, slope
from tracer.lesson.lesson import Lesson
from tracer.nn.custom import Custom
from tracer.nn.layers.layer import RESULT, part_of
from tracer.nn.names import LOSS, OWN_LOSS, Quantity
from tracer.nn.optimisers import OPTIMISERS
from tracer.notation.authors import cell_of
from tracer.notation.typeset import inline
from tracer.steps.layer_phrases import AVERAGE, layer_phrase, layer_place, spot_in
from tracer.steps.model_phrases import blame_in, model_phrase
from tracer.steps.phrases import ALIASES, DESCRIPTIONS, PHRASES
from tracer.steps.stretch import Stretch
from tracer.steps.words import capital, speak
from tracer.steps.working import Operand, Step, cell_indices, cell_symbol

_OPERAND = re.compile(r"\{([01])(!r)?\}")


def written_as(step: Step) -> list[tuple[str, int | None]]:
    """The left side of a step's line, in pieces, each with the operand that it shows."""
    if step.op == "power" and step.values[1] == 2:
        return [*_filled("{0!r}", step), ("²", 1)]
    call = f"{step.op}({', '.join(f'{{{k}}}' for k in range(len(step.operands)))})"
    return _filled((step.op in OPERATIONS and OPERATIONS[step.op].written) or call, step)


def _filled(template: str, step: Step) -> list[tuple[str, int | None]]:
    pieces: list[tuple[str, int | None]] = []
    done = 0
    for found in _OPERAND.finditer(template):
        text = pretty(step.operands[int(found[1])].value)
        shown = f"({text})" if found[2] and text[0] == "−" else text
        pieces += (template[done : found.start()], None), (shown, int(found[1]))
        done = found.end()
    return [piece for piece in (*pieces, (template[done:], None)) if piece[0]]


def percent(share: Decimal) -> str:
    return pretty(WIDE.scaleb(share, 2) if share else share) + "%"


class Wording:
    """`titled` gives an author's own words for a cell, if there are any."""

    def __init__(self, lesson: Lesson, titled: Callable[[Cell], str] = lambda cell: "") -> None:
        self.lesson, self._titled = lesson, titled

    @property
    def output_count(self) -> int:
        lesson = self.lesson
        if not isinstance(model := lesson.network, Custom):
            return lesson.layers[-1].units
        built = model.built(lesson.batch_size)
        shape = built.shape("output") if "output" in built.entries else (model.targets,)
        return shape[-1] if shape else 1

    def say(self, template: str, **fields: object) -> str:
        return speak(template, self.lesson.words, **fields)

    def input_name(self, index: int) -> str:
        names = self.lesson.input_names
        return names[index] if names else self.say("{measurement} {n}", n=index + 1)

    def output_name(self, index: int) -> str:
        lesson, outputs = self.lesson, self.output_count
        classes = lesson.classes[-outputs:]  # one sigmoid gives the chance of the second class
        names = lesson.output_names or classes
        if index < len(names):
            return names[index]
        return "the output" if outputs == 1 else f"output {index + 1}"

    def unit_name(self, layer: int, unit: int) -> str:
        return self.say("{room} {layer}, {clerk} {n}", layer=layer, n=unit + 1)

    def _wire_end(self, layer: int, unit: int) -> str:
        """A unit, in as few words as tell it from the others."""
        layers = self.lesson.layers
        has_lone_last = len(layers) > 1 and layers[-1].units == 1
        if has_lone_last and layer == len(layers):
            return self.say("the last {clerk}")
        is_clear = len(layers) - has_lone_last == 1
        template = "{clerk} {n}" if is_clear else "{clerk} {n} of {room} {m}"
        return self.say(template, n=unit + 1, m=layer)

    def describe(self, cell: Cell) -> str:
        table, row, column = cell
        if (part := part_of(table)) and not table.of:
            if table.shape is None:
                return self.say(f"the {AVERAGE}")
            if said := part.layer.describe(spot_in(part, cell, self.lesson)):
                return self.say(said)
            return self._describe_own(cell)
        if (table.layer is None and table.in_model) or table.meaning or _is_optimisers(table):
            return self._describe_own(cell)
        if self.lesson.model and table.of in (LOSS, OWN_LOSS) and table.of:
            return self.say("the {blame} for {what}", what=self.describe(Cell(table.of)))
        if table.layer is None or table.kind not in DESCRIPTIONS:
            return table.name.replace("_", " ")
        template = DESCRIPTIONS[table.kind]
        fields = {"who": self.unit_name(table.layer, column)}
        if "{source}" in template:
            fields["who"] = self._wire_end(table.layer, row)
        if "{output}" in template:
            fields["output"] = self.output_name(column)
        elif "{input}" in template or ("{source}" in template and table.layer == 1):
            fields["input"] = fields["source"] = self.input_name(column)
        else:
            fields["source"] = self._wire_end(table.layer - 1, column)
        return self.say(template + ", after the update" * table.updated, **fields)

    def _describe_own(self, cell: Cell) -> str:
        table = cell.table
        if table.updated:
            before = cell._replace(table=replace(table, updated=False))
            return f"{self.describe(before)}, after the update"
        if not table.of:
            indices = cell_indices(table.shape or (), cell)
            return self._titled(cell) or inline(cell_of(table, indices))
        what = self.describe(cell._replace(table=table.of))
        if table.role is Role.MEMORY:
            letter = table.name.removesuffix(table.of.name)
            is_velocity = letter == "v" and self.lesson.training.momentum
            return f"the {'velocity' if is_velocity else f'running {letter}'} of {what}"
        if table.role is Role.SETTING:
            return self.say("the {slope} of {it}, with {shrinking}", it=what)
        is_learnt = table.of.role is Role.PARAMETER
        return self.say("the {slope} of {it}" if is_learnt else "the {blame} for {it}", it=what)

    @property
    def _corrections(self) -> str:
        return f"{OPTIMISERS[self.lesson.training.optimizer].title}'s corrections"

    def _own_heading(self, table: Tensor) -> str:
        whole = replace(table.of or table, updated=False, shape=())
        if table.phase == "update":
            return self._corrections if table.layer == 0 else f"Updating {inline(whole)}"
        if whole in (LOSS, OWN_LOSS):
            return "Going back" if table.of else self.say("{Wrongness}")
        return f"Back to {inline(whole)}" if table.of else inline(whole)

    def placed(self, heading: str, cell: Cell) -> str:
        """With where in its layer the cell is, if it is in one."""
        places = map(self.say, layer_place(cell, self.lesson))
        return " · ".join([heading, *(x for x in places if f", {x.strip('“”')}" not in heading)])

    def heading(self, stretch: Stretch, unit: int) -> str:
        table = stretch.tables[0]
        if (part := part_of(table)) and part.kind != RESULT:
            result = inline(replace(part.layer.naming.result, shape=()))
            return f"Back through {result}" if table.phase == "backward" else result
        if not self.lesson.layers:
            return self._own_heading(table)
        assert table.layer is not None
        if table in (LOSS, OWN_LOSS):
            subject = self.say("{wrongness}")
        elif not table.layer:
            subject = self.input_name(unit) if table.kind == "dx" else self._corrections
        elif Quantity.of(Cell(table)) is None:
            subject = self.say("{room} {n}, all its {clerks}", n=table.layer)
        else:
            subject = self.unit_name(table.layer, unit)
        if stretch.phase == "update" and table.layer:
            subject += ": update"
        elif stretch.phase == "backward":
            subject += self.say(": {slopes}" if table.is_parameter else ": going back")
        if stretch.row is not None and stretch.worked.shapes[table][0] > 1:
            subject = self.say("{patient} {n} · {what}", n=stretch.row + 1, what=subject)
        return capital(subject)

    def label(self, step: Step) -> str:
        return self.say(self._phrase(step)[0])

    def sentence(self, step: Step) -> str:
        first, second = (
            self._operand(step, step.operands[0]),
            self._operand(step, step.operands[-1]),
        )
        said = self.say(self._phrase(step)[1], first=first, second=second)
        return capital(said) + self._remark(step)

    def note(self, step: Step) -> str:
        """A word or two beside the line."""
        if step.role == "gate":
            return "open" if step.result else "shut"
        if step.role == "wins":
            return "won" if step.result else "lost"
        return "silent" if step.role in ("relu", "mask") and not step.result else ""

    def formula(self, step: Step) -> Formula:
        """The step in symbols. Going backward, with the links of the chain that it multiplies."""
        formula = step.formula
        if links := _own_links(step) if self.lesson.model else _chain_links(step):
            formula = equals(links, formula)
        if not step.completes:
            return formula
        symbol = cell_symbol(step.working.worked, step.cell)
        is_itself = step.cell.table.meaning and inline(symbol) == inline(formula)
        return formula if is_itself else equals(symbol, formula)

    def _phrase(self, step: Step) -> tuple[str, str]:
        table, role = step.cell.table, step.role or step.op
        if phrase := layer_phrase(step):
            return phrase
        is_own = bool(self.lesson.model) and table.in_model
        if is_own and (phrase := model_phrase(step)):
            return phrase
        kind = "" if is_own else table.kind
        alias = ALIASES.get(kind, kind)
        keys = f"{kind}.{role}", f"{alias}.{role}", kind if "fold" in role else step.role, alias
        plain = OPERATIONS[step.op].label, OPERATIONS[step.op].sentence
        return next((PHRASES[key] for key in (*keys, role) if key in PHRASES), plain)

    def _operand(self, step: Step, operand: Operand) -> str:
        table = operand.cell and operand.cell.table
        if operand.cell and table and (table.in_model or table.layer is not None or table.origin):
            return self.describe(operand.cell)
        return inline(operand.symbol) if operand.cell else pretty(operand.value)

    def _remark(self, step: Step) -> str:
        if step.role == "gate" and not step.operands[0].value:
            return " At exactly 0 there is a corner, whose slope is taken to be 0."
        if step.role == "softmax_share" and step.cell.table.layer is not None:
            shares = step.working.worked.line(step.cell.table, Axis.ACROSS, step.cell.row)
            if step.cell.column == len(shares) - 1 and (whole := reduce(WIDE.add, shares)) != 1:
                return f" They add up to {pretty(whole)}, not 1, only because each is rounded."
        return ""


def _is_optimisers(table: Tensor) -> bool:
    return table.of is not None and table.phase == "update"


def _own_links(step: Step) -> Formula | None:
    """The same for an author's tensors, which know whose gradients they are."""
    blame, worked = blame_in(step), step.working.worked
    if not (blame and blame.cell and step.cell.table.is_gradient) or step.op in (
        "add",
        "subtract",
    ):
        return None
    if step.role == "softmax_weigh" or _is_half_a_link(step, blame.cell.table):
        return None
    via, here = (x._replace(table=x.table.of or x.table) for x in (blame.cell, step.cell))
    if via.table in (LOSS, OWN_LOSS):
        return None
    return blame.symbol * slope(cell_symbol(worked, via), cell_symbol(worked, here))


def _is_half_a_link(step: Step, blame: Tensor) -> bool:
    """A variance's blame is first shared among the squares, and then goes back through one."""
    return step.role == "share" and (part := part_of(blame)) is not None and part.kind == "variance"


def _chain_links(step: Step) -> Formula | None:
    """∂L/∂result as ∂L/∂via · ∂via/∂result, where the step multiplies blame by one link."""
    blame = step.operands[0].cell
    if step.role not in ("product", "chain") and step.cell.table.kind != "db":
        return None
    target, via = Quantity.of(step.cell), blame and Quantity.of(blame)
    if not (target and via and target.kind[:1] == via.kind[:1] == "d") or step.op in (
        "add",
        "divide",
    ):
        return None
    upstream, here = (Tensor(str(q.bare)[1:]) for q in (via, target))
    return step.operands[0].symbol * slope(upstream, here)
