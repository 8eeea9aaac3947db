"""A hash of the code that simulates. Machine code and cached runs are filed under it."""

import hashlib
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from driftbandits.folders import PACKAGE

SIMULATION = ("marks", "twofold", "policy", "world", "loop", "compiler", "decaying", "evolving")


def hash_sources(package: Path) -> str:
    digest = hashlib.sha256()
    for library in "numpy", "numba":
        with suppress(PackageNotFoundError):
            digest.update(version(library).encode())
    for name in SIMULATION:
        for path in sorted([*package.glob(f"{name}.py"), *package.glob(f"{name}/**/*.py")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()


# Taken at import, so that it describes the code that is running even if a file is edited later.
FINGERPRINT = hash_sources(PACKAGE)
