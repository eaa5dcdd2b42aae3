"""A student with a calculator: backpropagation in plain floats, sharing no code with the product.

They can make any of a network's mistakes, everywhere or only in some places.
"""

import json
import math
from decimal import Decimal
from pathlib import Path

from tracer.course.load import read

MISTAKES = [
    "forgot_bias",
    "transposed",
    "skipped_activation",
    "exp_sign",
    "log10",
    "negative_loss",
    "error_sign",
    "slope_twice",
    "slope_from_wrong_number",
    "gate_ignored",
    "one_path",
    "updated_weights",
    "sum_not_mean",
    "update_sign",
    "no_learning_rate",
    "weight_for_input",
    "factor_of_two",
    "softmax_twice",
]


def random_lesson(rng):
    """Two or three layers of up to three units, one to three examples, one-decimal numbers."""

    def numbers(count, most):
        return [rng.choice([-1, 1]) * rng.randint(1, most) / 10 for _ in range(count)]

    last = rng.choice(["sigmoid", "sigmoid", "softmax", "linear"])
    outputs = rng.randint(2, 3) if last == "softmax" else rng.choice([1, 1, 2])
    sizes = [rng.randint(2, 3) for _ in range(rng.choice([2, 2, 3]))] + [outputs]
    kinds = [rng.choice(["relu", "relu", "sigmoid", "tanh"]) for _ in sizes[2:]] + [last]
    losses = {"softmax": ["cross_entropy"], "linear": ["mean_squared_error", "half_squared_error"]}

    def target():
        if last == "softmax":
            return rng.sample([1] + [0] * (outputs - 1), outputs)
        return numbers(outputs, 20) if last == "linear" else rng.choices([0, 1], k=outputs)

    return {
        "layers": [
            {
                "activation": kind,
                "weights": [numbers(inputs, 15) for _ in range(units)],
                "biases": numbers(units, 9),
            }
            for kind, inputs, units in zip(kinds, sizes, sizes[1:], strict=False)
        ],
        "examples": [
            {"inputs": numbers(sizes[0], 20), "target": target()}
            for _ in range(rng.choice([1, 1, 2, 3]))
        ],
        "loss": rng.choice(losses.get(last, ["cross_entropy"] * 2 + ["half_squared_error"])),
        "training": {"learning_rate": rng.choice([0.1, 0.2, 0.5])},
    }


def toy_keys(lesson):
    """The numbers of a variant of the toy network, as a student takes them."""
    return {
        "layers": [
            {
                "activation": layer.activation,
                "weights": [list(map(float, row)) for row in layer.weights],
                "biases": list(map(float, layer.biases)),
            }
            for layer in lesson.layers
        ],
        "examples": [{"inputs": list(map(float, lesson.examples[0].inputs)), "target": [1]}],
        "loss": "cross_entropy",
        "training": {"learning_rate": 0.1},
    }


def document_of(keys):
    return read(json.dumps(keys), Path("lesson.yaml"))


def typed(number, digits):
    """To that many decimal places or significant digits, whichever keeps more."""
    number = Decimal(f"{number:.11g}") if abs(number) > 1e-13 else Decimal(0)
    places = max(digits, digits - 1 - number.adjusted())
    return f"{number.quantize(Decimal(10) ** -places, 'ROUND_HALF_UP'):f}" if number else "0"


def sigmoid(z):
    return 1 / (1 + math.exp(-z))


def softmax(z):
    return [math.exp(score) / sum(map(math.exp, z)) for score in z]


