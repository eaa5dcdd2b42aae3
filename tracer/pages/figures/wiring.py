"""The picture of a dense network, with all that is known of one example's pass written on it."""

from __future__ import annotations

from decimal import Decimal
from functools import cache, partial

from tracer.content.blocks import Tone
from tracer.content.network import Column, Labelled, Outcome, Parameter, Picture, Reading, Unit
from tracer.core.numbers import pretty
from tracer.core.tree import Axis, Cell, Tensor
from tracer.nn.names import LOSS, OWN_LOSS, RATE, X, Y, built_in
from tracer.nn.network import Dense
from tracer.notation.typeset import inline
from tracer.pages.figures.pass_state import PassState

_ACTIVATION_WORDS = {"relu": "{bend}", "leaky_relu": "leaky", "sigmoid": "{S-curve}"}


class Wiring:
    def __init__(self, moment: PassState) -> None:
        self._moment, self._worked, self._wording = moment, moment.worked, moment.wording
        self._network, self._example = moment.network, moment.example
        self._is_forward = moment.phase in ("forward", "loss")
        self._is_batch = moment.worked.shapes[X][0] > 1
        self._is_pencil = moment.wording.lesson.words == "pencil"

    def picture(self) -> Picture:
        moment, say, layers = self._moment, self._wording.say, self._network.layers
        live, unit, source = moment.focus
        focus = {live.number: unit, live.number - 1: source or 0}
        patient = say("{patient}") + f" {self._example + 1}" * self._is_batch
        columns = [Column(patient, layers[0].inputs, cache(self._input), None, focus.get(0, 0))]
        for layer in layers:
            activation = say(_ACTIVATION_WORDS.get(layer.activation, layer.activation))
            title = say("{room} {n} · {does}", n=layer.number, does=activation)
            units, weights = cache(partial(self._unit, layer)), cache(partial(self._weight, layer))
            columns.append(Column(title, layer.units, units, weights, focus.get(layer.number, 0)))
        wires = {(live.number, source, unit)} if moment.step or moment.picked else set()
        wires |= {(len(columns), cell.column, 0) for cell in moment.tones if cell.table == Y}
        worked_on = moment.step and moment.step.cell.table.layer
        return Picture(
            tuple(columns),
            self._outcome(),
            lambda *wire: wire in wires,
            moment.phase == "backward",
            worked_on or live.number,
            say("{dial}"),
            say("{nudge}"),
            "" if self._is_forward else say("{slope}"),
            ((say("{step size}"), self._read(Cell(RATE))),) if moment.phase == "update" else (),
        )

    def _read(self, cell: Cell) -> Reading:
        text, tone = self._moment.shown(cell)
        if tone == "plain" and cell.table.phase == "backward":
            tone = "gradient"
        return Reading(text, tone, pretty(self._worked[cell]), cell)

    def _once_known(self, cell: Cell) -> Reading:
        """Wires carry no question marks: there would be too many."""
        reading = self._read(cell)
        return reading._replace(text="") if reading.text == "?" else reading

    def _at(self, table: Tensor, unit: int) -> Cell:
        return Cell(table, self._example, unit)

    def _input(self, index: int) -> Unit:
        is_named = self._wording.lesson.input_names
        name = self._wording.input_name(index) if is_named else inline(Tensor(f"x{index + 1}"))
        gradient, moment = self._at(X.gradient, index), self._moment
        is_shown = moment.phase == "backward" and (
            gradient in moment.tones or moment.known(gradient)
        )
        arriving = self._read(gradient) if is_shown and gradient in self._worked else None
        return Unit(name, (("", self._read(self._at(X, index))),), arriving=arriving)

    def _unit(self, layer: Dense, index: int) -> Unit:
        def read(kind: str) -> Reading:
            return self._read(self._at(layer.table(kind), index))

        wording, phase = self._wording, self._moment.phase
        score, output, blame = self._moment.unit_words
        rows = [("sum", self._sum(layer, index))] if self._is_forward and layer.inputs > 1 else []
        rows += (score, read("z")), (output, read("a"))
        if layer.dropout:
            rows += ("kept", read("keep")), ("sends", read("h"))
        leaves_at = len(rows) - 1
        if not self._is_forward:
            rows.append((blame, read("dz")))
        arriving = None
        is_last = layer is self._network.layers[-1]
        if phase == "backward":
            arriving = self._arriving(layer, index, is_last)
        bias = self._parameter(Cell(layer.table("b"), 0, index)) if layer.biased else None
        is_named = is_last and (wording.lesson.output_names or wording.lesson.classes)
        name = wording.output_name(index) if is_named else wording.say("{clerk} {n}", n=index + 1)
        return Unit(name, tuple(rows), leaves_at, bias, arriving, self._gate(layer, index))

    def _arriving(self, layer: Dense, index: int, is_last: bool) -> Reading | None:
        """A loss with a shortcut sends none through the output. Dropout sends two, in turn."""
        cell = self._at(layer.table("da"), index)
        if is_last and cell.table not in self._worked.links.sources[layer.table("dz")]:
            return None
        if layer.dropout and not self._moment.known(cell):
            cell = self._at(layer.output.gradient, index)
        return self._once_known(cell)

    def _gate(self, layer: Dense, index: int) -> str:
        score = self._at(layer.table("z"), index)
        if layer.activation != "relu" or self._is_forward:
            return ""
        if not self._moment.known(score._replace(table=score.table.gradient)):
            return ""  # the reader may be about to be asked
        return "open" if self._worked[score] > 0 else "shut"

    def _weight(self, layer: Dense, unit: int, source: int) -> Parameter:
        weight = self._parameter(Cell(layer.table("w"), unit, source))
        if not self._is_forward:
            return weight
        return weight._replace(beneath=self._product(layer, unit, source))

    def _parameter(self, cell: Cell) -> Parameter:
        number, value = float(self._worked[cell]), self._read(cell)
        if self._is_forward:
            return Parameter(number, value)
        gradient, new = (cell._replace(table=x) for x in (cell.table.gradient, cell.table.next))
        is_moving = self._moment.phase == "update" and new in self._worked
        moved = self._once_known(new) if is_moving else None
        if moved and moved.tone == "plain":
            moved = moved._replace(tone="strong")
        return Parameter(number, value, self._once_known(gradient), moved)

    def _product(self, layer: Dense, unit: int, source: int) -> Reading:
        pair = self._at(self._network.source(layer), source), Cell(layer.table("w"), unit, source)
        product = self._worked.arithmetic.apply("multiply", [self._worked[x] for x in pair])
        return self._part_of(self._at(layer.table("z"), unit), max(0, 2 * source - 1), product)

    def _sum(self, layer: Dense, unit: int) -> Reading:
        """The total of the products, or of as many as have been added."""
        score, step, last = (
            self._at(layer.table("z"), unit),
            self._moment.step,
            2 * layer.inputs - 2,
        )
        if step and step.cell == score:
            written = step.line - self._moment.hidden
            line = min(last, max(2, written - written % 2))
            so_far = self._part_of(score, line, step.working[line].result)
            reading = so_far._replace(
                final=max(pretty(step.working[last].result), so_far.final, key=len)
            )
        else:
            inputs = self._worked.line(self._network.source(layer), Axis.ACROSS, self._example)
            weights = self._worked.line(layer.table("w"), Axis.ACROSS, unit)
            reading = self._part_of(score, last, self._worked.arithmetic.dot(inputs, weights))
        return reading if reading.text else reading._replace(text="?", tone="soft")

    def _part_of(self, score: Cell, line: int, value: Decimal) -> Reading:
        """The result of one line in the working of a score."""
        moment, text, step = self._moment, pretty(value), self._moment.step
        if not (step and step.cell == score):
            return Reading(text * moment.known(score), "soft", text)
        if line == step.line:
            return Reading("…" if moment.hidden else text, "result", text)
        tones: dict[int | None, Tone] = {x.line: "second" for x in step.operands[1:]}
        tones[step.operands[0].line] = "first"
        return Reading(text * (line < step.line), tones.get(line, "soft"), text)

    def _outcome(self) -> Outcome | None:
        last, say = self._network.layers[-1], self._wording.say
        tables = {"guess" if self._is_pencil else "output": last.output}
        totals: list[Labelled] = []
        if last.activation == "softmax" and self._moment.phase == "forward":
            tables = {"e^score" if self._is_pencil else "e^z": last.table("e")} | tables
            shift, total = (self._at(built_in(x, last.number), 0) for x in ("shift", "total"))
            totals += [("less", self._read(shift))] if self._worked[shift] else []
            totals.append(("total", self._read(total)))
        if Y in self._worked.given:
            tables["truth" if self._is_pencil else "target"] = Y
        if self._network.loss:
            if self._is_batch:
                totals.append((say("{wrongness}"), self._read(self._at(OWN_LOSS, 0))))
            whole = self._network.reduction if self._is_batch else say("{wrongness}")
            totals.append(("batch " * self._is_batch + whole, self._read(Cell(LOSS))))

        def row(output: int) -> tuple[Reading, ...]:
            return tuple(self._read(self._at(table, output)) for table in tables.values())

        return Outcome(tuple(tables), cache(row), tuple(totals)) if totals else None
