"""The published GPT-2 against transformers. It needs both, and the model in the hub's cache."""

import json
import statistics
import sys
import tempfile
import time
from random import Random

import numpy as np
from table_lines import check_cell, redo_step
from terminal import TRACER, Terminal

import tracer
from tests.benchmarks.process import peak_megabytes
from tracer.course.catalogue import find
from tracer.course.document import Prompt
from tracer.course.load import load
from tracer.pretrained.hub import folder_of
from tracer.steps.working import Working

SIX_TOKENS, TARGET, RUNS = "Monday, Tuesday, Wednesday,", " Thursday", 3
PROMPTS = [
    *(SIX_TOKENS, "To be or not to", "The capital of France is", "The cat sat on the", "Hello"),
    *("1, 2, 3, 4,", "Once upon a", "Thank you very", "The United States of", "import numpy as"),
    *("She opened the door and", "Water boils at", "A B C D E", "My favourite colour is"),
    *("In the beginning God created the", "Der Hund ist", "It was the best of times, it was the"),
    *("The quick brown fox jumps over the lazy", "Paris is to France as Rome is to", "I can't"),
]
OURS = f"""
import tracer
steps = tracer.load("gpt2", prompt={SIX_TOKENS!r}, target={TARGET!r}).steps
assert steps[-1].phase == "backward"
"""
THEIRS = f"""
import sys, torch
from transformers import GPT2LMHeadModel, PreTrainedTokenizerFast
words = PreTrainedTokenizerFast(tokenizer_file=sys.argv[1] + "/tokenizer.json")
model = GPT2LMHeadModel.from_pretrained(sys.argv[1])
scores = model(torch.tensor([words.encode({SIX_TOKENS!r})])).logits[0, -1]
torch.nn.functional.cross_entropy(scores, torch.tensor(words.encode({TARGET!r})[0])).backward()
"""


def whole_processes(folder):
    runs = {OURS: [], THEIRS: []}
    for script in [*runs] * RUNS:
        start = time.perf_counter()
        megabytes = peak_megabytes(script, folder)
        runs[script].append((time.perf_counter() - start, megabytes))
    (ours, our_peak), (theirs, their_peak) = (np.median(x, 0) for x in runs.values())
    what = "To the last backward step, six tokens, a whole process"
    against = f"transformers {theirs:.1f} s, {their_peak:.0f} MB"
    yield what, f"{ours:.2f} s, {our_peak:.0f} MB", against, f"{theirs / ours:.1f}× as fast"


def agreement(folder):
    import torch
    from tokenizers import Tokenizer
    from transformers import GPT2LMHeadModel

    model = GPT2LMHeadModel.from_pretrained(folder).eval()
    words, gaps, same = Tokenizer.from_file(str(folder / "tokenizer.json")), [], 0

    def scores(prompt):
        return model(torch.tensor([words.encode(prompt).ids])).logits[0, -1]

    for prompt in PROMPTS:
        ours, theirs = tracer.load("gpt2", prompt=prompt)["output"], scores(prompt).detach().numpy()
        gaps.append([abs(x - theirs).max() for x in (ours.exact, ours.written)])
        same += ours.written.argmax() == theirs.argmax()
    exact, written = np.max(gaps, 0)
    yield "Worst score, unrounded; written", f"{exact:.1e}; {written:.2f} off", "transformers", ""
    yield "The same next token, written", f"{same} of {len(PROMPTS)} prompts", "transformers", ""

    model.double()  # in single precision its own gradients are off by up to 0.7%
    target = torch.tensor(words.encode(TARGET).ids[0])
    torch.nn.functional.cross_entropy(scores(SIX_TOKENS), target).backward()
    trace, gaps = tracer.load("gpt2", prompt=SIX_TOKENS, target=TARGET), []
    for name, cells in model.named_parameters():
        if cells.numel() < 10**6:
            ours, theirs = trace.grad(name), cells.grad.numpy()
            size = np.linalg.norm(theirs)
            gaps.append([np.linalg.norm(x - theirs) / size for x in (ours.exact, ours.written)])
    exact, written = np.max(gaps, 0)
    what = f"Worst of {len(gaps)} tensors' gradients, unrounded; written"
    yield what, f"{exact:.1e}; {written:.1%} off", "transformers, in float64", ""


def audit(count=1000, lines=None):
    """Half of the steps are drawn evenly, and half from tables drawn evenly, however small."""
    document, draw = load(find("gpt2"), prompt=Prompt(SIX_TOKENS, TARGET)), Random(1)
    stretches = [x for n in (1, 2) for x in document.page(n).stretches.values()]
    drawn = draw.choices(stretches, list(map(len, stretches)), k=count // 2)
    drawn += draw.choices(stretches, k=count - len(drawn))
    for stretch in sorted(drawn, key=stretches.index):
        redo_step(step := stretch[draw.randrange(len(stretch))])
        working = Working(stretch.worked, step.cell)
        if step.cell.table.name != "dE":  # which is 300 MB as a whole, and nothing reads it
            check_cell(working, every=len(working))
        if step.cell.table.is_parameter:
            stretch.worked.stored.pop(step.cell.table, None)
        if lines:
            numbers = {"operands": list(map(str, step.values)), "result": str(step.result)}
            print(json.dumps({"op": step.op, "places": step.places} | numbers), file=lines)
    back = sum(stretch.phase == "backward" for stretch in drawn)
    what = f"Steps of {sum(map(len, stretches)):,} redone, with their cells' last lines"
    yield what, f"{count:,} of {count:,}, {back} going back", "mpmath", ""


def keys():
    """Leaps to anywhere in each page, and the keys that a reader presses there."""
    draw, times = Random(2), {}
    with (
        tempfile.TemporaryDirectory() as home,
        Terminal(*TRACER, "gpt2", size=(120, 36), TRACER_HOME=home) as terminal,
    ):
        terminal.wait_for("step 1 of")
        time.sleep(5)
        for steps in (900_000_000, 1_500_000_000):
            terminal.press("]")
            time.sleep(2)
            for _ in range(20):
                terminal.press("g")
                terminal.press(str(draw.randrange(steps)))
                presses = {
                    "enter": "a leap",
                    "right": "a step",
                    "down": "a cell",
                    "O": "the outline",
                }
                for key, what in presses.items():
                    times.setdefault(what, []).append(terminal.press(key))
                times["the outline"] += [terminal.press("enter") for _ in range(3)]
                terminal.press("escape")
    for what, seconds in times.items():
        middle, worst = (f(filter(None, seconds)) * 1000 for f in (statistics.median, max))
        yield f"Key, {what} (worst {worst:.0f} ms)", f"{middle:.1f} ms", "a frame, 16.7 ms", ""


def measure():
    folder = folder_of("gpt2")
    yield from whole_processes(folder)
    yield from keys()
    yield from agreement(folder)
    yield from audit()


if __name__ == "__main__":  # the sampled steps, as JSON Lines
    list(audit(lines=sys.stdout))
