"""How the page shows a row filled, coded and scaled, and its answer read back."""

from __future__ import annotations

from tracer.content.blocks import Beat, Paragraph, Span
from tracer.content.figures import Grid
from tracer.core.numbers import pretty
from tracer.core.tree import Cell
from tracer.nn.names import Y
from tracer.pages.figures.network import tones_of
from tracer.steps.wording import Wording
from tracer.steps.working import Step
from tracer.train.measured import RAW, Measured, Preparation

# By a step's role: its label, and why it is done.
PHRASES = {
    "centre": (
        "centre",
        "Take away the {study pile}'s mean, to see how far from usual this one is.",
    ),
    "spread": ("scale", "Divide by the {study pile}'s spread, so that all share one ruler."),
    "shrink": ("scale", "Divide by the largest value in the {study pile}, so that none is over 1."),
    "": ("keep", "A category's 0 or 1 is small already, so it goes in as it is."),
    "target": ("scale", "Divide by the spread. The {building} learns the answer on this ruler."),
    "stretch": (
        "times",
        "Undo the scaling: multiply by the spread that the answer was divided by.",
    ),
    "shift": ("add", "Put the mean back. This is the prediction, in the file's own units."),
    "miss": ("error", "Take away the truth, to see how far off it is in those units."),
}


def preparation_beats(measured: Measured, wording: Wording) -> list[tuple[Preparation, Beat]]:
    """A beat for each cell that is filled, and one for each that is coded."""
    beats = []
    for cell in measured.preparations:
        values = [pretty(measured.features[RAW][0][k]) for k in cell.inputs]
        if cell.is_missing:
            beats.append((cell, _filling(cell, cell.category or values[0], wording)))
        if cell.category:
            beats.append((cell, _coding(cell, values, wording)))
    return beats


def _filling(cell: Preparation, value: str, wording: Wording) -> Beat:
    name, by = cell.column.name, cell.column.filled_by
    said = wording.say("{name} is missing. It takes the {study pile}'s {by}: ", name=name, by=by)
    why = "A gap cannot be multiplied. A usual value stands in, taken from the {study pile} alone."
    line = Paragraph((Span(said), Span(value, "result")))
    return Beat((line,), f"Filling: {name}", wording.say(why), phase="forward")


def _coding(cell: Preparation, values: list[str], wording: Wording) -> Beat:
    column, lines = cell.column, [Paragraph((Span(f"{cell.column.name} is {cell.category}."),))]
    why = (
        "A word cannot be multiplied. Each category has an input: 1 for this row's, 0 for the rest."
    )
    if not column.is_one_hot:
        why = "The categories are numbered in order, from 0, and the number stands for the word."
    elif len(values) == 1:
        why = "A word cannot be multiplied. With two categories, one input of 0 or 1 tells which."
    elif "1" not in values:
        why = "The {study pile} has no such category, so none of these inputs is 1."
    for name, value in zip(column.input_names, values, strict=True):
        asked = f"{name}? " if column.is_one_hot else f"{name}, as a number: "
        lines.append(Paragraph((Span(asked), Span(value, "result")), "item"))
    return Beat(tuple(lines), f"Coding: {column.name}", wording.say(why), phase="forward")


def answer_grid(label: str, step: Step, hidden: bool) -> Grid:
    """The figures that scale the answer, or that read it back."""
    worked = step.working.worked
    tables = [*worked.given, *worked.sheet]
    live, tones = tables.index(step.cell.table), tones_of(step)
    is_written = step.completes and not hidden
    names = ["scaled" if table == Y else table.name for table in tables]

    def cell(row: int, _: int) -> Span:
        at = Cell(tables[row])
        if at.table in worked.given or row < live or (at == step.cell and is_written):
            return Span(pretty(worked[at]), tones.get(at, "plain"))
        return Span("…", "result") if row == live else Span("?", "soft")

    return Grid(label, (len(tables), 1), cell, names.__getitem__, focus=(live, 0))
