"""The reader of saved comparisons. An input is JSON of `about` and the arrays, and is packed here."""

import io
import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from mutating import mutate_json
from target import FILES, Target, as_file

from wekaseco import WekasecoError, load_comparison

EVERY = 25  # of the rows of the seed's file, one in this many is kept


def check_comparison(data: bytes) -> None:
    comparison = load_comparison(as_file(".npz", _packed(data)))
    assert str(comparison)
    assert comparison.to_latex()
    with suppress(WekasecoError):
        comparison.to_csv("again.csv")
    comparison.save("again.npz")


def _packed(data: bytes) -> bytes:
    """An input of another form is the file itself."""
    content = io.BytesIO()
    try:
        document = json.loads(data)
        about = np.frombuffer(json.dumps(document["about"]).encode(), np.uint8)
        arrays = {name: np.array(values) for name, values in document["arrays"].items()}
        np.savez(content, **arrays | {"about": about})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return data
    return content.getvalue()


def comparison_seeds() -> Iterator[bytes]:
    with np.load(FILES / "models" / "comparison-v1.npz") as stored:
        about = json.loads(stored["about"].tobytes())
        arrays = {name: _thinned(stored[name]) for name in stored if name != "about"}
    for trial in about["trials"]:
        trial["model"] = "else"
    yield json.dumps({"about": about, "arrays": arrays}).encode()
    for trial in about["trials"][:2]:
        about["trials"].append(trial | {"dataset": "other", "name": "other"})
    for name, values in list(arrays.items()):
        at, _, array = name.partition("/")
        arrays[f"{int(at) + 2}/{array}"] = values
    about["learners"].append("failing")
    about["failures"] = [
        {"dataset": name, "learner": "failing", "message": "no"} for name in ("wine", "other")
    ]
    for metric in ("accuracy", "log_loss", "conditions"):
        yield json.dumps({"about": about | {"metric": metric}, "arrays": arrays}).encode()


def _thinned(array: Any) -> list[Any]:
    return (array[:, ::EVERY] if array.shape[1] > EVERY else array).tolist()


TARGETS = {"comparison": Target(check_comparison, comparison_seeds, mutate_json, most_bytes=2**15)}
