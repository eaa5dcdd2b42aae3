"""Whole commands, at the usual size and at ten times that."""

import tempfile
import time
from itertools import count
from pathlib import Path
from random import Random

from networks import SECOND_PATIENT, wide_network

from tests.benchmarks.process import peak_megabytes


def whole_process(*arguments, runs=3):
    """The best wall time, and the peak memory in MB."""
    best, peak = float("inf"), 0
    for _ in range(runs):
        started = time.perf_counter()
        peak = peak_megabytes("import tracer.__main__", *arguments)
        best = min(best, time.perf_counter() - started)
    return best, peak


def proof_network():
    inputs = [round(Random(k).gauss(0, 1), 3) for k in range(30)]
    layers = "[{units: 16, activation: relu}, {units: 8, activation: relu}, "
    layers += "{units: 1, activation: sigmoid}]"
    return f"layers: {layers}\nexamples: [{{inputs: {inputs}, target: 1}}]"


def typed_weights(units):
    random = Random(units)
    rows = [[round(random.uniform(-1, 1), 3) for _ in range(500)] for _ in range(units)]
    return f"layers: [{{weights: {rows}}}]\nexamples: [{{inputs: {[0.5] * 500}}}]"


def many_pages(pages):
    page = "  - {trace: all, say: 'The loss is {loss}.'}\n"
    return SECOND_PATIENT + "pages:\n" + page * pages


def table(rows):
    random = Random(rows)
    lines = [",".join([*(f"m{k}" for k in range(30)), "label"])]
    for _ in range(rows):
        numbers = [random.gauss(0, 1) for _ in range(30)]
        lines.append(",".join([*(f"{x:.4f}" for x in numbers), "ny"[numbers[0] > numbers[1]]]))
    return "\n".join(lines)


def pixels(rows):
    """Laid out like Kaggle's MNIST file, and as sparse."""
    random, shades = Random(rows), [str(shade) for shade in [0] * 1080 + [*range(1, 256)]]
    lines = [",".join(["label", *(f"pixel{k}" for k in range(784))])]
    lines += (",".join([str(k % 10), *random.choices(shades, k=784)]) for k in range(rows))
    return "\n".join(lines)


def answers(students):
    rows = (f"student {k},{k % 7 / 10},{k % 5 / 10},0.5" for k in range(students))
    return "\n".join(["name,z1_1,a2_1,loss", *rows])


def measure():
    with tempfile.TemporaryDirectory() as folder:
        numbers = count()

        def file(text, suffix=".yaml"):
            path = Path(folder) / f"{next(numbers)}{suffix}"
            path.write_text(text)
            return path

        toy = file(SECOND_PATIENT)
        for name, *arguments in (
            ("list",),
            ("values", toy, "loss"),
            ("values", toy, "loss@100000"),
            ("mark", toy, "loss=0.397"),
            ("schema",),
        ):
            seconds, peak = whole_process(name, *arguments)
            shown = " ".join(["tracer", name, *map(str, arguments[1:])])
            yield f"`{shown}`", f"{seconds:.2f} s, {peak:.0f} MB", "", ""

        wide = file(wide_network(hidden=1000))
        small, large = (whole_process("values", path, "loss@1")[0] for path in (toy, wide))
        against = f"2-2-1 {small:.2f} s"
        yield "`values loss@1`, 784-1000-10", f"{large:.2f} s", against, f"{large / small:.1f}×"

        small, large = (whole_process("check", path)[0] for path in (toy, file(proof_network())))
        yield (
            "`check`, 30-16-8-1",
            f"{large:.2f} s",
            f"2-2-1 {small:.2f} s",
            f"{large / small:.2f}×",
        )

        for what, size, command in (
            (
                "hidden units, `loss@1`",
                100,
                lambda n: ("values", file(wide_network(hidden=n)), "loss@1"),
            ),
            (
                "hidden units, `w1_1_1@1`",
                100,
                lambda n: ("values", file(wide_network(hidden=n)), "w1_1_1@1"),
            ),
            ("hidden units, `check`", 100, lambda n: ("check", file(wide_network(hidden=n)))),
            (
                "typed rows of 500 weights",
                100,
                lambda n: ("values", file(typed_weights(n)), "a1_1"),
            ),
            ("pages, as text", 40, lambda n: (file(many_pages(n)),)),
            (
                "rows, `train`",
                5000,
                lambda n: ("train", "wisconsin", "--data", file(table(n), ".csv")),
            ),
            (
                "rows of 784 pixels, `train mnist`",
                4200,
                lambda n: ("train", "mnist", "--data", file(pixels(n), ".csv")),
            ),
            ("students, `mark`", 30, lambda n: ("mark", toy, "--class", file(answers(n), ".csv"))),
        ):
            usual, tenfold = (whole_process(*command(n), runs=1) for n in (size, 10 * size))
            shown = [f"{seconds:.2f} s, {peak:.0f} MB" for seconds, peak in (tenfold, usual)]
            ratios = " and ".join(f"{b / a:.1f}×" for a, b in zip(usual, tenfold, strict=True))
            yield f"{10 * size:,} {what}", shown[0], f"a tenth: {shown[1]}", ratios
