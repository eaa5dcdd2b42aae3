"""The forward pass of an author's model on the paper: entry by entry, each with its own prose."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from tracer.content.blocks import Beat
from tracer.core.tree import Cell, Formula, Tensor, equals
from tracer.nn.custom import Custom
from tracer.nn.layers.layer import RESULT, part_of
from tracer.notation.authors import as_authors
from tracer.notation.typeset import inline
from tracer.pages.captions import Captions, Part
from tracer.pages.page import under
from tracer.steps.run import Run
from tracer.steps.stretch import Stretch
from tracer.steps.words import heading_of


class EntryBeats(list[Beat]):
    """Steps about an entry that are no lines of working. One that `is_whole` gives all of it."""

    def __init__(
        self, beats: list[Beat], table: Tensor, update: int, is_whole: bool = False
    ) -> None:
        super().__init__(beats)
        self.table, self.update, self.is_whole = table, update, is_whole


class ModelParts:
    def __init__(self, run: Run, captions: Captions) -> None:
        assert isinstance(run.network, Custom)
        self._run, self._model, self._captions = run, run.network, captions
        self.formulas = self._model.built(run.examples()).formulas
        self._subject = cache(self._subject)  # type: ignore[method-assign]

    def owner(self, table: Tensor, update: int = 0) -> str | None:
        """The entry whose formula a tensor is, or is part of."""
        return self._model.built(self._run.examples(update)).owners.get(table)

    def entries(
        self, stretches: Sequence[Stretch], update: int, phases: Collection[str], prose: bool
    ) -> Iterator[tuple[Tensor, list[Part]]]:
        """Each entry of these phases, with what the paper has for it."""
        built, owned = self._model.built(self._run.examples(update)), defaultdict(list)
        for stretch in stretches:
            owned[built.owners.get(stretch.tables[0])].append(stretch)
        for name, table in built.entries.items():
            if table.phase not in phases:
                continue
            with under("model", name):
                parts = self._entry(name, table, owned[name], update, prose)
            yield table, parts

    def _entry(
        self, name: str, table: Tensor, working: list[Stretch], update: int, prose: bool
    ) -> list[Part]:
        captions, parts = self._captions, list[Part](working)
        if name not in captions.keys:
            return parts
        if captions.keys[name].at_once:
            matrix, typed = self._run.written(update).whole(table), self.formulas.get(name)
            beat = captions.whole(name, matrix, typed and self._written(name), table.phase)
            parts = [EntryBeats([beat], table, update, is_whole=True)]
        if not prose:
            return parts
        return [
            part if isinstance(part, Stretch | EntryBeats) else EntryBeats(part, table, update)
            for part in captions.around(name, parts)
            if part
        ]

    def _written(self, name: str) -> Formula:
        return as_authors(self.formulas[name])

    def heading(self, cell: Cell, update: int) -> str | None:
        """An entry's formula stands over its working, unless the author gave it a title."""
        captions, table = self._captions, cell.table
        name = self.owner(table, update)
        if name is None or name not in captions.keys:
            return None
        if (part := part_of(table)) and part.kind != RESULT:
            title = captions.keys[name].title and part.layer.naming.result.name == name
            return heading_of(captions.title(name)) if title else None
        is_whole = table in captions.names or self._run.written(update).shapes[table] == (1, 1)
        subject = self._subject(name, None if is_whole else table)
        return captions.placed(subject, cell) if is_whole else subject

    def _subject(self, name: str, part: Tensor | None) -> str:
        captions, keys = self._captions, self._captions.keys[name]
        if part:
            goal = captions.say(keys.title) or inline(captions.tensors[name])
            return f"{inline(part)}, on the way to {goal}"
        if keys.title or keys.hide_formula:
            return heading_of(captions.title(name))
        return inline(equals(captions.tensors[name], self._written(name)))
