"""Reading a lesson file."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from tracer.core.tree import tensors_in
from tracer.course.assemble import assemble
from tracer.course.data_keys import is_built_in
from tracer.course.document import DataFile, Document, Leaf, Prompt, placed
from tracer.course.model_keys import Arrays, entries_of, with_stored
from tracer.course.schema import FORMAT, MOST_PAGES, LessonKeys, NetworkKeys
from tracer.course.validation import validate
from tracer.course.yaml_tree import Mapping, read_tree
from tracer.files import decode, read_bytes
from tracer.lesson.lesson import MOST_PRODUCTS, Lesson, Words
from tracer.pages.kinds import KINDS, spec_for
from tracer.pages.kinds.trace import MOST_REPEATED_PRODUCTS, products
from tracer.pages.scope import Scope
from tracer.refusal import Fault, Refusal, harmless, suggestion
from tracer.steps.run import MOST_PENCIL_UPDATES

MOST_BYTES = 50_000_000
T = TypeVar("T")
K = TypeVar("K", bound=NetworkKeys)


def load(path: Path, data: DataFile | Path | None = None, prompt: Prompt | None = None) -> Document:
    """`data` replaces the lesson's data source."""
    return read(decode(read_bytes(path, MOST_BYTES), path), path, data, prompt=prompt)


def read(
    text: str,
    path: Path,
    data: DataFile | Path | None = None,
    arrays: Arrays | None = None,
    prompt: Prompt | None = None,
) -> Document:
    """`arrays` stand in for the lesson's file of tensors."""
    tree = Mapping()
    data = DataFile(data) if isinstance(data, Path) else data
    try:
        tree = _top_level(read_tree(text))
        if data:
            _use_data(tree, data)
        loader = _Loader(tree, path, arrays)
        if tree.get("pretrained"):
            return loader.pretrained(prompt or Prompt())
        if prompt:
            raise Refusal("a prompt is for a lesson with a `pretrained` model, such as gpt2")
        return replace(loader.document(), data_file=data)
    except Refusal as refusal:
        raise placed(refusal, path, tree) from None


def _top_level(tree: Any) -> Mapping:
    if tree is None:
        raise Refusal("the file is empty; `tracer new FILE` writes a lesson to start from")
    if not isinstance(tree, Mapping):
        raise Refusal("this is not a lesson, which has keys such as `title:` and `layers:`")
    version = str(tree.get("format") or FORMAT)
    if version.isdecimal() and version != str(FORMAT) and version.strip("0"):
        message = f"format {version} is newer than this program, which reads format {FORMAT}"
        raise Refusal(Fault(message + "; upgrade Pencil Trace", line=tree.lines["format"]))
    return tree


def _use_data(tree: Mapping, data: DataFile) -> None:
    typed = tree.get("data")
    settings = dict(typed) if isinstance(typed, dict) else {}
    if data.path:
        settings["source"] = str(data.path.resolve())
        tree.pop("examples", None)
        tree.lines.pop("examples", None)
    if data.label is not None:
        if "source" not in settings or is_built_in(str(settings["source"])):
            raise Refusal(
                "--label names a column of a file, and this lesson reads none; add --data"
            )
        settings["label"] = data.label
    if settings:
        tree["data"] = settings


