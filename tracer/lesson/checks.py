"""Whether a lesson's model can be trained, and whether it fits its batches."""

from __future__ import annotations

from dataclasses import replace

from tracer.core.shapes import spoken
from tracer.core.tree import layout_of, tensors_in
from tracer.lesson.lesson import MOST_WEIGHTS_CHANGED, Lesson, splits_of
from tracer.lesson.tokens import check_tokens
from tracer.nn.custom import OWN, Custom
from tracer.nn.names import Y
from tracer.refusal import Fault, Refusal


def check_trainable(lesson: Lesson, verb: str = "updated") -> None:
    if not lesson.network.loss:
        raise Refusal(f"this lesson has no target and no loss, so it cannot be {verb}")
    if lesson.is_vast:
        limit = f"the limit of {MOST_WEIGHTS_CHANGED:,} weights"
        raise Refusal(f"this model is over {limit}, so it cannot be {verb} as a whole")
    if not lesson.network.parameters:
        raise Refusal(
            f"nothing in this model is learnt, so it cannot be {verb}; "
            "give `learn: true` to the entries that an update should move"
        )


def check_shapes(lesson: Lesson) -> None:
    """For a whole batch, and for the short one that may end an epoch."""
    if not isinstance(model := lesson.network, Custom):
        return
    for rows in filter(None, (lesson.batch_size, lesson.example_count % lesson.batch_size)):
        try:
            model.built(rows)
            if lesson.data and _reads_targets(model, rows):
                _check_output(model, rows)
        except Refusal as refusal:
            if not lesson.data:
                raise
            label = splits_of(lesson).label_name
            batch = f"; here X is {rows}×{model.inputs}, and Y ({label}) is {rows}×{model.targets}"
            faults = (replace(fault, message=fault.message + batch) for fault in refusal.faults)
            raise Refusal(*faults) from None
    check_tokens(lesson)


def predicts_targets(lesson: Lesson) -> bool:
    """Whether there is an output to score. An autoencoder's, say, is not about the targets."""
    model, rows = lesson.network, lesson.batch_size
    if not isinstance(model, Custom):
        return True
    return _reads_targets(model, rows) and _output_fits(model, rows)


def _reads_targets(model: Custom, rows: int) -> bool:
    return any(Y in tensors_in(rule) for rule in model.graph(rows).rules.values())


def _output_fits(model: Custom, rows: int) -> bool:
    built = model.built(rows)
    return "output" in built.entries and layout_of(built.shape("output")) == (rows, model.targets)


def _check_output(model: Custom, rows: int) -> None:
    """An author's own loss may take an output that cannot be scored against the targets."""
    if model.loss == OWN and model.prediction(rows) and not _output_fits(model, rows):
        has = spoken(model.built(rows).shape("output"))
        message = f"output is {has}; it needs a row of {model.targets} for each example, as Y has"
        raise Refusal(Fault(message, key=("model", "output")))
