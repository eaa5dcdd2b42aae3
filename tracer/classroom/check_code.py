"""A short code for a sheet's numbers, by which marking knows that it has the ones printed.

Printed codes must stay good in every release, so what goes into one may never change.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from decimal import Decimal

from tracer.course.document import Document, Leaf
from tracer.lesson.lesson import Lesson
from tracer.pages.kinds.work import Spec as WorkSpec
from tracer.pages.passages import questions_in
from tracer.pages.posed import asks
from tracer.steps.run import batch_of

# With no digit and no vowel, it is never a number, a date or a word to a spreadsheet.
_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"
_LENGTH = 5


def check_code(document: Document) -> str:
    """Prose, marks and the choice of questions may change without changing it."""
    asking = [leaf for leaf in document.leaves if asks(leaf.spec, leaf.lesson)]
    if not (asking or document.keys.ask):
        asking = [leaf for leaf in document.leaves if leaf.kind in ("trace", "work")]
    lessons = (document.lesson, *(leaf.lesson for leaf in asking))
    facts = {*map(_network, lessons), *(_work(leaf) for leaf in asking if leaf.kind == "work")}
    facts |= {fact for leaf in asking for fact in _options(leaf)}
    number = int.from_bytes(hashlib.sha256("\n".join(sorted(facts)).encode()).digest())
    return "".join(_LETTERS[number // len(_LETTERS) ** k % len(_LETTERS)] for k in range(_LENGTH))


def _network(lesson: Lesson) -> str:
    if not lesson.has_network:
        return str(lesson.digits)
    training, batch = lesson.training, lesson.examples or batch_of(lesson, 0)
    layers = [(layer.activation, layer.dropout) for layer in lesson.layers]
    entries = [
        (x.name, x.learn, lesson.captions[x.name].value if x.formula else x.shape)
        for x in lesson.model
    ]
    added = training.weight_decay, training.betas, training.alpha, training.eps
    is_random = any(layer.dropout for layer in lesson.layers)
    return _spelt(
        [
            lesson.digits,
            lesson.seed if is_random else None,
            layers or entries,
            list(lesson.parameters.values()),
            [(example.inputs, example.target) for example in batch],
            (lesson.loss_in_force, lesson.reduction, lesson.batch_size, lesson.resume.updates),
            (training.learning_rate, training.optimizer, training.momentum, training.freeze_biases),
            *([added] if any(x is not None for x in added) else []),  # older codes have none
        ]
    )


def _options(leaf: Leaf) -> Iterator[str]:
    """What the order of a question's options depends on, since a student answers by number."""
    for number, (_, x) in enumerate(questions_in((leaf.spec, leaf.lesson.captions))):
        if x.right or x.wrong_line:
            yield _spelt([number, x.right, sorted(x.wrong), x.wrong_line, x.slip])


def _work(leaf: Leaf) -> str:
    assert isinstance(leaf.spec, WorkSpec)
    values = ((name, entry.value) for name, entry in leaf.spec.work.items())
    return _spelt([(name, x if isinstance(x, str) else x.rows) for name, x in values])


def _spelt(fact: object) -> str:
    """The same for 0.5 and 0.50, and however a formula is spaced."""
    if isinstance(fact, Decimal):
        return "{}/{}".format(*fact.as_integer_ratio())
    if isinstance(fact, Iterable) and not isinstance(fact, str):
        return f"[{','.join(map(_spelt, fact))}]"
    return "".join(str(fact).split())
