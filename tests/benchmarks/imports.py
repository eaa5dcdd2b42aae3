"""Architectures as their authors wrote them, at small sizes, imported and held to autograd."""

import random
import time
from itertools import chain

import numpy as np
import torch
from table_lines import redo
from torch import nn

import tracer

BAR = 1e-7
TOKENS = torch.tensor([[5, 9, 3, 9, 17], [7, 4, 11, 1, 1]])
SEEN = torch.tensor([[1, 1, 1, 1, 1], [1, 1, 1, 0, 0]])
TEXT = {"vocab_size": 24, "hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2}
TEXT |= {"intermediate_size": 12, "max_position_embeddings": 16}


def of_torch():
    def floats(*shape):
        return torch.randn(*shape, dtype=torch.float64)

    mask = nn.Transformer.generate_square_subsequent_mask(4, dtype=torch.float64)
    masks = {"tgt_mask": mask, "src_key_padding_mask": SEEN == 0}
    pair = {"src": floats(2, 5, 8), "tgt": floats(2, 4, 8)}
    yield "nn.Transformer", nn.Transformer(8, 2, 2, 2, 12, batch_first=True), pair | masks
    layer = nn.TransformerEncoderLayer(8, 2, 12, activation="gelu", norm_first=True)
    yield (
        "nn.TransformerEncoder",
        nn.TransformerEncoder(layer, 2, None, False).eval(),
        floats(5, 2, 8),
    )
    attention = nn.MultiheadAttention(8, 2, add_bias_kv=True, kdim=4, vdim=6)
    yield "nn.MultiheadAttention", attention, (floats(3, 8), floats(5, 4), floats(5, 6))


def of_transformers():
    import transformers as hub

    def made(family, head, **sizes):
        config = getattr(hub, f"{family}Config")(**sizes)
        config.use_cache = False
        return family, getattr(hub, family + head)(config)

    text = {"input_ids": TOKENS, "attention_mask": SEEN}
    pictures, classes = torch.randn(2, 3, 32, 32, dtype=torch.float64), "ForImageClassification"
    small = pictures[..., :16, :16]
    yield *made("GPT2", "LMHeadModel", vocab_size=24, n_embd=8, n_layer=2, n_head=2), TOKENS
    yield *made("Bert", "ForSequenceClassification", **TEXT), text
    yield *made("Llama", "ForCausalLM", **TEXT, num_key_value_heads=1), text
    yield *made("GPTNeoX", "ForCausalLM", **TEXT | {"hidden_size": 16}), text
    sizes = {"vocab_size": 24, "d_model": 8, "d_kv": 4, "d_ff": 12, "num_layers": 1, "num_heads": 2}
    yield *made("T5", "ForConditionalGeneration", **sizes), text | {"decoder_input_ids": TOKENS}
    yield *made("ViT", classes, **TEXT, image_size=16, patch_size=8), small
    sizes = {"embedding_size": 4, "hidden_sizes": [8, 16], "depths": [2, 1]}
    yield *made("ResNet", classes, **sizes), small
    sizes = {"num_stages": 2, "hidden_sizes": [4, 8], "depths": [1, 1], "drop_path_rate": 0.2}
    yield *made("ConvNext", classes, **sizes), small
    sizes = {"image_size": 32, "depth_multiplier": 0.1, "finegrained_output": False}
    family, model = made("MobileNetV2", classes, **sizes)
    yield family, model, pictures
    sizes = {"embed_dim": 4, "depths": [2, 1], "num_heads": [1, 2], "window_size": 2}
    yield *made("Swin", classes, image_size=16, **sizes), small
    sizes = {"vocab_size": 24, "hidden_size": 8, "state_size": 2, "num_hidden_layers": 1}
    yield *made("Mamba", "ForCausalLM", **sizes), TOKENS


def first_of(output):
    return output if isinstance(output, torch.Tensor) else output[0]


def loss(output, target):
    return nn.functional.cross_entropy(first_of(output).flatten(0, -2), target)


def measured(model, given, steps=200):
    """The trace, its seconds, its largest gap from autograd, and a sample of its steps."""

    def output():
        if isinstance(given, dict):
            return model(**given)
        return model(*given) if isinstance(given, tuple) else model(given)

    rows, classes = first_of(output()).flatten(0, -2).shape
    target, start = torch.randint(classes, (rows,)), time.perf_counter()
    t = tracer.trace(model, given, target=target, loss=loss)
    seconds = time.perf_counter() - start
    loss(output(), target).backward()
    gaps = (
        np.abs(t.grad(name).exact - (0 if x.grad is None else x.grad.numpy())).max()
        for name, x in model.named_parameters(remove_duplicate=False)
    )
    places = random.Random(0).sample(range(len(t.steps)), steps)
    return t, seconds, max(gaps), [t.steps[k] for k in places]


def measure():
    torch.manual_seed(0)
    for name, model, given in chain(of_torch(), of_transformers()):
        t, seconds, gap, steps = measured(model.double(), given)
        for step in steps:
            redo(step.op, step.operands, step.result, step.places)
        size = f"{len(t.names)} entries, {len(t.steps):,} steps, imported in {seconds:.1f} s"
        yield f"{name}: {size}", f"{gap:.1e}", f"{BAR:.0e}", "met" if gap < BAR else "missed"
