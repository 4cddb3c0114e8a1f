"""Which photos are frames of one burst."""

from typing import Any

import numpy as np

from wikisight.encoders.base import Array
from wikisight.spaces.neighbours.points import Points

_SECONDS, _ALIKE = 10, 0.8
# At 0.95, different products on one shelf would be joined.
SAME = 0.975
_CANDIDATES = 8


def find_bursts(photos: Array, seconds: Array) -> Array:
    """A number from 0 for each photo. `seconds` are the times at which they were taken, or NaN."""
    rows = np.arange(len(photos))
    if len(rows) < 2:
        return rows
    near = Points(photos, "cosine").nearest(rows, rows, min(_CANDIDATES, len(rows) - 1))
    cosines, apart = 1 - near.distances, np.abs(seconds[:, None] - seconds[near.rows])
    frames, places = np.nonzero((cosines > SAME) | in_one_burst(cosines, apart))
    return components(len(rows), frames, near.rows[frames, places])


def in_one_burst(cosines: Array, seconds_apart: Array) -> Array:
    return np.asarray((cosines > _ALIKE) & (seconds_apart <= _SECONDS))


def components(count: int, ones: Array, others: Array) -> Array:
    """A number from 0 for each of `count` things, shared by those that these pairs link."""
    from scipy.sparse.csgraph import connected_components

    return np.asarray(connected_components(_links(count, ones, others), directed=False)[1])


def places_by_kinship(count: int, ones: Array, others: Array) -> Array:
    """Each thing's place in an order that keeps linked ones close together."""
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    return np.argsort(reverse_cuthill_mckee(_links(count, ones, others)))


def _links(count: int, ones: Array, others: Array) -> Any:
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(ones)), (ones, others)), (count, count))
