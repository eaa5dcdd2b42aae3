"""A copy of unsaved edits on the disk, which outlasts a closed terminal or a killed process."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from threading import Lock

from tracer.course.document import Document
from tracer.files import tensors_beside


class Draft:
    """Each open lesson has a file of its own, so that none replaces another's."""

    def __init__(self, lesson: Path) -> None:
        self.wanted: Document | None = None
        self._lesson, self._name = lesson, f"{os.urandom(6).hex()}.yaml"
        self._written: Document | None = None
        self._writing = Lock()

    @property
    def _folder(self) -> Path:
        from hashlib import sha256

        from tracer.tutor.progress import home_folder

        place = sha256(os.fsencode(self._lesson.resolve())).hexdigest()[:12]
        return home_folder() / "drafts" / f"{self._lesson.stem[:40]}-{place}"

    def write(self) -> None:
        """Bring the disk up to date with what is wanted. Any thread may."""
        with self._writing:
            if (document := self.wanted) is self._written:
                return
            path = self._folder / self._name
            if document:
                from tracer.course.save import save

                with suppress(OSError):  # saving gives the cause
                    path.parent.mkdir(parents=True, exist_ok=True)
                save(document, path, overwrite=True)
            else:
                remove(path)
            self._written = document

    def left_behind(self) -> Path | None:
        """The latest draft of this lesson from another sitting."""
        with suppress(OSError):
            others = [path for path in self._folder.glob("*.yaml") if path.name != self._name]
            return max(others, key=os.path.getmtime, default=None)
        return None


def remove(draft: Path) -> None:
    with suppress(OSError):
        draft.unlink()
        tensors_beside(draft).unlink(missing_ok=True)
        draft.parent.rmdir()  # if that was the last
