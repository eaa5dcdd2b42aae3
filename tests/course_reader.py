"""A lesson as a reader at 80×24 meets it: where Space stops, what is asked, what is in sight."""

import re
from decimal import Decimal
from functools import cache

from tracer.content.blocks import text_of
from tracer.content.figures import Plot
from tracer.course.catalogue import bundled, find
from tracer.course.load import load
from tracer.pages.posed import Posed, posed_on
from tracer.pages.worked import WorkedPage
from tracer.render.terminal.blocks import block_lines
from tracer.tutor.kinds import card_of
from tracer.ui.panes import arrange

# Those that need no data set and no download.
ON_PAPER = [x for x, (shelf, _) in bundled().items() if "real" not in shelf and x != "conv_digits"]
STAGE = 80, 22
NUMBER = re.compile(r"(?<![\w.#@×])−?\d+(?:\.\d+)?(?![\w%×]|\.\d)")
LABEL = re.compile(r"\b(?:clerk|room|unit|layer|patient|example|rule|link|row|path) \d", re.I)


@cache
def lesson(name):
    return load(find(name))


def own_pages(document):
    """All but algebra and training, which have tests of their own and are slow."""
    slow = ("algebra", "train", "row")
    return [document.page(n) for n, leaf in enumerate(document.leaves) if leaf.kind not in slow]


def questions(page):
    listed = page.questions() if isinstance(page, WorkedPage) else ()
    return sorted([*listed, *posed_on(page)], key=lambda question: question.steps.start)


def kind_of(question):
    return question.beat.passage.kind if isinstance(question, Posed) else "number"


def stops(page):
    return getattr(page, "tour", None) or range(len(page))


def lines_of(blocks, width=200):
    return [text_of(line) for block in blocks for line in block_lines(block, width)]


def in_sight(page, question):
    """The figures but for plots, the page's paper so far, and the prompt."""
    first, is_posed = question.steps.start, isinstance(question, Posed)
    figures = [x for x in page.figures(first, not is_posed) if not isinstance(x, Plot)]
    panes = arrange(figures, 160, 50).panes
    earlier = (page[k] for k in range(max(0, first - 20), first + is_posed))
    written = (x for x in earlier if not (x.line and page.spec.closed_book))
    lines = [text_of(line) for pane in panes for line in pane.lines]
    return "\n".join(lines + [line for beat in written for line in lines_of(beat.blocks)])


def numbers_in(text):
    return {Decimal(x.replace("−", "-")) for x in NUMBER.findall(LABEL.sub("", text))}


def answer_of(question):
    return Decimal(card_of(question).answer.replace("−", "-"))


def rows_spare(page, index):
    """How many lines of the paper are left, once a passage and any options are on it."""
    paper = arrange(page.figures(index), *STAGE).paper
    width, beat = paper.width - 4, page[index]
    rows = len(lines_of(beat.blocks, width)) + len(beat.blocks) - 1
    if posed := next((x for x in posed_on(page) if x.index == index), None):
        rows += len(lines_of(card_of(posed).listed, width)) or 1
    return paper.height - 2 - rows
