"""A student who does random scalar graphs in floats, and shares no code with the tutor.

A formula is a name, a number, or a tuple of an operation and its operands.
"""

import math

SLIPS = """one_path missed_path not_swapped blamed_loser dropped_factor local_slope_only
minus_ignored gate_ignored slope_from_wrong_number factor_of_two update_sign""".split()
RATE = 0.1
_FORWARD = {
    "+": lambda a, b: a + b,
    "-": lambda a, b: a - b,
    "*": lambda a, b: a * b,
    "/": lambda a, b: a / b,
    "max": max,
    "min": min,
    "square": lambda a: a * a,
    "tanh": math.tanh,
    "sigmoid": lambda a: 1 / (1 + math.exp(-a)),
    "relu": lambda a: max(a, 0),
    "sin": math.sin,
}
_BINARY = ["+", "-", "*", "*", "*", "/", "max", "min"]
_UNARY = ["square", "tanh", "sigmoid", "relu", "sin"]


def random_graph(rng):
    """Given numbers and formulas by name. Every entry bears on the loss, and nothing is extreme."""
    while True:
        names = rng.sample(["w", "z", "e", "b1_1", "a", "Q", "dz", "k", "m2", "u", "p", "s"], 7)
        if "z" in names and "dz" in names:
            continue
        given = rng.randint(2, 3)
        graph = {x: rng.choice((-1, 1)) * rng.randint(3, 24) / 10 for x in names[:given]}
        for name in (*names[given : given + rng.randint(2, 3)], "loss"):
            graph[name] = _formula(rng, list(graph), rng.choice((1, 2, 2)))
        try:
            if (student := GraphStudent(graph)).is_tame and student.is_connected:
                return graph
        except (ZeroDivisionError, OverflowError):
            pass


def _formula(rng, names, depth):
    if not depth:
        return rng.choice([*names, names[-1]])
    if rng.random() < 0.3:
        return rng.choice(_UNARY), _formula(rng, names, depth - 1)
    sides = [_formula(rng, names, depth - 1), _formula(rng, names, rng.randrange(depth))]
    return rng.choice(_BINARY), *rng.sample(sides, 2)


def _text(formula):
    match formula:
        case ("square", a):
            return f"({_text(a)})^2"
        case (sign, a, b) if len(sign) == 1:
            return f"({_text(a)} {sign} {_text(b)})"
        case (name, *operands):
            return f"{name}({', '.join(map(_text, operands))})"
    return formula


def keys_of(graph):
    model = {
        name: _text(x) if isinstance(x, tuple) else {"value": x, "learn": True}
        for name, x in graph.items()
    }
    return {"model": model, "training": {"learning_rate": RATE}}


class GraphStudent:
    """Makes the `slip` at its place number `at`, or at all of them, and rounds named results."""

    def __init__(self, graph, slip=None, at=None, digits=None):
        self.slip, self.at, self.places, self.digits = slip, at, 0, digits
        self.graph, self.answers, self.is_tame = graph, {}, True
        for name, formula in graph.items():
            self.answers[name] = self._noted(self._value(formula))
        self._paths = {name: [] for name in graph} | {"loss": [1.0]}
        for name, formula in reversed(graph.items()):
            blame = self.answers[f"d{name}"] = self._noted(sum(self._kept(self._paths[name])))
            if isinstance(formula, tuple):
                self._back(formula, blame, self.answers[name])
        self.is_connected = all(self._paths.values())
        for name in [x for x in graph if not isinstance(graph[x], tuple)]:
            step = RATE * self.answers[f"d{name}"]
            self.answers[f"{name}@1"] = graph[name] + (
                step if self._slips("update_sign") else -step
            )
            del self.answers[name]
        del self.answers["dloss"]
        self.is_tame &= all(not x or 0.02 < abs(x) < 50 for x in self.answers.values())

    def _noted(self, value):
        if not (self.digits and value):
            return value
        return round(value, max(self.digits, self.digits - 1 - math.floor(math.log10(abs(value)))))

    def _slips(self, slip):
        if slip != self.slip:
            return False
        self.places += 1
        return self.at in (None, self.places - 1)

    def _kept(self, paths):
        for k in range(len(paths) if len(paths) > 1 else 0):
            if self.at is not None and self._slips("missed_path"):
                return paths[:k] + paths[k + 1 :]
            if (self.at is not None or not k) and self._slips("one_path"):
                return [paths[k]]
        return paths

    def _value(self, formula):
        if not isinstance(formula, tuple):
            return self.answers[formula] if isinstance(formula, str) else formula
        operation, values = formula[0], [self._value(x) for x in formula[1:]]
        margin = values[0] - values[-1] if operation in ("max", "min", "-") else values[-1]
        self.is_tame &= abs(margin) > 0.1 or (operation in "+*" and not margin)
        self.is_tame &= operation not in ("tanh", "sigmoid") or abs(margin) < 2.5
        return _FORWARD[operation](*values)

    def _back(self, formula, blame, result):
        operation, *operands = formula
        slopes = self._slopes(operation, result, *map(self._value, operands))
        if self.at is not None and self._slips("local_slope_only"):
            blame = 1.0
        for operand, slope in zip(operands, slopes, strict=True):
            if isinstance(operand, str):
                self._paths[operand].append(blame * slope)
            else:
                self._back(operand, blame * slope, self._value(operand))

    def _slopes(self, operation, y, a, b=None):
        if operation in ("*", "square", "tanh", "sigmoid", "sin") and self._slips("dropped_factor"):
            return (1,) if b is None else (1, 1)
        match operation:
            case "+":
                return 1, 1
            case "-":
                return 1, 1 if self._slips("minus_ignored") else -1
            case "*":
                return (a, b) if self._slips("not_swapped") else (b, a)
            case "/":
                return 1 / b, (1 if self._slips("minus_ignored") else -1) * a / b**2
            case "max" | "min":
                first = (a == _FORWARD[operation](a, b)) != self._slips("blamed_loser")
                return float(first), float(not first)
            case "square":
                return (a if self._slips("factor_of_two") else 2 * a,)
            case "relu":
                return (float(a > 0 or self._slips("gate_ignored")),)
            case "sin":
                return (math.cos(a),)
        used = a if self._slips("slope_from_wrong_number") else y
        return (1 - used**2 if operation == "tanh" else used * (1 - used),)