class _Loader:
    def __init__(self, tree: Mapping, path: Path, arrays: Arrays | None) -> None:
        self.tree, self.path, self.arrays = tree, path, arrays
        self.faults: list[Fault] = []

    def attempt(self, work: Callable[[], T], *key: str | int) -> T | None:
        """Faults are kept and the reading goes on, so that the author sees them all at once."""
        try:
            return work()
        except Refusal as refusal:
            self.faults += refusal.under(*key).faults
            return None

    def document(self) -> Document:
        tree = self.tree
        keys = self.attempt(self._keys)
        lesson = self.attempt(lambda: self._lesson(keys)) if keys else None
        pages = tree.get("pages") if isinstance(tree.get("pages"), list) else None
        if pages and len(pages) > MOST_PAGES:
            raise Refusal(Fault(f"pages is over the limit of {MOST_PAGES}", key=("pages",)))
        usual = _usual_pages(lesson, keys) if lesson and keys and not pages else []
        return self._document(keys, lesson, pages or usual)

    def _document(
        self, keys: LessonKeys | None, lesson: Lesson | None, pages: list[Any]
    ) -> Document:
        leaves = [
            self.attempt(lambda: self._leaf(page, keys, lesson), "pages", n)  # noqa: B023
            for n, page in enumerate(pages)
        ]
        if self.faults or not (keys and lesson):
            raise Refusal(*self.faults)
        _check_size(leaf.lesson for leaf in leaves if leaf)
        numbered = (replace(leaf, key=("pages", n)) for n, leaf in enumerate(leaves) if leaf)
        return Document(self.path, self.tree, keys, lesson, tuple(numbered))

    def pretrained(self, prompt: Prompt) -> Document:
        """Until the model is here, one page that says so stands in for the lesson's own."""
        from tracer.course.pretrained_keys import pretrained, with_facts
        from tracer.pages.fetching import Awaited
        from tracer.pretrained.hub import NotHere

        keys, path = validate(LessonKeys, self.tree), self.path
        assert keys.pretrained
        on_pages = (name for page in keys.pages if isinstance(page, dict) for name in page)
        if own := NetworkKeys.model_fields.keys() & {*(self.tree.keys() - {"digits"}), *on_pages}:
            raise Refusal(Fault(f"a pretrained model takes no {min(own)}", key=(min(own),)))
        words: Words = "pencil" if keys.words == "pencil" else "standard"
        bare = Lesson(keys.title or harmless(path.stem), words, keys.digits)
        try:
            lesson, facts = pretrained(bare, keys.pretrained, prompt, path.parent)
        except NotHere as why:
            spec = Awaited.model_construct()
            spec._why = why
            leaf = Leaf("text", spec, bare, ("pretrained",))
            return Document(path, self.tree, keys, bare, (leaf,), prompt=prompt, awaits=why)
        pages = with_facts(list(keys.pages[:MOST_PAGES]), facts) if lesson.network.loss else []
        usual = {"trace": ["forward", "loss", "backward"]}
        return replace(self._document(keys, lesson, pages or [usual]), prompt=prompt)

    def _keys(self) -> LessonKeys:
        keys = validate(LessonKeys, self.tree)
        if keys.tensors and self.arrays is None:
            from tracer.course.tensors import read_tensors  # numpy

            try:
                path = self.path.parent / keys.tensors.file
                self.arrays = read_tensors(path, keys.tensors.sha256)
            except Refusal as refusal:
                raise refusal.under("tensors") from None
        return self._with_stored(keys)

    def _with_stored(self, keys: K) -> K:
        if not any(entry.stored for entry in keys.model.values()):
            return keys
        return keys.model_copy(update={"model": with_stored(keys.model, self.arrays or {})})

    def _lesson(self, keys: LessonKeys) -> Lesson:
        if not (keys.layers or keys.model or keys.pages):
            raise Refusal(
                "a lesson needs `layers`, a `model` or `pages`; `tracer new FILE` shows how"
            )
        lesson = assemble(keys, self.tree, self.path.parent)
        if not lesson.data:
            for key in ("expect", "ask", "pin"):
                for name in keys.pinned if key == "pin" else getattr(keys, key):
                    self.attempt(lambda: _check_name(lesson, name), key, name)  # noqa: B023
        title = keys.title or harmless(self.path.stem)
        return replace(
            lesson, title=title, words="pencil" if keys.words == "pencil" else "standard"
        )

    def _leaf(self, page: Any, keys: LessonKeys | None, lesson: Lesson | None) -> Leaf | None:
        kind = _kind_of(page)
        own = {name: page[name] for name in NetworkKeys.model_fields if name in page}
        rest = {name: value for name, value in page.items() if name not in own}
        spec = validate(spec_for(kind), rest, NetworkKeys.model_fields)
        page_keys = validate(NetworkKeys, own) if own else None
        if not (keys and lesson):
            return None
        if page_keys:
            changed = _page_lesson(keys, self._with_stored(page_keys), page, self.path.parent)
            lesson = replace(changed, title=lesson.title, words=lesson.words)
        return Leaf(kind, spec, lesson)


