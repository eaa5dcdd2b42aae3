"""Which of a sheet's tensors read which."""

from __future__ import annotations

from collections.abc import Container, Iterable
from functools import cached_property

from tracer.core.tree import Sheet, Tensor, tensors_in

_DEEPEST_RECURSION = 80  # formula nodes, from one cell back to the given numbers


class Links:
    """A sheet is in order: each rule reads only given tensors and earlier ones."""

    def __init__(self, sheet: Sheet) -> None:
        self.sources = {tensor: tensors_in(rule) for tensor, rule in sheet.items()}
        self.position = {tensor: position for position, tensor in enumerate(sheet)}
        self._sheet = sheet

    @cached_property
    def deep(self) -> set[Tensor]:
        """The tensors too far from the given ones to be found by recursion."""
        depth: dict[Tensor, int] = {}
        for tensor, rule in self._sheet.items():
            below = (depth.get(source, 0) for source in self.sources[tensor])
            depth[tensor] = rule.height + max(below, default=0)
        return {tensor for tensor, nodes in depth.items() if nodes > _DEEPEST_RECURSION}

    def behind(self, *tensors: Tensor, done: Container[object] = ()) -> list[Tensor]:
        """The worked tensors that these rest on, in order, as far back as any that are `done`."""
        found, waiting = set[Tensor](), list(tensors)
        while waiting:
            for source in self.sources.get(waiting.pop(), ()):
                if source in self.sources and source not in found and source not in done:
                    found.add(source)
                    waiting.append(source)
        return sorted(found, key=self.position.__getitem__)

    def reached_from(self, tensors: Iterable[Tensor]) -> set[Tensor]:
        """These tensors, and all that rest on them."""
        reached = set(tensors)
        for tensor, sources in self.sources.items() if reached else ():
            if not reached.isdisjoint(sources):
                reached.add(tensor)
        return reached
