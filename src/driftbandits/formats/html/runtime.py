"""Python for the playgrounds: fetched once, checked against its pins, and written as scripts.

A page that is opened from a folder may load scripts, but may not read files.
"""

import base64
import gzip
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from driftbandits.files import checksum, write_atomically
from driftbandits.folders import PACKAGE, THEME

PINS = THEME / "playground" / "pins.sha256"
WORKER = THEME / "playground" / "worker.js"
PLATFORM = "--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"
FORMAT = 1  # of the cached script
_NEVER_RUN = re.compile(r"/(tests|f2py|include|_examples)/|\.(pyi|pxd|a)$")


class Unavailable(Exception):
    """Why, and what to do."""


def _pins() -> dict[str, str]:
    return {name: digest for digest, name in map(str.split, PINS.read_text("utf-8").splitlines())}


def _fetch(folder: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise Unavailable("install npm, which comes with Node.js, and build again")
    pyodide, *wheels = ("==".join(name.removesuffix(".tgz").split("-")[:2]) for name in _pins())
    commands = {
        "npm": [npm, "pack", pyodide.replace("==", "@"), "--ignore-scripts"],
        "pip": [sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:"],
    }
    commands["npm"] += ["--fetch-retries=0", "--fetch-timeout=20000"]
    commands["pip"] += [*PLATFORM, "--retries=0", "--disable-pip-version-check", *wheels]
    for tool, command in commands.items():
        if subprocess.run(command, cwd=folder, capture_output=True).returncode:
            raise Unavailable(f"build again where {tool} can reach its registry")
    for name, digest in _pins().items():
        if checksum(folder / name) != digest:
            raise Unavailable(f"use a registry that has {name} with its pinned SHA-256")


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    """With no times, so that the same files give the same bytes."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _script(files: dict[str, bytes]) -> bytes:
    texts = {name: base64.b64encode(content).decode() for name, content in files.items()}
    return f"Object.assign((window.pythonFiles ??= {{}}), {json.dumps(texts)});\n".encode()


def _packed(folder: Path) -> bytes:
    pyodide, *wheels = _pins()
    with tarfile.open(folder / pyodide) as archive:
        parts = {
            Path(member.name).name: content.read()
            for member in archive
            if (content := archive.extractfile(member))
        }
    wanted = "pyodide.mjs", "pyodide.asm.mjs", "pyodide-lock.json", "python_stdlib.zip"
    files = {name: parts[name] for name in wanted}
    files["pyodide.asm.wasm.gz"] = gzip.compress(parts["pyodide.asm.wasm"], 6, mtime=0)
    libraries = []
    for name in wheels:
        with zipfile.ZipFile(folder / name) as wheel:
            libraries += [(n, wheel.read(n)) for n in wheel.namelist() if not _NEVER_RUN.search(n)]
    return _script(files | {"libraries.zip": _zipped(libraries)})


def _runtime() -> bytes:
    """Its name in the cache ends with its checksum, so a damaged copy is fetched again."""
    folder = user_cache_path("driftbandits") / "python" / f"{FORMAT}-{checksum(PINS):.16}"
    for path in folder.glob("*.js"):
        if checksum(path) == path.stem:
            return path.read_bytes()
    with tempfile.TemporaryDirectory() as scratch:
        _fetch(Path(scratch))
        script = _packed(Path(scratch))
    with suppress(OSError):  # the next build will fetch it again
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / f"{hashlib.sha256(script).hexdigest()}.js", script)
    return script


def write_runtime(static: Path) -> bool:
    """Whether it could be had. If not, one line says how to get it."""
    try:
        (static / "python.js").write_bytes(_runtime())
    except Unavailable as remedy:
        print(f"Note: the playgrounds are plain cells. To get them, {remedy}.", file=sys.stderr)
        return False
    modules = {p.relative_to(PACKAGE.parent): p for p in sorted(PACKAGE.rglob("*.py"))}
    # A wheel keeps the book under `sources`, with its solutions.
    package = [
        (n.as_posix(), p.read_bytes()) for n, p in modules.items() if n.parts[1] != "sources"
    ]
    ours = {"driftbandits.zip": _zipped(package), "worker.js": WORKER.read_bytes()}
    (static / "driftbandits.js").write_bytes(_script(ours))
    return True
