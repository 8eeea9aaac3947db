"""Fetching Python for the page. Stand-ins play npm and pip, so nothing here needs a network."""

import base64
import hashlib
import io
import json
import subprocess
import tarfile
import zipfile

import pytest
from bs4 import BeautifulSoup

from driftbandits.book.contents import Book
from driftbandits.cli import main
from driftbandits.formats.html import runtime

PYODIDE = "pyodide.mjs pyodide.asm.mjs pyodide-lock.json python_stdlib.zip pyodide.asm.wasm"


class Registry:
    def __init__(self):
        with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
            for name in PYODIDE.split():
                archive.addfile(tarfile.TarInfo(f"package/{name}"))
        wheel = runtime._zipped([("some/__init__.py", b""), ("some/tests/big.py", b"")])
        self.files = {"pyodide-1.2.tgz": packed.getvalue(), "some-3.4-py3-none-any.whl": wheel}
        self.asked, self.status = [], 0

    def run(self, command, cwd, **_):
        self.asked.append(command)
        for name, content in self.files.items():
            (cwd / name).write_bytes(content)
        return subprocess.CompletedProcess(command, self.status)


@pytest.fixture
def registry(tmp_path, monkeypatch):
    made, pins = Registry(), tmp_path / "pins"
    pins.write_text(
        "".join(f"{hashlib.sha256(v).hexdigest()}  {k}\n" for k, v in made.files.items())
    )
    monkeypatch.setattr(runtime, "PINS", pins)
    monkeypatch.setattr(runtime, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(runtime, "subprocess", made)
    monkeypatch.setattr(runtime.shutil, "which", lambda name: name)
    return made


def zipped_in(script, name):
    files = json.loads(script.read_text().partition("{}), ")[2].removesuffix(");\n"))
    return zipfile.ZipFile(io.BytesIO(base64.b64decode(files[name]))).namelist()


def test_it_is_fetched_once_and_again_if_damaged(registry, tmp_path):
    assert runtime.write_runtime(tmp_path) and runtime.write_runtime(tmp_path)
    npm, pip = registry.asked
    assert "pyodide@1.2" in npm and "some==3.4" in pip
    assert zipped_in(tmp_path / "python.js", "libraries.zip") == ["some/__init__.py"]
    (kept,) = (tmp_path / "cache").rglob("*.js")
    whole = kept.read_bytes()
    kept.write_bytes(whole[:-9])
    assert runtime.write_runtime(tmp_path) and (tmp_path / "python.js").read_bytes() == whole


def test_a_file_that_differs_from_its_pin_is_never_used(registry, tmp_path, capsys):
    registry.files["some-3.4-py3-none-any.whl"] += b" "
    assert not runtime.write_runtime(tmp_path) and not list(tmp_path.rglob("*.js"))
    assert "some-3.4-py3-none-any.whl with its pinned SHA-256" in capsys.readouterr().err


def test_an_installed_book_s_solutions_stay_out_of_the_page(registry, tmp_path, monkeypatch):
    for name in "driftbandits/loop.py", "driftbandits/sources/homework/rbae.py":
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    monkeypatch.setattr(runtime, "PACKAGE", tmp_path / "driftbandits")
    runtime.write_runtime(tmp_path)
    assert zipped_in(tmp_path / "driftbandits.js", "driftbandits.zip") == ["driftbandits/loop.py"]


@pytest.mark.parametrize("lacking", ["npm", "network"])
def test_without_it_the_report_has_plain_cells(lacking, registry, tmp_path, monkeypatch, capsys):
    registry.status = 1
    if lacking == "npm":
        monkeypatch.setattr(runtime.shutil, "which", lambda _: None)
    notebook = Book().source("own_policy").with_suffix(".ipynb")
    assert main(["render", str(notebook), "--out", str(tmp_path / "out")]) == 0
    (line,) = (each for each in capsys.readouterr().err.splitlines() if "playground" in each)
    assert ("install npm" if lacking == "npm" else "can reach its registry") in line
    page = BeautifulSoup((tmp_path / "out/own_policy.html").read_text("utf-8"), "html.parser")
    assert not page.select(".playground") and "class Recent" in page.text
