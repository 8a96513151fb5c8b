"""The spec's JSON Schema, for editors. `python -m foldproof.spec.schema` prints it."""

import json
from typing import Any

from foldproof.spec.study import Spec


def json_schema() -> dict[str, Any]:
    """A spec that extends another gives only its changes, so it is held to a looser schema."""
    schema = Spec.model_json_schema()
    definitions = schema.pop("$defs") | {"Spec": schema}
    changes = {f"{name}Changes": _loosened(section) for name, section in definitions.items()}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "foldproof study protocol",
        "if": {"required": ["extends"]},
        "then": {"$ref": "#/$defs/SpecChanges"},
        "else": {"$ref": "#/$defs/Spec"},
        "$defs": definitions | changes,
    }


def _loosened(node: Any) -> Any:
    """No key is required, and null removes one."""
    if isinstance(node, list):
        return [_loosened(item) for item in node]
    if not isinstance(node, dict):
        return node
    loose: dict[str, Any] = {}
    for key, value in node.items():
        if key == "properties":
            loose[key] = {name: _or_null(field) for name, field in value.items()}
        elif key == "additionalProperties" and isinstance(value, dict):
            loose[key] = _or_null(value)
        elif key == "$ref":
            loose[key] = f"{value}Changes"
        elif key not in ("required", "discriminator"):
            loose["anyOf" if key == "oneOf" else key] = _loosened(value)
    return loose


def _or_null(node: Any) -> dict[str, Any]:
    return {"anyOf": [_loosened(node), {"type": "null"}]}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=1))
