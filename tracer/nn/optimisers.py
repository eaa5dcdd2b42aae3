"""Optimisers: how a weight or bias moves, given its gradient. Each is PyTorch's."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

from tracer.core.numbers import pretty
from tracer.core.tree import Formula, Number, Op, Role, Sheet, Tensor, nodes, op, tensors_in
from tracer.nn.names import RATE, UPDATE_NUMBER, built_in, decayed_gradient

MEAN_CORRECTION, SIZE_CORRECTION = built_in("c1"), built_in("c2")
_NONE = Decimal(0)


@dataclass(frozen=True)
class Training:
    """A setting that is None has the optimiser's own default; `setting` gives the one in force."""

    learning_rate: Decimal = Decimal("0.1")
    optimizer: str = "sgd"
    momentum: Decimal = _NONE
    batch_size: int | None = None  # None: all the examples at once
    epochs: int = 1
    freeze_biases: bool = False
    weight_decay: Decimal | None = None
    betas: tuple[Decimal, ...] | None = None
    alpha: Decimal | None = None
    eps: Decimal | None = None

    def setting(self, name: str) -> Decimal:
        typed: Decimal | None = getattr(self, name)
        return OPTIMISERS[self.optimizer].defaults.get(name, _NONE) if typed is None else typed

    def misplaced(self) -> dict[str, str]:
        """The settings that mean nothing to its optimiser, each with a sentence that says so."""
        typed = {name: getattr(self, name) for name in ("betas", "alpha", "eps")}
        typed["momentum"] = self.momentum or None
        return {
            name: f"{name} is for {_listed(takers)}, not for {self.optimizer}"
            for name, value in typed.items()
            if value is not None and self.optimizer not in (takers := _takers(name))
        }

    def with_optimiser(self, name: str) -> Training:
        """Momentum is dropped, and so is any other setting that the new one does not take."""
        changed = replace(self, optimizer=name, momentum=_NONE)
        return replace(changed, **dict.fromkeys(changed.misplaced()))  # type: ignore[arg-type]


@dataclass(frozen=True)
class Optimiser:
    """`rules` takes the parameter, the gradient to follow and the settings."""

    title: str
    rules: Callable[[Tensor, Tensor, Training], Sheet]
    takes: tuple[str, ...] = ()
    defaults: Mapping[str, Decimal] = field(default_factory=dict)
    decays_itself: bool = False  # if not, weight decay is added to the gradient


def _descend(parameter: Formula, direction: Formula) -> Formula:
    return (parameter - (RATE * direction).named("stride")).named("descend")


def _with_momentum(w: Tensor, direction: Formula, training: Training) -> Sheet:
    """w − rate·direction. With momentum, the velocity v = μ·v + direction takes its place."""
    if not training.momentum:
        return {w.next: _descend(w, direction)}
    v = w.memory("v")
    return {
        v.next: ((Number(training.momentum) * v).named("coast") + direction).named("push"),
        w.next: _descend(w, v.next),
    }


def _running(old: Tensor, kept: Decimal, new: Formula) -> Formula:
    return ((kept * old).named("keep_old") + ((1 - kept) * new).named("let_in")).named("blend")


def _squared(g: Tensor) -> Formula:
    return (g * g).named("square_slope")


def _normalised(direction: Formula, squares: Formula, training: Training) -> Formula:
    size = op("sqrt", squares).named("root")
    if eps := training.setting("eps"):
        size = (size + eps).named("epsilon")
    return (direction / size).named("normalise")


def adagrad(w: Tensor, g: Tensor, training: Training) -> Sheet:
    """Step by g over the root of all its squares so far."""
    s = w.memory("s")
    return {
        s.next: (s + _squared(g)).named("pile_up"),
        w.next: _descend(w, _normalised(g, s.next, training)),
    }


def rmsprop(w: Tensor, g: Tensor, training: Training) -> Sheet:
    """Step by g over the root of the running mean of its squares."""
    s = w.memory("s")
    squares: Sheet = {s.next: _running(s, training.setting("alpha"), _squared(g))}
    return squares | _with_momentum(w, _normalised(g, s.next, training), training)


