"""What is running a notebook: the software, its commit and the cells so far."""

import hashlib
import json
import platform
import subprocess
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from driftbandits.version import __version__

LIBRARIES = ("numba", "numpy", "scipy", "pandas", "matplotlib")
STAMP = "commit.txt"  # in a wheel, beside this file


def checkout_commit(root: Path) -> str | None:
    """The commit of the repository whose top is `root`, never of one that merely holds it."""
    describe = ["describe", "--always", "--abbrev=12", "--exclude=*", "--dirty=, with changes"]
    try:
        command = ["git", "--git-dir=.git", *describe]
        found = subprocess.run(command, cwd=root, capture_output=True, text=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return found.stdout.strip()


def commit() -> str | None:
    here = Path(__file__).parent
    if (here / STAMP).is_file():
        return (here / STAMP).read_text(encoding="utf-8")
    return checkout_commit(here.parents[2]) if here.parents[1].name == "src" else None


def versions() -> dict[str, str | None]:
    ours = {"driftbandits": __version__, "commit": commit(), "python": platform.python_version()}
    return ours | {name: version(name) for name in LIBRARIES}


def digest(sources: Iterable[str]) -> str:
    """A fingerprint of code cells, by which an edit after the run is noticed."""
    cells = [source.strip() for source in sources if source.strip()]
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()[:16]
