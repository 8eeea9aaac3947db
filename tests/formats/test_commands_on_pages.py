"""The commands that the report's pages offer, run in order in an empty folder."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from driftbandits.folders import PAGES

pytestmark = pytest.mark.slow


def follow(page, folder):
    blocks = re.findall(r"```sh\n(.*?)```", (PAGES / page).read_text(encoding="utf-8"), re.DOTALL)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "DRIFTBANDITS_CACHE": str(folder / "cache")}
    command = ["bash", "-ec", "".join(blocks)]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_referee_can_follow_check_this_report(tmp_path):
    assert "Some verdicts differ." in follow("check.md", tmp_path)
    review = tmp_path / "review"
    rerun = json.loads((review / "rerun/claims.json").read_text(encoding="utf-8"))
    assert rerun["parameters"]["evolving_experiments"]["matrix"] == [[0.3, 0.1], [0.1, 0.2]]
    assert not any("reproduced" in each["verdict"] for each in rerun["claims"] if each["changed"])
    assert set(pd.read_csv(review / "seeds/verdicts.csv")["seed"]) == {1, 2, 3}
    assert "ucb:c=0.2|0.4|0.8" in (review / "rival/evolving_experiments.html").read_text("utf-8")


@pytest.mark.usefixtures("chromium")
def test_a_lecturer_can_follow_their_page(tmp_path):
    follow("lecturers.md", tmp_path)
    unit = tmp_path / "unit"
    assert (unit / "class/slides/index.html").is_file()
    assert (unit / "handout/report.pdf").read_bytes().startswith(b"%PDF")
    grades = pd.read_csv(unit / "homework/grades.csv").query("assignment == 'rbae'")
    assert grades[["student_id", "score"]].to_numpy().tolist() == [["ada", 0]]
    assert set(pd.read_csv(unit / "ranks.csv")["policy"]) == {"ada", "rbae"}
