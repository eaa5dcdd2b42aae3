"""GPT-2's files, read: its settings, its weights and its tokens."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path
from typing import Any

from tracer.core.held import ArrayMatrix
from tracer.core.tree import Shape, layout_of
from tracer.files import read_bytes
from tracer.pretrained.hub import FILES, library
from tracer.pretrained.mapped import mapped_tensors
from tracer.refusal import Fault, Refusal, harmless
from tracer.runtime.owner import remembered

SPACE = "·"  # how a token shows the space that it starts with
_MOST_BLOCKS, _LONGEST_SETTINGS = 36, 1_000_000
# Any other value of these would be another computation.
_AS_PUBLISHED = {
    "model_type": "gpt2",
    "activation_function": "gelu_new",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "tie_word_embeddings": True,
}


@dataclass(frozen=True)
class Settings:
    blocks: int
    heads: int
    width: int
    inner: int
    vocabulary: int
    places: int
    eps: Decimal


def read_settings(path: Path) -> Settings:
    try:
        typed = {"model_type": None} | json.loads(read_bytes(path, _LONGEST_SETTINGS))
        for name, usual in _AS_PUBLISHED.items():
            if (found := typed.get(name, usual)) != usual:
                said = f"{name} is {json.dumps(found)[:40]}, and GPT-2's is {json.dumps(usual)}"
                raise Refusal(Fault(f"{said}; only GPT-2's design can be traced here", str(path)))
        typed["n_inner"] = typed.get("n_inner") or 4 * typed["n_embd"]
        names = "n_layer", "n_head", "n_embd", "n_inner", "vocab_size", "n_positions"
        blocks, heads, width, inner, vocabulary, places = sizes = [int(typed[x]) for x in names]
        eps = Decimal(str(float(typed.get("layer_norm_epsilon", 1e-5))))
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        raise Refusal(Fault("these are not a GPT-2's settings", str(path))) from None
    if min(sizes) < 1 or blocks > _MOST_BLOCKS or not eps.is_finite():
        raise Refusal(Fault(f"sizes start at 1, and blocks end at {_MOST_BLOCKS}", str(path)))
    return Settings(blocks, heads, width, inner, vocabulary, places, eps)


class Vocabulary(Sequence[str]):
    """Each token as the paper shows it, made on request."""

    def __init__(self, path: Path, size: int) -> None:
        tokenizers, self._size = library("tokenizers"), size
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(path))
        except Exception:  # which is all that it raises
            raise Refusal(Fault("this is not a whole tokenizer; get it again", str(path))) from None

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return [self[k] for k in range(self._size)[index]]
        text = self._tokenizer.decode([range(self._size)[index]], skip_special_tokens=False)
        is_part = not text or "\ufffd" in text  # of a character that takes several tokens
        return f"<{index + 1}>" if is_part else harmless(repr(text)[1:-1]).replace(" ", SPACE)

    def tokens(self, text: str) -> list[int]:
        """Counted from 0."""
        mended = text.encode(errors="replace").decode()
        return list(self._tokenizer.encode(mended, add_special_tokens=False).ids)


class Checkpoint:
    def __init__(self, folder: Path, version: object) -> None:
        self._paths, self._version = [folder / file for file in FILES], version
        self.settings = read_settings(self._paths[0])
        tensors = mapped_tensors(self._paths[2]).items()
        self._tensors = {name.removeprefix("transformer."): cells for name, cells in tensors}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self._paths[1], self.settings.vocabulary)

    def weights(self, name: str, shape: Shape, part: int = 0, parts: int = 1) -> ArrayMatrix:
        """One of so many `parts` of a tensor, which lie side by side."""
        whole, cells = (*shape[:-1], shape[-1] * parts), self._tensors.get(name)
        if cells is None or cells.shape != whole:
            said = f"{name} should be {'×'.join(map(str, whole))} floats, by config.json"
            raise Refusal(Fault(f"{said}; get both files again", str(self._paths[2])))
        own = cells.reshape(layout_of(whole))[:, part * shape[-1] :][:, : shape[-1]]
        return ArrayMatrix(own, key=(self._version, name, part))


def checkpoint_in(folder: Path) -> Checkpoint:
    stats = ((folder / file).stat() for file in FILES)
    return _checkpoint(folder.resolve(), tuple((x.st_size, x.st_mtime_ns) for x in stats))


@remembered(2)
def _checkpoint(folder: Path, version: object) -> Checkpoint:
    return Checkpoint(folder, (str(folder), version))
