"""The key `pretrained`: a published model and a prompt, in place of `layers` or `model`."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tracer.course.document import Prompt
from tracer.course.model_keys import ModelEntryKeys
from tracer.course.schema import PretrainedKeys
from tracer.lesson.lesson import Lesson
from tracer.pretrained.checkpoint import Checkpoint, checkpoint_in
from tracer.pretrained.gpt2 import GPT2
from tracer.pretrained.hub import folder_of, library
from tracer.refusal import Fault, Refusal, counted
from tracer.steps.run import Run

MOST_TOKENS = 32
_LONGEST_PROMPT = 10_000  # characters, past which it is not even cut into tokens
_FACT = re.compile(r"\$([a-z]+)")


def in_force(keys: PretrainedKeys, prompt: Prompt, folder: Path) -> PretrainedKeys:
    """The lesson's own target goes only with its own prompt. A folder is given in full."""
    model = prompt.model or keys.model
    path = (Path() if prompt.model else folder) / os.path.expanduser(model)  # noqa: PTH111
    is_own = prompt.text is None and prompt.target is None
    return PretrainedKeys.model_construct(
        model=str(path.resolve()) if os.path.isdir(path) else model,  # noqa: PTH112
        prompt=keys.prompt if prompt.text is None else prompt.text,
        target=keys.target if is_own else prompt.target,
    )


def pretrained(
    base: Lesson, keys: PretrainedKeys, prompt: Prompt, folder: Path
) -> tuple[Lesson, dict[str, str]]:
    """The lesson with its model, and the facts that its pages may name, such as `$last`."""
    library("tokenizers")  # first, as no download would help
    keys = in_force(keys, prompt, folder)
    checkpoint = checkpoint_in(folder_of(keys.model))
    words, sizes = checkpoint.vocabulary, checkpoint.settings
    tokens = _tokens(checkpoint, keys.prompt)
    target = None if keys.target is None else _target(checkpoint, keys.target)
    if target is None and not prompt.may_lack_target:
        run = Run(_with_model(base, GPT2(checkpoint, tokens, None)))
        scores = run.exact().whole(run.quantity("output_1").cell().table)
        target = int(np.asarray(scores).argmax())
    facts = {
        "tokens": "  ".join(words[token] for token in tokens),
        "last": len(tokens),
        "lastword": words[tokens[-1]],
        "token": tokens[-1] + 1,
        "target": (target or 0) + 1,
        "targetword": words[target or 0],
        "blocks": sizes.blocks,
        "heads": sizes.heads,
        "head": "_1" * (sizes.heads > 1),
        "headwidth": sizes.width // sizes.heads,
        "width": sizes.width,
        "inner": sizes.inner,
        "vocabulary": f"{sizes.vocabulary:,}",
    }
    lesson = _with_model(base, GPT2(checkpoint, tokens, target))
    facts["weights"] = f"{lesson.network.weight_count:,}"
    facts["products"] = f"{lesson.network.products(1):,}"
    return lesson, {name: re.sub("[{}]", r"\g<0>\g<0>", str(x)) for name, x in facts.items()}


def _with_model(base: Lesson, model: GPT2) -> Lesson:
    captions = {x: ModelEntryKeys.model_construct(**keys) for x, keys in model.captions.items()}
    return replace(base, model=tuple(model.entries), captions=captions)


def _tokens(checkpoint: Checkpoint, text: str) -> list[int]:
    most = min(MOST_TOKENS, checkpoint.settings.places)
    tokens = checkpoint.vocabulary.tokens(text[:_LONGEST_PROMPT])
    if not tokens:
        raise Refusal(Fault("the prompt is empty; give it a word or two", "prompt"))
    if len(tokens) > most:
        has = "over " * (len(text) > _LONGEST_PROMPT) + counted(len(tokens), "token")
        said = f"the prompt has {has}, and the limit is {most}; keep only its last 20 words or so"
        raise Refusal(Fault(said, "prompt"))
    return tokens


def _target(checkpoint: Checkpoint, text: str) -> int:
    words = checkpoint.vocabulary
    tokens = words.tokens(text[:_LONGEST_PROMPT])
    if len(tokens) != 1 or tokens[0] >= len(words):
        pieces = " ".join(words[token] for token in tokens[:8] if token < len(words))
        said = (
            f"the target must be one token, and this is {len(tokens)}{': ' * bool(pieces)}{pieces}"
        )
        raise Refusal(
            Fault(f'{said}; try a common word with a space before it, as in " be"', "target")
        )
    return tokens[0]


def with_facts(typed: Any, facts: Mapping[str, str]) -> Any:
    """A copy of some pages' keys, with each `$fact` filled in."""
    if isinstance(typed, str):
        return _FACT.sub(lambda found: facts.get(found[1], found[0]), typed)
    if isinstance(typed, dict):
        return {with_facts(key, facts): with_facts(x, facts) for key, x in typed.items()}
    return [with_facts(x, facts) for x in typed] if isinstance(typed, list) else typed
