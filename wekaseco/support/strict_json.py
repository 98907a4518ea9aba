"""JSON in which no field may be given twice. Python's own reader would keep the last, without a word."""

import json
from typing import Any


class RepeatedField(Exception):
    """Its text names the field."""


def loads(text: str, **options: Any) -> Any:
    return json.loads(text, object_pairs_hook=_without_repeats, **options)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise RepeatedField(f"the field {key[:60]!r} is given twice")
        fields[key] = value
    return fields
