"""Whether a text matches a picture, judged against 500 everyday words in place of a fixed cosine.

Some pictures are near to every text, and a true "dog" gets a far lower cosine than a true "dalmatian". So a cosine is
measured on the picture's own scale, where its average everyday word is 0 and its five best are 1. A word as plain as
those need only keep up with them; a specific name must clearly beat them.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wikisight.encoders.base import Array
from wikisight.encoders.imagenet import everyday_things

_WORDS = 500
_BEST = 5
_LOWEST_BAR, _TYPICAL_BAR, _HIGHEST_BAR = 0.85, 1.2, 1.55
_BAR_PER_DEVIATION = 0.25


def everyday_words() -> list[str]:
    return list(everyday_things(_WORDS))


@dataclass(frozen=True)
class Everyday:
    """Holds the vectors of `everyday_words`."""

    vectors: Array

    def relevant(self, pictures: Array, query: Array, wording: str) -> Array:
        """Whether each picture matches a query. A name has near misses to keep out; a phrase has few, and is vaguer."""
        words, bar = wording.lower().split(), self._bars(query[None])
        phrase = len(words) > 2 or words[0] in ("a", "an", "the")
        excess = np.maximum(bar - _TYPICAL_BAR, 0)
        return self._reach(pictures, query[None], bar - excess if phrase else bar + excess / 2)

    def fit_any(self, pictures: Array, classes: Array) -> Array:
        """Whether each picture is of some class. A search result must stand out, but this need only be a fair one."""
        return self._reach(pictures, classes, 0.75 * self._bars(classes))

    def _reach(self, pictures: Array, texts: Array, bars: Array) -> Array:
        """Whether each picture reaches the bar of any text."""
        cosines = _cosines(pictures, self.vectors)
        average, best = cosines.mean(axis=1, keepdims=True), _largest(cosines, _BEST).mean(axis=1, keepdims=True)
        return np.asarray((_cosines(pictures, texts) - average >= (best - average) * bars).any(axis=1))

    def _bars(self, texts: Array) -> Array:
        """A text is plain if it lies among the everyday words as closely as they lie among each other."""
        mean, deviation = self._own_closeness
        plainness = (_largest(_cosines(texts, self.vectors), _BEST).mean(axis=1) - mean) / deviation
        return np.asarray(np.clip(_TYPICAL_BAR - _BAR_PER_DEVIATION * plainness, _LOWEST_BAR, _HIGHEST_BAR))

    @cached_property
    def _own_closeness(self) -> tuple[float, float]:
        cosines = self.vectors @ self.vectors.T
        np.fill_diagonal(cosines, -1)
        closeness = _largest(cosines, _BEST).mean(axis=1)
        return float(closeness.mean()), max(float(closeness.std()), 1e-6)


def _cosines(rows: Array, columns: Array) -> Array:
    """Pair by pair for a page of results: a matrix product's threads spin afterwards, and slow the next encoding."""
    return np.asarray(np.vecdot(rows[:, None], columns) if len(rows) <= 100 else rows @ columns.T)


def _largest(values: Array, count: int) -> Array:
    return np.partition(values, -count, axis=1)[:, -count:]
