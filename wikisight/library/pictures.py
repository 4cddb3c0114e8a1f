"""Verbs that bring pictures in."""

from collections.abc import Sequence
from pathlib import Path

from wikisight.database.claims import filling, is_claimed
from wikisight.database.collections import all_collections
from wikisight.ingest.articles.wiki.captions import attach_dump_captions
from wikisight.ingest.pictures.folders import Ingested, Skipped, finish_ingest, ingest_images, skipped_files
from wikisight.ingest.pictures.settings import ScanOptions
from wikisight.library.base import LibraryBase, PathLike
from wikisight.spaces.cluster import Cluster
from wikisight.spaces.kinds import work_off
from wikisight.spaces.space import spaces_of


class PictureVerbs(LibraryBase):
    def ingest_images(
        self,
        folder: PathLike,
        collection: str | None = None,
        *,
        folder_labels: bool = False,
        dump_captions: bool = False,
        spaces: Sequence[str] = (),
        scheduler: str | None = None,
        exclude: str | Sequence[str] = (),
        forget_excludes: bool = False,
        metadata: bool | None = None,
    ) -> Ingested:
        """Add a folder of any depth. A second run does only what is new, and a bad file stops nothing.

        `exclude` adds patterns, in gitignore's syntax, to those that the collection remembers. It also remembers
        whether to read `metadata`: the keywords, captions and ratings in files and sidecars. At first it does.
        With `scheduler`, the address of a Dask scheduler, its cluster encodes the pictures.
        """
        cluster = Cluster(scheduler, self.location) if scheduler else None
        options = ScanOptions(
            [exclude] if isinstance(exclude, str) else exclude, forget_excludes, metadata, folder_labels
        )
        ingested = ingest_images(self._db, self._progress, Path(folder), collection, spaces, cluster, options)
        if dump_captions:
            named = attach_dump_captions(self._db, self._collection(ingested.collection))
            self._progress.note(f"{named:,} images bear the name of a picture in the library's articles.")
            finish_ingest(self._db, self._progress, self._collection(ingested.collection), (), 0)
        return ingested

    def skipped(self, collection: str | None = None) -> list[Skipped]:
        """The files that could not be read, with the reasons."""
        with self._db.transaction() as tx:
            return skipped_files(tx, collection and self._collection(collection).name)

    def worker(self, *, scheduler: str | None = None) -> int:
        """Help with the images that wait for a vector until none is left, and return how many this call did."""
        if scheduler:
            return Cluster(scheduler, self.location).work(self._db, self._progress)
        return work_off(self._db, self._progress)

    def _refresh_pictures(self) -> None:
        with self._db.transaction() as tx:
            # One that is still coming in would get the default space, whichever its ingest was asked for.
            collections = [c for c in all_collections(tx) if spaces_of(tx, c) or not is_claimed(tx, filling(c.name))]
        for collection in collections:
            finish_ingest(self._db, self._progress, collection, (), 0, file_captions=True)
