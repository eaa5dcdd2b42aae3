"""A student of layers and optimisers in plain numpy, who shares no code with the tutor.

Slopes come from a complex step, so `x.real` is a number that the student holds still.
"""

from math import erf

import numpy as np

STEP = 1e-30


def numbers(rng, *shape, most=1.5, places=1):
    cells = [rng.choice([-1, 1]) * rng.uniform(0.2, most) for _ in range(int(np.prod(shape)))]
    return np.reshape(cells, shape).round(places)


def going_back(right, wrong):
    """The right number, with the wrong one's slopes."""
    return right.real + (wrong - wrong.real)


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


class Student:
    """`mood` picks among the ways to make the `slip`. Results are noted down to `digits` places."""

    def __init__(self, rng):
        self.given, self.formulas = {}, {}
        self.set(rng)

    def keys(self):
        given = {x: {"value": rows.tolist(), "learn": True} for x, rows in self.given.items()}
        return {"model": given | self.formulas}

    def answers(self, slip=None, mood=0, digits=None):
        self.slip, self.mood, self.digits, self.nudged = slip, mood, digits, None
        self.noted = {}
        self._loss()
        values, answers = dict(self.noted), {}
        for name, cells in values.items():
            for at in np.ndindex(cells.shape):
                label = "_".join([name, *(str(k + 1) for k in at)]) if cells.size > 1 else name
                answers[label], self.nudged = cells[at].real, (name, at)
                answers["d" + label] = self._loss().imag / STEP
        given = tuple(f"{name}_" for name in self.given)
        return {
            name: float(x)
            for name, x in answers.items()
            if not f"{name}_".startswith((*given, "dloss"))
        }

    def _loss(self):
        given = {name: self.note(name, rows) for name, rows in self.given.items()}
        out = self.work(**given)
        return self.note("loss", ((out - self.target) ** 2).sum() / 2)

    def aim(self, rng, entry, shape):
        self.target = numbers(rng, *shape)
        self.formulas = {"T": self.target.tolist()} | self.formulas
        self.formulas["loss"] = f"sum(({entry} - T)^2) / 2"

    def note(self, name, cells):
        cells = np.array(cells, complex)
        if self.digits:
            sizes = np.floor(np.log10(np.abs(cells.real) + 1e-300))
            scale = 10.0 ** np.clip(self.digits - 1 - sizes, self.digits, 20)
            cells.real = np.round(cells.real * scale) / scale
        if self.nudged and self.nudged[0] == name:
            cells[self.nudged[1]] += 1j * STEP
        self.noted[name] = cells
        return cells

    def either(self, right, wrong, back=False):
        """Wrong throughout, or only going forward, or if it may be, only going back."""
        extent = self.mood // 7 % (2 + back)
        return (wrong, going_back(wrong, right), going_back(right, wrong))[extent]

    def once(self, weights, place, places):
        """Its slope is counted at the first place only, or the last."""
        is_counted = self.slip != "shared_once" or place == (0, places - 1)[self.mood % 2]
        return weights if is_counted else weights.real


def windows(x, size, stride, padding, places):
    wide = np.pad(x, [(0, 0), (padding, 20), (padding, 20)])
    at = [(i * stride, j * stride) for i in range(places) for j in range(places)]
    return [wide[:, i : i + size, j : j + size] for i, j in at]


