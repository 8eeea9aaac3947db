"""Generated click logs whose truth is known. Each kind has something that could pass for ageing."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from types import SimpleNamespace

import numpy as np
import pandas as pd

from driftbandits import ClickLog

MONDAY = pd.Timestamp("2026-01-05")


def evening(hour):
    return 1 + 0.5 * np.cos((hour - 8) * np.pi / 12)


@dataclass
class Kind:
    """Times are in hours. Each hook sees `s`: the items' births, and their counts so far."""

    items: int = 60
    life: int = 168
    step: int = 1
    born: Callable = lambda s: s.rng.integers(0, 720 - s.life, s.items)
    level: Callable = lambda s: s.rng.uniform(0.02, 0.06, s.items)
    pace: Callable = lambda s: 1  # how much faster than the typical item each one fades
    shown: Callable = lambda s: 150
    factor: Callable = lambda s: 1
    position: Callable | None = None  # gives the true position, and the one that is logged

    def speed(self, fades):
        """Such that the older half of a life has about 0.3 of the first rate."""
        return 1.7 / self.life * fades

    def rows(self, seed, fades):
        s = SimpleNamespace(rng=np.random.default_rng(seed), items=self.items, life=self.life)
        s.born = self.born(s)
        level, pace, parts = self.level(s), self.pace(s), []
        s.k, s.n = np.zeros((2, self.life, self.items), int)
        for age in range(0, self.life, self.step):
            s.age, s.hour = age, s.born + age
            rate = level * np.exp(-self.speed(fades) * pace * age) * self.factor(s)
            part = {"timestamp": s.hour, "item_id": np.arange(self.items)}
            if self.position:
                true, part["position"] = self.position(s)
                rate = rate / true
            s.n[age] = self.shown(s)
            s.k[age] = s.rng.binomial(s.n[age], np.minimum(rate, 1))
            parts.append(part | {"impressions": s.n[age], "clicks": s.k[age]})
        rows = pd.DataFrame({k: np.concatenate([each[k] for each in parts]) for k in parts[0]})
        return rows[rows["impressions"] > 0]


