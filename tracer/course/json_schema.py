"""The JSON Schema of a lesson file, made from the same models that read one."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from tracer.course.schema import MOST_PAGES, LessonKeys, NetworkKeys
from tracer.pages.fields import Keys
from tracer.pages.kinds import KINDS, spec_for


class _AsTyped(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def encode_default(self, dft: Any) -> Any:
        if isinstance(dft, Keys):
            dft.model_rebuild()  # before 2.14, pydantic cannot dump a model whose build is deferred
        if isinstance(dft, tuple):
            return list(map(self.encode_default, dft))
        return float(dft) if isinstance(dft, Decimal) else super().encode_default(dft)

    def function_before_schema(self, schema: Any) -> Any:
        """Before 2.14, pydantic forgets to define a model that a validator's input type names."""
        self.generate_inner(schema["schema"])
        return super().function_before_schema(schema)

    def model_field_schema(self, schema: Any) -> Any:
        """The loader takes a key with nothing after it as left out."""
        field = super().model_field_schema(schema)
        if "default" not in field:
            return field
        notes = {name: field.pop(name) for name in ("default", "description") if name in field}
        return notes | {"anyOf": [field, {"type": "null"}]}


def lesson_schema() -> dict[str, Any]:
    models: list[type[Keys]] = [LessonKeys, NetworkKeys, *map(spec_for, KINDS)]
    references, schema = models_json_schema(
        [(model, "validation") for model in models], schema_generator=_AsTyped
    )
    parts = schema["$defs"]
    lesson, network, *specs = (
        parts.pop(references[model, "validation"]["$ref"].rpartition("/")[2]) for model in models
    )
    shared = {name: {"$ref": f"#/properties/{name}"} for name in network["properties"]}
    for kind, spec in zip(KINDS, specs, strict=True):
        parts[f"{kind}_page"] = spec | {
            "title": f"{kind} page",
            "properties": shared | spec["properties"],
            "required": [kind],
        }
    # With if and then, an editor reports the faults of the kind that was meant, and of no other.
    page = {
        "type": "object",
        "oneOf": [{"required": [kind]} for kind in KINDS],
        "properties": {k: {"$ref": f"#/$defs/{k}_page/properties/{k}"} for k in KINDS},
        "allOf": [{"if": {"required": [k]}, "then": {"$ref": f"#/$defs/{k}_page"}} for k in KINDS],
    }
    lesson["properties"]["pages"]["anyOf"][0] |= {"items": page, "maxItems": MOST_PAGES}
    title = "Pencil Trace lesson"
    return {"$schema": _AsTyped.schema_dialect, **lesson, "title": title, "$defs": parts}
