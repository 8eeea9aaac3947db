"""The form in which a chapter's outputs hold its results."""

import ast
import base64
import json
import math
import re
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from driftbandits.errors import InputError
from driftbandits.stats import Estimate

FORMAT = 1
NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
VEGA_LITE = "application/vnd.vegalite.v5+json"  # the newest that JupyterLab 4 draws by itself


def plain(value: Any, digits: int = 12) -> Any:
    """A value as JSON can hold it. What is not finite is null."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Estimate):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): plain(each, digits) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [plain(each, digits) for each in value]
    if isinstance(value, float):
        return float(f"{value:.{digits}g}") if math.isfinite(value) else None
    return value if isinstance(value, int | str | None) else str(value)


def stable_name(name: Any) -> str:
    """A name that is safe in a link and as a file's name."""
    if not (isinstance(name, str) and re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", name)):
        raise InputError(
            f"{name!r:.60} cannot be a name; use small letters, digits and hyphens, "
            "as in 'regret-curves'"
        )
    return name


def as_json(header: list[Any], body: Any) -> str:
    return json.dumps(plain({"columns": header, "rows": body}), ensure_ascii=False)


def packed(text: str) -> str:
    """A drawing, small enough to ride in a notebook."""
    return base64.b64encode(zlib.compress(text.encode())).decode()


def unpacked(text: str) -> str:
    return zlib.decompress(base64.b64decode(text)).decode()


def spelled(value: Any) -> str:
    """A value as `-p` would take it."""
    if value is None:
        return "default"
    return value if isinstance(value, str) else json.dumps(plain(value, 17), ensure_ascii=False)


def assignments(statements: list[ast.stmt]) -> dict[str, tuple[ast.expr, ast.expr | None]]:
    """Each name's first assignment: its expression and its annotation."""
    found: dict[str, tuple[ast.expr, ast.expr | None]] = {}
    for node in statements:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                if isinstance(target, ast.Name):
                    found.setdefault(target.id, (node.value, getattr(node, "annotation", None)))
    return found
