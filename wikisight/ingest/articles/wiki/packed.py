"""Read any stretch of a plain or bzip2 file without reading what comes before it.

bzip2 packs blocks of about 900 kB independently, and starts each with a 48-bit mark at any bit of a byte. A block is
unpacked by wrapping it as a stream of its own. So even a single-stream dump is read on all cores, and from the middle.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import indexed_bzip2

from wikisight.errors import WikisightError

MAX_UNPACKED_BYTES = 256 << 20  # of one stretch: hundreds of times its packed size

_BLOCK_MARK = 0x314159265359
_END_MARK = 0x177245385090
_LONGEST_BLOCK = 1_200_000
_WINDOW = 1 << 16


@dataclass(frozen=True)
class Stretch:
    """Bytes `start` to `end` of a plain file, or the bzip2 blocks that begin there."""

    path: Path
    packed: bool
    start: int
    end: int

    def read(self) -> tuple[bytes, bool]:
        """The content as far as it is sound, and whether that is all of it."""
        length = self.end - self.start
        with self.path.open("rb") as file:
            file.seek(self.start)
            data = file.read(length + _LONGEST_BLOCK if self.packed else length)
        if not self.packed:
            return data, True
        blocks: list[bytes] = []
        room = MAX_UNPACKED_BYTES
        for start, end in _blocks(data, length):
            if end is None or (block := _unpack(data, start, end)) is None:
                return b"".join(blocks), False
            blocks.append(block)
            if (room := room - len(block)) < 0:
                raise WikisightError(f"{self.path} unpacks to far more than any dump does. Check where it came from.")
        return b"".join(blocks), True


@dataclass(frozen=True)
class PackedFile:
    path: Path
    packed: bool
    size: int

    @classmethod
    def open(cls, path: Path) -> PackedFile:
        with path.open("rb") as file:
            return cls(path.resolve(), file.read(3) == b"BZh", path.stat().st_size)

    def stretch(self, start: int, end: int) -> Stretch:
        return Stretch(self.path, self.packed, start, max(start, min(end, self.size)))

    def stretches(self, start: int = 0) -> list[Stretch]:
        """The file from `start` on, in jobs of a fraction of a second; smaller ones when few are to be shared out."""
        length = min(max(self.size // 16, 1 << 18), 1 << 20) * (1 if self.packed else 4)
        return [self.stretch(position, position + length) for position in range(start, self.size, length)]


def _blocks(data: bytes, length: int) -> Iterator[tuple[int, int | None]]:
    """The first and last bit of each block that begins in `length` bytes. One that is cut short has no last."""
    # After the mark and a checksum come five bits that are always zero. They weed out most chance marks.
    starts = (bit for bit in _marks(data, _BLOCK_MARK, 0, len(data)) if not _bits(data, bit + 80, bit + 85))
    start = next(starts, None)
    while start is not None and start < 8 * length:
        following = next(starts, None)
        # A stream's last block is followed by the end mark, a checksum, and the next stream's header.
        near = (start // 8, len(data)) if following is None else (max(start, following - 256) // 8, following // 8)
        yield start, next(_marks(data, _END_MARK, *near), following)
        start = following


def _marks(data: bytes, mark: int, start: int, end: int) -> Iterator[int]:
    """The bits at which `mark` begins, between two bytes, in order."""
    # However the mark is shifted, it fills five whole bytes.
    middles = [(mark << 8 - shift).to_bytes(7)[1:6] for shift in range(8)]
    for window in range(start, end, _WINDOW):
        bits = []
        for shift, middle in enumerate(middles):
            found = window
            while (found := data.find(middle, found + 1, min(window + _WINDOW, end) + 5)) >= 0:
                bits.append(8 * (found - 1) + shift)
        yield from (bit for bit in sorted(bits) if _bits(data, bit, bit + 48) == mark)


def _bits(data: bytes, start: int, end: int) -> int:
    return int.from_bytes(data[start // 8 : (end + 7) // 8]) >> -end % 8 & (1 << end - start) - 1


def _unpack(data: bytes, start: int, end: int) -> bytes | None:
    """One block, or None if it is damaged. The checksum of a one-block stream is that of its block."""
    trailer = _END_MARK << 32 | _bits(data, start + 48, start + 80)
    length = end - start + 80
    stream = (_bits(data, start, end) << 80 | trailer) << -length % 8
    packed = b"BZh9" + stream.to_bytes((length + 7) // 8)
    try:
        # The standard library's decoder takes several times as long, and more than all else that a dump needs.
        with indexed_bzip2.open(io.BytesIO(packed), parallelization=1) as file:
            block: bytes = file.read(MAX_UNPACKED_BYTES)
            return block if file.tell_compressed() == 8 * len(packed) else None
    except RuntimeError, ValueError:
        return None
