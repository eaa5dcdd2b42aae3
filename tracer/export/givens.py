"""All that a reader needs to do a page's arithmetic, and nothing that comes out of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal

from tracer.content.blocks import Maths, Paragraph, Rows, Span, paragraph
from tracer.content.network import Picture
from tracer.core.evaluate import Matrix
from tracer.core.numbers import pretty
from tracer.core.tree import Op, Role, Tensor, equals, exp, nodes, tensors_in, total
from tracer.lesson.lesson import Lesson
from tracer.nn.activations import ACTIVATIONS
from tracer.nn.custom import OWN
from tracer.nn.losses import loss_for
from tracer.nn.names import UPDATE_NUMBER, built_in
from tracer.nn.optimisers import update_rules
from tracer.notation.typeset import inline
from tracer.pages.figures.network import Moment
from tracer.pages.kinds.work import WorkPage
from tracer.refusal import counted
from tracer.steps.run import batch_of, batch_tables, run_of
from tracer.steps.wording import Wording

MOST_COLUMNS = 7  # of numbers; a wider table goes on in another beneath it
Rule = tuple[Maths, str]

_ACTIVATION_WORDS = {"relu": "{zero-out rule}", "leaky_relu": "leaky ReLU", "sigmoid": "{S-curve}"}


def table(
    title: str, columns: Sequence[str], names: Sequence[str], cells: Sequence[Sequence[str]]
) -> Iterator[Rows]:
    for first in range(0, len(columns), MOST_COLUMNS):
        part = slice(first, first + MOST_COLUMNS)
        rows = (
            tuple(map(Span, (name, *row[part]))) for name, row in zip(names, cells, strict=True)
        )
        yield Rows((title, *columns[part]), tuple(rows))


def printed(rows: Iterable[Sequence[Decimal]]) -> list[list[str]]:
    return [list(map(pretty, row)) for row in rows]


def network_picture(lesson: Lesson, update: int) -> Picture:
    """Before the pass: only the inputs are filled in."""
    return Moment(Wording(lesson), run_of(lesson).written(update)).picture()


def batch_table(lesson: Lesson, update: int, title: str = "") -> Iterator[Rows]:
    wording, batch = Wording(lesson), batch_of(lesson, update)
    if not batch:
        return
    inputs = _named("x", lesson.input_count, lesson.input_names)
    outputs = len(batch[0].target or ())
    named = lesson.output_names or lesson.classes[-outputs:]
    targets = [f"target {name}" for name in _named("y", outputs, named)]
    names = [wording.say("{patient} {n}", n=n + 1) for n in range(len(batch))]
    cells = printed((*example.inputs, *(example.target or ())) for example in batch)
    yield from table(title or wording.say("{Patients}"), [*inputs, *targets], names, cells)
    for mask, rows in batch_tables(lesson, update).items():
        if mask.kind == "keep":
            units = [wording.say("{clerk} {n}", n=n + 1) for n in range(len(rows[0]))]
            kept = wording.say("{Room} {n}: kept (1) or silenced (0)", n=mask.layer)
            yield from table(kept, units, names, printed(rows))


def _named(letter: str, count: int, names: Sequence[str]) -> list[str]:
    symbols = [inline(Tensor(f"{letter}{k + 1}")) for k in range(count)]
    return [f"{s} ({name})" for s, name in zip(symbols, names, strict=False)] or symbols


def weight_tables(lesson: Lesson, update: int) -> Iterator[Rows]:
    """Each layer's weights and biases, then whatever the optimiser remembers of them."""
    wording, worked = Wording(lesson), run_of(lesson).written(update)
    remembered = (t.name.removesuffix(t.of.name) for t in worked.given if t.of)
    for prefix in ("", *(dict.fromkeys(remembered) if update or lesson.resume.memory else ())):
        for layer in lesson.dense.layers:
            grid = Moment(wording, worked).weights(layer)
            assert grid.row_name and grid.column_name
            rows = [list(row) for row in worked.given[layer.table(prefix + "w")]]
            for biases in worked.given.get(layer.table(prefix + "b"), ()):
                rows = [[*row, bias] for row, bias in zip(rows, biases, strict=True)]
            columns = list(map(grid.column_name, range(len(rows[0]))))
            if layer.number > 1:
                sources = (Tensor(f"a{layer.number - 1}_{k + 1}") for k in range(layer.inputs))
                columns[: layer.inputs] = map(inline, sources)
            names = list(map(grid.row_name, range(layer.units)))
            if layer is lesson.dense.layers[-1] and (lesson.output_names or lesson.classes):
                names = [f"{name} ({wording.output_name(k)})" for k, name in enumerate(names)]
            title = f"{grid.title}: {prefix} so far" if prefix else grid.title
            yield from table(title, columns, names, printed(rows))


def activation_rules(lesson: Lesson) -> Iterator[Rule]:
    wording, z = Wording(lesson), Tensor("z")
    for layer in lesson.dense.layers:
        name = layer.activation
        rule = exp(z) / total(exp(z)) if name == "softmax" else ACTIVATIONS[name].forward(z)
        said = wording.say("{Room} {n}: " + _ACTIVATION_WORDS.get(name, name), n=layer.number)
        said += "; gate(z) is 1 above 0, and else 0" * (name == "step")
        if layer.dropout:
            said += f"; outputs that are kept are divided by {pretty(1 - layer.dropout)}"
        yield (
            Maths(equals(Tensor("a"), rule)),
            said + wording.say(", no {nudges}") * (not layer.biased),
        )


