"""A model's files: in a folder, in the Hugging Face hub's cache, or downloaded when asked."""

from __future__ import annotations

import errno
import logging
import os
import re
import shutil
import warnings
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from tracer.refusal import Refusal

FILES = ("config.json", "tokenizer.json", "model.safetensors")
MEGABYTES = {"openai-community/gpt2": 550, "distilbert/distilgpt2": 355}
_SHORT_NAMES = {name.partition("/")[2]: name for name in MEGABYTES}
_NAME = re.compile(r"\w[\w.-]{0,95}/\w[\w.-]{0,95}", re.ASCII)
_OWN_COPY = f"give `--model FOLDER` a folder with {', '.join(FILES[:-1])} and {FILES[-1]}"

Progress = Callable[[int, int], None]  # bytes of the weights so far, and in all


class NotHere(Refusal):
    """Something must be installed or downloaded first."""


class NotDownloaded(NotHere):
    def __init__(self, name: str) -> None:
        size = f" ({MEGABYTES[name]} MB)" if name in MEGABYTES else ""
        option = "" if name == _SHORT_NAMES["gpt2"] else f" --model {name}"
        super().__init__(
            f"{name}{size} is not downloaded yet; run `tracer gpt2 --download{option}`, "
            f"or {_OWN_COPY}"
        )
        self.name = name


def library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        said = "GPT-2 needs the extra `gpt`; run `pip install 'pencil-trace[gpt]'`"
        raise NotHere(said) from None


def cache_folder() -> Path:
    """Where huggingface_hub keeps its files. Importing it to ask would take longer than a pass."""
    home = os.getenv("HF_HOME") or f"{os.getenv('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    folder = os.getenv("HF_HUB_CACHE") or os.getenv("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
    return Path(os.path.expandvars(folder)).expanduser()


def folder_of(model: str) -> Path:
    """The folder of that path, or else the cached model of that name. Never touches the network."""
    if os.path.isdir(folder := Path(model)):  # noqa: PTH112
        if missing := [file for file in FILES if not (folder / file).is_file()]:
            never = "; a pickled file, such as pytorch_model.bin, is never opened"
            raise Refusal(f"{folder} has no {' or '.join(missing)}{never * (FILES[-1] in missing)}")
        return folder
    if not _NAME.fullmatch(name := _SHORT_NAMES.get(model, model)):
        known = " or ".join(MEGABYTES)
        raise Refusal(f'"{model[:80]}" is neither a folder nor a name on the hub, such as {known}')
    repository = cache_folder() / f"models--{name.replace('/', '--')}"
    try:
        folder = repository / "snapshots" / (repository / "refs" / "main").read_text().strip()
    except (OSError, ValueError):
        raise NotDownloaded(name) from None
    if not all((folder / file).is_file() for file in FILES):
        raise NotDownloaded(name)
    return folder


def download(name: str, progress: Progress, check: Callable[[Path], object]) -> None:
    """`check` sees the settings first, so that the wrong kind of model costs no wait."""
    hub, cache = library("huggingface_hub"), cache_folder()
    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)  # it would write over the app
    try:
        cache.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(cache).free < MEGABYTES.get(name, 0) * 10**6:
            raise OSError(errno.ENOSPC, "")
        for file in FILES:
            bar = _reporting(progress if file == FILES[-1] else lambda *_: None)
            with warnings.catch_warnings(action="ignore"):
                path = hub.hf_hub_download(name, file, cache_dir=cache, tqdm_class=bar)
            if file == FILES[0]:
                check(Path(path))
    except Refusal:
        raise
    except Exception as error:  # The disk, the network and the hub each have their own.
        raise Refusal(f"{name} could not be downloaded: {_advice(name, error)}") from None


def _reporting(progress: Progress) -> type:
    class Bar(library("huggingface_hub.utils").tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})
            self._done, self._size = options.get("initial") or 0, options.get("total") or 0

        def update(self, n: float | None = 1) -> None:
            self._done += int(n or 0)
            progress(self._done, self._size)

    return Bar


def _advice(name: str, error: BaseException) -> str:
    causes = list(_causes(error))
    numbers, cache = {getattr(x, "errno", None) for x in causes}, cache_folder()
    statuses = {getattr(getattr(x, "response", None), "status_code", None) for x in causes}
    elsewhere = "set HF_HOME to a folder"
    if numbers & {errno.ENOSPC, errno.EDQUOT} or "no space left" in str(error).lower():
        size = f"{MEGABYTES[name]} MB" if name in MEGABYTES else "more room"
        return f"{cache} needs {size}; free some space, or {elsewhere} on another disk"
    if numbers & {errno.EACCES, errno.EROFS, errno.ENOTDIR, errno.EEXIST}:
        return f"{cache} cannot be written to; {elsewhere} that can"
    if any(type(x).__name__ == "OfflineModeIsEnabled" for x in causes):
        return f"HF_HUB_OFFLINE is set; unset it, or {_OWN_COPY}"
    if statuses & {401, 403, 404}:
        return f"the hub has no open model of that name with {', '.join(FILES)}; check the name"
    return f"{type(causes[-1]).__name__}; check the connection and try again, or {_OWN_COPY}"


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
