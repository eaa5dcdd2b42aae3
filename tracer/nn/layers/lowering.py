"""From a layer's call, as it was typed, to its record and its rules."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection
from dataclasses import replace
from importlib import import_module
from itertools import count

from tracer.core.functions import Lowering
from tracer.core.grammar import Function
from tracer.core.tree import Call, Formula, Tensor
from tracer.core.views import Shaped
from tracer.nn.layers.arguments import Arguments
from tracer.nn.layers.layer import LayerCall, Naming, Parts

# The module that has the function of that name, its arguments, and how many of them are needed.
# A lesson loads only the modules that it uses.
LAYERS = {
    "dense": ("dense", ("x", "W", "b"), 3),
    "conv": ("convolution", ("x", "K", "bias", "stride", "padding"), 2),
    "max_pool": ("pooling", ("x", "size", "stride"), 2),
    "avg_pool": ("pooling", ("x", "size", "stride"), 2),
    "layer_norm": ("norms", ("x", "eps"), 1),
    "batch_norm": ("norms", ("x", "eps"), 1),
    "attention": ("attention", ("Q", "K", "V", "heads", "causal", "scale"), 3),
    "rnn": ("recurrent", ("X", "W", "U", "b"), 3),
    "lstm": ("recurrent", ("X", "W", "U", "b"), 3),
}
LAYER_FUNCTIONS: dict[str, Function | None] = dict.fromkeys(LAYERS)


class LayerLowering(Lowering):
    """A subclass says what a layer's tensors are called, and where its rules go."""

    @abstractmethod
    def enter_layer(self, layer: LayerCall, call: Call) -> Shaped: ...

    def is_of_batch(self, tokens: Formula) -> bool:
        """Whether these numbers come with each batch, as they are."""
        return False

    def call(self, call: Call) -> Shaped:
        if call.name in LAYERS:
            module, names, needed = LAYERS[call.name]
            read = getattr(import_module(f"tracer.nn.layers.{module}"), call.name)
            return self.enter_layer(read(Arguments(self, call, names, needed)), call)
        if call.name == "index" and (embedding := self._embedding(*call.arguments)):
            return self.enter_layer(embedding, call)
        return super().call(call)

    def _embedding(self, of: Formula, first: Formula, *others: Formula) -> LayerCall | None:
        from tracer.nn.layers.embedding import Embedding

        if others or (isinstance(first, Call) and first.name in self.SPANS):
            return None
        if not self.lower(of).shape:
            return None
        tokens = self.lower(first)
        if self.is_of_batch(tokens.formula):
            return Embedding(self.operand(of), tokens)
        if not tokens.shape:
            return None
        table = self.operand(of)
        return Embedding(table, tokens, tuple(self.indices_in(table, 0, first)))


def lowered_as(
    layer: LayerCall, call: Call, result: Tensor, entry: str, taken: Collection[str]
) -> Parts:
    """Inner results are called after their entry, unless that would repeat a name."""

    def is_free(stem: str) -> bool:
        names = [f"{stem}_{kind}" for kind in layer.kinds]
        alike = (x for x in taken if x.startswith(stem)) if names else ()
        return not any(x == name or x.startswith(name + "_") for x in alike for name in names)

    others = (f"{entry}_{call.name}{number}" for number in count(2))
    stem = entry if is_free(entry) else next(filter(is_free, others))
    shadowed = frozenset(kind for kind in layer.kinds if kind in taken)
    return replace(layer, naming=Naming(result, stem, shadowed)).lowered()


def in_time(parts: Parts) -> dict[str, list[Tensor]]:
    """For each inner result that has a tensor for each time step, its name and those tensors."""
    steps: dict[str, list[Tensor]] = {}
    for (kind, step), tensor in parts.tensors.items():
        if step is not None:
            steps.setdefault(f"{parts.layer.naming.stem}_{kind}", []).append(tensor)
    return steps
