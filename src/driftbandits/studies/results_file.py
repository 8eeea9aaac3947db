"""Long runs kept with the project as per-run rows. docs/results.md describes the format."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pandas as pd

from driftbandits.engine.results import TOTALS
from driftbandits.errors import InputError
from driftbandits.files import write_atomically
from driftbandits.folders import RESULTS

FORMAT = 1
DECIMALS = 6


def rounded(value: float) -> float:
    """The value as a stored file gives it back."""
    return float(f"{value:.{DECIMALS}f}")


def save(name: str, rows: pd.DataFrame, about: dict[str, Any], folder: Path = RESULTS) -> None:
    versions = {package: version(package) for package in ("driftbandits", "numba", "numpy")}
    header = json.dumps({"format": FORMAT, **about, "versions": versions})
    table = rows.to_csv(index=False, float_format=f"%.{DECIMALS}f", lineterminator="\n")
    write_atomically(folder / f"{name}.csv", f"# {header}\n{table}".encode())


def load(name: str, folder: Path = RESULTS) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The rows, and the header that says how they were made."""
    with (folder / f"{name}.csv").open(encoding="utf-8") as file:
        about = json.loads(file.readline().removeprefix("#"))
        if about["format"] > FORMAT:
            raise InputError(f"{name}.csv has format {about['format']}; upgrade driftbandits")
        return pd.read_csv(file, converters=dict.fromkeys(TOTALS, float)), about
