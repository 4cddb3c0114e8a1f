"""Exact nearest neighbours in bulk, for the work that a query per item would take minutes over."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wikisight.encoders.base import unit

Rows = NDArray[np.intp]
Floats = NDArray[np.float32]

NONE = -1
"""The row in a list's unused places, whose distance is infinite."""

# Distances held at once: 32 MB, whatever the number of points.
_BLOCK = 2**23
# faiss reads all of its second argument for each row of its first, twice as fast if that stays in the cache.
_L1_TILE_BYTES = 2**18
# A float32 product of two unit vectors is off by less than this.
_PRODUCT_ERROR = 1e-5


@dataclass(frozen=True)
class Lists:
    """A neighbour list in each row: nearest first, and the lower row first among equals."""

    rows: Rows
    distances: Floats

    @classmethod
    def empty(cls, count: int, depth: int) -> Lists:
        return cls(np.full((count, depth), NONE), np.full((count, depth), np.inf, np.float32))

    @classmethod
    def of_pairs(cls, owners: Rows, rows: Rows, distances: Floats, count: int, depth: int) -> Lists:
        """The best `depth` of each owner's candidates."""
        order = np.lexsort((rows, distances, owners))
        owners = owners[order]
        places = np.arange(len(owners)) - np.searchsorted(owners, owners)
        kept = places < depth
        lists = cls.empty(count, depth)
        lists[owners[kept], places[kept]] = cls(rows[order[kept]], distances[order[kept]])
        return lists

    def __getitem__(self, index: object) -> Lists:
        return Lists(self.rows[index], self.distances[index])  # type: ignore[call-overload]

    def __setitem__(self, index: object, lists: Lists) -> None:
        self.rows[index], self.distances[index] = lists.rows, lists.distances  # type: ignore[call-overload]

    def among(self, allowed: NDArray[np.bool_], depth: int) -> Lists:
        """The first `depth` allowed entries of each list. A list that has fewer ends in NONE."""
        kept = np.append(allowed, False)[self.rows]
        kept &= np.cumsum(kept, axis=1, dtype=np.int16) <= depth
        filled = np.arange(depth) < np.count_nonzero(kept, axis=1)[:, None]
        lists = Lists.empty(len(kept), depth)
        lists[filled] = self[kept]
        return lists


class Points:
    """Vectors under the L1 or the cosine distance. A point is known by its row."""

    def __init__(self, vectors: Floats, metric: str, *, overwrite: bool = False) -> None:
        """A collection's vectors are most of the memory, so whoever is done with them lets this `overwrite` them."""
        self._cosine = metric == "cosine"
        scaled = unit(vectors, vectors if overwrite else None) if self._cosine else vectors
        self.vectors: Floats = np.ascontiguousarray(scaled, np.float32)

    def __len__(self) -> int:
        return len(self.vectors)

    def between(self, ones: Rows, others: Rows) -> Floats:
        """The cosine distance of each pair."""
        return _cosine_pairs(self.vectors, ones, self.vectors, others)

    def blocks(self, owners: Rows, among: Rows) -> Iterator[tuple[slice, Floats]]:
        """The matrix of distances from `owners` to `among`, a slice of `owners` at a time."""
        targets = self.vectors if len(among) == len(self) else self.vectors[among]
        step = max(1, _BLOCK // max(1, len(among)))
        for start in range(0, len(owners), step):
            part = slice(start, start + step)
            sources = self.vectors[owners[part]]
            yield part, _cosine_matrix(sources, targets) if self._cosine else _l1_matrix(sources, targets)

    def nearest(self, owners: Rows, among: Rows, depth: int) -> Lists:
        """Each owner's `depth` nearest other points of `among`, which is sorted."""
        lists = Lists.empty(len(owners), depth)
        for part, block in self.blocks(owners, among):
            lists[part] = self.best(owners[part], among, block, depth)
        return lists

    def best(self, owners: Rows, among: Rows, block: Floats, depth: int) -> Lists:
        """The lists that one block of distances holds."""
        # One more than needed, since the owner itself may be there.
        last = min(depth, len(among) - 1)
        return self.within(owners, among, block, np.partition(block, last, axis=1)[:, last], depth)

    def within(self, owners: Rows, among: Rows, block: Floats, reach: Floats, depth: int) -> Lists:
        """The same, sure to hold only the points within each owner's reach.

        The result does not depend on how the matrix was cut, so an updated graph equals a rebuilt one.
        """
        slack = 2 * _PRODUCT_ERROR if self._cosine else 0
        i, j = np.divmod(np.flatnonzero(block <= reach[:, None] + slack), len(among))
        others = owners[i] != among[j]
        i, j = i[others], j[others]
        distances = _cosine_pairs(self.vectors, owners[i], self.vectors, among[j]) if self._cosine else block[i, j]
        return Lists.of_pairs(i, among[j], distances, len(owners), depth)


def _l1_matrix(sources: Floats, targets: Floats) -> Floats:
    # Only L1 needs faiss, which is reported to crash beside torch on macOS.
    import faiss

    matrix = np.empty((len(sources), len(targets)), np.float32)
    step = max(1, _L1_TILE_BYTES // sources[0].nbytes)
    for start in range(0, len(targets), step):
        tile = slice(start, start + step)
        matrix[:, tile] = faiss.pairwise_distances(sources, targets[tile], faiss.METRIC_L1)
    return matrix


def _cosine_matrix(sources: Floats, targets: Floats) -> Floats:
    matrix: Floats = sources @ targets.T
    np.subtract(1, matrix, out=matrix)
    # The classifiers treat a duplicate apart, so its distance must be 0 and not rounding noise.
    i, j = np.divmod(np.flatnonzero(matrix < _PRODUCT_ERROR), len(targets))
    matrix[i, j] = _cosine_pairs(sources, i, targets, j)
    return matrix


def _cosine_pairs(sources: Floats, i: Rows, targets: Floats, j: Rows) -> Floats:
    """1 - cos as half the squared difference of unit vectors: symmetric, repeatable, and exactly 0 for equals."""
    distances = np.empty(len(i), np.float32)
    for start in range(0, len(i), 128):
        part = slice(start, start + 128)
        difference = sources[i[part]] - targets[j[part]]
        distances[part] = np.square(difference, out=difference).sum(axis=1) / 2
    return distances