class Pictures(Student):
    slips = (
        "flipped_kernel one_channel wrong_stride wrong_padding forgot_bias shared_once "
        "mean_for_max max_for_mean blamed_every_cell pool_not_divided"
    ).split()

    def set(self, rng):
        self.stride, self.padding, side = rng.choice([(1, 0, 4), (2, 1, 4), (1, 1, 3), (1, 0, 3)])
        channels, self.pool = rng.choice([1, 1, 2]), rng.choice(["max_pool", "avg_pool"])
        self.places = (side + 2 * self.padding - 2) // self.stride + 1
        self.hop = 2 if self.places % 2 == 0 else 1
        self.pooled = (self.places - 2) // self.hop + 1
        self.given = {
            "x": numbers(rng, channels, side, side, most=3),
            "K": numbers(rng, 1, channels, 2, 2),
            "b": numbers(rng, 1),
        }
        self.formulas = {
            "z": f"conv(x, K, b, stride={self.stride}, padding={self.padding})",
            "p": f"{self.pool}(z, 2, stride={self.hop})",
        }
        self.aim(rng, "p", (1, self.pooled, self.pooled))

    def conv(self, x, kernel, b, stride, padding):
        under = windows(x, 2, stride, padding, self.places)
        cells = [
            (w * self.once(kernel[0], k, len(under))).sum() + self.once(b[0], k, len(under))
            for k, w in enumerate(under)
        ]
        return np.reshape(cells, (1, self.places, self.places))

    def work(self, x, K, b):
        usual = {"x": x, "kernel": K, "b": b, "stride": self.stride, "padding": self.padding}
        wrong = {
            "flipped_kernel": {"kernel": K[..., ::-1, ::-1]},
            "one_channel": {"kernel": K * (np.arange(len(x)) == 0)[:, None, None]},
            "wrong_stride": {"stride": 1},
            "wrong_padding": {"padding": 0},
            "forgot_bias": {"b": b - b.real},
        }.get(self.slip)
        z = self.conv(**usual)
        if wrong:
            slipped = self.conv(**usual | wrong)
            z = self.either(z, slipped, True) if self.slip == "flipped_kernel" else slipped
        z = self.note("z", z)
        under = np.reshape(windows(z, 2, self.hop, 0, self.pooled), (-1, 4))
        top, total = under[range(len(under)), under.real.round(9).argmax(1)], under.sum(1)
        if self.pool == "max_pool":
            every = going_back(top, total / (1, 4)[self.mood % 2])
            p = {"mean_for_max": total / 4, "blamed_every_cell": every}.get(self.slip, top)
        else:
            undivided = self.either(total / 4, total, True)
            p = {"max_for_mean": top, "pool_not_divided": undivided}.get(self.slip, total / 4)
        return self.note("p", p.reshape(self.target.shape))


class Recurrent(Student):
    slips, gates = ("forgot_state", "no_path_through_time", "shared_once", "forgot_bias"), 1

    def set(self, rng):
        self.steps, self.units = rng.choice([2, 3]), rng.choice([1, 2]) if self.gates == 1 else 1
        rows = self.gates * self.units
        self.given = {
            "x": numbers(rng, self.steps, 2),
            "W": numbers(rng, rows, 2, most=0.9),
            "U": numbers(rng, rows, self.units, most=1.2),
            "b": numbers(rng, rows, most=0.6),
        }
        self.formulas = {"H": f"{'rnn' if self.gates == 1 else 'lstm'}(x, W, U, b)"}
        self.aim(rng, "H", (self.steps, self.units))

    def work(self, x, W, U, b):
        h, states = np.zeros(self.units), []
        self.memory = np.zeros(self.units)
        for t in range(self.steps):
            w, u, bias = (self.once(m, t, self.steps) for m in (W, U, b))
            before = {"forgot_state": 0 * h, "no_path_through_time": h.real}.get(self.slip, h)
            bias = bias - bias.real if self.slip == "forgot_bias" else bias
            z = self.note(f"H_z_{t + 1}", w @ x[t] + u @ before + bias)
            states.append(h := self.note(f"H_h_{t + 1}", self.state(z, t + 1)))
        return np.array(states)

    def state(self, z, t):
        return np.tanh(z)


class Gated(Recurrent):
    slips, gates = (*Recurrent.slips[:3], "gates_mixed", "forget_gate_ignored"), 4

    def state(self, z, t):
        order = ("figo", "ifog", "gifo")[self.mood % 3] if self.slip == "gates_mixed" else "ifgo"
        i, f, g, o = (
            self.note(f"H_{x}_{t}", (np.tanh if x == "g" else sigmoid)(z[[order.index(x)]]))
            for x in "ifgo"
        )
        old = self.memory
        if self.slip == "no_path_through_time" and self.mood % 2:
            old = old.real
        kept = old if self.slip == "forget_gate_ignored" else f * old
        self.memory = self.note(f"H_c_{t}", kept + i * g)
        return o * np.tanh(self.memory)


