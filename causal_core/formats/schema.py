"""The study file's JSON Schema, made from the types that read it. Running this module prints it."""

from __future__ import annotations

import json
from typing import Any

import msgspec

from causal_core.formats.study_file import VERSION, StudyFile
from causal_core.limits import MAX_DATASETS, MAX_LINKS, MAX_NAME_LENGTH, MAX_NODES


def study_schema() -> dict[str, Any]:
    definitions = msgspec.json.schema(StudyFile)["$defs"]
    for definition in definitions.values():
        definition.pop("description", None)  # The docstrings speak of Python, not of the file.
    file = definitions.pop("StudyFile")
    fields = file["properties"]
    fields["version"] = {"enum": [VERSION, None]}
    name = {"type": "string", "minLength": 1, "maxLength": MAX_NAME_LENGTH}
    fields["nodes"] |= {"items": name, "uniqueItems": True, "maxItems": MAX_NODES}
    for field, limit in (("edges", MAX_LINKS), ("bidirected", MAX_LINKS), ("data", MAX_DATASETS)):
        fields[field]["maxItems"] = limit
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **file,
        "title": f"Causal Canvas study file, version {VERSION}",
        "$defs": definitions,
    }


if __name__ == "__main__":
    print(json.dumps(study_schema(), indent=2))
