"""What all the other photos say of each one's labels.

Ridge regression gives each photo's prediction as if it had been left out, in closed form, so one fit does the work of
cross-validation. The predictions are then calibrated under a model in which some labels are slips. A label that
pictures do not show, such as a year, gets no evidence either way, and so is never in doubt.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csc_array
from scipy.special import expit, softmax

from wikisight.encoders.base import Array, unit

_PENALTIES = (0.3, 1, 3, 10)
_SHARPNESS = np.geomspace(1, 100, 16)
# The share of labels that are taken to be slips before any picture is seen.
_SLIPS = 0.05
# That share counts as much as this many photos.
_PRIOR = 20
_SAMPLE, _BLOCK, _LEAST_ROUNDS, _MOST_ROUNDS = 3000, 4096, 12, 100


class Peers:
    def __init__(self, vectors: Array, metric: str) -> None:
        """`vectors` are overwritten, a block at a time: they are most of the memory."""
        centred, blocks = vectors, np.array_split(vectors, 1 + len(vectors) // _BLOCK)
        if metric == "cosine":
            unit(centred, out=centred)
        centred -= centred.mean(axis=0)
        centred /= np.linalg.norm(centred) / np.sqrt(len(centred)) + 1e-12
        spreads, axes = np.linalg.eigh(centred.T @ centred)
        for block in blocks:
            block[:] = block @ axes
        self._spreads, self._points = np.maximum(spreads, 0), centred
        self.sample = np.arange(0, len(centred), 1 + len(centred) // _SAMPLE)

    def opinions(self, labels: csc_array, *rows: Array) -> Iterator[Array]:
        """For each set of rows: about 1 where the others would give a photo the label, and about 0 where not."""
        shares, sums, table = labels.mean(axis=0), (labels.T @ self._points).T, labels.tocsr()

        def left_out(some: Array, penalty: float) -> Array:
            points, scale = self._points[some], 1 / (self._spreads + np.float32(penalty))
            own = (np.square(points) @ scale + 1 / len(self._points))[:, None]
            return np.asarray(((points * scale) @ sums + shares - own * table[some].toarray()) / (1 - own))

        given = table[self.sample].toarray()
        best = min(_PENALTIES, key=lambda penalty: np.square(left_out(self.sample, penalty) - given).sum())
        return (left_out(some, best) for some in rows)


def doubt_classes(peers: Peers, labels: csc_array) -> tuple[Array, Array]:
    """For photos that have one class each: the chance that it is wrong, and the likeliest other."""
    given, (count, classes) = labels.argmax(axis=1), labels.shape
    blocks = np.array_split(np.arange(count), 1 + count // _BLOCK)
    opinions, slip = peers.opinions(labels, peers.sample, *blocks), _SLIPS / (classes - 1)

    def agreement(scores: Array, rows: Array, sharpness: float) -> Array:
        return np.asarray(softmax(scores * np.float32(sharpness), axis=1)[np.arange(len(rows)), given[rows]])

    def likelihood(right: Array) -> Array:
        return np.asarray((1 - _SLIPS) * right + slip * (1 - right))

    sample = next(opinions)
    sharpness = max(_SHARPNESS, key=lambda each: np.log(likelihood(agreement(sample, peers.sample, each))).sum())
    chances, rivals = [], []
    for rows, scores in zip(blocks, opinions, strict=True):
        right = agreement(scores, rows, sharpness).astype(float)
        chances.append(slip * (1 - right) / likelihood(right))
        scores[np.arange(len(rows)), given[rows]] = -np.inf
        rivals.append(scores.argmax(axis=1))
    return np.concatenate(chances), np.concatenate(rivals)


def doubt_ticks(peers: Peers, has: Array) -> Array:
    """For labels of which a photo may have any number: the chance that each yes or no is wrong."""
    blocks = np.array_split(np.arange(len(has)), 1 + len(has) // _BLOCK)
    scores = np.concatenate(list(peers.opinions(csc_array(has.astype(np.float32)), *blocks)))
    scores = (scores - scores.mean(axis=0)) / (scores.std(axis=0) + 1e-9)
    share = has.mean(axis=0).clip(1e-6, 1 - 1e-6)
    # As many slips add a label as drop it, so that a rare one is not taken to be all slips.
    slips = _SLIPS * np.minimum(share, 1 - share)
    added, dropped = usually_added, usually_dropped = slips / (1 - share), slips / share
    slope, offset = np.zeros_like(share), np.log(share / (1 - share))
    for turn in range(_MOST_ROUNDS):
        looks = expit(slope * scores + offset)
        yes, no = looks * np.where(has, 1 - dropped, dropped), (1 - looks) * np.where(has, added, 1 - added)
        truth = yes / (yes + no)
        # One step of Newton's method for each label's logistic curve. The 1s keep it finite where none overlap.
        errors, weights = truth - looks, looks * (1 - looks)
        a, b, c = (weights * scores**2).sum(axis=0) + 1, (weights * scores).sum(axis=0), weights.sum(axis=0) + 1
        for_slope, for_offset = (errors * scores).sum(axis=0), errors.sum(axis=0)
        slope = np.maximum(slope + ((c * for_slope - b * for_offset) / (a * c - b * b)).clip(-1, 1), 0)
        offset += ((a * for_offset - b * for_slope) / (a * c - b * b)).clip(-2, 2)
        # Where a label is on many photos that plainly lack it, slips are commoner than that, and both ways.
        found = (((1 - truth) * has).sum(axis=0) + _PRIOR * usually_added) / ((1 - truth).sum(axis=0) + _PRIOR)
        before, added = added, np.maximum(found, usually_added)
        dropped = usually_dropped + added - usually_added
        if turn >= _LEAST_ROUNDS and np.allclose(added, before, rtol=0.002):
            break
    return np.asarray(np.where(has, 1 - truth, truth))