class Norms(Student):
    slips = ("n_minus_one", "variance_not_rooted", "norm_axis", "statistics_held")

    def set(self, rng):
        shape, self.axis = rng.choice([(3, 3), (3, 4), (4, 3)]), rng.choice([0, 1])
        self.given = {"x": numbers(rng, *shape, most=4)}
        self.formulas = {"y": f"{('batch_norm', 'layer_norm')[self.axis]}(x)"}
        self.aim(rng, "y", shape)

    def work(self, x):
        axis = 1 - self.axis if self.slip == "norm_axis" else self.axis
        held = (lambda x: x.real) if self.slip == "statistics_held" else (lambda x: x)
        mean = x.mean(axis)
        is_named = x.shape[0] == x.shape[1] or axis == self.axis
        mean = self.note("y_mean", mean) if is_named else mean
        gaps = x - np.expand_dims(held(mean), axis)
        variance = (gaps**2).sum(axis) / (x.shape[axis] - (self.slip == "n_minus_one"))
        variance = self.note("y_variance", variance) if is_named else variance
        spread = (variance + 1e-5) ** (1 if self.slip == "variance_not_rooted" else 0.5)
        return self.note("y", gaps / np.expand_dims(held(spread), axis))


class Attending(Student):
    slips = "no_root_d wrong_root_d softmax_axis missing_mask masked_late masked_with_zero".split()

    def set(self, rng):
        self.heads, self.causal = rng.choice([1, 1, 2]), rng.random() < 0.6
        self.width = 2 if self.heads > 1 else rng.choice([2, 3])
        self.given = {x: numbers(rng, 3, self.width * self.heads) for x in "QK"}
        self.given["V"] = numbers(rng, 3, 2, most=3)
        options = f"heads={self.heads}, causal={str(self.causal).lower()}"
        self.formulas = {"out": f"attention(Q, K, V, {options})"}
        self.aim(rng, "out", (3, 2))

    def work(self, Q, K, V):
        q, k, v = (x.reshape(3, self.heads, -1).swapaxes(0, 1) for x in (Q, K, V))
        divisor = {"no_root_d": 1, "wrong_root_d": self.width}.get(self.slip, self.width**0.5)
        z = q @ k.swapaxes(1, 2) / divisor
        seen = np.tri(3) if self.causal and self.slip != "missing_mask" else np.ones((3, 3))
        grown = np.exp(z * seen) if self.slip == "masked_with_zero" else np.exp(z) * seen
        terms = np.exp(z) if self.slip == "masked_late" else grown
        shares = grown / terms.sum(1 if self.slip == "softmax_axis" else 2, keepdims=True)
        if self.slip == "masked_late":  # and then the usual formula going back, on these shares
            moved = z - z.real
            shares = shares.real * (1 + moved - (shares.real * moved).sum(2, keepdims=True))
        weights = self.note("out_weights", shares if self.heads > 1 else shares[0])
        weights = weights if self.slip == "masked_with_zero" else weights * seen
        return self.note("out", (weights @ v).swapaxes(0, 1).reshape(3, -1))


class Updating:
    """Three updates of one unit, as `layers` or as a model."""

    slips = (
        "decay_left_out decay_sign decay_doubled decay_unscaled decay_coupled plain_step "
        "memory_forgotten old_memory momentum_damped wrong_shares slope_not_squared "
        "squares_not_rooted no_correction"
    ).split()

    def __init__(self, rng):
        self.w, self.x = numbers(rng, 2, most=2), numbers(rng, 2, most=1.2)
        self.y, self.is_model = float(numbers(rng, most=4)), rng.random() < 0.5
        name = rng.choice(["sgd", "sgd", "adagrad", "rmsprop", "adam", "adamw"])
        self.training = {"optimizer": name, "learning_rate": rng.choice([0.2, 0.3])}
        self.training["weight_decay"] = rng.choice([0, 0.2, 0.5])
        self.training |= {
            "sgd": {"momentum": rng.choice([0, 0.5, 0.9])},
            "rmsprop": {"alpha": 0.8},
            "adagrad": {},
        }.get(name, {"betas": [0.8, 0.9]})

    def keys(self):
        w = self.w.tolist()
        model = {"w": {"value": w, "learn": True}, "output": "X @ transpose(w)"}
        return ({"model": model} if self.is_model else {"layers": [{"weights": [w]}]}) | {
            "examples": [{"inputs": self.x.tolist(), "target": self.y}],
            "loss": "half_squared_error",
            "training": self.training,
        }

    def answers(self, slip=None, mood=0, digits=None):
        name, rate, decay, *_ = self.training.values()
        decay *= {"decay_left_out": 0, "decay_sign": -1, "decay_doubled": 2}.get(slip, 1)
        decay /= rate if slip == "decay_unscaled" else 1
        is_coupled = name != "adamw" or slip == "decay_coupled"
        w, m, v, answers = self.w, np.zeros(2), np.zeros(2), {}

        def blend(kept, old, new):
            return (
                (1 - kept) * old + kept * new
                if slip == "wrong_shares"
                else kept * old + (1 - kept) * new
            )

        for t in (1, 2, 3):
            dw = (w @ self.x - self.y) * self.x
            g, kept, before = dw + decay * w * is_coupled, {}, m
            m, v = (0 * m, 0 * v) if slip == "memory_forgotten" else (m, v)
            square = abs(g) if slip == "slope_not_squared" else g * g
            power = 1 if slip == "squares_not_rooted" else 0.5
            if name == "sgd":
                share = self.training["momentum"]
                move = m = share * m + g * (1 - share if slip == "momentum_damped" else 1)
                kept = {"v": m} if share else {}
                move = before if slip == "old_memory" and share and t > 1 else move
            elif name in ("adagrad", "rmsprop"):
                v = v + square if name == "adagrad" else blend(0.8, v, square)
                kept, move = {"s": v}, g / (v**power + 1e-9)
            else:
                m, v = blend(0.8, m, g), blend(0.9, v, square)
                c1, c2 = (1, 1) if slip == "no_correction" else (1 - 0.8**t, 1 - 0.9**t)
                kept, move = {"m": m, "v": v}, m / c1 / ((v / c2) ** power + 1e-8)
            move = dw if slip == "plain_step" and kept else move
            w = w - rate * move - rate * decay * w * (not is_coupled)
            for letter, cells in (kept | {"": w}).items():
                stem = letter + ("w_" if self.is_model else "w1_1_")
                answers |= {f"{stem}{k + 1}@{t}": float(x) for k, x in enumerate(cells)}
        return answers


