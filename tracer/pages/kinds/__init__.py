"""The kinds of page. Each is one module here, named for its key, with a `Spec` that builds it."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from tracer.pages.page import PageSpec

KINDS = tuple(module.name for module in iter_modules([str(Path(__file__).parent)]))


def spec_for(kind: str) -> type[PageSpec]:
    spec: type[PageSpec] = import_module(f"{__name__}.{kind}").Spec
    return spec