def learning_words(lesson: Lesson, updates: bool, slopes: bool) -> Iterator[Paragraph]:
    if not lesson.network.loss:
        return
    said = [_loss_words(lesson)]
    if slopes:
        said += _slope_words(lesson)
    if updates:
        said += _update_words(lesson)
    yield paragraph(Wording(lesson).say(" ".join(said), rate=pretty(lesson.training.learning_rate)))


def _loss_words(lesson: Lesson) -> str:
    if (name := lesson.network.loss) in (OWN, None):
        return "Every {slope} is that of the {wrongness} L."
    loss = loss_for(name or "", lesson.last_activation)
    words = loss.words.replace(" Σ", "")
    if loss.over_outputs and Wording(lesson).output_count > 1:
        words = f"{loss.words}, {loss.over_outputs} over the outputs"
    said = "The {wrongness} L of one {patient} is " + words + "."
    if lesson.model:
        said += " There, a is the entry called output, and y is the target."
    if lesson.batch_size > 1:
        said += f" A batch's L is the {lesson.reduction} of these."
    return said


def _slope_words(lesson: Lesson) -> Iterator[str]:
    if lesson.is_perceptron:
        yield "By the perceptron rule, take a − y as the {slope} for the last {raw score}."
    if lesson.loss == "hinge":
        yield "Where y·a is exactly 1, the hinge's slope is 0."
    if lesson.model and lesson.batch_size > 1 and lesson.network.loss != OWN:
        yield "Every {slope} is that of the batch's L."
    if lesson.layers and lesson.batch_size > 1:
        yield "The {slope} for a {dial} or {nudge} is that of the batch's L;"
        yield "any other is that of one {patient}'s own."
    if any("relu" in layer.activation for layer in lesson.layers):
        yield "At z = 0, take the slope that a negative z has."
    rules = lesson.network.backward(lesson.batch_size).values() if lesson.model else ()
    roles = {x.role for rule in rules for x in nodes(rule) if isinstance(x, Op)}
    if roles & {"wins", "gate"} and "first_winner" in roles:  # a pool has its own rule for ties
        yield "Outside a pool, equal winners share the {blame}; a tie with a number passes none."
    elif roles & {"wins", "gate"}:
        yield "Equal winners share the {blame}, but a tie with a plain number passes none back."


def _update_words(lesson: Lesson) -> Iterator[str]:
    rules = update_rules(built_in("w", 0), lesson.training)
    yield "The {step size}" + (" (rate)" if lesson.words == "pencil" else "") + " is {rate}."
    if lesson.training.freeze_biases and lesson.layers:
        yield "The {nudges} are not updated."
    if lesson.training.setting("weight_decay") and lesson.layers:
        yield "All that is updated has {shrinking}, which is no part of L."
    if any(table.role is Role.MEMORY for table in rules):
        yield "What the update remembers starts at 0, unless it is given above."
    if any(UPDATE_NUMBER in tensors_in(rule) for rule in rules.values()):
        yield f"t counts the updates, from {lesson.resume.updates + 1}."


def update_formulas(lesson: Lesson) -> Iterator[Rule]:
    said = Wording(lesson).say("The update; dW is the {slope}")
    if lesson.model:
        learnt = ", ".join(map(inline, lesson.network.parameters))
        said = Wording(lesson).say("The update of {it}, each as W; dW is its {slope}", it=learnt)
    for changed, rule in update_rules(built_in("w", 0), lesson.training).items():
        yield Maths(equals(changed, rule)), said
        said = ""


def rounding_words(digits: int) -> Paragraph:
    """How to round, and the rule by which `tutor.right` then marks."""
    fewest = min(digits, 3), min(digits, 2)
    return paragraph(
        f"Keep sums and differences exact. Round every other result to "
        f"{counted(digits, 'decimal place')} or {counted(digits, 'significant digit')}, whichever "
        "keeps more, but never up to a chance of 1, and go on with what you wrote. An answer is "
        "right if that working, or one with more digits, leads to it. You may shorten it to "
        f"{counted(fewest[0], 'significant digit')} ({fewest[1]} below 1), but an updated number "
        "must still show its change."
    )


def follow_through_words(share: Decimal) -> Paragraph:
    if not share:
        return paragraph("Only right answers earn marks.")
    earns = "its marks" if share == 1 else f"{share:.0%} of its marks"
    return paragraph(f"Sound work that goes on from your own wrong answer still earns {earns}.")


def work_start(
    page: WorkPage, may_tell: Callable[[str], bool] = lambda name: True
) -> dict[Tensor, Matrix]:
    """What a page of work starts from. A number that it only renames goes by the new name."""
    written = page.scope.written
    known, used = [table for table in written.given if may_tell(table.name)], set[Tensor]()
    for table, rule in written.sheet.items():
        if rule in known or rule.T in known:
            known.append(table)
        else:
            used.update(tensors_in(rule))
    return {t: written.whole(t) for t in known if t in used or t.name in page.spec.work}
