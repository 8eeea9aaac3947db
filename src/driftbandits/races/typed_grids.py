"""A policy typed with alternatives, such as `ucb:c=0.1|0.2`, and the edges of any grid."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

from driftbandits.engine.own.loading import FILE_SPEC
from driftbandits.engine.results import Tuned
from driftbandits.engine.specs import PolicySpec, WorldSpec
from driftbandits.errors import InputError
from driftbandits.inputs import literal
from driftbandits.races.catalogue import accepts, parse_policy, split_outside, split_parameters

MAX_CANDIDATES = 200
Ladders = Mapping[str, Sequence[Any]]


def _parts(policy: str) -> tuple[str, dict[str, str]]:
    """The name, or the file and class, and the parameters as typed."""
    if own := FILE_SPEC.fullmatch(policy.strip()):
        return f"{own['file']}:{own['name'] or ''}", split_parameters(own["params"] or "")
    name, _, text = policy.partition(":")
    return name, split_parameters(text)


def _written(values: Mapping[str, str]) -> str:
    return ",".join(f"{key}={value}" for key, value in values.items())


def _is_limit(name: str, key: str, value: float, outwards: int) -> bool:
    """Whether a wider grid has nowhere to go from this value."""
    if (name, key) == ("sliding-ucb", "memory") and outwards > 0:
        return value >= 1  # it already remembers everything
    further = value + outwards, value + outwards * abs(value) / 100
    return (value == 0 and outwards < 0) or not any(accepts(name, key, x) for x in further)


def edges(policy: str, ladders: Ladders) -> list[str]:
    """The policy's values, as `c=0.5`, that end a ladder of numbers which could have gone on."""
    name, values = _parts(policy)
    found = []
    for key, ladder in ladders.items():
        rungs, value = [literal(rung) for rung in ladder], literal(values[key])
        numbers = {rung for rung in rungs if type(rung) in (int, float)}
        if len(numbers) > 1 and type(value) in (int, float):
            outwards = (value == max(numbers)) - (value == min(numbers))
            if outwards and not _is_limit(name.strip().lower(), key, value, outwards):
                found.append(f"{key}={values[key]}")
    return found


class Candidates(NamedTuple):
    """Every combination of the typed values. A policy with no alternatives is its only one."""

    label: str
    ladders: Ladders
    specs: list[PolicySpec]

    def best(self, regrets: Sequence[float], runs: int) -> tuple[int, Tuned]:
        """The position of the least regret. An edge that only ties is no reason to look further."""
        tied = [k for k, regret in enumerate(regrets) if regret == min(regrets)]
        ends = [edges(self.specs[k].label, self.ladders) for k in tied]
        values = _parts(self.specs[tied[0]].label)[1]
        chosen = _written({key: values[key] for key in self.ladders})
        at_edge = [edge for edge in ends[0] if all(edge in each for each in ends)]
        only_two = all(len(self.ladders[edge.partition("=")[0]]) == 2 for edge in at_edge)
        return tied[0], Tuned(chosen, runs, at_edge, only_two)


def parse_candidates(policy: Any, world: WorldSpec) -> Candidates:
    """Check every candidate against the world, before any of them runs."""
    if isinstance(policy, Candidates):
        return policy
    name, values = _parts(policy) if isinstance(policy, str) else ("", {})
    typed = {key: [x.strip() for x in split_outside(text, "|")] for key, text in values.items()}
    ladders = {key: ladder for key, ladder in typed.items() if len(ladder) > 1}
    if not ladders:
        spec = parse_policy(policy, world)
        return Candidates(spec.label, {}, [spec])
    if (size := math.prod(map(len, ladders.values()))) > MAX_CANDIDATES:
        raise InputError(
            f"{name} is given {size:,} combinations of values and the limit is {MAX_CANDIDATES}; "
            "try a coarse grid first, then a finer one near its best"
        )
    for key, ladder in ladders.items():
        if "" in ladder or len(set(ladder)) < len(ladder):
            raise InputError(
                f"{key}={values[key]} has an empty or repeated value; write {key}=a|b|c to tune "
                "it, or put text that holds a | in quotes"
            )
    specs: list[PolicySpec] = []
    for choice in product(*ladders.values()):
        each = values | dict(zip(ladders, choice, strict=True))
        text = f"{name}:{_written(each)}"
        if specs and FILE_SPEC.fullmatch(text):  # the file is loaded, and compiled, only once
            params = {key: literal(value) for key, value in each.items()}
            specs.append(replace(specs[0], label=text, params=params))
        else:
            specs.append(parse_policy(text, world))
    return Candidates(policy, ladders, specs)
