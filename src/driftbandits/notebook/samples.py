"""What the kit adds to a caption or a claim: how many runs, and what was changed."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from driftbandits.engine.results import Results
from driftbandits.notebook.chosen import settings_and_changes
from driftbandits.records.standings import Record
from driftbandits.records.verdicts import changes_remark
from driftbandits.stats import Estimate, Sampled
from driftbandits.words import count, listed, one_line, sentence

Names = str | Iterable[str]


def names(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def _sampled(found: Any) -> Iterator[Estimate]:
    """The estimates in any nest of races, records and containers. Exact numbers have n = 0."""
    if isinstance(found, Estimate):
        yield from [found] * (found.n > 0)
    elif isinstance(found, Results):
        yield from map(found.mean, found)
    elif isinstance(found, Record):
        yield from _sampled(found.leads)
    elif isinstance(found, Iterable) and not isinstance(found, str):
        for each in found.values() if isinstance(found, Mapping) else found:
            yield from _sampled(each)


def sample_size(*found: Any, unit: str | None = None) -> str:
    """Such as "20 runs", "15 or 30 runs" or "500 runs or 200 worlds", for these estimates or races."""
    sizes: dict[str, set[int]] = {}
    for each in _sampled(found):
        own = each.sample.unit if isinstance(each, Sampled) else "run"
        sizes.setdefault(unit or own, set()).add(each.n)
    parts = []
    for noun, counts in sizes.items():
        *fewer, most = sorted(counts)
        start = [f"{n:,}" for n in fewer]
        if len(start) > 2:
            parts.append(f"{start[0]} to {count(most, noun)}")
        else:
            parts.append(listed([*start, count(most, noun)], word="or"))
    return " or ".join(parts)


def captioned(text: Any, found: Any, unit: str | None, settings: Names | None) -> str:
    """A caption that says "95%" has told of its sample itself."""
    parts, estimates = [sentence(text)], list(_sampled(found))
    if estimates and "95%" not in parts[0]:
        size = sample_size(estimates, unit=unit)
        several = any(each.n > 1 for each in estimates)
        parts.append(f"From {size}, with 95% intervals." if several else f"From {size}.")
    _, changed = settings_and_changes(None if settings is None else names(settings))
    return one_line(" ".join([*parts, changes_remark(changed)]))
