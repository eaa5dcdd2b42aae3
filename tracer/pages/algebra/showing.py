"""What the kinds of algebra have in common on the paper."""

from __future__ import annotations

from dataclasses import dataclass, field
from decimal import Decimal

from tracer.content.blocks import Beat, Block, Paragraph, Span
from tracer.core.decimals import brief
from tracer.core.numbers import pretty
from tracer.core.tree import Formula, Tensor, equals
from tracer.lesson.lesson import Words
from tracer.notation.typeset import inline
from tracer.pages.page import Claim
from tracer.proof.records import Finding, Meanings
from tracer.steps.words import speak

_MOST_VALUES = 12


@dataclass
class Narration:
    """A page's steps and claims as they are gathered."""

    words: Words
    heading: str = ""
    beats: list[Beat] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)

    def say(self, template: str, **fields: object) -> str:
        return speak(template, self.words, **fields)

    def step(self, why: str, *blocks: Block) -> None:
        self.beats.append(Beat(blocks, self.heading, why, phase="proof"))

    def conclude(self, sentence: str, why: str, failure: str = "") -> None:
        """Close with a verdict, and count the claim."""
        self.step(why, verdict(sentence, not failure))
        self.claims.append(Claim("claim", failure=failure, key=("algebra",)))


def verdict(sentence: str, good: bool) -> Paragraph:
    return Paragraph((Span(sentence, "good" if good else "bad"),), "verdict")


def continued(formula: Formula) -> Formula:
    """`= formula`, going on from the line above."""
    return equals(Tensor(""), formula)


def shown(exact: Decimal, digits: int = 6) -> str:
    return pretty(brief(exact, digits))


def listed(values: Meanings) -> str:
    named = [f"{inline(name)} = {inline(value)}" for name, value in values[:_MOST_VALUES]]
    return ", ".join(named + ["…"] * (len(values) > _MOST_VALUES))


def counterexample(finding: Finding) -> str:
    """Why it is false, as the end of a sentence."""
    if not finding.sides:
        return "the two sides do not have the same value"
    left, right = map(inline, finding.sides)
    where = f"with {listed(finding.where)}, " if finding.where else ""
    return f"{where}one side is {left} and the other is {right}"
