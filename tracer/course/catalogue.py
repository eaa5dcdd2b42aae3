"""The bundled lessons, in teaching order."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from tracer.course.yaml_tree import read_tree
from tracer.refusal import Fault, Refusal, suggestion
from tracer.runtime.owner import remembered

SHELVES = {
    "The whole idea": "toy_patient",
    "How it answers": "handshake no_nudge straight_line collapse s_curve",
    "How it learns": (
        "wrongness downhill chain_rule two_paths softmax softmax_batch starting_dials on_your_own"
    ),
    "On real data": "three_piles one_ruler wisconsin digits mnist",
    "More ways to learn": "any_graph perceptron weight_decay optimisers",
    "Pictures": "convolution pooling conv_digits",
    "Sequences and attention": "through_time lstm norms attention transformer_block",
    "From books and articles": (
        "published/mazur published/hmkcode published/three_two_one published/cs231n_neuron "
        "published/batch_of_three published/streetlights published/xor published/relu_softmax "
        "published/three_inputs published/max_gate published/overlapping_pool "
        "published/stride_and_padding published/time_by_hand published/lstm_two_steps "
        "published/rows_on_one_ruler published/three_tokens"
    ),
    "The real thing": "gpt2",
}


@dataclass(frozen=True)
class Listing:
    name: str
    shelf: str
    path: Path
    title: str
    summary: str


def _folder() -> Path:
    """A wheel has the lessons inside the package; a checkout has them beside it."""
    package = Path(__file__).parent.parent
    return package / "lessons" if (package / "lessons").is_dir() else package.parent / "lessons"


def bundled() -> dict[str, tuple[str, Path]]:
    """Each lesson's name, with its shelf and its file."""
    return {
        Path(entry).name: (shelf, _folder() / f"{entry}.yaml")
        for shelf, entries in SHELVES.items()
        for entry in entries.split()
    }


@remembered(200)
def listing(name: str) -> Listing:
    shelf, path = bundled()[name]
    tree = read_tree(path.read_text(encoding="utf-8"))
    return Listing(name, shelf, path, tree["title"], tree["summary"])


def earlier_editions() -> dict[str, Path]:
    """Lessons as past releases had them, such as `toy_patient@1`, newest first.

    A printed sheet is marked by its pages' numbers, so these files never change.
    """
    files = sorted(_folder().glob("editions/*/*.yaml"), key=lambda x: -int(x.parent.name))
    return {f"{file.stem}@{file.parent.name}": file for file in files}


def editions_before(lesson: str) -> list[str]:
    """Their names, if this name or path is a bundled lesson's."""
    path = find(lesson).resolve()
    own = [name for name, (_, file) in bundled().items() if file.resolve() == path]
    return [edition for edition in earlier_editions() if edition.partition("@")[0] in own]


def listings() -> list[Listing]:
    return list(map(listing, bundled()))


def name_of(path: Path) -> str | None:
    """The name of the bundled lesson that this file is."""
    _, file = bundled().get(path.stem, ("", None))
    return path.stem if file and file.resolve() == path.resolve() else None


def following(path: Path) -> str | None:
    """The lesson that comes after this one in the course."""
    return dict(pairwise(bundled())).get(name_of(path) or "")


def find(lesson: str) -> Path:
    """A path as it is given, or else the bundled lesson of that name."""
    path, known = Path(lesson), bundled()
    if lesson in known and not path.is_file():
        return known[lesson][1]
    if path.name == lesson and not path.suffix and not path.exists():
        if edition := earlier_editions().get(lesson):
            return edition
        raise Refusal(Fault(f"no such file or bundled lesson; {suggestion(lesson, known)}", lesson))
    return path