class Student:
    """`only` limits the mistake to a layer or to one quantity. `digits` rounds each quantity."""

    def __init__(self, keys, mistake=None, only=None, way=0, digits=None):
        self.keys, self.mistake, self.only, self.way, self.digits = keys, mistake, only, way, digits
        self.layers, self.count = keys["layers"], len(keys["examples"])
        self.rate = keys["training"]["learning_rate"]
        self.answers, self.places = {}, []  # places: where the mistake was made
        batch = list(enumerate(keys["examples"], 1))
        passes = [self.forward(example["inputs"], e) for e, example in batch]
        own = [self.loss(passes[e - 1][1][-1], example["target"], e) for e, example in batch]
        if self.count > 1:
            self.write("loss", self.mean(sum(own), "loss", len(self.layers)))
        self.backward(passes)

    def sheet(self, names, digits=3):
        """The answers as they are written down. A new weight keeps the digits of its step."""
        return {x: typed(self.answers[x], digits + 6 if "@" in x else digits) for x in names}

    def slips(self, mistake, name, layer):
        made = mistake == self.mistake and self.only in (None, name, layer)
        self.places += [(name, layer)] * made
        return made

    def name(self, kind, layer, unit, example):
        return f"{kind}{layer}_{unit + 1}" + f"#{example}" * (self.count > 1)

    def write(self, name, value):
        if value != value:
            return value
        value = value if abs(value) > 1e-13 else 0.0
        digits = self.digits() if callable(self.digits) else self.digits
        self.answers[name] = float(typed(value, digits)) if digits else value
        return self.answers[name]

    def mean(self, total, name, layer):
        return (
            total
            if self.count == 1 or self.slips("sum_not_mean", name, layer)
            else total / self.count
        )

    def forward(self, inputs, e):
        scores, outputs = [None], [inputs]
        for n, layer in enumerate(self.layers, 1):
            grid, z = layer["weights"], []
            for j, row in enumerate(grid):
                name = self.name("z", n, j, e)
                if len(grid) == len(row) and self.slips("transposed", name, n):
                    row = [other[j] for other in grid]
                bias = 0 if self.slips("forgot_bias", name, n) else layer["biases"][j]
                z.append(
                    self.write(name, sum(map(float.__mul__, map(float, row), outputs[-1])) + bias)
                )
            names = [self.name("a", n, j, e) for j in range(len(z))]
            scores.append(z)
            outputs.append(
                [self.write(a, self.bend(layer, z, j, a, n)) for j, a in enumerate(names)]
            )
        return scores, outputs

    def bend(self, layer, z, j, name, n):
        kind = layer["activation"]
        if kind == "linear" or self.slips("skipped_activation", name, n):
            return z[j]
        if kind == "sigmoid":
            return sigmoid(-z[j] if self.slips("exp_sign", name, n) else z[j])
        if kind == "softmax":
            return softmax(softmax(z) if self.slips("softmax_twice", name, n) else z)[j]
        return max(0.0, z[j]) if kind == "relu" else math.tanh(z[j])

    def loss(self, outputs, target, e):
        name, n = "loss" + f"#{e}" * (self.count > 1), len(self.layers)
        pairs = list(zip(outputs, target, strict=True))
        if self.keys["loss"] != "cross_entropy":
            share = 2 if self.keys["loss"] == "half_squared_error" else len(pairs)
            return self.write(name, sum((a - y) ** 2 for a, y in pairs) / share)
        chances = [
            a if y else 1 - a for a, y in pairs if y or self.layers[-1]["activation"] == "sigmoid"
        ]
        log = math.log10 if self.slips("log10", name, n) else math.log
        sign = 1 if self.slips("negative_loss", name, n) else -1
        if min(chances) <= 0:
            return math.nan  # the calculator says Error
        return self.write(name, sign * sum(map(log, chances)) / len(chances))

    def backward(self, passes):
        blames = None
        for n in range(len(self.layers), 0, -1):
            layer = self.layers[n - 1]
            units = range(len(layer["weights"]))
            dz = [
                [
                    self.score_blame(n, j, e, passes[e - 1], blames and blames[e - 1][j])
                    for j in units
                ]
                for e in range(1, self.count + 1)
            ]
            received = [outputs[n - 1] for _, outputs in passes]
            updated = [self.learn(n, j, [row[j] for row in dz], received) for j in units]
            if n > 1:
                blames = [
                    [self.paths(n, i, e, row, updated) for i in range(len(received[0]))]
                    for e, row in enumerate(dz, 1)
                ]

    def score_blame(self, n, j, e, forward, blame):
        z, a, name = forward[0][n][j], forward[1][n][j], self.name("dz", n, j, e)
        kind, loss, width = self.layers[n - 1]["activation"], self.keys["loss"], len(forward[0][n])
        if n == len(self.layers):
            first = name if loss == "cross_entropy" else self.name("da", n, j, e)
            miss = a - self.keys["examples"][e - 1]["target"][j]
            miss *= -1 if self.slips("error_sign", first, n) else 1
            if loss == "cross_entropy":
                if kind == "sigmoid" and self.slips("slope_twice", name, n):
                    miss *= a * (1 - a)
                return self.write(name, miss / (width if kind == "sigmoid" else 1))
            factor = 1 if loss == "half_squared_error" else 2 / width
            if self.slips("factor_of_two", first, n):
                factor *= 2 if loss == "half_squared_error" else 0.5
            blame = self.write(first, miss * factor)
        if kind in ("sigmoid", "tanh") and self.slips("slope_from_wrong_number", name, n):
            a = (sigmoid if kind == "sigmoid" else math.tanh)(a) if self.way else z
        is_open = z > 0 or (kind == "relu" and self.slips("gate_ignored", name, n))
        slopes = {"linear": 1, "relu": is_open, "sigmoid": a * (1 - a), "tanh": 1 - a * a}
        return self.write(name, blame * slopes[kind])

    def learn(self, n, j, dz, received):
        layer = self.layers[n - 1]
        self.step(f"b{n}_{j + 1}", layer["biases"][j], sum(dz), n)
        return [
            self.step(
                f"w{n}_{j + 1}_{i + 1}",
                old,
                sum(dz) * old
                if self.slips("weight_for_input", f"dw{n}_{j + 1}_{i + 1}", n)
                else sum(d * x[i] for d, x in zip(dz, received, strict=True)),
                n,
            )
            for i, old in enumerate(layer["weights"][j])
        ]

    def step(self, name, old, total, n):
        slope = self.write(f"d{name}", self.mean(total, f"d{name}", n))
        rate = 1 if self.slips("no_learning_rate", f"{name}@1", n) else self.rate
        sign = 1 if self.slips("update_sign", f"{name}@1", n) else -1
        step = self.write(f"{name}@1", sign * rate * slope)  # the sum itself is kept exact
        self.answers[f"{name}@1"] = old + step
        return old + step

    def paths(self, n, i, e, dz, updated):
        name = self.name("da", n - 1, i, e)
        grid = (
            updated if self.slips("updated_weights", name, n - 1) else self.layers[n - 1]["weights"]
        )
        terms = [d * row[i] for d, row in zip(dz, grid, strict=True)]
        if len(terms) > 1 and self.slips("one_path", name, n - 1):
            terms = [terms[self.way]]
        return self.write(name, sum(terms))
