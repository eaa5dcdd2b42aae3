"""Reading and writing users' files."""

from __future__ import annotations

import math
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tracer.refusal import Fault, Refusal


def read_bytes(path: Path, most_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > most_bytes
            content = b"" if too_large else file.read(most_bytes + 1)
    except OSError as error:
        cause = "this is a folder, not a file" if path.is_dir() else error.strerror
        raise Refusal(Fault(f"cannot be read: {cause}", str(path))) from None
    if too_large or len(content) > most_bytes:
        raise Refusal(Fault(f"is over the limit of {most_bytes // 10**6:,} MB", str(path)))
    return content


def decode(content: bytes, path: Path) -> str:
    """Text from UTF-8, from UTF-16 or UTF-32 with a byte order mark, or from Windows-1252."""
    if b"\0" not in content:
        with suppress(UnicodeDecodeError):  # as most files are, so a first frame imports no more
            return content.decode("utf-8-sig")
    from charset_normalizer import from_bytes

    # Statistics misjudge short texts. A one-byte sample leaves only "does all of it decode?".
    match = from_bytes(
        content,
        cp_isolation=["utf_8", "utf_16", "utf_32", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise Refusal(Fault("is binary, not text; save it as plain text (UTF-8)", str(path)))
    return str(match)


def write_whole(path: Path, content: bytes | Iterable[bytes], *, overwrite: bool) -> None:
    """Write all of the file or none of it. A failure leaves an existing file as it was."""
    chunks = [content] if isinstance(content, bytes) else content
    try:
        if path.exists() and not path.is_file() and not path.is_dir():
            with path.open("wb") as device:  # It holds nothing to lose, and must stay.
                device.writelines(chunks)
        elif overwrite or not os.path.lexists(path):
            with _drafted(target := Path(os.path.realpath(path)), chunks) as draft:
                draft.replace(target)
        else:
            raise Refusal(Fault("already exists; choose another name", str(path)))
    except OSError as error:
        raise Refusal(Fault(f"cannot be written: {error.strerror}", str(path))) from None


def write_together(files: Mapping[Path, bytes], *, overwrite: bool) -> None:
    """Files that belong together. None is put in its place until all are on the disk."""
    path = Path()
    try:
        with ExitStack() as drafts:
            ready = {}
            for path, content in files.items():
                if os.path.lexists(path) and not (overwrite and path.is_file()):
                    raise Refusal(Fault("already exists; choose another name", str(path)))
                target = Path(os.path.realpath(path))
                ready[target] = drafts.enter_context(_drafted(target, [content]))
            for path, draft in ready.items():
                draft.replace(path)
    except OSError as error:
        raise Refusal(Fault(f"cannot be written: {error.strerror}", str(path))) from None


def tensors_beside(lesson: Path) -> Path:
    """Where a saved lesson's large weights go."""
    return lesson.parent / f"{lesson.stem}.safetensors"


@contextmanager
def _drafted(target: Path, chunks: Iterable[bytes]) -> Iterator[Path]:
    draft = target.parent / f".{os.urandom(6).hex()}.part"
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        if os.path.lexists(draft):
            draft.unlink()
