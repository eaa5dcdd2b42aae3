"""Derivations, a line to a step: the built-in ones and an author's own."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from tracer.content.blocks import Block, Maths, paragraph
from tracer.lesson.lesson import Lesson
from tracer.notation.typeset import inline
from tracer.pages.algebra.showing import Narration, continued, counterexample, verdict
from tracer.pages.page import Claim
from tracer.proof import ask, derivations, entries
from tracer.proof.records import Finding, Statement
from tracer.refusal import Refusal
from tracer.steps.run import run_of

_GAVE_UP = "sympy could not decide it; try a smaller step"
_USUAL_REASONS = {
    "given": "This is where we start.",
    "assumed": "This is assumed, not proved.",
    "verified": "sympy checked that this follows.",
    "false": "This does not follow.",
    "undecided": "sympy could neither prove this nor find a counterexample.",
}


def write_built_in(script: Narration, lesson: Lesson, names: Sequence[str]) -> None:
    wanted = [
        each
        for name in names
        for each in (derivations.used_by(run_of(lesson).lesson) if name == "network" else [name])
    ]
    found = [x for name in dict.fromkeys(wanted) for x in derivations.derive(name, lesson)]
    if lesson.model and "network" in names:
        found += entries.derive(run_of(lesson))
    if not found:
        raise Refusal("this model has no formula whose slope can be derived")
    for derivation in found:
        script.heading = script.say(derivation.title)
        lines = [line._replace(why=script.say(line.why)) for line in derivation.lines]
        findings = ask.verify(derivation.lines)
        failures = show(script, lines, findings)
        failure = next((f"{script.heading}: {x}" for x in failures.values()), "")
        moral = "This derivation does not hold." if failure else script.say(derivation.moral)
        script.conclude(moral, _standing(findings), failure)


def write_own(script: Narration, lines: Sequence[Statement], positive: tuple[str, ...]) -> None:
    findings = ask.verify(tuple(line._replace(why="") for line in lines), positive)
    reasoned = [
        line._replace(why=line.why or _USUAL_REASONS[finding.status])
        for line, finding in zip(lines, findings, strict=True)
    ]
    failures = show(script, reasoned, findings)
    for number, failure in failures.items():
        script.claims.append(Claim("claim", failure=failure, key=("algebra", "lines", number)))
    if failures:
        script.step(_standing(findings), verdict("This derivation does not hold.", False))
    elif any(finding.status == "verified" for finding in findings):
        script.conclude("Every line follows.", _standing(findings))


def _standing(findings: Sequence[Finding]) -> str:
    statuses = {finding.status for finding in findings}
    if statuses & {"false", "undecided"}:
        return "A derivation is only as good as its weakest line."
    apart = ", apart from what is marked as assumed" * ("assumed" in statuses)
    return f"sympy checked each line against the one before{apart}."


def show(
    script: Narration, lines: Sequence[Statement], findings: Sequence[Finding]
) -> dict[int, str]:
    """Writes the lines, and returns what is wrong with any of them, by their place."""
    failures = {}
    for number, (line, finding) in enumerate(zip(lines, findings, strict=True)):
        goes_on = number and len(line.sides) == 1 and line.standing == "follows"
        block = Maths(continued(line.formula) if goes_on else line.formula, finding.status)
        if line.why:
            script.step(line.why, block)
        else:
            _add_to_last(script, block)
        if finding.status == "false":
            reason = f"does not follow: {counterexample(finding)}"
        elif finding.status == "undecided":
            reason = "is not proved: " + (finding.doubt or _GAVE_UP)
        else:
            continue
        failures[number] = f"{inline(line.formula)} {reason}"
        _add_to_last(script, paragraph(f"This {reason}.", "bad"))
    return failures


def _add_to_last(script: Narration, block: Block) -> None:
    last = script.beats[-1]
    script.beats[-1] = replace(last, blocks=(*last.blocks, block))
