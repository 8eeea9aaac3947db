"""What a reader waits for, as a ratio to the last release, which is run in turn on the same machine."""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import seconds, show

from driftbandits.engine.tuning import flatten
from driftbandits.studies import grids

RELEASE = "d77b044"
ROOT = Path(__file__).resolve().parents[2]
REGRESSION = 1.25  # single times vary by this much, so only a larger ratio fails
PROTOCOL = """
import re, sys, time
from driftbandits import NewsWorld, run

runs, policies = int(sys.argv[1]), sys.argv[2:]
run(NewsWorld(horizon=1000), policies, runs=1)  # compiles
start = time.perf_counter()
races = [run(NewsWorld(horizon=n), policies, runs=runs) for n in HORIZONS]
took, status = time.perf_counter() - start, open("/proc/self/status").read()
print(took, int(re.search("VmHWM:(.*)kB", status)[1]) / 1024)  # ru_maxrss inherits the parent's peak
print(*(x for race in races for table in race.values() for x in table["regret"]))
""".replace("HORIZONS", repr(grids.HORIZONS))


class Version:
    """A checkout, with caches of its own that start empty."""

    def __init__(self, root, scratch):
        compileall.compile_dir(root / "src", quiet=1)
        self.root, self.out = root, str(scratch / "html")
        self.environment = os.environ | {
            "PYTHONPATH": str(root / "src"),
            "DRIFTBANDITS_CACHE": str(scratch / "cache"),
            "NUMBA_CACHE_DIR": str(scratch / "numba"),
        }

    def python(self, *arguments, status=0, **variables):
        options = {"cwd": self.root, "env": self.environment | variables, "capture_output": True}
        done = subprocess.run([sys.executable, *arguments], text=True, check=False, **options)
        assert done.returncode == status, done.stderr
        return done.stdout

    def command(self, *arguments, status=0):
        return seconds(lambda: self.python("-m", "driftbandits", *arguments, status=status))

    def report(self, *arguments):
        return self.command("report", *arguments, "--profile", "standard", "--out", self.out)


def both(scratch):
    released = scratch / "released"
    released.mkdir()
    archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True)
    subprocess.run(["tar", "-x"], cwd=released, input=archive.stdout, check=True)
    return Version(ROOT, scratch / "now"), Version(released, scratch / "then")


def compare(name, versions, job, repeats, at_most=None):
    """`job(version, k)` gives its seconds. Taking turns cancels the machine's changes of pace."""
    pairs = [[job(version, k) for version in versions] for k in range(repeats)]
    now, then = map(statistics.median, zip(*pairs, strict=True))
    ratios = sorted(ours / theirs for ours, theirs in pairs)
    spread = f", {ratios[0]:.2f} to {ratios[-1]:.2f} in {repeats} pairs" * (repeats > 1)
    unit = f"x ({now:.1f} s to {then:.1f} s{spread})"
    show(
        name, statistics.median(ratios), unit, at_most=at_most, limit=max(REGRESSION, at_most or 0)
    )


def commands(versions):
    compare("--help", versions, lambda version, _: version.command("--help"), 5)
    unknown = "report", "--no-such-option"
    compare("An unknown option", versions, lambda v, _: v.command(*unknown, status=2), 5)


def builds(versions):
    compare("The first `make report`", versions, lambda version, _: version.report(), 1, 0.75)
    compare("`make report` with nothing changed", versions, lambda v, _: v.report(), 5)


def rerun(versions):
    def job(version, k):
        matrix = f"[[0.{80 + k}, 0.4], [0.2, 0.7]]"
        return version.report("evolving_experiments", "-p", "matrix", matrix)

    for version in versions:
        job(version, -1)  # the first time compiles
    compare("evolving_experiments with a new matrix", versions, job, 5, 0.85)


def plain_class(versions):
    policy = f"{ROOT}/src/driftbandits/book/starter/my_policy.py:MyPolicy"

    def job(version, _):
        return version.command("run", "evolving", "--policy", policy)

    compare("Twenty runs of a plain class", versions, job, 5, 1.5)


def protocol(versions, runs=2, pairs=3):
    regrets, peaks, policies = [], [], flatten(grids.NEWS_GRID)

    def job(version, _):
        printed = version.python("-c", PROTOCOL, str(runs), *policies, DRIFTBANDITS_CACHE="off")
        took, peak, *found = printed.split()
        peaks.append(float(peak))
        regrets.append([round(float(regret), 6) for regret in found])
        return float(took)

    compare(f"Figure 4's protocol, {runs} runs of its 20", versions, job, pairs, 1.05)
    assert regrets[0] == regrets[1], "the two versions give other numbers"
    show("Its peak memory, compiler and all workers together", peaks[0], "MB", at_most=500)


def whole_protocol(versions):
    protocol(versions, runs=20, pairs=1)


def measure(jobs):
    print(f"Against {RELEASE}, on {os.cpu_count()} cores")
    with tempfile.TemporaryDirectory() as folder:
        versions = both(Path(folder))
        for job in jobs:
            job(versions)