class RankedPage(Kind):
    """Four slots, filled six times an hour by recent click rate, freshness and whim."""

    def rows(self, seed, fades):
        rng, slots, parts = np.random.default_rng(seed), np.array([1, 0.65, 0.45, 0.35]), []
        born = np.sort(rng.integers(-48, 720, self.items))
        gone = born + np.clip(rng.lognormal(np.log(48), 0.6, self.items), 6, self.life)
        level, pace = rng.lognormal([[-2.7], [0]], [[0.5], [0.4]], (2, self.items))
        k, n = np.zeros((2, self.items))
        for hour in np.repeat(np.arange(720), 6):
            live = np.flatnonzero((born <= hour) & (hour < gone))
            score = np.log((k[live] + 2) / (n[live] + 25)) - (hour - born[live]) / 48
            page = live[np.argsort(-score - 0.25 * rng.gumbel(size=len(live)))[:4]]
            fade = np.exp(-self.speed(fades) * pace[page] * (hour - born[page]))
            mood = evening(hour) * (0.7 if hour // 24 % 7 > 4 else 1)
            clicks = rng.binomial(12, np.minimum(level[page] * fade * mood * slots[: len(page)], 1))
            k, n = 0.986 * k, 0.986 * n
            k[page] += clicks
            n[page] += 12 * slots[: len(page)]
            parts += [(hour, item, at + 1, 12, clicks[at]) for at, item in enumerate(page)]
        rows = pd.DataFrame(
            parts, columns=["timestamp", "item_id", "slot", "impressions", "clicks"]
        )
        return rows.groupby(["timestamp", "item_id", "slot"], as_index=False).sum()


def rate_so_far(s, hours=None):
    recent = slice(max(0, s.age - (hours or s.age)), s.age)
    return s.k[recent].sum(axis=0) / np.maximum(s.n[recent].sum(axis=0), 1)


def unless_poor(s, poor, impressions):
    """An item that is withdrawn stays so."""
    return impressions * (s.age < 3 or (s.n[s.age - 1] > 0) & ~poor)


def slipping(decimals):
    def position(s):
        if s.age == 0:
            s.top, s.slip = s.rng.uniform(1, 4, s.items), s.rng.uniform(0, 0.15 / 24, s.items)
        true = np.maximum(1, s.top + s.slip * s.age + s.rng.normal(0, 0.8, s.items))
        return true, true.round(decimals)

    return position


SEARCH = {
    "items": 30,
    "life": 960,
    "step": 24,
    "born": lambda s: 24 * np.arange(s.items),
    "level": lambda s: 0.25,
    "shown": lambda s: s.rng.integers(300, 900, s.items),
}
# The model was developed on these kinds.
KNOWN = {
    "plain": Kind(),
    "daily counts": Kind(
        step=24, born=lambda s: 24 * s.rng.integers(0, 25, 60), shown=lambda s: 3000
    ),
    "less traffic later": Kind(shown=lambda s: max(2, int(200 * np.exp(-s.age / 30)))),
    "site trend": Kind(factor=lambda s: 0.5 ** (s.hour / 720)),
    "weekend": Kind(
        life=120,
        born=lambda s: 168 * s.rng.integers(0, 4, 60) + 24 * s.rng.integers(0, 3, 60) + 8,
        factor=lambda s: np.where(s.hour // 24 % 7 > 4, 0.6, 1),
    ),
    "daily cycle": Kind(
        life=14,
        born=lambda s: 24 * (np.arange(60) // 3) + s.rng.integers(6, 12, 60),
        shown=lambda s: 600,
        factor=lambda s: evening(s.hour),
    ),
    "withdrawn when poor": Kind(
        200, 48, shown=lambda s: unless_poor(s, rate_so_far(s, 3) < 0.025, 100)
    ),
    "withdrawn after a trial": Kind(
        300, 48, shown=lambda s: unless_poor(s, (s.age == 3) & (rate_so_far(s) < 0.04), 50)
    ),
    "traffic follows clicks": Kind(
        300, 48, shown=lambda s: 50 if s.age < 3 else np.where(rate_so_far(s) > 0.04, 300, 5)
    ),
    "average positions": Kind(**SEARCH, position=slipping(2)),
    "rounded positions": Kind(**SEARCH, position=slipping(0)),
    "ranked page": RankedPage(300, 96),
}


def two_classes(s):
    return s.rng.choice([0.02, 0.06], s.items)


KNOWN["two classes, withdrawn"] = replace(KNOWN["withdrawn when poor"], level=two_classes)


def moods(s):
    """Each day the whole site is busier or quieter, and that lingers."""
    if s.age == 0:
        s.moods = np.exp(np.convolve(s.rng.normal(0, 0.2, 34), [1, 0.7, 0.5, 0.3], "valid"))
    return s.moods[s.hour // 24]


def whims(s):
    """Each day each item is in or out of favour."""
    if s.age % 24 == 0:
        s.whims = s.rng.lognormal(0, 0.3, s.items)
    return s.whims


# The model was not developed on these.
UNSEEN = {
    "later items are better": Kind(
        level=lambda s: s.rng.uniform(0.02, 0.06, 60) * 2 ** (s.born / 720)
    ),
    "busy and quiet days": Kind(factor=moods),
    "items in and out of favour": Kind(factor=whims),
    "a few hits get the traffic": Kind(
        200,
        48,
        level=lambda s: np.minimum(s.rng.lognormal(-4, 1, s.items), 0.4),
        shown=lambda s: 40 if s.age < 2 else 2 + (2000 * rate_so_far(s)).astype(int),
    ),
    "few clicks": Kind(100, 72, shown=lambda s: s.rng.poisson(5, s.items)),
    "a redesign, and withdrawals": Kind(
        200,
        48,
        level=lambda s: s.rng.gamma(4, 0.01, s.items),
        shown=lambda s: unless_poor(s, rate_so_far(s, 6) < 0.015, 100),
        factor=lambda s: np.where(s.hour > 400, 0.6, 1) * evening(s.hour),
    ),
}


def read(rows):
    return ClickLog.of(rows.assign(timestamp=MONDAY + pd.to_timedelta(rows["timestamp"], "h")))


def trial(kind, seed, fades):
    """The oldest band's rate against the youngest's: the estimate, and the truth."""
    rows = kind.rows(seed, fades)
    log = read(rows)
    bands, hours = log.by_age(), {"days": 24, "hours": 1}[log.unit]
    late = log.by_item().query("not there_at_start")["item"].astype(int)
    rows = rows[rows["item_id"].isin(late)]
    age = rows["timestamp"] - rows.groupby("item_id")["timestamp"].transform("min")
    middle = (age + kind.step / 2) / hours
    young, old = middle < bands["age_to"].iloc[0], middle >= bands["age_from"].iloc[-1]
    first, last = (
        np.average(np.exp(-kind.speed(fades) * age[at]), weights=rows["impressions"][at])
        for at in (young, old)
    )
    return bands["within"].iloc[-1], last / first
