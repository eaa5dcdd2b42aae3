"""A lesson as a Python object: its numbers, its steps, and the ways to look at it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tracer.api.steps import Step, Steps
from tracer.core.evaluate import Matrix
from tracer.core.held import ArrayMatrix
from tracer.core.shapes import spoken
from tracer.core.tree import Shape, Tensor
from tracer.course.document import Document
from tracer.nn.custom import Custom
from tracer.pages.kinds.trace import Spec as TraceSpec
from tracer.pages.scope import Scope
from tracer.pages.worked import WorkedPage
from tracer.refusal import Refusal, counted, suggestion
from tracer.steps.run import Run, run_of


class Numbers:
    """One tensor, or one cell. Each array is worked out when it is first read, and is a copy."""

    def __init__(self, name: str, shape: Shape, read: Callable[[bool], Matrix]) -> None:
        self.name, self.shape, self._read = name, shape, read

    @cached_property
    def exact(self) -> NDArray[np.float64]:
        """With nothing rounded."""
        return np.array(self._read(True), float).reshape(self.shape)

    @cached_property
    def written(self) -> NDArray[np.float64]:
        """As the paper has it."""
        return np.array(self._read(False), float).reshape(self.shape)

    def __repr__(self) -> str:
        written, exact = (np.array2string(x, prefix=" " * 9) for x in (self.written, self.exact))
        return f"{self.name}: {spoken(self.shape)}\nwritten  {written}\nexact    {exact}"


def _side_by_side(name: str, parts: Sequence[Numbers]) -> Numbers:
    def read(exact: bool) -> Matrix:
        joined = np.concatenate([x.exact if exact else x.written for x in parts], -1)
        return ArrayMatrix(np.atleast_2d(joined))

    return Numbers(name, (*parts[0].shape[:-1], sum(x.shape[-1] for x in parts)), read)


class Trace:
    """What `tracer.trace` and `tracer.load` return."""

    __iter__ = None  # or Python would count up through `__getitem__`

    def __init__(self, document: Document) -> None:
        self._document, self._lesson = document, document.lesson

    @cached_property
    def _run(self) -> Run:
        return run_of(self._lesson)

    @cached_property
    def _pages(self) -> list[tuple[int, WorkedPage]]:
        """Those that have arithmetic. A lesson that only trains has its first batch's."""
        document = self._document
        quick = (n for n, x in enumerate(document.leaves) if x.kind == "row" or not x.spec.slow)
        pages = [(n + 1, x) for n in quick if isinstance(x := document.page(n), WorkedPage)]
        if pages or not self._lesson.has_network:
            return pages
        return [(0, TraceSpec().build(self._lesson))]

    @cached_property
    def steps(self) -> Sequence[Step]:
        """Every line of arithmetic. None is made until it is read."""
        return Steps(self._pages)

    @property
    def names(self) -> list[str]:
        """The whole tensors of the forward pass, in order."""
        if not self._lesson.has_network:
            return [name for _, page in self._pages for name in page.scope.own if " " not in name]
        if isinstance(model := self._lesson.network, Custom):
            return list(model.built(self._run.examples()).entries)
        layers = self._lesson.dense.layers
        inside = (f"{x}{k.number}" for k in layers for x in "WBZA" if x != "B" or k.biased)
        return ["X", *inside, "output", *(["loss"] if model.loss else [])]

    def __getitem__(self, name: str) -> Numbers:
        """An entry, a quantity or a matrix, by any name that `tracer values` takes."""
        if not isinstance(name, str):
            raise Refusal(f'a trace takes a name, as in t["loss"]; a step is t.steps[{name!r}]')
        try:
            return self._numbers(name, self._spelt(name))
        except Refusal:
            on_pages = (page.scope for _, page in self._pages) if self._has_work else ()
            if scope := next((x for x in on_pages if name in x.own or x.own_cell(name)), None):
                return Numbers(name, scope.shape(name), partial(scope.matrix, name))
            raise

    def __contains__(self, name: str) -> bool:
        try:
            self[name]
        except Refusal:
            return False
        return True

    def grad(self, name: str) -> Numbers:
        """The derivative of the loss by a parameter, or by any other tensor, in its shape."""
        if not self._run.network.loss:
            raise Refusal("this trace has no target and no loss, so it has no gradients")
        if parts := self._parts(name):
            return _side_by_side(f"d{name}", list(map(self.grad, parts)))
        spelt = self._spelt(name)
        self._numbers(name, spelt)  # refuses an unknown name as it was typed
        if not (self._lesson.model and (found := self._run.tensor(spelt))):
            return self._numbers(f"d{spelt}", f"d{spelt}")
        if found[0].gradient not in self._run.exact(found[1]).sheet:
            raise Refusal(f"the backward pass does not go through {name}")
        return self._whole(f"d{spelt}", found[0].gradient, found[1])

    @property
    def _has_work(self) -> bool:
        return any(leaf.kind == "work" for leaf in self._document.leaves)

    def _parts(self, name: str) -> list[str]:
        """The entries that one of a framework's tensors is cut into, if there are several."""
        parts = [x for x, keys in self._lesson.captions.items() if name in keys.known_as]
        return parts if len(parts) > 1 else []

    def _spelt(self, name: str) -> str:
        """As the lesson has it."""
        bare, at, update = name.partition("@")
        if bare == "output" and self._lesson.layers:
            bare = f"A{len(self._lesson.layers)}"
        return self._known_as.get(bare, bare) + at + update

    @cached_property
    def _known_as(self) -> dict[str, str]:
        entries = self._lesson.captions
        others = {other: name for name, keys in entries.items() for other in keys.known_as}
        return others | {name: name for name in entries}

    def _numbers(self, name: str, spelt: str) -> Numbers:
        if parts := self._parts(name):
            return _side_by_side(name, [self._numbers(x, x) for x in parts])
        scope = Scope(self._lesson)
        if not (found := self._run.tensor(spelt)):
            if others := [x for x in self._known_as if "." in spelt and "." in x]:
                raise Refusal(f'there is no "{name}" in this model; {suggestion(name, others)}')
            self._run.locate(self._run.quantity(spelt))
            return Numbers(name, (), partial(scope.matrix, spelt))
        if found[0] not in self._run.exact(found[1]).shapes:
            raise Refusal(f"there is no {name} in this lesson's network")
        return self._whole(name, *found)

    def _whole(self, name: str, tensor: Tensor, update: int) -> Numbers:
        def read(exact: bool) -> Matrix:
            return (self._run.exact if exact else self._run.written)(update).whole(tensor)

        return Numbers(name, self._run.shape(tensor, update), read)

    def show(self) -> None:
        """Open the app, and return when it is closed. In a notebook, show the web page."""
        from tracer.api.showing import show

        show(self._document, self)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write a lesson file. One that exists is replaced only if `overwrite` is true."""
        from tracer.course.save import save

        save(self._document, Path(path).expanduser(), overwrite=overwrite)

    def _repr_html_(self) -> str:
        from tracer.api.showing import framed

        return framed(self._document)

    def __repr__(self) -> str:
        return f"<Trace of {self._document.title}: {counted(len(self._document.leaves), 'page')}>"
