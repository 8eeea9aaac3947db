"""Our package holds the answers, so an assignment must do without it."""

import ast
import os
import subprocess
import sys

import nbformat
import pytest

from driftbandits.course import names, write_course

ALLOWED = {*sys.stdlib_module_names, "numpy", "scipy", "matplotlib"}
ABSENT = "import sys; sys.modules.update(dict.fromkeys(['driftbandits', 'numba', 'pandas']))"

pytestmark = pytest.mark.parametrize("name", names())


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    write_course(folder := tmp_path_factory.mktemp("course"), {})
    return folder


def code_of(folder, name):
    cells = nbformat.read(folder / name / f"{name}.ipynb", 4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "code")


def imports(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or "."


def test_a_released_copy_imports_only_numpy_scipy_and_matplotlib(course, name):
    packages = {module.partition(".")[0] for module in imports(code_of(course / "release", name))}
    assert "numpy" in packages and packages - ALLOWED == set()


def test_the_model_answers_pass_without_our_package(course, name, tmp_path):
    (tmp_path / "solved.py").write_text(f"{ABSENT}\n{code_of(course / 'source', name)}", "utf-8")
    environment = os.environ | {"MPLBACKEND": "agg"}
    subprocess.run([sys.executable, "solved.py"], cwd=tmp_path, env=environment, check=True)
