"""How well the tutor judges an author's model, against a student who shares no code with it."""

from collections import Counter
from collections.abc import Iterator
from random import Random

import yaml

from tests.graph_student import SLIPS, GraphStudent, keys_of, random_graph
from tests.networks import document
from tracer.steps.run import run_of
from tracer.tutor.asked import Asked
from tracer.tutor.judge import judge_all

SEEDS = range(81_000, 81_150)  # the tutor's limits were not chosen on these


def verdicts(lesson, answers):
    asked = {x: Asked.of_quantity(lesson, run_of(lesson).quantity(x)) for x in answers}
    judged = judge_all({asked[name]: str(text) for name, text in answers.items()})
    return {name: judged[asked[name]] for name in answers}


def typed(student, names):
    """To five places, or as they were noted down."""
    return {name: f"{round(student.answers[name], 5) + 0:.5f}" for name in names}


def trial(seeds):
    tally = Counter()
    for seed in seeds:
        rng = Random(seed)
        graph = random_graph(rng)
        lesson, truth = (
            document(yaml.safe_dump(keys_of(graph), sort_keys=False)).lesson,
            GraphStudent(graph).answers,
        )
        for slip in SLIPS:
            if places := GraphStudent(graph, slip, at=-1).places:
                at = rng.choice([None, rng.randrange(places), rng.randrange(places)])
                _slipped(tally, rng, lesson, truth, GraphStudent(graph, slip, at), seed)
        honest = GraphStudent(graph, digits=rng.choice([None, 3, 4]))
        for names in (list(truth), rng.sample(list(truth), 3)):
            outcomes = [x.outcome for x in verdicts(lesson, typed(honest, names)).values()]
            tally.update(
                {"honest": len(names), "honest lost": len(names) - outcomes.count("right")}
            )
        name = rng.choice(list(truth))
        guess = verdicts(lesson, {name: f"{rng.uniform(-2, 2) * max(1, abs(truth[name])):.3f}"})
        tally.update({"random": 1, "diagnosed": bool(guess[name].mistakes)})
        for names in (list(truth), [name for name in truth if name.startswith("d")]):
            for constant in ("0", "1", rng.choice(["0.5", "2", "-1"])):
                judged = verdicts(lesson, dict.fromkeys(names, constant)).values()
                tally["idle"] += len(names)
                tally["idle carried"] += sum(x.outcome == "carried" for x in judged)
    return tally


def _slipped(tally, rng, lesson, truth, student, seed):
    """One changed answer judged alone, however far from the slip, and then the whole sheet."""
    changed = [
        x for x in truth if abs(student.answers[x] - truth[x]) > 0.02 * max(1, abs(truth[x]))
    ]
    if not changed:
        return
    name, accepted = rng.choice(changed), {student.slip}
    if student.slip == "missed_path":  # of two, the tutor says that one was kept
        accepted.add("one_path")
    named = not accepted.isdisjoint(verdicts(lesson, typed(student, [name]))[name].mistakes)
    judged = verdicts(lesson, typed(student, truth)).values()
    lost = [x for x in judged if x.outcome not in ("right", "carried")]
    tally.update({"slips": 1, student.slip: 1, "named": named, "cost one": len(lost) == 1})
    # By the rule of marking, a slip that shows only in zeros and ones cannot be told from no work.
    shows_work = any(abs(student.answers[x]) not in (0, 1) for x in changed if "@" not in x)
    tally.update({"worked": shows_work, "worked, cost one": shows_work and len(lost) == 1})
    tally["sheet named"] += bool(lost) and not accepted.isdisjoint(lost[0].mistakes)
    if not named or (shows_work and len(lost) != 1):
        tally[f"seed {seed}: {student.slip} at {student.at}, {name} {named}, cost {len(lost)}"] += 1


def measure() -> Iterator[tuple[str, str, str, str]]:
    tally = trial(SEEDS)
    for what, part, whole, least, most in (
        ("slips named", "named", "slips", 0.95, 1),
        ("sheets where one slip costs one question", "cost one", "slips", 0, 1),
        ("the same, if it shows in more than 0s and 1s", "worked, cost one", "worked", 0.95, 1),
        ("sheets with the slip named", "sheet named", "slips", 0.95, 1),
        ("right answers that lose their mark", "honest lost", "honest", 0, 0),
        ("random numbers diagnosed", "diagnosed", "random", 0, 0.02),
        ("follow-through earned with no arithmetic", "idle carried", "idle", 0, 0.1),
    ):
        share = tally[part] / tally[whole]
        target = f"at least {least:.0%}" if least else f"at most {most:.0%}" if most < 1 else ""
        verdict = target and ("met" if least <= share <= most else "missed")
        ours = f"{share:.1%} ({tally[part]:,} of {tally[whole]:,})"
        yield f"Models: {what}", ours, target, verdict
