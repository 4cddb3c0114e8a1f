"""The spaces of visual words. A plain space and its `-tfidf` twin share one codebook."""

import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import IO

import numpy as np
from psycopg.sql import Identifier

from wikisight.database.collections import Collection
from wikisight.database.connection import Database
from wikisight.database.queries import Queries
from wikisight.encoders import visual_words as words
from wikisight.encoders.base import Array
from wikisight.encoders.keypoints import DETECTORS, as_points, descriptors
from wikisight.encoders.visual_words import Codebook, WordEncoder
from wikisight.errors import WikisightError
from wikisight.processes import CrashProofPool, cores
from wikisight.progress import Progress
from wikisight.spaces import workers
from wikisight.spaces.decoding import Claim, decode
from wikisight.spaces.space import Definition, Space, create_space, find_space

SQL = Queries(__file__)
TFIDF = "-tfidf"
NAMES = tuple(detector + weighting for detector in DETECTORS for weighting in ("", TFIDF))


def define(db: Database, progress: Progress, name: str, collection: Collection | None) -> Definition:
    detector = name.removesuffix(TFIDF)
    with db.transaction() as tx:
        twin = find_space(tx, detector) or find_space(tx, detector + TFIDF)
    if twin is None:
        if collection is None:
            raise WikisightError(f"No picture is in the space {name} yet. Ingest some with --space {name}.")
        twin = _fit(db, progress, detector, collection)
    return _definition(detector, twin.codebook)


def encoder(db: Database, progress: Progress, space: Space) -> WordEncoder:
    return WordEncoder(str(space.model), Codebook.from_bytes(space.codebook or b""), space.name.endswith(TFIDF))


def fill(db: Database, progress: Progress, space: Space, collection: Collection) -> None:
    """Only the plain space looks at pictures. Its twin is computed from its histograms."""
    with db.transaction() as tx:
        plain = create_space(tx, str(space.model), _definition(str(space.model), space.codebook))
    if workers.enqueue(db, plain, collection):
        workers.work(db, progress, workers.Job(plain, encoder(db, progress, plain), collection))
    if space.id != plain.id:
        _weigh(db, plain, space, collection)


def _definition(detector: str, codebook: bytes | None) -> Definition:
    return Definition(kind="words", metric="l1", dimension=words.WORDS, model=detector, codebook=codebook)


def _fit(db: Database, progress: Progress, detector: str, collection: Collection) -> Space:
    """Make the codebook from a sample of the collection, and store with it the histograms of that sample.

    Descriptors cost far more to find than to read back, so they wait in a file until there are words to count.
    """
    random = np.random.default_rng(words.SEED)
    claims = _sample(db, collection, random)
    quota = -(-words.SAMPLE_DESCRIPTORS // max(len(claims), 1))
    images, sample = [], []
    featureless: list[tuple[int, Array | None]] = []
    with tempfile.TemporaryFile() as spool:
        for image, found in _extract(db, progress, detector, claims):
            if found is None:
                featureless.append((image, None))
                continue
            images.append(image)
            sample.append(random.permutation(found)[:quota].copy())
            np.save(spool, found)
        _require_enough(sample, detector, collection)
        with progress.task(f"Making the codebook ({detector})"):
            centroids = words.cluster(as_points(detector, np.concatenate(sample)))
            histograms = words.count_words(centroids, detector, _unspool(spool, len(images)))
    codebook = Codebook(centroids, words.inverse_frequencies(histograms))
    with db.transaction() as tx:
        tx.lock("spaces")
        if made_meanwhile := find_space(tx, detector):
            return made_meanwhile
        space = create_space(tx, detector, _definition(detector, codebook.to_bytes()))
        space.store(tx, [*zip(images, histograms, strict=True), *featureless])
        tx.run(space.format(workers.SQL.analyze))
    if featureless:
        progress.note(f"{len(featureless):,} pictures have no {detector} keypoints, and so no vector in that space.")
    return space


def _sample(db: Database, collection: Collection, random: np.random.Generator) -> list[Claim]:
    with db.transaction() as tx:
        images = tx.column(SQL.images, collection=collection.id)
        places = np.sort(random.permutation(len(images))[: words.SAMPLE_IMAGES])
        return tx.rows(Claim, SQL.claims, images=[images[place] for place in places])


def _require_enough(sample: list[Array], detector: str, collection: Collection) -> None:
    if (count := sum(map(len, sample))) < words.WORDS:
        raise WikisightError(
            f"The pictures of {collection.name!r} have {count} {detector} keypoints, too few for a codebook of"
            f" {words.WORDS} words. Use --space {detector} on a larger collection first."
        )


def _unspool(spool: IO[bytes], count: int) -> Iterator[Array]:
    spool.seek(0)
    return (np.load(spool) for _ in range(count))


def _extract(
    db: Database, progress: Progress, detector: str, claims: Sequence[Claim]
) -> Iterator[tuple[int, Array | None]]:
    """Yield in order each readable image's descriptors, and store its thumbnail while it is decoded anyway."""
    read = partial(decode, partial(descriptors, detector), words.SIDE)
    size = 32 * cores()
    batches = [claims[start : start + size] for start in range(0, len(claims), size)]
    with (
        progress.task(f"Finding keypoints ({detector})", len(claims)) as advance,
        closing(CrashProofPool()) as pool,
        ThreadPoolExecutor(2) as threads,
    ):
        # One batch ahead, so that the decoders never wait for the database.
        running = [threads.submit(pool.map, read, batch) for batch in batches[:1]]
        for number, batch in enumerate(batches, 1):
            running += [threads.submit(pool.map, read, following) for following in batches[number : number + 1]]
            decoded = {claim.image_id: each for claim, each in zip(batch, running.pop(0).result(), strict=True) if each}
            with db.transaction() as tx:
                workers.store_descriptions(tx, decoded)
            # A bad or missing file is left to the workers, which list it.
            yield from ((image, each.prepared) for image, each in decoded.items() if each.reached and not each.problem)
            advance(len(batch))


def _weigh(db: Database, plain: Space, space: Space, collection: Collection) -> None:
    codebook = Codebook.from_bytes(space.codebook or b"")
    missing = space.format(SQL.unweighted, plain=Identifier(plain.table()))
    after = 0
    while True:
        with db.transaction() as tx:
            tx.lock(space.topic)
            tx.run(workers.SQL.attach, space=space.id, collection=collection.id)
            rows = list(tx.stream(missing, collection=collection.id, after=after))
            if not rows:
                return
            space.store(tx, ((key, None if h is None else codebook.weigh(h.to_numpy()[None])[0]) for key, h in rows))
        after = rows[-1][0]