class Classifying:
    """A perceptron, or a unit of GELU before the hinge."""

    slips = (
        "wrong_step score_for_answer moved_when_right error_sign skipped_activation hinge_no_floor "
        "hinge_no_margin hinge_target hinge_sign gelu_as_relu gelu_share_only"
    ).split()

    def __init__(self, rng):
        self.w, self.x, self.b = numbers(rng, 2), numbers(rng, 2, most=2), float(numbers(rng)) / 4
        self.v, self.y = float(numbers(rng, most=3)), rng.choice([0, 1])
        self.is_step = rng.random() < 0.5

    def keys(self):
        first = {"weights": [self.w.tolist()], "biases": [self.b], "activation": "step"}
        keys = {"examples": [{"inputs": self.x.tolist(), "target": self.y}], "layers": [first]}
        if not self.is_step:
            layers = [first | {"activation": "gelu"}, {"weights": [[self.v]]}]
            keys |= {"layers": layers, "loss": "hinge"}
        return keys | {"training": {"learning_rate": 0.5}}

    def answers(self, slip=None, mood=0, digits=None):
        z, y = round(float(self.w @ self.x + self.b), 9), self.y
        if self.is_step:
            a = {"wrong_step": 1 if z > 0 else -1, "skipped_activation": z}.get(slip, int(z > 0))
            wrong = {"score_for_answer": z - y, "moved_when_right": 1 - 2 * y, "error_sign": y - a}
            found = {"a1_1": a, "dz1_1": wrong.get(slip, a - y)}
        else:
            share, height = (1 + erf(z / 2**0.5)) / 2, np.exp(-z * z / 2) / (2 * np.pi) ** 0.5
            a = {"gelu_as_relu": max(z, 0), "skipped_activation": z}.get(slip, z * share)
            slope = {"gelu_as_relu": z > 0, "gelu_share_only": share}.get(slip, share + z * height)
            side = y if slip == "hinge_target" else 2 * y - 1
            short = (slip != "hinge_no_margin") - side * a * self.v
            pulls = short > 0 or slip == "hinge_no_floor"
            blame = pulls * (side if slip == "hinge_sign" else -side)
            found = {"a1_1": a, "loss": short * pulls, "da2_1": blame, "dw2_1_1": blame * a}
            found["dz1_1"] = blame * self.v * slope
        for k in (0, 1):
            found[f"w1_1_{k + 1}@1"] = self.w[k] - 0.5 * found["dz1_1"] * self.x[k]
        return {name: float(x) for name, x in found.items()}


STUDENTS = (Pictures, Recurrent, Gated, Norms, Attending, Updating, Classifying)
SLIPS = {slip for student in STUDENTS for slip in student.slips}
