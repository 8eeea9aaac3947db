"""No command loses a reader's file."""

import json
import os
import shutil
import zipfile
from pathlib import Path

import pytest
from helpers import refusal

from driftbandits import InputError
from driftbandits.book.contents import Book
from driftbandits.cli import main
from driftbandits.edition.solutions import WITH, WITHOUT
from driftbandits.formats.publish import MANIFEST, publish

FIGURE = f"_images/{'a' * 64}.png"
BUILD = "index.html", "_static/theme.css", FIGURE, "notebooks/a.ipynb", "data/a/x.csv"
THEIRS = "notes.txt", "_static/my.css", "_images/my.png", "data/raw.csv"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(folder, text, *names):
    for name in names:
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text)
    return Path(folder)


def held(folder="out"):
    files = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def as_version_0_2_built_it():
    write("out", "old", *BUILD)
    entries = ["index.html", "_static", "_images", "notebooks/a.ipynb", "data/a/x.csv"]
    write("out", json.dumps({"format": 1, "entries": entries}), MANIFEST)
    for path in Path("out").rglob("*"):
        os.utime(path, (1e9, 1e9))


@pytest.mark.parametrize("first", [as_version_0_2_built_it, None])
def test_a_rebuild_keeps_added_and_edited_files_and_drops_only_its_own(first, capsys):
    first() if first else publish(write("first", "old", *BUILD), Path("out"))
    write("out", "theirs", *THEIRS, "notebooks/a.ipynb")
    os.utime("out/_static/my.css", (1, 1))  # moved in, with its old time
    for _ in range(2):
        publish(write("second", "new", *BUILD[:2], "notebooks/a.ipynb"), Path("out"))
        kept = dict.fromkeys([*THEIRS, "notebooks/a.ipynb"], "theirs")
        assert held() == kept | dict.fromkeys(BUILD[:2], "new")
        assert "kept your own" in capsys.readouterr().err


def test_a_copied_folder_of_version_0_2_rebuilds_and_what_it_held_is_saved(capsys):
    as_version_0_2_built_it()
    write("out", "edited before the copy", "index.html")
    shutil.copytree("out", "copy", copy_function=shutil.copyfile)
    for k, name in enumerate([MANIFEST, *BUILD]):
        os.utime(Path("copy", name), (2e9, 2e9 + k / 100))
    publish(write("second", "new", *BUILD), Path("copy"))
    assert held("copy") == dict.fromkeys(BUILD, "new")
    saved = zipfile.ZipFile(capsys.readouterr().err.split()[-1])
    assert saved.read("index.html") == b"edited before the copy"


@pytest.mark.parametrize("name", ["index.html", "_static/theme.css"])
def test_an_edited_page_stops_the_rebuild(name):
    publish(write("first", "old", *BUILD), Path("out"))
    before = held(write("out", "edited", name))
    with pytest.raises(InputError, match="has been edited"):
        publish(write("second", "new", *BUILD), Path("out"))
    assert held() == before


def test_a_manifest_cannot_reach_outside_its_folder():
    publish(write("first", "same", "a.html"), Path("out"))
    manifest = Path("out", MANIFEST)
    manifest.write_text(manifest.read_text().replace("a.html", "../first/a.html"))
    publish(write("second", "new", "b.html"), Path("out"))
    assert Path("first/a.html").exists()


@pytest.mark.parametrize(
    ("name", "text", "blocks"),
    [
        ("a.html", '<div class="cell tag_solution">', True),
        ("copy/a.ipynb", '"tags": [\n "solution"\n]', True),
        ("a.py", '# %% tags=["solution"]', True),
        ("source/a.ipynb", "### BEGIN SOLUTION", True),
        ("renamed.pdf", WITH, True),
        ("report.pdf", "of version 0.2", True),
        ("report.pdf", WITHOUT, False),
        ("my_lecture.pdf", "a solution", False),
    ],
)
def test_no_solutions_never_leaves_one(name, text, blocks):
    built, out = write("built", "new", "index.html"), write("out", text, name)
    if blocks:
        with pytest.raises(InputError, match="holds solutions"):
            publish(built, out, solutions=False)
    else:
        publish(built, out, solutions=False)
    assert held().get("index.html") == (None if blocks else "new") and held()[name] == text


def test_slides_with_answers_block_it_until_they_are_rebuilt(capsys):
    command = ["render", str(Book().folder / "evolving_model.ipynb"), "--out", "out"]
    assert main([*command, "--format", "slides"]) == 0
    assert "2-evolving-audience.html holds" in refusal(capsys, *command, "--no-solutions")
    assert main([*command, "--format", "slides", "--no-solutions"]) == 0
    publish(write("built", "new", "index.html"), Path("out"), solutions=False)


RACE = ["run", "evolving", "--horizon", "50", "--policy", "rbae", "--csv"]


def test_csv_replaces_only_its_own_unedited_table(capsys):
    Path("empty.csv").touch()
    Path("old.csv").write_text("policy,run,regret,reward\nucb,0,1.5,2.0\n")  # of version 0.2
    for name in "new.csv", "new.csv", "empty.csv", "old.csv":
        assert main([*RACE, name]) == 0
    Path("noted.csv").write_text(Path("new.csv").read_text() + "my note\n")
    Path("new.csv").write_text(Path("new.csv").read_text().replace("rbae", "mine"))
    write(".", "class Mine: ...", "policy.py")
    for name in "noted.csv", "new.csv", "policy.py":
        before = Path(name).read_text()
        assert "is left alone" in refusal(capsys, *RACE, name)
        assert Path(name).read_text() == before
