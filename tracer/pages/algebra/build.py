"""From an algebra page's keys to its steps."""

from __future__ import annotations

from typing import Literal

from tracer.content.blocks import text_of
from tracer.core.tree import Formula, Op, nodes
from tracer.lesson.lesson import Lesson
from tracer.pages.algebra import chain, claims, collapse, gradients, lines
from tracer.pages.algebra.keys import TITLES, AlgebraKeys, LineKeys
from tracer.pages.algebra.showing import Narration, verdict
from tracer.pages.page import Claim, Page, PageSpec, under
from tracer.pages.prose import fill
from tracer.pages.scope import Scope, read_formula
from tracer.proof import ask
from tracer.proof.records import Statement
from tracer.refusal import Refusal
from tracer.runtime.worker import Stopped
from tracer.steps.run import run_of
from tracer.steps.words import capital


def build(spec: PageSpec, asked: AlgebraKeys, lesson: Lesson) -> Page:
    if lesson.data:  # one row is enough to prove the rules, and needs no download
        from tracer.train.stand_in import with_one_row

        lesson = with_one_row(lesson)
    script, scope, (task,) = Narration(lesson.words), Scope(lesson), asked.tasks
    try:
        with under("algebra", task):
            _write(asked, script, scope)
    except Stopped:
        _give_up(script, "gradient" if task == "gradients" else "claim")
    return Page(spec, scope, TITLES[task], [script.beats], claims=script.claims)


def _write(asked: AlgebraKeys, script: Narration, scope: Scope) -> None:
    lesson = scope.lesson
    if asked.gradients:
        gradients.write(script, run_of(lesson))
    elif asked.chain:
        chain.write(script, run_of(lesson), asked.chain)
    elif asked.derive:
        lines.write_built_in(script, lesson, asked.derive)
    elif asked.lines:
        read = [_statement(line, n, scope) for n, line in enumerate(asked.lines)]
        lines.write_own(script, read, asked.positive)
    elif asked.identity:
        claim = _unrounded(asked.identity)
        claims.write_identity(script, lesson, claim, asked.free, asked.positive, asked.holds)
    elif asked.solve:
        system = tuple(_formula(text, n) for n, text in enumerate(asked.solve))
        claims.write_solve(script, lesson, system, asked.free, asked.positive, asked.solutions)
    else:
        collapse.write(script, run_of(lesson), bool(asked.collapse))


def _formula(text: str, number: int) -> Formula:
    with under(number):
        return _unrounded(text)


def _unrounded(text: str) -> Formula:
    formula = read_formula(text)
    if any(isinstance(node, Op) and node.op == "round" for node in nodes(formula)):
        raise Refusal("algebra cannot use round, as only the paper rounds; leave it out")
    return formula


def _statement(line: LineKeys, number: int, scope: Scope) -> Statement:
    with under(number, "why"):
        why = text_of(fill(" ".join(line.why.split()), scope))
    return Statement(_formula(line.line, number), why, "assumed" if line.assume else "follows")


def _give_up(script: Narration, kind: Literal["gradient", "claim"]) -> None:
    said = f"the algebra took over {ask.SECONDS:g} seconds and was stopped, so this is not proved"
    advice = "A smaller network, fewer free names or smaller steps would be quicker."
    script.step(advice, verdict(f"{capital(said)}.", False))
    script.claims.append(Claim(kind, failure=said, key=("algebra",)))
