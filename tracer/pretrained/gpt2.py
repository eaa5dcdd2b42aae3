"""GPT-2, as the entries of an ordinary model."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from tracer.core.grammar import gelu_tanh
from tracer.core.held import ArrayMatrix
from tracer.core.tree import Call, Formula, Shape, Tensor, Term, term
from tracer.nn.custom import Entry
from tracer.nn.layers.norms import EPS
from tracer.pretrained.checkpoint import Checkpoint


def call(name: str, *arguments: Term, **options: Term) -> Call:
    named = tuple((option, term(value)) for option, value in options.items())
    return Call(name, tuple(map(term, arguments)), named)


class GPT2:
    """With a `target`, it has a loss. `captions` has each entry's keys, as a lesson file would."""

    def __init__(self, checkpoint: Checkpoint, tokens: Sequence[int], target: int | None) -> None:
        self.entries: list[Entry] = []
        self.captions: dict[str, dict[str, Any]] = {}
        self._checkpoint, self._sizes = checkpoint, checkpoint.settings
        self._words = tuple(checkpoint.vocabulary[token] for token in tokens)
        x = self.embedded(tokens)
        for n in range(1, self._sizes.blocks + 1):
            x = self.block(n, x)
        chances = self.next_word(x)
        if target is not None:
            self.loss(chances, target)

    def embedded(self, tokens: Sequence[int]) -> Tensor:
        sizes, self._block = self._sizes, "Words and places"
        numbers = (tuple(Decimal(token + 1) for token in tokens),)
        picks = self._add(Entry("picks", None, (len(tokens),), numbers), columns=self._words)
        table = self._learnt("E", "wte.weight", (sizes.vocabulary, sizes.width))
        self.captions["E"]["rows"] = self._checkpoint.vocabulary
        places = self._learnt("P", "wpe.weight", (sizes.places, sizes.width))
        words = self._rows("words", call("index", table, picks))
        return self._rows("x0", words + call("index", places, call("up_to", len(tokens))))

    def block(self, n: int, x: Tensor) -> Tensor:
        self._block, at = f"Block {n}", f"h.{n - 1}."
        normed = self._rows(f"n{n}", self.norm(f"n{n}", at + "ln_1", x))
        y = self._rows(f"y{n}", x + self.attention(n, at + "attn.", normed))
        normed = self._rows(f"m{n}", self.norm(f"m{n}", at + "ln_2", y))
        return self._rows(f"x{n}", y + self.feed_forward(n, at + "mlp.", normed))

    def attention(self, n: int, at: str, x: Tensor) -> Tensor:
        square = self._sizes.width, self._sizes.width
        q, k, v = (
            self.dense(f"{letter}{n}", at + "c_attn", x, square, part, 3)
            for part, letter in enumerate("QKV")
        )
        mixed = call("attention", q, k, v, heads=self._sizes.heads, causal=call("true"))
        mix = self._rows(f"mix{n}", mixed)
        return self.dense(f"heard{n}", at + "c_proj", mix, square)

    def feed_forward(self, n: int, at: str, x: Tensor) -> Tensor:
        width, inner = self._sizes.width, self._sizes.inner
        hidden = self._rows(f"h{n}", gelu_tanh(self.dense(f"s{n}", at + "c_fc", x, (width, inner))))
        self.captions[hidden.name]["title"] = f"GELU(s{n})"
        return self.dense(f"thought{n}", at + "c_proj", hidden, (inner, width))

    def dense(self, name: str, at: str, x: Tensor, shape: Shape, *part: int) -> Tensor:
        weights = self._learnt(f"W{name}", at + ".weight", shape, *part)
        biases = self._learnt(f"b{name}", at + ".bias", shape[1:], *part)
        return self._rows(name, call("dense", x, weights, biases))

    def norm(self, name: str, at: str, x: Formula) -> Formula:
        gain = self._learnt(f"g{name}", at + ".weight", (self._sizes.width,))
        shift = self._learnt(f"b{name}", at + ".bias", (self._sizes.width,))
        unusual = {} if self._sizes.eps == EPS.value else {"eps": self._sizes.eps}
        return call("layer_norm", x, **unusual) * gain + shift

    def next_word(self, x: Tensor) -> Tensor:
        """Only the last token's row is wanted, and the embedding serves again to score it."""
        self._block, words = "The next word", self._checkpoint.vocabulary
        last = call("index", x, len(self._words))
        final = self._add(Entry("final", self.norm("final", "ln_f", last)))
        scores = self._add(Entry("output", final @ Tensor("E").T), columns=words, title="score")
        return self._add(Entry("chances", call("softmax", scores)), columns=words, title="chance")

    def loss(self, chances: Tensor, target: int) -> None:
        words = self._checkpoint.vocabulary
        one_hot = ArrayMatrix(np.eye(1, len(words), target), key=target)
        truth = self._add(Entry("truth", None, (len(words),), one_hot), columns=words)
        self._add(Entry("loss", call("cross_entropy", chances, truth)))

    def _learnt(self, name: str, published: str, shape: Shape, *part: int) -> Tensor:
        known_as = (f"transformer.{published}", published, *["lm_head.weight"] * (name == "E"))
        numbers = self._checkpoint.weights(published, shape, *part)
        return self._add(Entry(name, None, shape, numbers, learn=True), known_as=known_as)

    def _rows(self, name: str, formula: Formula) -> Tensor:
        """An entry with a row for each token."""
        return self._add(Entry(name, formula), rows=self._words)

    def _add(self, entry: Entry, **caption: Any) -> Tensor:
        self.entries.append(entry)
        self.captions[entry.name] = caption | {"block": self._block}
        return Tensor(entry.name)