def _check_size(lessons: Iterable[Lesson]) -> None:
    """Pages that bring networks of their own add up."""
    by_hand = {id(x): x for x in lessons if x.has_network and not x.follows_table_rule}
    if sum(map(products, by_hand.values())) > 2 * MOST_PRODUCTS:
        limit = f"{2 * MOST_PRODUCTS:,} weights × examples"
        raise Refusal(Fault(f"the pages' networks pass the limit of {limit}", key=("pages",)))


def _check_name(lesson: Lesson, name: str) -> None:
    """That it exists. An update's own numbers are left until they are wanted."""
    bare, _, update = name.partition("@")
    if update and not (update.isdecimal() and len(update) < 10):
        bare = name
    elif update and "#" in bare:
        bare = bare.partition("#")[0]
    Scope(lesson).matrix(bare)


def _kind_of(page: Any) -> str:
    if not isinstance(page, dict):
        raise Refusal(f"a page needs a kind, as in `- text: …`; use one of {', '.join(KINDS)}")
    kinds = [kind for kind in KINDS if kind in page]
    if len(kinds) > 1:
        raise Refusal(f"this page is both {kinds[0]} and {kinds[1]}; start each with its own dash")
    if not kinds and page.keys() & {"question", "wrong_line"}:
        raise Refusal("a question is a passage; put it under a page's `text`, `intro` or `say`")
    if not kinds:
        raise Refusal(f"this page has no kind; {suggestion(next(iter(page), ''), KINDS)}")
    return kinds[0]


def _page_lesson(keys: NetworkKeys, own: NetworkKeys, page: Mapping, folder: Path) -> Lesson:
    """The file's keys, with the page's in their place. Names that no longer fit are let go."""
    changes = {name: getattr(own, name) for name in own.model_fields_set}
    if keys.training and own.training:
        typed = {name: getattr(own.training, name) for name in own.training.model_fields_set}
        changes["training"] = keys.training.model_copy(update=typed)
    if own.layers or own.model:
        changes = {"layers": (), "model": {}} | changes
    if own.model and not (own.examples or own.data or _reads_the_batch(own)):
        changes |= {"examples": (), "data": None, "input_names": ()}
    if own.model or (own.layers and keys.model):
        changes = {"loss": None} | changes
    if own.examples or own.data:
        changes = {"examples": (), "data": None} | changes
    if own.examples and len(own.examples[0].inputs) != len(keys.input_names):
        changes.setdefault("input_names", ())
    if own.layers and keys.layers and _exit(own) != _exit(keys):
        changes = {"output_names": (), "classes": (), "loss": None} | changes
    return assemble(keys.model_copy(update=changes), page, folder)


def _reads_the_batch(keys: NetworkKeys) -> bool:
    """A page's own model takes the lesson's examples only if it has a use for them."""
    formulas = (entry.formula for entry in entries_of(keys.model) if entry.formula)
    names = {tensor.name.partition("_")[0] for x in formulas for tensor in tensors_in(x)}
    return not names.isdisjoint({"X", "Y"} - keys.model.keys())


def _exit(keys: NetworkKeys) -> tuple[int | None, str]:
    last = keys.layers[-1]
    return len(last.weights or ()) or last.units, last.activation


def _usual_pages(lesson: Lesson, keys: LessonKeys) -> list[dict[str, Any]]:
    if lesson.data:
        return [{"train": {}}]
    # A model's cells that are only picked or reshaped get lines if they are asked for.
    moved = [name for name in keys.ask if lesson.model and not name.startswith("d")]
    if not lesson.network.loss:
        return [{"trace": "forward", "include": list(keys.ask) if lesson.model else []}]
    updates = lesson.training.epochs * lesson.batches_in_epoch
    if updates > MOST_PENCIL_UPDATES or updates * products(lesson) > MOST_REPEATED_PRODUCTS:
        updates = 1
    # Slopes that a trace would skip are written if the author names them.
    named = [name for name in (*keys.ask, *keys.expect) if name.startswith("d")] + moved
    return [{"trace": "all", "updates": str(updates), "include": named}, {"algebra": "gradients"}]
