"""The keys of a question that stands among a page's prose."""

from __future__ import annotations

from decimal import Decimal
from typing import Annotated

from pydantic import BeforeValidator

from tracer.pages.fields import Keys, Name, Number, OrBare, Several, Text, key

MOST_OPTIONS = 9
# The key that names each kind of question, and the further keys that go with it.
KINDS = {
    "right": ("wrong",),
    "predict": ("set", "from_", "wrong"),
    "number": ("wrong", "within"),
    "turn": ("goal", "between"),
    "wrong_line": ("slip",),
    "shape": ("wrong",),
    "count": ("wrong",),
}

Reply = Annotated[Text, BeforeValidator(lambda typed: "" if typed is None else typed)]


class Conditional(Keys):
    text: Text = key("Prose, with {placeholders}. A blank line starts a new paragraph.", "")
    when: Several[Text] = key("Comparisons that must all hold, such as `loss@1 < loss`.", ())
    otherwise: Text = key("The prose to show when they do not.", "")


class QuestionKeys(Conditional):
    question: Text = key("What the reader is asked. Another key says what kind of answer.", "")
    right: Text = key("A choice: the right option. The others are under `wrong`.", "")
    wrong: dict[str, Reply] = key(
        "Wrong options, or wrong formulas, each with its reply.", {}, max_length=20
    )
    predict: Text = key("Up, down or no change: the formula to watch.", "")
    set: dict[str, Text] = key("For `predict`: given numbers, each with its new value.", {})
    from_: Text = key("For `predict`: the formula that it starts from.", "", alias="from")
    number: Text = key("A typed number: the formula that gives it.", "")
    within: Number | None = key("For `number`: how far off an estimate may be.", None)
    turn: Name = key("Reach a goal: the given number that the reader turns.", "")
    goal: Several[Text] = key("For `turn`: comparisons to make true, such as `loss < 0.3`.", ())
    between: tuple[Number, Number] | None = key("For `turn`: its least and greatest value.", None)
    wrong_line: Several[Name] = key("Find the wrong line in the working of these quantities.", ())
    slip: Name = key("For `wrong_line`: the named mistake that the working makes.", "")
    shape: Name = key("A typed shape: the entry or matrix that has it.", "")
    count: Several[Name] = key("A count of weights: `all`, or the entries that hold them.", ())
    hint: Several[Text] = key("Hints for the question, given one at a time.", (), max_length=3)
    explain: Several[Annotated[Conditional, OrBare("text")]] = key(
        "Prose that follows the answer.", ()
    )
    marks: Number = key("What the question is worth.", Decimal(1))

    @property
    def kind(self) -> str:
        """Of question, or nothing for prose."""
        return next((kind for kind in KINDS if getattr(self, kind)), "")

    def check_question(self) -> None:
        typed = self.model_fields_set & (QuestionKeys.model_fields.keys() - _PROSE)
        if not typed:
            return
        if not (kind := self.kind):
            raise ValueError(f"a question needs its answer, under one of {', '.join(KINDS)}")
        if stray := sorted(typed - {kind, *KINDS[kind], "question", "hint", "explain", "marks"}):
            raise ValueError(f"`{stray[0].rstrip('_')}` does not go with `{kind}`; remove one")
        if self.text or not (self.question or kind == "wrong_line"):
            raise ValueError("put the words of a question under `question`")
        if kind == "right" and not 0 < len(self.wrong) < MOST_OPTIONS:
            raise ValueError(f"needs 1 to {MOST_OPTIONS - 1} `wrong` options, each with its reply")
        if kind == "predict" and not (self.set or self.from_):
            raise ValueError("say what changes, as in `set: {w1_1_1: 3}` or `from: loss`")
        if kind == "turn" and not self.goal:
            raise ValueError("`turn` needs a `goal`, such as `loss < 0.3`")
        if self.between and self.between[0] >= self.between[1]:
            raise ValueError("`between` takes the lower end first")
        if self.marks < 0 or (self.within or 0) < 0:
            raise ValueError("`marks` and `within` cannot be negative")


_PROSE = Conditional.model_fields.keys()
