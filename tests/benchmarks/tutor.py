"""How well the tutor judges, against a student simulated without any of its code.

In the first trial each answer is judged alone, and may lie any distance downstream of the slip.
"""

import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from random import Random

from tests.benchmarks import tutor_models
from tests.tutor_student import MISTAKES, Student, document_of, random_lesson, typed
from tracer.classroom.variants import variant_of
from tracer.course.catalogue import find
from tracer.course.load import load
from tracer.nn.names import Quantity
from tracer.steps.run import run_of
from tracer.tutor.asked import Asked
from tracer.tutor.judge import judge_all

SEEDS = range(72_000, 72_300)  # the tutor's limits were not chosen on these


def verdicts(lesson, answers):
    asked = {name: Asked.of_quantity(lesson, Quantity.parse(name)) for name in answers}
    judged = judge_all({asked[name]: text for name, text in answers.items()})
    return {name: judged[asked[name]] for name in answers}


def sheets_trial(seeds):
    """Whole sheets, of a random choice of questions, with one slip carried through or no work."""
    tally = Counter()
    for seed in seeds:
        rng = Random(seed)
        keys = random_lesson(rng)
        lesson, truth = document_of(keys).lesson, Student(keys).answers
        for mistake in MISTAKES:
            way, digits = rng.randrange(2), rng.choice([None, 3, 4])
            if not (places := Student(keys, mistake, way=way).places):
                continue
            student = Student(keys, mistake, rng.choice([None, *rng.choice(places)]), way, digits)
            workable = [name for name, value in student.answers.items() if value == value]
            names = rng.sample(workable, min(len(workable), rng.choice([4, 8, 20])))
            judged = verdicts(lesson, student.sheet(names, digits or 3)).values()
            if lost := [x for x in judged if x.outcome not in ("right", "carried")]:
                tally.update({"slipped": 1, "cost one": len(lost) == 1})
                tally["sheet named"] += mistake in lost[0].mistakes
                if len(lost) > 1:
                    tally[f"dear {seed} {mistake} {len(lost)}"] += 1
        names = rng.sample(list(truth), min(len(truth), rng.choice([8, 20, 60])))
        honest = verdicts(lesson, Student(keys, digits=rng.choice([None, 3, 4])).sheet(names))
        tally["honest sheets"] += 1
        tally["honest sheets lose"] += any(x.outcome != "right" for x in honest.values())
        for answers in idle_sheets(lesson, names, rng):
            outcomes = [x.outcome for x in verdicts(lesson, answers).values()]
            tally.update({"idle": len(names), "idle carried": outcomes.count("carried")})
            tally["idle over a tenth"] += outcomes.count("carried") > len(names) / 10
    return tally


def idle_sheets(lesson, names, rng):
    """All zeros; one constant; the targets and old weights copied, with either elsewhere."""
    constant = rng.choice(["1", "0.5", "0.1", "2", "-1", "0.25"])
    yield dict.fromkeys(names, "0")
    yield dict.fromkeys(names, constant)
    for rest in ("0", constant):
        yield {name: _copied(lesson, name) or rest for name in names}


def _copied(lesson, name):
    quantity = Quantity.match(name)
    if quantity and quantity.kind in ("w", "b"):
        return str(run_of(lesson).value(quantity.bare).written)
    if quantity and quantity.kind == "a" and quantity.indices[0] == len(lesson.layers):
        target = lesson.batch(quantity.update)[(quantity.example or 1) - 1].target
        return target and str(target[quantity.indices[1] - 1])
    return None


def trial(seeds, each=12):
    """Counts of what was put to the tutor, and of what it said."""
    tally = Counter()
    for seed in seeds:
        rng = Random(seed)
        keys = random_lesson(rng)
        lesson, truth = document_of(keys).lesson, Student(keys).answers

        def judged(name, answer, lesson=lesson):
            return verdicts(lesson, {name: answer})[name]

        for mistake in MISTAKES:
            if slip := _slip(rng, keys, truth, mistake):
                named = judged(*slip).mistakes
                tally.update({"slips": 1, mistake: 1, "named": mistake in named})
                tally["alone"] += named == (mistake,)
                tally["misnamed"] += bool(named) and mistake not in named
        for name in rng.choices(list(truth), k=each):
            along_the_way = rng.choice([None, 3, 4])
            answer = Student(keys, digits=along_the_way).answers[name]
            outcome = judged(name, typed(answer, along_the_way or rng.randint(3, 6))).outcome
            tally.update({"honest": 1, f"honest {outcome}": 1})
            answer = Student(keys, digits=partial(rng.choice, [None, 3, 4])).answers[name]
            tally["erratic wrong"] += judged(name, typed(answer, 3)).outcome == "wrong"
            reach = 2 * max(1, abs(truth[name]))
            guess = judged(name, f"{rng.uniform(-reach, reach):.3f}")
            tally.update({"random": 1, "diagnosed": bool(guess.mistakes)})
            near = judged(name, typed(rng.uniform(-2, 2) * (truth[name] or 1), 3))
            tally["near diagnosed"] += bool(near.mistakes)
    return tally


def _slip(rng, keys, truth, mistake):
    """A quantity that the mistake changes as typed, made everywhere, in a layer or in a cell."""
    way, digits = rng.randrange(2), rng.choice([3, 4])
    if not (places := Student(keys, mistake, way=way).places):
        return None
    answers = Student(keys, mistake, rng.choice([None, *rng.choice(places)]), way).answers
    changed = [
        name
        for name, value in answers.items()
        if value and typed(value, digits) != typed(truth[name], digits)
        if name != "loss" or len(answers) == len(truth)
    ] + [name for name, value in answers.items() if truth[name] and not value and name != "loss"]
    return changed and (name := rng.choice(changed), typed(answers[name], digits))


def measure() -> Iterator[tuple[str, str, str, str]]:
    tally = trial(SEEDS)

    def share(what, part, whole, target="", met=None):
        ours = f"{tally[part] / tally[whole]:.1%} ({tally[part]:,} of {tally[whole]:,})"
        verdict = "" if met is None else "met" if met(tally[part] / tally[whole]) else "missed"
        return what, ours, target, verdict

    yield share("Slips named", "named", "slips", "at least 95%", lambda x: x >= 0.95)
    yield share("Slips named with no other candidate", "alone", "slips")
    yield share("Slips given only another's name", "misnamed", "slips")
    yield share("Right answers marked wrong", "honest wrong", "honest", "none", lambda x: not x)
    erratic = "Right answers marked wrong, if every result is rounded differently at random"
    yield share(erratic, "erratic wrong", "honest", "none", lambda x: not x)
    yield share("Random numbers diagnosed", "diagnosed", "random", "under 2%", lambda x: x < 0.02)
    near = "Random numbers up to twice the answer's size diagnosed"
    yield share(near, "near diagnosed", "random", "under 2%", lambda x: x < 0.02)
    tally = sheets_trial(SEEDS[:100])
    yield share("Sheets where one slip, carried through, costs one question", "cost one", "slipped")
    yield share("The same sheets, with the slip named", "sheet named", "slipped")
    yield share("Right sheets that lose a mark", "honest sheets lose", "honest sheets")
    idle = "Follow-through earned with no arithmetic"
    yield share(idle, "idle carried", "idle", "at most 10%", lambda x: x <= 0.1)
    yield from tutor_models.measure()
    document, start = load(find("toy_patient")), time.process_time()
    for student in range(200):
        variant_of(document, f"student {student}")
    each = (time.process_time() - start) / 200 * 1000
    yield "One variant of `toy_patient`", f"{each:.1f} ms", "5 ms", "met" if each <= 5 else "missed"
