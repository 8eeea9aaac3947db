import ast
import math
import os
import signal
from pathlib import Path

import numpy as np
import pytest

from driftbandits.book.contents import Book
from driftbandits.cli import main
from driftbandits.loop import simulate
from driftbandits.policy import History
from driftbandits.races.catalogue import parse_policy


def history(world, policy, seed=0, run=0):
    """Every round of a built-in policy on the compiled path."""
    watcher = History(world.horizon)
    simulate(world, parse_policy(policy, world), seed, run, watcher)
    return watcher


def random_best(scores, rng, options=None):
    """The position of the largest score; a tie is settled by one uniform number."""
    scores = np.asarray(scores, float)
    tied = np.flatnonzero(scores == scores.max())
    position = tied[int(rng.random() * len(tied))] if len(tied) > 1 else tied[0]
    return position if options is None else options[position]


def agrees(sample, reference, reference_error):
    """Whether a mean is within four combined standard errors of an independent one."""
    error = np.std(sample, ddof=1) / math.sqrt(len(sample))
    return abs(np.mean(sample) - reference) <= 4 * math.hypot(error, reference_error)


def refusal(capsys, *arguments):
    """The message of a command that must exit 2."""
    assert main([str(argument) for argument in arguments]) == 2
    return capsys.readouterr().err


def interruptible():
    """For a child process, which would inherit an ignored Ctrl-C from tests in the background."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def public_data(name):
    """A downloaded data set, which is no part of the project. Without it the test is skipped."""
    path = Path(os.environ.get("DRIFTBANDITS_DATA", "")) / name
    return path if path.is_file() else pytest.skip(f"{name} is not in DRIFTBANDITS_DATA")


def from_cell(chapter, *names):
    """The last of these classes and functions, as a chapter's cells define them for a student."""
    source = Book().source(chapter).read_text(encoding="utf-8")
    nodes = [node for node in ast.parse(source).body if getattr(node, "name", None) in names]
    namespace = {"np": np, "__name__": chapter}
    exec(compile(ast.Module(nodes, []), str(Book().source(chapter)), "exec"), namespace)
    return namespace[names[-1]]
