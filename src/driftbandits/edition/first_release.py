"""Give a notebook that version 0.1 executed the records that today's kit leaves."""

import ast
import contextlib
import re
from collections import Counter
from typing import Any

from driftbandits.edition import notes
from driftbandits.records.outputs import FORMAT, as_json, plain
from driftbandits.records.verdicts import WORDING

OUTCOMES = {words: outcome for scale in WORDING.values() for outcome, words in scale.items()}


def _value(text: Any) -> Any:
    with contextlib.suppress(ValueError, SyntaxError):
        return plain(ast.literal_eval(text))
    return text


def _table(text: str) -> str:
    lines = [line[2:-2] for line in text.splitlines() if line.startswith("| ")]
    header, _, *body = [[c.strip() for c in re.split(r"(?<!\\)\|", line)] for line in lines]
    return as_json(header, body)


def upgrade(notebook: Any) -> None:
    """It recorded no defaults, no estimates and none of a figure's numbers."""
    counts = Counter[str]()
    for output in notes.outputs(notebook):
        if "format" in (note := notes.note(output)):
            continue
        role, old = note["role"].replace("advice", "table"), note["details"]
        counts[role] += 1
        name = f"{role}-{counts[role]}"
        if role == "parameters":
            values = {key: _value(text) for key, text in old.items()}
            old = {"values": values, "defaults": {}, "changed": [], "settings": []}
        elif role == "finding":
            old = {"about": None, "text": old}
        elif role == "figure":
            old = {**old, "name": name, "data": "[]"}
        elif role == "table":
            old = {"name": name, "caption": "", "headline": note["role"] == "advice"}
            old["data"] = _table(output.data["text/markdown"])
        elif role == "claim":
            old = {**old, "id": name, "test": old["reading"], "shown_in": [], "estimates": []}
            old |= {"outcome": OUTCOMES.get(old["verdict"], "undecided")}
            old |= {"settings": [], "changed": []}
        note.update(format=FORMAT, role=role, details=old)
