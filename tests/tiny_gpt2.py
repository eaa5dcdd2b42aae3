"""A tiny random GPT-2, the same model in plain numpy, and a hub that serves it."""

import hashlib
import json
import re
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
from safetensors.numpy import load_file, save_file
from tokenizers import Tokenizer

TEXT = "To be or not to be , that is the question . Monday , Tuesday , {loss} [b] $last"


def write_tokenizer(path):
    """Every byte is a token, and so is each start of a word of the text. Returns how many."""
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    letters = [*map(chr, printable), *(chr(256 + k) for k in range(256 - len(printable)))]
    words = (word.replace(" ", "Ġ") for word in re.findall(r" ?\w+| ?[^\w ]+", TEXT))
    merges = list(dict.fromkeys((x[:k], x[k]) for x in words for k in range(1, len(x))))
    vocab = {token: k for k, token in enumerate([*letters, *map("".join, merges)])}
    by_bytes = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
    model = {"type": "BPE", "vocab": vocab, "merges": list(map(" ".join, merges))}
    parts = {"pre_tokenizer": by_bytes, "decoder": by_bytes, "model": model}
    path.write_text(json.dumps({"version": "1.0", "added_tokens": [], **parts}))
    return len(vocab)


def write_tiny(folder, blocks=2, heads=2, width=8, prefix="", **settings):
    folder.mkdir(parents=True, exist_ok=True)
    words = write_tokenizer(folder / "tokenizer.json")
    sizes = {"n_layer": blocks, "n_head": heads, "n_embd": width, "n_positions": 40}
    config = {"model_type": "gpt2", "vocab_size": words, **sizes, **settings}
    (folder / "config.json").write_text(json.dumps(config))

    shapes = {"wte.weight": (words, width), "wpe.weight": (40, width)}
    inner = {"ln_1": (1,), "ln_2": (1,), "attn.c_attn": (1, 3), "attn.c_proj": (1, 1)}
    inner |= {"mlp.c_fc": (1, 4), "mlp.c_proj": (4, 1)}
    layers = {f"h.{n}.{name}": x for n in range(blocks) for name, x in inner.items()}
    for name, widths in (layers | {"ln_f": (1,)}).items():
        shapes[f"{name}.weight"] = tuple(width * k for k in widths)
        shapes[f"{name}.bias"] = (width * widths[-1],)
    draw = np.random.default_rng(0)
    weights = {
        prefix + name: draw.normal("ln" in name and "weight" in name, 0.4, shape).astype("f4")
        for name, shape in shapes.items()
    }
    save_file(weights, folder / "model.safetensors")
    return folder


def weights_in(folder):
    return {name: x.astype(float) for name, x in load_file(folder / "model.safetensors").items()}


def tokens_in(folder, text):
    return Tokenizer.from_file(str(folder / "tokenizer.json")).encode(text).ids


def scores(w, tokens, blocks=2, heads=2):
    """As the paper that introduced it describes it."""

    def norm(x, at):
        gaps = x - x.mean(-1, keepdims=True)
        return gaps / np.sqrt(x.var(-1, keepdims=True) + 1e-5) * w[at + ".weight"] + w[at + ".bias"]

    def dense(x, at):
        return x @ w[at + ".weight"] + w[at + ".bias"]

    def head(q, k, v):
        grown = np.tril(np.exp(q @ k.T / np.sqrt(q.shape[1])))
        return grown / grown.sum(1, keepdims=True) @ v

    x = w["wte.weight"][tokens] + w["wpe.weight"][: len(tokens)]
    for at in (f"h.{n}." for n in range(blocks)):
        qkv = np.split(dense(norm(x, at + "ln_1"), at + "attn.c_attn"), 3, 1)
        mixed = np.hstack(list(map(head, *(np.split(each, heads, 1) for each in qkv))))
        x = x + dense(mixed, at + "attn.c_proj")
        s = dense(norm(x, at + "ln_2"), at + "mlp.c_fc")
        bent = s * (1 + np.tanh(np.sqrt(2 / np.pi) * (s + 0.044715 * s**3))) / 2
        x = x + dense(bent, at + "mlp.c_proj")
    return norm(x[-1], "ln_f") @ w["wte.weight"].T


class _Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self._answer()

    def do_GET(self):
        content = self._answer()
        is_cut = self.server.breaks_off and self.path.endswith(".safetensors")
        self.wfile.write(content[: len(content) // 2] if is_cut else content)

    def _answer(self):
        self.server.asked.append(name := self.path.rpartition("/")[2])
        is_known = "/resolve/" in self.path and "gpt2" in self.path
        content = (self.server.folder / name).read_bytes() if is_known else b""
        self.send_response(200 if is_known else 404)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", hashlib.sha1(content).hexdigest())
        self.send_header("X-Repo-Commit", "1" * 40)
        self.end_headers()
        return content

    def log_message(self, *_):
        pass


@contextmanager
def hub_of(folder):
    """On this machine. It serves the folder under any name with gpt2 in it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Hub) as server:
        server.folder, server.asked, server.breaks_off = folder, [], False
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
