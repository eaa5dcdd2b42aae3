"""What an algebra page may ask for."""

from __future__ import annotations

from typing import Annotated

from pydantic import PlainValidator, model_validator

from tracer.pages.fields import Keys, Name, OneOf, OrBare, Several, Text, choose, key
from tracer.proof.topics import topics

MOST_LINES = 100
TITLES = {
    "gradients": "Proof",
    "chain": "The chain rule",
    "derive": "Derivation",
    "lines": "Derivation",
    "identity": "Identity",
    "solve": "Equations",
    "collapse": "Collapse",
}
_GOES_WITH = {
    "free": ("identity", "solve"),
    "positive": ("lines", "identity", "solve"),
    "holds": ("identity",),
    "solutions": ("solve",),
}
_Derived = Annotated[
    str,
    PlainValidator(
        lambda typed: choose(typed, topics()),
        json_schema_input_type=Annotated[str, OneOf(*topics())],
    ),
]


class LineKeys(Keys):
    line: Text = key("An equation or an expression; `d(f, x)` is the slope of f by x.")
    why: Text = key("The reason for it, with {placeholders}.", "")
    assume: bool = key("Whether it is taken on trust, and marked so.", False)


class AlgebraKeys(Keys):
    gradients: bool = key("Set sympy, the engine and a wiggle side by side.", False)
    chain: Name = key("The given number whose chain rule is shown, such as w1_1_1.", "")
    derive: Several[_Derived] = key("Built-in derivations, by name.", ())
    lines: Several[Annotated[LineKeys, OrBare("line")]] = key(
        "Your own derivation; each line is verified against the one before.", ()
    )
    identity: Text = key("An equation that holds for every value of what is `free`.", "")
    solve: Several[Text] = key("Equations to solve for what is `free`.", ())
    collapse: bool | None = key("Whether the network equals one plain layer.", None)
    free: Several[Name] = key("Quantities, matrices, `weights`, `biases` or `inputs`.", ())
    positive: Several[Name] = key("Names that stand only for numbers above 0.", ())
    holds: bool = key("`false` if the identity is there to be refuted.", True)
    solutions: Annotated[str, OneOf("none", "one", "many")] | None = key(
        "How many solutions `check` should find.", None
    )

    @property
    def tasks(self) -> list[str]:
        asked = [task for task in TITLES if task != "collapse" and getattr(self, task)]
        return asked + ["collapse"] * (self.collapse is not None)

    @model_validator(mode="after")
    def _one_task(self) -> AlgebraKeys:
        if len(self.tasks) != 1:
            raise ValueError(f"needs exactly one of {', '.join(TITLES)}")
        for name, tasks in _GOES_WITH.items():
            if name in self.model_fields_set and self.tasks[0] not in tasks:
                raise ValueError(f"`{name}` goes only with {' or '.join(tasks)}; leave it out")
        if max(len(self.lines), len(self.solve)) > MOST_LINES:
            raise ValueError(f"has over {MOST_LINES} lines; split it into pages")
        return self
