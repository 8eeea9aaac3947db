"""Forecast, the policy that this project recommends: follow each article's trend."""

import math

import numpy as np
from numpy.random import Generator

from driftbandits.decaying.policies.trend import TIME_SCALE, TIME_SCALE_SHARE, Trends
from driftbandits.policy import Array, OfferAware, Setting, argmax

FIRST_FIT, GROWTH = 200, 1.4
# Standard deviations of optimism, per √hope. Where nothing changes, a find pays for longer.
BOLDNESS, BOLDER_IF_LASTING = 0.5, 0.3


class Forecast(Trends, OfferAware):
    """Be optimistic about a forecast whose settings are fitted to the site's own clicks.

    It has no parameters, and reads nothing from `setting` but the number of arms.
    """

    def __init__(self, setting: Setting) -> None:
        K = setting.n_arms
        super().__init__(K)
        OfferAware.__init__(self, setting)
        self.settings[TIME_SCALE] = math.log(10 * TIME_SCALE_SHARE * FIRST_FIT)
        self.restart()
        self.refreshed_at, self.refresh_at, self.fit_at = 1, 0, float(FIRST_FIT)
        self.birth = np.zeros(K, np.int64)
        self.new_pulls, self.new_clicks = np.zeros(K), np.zeros(K)
        # Between refreshes, each forecast is summed up as so many clicks in so many showings.
        self.as_clicks, self.as_pulls, self.scores = np.zeros(K), np.zeros(K), np.zeros(K)
        self.leader, self.runner_up = 0, math.inf
        self.clicks = self.articles = 0
        self.hope = self.boldness = 0.0

    def learn(self, t: int) -> None:
        # Not the mean round of the showings: that comes later for a batch that was lucky.
        middle = (self.refreshed_at + t - 1) / 2
        for arm in self.offer[: self.on_offer]:
            pulls = self.new_pulls[arm]
            if pulls:
                self.record(arm, middle - self.birth[arm], pulls, self.new_clicks[arm])
                self.new_pulls[arm] = self.new_clicks[arm] = 0
        if t >= self.fit_at:
            self.refit(t)
            self.fit_at = GROWTH * t
        self.weigh()

    def predict(self, t: int, arms: Array) -> None:
        period = max(1, int(math.sqrt(t) / 2))
        self.refreshed_at, self.refresh_at, self.runner_up = t, t + period, math.inf
        # The more clicks an article earns here, the more it is worth to find a good one.
        self.hope = math.log(2 + self.clicks / max(self.articles, 1))
        self.boldness = BOLDNESS + BOLDER_IF_LASTING * self.lasting(t)
        for arm in arms:
            if self.birth[arm] == 0:
                self.birth[arm] = t
                self.articles += 1
            age = t - self.birth[arm] + period / 2
            self.as_clicks[arm], self.as_pulls[arm] = self.blend(arm, age)
            self.score(arm)

    def score(self, arm: int) -> None:
        bonus = self.boldness * math.sqrt(self.hope * self.as_clicks[arm]) + self.hope / 2
        self.scores[arm] = (self.as_clicks[arm] + bonus) / self.as_pulls[arm]

    def choose(self, t: int, user_type: int, arms: Array, rng: Generator) -> int:
        if self.offer_changed(arms) or t >= self.refresh_at:
            self.learn(t)
            self.predict(t, arms)
            self.note_offer(arms)
        if self.scores[self.leader] <= self.runner_up:  # only the leader's score has moved
            self.leader, self.runner_up = argmax(self.scores, arms, rng), -math.inf
            for arm in arms:
                if arm != self.leader:
                    self.runner_up = max(self.runner_up, self.scores[arm])
        return self.leader

    def update(self, t: int, user_type: int, arm: int, reward: int) -> None:
        self.clicks += reward
        self.new_pulls[arm] += 1
        self.new_clicks[arm] += reward
        self.as_pulls[arm] += 1
        self.as_clicks[arm] += reward
        self.score(arm)
