"""The two vocabularies. Text is written once, with `{clerk}` for whichever word is in use."""

from __future__ import annotations

import re
from functools import cache
from typing import NamedTuple

from tracer.lesson.lesson import Words


class Term(NamedTuple):
    pencil: str
    standard: str
    meaning: str


GLOSSARY = (
    Term("building", "network", "The whole machine: numbers go in, an answer comes out."),
    Term("room", "layer", "A row of workers who all read the same numbers."),
    Term("clerk", "unit", "One worker, or neuron: multiplies, adds, hands on one number."),
    Term("measurement", "feature", "One number that goes in."),
    Term("patient", "example", "One case: its numbers and, in training, its right answer."),
    Term("dial", "weight", "What one incoming number is multiplied by. It is learnt."),
    Term("dial grid", "weight matrix", "All of one layer's multipliers, as a table."),
    Term("nudge", "bias", "A number added after the products. It is learnt too."),
    Term("raw score", "pre-activation", "The total z, before anything bends it."),
    Term("zero-out rule", "ReLU", "max(0, z): keep what is positive, else hand on 0."),
    Term("bend", "ReLU", "The corner that the zero-out rule puts in a straight line."),
    Term("S-curve", "sigmoid", "1/(1 + e^−z): turns any score into a chance."),
    Term("wrongness", "loss", "One number for how bad the answer was. Lower is better."),
    Term("slope", "gradient", "How fast the loss grows as one number grows."),
    Term("blame", "gradient", "The slope of the loss, on its way back through the layers."),
    Term("gate", "ReLU slope", "Open (1) if the score was above 0, else shut (0)."),
    Term("step size", "learning rate", "How far each update moves against the slope."),
    Term("step", "step", "1 for a score above 0, else 0. It is flat, so it has no slope."),
    Term("perceptron rule", "perceptron rule", "After a miss, add or take away the inputs."),
    Term("GELU", "GELU", "z times the share of a bell curve below z: a smooth ReLU."),
    Term("margin", "margin", "The output times its target, 1 or −1. Positive is right."),
    Term("hinge", "hinge loss", "max(0, 1 − margin): be right, with room to spare."),
    Term("shrinking", "weight decay", "A pull on every learnt number towards 0."),
    Term("coasting", "momentum", "Part of the last move carries over into the next."),
    Term("AdaGrad", "AdaGrad", "Divide each step by the root of all squared slopes so far."),
    Term("RMSProp", "RMSProp", "Divide each step by the slope's recent size."),
    Term("Adam", "Adam", "Momentum and RMSProp together. AdamW decays on the side."),
    Term("wiggle check", "finite difference", "A slope found by moving a number a little."),
    Term("knob", "hyperparameter", "A setting that you choose and training does not."),
    Term("study pile", "training set", "The cases that the weights are learnt from."),
    Term("practice pile", "validation set", "The cases that the settings are chosen on."),
    Term("exam pile", "test set", "Cases kept sealed, and opened once at the end."),
    Term("humbling", "standardising", "Subtract the mean, divide by the spread."),
    Term("coffee break", "dropout", "Silencing a random share of units during training."),
    Term("convolution", "convolution", "One small grid of weights, slid over a whole picture."),
    Term("filter", "filter", "That small grid, also called a kernel. It finds one pattern."),
    Term("window", "window", "The cells that a filter, or pooling, covers at one stop."),
    Term("stride", "stride", "How many cells the window moves between stops."),
    Term("padding", "padding", "A border of zeros. It adds nothing, so it gets no lines."),
    Term("channel", "channel", "One of a stack of pictures: a colour, or one filter's output."),
    Term("pooling", "pooling", "Shrinking a picture: keep each window's largest, or its mean."),
    Term("token", "token", "One item of a sequence, such as a word. It is known by a number."),
    Term("embedding", "embedding", "A learnt table with a row of numbers for each token."),
    Term("time step", "time step", "One row of a sequence. The same weights read them all."),
    Term("running note", "hidden state", "What a recurrent layer hands to the next time step."),
    Term("long memory", "cell state", "What an LSTM keeps. It is added to, not rewritten."),
    Term("candidate", "candidate", "What an LSTM might add to its memory, from −1 to 1."),
    Term("input gate", "input gate", "How much of the candidate is let in, from 0 to 1."),
    Term("forget gate", "forget gate", "How much of the old memory is kept, from 0 to 1."),
    Term("output gate", "output gate", "How much of the memory is shown, from 0 to 1."),
    Term("variance", "variance", "The mean of the squared gaps. Its root is the spread."),
    Term("layer norm", "layer norm", "Give each row a mean of 0 and a spread of 1."),
    Term("batch norm", "batch norm", "Give each column a mean of 0 and a spread of 1."),
    Term("attention", "attention", "Each token takes a mix of the tokens' values."),
    Term("query", "query", "What a token is looking for: a row of Q."),
    Term("key", "key", "What a token can be found by: a row of K. Its value is a row of V."),
    Term("attention share", "attention weight", "How much of a value is mixed in. They total 1."),
    Term("mask", "mask", "The rule that a token may not look at a later one."),
    Term("head", "head", "One of several attentions, each on its own columns."),
)
SYMBOLS = {
    "x1, y1": "The first number that goes in, and the first right answer.",
    "w2_1_3": "In {room} 2, {clerk} 1's {dial} for the third number that comes in. Also w⁽²⁾₁,₃.",
    "b2_1": "In {room} 2, {clerk} 1's {nudge}.",
    "z2_1, a2_1": "That {clerk}'s {raw score}, and what it hands on.",
    "L, loss": "The {wrongness}.",
    "dz2_1": "A d in front makes it that number's {slope}, or {blame}.",
    "∂L/∂z": "The same in symbols: how fast L grows as z grows.",
    "W2, Z1": "A capital stands for a whole {room}'s table of them.",
    "#2, @10": "For the second {patient}; after ten updates.",
    "e^z, ln": "2.718… to the power z; and ln, which undoes that.",
    "≈": "The result is rounded, and the rounded number is used from then on.",
}
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def _plural(word: str) -> str:
    if word.endswith("ix"):
        return word[:-1] + "ces"
    if word.endswith("ry"):
        return word[:-1] + "ies"
    return word + ("es" if word.endswith("s") else "s")


def _with_article(word: str) -> str:
    return f"{'an' if word[0] in 'aeioS' else 'a'} {word}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def heading_of(title: str) -> str:
    """A word takes a capital. A symbol such as z or dW2 would become another symbol."""
    is_word = re.match(r"[^\W\dA-Z]{2}", title) and title[1].isalpha()
    return capital(title) if is_word and not re.match(r"\S*[₀-₉]", title) else title


@cache
def vocabulary(words: Words) -> dict[str, str]:
    """Every form of each pencil word (`clerks`, `A clerk`…), and what to show for it."""
    forms = {}
    for term in GLOSSARY:
        shown = term.pencil if words == "pencil" else term.standard
        for form in (str, _plural, _with_article):
            forms[capital(form(term.pencil))] = capital(form(shown))
            forms[form(term.pencil)] = form(shown)
    return forms


def speak(template: str, words: Words, **fields: object) -> str:
    """One of the program's own sentences, in the chosen vocabulary, with its fields filled."""
    known = vocabulary(words)

    def fill(found: re.Match[str]) -> str:
        return str(fields[found[1]]) if found[1] in fields else known[found[1]]

    return _PLACEHOLDER.sub(fill, template)
