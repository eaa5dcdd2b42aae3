"""A dense network's number taken for its neighbour, which a beginner does before any other slip."""

from __future__ import annotations

from collections.abc import Iterator

from tracer.core.tree import Cell
from tracer.nn.names import built_in
from tracer.steps.run import Value
from tracer.steps.words import speak
from tracer.tutor.asked import Asked
from tracer.tutor.rerun import UNCHANGED

_BENT = "That is its output, after the {bend} or curve. The {raw score} is the total before that."
_UNBENT = "It looks as if you used {a raw score}. Use what that {clerk} says, its output."
_OTHER_RULE = "That is the {dial}'s own {slope}. To go back along a wire, multiply by its {dial}."
_OTHER_CHANCE = "That marks the chance given to the wrong answer. Use the one given to the truth."


def mix_ups(asked: Asked) -> Iterator[tuple[Value, str]]:
    """Each number that one would give, with what to say."""
    if asked.in_network and asked.lesson.layers and asked.line is None and not asked.is_large:
        for value, said in _mix_ups(asked):
            if value.written != asked.answer.written:
                yield value, speak(said, asked.lesson.words)


def _mix_ups(asked: Asked) -> Iterator[tuple[Value, str]]:
    (update, cell), layers = asked.spot, asked.lesson.layers
    kind, layer, paper = cell.table.kind, cell.table.layer or 0, asked.rerun()

    def value_of(other: Cell) -> Value:
        return Value(paper[other], asked.rerun(exact=True)[other])

    if kind == "z":
        yield value_of(cell._replace(table=built_in("a", layer))), _BENT
    if kind == "da" and layer < len(layers):
        for unit in range(layers[layer].units):
            yield value_of(Cell(built_in("dw", layer + 1), unit, cell.column)), _OTHER_RULE
    outputs = [x for _, x in asked.problem.operands(asked.spot) if x.table.kind == "a"]
    if kind in ("z", "dw") and outputs:
        scores = {
            (update, x): paper[x._replace(table=built_in("z", x.table.layer))] for x in outputs
        }
        yield asked.value(UNCHANGED.pinning(scores)), _UNBENT
    is_chance = layers[-1].activation == "sigmoid" and len(outputs) == 1
    if kind in ("loss", "own_loss") and is_chance and 0 < (chance := paper[outputs[0]]) < 1:
        yield asked.value(UNCHANGED.pinning({(update, outputs[0]): 1 - chance})), _OTHER_CHANCE
