"""The photos that an export is about: their files as these lie now, and their classes."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from wikisight.database.collections import Collection
from wikisight.database.queries import Queries
from wikisight.database.transaction import Transaction
from wikisight.exports.outcome import ExportStep
from wikisight.ingest.metadata.names import Folder
from wikisight.naming.classification import Classification

SQL = Queries(__file__)
SURE = 0.9


@dataclass(frozen=True, slots=True)
class Photo:
    """An item. Its files are those of its own collection that the last scan found, a JPEG before its RAW."""

    item_id: int
    raw_paths: list[bytes]
    sizes: list[int]
    times: list[int]

    def files(self, skipped: list[ExportStep]) -> Iterator[Path]:
        """One that has changed since may be another photo, of which nothing is known."""
        for raw_path, *scanned in zip(self.raw_paths, self.sizes, self.times, strict=True):
            path = Path(os.fsdecode(raw_path))
            try:
                status = path.stat()
            except OSError as error:
                skipped.append(ExportStep("skip", path, reason=error.strerror))
                continue
            if [status.st_size, status.st_mtime_ns] == scanned:
                yield path
            else:
                skipped.append(ExportStep("skip", path, reason="changed since the last scan: ingest it again"))


@dataclass(frozen=True, slots=True)
class Verdict:
    """`name` is None for none of the classes. It is `sure` if a person chose it, or it scores `SURE` or more."""

    item_id: int
    name: str | None
    by_person: bool
    sure: bool


class Listings:
    """Folders as they are now, since a sidecar may have come since the scan, or be excluded from it."""

    def __init__(self) -> None:
        self.of = lru_cache(256)(self._list)

    @staticmethod
    def _list(folder: Path) -> Folder:
        return Folder(os.listdir(folder))  # noqa: PTH208 (only the names are wanted)


def all_items(tx: Transaction, collection: Collection) -> list[int]:
    return tx.column(SQL.items, collection=collection.id)


def photos_of(tx: Transaction, items: Sequence[int]) -> list[Photo]:
    """In the order of their paths."""
    return tx.rows(Photo, SQL.photos, items=list(items))


def verdicts_of(tx: Transaction, made: Classification | None) -> Mapping[int, Verdict]:
    return {each.item_id: each for each in tx.rows(Verdict, SQL.verdicts, **made.scope, sure=SURE)} if made else {}