def adam(w: Tensor, g: Tensor, training: Training, start: Formula | None = None) -> Sheet:
    """Step by the running mean of g over its running size, each corrected for starting at 0."""
    m, v = w.memory("m"), w.memory("v")
    first, second = training.betas or (Decimal("0.9"), Decimal("0.999"))

    def correction(kept: Decimal) -> Formula:
        return (1 - op("power", kept, UPDATE_NUMBER).named("fade", near_one=True)).named("correct")

    mean = (m.next / MEAN_CORRECTION).named("unbias")
    squares = (v.next / SIZE_CORRECTION).named("unbias")
    return {
        MEAN_CORRECTION: correction(first),
        SIZE_CORRECTION: correction(second),
        m.next: _running(m, first, g),
        v.next: _running(v, second, _squared(g)),
        w.next: _descend(start or w, _normalised(mean, squares, training)),
    }


def adamw(w: Tensor, g: Tensor, training: Training) -> Sheet:
    """Adam, with the decay taken straight off the weight, so that no average ever sees it."""
    if not (decay := training.setting("weight_decay")):
        return adam(w, g, training)
    shrunk = (w - (RATE * (decay * w).named("decay")).named("decay_stride")).named("shrink")
    return adam(w, g, training, shrunk)


_EPS = {"eps": Decimal("1e-8")}
OPTIMISERS = {
    "sgd": Optimiser("plain descent", _with_momentum, ("momentum",)),
    "adagrad": Optimiser("AdaGrad", adagrad, ("eps",), {"eps": Decimal("1e-10")}),
    "rmsprop": Optimiser(
        "RMSProp", rmsprop, ("momentum", "alpha", "eps"), _EPS | {"alpha": Decimal("0.99")}
    ),
    "adam": Optimiser("Adam", adam, ("betas", "eps"), _EPS),
    "adamw": Optimiser(
        "AdamW", adamw, ("betas", "eps"), _EPS | {"weight_decay": Decimal("0.01")}, True
    ),
}


def _takers(setting: str) -> list[str]:
    return [name for name, optimiser in OPTIMISERS.items() if setting in optimiser.takes]


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def optimiser_words(training: Training, decay: str = "weight decay") -> list[str]:
    """Its name, and each setting that was typed or that decays the weights."""
    said = {
        "momentum": [training.momentum] if training.momentum else [],
        "betas": training.betas or [],
        "alpha": [training.alpha] if training.alpha is not None else [],
        "eps": [training.eps] if training.eps is not None else [],
        decay: [x] if (x := training.setting("weight_decay")) else [],
    }
    settings = [" ".join([name, *map(pretty, values)]) for name, values in said.items() if values]
    is_momentum = training.optimizer == "sgd" and training.momentum
    return settings if is_momentum else [OPTIMISERS[training.optimizer].title, *settings]


def update_rules(w: Tensor, training: Training) -> Sheet:
    optimiser, decay = OPTIMISERS[training.optimizer], training.setting("weight_decay")
    if optimiser.decays_itself or not decay:
        return optimiser.rules(w, w.gradient, training)
    g = decayed_gradient(w)
    decayed: Sheet = {g: (w.gradient + (decay * w).named("decay")).named("add_decay")}
    return decayed | optimiser.rules(w, g, training)


def memory_letters(training: Training) -> list[str]:
    """For `Tensor.memory`: what the optimiser keeps for each parameter between updates."""
    nameless = Tensor("", role=Role.PARAMETER)
    return [x.name for x in update_rules(nameless, training) if x.role is Role.MEMORY]


def is_of_squares(memory: Tensor, training: Training) -> bool:
    """Whether the update takes its root, so that it can never be negative."""
    rules = update_rules(memory.of, training).values() if memory.of else ()
    roots = (x for rule in rules for x in nodes(rule) if isinstance(x, Op) and x.op == "sqrt")
    return any(memory.next in tensors_in(root) for root in roots)
