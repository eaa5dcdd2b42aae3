"""Reading a safetensors file in place: a header of JSON, and then raw numbers."""

from __future__ import annotations

import json
import mmap
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from tracer.refusal import Fault, Refusal

_FLOATS = {"F16": "<f2", "F32": "<f4", "F64": "<f8"}
_LONGEST_HEADER = 100_000_000


def mapped_tensors(path: Path) -> dict[str, np.ndarray[Any, Any]]:
    """Its tensors of floats. The safetensors library would copy each one into memory."""
    try:
        with path.open("rb") as file:
            cells = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        start = 8 + min(int.from_bytes(cells[:8], "little"), _LONGEST_HEADER)
        header = json.loads(cells[8:start])
        header.pop("__metadata__", None)
        return {
            name: np.frombuffer(
                cells, _FLOATS[x["dtype"]], prod(x["shape"]), start + x["data_offsets"][0]
            ).reshape(x["shape"])
            for name, x in header.items()
            if x["dtype"] in _FLOATS
        }
    except OSError as error:
        raise Refusal(Fault(f"cannot be read: {error.strerror or error}", str(path))) from None
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError):
        raise Refusal(
            Fault("this is not a whole safetensors file; get it again", str(path))
        ) from None
