"""How often the model of a click log finds a planted truth."""

import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from unittest import mock

from measuring import show

sys.path.append(str(Path(__file__).parents[1]))
import planted

KINDS = planted.KNOWN | planted.UNSEEN
SEEDS = range(100)  # the model was developed on seeds from 1,000


def _trial(case):
    name, seed, fades = case
    estimate, truth = planted.trial(KINDS[name], seed, fades)
    return estimate.low <= truth <= estimate.high, estimate.high < 1


def planted_logs():
    one_thread = mock.patch.dict("os.environ", OPENBLAS_NUM_THREADS="1")
    with one_thread, ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for name in KINDS:
            steady, fading = (
                list(pool.map(_trial, [(name, seed, fades) for seed in SEEDS])) for fades in (0, 1)
            )
            for what, trials, column, target in [
                ("no fall, covered", steady, 0, 90),
                ("a fall, found", fading, 1, 95),
                ("a fall, covered", fading, 0, 90),
            ]:
                count = sum(each[column] for each in trials)
                show(f"{name}: {what}", count, "of 100", at_least=target, limit=target - 15)
