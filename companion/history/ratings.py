"""Ratings by OpenSkill's Plackett-Luce model: over all games or one, and all dates or some."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from companion.history.index import Entry
from companion.history.players import places
from companion.history.selection import Selection

if TYPE_CHECKING:
    from openskill.models import PlackettLuce

NEWCOMER = 1000
SCALE = 40
"""Points for each unit of the model's skill, so that a game moves a rating by tens."""
DOUBT = 3
"""A rating is this many deviations below the likeliest skill, so that luck alone tops no list."""

SEASONS_KEPT = 8

League = tuple[bool, str | None]
"""Whether it is of teams, and the game's title in folded case, or None for all games."""


class Skill(NamedTuple):
    mu: float
    sigma: float


def _leagues_of(entry: Entry) -> tuple[League, League]:
    return (entry.teams, None), (entry.teams, entry.title.casefold())


class Ratings:
    """Rating thousands of games takes seconds, so each is rated once and the work is kept.

    The newest is left out of what is kept, since an undo can take its result back.
    """

    def __init__(self, leagues_of: Callable[[Entry], Sequence[League]] = _leagues_of) -> None:
        self._leagues_of = leagues_of
        self._lock = threading.Lock()
        self._rated: list[Entry] = []
        self._leagues: dict[League, dict[str, Skill]] = {}

    def catch_up(self, entries: Sequence[Entry], seconds: float) -> bool:
        """Rate games for about so long. True if that was all."""
        with self._lock:
            return self._catch_up([entry for entry in entries if entry.decided][:-1], seconds)

    def of(self, league: League, entries: Sequence[Entry], seconds: float) -> dict[str, int] | None:
        """By name, or None if there was more to rate than fitted in that time."""
        decided = [entry for entry in entries if entry.decided]
        with self._lock:
            if not self._catch_up(decided[:-1], seconds):
                return None
            skills = dict(self._leagues.get(league, {}))
        if decided and league in self._leagues_of(decided[-1]):
            _rate(skills, decided[-1])
        return {
            name: round(NEWCOMER + SCALE * (skill.mu - DOUBT * skill.sigma))
            for name, skill in skills.items()
        }

    def _catch_up(self, decided: list[Entry], seconds: float) -> bool:
        if decided[: len(self._rated)] != self._rated:
            self._rated, self._leagues = [], {}
        if decided:
            _model()
        # The processor's time, or a busy table would leave even a short season unrated.
        deadline = time.thread_time() + seconds
        for entry in decided[len(self._rated) :]:
            if time.thread_time() > deadline:
                return False
            for league in self._leagues_of(entry):
                _rate(self._leagues.setdefault(league, {}), entry)
            self._rated.append(entry)
            time.sleep(0)  # A move must not wait for this thread's turn to end.
        return True


class Seasons:
    """Ratings between two dates. Everyone starts afresh at the first, as their wins do."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: dict[Selection, Ratings] = {}
        self._unfinished: dict[Selection, Ratings] = {}

    def of(
        self, selection: Selection, entries: Sequence[Entry], seconds: float
    ) -> dict[str, int] | None:
        """As `Ratings.of`. What did not fit is left to `catch_up`."""
        season, league = replace(selection, player=None), (bool(selection.teams), selection.title)
        with self._lock:
            ratings = self._kept.pop(season, None) or Ratings(lambda entry: [league])
            self._kept = dict([*self._kept.items(), (season, ratings)][-SEASONS_KEPT:])
        rated = ratings.of(league, season.among(entries), seconds)
        if rated is None:
            with self._lock:
                waiting = self._unfinished | {season: ratings}
                self._unfinished = {one: waiting[one] for one in self._kept if one in waiting}
        return rated

    def catch_up(self, entries: Sequence[Entry], seconds: float) -> bool:
        """Go on with the one last asked for, for about so long. True if none is left."""
        with self._lock:
            if not self._unfinished:
                return True
            season, ratings = next(reversed(self._unfinished.items()))
        if ratings.catch_up(season.among(entries), seconds):
            with self._lock:
                self._unfinished.pop(season, None)
        return not self._unfinished


def _rate(skills: dict[str, Skill], entry: Entry) -> None:
    model, ranks = _model(), places(entry)
    if len(ranks) > 1:
        before = [
            [model.rating(*skills[name]) if name in skills else model.rating()] for name in ranks
        ]
        after = model.rate(before, ranks=list(ranks.values()))
        for name, [rating] in zip(ranks, after, strict=True):
            skills[name] = Skill(rating.mu, rating.sigma)


@cache
def _model() -> "PlackettLuce":
    from openskill.models import PlackettLuce  # A table starts sooner without it.

    return PlackettLuce()
