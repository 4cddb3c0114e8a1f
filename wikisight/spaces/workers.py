"""Workers: they claim images that lack a vector, decode them, encode them and store the result.

A claim is a row lock, and a batch is one transaction. So any number of workers, on any number of machines, share the
work, and one that dies leaves nothing half done.
"""

import threading
import time
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial

from wikisight.database.collections import Collection
from wikisight.database.connection import Database
from wikisight.database.queries import Queries
from wikisight.database.transaction import Transaction
from wikisight.encoders.base import Array, ImageEncoder
from wikisight.encoders.pictures.reading import CRASHED
from wikisight.processes import CrashProofPool, cores
from wikisight.progress import Advance, Progress
from wikisight.spaces.decoding import Claim, Decoded, decode
from wikisight.spaces.models import dual_encoder
from wikisight.spaces.space import Space

SQL = Queries(__file__)
# While one lane's batch is in the encoder, the others' are being stored, claimed and decoded.
_LEAST_LANES, _MOST_LANES = 2, 6


@dataclass(frozen=True)
class Job:
    space: Space
    encoder: ImageEncoder
    collection: Collection | None = None

    @property
    def scope(self) -> dict[str, int | None]:
        return {"space": self.space.id, "collection": self.collection.id if self.collection else None}


def enqueue(db: Database, space: Space, collection: Collection) -> int:
    """Queue the collection's images that lack a vector in this space, and count those that wait."""
    with db.transaction() as tx:
        tx.run(SQL.attach, space=space.id, collection=collection.id)
        tx.run(space.format(SQL.enqueue), space=space.id, collection=collection.id)
        return int(tx.value(SQL.waiting, space=space.id, collection=collection.id))


def waiting(db: Database) -> int:
    with db.transaction() as tx:
        return int(tx.value("SELECT count(*) FROM task"))


def work(db: Database, progress: Progress, job: Job) -> int:
    """Work until nothing waits, even in other workers' hands. Returns how many images this one did."""
    with db.transaction() as tx:
        total = tx.value(SQL.waiting, **job.scope)
    if job.space.reads_text:
        dual_encoder(job.space, progress, total)
    stop, count = threading.Event(), min(_LEAST_LANES + cores() // 4, _MOST_LANES)
    with (
        progress.task(f"Encoding ({job.space.name})", total) as advance,
        closing(CrashProofPool()) as decoders,
        ThreadPoolExecutor(count) as threads,
    ):
        lanes = [threads.submit(_lane, db, job, decoders, advance, stop) for _ in range(count)]
        try:
            wait(lanes, return_when=FIRST_EXCEPTION)
        finally:
            stop.set()
    reached = [each for lane in lanes for each in lane.result()]
    if not all(reached):
        progress.note(
            f"{reached.count(False):,} pictures have no vector in {job.space.name}, as their files are gone or changed."
            " Plug their drive in, or ingest their folder again."
        )
    with db.transaction() as tx:
        tx.run(job.space.format(SQL.analyze))
    return sum(reached)


def _lane(db: Database, job: Job, decoders: CrashProofPool, advance: Advance, stop: threading.Event) -> list[bool]:
    reached: list[bool] = []
    read = partial(decode, job.encoder.prepare, job.encoder.side)
    while not stop.is_set():
        with db.transaction() as tx:
            claimed = tx.column(SQL.claim, **job.scope, batch=4 * cores())
            if not claimed and not tx.value(SQL.waiting, **job.scope):
                break
            if claims := tx.rows(Claim, job.space.format(SQL.still_missing), images=claimed):
                # A core that ends its share early has another lane's to go on with.
                decoded = [each or Decoded(problem=CRASHED) for each in decoders.map(read, claims, shares=1)]
                _store(tx, job, dict(zip((claim.image_id for claim in claims), decoded, strict=True)))
                reached += [each.reached for each in decoded]
        advance(len(claimed))
        if not claimed:
            time.sleep(0.05)
    return reached


def _store(tx: Transaction, job: Job, decoded: dict[int, Decoded]) -> None:
    prepared = {image: each.prepared for image, each in decoded.items() if each.prepared is not None}
    settled = (image for image, each in decoded.items() if each.reached and each.problem != CRASHED)
    vectors: dict[int, Array | None] = dict.fromkeys(settled)
    if prepared:
        vectors.update(zip(prepared, job.encoder.encode(list(prepared.values())), strict=True))
    for image, each in decoded.items():
        if each.problem:
            tx.run(SQL.reject, image=image, problem=each.problem)
    store_descriptions(tx, decoded)
    if vectors:
        job.space.store(tx, vectors.items())


def store_descriptions(tx: Transaction, decoded: dict[int, Decoded]) -> None:
    """The sizes, facts and thumbnails of those that came with any, by their images' ids."""
    if rows := {image: each.description.columns for image, each in decoded.items() if each.description}:
        names = "width", "height", "taken_at", "utc_offset", "latitude", "longitude", "jpeg"
        tx.run(SQL.describe, images=list(rows), **{name: [row[name] for row in rows.values()] for name in names})
