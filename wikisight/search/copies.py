"""Whether two thumbnails show one exposure: resized, recompressed, converted or slightly cropped.

Two photos of one shelf are nearly as close in any space as a photo and its copy. But only a copy can be laid on its
original, by scaling and shifting alone, so that every part agrees.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from wikisight.encoders.base import Array, unit

_GLANCE, _SIDES = 8, (24, 48, 96)
_LEAST_GLANCE = 0.4
# How well they must correlate once aligned at each size, for the next to be worth trying.
_LEAST_FIT = (0.85, 0.93, 0.95)
_LEAST_OVERLAP, _MOST_TURN, _MOST_STRETCH = 0.55, 0.012, 0.03
# In levels of 255. Compression errs a little everywhere, and a subject that moved errs much in one place.
_FLAT, _MOST_ON_AVERAGE, _MOST_ANYWHERE, _PATCH = 3, 6, 14, 5


@dataclass(frozen=True)
class Thumbnail:
    jpeg: bytes

    @property
    def pixels(self) -> Array:
        return np.asarray(Image.open(io.BytesIO(self.jpeg)).convert("RGB"))

    @property
    def sharpness(self) -> float:
        import cv2

        return float(cv2.Laplacian(self.pixels.mean(axis=2), cv2.CV_64F).var())


class _Square:
    """A thumbnail as it is compared. This is made once for all of its pairs, and is small enough to keep meanwhile."""

    def __init__(self, thumbnail: Thumbnail, most: int = _SIDES[-1]) -> None:
        pixels = thumbnail.pixels
        self.thumbnail, self.side = thumbnail, min(most, *pixels.shape[:2])
        self.aspect = pixels.shape[1] / pixels.shape[0]
        self.pixels = _resized(pixels, self.side)
        # So coarse that a slight crop leaves it much the same.
        small = _resized(self.pixels, _GLANCE)
        self.glance = unit((small - small.mean()).ravel() + 1e-3)
        self.flat = self.grey(self.side).std() < _FLAT
        self.coarse = self.grey(_SIDES[0])

    def at(self, side: int) -> _Square:
        return self if side == self.side else _Square(self.thumbnail, side)

    def grey(self, side: int) -> Array:
        import cv2

        return _resized(cv2.cvtColor(self.pixels.astype(np.float32), cv2.COLOR_RGB2GRAY), side)


def judge_pairs(job: tuple[dict[int, Thumbnail], Sequence[Sequence[int]]]) -> list[bool]:
    """Whether each pair of keys are copies. A key that has no thumbnail has no copy."""
    thumbnails, pairs = job
    squares = {key: _Square(each) for key, each in thumbnails.items()}
    return [one in squares and other in squares and _are_copies(squares[one], squares[other]) for one, other in pairs]


def _are_copies(one: _Square, other: _Square) -> bool:
    if float(one.glance @ other.glance) < _LEAST_GLANCE:
        return False
    # An enlarged picture is blurred, so neither is compared at more than the smaller one's size.
    side = min(one.side, other.side)
    one, other = one.at(side), other.at(side)
    if one.flat or other.flat:
        apart = np.abs(one.pixels.astype(int) - other.pixels).max()
        return bool(abs(one.aspect / other.aspect - 1) < _MOST_STRETCH and apart <= _FLAT)
    warp = _alignment(one, other)
    if warp is None:
        return False
    (across, lean, _), (tilt, down, _) = warp
    stretch = across / down * other.aspect / one.aspect
    # A model's input is squeezed into a square, with no crop.
    whole = abs(across / down - 1) < _MOST_STRETCH
    return (
        max(abs(lean), abs(tilt)) < _MOST_TURN
        and (abs(stretch - 1) < _MOST_STRETCH or whole)
        and _agree(one.pixels.astype(np.float32), other.pixels.astype(np.float32), warp)
    )


def _resized(pixels: Array, side: int) -> Array:
    import cv2

    return np.asarray(cv2.resize(pixels, (side, side), interpolation=cv2.INTER_AREA))


def _alignment(first: _Square, second: _Square) -> Array | None:
    """The affine map from the first's pixels to the second's, from coarse to fine (Evangelidis, Psarakis 2008)."""
    import cv2

    warp, last = np.eye(2, 3, dtype=np.float32), _SIDES[0]
    until = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 3e-4
    for side, least in zip((*_SIDES[:-1], first.side), _LEAST_FIT, strict=True):
        warp[:, 2] *= side / last
        ours, theirs = (each.coarse if side == _SIDES[0] else each.grey(side) for each in (first, second))
        try:
            fit, found = cv2.findTransformECC(ours, theirs, warp, cv2.MOTION_AFFINE, until)
        except cv2.error:  # How it says that they have nothing in common.
            return None
        if fit < least:
            return None
        warp, last = np.asarray(found, np.float32), side
    return warp


def _agree(first: Array, second: Array, warp: Array) -> bool:
    import cv2

    size, flags = first.shape[:2], cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    laid = cv2.warpAffine(second, warp, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
    inside = cv2.warpAffine(np.ones(size, np.float32), warp, size, flags=flags) > 0.99
    shared = inside.mean()
    if min(shared, shared * np.linalg.det(warp[:, :2])) < _LEAST_OVERLAP:
        return False
    errors = np.abs(cv2.GaussianBlur((first - laid) * inside[..., None], (0, 0), 1)).mean(axis=2)
    return bool(errors[inside].mean() < _MOST_ON_AVERAGE and cv2.blur(errors, (_PATCH, _PATCH)).max() < _MOST_ANYWHERE)
