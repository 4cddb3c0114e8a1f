"""A folder of pictures as a collection."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wikisight.database.claims import claim, filling
from wikisight.database.collections import Collection, all_collections, shown
from wikisight.database.connection import Database
from wikisight.database.queries import Queries
from wikisight.database.transaction import Transaction
from wikisight.errors import WikisightError
from wikisight.ingest.pictures.exclusion import Exclusion
from wikisight.ingest.pictures.register import file_readers, lock_collection, register_files
from wikisight.ingest.pictures.scan import File, scan
from wikisight.ingest.pictures.settings import ScanOptions, ScanSettings, remember, settings_of
from wikisight.progress import Progress, first_few
from wikisight.search.words import ensure_names
from wikisight.spaces.cluster import Cluster
from wikisight.spaces.kinds import check_space_name, fill_space
from wikisight.spaces.space import DEFAULT_SPACE, spaces_of
from wikisight.spaces.texts import embed_texts

SQL = Queries(__file__)


@dataclass(frozen=True)
class Skipped:
    collection: str
    path: str
    reason: str


@dataclass(frozen=True)
class Ingested:
    """`images` is how many the collection now holds, and `read` how many files were new or changed."""

    collection: str
    images: int
    read: int
    skipped: list[Skipped]


def ingest_images(
    db: Database,
    progress: Progress,
    folder: Path,
    name: str | None,
    spaces: Sequence[str],
    cluster: Cluster | None,
    options: ScanOptions,
) -> Ingested:
    folder = folder.expanduser().resolve()
    if not folder.is_dir():
        raise WikisightError(f"There is no folder {shown(folder)}. Check the path, and that its drive is plugged in.")
    for space in spaces:
        check_space_name(db, space)
    root = os.fsencode(folder).rstrip(b"/") + b"/"
    collection, settings, files = _scan(db, progress, folder, name, options)

    def settle(tx: Transaction) -> None:
        if tx.run(SQL.order_by_path, collection=collection.id).rowcount:
            tx.outdate(collection.items_topic)
        if settings.folder_labels or tx.value(SQL.has_folder_labels, collection=collection.id):
            _label_by_folder(tx, collection, folder)

    with file_readers() as readers:
        read = register_files(db, progress, collection, files, root, settle, readers)
        with db.transaction() as tx:
            if options.folder_labels or (
                settings.folder_labels and not tx.value(SQL.has_folder_labels, collection=collection.id)
            ):
                lock_collection(tx, collection)
                _label_by_folder(tx, collection, folder)
            changed = tx.column(SQL.changed, collection=collection.id)
        if changed:
            from wikisight.ingest.pictures.keywords import read_metadata  # Every command would wait for its parsers.

            read_metadata(db, progress, collection, changed, settings.metadata, readers, settle)
    if options.exclude:
        _note_excluded(db, progress, collection, Exclusion(folder, settings.exclude))
    return finish_ingest(db, progress, collection, spaces, read, cluster)


def open_collection(tx: Transaction, source: Path, name: str | None, default_name: str) -> Collection:
    """The collection that a folder or table fills, created if need be. Two sources never share one unasked."""
    tx.lock("collections")
    raw, collections = os.fsencode(source), all_collections(tx)
    if name is None:
        name = next((c.name for c in collections if c.source == raw), shown(default_name) or "pictures")
        if taken := next((c for c in collections if c.name == name and c.source != raw), None):
            raise WikisightError(
                f"The collection {name!r} came from {shown(taken.source)}. Use --collection to give this one"
                " another name, or that name to merge them."
            )
    if not name.strip():
        raise WikisightError("A collection needs a name. Give one with --collection.")
    claim(filling(shown(name)))
    return tx.rows(Collection, SQL.open_collection, name=shown(name), source=raw)[0]


def finish_ingest(
    db: Database,
    progress: Progress,
    collection: Collection,
    spaces: Sequence[str],
    read: int,
    cluster: Cluster | None = None,
    *,
    file_captions: bool = False,
) -> Ingested:
    """Fill the spaces asked for and those that the collection has already; with neither, the default one.

    A search finds captions by their words. So the `file_captions` get vectors only on demand, which spares every scan
    of a photographer's folders up to half of its time.
    """
    with db.transaction() as tx:
        names = [*spaces, *spaces_of(tx, collection)] or [DEFAULT_SPACE]
        any_picture = tx.value(SQL.any_image, collection=collection.id)
    for name in dict.fromkeys(names) if any_picture else ():
        if cluster:
            cluster.fill(db, progress, name, collection)
        space = fill_space(db, progress, name, collection)
        if space.reads_text:
            with db.transaction() as tx:
                missing = tx.all(space.format(SQL.captions_to_embed), of_files=file_captions)
            embed_texts(db, progress, space, "caption", missing)
    ensure_names(db)
    with db.transaction() as tx:
        images = tx.value(SQL.count_images, collection=collection.id)
        return Ingested(collection.name, images, read, skipped_files(tx, collection.name))


def skipped_files(tx: Transaction, collection: str | None) -> list[Skipped]:
    return tx.rows(Skipped, SQL.skipped, collection=collection)


def _scan(
    db: Database, progress: Progress, folder: Path, name: str | None, options: ScanOptions
) -> tuple[Collection, ScanSettings, list[File]]:
    def look(settings: ScanSettings) -> list[File]:
        with progress.task("Looking for files"):
            return sorted(scan(folder, settings.exclude))

    with db.transaction() as tx:
        known = (c for c in all_collections(tx) if c.name == name or (not name and c.source == os.fsencode(folder)))
        presumed = options.applied_to(settings_of(tx, next(known, None)), folder)
    files = look(presumed)
    with db.transaction() as tx:
        collection = _collection_of(tx, progress, folder, name, files)
        settings = options.applied_to(settings_of(tx, collection), folder)
        remember(tx, collection, settings)
    if settings.exclude:
        progress.note(f"Excluded from {collection.name!r}: {first_few(settings.exclude)}")
    # A folder that has moved is known only by its files.
    return collection, settings, files if settings.exclude == presumed.exclude else look(settings)


def _note_excluded(db: Database, progress: Progress, collection: Collection, excluded: Exclusion) -> None:
    with db.transaction() as tx:
        count = sum(map(excluded.covers, tx.column(SQL.absent_pictures, collection=collection.id)))
    if count:
        progress.note(
            f"{count:,} pictures that came in earlier are now excluded. They keep their labels, and are marked as"
            " missing. `wikisight remove --missing` takes them out."
        )


def _collection_of(
    tx: Transaction, progress: Progress, folder: Path, name: str | None, files: list[File]
) -> Collection:
    collections = all_collections(tx)
    known = any(c.source == os.fsencode(folder) or c.name == name for c in collections)
    if not files and not known:
        raise WikisightError(f"There are no files in {shown(folder)}. Give a folder that holds pictures.")
    if name is None and not known and (moved := next((c for c in collections if _moved(tx, c, folder, files)), None)):
        progress.note(f"This is the collection {moved.name!r}, moved from {shown(moved.source)}.")
        tx.run(SQL.mark_absent, collection=moved.id, root=moved.source + b"/")
        name = moved.name
    return open_collection(tx, folder, name, folder.name)


def _moved(tx: Transaction, collection: Collection, folder: Path, files: list[File]) -> bool:
    """Whether the collection's folder is gone, and most of its files are here, by name and size."""
    if Path(os.fsdecode(collection.source)).exists():
        return False
    before = set(tx.run(SQL.names_and_sizes, collection=collection.id, root=collection.source + b"/"))
    start = len(os.fsencode(folder)) + 1
    return 2 * len(before & {(file.raw_path[start:], file.size) for file in files}) > len(before)


def _label_by_folder(tx: Transaction, collection: Collection, folder: Path) -> None:
    scope = {"collection": collection.id, "root": shown(folder).rstrip("/") + "/"}
    if tx.value(SQL.label_by_folder, **scope):
        tx.outdate(collection.labels_topic)
