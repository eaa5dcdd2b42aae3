"""An identity that holds for every value, and equations with or without a solution."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from tracer.content.blocks import Block, Maths, paragraph
from tracer.core.tree import Cell, Formula, Number, equals
from tracer.lesson.lesson import Lesson
from tracer.nn.names import LOSS, OWN_LOSS
from tracer.notation.typeset import inline
from tracer.pages.algebra.showing import Narration, counterexample, listed
from tracer.proof import ask
from tracer.proof.model import model_of
from tracer.proof.records import NetworkFacts, SolveStep, sides_of
from tracer.proof.setting import letter
from tracer.proof.spelling import Spelling, is_stage
from tracer.refusal import Refusal
from tracer.steps.run import run_of
from tracer.steps.words import capital

_MOST_CELLS = 4  # shown from any one table
_MOST_SOLUTIONS = 4
_COUNTS = {"none": "no solution", "one": "exactly one solution", "many": "more than one solution"}
_REASONS = {
    "": "Work it out, with a letter for whatever is free to change.",
    "z": "Work out the {raw score}, with a letter for whatever is free to change.",
    "a": "The output follows from the {raw score}.",
    "h": "The {coffee break} silences some outputs and raises the rest.",
    LOSS.kind: "The {wrongness} follows from the outputs.",
    OWN_LOSS.kind: "Each {patient}'s {wrongness} follows from its outputs.",
}
_GROUPS = {"weights": "the {dials}", "biases": "the {nudges}", "inputs": "the {measurements}"}


def _require_equations(formulas: Sequence[Formula]) -> None:
    for formula in formulas:
        if len(sides_of(formula)) != 2:
            raise Refusal("this is not an equation; write two sides with = between, not < or >")


def _named(script: Narration, free: Sequence[str]) -> str:
    *most, last = [script.say(_GROUPS[name]) if name in _GROUPS else name for name in free]
    return f"{', '.join(most)} and {last}" if most else last


def write_identity(
    script: Narration,
    lesson: Lesson,
    claim: Formula,
    free: Sequence[str],
    positive: tuple[str, ...],
    holds: bool,
) -> None:
    _require_equations([claim])
    model = model_of(lesson, [claim], free)
    finding, values = ask.identity(claim, model, positive)
    every = f" for every value of {_named(script, free)}" if free else ""
    script.heading = "Is it always so?"
    why = "Trying numbers can never cover them all. A letter stands for every number at once."
    if model.sheet and not free:
        every, script.heading = " for this lesson's numbers", "Is it so here?"
        why = "No number is left free, so this says nothing about any others."
    script.step(why, paragraph(f"The claim{every}:"), Maths(claim))
    if model.sheet:
        _work_through(script, lesson, model, values)
    script.step("Now set the two sides against each other.", Maths(claim, finding.status))
    text = inline(claim)
    if finding.status == "verified":
        failure = "" if holds else f"{text} does hold{every}; leave out `holds: false`"
        script.conclude(f"It holds{every}.", "sympy reduced the difference to 0.", failure)
    elif finding.status == "false":
        reason = counterexample(finding)
        failure = f"{text} is false: {reason}" if holds else ""
        script.conclude(f"It is false: {reason}.", "One counterexample is enough.", failure)
    else:
        doubt = finding.doubt or "there is neither a proof nor a counterexample"
        script.conclude("It is not proved.", f"{capital(doubt)}.", f"{text} is not proved: {doubt}")


def _work_through(
    script: Narration, lesson: Lesson, model: NetworkFacts, values: Mapping[Cell, Formula]
) -> None:
    """The forward pass in letters, as far as the claim needs it."""
    run, free = run_of(lesson), dict(model.free)
    exact = run.precise()
    examples = run.examples()

    def leaf(cell: Cell) -> Formula:
        if cell in free:
            return free[cell]
        if cell.table in exact.given:
            return Number(exact[cell])
        if not is_stage(cell.table, exact.sheet[cell.table]):
            return spelling.evaluate(exact.sheet[cell.table], cell.row, cell.column)
        value = values.get(cell)
        return value if isinstance(value, Number) else letter(cell, examples)

    spelling = Spelling(exact.shapes, leaf, tidy=False)
    rules = run.network.graph(examples).rules
    for table in (table for table, rule in rules.items() if is_stage(table, rule)):
        cells = sorted(cell for cell in values if cell.table == table and cell not in free)
        blocks: list[Block] = []
        for cell in cells[:_MOST_CELLS]:
            spelt = spelling.evaluate(exact.sheet[table], cell.row, cell.column)
            line = equals(letter(cell, examples), spelt)
            if isinstance(values[cell], Number) and spelt != values[cell]:
                line = equals(line, values[cell])
            blocks.append(Maths(line, "verified"))
        if len(cells) > _MOST_CELLS:
            blocks.append(paragraph(f"And so on, for all {len(cells):,}.", "soft"))
        if blocks:
            script.step(script.say(_REASONS[table.kind]), *blocks)


def write_solve(
    script: Narration,
    lesson: Lesson,
    equations: tuple[Formula, ...],
    free: Sequence[str],
    positive: tuple[str, ...],
    claimed: str | None,
) -> None:
    _require_equations(equations)
    stages = ask.solve(equations, model_of(lesson, equations, free), positive)
    script.heading = "What is asked"
    choose = f"Choose {_named(script, free)} so that:" if free else "All of these must hold:"
    why = "Each equation is one demand. We take them one at a time, and see what is left."
    script.step(why, paragraph(choose), *map(Maths, equations))
    for number, stage in enumerate(stages, 1):
        script.heading = f"Equation {number}"
        _write_stage(script, stage)
    script.heading, last = "The verdict", stages[-1]
    if last.count is None:
        why = "sympy could not be sure of finding every solution"
        script.conclude("It is not settled.", why + ".", f"the equations are not solved: {why}")
        return
    sentence, why = f"There is {_COUNTS[last.count]}.", "This is algebra: it covers all numbers."
    if last.count == "many" and not last.solutions:
        why = "Two different ones were found, which is enough. They are not all listed."
    if last.count == "one" and last.solutions[0]:
        sentence = f"There is exactly one solution: {listed(last.solutions[0])}."
    wrong = claimed and claimed != last.count
    failure = f"the equations have {_COUNTS[last.count]}, not {claimed}" if wrong else ""
    script.conclude(sentence, why, failure)


def _write_stage(script: Narration, stage: SolveStep) -> None:
    script.step("Write it out, with the lesson's own numbers put in.", Maths(stage.equation))
    if stage.count == "none":
        clash = [Maths(stage.tried, "false")] if stage.tried else []
        why = "Put in what was forced above. The sides differ, and nothing is left to adjust."
        said = paragraph("No values can meet this and everything above it.", "strong")
        script.step(why if clash else "This asks for too much.", *clash, said)
        return
    if stage.tried and stage.count:
        script.step("Put in what we already know.", Maths(stage.tried, "verified"))
    blocks: list[Block] = []
    for solution in stage.solutions[:_MOST_SOLUTIONS]:
        blocks += [paragraph("or", "soft")] * bool(blocks)
        blocks += [Maths(equals(*pair), "verified") for pair in solution]
    if blocks:
        forced = "Now there is no choice left: these values are forced."
        script.step(forced if stage.count == "one" else "There is still some choice.", *blocks)
