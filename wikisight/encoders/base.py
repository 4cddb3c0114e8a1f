"""What every way of turning a picture into a vector has in common."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]
Prepare = Callable[[Image.Image], Array | None]


class ImageEncoder(Protocol):
    """Works in two halves, so that decoding and encoding overlap."""

    @property
    def side(self) -> int:
        """The side, in pixels, at which it looks at a picture."""

    @property
    def prepare(self) -> Prepare:
        """The half that runs in a decoder process, so it must pickle. None means that the picture has no vector."""

    def encode(self, prepared: Sequence[Array]) -> Array:
        """One float32 row for each. May be called from several threads."""


@dataclass(frozen=True)
class Framing:
    """How a network wants its picture: squashed to a square, or scaled by its short side and cropped in the middle."""

    side: int
    short_side: int | None
    resample: int

    def __call__(self, image: Image.Image) -> Array:
        width, height = image.size
        # Resizing only the part that is kept bounds the memory that a long thin strip can ask for.
        kept = min(image.size) * self.side / self.short_side if self.short_side else max(image.size)
        left, top = max(0, (width - kept) / 2), max(0, (height - kept) / 2)
        return np.asarray(image.resize((self.side, self.side), self.resample, (left, top, width - left, height - top)))


def unit(vectors: Array, out: Array | None = None) -> Array:
    """Rows scaled to length 1. A row of zeros stays one."""
    # Summed in float64, where the squares of no float32 overflow or vanish.
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors, dtype=np.float64))[..., None]
    return np.asarray(np.divide(vectors, np.where(lengths > 0, lengths, 1).astype(np.float32), out), np.float32)


def softmax(logits: Array) -> Array:
    """In place. The floor keeps clear of numbers so small that the processor slows down on them."""
    logits -= logits.max(axis=1, keepdims=True)
    np.exp(np.maximum(logits, -30, out=logits), out=logits)
    logits /= logits.sum(axis=1, keepdims=True)
    return logits
