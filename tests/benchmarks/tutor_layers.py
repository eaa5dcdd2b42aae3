"""How well the tutor judges layers and optimisers, against a student who shares no code with it."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from tests.benchmarks.tutor_models import verdicts
from tests.layer_student import STUDENTS
from tests.networks import document

SEEDS = range(94_000, 94_020)  # nothing in the tutor was chosen on these
_SHEET = 8  # questions


def typed(answers, names):
    return {
        name: f"{answers[name] + 0:.5g}" if abs(answers[name]) > 1e-9 else "0" for name in names
    }


def trial(seeds, students=STUDENTS):
    tally = Counter()
    for seed, kind in ((seed, kind) for seed in seeds for kind in students):
        rng = Random(f"{kind.__name__} {seed}")
        student = kind(rng)
        lesson, truth = document(student.keys()).lesson, student.answers()
        for slip in student.slips:
            answers = student.answers(slip, rng.randrange(42))
            _slipped(tally, rng, lesson, truth, answers, slip, f"{kind.__name__} {seed}")
        for digits in (None, 4):
            names = rng.sample(list(truth), min(_SHEET, len(truth)))
            judged = verdicts(lesson, typed(student.answers(digits=digits), names))
            lost = [name for name in names if judged[name].outcome != "right"]
            tally.update({"honest": len(names), "honest lost": len(lost)})
            tally.update(f"{kind.__name__} {seed}: honest {name}, to {digits}" for name in lost)
        for name in rng.sample(list(truth), 3):
            guess = f"{rng.uniform(-2, 2) * max(1, abs(truth[name])):.3f}"
            is_named = bool(verdicts(lesson, {name: guess})[name].mistakes)
            tally.update({"random": 1, "diagnosed": is_named})
            tally.update([f"{kind.__name__} {seed}: {name} guessed as {guess}"] * is_named)
    return tally


def _slipped(tally, rng, lesson, truth, answers, slip, where):
    """One changed answer judged alone, however far from the slip, and then among others."""
    shared = [name for name in truth if name in answers]
    changed = [x for x in shared if abs(answers[x] - truth[x]) > 0.02 * max(1, abs(truth[x]))]
    if not changed:
        return
    name = rng.choice(changed)
    named = slip in verdicts(lesson, typed(answers, [name]))[name].mistakes
    names = {name, *rng.sample(shared, min(_SHEET - 1, len(shared)))}
    judged = verdicts(lesson, typed(answers, sorted(names)))
    lost = {x: v for x, v in judged.items() if v.outcome not in ("right", "carried")}
    on_sheet = any(slip in verdict.mistakes for verdict in lost.values())
    tally.update({"slips": 1, slip: 1, "named": named, "sheet named": on_sheet})
    tally["cost one"] += len(lost) == 1
    if not (named and on_sheet and len(lost) == 1):
        tally[f"{where}: {slip}, {name} {named}, sheet {on_sheet} {list(lost)}"] += 1


def measure() -> Iterator[tuple[str, str, str, str]]:
    tally = trial(SEEDS)
    for what, part, whole, least, most in (
        ("slips named", "named", "slips", 0.95, 1),
        ("sheets with the slip named", "sheet named", "slips", 0.95, 1),
        ("sheets where one slip costs one question", "cost one", "slips", 0, 1),
        ("right answers that lose their mark", "honest lost", "honest", 0, 0),
        ("random numbers diagnosed", "diagnosed", "random", 0, 0.02),
    ):
        share = tally[part] / tally[whole]
        target = f"at least {least:.0%}" if least else f"at most {most:.0%}" if most < 1 else ""
        verdict = target and ("met" if least <= share <= most else "missed")
        ours = f"{share:.1%} ({tally[part]:,} of {tally[whole]:,})"
        yield f"Layers and optimisers: {what}", ours, target, verdict
