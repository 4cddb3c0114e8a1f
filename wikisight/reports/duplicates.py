"""A collection's copies and bursts, each with the one to keep. Nothing is deleted."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import Literal

import numpy as np

from wikisight.database.arrays import array_text
from wikisight.database.collections import shown
from wikisight.database.connection import Database
from wikisight.database.queries import Queries
from wikisight.database.transaction import Transaction
from wikisight.hubs.graphs import Graph, load_lists, load_vectors
from wikisight.progress import Progress
from wikisight.reports.blocks import Block, Gallery, Note, Page, Picture, Report
from wikisight.search.duplicates import NEIGHBOURS, find_groups, thumbnails
from wikisight.spaces.neighbours.points import Points

SQL = Queries(__file__)
_PICTURED, _PHOTOS_OF_EACH = 200, 24
Kind = Literal["copy", "burst"]


@dataclass(frozen=True)
class Duplicate:
    """Of copies, `keep` marks the one with the most pixels; of a burst, the sharpest frame."""

    group: int
    path: Path
    kind: Kind
    keep: bool
    width: int
    height: int
    bytes: int
    item_id: int


@dataclass(frozen=True)
class _File:
    item_id: int
    raw_path: bytes
    size: int
    width: int
    height: int
    dated: bool

    @property
    def worth(self) -> tuple[object, ...]:
        # Among equal files, "x.jpg" is the original of "x (1).jpg" and of "old/x.jpg".
        return self.width * self.height, self.dated, self.size, -len(self.raw_path)


def report_duplicates(db: Database, progress: Progress, graph: Graph) -> Report[Duplicate]:
    with db.transaction() as tx:
        groups = [*_groups(tx, progress, graph)]
    groups.sort(key=lambda group: (group[0] == "burst", -len(group[1]), group[1][0].raw_path))
    rows = [
        Duplicate(number, Path(os.fsdecode(f.raw_path)), kind, f is files[0], f.width, f.height, f.size, f.item_id)
        for number, (kind, files) in enumerate(groups, 1)
        for f in files
    ]
    return Report(rows, lambda: _page(db, graph.collection.name, rows))


def _groups(tx: Transaction, progress: Progress, graph: Graph) -> Iterator[tuple[Kind, list[_File]]]:
    """Each with its best file first. A burst has the best copy of each frame."""
    items, vectors = load_vectors(tx, graph.collection, graph.space)
    points = Points(vectors, "cosine", overwrite=True)
    found = find_groups(tx, progress, items, points, load_lists(tx, graph, items, NEIGHBOURS))
    copy, burst = (dict(zip(items.tolist(), each.tolist(), strict=True)) for each in (found.copies, found.bursts))
    grouped = items[np.bincount(found.bursts)[found.bursts] > 1] if len(items) else items
    files = tx.rows(_File, SQL.files, collection=graph.collection.id, items=array_text(grouped))
    frames = []
    for copies in _by(lambda file: copy.get(file.item_id, -file.item_id), _real(files)):
        copies.sort(key=lambda file: file.worth, reverse=True)
        frames.append(copies[0])
        # A RAW file and its JPEG are one item, and are both wanted.
        copies = [f for f in copies if f.item_id != copies[0].item_id or f.size == copies[0].size]
        if len(copies) > 1:
            yield "copy", copies
    for several in _by(lambda file: burst.get(file.item_id, -file.item_id), frames):
        if len(several) > 1:
            sharpness = {item: each.sharpness for item, each in thumbnails(tx, (f.item_id for f in several)).items()}
            yield "burst", sorted(several, key=lambda f: -sharpness.get(f.item_id, 0))


def _by(key: Callable[[_File], int], files: Iterable[_File]) -> list[list[_File]]:
    groups = defaultdict(list)
    for file in files:
        groups[key(file)].append(file)
    return list(groups.values())


def _real(files: list[_File]) -> Iterator[_File]:
    """Whoever deletes all but the one to keep must be left with a picture, so none is a link or has changed."""
    seen = set()
    for file in files:
        try:
            now = os.stat(file.raw_path)  # noqa: PTH116
        except OSError:
            continue
        linked = os.path.islink(file.raw_path)  # noqa: PTH114
        if now.st_size == file.size and not linked and (place := os.path.realpath(file.raw_path)) not in seen:
            seen.add(place)
            yield file


def _page(db: Database, collection: str, rows: list[Duplicate]) -> Page:
    copies = [row for row in rows if row.kind == "copy" and not row.keep]
    frames = sum(row.kind == "burst" and not row.keep for row in rows)
    blocks: list[Block] = [
        Note(
            f"Spare copies: {len(copies):,}, of {sum(row.bytes for row in copies) / 1e6:,.1f} MB. Further frames of"
            f" bursts: {frames:,}. The one to keep is outlined. Nothing has been deleted."
        )
    ]
    with db.transaction() as tx:
        for (number, kind), group in islice(groupby(rows, lambda row: (row.group, row.kind)), _PICTURED):
            some = list(islice(group, _PHOTOS_OF_EACH))
            found = thumbnails(tx, (row.item_id for row in some))
            pictures = [
                Picture(
                    each.jpeg if (each := found.get(row.item_id)) else None,
                    shown(row.path),
                    f"{row.width:,} by {row.height:,}, {row.bytes / 1e3:,.0f} kB",
                    row.keep,
                )
                for row in some
            ]
            blocks.append(Gallery(f"{number}: {'copies' if kind == 'copy' else 'a burst'}", pictures))
    if rows and rows[-1].group > _PICTURED:
        blocks.append(Note(f"These are {_PICTURED} of {rows[-1].group:,} groups. The rows list them all."))
    return Page(f"Duplicates in {collection}", blocks)
