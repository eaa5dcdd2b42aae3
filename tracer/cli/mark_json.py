"""One marked answer in JSON, for a student or for a class."""

from __future__ import annotations

from typing import Any

from tracer.classroom.marking import Marked


def as_json(marked: Marked) -> dict[str, Any]:
    """Only what sets an answer apart from plain right or wrong is added."""
    judgement = marked.judgement
    entry: dict[str, Any] = {"right": judgement.outcome == "right", "mistakes": judgement.mistakes}
    if judgement.outcome in ("carried", "coarse"):
        entry[judgement.outcome] = True
    if judgement.sources:
        entry["from"] = judgement.sources
    return entry
