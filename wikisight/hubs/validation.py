"""Run the classifiers over every fold of many tasks, from one neighbour graph.

Lists do not depend on labels, so a fold only drops its test points from them, and searches again for the rare list
that this leaves short.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wikisight.hubs.aknn import adapted_neighbours
from wikisight.hubs.classifiers import ADAPTIVE, PLAIN, Counts, Queries, Reals, Training, predictions, probabilities
from wikisight.hubs.tasks import Split, Task
from wikisight.spaces.neighbours.points import NONE, Lists, Points, Rows

# Neighbours that AKNN may hold at once, 256 MB of them. More tasks than fit take further passes.
_ADAPTED = 2**26

LazyPoints = Callable[[], Points]
"""The vectors are most of the memory, and are asked for only where the lists do not suffice."""


@dataclass(frozen=True)
class Outcome:
    """One classifier's answers for the points that one fold tests."""

    task: Task
    split: Split
    classifier: str
    predicted: Counts
    probability: Reals
    """That the label is present."""

    def confusion(self) -> list[int]:
        """True negatives, false positives, false negatives and true positives."""
        return [int(count) for count in np.bincount(2 * self.task.y[self.split.tested] + self.predicted, minlength=4)]


def outcomes(
    points: LazyPoints, lists: Lists, tasks: Sequence[Task], classifiers: Sequence[str], k: int
) -> Iterator[Outcome]:
    """`lists` holds any number of each point's nearest others, even none. Every task must be learnable."""
    depth, members, own = max(lists.rows.shape[1], k), np.empty(0, bool), lists
    hub_aware = not PLAIN.issuperset(classifiers)
    for task, adapted in zip(tasks, _adapted(points, tasks, classifiers, k), strict=True):
        # Most tasks cover the same points as the one before, and can use its lists.
        if not np.array_equal(members, (task.known, task.tested)):
            members = np.array((task.known, task.tested))
            # With room to spare, so that few lists run short in each fold again.
            enough = min((depth + k) // 2, int(task.known.sum()) - 1)
            own = _nearest(points, lists, task.tested | (task.known & hub_aware), task.known, depth, enough)
        for split in task.splits():
            yield from _classify(points, own, task, split, adapted, classifiers, k)


def _adapted(
    points: LazyPoints, tasks: Sequence[Task], classifiers: Sequence[str], k: int
) -> Iterator[NDArray[np.int32] | None]:
    step = max(1, _ADAPTED // (k * max((task.folds.size for task in tasks), default=1)))
    for start in range(0, len(tasks), step):
        batch = tasks[start : start + step]
        yield from adapted_neighbours(points(), batch, k) if ADAPTIVE.intersection(classifiers) else [None] * len(batch)


def _nearest(
    points: LazyPoints, lists: Lists, owners: NDArray[np.bool_], allowed: NDArray[np.bool_], depth: int, enough: int
) -> Lists:
    """Lists of allowed points only, in which each owner has at least `enough`."""
    lists = lists.among(allowed, depth)
    short = np.flatnonzero(owners & (lists.rows[:, enough - 1] == NONE))
    if len(short):
        lists[short] = points().nearest(short, np.flatnonzero(allowed), depth)
    return lists


def _classify(
    points: LazyPoints,
    lists: Lists,
    task: Task,
    split: Split,
    adapted: NDArray[np.int32] | None,
    classifiers: Sequence[str],
    k: int,
) -> Iterator[Outcome]:
    hub_aware = not PLAIN.issuperset(classifiers)
    owners = split.trains & hub_aware
    owners[split.tested] = True
    lists = _nearest(points, lists, owners, split.trains, k, k)
    number: Rows = np.cumsum(split.trains) - 1
    neighbours = number[lists.rows[:, : k * hub_aware].compress(split.trains, axis=0)]
    training = Training(task.y[split.trains].astype(np.intp), neighbours, C=2)
    near = lists[split.tested]
    queries = Queries(
        number[near.rows], near.distances, None if adapted is None else number[adapted[split.run, split.tested]]
    )
    for classifier in classifiers:
        p = probabilities(classifier, training, queries)
        yield Outcome(task, split, classifier, predictions(p), p[:, 1])
