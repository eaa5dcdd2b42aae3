"""How Moodle reads and grades embedded numerical answers, written apart from the exporter.

The facts are from its source, in question/type/multianswer and question/type/numerical.
"""

import html
import re
from typing import NamedTuple
from xml.etree import ElementTree

BOX = re.compile(r"\{(\d*):(?:NUMERICAL|NM):(.*?)(?<!\\)\}", re.DOTALL)
NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
ANSWER = re.compile(rf"(=?)({NUMBER}):({NUMBER})(?:#(.*))?", re.DOTALL | re.ASCII)
WORDED_BOX = re.compile(r"\{\d*:(?:MULTICHOICE_V|SHORTANSWER):(.*?)(?<!\\)\}", re.DOTALL)
WORDED_ANSWER = re.compile(r"(=?)(.+?)(?:(?<!\\)(?<!&)(?<!&amp;)#(.*))?", re.DOTALL)
EPSILON = 1e-14  # from PHP's default precision


class Box(NamedTuple):
    weight: int
    answers: list

    def grade(self, typed):
        """Whether it scores, and the feedback, from the first answer that fits."""
        for mark, middle, tolerance, feedback in self.answers:
            middle, tolerance = float(middle), float(tolerance)
            reach = tolerance + EPSILON * max(tolerance, abs(middle), EPSILON)
            if middle - reach <= float(typed) <= middle + reach:
                return mark == "=", html.unescape(feedback or "")
        return False, ""

    @property
    def shown_as_right(self):
        return next(middle for mark, middle, *_ in self.answers if mark == "=")


class Cloze(NamedTuple):
    name: str
    text: str  # without its boxes
    boxes: list


def read_quiz(xml):
    found = ElementTree.fromstring(xml).findall("question[@type='cloze']")
    texts = ((x.findtext("name/text"), x.findtext("questiontext/text")) for x in found)
    return [Cloze(name, BOX.sub("", text), list(_boxes(text))) for name, text in texts]


def worded_boxes(xml):
    """Each box of options or of short text: its answers, with whether each scores and its reply."""
    for text in ElementTree.fromstring(xml).iterfind("question/questiontext/text"):
        for listed in WORDED_BOX.findall(text.text):
            found = (WORDED_ANSWER.fullmatch(x).groups() for x in listed.split("~"))
            yield {_decoded(typed): (mark == "=", _decoded(said)) for mark, typed, said in found}


def _decoded(text):
    return html.unescape(html.unescape(text or "")).replace("\u2060", "")


def _boxes(text):
    for weight, listed in BOX.findall(text):
        answers = [ANSWER.fullmatch(answer).groups() for answer in re.split(r"(?<!\\)~", listed)]
        yield Box(int(weight or 1), answers)
