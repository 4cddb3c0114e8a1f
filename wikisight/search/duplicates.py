"""Which of some photos are copies of one another, and which are frames of one burst."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from wikisight.database.arrays import array_text
from wikisight.database.queries import Queries
from wikisight.database.transaction import Transaction
from wikisight.encoders.base import Array
from wikisight.progress import Progress
from wikisight.search.bursts import SAME, components, in_one_burst, places_by_kinship
from wikisight.search.copies import Thumbnail, judge_pairs
from wikisight.spaces.neighbours.points import NONE, Lists, Points
from wikisight.spaces.workforce import Workforce

SQL = Queries(__file__)
NEIGHBOURS = 5
# A model sees a small, coarse copy as another sort of picture, so any fairly near one is looked at.
_LEAST_COSINE = 0.7
_PAIRS_OF_A_JOB = 1000
# One frame of a burst may be spoilt, or another camera's photo lie between two.
_NEXT_IN_TIME = 3


@dataclass(frozen=True)
class Groups:
    """A number for each photo, which it shares with its copies; and one that it shares with those and its burst."""

    copies: Array
    bursts: Array


def find_groups(tx: Transaction, progress: Progress, items: Array, points: Points, near: Lists | None = None) -> Groups:
    """`near` are the points' neighbours, if they are known."""
    rows = np.arange(len(items))
    if len(rows) < 2:
        return Groups(rows, rows)
    near = (near or points.nearest(rows, rows, NEIGHBOURS))[:, :NEIGHBOURS]
    ones, places = np.nonzero(near.rows != NONE)
    pairs = np.sort([ones, near.rows[ones, places]], axis=0)
    pairs, first = np.unique(pairs, axis=1, return_index=True)
    cosines = 1 - near.distances[ones, places][first]
    seconds = np.array(tx.column(SQL.seconds, items=array_text(items)), float)
    apart = np.abs(seconds[pairs[0]] - seconds[pairs[1]])
    # A fixed camera takes the same picture all day, so two that were taken at different times are no copies.
    likely = pairs[:, (cosines > _LEAST_COSINE) & ~(apart > 0)]
    copies = _of_one_time(seconds, _compared(tx, progress, items, likely))
    frames = _frames(points, seconds), pairs[:, (cosines > SAME) & np.isnan(apart)]
    return Groups(components(len(rows), *copies), components(len(rows), *np.hstack([copies, *frames])))


def thumbnails(tx: Transaction, items: Iterable[int]) -> dict[int, Thumbnail]:
    """Those that these item ids have."""
    return {item: Thumbnail(jpeg) for item, jpeg in tx.all(SQL.thumbnails, items=list(items))}


def _compared(tx: Transaction, progress: Progress, items: Array, pairs: Array) -> Array:
    """The pairs whose thumbnails agree."""
    # Those that share a photo go into one job, which then decodes it once.
    order = np.argsort(places_by_kinship(len(items), *pairs)[pairs].min(axis=0), kind="stable")
    parts = [order[start : start + _PAIRS_OF_A_JOB] for start in range(0, len(order), _PAIRS_OF_A_JOB)]
    jobs = ((thumbnails(tx, np.unique(ids := items[pairs[:, part]]).tolist()), ids.T.tolist()) for part in parts)
    agreeing = np.zeros(len(order), bool)
    with Workforce() as workforce, progress.task("Comparing pictures", len(order)) as advance:
        for part, verdicts in zip(parts, workforce.map(judge_pairs, jobs), strict=True):
            agreeing[part] = verdicts
            advance(len(part))
    return pairs[:, agreeing]


def _of_one_time(seconds: Array, pairs: Array) -> Array:
    """An undated copy must not join two frames of different times through itself."""
    found: list[tuple[int, int]] = []
    times = {row: [seconds[row]] for row in np.unique(pairs).tolist()}
    for one, other in pairs.T.tolist():
        ours, theirs = times[one], times[other]
        if not abs(ours[0] - theirs[0]) > 0:
            found.append((one, other))
            ours[0] = theirs[0] = np.fmax(ours[0], theirs[0])
            times[other] = ours
    return np.array(found, int).reshape(-1, 2).T


def _frames(points: Points, seconds: Array) -> Array:
    """The pairs that were taken within seconds, and look alike."""
    order = np.argsort(seconds)[: np.isfinite(seconds).sum()]
    ones, others = np.hstack([[order[:-step], order[step:]] for step in range(1, _NEXT_IN_TIME + 1)])
    linked = in_one_burst(1 - points.between(ones, others), seconds[others] - seconds[ones])
    return np.array([ones[linked], others[linked]])
